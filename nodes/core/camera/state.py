"""What the engine's other parts may know of cameras. These functions take no name from a game's subclasses."""

import functools
from collections.abc import Iterable

from nodes.core.affine import Point
from nodes.core.camera.camera import Camera
from nodes.core.node import Node
from nodes.core.scene import Scene
from render import DEFAULT_LAYERS, View


def active_cameras(scene: Scene) -> Iterable[Camera]:
    """The scene's enabled cameras, in the order in which they were enabled."""
    return scene._cameras_


def shown_cameras(scene: Scene) -> list[Camera]:
    """The cameras that draw into the picture, from back to front."""
    return scene._shown_cameras_()


@functools.lru_cache(maxsize=64)
def _as_set(names: tuple[str, ...]) -> frozenset[str]:
    """The render tree is quickest with the very set that its items have by default."""
    return DEFAULT_LAYERS if set(names) == DEFAULT_LAYERS else frozenset(names)


def view_of(camera: Camera) -> View:
    """What a camera shows now, with its shake and its snapping."""
    return camera._view_()


def view_and_shifts(camera: Camera) -> tuple[View, dict[Node, Point]]:
    """Its view, and the nodes that `snap` has it draw off their places, each with all below it, and by how much."""
    view, shifts = camera._view_and_shifts_()
    return view._replace(cull_mask=_as_set(camera.cull_mask)), shifts
