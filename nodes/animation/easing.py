"""Curves that take the fraction of a tween's time to the fraction of its way.

The named ones have no branches, so that one function serves a script's float and the renderer's array.
"""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from reactor import did_you_mean
from render import Curve

Ease = str | Callable[[float], float]


def _bounce_in(t: Any) -> Any:
    # Arcs of a ball that keeps half its speed at each bounce, played backwards. Times are in elevenths.
    arcs = [(half * half - (11 * t - middle) ** 2) / 16 for middle, half in ((0.5, 0.5), (2, 1), (5, 2), (11, 4))]
    return functools.reduce(np.maximum, arcs)


_STARTS: dict[str, Curve] = {
    "quad": lambda t: t * t,
    "cubic": lambda t: t * t * t,
    "sine": lambda t: 1 - np.cos(t * (math.pi / 2)),
    "back": lambda t: t * t * (2.70158 * t - 1.70158),  # overshoots by a tenth
    "elastic": lambda t: t**4 * np.cos((1 - t) * (6.5 * math.pi)),
    "bounce": _bounce_in,
}


def _variants(name: str, start: Curve) -> dict[str, Curve]:
    def both(t: Any) -> Any:
        side = 1 - 2 * (t > 0.5)
        return 0.5 + side * (start(1 - abs(2 * t - 1)) - 1) / 2

    return {f"{name}_in": start, f"{name}_out": lambda t: 1 - start(1 - t), f"{name}_in_out": both}


EASES: dict[str, Curve] = {"linear": lambda t: t}
for _name, _start in _STARTS.items():
    EASES |= _variants(_name, _start)


def curve_of(ease: Ease) -> Curve:
    if callable(ease):
        return np.vectorize(ease, otypes=[float])
    if ease not in EASES:
        raise ValueError(f'no ease "{ease}"{did_you_mean(ease, EASES)}')
    return EASES[ease]
