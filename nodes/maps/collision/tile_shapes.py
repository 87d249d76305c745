"""The collision shapes of a layer's tiles, and how the shapes of neighbouring cells merge."""

import functools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nodes.core.affine import Affine, Point
from nodes.maps.cell_layout import CellLayout
from nodes.maps.cells import BLOCK, Cell, Gids, Span, distinct
from nodes.maps.collision.settings import ColliderSettings, flag, settings_of
from nodes.maps.geometry import Geometry, convex_parts, rectangle
from nodes.maps.map_data import within
from nodes.maps.tiles import Tile, TilePalette

Mask = NDArray[np.bool_]
Spans = tuple[Span, ...]
"""The cells of one collider."""

MOST_CORNERS = 100_000
"""The corners of the shapes of one layer's tiles, which are slow to cut into convex parts. Rectangles do not count."""


class TileShape:
    """One collision shape, which any number of a layer's tiles may have. `geometry` is from a cell's anchor."""

    def __init__(self, layout: CellLayout, geometry: Geometry, settings: ColliderSettings) -> None:
        self.layout, self.geometry, self.settings = layout, geometry, settings
        self.box = None if layout.basis is None else geometry.mapped(layout.basis.inverse()).box
        """Its bounds in the cell's own unit square, if it is a rectangle there."""
        self._joins_across = self._joins_down = False
        if layout.basis is not None and self.box is not None:
            # One-way platforms behind one another each have to catch what comes from between them.
            facing_x, facing_y = layout.basis.inverse_direction(settings.options.get("one_way", (0, 0)))
            self._joins_across = self.box[2] - self.box[0] >= 1 and not facing_x
            self._joins_down = self.box[3] - self.box[1] >= 1 and not facing_y
        self._centered = functools.cache(self._center)

    def merged(self, mask: Mask, block: Cell) -> list[Span]:
        """Rectangles that cover a block's mask: runs along rows, so that floors are whole, stacked where they match."""
        if self._joins_across:
            rows, edges = np.nonzero(np.diff(mask, prepend=False, append=False))
            rows, lefts, rights = rows[::2], edges[::2], edges[1::2]
        else:
            rows, lefts = np.nonzero(mask)
            rights = lefts + 1
        tops, bottoms = rows, rows + 1
        if self._joins_down and len(rows):
            order = np.lexsort((rows, rights, lefts))
            rows, lefts, rights = rows[order], lefts[order], rights[order]
            goes_on = (np.diff(rows) == 1) & (np.diff(lefts) == 0) & (np.diff(rights) == 0)
            firsts, lasts = np.append(True, ~goes_on), np.append(~goes_on, True)
            lefts, tops, rights, bottoms = lefts[firsts], rows[firsts], rights[firsts], rows[lasts] + 1
        spans = np.column_stack([lefts, tops, rights, bottoms]) + np.array(block * 2) * BLOCK
        return list(map(tuple, spans.tolist()))

    def grouped(self, spans: list[Span]) -> list[Spans]:
        """The rectangles of each collider. A trigger has all that hang together, so that it is entered once.

        A solid collider is one rectangle, so that meeting a wall is a new contact for a body on the floor.
        """
        if not (self._joins_down and "trigger" in self.settings.options):
            return [(span,) for span in spans]
        groups = {span: [span] for span in spans}
        by_top: dict[int, list[Span]] = {}
        for span in spans:
            by_top.setdefault(span[1], []).append(span)
        for upper in spans:
            for lower in by_top.get(upper[3], ()):
                if lower[0] < upper[2] and upper[0] < lower[2] and groups[lower] is not groups[upper]:
                    smaller, larger = sorted((groups[lower], groups[upper]), key=len)
                    larger += smaller
                    groups.update(dict.fromkeys(smaller, larger))
        return [tuple(sorted(group)) for span, group in groups.items() if span == group[0]]

    def geometries(self, spans: Spans, origin: Point = (0.0, 0.0)) -> tuple[Geometry, ...]:
        """A geometry for each rectangle of cells, measured from a point of the layer."""
        placed = []
        for left, top, right, bottom in spans:
            x, y = self.layout.anchor(left, top)
            placed.append(self._joined(right - left, bottom - top).mapped(Affine(x=x - origin[0], y=y - origin[1])))
        return tuple(placed)

    def placed(self, spans: Spans) -> tuple[tuple[Geometry, ...], Point]:
        """A collider's geometries, and its position in the layer, which is the middle of the first."""
        left, top, right, bottom = spans[0]
        (alone, (across, down)), (x, y) = self._centered(right - left, bottom - top), self.layout.anchor(left, top)
        position = x + across, y + down
        return alone if len(spans) == 1 else self.geometries(spans, position), position

    def cell_near(self, spans: Spans, point: Point) -> Cell:
        """The cell of a collider whose shape is nearest to a point of the layer."""

        def nearest(span: Span) -> tuple[float, Cell]:
            (left, top, right, bottom), box, basis = span, self.box, self.layout.basis
            x, y = self.layout.anchor(left, top)
            if box is None or basis is None:
                return math.dist(self.geometry.middle, (point[0] - x, point[1] - y)), (left, top)
            u, v = basis.inverse_point((point[0] - x, point[1] - y))
            column = min(max(math.floor(u - (box[0] + box[2] - 1) / 2), 0), right - left - 1)
            row = min(max(math.floor(v - (box[1] + box[3] - 1) / 2), 0), bottom - top - 1)
            gap = max(box[0] + column - u, u - box[2] - column, 0), max(box[1] + row - v, v - box[3] - row, 0)
            return math.hypot(*gap), (left + column, top + row)

        return min(map(nearest, spans))[1]

    def _joined(self, columns: int, rows: int) -> Geometry:
        """The shapes of so many cells as one, from the anchor of the first cell."""
        if self.box is None or self.layout.basis is None:
            return self.geometry
        left, top, right, bottom = self.box
        return rectangle(left, top, right + columns - 1, bottom + rows - 1).mapped(self.layout.basis)

    def _center(self, columns: int, rows: int) -> tuple[tuple[Geometry], Point]:
        x, y = (joined := self._joined(columns, rows)).middle
        return (joined.mapped(Affine(x=-x, y=-y)),), (x, y)


