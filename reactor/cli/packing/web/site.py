"""Fills the folder of a static site, for one game or for several that share a runtime."""

import hashlib
import json
import shutil
import sys
from collections.abc import Container, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from reactor.cli.packing import licences
from reactor.cli.packing.game import PackedGame
from reactor.cli.packing.icons import icon_of
from reactor.cli.packing.web.archives import PARTS_CACHE, write_archive, write_standard_library
from reactor.cli.packing.web.front_page import write_front_page
from reactor.cli.packing.web.packages import files_in
from reactor.cli.packing.web.pins import PYODIDE
from reactor.cli.packing.web.runtime import STANDARD_LIBRARY, Runtime
from reactor.cli.packing.web.shaders import check_shaders
from reactor.cli.packing.web.sounds import for_browser, is_sound
from reactor.cli.packing.web.wheels import built_wheels, wheels_in
from reactor.cli.progress import ReportProgress
from reactor.cli.target import ENGINE_FOLDER, GAME_FILES
from reactor.errors import ReactorError
from reactor.platforms.web.markup import game_page
from reactor_build import BuildError
from reactor_build.cache import forget_unused
from reactor_build.compilers import CORES

RUNTIME = "runtime"
LICENCES = "licences.txt"
PAGE = ENGINE_FOLDER / "reactor" / "platforms" / "web" / "page"
LARGEST_SITE = 500_000_000
"""In bytes, which is itch.io's limit. GitHub Pages takes twice that."""

_DAYS_KEPT = 14
_FOR_DRAWING = ("freetype-py", "moderngl", "pillow", "uharfbuzz")
"""The libraries that the worker which mixes sound does not load."""

Entry = dict[str, Any]


def build(games: Sequence[PackedGame], title: str, wheels: Path | None, folder: Path, report: ReportProgress) -> Path:
    """With several games, each has a folder, and `title` is that of the front page."""
    homes = [""] if len(games) == 1 else _folder_names(games)
    contents = [_files_of(game) for game in games]
    try:
        found = wheels_in(wheels) if wheels is not None else built_wheels(lambda step: report(step, 0.1))
        report("Finding what the game uses", 0.6)
        (scratch := folder.with_name("bytecode")).mkdir()
        runtime = Runtime(found, scratch)
        selections = runtime.select(games)
    except BuildError as error:
        raise ReactorError(f"cannot build the engine for a browser: {error}") from None
    report("Compressing", 0.8)
    shared: dict[str, dict[str, Path]] = {}
    for selection in selections:
        for name, files in selection.packages.items():
            shared.setdefault(name, {}).update(files)
    parts = write_runtime(folder / RUNTIME, runtime, shared)
    for game, home, own, selection in zip(games, homes, contents, selections, strict=True):
        up = "../" if home else ""
        manifest = manifest_for(parts, selection.packages, f"{up}{RUNTIME}/")
        (folder / home).mkdir(exist_ok=True)
        own_files: dict[str, Path | bytes] = {**selection.local_files, **own}
        manifest["archives"].append(write_archive(folder / home, "game", own_files, hard=False))
        manifest["mixer"] = [name for name in selection.packages if name not in _FOR_DRAWING]
        manifest["has_sounds"] = any(map(is_sound, game.files.values()))
        (folder / home / "manifest.json").write_text(json.dumps(manifest | {"game": game.start._asdict()}), "utf-8")
        _write_page(game, folder / home, f"{up}{RUNTIME}/{parts['page']}", up + LICENCES)
    if len(games) > 1:
        report("Taking the games' pictures", 0.9)
        write_front_page(folder, title, dict(zip(homes, games, strict=True)), LICENCES)
    _write_licences(folder / LICENCES, runtime.notices(shared), folder.with_name("licences"))
    (folder / ".nojekyll").touch()  # GitHub Pages would otherwise run the site through Jekyll
    if (size := sum(path.stat().st_size for path in files_in(folder).values())) > LARGEST_SITE:
        print(f"reactor: the site has {size / 1e6:.0f} MB, and itch.io takes {LARGEST_SITE / 1e6:.0f}", file=sys.stderr)
    return folder / "index.html"


