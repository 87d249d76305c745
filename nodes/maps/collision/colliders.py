"""Keeping a tile layer's colliders in step with its cells."""

import functools
import gc
import itertools
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from nodes.character.system import CharacterSystem
from nodes.core.affine import IDENTITY, Affine
from nodes.core.node import Node
from nodes.core.state import scene_of
from nodes.maps.cells import BLOCK, Cell, Cells, Span
from nodes.maps.collision.body import MapBody
from nodes.maps.collision.collider_set import ColliderSet, TileCollider
from nodes.maps.collision.outlines import SolidBlock
from nodes.maps.collision.tile_shapes import Mask, Spans, TileShape, TileShapes
from nodes.maps.geometry import convex_parts
from reactor import is_destroyed

MergedBlock = list[tuple[TileShape, list[Span]]]

MOST_COLLIDERS = 1_000_000


class LayerColliders:
    """Cells merge within each block. A change merges its block again, but a body that is in use only loses cells."""

    def __init__(self, layer: Node, cells: Cells, shapes: TileShapes) -> None:
        self.cells, self.shapes = cells, shapes
        self._layer = layer
        self._colliders: dict[tuple[Cell, TileShape], list[TileCollider]] | None = None  # until they are built
        self._set: ColliderSet | None = None
        self._counted: dict[Cell, MergedBlock] = {}  # the blocks that `part_counts` has merged, until they are built
        self._blocks: dict[Affine, dict[Cell, SolidBlock]] = {}
        self._moved = functools.lru_cache(4096)(lambda shape, span, shift: shape.geometries((span,))[0].mapped(shift))

    def build(self) -> Iterable[list[TileCollider]]:
        """Make the colliders, unless that has been done. Until then, changes of cells cost nothing."""
        if self._colliders is None:
            self._colliders, collects = {}, gc.isenabled()
            gc.disable()  # it would go through the growing heap of bodies again and again, and find nothing
            try:
                for block in sorted(self.cells.blocks):
                    for shape, spans in self._counted.pop(block, None) or self._merged(block):
                        self._colliders[block, shape] = self._add(shape, shape.grouped(spans))
            finally:
                if collects:
                    gc.enable()
        return self._colliders.values()

    def release(self) -> None:
        """The layer has been destroyed. Letting go of its colliders now spares a later search for cycles in them."""
        self._colliders = {}

    def nodes(self) -> list[MapBody]:
        return [collider.node() for colliders in self.build() for collider in colliders if collider.alive]

    def part_counts(self) -> Iterator[int]:
        """The numbers of convex parts of the colliders that `build` would make, a few colliders at a time."""
        for block in self.cells.blocks:
            merged = self._counted[block] = self._merged(block)
            yield from (len(spans) * convex_parts(shape.geometry) for shape, spans in merged)

    def solid_blocks(self, shift: Affine) -> list[SolidBlock]:
        """What is solid in each block, moved by `shift`. Only the blocks that have changed are worked out again."""
        if shift not in self._blocks:
            self._blocks = {IDENTITY: self._blocks.get(IDENTITY, {}), shift: {}}
        blocks = self._blocks[shift]
        for block in self.cells.blocks.keys() - blocks.keys():
            solid = ((shape, span) for shape, spans in self._merged(block) if shape.settings.blocks for span in spans)
            blocks[block] = SolidBlock(tuple(self._moved(shape, span, shift) for shape, span in solid))
        return [blocks[block] for block in sorted(blocks)]

    def update(self, changes: Mapping[Cell, Iterable[int]]) -> None:
        """`changes` has, for each block, the gids that have come to it or gone from it."""
        for block in changes:
            self._counted.pop(block, None)
            for blocks in self._blocks.values():
                blocks.pop(block, None)
        if self._colliders is not None and not is_destroyed(self._layer):
            for block, gids in changes.items():
                for shape in dict.fromkeys(shape for gid in sorted(gids) for shape in self.shapes.of(gid)):
                    self._merge_again(self._colliders.setdefault((block, shape), []), block, shape)

    def _merged(self, block: Cell) -> MergedBlock:
        masks = self.shapes.masks(self.cells.blocks[block])
        return [(shape, shape.merged(mask, block)) for shape, mask in masks.items()]

    def _merge_again(self, colliders: list[TileCollider], block: Cell, shape: TileShape) -> None:
        characters = None if (scene := scene_of(self._layer)) is None else scene.game.services.existing(CharacterSystem)
        walked_on = set() if characters is None else characters.touched()
        free, kept, spare = self.shapes.mask(self.cells.blocks[block], shape), [], {}
        for collider in [each for each in colliders if each.alive]:
            if collider.is_in_use(walked_on) and (left := (own := _mask(collider.spans, block)) & free).any():
                if (left != own).any():
                    collider.shrink_to(tuple(shape.merged(left, block)))
                free = free & ~own
                kept.append(collider)
            else:
                spare[collider.spans] = collider
        groups = shape.grouped(shape.merged(free, block))
        new = iter(self._add(shape, [spans for spans in groups if spans not in spare]))
        colliders[:] = kept + [spare.pop(spans) if spans in spare else next(new) for spans in groups]
        for collider in spare.values():  # last, since the game's own code may hear of it
            collider.destroy()

    def _add(self, shape: TileShape, groups: list[Spans]) -> list[TileCollider]:
        if groups and (self._set is None or is_destroyed(self._set)):
            self._set = self._layer.add(ColliderSet())
        return [] if self._set is None or not groups else self._set.insert(shape, groups)


def check_collider_count(layers: list[LayerColliders]) -> None:
    """A few kilobytes of compressed cells can stand for millions of bodies, so a map may have only so many."""
    parts = ((layer, convex_parts(shape.geometry)) for layer in layers for shape in layer.shapes.known.values())
    at_most = sum(len(layer.cells.blocks) * BLOCK**2 * count for layer, count in parts)
    totals = itertools.accumulate(count for layer in layers for count in layer.part_counts())
    if at_most > MOST_COLLIDERS and any(total > MOST_COLLIDERS for total in totals):
        raise ValueError(
            f"its tiles make more than the limit of {MOST_COLLIDERS:,} colliders. "
            "Split the map, give the tiles whole rectangles, which merge, or load it with solid=False"
        )


def _mask(spans: Spans, block: Cell) -> Mask:
    mask, x, y = np.zeros((BLOCK, BLOCK), bool), block[0] * BLOCK, block[1] * BLOCK
    for left, top, right, bottom in spans:
        mask[top - y : bottom - y, left - x : right - x] = True
    return mask
