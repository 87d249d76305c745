"""Widgets as targets of the pointer."""

import math
from typing import TYPE_CHECKING

from nodes.core.affine import Point
from nodes.core.state import channel_tweens, scene_of
from nodes.picking.hit_tester import HitTester, pointer_in
from nodes.picking.router import PointerRouter
from nodes.picking.targets import BlockingTargets, Presser
from nodes.ui.button import Button
from nodes.ui.routing.swipes import Coasting, Swipe, views_to_swipe
from nodes.ui.scrolling import Scrolling, ScrollView
from nodes.ui.widget import Widget, widgets_around
from reactor import Audience, Finger, InputEvent, Press, Scroll, TouchEvent, Vector, is_destroyed

if TYPE_CHECKING:
    from nodes.ui.routing.system import UiSystem

DOUBLE_CLICK_SECONDS, DOUBLE_CLICK_PIXELS = 0.4, 4
DOUBLE_TAP_REACH = 1 / 16
"""As a share of the picture's shorter side."""


class WidgetTargets(BlockingTargets[Widget]):
    """Every solid widget blocks the pointer, and a control also captures the left button or a finger."""

    def __init__(self, ui: "UiSystem") -> None:
        super().__init__()
        self._ui = ui
        self._router = ui.game.services[PointerRouter]
        self._last_press: tuple[float, Point, int] = (-math.inf, (0, 0), 0)
        """The time and the place of the left button's last press, and its count in a series of quick clicks."""
        self._moving: dict[Widget, None] = {}
        self._touch = ui.game.input.touch
        self._swipes: dict[Presser, Swipe] = {}
        self._coasting = Coasting(ui.game, self.is_usable)
        self.solids: dict[Widget, None] = {}
        self._solid: Widget | None = None
        """The solid widget that `top` has found last."""

    @property
    def pointed(self) -> Widget | None:
        """The solid widget under the pointer. It is the hovered one, or a part of that."""
        return self.hovered and self._solid

    def take(self, event: InputEvent) -> Audience:
        """Route one of the pointer's events, and return who else gets it."""
        if is_left_press := isinstance(event, Press) and event.control == "mouse.left":
            (then, there, count), here = self._last_press, self._ui.game.input.pointer.last_move.screen
            reach = DOUBLE_TAP_REACH * min(self._ui.game.size) if self._touch.pointer_finger else DOUBLE_CLICK_PIXELS
            is_again = event.time - then <= DOUBLE_CLICK_SECONDS and math.dist(there, here) <= reach
            self._last_press = event.time, here, count + 1 if is_again else 1
        drags = self._ui.drags
        if isinstance(event, Press):
            drags.cancel()
        elif isinstance(event, Scroll) and drags.has_pointer and (solid := self.solid_at(None)) is not None:
            self.on_scroll(solid, Vector(*event.by))
        audience = self._router.intercept(self, event)
        if is_left_press and "mouse.left" not in self.captures:
            self._ui.focus.clicked(None)
        if isinstance(event, Press) and self._touch.pointer_finger is None:  # a resting finger calls up a tooltip
            self._ui.tooltips.dismiss()
        return audience

    def take_finger(self, event: TouchEvent, finger: Finger) -> Audience:
        return self._router.intercept_finger(self, event, finger)

    def release_lost_fingers(self) -> None:
        for button, node in list(self.captures.items()):
            if isinstance(button, Finger) and not self.is_usable(node):
                self.release(None, button)

    def add(self, widget: Widget) -> None:
        if widget._blocks_pointer_:
            self.solids[widget] = None
        else:
            self.solids.pop(widget, None)

    def invalidate(self, widget: Widget | None = None) -> None:
        """Have the hover worked out on the next tick, and on each one after that while `widget` may be moving."""
        if widget is not None and _may_move(widget):
            self._moving[widget] = None
        self._router.invalidate(self)

    def forget(self, widget: Widget) -> None:
        self._moving.pop(widget, None)
        self.solids.pop(widget, None)

    def may_move(self) -> bool:
        self._moving = dict.fromkeys(filter(_may_move, self._moving))
        return bool(self._moving)

    @property
    def audience(self) -> Audience:
        return self._ui.audience

    def top(self) -> Widget | None:
        """The solid widget under the pointer, or the control that it is part of. A drag hovers over nothing."""
        self._solid = None if self._ui.drags.has_pointer else self.solid_at(None)
        return _control_of(self._solid)

    def top_for_finger(self) -> Widget | None:
        return _control_of(self.solid_at(None))

    def solid_at(self, screen: Point | None) -> Widget | None:
        """The front solid widget at a point of the picture, or under the pointer."""
        for scene in self._ui.scenes:
            self._ui.lay_out()
            if (top := self.top_of(HitTester(scene, screen), self.solids)) is not None:
                return top
        return None

    def takes_pointer(self, node: Widget) -> bool:
        return node.takes_pointer

    def hover(self, node: Widget | None) -> None:
        swipe = self._swipes.get("mouse.left")
        super().hover(node if swipe is None or swipe.view is None else None)
        self._ui.tooltips.update()

    def is_usable(self, node: Widget) -> bool:
        return not node._is_disabled_ and self._ui.is_live(node)

    def uses_pointer(self, node: Widget) -> bool:
        """A scrolling view uses only its bar."""
        if self._ui.drags.has_pointer:
            return True
        if not isinstance(node, ScrollView):
            return node._is_control_
        point = pointer_in(node)
        return node._grip_ is not None if node._pressed_ else point is not None and node._is_on_bar_(point)

    def on_hover(self, node: Widget, is_new: bool) -> None:
        if not (node._hovered_ or self._touch.active) and node._takes_focus_ and not isinstance(node, ScrollView):
            node._play_sound_("hover")
        if (point := pointer_in(node)) is not None:
            node._hover_at_(point)
        node._set_state_("_hovered_", not node._is_disabled_, node.hover_changed)
        if node in self.captures.values():
            node._set_state_("_pressed_", True)

    def on_exit(self, node: Widget) -> None:
        node._set_state_("_hovered_", False, node.hover_changed)
        if isinstance(node, Button) and node is self.captures.get(
            "mouse.left"
        ):  # it rises, while a knob stays in the hand
            node._set_state_("_pressed_", False)

    def press(self, node: Widget | None, button: Presser) -> None:
        if node is not None and node._is_disabled_ and self._finger_of(button) is not None:
            node = next(iter(views_to_swipe(node)), node)
        super().press(node, button)

    def on_press(self, node: Widget, button: Presser) -> bool:
        is_left = button == "mouse.left"
        if not (is_left or isinstance(button, Finger)) or node._is_disabled_ or node in self.captures.values():
            return False
        is_on_payload = is_left and self._ui.drags.press(self.pointed)
        if not (is_on_payload or node._is_control_):
            return False
        point, finger = pointer_in(node), self._finger_of(button)  # before the focus scrolls the widget
        is_on_bar = isinstance(node, Scrolling) and point is not None and node._is_on_bar_(point)
        if finger is None or point is None or is_on_bar or not (views := views_to_swipe(node)):
            self._press_at(node, point, button)
            return True
        swipe = self._swipes[button] = Swipe(finger, views, point, is_on_payload)
        swipe.view = next((view for view in views if self._coasting.stop(view)), None)  # which is then no click
        if swipe.view is None:
            node._set_state_("_pressed_", True)
            return True
        self._scroll_instead(node, button, swipe.view)
        return False

    def on_drag(self, node: Widget, button: Presser) -> None:
        finger, swipe = self._finger_of(button), self._swipes.get(button)
        if swipe is not None and swipe.view is None and swipe.finger.dragged:
            if swipe.is_meant_for(node):
                self._press_at(node, self._swipes.pop(button).point, button)
            else:
                swipe.view = swipe.choose_view()
                self._scroll_instead(node, button, swipe.view)
        if button in self._swipes:
            self._swipes[button].follow()
            return
        if isinstance(button, Finger):
            node._set_state_("_pressed_", not isinstance(node, Button) or self.top_for_finger() is node)
        elif finger is None or finger.dragged:
            self._ui.drags.move()
        if (isinstance(button, Finger) or not self._ui.drags.has_pointer) and (point := pointer_in(node)) is not None:
            node._drag_to_(point)

    def on_release(self, node: Widget, button: Presser, is_click: bool) -> None:
        if (swipe := self._swipes.pop(button, None)) is not None:
            if swipe.view is None and is_click:
                self._press_at(node, swipe.point, button)
            elif swipe.view is not None and not swipe.finger.cancelled:
                self._coasting.start(swipe.view, swipe.speed(self._ui.game.time))
        node._set_state_("_pressed_", False)
        if not isinstance(button, Finger):
            self._ui.drags.release(is_lost=not self.is_usable(node))
        if is_click and not is_destroyed(node):
            node._click_()

    def _finger_of(self, button: Presser) -> Finger | None:
        return button if isinstance(button, Finger) else self._touch.pointer_finger if button == "mouse.left" else None

    def _press_at(self, node: Widget, point: Point | None, button: Presser) -> None:
        self._ui.focus.clicked(node)
        if point is not None and not is_destroyed(node):
            node._set_state_("_pressed_", True)
            node._press_at_(point, 1 if isinstance(button, Finger) else self._last_press[2])

    def _scroll_instead(self, node: Widget, button: Presser, view: Scrolling) -> None:
        node._set_state_("_pressed_", False)
        self.captures[button] = view
        self._router.cancel_click(button)

    def on_scroll(self, node: Widget, by: Vector) -> bool:
        return any(widget._wheel_(by) for widget in widgets_around(node) if not widget._is_disabled_)


def _control_of(solid: Widget | None) -> Widget | None:
    return next((widget for widget in widgets_around(solid) if widget._is_control_), solid)


def _may_move(widget: Widget) -> bool:
    """Whether a widget is tweened, or hangs from a node that would not tell it of a move."""
    if is_destroyed(widget) or scene_of(widget) is None:
        return False
    return bool(channel_tweens(widget)) or (widget._root_ is None and widget.parent is not scene_of(widget))
