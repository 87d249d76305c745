"""Lines and filled shapes, which `DrawList` and `Sketch` both draw."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, cast

import numpy as np

from nodes.core.colors import RGBA, Color, rgba
from nodes.core.polygons.delaunay import Triangle
from nodes.core.triangulation import enclosed, fans, outer_sides, triangulated_union
from physics import Polygon, Shape
from reactor import Pair
from render import Floats, as_array, as_vec, boxes, ellipses, lines, stroke_quads, triangles, union

Method = TypeVar("Method", bound=Callable[..., None])
Numbers = float | Iterable[Any]
"""A number, a point or a colour, or a sequence or an array of them."""
FigureCall = tuple[str, tuple[Any, ...], dict[str, Any]]

WHITE = (1, 1, 1)
FIGURES: dict[str, Callable[..., None]] = {}
"""The methods that draw a figure, by name."""


def figure(method: Method) -> Method:
    """Mark a method that draws a figure, so that a sketch records its calls for scene files."""

    @functools.wraps(method)
    def draw(figures: "Figures", /, *args: Any, **keywords: Any) -> None:
        method(figures, *args, **keywords)
        if figures._calls_ is not None:
            figures._calls_.append((method.__name__, args, keywords))

    FIGURES[method.__name__] = draw
    return cast(Method, draw)


class Figures:
    """Where a method takes a point, a size or a colour, it also takes an array of them, and draws them all at once."""

    _calls_: list[FigureCall] | None = None

    @figure
    def line(self, start: Numbers, end: Numbers, color: Numbers = WHITE, *, width: Numbers = 1) -> None:
        """A line with round ends. A `width` of 0 is one pixel of the screen, at any scale."""
        starts, ends, widths, colors = _points(start), _points(end), _sizes(width), _colors(color)
        _check_counts(colors, start=starts, end=ends, width=widths)
        self._add_figure_(lines(starts, ends, widths, colors))

    @figure
    def circle(self, center: Numbers, radius: Numbers, color: Numbers = WHITE, *, outline: float = 0) -> None:
        """A disc. With an `outline`, only a band of that width inside the edge is painted."""
        centers, radii, colors = _points(center), _sizes(radius), _colors(color)
        _check_counts(colors, center=centers, radius=radii)
        self._add_figure_(lines(centers, centers, 2 * radii, colors, outline))

    @figure
    def ellipse(
        self, center: Numbers, radii: Numbers, color: Numbers = WHITE, *, rotation: Numbers = 0, outline: float = 0
    ) -> None:
        centers, halves, colors = _points(center), _sizes(_points(radii)), _colors(color)
        angles = np.asarray(rotation, float)
        _check_counts(colors, center=centers, radii=halves, rotation=angles)
        self._add_figure_(ellipses(centers, halves, angles, outline, colors))

    @figure
    def polyline(self, points: Numbers, color: Numbers = WHITE, *, width: Numbers = 1, closed: bool = False) -> None:
        """One stroke through the points, which paints each pixel once.

        `color` and `width` may be one for each line, or one for each point, and then change smoothly in between.
        """
        corners, widths, colors = _points(points), _sizes(width).reshape(-1, 1), _colors(color).reshape(-1, 4)
        if closed:
            corners = np.concatenate([corners, corners[:1]])
        count = max(len(corners) - 1, 0)
        table = np.empty((count, 14))
        starts, ends = table[:, :7], table[:, 7:]
        starts[:, :2], ends[:, :2] = corners[:-1], corners[1:]
        starts[:, 2:3], ends[:, 2:3] = _at_ends(widths, "width", count)
        starts[:, 3:], ends[:, 3:] = _at_ends(colors, "color", count)
        self._add_figure_(np.array(as_array(stroke_quads(as_vec(table)))).reshape(-1, 16))

    @figure
    def rectangle(
        self,
        center: Numbers,
        size: Numbers,
        color: Numbers = WHITE,
        *,
        radius: Numbers = 0,
        rotation: Numbers = 0,
        outline: float = 0,
    ) -> None:
        """A rectangle, whose corners `radius` rounds."""
        centers, sizes, radii, colors = _points(center), _sizes(_points(size)), _sizes(radius), _colors(color)
        angles = np.asarray(rotation, float)
        _check_counts(colors, center=centers, size=sizes, radius=radii, rotation=angles)
        self._add_figure_(boxes(centers, sizes / 2, angles, radii, outline, colors))

    @figure
    def triangles(self, corners: Numbers, color: Numbers = WHITE) -> None:
        """Triangles of three points each. Their edges are hard, so that neighbours join with no seam."""
        points = np.asarray(corners, float)
        if points.size % 6:
            raise ValueError(f"each triangle is three pairs of numbers, which an array of shape {points.shape} is not")
        colors = _colors(color)
        _check_counts(colors, triangles=points.reshape(-1, 6))
        self._add_figure_(triangles(points, colors))

    @figure
    def polygon(self, points: Sequence[Pair], color: Color = WHITE) -> None:
        """A filled outline, which may be concave or cross itself. One with no area draws nothing."""
        corners = _points(points)
        if not np.isfinite(corners).all():
            raise ValueError("a figure's points and sizes must be finite")
        paint, pieces = rgba(color, "color"), [piece for part in enclosed(corners) for piece, _ in part.parts]
        if pieces:
            quads = _filled(fans(pieces), paint)
            self._add_figure_(union(quads) if len(pieces) > 1 else quads)

    @figure
    def shape(self, shape: Shape, color: Color = WHITE, *, line_width: float = 2) -> None:
        """A shape from `physics`, filled. Segments and chains are lines of `line_width`."""
        parts, paint = shape.parts, rgba(color, "color")
        pieces = [corners for corners, _ in parts if len(corners) > 2]
        quads = [lines(ends[0], ends[-1], 2 * radius or line_width, paint) for ends, radius in parts if len(ends) <= 2]
        if pieces:
            may_overlap = len(pieces) > 1 and not isinstance(shape, Polygon)
            quads.insert(0, _filled(triangulated_union(pieces) if may_overlap else fans(pieces), paint))
        whole = np.concatenate(quads)
        self._add_figure_(union(whole) if len(parts) > 1 else whole)

    def _add_figure_(self, quads: Floats) -> None:
        if not np.isfinite(quads).all():
            raise ValueError("a figure's points and sizes must be finite")
        self._keep_(quads)

    def _keep_(self, quads: Floats) -> None:
        raise NotImplementedError


def _at_ends(values: Floats, name: str, lines: int) -> tuple[Floats, Floats]:
    """The rows for the starts of a polyline's lines, and those for their ends."""
    if len(values) not in (1, lines, lines + 1):
        raise ValueError(
            f"a polyline's {name} is one for all, for each of {lines} lines or for each of {lines + 1} points: "
            f"not {len(values)}"
        )
    return (values[:-1], values[1:]) if len(values) == lines + 1 > 1 else (values, values)


