"""Which cells of a map lie under the tiles and colliders of a layer that is offset, turned or scaled."""

import itertools
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from nodes.core.affine import IDENTITY, Affine, Point
from nodes.core.node import Node
from nodes.core.state import channel_values
from nodes.maps.cells import Gids
from nodes.maps.figures import Figure, bounds_of, rectangle, then
from nodes.maps.lattice import Cell, Lattice, Span
from nodes.maps.solids.merging import Stamp

if TYPE_CHECKING:
    from nodes.maps.tile_layer import TileLayer

MARGIN = 0.5
"""In pixels. A collider that reaches no further into a cell does not cover it, since shapes are drawn with a mouse."""


def placement(node: Node, map: Node) -> Affine:
    """From the coordinates of a node in a map to the map's, whatever the map's own place and scale."""
    to, above = IDENTITY, node
    while above is not map and above.parent is not None:
        to, above = then(to, IDENTITY.child(channel_values(above))), above.parent
    return Affine(*(round(value, 9) + 0.0 for value in to))


def is_counted(node: Node, map: Node) -> bool:
    """Whether a node is part of its map's arrays and grids, which it is while it and those above it are enabled."""
    above: Node | None = node
    while above is not None and above is not map and above.enabled:
        above = above.parent
    return node.alive and (above is None or above is map)


