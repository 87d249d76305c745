"""The edges of a tile map's solid areas, worked out again only where its tiles have changed."""

import itertools
from collections import Counter
from collections.abc import Callable
from typing import Any

from nodes.maps.figures import Figure, bounds_of
from nodes.maps.solids.outlines import SolidPart, outlines_of
from reactor import Signal
from render import Floats, Sector, edge_quads, in_sectors, sectors_of


class Walls:
    """The `ShadowEdges` that a map or a layer lends to an occluder."""

    def __init__(
        self, solid_parts: Callable[[], list[SolidPart]], changed: Signal[Any], occluder_id: int, inside_lit: bool
    ) -> None:
        self.changed = changed
        self._solid_parts, self._occluder_id, self._inside_lit = solid_parts, occluder_id, inside_lit
        self._parts: dict[SolidPart, None] = {}
        self._figures: dict[Sector, Counter[Figure]] = {}
        """Those that touch each. Two layers may have the same one."""
        self._quads: dict[Sector, Floats] = {}

    def quads(self) -> list[Floats]:
        """For each sector, as the tiles are now."""
        before, self._parts = self._parts, dict.fromkeys(self._solid_parts())
        changes = Counter(figure for part in self._parts if part not in before for figure in part.figures)
        changes.subtract(figure for part in before if part not in self._parts for figure in part.figures)
        stale: dict[Sector, None] = {}
        for figure, count in changes.items():
            for sector in itertools.product(*sectors_of(bounds_of(figure.outline))) if count else ():
                self._figures.setdefault(sector, Counter())[figure] += count
                stale[sector] = None
        for sector in stale:
            self._figures[sector] = +self._figures[sector]
            self._quads.pop(sector, None)
        near = dict.fromkeys(figure for sector in stale for figure in self._figures[sector])
        fresh = in_sectors(edge_quads(outlines_of(near), [], self._occluder_id, self._inside_lit))
        self._quads |= {sector: quads for sector, quads in fresh.items() if sector in stale}
        return [self._quads[sector] for sector in sorted(self._quads)]
