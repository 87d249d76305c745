"""All that runs a game in a browser: Pyodide, and the parts of Python, the libraries and the engine that it reaches."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from reactor.cli.packing import fetching
from reactor.cli.packing.engine_modules import module_name
from reactor.cli.packing.game import PackedGame
from reactor.cli.packing.licences import Notice, engine_notice, library_notice
from reactor.cli.packing.needs import BROWSER, Needs
from reactor.cli.packing.web.packages import Package, files_in, files_of, lacking, reached, unpacked
from reactor.cli.packing.web.pins import PYODIDE, PYTHON, python_prefix
from reactor.cli.packing.web.wheels import ENGINE, RUNTIME
from reactor.errors import ReactorError

APP = "/app"
"""The browser's folder for the engine and the libraries, and so its `ENGINE_FOLDER`."""

STANDARD_LIBRARY = "python"
SOUND = "reactor2d-sound"

_START = (f"{BROWSER}.host", f"{BROWSER}.sound_worker", "reactor.cli.main")
_DESKTOP_ONLY = (
    *(
        "reactor.audio.output.device",
        "reactor.display.window",
        "reactor.display.mappings",
        "reactor.display.glfw_gamepads",
        "reactor.display.pad_table",
    ),
    *("reactor.net.connector", "reactor.net.dtls", "reactor.net.identity"),
    *("backports", "glfw", "moderngl_window", "platformdirs", "sounddevice", "soundfile", "soxr"),
)
_PAGE_FILES = BROWSER.replace(".", "/") + "/page/"  # which are served as they are
_MARKERS = {
    "extra": "",
    "os_name": "posix",
    "sys_platform": "emscripten",
    "platform_system": "Emscripten",
    "platform_machine": "wasm32",
    "python_version": PYTHON,
    "python_full_version": f"{PYTHON}.2",
}
_IN_PYODIDE = ("bzip2", "libexpat", "libffi", "libmpdec", "zstd")
"""Those parts of Pyodide whose licences ask for a notice. The Python that makes the bytecode has the texts."""
_UNNEEDED = {"glcontext"}  # which moderngl requires, to make the contexts of a desktop

Files = Mapping[str, Path]
"""By their places."""


class Selection(NamedTuple):
    """What one game needs."""

    packages: dict[str, Files]
    local_files: Files
    """Those of the libraries that no index has."""


