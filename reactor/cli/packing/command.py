"""`python -m reactor pack`: the steps that all targets share. The target itself only fills a folder."""

import os
import re
import sys
import tomllib
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from reactor.assets import Assets
from reactor.cli.arguments import Parser
from reactor.cli.packing.contents import GameFiles
from reactor.cli.packing.fetching import require_modules
from reactor.cli.packing.game import PackedGame, Start
from reactor.cli.packing.icons import square_icon
from reactor.cli.packing.output import check_replaceable, check_zip_replaceable, put_in_place, write_zip
from reactor.cli.progress import ReportProgress, progress
from reactor.cli.target import game_of, load_module, root_and_entry
from reactor.display.icon import load_icon
from reactor.errors import ReactorError
from reactor.running.playable import Description
from reactor.scratch import scratch_folder
from reactor.spelling import WINDOWS_DEVICE
from reactor.translation.files import find_files, read_file
from reactor.translation.library import Library

MOST_LISTED = 12
SYSTEMS = ("windows", "web")


def pack(argv: Sequence[str]) -> int:
    options = _parse(argv)
    require_modules("packaging")
    try:
        games = _packed_games(options)
        name = games[0].name if len(games) == 1 else _checked_name(options.name or "games")
        folder = options.out.resolve() / (f"{name}-{options.system}" if options.system else name)
        archive = folder.with_name(f"{folder.name}.zip") if options.system else None
        check_replaceable(folder)
        if archive is not None:
            check_zip_replaceable(archive)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder.parent, ".pack-") as scratch, progress() as report:
            (built := scratch / "built").mkdir()
            program = _build(games, options, built, report).relative_to(built)
            if archive is not None:
                report("Making the zip", 0.96)
                # A site is uploaded with its page at the top. A program is unpacked, and wants a folder of its own.
                write_zip(built, scratch / "built.zip", "" if options.system == "web" else name)
            put_in_place(built, folder)
            if archive is not None:
                (scratch / "built.zip").replace(archive)
    except OSError as error:
        raise ReactorError(f"cannot pack the game: {error}") from None
    size = sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())
    zipped = "" if archive is None else f' or "{archive.name}" beside it ({archive.stat().st_size / 1e6:.0f} MB)'
    if options.system == "web":
        print(f'reactor: packed. Upload the folder "{folder}" ({size / 1e6:.0f} MB){zipped}.', file=sys.stderr)
        if options.serve:
            from reactor.cli.packing.web.serving import serve

            return serve(folder, options.port)
        print("Add --serve to play it from here. Its page is:", file=sys.stderr)
    else:
        advice = f'Give players the whole folder "{folder}" ({size / 1e6:.0f} MB){zipped}, to open:'
        print("reactor: packed.", advice, file=sys.stderr)
    print(folder / program)
    return 0


def _build(games: list[PackedGame], options: Namespace, folder: Path, report: ReportProgress) -> Path:
    """Each target fills the empty `folder`, may use its parent as scratch, and returns the file that players open."""
    if options.system == "web":
        from reactor.cli.packing.web import site

        return site.build(games, options.name or "Games", options.wheels, folder, report)
    if options.system == "windows" and sys.platform != "win32":
        from reactor.cli.packing import windows

        return windows.build(games[0], folder, report)
    from reactor.cli.packing import native

    return native.build(games[0], folder, report)


def _parse(argv: Sequence[str]) -> Namespace:
    parser = Parser(prog="reactor pack", description="Build a program that runs without Python.", allow_abbrev=False)
    add = parser.add_argument
    add("targets", nargs="+", metavar="target", help="a module, a package or a file that has a `game`")
    add("--for", dest="system", type=str.lower, choices=SYSTEMS, help="where it is to run (default: on this system)")
    add("--out", type=Path, default=Path("dist"), metavar="DIR", help="where its folder goes (default: dist)")
    add("--name", help="of the folder and the program (default: that of the target)")
    add("--version", metavar="V", help="of the game, such as 1.2.0 (default: the one in its pyproject.toml)")
    add("--icon", type=Path, metavar="F", help="an image for the program and its window (default: the game's icon)")
    add("--include", type=Path, action="append", default=[], metavar="PATH", help="also pack this file or folder")
    add("--exclude", action="append", default=[], metavar="GLOB", help="leave out what matches, such as '*.psd'")
    add = parser.add_argument_group("with --for web, where several targets make one site").add_argument
    add("--serve", action="store_true", help="then serve the site on this machine")
    add("--port", type=int, default=8000, metavar="N", help="for --serve (default: 8000)")
    add("--wheels", type=Path, metavar="DIR", help="take the compiled parts from this folder, and need no compiler")
    options = parser.parse_intermixed_args(argv)
    if options.system != "web" and (len(options.targets) > 1 or options.serve or options.wheels):
        parser.error("several targets, --serve and --wheels need --for web")
    if not all(Path(pattern).parts for pattern in options.exclude):
        parser.error("--exclude needs a name or a pattern")
    return options


