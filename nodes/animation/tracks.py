"""A clip's keys for one property, checked and ready to play."""

import bisect
import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np

from nodes.core.channels import CHANNELS, Values
from nodes.core.node import Node
from nodes.core.state import children_of
from nodes.core.tweens.easing import EASES, Ease, backwards, curve_of, detour
from nodes.core.tweens.property_path import PropertyPath, no_such_attribute
from nodes.skeletons.bones import Skeleton
from reactor import not_negative
from render import Curve, Keyframes, SampledCurve

LINEAR, CONSTANT = EASES["linear"], EASES["constant"]
SAMPLES = 1025
"""A picture follows the ease of a mixed clip through so many points."""


@dataclass(frozen=True)
class Key:
    """A value in a clip, with the way in which it is reached from the key before."""

    value: Any
    _: KW_ONLY
    ease: Ease | None = None
    """The ease on the way to this key, in place of the clip's."""
    via: Sequence[Any] = ()
    """One or two values, as the control points of a Bézier curve."""


class KeySpan(NamedTuple):
    """The way from one key to the next. Each part is `start + (end - start) * curve(fraction of the time)`."""

    start: Values
    end: Values
    curves: tuple[Curve, ...]

    def at(self, fraction: float) -> Values:
        return tuple(start + (end - start) * float(curve(fraction)) for start, end, curve in zip(*self, strict=True))

    def turned(self) -> "KeySpan":
        if all(curve is LINEAR for curve in self.curves):  # and stays so, for a body to be swept in one go
            return KeySpan(self.end, self.start, self.curves)
        return KeySpan(self.start, self.end, tuple(map(backwards, self.curves)))


class TrackState(NamedTuple):
    """What a track does from now until its next key."""

    value: Any
    """The track's present value."""
    span: KeySpan | None = None
    """The span that is being crossed, turned in the direction of play, or None if the value holds."""
    goal: Values = ()
    elapsed: float = 0.0
    seconds: float = 0.0
    """The length of the span in game time, in which `elapsed` is measured too."""


