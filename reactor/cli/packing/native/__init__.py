"""Packing for the system that is running, with PyInstaller. That needs no compiler and no network."""

import os
import pickle
import subprocess
import sys
from collections import deque
from pathlib import Path

import msgspec

from reactor.cli.packing.fetching import require_modules
from reactor.cli.packing.game import PackedGame
from reactor.cli.packing.native.recipe import recipe_for
from reactor.cli.progress import ReportProgress
from reactor.cli.target import ENGINE_FOLDER
from reactor.errors import ReactorError

# Words of PyInstaller's log, the step that they begin, and how much of the whole is done by then.
_STEPS = (
    ("Initializing module dependency graph", "Finding Python's modules", 0.08),
    ("Analyzing hidden import", "Finding the libraries", 0.3),
    ("Processing module hooks", "Finding their data", 0.65),
    ("Looking for dynamic libraries", "Finding their binaries", 0.72),
    ("checking PYZ", "Compressing the code", 0.8),
    ("checking COLLECT", "Copying the files and their licences", 0.88),
)


def build(game: PackedGame, folder: Path, report: ReportProgress) -> Path:
    require_modules("PyInstaller")
    report("Finding what the game uses", 0)
    (scratch := folder.with_name("pyinstaller")).mkdir()
    recipe, spec = scratch / "recipe.pickle", scratch / "game.spec"
    recipe.write_bytes(pickle.dumps(recipe_for(game, scratch, folder, sys.platform)))
    spec.write_text(f"from reactor.cli.packing.native.recipe import freeze\nfreeze({str(recipe)!a}, globals())\n")
    _run_pyinstaller(spec, report)
    report("Checking that it starts", 0.94)
    if sys.platform == "darwin":
        _check_start(folder / f"{game.name}.app" / "Contents" / "MacOS" / game.name, folder)
        return folder / f"{game.name}.app"
    _check_start(program := folder / (game.name + (".exe" if sys.platform == "win32" else "")), folder)
    return program


def _run_pyinstaller(spec: Path, report: ReportProgress) -> None:
    # PyInstaller runs in the scratch folder, so the path has to be absolute. It cannot follow an editable install.
    path = [
        ENGINE_FOLDER,
        *(Path(part).resolve() for part in os.environ.get("PYTHONPATH", "").split(os.pathsep) if part),
    ]
    libraries = Path(str(msgspec.__file__)).resolve().parents[1]
    variables = {
        "PYINSTALLER_CONFIG_DIR": str(spec.parent / "cache"),
        "PYTHONPATH": os.pathsep.join(str(folder) for folder in path if folder != libraries),
    }
    last_lines, done = deque[str](maxlen=20), 0.0
    with subprocess.Popen(
        [sys.executable, "-m", "PyInstaller", "--noconfirm", spec.name],
        cwd=spec.parent,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                last_lines.append(line)
                for words, step, share in _STEPS:
                    if words in line and share > done:
                        report(step, done := share)
        except BaseException:
            process.kill()
            process.wait()
            raise
    if process.returncode:
        raise ReactorError("PyInstaller failed. Its last words:\n" + "".join(last_lines).rstrip())


def _check_start(program: Path, folder: Path) -> None:
    """Run the program with --help, which imports the game and does not play it."""
    run = subprocess.run([program, "--help"], cwd=folder.parent, capture_output=True, errors="replace")
    if run.returncode:
        said = run.stderr.replace(f"{folder}{os.sep}", "").strip()
        raise ReactorError(
            "the packed game does not start. If it lacks a file, add that with --include. If it lacks a library, "
            f"import that in the game's own code.\n{said}"
        )
