"""Keeping the parallax origin of a map's layers on the map."""

from collections.abc import Callable

from nodes.core.affine import Point
from nodes.core.node import Node
from nodes.core.spatial import Rider, dismount, mount
from nodes.core.state import scene_of, world_transform
from reactor import Connection, loop_of


class ParallaxTracker(Rider):
    """Tells layers when their map moves. It hears of writes as a rider, and of tweens and bodies by the clock."""

    def __init__(self, map: Node, local_origin: Point) -> None:
        self._map, self._local_origin = map, local_origin
        self._last_origin = local_origin
        self._listeners: dict[Callable[[], None], None] = {}
        self._clock: Connection | None = None

    def origin(self) -> Point:
        """The map's parallax origin, in the world."""
        return world_transform(self._map).point(self._local_origin)

    def track(self, listener: Callable[[], None]) -> None:
        """Call `listener` whenever the origin moves, until `stop`."""
        self._listeners[listener] = None
        if self._clock is None and self._map.alive and scene_of(self._map) is not None:
            mount(self, self._map)
            self._last_origin = self.origin()
            self._clock = loop_of(self._map).loop.moved.connect(lambda _: self._carrier_moved_(), owner=self._map)

    def stop(self) -> None:
        if self._clock is not None:
            self._clock.disconnect()
            dismount(self, self._map)
        self._clock = None

    def _carrier_moved_(self) -> None:
        if (origin := self.origin()) != self._last_origin:
            self._last_origin = origin
            for listener in self._listeners:
                listener()

    _carrier_course_changed_ = _carrier_teleported_ = _carrier_moved_
