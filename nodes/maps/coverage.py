"""Which cells of a map lie under the tiles and colliders of a layer that is offset, turned or scaled."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from nodes.core.affine import IDENTITY, Affine, Point, bounds_of
from nodes.core.polygons.rings import grown
from nodes.maps.cell_layout import CellLayout
from nodes.maps.cells import Cell, Cells, Gids, Span
from nodes.maps.collision.tile_shapes import TileShape, TileShapes
from nodes.maps.geometry import Geometry, rectangle, then
from reactor import vector_of
from render import Floats

MARGIN = 0.5
"""In pixels. A collider that reaches no further into a cell does not cover it, since shapes are drawn with a mouse."""


def cells_under(layout: CellLayout, geometry: Geometry, within: Span) -> list[Cell]:
    """The cells that a geometry covers a part of. A line along the side of two cells covers both."""
    home, outline = layout.cell_at(geometry.middle), geometry.outline
    if geometry.closed and _is_within(layout, outline, home):
        return [home]
    near = layout.span(bounds_of(outline))
    left, top, right, bottom = *map(max, near[:2], within[:2]), *map(min, near[2:], within[2:])
    columns, rows = (each.ravel() for each in np.meshgrid(np.arange(left, right), np.arange(top, bottom)))
    is_area = geometry.closed and len(outline) > 2
    anchors = np.column_stack(layout.anchor(columns, rows)).astype(float)
    inner = grown(layout.outline, -min(MARGIN, layout.width / 8, layout.height / 8))
    for cell in (inner, layout.outline) if is_area else (layout.outline,):
        if (covered := _touched(np.array(cell), anchors, outline, is_area)).any():
            break
    return list(zip(columns[covered].tolist(), rows[covered].tolist(), strict=True))


def _touched(cell: Floats, anchors: Floats, outline: Sequence[Point], is_area: bool) -> NDArray[np.bool_]:
    """Which copies of a convex cell, one at each anchor, a line or a polygon touches."""
    order = np.argsort(anchors[:, 1], kind="stable")
    xs, ys = anchors[order].T
    touched, winding = np.zeros(len(order), bool), np.zeros(len(order), int)
    (inside_x, inside_y), ways = cell[0], (cell - np.roll(cell, 1, axis=0)).tolist()
    for a, b in itertools.pairwise([*outline, *outline[:is_area]]):
        top, bottom = min(a[1], b[1]) - cell[:, 1].max(), max(a[1], b[1]) - cell[:, 1].min()
        near = slice(ys.searchsorted(top), ys.searchsorted(bottom, "right"))
        x, y, meets = xs[near], ys[near], np.True_
        # Two convex shapes meet unless a line along a side of one parts them.
        for across, down in [(b[0] - a[0], b[1] - a[1]), *ways]:
            ends, corners = [across * q - down * p for p, q in (a, b)], across * cell[:, 1] - down * cell[:, 0]
            shifts = across * y - down * x
            meets = meets & (shifts + corners.min() <= max(ends)) & (shifts + corners.max() >= min(ends))
        touched[near] |= meets
        # A cell that no side touches is inside if any of its corners is.
        aside = (b[0] - a[0]) * (y + inside_y - a[1]) - (b[1] - a[1]) * (x + inside_x - a[0])
        crosses = ((a[1] <= y + inside_y) != (b[1] <= y + inside_y)) & ((aside > 0) == (b[1] > a[1]))
        winding[near] += crosses * (1 if b[1] > a[1] else -1)
    touched[order] = touched | (is_area & (winding != 0))
    return touched


def _is_within(layout: CellLayout, points: Iterable[Point], cell: Cell) -> bool:
    center = layout.center(cell)
    return all(layout.cell_at(vector_of(*point).move_toward(center, MARGIN).to_tuple()) == cell for point in points)


class Coverage:
    """A tile layer as it lies on the cells of `whole`. `to` takes the layer's points to the points of those cells."""

    def __init__(self, cells: Cells, shapes: TileShapes, to: Affine, whole: Span) -> None:
        self.cells, self.shapes = cells, shapes
        self._layout, self._to = shapes.layout, to
        # A shift is the same for every second cell, even where rows are staggered. Any other transform is not.
        self._period = 2 if to[:4] == IDENTITY[:4] else None
        self._footprints: dict[tuple[TileShape, Cell], list[Cell]] = {}
        self._is_aligned, self._shapes_seen = to == IDENTITY, 0
        # A bound on a footprint, so that a vast shape costs no more than one as large as the map.
        side = 2 * max(whole[2] - whole[0], whole[3] - whole[1], 32)
        x, y = self._layout.cell_at(to.point((0, 0))) if self._period else whole[:2]
        self._limit = x - side, y - side, x + side, y + side

    def is_aligned(self) -> bool:
        """Whether each tile, with its solid colliders, bears on its own cell alone."""
        if self._is_aligned and self._shapes_seen != len(self.shapes.known):
            solid = [shape for shape in self.shapes.known.values() if shape.settings.blocks]
            self._is_aligned = all(self._footprint(shape, (0, 0)) == [(0, 0)] for shape in solid)
            self._shapes_seen = len(self.shapes.known)
        return self._is_aligned

    def gids(self, span: Span) -> Gids:
        """The tile under the middle of each cell."""
        left, top, right, bottom = span
        if self._to == IDENTITY:
            return self.cells.read(span)
        gids = np.zeros((bottom - top, right - left), np.uint32)
        if not self._to.determinant:
            return gids
        for y, x in itertools.product(*(range(min(side, self._period or side)) for side in gids.shape)):
            column, row = self._layout.cell_at(self._to.inverse_point(self._layout.center((left + x, top + y))))
            if self._period is None:
                gids[y, x] = self.cells.get((column, row))
            else:
                shifted = column, row, column + right - left - x, row + bottom - top - y
                gids[y::2, x::2] = self.cells.read(shifted)[::2, ::2]
        return gids

    def walls(self, span: Span) -> NDArray[np.bool_]:
        """Which cells a collider covers that is neither a trigger nor one-way."""
        if self.is_aligned():
            return self.shapes.palette.values(self.cells.read(span), self.shapes.blocks, False)
        left, top, right, bottom = span
        walls = np.zeros((bottom - top, right - left), bool)
        if not (self.shapes.known and walls.size and self._to.determinant):
            return walls
        columns, rows, gids = self.cells.filled(self._around(span, self._to.inverse(), IDENTITY, -1))
        kinds = np.arange(len(gids)) if self._period is None else 4 * gids.astype(np.int64) + columns % 2 * 2 + rows % 2
        order = np.argsort(kinds, kind="stable")
        for alike in np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1) if len(order) else ():
            x, y = int(columns[alike[0]]), int(rows[alike[0]])
            model = (x, y) if self._period is None else (x % 2, y % 2)
            solid = (shape for shape in self.shapes.of(int(gids[alike[0]])) if shape.settings.blocks)
            for column, row in {cell for shape in solid for cell in self._footprint(shape, model)}:
                xs, ys = columns[alike] + (column - model[0] - left), rows[alike] + (row - model[1] - top)
                inside = (xs >= 0) & (xs < right - left) & (ys >= 0) & (ys < bottom - top)
                walls[ys[inside], xs[inside]] = True
        return walls

    def reach(self, span: Span) -> Span:
        """A span that holds every cell on which the layer's tiles in `span` have an effect."""
        return span if self.is_aligned() else self._around(span, IDENTITY, self._to, 1)

    def _around(self, span: Span, before: Affine, after: Affine, sense: int) -> Span:
        """A span, grown between two transforms by as far as colliders stick out of their cells."""
        layout = self._layout
        left, top, right, bottom = bounds_of(rectangle(*layout.bounds(span)).mapped(before).points)
        x, y = (a - b for a, b in zip(layout.center((0, 0)), layout.anchor(0, 0), strict=True))
        points = [point for shape in self.shapes.known.values() for point in shape.geometry.outline]
        near = bounds_of([(0, 0), *((sense * (a - x), sense * (b - y)) for a, b in points)])
        wider = rectangle(left + near[0], top + near[1], right + near[2], bottom + near[3])
        return layout.span(bounds_of(wider.mapped(after).points))

    def _footprint(self, shape: TileShape, cell: Cell) -> list[Cell]:
        """The cells that a shape covers when its tile is in one of the layer's cells."""
        if (shape, cell) not in self._footprints:
            layout, (x, y) = self._layout, self._layout.anchor(*cell)
            geometry = shape.geometry.mapped(then(Affine(x=x, y=y), self._to))
            home = layout.cell_at(self._to.point(layout.center(cell)))
            # The tiles of diamonds and hexagons are often given boxes, which are meant for the one cell.
            cell_box, box = bounds_of(layout.corners(home)), bounds_of(geometry.outline)
            stays = all(cell_box[k] - MARGIN <= box[k] and box[k + 2] <= cell_box[k + 2] + MARGIN for k in (0, 1))
            self._footprints[shape, cell] = [home] if stays else cells_under(layout, geometry, self._limit)
        return self._footprints[shape, cell]
