"""Whether a node is drawn on the overlay or in a layer of the world, and the way from there to the picture."""

from collections.abc import Mapping
from typing import NamedTuple

from nodes.core.affine import Point, Rectangle
from nodes.core.camera.camera import Camera
from nodes.core.camera.state import shown_cameras, view_and_shifts
from nodes.core.drawn import is_culled, is_overlay, layering_of
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.state import world_transform
from render import View


class DrawSpace(NamedTuple):
    """What the overlays and layers above a node add up to."""

    on_overlay: bool
    parallax: Point = (1, 1)
    origin: Point = (0, 0)

    def shift(self, centre: Point, snapped: View | None = None) -> Point:
        """From the world's coordinates to the layer's, for a camera at `centre`, whose view may be `snapped`."""
        x, y = ((at - origin) * (rate - 1) for at, origin, rate in zip(centre, self.origin, self.parallax, strict=True))
        if snapped is None or not snapped.snaps or self.parallax == (1, 1):
            return x, y
        x, y = snapped.layer_centre((centre[0] + x, centre[1] + y))
        return x - centre[0], y - centre[1]


def space_of(node: Node) -> DrawSpace:
    across = down = 1.0
    origin = None
    for member in lineage(node):
        if is_overlay(member):
            return DrawSpace(True)
        if (layer := layering_of(member)) is not None and layer.parallax != (1, 1):
            across, down = across * layer.parallax[0], down * layer.parallax[1]
            origin = origin or layer.origin or (node.game.size[0] / 2, node.game.size[1] / 2)
    return DrawSpace(False, (across, down), origin or (0, 0))


def snap_shift(node: Node | None, shifts: Mapping[Node, Point]) -> Point:
    """How far from its place in the world a camera with `snap` draws a node."""
    return next((shifts[each] for each in lineage(node) if each in shifts), (0.0, 0.0)) if shifts else (0.0, 0.0)


def on_screen(node: Node, local: Point) -> Point:
    """Where in the picture a point of a node is. In a split screen, that is in the first viewport that shows it."""
    point, space, scene = world_transform(node).point(local), space_of(node), node.scene

    def through(camera: Camera) -> Point:
        view, shifts = view_and_shifts(camera)
        (right, down), (across, below) = space.shift(view.centre, view), snap_shift(node, shifts)
        x, y = view.to_screen((point[0] - right + across, point[1] - down + below))
        left, top = (camera.viewport or (0, 0))[:2]
        return x + left, y + top

    cameras = [] if space.on_overlay else shown_cameras(scene)
    cameras = [camera for camera in cameras if not is_culled(node, camera.cull_mask)] or cameras
    places = {camera: through(camera) for camera in cameras}
    for camera, place in places.items():
        if in_viewport(camera.viewport or (0, 0, *scene.game.size), place) and scene.camera_at(place) is camera:
            return place
    return next(iter(places.values()), point)


def in_viewport(viewport: Rectangle, point: Point) -> bool:
    left, top, width, height = viewport
    return 0 <= point[0] - left < width and 0 <= point[1] - top < height
