"""Which of the user's files go into a packed game. docs/shipping.md gives the rules."""

import fnmatch
import os
import posixpath
import re
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

import platformdirs

from reactor.cli.packing.output import MANIFEST, is_packed_zip
from reactor.cli.packing.references import References, imports_by_name, references_in
from reactor.cli.target import ENGINE_FOLDER, ENGINE_PACKAGES
from reactor.errors import ReactorError
from reactor.spelling import FolderListings, folded, normal

MOST_FILES = 100_000

MEDIA = {
    *(".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tga"),
    *(".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3"),
    *(".ttf", ".otf", ".ttc", ".fnt", ".glsl", ".vert", ".frag"),
    *(".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj"),
}
_LICENCES = ("licen[cs]e*", "copying*", "credits*", "*ofl*.txt")
_CLUTTER = (".*", "__pycache__", "*.py[co]", "*.egg-info", "*~", "thumbs.db", "node_modules")
_TESTS = ("tests", "test", "test_*.py", "*_test.py", "conftest.py")
_BY_PRODUCTS = ("build", "dist", "screenshots")


class GameFiles:
    """`files` is what is packed, `left_out` has the reason for each other file, and `code` has what the code names.

    The modules of `code` are those that are not the user's.
    """

    def __init__(self, root: Path, entry: Path, assets: Path, include: Sequence[Path], exclude: Sequence[str]) -> None:
        """`root` is the folder from which `entry`, the game's file, is imported."""
        self.files: set[Path] = set()
        self.left_out: dict[Path, str] = {}
        self.code = References()
        self._root, self._exclude = root, [folded(pattern) for pattern in exclude]
        self._disk = FolderListings(entry.parent)
        self._folders = list(dict.fromkeys([entry.parent, assets, assets / "assets"]))
        self._unread: list[Path] = []
        self._unclaimed: set[Path] = set()
        self._texts: set[str] = set()
        self._patterns: set[str] = set()
        self._paths: set[str] = set()
        self._path_variables: set[str] = set()
        self._constants: set[tuple[Path, str, str]] = set()  # the source, the variable and its text
        self._doubtful: dict[Path, str] = {}
        self._taken: set[Path] = set()
        self._imports: dict[Path, tuple[set[Path], set[str]]] = {}  # by source: the user's files, and other modules
        self._walked = 0
        self._add(entry)
        started = [entry, *self._import(root, ".".join(entry.relative_to(root).parent.parts))]
        for path in include:
            if (found := self._disk.find(path)) is None or not found.exists():
                hint = f' (did you mean "{near}"?)' if (near := self._disk.find(path, any_case=True)) else ""
                raise ReactorError(f'there is no "{path}" to --include{hint}')
            for file in self._walk(found) if found.is_dir() else [found]:
                self._add(file)
                started.append(file)
        for folder in dict.fromkeys([entry.parent, assets]):
            self._scan_folder(folder)
        while self._unread:
            while self._unread:
                self._follow(path := self._unread.pop(), references_in(path))
            for source, variable, text in self._constants:
                if variable in self._path_variables:
                    self._paths.add(text)
                    self._follow_text(source, text, is_path=True)
            for file in filter(self._is_named, self._unclaimed - self.files):
                self._add(file)
            if self._imports_by_name:
                self._import_by_name()
        # A package comes whole, but a module that nothing imports, such as a tool, brings no library with it.
        if not imports_by_name(self.code):
            self.code.modules = self._imported_from(started)
        self.left_out |= dict.fromkeys(self._unclaimed, "nothing names it")
        packed = self.files | {folder for file in self.files for folder in file.parents}
        # What the game may really need comes first, since only so many are listed.
        doubtful = {path: why for path, why in sorted(self._doubtful.items()) if path not in packed}
        others = {path: why for path, why in sorted(self.left_out.items()) if path not in self.files}
        self.left_out = doubtful | others

    @property
    def read_from_working_directory(self) -> list[str]:
        """The packed files that code opens by a relative path, which works only if it is started from `root`."""
        if "chdir" in self.code.words:
            return []
        starts = [posixpath.normpath(start) for start in self.code.opened if not start.startswith("*")]
        places = (file.relative_to(self._root).as_posix() for file in self.files if file.is_relative_to(self._root))
        patterns = [pattern for start in starts for pattern in (start, f"{start}/*")]
        return sorted(place for place in places if any(fnmatch.fnmatchcase(normal(place), each) for each in patterns))

    @property
    def _imports_by_name(self) -> bool:
        return any(name.partition(".")[0] == "importlib" for name in self.code.modules)

    def _imported_from(self, sources: list[Path]) -> set[str]:
        modules, unread = set[str](), dict(self._imports)
        while sources:
            files, names = unread.pop(sources.pop(), (set(), set()))
            sources += files
            modules |= names
        return modules

    def _scan_folder(self, folder: Path) -> None:
        """Take all of a package or of `assets`. Other folders may hold private files, so take only their media."""
        if folder in _personal_folders() or folder in Path.home().resolve().parents:
            raise ReactorError(
                f'"{folder}" holds more than the game, and its pictures and sounds would all be packed. '
                "Move the game and its assets to a folder of their own."
            )
        whole = self._disk.file(folder / "__init__.py") is not None or folder.name == "assets"
        for file in self._walk(folder):
            is_asset = file.relative_to(folder).parts[0] == "assets" or file.suffix.lower() in MEDIA
            if whole or is_asset or _matches(file, _LICENCES):
                self._add(file)
            else:
                self._unclaimed.add(file)

    def _add(self, file: Path) -> None:
        if file not in self.files:
            self.files.add(file)
            self._unread.append(file)

    def _follow(self, source: Path, found: References) -> None:
        self._texts |= found.texts
        if source.suffix == ".py":
            self.code.whole_modules |= found.whole_modules
            self.code.words |= found.words
            self.code.texts |= found.texts
            self.code.opened |= found.opened
        self._paths |= found.paths
        self._path_variables |= found.path_variables
        self._constants |= {(source, *constant) for constant in found.constants}
        self._patterns |= found.patterns
        files, names = self._imports[source] = set[Path](), set[str]()
        for module in found.modules:
            name = module.lstrip(".")
            if dots := len(module) - len(name):
                files.update(self._import(_plain(source.parent.joinpath(*[".."] * (dots - 1))), name))
            elif own := self._import(self._root, name):
                files.update(own)
            else:
                names.add(name)
        self.code.modules |= names
        for text in found.texts | found.paths:
            self._follow_text(source, text, is_path=text in found.paths or "/" in text)
        for pattern in found.patterns:
            if folder := pattern.partition("*")[0].rpartition("/")[0]:
                self._follow_text(source, folder, is_path=True)

    def _follow_text(self, source: Path, text: str, *, is_path: bool) -> None:
        """Take what `text` names. Unless it `is_path` it may be a label, and names only a file with an extension."""
        if Path(text).is_absolute():
            if (path := self._disk.file(Path(text))) is not None:
                self._doubtful[path] = "its path is absolute"
            return
        places = dict.fromkeys([source.parent, *self._folders, *([self._root] if self._is_users(self._root) else [])])
        # A scene file names others as code does, from the game's folders too.
        folders = self._folders if source.suffix.lower() == ".toml" else ()
        for place in places if source.suffix == ".py" else [source.parent, *folders]:
            exact = self._disk.find(place / text)
            path = exact or self._disk.find(place / text, any_case=True)
            # A folder above the code, as in "../..", is a step on the way to something and not itself wanted.
            if path is None or not path.exists() or any(other.is_relative_to(path) for other in places):
                continue
            is_named = is_path or (bool(path.suffix) and path.is_file())
            if exact and is_named:
                self._take(path)
            elif (exact or is_named) and self._is_users(path) and self._reason_to_exclude(path) is None:
                why = "is not seen to be used as a path" if exact else "has another letter case"
                self._doubtful[path] = f'"{text}" in {source.name} {why}'

    def _import_by_name(self) -> None:
        """The game uses importlib, so any of its texts may be the name of a module."""
        for text in self._texts | self._patterns:
            if re.fullmatch(r"[^\W\d]\w*([.*][\w]*)*", text) and not re.search(r"\.\.|\*\*", text):
                pattern = text.replace(".", "/") + ".py"
                for file in (file.relative_to(self._root) for file in self._root.glob(pattern)):
                    if _fits(normal(file.as_posix()), pattern):
                        self._import(self._root, ".".join(file.with_suffix("").parts))
                self._import(self._root, text)

    def _import(self, folder: Path, name: str) -> list[Path]:
        """Take the module `name` and the packages above it, if they are the user's, and return their files."""
        found = []
        for part in filter(None, name.split(".")):
            package, module = self._disk.file(folder / part / "__init__.py"), self._disk.file(folder / f"{part}.py")
            for file in (package, module):
                if file is not None and self._is_users(file):
                    found.append(file)
                    self._take(file)
            folder /= part
            if package is not None and not self._folders[0].is_relative_to(package.parent):
                self._take(package.parent)  # another package of the user's comes whole, with its data
        return found

    def _is_users(self, path: Path) -> bool:
        """Whether a path is outside the engine and the libraries, which `Needs` finds."""
        if any(path.is_relative_to(ENGINE_FOLDER / package) for package in ENGINE_PACKAGES):
            return False
        if path.is_relative_to(libraries := Path(sysconfig.get_path("purelib")).resolve()):
            return path != libraries and self._folders[0].is_relative_to(
                libraries / path.relative_to(libraries).parts[0]
            )
        return True

    def _take(self, path: Path) -> None:
        """Add a file or a folder that is named, unless it is, or lies in, something that is never shipped."""
        if path in self._taken or not self._is_users(path):
            return
        self._taken.add(path)
        for step in (path, *path.parents):
            if any(folder.is_relative_to(step) for folder in self._folders):
                break
            # An import proves that a module is not a test, whatever its name.
            if (why := self._reason_to_exclude(step, named=step == path and path.suffix == ".py")) is not None:
                self.left_out[step] = why or "it is hidden"
                return
        for file in self._walk(path) if path.is_dir() else [path]:
            self._add(file)

    def _is_named(self, file: Path) -> bool:
        """Whether a text or a pattern names a file. A pattern as wide as "*.json" also needs the stem to be named."""
        file = Path(normal(str(file)))
        if file.name in (self._texts if file.suffix else self._paths):
            return True
        if file.suffix == ".py" and self._imports_by_name and f"{file.parent.name}." in self._texts:
            return True
        return any(
            _fits(file.as_posix(), pattern) and (PurePosixPath(pattern).stem != "*" or file.stem in self._texts)
            for pattern in self._patterns
            if file.suffix and pattern.endswith(file.suffix)
        )

    def _walk(self, folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
        real = folder.resolve()
        for path in sorted(folder.iterdir()):
            self._walked += 1
            if self._walked > MOST_FILES:
                raise ReactorError(f'the game has over {MOST_FILES:,} files, some in "{folder}": --exclude some')
            if (why := self._reason_to_exclude(path)) is not None:
                if why:
                    self.left_out[path] = why
            elif path.is_file():
                yield path
            elif path.is_dir() and not any(seen.is_relative_to(path.resolve()) for seen in (real, *above)):
                yield from self._walk(path, above | {real})

    def _reason_to_exclude(self, path: Path, *, named: bool = False) -> str | None:
        """Why a file or a folder is not shipped, which is "" if that goes without saying, or None if it is."""
        if any(_fits(folded(path.as_posix()), Path(pattern).as_posix()) for pattern in self._exclude):
            return "--exclude"
        if _matches(path, _CLUTTER):
            return ""
        is_asset = "assets" in path.parent.parts[len(Path(os.path.commonpath([path, self._root])).parts) :]
        if not is_asset and not named and _matches(path, _TESTS):
            return "tests"
        if path.is_dir():
            if self._disk.find(path / "pyvenv.cfg") or self._disk.find(path / "conda-meta") or path == Path(sys.prefix):
                return "a virtual environment"
            if self._disk.find(path / MANIFEST) or (path.parent == self._root and _matches(path, _BY_PRODUCTS)):
                return "a by-product"
            if not is_asset and self._disk.find(path / "pyproject.toml"):
                return "another project"
        elif path.is_file() and path.suffix.lower() not in {*MEDIA, ".py"}:
            with path.open("rb") as file:
                start = file.read(8_192)
            if path.suffix == ".zip" and is_packed_zip(path):
                return "a by-product"
            if b"PRIVATE KEY-----" in start:
                return "a private key"
            if b'"reactor-save"' in start[:200]:
                return "a save"
            if b'"reactor-recording"' in start[:200] and not is_asset:
                return "a recording"
        return None


def _plain(path: Path) -> Path:
    """The path without "..". Links are not resolved, since the game knows files by the links' names."""
    return Path(os.path.normpath(path))


def _fits(path: str, pattern: str) -> bool:
    """Whether the end of a path matches a glob. Letter case counts, on Windows too."""
    return PurePosixPath(path).match(pattern)


def _matches(path: Path, patterns: Sequence[str]) -> bool:
    return any(fnmatch.fnmatchcase(path.name.lower(), pattern) for pattern in patterns)


def _personal_folders() -> set[Path]:
    kinds = ("desktop", "documents", "downloads", "pictures", "music")
    return {Path.home().resolve(), *(getattr(platformdirs, f"user_{kind}_path")().resolve() for kind in kinds)}
