"""The collision shapes of a layer's tiles, and how those of neighbouring cells merge."""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nodes.core.affine import IDENTITY, Affine, Area, Point
from nodes.maps.cells import BLOCK, Gids, distinct
from nodes.maps.figures import Figure, rectangle, shape_of
from nodes.maps.lattice import Cell, Lattice, Span
from nodes.maps.plan import within
from nodes.maps.solids.surfaces import Surface, flag, surface_of
from nodes.maps.tiles import Palette

Mask = NDArray[np.bool_]


@dataclass(eq=False)
class Stamp:
    """One collision shape, which any number of tiles may have. Equal ones are the same object."""

    figure: Figure
    """From a cell's anchor."""
    surface: Surface
    box: Area | None = None
    """In the cell's own unit square, if it is a rectangle there."""
    across: bool = False
    down: bool = False
    """Whether it joins up with the same in the next column, and in the next row."""


class Stamps:
    """`solid` is True if a tile with no shapes fills its cell, and False if the layer has no colliders at all."""

    def __init__(self, lattice: Lattice, palette: Palette, properties: Mapping[str, Any], solid: bool | None) -> None:
        self.lattice = lattice
        self._palette = palette
        self._properties = properties
        self._solid = solid
        self._known: dict[tuple[Figure, Surface], Stamp] = {}
        self._by_gid: dict[int, tuple[Stamp, ...]] = {}
        self._centered = functools.lru_cache(maxsize=4096)(self._center)

    def of(self, gid: int) -> tuple[Stamp, ...]:
        if gid not in self._by_gid:
            self._by_gid[gid] = () if self._solid is False else tuple(dict.fromkeys(self._of(gid)))
        return self._by_gid[gid]

    @property
    def known(self) -> list[Stamp]:
        """Those of every tile that the layer has had."""
        return list(self._known.values())

    def masks(self, block: Gids) -> dict[Stamp, Mask]:
        """Which cells of a block have each."""
        gids: dict[Stamp, list[int]] = {}
        for gid in distinct(block):
            for stamp in self.of(gid):
                gids.setdefault(stamp, []).append(gid)
        return {stamp: block == own[0] if len(own) == 1 else np.isin(block, own) for stamp, own in gids.items()}

    def mask(self, block: Gids, stamp: Stamp) -> Mask:
        return np.isin(block, [gid for gid in distinct(block) if stamp in self.of(gid)])

    def figure(self, stamp: Stamp, span: Span, origin: Point = (0.0, 0.0)) -> Figure:
        """The shapes of a rectangle of cells as one figure, from a point of the layer."""
        left, top, right, bottom = span
        x, y = self.lattice.anchor(left, top)
        return self._joined(stamp, right - left, bottom - top).mapped(Affine(x=x - origin[0], y=y - origin[1]))

    def placed(self, stamp: Stamp, spans: tuple[Span, ...]) -> tuple[tuple[Figure, ...], Point]:
        """A collider's figures, and the position in the layer that they are measured from: the first one's middle."""
        left, top, right, bottom = spans[0]
        figures, (across, down) = self._centered(stamp, right - left, bottom - top)
        x, y = self.lattice.anchor(left, top)
        position = x + across, y + down
        return figures if len(spans) == 1 else tuple(self.figure(stamp, span, position) for span in spans), position

    def cell_near(self, stamp: Stamp, spans: tuple[Span, ...], point: Point) -> Cell:
        """The cell of a collider whose shape is nearest to a point of the layer."""
        lattice, box = self.lattice, stamp.box

        def nearest(span: Span) -> tuple[float, Cell]:
            left, top, right, bottom = span
            x, y = lattice.anchor(left, top)
            if box is None or lattice.basis is None:
                middle = stamp.figure.middle
                return math.dist((x + middle[0], y + middle[1]), point), (left, top)
            u, v = lattice.basis.inverse_point((point[0] - x, point[1] - y))
            column = min(max(math.floor(u - (box[0] + box[2] - 1) / 2), 0), right - left - 1)
            row = min(max(math.floor(v - (box[1] + box[3] - 1) / 2), 0), bottom - top - 1)
            gap = max(box[0] + column - u, u - box[2] - column, 0), max(box[1] + row - v, v - box[3] - row, 0)
            return math.hypot(*gap), (left + column, top + row)

        return min(map(nearest, spans))[1]

    def _joined(self, stamp: Stamp, columns: int, rows: int) -> Figure:
        """The shapes of so many cells as one figure, from the anchor of the first cell."""
        if stamp.box is None or self.lattice.basis is None:
            return stamp.figure
        left, top, right, bottom = stamp.box
        return rectangle(left, top, right + columns - 1, bottom + rows - 1).mapped(self.lattice.basis)

    def _center(self, stamp: Stamp, columns: int, rows: int) -> tuple[tuple[Figure], Point]:
        figure = self._joined(stamp, columns, rows)
        x, y = figure.middle
        return (figure.mapped(Affine(x=-x, y=-y)),), (x, y)

    def _of(self, gid: int) -> list[Stamp]:
        tile, lattice = self._palette.tile(gid), self.lattice
        placement = tile._placement(lattice.box_of(tile), lattice.orientation == "hexagonal")
        shared = {**self._properties, **tile.tileset.properties, **tile.properties}
        shapes = tile._shapes(placement)
        solid = flag({**tile.tileset.properties, **tile.properties}, "solid")
        if not shapes and (solid or self._solid):
            shapes = [(Figure(lattice.outline), {})]
        with within(f'tile {tile.id} of the tileset "{tile.tileset.name}"'):
            return [
                self._stamp(figure, surface_of(tile.class_name, shared | own, placement))
                for figure, own in shapes
                if solid is not False and flag(own, "solid") is not False and shape_of((figure,), IDENTITY) is not None
            ]

    def _stamp(self, figure: Figure, surface: Surface) -> Stamp:
        basis = self.lattice.basis
        if basis is None or (box := figure.mapped(basis.inverse()).box) is None:
            return self._known.setdefault((figure, surface), Stamp(figure, surface))
        left, top, right, bottom = box
        # One-way platforms behind one another each have to catch what comes from between them.
        facing_x, facing_y = basis.inverse_direction(surface.option("one_way") or (0, 0))
        stamp = Stamp(figure, surface, box, right - left >= 1 and not facing_x, bottom - top >= 1 and not facing_y)
        return self._known.setdefault((rectangle(*box), surface), stamp)