def _filled(tiles: list[Triangle], color: RGBA) -> Floats:
    return triangles(tiles, color, outer_sides(tiles))


def _check_counts(colors: Floats, **arrays: Floats) -> None:
    """Each array has to give one value for all the figures, or one for each."""
    counts = {name: len(array) for name, array in arrays.items() if array.ndim}
    if colors.ndim > 1:
        counts["color"] = len(colors)
    if len({*counts.values()} - {1}) > 1:
        given = ", ".join(f"{count} for {name}" for name, count in counts.items() if count != 1)
        raise ValueError(f"a figure's arrays must be of one length, and there are {given}")


def _points(value: Numbers) -> Floats:
    points = np.asarray(value, float)
    if points.size and points.shape[-1:] != (2,):
        raise TypeError(f"expected a pair of numbers, or an array of pairs, not {value!r}")
    return points.reshape(-1, 2)


def _sizes(value: Numbers) -> Floats:
    sizes = np.asarray(value, float)
    if (sizes < 0).any():
        raise ValueError(f"a size cannot be negative: {value!r}")
    return sizes


def _colors(value: Numbers) -> Floats:
    colors = np.asarray(value)
    if colors.ndim < 2:
        return np.array(rgba(colors.tolist(), "color"))
    if len(colors):
        for extreme in (colors.min(axis=0), colors.max(axis=0)):
            rgba(extreme.tolist(), "color")
    return np.column_stack([colors, np.ones(len(colors))])[:, :4]
