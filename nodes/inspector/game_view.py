"""The inspector in a running game's picture, which is seen through the game's own cameras."""

from collections.abc import Callable
from typing import Any

import numpy as np
from slimgui import imgui

from nodes.core.affine import IDENTITY, Affine, Point
from nodes.core.camera.state import shown_cameras
from nodes.core.lifecycle import walk
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneStack
from nodes.core.state import collision_shape, world_transform
from nodes.drawing.physics_debug import PhysicsDiagram
from nodes.inspector.gizmos import Gizmos, selection_base
from nodes.inspector.outlines import ImguiPen
from nodes.inspector.state import InspectorState
from nodes.picking.hit_tester import HitTester
from nodes.picking.order import frontmost
from nodes.picking.search import pick
from nodes.picking.spaces import on_screen


class GameView(Gizmos):
    _state: InspectorState

    def __init__(self, state: InspectorState) -> None:
        super().__init__(state)
        self._picture = IDENTITY  # from the game's picture to the window
        self._physics = PhysicsDiagram()

    def show(self, left: float, top: float, width: float, height: float) -> None:
        """The arguments are the picture's place in the window."""
        state, draw = self._state, imgui.get_background_draw_list()
        zoom = width / state.game.size[0]
        self._picture = Affine(zoom, 0, 0, zoom, left, top)
        draw.push_clip_rect((left, top), (left + width, top + height))
        for scene in state.game.scenes if state.shows_physics else ():
            self._draw_physics(scene, draw)
        if self._follow_and_draw((left, top, left + width, top + height), draw, is_picking=state.is_picking):
            state.wanted_tab = "Nodes"
        draw.pop_clip_rect()

    def _to_window(self, node: Node) -> Affine:
        back = world_transform(node).inverse_point
        return _through(lambda point: self._picture.point(on_screen(node, back(point))))

    def _node_at(self, place: Point, *, exactly: bool = False) -> Node | None:
        point = self._picture.inverse_point(place)
        for scene in reversed(self._state.game.services[SceneStack].shown):
            node = pick(scene, point)
            shaped = (each for each in walk(scene) if collision_shape(each) is not None)
            solid = (each for each in shaped if node is None or not getattr(each, "trigger", False))
            if (top := frontmost([*filter(None, [node]), *HitTester(scene, point).hits(solid)])) is not node:
                return top  # a body that has no picture of its own
            if node is not None:
                return node if exactly else selection_base(node)
        return None

    def _draw_physics(self, scene: Scene, draw: Any) -> None:
        cameras: list[Any] = shown_cameras(scene)
        for camera in cameras or [None]:
            left, top, width, height = (camera and camera.viewport) or (0, 0, *scene.game.size)
            draw.push_clip_rect(*map(self._picture.point, ((left, top), (left + width, top + height))), True)
            view = _through(camera.world_to_screen) if camera else IDENTITY
            self._physics.draw(scene, ImguiPen(draw, self._picture.after(view)))
            draw.pop_clip_rect()


def _through(convert: Callable[[Point], Any]) -> Affine:
    """The transform that does what an affine function does."""
    origin, across, down = (np.array([*convert(point)], float) for point in ((0, 0), (1, 0), (0, 1)))
    return Affine(*np.concatenate([across - origin, down - origin, origin]).tolist())
