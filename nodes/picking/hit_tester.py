"""From a point of the picture to nodes' own coordinates: through cameras, parallax, overlays and clipping."""

from collections.abc import Iterable
from typing import TypeVar

from exactmath import sincos
from nodes.core.affine import Point, in_area
from nodes.core.drawn import clip_area, is_culled, is_transparent, parent_in_space, shown_values
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.core.state import parent_transform, scene_of
from nodes.picking.sightings import recorded_sighting, shifts_in, sighting_at, snapped_view
from nodes.picking.spaces import snap_shift, space_of
from render import DEFAULT_LAYERS, RED

N = TypeVar("N", bound=Node)


class HitTester:
    """Tests nodes against one point of a scene's picture, at one instant. With no point it takes the recorded pointer.

    Without `clips`, it also reaches nodes that are clipped away or transparent at that point, as a drag needs.
    """

    def __init__(self, scene: Scene, screen: Point | None = None, *, clips: bool = True) -> None:
        self._scene, self._clips = scene, clips
        self._seen = recorded_sighting(scene) if screen is None else sighting_at(scene, screen)
        self._screen = screen or scene.input.pointer.last_move.screen
        self._shifts = shifts_in(scene, self._seen)
        self._for_children: dict[Node, Point | None] = {}

    def hits(self, nodes: Iterable[N]) -> list[N]:
        """The nodes that cover the point, and that the camera there shows."""
        local, mask = self.local, DEFAULT_LAYERS if self._seen is None else self._seen.cull_mask
        covering = [node for node in nodes if (point := local(node)) is not None and node.hit_test(point)]
        return [node for node in covering if not is_culled(node, mask)]

    def local(self, node: Node) -> Point | None:
        """The point in a node's own coordinates, or None if the node does not show there."""
        if (parent := parent_in_space(node)) is None:
            point = self._in_own_space(node)
        elif parent in self._for_children:
            point = self._for_children[parent]
        else:
            point = self._for_children[parent] = self._clipped(parent)
        if point is None or (values := shown_values(node)) is None:
            return None
        x, y, rotation, scale_x, scale_y, opacity = values[:RED]
        if not (scale_x and scale_y) or (opacity <= 0 and self._is_hidden(node)):
            return None
        x, y = point[0] - x, point[1] - y
        if self._shifts and node in self._shifts and not space_of(node).on_overlay:
            (right, down), above = self._shifts[node], snap_shift(node.parent, self._shifts)
            right, down = parent_transform(node).inverse_direction((right - above[0], down - above[1]))
            x, y = x - right, y - down
        if rotation:
            sin, cos = sincos(rotation)
            x, y = x * cos + y * sin, y * cos - x * sin
        return x / scale_x, y / scale_y

    def _is_hidden(self, node: Node) -> bool:
        return not (node.visible and node.enabled) or (self._clips and is_transparent(node))

    def _clipped(self, node: Node) -> Point | None:
        """The point in a node's own coordinates, or None if the node's children do not show there."""
        point, area = self.local(node), clip_area(node) if self._clips else None
        return point if point is None or area is None or in_area(area, point) else None

    def _in_own_space(self, node: Node) -> Point | None:
        """The point in the parent's coordinates, for a scene, a layer or an overlay."""
        if scene_of(node) is not self._scene:
            return None
        space, seen, point = space_of(node), self._seen, self._screen
        if seen is not None and not space.on_overlay:
            if self._clips and not seen.in_viewport:
                return None
            right, down = space.shift(seen.centre, snapped_view(seen))
            across, below = snap_shift(node.parent, self._shifts)
            point = seen.world[0] + right - across, seen.world[1] + down - below
        for above in lineage(node.parent):
            is_clipping = clip_area(above) is not None and space_of(above).on_overlay == space.on_overlay
            if self._is_hidden(above) or (is_clipping and self._clipped(above) is None):
                return None
        world = parent_transform(node)
        return world.inverse_point(point) if world.determinant else None


def pointer_in(node: Node) -> Point | None:
    """The pointer in a node's own coordinates, wherever it is. None if the node is hidden, flat or in no scene."""
    return None if scene_of(node) is None else HitTester(node.scene, clips=False).local(node)
