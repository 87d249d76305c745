"""What PyInstaller is to build. `freeze` runs in PyInstaller's process, as the body of a spec file."""

import pickle
import re
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reactor.cli.packing.engine_modules import engine_sources, module_name
from reactor.cli.packing.game import PackedGame
from reactor.cli.packing.icons import icon_of, write_windows_icon
from reactor.cli.packing.licences import FOLDER as LICENCES
from reactor.cli.packing.licences import Notice, engine_notice, library_notice, write_licences
from reactor.cli.packing.native import linux
from reactor.cli.packing.needs import Needs
from reactor.cli.packing.python_parts import spare_modules
from reactor.cli.target import ENGINE_FOLDER, ENGINE_PACKAGES, GAME_FILES
from reactor.time.trio_internals import DTLS_MODULE

# Libraries import these in corners that no game reaches. readline and the dbm modules would bring in the GPL.
_UNWANTED = (
    *("IPython", "PyInstaller", "_pytest", "hypothesis", "matplotlib", "mypy", "pygments", "pytest", "rich"),
    *("scipy", "setuptools", "tkinter", "trimesh", "pywavefront", "yaml", "psutil", "distutils", "pydoc_data"),
    *("readline", "curses", "_curses", "_dbm", "_gdbm"),
)

Entry = tuple[str, str, str]
"""PyInstaller's record of a module or a file: its name or its place, its source, and its kind."""


@dataclass
class Recipe:
    name: str
    folder: Path
    script: Path
    files: dict[str, Path]
    """The source of each file that is packed as it is, by its place."""
    needs: Needs
    spare_modules: set[str]
    program: dict[str, Any]
    """Options of PyInstaller's `EXE`."""
    bundle: dict[str, Any] | None
    """Options of its `BUNDLE`, on macOS."""


def recipe_for(game: PackedGame, scratch: Path, folder: Path, system: str) -> Recipe:
    """`system` is as in `sys.platform`."""
    (script := scratch / "start_the_game.py").write_text(game.start_script, "utf-8")
    needs = Needs(game)
    files = {f"{GAME_FILES}/{place}": source for place, source in game.files.items()}
    files |= {place: source for place, source in needs.engine_files.items() if source.suffix != ".py"}
    files |= {place: source for place, source in needs.local_files.items() if source.suffix not in (".so", ".pyd")}
    program: dict[str, Any] = {"console": system == "linux"}
    bundle = None
    if system == "win32":
        program |= {"icon": str(write_windows_icon(game, scratch / "icon.ico")), "version": _version_resource(game)}
    elif system == "darwin":
        icon_of(game, 1024).save(scratch / "icon.icns")
        version = ".".join(map(str, game.version_numbers[:3]))
        bundle = {
            "name": f"{game.name}.app",
            "icon": str(scratch / "icon.icns"),
            "bundle_identifier": "reactor.game." + re.sub(r"[^A-Za-z0-9-]", lambda odd: f"-{ord(odd[0]):x}", game.name),
            "version": version,
            "info_plist": {
                "CFBundleDisplayName": game.description.title,
                "CFBundleVersion": version,
                "LSApplicationCategoryType": "public.app-category.games",
                "NSHighResolutionCapable": True,
            },
        }
    return Recipe(game.name, folder, script, files, needs, spare_modules(game, needs), program, bundle)


