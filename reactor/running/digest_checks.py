"""Periodic digests: written while recording, compared while replaying."""

import logging
from collections.abc import Callable

from reactor.running.recording import CHECK_EVERY, Check, End, Recorder, Recording
from reactor.version import __version__

log = logging.getLogger("reactor")


class DigestChecks:
    """The system that takes a digest every game second."""

    def __init__(self, digest: Callable[[], str], title: str, recorder: Recorder | None, replay: Recording | None):
        self.drift: str | None = None
        self._digest = digest
        self._title = title
        self._recorder = recorder
        self._replay = replay
        self._count = 0
        self._agreed = 0.0

    def next_event(self, limit: float) -> float:
        return (self._count + 1) * CHECK_EVERY

    def emit(self, now: float) -> None:
        self._count += 1
        digest = self._digest()
        if self._recorder is not None:
            self._recorder.write(Check(now, digest))
        if self._replay is not None and now in self._replay.checks:
            self._compare(now, digest == self._replay.checks[now])

    def finish(self, end: End, game_quit: bool) -> None:
        """Record or check the run's last state. `game_quit` says that the game ended by itself."""
        if self._recorder is not None:
            self._recorder.write(end)
        if self._replay is None or end.digest is None:
            return
        recorded = self._replay.end
        if recorded.digest is not None and (end.time == recorded.time or (game_quit and end.time < recorded.time)):
            self._compare(end.time, end == recorded)

    def _compare(self, now: float, same: bool) -> None:
        assert self._replay is not None
        if self.drift is not None:
            return
        if same:
            self._agreed = now
            return
        header = self._replay.header
        if header.game != self._title:
            cause = f'It was recorded with the game "{header.game}".'
        elif self._replay.engine != __version__:
            cause = (
                f"It was recorded with Reactor {self._replay.engine}, and this is {__version__}, in which a game can "
                'take another course (see "Upgrading" in the changelog).'
            )
        else:
            cause = (
                "Either the game or the engine has changed, or the game depends on something besides its seed and "
                "input: the wall clock, the `random` module, a set's order, or frames (see `cosmetic` in "
                "docs/replays.md)."
            )
        self.drift = f"the replay first drifted from its recording at {now:g} s (it matched at {self._agreed:g} s). "
        self.drift += cause
        if header.game == self._title and self._recorder is None:
            self.drift += " If it still plays as it should, `python -m reactor restamp GAME FILE` renews its digests."
        log.error("%s", self.drift)
