"""What the inspector does in the game's picture: picking, dragging, outlines and the physics."""

import itertools
import math
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from pyglm.glm import dvec2
from slimgui import imgui

from nodes.core.affine import Point
from nodes.core.camera.state import shown_cameras
from nodes.core.lifecycle import lineage, walk
from nodes.core.node import Node
from nodes.core.properties import properties_of
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneStack
from nodes.core.state import (
    children_of,
    collision_shape,
    is_selection_base,
    parent_transform,
    scene_of,
    world_transform,
)
from nodes.drawing.physics_debug import PhysicsDiagram, shape_outline
from nodes.inspector import style
from nodes.inspector.state import InspectorState
from nodes.picking.hit_tester import HitTester
from nodes.picking.order import frontmost
from nodes.picking.search import pick
from nodes.picking.spaces import on_screen
from nodes.scene_files.schema import schema_of
from physics import Motion
from reactor import Vector, is_destroyed
from render import Floats

MOST_OUTLINES = 100
HANDLE = 9
"""The radius of the selected node's origin, by which that node can always be dragged."""


class Gizmos:
    def __init__(self, state: InspectorState) -> None:
        self._state = state
        self._corner = np.zeros(2)
        self._zoom = 1.0
        self._dragged: tuple[Node, dvec2] | None = None  # with the offset from the mouse to its position
        self._physics = PhysicsDiagram()
        self._may_search_at = 0.0
        self._pointed: tuple[object, Node | None] = None, None

    def show(self, left: float, top: float, width: float, height: float) -> None:
        """The arguments are the picture's place in the window."""
        state, draw = self._state, imgui.get_background_draw_list()
        self._corner, self._zoom = np.array([left, top]), width / state.game.size[0]
        draw.push_clip_rect((left, top), (left + width, top + height))
        for scene in state.game.scenes if state.shows_physics else ():
            self._draw_physics(scene, draw)
        x, y = imgui.get_mouse_pos()
        is_inside = left <= x < left + width and top <= y < top + height and not imgui.get_io().want_capture_mouse
        pointed = self._follow_mouse(((x - left) / self._zoom, (y - top) / self._zoom), is_inside and state.is_picking)
        for node, color in (state.hovered or pointed, style.BLUE), (state.selected, style.GOLD):
            if node is not None and _has_a_place(node):
                self._draw_outlines(node, color, draw)
                self._draw_tag(node, color, draw, is_selected=color is style.GOLD)
        draw.pop_clip_rect()

    def _follow_mouse(self, point: Point, is_picking: bool) -> Node | None:
        """Select and drag. Return the node under the mouse, unless one is being dragged."""
        state, left = self._state, imgui.MouseButton.LEFT
        if self._dragged is not None:
            node, offset = self._dragged
            if not imgui.is_mouse_down(left) or not _has_a_place(node):
                self._dragged = None
            elif imgui.is_mouse_dragging(left):
                self._drag(node, _in_parent(node, point) + offset)
            return None
        if not is_picking:
            return None
        is_clicked, began = imgui.is_mouse_clicked(left), perf_counter()
        if is_clicked or (self._pointed[0] != point and began > self._may_search_at):
            self._pointed = point, self._node_at(point)
            self._may_search_at = began + 10 * (perf_counter() - began)  # hovering gets a tenth of the time at most
        pointed = self._pointed[1]
        if is_clicked:
            if not self._is_on_selected(point, pointed):
                state.select(pointed)
                state.wanted_tab = "Nodes"
            elif imgui.is_mouse_double_clicked(left) and pointed is not None:
                state.select(self._node_at(point, exactly=True))
            if (chosen := state.selected) is not None and _has_a_place(chosen):
                self._dragged = chosen, chosen.position - _in_parent(chosen, point)
        return pointed

    def _is_on_selected(self, point: Point, pointed: Node | None) -> bool:
        if (node := self._state.selected) is None or not _has_a_place(node):
            return False
        return (
            node in lineage(pointed) or math.dist(on_screen(node, (0, 0)), point) < HANDLE * style.unit() / self._zoom
        )

    def _node_at(self, point: Point, *, exactly: bool = False) -> Node | None:
        """Unless `exactly`, a picture stands for its parent if that is a selection base, such as a body or a widget."""
        for scene in reversed(self._state.game.services[SceneStack].shown):
            node = pick(scene, point)
            shaped = (each for each in walk(scene) if collision_shape(each) is not None)
            solid = (each for each in shaped if node is None or not getattr(each, "trigger", False))
            if (top := frontmost([*filter(None, [node]), *HitTester(scene, point).hits(solid)])) is not node:
                return top  # a body that has no picture of its own
            if node is not None:
                is_a_part = node.parent is not None and is_selection_base(node.parent) and not is_selection_base(node)
                return node.parent if is_a_part and not exactly else node
        return None

    def _drag(self, node: Node, position: dvec2) -> None:
        if (each := schema_of(node).properties.get("position")) is None:
            return
        x, y = position + Vector(*each.value_to_save(node)) - node.position  # a widget's counts from its home
        digits = 0 if self._zoom * math.sqrt(abs(parent_transform(node).determinant)) < 4 else 2
        self._state.change(node, each, (round(x, digits), round(y, digits)))
        if collision_shape(node) is not None and getattr(node, "motion", None) is Motion.DYNAMIC:
            self._state.change(node, properties_of(type(node))["velocity"], (0, 0), keep=False)

    def _to_window(self, node: Node, points: Floats) -> Any:
        """Convert points from a node's own coordinates to the window's."""
        origin, across, down = (np.array(on_screen(node, each)) for each in ((0, 0), (1, 0), (0, 1)))
        return (origin + points @ np.array([across - origin, down - origin])) * self._zoom + self._corner

    def _draw_outlines(self, node: Node, color: style.Color, draw: Any) -> None:
        """A node that has no outline shows those of the nodes below it."""
        pending, count, unit = [node], 0, style.unit()
        while pending and (count := count + 1) <= MOST_OUTLINES:
            if (lines := _outline_of(member := pending.pop())) is None:
                pending += filter(lambda child: child.visible, itertools.islice(children_of(member), MOST_OUTLINES))
                continue
            for a, b in self._to_window(member, lines.reshape(-1, 2)).reshape(-1, 2, 2).tolist():
                draw.add_line(a, b, style.u32(style.WELL, 0.45), 3.5 * unit)
                draw.add_line(a, b, style.u32(color, 1 if member is node else 0.7), 1.5 * unit)

    def _draw_tag(self, node: Node, color: style.Color, draw: Any, *, is_selected: bool) -> None:
        """The node's name, and for the selected node a dot at its origin."""
        (x, y), unit = self._to_window(node, np.zeros(2)).tolist(), style.unit()
        if is_selected:
            draw.add_circle_filled((x, y), 5.5 * unit, style.u32(style.WELL))
            draw.add_circle_filled((x, y), 4 * unit, style.u32(color))
        elif node is self._state.selected:
            return
        name = style.fitting(node.name, 240 * unit)
        (width, height), pad = imgui.calc_text_size(name), 4 * unit
        (least_x, least_y), (most_x, most_y) = draw.get_clip_rect_min(), draw.get_clip_rect_max()
        x = round(max(least_x + pad, min(x + 14 * unit, most_x - width - pad)))
        y = round(max(least_y + pad, min(y + 12 * unit, most_y - height - pad)))
        draw.add_rect_filled(
            (x - pad, y - unit), (x + width + pad, y + height + unit), style.u32(style.WELL, 0.85), pad
        )
        draw.add_text((x, y), style.u32(color), name)

    def _draw_physics(self, scene: Scene, draw: Any) -> None:
        cameras: list[Any] = shown_cameras(scene)
        for camera in cameras or [None]:
            corners = ((0, 0), (1, 0), (0, 1))
            origin, across, down = np.array([(*(camera.world_to_screen(p) if camera else p),) for p in corners], float)
            left, top, width, height = (camera and camera.viewport) or (0, 0, *scene.game.size)
            box = np.array([(left, top), (left + width, top + height)]) * self._zoom + self._corner
            draw.push_clip_rect(*map(tuple, box), True)
            axes = np.array([across - origin, down - origin]) * self._zoom
            self._physics.draw(scene, _ImguiPen(draw, axes, origin * self._zoom + self._corner))
            draw.pop_clip_rect()