class ClipTrack:
    """The keys of one path, which leads either to some of a node's `channels` or to a `target` attribute."""

    def __init__(self, root: Node, path: str, keys: Mapping[float, Any], ease: Ease, paths: Iterable[str]) -> None:
        """`paths` are those of all of the clip's tracks."""
        self.path = path
        self.node, rest = _node_on(root, path)
        if rest.partition(".")[0] == "world_position":
            raise AttributeError(f'cannot animate "{path}": keys are relative to the parent, so use "position"')
        if not isinstance(keys, Mapping) or not keys:
            raise TypeError(f'the keys of "{path}" are a dict from seconds to values, such as {{0: 1, 0.5: 2}}')
        ordered = sorted((not_negative(time, f'the time of a key of "{path}"'), keys[time]) for time in keys)
        self.times = [time for time, _ in ordered]
        given = [key if isinstance(key, Key) else Key(key) for _, key in ordered]
        self.target = None if rest in CHANNELS else PropertyPath(self.node, rest, "animate")
        if self.target is not None:
            beside = [
                other.rpartition(".")[2] for other in paths if other.rpartition(".")[0] == path.rpartition(".")[0]
            ]
            self.target.admit([key.value for key in given], f'a key of "{path}"', beside)
        self.channels = range(0)
        self.is_numeric = self.target is None or self.target.is_numeric([key.value for key in given])
        self.has_detours = any(len(key.via) for key in given)
        if not self.is_numeric:
            if self.has_detours or any(key.ease not in (None, "constant") for key in given):
                raise ValueError(f'"{path}" is not made of numbers, so it can only step from key to key, with no ease')
            self.values: list[Any] = [key.value for key in given]
            self._spans: list[KeySpan | None] = [None] * (len(given) - 1)
            return
        self._check = CHANNELS[rest][1] if self.target is None else self.target.checked
        self.values = [self._check(key.value, f'a key of "{path}"') for key in given]
        if self.target is None:
            self.channels = range(CHANNELS[rest][0], CHANNELS[rest][0] + len(self.values[0]))
        if given[0].ease is not None or len(given[0].via):
            raise ValueError(f'the first key of "{path}" takes no ease or via: those describe the way to a key')
        usual = CONSTANT if self.target and getattr(self.target.declared, "steps", False) else curve_of(ease)
        self._spans = [self._span(*ends, usual) for ends in zip(self.values, self.values[1:], given[1:], strict=False)]
        if self.target is not None:  # so that a whole number stays one, on its key
            self.values = [
                (key.value,) if isinstance(key.value, int) else parts
                for key, parts in zip(given, self.values, strict=True)
            ]

    def _span(self, start: Values, end: Values, key: Key, usual: Curve) -> KeySpan | None:
        curve = usual if key.ease is None else curve_of(key.ease)
        handles = [self._check(handle, f'a control point of "{self.path}"') for handle in key.via]
        if len(handles) > 2:
            raise ValueError(f'a key of "{self.path}" takes one or two control points, not {len(handles)}')
        if curve is CONSTANT or (start == end and not handles):
            return None
        if not handles:
            return KeySpan(start, end, (curve,) * len(start))
        if len(handles) == 1:  # the cubic that equals the quadratic
            handles = [tuple((a + 2 * b) / 3 for a, b in zip(side, handles[0], strict=True)) for side in (start, end)]
        # The curve gives the distance from the start, which also serves a part that ends where it began.
        curves = tuple(detour(curve, b - a, c - a, d - a) for a, b, c, d in zip(start, *handles, end, strict=True))
        return KeySpan(start, tuple(part + 1 for part in start), curves)

    @functools.cached_property
    def keyframes(self) -> list[Keyframes]:
        """The keys of each of its channels, for a mix."""
        return [
            Keyframes(
                [float(time) for time in self.times],
                [float(value[part]) for value in self.values],
                [float(span.end[part] - span.start[part]) if span else 0.0 for span in self._spans],
                [_sampled(span.curves[part]) if span else None for span in self._spans],
            )
            for part in range(len(self.channels))
        ]

    def overlaps(self, other: "ClipTrack") -> bool:
        if self.target is not None and other.target is not None:
            return self.target.overlaps(other.target)
        return self.node is other.node and any(channel in other.channels for channel in self.channels)

    def has_key_at(self, time: float) -> bool:
        return self.times[bisect.bisect_right(self.times, time) - 1] == time

    def state_at(self, time: float, rate: float) -> TrackState:
        """`rate` is the clip's seconds for each one of the game."""
        index = (bisect.bisect_left if rate < 0 else bisect.bisect_right)(self.times, time) - 1
        if not 0 <= index < len(self._spans) or (span := self._spans[index]) is None:
            return TrackState(self.values[max(index, 0)])
        early, late = self.times[index : index + 2]
        on_key = time in (early, late)
        value = self.values[index + (time == late)] if on_key else span.at((time - early) / (late - early))
        if rate > 0:
            return TrackState(value, span, self.values[index + 1], (time - early) / rate, (late - early) / rate)
        if rate < 0:
            return TrackState(value, span.turned(), self.values[index], (time - late) / rate, (early - late) / rate)
        return TrackState(value)

    def ends_around(self, time: float) -> tuple[Values, Values]:
        """The values of the keys on either side."""
        index = bisect.bisect_right(self.times, time)
        return self.values[max(index - 1, 0)], self.values[min(index, len(self.values) - 1)]


@functools.lru_cache(maxsize=256)
def _sampled(curve: Curve) -> SampledCurve | None:
    return None if curve is LINEAR else SampledCurve(curve, np.asarray(curve(np.linspace(0, 1, SAMPLES))).tolist())


def _node_on(node: Node, path: str) -> tuple[Node, str]:
    """The last node on a path, and the rest of the path. A step is an attribute, a bone or what `find` takes."""
    if not isinstance(path, str):
        raise TypeError(f'a path is text, such as "position.x", not {path!r}')
    rest = path
    while True:
        step, _, beyond = rest.partition(".")
        if hasattr(node, step):
            if not beyond or not isinstance(other := getattr(node, step), Node):
                return node, rest
        else:
            children = [child.name for child in children_of(node)]
            bones = [bone.name for bone in node.bones] if isinstance(node, Skeleton) else []
            if beyond and ("/" in step or step.partition("[")[0] in children):
                other = Node.find(node, step)
            elif beyond and isinstance(node, Skeleton) and step in bones:
                other = node.bone(step)
            else:
                raise no_such_attribute(node, step, f'cannot animate "{path}"', children + bones if beyond else ())
        node, rest = other, beyond
