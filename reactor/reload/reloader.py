"""Deciding what a save means: a swap in place, a restart, or an error to show."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from reactor.assets import Change, watching
from reactor.cli.report import describe
from reactor.errors import AssetError
from reactor.reload.error_panel import ErrorMessage
from reactor.reload.modules import GameModules, GameSource
from reactor.reload.watched_assets import WatchedAssets
from reactor.reload.watcher import FileWatcher
from reactor.running.playable import Playable
from reactor.running.runtime import current_runtime
from reactor.running.settings import Settings


def say(text: str) -> None:
    print(text.rstrip(), file=sys.stderr, flush=True)


class Reloader:
    """Applies saved files. `game` is the newest that could be imported, and each asset the newest that loaded."""

    def __init__(self, game: Playable, source: GameSource, settings: Settings, closing: ExitStack) -> None:
        self.game = game
        outputs = (settings.record, settings.wav, settings.screenshot, settings.save_folder)
        folder = game.description.folder
        written = (Path(output).resolve() for output in outputs if output is not None)
        ignored = [path for path in written if not folder.is_relative_to(path)]
        self._watcher = FileWatcher(ignored, lambda path: self.assets.forget(path))
        closing.callback(self._watcher.close)
        scratch = closing.enter_context(TemporaryDirectory(prefix="reactor-", ignore_cleanup_errors=True))
        self.assets = WatchedAssets(self._watcher.add, Path(scratch))
        closing.callback(watching.reset, watching.set(self.assets))
        self.modules = GameModules(source, self._watcher.add)
        self.modules.scan()
        self._exact = settings.record is not None or settings.replay is not None
        self.import_error: str | None = None
        self._refused: dict[Path, str] = {}  # files that are tried again at each save, which may make them fit
        self._on_trial: list[Change] = []  # new versions that came with a restart, which may yet fail

    @property
    def message(self) -> ErrorMessage | None:
        """What to show over a game that goes on."""
        errors = "".join(dict.fromkeys([*self._refused.values(), self.import_error or ""]))
        kept = "code" if self.import_error else "file" if len(self._refused) == 1 else "files"
        return ErrorMessage(f"Still running the old {kept}", errors) if errors else None

    @property
    def has_save_waiting(self) -> bool:
        return self._watcher.has_news

    def apply_saves(self, *, live: bool = False, stopped: bool = False) -> bool:
        """Return whether to restart. A `live` game can have files swapped, and any save restarts a `stopped` one."""
        self.modules.scan()
        if (saved := self._watcher.saved()) is None:
            return False
        sources = {path for path in saved.touched if path.suffix == ".py"}
        self.modules.note_edits(sources)
        code = bool(saved.changed & self.modules.files or (sources and (stopped or self.import_error)))
        files = saved.changed & self.assets.files
        if not (code or files or stopped):
            return False
        suspects = self._refused.keys() - files
        changes, needs_restart = self._reread(files | self._refused.keys(), announce=files)
        imported = (code or stopped) and self._import()
        if stopped and not imported:
            self._do(changes)
            return False
        if not (imported or needs_restart) and live:
            changes = self._swap(changes)
        if not (imported or needs_restart or changes):
            return False
        self._do(changes)
        # A game that had stopped may well fail again, and that is no fault of a file that has only now been saved.
        self._on_trial = [change for change in self._on_trial + changes if not stopped or change.path in suspects]
        if not (code or stopped):  # what the game's modules keep has to start again too
            self._import()
        return True

    def survived(self) -> None:
        """The game has come back from a restart."""
        self._on_trial = []
        if self._refused:
            say("".join(dict.fromkeys(self._refused.values())))

    def revert_files(self, error: BaseException) -> bool:
        """Go back to the old versions of the files that came with a restart that has failed, if there were any."""
        changes, self._on_trial = self._on_trial, []
        for change in reversed(changes):
            change.undo()
            self._refused[change.path] = f'with the new "{change.path}":\n{describe(error)}'
        return bool(changes)

    def _import(self) -> bool:
        try:
            self.game = self.modules.import_again()
        except (Exception, SystemExit) as error:
            self.import_error = describe(error)
            say(self.import_error)
        else:
            self.import_error = None
        return self.import_error is None

    def _reread(self, paths: set[Path], announce: set[Path]) -> tuple[list[Change], bool]:
        """Return the new versions, and whether there is also a file that the game has read for itself."""
        self._refused = {}
        changes, unmanaged = [], False
        for entry in self.assets.made_from(paths):
            try:
                changes.append(self.assets.reread(entry))
            except Exception as error:  # a game's own loader may raise anything
                self._refuse(entry.path.resolve(), error, bool(announce & {entry.path.resolve(), *entry.parts}))
        for path in sorted(paths):
            if self.assets.made_from([path]):
                continue
            if path.is_file():
                unmanaged = True
            else:
                self._refuse(path, AssetError(f'"{path}" has gone.'), path in announce)
        return changes, unmanaged

    def _swap(self, changes: list[Change]) -> list[Change]:
        """Swap what can be, and return what needs a restart."""
        if not changes:
            return []
        try:
            if (runtime := current_runtime()) is None or not runtime.adapter.swap(changes, self._exact):
                return changes
        except Exception as error:
            if len(changes) == 1:
                self._refuse(changes[0].path, error, True)
                return []
            for number, change in enumerate(changes):  # so that one bad file does not hold up the others
                if self._swap([change]):
                    return changes[number:]
            return []
        say(f"reactor: swapped in {', '.join(dict.fromkeys(change.path.name for change in changes))}")
        return []

    def _refuse(self, path: Path, error: BaseException, is_news: bool) -> None:
        self._refused[path] = describe(error)
        if is_news:
            say(self._refused[path])

    @staticmethod
    def _do(changes: Iterable[Change]) -> None:
        for change in changes:
            change.do()