def _version_resource(game: PackedGame) -> object:
    from PyInstaller.utils.win32 import versioninfo as info

    table = info.StringTable("040904B0", [info.StringStruct(*text) for text in game.version_texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    numbers = info.FixedFileInfo(game.version_numbers, game.version_numbers)
    return info.VSVersionInfo(numbers, [info.StringFileInfo([table]), language])


def freeze(recipe_file: str, spec: dict[str, Any]) -> None:
    """`spec` is the spec file's namespace, which holds PyInstaller's classes."""
    recipe: Recipe = pickle.loads(Path(recipe_file).read_bytes())
    needs, scratch = recipe.needs, Path(recipe_file).parent
    analysis = spec["Analysis"]([str(recipe.script)], **_analysis_options(recipe, scratch))

    def is_foreign(place: str) -> bool:
        return needs.installed.owner_of(module_name(place)) in needs.other_libraries or ".dist-info/" in place

    found = [(Path(place).as_posix(), source, kind) for place, source, kind in (*analysis.binaries, *analysis.datas)]
    found = [entry for entry in found if is_foreign(entry[0]) or needs.keeps(entry[0])]
    # This file says from which folder or private address a library was installed.
    found = [entry for entry in found if not entry[0].endswith(".dist-info/direct_url.json")]
    found = [entry for entry in found if not (sys.platform == "linux" and linux.is_system_library(entry[0]))]
    files = [(place, str(source), "DATA") for place, source in recipe.files.items()]
    # Players move a bundle by itself, so the licences go inside it.
    licences = (recipe.folder if recipe.bundle is None else scratch) / LICENCES
    write_licences(licences.parent, _notices([*analysis.pure, *found], needs))
    if recipe.bundle is not None:
        files += [(str(path.relative_to(scratch)), str(path), "DATA") for path in licences.rglob("*") if path.is_file()]
    code = spec["PYZ"](analysis.pure)
    program = spec["EXE"](code, analysis.scripts, name=recipe.name, exclude_binaries=True, **recipe.program)
    collection = spec["COLLECT"](program, found, files, name=recipe.name)
    if recipe.bundle is not None:
        made = [Path(spec["BUNDLE"](collection, **recipe.bundle).name)]
    else:
        made = list(Path(collection.name).iterdir())
    for path in made:
        path.rename(recipe.folder / path.name)
    for place, _, kind in found if sys.platform == "linux" else ():
        if kind in ("BINARY", "EXTENSION") and not is_foreign(place):  # some, such as Qt's, read their own sections
            linux.strip(recipe.folder / "_internal" / place)


def _analysis_options(recipe: Recipe, scratch: Path) -> dict[str, Any]:
    from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata

    (hooks := scratch / "hooks").mkdir()
    (hooks / f"hook-{DTLS_MODULE}.py").write_text('excludedimports = ["OpenSSL"]')  # whoever uses that imports it too
    needs, installed = recipe.needs, recipe.needs.installed
    # PyInstaller cannot see what a compiled module imports, nor what a library imports by name, as moderngl does.
    others = [top for library in sorted(needs.other_libraries) for top in installed.modules_of(library)]
    whole = [*others, *{module_name(place).partition(".")[0] for place in needs.local_files}, "glcontext", "librt"]
    compiled = [
        module_name(path.relative_to(ENGINE_FOLDER).as_posix())
        for package in ENGINE_PACKAGES
        for path in (ENGINE_FOLDER / package).rglob("*__mypyc.*")
    ]
    modules = [module for top in whole for module in collect_submodules(top, _is_no_test, on_error="ignore")]
    wanted = {name.partition(".")[0] for name in (*needs.imports, *others)}
    return {
        "hiddenimports": sorted({*needs.engine_modules, *compiled, *needs.imports, *modules}),
        "excludes": [
            *sorted(engine_sources().keys() - needs.engine_modules),
            *needs.left_out,
            *recipe.spare_modules,
            *(name for name in _UNWANTED if name not in wanted),
        ],
        "binaries": [binary for top in ("glfw", *others) for binary in collect_dynamic_libs(top)],
        "datas": [
            *(data for top in others for data in collect_data_files(top)),
            *(data for library in needs.other_libraries for data in copy_metadata(library)),
        ],
        "hookspath": [str(hooks)],
    }


def _is_no_test(module: str) -> bool:
    return {"tests", "__main__"}.isdisjoint(module.split("."))


def _notices(entries: list[Entry], needs: Needs) -> list[Notice]:
    """For the files that are shipped: those of the engine, of Python, of installed libraries and of the system."""
    left = {Path(source).resolve() for _, source, kind in entries if source and kind != "SYMLINK"}
    python = Path(sysconfig.get_path("stdlib")).resolve()
    texts = [python / "LICENSE.txt", Path(sys.base_prefix, "LICENSE.txt"), Path(sys.base_prefix, "LICENSE_PYTHON.txt")]
    notices = [
        engine_notice(needs.engine_files.values()),
        Notice("Python", f"{sys.version.split()[0]}, PSF-2.0, https://www.python.org", texts),
    ]
    for name, package in needs.installed.installed.items():
        home = Path(str(package.locate_file(""))).resolve()
        files = {home / file for file in package.files or ()}
        if name == "pyinstaller":
            notices.append(library_notice(package)._replace(description="its launcher, which any program may ship"))
        elif files & left:
            notices.append(library_notice(package))
        left -= files
    own = [python, Path(sys.base_prefix, "DLLs").resolve(), *(ENGINE_FOLDER / package for package in ENGINE_PACKAGES)]
    for library in sorted(path for path in left if not any(map(path.is_relative_to, own))):
        if re.search(r"\.(so|dll|dylib)\b", library.name) and "python" not in library.name.lower():
            description = "a library of the system that packed the game"
            notices.append(Notice(library.name, description, linux.debians_licences(library)))
    return notices
