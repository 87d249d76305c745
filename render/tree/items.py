"""The items of the render tree. Each has a transform, a colour, and perhaps something to draw."""

import math
from collections.abc import Sequence
from typing import cast, final

from librt.vecs import append, vec
from mypy_extensions import i64

from render.tree import layout
from render.tree.sprites import SpriteRows
from render.tree.transforms import NONE, TransformArrays
from render.tree.uniforms import Uniforms
from render.tree.viewers import Viewer, shows

Box = tuple[float, float, float, float]
"""The middle of a box, and half its width and height."""


@final
class Space:
    """Items that are drawn together: a scene's world, its overlay, or what is inside a render target."""

    def __init__(self) -> None:
        self.order: list[RenderItem] = []
        """The items that draw, from back to front."""
        self.sorted_sprites: dict[RenderItem, object] = {}
        """The `SortedSprites` that each of these items of the order stands for."""
        self.density = 1.0
        """Pixels of the framebuffer to a unit of the world, at a zoom of 1."""
        self.viewers: list[Viewer] = []

    def zoom_for(self, style: "Style") -> float:
        """The largest zoom of the cameras that show a style's layers, or 1 if none does."""
        zoom = 0.0
        for viewer in self.viewers:
            if viewer.zoom > zoom and shows(viewer.cull_mask, style.layers):
                zoom = viewer.zoom
        return zoom if zoom > 0.0 else 1.0


@final
class Style:
    """How an item and its descendants are drawn. An item's own style has its changes, and `under` fills in the rest."""

    def __init__(self) -> None:
        self.space: Space | None = None
        self.inner: Space | None = None
        """The space in which the children are drawn, with a fresh style and colour."""
        self.order = 0.0
        self.parallax_x = self.parallax_y = 1.0
        self.origin_x = self.origin_y = 0.0
        """Where a camera has to be for the parallax to shift nothing."""
        self.lit: i64 = layout.INHERIT
        self.blend: i64 = layout.INHERIT
        self.material: object = None
        self.uniforms: Uniforms | None = None
        """Those of the material."""
        self.layers: object = None
        """The set of the names of its visibility layers."""
        self.clip: RenderItem | None = None
        """The nearest item whose `window` clips the drawing."""
        self.window = (0.0, 0.0, 0.0, 0.0)

    def under(self, above: "Style") -> "Style":
        style = Style()
        style.layers = above.layers if self.layers is None else self.layers
        if self.space is not None and self.space is not above.space:
            above = plain_style(self.space)
        style.space = above.space
        style.order = above.order + self.order
        style.parallax_x, style.parallax_y = above.parallax_x * self.parallax_x, above.parallax_y * self.parallax_y
        source = self if self.shifts() else above
        style.origin_x, style.origin_y = source.origin_x, source.origin_y
        style.lit = above.lit if self.lit == layout.INHERIT else self.lit
        style.blend = above.blend if self.blend == layout.INHERIT else self.blend
        style.material = above.material if self.material is None else self.material
        style.uniforms = above.uniforms if self.material is None else self.uniforms
        style.clip = above.clip if self.clip is None else self.clip
        return style

    def shifts(self) -> bool:
        return self.parallax_x != 1.0 or self.parallax_y != 1.0

    def seen_from(self, x: float, y: float) -> tuple[float, float]:
        """The point of the items' coordinates that is in the middle of a camera at (x, y)."""
        if not self.shifts():
            return x, y
        return (
            self.origin_x + (x - self.origin_x) * self.parallax_x,
            self.origin_y + (y - self.origin_y) * self.parallax_y,
        )


def plain_style(space: Space) -> Style:
    style = Style()
    style.space, style.lit, style.blend, style.layers = space, 1, layout.NORMAL_BLEND, layout.DEFAULT_LAYERS
    return style


@final
class ChangeLog:
    """What has happened to a tree's items since the tree was last brought up to date."""

    def __init__(self) -> None:
        self.transforms = TransformArrays()
        self.dirty: list[RenderItem] = []
        self.moved: vec[i64] = vec[i64]()
        """The numbers of childless items that have only been moved."""
        self.epoch: i64 = 0
        """How often `moved` has been emptied."""
        self.changed: list[RenderItem] = []
        """The listed items whose axes, colour or quads have changed during this update."""
        self.unordered = True
        """The order of drawing, or a style, may have changed."""
        self.update: i64 = 0
        """The number of the update that is under way."""
        self.revision: i64 = 0
        """Counts the changes that move quads to other places in a batch."""


