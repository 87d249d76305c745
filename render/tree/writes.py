"""The commonest write of all, a node's position, checked and stored in one call."""

import math
from typing import Any

from render.tree.items import RenderItem


def write_pair(values: list[float] | None, row: RenderItem | None, pair: Any, vector: type) -> bool:
    """`write_position`, for a tuple or an instance of `vector`."""
    if isinstance(pair, tuple):
        return len(pair) == 2 and write_position(values, row, pair[0], pair[1])
    parts: Any = pair
    return isinstance(pair, vector) and write_position(values, row, parts.x, parts.y)


def write_position(values: list[float] | None, row: RenderItem | None, x: Any, y: Any) -> bool:
    """Store x and y in a node's channels and its row. With no channels, or without two finite floats, return False."""
    if values is None or not isinstance(x, float) or not isinstance(y, float) or not abs(x) + abs(y) < math.inf:
        return False
    values[0], values[1] = float(x), float(y)
    if row is not None:
        row.move(x, y)
    return True
