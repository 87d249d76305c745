"""Packing for Windows on another system, which PyInstaller cannot do.

The folder is put together from conda-forge's Python, the libraries' Windows wheels, and the engine and a launcher that
mingw-w64 compiles. It is laid out as PyInstaller's is, so the game finds its files in the same way.
"""

import importlib.util
import marshal
import os
import py_compile
import re
import shutil
import sys
import sysconfig
import warnings
import zipfile
from collections.abc import Mapping
from pathlib import Path

import reactor_build
from reactor.cli.packing.engine_modules import engine_sources, module_name
from reactor.cli.packing.fetching import WINDOWS, require_modules, require_programs, wheels, windows_python
from reactor.cli.packing.game import PackedGame
from reactor.cli.packing.licences import conda_notices, engine_notice, library_notice, write_licences
from reactor.cli.packing.needs import Needs
from reactor.cli.packing.python_parts import spare_modules
from reactor.cli.packing.windows.launcher import RESOURCE_COMPILER, write_launcher
from reactor.cli.progress import ReportProgress
from reactor.cli.target import GAME_FILES
from reactor.errors import ReactorError
from reactor.spelling import WINDOWS_DEVICE, folded
from reactor_build.cache import cached

# The parts of Python that are for developing, and Tk.
_SPARE_PACKAGES = (
    "distutils",
    "ensurepip",
    "idlelib",
    "lib2to3",
    "pydoc_data",
    "site-packages",
    "test",
    "tests",
    "venv",
)
_TK = ("tkinter", "turtle", "turtledemo")
_SPARE_EXTENSIONS = re.compile(r"_test|_ctypes_test|xxlimited|_msi|_tkinter")


def build(game: PackedGame, folder: Path, report: ReportProgress) -> Path:
    report("Finding what the game uses", 0)
    needs = Needs(game)
    _check(game, needs)
    require_modules("mypyc", "pefile", "rattler", "uv")
    require_programs(dict.fromkeys((reactor_build.MINGW[0], RESOURCE_COMPILER), "gcc-mingw-w64-x86-64-win32"))
    from reactor.cli.packing.windows import dlls

    report("Fetching Python for Windows", 0.05)
    prefix, version = windows_python(), sysconfig.get_python_version()
    report("Fetching the libraries", 0.15)
    libraries = needs.library_files(wheels([*needs.requirements, *needs.time_zones], WINDOWS, version))

    internal, python = folder / "_internal", f"python{version.replace('.', '')}"
    (scratch := folder.with_name("launcher")).mkdir()
    try:
        report("Compiling the engine, which takes some minutes the first time", 0.25)
        level = int(os.environ.get("MYPYC_OPT_LEVEL", "3"))
        binaries = reactor_build.build(internal, reactor_build.windows(prefix), level)
        write_launcher(game, f"{python}.dll", program := folder / f"{game.name}.exe", scratch)
    except reactor_build.BuildError as error:
        raise ReactorError(f"cannot compile for Windows: {error}") from None

    report("Copying the files", 0.7)
    compiled = {module_name(binary.relative_to(internal).as_posix()): binary for binary in binaries}
    for module in compiled.keys() & engine_sources().keys() - needs.engine_modules:
        compiled[module].unlink()
    _copy({place: file for place, file in needs.engine_files.items() if module_name(place) not in compiled}, internal)
    for library, files in libraries.items():
        usable = {place: file for place, file in files.items() if file.suffix != ".dylib"}  # which are for macOS
        _copy(usable, internal, as_bytecode=not needs.is_foreign(library))
    _copy(needs.local_files, internal, as_bytecode=False)
    script = f"import sys\nsys.frozen = True\n{game.start_script}"
    (internal / "start_the_game.pyc").write_bytes(_bytecode(script, "start_the_game.py"))
    library_zip = f"{python}.zip"
    pythons = [prefix / "python3.dll", prefix / f"{python}.dll"]
    extensions = (path for path in prefix.glob("DLLs/*.pyd") if not _SPARE_EXTENSIONS.match(path.name))
    pythons += [path for path in extensions if path.stem not in spare_modules(game, needs)]
    _copy({path.name: path for path in pythons} | {library_zip: _standard_library(prefix, library_zip)}, internal)
    (internal / f"{python}._pth").write_text(f"{library_zip}\n.\n")  # and no folder of a Python that the player has
    copied, missing = dlls.complete(internal, [prefix, prefix / "Library" / "bin"])
    for name, binary in missing.items():
        print(f"reactor: {binary.relative_to(internal)} needs {name}, which players may not have", file=sys.stderr)
    _copy(game.files, internal / GAME_FILES, as_bytecode=False)
    notices = [*conda_notices(prefix, [*pythons, *copied]), *map(library_notice, [*libraries, *needs.local_libraries])]
    write_licences(folder, [engine_notice(needs.engine_files.values()), *notices])
    return program


