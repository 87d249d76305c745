"""A node's channels: the numbers of its position, rotation, scale, opacity, tint and flash."""

from collections.abc import Callable
from numbers import Real
from typing import Any, cast

from nodes.core.colors import Color, rgba
from reactor import Pair, number, pair
from render import FLASH, FLASH_RED, OPACITY, RED, ROTATION, SCALE_X, SCALE_Y, X, Y

Values = tuple[float, ...]


def _one(value: Any, what: str) -> Values:
    return (number(value, what),)


def scale_pair(value: Pair | float, what: str) -> Values:
    return _one(value, what) * 2 if isinstance(value, Real) else pair(cast(Pair, value), what)


def tint_parts(value: Color, what: str, strength: str = "opacity") -> Values:
    *parts, alpha = rgba(value, what)
    if alpha != 1:
        raise ValueError(f"{what} has no alpha: set {strength} instead")
    return tuple(parts)


def flash_parts(value: Color, what: str) -> Values:
    return tint_parts(value, what, "flash_amount")


CHANNELS: dict[str, tuple[int, Callable[[Any, str], Values]]] = {
    "position": (X, pair),
    "position.x": (X, _one),
    "position.y": (Y, _one),
    "x": (X, _one),
    "y": (Y, _one),
    "rotation": (ROTATION, _one),
    "scale": (SCALE_X, scale_pair),
    "scale.x": (SCALE_X, _one),
    "scale.y": (SCALE_Y, _one),
    "opacity": (OPACITY, _one),
    "tint": (RED, tint_parts),
    "flash_amount": (FLASH, _one),
    "flash_color": (FLASH_RED, flash_parts),
}
"""For each path: its first channel, and the function that checks a value and splits it up."""
