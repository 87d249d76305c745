"""Tweens: properties that move to a value over time."""

import math
from collections.abc import Iterable
from numbers import Real
from typing import Any

from pyglm import glm

from nodes.animation.easing import Ease, curve_of
from nodes.tree.channels import CHANNELS, Values
from nodes.tree.lifecycle import lineage
from nodes.tree.spatial import Spatial
from reactor import Activity, Connection, Owner, did_you_mean, number, pair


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

    def _part_at(self, index: int, time: float | None) -> float:
        elapsed = self.elapsed if time is None or self.origin is None else time - self.origin
        if elapsed >= self.seconds or (time is not None and time >= self.ends_at):
            return self.end[index]
        start = self.start[index]
        return start + (self.end[index] - start) * float(self.curve(elapsed / self.seconds))


class ChannelTween(Tween):
    """Of a node's transform or colour. The node and the renderer each work out its value when they need it."""

    def __init__(self, owner: Owner, node: Spatial, first: int, end: Values, seconds: float, ease: Ease) -> None:
        super().__init__(owner, seconds, ease)
        self.first = first
        self._node = node
        self._channels = range(first, first + len(end))
        node._stop_tweens_(first, len(end))
        node._take_over_(self._channels)
        self.start, self.end = tuple(node._values_[first : first + len(end)]), end
        node._tweens_.update(dict.fromkeys(self._channels, self))
        node._tween_changed_(self)
        self._begin()

    def channel_at(self, channel: int, time: float | None) -> float:
        return self._part_at(channel - self.first, time)

    def _retimed(self) -> None:
        self._node._tween_changed_(self)

    def _ended(self) -> None:
        for channel in self._channels:
            self._node._values_[channel] = self.channel_at(channel, None)
            del self._node._tweens_[channel]
        self._node._tween_changed_(self)


class AttributeTween(Tween):
    """Of any other number, or sequence of numbers.

    A plain attribute is brought up to date whenever the clock moves. A property may have effects on the game, and
    the clock's moves include frames, so it is set only on ticks and at the end, unless its node is cosmetic.
    """

    def __init__(self, owner: Owner, node: Spatial, path: str, to: Any, seconds: float, ease: Ease) -> None:
        self._slot = slot = _Slot(node, path)
        end = _numbers(to, f'the target of "{path}"')
        if len(end) == 3 and len(slot.read()) == 4:  # a colour, whose alpha stays
            end = (*end, slot.read()[3])
        if len(end) != len(slot.read()):
            raise ValueError(f'"{path}" is {len(slot.read())} number(s), so it cannot be tweened to {to!r}')
        super().__init__(owner, seconds, ease)
        for other in node._attribute_tweens_:
            if other._slot.overlaps(slot):
                other.stop()
        node._attribute_tweens_ += (self,)
        self._node = node
        self.start = self._written = slot.read()
        self.end = end
        self._ticks_only = slot.is_property and not getattr(slot.holder, "cosmetic", False)
        self._connection: Connection | None = None
        self._begin()

    def _retimed(self) -> None:
        if self._connection is None:
            self._connection = self.owner._running_loop_.moved.connect(self._clock_moved, owner=self.owner)

    def _clock_moved(self, now: float) -> None:
        if self._overwritten():
            self.stop()
        elif self.origin is not None and (not self._ticks_only or now == self.owner._running_loop_.ticks.next_time):
            self._apply()

    def _apply(self) -> None:
        self._written = values = tuple(self._part_at(index, None) for index in range(len(self.end)))
        try:
            self._slot.write(values)
        except ValueError:  # an ease has overshot what the property allows
            self._slot.write(tuple(sorted(parts)[1] for parts in zip(self.start, values, self.end, strict=True)))

    def _overwritten(self) -> bool:
        return not self._slot.is_property and self._slot.read() != self._written

    def _ended(self) -> None:
        self._node._attribute_tweens_ = tuple(other for other in self._node._attribute_tweens_ if other is not self)
        if self._connection is not None:
            self._connection.disconnect()
            if not self.owner._gone_ and not self._overwritten():
                self.owner._act_(self._apply)


class _Slot:
    """Where a dotted path leads: an attribute, or one component of a vector in an attribute."""

    def __init__(self, root: object, path: str) -> None:
        names = path.split(".")
        holders = [root]
        for name in names:
            if name.startswith("__") or not hasattr(holders[-1], name):
                known = (other for other in dir(holders[-1]) if not other.startswith("_"))
                kind = type(holders[-1]).__name__
                raise AttributeError(f'cannot tween "{path}": {kind} has no "{name}"{did_you_mean(name, known)}')
            holders.append(getattr(holders[-1], name))
        self.component = "xy".index(names.pop()) if isinstance(holders[-2], glm.dvec2) else None
        self.holder, self.name = holders[len(names) - 1], names[-1]
        declared = getattr(type(self.holder), self.name, None)
        if isinstance(declared, property) and declared.fset is None:
            raise AttributeError(f'cannot tween "{path}", which is read-only')
        self.is_property = hasattr(declared, "__set__") or type(self.holder).__setattr__ is not object.__setattr__
        self._whole = isinstance(declared, property) and isinstance(holders[-1], int)
        self._what = f'"{path}", to be tweened,'

    def overlaps(self, other: "_Slot") -> bool:
        same_part = self.component is None or other.component is None or self.component == other.component
        return self.holder is other.holder and self.name == other.name and same_part

    def read(self) -> Values:
        values = _numbers(getattr(self.holder, self.name), self._what)
        return values if self.component is None else (values[self.component],)

    def write(self, values: Values) -> None:
        old = getattr(self.holder, self.name)
        if self.component is not None:
            values = (values[0], old[1]) if self.component == 0 else (old[0], values[0])
        new: object = values
        if isinstance(old, Real):
            new = round(values[0]) if self._whole else values[0]
        elif isinstance(old, glm.dvec2):
            new = type(old)(*values)
        setattr(self.holder, self.name, new)


def _numbers(value: Any, what: str) -> Values:
    parts = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return tuple(number(part, what) for part in parts)


def start_tween(owner: Owner, node: Spatial, path: str, to: Any, seconds: float, ease: Ease) -> Tween:
    if path.partition(".")[0] == "world_position":  # as a tween of its position, so that a body is swept
        x, y = node.world_position
        goal = {"world_position.x": (to, y), "world_position.y": (x, to)}.get(path, to)
        path, to = "position", node._parent_at_(None).inverse_point(pair(goal, f'the target of "{path}"'))
    if path in CHANNELS:
        first, check = CHANNELS[path]
        return ChannelTween(owner, node, first, check(to, f'the target of "{path}"'), seconds, ease)
    name, _, rest = path.partition(".")
    other = getattr(node, name, None) if rest else None
    if isinstance(other, Spatial):
        # Of two nodes in one line of descent, the lower pauses and ends whenever either does.
        is_below = any(above is owner for above in lineage(other._parent_))
        return start_tween(other if is_below else owner, other, rest, to, seconds, ease)
    return AttributeTween(owner, node, path, to, seconds, ease)
