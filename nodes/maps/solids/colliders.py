"""Keeping a tile layer's bodies in step with its cells."""

import functools
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from nodes.character.system import CharacterSystem
from nodes.core.affine import IDENTITY, Affine, Point
from nodes.core.node import Node
from nodes.core.state import children_of, scene_of
from nodes.maps.cells import BLOCK, Cells
from nodes.maps.figures import Figure, shape_of
from nodes.maps.lattice import Cell, Span
from nodes.maps.solids.body import MapBody
from nodes.maps.solids.copying import Placed, copies_of, no_collections
from nodes.maps.solids.merging import Mask, Stamp, Stamps, grouped, merged
from nodes.maps.solids.outlines import SolidPart
from reactor import is_destroyed

if TYPE_CHECKING:
    from nodes.maps.tile_layer import TileLayer


MOST_COLLIDERS = 1_000_000


@dataclass(slots=True)
class Patch:
    """The cells that one body stands for."""

    layer: "TileLayer"
    stamp: Stamp
    spans: list[Span]

    def cell_near(self, point: Point) -> Cell:
        """The one whose shape is nearest to a point of the layer."""
        lattice, box = self.layer._lattice_, self.stamp.box

        def nearest(span: Span) -> tuple[float, Cell]:
            left, top, right, bottom = span
            x, y = lattice.anchor(left, top)
            if box is None or lattice.basis is None:
                middle = self.stamp.figure.middle
                return math.dist((x + middle[0], y + middle[1]), point), (left, top)
            u, v = lattice.basis.inverse_point((point[0] - x, point[1] - y))
            column = min(max(math.floor(u - (box[0] + box[2] - 1) / 2), 0), right - left - 1)
            row = min(max(math.floor(v - (box[1] + box[3] - 1) / 2), 0), bottom - top - 1)
            gap = max(box[0] + column - u, u - box[2] - column, 0), max(box[1] + row - v, v - box[3] - row, 0)
            return math.hypot(*gap), (left + column, top + row)

        return min(map(nearest, self.spans))[1]


