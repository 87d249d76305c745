"""Rows: a transform, a colour, and perhaps something to draw."""

import math
from collections.abc import Sequence
from typing import cast, final

from librt.vecs import append, vec
from mypy_extensions import i64

from render.tree.layout import (
    BLUE,
    GREEN,
    INHERIT,
    MARK_STEP,
    MIPMAP,
    NEAREST,
    NEEDS_FIGURES,
    NEEDS_MIPMAPS,
    NEEDS_NEAREST,
    NEEDS_UNIONS,
    NORMAL_BLEND,
    OPACITY,
    QUAD_FLOATS,
    RED,
    ROTATION,
    SCALE_X,
    SCALE_Y,
    Y,
)
from render.tree.transforms import NONE, Places

Box = tuple[float, float, float, float]
"""Its middle, and half its width and height."""


@final
class Space:
    """Rows that are drawn together: a scene's world, its overlay, or what is inside a render target."""

    def __init__(self) -> None:
        self.order: list[RenderItem] = []
        """The rows that draw, from back to front."""
        self.density = 1.0
        """Pixels of the framebuffer to a unit of the world."""
        self.zoom = 1.0
        # Round all that is seen of it.
        self.left = self.top = -math.inf
        self.right = self.bottom = math.inf


@final
class Style:
    """How a row and those under it are drawn. A row's own says what it changes, and `under` fills in the rest."""

    def __init__(self) -> None:
        self.space: Space | None = None
        self.inner: Space | None = None
        """Where its children are drawn, with a fresh style and colour."""
        self.order = 0.0
        self.parallax_x = self.parallax_y = 1.0
        self.origin_x = self.origin_y = 0.0
        """Where a camera has to be for the parallax to shift nothing."""
        self.lit: i64 = INHERIT
        self.blend: i64 = INHERIT
        self.material: object = None
        self.clip: RenderItem | None = None
        """The nearest row whose `window` bounds it."""
        self.window = (0.0, 0.0, 0.0, 0.0)

    def under(self, above: "Style") -> "Style":
        style = Style()
        if self.space is not None and self.space is not above.space:
            above = plain_style(self.space)
        style.space = above.space
        style.order = above.order + self.order
        style.parallax_x, style.parallax_y = above.parallax_x * self.parallax_x, above.parallax_y * self.parallax_y
        source = self if self.shifts() else above
        style.origin_x, style.origin_y = source.origin_x, source.origin_y
        style.lit = above.lit if self.lit == INHERIT else self.lit
        style.blend = above.blend if self.blend == INHERIT else self.blend
        style.material = above.material if self.material is None else self.material
        style.clip = above.clip if self.clip is None else self.clip
        return style

    def shifts(self) -> bool:
        return self.parallax_x != 1.0 or self.parallax_y != 1.0

    def seen_from(self, x: float, y: float) -> tuple[float, float]:
        """The point of its rows' coordinates that is in the middle of a camera at (x, y)."""
        if not self.shifts():
            return x, y
        return (
            self.origin_x + (x - self.origin_x) * self.parallax_x,
            self.origin_y + (y - self.origin_y) * self.parallax_y,
        )


def plain_style(space: Space) -> Style:
    style = Style()
    style.space, style.lit, style.blend = space, 1, NORMAL_BLEND
    return style


@final
class Changes:
    """What has happened to a stage's rows since it was last brought up to date."""

    def __init__(self) -> None:
        self.places = Places()
        self.dirty: list[RenderItem] = []
        self.slid: vec[i64] = vec[i64]()
        """The numbers of childless rows that have only been moved."""
        self.round: i64 = 0
        """How often those have been dealt with."""
        self.reshaped: list[RenderItem] = []
        """The listed rows of which more than the origin has been worked out during this update."""
        self.unordered = True
        """The order of drawing, or a style, may have changed."""
        self.update: i64 = 0
        """The number of the update that is under way."""
        self.revision: i64 = 0
        """Counts the changes that move quads to other places in a batch."""


