"""Colours are red, green, blue and perhaps alpha, each from 0 to 1."""

from collections.abc import Sequence, Sized

from reactor import number

Color = Sequence[float]
RGBA = tuple[float, float, float, float]


def rgba(color: Color, what: str) -> RGBA:
    """A colour: three or four numbers from 0 to 1, which are kept as four."""
    if isinstance(color, str) or not isinstance(color, (tuple, Sized)) or len(color) not in (3, 4):
        raise TypeError(f"{what} must be three or four numbers, such as (1, 0.5, 0), not {color!r}")
    name = f"each part of {what}"
    red, green, blue, alpha = [number(part, name) for part in (*color, 1)[:4]]
    if not 0 <= min(red, green, blue, alpha) <= max(red, green, blue, alpha) <= 1:
        raise ValueError(f"the parts of {what} run from 0 to 1, not to 255: {tuple(color)}")
    return red, green, blue, alpha
