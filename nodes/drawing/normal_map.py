"""Pictures of which way a surface faces."""

from typing import Literal

from nodes.core.asset import as_given, image_source, loaded
from nodes.core.registry import register
from reactor import AssetError, AssetPath
from render import Image


@register
class NormalMap:
    """An image of the way that a surface faces, for lights to shade it by.

    Red is to the right, and blue towards the viewer. Green is `"up"`, as for OpenGL, or `"down"`, as for DirectX.
    """

    def __init__(self, image: AssetPath | Image, *, green: Literal["up", "down"] = "up") -> None:
        if green not in ("up", "down"):
            raise ValueError(f'green must be "up" (OpenGL) or "down" (DirectX), not {green!r}')
        self._image = image_source(image)
        self._green = green

    @property
    def image(self) -> AssetPath | Image:
        return as_given(self._image)

    @property
    def green(self) -> Literal["up", "down"]:
        return self._green

    def fitted_to(self, image: Image) -> Image:
        """Its own image, which has to be as large as the one that it shades."""
        own = loaded(self._image)
        if own.pixels.shape != image.pixels.shape:
            raise AssetError(
                f"the normal map {own.name} is {own.width} by {own.height} pixels, and {image.name} is {image.width} "
                f"by {image.height}: they have to match. To change both, first set the sprite's normal_map to None."
            )
        return own