def cells_under(lattice: Lattice, figure: Figure, within: Span | None = None) -> list[Cell]:
    """The cells that a figure covers a part of. A line along the side of two cells covers both."""
    home = lattice.cell_at(figure.middle)
    if figure.closed and _is_within(lattice, figure.outline, home):
        return [home]
    import shapely

    left, top, right, bottom = lattice.span(bounds_of(figure.outline))
    if within is not None:
        left, top, right, bottom = *map(max, (left, top), within[:2]), *map(min, (right, bottom), within[2:])
    columns, rows = (each.ravel() for each in np.meshgrid(np.arange(left, right), np.arange(top, bottom)))
    is_area = figure.closed and len(figure.outline) > 2
    shape = shapely.make_valid((shapely.Polygon if is_area else shapely.LineString)(figure.outline), method="structure")
    shapely.prepare(shape)
    anchors, whole = np.column_stack(lattice.anchor(columns, rows))[:, None], shapely.Polygon(lattice.outline)
    batches = np.array_split(anchors, len(anchors) // 10_000 + 1)  # since a polygon takes far more room than its points
    inner = whole.buffer(-min(MARGIN, lattice.width / 8, lattice.height / 8), join_style="mitre")
    for cell in (inner, whole) if is_area else (whole,):
        corners = shapely.get_coordinates(cell)
        covered = np.concatenate([shapely.intersects(shape, shapely.polygons(each + corners)) for each in batches])
        if covered.any():
            break
    return list(zip(columns[covered].tolist(), rows[covered].tolist(), strict=True))


def _is_within(lattice: Lattice, points: Iterable[Point], cell: Cell) -> bool:
    center = complex(*lattice.center(cell))
    spokes = (complex(*point) - center for point in points)
    pulled = (center + spoke * max(0, 1 - MARGIN / max(abs(spoke), MARGIN)) for spoke in spokes)
    return all(lattice.cell_at((point.real, point.imag)) == cell for point in pulled)


class Coverage:
    """A tile layer as it lies on the cells of its map. `to` takes the layer's points to those of the cells."""

    def __init__(self, layer: "TileLayer", to: Affine) -> None:
        self._layer, self._lattice, self._to = layer, layer._lattice_, to
        # A shift is the same for every second cell, even where rows are staggered. Any other transform is not.
        self._period = 2 if to[:4] == IDENTITY[:4] else None
        self._footprints: dict[tuple[Stamp, Cell], list[Cell]] = {}

    def gids(self, span: Span) -> Gids:
        """The tile under the middle of each cell."""
        cells, (left, top, right, bottom) = self._layer._cells_, span
        if self._to == IDENTITY:
            return cells.read(span)
        gids = np.zeros((bottom - top, right - left), np.uint32)
        if not self._to.determinant:
            return gids
        for y, x in itertools.product(*(range(min(side, self._period or side)) for side in gids.shape)):
            column, row = self._lattice.cell_at(self._to.inverse_point(self._lattice.center((left + x, top + y))))
            if self._period is None:
                gids[y, x] = cells.get((column, row))
            else:
                shifted = column, row, column + right - left - x, row + bottom - top - y
                gids[y::2, x::2] = cells.read(shifted)[::2, ::2]
        return gids

    def walls(self, span: Span) -> NDArray[np.bool_]:
        """Which cells a collider covers that is neither a trigger nor one-way."""
        layer, (left, top, right, bottom) = self._layer, span
        solid = [stamp for stamp in layer._stamps_.known if stamp.surface.blocks]
        if self._to == IDENTITY and all(self._footprint(stamp, (0, 0)) == [(0, 0)] for stamp in solid):
            return layer._looked_up_(layer._blocks_, False, layer._cells_.read(span))
        walls = np.zeros((bottom - top, right - left), bool)
        if not (solid and walls.size and self._to.determinant):
            return walls
        columns, rows, gids = layer._cells_.filled(self._around(span, self._to.inverse(), IDENTITY, -1))
        kinds = np.arange(len(gids)) if self._period is None else 4 * gids.astype(np.int64) + columns % 2 * 2 + rows % 2
        order = np.argsort(kinds, kind="stable")
        for alike in np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1) if len(order) else ():
            x, y = int(columns[alike[0]]), int(rows[alike[0]])
            model = (x, y) if self._period is None else (x % 2, y % 2)
            stamps = (stamp for stamp in layer._stamps_.of(int(gids[alike[0]])) if stamp.surface.blocks)
            for column, row in {cell for stamp in stamps for cell in self._footprint(stamp, model)}:
                xs, ys = columns[alike] + (column - model[0] - left), rows[alike] + (row - model[1] - top)
                inside = (xs >= 0) & (xs < right - left) & (ys >= 0) & (ys < bottom - top)
                walls[ys[inside], xs[inside]] = True
        return walls

    def reach(self, span: Span) -> Span:
        """Holds every cell on which the layer's tiles in `span` have an effect."""
        return self._around(span, IDENTITY, self._to, 1)

    def _around(self, span: Span, before: Affine, after: Affine, sense: int) -> Span:
        """A span, grown between two transforms by as far as colliders stick out of their cells."""
        lattice = self._lattice
        left, top, right, bottom = bounds_of(rectangle(*lattice.bounds(span)).mapped(before).points)
        x, y = (a - b for a, b in zip(lattice.center((0, 0)), lattice.anchor(0, 0), strict=True))
        points = [point for stamp in self._layer._stamps_.known for point in stamp.figure.outline]
        near = bounds_of([(0, 0), *((sense * (a - x), sense * (b - y)) for a, b in points)])
        grown = rectangle(left + near[0], top + near[1], right + near[2], bottom + near[3])
        return lattice.span(bounds_of(grown.mapped(after).points))

    def _footprint(self, stamp: Stamp, cell: Cell) -> list[Cell]:
        if (stamp, cell) not in self._footprints:
            lattice, (x, y) = self._lattice, self._lattice.anchor(*cell)
            figure = stamp.figure.mapped(then(Affine(x=x, y=y), self._to))
            home = lattice.cell_at(self._to.point(lattice.center(cell)))
            # The tiles of diamonds and hexagons are often given boxes, which are meant for the one cell.
            cell_box, box = bounds_of(lattice.corners(home)), bounds_of(figure.outline)
            stays = all(cell_box[k] - MARGIN <= box[k] and box[k + 2] <= cell_box[k + 2] + MARGIN for k in (0, 1))
            self._footprints[stamp, cell] = [home] if stays else cells_under(lattice, figure, self._limit())
        return self._footprints[stamp, cell]

    def _limit(self) -> Span:
        """A bound on a footprint, so that a vast shape costs no more than one as large as the map."""
        left, top, right, bottom = self._layer.map._span_
        side = 2 * max(right - left, bottom - top, 32)
        x, y = self._lattice.cell_at(self._to.point((0, 0))) if self._period else (left, top)
        return x - side, y - side, x + side, y + side
