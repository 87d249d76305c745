"""A retained tree of transforms and quads, in numpy arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.table import Table

Rows = NDArray[np.intp]
Floats = NDArray[np.float64]

X, Y, ROTATION, SCALE_X, SCALE_Y, OPACITY, RED, GREEN, BLUE = range(9)
"""The channels of a row, each relative to the row's parent."""
NEUTRAL = (0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0)
ROOT = 0
INSTANCE_FLOATS, INSTANCE_PAGE = 17, 14


class Quad(NamedTuple):
    """A parallelogram in a row's own coordinates, by a corner and two sides, and the texels that fill it."""

    x: float
    y: float
    across_x: float
    across_y: float
    down_x: float
    down_y: float
    texel_left: int
    texel_top: int
    texel_right: int
    texel_bottom: int
    page: int
    nearest: bool


class Stage(Table):
    """Rows are drawn by overlay, then by z (summed down the tree), then in tree order.

    Only rows that have changed, and those under them, are worked out again.
    """

    def __init__(self) -> None:
        super().__init__()
        self._local = np.zeros((1, 9))
        self._world = np.zeros((1, 11))  # the x axis, the y axis, the origin, opacity, red, green, blue, the angle
        self._parent = np.zeros(1, np.intp)
        self._depth = np.zeros(1, np.intp)
        self._rank = np.zeros(1, np.int64)
        self._z = np.zeros(1)
        self._hidden = np.zeros(1, np.bool_)
        self._overlay = np.zeros(1, np.bool_)
        self._source = np.zeros(1, np.intp)
        self._turned = np.zeros(1, np.bool_)
        self._quad = np.zeros((1, len(Quad._fields)))
        self._has_quad = np.zeros(1, np.bool_)
        self._dirty = np.zeros(1, np.bool_)
        self._corner = np.zeros((1, 2))
        self._instance = np.zeros((1, INSTANCE_FLOATS), np.float32)
        self._take_row()
        self._world[ROOT] = 1, 0, 0, 1, 0, 0, 1, 1, 1, 1, 0
        self._source[ROOT] = -1
        self._arrangement: _Arrangement | None = None
        self._changed = True
        self._packed_around = (0.0, 0.0)

    def add(self, parent: int, rank: int) -> int:
        """Add a row under `parent`. Siblings are drawn in the order of their ranks, which are 0 or more."""
        row = self._take_row()
        self._local[row] = NEUTRAL
        self._parent[row], self._depth[row], self._rank[row] = parent, self._depth[parent] + 1, rank
        self._z[row], self._hidden[row], self._overlay[row], self._source[row] = 0, False, False, -1
        self._has_quad[row] = self._turned[row] = False
        self._rearrange(row)
        return row

    def remove(self, row: int) -> None:
        """Remove a row. Those under it have to go too, before the next draw."""
        self._free_row(row)
        self._rearrange(row)

    def arrange(self, row: int, z: float, hidden: bool, overlay: bool) -> None:
        """`overlay` rows ignore the camera."""
        if (z, hidden, overlay) != (self._z[row], self._hidden[row], self._overlay[row]):
            self._z[row], self._hidden[row], self._overlay[row] = z, hidden, overlay
            self._rearrange(row)

    def set_source(self, row: int, source: int, turned: bool) -> None:
        """A row with a `source` of 0 or more gets its position from `place`, and its angle too if it is `turned`."""
        self._turned[row] = turned
        if source != self._source[row]:
            self._source[row] = source
            self._rearrange(row)

    def set_quad(self, row: int, quad: Quad | None) -> None:
        if (quad is not None) != self._has_quad[row]:
            self._has_quad[row] = quad is not None
            self._arrangement = None
        if quad is not None:
            self._quad[row] = quad
        self._dirty[row] = self._changed = True

    def set_figures(self, rows: Sequence[int], figures: Floats) -> None:
        """Give each row a quad and then a colour, as the functions of `figures` return them."""
        index = np.array(rows, np.intp)
        if not self._has_quad[index].all():
            self._has_quad[index] = True
            self._arrangement = None
        self._quad[index] = figures[:, :-4]
        self._local[index, RED:], self._local[index, OPACITY] = figures[:, -4:-1], figures[:, -1]
        self._dirty[index] = self._changed = True

    def set_values(self, rows: Sequence[int], values: Sequence[Sequence[float]]) -> None:
        """Set all nine channels of each row."""
        index = np.array(rows, np.intp)
        self._local[index] = values
        self._dirty[index] = self._changed = True

    def set_channels(self, rows: Rows, channels: Rows, values: Floats) -> None:
        self._local[rows, channels] = values
        self._dirty[rows] = self._changed = True

    def place(self, poses: Floats) -> None:
        """Move each row that has a source to that row of `poses`: x, y and an angle, in the world."""
        rows = self._arranged().sourced
        wanted = poses.take(self._source[rows], axis=0)
        wanted[:, ROTATION] = np.where(self._turned[rows], wanted[:, ROTATION], self._local[rows, ROTATION])
        moved = (wanted != self._local[rows, :SCALE_X]).any(axis=1)
        if moved.any():
            self._local[rows, :SCALE_X] = wanted
            self._dirty[rows[moved]] = self._changed = True

    def pack(self, around: tuple[float, float]) -> NDArray[np.float32] | None:
        """The instances to draw, in order, or None if they are those of the last call.

        The world's are relative to `around`, so that single precision is enough far from the origin.
        """
        if not self._changed and around == self._packed_around:
            return None
        arrangement = self._arranged()
        for rows in arrangement.levels:
            dirty = rows[self._dirty[rows] | self._dirty[self._parent[rows]]]
            if len(dirty):
                self._dirty[dirty] = True
                self._compose(dirty)
        self._shape(np.flatnonzero(self._dirty & self._has_quad & self.used))
        self._dirty[:] = self._changed = False
        self._packed_around = around
        instances = self._instance.take(arrangement.order, axis=0)
        instances[:, :2] = self._corner.take(arrangement.order, axis=0) - np.outer(~arrangement.on_screen, around)
        instances[:, -1] = arrangement.on_screen
        return instances

    def _rearrange(self, row: int) -> None:
        self._arrangement = None
        self._dirty[row] = self._changed = True

    def _compose(self, rows: Rows) -> None:
        """world = the parent's world, then translate, rotate and scale."""
        x, y, rotation, scale_x, scale_y, *colour = self._local.take(rows, axis=0).T
        a, b, c, d, left, top, *parent_colour, above = self._world.take(self._parent[rows], axis=0).T
        sense = np.where(a * d < b * c, -1, 1)  # under a mirror, rows turn backwards
        rotation = np.where(self._turned[rows], (rotation - above) * sense, rotation)
        cos, sin = np.cos(rotation), np.sin(rotation)
        placed = self._source[rows] >= 0
        self._world[rows] = np.column_stack(
            [
                (a * cos + c * sin) * scale_x,
                (b * cos + d * sin) * scale_x,
                (c * cos - a * sin) * scale_y,
                (d * cos - b * sin) * scale_y,
                np.where(placed, x, left + a * x + c * y),
                np.where(placed, y, top + b * x + d * y),
                *(np.clip(own, 0, 1) * inherited for own, inherited in zip(colour, parent_colour, strict=True)),
                above + sense * rotation,
            ]
        )

    def _shape(self, rows: Rows) -> None:
        """Fill in the instances, in the layout that sprite.vert.glsl reads."""
        world, quad = self._world.take(rows, axis=0), self._quad.take(rows, axis=0)
        x_axis, y_axis, opacity = world[:, 0:2], world[:, 2:4], world[:, 6:7]
        corner, across, down = (x_axis * quad[:, i, None] + y_axis * quad[:, i + 1, None] for i in (0, 2, 4))
        self._corner[rows] = world[:, 4:6] + corner
        self._instance[rows, 2:-1] = np.hstack([across, down, world[:, 7:10] * opacity, opacity, quad[:, 6:]])

    def _arranged(self) -> "_Arrangement":
        if self._arrangement is not None:
            return self._arrangement
        rows = np.flatnonzero(self.used)[1:]
        depths = self._depth[rows]
        levels = [rows[depths == depth] for depth in range(1, depths.max(initial=0) + 1)]
        z, hidden, overlay = self._z.copy(), self._hidden.copy(), self._overlay.copy()
        # Tree order is that of the ranks on the way down from the root, with a parent before its children.
        ranks = np.full((len(self.used), len(levels)), -1, np.int64)
        for depth, level in enumerate(levels):
            parents = self._parent[level]
            z[level] += z[parents]
            hidden[level] |= hidden[parents]
            overlay[level] |= overlay[parents]
            ranks[level] = ranks[parents]
            ranks[level, depth] = self._rank[level]
        drawn = rows[self._has_quad[rows] & ~hidden[rows]]
        order = drawn[np.lexsort([*ranks[drawn].T[::-1], z[drawn], overlay[drawn]])]
        self._arrangement = _Arrangement(levels, order, overlay[order], rows[self._source[rows] >= 0])
        return self._arrangement


class _Arrangement(NamedTuple):
    """What follows from the shape of the tree, and lasts until that changes."""

    levels: list[Rows]
    order: Rows
    on_screen: NDArray[np.bool_]
    sourced: Rows
