"""Keeping a tile layer's bodies in step with its cells."""

import contextlib
import functools
import gc
import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from nodes.character.system import CharacterSystem
from nodes.core.affine import IDENTITY, Affine
from nodes.core.state import scene_of
from nodes.maps.cells import BLOCK, Cells
from nodes.maps.figures import Figure, shape_of
from nodes.maps.lattice import Cell, Span
from nodes.maps.solids.body import MapBody
from nodes.maps.solids.collider_set import ColliderSet, TileCollider
from nodes.maps.solids.merging import Mask, Stamp, Stamps, grouped, merged
from nodes.maps.solids.outlines import SolidPart
from reactor import is_destroyed

if TYPE_CHECKING:
    from nodes.maps.tile_layer import TileLayer


MOST_COLLIDERS = 1_000_000


class Colliders:
    """Cells merge within each block. A change merges its block again, but a body that is in use only loses cells."""

    def __init__(self, layer: "TileLayer", cells: Cells, stamps: Stamps) -> None:
        self._layer = layer
        self._cells = cells
        self._stamps = stamps
        self._colliders: dict[tuple[Cell, Stamp], list[TileCollider]] = {}
        self._set: ColliderSet | None = None
        self._built = False
        self._parts: dict[Affine, dict[Cell, SolidPart]] = {}
        self._moved = functools.lru_cache(maxsize=4096)(self._placed)

    @property
    def bodies(self) -> list[MapBody]:
        self.build()
        return [collider.node() for each in self._colliders.values() for collider in each if collider.alive]

    def build(self) -> None:
        """Until this is called, changes cost nothing."""
        if self._built:
            return
        self._built = True
        with _no_collections():
            for key in sorted(self._cells.blocks):
                for stamp, spans in self._patches(key):
                    self._colliders[key, stamp] = self._add(stamp, grouped(spans, stamp))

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
        return self._stamps.figure(stamp, span).mapped(shift)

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
        characters = None if (scene := scene_of(self._layer)) is None else scene.game.services.existing(CharacterSystem)
        walked_on = set() if characters is None else characters.touched()
        kept, spare = [], {}
        for collider in [each for each in self._colliders.get((key, stamp), ()) if each.alive]:
            if _is_in_use(collider, walked_on) and (left := (own := _mask(collider.spans, key)) & free).any():
                if (left != own).any():
                    node, collider.spans = collider.node(), tuple(merged(left, stamp, key))
                    node._reshape_(tuple(self._stamps.figure(stamp, span, (node.x, node.y)) for span in collider.spans))
                free = free & ~own
                kept.append(collider)
            else:
                spare[collider.spans] = collider
        groups = grouped(merged(free, stamp, key), stamp)
        new = iter(self._add(stamp, [spans for spans in groups if spans not in spare]))
        self._colliders[key, stamp] = kept + [spare.pop(spans) if spans in spare else next(new) for spans in groups]
        for collider in spare.values():  # last, since the game's own code may hear of it
            if collider.made is None:
                collider.owner.discard(collider)
            else:
                collider.made.destroy()

    def _add(self, stamp: Stamp, groups: list[tuple[Span, ...]]) -> list[TileCollider]:
        if not groups:
            return []
        if self._set is None or is_destroyed(self._set):
            self._set = self._layer.add(ColliderSet(self._layer, self._stamps))
        self._set.insert(colliders := [TileCollider(self._set, stamp, spans) for spans in groups])
        return colliders


def _is_in_use(collider: TileCollider, walked_on: set[object]) -> bool:
    """Whether it is touched or listened to, or has children or joints."""
    if collider.made is None and not (collider.body and collider.body.touching()):
        return False
    return collider.node() in walked_on or collider.node()._is_in_use_()


@contextlib.contextmanager
def _no_collections() -> Iterator[None]:
    """The garbage collector would go through the growing heap of bodies again and again, and find nothing."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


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


def _mask(spans: tuple[Span, ...], key: Cell) -> Mask:
    mask, x, y = np.zeros((BLOCK, BLOCK), bool), key[0] * BLOCK, key[1] * BLOCK
    for left, top, right, bottom in spans:
        mask[top - y : bottom - y, left - x : right - x] = True
    return mask
