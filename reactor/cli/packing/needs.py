"""Which of the engine's modules, and which libraries, a game needs. Every target packs only those.

Every import is followed, in functions too. So a part stays out only if nothing can import it, or if it is listed here
with the one way by which a game can reach it.
"""

import fnmatch
import re
import sys
from collections.abc import Iterable, Sequence
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from reactor.cli.packing.engine_modules import engine_module, engine_sources, module_name
from reactor.cli.packing.fetching import engine_requirements
from reactor.cli.packing.game import PackedGame
from reactor.cli.packing.libraries import Libraries, files_of_module, outermost_of
from reactor.cli.packing.references import References, imports_by_name, references_in, with_parents
from reactor.cli.target import ENGINE_FOLDER, ENGINE_PACKAGES
from reactor.translation.tags import base_of, tag_in

DEVELOPER_TOOLS = (
    "reactor.__main__",
    *(f"reactor.cli.{name}" for name in ("edit", "exporting", "new", "packing", "progress", "restamp", "template")),
    "reactor.cli.translating",
    *(f"reactor.reload.{name}" for name in ("reloader", "modules", "ownership", "error_panel", "watch", "watcher")),
    *("nodes.agents.seeds", "nodes.bookmarks", "nodes.editor", "nodes.notebook"),
    *("nodes.inspector.inspector", "nodes.scene_files.patching"),
)
"""These are packed only if the game itself imports them."""
_TOOLS_LIBRARIES = {"loky", "pytest", "pytest-trio", "rich", "watchfiles"}
BROWSER = "reactor.platforms.web"

_SAVING_SCENES = ("nodes.scene_files.writing", "nodes.scene_files.saving", "nodes.scene_files.baselines")
_TRANSLATING = ("reactor.translation.po", "reactor.translation.table", "babel")
_EXTRAS = ("nodes.gym", "nodes.inspector")
_SCENE_FILES = "nodes.scene_files"
_FINDING_TYPES = {"load_scene", "apply_scene", "save_scene", "type_named", "registered_types"}

# The parts of the engine's libraries that the engine never reaches. A game that imports the library gets them too.
_UNUSED_PARTS = {
    "moderngl-window": (
        *(f"moderngl_window.context.{name}" for name in ("pygame2", "pyglet", "pyqt5", "pyside2", "sdl2", "tk")),
        *("moderngl_window.integrations", "moderngl_window.text"),
    ),
    "pyglet": ("pyglet",),
    "numpy": tuple(f"numpy.{name}" for name in ("distutils", "f2py", "fft", "polynomial", "random", "testing")),
    "pillow": ("PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk"),
}
# The files of the engine's libraries that no program reads. Steinberg's ASIO has a licence of its own.
_SPARE_FILES = (
    *("*/tests/*", "*/_tests/*", "*/conftest.py", "*/_pyinstaller/*", "*/__pyinstaller/*", "*-stubs/*", "*/py.typed"),
    *("*.pyi", "*.pyx", "*.pxd", "*.pxi", "*.c", "*.cc", "*.cpp", "*.h", "*.a", "*.lib", "*-asio.dll"),
    *("numpy/_core/_simd.*", "numpy/_core/_[!m]*_tests.*", "uharfbuzz/_harfbuzz_test.*", "*/pytest_plugin.py"),
)
_ENGINE_IMPORT = re.compile(rf"^\s*(from|import) ({'|'.join(ENGINE_PACKAGES)})\b".encode(), re.MULTILINE)


