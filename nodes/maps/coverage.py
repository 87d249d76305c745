"""Which cells of a map lie under the tiles and colliders of a layer that is offset, turned or scaled."""

import itertools
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from nodes.core.affine import IDENTITY, Affine, Point, bounds_of
from nodes.maps.cell_layout import CellLayout
from nodes.maps.cells import Cell, Cells, Gids, Span
from nodes.maps.collision.tile_shapes import TileShape, TileShapes
from nodes.maps.geometry import Geometry, rectangle, then
from reactor import vector_of

MARGIN = 0.5
"""In pixels. A collider that reaches no further into a cell does not cover it, since shapes are drawn with a mouse."""


def cells_under(layout: CellLayout, geometry: Geometry, within: Span) -> list[Cell]:
    """The cells that a geometry covers a part of. A line along the side of two cells covers both."""
    home, outline = layout.cell_at(geometry.middle), geometry.outline
    if geometry.closed and _is_within(layout, outline, home):
        return [home]
    import shapely

    near = layout.span(bounds_of(outline))
    left, top, right, bottom = *map(max, near[:2], within[:2]), *map(min, near[2:], within[2:])
    columns, rows = (each.ravel() for each in np.meshgrid(np.arange(left, right), np.arange(top, bottom)))
    is_area = geometry.closed and len(outline) > 2
    shape = shapely.make_valid((shapely.Polygon if is_area else shapely.LineString)(outline), method="structure")
    shapely.prepare(shape)
    anchors, whole = np.column_stack(layout.anchor(columns, rows))[:, None], shapely.Polygon(layout.outline)
    batches = np.array_split(anchors, len(anchors) // 10_000 + 1)  # since a polygon takes far more room than its points
    inner = whole.buffer(-min(MARGIN, layout.width / 8, layout.height / 8), join_style="mitre")
    for cell in (inner, whole) if is_area else (whole,):
        corners = shapely.get_coordinates(cell)
        covered = np.concatenate([shapely.intersects(shape, shapely.polygons(each + corners)) for each in batches])
        if covered.any():
            break
    return list(zip(columns[covered].tolist(), rows[covered].tolist(), strict=True))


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
        grown = rectangle(left + near[0], top + near[1], right + near[2], bottom + near[3])
        return layout.span(bounds_of(grown.mapped(after).points))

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
