"""Images that fill a size: by stretching their middle, or by repeating."""

import itertools
from collections.abc import Iterable
from typing import Literal, Unpack, get_args

from nodes.core.affine import Area, Point, in_area
from nodes.core.asset import as_given, image_source, loaded
from nodes.core.checks import one_of, vector
from nodes.core.colors import RGBA
from nodes.core.draw_list import EVERYWHERE, DrawList
from nodes.core.draw_options import filter_property
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import register
from physics import World
from reactor import AssetError, AssetPath, Pair, Vector, current_runtime, number
from render import FILTERS, Filter, Image, Tiling

Border = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Repeat = Literal["x", "y", "both"]


def checked_border(border: float | Iterable[float], name: str = "border") -> Border:
    parts = [number(part, name) for part in (border if isinstance(border, Iterable) else [border] * 4)]
    if len(parts) != 4 or min(parts) < 0:
        raise ValueError(f"{name} is one number or four (left, top, right, bottom), each 0 or more, not {border!r}")
    return parts[0], parts[1], parts[2], parts[3]


def _size(value: Pair, name: str) -> Vector:
    if min(size := vector(value, name)) < 0:
        raise ValueError(f"a size cannot be negative: ({size.x}, {size.y})")
    return size


class _ImageNode(Node):
    def _get_image_(self) -> AssetPath | Image:
        return as_given(self._image_)

    def _set_image_(self, image: AssetPath | Image) -> None:
        self._image_ = image_source(image)

    image = Property(get=_get_image_, set=_set_image_, changed=Node.queue_repaint, doc="The image that it shows.")
    filter = filter_property()

    def _loaded_image_(self) -> Image:
        return loaded(self._image_)

    def _check_entry_(self, world: World) -> None:
        self._loaded_image_()


@register
class NineSlice(_ImageNode):
    """An image drawn at any `size`, centred on its position, whose corners keep their own size."""

    size = Property(check=_size, changed=Node.queue_repaint, doc="The width and height that it fills.").edited_as(
        "size"
    )
    border = Property(
        check=checked_border,
        changed=Node.queue_repaint,
        doc="How far in the corners reach, in the game's pixels: one number, or left, top, right and bottom.",
    )

    def __init__(
        self,
        image: AssetPath | Image,
        size: Pair,
        border: float | Iterable[float],
        *,
        filter: Filter = "linear",
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        self.image, self.filter, self.border, self.size = image, filter, border, size
        if current_runtime() is not None:
            self._loaded_image_()

    def local_bounds(self) -> Area:
        width, height = self.size
        return -width / 2, -height / 2, width / 2, height / 2

    def on_paint(self, canvas: DrawList) -> None:
        width, height = self.size
        nine_slice(canvas, self._loaded_image_(), self.border, (-width / 2, -height / 2, width, height), self.filter)

    def _loaded_image_(self) -> Image:
        return check_border_fits(super()._loaded_image_(), self.border)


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
class Pattern(_ImageNode):
    """An image that repeats without end. One copy has its top-left corner at the position."""

    repeat: Property[Repeat, Repeat] = Property(
        "both", check=one_of(get_args(Repeat)), changed=Node.queue_repaint, doc="The axes along which it repeats."
    )

    def __init__(
        self,
        image: AssetPath | Image,
        *,
        repeat: Repeat = "both",
        filter: Filter = "linear",
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        self.image, self.filter, self.repeat = image, filter, repeat

    def hit_test(self, point: Point) -> bool:
        """It has no end, and so no `local_bounds`."""
        return in_area(self._extent_(), point)

    def on_paint(self, canvas: DrawList) -> None:
        repeats = self.repeat != "y", self.repeat != "x"
        canvas.custom(Tiling(self._loaded_image_(), FILTERS[self.filter], repeats), self._extent_())

    def _extent_(self) -> Area:
        image = self._loaded_image_()
        left, right = (0, image.width / image.density) if self.repeat == "y" else EVERYWHERE[::2]
        top, bottom = (0, image.height / image.density) if self.repeat == "x" else EVERYWHERE[1::2]
        return left, top, right, bottom
