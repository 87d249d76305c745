"""The outline of a layer's solid colliders taken together, as rings and as the edges that cast shadows."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from nodes.core.affine import bounds_of
from nodes.core.polygons.rings import Path, boundary, filled, joined, loops, simplified, union
from nodes.core.polygons.sweep import Exact, off_grid, on_grid, sides
from nodes.maps.cells import Cell
from nodes.maps.geometry import Geometry
from reactor import Signal
from render import Floats, Sector, edge_quads, in_sectors, sectors_of

_SCALE = 2**10
"""Points are rounded to this many parts of a pixel, so that sides that should meet do."""


@dataclass(eq=False, frozen=True)
class SolidBlock:
    """What is solid in one block of a layer. It stays the same object while the block stays as it is."""

    geometries: tuple[Geometry, ...]

    @functools.cached_property
    def extent(self) -> float:
        """The longer side of its bounds."""
        left, top, right, bottom = bounds_of(point for each in self.geometries for point in each.outline)
        return max(right - left, bottom - top)


class _Square(NamedTuple):
    """The outline within one square of a grid."""

    geometries: list[Geometry]
    """Those that touch the square, from which the rest is made."""
    rings: list[Floats]
    paths: list[Path]
    """The stretches of rings that go on in other squares, or that touch another ring."""


class OutlineCache:
    """Finds the outline in each square of a grid by itself, and keeps that until what touches the square changes."""

    def __init__(self) -> None:
        self._side = 0
        self._sorted: dict[SolidBlock, dict[Cell, list[Geometry]]] = {}
        self._squares: dict[Cell, _Square] = {}
        self._linked: dict[tuple[int, ...], tuple[list[Path], Floats]] = {}
        """The rings that are made of paths, by the ids of those, which each entry keeps alive."""

    def rings(self, blocks: Iterable[SolidBlock]) -> list[Floats]:
        solid = [block for block in blocks if block.geometries]
        # A square is about half as wide as a block, whatever the size of the tiles.
        if (side := 1 << max(math.frexp(max((block.extent for block in solid), default=0))[1] - 2, 0)) != self._side:
            self._side, self._sorted, self._squares = side, {}, {}
        self._sorted = {block: self._sorted.get(block) or self._by_square(block) for block in solid}
        touching: dict[Cell, list[Geometry]] = {}
        for key, geometries in (entry for entries in self._sorted.values() for entry in entries.items()):
            touching.setdefault(key, []).extend(geometries)
        self._squares = {key: self._square(key, touching[key]) for key in sorted(touching)}
        before, self._linked = self._linked, {}
        for loop in loops([path for square in self._squares.values() for path in square.paths]):
            ids = tuple(map(id, loop))
            self._linked[ids] = before.get(ids) or (loop, _ring(joined(loop)))
        rings = [ring for square in self._squares.values() for ring in square.rings]
        return [ring.copy() for ring in (*rings, *(ring for _, ring in self._linked.values())) if len(ring)]

    def _by_square(self, block: SolidBlock) -> dict[Cell, list[Geometry]]:
        found: dict[Cell, list[Geometry]] = {}
        for geometry in filter(_is_area, block.geometries):
            left, top, right, bottom = (round(each * _SCALE) for each in bounds_of(geometry.outline))
            side = self._side * _SCALE
            columns, rows = (range((a - 1) // side, b // side + 1) for a, b in ((left, right), (top, bottom)))
            for key in itertools.product(columns, rows):
                found.setdefault(key, []).append(geometry)
        return found

    def _square(self, key: Cell, geometries: list[Geometry]) -> _Square:
        if (known := self._squares.get(key)) is not None and known.geometries == geometries:
            return known
        left, top, right, bottom = ((each + step) * self._side * _SCALE for step in (0, 1) for each in key)
        # The square's own sides weigh nothing, and only cut the edges that leave it.
        segments = [(a, b, 0) for a, b, _ in sides([(left, top), (right, top), (right, bottom), (left, bottom)])]
        segments += [segment for geometry in geometries for segment in filled(on_grid(geometry.outline, _SCALE))]
        edges = [
            (a, b)
            for a, b in boundary(segments)
            if 2 * left <= a[0] + b[0] < 2 * right and 2 * top <= a[1] + b[1] < 2 * bottom
        ]
        square = _Square(geometries, [], [])
        for path in _paths(edges, lambda point: left < point[0] < right and top < point[1] < bottom):
            if path[0] == path[-1]:
                square.rings.append(_ring(path[:-1]))
            else:
                square.paths.append(path)
        return square


def _paths(edges: list[tuple[Exact, Exact]], is_inside: Callable[[Exact], bool]) -> Iterator[list[Exact]]:
    """Join edges at the points inside a square that only two of them share."""
    counts = Counter(start for start, _ in edges)
    following = {start: end for start, end in edges if counts[start] == 1 and is_inside(start)}
    for start, end in sorted(edges, key=lambda edge: edge[0] in following):
        if counts[start] > 1 or not is_inside(start) or start in following:
            following.pop(start, None)
            path = [start, end]
            while point := following.pop(path[-1], None):
                path.append(point)
            yield path


def _ring(points: Iterable[Exact]) -> Floats:
    return np.array(simplified(off_grid(points, _SCALE), 1 / _SCALE))


def _is_area(geometry: Geometry) -> bool:
    return geometry.closed and len(geometry.outline) > 2


class TileShadowEdges:
    """The edges that a map or a layer lends to an occluder. They are worked out again only where tiles change."""

    def __init__(
        self, solid_blocks: Callable[[], list[SolidBlock]], changed: Signal[Any], occluder_id: int, inside_lit: bool
    ) -> None:
        self.changed = changed
        self._solid_blocks, self._occluder_id, self._inside_lit = solid_blocks, occluder_id, inside_lit
        self._blocks: dict[SolidBlock, None] = {}
        self._geometries: dict[Sector, Counter[Geometry]] = {}
        """The geometries that touch each sector, counted, since two layers may have the same one."""
        self._quads: dict[Sector, Floats] = {}

    def quads(self) -> list[Floats]:
        """The quads of each sector, as the tiles are now."""
        before, self._blocks = self._blocks, dict.fromkeys(self._solid_blocks())
        changes = Counter(geometry for block in self._blocks if block not in before for geometry in block.geometries)
        changes.subtract(geometry for block in before if block not in self._blocks for geometry in block.geometries)
        stale: dict[Sector, None] = {}
        for geometry, count in changes.items():
            for sector in itertools.product(*sectors_of(bounds_of(geometry.outline))) if count else ():
                self._geometries.setdefault(sector, Counter())[geometry] += count
                stale[sector] = None
        for sector in stale:
            self._geometries[sector] = +self._geometries[sector]
            self._quads.pop(sector, None)
        near = dict.fromkeys(geometry for sector in stale for geometry in self._geometries[sector])
        rings = list(map(np.array, union([each.outline for each in near if _is_area(each)], _SCALE, 1 / _SCALE)))
        fresh = in_sectors(edge_quads(rings, [], self._occluder_id, self._inside_lit))
        self._quads |= {sector: quads for sector, quads in fresh.items() if sector in stale}
        return [self._quads[sector] for sector in sorted(self._quads)]