def _packed_games(options: Namespace) -> list[PackedGame]:
    games: list[PackedGame] = []
    import_path = list(sys.path)
    for target in options.targets:
        if games:  # the next game may have modules of the same names
            own = {str(path) for path in games[-1].files.values()}
            for name in [name for name, module in sys.modules.items() if getattr(module, "__file__", None) in own]:
                del sys.modules[name]
            sys.path[:] = import_path
        games.append(_packed_game(target, options.name if len(options.targets) == 1 else None, options))
    return games


def _checked_name(name: str) -> str:
    reserved = r'[<>:"/\\|?*\x00-\x1f]|^[.-]|[. ]$|^(_internal|licences)$'
    if re.search(reserved, name, re.IGNORECASE) or WINDOWS_DEVICE.match(name):
        raise ReactorError(f'a program cannot be called "{name}" on every system: choose another with --name')
    return name


def _packed_game(target: str, name: str | None, options: Namespace) -> PackedGame:
    module = load_module(target)
    description = game_of(module, target).description
    assets, (root, entry) = description.folder, root_and_entry(module)
    name = _checked_name(name or (entry.parent.name if entry.stem in ("__init__", "__main__") else entry.stem))
    if options.icon is not None and not options.icon.is_file():
        raise ReactorError(f'there is no "{options.icon}" for --icon')
    translations, languages = _translations(description)
    settings = [Assets(assets).find(path) for path in (description.icon, description.gamepad_mappings) if path]
    include = [Path(os.path.normpath(path.absolute())) for path in (*options.include, *translations, *settings)]
    contents = GameFiles(root, entry, assets, include, options.exclude)
    try:
        top = Path(os.path.commonpath([root, entry, assets, *contents.files]))
    except ValueError:
        raise ReactorError("the game's files are on different drives: move them to one") from None
    files = {file.relative_to(top).as_posix(): file for file in sorted(contents.files)}
    icon_place = None
    if options.icon or description.icon:
        icon = options.icon or Assets(assets).find(description.icon or "")
        square_icon(icon, 16)  # These two refuse now what the packed game's window would.
        load_icon(icon.absolute(), Assets(assets))
        files[icon_place := f"packed-icon{icon.suffix.lower()}"] = icon.absolute()
    _list(contents)
    if options.system != "web" and (opened := contents.read_from_working_directory):
        print(
            f'reactor: the game opens "{opened[0]}" from the working directory, where a player will not have it. '
            "Start such paths from the code's own folder, with `Path(__file__).parent`.",
            file=sys.stderr,
        )
    root_place, entry_place, assets_place = (place.relative_to(top).as_posix() for place in (root, entry, assets))
    start = Start(root_place, entry_place, assets_place, icon_place)
    return PackedGame(name, options.version or _version(root), description, files, start, languages, contents.code)


def _version(root: Path) -> str:
    """That of the project whose code is in `root`, which may be its `src`."""
    for project in (root, root.parent) if root.name == "src" else (root,):
        with suppress(OSError, ValueError, KeyError, TypeError):
            return str(tomllib.loads((project / "pyproject.toml").read_text("utf-8-sig"))["project"]["version"])
    return "1.0"


def _translations(description: Description) -> tuple[list[Path], list[str]]:
    """The game's translation files and its languages. A mistake in any is raised here, and not before a player."""
    paths = find_files(description.languages.translations, Assets(description.folder))
    library = Library(map(read_file, paths), description.languages)
    library.check()
    return list(paths), library.languages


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