def merged(mask: Mask, stamp: Stamp, key: Cell) -> list[Span]:
    """Rectangles that cover a block's mask: runs along the rows, so that floors are whole, stacked where they match."""
    if stamp.across:
        rows, edges = np.nonzero(np.diff(mask, prepend=False, append=False))
        rows, lefts, rights = rows[::2], edges[::2], edges[1::2]
    else:
        rows, lefts = np.nonzero(mask)
        rights = lefts + 1
    tops, bottoms = rows, rows + 1
    if stamp.down and len(rows):
        order = np.lexsort((rows, rights, lefts))
        rows, lefts, rights = rows[order], lefts[order], rights[order]
        goes_on = (np.diff(rows) == 1) & (np.diff(lefts) == 0) & (np.diff(rights) == 0)
        firsts, lasts = np.append(True, ~goes_on), np.append(~goes_on, True)
        lefts, tops, rights, bottoms = lefts[firsts], rows[firsts], rights[firsts], rows[lasts] + 1
    spans = np.column_stack([lefts, tops, rights, bottoms]) + np.array(key * 2) * BLOCK
    return list(map(tuple, spans.tolist()))


def grouped(spans: list[Span], stamp: Stamp) -> list[tuple[Span, ...]]:
    """What each body is to have. A trigger is all that hangs together, so that it is entered once.

    A solid body is one rectangle, so that meeting a wall is a new contact for what is on the floor.
    """
    if not (stamp.down and stamp.surface.option("trigger")):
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