@final
class RenderItem:
    """One node of the render tree. Its attributes are for reading, and its methods note each change."""

    def __init__(self, changes: ChangeLog, parent: "RenderItem | None", rank: i64, style: Style) -> None:
        self.parent = parent
        self.children: list[RenderItem] | None = None
        self.changes = changes
        self.number: i64 = changes.transforms.allocate(NONE if parent is None else parent.number)
        self.moved_in: i64 = -1
        self.dirty = self.changed = self.follows_position = self.follows_angle = self.isolates = False
        self.hidden = self.removed = self.needs_compacting = self.y_sort = self.flattened = False
        self.listed = False
        """Whether the item is in its space's `order`."""
        # In the world, (u, v) is at (a u + c v + left, b u + d v + top).
        self.a, self.b, self.c, self.d = 1.0, 0.0, 0.0, 1.0
        self.style = style
        """The style with all that the item inherits, as of the last ordering."""
        self.follower: i64 = NONE
        """The index of the item among those that follow poses."""
        self.pose: i64 = NONE
        """The index in `TransformArrays.poses` of the pose that carries the item: its own, or an ancestor's."""
        self.quads: vec[float] = vec[float]()
        self.sprites: SpriteRows | None = None
        """What it draws in place of quads. The sprites have the `sort_offset` and the flash's colour of its parent."""
        self.has_sprites = self.is_merged = False
        """Whether a child has sprites, and whether the item's own are among some `SortedSprites`."""
        self.rotation = self.angle = 0.0
        self.scale_x = self.scale_y = self.opacity = self.red = self.green = self.blue = 1.0
        self.alpha = self.tint_red = self.tint_green = self.tint_blue = 1.0
        self.flash = 0.0
        self.flash_red = self.flash_green = self.flash_blue = 1.0
        # With all the flashes above it, a tinted colour becomes colour * (1 - total_flash) + added.
        self.total_flash = self.added_red = self.added_green = self.added_blue = 0.0
        # The box round what it draws, in its own coordinates.
        self.middle_x = self.middle_y = self.half_width = self.half_height = 0.0
        self.own_style: Style | None = None
        self.custom: object = None
        self.needs: i64 = 0
        self.rank = rank
        self.place: i64 = 0
        """Its place in the tree's order among all that it is y-sorted with."""
        self.z = self.total_z = self.sort_offset = self.sort_y = 0.0

    @property
    def left(self) -> float:
        return self.changes.transforms.origins[4 * self.number + 2] + self._carried(0)

    @property
    def top(self) -> float:
        return self.changes.transforms.origins[4 * self.number + 3] + self._carried(1)

    def _carried(self, axis: i64) -> float:
        return 0.0 if self.pose == NONE else self.changes.transforms.poses[self.pose + axis]

    def write(self, first: i64, values: Sequence[float]) -> None:
        """Set the channels from `first` on."""
        for value in values:
            self.set_channel(first, value)
            first += 1

    def move(self, x: float, y: float) -> None:
        if not self.follows_position:
            changes = self.changes
            origins = changes.transforms.origins
            origins[4 * self.number], origins[4 * self.number + 1] = x, y
            if self.children is not None:
                self.mark_moved()
            elif self.moved_in != changes.epoch:
                self.moved_in, changes.moved = changes.epoch, append(changes.moved, self.number)

    def set_channel(self, channel: i64, value: float) -> None:
        if channel <= layout.Y:
            if not self.follows_position:
                self.changes.transforms.origins[4 * self.number + channel] = value
                self.mark_moved()
            return
        if channel == layout.ROTATION:
            if not self.follows_angle:
                self.rotation = value
        elif channel == layout.SCALE_X:
            self.scale_x = value
        elif channel == layout.SCALE_Y:
            self.scale_y = value
        elif channel == layout.OPACITY:
            self.opacity = value
        elif channel == layout.RED:
            self.red = value
        elif channel == layout.GREEN:
            self.green = value
        elif channel == layout.BLUE:
            self.blue = value
        elif channel == layout.FLASH:
            self.flash = _clamped(value)
        elif channel == layout.FLASH_RED:
            self.flash_red = _clamped(value)
        elif channel == layout.FLASH_GREEN:
            self.flash_green = _clamped(value)
        elif channel == layout.FLASH_BLUE:
            self.flash_blue = _clamped(value)
        self.mark_changed()

    def mark_moved(self) -> None:
        """Note that the origin has to be worked out again."""
        if not self.dirty:
            self.dirty = True
            self.changes.dirty.append(self)

    def mark_changed(self) -> None:
        """Note that the origin, the axes and the colour have to be worked out again."""
        self.changed = True
        self.mark_moved()

    def set_order(self, z: float, hidden: bool, y_sort: bool, sort_offset: float) -> None:
        if z != self.z or hidden != self.hidden or y_sort != self.y_sort or sort_offset != self.sort_offset:
            self.z, self.hidden, self.y_sort, self.sort_offset = z, hidden, y_sort, sort_offset
            self.changes.unordered = True

    def flatten(self, flattened: bool) -> None:
        """Under a y-sorted parent, have the children of this item sorted among its siblings."""
        if flattened != self.flattened:
            self.flattened = flattened
            self.changes.unordered = True

    def set_style(self, style: Style | None) -> None:
        if style is not None or self.own_style is not None:
            self.own_style, self.isolates = style, style is not None and style.inner is not None
            self.changes.unordered = True
            self.mark_changed()

    def present_style(self) -> Style:
        """What `style` is going to be, without waiting for the next ordering."""
        parent = self.parent
        if parent is None:
            return self.style
        above, own = parent.style_for_children(parent.present_style()), self.own_style
        return above if own is None else own.under(above)

    def style_for_children(self, style: Style) -> Style:
        own = self.own_style
        return style if own is None or own.inner is None else plain_style(own.inner)

    def draws(self) -> bool:
        return len(self.quads) > 0 or self.custom is not None or self.sprites is not None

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
            if sampling >= layout.MARK_STEP:
                needs |= layout.NEEDS_UNIONS
            if quads[at + 10] < 0.0:
                needs |= layout.NEEDS_FIGURES
            elif sampling % layout.MARK_STEP == layout.NEAREST:
                needs |= layout.NEEDS_NEAREST
            elif sampling % layout.MARK_STEP == layout.MIPMAP:
                needs |= layout.NEEDS_MIPMAPS
            at += layout.QUAD_FLOATS
        self._show(quads, None, None, needs, (left, top, right, bottom))

    def set_custom(self, custom: object, bounds: tuple[float, float, float, float]) -> None:
        """Have the renderer call on `custom` in its turn, whenever `bounds` (left, top, right, bottom) is in view."""
        self._show(vec[float](), custom, None, 0, bounds)

    def set_sprites(self, sprites: SpriteRows) -> None:
        """Draw these sprites, and nothing else. Each is sorted by itself if the parent or its parent sorts by y."""
        needs = layout.NEEDS_NEAREST if sprites.filter == layout.NEAREST else 0
        needs |= layout.NEEDS_MIPMAPS if sprites.filter == layout.MIPMAP else 0
        self._show(vec[float](), None, sprites, needs, sprites.bounds())
        if self.parent is not None:
            self.parent.has_sprites = True

    def _show(
        self,
        quads: vec[float],
        custom: object,
        sprites: SpriteRows | None,
        needs: i64,
        bounds: tuple[float, float, float, float],
    ) -> None:
        drew = self.draws()
        if sprites is not self.sprites:
            if self.is_merged or sprites is None or self.sprites is None:
                self.changes.unordered = True
            self.sprites = sprites
            self.changes.revision += 1
        if len(quads) != len(self.quads) or needs != self.needs or custom is not self.custom:
            self.changes.revision += 1
        self.quads, self.custom, self.needs = quads, custom, needs
        if drew != self.draws():
            self.changes.unordered = True
        left, top, right, bottom = bounds if self.draws() else (0.0, 0.0, 0.0, 0.0)
        self.middle_x, self.middle_y = (left + right) / 2.0, (top + bottom) / 2.0
        self.half_width, self.half_height = (right - left) / 2.0, (bottom - top) / 2.0
        self.mark_changed()

    def overlaps(self, x: float, y: float, half_width: float, half_height: float) -> bool:
        """Whether what it draws may reach into an upright box of the world."""
        return self.is_carried_into(self.poses_that_overlap(x, y, half_width, half_height))

    def poses_that_overlap(self, x: float, y: float, half_width: float, half_height: float) -> Box:
        """The box in which the carrying pose has to be for `overlaps` to hold."""
        origins, at = self.changes.transforms.origins, 4 * self.number
        return (
            x - (origins[at + 2] + self.a * self.middle_x + self.c * self.middle_y),
            y - (origins[at + 3] + self.b * self.middle_x + self.d * self.middle_y),
            half_width + abs(self.a) * self.half_width + abs(self.c) * self.half_height,
            half_height + abs(self.b) * self.half_width + abs(self.d) * self.half_height,
        )

    def is_carried_into(self, box: Box) -> bool:
        return abs(self._carried(0) - box[0]) <= box[2] and abs(self._carried(1) - box[1]) <= box[3]

    def magnification(self) -> float:
        """The scale in the world of the longer of its two axes."""
        return math.sqrt(max(self.a * self.a + self.b * self.b, self.c * self.c + self.d * self.d))

    def compose(self, parent: "RenderItem") -> None:
        """Work out the transform and the colour in the world from those of the parent."""
        transforms = self.changes.transforms
        transforms.update_origin(self.number)
        if not self.changed:
            return
        if self.listed:
            self.changes.changed.append(self)
        if not self.follows_position:
            self.pose = parent.pose
        a, b, c, d = parent.a, parent.b, parent.c, parent.d
        sense = -1.0 if a * d < b * c else 1.0  # under a mirror, items turn backwards
        rotation = (self.rotation - parent.angle) * sense if self.follows_angle else self.rotation
        if rotation != 0.0:
            cos, sin = math.cos(rotation), math.sin(rotation)
            a, b, c, d = a * cos + c * sin, b * cos + d * sin, c * cos - a * sin, d * cos - b * sin
        self.a, self.b, self.c, self.d = a * self.scale_x, b * self.scale_x, c * self.scale_y, d * self.scale_y
        self.publish_axes()
        self.angle = parent.angle + sense * rotation
        self.alpha, self.tint_red = _clamped(self.opacity), _clamped(self.red)
        self.tint_green, self.tint_blue = _clamped(self.green), _clamped(self.blue)
        if not parent.isolates:
            self.alpha *= parent.alpha
            self.tint_red *= parent.tint_red
            self.tint_green *= parent.tint_green
            self.tint_blue *= parent.tint_blue
        if self.flash or self.total_flash or parent.total_flash:
            self._compose_flash(parent)

    def added_at_full_flash(self) -> tuple[float, float, float]:
        """Its flash's colour, as the tints and the flashes above it change that."""
        above = self.parent
        if above is None or above.isolates:
            return self.flash_red, self.flash_green, self.flash_blue
        kept = 1.0 - above.total_flash
        return (
            self.flash_red * above.tint_red * kept + above.added_red,
            self.flash_green * above.tint_green * kept + above.added_green,
            self.flash_blue * above.tint_blue * kept + above.added_blue,
        )

    def _compose_flash(self, parent: "RenderItem") -> None:
        red, green, blue = self.added_at_full_flash()
        flash = self.flash
        inherited = 0.0 if parent.isolates else 1.0 - flash
        self.total_flash = flash + inherited * parent.total_flash
        self.added_red = flash * red + inherited * parent.added_red
        self.added_green = flash * green + inherited * parent.added_green
        self.added_blue = flash * blue + inherited * parent.added_blue

    def publish_axes(self) -> None:
        axes, at = self.changes.transforms.axes, 4 * self.number
        axes[at], axes[at + 1], axes[at + 2], axes[at + 3] = self.a, self.b, self.c, self.d


def _clamped(value: float) -> float:
    return 0.0 if value < 0.0 else 1.0 if value > 1.0 else value
