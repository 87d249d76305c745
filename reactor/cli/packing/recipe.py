"""What PyInstaller is to build. This module runs in PyInstaller's process, as the body of a spec file."""

import fnmatch
import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import msgspec

from reactor.cli.packed import GAME_FILES
from reactor.cli.packing.licences import write_licences
from reactor.cli.packing.references import references_in
from reactor.cli.target import ENGINE_FOLDER, ENGINE_PACKAGES
from reactor.time.trio_internals import DTLS_MODULE
from reactor.translation.tags import base_of

_DEVELOPER_TOOLS = (
    "reactor.cli.packing",
    "reactor.cli.exporting",
    "reactor.cli.new",
    "reactor.cli.progress",
    "reactor.cli.restamp",
    "reactor.cli.translating",
    *(f"reactor.reload.{name}" for name in ("reloader", "modules", "ownership", "error_panel", "watch", "watcher")),
    *(f"nodes.inspector.{name}" for name in ("gizmos", "hotkey", "imgui_input", "imgui_renderer", "inspector")),
    "nodes.inspector.panels",
    "nodes.inspector.style",
)
# With cryptography, which only these import, they take 11 MB.
_NETWORK_PACKAGES = ("nodes.net", "reactor.net")
# Libraries import these in corners that no game reaches. readline and the dbm modules would bring in the GPL.
_UNWANTED = (
    *("IPython", "PyInstaller", "_pytest", "hypothesis", "matplotlib", "mypy", "pygments", "pytest", "rich"),
    *("pyglet", "scipy", "setuptools", "tkinter", "trimesh", "pywavefront"),
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk"),
    *("readline", "curses", "_curses", "_dbm", "_gdbm"),
)
# Libraries that have to come from the player's Linux: its drivers load them too, and PortAudio must match its ALSA.
_SYSTEM_LIBRARIES = (
    *("libstdc++.*", "libgcc_s.*", "libz.*", "libexpat.*", "libbsd.*", "libmd.*", "libdrm*", "libgbm.*"),
    *("libX*", "libxcb*", "libxkb*", "libwayland*", "libGL*", "libEGL*"),
    *("libfreetype.so.*", "libpng16.so.*", "libbrotli*.so.1"),
    *("libportaudio.*", "libasound.*", "libjack.*", "libdb-*", "libpulse*"),
)


class BuildSpec(msgspec.Struct):
    name: str
    launcher: str
    files: dict[str, str]
    """Where each of the game's files goes, and where it is."""
    imports: list[str]
    icon: str | None
    languages: list[str]


def build(recipe_file: str, spec: dict[str, Any]) -> None:
    """`spec` is the spec file's namespace, which holds PyInstaller's classes."""
    from PyInstaller.utils.hooks import collect_dynamic_libs, collect_submodules

    recipe = msgspec.json.decode(Path(recipe_file).read_bytes(), type=BuildSpec)
    wanted = {name.partition(".")[0] for name in recipe.imports}
    # PyInstaller still finds the network, if the game or one of its libraries imports that.
    engine, engine_data = _engine(without=() if "importlib" in wanted else _NETWORK_PACKAGES)
    hooks = Path(recipe_file).with_name("hooks")
    hooks.mkdir()
    (hooks / f"hook-{DTLS_MODULE}.py").write_text('excludedimports = ["OpenSSL"]')  # whoever uses that imports it too
    analysis = spec["Analysis"](
        [recipe.launcher],
        # PyInstaller cannot see what a compiled module imports, nor the back end that moderngl picks by name.
        hiddenimports=[*engine, *recipe.imports, *collect_submodules("glcontext"), *collect_submodules("librt")],
        excludes=[*_DEVELOPER_TOOLS, *(name for name in _UNWANTED if name.partition(".")[0] not in wanted)],
        binaries=collect_dynamic_libs("glfw"),
        hookspath=[str(hooks)],
    )
    binaries = [entry for entry in analysis.binaries if not _is_system_library(entry[0])]
    locales = _locales_for(recipe.languages)
    data = [entry for entry in analysis.datas if "babel" in wanted or not _is_spare_locale(Path(entry[0]), locales)]
    data += engine_data
    program = spec["EXE"](
        spec["PYZ"](analysis.pure),
        analysis.scripts,
        name=recipe.name,
        exclude_binaries=True,
        icon=recipe.icon,
        # A program with no console at all has no standard streams, which the sound process speaks through.
        hide_console="hide-early" if sys.platform == "win32" else None,
    )
    game = [(f"{GAME_FILES}/{place}", source, "DATA") for place, source in recipe.files.items()]
    spec["COLLECT"](program, binaries, data, game, name=recipe.name)
    _strip(Path(spec["DISTPATH"], recipe.name, "_internal"))
    shipped = [Path(source) for _, source, kind in (*analysis.pure, *binaries, *data) if source and kind != "SYMLINK"]
    write_licences(Path(spec["DISTPATH"], recipe.name, "LICENCES"), shipped)


