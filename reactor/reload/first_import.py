"""Waiting, under `--watch`, for a game that cannot be imported yet."""

import time
from contextlib import closing

from reactor.cli.report import describe
from reactor.reload.edits import say
from reactor.reload.modules import Modules, Source
from reactor.reload.watch import IDLE_FRAME
from reactor.reload.watcher import Watcher
from reactor.running.playable import Playable


def import_once_mended(source: Source) -> Playable:
    """Only a game says what window it wants, so until there is one the errors go to the terminal alone."""
    with closing(Watcher((), lambda _: None)) as watcher:
        modules = Modules(source, watcher.add)
        modules.survey()
        before, attempt = set(modules.files), source.load
        while True:
            try:
                return attempt()
            except Exception as error:
                modules.note_files_in(error)
                modules.survey()
                if modules.files == before:  # as when its name is misspelt, which no save can mend
                    raise
                say(f"{describe(error)}reactor: not started: save a file to try again")
            while (saved := watcher.saved()) is None:
                time.sleep(IDLE_FRAME)
            modules.note_edits(saved.touched)
            attempt = modules.import_again
