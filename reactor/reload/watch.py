"""Running a game under `--watch`."""

import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from reactor.cli.arguments import UsageError, find_target, parse
from reactor.cli.report import describe, leaves
from reactor.cli.target import home_of, load_game, outermost_package
from reactor.display.canvas import GlCanvas
from reactor.errors import RecordingError, did_you_mean
from reactor.input.events import CloseRequest, Press
from reactor.reload.error_panel import ErrorMessage, ErrorPanel
from reactor.reload.modules import GameModules, GameSource
from reactor.reload.program import MainScript
from reactor.reload.reloader import Reloader, say
from reactor.reload.watcher import FileWatcher
from reactor.running.application import Application
from reactor.running.interrupts import Stalled, break_stall, ending_on_signals
from reactor.running.playable import Playable
from reactor.running.run import Begin, Run
from reactor.running.settings import Result, Settings
from reactor.time.run_state import RunState

IDLE_FRAME = 0.04
WAYS_BACK = "input", "scene", "save"


def play_watching(argv: Sequence[str], game: Playable | None) -> tuple[Result | int, bool]:
    """Run the game that `argv` names, or else `game`. Return how it ended, and whether to print the digest."""
    words, with_target = [word for word in argv if word.partition("=")[0] != "--watch"], game is None
    way_back = next((word.partition("=")[2] for word in argv if word.startswith("--watch=")), "input")
    if way_back not in WAYS_BACK:
        raise UsageError(
            f'--watch takes =input, =scene or =save, and not "{way_back}"{did_you_mean(way_back, WAYS_BACK)}'
        )
    if with_target:
        target = find_target(words)
        source = GameSource(partial(load_game, target), home_of(target))
    else:
        program = MainScript()
        source = GameSource(program.load, outermost_package(program.path))
    game = game or _import_once_mended(source)
    settings, print_digest = parse(words, game.description, with_target=with_target)
    if way_back != "input" and (settings.replay is not None or settings.record is not None):
        raise UsageError(f"a recording holds a game from its start, so it goes with --watch and not --watch={way_back}")
    return _watch(game, settings, source, way_back), print_digest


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


def _watch(game: Playable, settings: Settings, source: GameSource, way_back: str) -> Result | int:
    """Run `game`, and each new one from `source`. If the user leaves at an error, return an exit status."""
    with ExitStack() as stack:
        reloader = Reloader(game, source, settings, stack)
        application = Application(game, settings, stack)
        panel = ErrorPanel(game.description.folder)
        stack.callback(panel.release)
        application.keeps_bookmarks = way_back == "scene"
        start = _Start(None)
        while True:
            run = _WatchedRun(application, start, reloader, panel, way_back)
            ending = run.attempt()
            if isinstance(ending, Result) and not run.stays_open:
                return ending
            if (next_start := run.next_start if ending is None else run.wait_for_a_save(ending)) is None:
                if isinstance(ending, Result):
                    return replace(ending, signal=application.signal)
                return 1 if application.signal is None else 128 + application.signal
            start = next_start


class _Start(NamedTuple):
    """Where a run begins."""

    time: float | None
    """The game time that it goes back to, unless it is the first or a new game."""
    is_afresh: bool = False
    """Whether it is a new game, which finds the saves as they are now."""
    scene: Begin | None = None


class _WatchedRun(Run):
    follows_the_wall = keeps_history = True

    def __init__(self, app: Application, start: _Start, reloader: Reloader, panel: ErrorPanel, way_back: str) -> None:
        reloader.assets.start_again()
        if start.is_afresh:
            app.start_over(app.seed)
        app.bookmark = start.scene
        super().__init__(reloader.game, app, start.time, start.scene)
        self._reloader, self._panel, self._way_back = reloader, panel, way_back
        self._arriving = start.time is not None or start.is_afresh
        self._close_was_asked = False
        self.runtime.input_queue.due.connect(self._note_close_request)

    @property
    def stays_open(self) -> bool:
        """Whether the game has ended by itself, and not at the user's wish or with a recording."""
        runtime = self.runtime
        is_wanted = runtime.asked_to_end or self._close_was_asked or self.application.replay is not None
        return runtime.loop.state is RunState.QUIT and not is_wanted

    @property
    def next_start(self) -> _Start:
        """With the input, the next run goes back to where the user was, however far this run has got."""
        runtime, bookmark = self.runtime, self.application.bookmark
        has_ended = self.result is not None and not runtime.fast_forwarding
        if self._way_back == "save" or bookmark is not None or has_ended:
            return _Start(None, True, bookmark)
        if (time := runtime.restart_at) is None:
            time = self.resume_at if runtime.fast_forwarding else self.application.history.end
        return _Start(time, scene=self._begin)

    def attempt(self) -> Result | str | None:
        """Return how the game ended, or why it has stopped short of that, or None to restart."""
        runtime = self.runtime
        try:
            result = self.play()
        except (Exception, Stalled, BaseExceptionGroup) as error:
            causes = list(leaves(error))
            if isinstance(stall := next(iter(causes), None), Stalled) and not runtime.asked_to_end:
                return f"reactor: {stall}"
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
            place = "the start of the scene" if self._begin is not None else f"{self.resume_at:.2f} s"
            say(f"reactor: restarted, and back at {place}")
        if self._reloader.apply_saves(live=live):
            runtime.restart(None if live else self.resume_at)

    def on_stall(self, message: str) -> None:
        if self._reloader.has_save_waiting:
            break_stall(self.runtime, message)

    def wait_for_a_save(self, ending: Result | str) -> _Start | None:
        """Show why the game has stopped. Return where to start again, or None if the user has left."""
        runtime, window = self.runtime, self.devices.window
        reason = ending if isinstance(ending, str) else f"reactor: the game has ended, at {ending.time:.2f} s."
        heading = "Stopped. Save a file to try again"
        if self.application.replay is None:
            heading += ", or press Enter to start from the beginning"
        runtime.input.pointer.mode = "visible"
        with ending_on_signals(runtime):
            advice = "" if self._reloader.has_save_waiting else "reactor: stopped: save a file to try again"
            say(f"{reason.rstrip()}\n{advice}")
            while not runtime.asked_to_end:
                if self._reloader.apply_saves(stopped=True) and not runtime.asked_to_end:  # the import takes a while
                    return self.next_start
                window.pump()
                if any(event in (Press(0.0, "enter"), Press(0.0, "kp_enter")) for event in self.devices.poll(0.0)):
                    return _Start(None, True)
                message = ErrorMessage(heading, self._reloader.import_error or reason, True, isinstance(ending, str))
                window.show(partial(self._panel.draw, message=message))
                time.sleep(IDLE_FRAME)
        return None

    def _note_close_request(self, event: object) -> None:
        """A game that answers the window's button, perhaps with a question, ends at the user's wish too."""
        self._close_was_asked |= isinstance(event, CloseRequest)