class Runtime:
    """Made from the wheels of `wheels.py`. `scratch` is an empty folder, in which it keeps the engine's bytecode."""

    def __init__(self, wheels: Sequence[Path], scratch: Path) -> None:
        self._sites: dict[str, Path] = {
            canonicalize_name(path.name.partition("-")[0]): unpacked(path) for path in wheels
        }
        self._binaries = files_in(self._sites.pop(canonicalize_name(ENGINE)))
        self.pyodide = self._sites.pop(canonicalize_name(RUNTIME)) / RUNTIME
        self._scratch = scratch
        self._engine_sources: Files = {}
        self._requirements = {
            canonicalize_name(Requirement(line).name): line for line in fetching.engine_requirements()
        }
        python = files_in(unpacked(self.pyodide / "python_stdlib.zip"))
        self.packages = {
            STANDARD_LIBRARY: Package(STANDARD_LIBRARY, f"/lib/python{PYTHON.replace('.', '')}.zip", python).compiled()
        }

    def select(self, games: Sequence[PackedGame]) -> list[Selection]:
        """What each game needs."""
        needs = [Needs(game, _START, [*{*_DESKTOP_ONLY} - game.code.modules]) for game in games]
        sources = [need.engine_files for need in needs]
        self.add_engine({place: path for files in sources for place, path in files.items()})
        return [
            Selection(self._selection(game, need, files), need.local_files)
            for game, need, files in zip(games, needs, sources, strict=True)
        ]

    def add_engine(self, sources: Mapping[str, Path]) -> None:
        self._engine_sources = sources
        files = {place: path for place, path in sources.items() if not place.startswith(_PAGE_FILES)}
        engine = self.packages["engine"] = Package("engine", APP, files).compiled(self._scratch)
        # A compiled module calls into the library that lies in its first package.
        for place, path in self._binaries.items():
            if engine.files.pop(f"{place.partition('.')[0]}.pyc", None) or "__mypyc." in place:
                engine.files[place] = path

    def add_libraries(self, names: Iterable[str]) -> set[str]:
        """Fetch these libraries and all that they require in a browser, and return the names of them all."""
        found, unread = set[str](), list(names)
        while unread:
            if (name := canonicalize_name(unread.pop())) in found or name in _UNNEEDED:
                continue
            found.add(name)
            if name not in self._sites:
                self._sites[name] = _fetched(name, self._requirements.get(name, name))
            if name not in self.packages:
                files = {
                    place: path for place, path in files_in(self._sites[name]).items() if not place.startswith("bin/")
                }
                self.packages[name] = Package(name, APP, files).compiled(keep_docstrings=name not in self._requirements)
            unread += _required_by(self._distribution(name))
        return found

    def notices(self, names: Iterable[str]) -> list[Notice]:
        """The licences of these packages."""
        source = f"{PYODIDE.version}, MPL-2.0 (https://mozilla.org/MPL/2.0), unchanged from https://pyodide.org"
        notices = [Notice("Pyodide", source, sorted((self.pyodide / "licences").iterdir()))]
        for part in _IN_PYODIDE:
            texts = list((python_prefix() / fetching.CONDA_LICENCES / part).rglob("*"))
            notices.append(Notice(part, "a part of Pyodide", texts))
        libraries = [library_notice(self._distribution(name)) for name in names if name in self._sites]
        return [*notices, engine_notice(self._engine_sources.values()), *libraries]

    def _distribution(self, name: str) -> metadata.Distribution:
        return next(iter(metadata.distributions(path=[str(self._sites[name])])))

    def _selection(self, game: PackedGame, needs: Needs, engine_files: Files) -> dict[str, Files]:
        # What a library requires depends on the platform, so only those that code imports are taken from `needs`.
        imported = needs.libraries.intersection(map(needs.installed.owner_of, needs.imports))
        required = imported.union(needs.time_zones, *map(_required_by, needs.local_libraries))
        libraries = sorted(self.add_libraries(required))
        others = [name for name in libraries if needs.is_foreign(self._distribution(name))]
        whole = needs.games_libraries.intersection(libraries).union(others)
        if binary := next((place for place in needs.local_files if place.endswith((".so", ".pyd"))), None):
            raise ReactorError(f"the game imports {module_name(binary)}, which is compiled for this machine alone")
        for module in lacking(self.packages[STANDARD_LIBRARY], game.code.modules):  # the game may never get to it
            print(f"reactor: {game.name} imports {module}, which a browser's Python does not have", file=sys.stderr)

        start = [
            *needs.imports,
            *(f"{module}.*" for name in whole for module in self.packages[name].modules() if "." not in module),
        ]
        if "pillow" not in whole and not any(map(_is_webp, game.files.values())):
            needs.left_out.append("PIL._webp")
        traced = [self.packages[name] for name in (STANDARD_LIBRARY, *libraries)]
        usable = [each if each.name in (STANDARD_LIBRARY, *others) else each.only(needs.keeps) for each in traced]
        modules = reached(usable, start)
        selection = {package.name: files_of(package, modules) for package in usable}
        if needs.is_open:
            selection |= {name: self.packages[name].files for name in (STANDARD_LIBRARY, *others)}
        self.add_libraries([SOUND])
        selection[SOUND] = self.packages[SOUND].only(needs.keeps).files
        engine = self.packages["engine"]
        wanted = {*map(module_name, engine_files), *(name for name in engine.modules() if name.endswith("__mypyc"))}
        selection["engine"] = {place: path for place, path in engine.files.items() if module_name(place) in wanted}
        return {name: files for name, files in selection.items() if files}


def _required_by(library: metadata.Distribution) -> list[str]:
    requirements = map(Requirement, library.requires or ())
    return [each.name for each in requirements if each.marker is None or each.marker.evaluate(_MARKERS)]


def _fetched(name: str, requirement: str) -> Path:
    try:
        return fetching.wheels([requirement], "wasm32-pyemscripten_2026_0", PYTHON, with_dependencies=False)
    except ReactorError as error:
        raise ReactorError(
            f"the game needs {name}, and a browser can use only a library that is pure Python or has a wheel for "
            f"Pyodide {PYODIDE.version.partition('.')[0]}.\n{error}"
        ) from None


def _is_webp(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(12)[8:] == b"WEBP"
