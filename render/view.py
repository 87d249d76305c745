"""What a camera sees."""

import math
from typing import NamedTuple

from exactmath import sincos

Point = tuple[float, float]
Axes = tuple[float, float, float, float]
"""a, b, c and d, which take (u, v) to (a u + c v, b u + d v)."""
ROUNDING_BIAS = 0.003
"""In pixels. Halves are common, so the point at which rounding tips lies this far past them, clear of float errors."""


def round_pixel(pixels: float) -> int:
    """The nearest whole number, with halves going down, as the vertex shaders round the edges of pixel art."""
    return math.ceil(pixels - 0.5 - ROUNDING_BIAS)


class View(NamedTuple):
    """A camera's transform. `centre` is the point of the world in the middle of a picture of `size`."""

    size: Point
    centre: Point
    axes: Axes = (1.0, 0.0, 0.0, 1.0)
    """The picture's x and y, in the world."""
    parallax: bool = False
    """Whether parallax layers shift as the view moves."""
    snaps: bool = False
    """Whether layers shift by whole pixels of the picture."""
    cull_mask: frozenset[str] | None = None
    """The visibility layers that it shows. None is all of them."""

    @classmethod
    def plain(cls, size: Point) -> "View":
        """A view with the world's origin at the top-left corner."""
        return cls(size, (size[0] / 2, size[1] / 2))

    @classmethod
    def of_camera(cls, size: Point, centre: Point, zoom: float, rotation: float) -> "View":
        sin, cos = sincos(rotation)
        sin, cos = sin / zoom, cos / zoom
        return cls(size, centre, (cos, sin, -sin, cos), True)

    def centred_on(self, centre: Point) -> "View":
        return View(self.size, centre, self.axes, self.parallax, self.snaps, self.cull_mask)

    @property
    def zoom(self) -> float:
        a, b, c, d = self.axes
        return 1 / math.sqrt(abs(a * d - b * c))

    @property
    def reach(self) -> Point:
        """Half the width and height of the upright box of the world that holds the view."""
        (a, b, c, d), (width, height) = self.axes, self.size
        return (abs(a) * width + abs(c) * height) / 2, (abs(b) * width + abs(d) * height) / 2

    def to_world(self, point: Point) -> Point:
        x, y = point[0] - self.size[0] / 2, point[1] - self.size[1] / 2
        a, b, c, d = self.axes
        return self.centre[0] + a * x + c * y, self.centre[1] + b * x + d * y

    def to_screen(self, point: Point) -> Point:
        x, y = self.to_grid((point[0] - self.centre[0], point[1] - self.centre[1]))
        return self.size[0] / 2 + x, self.size[1] / 2 + y

    def to_grid(self, point: Point) -> Point:
        """A point of the world in pixels of the picture, along the picture's axes, but from the world's origin."""
        (x, y), (a, b, c, d) = point, self.axes
        determinant = a * d - b * c
        return (d * x - c * y) / determinant, (a * y - b * x) / determinant

    def from_grid(self, point: Point) -> Point:
        (x, y), (a, b, c, d) = point, self.axes
        return a * x + c * y, b * x + d * y

    def layer_centre(self, centre: Point) -> Point:
        """The centre through which a layer is seen, given the one that its parallax asks for."""
        if not self.snaps:
            return centre
        (x, y), across, down = self.to_grid(centre), self.size[0] / 2, self.size[1] / 2
        return self.from_grid((across - round_pixel(across - x), down - round_pixel(down - y)))

    def to_clip(self, origin: Point = (0.0, 0.0), axes: Axes = (1.0, 0.0, 0.0, 1.0)) -> tuple[float, ...]:
        """The 3 by 3 matrix, by columns, to GL's clip space from coordinates that have this origin and these axes."""
        a, b, c, d = self.axes
        across, down = 2 / self.size[0] / (a * d - b * c), -2 / self.size[1] / (a * d - b * c)
        (e, f, g, h), x, y = axes, origin[0] - self.centre[0], origin[1] - self.centre[1]
        right = (d * e - c * f) * across, (a * f - b * e) * down, 0
        below = (d * g - c * h) * across, (a * h - b * g) * down, 0
        return right + below + ((d * x - c * y) * across, (a * y - b * x) * down, 1)
