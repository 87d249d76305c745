"""The editor's picture: panning, zooming, the grid, and selecting."""

import math
from collections.abc import Iterable
from typing import Any

from slimgui import imgui

from nodes.core.affine import Affine, Area, Point, bounds_of, in_area
from nodes.core.drawn import has_picture
from nodes.core.lifecycle import is_shown, lineage, walk
from nodes.core.node import Node
from nodes.core.state import children_of, collision_shape, world_transform
from nodes.drawing.physics_debug import PhysicsDiagram
from nodes.editor.state import EditorState
from nodes.inspector import style
from nodes.inspector.gizmos import REACH, Gizmos, selection_base
from nodes.inspector.moving import origin_of
from nodes.inspector.outlines import ImguiPen, outline_of, transformed
from nodes.picking.order import frontmost
from nodes.picking.spaces import space_of
from render import View

LEAST_ZOOM, MOST_ZOOM, ZOOM_STEP = 1 / 256, 256, 2**0.25
NARROWEST_CELL = 10
_BUTTONS = imgui.MouseButton


class Viewport(Gizmos):
    _state: EditorState

    def __init__(self, state: EditorState) -> None:
        super().__init__(state)
        self.area: Area = (0, 0, 1, 1)
        """Its place in the window."""
        self.centre, self.zoom = (0.0, 0.0), 1.0
        self.shows_grid = self.shows_physics = True
        self._physics = PhysicsDiagram()
        self._is_panning = False
        self._box_from: Point | None = None
        self._marked: tuple[object, list[Node]] = None, []

    @property
    def view(self) -> View:
        left, top, right, bottom = self.area
        return View.of_camera((right - left, bottom - top), self.centre, self.zoom, 0)

    @property
    def world(self) -> Affine:
        """From the world to the window."""
        (left, top, right, bottom), (x, y), zoom = self.area, self.centre, self.zoom
        return Affine(zoom, 0, 0, zoom, (left + right) / 2 - x * zoom, (top + bottom) / 2 - y * zoom)

    def resize(self, area: Area) -> None:
        """What is at the top left stays there."""
        x, y = self.world.inverse_point(self.area[:2])
        self.area = left, top, right, bottom = area
        self.centre = x + (right - left) / 2 / self.zoom, y + (bottom - top) / 2 / self.zoom

    def zoom_at(self, place: Point, zoom: float) -> None:
        (x, y), self.zoom = self.world.inverse_point(place), min(max(zoom, LEAST_ZOOM), MOST_ZOOM)
        now_x, now_y = self.world.inverse_point(place)
        self.centre = self.centre[0] + x - now_x, self.centre[1] + y - now_y

    def frame(self, nodes: list[Node]) -> None:
        """Show these nodes, or with none the game's whole picture, at a zoom that the wheel also reaches."""
        points: list[Any] = [] if nodes else [(0, 0), self._state.game.size]
        for node in (each for top in nodes for each in walk(top)):
            lines = outline_of(node)
            points += [origin_of(node)] if lines is None else transformed(world_transform(node), lines[:, :2]).tolist()
        (left, top, right, bottom), least = bounds_of(points or [(0, 0)]), 4 * self._state.grid
        width, height = self.view.size
        fit = 0.94 * min(width / max(right - left, least), height / max(bottom - top, least))
        self.centre = (left + right) / 2, (top + bottom) / 2
        self.zoom = min(max(2 ** (math.floor(4 * math.log2(fit)) / 4), LEAST_ZOOM), MOST_ZOOM)

    def navigate(self) -> None:
        """Pan and zoom. Call it before the scene is drawn."""
        io, mouse = imgui.get_io(), imgui.get_mouse_pos()
        is_inside = in_area(self.area, mouse) and not io.want_capture_mouse
        buttons = [_BUTTONS.MIDDLE, _BUTTONS.RIGHT, *[_BUTTONS.LEFT] * imgui.is_key_down(imgui.Key.KEY_SPACE)]
        if self._is_panning and imgui.is_mouse_pos_valid():
            x, y = io.mouse_delta
            self.centre = self.centre[0] - x / self.zoom, self.centre[1] - y / self.zoom
        starts = is_inside and any(map(imgui.is_mouse_clicked, buttons))
        self._is_panning = starts or (self._is_panning and any(map(imgui.is_mouse_down, buttons)))
        if is_inside and io.mouse_wheel:
            self.zoom_at(mouse, self.zoom * ZOOM_STEP**io.mouse_wheel)

    def show(self) -> None:
        state, draw = self._state, imgui.get_background_draw_list()
        draw.push_clip_rect(self.area[:2], self.area[2:])
        if self.shows_grid:
            self._draw_grid(draw)
        draw.add_rect(self.world.point((0, 0)), self.world.point(state.game.size), style.u32(style.VIOLET, 0.9))
        with state.reporting():
            if self.shows_physics:
                self._physics.draw(state.preview.scene, ImguiPen(draw, self.world), contacts=False)
            self._draw_marks(draw)
            self._follow_box(draw)
        self._follow_and_draw(self.area, draw, is_picking=not imgui.is_key_down(imgui.Key.KEY_SPACE))
        draw.pop_clip_rect()

    def _to_window(self, node: Node) -> Affine:
        right, down = space_of(node).shift(self.centre)
        return self.world.after(Affine(x=-right, y=-down))

    def _place_of(self, node: Node) -> Point:
        return self._to_window(node).point(origin_of(node))

    def _node_at(self, place: Point, *, exactly: bool = False) -> Node | None:
        preview = self._state.preview

        def covers(node: Node) -> bool:
            transform = self._to_window(node).after(world_transform(node))
            return bool(transform.determinant) and node.hit_test(transform.inverse_point(place))

        near = (node for node in self._marks() if math.dist(self._place_of(node), place) < REACH * style.unit())
        things = (node for node in walk(preview.root) if has_picture(node) or collision_shape(node) is not None)
        hit = frontmost(self._within_reach(near)) or frontmost(self._within_reach(filter(covers, things)))
        if hit is None:
            return None
        if exactly:
            return next(node for node in lineage(hit) if node in preview.paths)
        return next(filter(preview.is_own, lineage(hit if hit in self._marks() else selection_base(hit))))

    def _within_reach(self, nodes: Iterable[Node]) -> list[Node]:
        return [node for node in nodes if is_shown(node) and not self._state.is_locked(node)]

    def _marks(self) -> list[Node]:
        """The file's nodes that show nothing by which they could be clicked, such as joints, lights and cameras."""
        preview = self._state.preview
        if self._marked[0] is not preview:
            own = (node for node in preview.paths if preview.is_own(node) and node is not preview.root)
            self._marked = preview, [node for node in own if not children_of(node) and outline_of(node) is None]
        return self._marked[1]

    def _draw_marks(self, draw: Any) -> None:
        size = 6 * style.unit()
        for x, y in map(self._place_of, self._marks()):
            for color, width in (style.WELL, 4), (style.TEXT, 1.5):
                draw.add_line((x - size, y), (x + size, y), style.u32(color, 0.8), width * style.unit())
                draw.add_line((x, y - size), (x, y + size), style.u32(color, 0.8), width * style.unit())

    def _pressed_on_nothing(self, place: Point) -> None:
        self._box_from = self.world.inverse_point(place)

    def _follow_box(self, draw: Any) -> None:
        """A drag from an empty place selects the file's nodes whose origins it encloses."""
        if self._box_from is None:
            return
        state, box = self._state, bounds_of([self.world.point(self._box_from), imgui.get_mouse_pos()])
        if imgui.is_mouse_down(_BUTTONS.LEFT):
            draw.add_rect_filled(box[:2], box[2:], style.u32(style.BLUE, 0.15))
            draw.add_rect(box[:2], box[2:], style.u32(style.BLUE))
            return
        self._box_from, preview = None, state.preview
        own = self._within_reach(filter(preview.is_own, walk(preview.root)[1:]))
        inside = {node: None for node in own if in_area(box, self._place_of(node))}
        outermost = [node for node in inside if not any(above in inside for above in lineage(node.parent))]
        state.select(*dict.fromkeys([*state.selection, *outermost]))

    def _draw_grid(self, draw: Any) -> None:
        """Far away, every second line is left out. Every fourth is stronger, and the axes have colours."""
        (left, top, right, bottom), world, step = self.area, self.world, self._state.grid
        while step * self.zoom < NARROWEST_CELL * style.unit():
            step *= 2
        for axis, (first, last) in enumerate(((left, right), (top, bottom))):
            origin, cell = world[4 + axis], step * self.zoom
            for index in range(math.ceil((first - origin) / cell), math.ceil((last - origin) / cell)):
                at = round(origin + index * cell)
                color = style.u32(style.FAINT, 0.13 if index % 4 else 0.28)
                color = color if index else style.u32((style.GREEN, style.RED)[axis], 0.55)
                draw.add_rect_filled(*(((left, at), (right, at + 1)) if axis else ((at, top), (at + 1, bottom))), color)
