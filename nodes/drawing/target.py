"""Drawing into a texture."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Unpack, cast

from nodes.core.affine import Area, Point
from nodes.core.checks import flag
from nodes.core.colors import RGBA, Color, rgba
from nodes.core.draw_list import DrawList
from nodes.core.draw_options import checked_filter
from nodes.core.node import Node, NodeOptions
from nodes.core.registry import register
from nodes.core.render_link import RenderLink
from nodes.core.setting import Setting
from nodes.drawing.render_sync import RenderSync
from reactor import Pair, Vector, number, pair
from render import FILTERS, Filter, Renderer, Run, Shot, Space, Style, Surface, View, premultiply

LARGEST_SIDE = 4_096


@register
class RenderTarget(Node):
    """What is below it is drawn into a texture, and that is shown from its position to `size` further right and down.

    So its opacity, tint, blend and material treat all of that as one picture. With `pixels`, the texture has that
    many to a unit, instead of the screen's. With `keep`, it is not cleared between pictures. Unless it is `shown`, it
    only serves as a material's texture.
    """

    filter = Setting[Filter, Filter](lambda filter, _: checked_filter(filter, mipmaps=False))
    background: Setting[Color, RGBA] = Setting(rgba)
    keep = Setting(flag)

    _reserved_ = "size"
    _is_render_target_ = True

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
        self._size_ = pair(size, "size")
        self.pixels, self.filter, self.background, self.keep, self.shown = pixels, filter, background, keep, shown
        self._inside_: View | None = None
        self._texture_ = _Texture(self._size_)
        self._wanted_pixels_ = 1.0
        self._blank_ = True

    @property
    def size(self) -> Vector:
        return Vector(*self._size_)

    @property
    def pixels(self) -> float | None:
        return self._pixels_

    @pixels.setter
    def pixels(self, pixels: float | None) -> None:
        sides = [side * (1 if pixels is None else number(pixels, "pixels")) for side in self._size_]
        if not (min(self._size_) > 0 and 1 <= min(sides) <= max(sides) <= LARGEST_SIDE):
            raise ValueError(f"a render target has 1 to {LARGEST_SIDE:,} pixels a side, not {sides[0]} by {sides[1]}")
        self._pixels_ = None if pixels is None else float(pixels)

    @property
    def shown(self) -> bool:
        return self._shown_

    @shown.setter
    def shown(self, shown: bool) -> None:
        self._shown_ = bool(shown)
        self.queue_repaint()

    def clear(self) -> None:
        """Wipe what `keep` has kept."""
        self._blank_ = True

    def _setting_changed_(self, restyles: bool) -> None:
        self.queue_repaint()

    def _render_style_(self, link: RenderLink) -> Style:
        style = super()._render_style_(link) or Style()
        style.inner = cast(RenderSync, link).targets.setdefault(self, Space())
        return style

    def _clip_area_(self) -> Area:
        return (0, 0, *self._size_) if self.shown else (0, 0, 0, 0)

    def _detach_(self) -> None:
        super()._detach_()
        self._texture_.release()

    def local_bounds(self) -> Area:
        return (0, 0, *self._size_)

    def hit_test(self, point: Point) -> bool:
        """False: the pointer goes to the nodes inside it, or else to what is behind it."""
        return False

    def on_paint(self, canvas: DrawList) -> None:
        if self._shown_:
            self._texture_.filter = FILTERS[self.filter]
            canvas.custom(self._texture_, (0, 0, *self._size_))

    def _look_inside_(self, painter: RenderSync) -> None:
        """Its row is in place: work out the view of what is below it."""
        row, (width, height) = self._render_item_, self._size_
        assert row is not None
        outside = row.present_style().space
        assert outside is not None
        self._inside_ = None
        if abs(row.a * row.d - row.b * row.c) > 1e-18:
            centre = row.left + (row.a * width + row.c * height) / 2, row.top + (row.b * width + row.d * height) / 2
            self._inside_ = View(self._size_, centre, (row.a, row.b, row.c, row.d))
            # In quarters, so that a tween of its scale makes few textures. What is kept needs one size for good.
            needed = 1 if self.keep else math.ceil(outside.density * row.magnification() * 4 - 0.01) / 4
            self._wanted_pixels_ = self._pixels_ or min(max(needed, 0.25), LARGEST_SIDE / max(width, height))
            painter.see(painter.targets[self], [self._inside_], self._wanted_pixels_)

    @contextmanager
    def _drawing_(self, renderer: Renderer) -> Iterator[Surface]:
        width, height = (max(1, round(side * self._wanted_pixels_)) for side in self._size_)
        texture = self._texture_
        if texture.surface is None or texture.surface.size != (width, height):
            texture.release()
            texture.surface, self._blank_ = Surface(renderer.context, (width, height)), True
        surface, texture.surface = texture.surface, None  # meanwhile, a camera that sees it sees nothing
        if self._blank_ or not self.keep:
            surface.clear(premultiply(self.background))
            self._blank_ = False
        try:
            yield surface
        finally:
            texture.surface = surface


class _Texture:
    def __init__(self, size: tuple[float, float]) -> None:
        self.surface: Surface | None = None
        self.filter = FILTERS["linear"]
        self._size = size

    def draw(self, shot: Shot, run: Run) -> None:
        if self.surface is not None:
            program = shot.program(run, "surface", ("SURFACE", "NEAREST_TOO"), self._size)
            shot.renderer.draw_surface(program, self.surface, self.filter)

    def release(self) -> None:
        if self.surface is not None:
            self.surface.release()
            self.surface = None
