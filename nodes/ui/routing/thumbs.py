"""Which finger is on which on-screen control."""

from typing import TYPE_CHECKING

from nodes.picking.hit_tester import HitTester, pointer_in
from nodes.ui.touch_controls import TouchControl
from nodes.ui.widget import Widget
from reactor import Finger, TouchDown, TouchEvent, TouchUp

if TYPE_CHECKING:
    from nodes.ui.routing.system import UiSystem


class ThumbTracker:
    """A finger that goes down on an on-screen control is the controls' until it lifts, or that control goes away."""

    def __init__(self, ui: "UiSystem") -> None:
        self._ui, self._input = ui, ui.game.input
        self._controls: dict[TouchControl, None] = {}
        self._fingers: dict[Finger, TouchControl | None] = {}
        """None is for a finger that has slid off a button, and may yet slide onto one."""
        self._input.touch.active_changed.connect(self._activity_changed, owner=ui.game.runtime.owner)

    def add(self, widget: Widget) -> None:
        if isinstance(widget, TouchControl):
            self._controls[widget] = None

    def remove(self, widget: Widget) -> None:
        if isinstance(widget, TouchControl):
            self._controls.pop(widget, None)

    def update(self) -> None:
        """Show the controls that can be used, and take the fingers off the others."""
        is_active = self._input.touch.active
        for control in self._controls:
            control._show_(is_active and self._ui.is_live(control))
        for finger, held in list(self._fingers.items()):
            if held is not None and not (held in self._controls and held._is_showing_ and not held._is_disabled_):
                del self._fingers[finger]
                self._let_go(finger, held)

    def take(self, event: TouchEvent, finger: Finger) -> bool:
        """Return whether the finger is on the controls. The pointer is standing at it."""
        if isinstance(event, TouchDown):
            if (control := self._control_at()) is None:
                return False
            self._put(finger, None if control._is_disabled_ else control)
        elif finger not in self._fingers:
            return False
        elif isinstance(event, TouchUp):
            self._put(finger, None)
            del self._fingers[finger]
        elif (held := self._fingers[finger]) is not None and held._keeps_finger_:
            self._put(finger, held)
        else:
            control = self._control_at()
            self._put(finger, None if control is None or control._keeps_finger_ or control._is_disabled_ else control)
        return True

    def _activity_changed(self, _: bool) -> None:
        if self._controls:
            self._ui.invalidate()

    def _control_at(self) -> TouchControl | None:
        showing = [control for control in self._controls if control._is_showing_]
        pointer = self._ui.pointer
        for scene in self._ui.scenes if showing else ():
            if (top := pointer.top_of(HitTester(scene), [*showing, *pointer.solids])) is not None:
                return top if isinstance(top, TouchControl) else None
        return None

    def _put(self, finger: Finger, control: TouchControl | None) -> None:
        before = self._fingers.pop(finger, None)
        if control is not None and control._keeps_finger_ and control in self._fingers.values():
            control = None  # a stick has room for one
        self._fingers[finger] = control
        if before is not None and before is not control:
            self._let_go(finger, before)
        if control is not None and (point := pointer_in(control)) is not None:
            strengths = control._touch_at_(point)
            self._input.screen_actions.hold(finger, strengths, control.player, self._ui.audience)

    def _let_go(self, finger: Finger, control: TouchControl) -> None:
        self._input.screen_actions.hold(finger, {}, 0, self._ui.audience)
        if control not in self._fingers.values():
            control._let_go_()
