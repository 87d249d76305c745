"""Cameras, and the nodes that ignore them."""

import math
from typing import Unpack

from nodes.tree.node import Node, NodeOptions
from reactor import Pair, Vector, number, pair
from render import View


class Camera(Node):
    """Its position is the middle of the picture. To follow a node, add the camera to it.

    A scene looks through the camera that was added or enabled last. Cameras are cosmetic.
    """

    cosmetic = True

    def __init__(self, *, zoom: float = 1, turns_with_parent: bool = False, **options: Unpack[NodeOptions]) -> None:
        super().__init__(**options)
        self.zoom = zoom
        self.turns_with_parent = turns_with_parent
        self._shake_ = (0.0, 0.0, 0.0)  # strength, and the node's time at its start and its end
        self._shake_phases_ = (0.0, 0.0)

    @property
    def zoom(self) -> float:
        """Above 1, things look larger."""
        return self._zoom_

    @zoom.setter
    def zoom(self, zoom: float) -> None:
        if number(zoom, "zoom") <= 0:
            raise ValueError(f"zoom must be above 0, not {zoom}")
        self._zoom_ = float(zoom)

    def shake(self, strength: float, seconds: float) -> None:
        """Shake the picture by up to `strength` pixels, dying away over `seconds`."""
        self._shake_ = number(strength, "strength"), self.time, self.time + number(seconds, "seconds")
        random = self.game.cosmetic_random
        self._shake_phases_ = random.uniform(0, math.tau), random.uniform(0, math.tau)

    def screen_to_world(self, point: Pair) -> Vector:
        return Vector(*self._view_(self.game.size).to_world(pair(point, "the point")))

    def world_to_screen(self, point: Pair) -> Vector:
        return Vector(*self._view_(self.game.size).to_screen(pair(point, "the point")))

    def _view_(self, size: tuple[int, int]) -> View:
        world, time = self._world_at_(None), self.time
        x, y = world.x, world.y
        strength, start, end = self._shake_
        if time < end:
            reach = strength * ((end - time) / (end - start)) ** 2 / self._zoom_
            # Two rates with no common beat, both slow enough to show at 60 frames a second.
            x += reach * math.sin(83 * time + self._shake_phases_[0])
            y += reach * math.sin(107 * time + self._shake_phases_[1])
        return View(size, (x, y), self._zoom_, world.angle if self.turns_with_parent else self.rotation)

    def _attach_(self) -> None:
        super()._attach_()
        self._activity_changed_()

    def _activity_changed_(self) -> None:
        if self._scene_ is not None and self._active_:
            self._scene_._cameras_.setdefault(self)
        elif self._scene_ is not None:
            self._scene_._cameras_.pop(self, None)

    def _leave_(self) -> None:
        super()._leave_()
        if self._scene_ is not None:
            self._scene_._cameras_.pop(self, None)


class Overlay(Node):
    """What is below it is placed in the picture, not in the world, and drawn in front of the rest of its scene."""

    _is_overlay_ = True
