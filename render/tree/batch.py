"""Packing what one camera sees of a space into instances for the GPU."""

import math
from typing import Final, cast, final

from librt.vecs import append, vec
from mypy_extensions import i64

from render.tree.draw_run import DrawRun
from render.tree.instances import ATTRIB_FLOATS, Instances
from render.tree.items import Box, ChangeLog, RenderItem, Space, Style
from render.tree.layout import NEEDS_FLASH, QUAD_FLOATS
from render.tree.render_tree import RenderTree
from render.tree.sorted_sprites import INDEX_BITS, SortedSprites
from render.tree.transforms import NONE, TransformArrays
from render.tree.viewers import shows

PADDING: Final = 1.25
"""A batch holds what lies in this many times the camera's box, so that the camera can move a little with no work."""
UNSEEN: Final = -1
ELSEWHERE: Final = -2
SPRITES: Final = -3

# How much of a batch has changed.
NOTHING: Final = 0
CORNERS: Final = 1
EVERYTHING: Final = 2


@final
class Batch:
    """The quads that one camera sees."""

    def __init__(self) -> None:
        self.instances = Instances()
        self.runs: list[DrawRun] = []
        self._first_carried: i64 = 0
        self._end_of_carried: i64 = 0
        self._unseen_carried: vec[i64] = vec[i64]()  # the number and the pose of each unseen item that is carried
        self._carries_sprites = False
        # By an item's number: its first quad and their count, `UNSEEN` and its place in the order, `ELSEWHERE`, or
        # `SPRITES`, which are culled one by one, so that any change to their item fills the batch again.
        self._spans: vec[i64] = vec[i64]()
        self._frames: vec[float] = vec[float]()  # its run's origin, or the box in which its pose would have it seen
        self._revision: i64 = -1
        self._update: i64 = -1
        self._x = self._y = self._half_width = self._half_height = self._grid = 0.0
        self._parallax = False
        self._cull_mask: object = None

    def pack(
        self,
        tree: RenderTree,
        space: Space,
        x: float,
        y: float,
        half_width: float,
        half_height: float,
        parallax: bool,
        cull_mask: object = None,
    ) -> i64:
        """Update the batch for a camera that sees an upright box round (x, y), and say how much has changed."""
        changes, before = tree.changes, self._update
        self._update = changes.update
        if (
            self._revision == changes.revision
            and before == changes.update - 1
            and parallax == self._parallax
            and cull_mask == self._cull_mask
            and not self._carries_sprites
            and all(run.holds() for run in self.runs)
            and abs(x - self._x) + half_width <= self._half_width <= 4.0 * half_width
            and abs(y - self._y) + half_height <= self._half_height
        ):
            changed = self._patch(changes, space)
            if changed >= 0 and not self._has_arrivals(changes.transforms):
                return max(changed, self._carry(changes.transforms))
        self._revision, self._parallax, self._cull_mask = changes.revision, parallax, cull_mask
        self._x, self._y, self._half_width, self._half_height = x, y, half_width * PADDING, half_height * PADDING
        self._fill(changes.transforms, space)
        self._carry(changes.transforms)
        return EVERYTHING

    def shows_normals(self, run: DrawRun, x: float, y: float, half_width: float, half_height: float) -> bool:
        """Whether a run's quad that reaches into an upright box has a normal map."""
        corners, attribs = self.instances.corners, self.instances.attribs
        for quad in range(run.first, run.first + run.count):
            at = ATTRIB_FLOATS * quad
            if attribs[at + 8] % 1.0 >= 0.25:  # the atlas's `HAS_NORMALS`
                ax, ay, dx, dy = attribs[at] / 2.0, attribs[at + 1] / 2.0, attribs[at + 2] / 2.0, attribs[at + 3] / 2.0
                across = abs(corners[2 * quad] + ax + dx + (run.origin_x - x)) - abs(ax) - abs(dx)
                down = abs(corners[2 * quad + 1] + ay + dy + (run.origin_y - y)) - abs(ay) - abs(dy)
                if across < half_width and down < half_height:
                    return True
        return False

    def spans_under(self, top: RenderItem) -> list[tuple[int, int]]:
        """The first quad, and the one after the last, of each range that an item and its descendants take."""
        spans: list[tuple[int, int]] = []
        items = [top]
        while items:
            item = items.pop()
            if item.listed and self._spans[2 * item.number] >= 0:
                first = int(self._spans[2 * item.number])
                end = first + int(self._spans[2 * item.number + 1])
                if spans and spans[-1][0] == end:
                    end = spans.pop()[1]
                spans.append((first, end))
            elif item.listed and self._spans[2 * item.number] == SPRITES:
                spans += self._spans_of_sprites(item)
            if item.children is not None:
                items.extend(item.children)
        return spans

    def _spans_of_sprites(self, item: RenderItem) -> list[tuple[int, int]]:
        spans: list[tuple[int, int]] = []
        owners, count = self.instances.owners, self.instances.count
        first: i64 = 0
        for quad in range(count + 1):
            if quad == count or owners[quad] != item.number:
                if quad > first:
                    spans.append((int(first), int(quad)))
                first = quad + 1
        return spans

    def _sees(self, item: RenderItem) -> bool:
        """For an unseen item, also note the box in which its pose would bring it into view."""
        x, y, across, down = self._box_for(item.style)
        box = item.poses_that_overlap(x, y, across, down)
        if item.is_carried_into(box):
            return True
        frames, at = self._frames, 4 * item.number
        frames[at], frames[at + 1], frames[at + 2], frames[at + 3] = box
        return False

    def _box_for(self, style: Style) -> Box:
        """What the batch holds of the items that have a style."""
        if not (self._parallax and style.shifts()):
            return self._x, self._y, self._half_width, self._half_height
        x, y = style.seen_from(self._x, self._y)
        across, down = max(1.0, abs(style.parallax_x)), max(1.0, abs(style.parallax_y))
        return x, y, self._half_width * across, self._half_height * down

    def _patch(self, changes: ChangeLog, space: Space) -> i64:
        """Rewrite the quads of the changed items, or return -1 if one has come into view."""
        changed: i64 = NOTHING
        spans, instances = self._spans, self.instances
        corners, offsets, sums = instances.corners, instances.offsets, instances.sums
        updated, origins, carries = changes.transforms.updated, changes.transforms.origins, self._end_of_carried > 0
        for index in range(changes.transforms.updated_count):
            number = updated[index]
            first = spans[2 * number]
            if first >= 0:
                left, top = origins[4 * number + 2], origins[4 * number + 3]
                for quad in range(first, first + spans[2 * number + 1]):
                    x, y = left + offsets[2 * quad], top + offsets[2 * quad + 1]
                    corners[2 * quad], corners[2 * quad + 1] = x, y
                    if carries:
                        sums[2 * quad], sums[2 * quad + 1] = x, y
                changed = CORNERS
            elif first == SPRITES or (first == UNSEEN and self._sees(space.order[spans[2 * number + 1]])):
                return -1
        for item in changes.changed:
            first = spans[2 * item.number]
            if first >= 0:
                instances.write(item, first, self._frames[4 * item.number], self._frames[4 * item.number + 1])
                if item.total_flash:
                    self._run_at(first).needs |= NEEDS_FLASH
                changed = EVERYTHING
        return changed

    def _has_arrivals(self, transforms: TransformArrays) -> bool:
        """Whether a pose has carried an item into view."""
        unseen, frames, poses = self._unseen_carried, self._frames, transforms.poses
        for index in range(len(unseen) >> 1):
            at, pose = 4 * unseen[2 * index], unseen[2 * index + 1]
            if (
                abs(poses[pose] - frames[at]) <= frames[at + 2]
                and abs(poses[pose + 1] - frames[at + 1]) <= frames[at + 3]
            ):
                return True
        return False

    def _carry(self, transforms: TransformArrays) -> i64:
        """Add the poses to the corners that they carry."""
        changed: i64 = NOTHING
        instances, poses = self.instances, transforms.poses
        corners, sums, carriers = instances.corners, instances.sums, instances.poses
        for quad in range(self._first_carried, self._end_of_carried):
            pose = carriers[quad]
            if pose != NONE:
                x, y = sums[2 * quad] + poses[pose], sums[2 * quad + 1] + poses[pose + 1]
                if changed or x != corners[2 * quad] or y != corners[2 * quad + 1]:
                    corners[2 * quad], corners[2 * quad + 1], changed = x, y, CORNERS
        return changed

    def _fill(self, transforms: TransformArrays, space: Space) -> None:
        if len(self._spans) < 2 * len(transforms.anchors):
            self._spans = vec[i64]([0] * (4 * len(transforms.anchors)))
            self._frames = vec[float]([0.0] * (8 * len(transforms.anchors)))
        spans, instances = self._spans, self.instances
        for number in range(len(transforms.anchors)):
            spans[2 * number] = ELSEWHERE
        self.runs, self._unseen_carried = [], vec[i64](capacity=len(self._unseen_carried))
        instances.count = self._first_carried = self._end_of_carried = 0
        self._carries_sprites = False
        self._grid = math.ldexp(0.25, math.frexp(self._half_width)[1])  # a power of two keeps whole coordinates exact
        for index, item in enumerate(space.order):
            number = item.number
            if item.is_merged:
                self._add_stretch(cast(SortedSprites, space.sorted_sprites[item]))
            elif not shows(self._cull_mask, item.style.layers):
                continue
            elif not self._sees(item):
                spans[2 * number], spans[2 * number + 1] = UNSEEN, index
                if item.pose != NONE:
                    self._unseen_carried = append(append(self._unseen_carried, number), item.pose)
            elif item.sprites is not None:
                self._add_sprites(item, vec[i64](), 0, item.sprites.count)
            else:
                self._add_quads(item)

    def _run_for(self, item: RenderItem) -> DrawRun:
        """The last run if the item can join it, or else a new one."""
        style = item.style
        if self.runs:
            run = self.runs[-1]
            if item.custom is not None:
                if run.admits_custom(item):
                    return run
            elif run.item.custom is None and (style is run.style or run.admits(style)):
                return run
        x, y = style.seen_from(self._x, self._y) if self._parallax else (self._x, self._y)
        self.runs.append(DrawRun(item, self.instances.count, x, y, self._grid))
        return self.runs[-1]

    def _add_quads(self, item: RenderItem) -> None:
        run, instances, number = self._run_for(item), self.instances, item.number
        first, quads = instances.count, len(item.quads) // QUAD_FLOATS
        self._spans[2 * number], self._spans[2 * number + 1] = first, quads
        self._frames[4 * number], self._frames[4 * number + 1] = run.origin_x, run.origin_y
        instances.extend(quads, item.pose)
        instances.write(item, first, run.origin_x, run.origin_y)
        if item.pose != NONE:
            self._first_carried = self._first_carried if self._end_of_carried > 0 else first
            self._end_of_carried = instances.count
        run.take(item, instances.count)
        if item.total_flash:
            run.needs |= NEEDS_FLASH

    def _add_stretch(self, sprites: SortedSprites) -> None:
        """Add the next stretch. The span of the first item counts those that have been added."""
        entries, at = sprites.entries, 2 * sprites.items[0].number
        stretch = self._spans[at + 1] if self._spans[at] == SPRITES else 0
        first, end = sprites.cuts[stretch], sprites.cuts[stretch + 1]
        for entry in range(first + 1, end + 1):
            owner = entries[first] >> INDEX_BITS
            if entry == end or entries[entry] >> INDEX_BITS != owner:
                if shows(self._cull_mask, sprites.items[owner].style.layers):
                    self._add_sprites(sprites.items[owner], entries, first, entry)
                first = entry
        self._spans[at], self._spans[at + 1] = SPRITES, stretch + 1

    def _add_sprites(self, item: RenderItem, order: vec[i64], first: i64, end: i64) -> None:
        run, instances = self._run_for(item), self.instances
        if instances.add_sprites(item, order, first, end, self._box_for(item.style), (run.origin_x, run.origin_y)):
            run.needs |= NEEDS_FLASH
        run.take(item, instances.count)
        if run.count == 0:
            self.runs.pop()
        self._spans[2 * item.number] = SPRITES
        self._carries_sprites = self._carries_sprites or item.pose != NONE

    def _run_at(self, quad: i64) -> DrawRun:
        low: i64 = 0
        high: i64 = len(self.runs)
        while high - low > 1:
            middle = (low + high) >> 1
            low, high = (middle, high) if self.runs[middle].first <= quad else (low, middle)
        return self.runs[low]