class _ImguiPen(NamedTuple):
    """Draws the world's lines with Dear ImGui, so that no node has to join the tree, where scripts could notice it."""

    draw: Any
    axes: Floats
    origin: Floats

    def line(self, start: Floats, end: Floats, color: Any, *, width: float) -> None:
        starts, ends = (points @ self.axes + self.origin for points in (start, end))
        least, most = self.draw.get_clip_rect_min(), self.draw.get_clip_rect_max()
        seen = ((np.maximum(starts, ends) >= least) & (np.minimum(starts, ends) <= most)).all(axis=1)
        colors = (np.broadcast_to(color, (len(starts), 3)) * 255).astype(np.int64) @ (1, 1 << 8, 1 << 16) + (255 << 24)
        add_line, thickness, shadow = self.draw.add_line, 1.5 * style.unit(), style.u32(style.WELL, 0.7)
        lines = list(zip(starts[seen].tolist(), ends[seen].tolist(), colors[seen].tolist(), strict=True))
        for a, b, _ in lines:
            add_line(a, b, shadow, 2.5 * thickness)
        for a, b, packed in lines:
            add_line(a, b, packed, thickness)

    def circle(self, center: Floats, radius: float, color: tuple[float, float, float]) -> None:
        packed, size = style.u32((*color, 1)), 2.5 * style.unit()
        for point in (center @ self.axes + self.origin).tolist():
            self.draw.add_circle_filled(point, size, packed, 6)


def _has_a_place(node: Node) -> bool:
    return not is_destroyed(node) and scene_of(node) not in (None, node)


def _in_parent(node: Node, point: Point) -> Vector:
    """Convert a point of the picture to the coordinates of the node's position."""
    if (local := HitTester(node.scene, point, clips=False).local(node)) is None:
        return node.position
    return Vector(*parent_transform(node).inverse_point(world_transform(node).point(local)))


def _outline_of(node: Node) -> Floats | None:
    """A row of x, y, x, y for each line, in the node's own coordinates."""
    if (shape := collision_shape(node)) is not None:
        world = world_transform(node)
        stretch = math.hypot(world.a, world.b) or 1, math.hypot(world.c, world.d) or 1  # which a shape ignores
        return shape_outline(shape)[:2_000] / (*stretch, *stretch)
    if (bounds := node.local_bounds()) is None:
        return None
    left, top, right, bottom = bounds
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)
    return np.hstack([corners, np.roll(corners, -1, axis=0)])
