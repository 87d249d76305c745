"""Turning tiles into quads."""

import bisect
import itertools
import math
from collections.abc import Callable

import numpy as np

from nodes.core.affine import Affine, Area, Point, bounds_of
from nodes.core.draw_list import DrawList
from nodes.core.node import Node
from nodes.maps.cell_layout import CellLayout
from nodes.maps.cells import Cells, Indices, distinct
from nodes.maps.geometry import rectangle
from nodes.maps.tiles import Tile, TilePalette
from reactor import Pair, clock_of, is_frozen
from render import FILTERS, Filter, Floats

_EARLY = 1e-9  # so that rounding cannot hold a frame past the tick on which it changes


def nudge(corner: Pair, filter: Filter) -> Point:
    """A shift, too small to see, that keeps a corner off the middle of a pixel on the side that Tiled rounds it to."""
    step = 1 / 128 if filter == "nearest" else 0.0
    x, y = (-step if 0.25 < value % 1 < 0.5 - 1e-9 else step for value in corner)
    return x, y


class TileQuad:
    """How a tile is drawn, frame by frame."""

    def __init__(self, tile: Tile, place: Callable[[Tile], Affine]) -> None:
        frames = tile._frames()
        self._ends = list(itertools.accumulate(seconds for _, seconds in frames))
        self._frames = [(frame._picture, place(frame)) for frame, _ in frames]
        self.bounds = bounds_of(
            to.point(corner)
            for (*_, across, down), to in self._frames
            for corner in rectangle(0, 0, across, down).points
        )

    def quad(self, canvas: DrawList, node: Node, filter: Filter) -> list[float]:
        """The quad of the frame at the node's present time. This asks for a repaint when the frame will change."""
        index = 0
        if len(self._frames) > 1:
            into = (node.time + _EARLY) % self._ends[-1]
            index = bisect.bisect_right(self._ends, into)
            if not is_frozen(node):
                # A slowed tile is painted again early, in case its time picks up meanwhile.
                rate = max(1.0, (clock := clock_of(node)).rate_against(clock.loop))
                canvas.repaint_at(node.game.time + (self._ends[index] - into - _EARLY) / rate)
        (image, left, top, width, height), (a, b, c, d, x, y) = self._frames[index]
        page, u, v = canvas.place(image)
        texels = u + left, v + top, u + left + width, v + top + height
        return [x, y, a * width, b * width, c * height, d * height, *texels, page, FILTERS[filter], 1, 1, 1, 1]


class LayerQuads:
    """Draws the cells that are in view, so that the size of the map makes no difference."""

    def __init__(self, layout: CellLayout, palette: TilePalette, cells: Cells) -> None:
        self._layout = layout
        self._palette = palette
        self._cells = cells
        self._quads: dict[int, TileQuad] = {}
        self._feet: dict[int, float] = {}
        self._reach: Area = bounds_of(layout.outline)
        """The bounds of the pictures of all the layer's tiles, from a cell's anchor."""

    def admit(self, gid: int) -> None:
        if gid in self._quads:
            return
        tile, layout = self._palette.tile(gid), self._layout
        box, hexagonal = layout.box_of(tile), layout.is_hexagonal
        quad = self._quads[gid] = TileQuad(tile, lambda frame: frame._placement(box, hexagonal))
        self._reach = bounds_of([self._reach[:2], self._reach[2:], quad.bounds[:2], quad.bounds[2:]])
        # A tile stands on the bottom of a square cell, and on the middle of any other.
        foot = 0 if layout.orientation in ("orthogonal", "oblique") else -layout.height / 2
        offset = tile.properties.get("sort_offset", 0)
        self._feet[gid] = foot + (offset if isinstance(offset, int | float) and math.isfinite(offset) else 0)

    def paint(self, canvas: DrawList, node: Node, filter: Filter, *, by_foot: bool) -> None:
        found = [self._seen(area) for area in canvas.areas]
        if not found:
            return
        columns, rows, gids = found[0] if len(found) == 1 else np.unique(np.hstack(found), axis=1)
        if not len(gids):
            return
        order = self._layout.order(columns, rows)
        (xs, ys), known = self._layout.anchor(columns[order], rows[order]), distinct(gids.astype(np.uint32))
        kinds = np.searchsorted(known, gids[order])
        quads: Floats = np.array([self._quads[gid].quad(canvas, node, filter) for gid in known]).take(kinds, axis=0)
        across, down = nudge(node.world_position, filter)
        quads[:, 0] += xs + across
        quads[:, 1] += ys + down
        if not by_foot:
            canvas.quads(quads)
            return
        feet = ys + np.array([self._feet[gid] for gid in known])[kinds]
        order = np.argsort(feet, kind="stable")
        levels, starts = np.unique(feet[order], return_index=True)
        for foot, batch in zip(levels.tolist(), np.split(quads[order], starts[1:]), strict=True):
            canvas.quads(batch, foot)

    def foot_at(self, point: Point) -> float | None:
        """The lowest foot among the tiles whose pictures' boxes hold a point, if any do."""
        feet = []
        for column, row, gid in self._seen((point[0] - 1, point[1] - 1, point[0] + 1, point[1] + 1)).T.tolist():
            (x, y), (left, top, right, bottom) = self._layout.anchor(column, row), self._quads[gid].bounds
            if left <= point[0] - x < right and top <= point[1] - y < bottom:
                feet.append(float(y + self._feet[gid]))
        return max(feet, default=None)

    def _seen(self, area: Area) -> Indices:
        """The cells whose pictures may be in an area: their columns, rows and gids, as the three rows of an array."""
        reach = self._reach
        left, top, right, bottom = area[0] - reach[2], area[1] - reach[3], area[2] - reach[0], area[3] - reach[1]
        columns, rows, gids = self._cells.filled(self._layout.span((left, top, right, bottom)))
        xs, ys = self._layout.anchor(columns, rows)
        return np.stack([columns, rows, gids]).compress((left < xs) & (xs < right) & (top < ys) & (ys < bottom), axis=1)
