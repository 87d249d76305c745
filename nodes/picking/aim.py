"""Between a point of the picture and nodes' own coordinates: through cameras, parallax, overlays and clipping."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from nodes.core.affine import Point
from nodes.core.drawn import clip_area, is_overlay, is_seen_as_parent, layering_of
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.state import channel_values, parent_transform, world_transform
from nodes.picking.order import nearness
from nodes.picking.sightings import recorded_sighting, sighting_at
from nodes.picking.vanishing import is_transparent

if TYPE_CHECKING:
    from nodes.core.camera.camera import Camera
    from nodes.core.scene import Scene

N = TypeVar("N", bound=Node)


class Aim:
    """One point of a scene's picture, at one instant. With no point it is the pointer, as it is recorded.

    Without `clips`, it also finds its way to nodes that do not show at that point, as a drag needs.
    """

    def __init__(self, scene: "Scene", screen: Point | None = None, *, clips: bool = True) -> None:
        seen = recorded_sighting(scene) if screen is None else sighting_at(scene, screen)
        self._screen = screen or scene.input.pointer.last_move.screen
        self._clips = clips
        self._known: dict[Node, Point | None] = {}
        self._world = self._screen if seen is None else seen.world if seen.in_viewport or not clips else None
        self._centre = None if seen is None else seen.centre
        camera = None if seen is None else scene.camera_at(self._screen)
        self._snapping = camera if camera is not None and camera._snap_ else None
        self._shifts = {} if self._snapping is None else self._snapping._pixel_shifts_()

    def top(self, nodes: Iterable[N]) -> N | None:
        """Of the nodes that cover the point, the one that is drawn in front."""
        hits = [node for node in nodes if (point := self.local(node)) is not None and covers(node, point)]
        return max(hits, key=nearness) if len(hits) > 1 else next(iter(hits), None)

    def local(self, node: Node) -> Point | None:
        """The point in a node's own coordinates, or None if the node does not show there."""
        if not (node.visible and node.enabled):
            return None
        parent = node.parent
        if parent is None or not is_seen_as_parent(node):
            point = self._afresh(node)
        else:
            if parent not in self._known:
                self._known[parent] = self._passed_on(parent, self.local(parent))
            point = self._known[parent]
        if point is None:
            return None
        x, y, rotation, scale_x, scale_y, opacity = channel_values(node)[:6]
        if not (scale_x and scale_y) or (opacity <= 0 and self._is_hidden(node)):
            return None
        x, y = point[0] - x, point[1] - y
        if node in self._shifts and not sight_of(node).on_overlay:
            (right, down), above = self._shifts[node], _shift_of(parent, self._shifts)
            right, down = parent_transform(node).inverse_direction((right - above[0], down - above[1]))
            x, y = x - right, y - down
        if rotation:
            cos, sin = math.cos(rotation), math.sin(rotation)
            x, y = x * cos + y * sin, y * cos - x * sin
        return x / scale_x, y / scale_y

    def _is_hidden(self, node: Node) -> bool:
        return not (node.visible and node.enabled) or (self._clips and is_transparent(node))

    def _passed_on(self, node: Node, point: Point | None) -> Point | None:
        window = clip_area(node) if self._clips else None
        return point if point is None or window is None or _within(window, point) else None

    def _afresh(self, node: Node) -> Point | None:
        """In the parent's coordinates, for a node that is seen otherwise than its parent is."""
        sight = sight_of(node)
        point = self._screen if sight.on_overlay else self._world
        if point is None:
            return None
        if self._centre is not None and not sight.on_overlay:
            right, down = sight.shift(self._centre, self._snapping)
            across, below = _shift_of(node.parent, self._shifts)
            point = point[0] + right - across, point[1] + down - below
        for above in lineage(node.parent):
            if self._is_hidden(above):
                return None
            is_clipping = clip_area(above) is not None and sight_of(above).on_overlay == sight.on_overlay
            if is_clipping and self._passed_on(above, self.local(above)) is None:
                return None
        world = parent_transform(node)
        return world.inverse_point(point) if world.determinant else None


class Sight(NamedTuple):
    """How a node is looked at."""

    on_overlay: bool
    parallax: Point
    origin: Point

    def shift(self, centre: Point, camera: "Camera | None") -> Point:
        """From the world's coordinates to its layer's, for a camera at `centre`."""
        x, y = ((at - origin) * (rate - 1) for at, origin, rate in zip(centre, self.origin, self.parallax, strict=True))
        if camera is None or not camera._snap_ or self.parallax == (1, 1):
            return x, y
        x, y = camera._view_().layer_centre((centre[0] + x, centre[1] + y))
        return x - centre[0], y - centre[1]


def _shift_of(node: Node | None, shifts: dict[Node, Point]) -> Point:
    """How far from its place in the world a camera with `snap` draws a node."""
    return next((shifts[each] for each in lineage(node) if each in shifts), (0.0, 0.0)) if shifts else (0.0, 0.0)


def sight_of(node: Node) -> Sight:
    across = down = 1.0
    origin = None
    for member in lineage(node):
        if is_overlay(member):
            return Sight(True, (1, 1), (0, 0))
        if (layer := layering_of(member)) is not None and layer.parallax != (1, 1):
            across, down = across * layer.parallax[0], down * layer.parallax[1]
            origin = origin or layer.origin or (node.game.size[0] / 2, node.game.size[1] / 2)
    return Sight(False, (across, down), origin or (0, 0))


def on_screen(node: Node, local: Point) -> Point:
    """Where in the picture a point of a node is. In a split screen, it is in the first part that shows it."""
    point, sight, scene = world_transform(node).point(local), sight_of(node), node.scene

    def through(camera: "Camera") -> Point:
        right, down = sight.shift(camera._view_().centre, camera)
        across, below = _shift_of(node, camera._pixel_shifts_())
        x, y = camera.world_to_screen((point[0] - right + across, point[1] - down + below))
        return x, y

    places = {} if sight.on_overlay else {camera: through(camera) for camera in scene._shown_cameras_()}
    for camera, place in places.items():
        left, top, width, height = camera.viewport or (0, 0, *scene.game.size)
        if _within((left, top, left + width, top + height), place) and scene.camera_at(place) is camera:
            return place
    return next(iter(places.values()), point)


def covers(node: Node, point: Point) -> bool:
    """A node says where it is by `hit_test(point)`, or by the box that `local_bounds()` gives."""
    if (test := getattr(node, "hit_test", None)) is not None:
        return bool(test(point))
    return (bounds := getattr(node, "local_bounds", None)) is not None and _within(bounds(), point)


def _within(area: tuple[float, float, float, float], point: Point) -> bool:
    return area[0] <= point[0] < area[2] and area[1] <= point[1] < area[3]
