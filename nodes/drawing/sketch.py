"""Lines and filled shapes."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Unpack

import numpy as np

from nodes.core.affine import Area, Point
from nodes.core.colors import RGBA, Color, rgba
from nodes.core.construction import Call, FileKey
from nodes.core.draw_list import DrawList
from nodes.core.lifecycle import is_shown
from nodes.core.node import Node, NodeOptions
from nodes.core.registry import register
from nodes.drawing.figure_calls import figure, figures_key
from nodes.drawing.triangulation import Triangle, enclosed, fans, outer_sides, triangulated_union
from nodes.picking.outlines import in_figures
from physics import Polygon, Shape
from reactor import Pair
from render import Floats, boxes, ellipses, lines, triangles, union
from render.figures import FRINGE, MARGIN, TRIANGLE

WHITE = (1, 1, 1)
Numbers = float | Iterable[Any]
"""A number, a point or a colour, or a sequence or an array of them."""


@register
class Sketch(Node):
    """Antialiased figures in the node's own coordinates. They stay, in the order they were drawn, until `clear`.

    Where a method takes a point, a size or a colour, it also takes an array of them, and draws them all at once.
    """

    _file_keys_: ClassVar[tuple[FileKey, ...]] = (figures_key(lambda: Sketch()),)

    def __init__(self, **options: Unpack[NodeOptions]) -> None:
        super().__init__(**options)
        self._drawn_: list[Floats] = []
        self._calls_: list[Call] | None = None if isinstance(self, LiveSketch) else []  # for scene files

    def clear(self) -> None:
        self._drawn_.clear()
        if self._calls_:
            self._calls_.clear()
        self.queue_repaint()

    @figure
    def line(self, start: Numbers, end: Numbers, color: Numbers = WHITE, *, width: Numbers = 1) -> None:
        starts, ends, widths, colors = _points(start), _points(end), _sizes(width), _colors(color)
        _check_counts(colors, start=starts, end=ends, width=widths)
        self._keep_(lines(starts, ends, widths, colors))

    @figure
    def circle(self, center: Numbers, radius: Numbers, color: Numbers = WHITE, *, outline: float = 0) -> None:
        """With an `outline`, only a band that wide inside its edge."""
        centers, radii, colors = _points(center), _sizes(radius), _colors(color)
        _check_counts(colors, center=centers, radius=radii)
        self._keep_(lines(centers, centers, 2 * radii, colors, outline))

    @figure
    def ellipse(
        self, center: Numbers, radii: Numbers, color: Numbers = WHITE, *, rotation: Numbers = 0, outline: float = 0
    ) -> None:
        centers, halves, colors = _points(center), _sizes(_points(radii)), _colors(color)
        angles = np.asarray(rotation, float)
        _check_counts(colors, center=centers, radii=halves, rotation=angles)
        self._keep_(ellipses(centers, halves, angles, outline, colors))

    @figure
    def polyline(self, points: Numbers, color: Numbers = WHITE, *, width: Numbers = 1, closed: bool = False) -> None:
        """One stroke through the points, which paints each pixel once. `color` and `width` may be one for each line."""
        corners, widths, colors = _points(points), _sizes(width), _colors(color)
        if closed:
            corners = np.concatenate([corners, corners[:1]])
        _check_counts(colors, lines=corners[1:], width=widths)
        self._keep_(union(lines(corners[:-1], corners[1:], widths, colors)))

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
        """`radius` rounds its corners."""
        centers, sizes, radii, colors = _points(center), _sizes(_points(size)), _sizes(radius), _colors(color)
        angles = np.asarray(rotation, float)
        _check_counts(colors, center=centers, size=sizes, radius=radii, rotation=angles)
        self._keep_(boxes(centers, sizes / 2, angles, radii, outline, colors))

    @figure
    def triangles(self, corners: Numbers, color: Numbers = WHITE) -> None:
        """Three points for each. Their edges are hard, so that neighbours join with no seam."""
        points = np.asarray(corners, float)
        if points.size % 6:
            raise ValueError(f"each triangle is three pairs of numbers, which an array of shape {points.shape} is not")
        colors = _colors(color)
        _check_counts(colors, triangles=points.reshape(-1, 6))
        self._keep_(triangles(points, colors))

    @figure
    def polygon(self, points: Sequence[Pair], color: Color = WHITE) -> None:
        """A filled outline, which may be concave or cross itself. One with no area draws nothing."""
        corners = _points(points)
        if not np.isfinite(corners).all():
            raise ValueError("a figure's points and sizes must be finite")
        paint, pieces = rgba(color, "color"), [piece for part in enclosed(corners) for piece, _ in part.parts]
        if pieces:
            quads = _filled(fans(pieces), paint)
            self._keep_(union(quads) if len(pieces) > 1 else quads)

    @figure
    def shape(self, shape: Shape, color: Color = WHITE, *, line_width: float = 2) -> None:
        """A shape from `physics`, filled. Segments and chains are lines of `line_width`."""
        parts, paint = shape.parts, rgba(color, "color")
        pieces = [corners for corners, _ in parts if len(corners) > 2]
        rows = [lines(ends[0], ends[-1], 2 * radius or line_width, paint) for ends, radius in parts if len(ends) <= 2]
        if pieces:
            may_overlap = len(pieces) > 1 and not isinstance(shape, Polygon)
            rows.insert(0, _filled(triangulated_union(pieces) if may_overlap else fans(pieces), paint))
        quads = np.concatenate(rows)
        self._keep_(union(quads) if len(parts) > 1 else quads)

    def _keep_(self, rows: Floats) -> None:
        if not np.isfinite(rows).all():
            raise ValueError("a figure's points and sizes must be finite")
        self._drawn_.append(rows)
        self.queue_repaint()

    def local_bounds(self) -> Area | None:
        return None if (figures := self._figures_()) is None else _bounds_of(figures)

    def hit_test(self, point: Point) -> bool:
        """A figure that has only an outline counts as filled, and a transparent one does not count."""
        return (figures := self._figures_()) is not None and in_figures(figures, point)

    def on_paint(self, canvas: DrawList) -> None:
        if (figures := self._figures_()) is not None:
            canvas.quads(figures)

    def _figures_(self) -> Floats | None:
        if len(self._drawn_) > 1:
            self._drawn_ = [np.concatenate(self._drawn_)]
        return self._drawn_[0] if self._drawn_ else None


@register
class LiveSketch(Sketch):
    """A sketch that is cleared and drawn again, by its `draw`, for every picture.

    Its figures are in the world's coordinates, wherever the node is. A headless game never calls `draw`.
    """

    _reserved_ = "draw"
    _file_keys_ = ()

    def draw(self) -> None:
        """Override it to draw what the game looks like now. It must change nothing else."""

    def _figures_(self) -> Floats | None:
        self._drawn_.clear()
        if not is_shown(self):
            return None
        painter, self._render_link_ = self._render_link_, None  # or drawing would ask for another drawing
        try:
            self._act_(self.draw)
        finally:
            self._render_link_ = painter
        if (figures := super()._figures_()) is not None:
            world = self._world_at_(None)
            inverse = np.reshape(world.inverse()[:4], (2, 2))
            figures[:, :2] -= world.x, world.y
            figures[:, :6] = (figures[:, :6].reshape(-1, 2) @ inverse).reshape(-1, 6)
        return figures

    def local_bounds(self) -> Area | None:
        """None: its figures exist only where frames are drawn, so a game that asked about them would not replay."""
        return None

    def hit_test(self, point: Point) -> bool:
        return False

    def on_paint(self, canvas: DrawList) -> None:
        super().on_paint(canvas)
        canvas.repaint_next_frame()


def _bounds_of(quads: Floats) -> Area | None:
    kinds = quads[:, 10]
    flat, rounded = quads[kinds == TRIANGLE], quads[(kinds != TRIANGLE) & (kinds != FRINGE)]
    # A box's quad has a margin. Its round corners are the corners of a smaller box, grown by their radius.
    halves, radii = rounded[:, 6:8], rounded[:, 8:9]
    shares = (halves - radii) / (halves + MARGIN) / 2
    middles = rounded[:, :2] + (rounded[:, 2:4] + rounded[:, 4:6]) / 2
    reach = abs(rounded[:, 2:4]) * shares[:, :1] + abs(rounded[:, 4:6]) * shares[:, 1:] + radii
    corners = flat[:, :2], flat[:, :2] + flat[:, 2:4], flat[:, :2] + flat[:, 4:6]
    if not len(points := np.concatenate([middles - reach, middles + reach, *corners])):
        return None
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, top, right, bottom


def _filled(tiles: list[Triangle], color: RGBA) -> Floats:
    return triangles(tiles, color, outer_sides(tiles))


def _check_counts(colors: Floats, **arrays: Floats) -> None:
    """Each gives one value for all the figures, or one for each."""
    counts = {name: len(array) for name, array in arrays.items() if array.ndim}
    if colors.ndim > 1:
        counts["color"] = len(colors)
    if len({*counts.values()} - {1}) > 1:
        given = ", ".join(f"{count} for {name}" for name, count in counts.items() if count != 1)
        raise ValueError(f"a sketch's arrays must be of one length, and there are {given}")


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
