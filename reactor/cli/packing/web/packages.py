"""The standard library, the engine and each library as files for a browser, and what a game reaches of them."""

import json
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from reactor.cli.packing.engine_modules import module_name
from reactor.cli.packing.references import with_parents
from reactor.cli.packing.web import bytecode
from reactor.cli.packing.web.pins import python_prefix
from reactor_build.cache import cached
from reactor_build.compilers import run

# What libraries import only in functions that no game reaches through the engine, such as `help` and `numpy.test`.
_SELDOM_USED = """
    _pyrepl bdb code doctest email ftplib http imaplib multiprocessing pdb plistlib pydoc pydoc_data sqlite3 ssl tarfile
    tkinter tomllib tracemalloc unittest urllib.request webbrowser xmlrpc _pydatetime _pydecimal _pyio
    concurrent.futures.interpreter concurrent.futures.process difflib pickletools importlib.metadata
    numpy.core numpy.f2py numpy.fft numpy.matlib numpy.polynomial numpy.random numpy.testing
    numpy._core._multiarray_tests
    PIL.ImageCms PIL.ImageQt PIL.ImageShow PIL.ImageTk
    pyodide.console pyodide.http trio.testing
""".split()  # noqa: SIM905
BUILT_IN = """
    array atexit binascii builtins cmath errno faulthandler fcntl gc itertools marshal math mmap posix pyexpat select
    sys termios time unicodedata xxsubtype zlib
""".split()  # noqa: SIM905
"""The public modules that are compiled into Pyodide, and so have no file."""
_PYODIDE = "_package_loader _run_js _state code ffi.* webloop"
# What a module imports by a name that it works out, or from C. A last ".*" stands for all that is below a package.
_HIDDEN_IMPORTS = {
    "site": ("encodings.*", "zipimport", "_pylong", "_pyodide.*", *(f"pyodide.{name}" for name in _PYODIDE.split())),
    "pickle": ("_compat_pickle", "copyreg"),
    "datetime": ("_strptime",),
    "sysconfig": ("_sysconfigdata__emscripten_wasm32-emscripten",),
    "numpy": tuple(
        f"numpy._core.{name}" for name in ("_dtype", "_dtype_ctypes", "_exceptions", "_internal", "_methods")
    ),
    "babel": ("babel.dates", "babel.numbers", "babel.plural"),  # whose classes are in its pickles
    "msgspec": ("msgspec._utils", "datetime", "decimal", "enum", "re", "typing", "uuid"),
    "PIL.Image": tuple(f"PIL.{name}ImagePlugin" for name in ("Bmp", "Gif", "Jpeg", "Png", "Ppm", "Tga", "WebP")),
    "uharfbuzz": ("pathlib", "enum", "functools", "typing", "warnings"),
    "moderngl": ("_moderngl",),
}


@dataclass
class Package:
    """Files by their places below `root`, which is a folder on the browser's `sys.path`."""

    name: str
    root: str
    files: dict[str, Path]
    imports: dict[str, tuple[list[str], list[str]]] = field(default_factory=dict)
    """For each module that is bytecode, what it imports at once, and what its functions import."""

    def compiled(self, folder: Path | None = None, *, keep_docstrings: bool = False) -> "Package":
        """With bytecode in place of its sources. That goes in `folder`, or for lasting files in the cache."""
        sources = {place: str(path) for place, path in self.files.items() if place.endswith(".py")}
        job, program = (
            {"root": self.root, "sources": sources, "keep_docstrings": keep_docstrings},
            Path(bytecode.__file__),
        )

        def fill(folder: Path) -> None:
            python = python_prefix() / ("python.exe" if sys.platform == "win32" else "bin/python")
            with tempfile.TemporaryDirectory() as scratch:
                (file := Path(scratch, "job.json")).write_text(json.dumps(job))
                # Without the columns that tracebacks underline, bytecode is a fifth smaller.
                run([python, "-I", "-W", "ignore", "-X", "no_debug_ranges", program, file, folder])

        if folder is None:
            folder = cached("web-bytecode", [job, program.read_text("utf-8")], fill)
        else:
            fill(folder)
        files = {place: path for place, path in self.files.items() if place not in sources}
        files |= {f"{place}c": folder / f"{place}c" for place in sources}
        imports = json.loads((folder / bytecode.IMPORTS).read_bytes())
        return Package(self.name, self.root, files, {module_name(place): both for place, both in imports.items()})

    def only(self, keeps: Callable[[str], bool]) -> "Package":
        files = {place: path for place, path in self.files.items() if keeps(place)}
        return Package(self.name, self.root, files, self.imports)

    def modules(self) -> dict[str, list[str]]:
        """The places of each module's files. Data, and a library that ctypes loads, belong to the nearest package."""
        code = [place for place in self.files if place.endswith((".py", ".pyc", ".abi3.so", "-emscripten.so"))]
        modules: dict[str, list[str]] = {module_name(place): [] for place in code}
        for place in self.files:
            names = with_parents(module_name(place))
            modules.setdefault(next((name for name in reversed(names) if name in modules), ""), []).append(place)
        return modules


def unpacked(archive: Path) -> Path:
    """A shared folder with the files of a wheel or a zip."""

    def fill(folder: Path) -> None:
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(folder)

    with zipfile.ZipFile(archive) as opened:
        contents = [(member.filename, member.CRC) for member in opened.infolist()]
    return cached("web-files", contents, fill)


def files_in(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}


def reached(packages: Iterable[Package], start: Iterable[str]) -> set[str]:
    """The modules of these packages that can be imported by way of those of `start`, where "a.*" is all below `a`."""
    modules: set[str] = set()
    imports: dict[str, tuple[list[str], list[str]]] = {}
    for package in packages:
        modules.update(package.modules())
        imports |= package.imports
    found, unread = set[str](), ["site", *start]
    while unread:
        if (name := unread.pop()).endswith(".*"):
            unread += [module for module in modules if f"{module}.".startswith(name[:-1])]
            continue
        for module in with_parents(name):
            if module in modules and module not in found:
                found.add(module)
                at_once, later = imports.get(module, ((), ()))
                unread += [*at_once, *_HIDDEN_IMPORTS.get(module, ())]
                unread += [each for each in later if _seldom_used(each) <= _seldom_used(module)]
    return found


def lacking(standard_library: Package, modules: Iterable[str]) -> list[str]:
    """The public modules of this Python that are among `modules`, and that the browser's does not have."""
    standard = sys.stdlib_module_names.intersection(name.partition(".")[0] for name in modules if name[0] != "_")
    return sorted(standard.difference(BUILT_IN, standard_library.modules()))


def _seldom_used(module: str) -> set[str]:
    return set(with_parents(module)).intersection(_SELDOM_USED)


def files_of(package: Package, modules: Iterable[str]) -> Mapping[str, Path]:
    places = package.modules()
    return {place: package.files[place] for module in modules for place in places.get(module, ())}
