"""The inspector's part in the game's picture: picking, dragging, outlines and the physics."""

import itertools
import math
from time import perf_counter
from typing import Any

import numpy as np
from pyglm import glm
from slimgui import imgui

from nodes.bodies.body import Body
from nodes.core.affine import Point
from nodes.core.lifecycle import lineage, walk
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.core.state import children_of, parent_transform, scene_of, world_transform
from nodes.drawing.label import Label
from nodes.drawing.physics_debug import PhysicsDebug, _outline
from nodes.drawing.sketch import LiveSketch, Sketch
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
"""The reach of the selected node's origin, by which it can always be dragged."""


class Gizmos:
    def __init__(self, state: InspectorState) -> None:
        self._state = state
        self._corner = np.zeros(2)
        self._zoom = 1.0
        self._dragged: tuple[Node, glm.dvec2] | None = None  # and from the mouse to its origin, in its parent
        self._physics = _Physics()
        self._may_search_at = 0.0
        self._pointed: tuple[object, Node | None] = None, None

    def show(self, left: float, top: float, width: float, height: float) -> None:
        """The picture's place in the window."""
        state, draw = self._state, imgui.get_background_draw_list()
        self._corner, self._zoom = np.array([left, top]), width / state.game.size[0]
        draw.push_clip_rect((left, top), (left + width, top + height))
        if state.shows_physics:
            for scene in state.game.scenes:
                self._draw_physics(scene, draw)
        x, y = imgui.get_mouse_pos()
        is_inside = left <= x < left + width and top <= y < top + height and not imgui.get_io().want_capture_mouse
        pointed = self._follow_mouse(((x - left) / self._zoom, (y - top) / self._zoom), is_inside and state.is_picking)
        for node, color in (state.hovered or pointed, style.BLUE), (state.selected, style.GOLD):
            if node is not None and not is_destroyed(node) and scene_of(node) is not None and not node._is_scene_:
                self._mark(node, color, draw, is_selected=color is style.GOLD)
        draw.pop_clip_rect()

    def _follow_mouse(self, point: Point, is_picking: bool) -> Node | None:
        state, left = self._state, imgui.MouseButton.LEFT
        if self._dragged is not None:
            node, offset = self._dragged
            if not imgui.is_mouse_down(left) or is_destroyed(node) or scene_of(node) is None:
                self._dragged = None
            elif imgui.is_mouse_dragging(left):
                self._drag(node, _in_parent(node, point) + offset)
            return None
        if not is_picking:
            return None
        is_clicked = imgui.is_mouse_clicked(left)
        began = perf_counter()
        if is_clicked or (self._pointed[0] != point and began > self._may_search_at):
            self._pointed = point, self._node_at(point)
            self._may_search_at = began + 10 * (perf_counter() - began)  # hovering gets a tenth of the time at most
        pointed = self._pointed[1]
        if is_clicked:
            if not self._is_on(state.selected, point, pointed):
                state.select(pointed)
                state.wanted_tab = "Nodes"
            elif imgui.is_mouse_double_clicked(left) and pointed is not None:
                state.select(self._node_at(point, exactly=True))
            if (chosen := state.selected) is not None and not chosen._is_scene_:
                self._dragged = chosen, chosen.position - _in_parent(chosen, point)
        return pointed

    def _is_on(self, node: Node | None, point: Point, pointed: Node | None) -> bool:
        if node is None or is_destroyed(node) or scene_of(node) is None or node._is_scene_:
            return False
        return (
            node in lineage(pointed) or math.dist(on_screen(node, (0, 0)), point) * self._zoom < HANDLE * style.unit()
        )

    def _node_at(self, point: Point, *, exactly: bool = False) -> Node | None:
        """A picture stands for the body or the widget that it is the look of."""
        for scene in reversed(self._state.game.scenes):
            node = pick(scene, point)
            bodies = (each for each in walk(scene) if isinstance(each, Body) and not (node and each.trigger))
            top = frontmost([*filter(None, [node]), *HitTester(scene, point).hits(bodies)])
            if top is not node:
                return top  # a body that has no picture of its own
            if node is not None:
                above = node.parent
                is_a_look = above is not None and (isinstance(above, Body) or hasattr(above, "_laid_out_"))
                is_a_look = is_a_look and not hasattr(node, "_laid_out_")
                return above if is_a_look and not exactly else node
        return None

    def _drag(self, node: Node, position: glm.dvec2) -> None:
        each = schema_of(node).properties["position"]
        value = position + Vector(*each.value_to_save(node)) - node.position  # a widget's counts from its home
        digits = 0 if self._zoom * math.sqrt(abs(parent_transform(node).determinant)) < 4 else 2
        self._state.change(node, "position", each, (round(value.x, digits), round(value.y, digits)))
        if isinstance(node, Body) and node.motion is Motion.DYNAMIC and not self._state.edits.lock:
            node.velocity = (0, 0)

    def _placed(self, node: Node, points: Floats) -> Floats:
        """From a node's own coordinates to the window's."""
        origin, across, down = (np.array(on_screen(node, each)) for each in ((0, 0), (1, 0), (0, 1)))
        return (origin + points @ np.array([across - origin, down - origin])) * self._zoom + self._corner  # type: ignore[no-any-return]

    def _mark(self, node: Node, color: style.Color, draw: Any, *, is_selected: bool) -> None:
        unit = style.unit()
        pending, count = [node], 0
        while pending and (count := count + 1) <= MOST_OUTLINES:  # one with no outline shows those below it
            if not len(lines := _lines_round(member := pending.pop())):
                pending += filter(lambda child: child.visible, itertools.islice(children_of(member), MOST_OUTLINES))
            else:
                for a, b in self._placed(member, lines.reshape(-1, 2)).reshape(-1, 2, 2).tolist():
                    draw.add_line(a, b, style.packed_color(style.WELL, 0.45), 3.5 * unit)
                    draw.add_line(a, b, style.packed_color(color, 1 if member is node else 0.7), 1.5 * unit)
        x, y = self._placed(node, np.zeros((1, 2)))[0].tolist()
        if is_selected:
            draw.add_circle_filled((x, y), 5.5 * unit, style.packed_color(style.WELL))
            draw.add_circle_filled((x, y), 4 * unit, style.packed_color(color))
        elif node is self._state.selected:
            return
        name = style.fitting(node.name, 240 * unit)
        (width, height), pad = imgui.calc_text_size(name), 4 * unit
        (least_x, least_y), (most_x, most_y) = draw.get_clip_rect_min(), draw.get_clip_rect_max()
        x = round(max(least_x + pad, min(x + 14 * unit, most_x - width - pad)))
        y = round(max(least_y + pad, min(y + 12 * unit, most_y - height - pad)))
        draw.add_rect_filled(
            (x - pad, y - unit), (x + width + pad, y + height + unit), style.packed_color(style.WELL, 0.85), pad
        )
        draw.add_text((x, y), style.packed_color(color), name)

    def _draw_physics(self, scene: Scene, draw: Any) -> None:
        cameras: list[Any] = scene._shown_cameras_()
        for camera in cameras or [None]:
            corners = ((0, 0), (1, 0), (0, 1))
            origin, across, down = np.array([(*(camera.world_to_screen(p) if camera else p),) for p in corners], float)
            left, top, width, height = (camera and camera.viewport) or (0, 0, *scene.game.size)
            box = np.array([(left, top), (left + width, top + height)]) * self._zoom + self._corner
            draw.push_clip_rect(*map(tuple, box), True)
            turn = np.array([across - origin, down - origin]) * self._zoom
            self._physics.draw_on(draw, scene, turn, origin * self._zoom + self._corner)
            draw.pop_clip_rect()


