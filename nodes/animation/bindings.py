"""Bindings connect a playing clip's tracks to the properties that they write, and hold those as a tween would."""

import math
from collections.abc import Callable
from typing import Any, Protocol

from nodes.animation.tracks import LINEAR, ClipTrack
from nodes.core.channels import Values
from nodes.core.tweens.tween import ChannelTween
from nodes.core.tweens.writer import AttributeWriter
from reactor import Activity, Clock, Connection, Owner, act_as, clock_of, is_destroyed, loop_of

JUMP = 1e-6
"""A sudden change of less than this is rounding."""
_UNWRITTEN = object()


class Binding(Protocol):
    track: ClipTrack

    def follow(self, time: float, rate: float) -> None:
        """The playhead is at `time`, and moves by `rate` for each second of its clock, at least until the next key."""

    def release(self) -> None:
        """Leave the property as it is."""


def bindings_for(
    track: ClipTrack, owner: Owner, displaced: Callable[[], None], shared: Callable[[], None]
) -> list[Binding]:
    """Take the track's property from whatever animates it.

    `displaced` is called if it is taken away in turn, and `shared` if another clip is about to be mixed with this one.
    """
    if track.target is not None:
        return [AttributeBinding(track, owner, displaced)]
    count = len(track.channels)
    groups = [slice(part, part + 1) for part in range(count)] if track.has_detours else [slice(0, count)]
    return [ChannelBinding(track, parts, owner, displaced, shared) for parts in groups]


class ChannelBinding(ChannelTween):
    """To the renderer and the physics it is one tween, which is given new ends at each key.

    So nothing is done between keys, and a dynamic body is not let go at each of them.
    """

    def __init__(
        self,
        track: ClipTrack,
        parts: slice,
        clip_owner: Owner,
        displaced: Callable[[], None],
        shared: Callable[[], None],
    ) -> None:
        self.track = track
        self._shared = shared
        self._parts = parts
        self._clip_owner = clip_owner
        self._displaced: Callable[[], None] | None = displaced
        self._jumped_at = -math.inf
        self._goal: Values = ()
        first = track.channels[parts][0]
        super().__init__(track.node, track.node, first, track.values[0][parts], 1, "linear")

    def channel_at(self, channel: int, time: float | None) -> float:
        part = channel - self.first
        if self.origin is None or self._displaced is None:
            return self.start[part]
        time = self.clock.now if time is None else self._own_time(time)
        if time >= self.ends_at:
            return self._goal[part]
        start = self.start[part]
        return start + (self.end[part] - start) * float(self.curve(min((time - self.origin) / self.seconds, 1)))

    def follow(self, time: float, rate: float) -> None:
        if self._displaced is None:
            return
        state, parts = self.track.state_at(time, rate), self._parts
        value = state.value[parts]
        jumped = self.may_move_bodies and math.dist(value, self._present()) > JUMP
        if state.span is None:
            if self.origin is None and value == self.start:
                return
            self._hold(value)
        else:
            self.clock = clock = clock_of(self._clip_owner)
            self.start, self.end, self._goal = state.span.start[parts], state.span.end[parts], state.goal[parts]
            self.curve, self.seconds = state.span.curves[parts.start], state.seconds
            self.origin = clock.now - state.elapsed
            self.ends_at = clock.ticks.snap(self.origin + self.seconds)
        self._retimed()
        if jumped and self.report_jump():
            self._jumped_at = loop_of(self.node).now

    def release(self) -> None:
        if self._leave_clip() is None:
            return
        if self._jumped_at > -math.inf and (loop := loop_of(self.node)).now < self._jumped_at + 1 / loop.ticks.rate:
            # A dynamic body would be let go before it had been swept here, so go on as a plain tween for a tick.
            self.seconds = 1 / loop.ticks.rate
            Activity._begin(self)
        else:
            self._finish(False)

    def stop(self) -> None:
        displaced = self._leave_clip()
        self._finish(False)
        if displaced is not None:
            displaced()

    def start_mixing(self) -> None:
        if self._displaced is not None:
            self._shared()

    def _leave_clip(self) -> Callable[[], None] | None:
        if (displaced := self._displaced) is not None:
            self._hold(self._present())
            self._displaced = None
        return displaced

    def _present(self) -> Values:
        return tuple(self.channel_at(channel, None) for channel in self._channels)

    def _hold(self, value: Values) -> None:
        self.start = self.end = self._goal = value
        self.curve, self.seconds, self.origin, self.ends_at = LINEAR, 1.0, None, math.inf

    def _begin(self) -> None:
        self._hold(self.start)

    def _freeze(self) -> None:
        if self._displaced is None:  # until then it keeps the clip's time, not that of its node
            super()._freeze()

    def _thaw(self) -> None:
        if self._displaced is None:
            super()._thaw()

    def _change_clock(self, old: Clock) -> None:
        if self._displaced is None:
            super()._change_clock(old)

    def _close(self) -> None:
        self._leave_clip()
        if not self.over:
            super()._close()


class AttributeBinding:
    """Writes at each key, and between two that differ as often as a tween would.

    A write between two such keys stops the clip. While the track holds a value, a write lasts until the next key.
    """

    def __init__(self, track: ClipTrack, clip_owner: Owner, displaced: Callable[[], None]) -> None:
        assert track.target is not None
        self.track = track
        self._target = track.target
        self._clip_owner = clip_owner
        self._displaced = displaced
        self._connection: Connection | None = None
        self._written: Any = _UNWRITTEN
        self._writer = AttributeWriter(self._target, self)
        self._writer.stop_yielding()

    def follow(self, time: float, rate: float) -> None:
        self._writer.check()
        if self._writer.animation is None:
            return
        state = self.track.state_at(time, rate)
        self._disconnect()
        self._ends = self.track.ends_around(time - (rate < 0) * 1e-12)
        self._writer.stop_yielding()
        if state.span is not None:
            self._clock = clock = clock_of(self._clip_owner)
            self._state, self._origin = state, clock.now - state.elapsed
            self._connection = clock.loop.moved.connect(self._clock_moved, owner=self._clip_owner)
            self._writer.watch(self._clip_owner)
            self._writer.start_yielding()
        if state.value is not self._written:
            act_as(self._clip_owner, self._write, state.value)

    def release(self) -> None:
        self._disconnect()
        self._writer.release()

    def stop(self) -> None:
        self._displaced()

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.disconnect()
            self._connection = None

    def _clock_moved(self, now: float) -> None:
        state = self._state
        if state.span is not None and self._target.is_due(self._clock):
            self._write(state.span.at(min((self._clock.now - self._origin) / state.seconds, 1)))

    def _write(self, value: Any) -> None:
        self._written = value
        if is_destroyed(self.track.node):
            self.release()
        elif self.track.is_numeric:
            self._writer.write(value, *self._ends)
        else:
            setattr(self._target.holder, self._target.name, value)
