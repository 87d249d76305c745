"""`python -m reactor edit FILE`."""

import importlib
import sys
from collections.abc import Sequence
from pathlib import Path

from reactor.cli.arguments import COMMANDS, Parser
from reactor.cli.target import load_game


def edit(argv: Sequence[str]) -> int:
    parser = Parser(prog="python -m reactor edit", description=COMMANDS["edit"], allow_abbrev=False)
    parser.add_argument("file", metavar="FILE", help="a scene file, such as level.toml. A new one starts empty.")
    parser.add_argument("--game", metavar="TARGET", help="the game whose types, assets, size and layers the file uses")
    parser.add_argument("--play", action="store_true", help="play the file, with its unsaved changes, as F5 does")
    options = parser.parse_args(argv)
    file = Path(options.file).resolve()
    if file.is_dir() or not (file.suffix.lower() == ".toml" or (file.exists() and file.suffix.lower() != ".py")):
        parser.error(f'"{options.file}" is not a scene file, such as level.toml. A game is named with --game')
    if not file.parent.is_dir():
        parser.error(f'there is no folder "{file.parent}"')
    game = None if options.game is None else load_game(options.game)
    editor = importlib.import_module("nodes.editor.command")  # by name, since this package knows nothing of nodes
    if options.play:
        editor.play(file, game)
    else:
        editor.edit(file, game, [sys.executable, "-m", "reactor", "edit", "--play", *argv])
    return 0
