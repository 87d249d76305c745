"""Textures that can be drawn into, and textures of whole images."""

from typing import TYPE_CHECKING

from render.images import Image

if TYPE_CHECKING:
    import moderngl

KEPT_FOR = 8
"""Frames for which a texture that nothing uses is kept."""


def premultiply(straight: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    red, green, blue, alpha = straight
    return red * alpha, green * alpha, blue * alpha, alpha


class Surface:
    """A texture with premultiplied alpha, bottom row first, and its framebuffer. Its maker has to `release` it."""

    def __init__(
        self, context: "moderngl.Context", size: tuple[int, int], dtype: str = "f1", channels: int = 4
    ) -> None:
        self.size = size
        self.texture = context.texture(size, channels, dtype=dtype)
        self.texture.repeat_x = self.texture.repeat_y = False
        if dtype == "f4":  # not every driver can filter these
            self.texture.filter = context.NEAREST, context.NEAREST
        self.framebuffer = context.framebuffer(self.texture)

    def clear(self, premultiplied: tuple[float, float, float, float] = (0, 0, 0, 0)) -> None:
        self.framebuffer.clear(*premultiplied, viewport=(0, 0, *self.size))

    def release(self) -> None:
        self.framebuffer.release()
        self.texture.release()


class TexturePool:
    """Lends surfaces and textures for a frame, and frees those that are no longer asked for."""

    def __init__(self, context: "moderngl.Context") -> None:
        self._context = context
        self._frame = 0
        self._surfaces: dict[Surface, int] = {}  # with the frame in which each was last lent
        self._images: dict[Image, tuple[moderngl.Texture, int]] = {}

    def next_frame(self) -> None:
        self._frame += 1
        if self._surfaces or self._images:
            self._free(self._frame - KEPT_FOR)

    def surface(self, size: tuple[int, int], dtype: str = "f1") -> Surface:
        """A surface that nothing else has had in this frame. It is not cleared. `"f2"` holds values above 1."""
        free = (
            surface
            for surface, frame in self._surfaces.items()
            if frame < self._frame and surface.size == size and surface.texture.dtype == dtype
        )
        surface = next(free, None) or Surface(self._context, size, dtype)
        self._surfaces[surface] = self._frame
        return surface

    def scratch(self, size: tuple[int, int], channels: int) -> Surface:
        """A surface of 32-bit floats that is at least so large. Its content lasts only until the next call."""
        wanted = 1 << (size[0] - 1).bit_length(), 1 << (size[1] - 1).bit_length()
        kinds = ((each, each.size, each.texture.dtype, each.texture.components) for each in self._surfaces)
        fitting = (each for each, *kind in kinds if kind == [wanted, "f4", channels])
        surface = next(fitting, None) or Surface(self._context, wanted, "f4", channels)
        self._surfaces[surface] = self._frame
        return surface

    def of_image(self, image: Image) -> "moderngl.Texture":
        """A texture of the image, which repeats and has its bottom row first, as a surface does."""
        if image in self._images:
            texture = self._images[image][0]
        else:
            texture = self._context.texture((image.width, image.height), 4, image.pixels[::-1].tobytes())
        self._images[image] = texture, self._frame
        return texture

    def release(self) -> None:
        self._free(self._frame + 1)

    def _free(self, before: int) -> None:
        for surface in [surface for surface, frame in self._surfaces.items() if frame < before]:
            del self._surfaces[surface]
            surface.release()
        for image in [image for image, (_, frame) in self._images.items() if frame < before]:
            self._images.pop(image)[0].release()
