"""Writing the numbers that the GPU gets for each quad."""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from render.tree.items import Box, RenderItem
from render.tree.layout import ADD_BLEND, QUAD_FLOATS
from render.tree.sorted_sprites import INDEX_MASK
from render.tree.sprites import FRAME_FLOATS, SPRITE_FLOATS
from render.tree.transforms import NONE

ATTRIB_FLOATS: Final = 16
"""Numbers 2 to 15 of a quad, the light that its flash adds (a byte each of red, green and blue), and that flash."""


@final
class Instances:
    """Quads in the world's coordinates. Their corners are kept apart from their other numbers, which change less."""

    def __init__(self) -> None:
        self.count: i64 = 0
        self.corners: vec[float] = vec[float]()
        """x and y for `count` quads, and room for more."""
        self.attribs: vec[float] = vec[float]()
        """The other `ATTRIB_FLOATS` numbers of each quad."""
        # By quad: its corner relative to its item's origin, the sum of those two, and the index of the pose to add.
        self.offsets: vec[float] = vec[float]()
        self.sums: vec[float] = vec[float]()
        self.poses: vec[i64] = vec[i64]()
        self.owners: vec[i64] = vec[i64]()
        """By quad: for one of an item's many sprites, the number of that item, and otherwise `NONE`."""

    def reserve(self, quads: i64) -> None:
        """Make room for this many more."""
        if self.count + quads > len(self.poses):
            room = 2 * (self.count + quads)
            self.corners, self.attribs = _grown(self.corners, 2 * room), _grown(self.attribs, ATTRIB_FLOATS * room)
            self.offsets, self.sums = _grown(self.offsets, 2 * room), _grown(self.sums, 2 * room)
            while len(self.poses) < room:
                self.poses, self.owners = append(self.poses, NONE), append(self.owners, NONE)

    def extend(self, quads: i64, pose: i64) -> None:
        self.reserve(quads)
        poses, owners = self.poses, self.owners
        for quad in range(self.count, self.count + quads):
            poses[quad], owners[quad] = pose, NONE
        self.count += quads

    def write(self, item: RenderItem, quad: i64, origin_x: float, origin_y: float) -> None:
        """Write an item's quads from `quad` on, relative to an origin, and less any pose that carries them."""
        quads, a, b, c, d, number = item.quads, item.a, item.b, item.c, item.d, item.number
        attribs, corners, offsets, sums = self.attribs, self.corners, self.offsets, self.sums
        origins, flash = item.changes.transforms.origins, item.total_flash
        left, top = origins[4 * number + 2], origins[4 * number + 3]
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
            attribs[at + 14] = _bytes(item.added_red, item.added_green, item.added_blue, alpha) if flash else 0.0
            attribs[at + 15] = flash
            start += QUAD_FLOATS
            quad += 1

    def add_sprites(
        self, item: RenderItem, order: vec[i64], first: i64, end: i64, view: Box, origin: tuple[float, float]
    ) -> bool:
        """Add those of an item's sprites that reach into a box, and say whether any of them flashes.

        They are those of the entries of `order` from `first` to `end`, or without an order, those of that range.
        """
        sprites, parent = item.sprites, item.parent
        assert sprites is not None and parent is not None
        self.reserve(end - first)
        rows, frames, corners, attribs = sprites.rows, sprites.frames, self.corners, self.attribs
        poses, owners, quad, flashes = self.poses, self.owners, self.count, False
        left, top, cover = item.left, item.top, 0.0 if item.style.blend == ADD_BLEND else 1.0
        across, down = (abs(item.a) + abs(item.c)) * sprites.radius, (abs(item.b) + abs(item.d)) * sprites.radius
        for entry in range(first, end):
            row = SPRITE_FLOATS * (order[entry] & INDEX_MASK if len(order) > 0 else entry)
            u, v, rotation, scale = rows[row], rows[row + 1], rows[row + 3], rows[row + 4]
            x, y = left + item.a * u + item.c * v, top + item.b * u + item.d * v
            if not (
                abs(x - view[0]) <= view[2] + across * abs(scale) and abs(y - view[1]) <= view[3] + down * abs(scale)
            ):
                continue
            a, b, c, d = item.a * scale, item.b * scale, item.c * scale, item.d * scale
            if rotation != 0.0:
                cos, sin = math.cos(rotation), math.sin(rotation)
                a, b, c, d = a * cos + c * sin, b * cos + d * sin, c * cos - a * sin, d * cos - b * sin
            at, frame = ATTRIB_FLOATS * quad, FRAME_FLOATS * i64(rows[row + 2])
            a, b, u, v = a * rows[row + 5], b * rows[row + 5], frames[frame], frames[frame + 1]
            corners[2 * quad], corners[2 * quad + 1] = x - origin[0] + a * u + c * v, y - origin[1] + b * u + d * v
            u, v = frames[frame + 2], frames[frame + 3]
            attribs[at], attribs[at + 1], attribs[at + 2], attribs[at + 3] = a * u, b * u, c * v, d * v
            attribs[at + 4], attribs[at + 5], attribs[at + 6] = frames[frame + 4], frames[frame + 5], frames[frame + 6]
            attribs[at + 7], attribs[at + 8], attribs[at + 9] = frames[frame + 7], frames[frame + 8], frames[frame + 9]
            alpha, flash = rows[row + 10] * item.alpha, rows[row + 6]
            attribs[at + 10] = rows[row + 7] * item.tint_red * alpha
            attribs[at + 11] = rows[row + 8] * item.tint_green * alpha
            attribs[at + 12] = rows[row + 9] * item.tint_blue * alpha
            attribs[at + 13], attribs[at + 14], attribs[at + 15] = cover * alpha, 0.0, 0.0
            if flash or item.total_flash:
                red, green, blue = parent.added_at_full_flash()
                red, green = _mix(item.added_red, red, flash), _mix(item.added_green, green, flash)
                attribs[at + 14] = _bytes(red, green, _mix(item.added_blue, blue, flash), alpha)
                attribs[at + 15], flashes = _mix(item.total_flash, 1.0, flash), True
            poses[quad], owners[quad] = NONE, item.number
            quad += 1
        self.count = quad
        return flashes


def _mix(start: float, end: float, part: float) -> float:
    return start + (end - start) * part


def _bytes(red: float, green: float, blue: float, alpha: float) -> float:
    """A premultiplied colour as one number, which single precision holds exactly."""
    most = 255.0 * alpha
    return float(i64(red * most + 0.5) << 16 | i64(green * most + 0.5) << 8 | i64(blue * most + 0.5))


def _grown(old: vec[float], size: i64) -> vec[float]:
    new = vec[float]([0.0] * size)
    for at in range(len(old)):
        new[at] = old[at]
    return new
