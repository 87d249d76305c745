"""One tile as a node."""

from typing import Any, Unpack

import numpy as np

from nodes.core.affine import Affine
from nodes.core.draw_list import DrawList
from nodes.core.draw_options import checked_filter
from nodes.core.node import NodeOptions
from nodes.core.setting import Fixed
from nodes.maps.figures import then
from nodes.maps.painting import Look, nudge
from nodes.maps.tiles import Tile
from nodes.picking.pickable import Pickable
from reactor import Pair, pair
from render import Filter


class TileSprite(Pickable):
    """A tile with its flips and its animation, centred on its position. With a `size` it is stretched to that."""

    size = Fixed[Any]("set its `scale`")
    filter = Fixed[Any]()

    _has_texel_grid_ = True
    _hexagonal_ = False
    _look_: Look | None = None

    _reserved_ = "size"

    def __init__(
        self, tile: Tile, *, size: Pair | None = None, filter: Filter = "nearest", **options: Unpack[NodeOptions]
    ) -> None:
        super().__init__(**options)
        self.tile = tile
        self._filter_ = checked_filter(filter, mipmaps=False)
        self._box_ = pair(tile.size if size is None else size, "size")
        self._corner_ = -self._box_[0] / 2, self._box_[1] / 2

    @property
    def tile(self) -> Tile:
        """Set it to show another, at the same size."""
        return self._tile_

    @tile.setter
    def tile(self, tile: Tile) -> None:
        if not isinstance(tile, Tile):
            raise TypeError(f'a tile sprite shows a Tile, such as level.tile("Coin"), not {tile!r}')
        self._tile_, self._look_ = tile, None
        self.queue_repaint()

    def _present_look_(self) -> Look:
        if self._look_ is None:
            shift = Affine(x=self._corner_[0], y=self._corner_[1])
            self._look_ = Look(self._tile_, lambda frame: then(frame._placement(self._box_, self._hexagonal_), shift))
        return self._look_

    def local_bounds(self) -> tuple[float, float, float, float]:
        return self._present_look_().bounds

    def on_paint(self, canvas: DrawList) -> None:
        quads = np.array([self._present_look_().quad(canvas, self, self._filter_)])
        quads[0, :2] += nudge(self.to_world(quads[0, :2]), self._filter_)
        canvas.quads(quads)

    def _activity_changed_(self) -> None:
        self.queue_repaint()

    def _own_state_(self) -> object:
        return self._tile_.gid, self._tile_.flags
