"""Packing what one camera sees of a space into instances for the GPU."""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from render.tree.items import Box, Changes, RenderItem, Space, Style
from render.tree.layout import ADD_BLEND, NORMAL_BLEND, QUAD_FLOATS
from render.tree.render_tree import RenderTree
from render.tree.transforms import NONE, Places

PADDING: Final = 1.25
"""A batch holds what lies in this many times the camera's box, so that the camera can move a little with no work."""
LOOKS_FLOATS: Final = QUAD_FLOATS - 2
UNSEEN: Final = -1
ELSEWHERE: Final = -2

# How much of a batch has changed.
NOTHING: Final = 0
CORNERS: Final = 1
EVERYTHING: Final = 2


@final
class Run:
    """One draw call: neighbouring quads that need the same state, or one row's `custom`."""

    def __init__(self, row: RenderItem, first: i64, x: float, y: float, grid: float) -> None:
        """Its instances are relative to a point of a grid near (x, y), so that single precision is enough."""
        self.row = row
        self.style = row.style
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
    """Its quads' corners are kept apart from the rest of their numbers, which change far less often."""

    def __init__(self) -> None:
        self.count: i64 = 0
        self.corners: vec[float] = vec[float]()
        """x and y for `count` quads, and room for more."""
        self.looks: vec[float] = vec[float]()
        """The other `LOOKS_FLOATS` of each."""
        self.runs: list[Run] = []
        # By quad: what to add to its row's origin for its corner, the sum, and where the pose is to add to that.
        self._offsets: vec[float] = vec[float]()
        self._sums: vec[float] = vec[float]()
        self._poses: vec[i64] = vec[i64]()
        self._first_carried: i64 = 0
        self._end_of_carried: i64 = 0
        self._awaited: vec[i64] = vec[i64]()  # the number and the pose of each unseen row that is carried
        # By a row's number: its first quad and their count, or `UNSEEN` and its place in the order, or `ELSEWHERE`.
        self._spans: vec[i64] = vec[i64]()
        self._frames: vec[float] = vec[float]()  # its run's origin, or the box in which its pose would have it seen
        self._revision: i64 = -1
        self._update: i64 = -1
        self._x = self._y = self._half_width = self._half_height = 0.0
        self._parallax = False

    def pack(
        self, stage: RenderTree, space: Space, x: float, y: float, half_width: float, half_height: float, parallax: bool
    ) -> i64:
        """Bring it up to date for a camera that sees an upright box round (x, y), and say how much has changed."""
        changes, before = stage.changes, self._update
        self._update = changes.update
        if (
            self._revision == changes.revision
            and before == changes.update - 1
            and parallax == self._parallax
            and abs(x - self._x) + half_width <= self._half_width <= 4.0 * half_width
            and abs(y - self._y) + half_height <= self._half_height
        ):
            changed = self._mend(changes, space)
            if changed >= 0 and not self._has_arrivals(changes.places):
                return max(changed, self._carry(changes.places))
        self._revision, self._parallax = changes.revision, parallax
        self._x, self._y, self._half_width, self._half_height = x, y, half_width * PADDING, half_height * PADDING
        self._fill(changes.places, space)
        self._carry(changes.places)
        return EVERYTHING

    def shows_normals(self, run: Run, x: float, y: float, half_width: float, half_height: float) -> bool:
        """Whether a run's quad that reaches into an upright box has a normal map, and so a page that is not whole."""
        corners, looks = self.corners, self.looks
        for quad in range(run.first, run.first + run.count):
            at = LOOKS_FLOATS * quad
            if looks[at + 8] != float(i64(looks[at + 8])):
                ax, ay, dx, dy = looks[at] / 2.0, looks[at + 1] / 2.0, looks[at + 2] / 2.0, looks[at + 3] / 2.0
                across = abs(corners[2 * quad] + ax + dx + (run.origin_x - x)) - abs(ax) - abs(dx)
                down = abs(corners[2 * quad + 1] + ay + dy + (run.origin_y - y)) - abs(ay) - abs(dy)
                if across < half_width and down < half_height:
                    return True
        return False

    def spans_under(self, top: RenderItem) -> list[tuple[int, int]]:
        """The first quad, and the one after the last, of each run of quads that a row and those under it have here."""
        spans: list[tuple[int, int]] = []
        rows = [top]
        while rows:
            row = rows.pop()
            if row.listed and self._spans[2 * row.number] >= 0:
                first = int(self._spans[2 * row.number])
                end = first + int(self._spans[2 * row.number + 1])
                if spans and spans[-1][0] == end:
                    end = spans.pop()[1]
                spans.append((first, end))
            if row.children is not None:
                rows.extend(row.children)
        return spans

    def _sees(self, row: RenderItem) -> bool:
        """If not, note where its pose would have to be."""
        box = self._poses_that_show(row)
        if row.is_carried_into(box):
            return True
        frames, at = self._frames, 4 * row.number
        frames[at], frames[at + 1], frames[at + 2], frames[at + 3] = box
        return False

    def _poses_that_show(self, row: RenderItem) -> Box:
        style = row.style
        if not (self._parallax and style.shifts()):
            return row.poses_that_overlap(self._x, self._y, self._half_width, self._half_height)
        x, y = style.seen_from(self._x, self._y)
        across, down = max(1.0, abs(style.parallax_x)), max(1.0, abs(style.parallax_y))
        return row.poses_that_overlap(x, y, self._half_width * across, self._half_height * down)

    def _mend(self, changes: Changes, space: Space) -> i64:
        """Write the changed rows in their places, or return -1 if one has come into view."""
        changed: i64 = NOTHING
        spans, corners, offsets, sums = self._spans, self.corners, self._offsets, self._sums
        shifted, origins, carries = changes.places.shifted, changes.places.origins, self._end_of_carried > 0
        for shift in range(changes.places.shifts):
            number = shifted[shift]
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
        for row in changes.reshaped:
            if spans[2 * row.number] >= 0:
                self._write(row)
                changed = EVERYTHING
        return changed

    def _has_arrivals(self, places: Places) -> bool:
        """Whether a pose has carried a row into view."""
        awaited, frames, poses = self._awaited, self._frames, places.poses
        for index in range(len(awaited) >> 1):
            at, pose = 4 * awaited[2 * index], awaited[2 * index + 1]
            if (
                abs(poses[pose] - frames[at]) <= frames[at + 2]
                and abs(poses[pose + 1] - frames[at + 1]) <= frames[at + 3]
            ):
                return True
        return False

    def _carry(self, places: Places) -> i64:
        """Add the poses to the corners that they carry."""
        changed: i64 = NOTHING
        corners, sums, carriers, poses = self.corners, self._sums, self._poses, places.poses
        for quad in range(self._first_carried, self._end_of_carried):
            pose = carriers[quad]
            if pose != NONE:
                x, y = sums[2 * quad] + poses[pose], sums[2 * quad + 1] + poses[pose + 1]
                if changed or x != corners[2 * quad] or y != corners[2 * quad + 1]:
                    corners[2 * quad], corners[2 * quad + 1], changed = x, y, CORNERS
        return changed

    def _fill(self, places: Places, space: Space) -> None:
        if len(self._spans) < 2 * len(places.anchors):
            self._spans = vec[i64]([0] * (4 * len(places.anchors)))
            self._frames = vec[float]([0.0] * (8 * len(places.anchors)))
        spans = self._spans
        for number in range(len(places.anchors)):
            spans[2 * number] = ELSEWHERE
        self.runs, self.count, self._awaited = [], 0, vec[i64](capacity=len(self._awaited))
        self._first_carried = self._end_of_carried = 0
        run: Run | None = None
        grid = math.ldexp(0.25, math.frexp(self._half_width)[1])  # a power of two keeps whole coordinates exact
        for index, row in enumerate(space.order):
            number = row.number
            if not self._sees(row):
                spans[2 * number], spans[2 * number + 1] = UNSEEN, index
                if row.pose != NONE:
                    self._awaited = append(append(self._awaited, number), row.pose)
                continue
            style, quads = row.style, len(row.quads) // QUAD_FLOATS
            if run is None or row.custom is not None or (style is not run.style and not run.admits(style)):
                x, y = style.seen_from(self._x, self._y) if self._parallax else (self._x, self._y)
                run = Run(row, self.count, x, y, grid)
                self.runs.append(run)
            spans[2 * number], spans[2 * number + 1] = self.count, quads
            self._frames[4 * number], self._frames[4 * number + 1] = run.origin_x, run.origin_y
            self._extend(quads, row.pose)
            self._write(row)
            run.count += quads
            run.needs |= row.needs
            if row.custom is not None:
                run = None

    def _extend(self, quads: i64, pose: i64) -> None:
        first, self.count = self.count, self.count + quads
        if self.count > len(self._poses):
            room = 2 * self.count
            self.corners, self.looks = _grown(self.corners, 2 * room), _grown(self.looks, LOOKS_FLOATS * room)
            self._offsets, self._sums = _grown(self._offsets, 2 * room), _grown(self._sums, 2 * room)
            while len(self._poses) < room:
                self._poses = append(self._poses, NONE)
        for quad in range(first, self.count):
            self._poses[quad] = pose
        if pose != NONE:
            self._first_carried = self._first_carried if self._end_of_carried > 0 else first
            self._end_of_carried = self.count

    def _write(self, row: RenderItem) -> None:
        """Put a row's quads into the world, but for any pose that carries them."""
        quads, a, b, c, d, number = row.quads, row.a, row.b, row.c, row.d, row.number
        looks, corners, offsets, sums = self.looks, self.corners, self._offsets, self._sums
        origins, quad = row.changes.places.origins, self._spans[2 * number]
        left, top = origins[4 * number + 2], origins[4 * number + 3]
        origin_x, origin_y = self._frames[4 * number], self._frames[4 * number + 1]
        start: i64 = 0
        while start < len(quads):
            at, u, v = LOOKS_FLOATS * quad, quads[start], quads[start + 1]
            x, y = a * u + c * v - origin_x, b * u + d * v - origin_y
            offsets[2 * quad], offsets[2 * quad + 1] = x, y
            corners[2 * quad] = sums[2 * quad] = left + x
            corners[2 * quad + 1] = sums[2 * quad + 1] = top + y
            u, v = quads[start + 2], quads[start + 3]
            looks[at], looks[at + 1] = a * u + c * v, b * u + d * v
            u, v = quads[start + 4], quads[start + 5]
            looks[at + 2], looks[at + 3] = a * u + c * v, b * u + d * v
            looks[at + 4], looks[at + 5], looks[at + 6] = quads[start + 6], quads[start + 7], quads[start + 8]
            looks[at + 7], looks[at + 8], looks[at + 9] = quads[start + 9], quads[start + 10], quads[start + 11]
            alpha = quads[start + 15] * row.alpha
            looks[at + 10] = quads[start + 12] * row.tint_red * alpha
            looks[at + 11] = quads[start + 13] * row.tint_green * alpha
            looks[at + 12] = quads[start + 14] * row.tint_blue * alpha
            looks[at + 13] = 0.0 if row.style.blend == ADD_BLEND else alpha
            start += QUAD_FLOATS
            quad += 1


def _blend_state(style: Style) -> i64:
    return NORMAL_BLEND if style.blend == ADD_BLEND else style.blend


def _grown(old: vec[float], size: i64) -> vec[float]:
    new = vec[float]([0.0] * size)
    for at in range(len(old)):
        new[at] = old[at]
    return new
