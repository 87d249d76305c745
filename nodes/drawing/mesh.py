"""Triangles of the user's own."""

import operator
from collections.abc import Callable
from typing import Any, Self, TypeVar, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nodes.core.affine import Area, Point
from nodes.core.asset import Asset, as_given, image_source, loaded
from nodes.core.checks import whole
from nodes.core.draw_list import DrawList
from nodes.core.draw_options import filter_property
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.picking.outlines import in_triangles
from physics import World
from reactor import AssetPath, Pair, pair
from render import FILTERS, Filter, Floats, Image, Triangles

Kept = TypeVar("Kept")


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    """Make an array read-only, since a change in place would not show."""
    array.flags.writeable = False
    return array


def _pairs(value: ArrayLike, what: str, count: int | None) -> Floats:
    table = np.array(value, float)
    table = table.reshape(0, 2) if not table.size else table
    if table.ndim != 2 or table.shape[1] != 2 or count not in (None, len(table)):
        wanted = "pairs" if count is None else f"{count} pairs, one for each vertex (`reshape` changes their number)"
        raise ValueError(f"{what} must be {wanted}, not an array of shape {table.shape}")
    if not np.isfinite(table).all():
        raise ValueError(f"{what} must be finite")
    return _frozen(table)


def _indices(value: ArrayLike | None, what: str, count: int) -> NDArray[np.intp]:
    indices = np.arange(count) if value is None else np.array(value)
    if indices.size % 3:
        raise ValueError(f"a triangle has three corners, and {indices.size} is not a multiple of three")
    if indices.size and (indices.dtype.kind not in "iu" or indices.min() < 0 or indices.max() >= count):
        raise ValueError(f"{what} must be whole numbers from 0 to {count - 1}, not {indices.min()} to {indices.max()}")
    return _frozen(indices.astype(np.intp).reshape(-1, 3))


def _colors(value: ArrayLike, what: str, count: int) -> Floats:
    colors = np.atleast_2d(np.array(value, float))
    if colors.ndim != 2 or colors.shape[1] not in (3, 4) or len(colors) not in (1, count):
        raise ValueError(f"{what} must be one colour or {count}, each of three or four numbers, not {colors.shape}")
    if not ((colors >= 0) & (colors <= 1)).all():
        raise ValueError("the parts of colors run from 0 to 1, not to 255")
    return _frozen(np.broadcast_to(np.column_stack([colors, np.ones(len(colors))])[:, :4], (count, 4)).copy())


def _array_property(name: str, check: Callable[[ArrayLike, str, int], Kept], doc: str) -> Property[ArrayLike, Kept]:
    """One of a mesh's arrays, whose check is also given the number of vertices."""

    def get(mesh: Any) -> NDArray[Any]:
        return cast("NDArray[Any]", getattr(mesh, f"_{name}_"))

    def set(mesh: Any, value: ArrayLike) -> None:
        setattr(mesh, f"_{name}_", check(value, name, len(mesh.vertices)))

    return cast(
        "Property[ArrayLike, Kept]", Property(get=get, set=set, changed=operator.methodcaller("queue_repaint"), doc=doc)
    )


@register
class Mesh(Node):
    """Triangles whose `vertices` each have a colour and a place in an image. Assign a whole array to change one.

    `indices` has three vertices for each triangle. Without it, the vertices are taken in threes. `uvs` run from 0 to 1
    over the image, and by default stretch it over the vertices as they are at first.
    """

    def _get_image_(self) -> AssetPath | Image | None:
        return as_given(self._image_)

    def _set_image_(self, image: AssetPath | Image | None) -> None:
        self._image_: Asset[Image] | Image | None = None if image is None else image_source(image)

    vertices = _array_property("vertices", _pairs, "The corners of the triangles, in its own coordinates.").edited_as(
        "points"
    )
    indices = _array_property("indices", _indices, "The numbers of three vertices for each triangle.")
    colors = _array_property("colors", _colors, "The colour of each vertex. It also takes one colour for all.")
    uvs = _array_property("uvs", _pairs, "The place of each vertex in the image, from 0 to 1.")
    image = Property(
        None, get=_get_image_, set=_set_image_, changed=Node.queue_repaint, doc="The image that the colours multiply."
    )
    filter = filter_property()

    def __init__(
        self,
        vertices: ArrayLike,
        indices: ArrayLike | None = None,
        *,
        colors: ArrayLike = (1, 1, 1),
        uvs: ArrayLike | None = None,
        image: AssetPath | Image | None = None,
        filter: Filter = "linear",
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        self._triangles_ = Triangles()
        self.image, self.filter = image, filter
        self.reshape(vertices, indices, colors=colors, uvs=uvs)

    @classmethod
    def grid(cls, size: Pair, cells: tuple[int, int], *, pivot: Pair = (0.5, 0.5), **options: Any) -> Self:
        """A rectangle that is cut into columns and rows. `pivot` is as for a sprite, and `options` as for the class."""
        columns, rows = (whole(count, "each part of cells") for count in cells)
        if min(columns, rows) < 1:
            raise ValueError(f"a grid has at least one column and one row, not {cells}")
        row, column = np.divmod(np.arange((columns + 1) * (rows + 1)), columns + 1)
        uvs, corners = (
            np.column_stack([column / columns, row / rows]),
            np.flatnonzero((column < columns) & (row < rows)),
        )
        indices = corners[:, None] + np.array([0, 1, columns + 1, 1, columns + 2, columns + 1])
        options.setdefault("uvs", uvs)
        return cls((uvs - pair(pivot, "pivot")) * pair(size, "size"), indices, **options)

    def reshape(
        self,
        vertices: ArrayLike,
        indices: ArrayLike | None = None,
        *,
        colors: ArrayLike = (1, 1, 1),
        uvs: ArrayLike | None = None,
    ) -> None:
        """Replace the whole mesh, with any number of vertices."""
        points = _pairs(vertices, "vertices", None)
        if uvs is None:
            least = points.min(axis=0, initial=np.inf)
            uvs = (points - least) / np.maximum(points.max(axis=0, initial=-np.inf) - least, 1e-12)
        count = len(points)
        checked = (
            points,
            _indices(indices, "indices", count),
            _colors(colors, "colors", count),
            _pairs(uvs, "uvs", count),
        )
        self._vertices_, self._indices_, self._colors_, self._uvs_ = checked
        self.queue_repaint()

    def local_bounds(self) -> Area | None:
        if not self._indices_.size:
            return None
        points = self._shown_vertices_()
        (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return left, top, right, bottom

    def hit_test(self, point: Point) -> bool:
        """Whether the point is in a triangle that is not wholly transparent."""
        painted = self._indices_[self._colors_[self._indices_, 3].any(axis=1)]
        return in_triangles(self._shown_vertices_()[painted], point)

    def on_paint(self, canvas: DrawList) -> None:
        if (bounds := Mesh.local_bounds(self)) is not None:
            triangles, table = self._triangles_, np.hstack([self._vertices_, self._uvs_, self._colors_])
            triangles.image, triangles.filter = loaded(self._image_ or Image.WHITE), FILTERS[self.filter]
            triangles.set_corners(table[self._indices_.ravel()])
            canvas.custom(triangles, bounds)

    def _shown_vertices_(self) -> Floats:
        return self._vertices_

    def _check_entry_(self, world: World) -> None:
        loaded(self._image_ or Image.WHITE)