class Colliders:
    """Cells merge within each block. A change merges its block again, but a body that is in use only loses cells."""

    def __init__(self, layer: "TileLayer", cells: Cells, stamps: Stamps) -> None:
        self._layer = layer
        self._cells = cells
        self._stamps = stamps
        self._bodies: dict[tuple[Cell, Stamp], list[MapBody]] = {}
        self._holder: Node | None = None
        self._built = False
        self._parts: dict[Affine, dict[Cell, SolidPart]] = {}
        self._moved = functools.lru_cache(maxsize=4096)(self._placed)

    @property
    def bodies(self) -> list[MapBody]:
        self.build()
        return [body for bodies in self._bodies.values() for body in bodies if not is_destroyed(body)]

    def build(self) -> None:
        """Until this is called, changes cost nothing."""
        if self._built:
            return
        self._built = True
        with no_collections():
            for key in sorted(self._cells.blocks):
                for stamp, spans in self._patches(key):
                    first, *others = grouped(spans, stamp)
                    model = self._add(stamp, first)
                    self._bodies[key, stamp] = [model, *copies_of(model, (self._laid(stamp, each) for each in others))]

    def at_most(self) -> int:
        """A quick bound on the sum of `counts`."""
        return len(self._cells.blocks) * BLOCK**2 * sum(map(_convex_parts, self._stamps.known))

    def counts(self) -> Iterator[int]:
        """The convex parts of the colliders that `build` would make, a few at a time."""
        for key in self._cells.blocks:
            yield from (len(spans) * _convex_parts(stamp) for stamp, spans in self._patches(key))

    def solid_parts(self, shift: Affine) -> list[SolidPart]:
        """Block by block, moved by `shift`. Only those that have changed are worked out again."""
        if shift not in self._parts:
            self._parts = {known: parts for known, parts in self._parts.items() if known == IDENTITY} | {shift: {}}
        parts = self._parts[shift]
        for key in self._cells.blocks.keys() - parts.keys():
            solid = ((stamp, span) for stamp, spans in self._patches(key) if stamp.surface.blocks for span in spans)
            parts[key] = SolidPart(key, tuple(self._moved(stamp, span, shift) for stamp, span in solid))
        return [parts[key] for key in sorted(parts)]

    def _patches(self, key: Cell) -> Iterator[tuple[Stamp, list[Span]]]:
        for stamp, mask in self._stamps.masks(self._cells.blocks[key]).items():
            yield stamp, merged(mask, stamp, key)

    def _placed(self, stamp: Stamp, span: Span, shift: Affine) -> Figure:
        return self.figure(stamp, span).mapped(shift)

    def figure(self, stamp: Stamp, span: Span, origin: Point = (0.0, 0.0)) -> Figure:
        left, top, right, bottom = span
        x, y = self._stamps.lattice.anchor(left, top)
        return self._stamps.figure(stamp, right - left, bottom - top).mapped(Affine(x=x - origin[0], y=y - origin[1]))

    def update(self, changes: Mapping[Cell, Iterable[int]]) -> None:
        """These tiles have come to these blocks, or gone from them."""
        for parts, key in itertools.product(self._parts.values(), changes):
            parts.pop(key, None)
        if not self._built or is_destroyed(self._layer):
            return
        for key, gids in changes.items():
            stamps = dict.fromkeys(stamp for gid in sorted(gids) for stamp in self._stamps.of(gid))
            for stamp in stamps:
                self._merge_again(key, stamp, self._stamps.mask(self._cells.blocks[key], stamp))

    def _merge_again(self, key: Cell, stamp: Stamp, free: Mask) -> None:
        bodies = [body for body in self._bodies.get((key, stamp), ()) if not is_destroyed(body)]
        walked_on = self._touched_by_characters()
        kept, spare = [], {}
        for body in bodies:
            assert body._patch_ is not None
            in_use = body in walked_on or body.report or children_of(body) or body._joints_ or body.touching
            if in_use and (left := (own := _mask(body._patch_.spans, key)) & free).any():
                if (left != own).any():
                    body._patch_.spans = merged(left, stamp, key)
                    body._reshape_(self._figures(body._patch_, (body.x, body.y)))
                free = free & ~own
                kept.append(body)
            else:
                spare[tuple(body._patch_.spans)] = body
        for group in grouped(merged(free, stamp, key), stamp):
            spans = tuple(group)
            kept.append(spare.pop(spans) if spans in spare else self._add(stamp, group))
        self._bodies[key, stamp] = kept
        for body in spare.values():  # last, since the game's own code may hear of it
            body.destroy()

    def _touched_by_characters(self) -> set[object]:
        characters = () if scene_of(self._layer) is None else self._layer.game.services[CharacterSystem].characters
        states = (state for character in characters for state in (character._arrived_, character.mover.state))
        return {touch.body.user for state in states for touch in state.touches}

    def _figures(self, patch: Patch, origin: Point) -> tuple[Figure, ...]:
        return tuple(self.figure(patch.stamp, span, origin) for span in patch.spans)

    def _laid(self, stamp: Stamp, spans: list[Span]) -> Placed:
        left, top, right, bottom = spans[0]
        figures, (across, down) = self._stamps.centered(stamp, right - left, bottom - top)
        (x, y), patch = self._stamps.lattice.anchor(left, top), Patch(self._layer, stamp, spans)
        position = x + across, y + down
        return figures if len(spans) == 1 else self._figures(patch, position), position, patch

    def _add(self, stamp: Stamp, spans: list[Span]) -> MapBody:
        if self._holder is None or is_destroyed(self._holder):
            self._holder = self._layer.add(Node(name="Colliders", cosmetic=True))
        figures, position, patch = self._laid(stamp, spans)
        body = MapBody(figures, stamp.surface, position)
        body._patch_ = patch
        return self._holder.add(body)


def check_collider_count(layers: Iterable[Colliders]) -> None:
    """A few kilobytes of compressed cells can stand for millions of bodies."""
    layers = list(layers)
    if sum(layer.at_most() for layer in layers) > MOST_COLLIDERS and any(
        total > MOST_COLLIDERS for total in itertools.accumulate(count for each in layers for count in each.counts())
    ):
        raise ValueError(
            f"its tiles make more than the limit of {MOST_COLLIDERS:,} colliders. "
            "Split the map, give the tiles whole rectangles, which merge, or load it with solid=False"
        )


def _convex_parts(stamp: Stamp) -> int:
    shape = shape_of((stamp.figure,), IDENTITY)
    return 0 if shape is None else len(shape.parts)


def _mask(spans: list[Span], key: Cell) -> Mask:
    mask, x, y = np.zeros((BLOCK, BLOCK), bool), key[0] * BLOCK, key[1] * BLOCK
    for left, top, right, bottom in spans:
        mask[top - y : bottom - y, left - x : right - x] = True
    return mask
