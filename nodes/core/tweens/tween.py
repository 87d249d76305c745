"""Tweens: properties that move to a value over time."""

import math
from typing import Any

from nodes.core.channels import CHANNELS, Values
from nodes.core.claims import claims_on
from nodes.core.lifecycle import lineage
from nodes.core.spatial import Spatial
from nodes.core.time_scale import clock_above
from nodes.core.tweens.easing import Ease, curve_of
from nodes.core.tweens.property_path import PropertyPath
from nodes.core.tweens.writer import AttributeWriter
from reactor import Activity, Clock, Connection, Owner, is_muted, pair
from render import OPACITY, ChannelMix


class Tween(Activity):
    """What `node.tween` returns. Awaiting it gives true at its end, or false if it was stopped or replaced."""

    start: Values
    end: Values

    def __init__(self, owner: Owner, seconds: float, ease: Ease) -> None:
        self.curve = curve_of(ease)
        if seconds == math.inf:
            raise ValueError("a tween's seconds must be finite")
        super().__init__(owner, seconds)

    def _label(self) -> str:
        return "a tween"


class ChannelTween(Tween):
    """A tween of a node's transform or colour. The node and the renderer each work out its value on demand."""

    mix: ChannelMix | None = None
    """For a channel in which clips are mixed, what gives its value in place of one curve."""

    def __init__(self, owner: Owner, node: Spatial, first: int, end: Values, seconds: float, ease: Ease) -> None:
        super().__init__(owner, seconds, ease)
        self.first = first
        self.node = node
        self._channels = range(first, first + len(end))
        node._stop_tweens_(first, len(end))
        node._take_over_(self._channels)
        self.start, self.end = tuple(node._values_[first : first + len(end)]), end
        node._tweens_.update(dict.fromkeys(self._channels, self))
        node._tween_changed_(self)
        self._begin()

    def channel_at(self, channel: int, time: float | None) -> float:
        """Its value now, or at a later time on the clock of the node's scene."""
        return self._part_at(channel - self.first, time if time is None else self._own_time(time))

    def _part_at(self, index: int, time: float | None) -> float:
        elapsed = self.elapsed if time is None or self.origin is None else time - self.origin
        if elapsed >= self.seconds or (time is not None and time >= self.ends_at):
            return self.end[index]
        start = self.start[index]
        return start + (self.end[index] - start) * float(self.curve(elapsed / self.seconds))

    def _own_time(self, time: float) -> float:
        if self.origin is None or self.clock is self.node._loop_ or self.node._loop_ is None:
            return time
        return self.clock.time_when(self.node._loop_, time)

    @property
    def may_move_bodies(self) -> bool:
        return self.first < OPACITY and (bool(self.node._riders_) or not self.node._is_plain_)

    def report_jump(self) -> bool:
        """Tell the node that the value has jumped. Return whether the node needs a tick to be swept after it."""
        return self.node._skipped_()

    def _retimed(self) -> None:
        self.node._tween_changed_(self)

    def _ended(self) -> None:
        for channel in self._channels:
            self.node._values_[channel] = self.channel_at(channel, None)
            del self.node._tweens_[channel]
        self.node._tween_changed_(self)


class AttributeTween(Tween):
    """A tween of any other number, or sequence of numbers.

    A plain attribute is brought up to date whenever the clock moves. A property may have effects on the game, and
    the clock's moves include frames, so it is set only on ticks and at the end, unless its node is cosmetic.
    """

    def __init__(self, owner: Owner, node: Spatial, path: str, to: Any, seconds: float, ease: Ease) -> None:
        self._target = target = PropertyPath(node, path, "tween")
        end = target.checked(to, f'the target of "{path}"')
        target.admit([to], f'the target of "{path}"')
        super().__init__(owner, seconds, ease)
        self.node = node
        self._writer = AttributeWriter(target, self)
        self._writer.start_yielding()
        self.start, self.end = target.read(), end
        self._connection: Connection | None = None
        self._begin()

    def _choose_clock(self) -> Clock:
        """A tween of a time scale does not run at the rate that it sets, or it could never reach 0, or leave it."""
        node: Any = self._target.holder
        if self._target.name == "time_scale" and getattr(node, "_scene_", None) is not None:
            return clock_above(node)
        return super()._choose_clock()

    def _retimed(self) -> None:
        if self._connection is None:
            self._connection = self.owner._running_loop_.loop.moved.connect(self._clock_moved, owner=self.owner)
            self._writer.watch(self.owner)

    def _clock_moved(self, now: float) -> None:
        if self.origin is not None and self._target.is_due(self.clock):
            self._apply()

    def _apply(self) -> None:
        start, end, values = self.start, self.end, self.end
        if (elapsed := self.elapsed) < self.seconds:
            way = float(self.curve(elapsed / self.seconds))
            if len(end) == 1:
                values = (start[0] + (end[0] - start[0]) * way,)
            else:
                values = tuple([first + (last - first) * way for first, last in zip(start, end, strict=True)])
        self._writer.write(values, start, end)

    def _finish(self, reached_end: bool) -> None:
        self._writer.check()
        super()._finish(reached_end)

    def _ended(self) -> None:
        if self._connection is not None:
            self._connection.disconnect()
            if not self.owner._gone_:
                self.owner._act_(self._apply)
        self._writer.release()


def start_tween(owner: Owner, node: Spatial, path: str, to: Any, seconds: float, ease: Ease) -> Tween:
    if path.partition(".")[0] == "world_position":  # as a tween of its position, so that a body is swept
        x, y = node.world_position
        goal = {"world_position.x": (to, y), "world_position.y": (x, to)}.get(path, to)
        path, to = "position", node._parent_at_(None).inverse_point(pair(goal, f'the target of "{path}"'))
    is_rerun = is_muted() and owner._loop_ is not None  # a client's second run of a step starts no tween anew
    if path in CHANNELS:
        first, check = CHANNELS[path]
        end, running = check(to, f'the target of "{path}"'), node._tweens_.get(first)
        if is_rerun and isinstance(running, ChannelTween) and (running.first, running.end) == (first, end):
            return running
        return ChannelTween(owner, node, first, end, 0 if is_rerun else seconds, ease)
    name, _, rest = path.partition(".")
    other = getattr(node, name, None) if rest else None
    if isinstance(other, Spatial):
        # Of two nodes in one line of descent, the lower pauses and ends whenever either does.
        is_below = any(above is owner for above in lineage(other._parent_))
        return start_tween(other if is_below else owner, other, rest, to, seconds, ease)
    if is_rerun:
        target = PropertyPath(node, path, "tween")
        for claim in claims_on(target.holder, target.name):
            tween, end = claim.animation, target.checked(to, f'the target of "{path}"')
            if isinstance(tween, AttributeTween) and tween._target.overlaps(target) and tween.end == end:
                return tween
    return AttributeTween(owner, node, path, to, 0 if is_rerun else seconds, ease)