class TileShapes:
    """The shapes of a layer's tiles by gid. Equal shapes are the same object, which lets different tiles merge.

    `solid` is True if a tile with no shapes fills its cell, and False if the layer has no colliders at all.
    """

    def __init__(self, layout: CellLayout, palette: TilePalette, properties: Mapping[str, Any], solid: bool | None):
        self.layout, self.palette, self.solid = layout, palette, solid
        self.known: dict[object, TileShape] = {}
        """Its values are the shapes of every tile that the layer has had."""
        self._properties, self._corners = properties, 0
        self.of = functools.cache(self._read)

    def blocks(self, tile: Tile) -> bool:
        """Whether a tile has a collider that is neither a trigger nor one-way."""
        return any(shape.settings.blocks for shape in self.of(tile.gid | tile.flags))

    def masks(self, block: Gids) -> dict[TileShape, Mask]:
        """For each shape in a block, which cells have it."""
        gids: dict[TileShape, list[int]] = {}
        for gid in distinct(block):
            for shape in self.of(gid):
                gids.setdefault(shape, []).append(gid)
        return {shape: block == own[0] if len(own) == 1 else np.isin(block, own) for shape, own in gids.items()}

    def mask(self, block: Gids, shape: TileShape) -> Mask:
        return np.isin(block, [gid for gid in distinct(block) if shape in self.of(gid)])

    def _read(self, gid: int) -> tuple[TileShape, ...]:
        tile, layout = self.palette.tile(gid), self.layout
        inherited = {**tile.tileset.properties, **tile.properties}
        if self.solid is False or (solid := flag(inherited, "solid")) is False:
            return ()
        placement, shapes = tile._placement(layout.box_of(tile), layout.is_hexagonal), {}
        with within(f'tile {tile.id} of the tileset "{tile.tileset.name}"'):
            corners = self._corners + sum(len(each.points) for each, _, _ in tile._info.shapes if each.box is None)
            if corners > MOST_CORNERS:
                raise ValueError(f"the shapes of the layer's tiles are past the limit of {MOST_CORNERS:,} corners")
            whole_cell = [(Geometry(layout.outline), dict[str, Any]())] if solid or self.solid else []
            for geometry, own in tile._shapes(placement) or whole_cell:
                if flag(own, "solid") is not False and convex_parts(geometry):
                    settings = settings_of(tile.class_name, {**self._properties, **inherited, **own}, placement)
                    shape = TileShape(layout, geometry, settings)
                    shapes[self.known.setdefault((shape.box or geometry, settings), shape)] = True
        self._corners = corners
        return tuple(shapes)
