"""The names of saves' folders and files, which are the same on every system."""

import hashlib
import itertools
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote

from reactor.saves.files import names_in
from reactor.spelling import WINDOWS_DEVICE, folded

NAME = r"[a-z0-9_-]{1,64}"
_FORBIDDEN = re.compile(r'[<>:"/\\|?*%\x00-\x1f]|[ .]\Z')
_LONGEST = 255
_AFTER = r"\.after-[0-9a-f]{12}"


def engines_folder() -> Path:
    """Where a player's games have their folders."""
    from platformdirs import user_data_path  # most runs have no use for it

    return user_data_path("Reactor", appauthor=False)


def users_folder(game: str) -> Path:
    """The game's own folder. One whose name differs only in letter case counts, as it does on Windows and macOS."""
    parent = engines_folder()
    escaped = _FORBIDDEN.sub(lambda match: f"%{ord(match[0]):02X}", game)
    name = _unlike_devices(escaped)
    if len(encoded := name.encode(errors="replace")) > _LONGEST:
        stable = unicodedata.normalize("NFD", name.casefold())
        name = f"{encoded[:200].decode(errors='ignore')}-{hashlib.sha256(stable.encode()).hexdigest()[:16]}"
    try:
        existing = [each for each in names_in(parent) if folded(each) in (folded(escaped), folded(name))]
    except OSError:
        existing = []
    return parent / min(existing, key=lambda each: (each != escaped, each != name, each), default=name)


def files_of(folder: Path, name: str) -> list[Path]:
    """`name.json`, and then the files that stood in for it while that could not be used, the oldest first.

    A file's successor comes just before it.
    """
    pattern = re.compile(rf"(?:{name}|{_unlike_devices(name)})(?:\.(\d+))?((?:{_AFTER})*)\.json", re.IGNORECASE)
    matches = filter(None, map(pattern.fullmatch, names_in(folder)))
    in_order = sorted(matches, key=lambda each: (int(each[1] or 0), -len(each[2]), not each[0].islower(), each[0]))
    return [folder / match[0] for match in in_order]


def save_of(file: str) -> str | None:
    """The name of the save whose file has this name, if there is one."""
    match = re.fullmatch(rf"({NAME})(?:\.\d+)?(?:{_AFTER})*\.json", unquote(file).lower())
    return None if match is None else match[1]


def successor(path: Path, text: str | None) -> Path:
    """The file for a write that `path` has refused. Its name says which `text` of `path` that write was to replace."""
    return path.with_stem(f"{path.stem}.after-{hashlib.sha256((text or '').encode()).hexdigest()[:12]}")


def predecessor(path: Path) -> Path | None:
    """The file that `path` is the successor of, if it is one."""
    match = re.fullmatch(f"(.+){_AFTER}", path.stem)
    return None if match is None else path.with_stem(match[1])


def unused_file(folder: Path, name: str) -> Path:
    stem, taken = _unlike_devices(name), {path.name.lower() for path in files_of(folder, name)}
    names = itertools.chain([f"{stem}.json"], (f"{stem}.{count}.json" for count in itertools.count(2)))
    return folder / next(each for each in names if each.lower() not in taken)


def _unlike_devices(name: str) -> str:
    return f"%{ord(name[0]):02X}{name[1:]}" if WINDOWS_DEVICE.match(name) else name
