"""Building a program that runs without Python."""

import importlib.util
import os
import re
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections import deque
from collections.abc import Sequence
from pathlib import Path

import msgspec

from reactor.assets import Assets
from reactor.cli.arguments import Parser
from reactor.cli.packing.contents import GameFiles
from reactor.cli.packing.output import check_replaceable, put_in_place
from reactor.cli.packing.recipe import BuildSpec
from reactor.cli.progress import ReportProgress, progress
from reactor.cli.target import ENGINE_FOLDER, game_of, load_module, root_and_entry
from reactor.errors import ReactorError
from reactor.running.playable import Description
from reactor.translation.files import find_files, read_file
from reactor.translation.library import Library

MOST_LISTED = 12

# Words of PyInstaller's log, the step that they begin, and how much of the whole is done by then.
_STEPS = (
    ("Initializing module dependency graph", "Finding Python's modules", 0.05),
    ("Analyzing hidden import", "Finding the libraries", 0.3),
    ("Processing module hooks", "Finding their data", 0.65),
    ("Looking for dynamic libraries", "Finding their binaries", 0.72),
    ("checking PYZ", "Compressing the code", 0.8),
    ("checking COLLECT", "Copying the files and their licences", 0.88),
)


def pack(argv: Sequence[str]) -> int:
    options = _parse(argv)
    if importlib.util.find_spec("PyInstaller") is None:
        raise ReactorError('packing needs PyInstaller: pip install "path/to/reactor[pack]", or pip install pyinstaller')
    module = load_module(options.target)
    description = game_of(module, options.target).description
    assets, (root, entry) = description.folder, root_and_entry(module)
    name = options.name or _default_name(entry)
    if re.search(r'[<>:"/\\|?*\x00-\x1f]|^[.-]|[. ]$|^(_internal|licences)$', name, re.IGNORECASE):
        raise ReactorError(f'a program cannot be called "{name}" on every system: choose another with --name')
    if options.icon is not None and not options.icon.is_file():
        raise ReactorError(f'there is no "{options.icon}" for --icon')
    folder = options.out.resolve() / name
    try:
        check_replaceable(folder)
        include = [Path(os.path.normpath(path.absolute())) for path in options.include]
        translations, languages = _translations(description)
        contents = GameFiles(root, entry, assets, [*include, *translations], options.exclude)
        _list(contents)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".pack-", dir=folder.parent) as scratch, progress() as report:
            report("Starting PyInstaller", 0)
            _freeze(_write_spec(Path(scratch), name, contents, (root, entry, assets), options.icon, languages), report)
            report("Checking that it starts", 0.95)
            program = name + (".exe" if sys.platform == "win32" else "")
            _check_start(Path(scratch, "dist", name, program))
            put_in_place(Path(scratch, "dist", name), folder)
    except OSError as error:
        raise ReactorError(f"cannot pack the game: {error}") from None
    size = sum(path.lstat().st_size for path in folder.rglob("*"))
    print(f'reactor: packed. Give players the whole folder "{folder}" ({size / 1e6:.0f} MB), to run:', file=sys.stderr)
    print(folder / program)
    return 0


def _parse(argv: Sequence[str]) -> Namespace:
    parser = Parser(prog="reactor pack", description="Build a program that runs without Python.", allow_abbrev=False)
    add = parser.add_argument
    add("target", help="a module, a package or a file that has a `game`")
    add("--out", type=Path, default=Path("dist"), metavar="DIR", help="where its folder goes (default: dist)")
    add("--name", help="of the folder and the program (default: that of the target)")
    add("--icon", type=Path, metavar="F", help="an image for the program's icon, on Windows")
    add("--include", type=Path, action="append", default=[], metavar="PATH", help="also pack this file or folder")
    add("--exclude", action="append", default=[], metavar="GLOB", help="leave out what matches, such as '*.psd'")
    options = parser.parse_args(argv)
    if not all(Path(pattern).parts for pattern in options.exclude):
        parser.error("--exclude needs a name or a pattern")
    return options


def _default_name(entry: Path) -> str:
    return entry.parent.name if entry.stem in ("__init__", "__main__") else entry.stem


def _translations(description: Description) -> tuple[list[Path], list[str]]:
    """The game's translation files and its languages. A mistake in any is raised here, and not before a player."""
    paths = find_files(description.languages.translations, Assets(description.folder))
    library = Library(map(read_file, paths), description.languages)
    library.check()
    return [Path(os.path.normpath(path)) for path in paths], library.languages


def _list(contents: GameFiles) -> None:
    size = sum(file.stat().st_size for file in contents.files)
    lines = [f"reactor: packing {len(contents.files):,} of the game's files ({size / 1e6:.1f} MB)"]
    for path, why in list(contents.left_out.items())[:MOST_LISTED]:
        lines.append(
            f"  leaving out {path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path}: {why}"
        )
    if (more := len(contents.left_out) - MOST_LISTED) > 0:
        lines.append(f"  and {more:,} more")
    if contents.left_out:
        lines.append("  (--include PATH adds what the game needs)")
    print(*lines, sep="\n", file=sys.stderr)


def _write_spec(
    scratch: Path, name: str, contents: GameFiles, places: tuple[Path, ...], icon: Path | None, languages: list[str]
) -> Path:
    """`places` are the arguments of `packed.start`."""
    try:
        top = Path(os.path.commonpath([*places, *contents.files]))
    except ValueError:
        raise ReactorError("the game's files are on different drives: move them to one") from None
    launcher, recipe, spec = scratch / "start_the_game.py", scratch / "recipe.json", scratch / "game.spec"
    arguments = tuple(place.relative_to(top).as_posix() for place in places)
    launcher.write_text(f"from reactor.cli.packed import start\nraise SystemExit(start(*{arguments!a}))\n")
    files = {file.relative_to(top).as_posix(): str(file) for file in sorted(contents.files)}
    icon_file = str(icon.resolve()) if icon is not None and sys.platform == "win32" else None
    recipe.write_bytes(
        msgspec.json.encode(BuildSpec(name, str(launcher), files, sorted(contents.imports), icon_file, languages))
    )
    spec.write_text(f"from reactor.cli.packing.recipe import build\nbuild({str(recipe)!a}, globals())\n")
    return spec


def _freeze(spec: Path, report: ReportProgress) -> None:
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


def _check_start(program: Path) -> None:
    """Run the program with --help, which imports the game and does not play it."""
    run = subprocess.run([program, "--help"], cwd=program.parents[2], capture_output=True, errors="replace")
    if run.returncode:
        said = run.stderr.replace(f"{program.parent}{os.sep}", "").strip()
        raise ReactorError(
            "the packed game does not start. If it lacks a file, add that with --include. If it lacks a library, "
            f"import that in the game's own code.\n{said}"
        )
