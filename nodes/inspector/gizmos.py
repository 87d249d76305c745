"""What the mouse does in the picture: selecting nodes, and dragging them and their handles."""

import math
from abc import ABC, abstractmethod
from time import perf_counter
from typing import Any, NamedTuple

from slimgui import imgui

from nodes.core.affine import Affine, Area, Point, in_area
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.state import is_selection_base, scene_of
from nodes.inspector import style
from nodes.inspector.editing import EditingState
from nodes.inspector.handles import Handle, Snapping, handles_of, move_handle
from nodes.inspector.moving import origin_of
from nodes.inspector.outlines import MOST_OUTLINES, draw_outlines, draw_tag
from reactor import is_destroyed

REACH = 8
"""How near to a handle a click has to be, in the units of `style.unit`."""
_LEFT, _RIGHT = imgui.MouseButton.LEFT, imgui.MouseButton.RIGHT


class _Drag(NamedTuple):
    node: Node
    handle: Handle
    offset: Point
    """From the mouse to the handle, in the world."""


class Gizmos(ABC):
    """A subclass says how the world is seen. Places are in the window's pixels."""

    def __init__(self, state: EditingState) -> None:
        self._state = state
        self._drag: _Drag | None = None
        self._may_search_at = 0.0
        self._pointed: tuple[object, Node | None] = None, None

    @abstractmethod
    def _to_window(self, node: Node) -> Affine:
        """From the world, as the node's layer has it, to the window."""

    @abstractmethod
    def _node_at(self, place: Point, *, exactly: bool = False) -> Node | None:
        """Unless `exactly`, a node stands for the larger whole that it is a part of."""

    def _pressed_on_nothing(self, place: Point) -> None:  # noqa: B027
        """The selection has been dealt with already."""

    def _follow_and_draw(self, area: Area, draw: Any, *, is_picking: bool) -> bool:
        """Return whether the mouse has been pressed in the picture."""
        state, mouse, pointed, is_pressed = self._state, imgui.get_mouse_pos(), None, False
        is_picking = is_picking and in_area(area, mouse) and not imgui.get_io().want_capture_mouse
        with state.reporting():
            near = self._nearest(self._handles(), mouse) if is_picking and self._drag is None else None
            if self._drag is not None:
                self._go_on_dragging(self._drag, mouse)
            elif is_picking:
                is_pressed = imgui.is_mouse_clicked(_LEFT)
                pointed = None if near else self._pointed_at(mouse, at_once=is_pressed)
                if is_pressed:
                    self._press(mouse, near, pointed)
                elif near is not None and near.remove is not None and imgui.is_mouse_clicked(_RIGHT):
                    near.remove()
            self._draw(draw, state.hovered or pointed, near)
        return is_pressed

    @property
    def _movable(self) -> list[Node]:
        return [node for node in self._state.selection if has_a_place(node)]

    def _handles(self) -> list[Handle]:
        state, node = self._state, self._state.selected
        if node is None or not has_a_place(node) or not (zoom := self._zoom(node)):
            return []
        handles = handles_of(state, node, self._movable, style.unit() / zoom)
        return handles[:1] if state.lock else handles

    def _zoom(self, node: Node) -> float:
        return math.sqrt(abs(self._to_window(node).determinant))

    def _nearest(self, handles: list[Handle], mouse: Point) -> Handle | None:
        if not handles or self._state.selected is None:
            return None
        to_window = self._to_window(self._state.selected).point
        nearest = min(handles, key=lambda handle: math.dist(to_window(handle.place), mouse))
        return nearest if math.dist(to_window(nearest.place), mouse) < REACH * style.unit() else None

    def _pointed_at(self, mouse: Point, *, at_once: bool) -> Node | None:
        began, question = perf_counter(), (mouse, self._state.version)
        if at_once or (self._pointed[0] != question and began > self._may_search_at):
            self._pointed = question, self._node_at(mouse)
            self._may_search_at = began + 10 * (perf_counter() - began)  # hovering gets a tenth of the time at most
        return self._pointed[1]

    def _press(self, mouse: Point, handle: Handle | None, pointed: Node | None) -> None:
        state, adds = self._state, imgui.get_io().key_shift
        if handle is not None and not (handle.kind == "move" and imgui.is_mouse_double_clicked(_LEFT)):
            node = state.selected
        else:
            inner = self._node_at(mouse, exactly=True)
            node = next((each for each in lineage(inner) if each in self._movable and not adds), None)
            if imgui.is_mouse_double_clicked(_LEFT) and inner is not None and not adds:
                state.select(node := inner)
            elif node is None and handle is None:
                state.select(node := pointed, toggle=adds)
            if node is None:
                self._pressed_on_nothing(mouse)
            handle = None if node is None or node not in self._movable else move_handle(state, node, self._movable)
        if node is not None and handle is not None:
            x, y = self._to_window(node).inverse_point(mouse)
            self._drag = _Drag(node, handle, (handle.place[0] - x, handle.place[1] - y))

    def _go_on_dragging(self, drag: _Drag, mouse: Point) -> None:
        state, io = self._state, imgui.get_io()
        if not imgui.is_mouse_down(_LEFT) or not has_a_place(drag.node):
            self._drag = None
        elif imgui.is_mouse_dragging(_LEFT, 3 * style.unit()):
            x, y = self._to_window(drag.node).inverse_point(mouse)
            x, y = x + drag.offset[0], y + drag.offset[1]
            if io.key_shift and drag.handle.kind == "move":  # along one axis
                start_x, start_y = drag.handle.place
                x, y = (x, start_y) if abs(x - start_x) > abs(y - start_y) else (start_x, y)
            grid = state.grid if state.snaps != io.key_ctrl else None
            drag.handle.drag((x, y), Snapping(grid, 0 if self._zoom(drag.node) < 8 * style.unit() else 1))

    def _draw(self, draw: Any, hovered: Node | None, near: Handle | None) -> None:
        state, unit = self._state, style.unit()
        if hovered is not None and has_a_place(hovered) and hovered not in state.selection:
            draw_outlines(draw, hovered, style.BLUE, self._to_window)
            draw_tag(draw, hovered.name, self._to_window(hovered).point(origin_of(hovered)), style.BLUE)
        for node in self._movable[-MOST_OUTLINES:]:
            draw_outlines(draw, node, style.GOLD, self._to_window)
            draw.add_circle_filled(self._to_window(node).point(origin_of(node)), 3 * unit, style.u32(style.GOLD))
        if not (handles := self._handles()) or state.selected is None:
            return
        to_window, dark = self._to_window(state.selected).point, style.u32(style.WELL)
        for handle in reversed(handles):
            (x, y), is_near = to_window(handle.place), near is not None and near[:2] == handle[:2]
            color = style.u32(style.TEXT if is_near else _COLORS[handle.kind])
            size = (2.5 if handle.kind == "new point" else 4) * unit + is_near * unit
            if handle.kind == "turn":
                draw.add_line(to_window(handles[0].place), (x, y), style.u32(style.GREEN, 0.6), unit)
            for radius, packed in (size + 1.5 * unit, dark), (size, color):
                if handle.kind == "scale":
                    draw.add_rect_filled((x - radius, y - radius), (x + radius, y + radius), packed)
                else:
                    draw.add_circle_filled((x, y), radius, packed)


_COLORS = {"move": style.GOLD, "turn": style.GREEN, "scale": style.BLUE, "point": style.RED, "new point": style.RED}


def has_a_place(node: Node) -> bool:
    return not is_destroyed(node) and scene_of(node) not in (None, node)


def selection_base(node: Node) -> Node:
    """A picture stands for its parent if that is a selection base, such as a body or a widget."""
    parent = node.parent
    return parent if parent is not None and is_selection_base(parent) and not is_selection_base(node) else node
