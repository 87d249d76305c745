"""Packing what one camera sees of a space into instances for the GPU."""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from render.tree.items import Box, ChangeLog, RenderItem, Space, Style
from render.tree.layout import ADD_BLEND, NORMAL_BLEND, QUAD_FLOATS
from render.tree.render_tree import RenderTree
from render.tree.transforms import NONE, TransformArrays

PADDING: Final = 1.25
"""A batch holds what lies in this many times the camera's box, so that the camera can move a little with no work."""
ATTRIB_FLOATS: Final = QUAD_FLOATS - 2
UNSEEN: Final = -1
ELSEWHERE: Final = -2

# How much of a batch has changed.
NOTHING: Final = 0
CORNERS: Final = 1
EVERYTHING: Final = 2


@final
class DrawRun:
    """One draw call: neighbouring quads that need the same state, or one item's `custom`."""

    def __init__(self, item: RenderItem, first: i64, x: float, y: float, grid: float) -> None:
        """The instances are relative to a point of a grid near (x, y), so that single precision is enough."""
        self.item = item
        self.style = item.style
        self.first = first
        self.count: i64 = 0
        self.needs: i64 = 0
        self.origin_x = float(math.floor(x / grid)) * grid
        self.origin_y = float(math.floor(y / grid)) * grid

    def admits(self, style: Style) -> bool:
        own = self.style
        return (
            _blend_state(style) == _blend_state(own)
            and style.material is own.material
            and style.clip is own.clip
            and style.lit == own.lit
            and style.seen_from(0.0, 0.0) == own.seen_from(0.0, 0.0)
            and style.parallax_x == own.parallax_x
            and style.parallax_y == own.parallax_y
        )