def _check(game: PackedGame, needs: Needs) -> None:
    """Refuse what works here and would fail on Windows."""
    seen: dict[str, str] = {}
    for place in game.files:
        if any(
            re.search(r'[<>:"\\|?*\x00-\x1f]|[. ]$', part) or WINDOWS_DEVICE.match(part) for part in place.split("/")
        ):
            raise ReactorError(f'Windows does not allow a file called "{place}": rename it, or use --exclude')
        if (other := seen.setdefault(folded(place), place)) != place:
            raise ReactorError(f'on Windows "{other}" and "{place}" would be one file: rename one, or use --exclude')
    for place, source in [*needs.local_files.items(), *game.files.items()]:
        if re.search(r"\.(cpython-[\w-]+|abi3)\.so$", place):
            raise ReactorError(f'"{source}" is compiled for this system, and no index has it: pack the game on Windows')
    if not game.code.modules.isdisjoint(_TK):
        raise ReactorError("a game that uses tkinter has to be packed on Windows")


def _copy(files: Mapping[str, Path], folder: Path, *, as_bytecode: bool = True) -> None:
    """Code that keeps its source, as a library may need to, also gets the cache that Python would make of it."""
    for place, source in files.items():
        (path := folder / place).parent.mkdir(parents=True, exist_ok=True)
        if as_bytecode and path.suffix == ".py":
            path.with_suffix(".pyc").write_bytes(_bytecode(source.read_bytes(), place))
        else:
            shutil.copyfile(source, path)
        if path.suffix == ".py" and not as_bytecode:
            cache = path.parent / "__pycache__" / f"{path.stem}.{sys.implementation.cache_tag}.pyc"
            checked = py_compile.PycInvalidationMode.CHECKED_HASH  # since unzipping changes the times of files
            py_compile.compile(str(path), str(cache), place, optimize=0, invalidation_mode=checked, quiet=2)


def _bytecode(source: str | bytes, place: str) -> bytes:
    """A .pyc file that stands without its source. It is the same on every system, for one minor version of Python."""
    with warnings.catch_warnings(action="ignore"):
        code = compile(source, place.replace("/", "\\"), "exec", dont_inherit=True, optimize=0)
    return importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def _standard_library(prefix: Path, name: str) -> Path:
    """A zip of all that a game could import. It is small, so there is no need to work out which parts it does."""

    def fill(folder: Path) -> None:
        with zipfile.ZipFile(folder / "library.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for source in sorted((prefix / "Lib").rglob("*.py")):
                place = source.relative_to(prefix / "Lib").as_posix()
                if {*_SPARE_PACKAGES, *_TK}.isdisjoint(module_name(place).split(".")):
                    archive.writestr(f"{place}c", _bytecode(source.read_bytes(), f"{name}/{place}"))

    return cached("windows-library", [prefix.name, Path(__file__)], fill) / "library.zip"
