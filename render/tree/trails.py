"""The places where something has been."""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64


@final
class Trail:
    def __init__(self) -> None:
        self._marks: vec[float] = vec[float]()  # a time, x and y for each, the oldest first

    def clear(self) -> None:
        self._marks = vec[float]()

    def record(self, now: float, x: float, y: float, seconds: float) -> None:
        """Add a mark, and drop those that a path of so many seconds no longer needs."""
        marks = append(append(append(self._marks, now), x), y)
        first: i64 = 0
        while first + 3 < len(marks) and marks[first + 3] <= now - seconds:
            first += 3
        self._marks = marks[first:]

    def path(self, now: float, x: float, y: float, seconds: float, axes: tuple[float, ...]) -> vec[float]:
        """The points from (x, y) back through the marks, as offsets that `axes` transform. No point is repeated."""
        marks, time, last_x, last_y = self._marks, now, x, y
        points = vec[float]([0.0, 0.0])
        at: i64 = len(marks) - 3
        while at >= 0 and time > now - seconds:
            next_x, next_y = marks[at + 1], marks[at + 2]
            if marks[at] < now - seconds:  # the last line is cut short, so that the tail glides
                part = (time - (now - seconds)) / (time - marks[at])
                next_x, next_y = last_x + (next_x - last_x) * part, last_y + (next_y - last_y) * part
            if next_x != last_x or next_y != last_y:
                u, v = next_x - x, next_y - y
                points = append(append(points, axes[0] * u + axes[2] * v), axes[1] * u + axes[3] * v)
            time, last_x, last_y, at = marks[at], next_x, next_y, at - 3
        return points
