"""All of a game's widgets, and the way of input to them."""

from typing import TYPE_CHECKING

from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneListener
from nodes.core.state import scene_of
from nodes.picking.sightings import front_scene
from nodes.ui.dialogs import dialog_scene_of
from nodes.ui.placed import Placed
from nodes.ui.routing.focus import Focus
from nodes.ui.routing.keys import Keys
from nodes.ui.routing.pointer import WidgetTargets
from nodes.ui.routing.views import RecordedViews
from nodes.ui.widget import Widget
from reactor import EVERYONE, NOBODY, Audience, InputEvent, PointerMove, Press, Release, Repeat, Scroll, is_frozen

if TYPE_CHECKING:
    from nodes.core.context import GameContext

PRIORITY = 100
"""Of its input filter."""


class Interface(SceneListener):
    """Only the scene in front gets input. Nothing here runs until there is a widget, or while none changes."""

    ends_at = 0.0
    """With `_finish`, this lets the loop call it back before time moves on."""

    def __init__(self, game: "GameContext") -> None:
        self.game = game
        self.widgets: dict[Scene, dict[Widget, None]] = {}
        self.views = RecordedViews(self)
        self.pointer = WidgetTargets(self)
        self.focus = Focus(self)
        self._keys = Keys(self)
        self._disturbed: dict[Placed, None] = {}
        self._is_due = self._is_booked = self._is_listening = False

    @property
    def front(self) -> Scene | None:
        """The scene whose widgets get input, if it has any."""
        scene = front_scene(self.game)
        return scene if scene in self.widgets else None

    def is_live(self, widget: Widget) -> bool:
        return not is_frozen(widget) and scene_of(widget) is self.front and widget._is_shown_

    @property
    def audience(self) -> Audience:
        """Who gets the input that no widget takes: the dialog in front, or else everyone."""
        scene = front_scene(self.game)
        dialog = None if scene is None or is_frozen(scene) else dialog_scene_of(scene)
        return EVERYONE if dialog is None else dialog.audience

    def scenes_changed(self) -> None:
        self.disturb()

    def admit(self, widget: Widget) -> None:
        if not self._is_listening:
            self._is_listening = True
            self.game.input.add_filter(self._take, priority=PRIORITY, owner=self.game.runtime.owner)
        self.widgets.setdefault(widget.scene, {})[widget] = None
        self.focus.admit(widget)
        self.pointer.invalidate(widget)
        self.disturb()

    def dismiss(self, widget: Widget, scene: Scene) -> None:
        members = self.widgets.get(scene, {})
        members.pop(widget, None)
        if not members:
            self.widgets.pop(scene, None)
        self.focus.dismiss(widget)
        self.pointer.forget(widget)
        self.disturb()

    def disturb(self, top: Placed | None = None) -> None:
        """Have the layout, the focus and the hover looked at again."""
        if top is not None:
            self._disturbed[top] = None
        self._is_due = self._is_listening
        if self._is_due and not self._is_booked:
            loop = self.game.runtime.loop
            self._is_booked, self.ends_at = True, loop.now
            loop.endings.add(self)

    def lay_out(self) -> None:
        while self._disturbed:
            top = next(iter(self._disturbed))
            del self._disturbed[top]
            top._settle_()

    before_drawing = lay_out

    def settle(self) -> None:
        if self._is_due:
            self._is_due = False
            self.lay_out()
            self.focus.mend()
            self.pointer.invalidate()

    def _finish(self, _: bool, /) -> None:
        self.game.runtime.loop.endings.discard(self)
        self._is_booked = False
        self.settle()

    def _take(self, event: InputEvent) -> Audience:
        self.settle()
        audience = self.audience  # as it is before the event closes a dialog
        is_mouse = isinstance(event, Press | Release | Repeat) and event.control.startswith("mouse.")
        if is_mouse or isinstance(event, PointerMove | Scroll):
            return audience & self.pointer.take(event)
        return NOBODY if self._keys.take(event) else audience