class _Physics(PhysicsDebug):
    """It draws with Dear ImGui, and so need not be in the game's tree, where scripts could notice it."""

    def draw_on(self, draw: Any, scene: Scene, turn: Floats, shift: Floats) -> None:
        self._target_, self._turn_, self._shift_, self._scene_ = draw, turn, shift, scene
        try:
            self.draw()
        finally:
            self._scene_ = None

    def line(self, start: Any, end: Any, color: Any = None, *, width: Any = 1) -> None:
        starts, ends = (np.reshape(points, (-1, 2)) @ self._turn_ + self._shift_ for points in (start, end))
        least, most = self._target_.get_clip_rect_min(), self._target_.get_clip_rect_max()
        seen = ((np.maximum(starts, ends) >= least) & (np.minimum(starts, ends) <= most)).all(axis=1)
        inks = (np.broadcast_to(color, (len(starts), 3)) * 255).astype(np.int64) @ (1, 1 << 8, 1 << 16) + (255 << 24)
        add_line, thickness = self._target_.add_line, 1.5 * style.unit()
        lines, shadow = (
            list(zip(starts[seen].tolist(), ends[seen].tolist(), strict=True)),
            style.packed_color(style.WELL, 0.7),
        )
        for a, b in lines:
            add_line(a, b, shadow, 2.5 * thickness)
        for (a, b), packed_color in zip(lines, inks[seen].tolist(), strict=True):
            add_line(a, b, packed_color, thickness)

    def circle(self, center: Any, radius: Any, color: Any = None, *, outline: float = 0) -> None:
        packed_color, size = style.packed_color((color[0], color[1], color[2], 1)), 2.5 * style.unit()
        for point in (np.reshape(center, (-1, 2)) @ self._turn_ + self._shift_).tolist():
            self._target_.add_circle_filled(point, size, packed_color, 6)


def _in_parent(node: Node, point: Point) -> Vector:
    """A point of the picture, in the coordinates in which the node's position is."""
    local = HitTester(node.scene, point, clips=False).local(node)
    if local is None:
        return node.position
    return Vector(*parent_transform(node).inverse_point(world_transform(node).point(local)))


def _lines_round(node: Node) -> Floats:
    """Rows of x, y, x, y in its own coordinates."""
    if isinstance(node, Body):
        world = world_transform(node)
        stretch = math.hypot(world.a, world.b) or 1, math.hypot(world.c, world.d) or 1  # which a shape ignores
        return _outline(node.shape)[:2_000] / (*stretch, *stretch)
    if isinstance(node, Label) and (lines := node.layout.lines):
        left, top = min(line.left for line in lines), lines[0].top
        box = left, top, max(line.left + line.width for line in lines), lines[-1].top + lines[-1].height
    elif isinstance(node, Sketch) and not isinstance(node, LiveSketch) and (quads := node._figures_()) is not None:
        corner, across, down = quads[:, :2], quads[:, 2:4], quads[:, 4:6]
        points = np.concatenate([corner, corner + across, corner + down, corner + across + down])
        box = (*points.min(axis=0), *points.max(axis=0))
    elif (bounds := node.local_bounds()) is not None:
        box = bounds
    else:
        return np.zeros((0, 4))
    left, top, right, bottom = box
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)
    return np.hstack([corners, np.roll(corners, -1, axis=0)])
