"""Checks of widgets' properties."""

import inspect
from collections.abc import Iterable
from typing import Literal, NamedTuple

from nodes.core.checks import fraction, one_of
from reactor import not_negative

Alignment = float | Literal["fill"]
"""Where a widget goes in spare room along one axis, from 0 at the start to 1. With "fill" it takes all the room."""
Anchor = str | tuple[Alignment, Alignment]
Sides = float | Iterable[float]

ALIGNS: dict[str, Alignment] = {"start": 0.0, "center": 0.5, "end": 1.0, "fill": "fill"}
ANCHORS: dict[str, tuple[Alignment, Alignment]] = {
    "top_left": (0, 0),
    "top": (0.5, 0),
    "top_right": (1, 0),
    "left": (0, 0.5),
    "center": (0.5, 0.5),
    "right": (1, 0.5),
    "bottom_left": (0, 1),
    "bottom": (0.5, 1),
    "bottom_right": (1, 1),
    "fill": ("fill", "fill"),
}


class Edges(NamedTuple):
    left: float = 0
    top: float = 0
    right: float = 0
    bottom: float = 0

    def along(self, axis: int) -> float:
        return self[axis] + self[axis + 2]


def edges(value: Sides, what: str) -> Edges:
    parts = [not_negative(part, what) for part in (value if isinstance(value, Iterable) else [value])]
    if len(parts) not in (1, 2, 4):
        raise ValueError(f"{what} is one number, two (across, down) or four (left, top, right, bottom), not {value!r}")
    return Edges(*parts * (4 // len(parts)))


def sides(value: Iterable[float | None], what: str) -> tuple[float | None, float | None]:
    parts = list(value) if isinstance(value, Iterable) else []
    if len(parts) != 2:
        hint = "" if isinstance(value, Iterable) or what != "size" else ". That of its letters is text_size."
        raise TypeError(f"{what} is a width and a height, either of which may be None, not {value!r}{hint}")
    width, height = (None if part is None else not_negative(part, what) for part in parts)
    return width, height


def drop_filter(value: object, what: str) -> object:
    if not (value is None or isinstance(value, bool) or callable(value)) or isinstance(value, type):
        hint = ", such as lambda payload: isinstance(payload, Sword)"
        raise TypeError(f"{what} is True, False, None, or a function that says whether it takes a payload{hint}")
    if inspect.iscoroutinefunction(value):
        raise TypeError(f"{what} has to answer at once, so it cannot be async: ask the player after `dropped`")
    return value


def anchor(value: Anchor, what: str) -> tuple[Alignment, Alignment]:
    if isinstance(value, str):
        return ANCHORS[one_of(list(ANCHORS))(value, what)]
    if not isinstance(value, Iterable) or len(parts := list(value)) != 2:
        raise TypeError(f'{what} is a name such as "top_left", or a pair such as ("fill", 1), not {value!r}')
    across, down = (one_of(["fill"])(part, what) if isinstance(part, str) else fraction(part, what) for part in parts)
    return across, down
