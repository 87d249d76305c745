"""Running a test, with its async fixtures, as a script of a game."""

import functools
import inspect
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Any

import pytest
import trio

import reactor
from nodes import Game
from pytest_reactor.failures import StillWaiting, shortened, still_waiting, whereabouts
from pytest_reactor.missing_await import failing_on_missing_await
from pytest_reactor.playing import Play
from pytest_reactor.screenshots import Screenshots
from reactor.cli.report import leaves

LAST_INSTANT = 1e-6
"""What comes exactly at the limit is still in time."""
TEARDOWN_SECONDS = 10.0


class GameTest:
    def __init__(self, game: Game, settings: reactor.Settings, screenshots: Screenshots) -> None:
        assert settings.seconds is not None
        self.play = Play(game, screenshots)
        self._game = game
        self._limit = settings.seconds
        self._settings = replace(settings, seconds=self._limit + TEARDOWN_SECONDS)
        self._finished = False
        self._failed_at: float | None = None
        self._error: BaseException | None = None
        self._cancellation: BaseException | None = None

    def limited(self, test: Callable[..., Awaitable[object]]) -> Callable[..., Awaitable[None]]:
        """The test function, failing at the time limit as at an assertion, so that its fixtures are torn down."""

        @functools.wraps(test)
        async def limited_test(**fixtures: object) -> None:
            with trio.move_on_at(self._limit + LAST_INSTANT) as scope:
                try:
                    with failing_on_missing_await(inspect.unwrap(test).__code__.co_filename):
                        await test(**fixtures)
                except BaseException as error:
                    self._failed_at = trio.current_time()
                    self._cancellation = None if any(leaves(error)) else error
                    raise
            if scope.cancelled_caught and self._cancellation is not None:
                raise self._out_of_time(self._cancellation)

        return limited_test

    def run(self, function: Callable[[], Any], *, clock: object, instruments: Sequence[trio.abc.Instrument]) -> None:
        """Stands in for `trio.run`. `function` is pytest-trio's, and runs the fixtures and the test."""
        __tracebackhide__ = True
        if clock is not None:
            pytest.fail("with `play`, the game is trio's clock: leave out the test's clock fixture", pytrace=False)

        def begin(runtime: reactor.Runtime) -> None:
            for instrument in instruments:
                trio.lowlevel.add_instrument(instrument)
            self.play._begin(runtime, reactor.Script(runtime.owner, self._script, runtime, function, name="test"))

        failure: BaseException | None
        try:
            result = reactor.run(self._game, self._settings, begin)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            failure = shortened(error)
            if self._cancellation is not None:
                failure.add_note(f"while the test waited for {whereabouts(self._cancellation)}")
        else:
            if result.signal is not None:
                raise KeyboardInterrupt
            failure = self._verdict()
        if failure is not None:
            raise failure

    async def _script(self, runtime: reactor.Runtime, function: Callable[[], Any]) -> None:
        try:
            await function()
        except BaseException as error:
            self._error = error
            if any(leaves(error)):
                when = runtime.loop.now if self._failed_at is None else self._failed_at
                error.add_note(f"at game time {when:.3f} s, with seed {runtime.seed}")
        self._finished = not runtime.loop.stopped
        runtime.instead_of_quitting = None
        runtime.quit()

    def _verdict(self) -> BaseException | None:
        if self._error is not None and any(leaves(self._error)) and self._finished:
            return shortened(self._error)
        if self._finished:
            return self._error
        if self._error is None:
            return StillWaiting("the game stopped before the test had finished")
        return self._out_of_time(self._error)

    def _out_of_time(self, cancellation: BaseException) -> StillWaiting:
        error = still_waiting(cancellation, f"after {self._limit:g} s of game time")
        error.add_note(self.play._situation())
        error.add_note("If it needs longer, raise the limit with @pytest.mark.game(seconds=...).")
        return error
