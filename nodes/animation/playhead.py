"""The playhead that clips and sprite animations share."""

import math
from collections.abc import Callable
from typing import Self

from nodes.animation.timeline import START, Position, Timeline
from reactor import Clock, Completion, Owner, clock_of, did_you_mean, is_destroyed, is_frozen, number


class Alarm:
    """One call at a time on a clock, which takes its turn among the endings of tweens."""

    __slots__ = ("_call", "_clock", "ends_at")

    def __init__(self) -> None:
        self.ends_at = math.inf
        self._call: Callable[[], None] | None = None

    def set(self, clock: Clock, time: float, call: Callable[[], None]) -> None:
        self.cancel()
        if time != math.inf:
            self._clock, self._call, self.ends_at = clock, call, max(clock.now, clock.ticks.snap(time))
            clock.endings.add(self)

    def cancel(self) -> None:
        if self._call is not None:
            self._clock.endings.discard(self)
            self._call, self.ends_at = None, math.inf

    def _finish(self, reached_end: bool) -> None:
        call = self._call
        self.cancel()
        assert call is not None
        call()


class _Reaching(Completion[bool]):
    def __init__(self, owner: Owner | None, event: str) -> None:
        super().__init__(owner)
        self._event = event

    def _label(self) -> str:
        return f'the event "{self._event}"'


