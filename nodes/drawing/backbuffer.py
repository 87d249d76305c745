"""Where a frame's scenes are drawn."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from nodes.core.affine import Rectangle
from nodes.core.colors import RGBA
from nodes.core.draw_options import checked_effects
from render import Effect, Renderer, Surface, View, Viewport, premultiply

if TYPE_CHECKING:
    import moderngl


class Backbuffer:
    """The canvas itself, or an offscreen surface if effects have to read it or a viewport overlaps a window's bars."""

    def __init__(
        self, renderer: Renderer, size: tuple[int, int], framebuffer: "moderngl.Framebuffer", viewport: Viewport
    ) -> None:
        self.size = size
        self.framebuffer = framebuffer
        self.viewport = viewport
        self.density = viewport[2] / size[0]
        self._renderer = renderer
        self._canvas = framebuffer, viewport
        self._surface: Surface | None = None
        self._spare: Surface | None = None

    def go_offscreen(self) -> None:
        self._spare = self._renderer.textures.surface(self.viewport[2:])
        self._move_to(self._renderer.textures.surface(self.viewport[2:]))

    def holds(self, rectangle: Rectangle) -> bool:
        left, top, width, height = rectangle
        return min(left, top) >= 0 and left + width <= self.size[0] and top + height <= self.size[1]

    def _pixels_of(self, rectangle: Rectangle) -> Viewport:
        """Where a rectangle of the game's picture is in the framebuffer. Neighbours share their edge exactly."""
        (left, top, width, height), (x, y, across, down) = rectangle, self.viewport
        left, right = (round(side * across / self.size[0]) for side in (left, left + width))
        top, bottom = (round(side * down / self.size[1]) for side in (top, top + height))
        if max(right - left, bottom - top) > (most := min(self._renderer.context.info["GL_MAX_VIEWPORT_DIMS"])):
            raise ValueError(
                f"a camera's viewport of {rectangle} is over this driver's limit of {most:,} pixels a side"
            )
        return x + left, y + down - bottom, max(1, right - left), max(1, bottom - top)

    def fitted(self, view: View, rectangle: Rectangle) -> tuple[View, Viewport]:
        """A rectangle's pixels, and its view, grown or cut to those so that it keeps its scale."""
        left, bottom, width, height = pixels = self._pixels_of(rectangle)
        x, y, across, down = self.viewport
        wide, high = self.size[0] / across, self.size[1] / down  # the sides of a pixel
        middle = (left - x + width / 2) * wide - rectangle[0], (y + down - bottom - height / 2) * high - rectangle[1]
        return view._replace(size=(width * wide, height * high), centre=view.to_world(middle)), pixels

    def clear(self, color: RGBA) -> None:
        self.framebuffer.clear(*premultiply(color), viewport=self.viewport)

    def apply(self, effects: Iterable[Effect]) -> None:
        for effect in checked_effects(effects):
            source, target = self._surface, self._spare
            assert source is not None and target is not None
            effect.apply(self._renderer, source, target, self.density)
            self._spare = source
            self._move_to(target)

    def present(self) -> None:
        if self._surface is not None:
            self._renderer.copy(self._surface, *self._canvas)
        self._renderer.bind(*self._canvas)

    def _move_to(self, surface: Surface) -> None:
        self._surface, self.framebuffer, self.viewport = surface, surface.framebuffer, (0, 0, *surface.size)
