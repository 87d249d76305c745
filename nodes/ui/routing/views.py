"""Where the cameras are for keys and gamepads. That is recorded before a key, since frames may move cameras."""

import math
from typing import TYPE_CHECKING

from nodes.core.affine import Point
from nodes.core.camera.camera import Camera
from nodes.core.scene import Scene
from nodes.picking.aim import Sight, sight_of
from reactor import CameraView, Press, Repeat, StickMove, ViewChange
from render import View

if TYPE_CHECKING:
    from nodes.ui.routing.interface import Interface


class RecordedViews:
    """Views are recorded only for a scene that has controls in its world, and only when they have changed."""

    def __init__(self, interface: "Interface") -> None:
        self._interface = interface
        self._last: ViewChange | None = None
        queue = interface.game.runtime.input_queue
        queue.preface = self._change_before
        queue.due.connect(self._note, owner=interface.game.runtime.owner)

    def of(self, scene: Scene) -> tuple[CameraView, ...] | None:
        """None if the recording has none for the scene."""
        return self._last.views if self._last is not None and self._last.scene == scene._serial_ else None

    def _note(self, event: object) -> None:
        if isinstance(event, ViewChange):
            self._last = event

    def _change_before(self, event: object) -> ViewChange | None:
        scene = self._interface.front
        if not isinstance(event, Press | Repeat | StickMove) or scene is None or not scene._cameras_:
            return None
        if not any(widget.focusable and not sight_of(widget).on_overlay for widget in self._interface.widgets[scene]):
            return None
        views = tuple(map(_view_of, scene._shown_cameras_()))
        return None if views == self.of(scene) else ViewChange(event.time, scene._serial_, views)


def _view_of(camera: Camera) -> CameraView:
    view = camera._view_()
    left, top, width, height = map(float, camera.viewport or (0, 0, *view.size))
    return CameraView((left, top, width, height), view.centre, view.zoom, math.atan2(view.axes[1], view.axes[0]))


def carry(point: Point, start: Sight, end: Sight, views: tuple[CameraView, ...]) -> Point:
    """From a layer of the world to the point of the overlay, or of another layer, that is drawn at the same place.

    In a split screen, it is by the first part that shows the point.
    """
    places = [_on_screen(point, start, view) for view in views]
    if not places:
        return point
    place, view = next(
        ((place, view) for place, view in zip(places, views, strict=True) if _holds(view, place)), (places[0], views[0])
    )
    if end.on_overlay:
        return place
    (from_x, from_y), (to_x, to_y) = start.shift(view.centre, None), end.shift(view.centre, None)
    return point[0] - from_x + to_x, point[1] - from_y + to_y


def _on_screen(point: Point, sight: Sight, view: CameraView) -> Point:
    (left, top, width, height), (right, down) = view.viewport, sight.shift(view.centre, None)
    projection = View.of_camera((width, height), view.centre, view.zoom, view.rotation)
    x, y = projection.to_screen((point[0] - right, point[1] - down))
    return left + x, top + y


def _holds(view: CameraView, place: Point) -> bool:
    left, top, width, height = view.viewport
    return 0 <= place[0] - left < width and 0 <= place[1] - top < height
