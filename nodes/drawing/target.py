"""Drawing into a texture."""

import math
from typing import Unpack, cast

from nodes.core.affine import Area, Point
from nodes.core.checks import vector
from nodes.core.colors import Color, rgba
from nodes.core.draw_list import DrawList
from nodes.core.draw_options import filter_property
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.core.render_link import RenderLink
from nodes.core.render_texture import RenderTexture
from nodes.drawing.render_sync import RenderSync
from reactor import Pair, number
from render import FILTERS, Filter, Space, Style, View

LARGEST_SIDE = 4_096


@register
class RenderTarget(Node):
    """What is below it is drawn into a texture, and that is shown from its position to `size` further right and down.

    So its opacity, tint, blend and material treat all of that as one picture.
    """

    def _get_pixels_(self) -> float | None:
        return self._pixels_

    def _set_pixels_(self, pixels: float | None) -> None:
        sides = [side * (1 if pixels is None else number(pixels, "pixels")) for side in self.size]
        if not (min(self.size) > 0 and 1 <= min(sides) <= max(sides) <= LARGEST_SIDE):
            raise ValueError(f"a render target has 1 to {LARGEST_SIDE:,} pixels a side, not {sides[0]} by {sides[1]}")
        self._pixels_ = None if pixels is None else float(pixels)

    size = Property(check=vector, fixed="make a new one", doc="The width and height of the picture that it holds.")
    pixels = Property(
        None, get=_get_pixels_, set=_set_pixels_, doc="The texture's pixels to a unit. None takes the screen's."
    )
    filter = filter_property()
    background = Property((0, 0, 0, 0), check=rgba, doc="The colour to which the texture is cleared.")
    keep = Property(False, doc="Whether the texture is kept from frame to frame, so that what is drawn piles up.")
    shown = Property(True, changed=Node.queue_repaint, doc="If false, it only serves as a material's texture.")

    _reserved_ = "size"

    def __init__(
        self,
        size: Pair,
        *,
        pixels: float | None = None,
        filter: Filter = "linear",
        background: Color = (0, 0, 0, 0),
        keep: bool = False,
        shown: bool = True,
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        self.size = size
        self.pixels, self.filter, self.background, self.keep, self.shown = pixels, filter, background, keep, shown
        self._texture_ = RenderTexture((self.size.x, self.size.y))

    def clear(self) -> None:
        """Wipe what `keep` has kept."""
        self._texture_.needs_clearing = True

    def local_bounds(self) -> Area:
        return (0, 0, *self._texture_.size)

    def hit_test(self, point: Point) -> bool:
        """False: the pointer goes to the nodes inside it, or else to what is behind it."""
        return False

    def on_paint(self, canvas: DrawList) -> None:
        if self.shown:
            self._texture_.filter = FILTERS[self.filter]
            canvas.custom(self._texture_, self._clip_area_())

    def _clip_area_(self) -> Area:
        return (0, 0, *self._texture_.size) if self.shown else (0, 0, 0, 0)

    def _render_style_(self, link: RenderLink) -> Style:
        style = super()._render_style_(link) or Style()
        style.inner = cast(RenderSync, link).target_spaces.setdefault(self, Space())
        return style

    def _detach_(self) -> None:
        super()._detach_()
        self._texture_.release()


def aim_texture(target: RenderTarget, sync: RenderSync) -> RenderTexture:
    """Work out the view of the nodes below a target, once the target's render item is in place."""
    texture, item = target._texture_, sync.items[target]
    style = item.present_style()
    (width, height), outside, texture.view = texture.size, style.space, None
    if outside is not None and abs(item.a * item.d - item.b * item.c) > 1e-18:
        centre = item.left + (item.a * width + item.c * height) / 2, item.top + (item.b * width + item.d * height) / 2
        texture.view = View(texture.size, centre, (item.a, item.b, item.c, item.d))
        # In quarters, so that a tween of the target's scale makes few textures. A kept texture needs one size for good.
        density = outside.density * outside.zoom_for(style) * item.magnification()
        needed = 1 if target.keep else math.ceil(density * 4 - 0.01) / 4
        texture.density = target.pixels or min(max(needed, 0.25), LARGEST_SIDE / max(width, height))
        sync.set_views(sync.target_spaces[target], [texture.view], texture.density)
    return texture
