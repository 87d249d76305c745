"""Images that fill a size: by stretching their middle, or by repeating."""

import itertools
from collections.abc import Iterable
from typing import Literal, Unpack, get_args

from nodes.core.affine import Area, Point
from nodes.core.asset import Asset, image_source, loaded
from nodes.core.checks import one_of
from nodes.core.colors import RGBA
from nodes.core.draw_list import EVERYWHERE, DrawList
from nodes.core.draw_options import checked_filter
from nodes.core.node import Node, NodeOptions
from nodes.core.registry import register
from nodes.core.setting import Setting
from physics import World
from reactor import AssetError, AssetPath, Pair, Vector, current_runtime, number, pair
from render import FILTERS, Filter, Image, Tiling

Border = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Repeat = Literal["x", "y", "both"]


class _Imaged(Node):
    filter = Setting[Filter, Filter](lambda filter, _: checked_filter(filter, mipmaps=False))

    def __init__(self, image: AssetPath | Image, filter: Filter, **options: Unpack[NodeOptions]) -> None:
        super().__init__(**options)
        self.image, self.filter = image, filter

    @property
    def image(self) -> AssetPath | Image:
        return self._image_.path if isinstance(self._image_, Asset) else self._image_

    @image.setter
    def image(self, image: AssetPath | Image) -> None:
        self._image_ = image_source(image)
        self.queue_repaint()

    def _setting_changed_(self, restyles: bool) -> None:
        self.queue_repaint()

    def _picture_(self) -> Image:
        return loaded(self._image_)

    def _check_entry_(self, world: World) -> None:
        self._picture_()


@register
class NineSlice(_Imaged):
    """An image drawn at any `size`, centred on its position, whose corners keep their own size.

    `border` is how far in the corners reach, in the game's pixels: one number, or left, top, right and bottom.
    """

    border = Setting[float | Iterable[float], Border](lambda border, _: checked_border(border))

    def __init__(
        self,
        image: AssetPath | Image,
        size: Pair,
        border: float | Iterable[float],
        *,
        filter: Filter = "linear",
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(image, filter, **options)
        self.border, self.size = border, size
        if current_runtime() is not None:
            self._picture_()

    @property
    def size(self) -> Vector:
        return Vector(*self._size_)

    @size.setter
    def size(self, size: Pair) -> None:
        width, height = pair(size, "size")
        if min(width, height) < 0:
            raise ValueError(f"a size cannot be negative: ({width}, {height})")
        self._size_ = width, height
        self.queue_repaint()

    def _picture_(self) -> Image:
        return check_border_fits(super()._picture_(), self.border)

    def local_bounds(self) -> Area:
        width, height = self._size_
        return -width / 2, -height / 2, width / 2, height / 2

    def on_paint(self, canvas: DrawList) -> None:
        width, height = self._size_
        nine_slice(canvas, self._picture_(), self.border, (-width / 2, -height / 2, width, height), self.filter)


def checked_border(border: float | Iterable[float]) -> Border:
    parts = [number(part, "border") for part in (border if isinstance(border, Iterable) else [border] * 4)]
    if len(parts) != 4 or min(parts) < 0:
        raise ValueError(f"border is one number or four (left, top, right, bottom), each 0 or more, not {border!r}")
    return parts[0], parts[1], parts[2], parts[3]


def check_border_fits(image: Image, border: Border) -> Image:
    left, top, right, bottom = (round(side * image.density) for side in border)
    if left + right >= image.width or top + bottom >= image.height:
        raise AssetError(
            f"{image.name} is {image.width} by {image.height} pixels: a border of {border} leaves no middle"
        )
    return image


def nine_slice(
    canvas: DrawList,
    image: Image,
    border: Border,
    rectangle: tuple[float, float, float, float],
    filter: Filter = "linear",
    color: RGBA = (1.0, 1.0, 1.0, 1.0),
) -> None:
    """Fill a rectangle (left, top, width, height). If it is too small for the corners, they shrink."""
    spans = []
    for axis, texels in enumerate((image.width, image.height)):
        start, length = rectangle[axis], rectangle[axis + 2]
        before, after = (round(side * image.density) for side in border[axis::2])
        scale = min(1 / image.density, length / max(before + after, 1))
        cuts = (0, before, texels - after, texels)
        edges = (start, start + before * scale, start + length - after * scale, start + length)
        spans.append([(cuts[i], cuts[i + 1] - cuts[i], edges[i], edges[i + 1] - edges[i]) for i in range(3)])
    for (u, across, left, width), (v, down, top, height) in itertools.product(*spans):
        canvas.image_region(image, (u, v, across, down), left, top, width, height, filter, color)


@register
class Pattern(_Imaged):
    """An image that repeats without end, along "x", "y" or "both". One copy has its top-left corner at the position."""

    repeat: Setting[Repeat, Repeat] = Setting(one_of(get_args(Repeat)))

    def __init__(
        self,
        image: AssetPath | Image,
        *,
        repeat: Repeat = "both",
        filter: Filter = "linear",
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(image, filter, **options)
        self.repeat = repeat

    @property
    def _repeat_(self) -> tuple[bool, bool]:
        return self.repeat != "y", self.repeat != "x"

    def hit_test(self, point: Point) -> bool:
        """It has no end, and so no `local_bounds`."""
        image, (across, down), (x, y) = self._picture_(), self._repeat_, point
        return (across or 0 <= x * image.density < image.width) and (down or 0 <= y * image.density < image.height)

    def on_paint(self, canvas: DrawList) -> None:
        image, (across, down) = self._picture_(), self._repeat_
        left, right = EVERYWHERE[::2] if across else (0, image.width / image.density)
        top, bottom = EVERYWHERE[1::2] if down else (0, image.height / image.density)
        canvas.custom(Tiling(image, FILTERS[self.filter], self._repeat_), (left, top, right, bottom))