class Needs:
    """`start` has the engine's modules with which a target starts a game, and `without` those that it never imports."""

    def __init__(
        self, game: PackedGame, start: Sequence[str] = ("reactor.cli.packed",), without: Sequence[str] = (BROWSER,)
    ) -> None:
        self.engine_modules: set[str] = set()
        self.imports: set[str] = set()
        """What those and the game import from Python and from libraries. `from a import b` gives `a` and `a.b`."""
        self.installed = installed = Libraries()
        code = References(set(game.code.modules), set(game.code.whole_modules), game.code.words | game.code.texts)
        by_name = imports_by_name(game.code)
        if by_name:
            code.modules |= {text for text in game.code.texts if installed.owner_of(text) or _is_pythons(text)}

        self.local_files: dict[str, Path] = {}
        """The code that no index has, such as a library that is installed from a folder, by its places."""
        self._engines_libraries = installed.with_requirements({*_names_of(engine_requirements())} - _TOOLS_LIBRARIES)
        whole = self._read_libraries(code)

        tools = [tool for tool in DEVELOPER_TOOLS if not any(_is_under(name, [tool]) for name in code.modules)]
        self.left_out = [*tools, *without]
        """Modules of the engine and of libraries that stay out, with all that is below them."""
        if not (by_name or "save_scene" in code.words):
            self.left_out += _SAVING_SCENES
        names_languages = "language_name" in code.words
        if not (by_name or names_languages or game.description.languages.translations or "babel" in whole):
            self.left_out += _TRANSLATING
        self._follow_game([*start, *code.modules], code, by_name)

        imported = set(filter(None, map(installed.owner_of, self.imports)))
        self.games_libraries = whole = whole | installed.with_requirements(imported - self._engines_libraries)
        """The names of the libraries that are packed whole: the game's, and those of the engine's extras."""
        self.other_libraries = whole - self._engines_libraries
        """Those of them that the engine does not play games with."""
        local = sorted(library for library in whole if not installed.is_from_an_index(library))
        self.local_libraries = [installed.installed[library] for library in local]
        self.libraries = (imported | whole) - set(local)
        """The names of the libraries that an index has. Those that only the engine's require are not among them."""
        self.is_open = by_name or bool(self.other_libraries or self.local_files)
        """Whether the game may import modules of Python's that are not among `imports`."""
        self.left_out += [part for library, parts in _UNUSED_PARTS.items() if library not in whole for part in parts]
        named = filter(None, map(tag_in, game.code.texts)) if names_languages else ()
        self._locales = None if "babel" in whole else _locales_for([*game.languages, *named])

    @property
    def requirements(self) -> list[str]:
        """The libraries, with the engine's bounds on their versions."""
        bounded = dict(zip(_names_of(lines := engine_requirements()), lines, strict=True))
        return sorted(bounded.get(library, library) for library in self.libraries)

    @property
    def time_zones(self) -> list[str]:
        """The library of time zones, if the game needs one where the system has none: on Windows and in a browser."""
        return ["tzdata"] if "zoneinfo" in self.imports else []

    @property
    def engine_files(self) -> dict[str, Path]:
        """The sources of the engine's modules and the data of their packages, by their places. There is no binary."""
        files = {}
        for path in (path for package in ENGINE_PACKAGES for path in sorted((ENGINE_FOLDER / package).rglob("*"))):
            name = module_name(place := path.relative_to(ENGINE_FOLDER).as_posix())
            if path.suffix != ".py":
                if path.suffix in (".so", ".pyd", ".pyc", ".typed") or _is_under(name, self.left_out):
                    continue
                name = [each for each in with_parents(name)[:-1] if each in engine_sources()][-1]
            if name in self.engine_modules and path.is_file():
                files[place] = path
        return files

    def library_files(self, site: Path) -> dict[metadata.Distribution, dict[str, Path]]:
        """The files to pack of each library in a folder that `fetching.wheels` has made, by their places."""
        found = {}
        for library in metadata.distributions(path=[str(site)]):
            places = [file.as_posix() for file in library.files or () if file.parts[0] not in ("..", "bin")]
            if not self.is_foreign(library):
                places = list(filter(self.keeps, places))
            if any(".dist-info/" not in place for place in places):
                found[library] = {place: site / place for place in places}
        return found

    def is_foreign(self, library: metadata.Distribution) -> bool:
        """Whether it is none of the engine's libraries, so that nothing is known of what it can do without."""
        return canonicalize_name(library.name) not in self._engines_libraries

    def keeps(self, place: str) -> bool:
        """Whether a file of one of the engine's libraries is of any use to the game."""
        folder, _, name = place.rpartition("/")
        if folder == "babel/locale-data" and self._locales is not None and name.endswith(".dat"):
            return base_of(name.removesuffix(".dat")) in self._locales
        if ".dist-info/" in place:
            return name == "METADATA"  # where some read their own versions
        is_spare = any(fnmatch.fnmatchcase(place, pattern) for pattern in _SPARE_FILES)
        return not is_spare and not _is_under(module_name(place), self.left_out)

    def _read_libraries(self, code: References) -> set[str]:
        """Return the libraries that the game imports, and all that they require, which are packed whole.

        What they take from the engine, as a plug-in does, is added to `code`. So is all that local code imports.
        """
        installed, read = self.installed, set[str]()
        while True:
            outside = {name for name in code.modules if not _is_under(name, ENGINE_PACKAGES) and not _is_pythons(name)}
            whole = installed.with_requirements(filter(None, map(installed.owner_of, outside)))
            is_local = {top: True for name in outside if not installed.owner_of(name) and (top := outermost_of(name))}
            for library in whole:
                if (local := not installed.is_from_an_index(library)) or library not in self._engines_libraries:
                    is_local |= dict.fromkeys(installed.modules_of(library), local)
            if not (unread := sorted(is_local.keys() - read)):
                return whole
            read.update(unread)
            for top, place, path in ((each, *file) for each in unread for file in files_of_module(each)):
                if is_local[top]:
                    self.local_files[place] = path
                if path.suffix == ".py" and (is_local[top] or _ENGINE_IMPORT.search(path.read_bytes())):
                    found = references_in(path)
                    code.modules |= {name for name in found.modules if not name.startswith(".")}
                    code.whole_modules |= found.whole_modules
                    code.words |= found.words

    def _follow_game(self, names: list[str], code: References, by_name: bool) -> None:
        if by_name:
            names += [name for name in engine_sources() if not _is_under(name, _EXTRAS)]
        # With a package in hand, as after `import nodes` or `from nodes import ui`, code can ask it for any name.
        held = {name for name in code.modules if name.rpartition(".")[2] in code.words} | code.whole_modules
        self._follow([*names, *_lazy_modules_of(held)])
        # A scene file or a saved state can name any type, and a player may have written it.
        readers = (name for name in self.engine_modules if name != "nodes" and not _is_under(name, [_SCENE_FILES]))
        words = (imported.rpartition(".")[2] for name in readers for imported in engine_module(name).imports)
        if not _FINDING_TYPES.isdisjoint([*code.words, *words]):
            self._follow(_lazy_modules_of(name for name in self.engine_modules if _is_under(name, ["nodes"])))

    def _follow(self, names: Iterable[str]) -> None:
        unread = list(names)
        while unread:
            if _is_under(name := unread.pop(), self.left_out):
                continue
            if not _is_under(name, ENGINE_PACKAGES):
                self.imports.add(name)
                continue
            package, _, word = name.rpartition(".")
            if package in engine_sources() and word in engine_module(package).lazy_exports:
                unread.append(engine_module(package).lazy_exports[word])
            for module in with_parents(name):
                if module in engine_sources() and module not in self.engine_modules:
                    self.engine_modules.add(module)
                    unread += [*engine_module(module).imports, *_lazy_modules_of(engine_module(module).held)]


def _is_under(module: str, packages: Iterable[str]) -> bool:
    return not set(with_parents(module)).isdisjoint(packages)


def _is_pythons(module: str) -> bool:
    return module.partition(".")[0] in sys.stdlib_module_names and all(map(str.isidentifier, module.split(".")))


def _lazy_modules_of(packages: Iterable[str]) -> list[str]:
    known = (package for package in packages if package in engine_sources())
    return [module for package in known for module in engine_module(package).lazy_exports.values()]


def _names_of(requirements: Iterable[str]) -> list[str]:
    return [canonicalize_name(Requirement(line).name) for line in requirements]


def _locales_for(languages: list[str]) -> set[str]:
    """The languages whose data Babel reads for these: their own, those that they inherit from, and English."""
    from babel.core import get_global

    aliases, parents = get_global("language_aliases"), get_global("parent_exceptions")
    own = {base_of(each) for tag in languages for each in (tag, aliases.get(base_of(tag), tag))}
    return {"root", "en", *own, *(base_of(parent) for child, parent in parents.items() if base_of(child) in own)}