@final
class Batch:
    """The quads that one camera sees. Their corners are kept apart from their other numbers, which change less."""

    def __init__(self) -> None:
        self.count: i64 = 0
        self.corners: vec[float] = vec[float]()
        """x and y for `count` quads, and room for more."""
        self.attribs: vec[float] = vec[float]()
        """The other `ATTRIB_FLOATS` numbers of each quad."""
        self.runs: list[DrawRun] = []
        # By quad: its corner relative to its item's origin, the sum of those two, and the index of the pose to add.
        self._offsets: vec[float] = vec[float]()
        self._sums: vec[float] = vec[float]()
        self._poses: vec[i64] = vec[i64]()
        self._first_carried: i64 = 0
        self._end_of_carried: i64 = 0
        self._unseen_carried: vec[i64] = vec[i64]()  # the number and the pose of each unseen item that is carried
        # By an item's number: its first quad and their count, or `UNSEEN` and its place in the order, or `ELSEWHERE`.
        self._spans: vec[i64] = vec[i64]()
        self._frames: vec[float] = vec[float]()  # its run's origin, or the box in which its pose would have it seen
        self._revision: i64 = -1
        self._update: i64 = -1
        self._x = self._y = self._half_width = self._half_height = 0.0
        self._parallax = False

    def pack(
        self, tree: RenderTree, space: Space, x: float, y: float, half_width: float, half_height: float, parallax: bool
    ) -> i64:
        """Update the batch for a camera that sees an upright box round (x, y), and say how much has changed."""
        changes, before = tree.changes, self._update
        self._update = changes.update
        if (
            self._revision == changes.revision
            and before == changes.update - 1
            and parallax == self._parallax
            and abs(x - self._x) + half_width <= self._half_width <= 4.0 * half_width
            and abs(y - self._y) + half_height <= self._half_height
        ):
            changed = self._patch(changes, space)
            if changed >= 0 and not self._has_arrivals(changes.transforms):
                return max(changed, self._carry(changes.transforms))
        self._revision, self._parallax = changes.revision, parallax
        self._x, self._y, self._half_width, self._half_height = x, y, half_width * PADDING, half_height * PADDING
        self._fill(changes.transforms, space)
        self._carry(changes.transforms)
        return EVERYTHING

    def shows_normals(self, run: DrawRun, x: float, y: float, half_width: float, half_height: float) -> bool:
        """Whether a run's quad that reaches into an upright box has a normal map."""
        corners, attribs = self.corners, self.attribs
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
            if item.children is not None:
                items.extend(item.children)
        return spans

    def _sees(self, item: RenderItem) -> bool:
        """For an unseen item, also note the box in which its pose would bring it into view."""
        box = self._poses_that_show(item)
        if item.is_carried_into(box):
            return True
        frames, at = self._frames, 4 * item.number
        frames[at], frames[at + 1], frames[at + 2], frames[at + 3] = box
        return False

    def _poses_that_show(self, item: RenderItem) -> Box:
        style = item.style
        if not (self._parallax and style.shifts()):
            return item.poses_that_overlap(self._x, self._y, self._half_width, self._half_height)
        x, y = style.seen_from(self._x, self._y)
        across, down = max(1.0, abs(style.parallax_x)), max(1.0, abs(style.parallax_y))
        return item.poses_that_overlap(x, y, self._half_width * across, self._half_height * down)

    def _patch(self, changes: ChangeLog, space: Space) -> i64:
        """Rewrite the quads of the changed items, or return -1 if one has come into view."""
        changed: i64 = NOTHING
        spans, corners, offsets, sums = self._spans, self.corners, self._offsets, self._sums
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
            elif first == UNSEEN and self._sees(space.order[spans[2 * number + 1]]):
                return -1
        for item in changes.changed:
            if spans[2 * item.number] >= 0:
                self._write(item)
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
        corners, sums, carriers, poses = self.corners, self._sums, self._poses, transforms.poses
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
        spans = self._spans
        for number in range(len(transforms.anchors)):
            spans[2 * number] = ELSEWHERE
        self.runs, self.count, self._unseen_carried = [], 0, vec[i64](capacity=len(self._unseen_carried))
        self._first_carried = self._end_of_carried = 0
        run: DrawRun | None = None
        grid = math.ldexp(0.25, math.frexp(self._half_width)[1])  # a power of two keeps whole coordinates exact
        for index, item in enumerate(space.order):
            number = item.number
            if not self._sees(item):
                spans[2 * number], spans[2 * number + 1] = UNSEEN, index
                if item.pose != NONE:
                    self._unseen_carried = append(append(self._unseen_carried, number), item.pose)
                continue
            style, quads = item.style, len(item.quads) // QUAD_FLOATS
            if run is None or item.custom is not None or (style is not run.style and not run.admits(style)):
                x, y = style.seen_from(self._x, self._y) if self._parallax else (self._x, self._y)
                run = DrawRun(item, self.count, x, y, grid)
                self.runs.append(run)
            spans[2 * number], spans[2 * number + 1] = self.count, quads
            self._frames[4 * number], self._frames[4 * number + 1] = run.origin_x, run.origin_y
            self._extend(quads, item.pose)
            self._write(item)
            run.count += quads
            run.needs |= item.needs
            if item.custom is not None:
                run = None

    def _extend(self, quads: i64, pose: i64) -> None:
        first, self.count = self.count, self.count + quads
        if self.count > len(self._poses):
            room = 2 * self.count
            self.corners, self.attribs = _grown(self.corners, 2 * room), _grown(self.attribs, ATTRIB_FLOATS * room)
            self._offsets, self._sums = _grown(self._offsets, 2 * room), _grown(self._sums, 2 * room)
            while len(self._poses) < room:
                self._poses = append(self._poses, NONE)
        for quad in range(first, self.count):
            self._poses[quad] = pose
        if pose != NONE:
            self._first_carried = self._first_carried if self._end_of_carried > 0 else first
            self._end_of_carried = self.count

    def _write(self, item: RenderItem) -> None:
        """Write an item's quads in the world's coordinates, less any pose that carries them."""
        quads, a, b, c, d, number = item.quads, item.a, item.b, item.c, item.d, item.number
        attribs, corners, offsets, sums = self.attribs, self.corners, self._offsets, self._sums
        origins, quad = item.changes.transforms.origins, self._spans[2 * number]
        left, top = origins[4 * number + 2], origins[4 * number + 3]
        origin_x, origin_y = self._frames[4 * number], self._frames[4 * number + 1]
        start: i64 = 0
        while start < len(quads):
            at, u, v = ATTRIB_FLOATS * quad, quads[start], quads[start + 1]
            x, y = a * u + c * v - origin_x, b * u + d * v - origin_y
            offsets[2 * quad], offsets[2 * quad + 1] = x, y
            corners[2 * quad] = sums[2 * quad] = left + x
            corners[2 * quad + 1] = sums[2 * quad + 1] = top + y
            u, v = quads[start + 2], quads[start + 3]
            attribs[at], attribs[at + 1] = a * u + c * v, b * u + d * v
            u, v = quads[start + 4], quads[start + 5]
            attribs[at + 2], attribs[at + 3] = a * u + c * v, b * u + d * v
            attribs[at + 4], attribs[at + 5], attribs[at + 6] = quads[start + 6], quads[start + 7], quads[start + 8]
            attribs[at + 7], attribs[at + 8], attribs[at + 9] = quads[start + 9], quads[start + 10], quads[start + 11]
            alpha = quads[start + 15] * item.alpha
            attribs[at + 10] = quads[start + 12] * item.tint_red * alpha
            attribs[at + 11] = quads[start + 13] * item.tint_green * alpha
            attribs[at + 12] = quads[start + 14] * item.tint_blue * alpha
            attribs[at + 13] = 0.0 if item.style.blend == ADD_BLEND else alpha
            start += QUAD_FLOATS
            quad += 1


def _blend_state(style: Style) -> i64:
    return NORMAL_BLEND if style.blend == ADD_BLEND else style.blend


def _grown(old: vec[float], size: i64) -> vec[float]:
    new = vec[float]([0.0] * size)
    for at in range(len(old)):
        new[at] = old[at]
    return new
