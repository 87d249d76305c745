"""One tile as a node."""

from typing import Unpack

import numpy as np

from nodes.core.affine import Affine, Area, Point
from nodes.core.draw_list import DrawList
from nodes.core.draw_options import checked_filter
from nodes.core.node import NodeOptions
from nodes.core.properties import MAKE_ANEW, Property
from nodes.maps.geometry import then
from nodes.maps.tile_quads import TileQuad, nudge
from nodes.maps.tiles import Tile
from nodes.picking.pickable import Pickable
from reactor import Pair, pair
from render import Filter


def _tile(tile: Tile, name: str) -> Tile:
    if not isinstance(tile, Tile):
        raise TypeError(f'a tile sprite shows a Tile, such as level.tile("Coin"), not {tile!r}')
    return tile


class TileSprite(Pickable):
    """A tile with its flips and its animation, centred on its position. With a `size` it is stretched to that."""

    def _tile_changed_(self) -> None:
        self._quad_ = None
        self.queue_repaint()

    tile = Property(check=_tile, changed=_tile_changed_, doc="The tile that it shows. Another is shown at this size.")
    size = Property[Pair, Point](
        get=lambda sprite: sprite._box_, fixed="set its `scale`", doc="The width and height at which it is drawn."
    )
    filter = Property[Filter, Filter](
        get=lambda sprite: sprite._filter_, fixed=MAKE_ANEW, doc='How it is sampled: "nearest" or "linear".'
    )

    _reserved_ = "size"
    _has_texel_grid_ = True
    _hexagonal_ = False
    _quad_: TileQuad | None = None

    def __init__(
        self, tile: Tile, *, size: Pair | None = None, filter: Filter = "nearest", **options: Unpack[NodeOptions]
    ) -> None:
        super().__init__(**options)
        self.tile = tile
        self._filter_ = checked_filter(filter, mipmaps=False)
        self._box_ = pair(tile.size if size is None else size, "size")
        self._corner_ = -self._box_[0] / 2, self._box_[1] / 2

    def _present_quad_(self) -> TileQuad:
        if self._quad_ is None:
            shift = Affine(x=self._corner_[0], y=self._corner_[1])
            self._quad_ = TileQuad(self.tile, lambda frame: then(frame._placement(self._box_, self._hexagonal_), shift))
        return self._quad_

    def local_bounds(self) -> Area:
        return self._present_quad_().bounds

    def on_paint(self, canvas: DrawList) -> None:
        quads = np.array([self._present_quad_().quad(canvas, self, self._filter_)])
        quads[0, :2] += nudge(self.to_world(quads[0, :2]), self._filter_)
        canvas.quads(quads)

    def _activity_changed_(self) -> None:
        self.queue_repaint()

    def _own_state_(self) -> object:
        return self.tile.gid, self.tile.flags
