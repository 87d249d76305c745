"""Curves that take the fraction of a tween's time to the fraction of its way.

One function serves a script's float and the renderer's array. An array is only drawn, so it may use numpy's faster
functions, which differ between platforms.
"""

import functools
import math
import weakref
from collections.abc import Callable, Hashable
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from exactmath import cos
from nodes.core.registry import register
from reactor import did_you_mean, number
from render import Curve

Ease = str | Callable[[float], float]


def _bounce_in(t: Any) -> Any:
    # Arcs of a ball that keeps half its speed at each bounce, played backwards. Times are in elevenths.
    arcs = [(11 * t - middle, half) for middle, half in ((0.5, 0.5), (2, 1), (5, 2), (11, 4))]
    return functools.reduce(np.maximum, [(half * half - off * off) / 16 for off, half in arcs])


def _cos(angle: Any) -> Any:
    return np.cos(angle) if isinstance(angle, np.ndarray) else cos(angle)


_STARTS: dict[str, Curve] = {
    "quad": lambda t: t * t,
    "cubic": lambda t: t * t * t,
    "sine": lambda t: 1 - _cos(t * (math.pi / 2)),
    "back": lambda t: t * t * (2.70158 * t - 1.70158),  # overshoots by a tenth
    "elastic": lambda t: t * t * t * t * _cos((1 - t) * (6.5 * math.pi)),
    "bounce": _bounce_in,
}


def _variants(name: str, start: Curve) -> dict[str, Curve]:
    def both(t: Any) -> Any:
        side = 1 - 2 * (t > 0.5)
        return 0.5 + side * (start(1 - abs(2 * t - 1)) - 1) / 2

    return {f"{name}_in": start, f"{name}_out": lambda t: 1 - start(1 - t), f"{name}_in_out": both}


EASES: dict[str, Curve] = {"linear": lambda t: t, "constant": lambda t: 1.0 * (t >= 1)}
for _name, _start in _STARTS.items():
    EASES |= _variants(_name, _start)


@register
@dataclass(frozen=True)
class Bezier:
    """An ease with two handles, like `cubic-bezier` in CSS. x is the fraction of the time, and y that of the way."""

    x1: float
    y1: float
    x2: float
    y2: float

    def __post_init__(self) -> None:
        for part in (self.x1, self.y1, self.x2, self.y2):
            number(part, "each part of a Bezier")
        if not (0 <= self.x1 <= 1 and 0 <= self.x2 <= 1):
            raise ValueError(f"x1 and x2 are fractions of the time, from 0 to 1: {self}")

    def __call__(self, fraction: float) -> float:
        return float(curve_of(self)(fraction))


_IN_USE: "weakref.WeakValueDictionary[object, Curve]" = weakref.WeakValueDictionary()
"""The renderer makes one numpy call for each curve object, so all who ask for the same curve get the same one."""


def _shared(key: object, make: Callable[[], Curve]) -> Curve:
    if (curve := _IN_USE.get(key)) is None:
        curve = _IN_USE[key] = make()
    return curve


def _cubic(first_handle: float, second_handle: float, end: float, s: Any) -> Any:
    """One coordinate of a Bézier curve that starts at 0."""
    rest = 1 - s
    return s * (3 * rest * (rest * first_handle + s * second_handle) + s * s * end)


@functools.lru_cache(maxsize=64)
def _chords(bezier: Bezier) -> Curve:
    # Even steps of the curve's own parameter crowd together in time just where it is steep.
    x1, y1, x2, y2 = astuple(bezier)
    steps = np.linspace(0, 1, 2049)
    times, ways = _cubic(x1, x2, 1, steps), _cubic(y1, y2, 1, steps)

    def curve(t: Any) -> Any:
        if isinstance(t, np.ndarray):
            return np.interp(t, times, ways)
        if not 0 < t < 1:
            return float(t >= 1)
        after = int(times.searchsorted(t, "right"))
        (start, end), (low, high) = times[after - 1 : after + 1].tolist(), ways[after - 1 : after + 1].tolist()
        return low + (high - low) * ((t - start) / (end - start))

    return curve


def _for_arrays_too(ease: Callable[[float], float]) -> Curve:
    each = np.vectorize(ease, otypes=[float])
    return lambda t: each(t) if isinstance(t, np.ndarray) else ease(t)


def curve_of(ease: Ease) -> Curve:
    if isinstance(ease, str):
        if ease not in EASES:
            hint = did_you_mean(ease, EASES) or f": use {', '.join(EASES)}"
            raise ValueError(f'no ease "{ease}"{hint}')
        return EASES[ease]
    if isinstance(ease, Bezier):
        return _shared(ease, lambda: _chords(ease))
    if not callable(ease):
        raise TypeError(f'an ease is a name such as "quad_out", a Bezier or a function, not {ease!r}')
    return _shared(ease if isinstance(ease, Hashable) else id(ease), lambda: _for_arrays_too(ease))


def backwards(curve: Curve) -> Curve:
    """The same curve, run from its end to its start."""
    return _shared((backwards, curve), lambda: lambda t: curve(1 - t))


def detour(curve: Curve, first_handle: float, second_handle: float, end: float) -> Curve:
    """From 0 to `end` by way of two Bézier handles, at the pace of `curve`."""
    key = (detour, curve, first_handle, second_handle, end)
    return _shared(key, lambda: lambda t: _cubic(first_handle, second_handle, end, curve(t)))