class Playhead(Completion[bool]):
    """Awaiting it gives true when it comes to its end, or false if it is stopped first.

    The playhead is worked out from the time, since the last change of speed or place. It wakes only at marks.
    """

    def __init__(self, owner: Owner, timeline: Timeline, speed: float) -> None:
        self._speed = number(speed, "speed")
        super().__init__()
        self._owner = self.owner = owner
        self.done, self._value = True, False
        self._timeline = timeline
        self._forwards = self._speed >= 0  # at a speed of 0, the way that it last went
        self._alarm = Alarm()
        self._since: float | None = None  # while it moves: the time on its owner's clock at which it was at `_anchor`
        self._goal: Position | None = None  # where it will be when the alarm rings
        self._awaited: dict[str, Completion[bool]] = {}
        self._put(START)

    @property
    def playing(self) -> bool:
        """Whether it has been started and has not ended or been stopped. A paused one counts."""
        return not self.done and not self._gone

    @property
    def seconds(self) -> float:
        """The length of one pass, at a speed of 1."""
        return self._timeline.seconds

    @property
    def time(self) -> float:
        """Where the playhead is, from 0 to `seconds`."""
        return self._timeline.time_at(self._place())

    @property
    def speed(self) -> float:
        """It may be changed at any time. 0 holds the playhead, and a negative speed plays backwards."""
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        if (speed := number(speed, "speed")) != self._speed:
            self._halt()
            self._speed, self._forwards = speed, speed > 0 if speed else self._forwards
            self._go()

    def play(self, *, speed: float | None = None, restart: bool = False) -> Self:
        """Play on from where it is, or from the start if it has nowhere to go. One that is playing just goes on."""
        if speed is not None:
            self.speed = speed
        self._gone = is_destroyed(self.owner)
        if self._gone:
            self.done = False
        elif restart or self.done:
            self._halt()
            first, last = (START, self._timeline.end) if self._forwards else (self._timeline.end, START)
            if restart or (self._anchor == last and not (self._timeline.endless and self._forwards)):
                self._put(first)
            if self.done:
                self._restart()
                self._take()
            self._go()
        return self

    def stop(self) -> None:
        """End it where it is. `play` goes on from there."""
        self._end(False)

    def reset(self) -> None:
        """Stop it, and show its start."""
        self.stop()
        self._jump(START)

    def seek(self, time: float) -> None:
        """Jump to `time` in the present pass, playing or not. The events in between are left out."""
        if not 0 <= number(time, "the time") <= self.seconds:
            raise ValueError(f"cannot seek to {time}: {self._label()} runs from 0 to {self.seconds:g} s")
        self._jump(self._timeline.place_for(float(time), self._place()))

    def reached(self, event: str) -> Completion[bool]:
        """Awaiting the result gives true when the event next comes, or false once the playing is over without it."""
        if event not in self._timeline.names:
            raise LookupError(f'{self._label()} has no event "{event}"{did_you_mean(str(event), self._timeline.names)}')
        if event in self._awaited:
            return self._awaited[event]
        outcome = _Reaching(self.owner, event)
        if self.playing:
            self._awaited[event] = outcome
        else:
            outcome.complete(False)
        return outcome

    # For subclasses

    def _take(self) -> None:
        """Take charge of what it animates."""

    def _show(self, at_mark: bool) -> None:
        """The playhead has come to a mark, or else has changed its place or its speed."""

    def _has_idle_marks(self) -> bool:
        """Whether it is endless, and of two marks at one instant only the second has any effect."""
        return False

    def _release(self) -> None:
        """Leave what it animates as it is now."""

    def _announce(self, event: str | None) -> None:
        """Emit a named event, or the end."""

    # The playhead

    def _put(self, place: Position) -> None:
        self._anchor = self._stand = place
        self._behind, self._ahead = self._timeline.around(place)

    def _place(self) -> Position:
        if self._since is None or (now := clock_of(self.owner).now) == self._stood_at:
            return self._stand
        if self._goal is not None and now >= self._alarm.ends_at:
            return self._goal
        place = self._timeline.after(self._anchor, (now - self._since) * self._speed)
        return place if self._goal is None else sorted((self._stand, place, self._goal))[1]

    def _halt(self) -> None:
        if self._since is None:
            return
        if (place := self._place()) != self._stand:  # it has left the last mark, so turning round would meet that again
            self._behind, self._ahead = (
                (self._ahead - 1, self._ahead) if self._forwards else (self._behind, self._behind + 1)
            )
        self._anchor = self._stand = place
        self._since = self._goal = None
        self._alarm.cancel()

    def _go(self) -> None:
        if not self.playing:
            return
        if self._speed and not is_frozen(self.owner) and self._since is None:
            self._since = self._stood_at = clock_of(self.owner).now
            self._aim()
        self._show(False)

    def _aim(self) -> None:
        timeline, upcoming = self._timeline, self._ahead if self._forwards else self._behind
        if timeline.has(upcoming):
            self._goal, call = timeline.place_of(upcoming), self._pass_mark
        elif not timeline.endless:
            self._goal, call = timeline.end if self._forwards else START, self._arrive
        else:
            return
        self._alarm.set(clock_of(self.owner), self._due_at(self._goal), call)

    def _due_at(self, place: Position) -> float:
        assert self._since is not None
        return self._since + self._timeline.between(self._anchor, place) / self._speed

    def _pass_mark(self) -> None:
        passed, step = (self._ahead, 1) if self._forwards else (self._behind, -1)
        clock = clock_of(self.owner)
        if (
            self._has_idle_marks()
            and clock.ticks.snap(self._due_at(self._timeline.place_of(passed + step))) <= clock.now
        ):
            passed += step  # the end of a lap and the start of the next take one turn of the loop
        mark = self._timeline.mark(passed)
        events = mark.forwards if self._forwards else mark.backwards
        self._behind, self._ahead = passed - 1, passed + 1
        self._stand, self._stood_at = self._timeline.place_of(passed), clock.now
        self._aim()
        for event in events:
            if event in self._awaited:
                self._awaited.pop(event).complete(True)
        self._show(True)
        for event in events:
            self._announce(event)

    def _arrive(self) -> None:
        assert self._goal is not None
        place = START if self._timeline.resets else self._goal
        self._since = self._goal = None
        self._put(place)
        self._end(True)

    def _jump(self, place: Position) -> None:
        self._halt()
        self._put(place)
        if self.playing:
            self._go()
        elif not is_destroyed(self.owner):
            self._take()
            self._show(False)
            if not self.playing:
                self._release()

    def _end(self, arrived: bool) -> None:
        if not self.playing:
            return
        self._halt()
        awaited, self._awaited = self._awaited, {}
        for outcome in awaited.values():
            outcome.complete(False)
        self.complete(arrived)
        self._show(False)
        if not self.playing:  # unless a property that it has just set has started it again
            self._release()
        if arrived:
            self._announce(None)

    def _freeze(self) -> None:
        self._halt()
        self._go()

    def _thaw(self) -> None:
        self._go()

    def _change_clock(self, old: Clock) -> None:
        if self._since is not None:
            now = clock_of(self.owner).now
            self._since += now - old.now
            self._stood_at = now if self._stood_at == old.now else -math.inf
            self._aim()
            self._show(False)

    def _close(self) -> None:
        self._halt()
        super()._close()
        self._release()
