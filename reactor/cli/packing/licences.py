"""The licences of all that is shipped with a game."""

import itertools
import re
from collections.abc import Iterable, Sequence
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from reactor.cli.packing.fetching import CONDA_LICENCES
from reactor.cli.target import ENGINE_FOLDER

FOLDER = "LICENCES"

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors|ofl", re.IGNORECASE)

_PREFACE = """\
This game is made with the Reactor engine and the software below. Their licences come with this notice. Keep them
with the game. They do not cover the game's own code and assets.

Those under the GNU LGPL, such as soxr and libsndfile (inside soundfile), are separate files, which you may replace with
versions of your own. Their sources are published by their projects, at the addresses below.

Portions of this software are copyright The FreeType Project (www.freetype.org). All rights reserved.
It may use GLFW (zlib licence), HarfBuzz (MIT licence) and PortAudio (MIT licence).
"""


class Notice(NamedTuple):
    name: str
    description: str
    texts: Sequence[Path] | None
    """The files that may hold its licence, of which those that do not exist are passed over. None if it needs none."""


_PUBLIC_DOMAIN = "blessing"  # SPDX's name for SQLite's dedication
_UNDECLARED = {
    "msvcr120.dll": Notice(
        "msvcr120", "Microsoft's Visual C++ 2013 runtime, inside glfw, under Microsoft's terms for redistribution", None
    )
}
"""The files that a wheel carries and does not mention in its licences."""


def write_licences(folder: Path, notices: Iterable[Notice]) -> None:
    """Make `FOLDER` in a packed game's folder."""
    notices = [*notices, *(notice for name, notice in _UNDECLARED.items() if any(folder.rglob(name)))]
    (folder := folder / FOLDER).mkdir()
    lines = []
    for name, description, candidates in sorted(notices, key=lambda notice: notice.name.lower()):
        texts = _by_file_name(text for text in candidates or () if text.is_file())
        for file_name, text in texts.items():
            (folder / name).mkdir(exist_ok=True)
            (folder / name / file_name).write_bytes(text)
        lines.append(
            f"{name}: {description}" + ("" if texts or candidates is None else " (its licence's text was not found)")
        )
    (folder / "README.txt").write_text("\n".join([_PREFACE, *lines, ""]), "utf-8")


def _by_file_name(files: Iterable[Path]) -> dict[str, bytes]:
    """Each different text once. Files of one name are numbered, since their folders are those of this machine."""
    texts: dict[str, bytes] = {}
    for file in sorted(files, key=lambda file: (len(file.parts), file)):
        if (text := file.read_bytes()) not in texts.values():
            names = itertools.chain([file.name], (f"{file.stem}-{n}{file.suffix}" for n in itertools.count(2)))
            texts[next(name for name in names if name.lower() not in map(str.lower, texts))] = text
    return texts


def engine_notice(files: Iterable[Path]) -> Notice:
    """`files` are the engine's that are packed, among which are the licences of its font and its tables."""
    installed = ENGINE_FOLDER.glob("reactor2d-*.dist-info/licenses/LICENSE")
    others = [file for file in files if _is_licence(file.relative_to(ENGINE_FOLDER))]
    description = "MIT, with OFL-1.1 for Noto Sans, Unicode-3.0 for Unicode's tables and Zlib for SDL's gamepads"
    return Notice("Reactor", description, [next(installed, ENGINE_FOLDER / "LICENSE"), *others])


def library_notice(package: metadata.Distribution) -> Notice:
    def all_of(key: str) -> list[str]:
        return package.metadata.get_all(key) or []

    classes = [line.rpartition(" :: ")[2] for line in all_of("Classifier") if line.startswith("License ::")]
    names = [*all_of("License-Expression"), *classes, *(text for text in all_of("License") if len(text) < 60)]
    addresses = [*all_of("Home-page"), *(line.rpartition(", ")[2] for line in all_of("Project-URL"))]
    texts = [Path(str(package.locate_file(file))) for file in package.files or () if _is_licence(Path(file))]
    return Notice(package.name, ", ".join([package.version, *names[:1], *addresses[:1]]), texts)


def conda_notices(prefix: Path, files: Iterable[Path]) -> list[Notice]:
    """Of the packages that have these files, in a prefix that `fetching.conda_packages` has made."""
    from rattler import PrefixRecord

    places, notices = {file.relative_to(prefix) for file in files}, []
    for record in map(PrefixRecord.from_path, (prefix / "conda-meta").glob("*.json")):
        if places.isdisjoint(map(Path, record.files)):
            continue
        name = record.name.normalized
        if record.license == _PUBLIC_DOMAIN:
            notices.append(Notice(name, f"{record.version}, in the public domain", None))
        else:
            texts = list((prefix / CONDA_LICENCES / name).rglob("*"))
            notices.append(Notice(name, f"{record.version}, {record.license}", texts))
    return notices


def _is_licence(place: Path) -> bool:
    named = _LICENCE_FILE.match(place.name) or ("licenses" in place.parts and place.parts[0].endswith("-info"))
    return bool(named) and place.suffix not in (".py", ".pyc", ".pyi")
