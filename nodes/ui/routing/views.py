"""Where the cameras are for keys and gamepads. That is recorded, since frames may move cameras."""

from typing import TYPE_CHECKING

from exactmath import atan2
from nodes.core.affine import Point
from nodes.core.camera.camera import Camera
from nodes.core.camera.state import shown_cameras, view_of
from nodes.core.scene import Scene
from nodes.core.state import scene_serial
from nodes.picking.spaces import DrawSpace, in_viewport, space_of
from reactor import CameraView, Connection, Press, Repeat, StickMove, ViewChange
from render import View

if TYPE_CHECKING:
    from nodes.ui.routing.system import UiSystem


class RecordedViews:
    """Views are recorded only for a scene that has controls in its world, and only when they have changed."""

    def __init__(self, ui: "UiSystem") -> None:
        self._ui, self._runtime = ui, ui.game.runtime
        self._last: ViewChange | None = None
        self._ticking: Connection | None = None
        self._runtime.input_queue.preface = self._change_before
        self._runtime.input_queue.due.connect(self._note, owner=self._runtime.owner)

    def of(self, scene: Scene) -> tuple[CameraView, ...] | None:
        """The scene's views, or None if the recording has none for it."""
        return self._last.views if self._last is not None and self._last.scene == scene_serial(scene) else None

    def record_each_tick(self, wanted: bool) -> None:
        """A gamepad's repeats are derived and not recorded, so no view can be recorded just before one of them."""
        if wanted:
            self._ticking = self._ticking or self._ui.game.tick.connect(self._tick, owner=self._runtime.owner)
        elif self._ticking is not None:
            self._ticking.disconnect()
            self._ticking = None

    def _tick(self, _: float) -> None:
        if (change := self._change()) is not None:
            self._runtime.input_queue.send(change)

    def _note(self, event: object) -> None:
        if isinstance(event, ViewChange):
            self._last = event

    def _change_before(self, event: object) -> ViewChange | None:
        return self._change() if isinstance(event, Press | Repeat | StickMove) else None

    def _change(self) -> ViewChange | None:
        if (scene := self._ui.front) is None or not (cameras := shown_cameras(scene)):
            return None
        if not any(widget.focusable and not space_of(widget).on_overlay for widget in self._ui.widgets[scene]):
            return None
        views = tuple(map(_record_of, cameras))
        return None if views == self.of(scene) else ViewChange(self._ui.game.time, scene_serial(scene), views)


def _record_of(camera: Camera) -> CameraView:
    view = view_of(camera)
    left, top, width, height = map(float, camera.viewport or (0, 0, *view.size))
    return CameraView((left, top, width, height), view.centre, view.zoom, atan2(view.axes[1], view.axes[0]))


def same_place(point: Point, start: DrawSpace, end: DrawSpace, views: tuple[CameraView, ...]) -> Point:
    """From a layer of the world to the point of the overlay, or of another layer, that is drawn at the same place.

    In a split screen, the first viewport that shows the point decides.
    """
    if not (places := [(_on_screen(point, start, view), view) for view in views]):
        return point
    place, view = next(((place, view) for place, view in places if in_viewport(view.viewport, place)), places[0])
    if end.on_overlay:
        return place
    (from_x, from_y), (to_x, to_y) = start.shift(view.centre), end.shift(view.centre)
    return point[0] - from_x + to_x, point[1] - from_y + to_y


def _on_screen(point: Point, space: DrawSpace, view: CameraView) -> Point:
    (left, top, width, height), (right, down) = view.viewport, space.shift(view.centre)
    projection = View.of_camera((width, height), view.centre, view.zoom, view.rotation)
    x, y = projection.to_screen((point[0] - right, point[1] - down))
    return left + x, top + y
