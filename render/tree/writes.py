"""The commonest write of all, a node's position, checked and stored in one call."""

import math
from typing import Any

from render.tree.items import RenderItem


def write_pair(values: list[float] | None, item: RenderItem | None, pair: Any, vector: type) -> bool:
    """`write_position`, for a tuple or an instance of `vector`."""
    if isinstance(pair, tuple):
        return len(pair) == 2 and write_position(values, item, pair[0], pair[1])
    parts: Any = pair
    return isinstance(pair, vector) and write_position(values, item, parts.x, parts.y)


def write_position(values: list[float] | None, item: RenderItem | None, x: Any, y: Any) -> bool:
    """Store x and y in a node's channels and its item. Return False without channels or two finite floats."""
    if values is None or not isinstance(x, float) or not isinstance(y, float) or not abs(x) + abs(y) < math.inf:
        return False
    values[0], values[1] = float(x), float(y)
    if item is not None:
        item.move(x, y)
    return True
