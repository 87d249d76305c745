"""The texture of a render target, which cameras draw into and materials sample."""

from collections.abc import Iterator
from contextlib import contextmanager

from nodes.core.affine import Point
from nodes.core.colors import RGBA
from render import FILTERS, DrawRun, Renderer, Shot, Surface, View, premultiply


class RenderTexture:
    """As a `CustomDraw`, it shows its surface over `size` units of its node."""

    def __init__(self, size: Point) -> None:
        self.size = size
        self.surface: Surface | None = None
        self.filter = FILTERS["linear"]
        self.view: View | None = None
        """The view of the nodes below the target. None while the target has no area."""
        self.density = 1.0
        """Texels to a unit."""
        self.needs_clearing = True

    @contextmanager
    def drawing(self, renderer: Renderer, background: RGBA, keep: bool) -> Iterator[Surface]:
        """Give the surface to draw into. Meanwhile, a camera that sees the target sees nothing of it."""
        width, height = (max(1, round(side * self.density)) for side in self.size)
        if self.surface is None or self.surface.size != (width, height):
            self.release()
            self.surface, self.needs_clearing = Surface(renderer.context, (width, height)), True
        surface, self.surface = self.surface, None
        if self.needs_clearing or not keep:
            surface.clear(premultiply(background))
            self.needs_clearing = False
        try:
            yield surface
        finally:
            self.surface = surface

    def draw(self, shot: Shot, run: DrawRun) -> None:
        if self.surface is not None:
            item, (width, height) = run.item, self.size
            axes = item.a * width, item.b * width, item.c * height, item.d * height
            program = shot.program(run, "surface", ("SURFACE", "NEAREST_TOO"), (shot.origin_of(item), axes))
            shot.renderer.draw_surface(program, self.surface, self.filter)

    def release(self) -> None:
        if self.surface is not None:
            self.surface.release()
            self.surface = None


def texture_of(value: object) -> RenderTexture | None:
    """The value's texture, if the value is a `RenderTarget`."""
    texture: RenderTexture | None = getattr(value, "_texture_", None)
    return texture