def _engine(without: tuple[str, ...]) -> tuple[list[str], list[tuple[str, str, str]]]:
    """The modules that the engine has or that its compiled ones import, and its shaders and fonts."""
    modules, data = set(), []
    for path in (path for package in ENGINE_PACKAGES for path in (ENGINE_FOLDER / package).rglob("*")):
        place = path.relative_to(ENGINE_FOLDER)
        name = ".".join([*place.parent.parts, path.name.partition(".")[0]]).removesuffix(".__init__")
        skipped = (*_DEVELOPER_TOOLS, *without, "reactor.cli.template", "reactor.__main__")
        if not path.is_file() or "__pycache__" in place.parts or name.startswith(skipped):
            continue
        if path.suffix not in (".py", ".so", ".pyd"):
            data.append((place.as_posix(), str(path), "DATA"))
            continue
        modules.add(name)
        if path.suffix != ".py" and (source := path.with_name(path.name.partition(".")[0] + ".py")).exists():
            imported = {module.partition(".")[0] for module in references_in(source).modules}
            modules.update(module for module in imported if module and importlib.util.find_spec(module))
    return sorted(modules), data


def _locales_for(languages: list[str]) -> set[str]:
    """The languages whose data Babel reads for these: their own, those that they inherit from, and English."""
    from babel.core import get_global

    aliases, parents = get_global("language_aliases"), get_global("parent_exceptions")
    own = {base_of(each) for tag in languages for each in (tag, aliases.get(base_of(tag), tag))}
    return {"root", "en", *own, *(base_of(parent) for child, parent in parents.items() if base_of(child) in own)}


def _is_spare_locale(place: Path, locales: set[str]) -> bool:
    """All of Babel's locales take 30 MB."""
    return place.parent == Path("babel/locale-data") and place.suffix == ".dat" and base_of(place.stem) not in locales


def _strip(folder: Path) -> None:
    """Take out the symbols that only a debugger reads, which can be 70 MB.

    `strip` lays a library out anew, which breaks some that were patched after linking, as those in wheels often are.
    So a library is replaced only if all that gets loaded has kept its place.
    """
    if sys.platform != "linux" or not (shutil.which("strip") and shutil.which("readelf")):
        return
    draft = folder / "stripped"
    for library in [path for path in folder.rglob("*.so*") if path.is_file() and not path.is_symlink()]:
        if library.is_relative_to(folder / GAME_FILES):
            continue
        run = subprocess.run(["strip", "--strip-unneeded", "-o", draft, library], capture_output=True)
        if not (run.returncode or run.stderr) and _segments(draft) == _segments(library):
            draft.replace(library)
    draft.unlink(missing_ok=True)


def _segments(library: Path) -> bytes:
    return subprocess.run(["readelf", "--segments", "--wide", library], capture_output=True).stdout


def _is_system_library(place: str) -> bool:
    return sys.platform == "linux" and any(fnmatch.fnmatchcase(place, pattern) for pattern in _SYSTEM_LIBRARIES)
