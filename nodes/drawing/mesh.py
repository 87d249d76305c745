"""Triangles of the user's own."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nodes.core.affine import Area, Point
from nodes.core.asset import Asset, image_source, loaded
from nodes.core.draw_list import DrawList
from nodes.core.draw_options import checked_filter
from nodes.core.node import Node, NodeOptions
from nodes.core.registry import register
from nodes.core.setting import Setting
from nodes.picking.outlines import in_triangles
from physics import World
from reactor import AssetPath
from render import FILTERS, Filter, Floats, Image, Triangles


@register
class Mesh(Node):
    """Triangles whose `vertices` each have a colour and a place in an image. Assign a whole array to change one.

    `indices` has three vertices for each triangle. Without it, the vertices are taken in threes. `uvs` run from 0 to 1
    over the image, and by default stretch it over the vertices as they are at first.
    """

    filter = Setting[Filter, Filter](lambda filter, _: checked_filter(filter, mipmaps=False))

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

    def reshape(
        self,
        vertices: ArrayLike,
        indices: ArrayLike | None = None,
        *,
        colors: ArrayLike = (1, 1, 1),
        uvs: ArrayLike | None = None,
    ) -> None:
        """Replace all of it, with any number of vertices."""
        points = _table(vertices, "vertices", None)
        if uvs is None:
            least = points.min(axis=0, initial=np.inf)
            uvs = (points - least) / np.maximum(points.max(axis=0, initial=-np.inf) - least, 1e-12)
        count = len(points)
        checked = points, _indices(indices, count), _colors(colors, count), _table(uvs, "uvs", count)
        self._vertices_, self._indices_, self._colors_, self._uvs_ = checked
        self.queue_repaint()

    @property
    def image(self) -> AssetPath | Image | None:
        return self._image_.path if isinstance(self._image_, Asset) else self._image_

    @image.setter
    def image(self, image: AssetPath | Image | None) -> None:
        self._image_ = None if image is None else image_source(image)
        self.queue_repaint()

    @property
    def vertices(self) -> Floats:
        """In its own coordinates."""
        return self._vertices_

    @vertices.setter
    def vertices(self, vertices: ArrayLike) -> None:
        self._vertices_ = _table(vertices, "vertices", len(self._vertices_))
        self.queue_repaint()

    @property
    def indices(self) -> NDArray[np.intp]:
        return self._indices_

    @indices.setter
    def indices(self, indices: ArrayLike) -> None:
        self._indices_ = _indices(indices, len(self._vertices_))
        self.queue_repaint()

    @property
    def colors(self) -> Floats:
        """Takes one colour, or one for each vertex."""
        return self._colors_

    @colors.setter
    def colors(self, colors: ArrayLike) -> None:
        self._colors_ = _colors(colors, len(self._vertices_))
        self.queue_repaint()

    @property
    def uvs(self) -> Floats:
        return self._uvs_

    @uvs.setter
    def uvs(self, uvs: ArrayLike) -> None:
        self._uvs_ = _table(uvs, "uvs", len(self._vertices_))
        self.queue_repaint()

    def _setting_changed_(self, restyles: bool) -> None:
        self._triangles_.filter = FILTERS[self.filter]
        self.queue_repaint()

    def _check_entry_(self, world: World) -> None:
        self._picture_()

    def _picture_(self) -> Image:
        return loaded(self._image_ or Image.WHITE)

    def local_bounds(self) -> Area | None:
        if not self._indices_.size:
            return None
        (left, top), (right, bottom) = self._vertices_.min(axis=0).tolist(), self._vertices_.max(axis=0).tolist()
        return left, top, right, bottom

    def hit_test(self, point: Point) -> bool:
        """Whether the point is in a triangle that is not wholly transparent."""
        painted = self._indices_[self._colors_[self._indices_, 3].any(axis=1)]
        return in_triangles(self._vertices_[painted], point)

    def on_paint(self, canvas: DrawList) -> None:
        if self._indices_.size:
            self._triangles_.image = self._picture_()
            self._triangles_.set_corners(
                np.hstack([self._vertices_, self._uvs_, self._colors_])[self._indices_.ravel()]
            )
            (left, top), (right, bottom) = self._vertices_.min(axis=0), self._vertices_.max(axis=0)
            canvas.custom(self._triangles_, (left, top, right, bottom))


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    """So that a change in place, which would not show, raises."""
    array.flags.writeable = False
    return array


def _table(value: ArrayLike, what: str, count: int | None) -> Floats:
    table = np.array(value, float)
    table = table.reshape(0, 2) if not table.size else table
    if table.ndim != 2 or table.shape[1] != 2 or count not in (None, len(table)):
        wanted = "pairs" if count is None else f"{count} pairs, one for each vertex (`reshape` changes their number)"
        raise ValueError(f"{what} must be {wanted}, not an array of shape {table.shape}")
    if not np.isfinite(table).all():
        raise ValueError(f"{what} must be finite")
    return _frozen(table)


def _indices(value: ArrayLike | None, count: int) -> NDArray[np.intp]:
    indices = np.arange(count) if value is None else np.array(value)
    if indices.size % 3:
        raise ValueError(f"a triangle has three corners, and {indices.size} is not a multiple of three")
    if indices.size and (indices.dtype.kind not in "iu" or indices.min() < 0 or indices.max() >= count):
        raise ValueError(f"indices must be whole numbers from 0 to {count - 1}, not {indices.min()} to {indices.max()}")
    return _frozen(indices.astype(np.intp).reshape(-1, 3))


def _colors(value: ArrayLike, count: int) -> Floats:
    colors = np.atleast_2d(np.array(value, float))
    if colors.ndim != 2 or colors.shape[1] not in (3, 4) or len(colors) not in (1, count):
        raise ValueError(f"colors must be one colour or {count}, each of three or four numbers, not {colors.shape}")
    if not ((colors >= 0) & (colors <= 1)).all():
        raise ValueError("the parts of colors run from 0 to 1, not to 255")
    return _frozen(np.broadcast_to(np.column_stack([colors, np.ones(len(colors))])[:, :4], (count, 4)).copy())
