"""Running a game under `--watch`."""

import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial

from reactor.cli.arguments import find_target, parse
from reactor.cli.report import describe, leaves
from reactor.cli.target import home_of, load_game, outermost_package
from reactor.display.canvas import GlCanvas
from reactor.errors import RecordingError
from reactor.input.events import Press
from reactor.reload.error_panel import ErrorMessage, ErrorPanel
from reactor.reload.modules import GameModules, GameSource
from reactor.reload.program import MainScript
from reactor.reload.reloader import Reloader, say
from reactor.reload.watcher import FileWatcher
from reactor.running.application import Application
from reactor.running.interrupts import ending_on_signals
from reactor.running.playable import Playable
from reactor.running.run import Run
from reactor.running.settings import Result, Settings

IDLE_FRAME = 0.04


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
    return _watch(game, settings, source), print_digest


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


def _watch(game: Playable, settings: Settings, source: GameSource) -> Result | int:
    """Run `game`, and each new one from `source`. If the user leaves at an error, return an exit status."""
    with ExitStack() as stack:
        reloader = Reloader(game, source, settings, stack)
        application = Application(game, settings, stack)
        panel = ErrorPanel(game.description.folder)
        stack.callback(panel.release)
        resume_at = None
        while True:
            run = _WatchedRun(application, resume_at, reloader, panel)
            ending = run.attempt()
            if isinstance(ending, Result):
                return ending
            resume_at = run.next_start
            if ending is not None and (resume_at := run.wait_for_a_save(ending)) is None:
                return 1 if application.signal is None else 128 + application.signal


class _WatchedRun(Run):
    follows_the_wall = keeps_history = True

    def __init__(self, app: Application, resume_at: float | None, reloader: Reloader, panel: ErrorPanel) -> None:
        reloader.assets.start_again()
        super().__init__(reloader.game, app, resume_at)
        self._reloader = reloader
        self._panel = panel
        self._arriving = resume_at is not None

    @property
    def next_start(self) -> float:
        """The game time that the next run goes back to: where the user was, however far this run has got."""
        if self.runtime.restart_at is not None:
            return self.runtime.restart_at
        return self.resume_at if self.runtime.fast_forwarding else self.application.history.end

    def attempt(self) -> Result | str | None:
        """Return how the game ended, or why it has stopped short of that, or None to restart."""
        runtime = self.runtime
        try:
            result = self.play()
        except (Exception, BaseExceptionGroup) as error:
            causes = list(leaves(error))
            cannot_record = isinstance(error, RecordingError) and not runtime.restarted
            if cannot_record or runtime.asked_to_end or not all(isinstance(cause, Exception) for cause in causes):
                raise
            for cause in causes:
                self._reloader.modules.note_files_in(cause)
            if runtime.game is not self._reloader.game:  # an error as the old code ends does not hold up the new
                say(describe(error))
                return None
            return None if self._reloader.revert_files(error) else describe(error)
        if result is not None and runtime.fast_forwarding and not runtime.asked_to_end:
            return f"reactor: the game has ended at {result.time:.2f} s, on its way back to {self.resume_at:.2f} s."
        return result

    def draw(self, canvas: GlCanvas) -> None:
        super().draw(canvas)
        if (message := self._reloader.message) is not None:
            self._panel.draw(canvas, message)

    def attend(self) -> None:
        runtime = self.runtime
        if runtime.loop.stopped:
            return
        live = not runtime.fast_forwarding
        if live and self._arriving:
            self._arriving = False
            self._reloader.survived()
            say(f"reactor: restarted, and back at {self.resume_at:.2f} s")
        if self._reloader.apply_saves(live=live):
            runtime.restart(None if live else self.resume_at)

    def wait_for_a_save(self, reason: str) -> float | None:
        """Show why the game has stopped. Return the game time to go back to, or None if the user has left."""
        runtime, window = self.runtime, self.devices.window
        heading = "Stopped. Save a file to try again"
        if self.application.replay is None:
            heading += ", or press Enter to start from the beginning"
        runtime.input.pointer.mode = "visible"
        with ending_on_signals(runtime):
            say(f"{reason.rstrip()}\nreactor: stopped: save a file to try again")
            while not runtime.asked_to_end:
                if self._reloader.apply_saves(stopped=True) and not runtime.asked_to_end:  # the import takes a while
                    return self.next_start
                window.pump()
                if any(event in (Press(0.0, "enter"), Press(0.0, "kp_enter")) for event in self.devices.poll(0.0)):
                    self.application.history.saves.clear()  # a new game finds them as they are now
                    return 0.0
                message = ErrorMessage(heading, self._reloader.import_error or reason, covers_all=True)
                window.show(partial(self._panel.draw, message=message))
                time.sleep(IDLE_FRAME)
        return None
