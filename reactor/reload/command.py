"""The command line, when it has `--watch`."""

import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial

from reactor.cli.arguments import find_target, parse
from reactor.cli.report import describe
from reactor.cli.target import home_of, load_game, outermost_package
from reactor.reload.modules import GameModules, GameSource
from reactor.reload.program import MainScript
from reactor.reload.reloader import say
from reactor.reload.watch import IDLE_FRAME, watch
from reactor.reload.watcher import FileWatcher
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
    game = game or _import_once_mended(source)
    settings, print_digest = parse(words, game.description, with_target=with_target)
    return watch(game, settings, source), print_digest


def _import_once_mended(source: GameSource) -> Playable:
    """Import the game, again after each save until that works. There is no window yet, so errors are printed."""
    with closing(FileWatcher((), lambda _: None)) as watcher:
        modules = GameModules(source, watcher.add)
        modules.scan()
        before, attempt = set(modules.files), source.load
        while True:
            try:
                return attempt()
            except Exception as error:
                modules.note_files_in(error)
                modules.scan()
                if modules.files == before:  # as when its name is misspelt, which no save can mend
                    raise
                say(f"{describe(error)}reactor: not started: save a file to try again")
            while (saved := watcher.saved()) is None:
                time.sleep(IDLE_FRAME)
            modules.note_edits(saved.touched)
            attempt = modules.import_again
