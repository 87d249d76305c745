"""What a camera sees."""

import math
from dataclasses import dataclass

Point = tuple[float, float]


@dataclass(frozen=True)
class View:
    """`centre` is the point of the world in the middle of a picture of `size`."""

    size: Point
    centre: Point
    zoom: float = 1.0
    rotation: float = 0.0

    @classmethod
    def plain(cls, size: Point) -> "View":
        """With the world's origin at the top-left corner."""
        return cls(size, (size[0] / 2, size[1] / 2))

    def to_world(self, point: Point) -> Point:
        x, y = (point[0] - self.size[0] / 2) / self.zoom, (point[1] - self.size[1] / 2) / self.zoom
        cos, sin = math.cos(self.rotation), math.sin(self.rotation)
        return self.centre[0] + x * cos - y * sin, self.centre[1] + x * sin + y * cos

    def to_screen(self, point: Point) -> Point:
        x, y = (point[0] - self.centre[0]) * self.zoom, (point[1] - self.centre[1]) * self.zoom
        cos, sin = math.cos(self.rotation), math.sin(self.rotation)
        return self.size[0] / 2 + x * cos + y * sin, self.size[1] / 2 - x * sin + y * cos

    def to_clip(self, origin: Point) -> tuple[float, ...]:
        """The 3 by 3 matrix, by columns, from points relative to `origin` to GL's clip space."""
        across, down = 2 / self.size[0], -2 / self.size[1]
        cos, sin = math.cos(self.rotation) * self.zoom, math.sin(self.rotation) * self.zoom
        x, y = self.to_screen(origin)
        return (cos * across, -sin * down, 0, sin * across, cos * down, 0, x * across - 1, y * down + 1, 1)