def write_runtime(
    folder: Path, runtime: Runtime, packages: Mapping[str, Mapping[str, Path]], *, hard: bool = True
) -> Entry:
    """Write Pyodide, the page's scripts and an archive of each package, and return a manifest for that folder."""
    pyodide = folder / f"pyodide-{PYODIDE.version}"
    pyodide.mkdir(parents=True)
    # Not every host knows that .mjs is a script.
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"):
        shutil.copyfile(runtime.pyodide / name, pyodide / name.replace(".mjs", ".js"))
    scripts = files_in(PAGE)
    page = "page-" + hashlib.sha256(b"".join(map(Path.read_bytes, scripts.values()))).hexdigest()[:10]
    shutil.copytree(PAGE, folder / page)

    forget_unused(PARTS_CACHE, _DAYS_KEPT)
    with ThreadPoolExecutor(CORES) as pool:
        names = [name for name in packages if name != STANDARD_LIBRARY]
        archives = list(pool.map(lambda name: write_archive(folder, name, packages[name], hard=hard), names))
    details = {
        "folder": f"{pyodide.name}/",
        "size": (pyodide / "pyodide.asm.wasm").stat().st_size,
        "info": json.loads((runtime.pyodide / "pyodide-lock.json").read_bytes())["info"],
        "library": write_standard_library(folder, packages[STANDARD_LIBRARY]),
    }
    return {"page": f"{page}/", "pyodide": details, "archives": archives}


def manifest_for(shared: Entry, names: Container[str], prefix: str) -> Entry:
    """The manifest of some of a runtime's archives, for a page from which `prefix` leads to that runtime."""

    def moved(entry: Entry, key: str = "url") -> Entry:
        return entry | {key: prefix + entry[key]}

    archives = [archive for archive in shared["archives"] if archive["name"] in names]
    return moved(shared, "page") | {
        "pyodide": moved(shared["pyodide"], "folder") | {"library": moved(shared["pyodide"]["library"])},
        "archives": [archive | {"parts": list(map(moved, archive["parts"]))} for archive in archives],
    }


def _folder_names(games: Sequence[PackedGame]) -> list[str]:
    """Names that need no escaping in an address, and that no host hides."""
    taken, names = {RUNTIME}, []
    for game in games:
        words = "".join(letter if letter.isascii() and letter.isalnum() else " " for letter in game.name.lower())
        name = plain = "-".join(words.split()) or "game"
        while name in taken:
            name = f"{plain}-{sum(each.startswith(plain) for each in taken) + 1}"
        taken.add(name)
        names.append(name)
    return names


def _files_of(game: PackedGame) -> dict[str, Path | bytes]:
    """Its sounds are converted to what a browser reads, and its shaders are checked."""
    for warning in check_shaders(game.files.values()):
        print(f"reactor: {warning}", file=sys.stderr)
    return {f"{GAME_FILES}/{place}": for_browser(path) or path for place, path in game.files.items()}


def _write_page(game: PackedGame, folder: Path, page_url: str, licences_url: str) -> None:
    icon_of(game, 192).save(folder / "icon.png")
    description = game.description
    page = game_page(
        title=description.title,
        language=description.languages.source,
        page_url=page_url,
        licences_url=licences_url,
        icon_url="icon.png",
    )
    (folder / "index.html").write_text(page, "utf-8")


def _write_licences(path: Path, notices: list[licences.Notice], scratch: Path) -> None:
    """One file, which a page can link to. Its byte order mark tells a browser the encoding."""
    scratch.mkdir()
    licences.write_licences(scratch, notices)
    texts = files_in(scratch / licences.FOLDER)
    parts = [texts.pop("README.txt").read_text("utf-8")]
    parts += [f"{'=' * 80}\n{place}\n\n{text.read_text('utf-8', 'replace')}" for place, text in texts.items()]
    path.write_text("\n\n".join(parts), "utf-8-sig")
