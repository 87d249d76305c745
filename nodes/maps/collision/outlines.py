"""The outline of a layer's solid colliders taken together, as rings and as the edges that cast shadows."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nodes.core.affine import bounds_of
from nodes.maps.cells import Cell
from nodes.maps.geometry import Geometry
from reactor import Signal
from render import Floats, Sector, edge_quads, in_sectors, sectors_of

_GRID = 2.0**-10
"""Points are rounded to this many pixels, so that sides that should meet do."""

Polygons = NDArray[Any]


@dataclass(eq=False, frozen=True)
class SolidBlock:
    """What is solid in one block of a layer. It stays the same object while the block stays as it is."""

    key: Cell
    geometries: tuple[Geometry, ...]


class _Region(NamedTuple):
    """The separate solid areas of a square of blocks."""

    polygons: Polygons
    bounds: Floats
    rings: NDArray[Any]
    """A list of rings for each polygon, which is empty until they have been asked for."""


class OutlineCache:
    """Joins blocks four at a time into ever larger squares, and keeps each until a block in it changes."""

    def __init__(self) -> None:
        self._regions: dict[tuple[SolidBlock, ...], _Region] = {}

    def rings(self, blocks: Iterable[SolidBlock]) -> list[Floats]:
        solid = tuple(block for block in blocks if block.geometries)
        present = set(solid)
        self._regions = {key: region for key, region in self._regions.items() if present.issuperset(key)}
        if not solid:
            return []
        whole = self._region(solid)
        fresh = [index for index, rings in enumerate(whole.rings) if not rings]
        for known, rings in zip(whole.rings[fresh], _rings(whole.polygons[fresh]), strict=True):
            known += rings  # in place, since the smaller squares share the list
        return [ring.copy() for rings in whole.rings for ring in rings]

    def _region(self, blocks: tuple[SolidBlock, ...]) -> _Region:
        if blocks not in self._regions:
            keys = np.array([block.key for block in blocks])
            keys -= keys.min(axis=0)
            if level := int(keys.max()).bit_length():
                quarters: dict[int, list[SolidBlock]] = {}
                for block, quarter in zip(blocks, ((keys >> (level - 1)) * (1, 2)).sum(axis=1).tolist(), strict=True):
                    quarters.setdefault(quarter, []).append(block)
                self._regions[blocks] = _joined([self._region(tuple(each)) for each in quarters.values()])
            else:
                self._regions[blocks] = _united(_polygons(each for block in blocks for each in block.geometries))
        return self._regions[blocks]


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
        rings = [ring for each in _rings(_united(_polygons(near)).polygons) for ring in each]
        fresh = in_sectors(edge_quads(rings, [], self._occluder_id, self._inside_lit))
        self._quads |= {sector: quads for sector, quads in fresh.items() if sector in stale}
        return [self._quads[sector] for sector in sorted(self._quads)]


def _polygons(geometries: Iterable[Geometry]) -> Polygons:
    import shapely

    rings = [geometry.outline for geometry in geometries if geometry.closed and len(geometry.outline) > 2]
    if not rings:
        return np.empty(0, object)
    points = np.array([point for ring in rings for point in ring])
    owners = np.repeat(np.arange(len(rings)), list(map(len, rings)))
    polygons = shapely.polygons(shapely.linearrings(np.round(points / _GRID) * _GRID, indices=owners))
    valid: Polygons = shapely.make_valid(polygons, method="structure", keep_collapsed=False)
    return valid


def _united(polygons: Polygons) -> _Region:
    import shapely

    areas = shapely.get_parts(shapely.union_all(polygons))
    areas = areas[~shapely.is_empty(areas)]
    return _Region(areas, shapely.bounds(areas), np.fromiter(([] for _ in areas), object))


def _joined(regions: list[_Region]) -> _Region:
    """Only the areas that reach into another region's bounds are united again."""
    regions = [region for region in regions if len(region.polygons)] or regions[:1]
    if len(regions) == 1:
        return regions[0]
    lows = np.array([region.bounds[:, :2].min(axis=0) for region in regions])
    highs = np.array([region.bounds[:, 2:].max(axis=0) for region in regions])
    whole = _Region(*map(np.concatenate, zip(*regions, strict=True)))
    reaches = (whole.bounds[:, None, :2] <= highs) & (lows <= whole.bounds[:, None, 2:])
    shared = reaches.all(axis=2).sum(axis=1) > 1
    seam = _united(whole.polygons[shared])
    return _Region(*(np.concatenate([old[~shared], new]) for old, new in zip(whole, seam, strict=True)))


def _rings(polygons: Polygons) -> list[list[Floats]]:
    """The rings of each polygon: clockwise on screen round a solid area, and the other way round a hole in it."""
    import shapely

    plain = shapely.orient_polygons(shapely.normalize(shapely.simplify(polygons, _GRID)))
    rings, owners = shapely.get_rings(plain, return_index=True)
    points, ends = shapely.get_coordinates(rings), np.cumsum(shapely.get_num_coordinates(rings)).tolist()
    found: list[list[Floats]] = [[] for _ in polygons]
    for owner, start, end in zip(owners.tolist(), [0, *ends], ends, strict=False):
        found[owner].append(points[start : end - 1].copy())
    return found
