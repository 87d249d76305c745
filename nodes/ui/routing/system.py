"""The service that knows a run's widgets, keeps them laid out, and filters input for them."""

from nodes.core.context import GameContext
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneListener
from nodes.core.state import scene_of
from nodes.picking.sightings import front_scene, input_scenes
from nodes.ui.dialogs import dialog_scene_of
from nodes.ui.field import TextField
from nodes.ui.layout import LayoutNode
from nodes.ui.routing.drags import DragTracker
from nodes.ui.routing.focus import FocusTracker
from nodes.ui.routing.keys import KeyRouter
from nodes.ui.routing.pointer import WidgetTargets
from nodes.ui.routing.thumbs import ThumbTracker
from nodes.ui.routing.tooltips import TooltipTracker
from nodes.ui.routing.views import RecordedViews
from nodes.ui.widget import Widget
from reactor import (
    EVERYONE,
    NOBODY,
    Audience,
    InputEvent,
    PointerMove,
    Press,
    Release,
    Repeat,
    Scroll,
    TouchEvent,
    is_frozen,
)

FILTER_PRIORITY = 100


class UiSystem(SceneListener):
    """Only the overlay and the front scene get input. Nothing runs until there is a widget, or while none changes."""

    ends_at = 0.0
    """With `_finish`, this lets the loop call the service back before time moves on."""

    def __init__(self, game: GameContext) -> None:
        self.game = game
        self.widgets: dict[Scene, dict[Widget, None]] = {}
        self.views = RecordedViews(self)
        self.pointer = WidgetTargets(self)
        self.focus = FocusTracker(self)
        self.drags = DragTracker(self)
        self.tooltips = TooltipTracker(self)
        self._thumbs = ThumbTracker(self)
        self._keys = KeyRouter(self)
        self._dirty_roots: dict[LayoutNode, None] = {}
        self._is_due = self._is_scheduled = False
        game.input.add_filter(self._take, priority=FILTER_PRIORITY, owner=game.runtime.owner)
        game.input.keyboard.follow_text_fields(lambda: isinstance(self.focus.holder, TextField))

    @property
    def scenes(self) -> list[Scene]:
        """The scenes that have widgets and get input, from the front."""
        return [scene for scene in input_scenes(self.game) if scene in self.widgets]

    @property
    def front(self) -> Scene | None:
        """Of those, the one that gets keys."""
        return self.focus.scene_for_keys(self.scenes)

    def is_live(self, widget: Widget) -> bool:
        """Whether a widget runs and shows in a scene that gets input."""
        return not is_frozen(widget) and scene_of(widget) in self.scenes and widget._is_shown_

    @property
    def audience(self) -> Audience:
        """Who gets the input that no widget takes: the dialog in front, or else everyone."""
        scene = front_scene(self.game)
        dialog = None if scene is None or is_frozen(scene) else dialog_scene_of(scene)
        return EVERYONE if dialog is None else dialog.audience

    def scenes_changed(self) -> None:
        self.invalidate()

    def add(self, widget: Widget) -> None:
        """Take note of a widget that has a new place, or a new part in the input."""
        if widget._is_in_popup_:
            self.remove(widget, widget.scene)
            return
        self.widgets.setdefault(widget.scene, {})[widget] = None
        self.pointer.add(widget)
        self.focus.add(widget)
        self._thumbs.add(widget)
        self.pointer.invalidate(widget)
        self.invalidate()

    def remove(self, widget: Widget, scene: Scene) -> None:
        members = self.widgets.get(scene, {})
        members.pop(widget, None)
        if not members:
            self.widgets.pop(scene, None)
        self.focus.remove(widget)
        self._thumbs.remove(widget)
        self.pointer.forget(widget)
        self.invalidate()

    def invalidate(self, root: LayoutNode | None = None) -> None:
        """Have the layout, the focus and the hover looked at again."""
        if root is not None:
            self._dirty_roots[root] = None
        self._is_due = True
        if not self._is_scheduled:
            loop = self.game.runtime.loop
            self._is_scheduled, self.ends_at = True, loop.now
            loop.endings.add(self)

    def lay_out(self) -> None:
        while self._dirty_roots:
            root = next(iter(self._dirty_roots))
            del self._dirty_roots[root]
            root._update_layout_()

    def before_drawing(self) -> None:
        if self._dirty_roots:
            self.lay_out()
        if self.tooltips.owner is not None or self.drags.drag is not None:  # a camera or a tween may have moved it
            self.tooltips.place()
            self.drags.place()

    def update(self) -> None:
        if self._is_due:
            self._is_due = False
            self._thumbs.update()
            self.lay_out()
            self.pointer.release_lost_fingers()
            self.focus.update()
            self.drags.update()
            self.tooltips.update()
            self.pointer.invalidate()

    def _finish(self, _: bool, /) -> None:
        self.game.runtime.loop.endings.discard(self)
        self._is_scheduled = False
        self.update()

    def _take(self, event: InputEvent) -> Audience:
        self.update()
        if isinstance(event, TouchEvent):
            finger = self.game.input.touch.all_fingers[event.finger]
            with self.game.input.pointer.standing_at(finger.last_move):
                return NOBODY if self._thumbs.take(event, finger) else self.pointer.take_finger(event, finger)
        audience = self.audience  # as it is before the event closes a dialog
        is_mouse = isinstance(event, Press | Release | Repeat) and event.control.startswith("mouse.")
        if is_mouse or isinstance(event, PointerMove | Scroll):
            return audience & self.pointer.take(event)
        explained = self.tooltips.owner
        if not self._keys.take(event):
            return audience
        if isinstance(event, Press) and self.tooltips.owner is explained:
            self.tooltips.dismiss()
        self.drags.aim()
        return NOBODY
