"""The command line, when it has `--watch`."""

from collections.abc import Sequence
from functools import partial

from reactor.cli.arguments import find_target, parse
from reactor.cli.target import home_of, load_game, outermost_package
from reactor.reload.first_import import import_once_mended
from reactor.reload.modules import GameSource
from reactor.reload.program import MainScript
from reactor.reload.watch import watch
from reactor.running.playable import Playable
from reactor.running.settings import Result


def play_watching(argv: Sequence[str], game: Playable | None) -> tuple[Result | int, bool]:
    """Run the game that `argv` names, or else `game`. Return how it ended, and whether to print the digest."""
    words, with_target = [word for word in argv if word != "--watch"], game is None
    if with_target:
        target = find_target(words)
        source = GameSource(partial(load_game, target), home_of(target))
    else:
        program = MainScript()
        source = GameSource(program.load, outermost_package(program.path))
    game = game or import_once_mended(source)
    settings, print_digest = parse(words, game.description, with_target=with_target)
    return watch(game, settings, source), print_digest
