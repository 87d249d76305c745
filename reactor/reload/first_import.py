"""Waiting, under `--watch`, for a game that cannot be imported yet."""

import time
from contextlib import closing

from reactor.cli.report import describe
from reactor.reload.modules import GameModules, GameSource
from reactor.reload.reloader import say
from reactor.reload.watch import IDLE_FRAME
from reactor.reload.watcher import FileWatcher
from reactor.running.playable import Playable


def import_once_mended(source: GameSource) -> Playable:
    """Only a game says what window it wants, so until there is one the errors go to the terminal alone."""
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
