"""Keeping the parallax origin of a map's layers on the map."""

from typing import TYPE_CHECKING, Any

from nodes.core.lifecycle import lineage
from reactor import loop_of

if TYPE_CHECKING:
    from nodes.maps.tile_map import TileMap


class OriginWatch:
    """It rides on the map as a carried body does, to hear of writes. Tweens and bodies move the map with the clock."""

    _free_ = False

    def __init__(self, map: "TileMap") -> None:
        self._map = map
        self._origin = map._origin_in_world_()
        self._carriers: list[Any] = list(lineage(map))
        for carrier in self._carriers:
            carrier._riders_[self] = carrier._direct_ = None
        self._clock = loop_of(map).moved.connect(lambda _: self._carrier_moved_(), owner=map)

    def stop(self) -> None:
        self._clock.disconnect()
        for carrier in self._carriers:
            del carrier._riders_[self]

    def _carrier_moved_(self) -> None:
        if (origin := self._map._origin_in_world_()) != self._origin:
            self._origin = origin
            for layer in self._map._layers_:
                if layer.parallax != (1, 1):
                    layer._restyle_()

    _carrier_course_changed_ = _carrier_teleported_ = _carrier_will_teleport_ = _carrier_moved_