@final
class RenderItem:
    """Its attributes are for reading. Its methods tell the stage of a change."""

    def __init__(self, changes: Changes, parent: "RenderItem | None", rank: i64, style: Style) -> None:
        self.parent = parent
        self.children: list[RenderItem] | None = None
        self.changes = changes
        self.number: i64 = changes.places.take(NONE if parent is None else parent.number)
        self.slid_in: i64 = -1
        self.dirty = self.reshaped = self.placed = self.turned = self.isolates = False
        self.hidden = self.removed = self.untidy = self.y_sort = self.scatters = False
        self.listed = False
        """Whether it is in its space's order."""
        # In the world, (u, v) is at (a u + c v + left, b u + d v + top).
        self.a, self.b, self.c, self.d = 1.0, 0.0, 0.0, 1.0
        self.style = style
        """With all that it inherits, as of the last ordering."""
        self.follower: i64 = NONE
        """Its place among the rows that follow poses."""
        self.pose: i64 = NONE
        """Where in `Places.poses` the pose is that carries it: its own, or that of the nearest above it."""
        self.quads: vec[float] = vec[float]()
        self.rotation = self.angle = 0.0
        self.scale_x = self.scale_y = self.opacity = self.red = self.green = self.blue = 1.0
        self.alpha = self.tint_red = self.tint_green = self.tint_blue = 1.0
        # The box round what it draws, in its own coordinates.
        self.middle_x = self.middle_y = self.half_width = self.half_height = 0.0
        self.own_style: Style | None = None
        self.custom: object = None
        self.needs: i64 = 0
        self.rank = rank
        self.z = self.total_z = self.sort_offset = self.sort_y = 0.0

    @property
    def left(self) -> float:
        return self.changes.places.origins[4 * self.number + 2] + self._carried(0)

    @property
    def top(self) -> float:
        return self.changes.places.origins[4 * self.number + 3] + self._carried(1)

    def _carried(self, axis: i64) -> float:
        return 0.0 if self.pose == NONE else self.changes.places.poses[self.pose + axis]

    def write(self, first: i64, values: Sequence[float]) -> None:
        """Set the channels from `first` on."""
        for value in values:
            self.set_channel(first, value)
            first += 1

    def move(self, x: float, y: float) -> None:
        if not self.placed:
            changes = self.changes
            origins = changes.places.origins
            origins[4 * self.number], origins[4 * self.number + 1] = x, y
            if self.children is not None:
                self.touch()
            elif self.slid_in != changes.round:
                self.slid_in, changes.slid = changes.round, append(changes.slid, self.number)

    def set_channel(self, channel: i64, value: float) -> None:
        if channel <= Y:
            if not self.placed:
                self.changes.places.origins[4 * self.number + channel] = value
                self.touch()
            return
        if channel == ROTATION:
            if not self.turned:
                self.rotation = value
        elif channel == SCALE_X:
            self.scale_x = value
        elif channel == SCALE_Y:
            self.scale_y = value
        elif channel == OPACITY:
            self.opacity = value
        elif channel == RED:
            self.red = value
        elif channel == GREEN:
            self.green = value
        elif channel == BLUE:
            self.blue = value
        self.reshape()

    def touch(self) -> None:
        """Its origin has to be worked out again."""
        if not self.dirty:
            self.dirty = True
            self.changes.dirty.append(self)

    def reshape(self) -> None:
        """So do its axes and its colour."""
        self.reshaped = True
        self.touch()

    def arrange(self, z: float, hidden: bool, y_sort: bool, sort_offset: float) -> None:
        if z != self.z or hidden != self.hidden or y_sort != self.y_sort or sort_offset != self.sort_offset:
            self.z, self.hidden, self.y_sort, self.sort_offset = z, hidden, y_sort, sort_offset
            self.changes.unordered = True

    def scatter(self, scatters: bool) -> None:
        """Under a y-sorted row, have its children sorted among its siblings."""
        if scatters != self.scatters:
            self.scatters = scatters
            self.changes.unordered = True

    def restyle(self, style: Style | None) -> None:
        if style is not None or self.own_style is not None:
            self.own_style, self.isolates = style, style is not None and style.inner is not None
            self.changes.unordered = True
            self.reshape()

    def present_style(self) -> Style:
        """`style`, without waiting for the next ordering."""
        parent = self.parent
        if parent is None:
            return self.style
        above, own = parent.style_for_children(parent.present_style()), self.own_style
        return above if own is None else own.under(above)

    def style_for_children(self, style: Style) -> Style:
        own = self.own_style
        return style if own is None or own.inner is None else plain_style(own.inner)

    def draws(self) -> bool:
        return len(self.quads) > 0 or self.custom is not None

    def set_quads(self, floats: object) -> None:
        """Draw these quads, and nothing else."""
        quads = cast(vec[float], floats)
        needs: i64 = 0
        left = top = math.inf
        right = bottom = -math.inf
        at: i64 = 0
        while at < len(quads):
            x, y = quads[at], quads[at + 1]
            across_x, across_y, down_x, down_y = quads[at + 2], quads[at + 3], quads[at + 4], quads[at + 5]
            left = min(left, x + min(across_x, 0.0) + min(down_x, 0.0))
            right = max(right, x + max(across_x, 0.0) + max(down_x, 0.0))
            top = min(top, y + min(across_y, 0.0) + min(down_y, 0.0))
            bottom = max(bottom, y + max(across_y, 0.0) + max(down_y, 0.0))
            sampling = i64(quads[at + 11])
            if sampling >= MARK_STEP:
                needs |= NEEDS_UNIONS
            if quads[at + 10] < 0.0:
                needs |= NEEDS_FIGURES
            elif sampling % MARK_STEP == NEAREST:
                needs |= NEEDS_NEAREST
            elif sampling % MARK_STEP == MIPMAP:
                needs |= NEEDS_MIPMAPS
            at += QUAD_FLOATS
        self._show(quads, None, needs, (left, top, right, bottom))

    def set_custom(self, custom: object, bounds: tuple[float, float, float, float]) -> None:
        """Have the renderer call on `custom` in its turn, whenever `bounds` (left, top, right, bottom) is in view."""
        self._show(vec[float](), custom, 0, bounds)

    def _show(self, quads: vec[float], custom: object, needs: i64, bounds: tuple[float, float, float, float]) -> None:
        drew = self.draws()
        if len(quads) != len(self.quads) or needs != self.needs or custom is not self.custom:
            self.changes.revision += 1
        self.quads, self.custom, self.needs = quads, custom, needs
        if drew != self.draws():
            self.changes.unordered = True
        left, top, right, bottom = bounds if self.draws() else (0.0, 0.0, 0.0, 0.0)
        self.middle_x, self.middle_y = (left + right) / 2.0, (top + bottom) / 2.0
        self.half_width, self.half_height = (right - left) / 2.0, (bottom - top) / 2.0
        self.reshape()

    def overlaps(self, x: float, y: float, half_width: float, half_height: float) -> bool:
        """Whether what it draws may reach into an upright box of the world."""
        return self.is_carried_into(self.poses_that_overlap(x, y, half_width, half_height))

    def poses_that_overlap(self, x: float, y: float, half_width: float, half_height: float) -> Box:
        """Where its pose has to be for `overlaps`."""
        origins, at = self.changes.places.origins, 4 * self.number
        return (
            x - (origins[at + 2] + self.a * self.middle_x + self.c * self.middle_y),
            y - (origins[at + 3] + self.b * self.middle_x + self.d * self.middle_y),
            half_width + abs(self.a) * self.half_width + abs(self.c) * self.half_height,
            half_height + abs(self.b) * self.half_width + abs(self.d) * self.half_height,
        )

    def is_carried_into(self, box: Box) -> bool:
        return abs(self._carried(0) - box[0]) <= box[2] and abs(self._carried(1) - box[1]) <= box[3]

    def magnification(self) -> float:
        """How much longer than in its own coordinates its longer axis is in the world."""
        return math.sqrt(max(self.a * self.a + self.b * self.b, self.c * self.c + self.d * self.d))

    def compose(self, parent: "RenderItem") -> None:
        """In the world, it is its parent, then moved, turned and scaled."""
        places = self.changes.places
        places.settle(self.number)
        if not self.reshaped:
            return
        if self.listed:
            self.changes.reshaped.append(self)
        if not self.placed:
            self.pose = parent.pose
        a, b, c, d = parent.a, parent.b, parent.c, parent.d
        sense = -1.0 if a * d < b * c else 1.0  # under a mirror, rows turn backwards
        rotation = (self.rotation - parent.angle) * sense if self.turned else self.rotation
        if rotation != 0.0:
            cos, sin = math.cos(rotation), math.sin(rotation)
            a, b, c, d = a * cos + c * sin, b * cos + d * sin, c * cos - a * sin, d * cos - b * sin
        self.a, self.b, self.c, self.d = a * self.scale_x, b * self.scale_x, c * self.scale_y, d * self.scale_y
        self.publish_axes()
        self.angle = parent.angle + sense * rotation
        self.alpha, self.tint_red = _share(self.opacity), _share(self.red)
        self.tint_green, self.tint_blue = _share(self.green), _share(self.blue)
        if not parent.isolates:
            self.alpha *= parent.alpha
            self.tint_red *= parent.tint_red
            self.tint_green *= parent.tint_green
            self.tint_blue *= parent.tint_blue

    def publish_axes(self) -> None:
        axes, at = self.changes.places.axes, 4 * self.number
        axes[at], axes[at + 1], axes[at + 2], axes[at + 3] = self.a, self.b, self.c, self.d


def _share(value: float) -> float:
    return 0.0 if value < 0.0 else 1.0 if value > 1.0 else value
