"""The pointer's way to widgets."""

import math
from typing import TYPE_CHECKING

from nodes.core.affine import Point
from nodes.core.lifecycle import lineage
from nodes.core.state import scene_of
from nodes.picking.aim import Aim
from nodes.picking.picker import Picker
from nodes.picking.sightings import front_scene
from nodes.ui.button import Button
from nodes.ui.scrolling import ScrollView
from nodes.ui.widget import Widget
from reactor import (
    EVERYONE,
    NOBODY,
    Audience,
    Connection,
    InputEvent,
    PointerMove,
    Press,
    Release,
    Scroll,
    Vector,
    is_destroyed,
    is_frozen,
)

if TYPE_CHECKING:
    from nodes.ui.routing.interface import Interface

BUTTONS = ("mouse.left", "mouse.right", "mouse.middle")
DOUBLE_CLICK_SECONDS, DOUBLE_CLICK_PIXELS = 0.4, 4


class Mouse:
    """The hover is worked out at each of the pointer's events, and on the tick after anything may have moved."""

    def __init__(self, interface: "Interface") -> None:
        self._interface = interface
        self._game = interface.game
        self.hovered: Widget | None = None
        self._grabbed: Widget | None = None
        self._last_look: tuple[PointerMove, Audience] | None = None
        """The pointer's move, and who was to get it. If the pointer has another audience, a filter took the move."""
        self._picking: set[str] = set()
        """The buttons whose presses it has passed to the picker."""
        self._last_press: tuple[float, Point, int] = (-math.inf, (0, 0), 0)
        self._restless: dict[Widget, None] = {}
        self._ticking: Connection | None = None

    def take(self, event: InputEvent) -> Audience:
        """Give an event to the widget under the pointer, and return who else gets it."""
        if isinstance(event, PointerMove):
            self._game.input.pointer.audience = EVERYONE  # it has come this far
            self._drag()
            self.stir()
            return self.look()
        if isinstance(event, Release):
            self._release(event.control)
            return EVERYONE
        audience = self.look()
        if isinstance(event, Scroll):
            line = (widget for widget in _widgets_round(self.hovered) if not widget._greyed_)
            if any(widget._wheel_(Vector(*event.by)) for widget in line):
                return NOBODY
        elif isinstance(event, Press):
            if self._game.services[Picker].confined_to is not None:
                self._picking.add(event.control)
                self._game.services[Picker].press(event.control)
            if event.control == "mouse.left":
                self._press()
        return audience

    def follow(self, widget: Widget) -> None:
        """It may be about to move without saying so."""
        if _is_restless(widget):
            self._restless[widget] = None
        self.stir()

    def dismiss(self, widget: Widget) -> None:
        self._restless.pop(widget, None)

    def stir(self) -> None:
        if self._ticking is None and self._game.input.pointer.last_move.inside:
            self._ticking = self._game.tick.connect(self._tick, owner=self._game.runtime.owner)

    def look(self) -> Audience:
        """Bring the hover up to date, and return who has the pointer besides the widgets."""
        interface, keys = self._interface, self._game.input
        pointer = keys.pointer
        if self._grabbed is not None and (self._grabbed._greyed_ or not interface.is_live(self._grabbed)):
            self._grabbed._set_("_held_", False)
            self._grabbed = None
        is_ours = pointer.audience is EVERYONE or self._last_look == (pointer.last_move, pointer.audience)
        is_free = is_ours and pointer.last_move.inside and pointer.mode != "captured"
        in_game = any(keys.key(button)._down for button in BUTTONS) and self._grabbed is None
        under = self.under_pointer() if is_free and not in_game else None
        hovered = under if self._grabbed in (None, under) else None
        audience = interface.audience
        if (front := self._grabbed or under) is not None and (audience is EVERYONE or _uses_pointer(front)):
            audience = NOBODY
        picker = self._game.services[Picker]
        before = pointer.audience, picker.confined_to
        if is_ours:  # so `pointer.inside` is right when a panel comes or goes
            pointer.audience, self._last_look = audience, (pointer.last_move, audience)
        if hovered is not None:
            picker.confined_to = None if hovered._greyed_ else hovered
        else:
            picker.confined_to = front_scene(self._game) if is_ours and audience not in (EVERYONE, NOBODY) else None
        if picker.confined_to is not None or before != (pointer.audience, None):
            picker.look()
        self._hover(hovered)
        return audience

    def under_pointer(self) -> Widget | None:
        """The solid widget in front, or the control that it is part of."""
        if (scene := self._interface.front) is None:
            return None
        self._interface.lay_out()
        solid = [widget for widget in self._interface.widgets[scene] if widget._is_solid_ and not is_frozen(widget)]
        top = Aim(scene).top(solid)
        return next((widget for widget in _widgets_round(top) if widget._is_control_), top)

    def _tick(self, _: float) -> None:
        self._restless = {widget: None for widget in self._restless if _is_restless(widget)}
        if self._ticking is not None and not (self._restless and self._game.input.pointer.last_move.inside):
            self._ticking.disconnect()
            self._ticking = None
        self.look()

    def _hover(self, widget: Widget | None) -> None:
        was, self.hovered = self.hovered, widget
        if was is not None and was is not widget:
            was._set_("_hovered_", False, was.hover_changed)
        if widget is not None:
            if not widget._hovered_ and widget._takes_focus_ and not isinstance(widget, ScrollView):
                widget._sound_("hover")
            if (point := _local(widget)) is not None:
                widget._hover_at_(point)
            widget._set_("_hovered_", not widget._greyed_, widget.hover_changed)
        if self._grabbed is not None:  # a button rises when the pointer leaves it, and a knob stays in the hand
            self._grabbed._set_("_held_", self._grabbed is widget or not isinstance(self._grabbed, Button))

    def _press(self) -> None:
        widget, (x, y), now = self.hovered, self._game.input.pointer.position, self._game.time
        then, there, count = self._last_press
        is_again = now - then <= DOUBLE_CLICK_SECONDS and math.dist(there, (x, y)) <= DOUBLE_CLICK_PIXELS
        self._last_press = now, (x, y), count + 1 if is_again else 1
        if widget is not None and (widget._greyed_ or not widget._is_control_):
            widget = None
        point = None if widget is None else _local(widget)  # before the focus scrolls it
        self._interface.focus.clicked(widget)
        if widget is not None and point is not None and not is_destroyed(widget):
            self._grabbed = widget
            widget._set_("_held_", True)
            widget._press_at_(point, self._last_press[2])

    def _drag(self) -> None:
        widget = self._grabbed
        if widget and not widget._greyed_ and self._interface.is_live(widget) and (point := _local(widget)):
            widget._drag_to_(point)

    def _release(self, control: str) -> None:
        self.stir()
        if control in self._picking:
            self._picking.remove(control)
            self._game.services[Picker].release(control)
        if control == "mouse.left" and self._grabbed is not None:
            self.look()
            widget, self._grabbed = self._grabbed, None
            if widget is not None:
                widget._set_("_held_", False)
                if widget is self.hovered and (point := _local(widget)) is not None:
                    widget._click_(point)


def _local(widget: Widget) -> Point | None:
    return None if scene_of(widget) is None else Aim(widget.scene, clips=False).local(widget)


def _uses_pointer(widget: Widget) -> bool:
    """In a dialog, what a widget does not use goes to the dialog's scripts. A scrolling view uses only its bar."""
    if not isinstance(widget, ScrollView):
        return widget._is_control_
    point = _local(widget)
    return widget._grip_ is not None if widget._held_ else point is not None and widget._is_on_bar_(point)


def _widgets_round(widget: Widget | None) -> list[Widget]:
    return [node for node in lineage(widget) if isinstance(node, Widget)]


def _is_restless(widget: Widget) -> bool:
    """Whether it is tweened, or hangs from a node that would not tell it of a move."""
    if is_destroyed(widget) or scene_of(widget) is None:
        return False
    return bool(widget._tweens_) or (widget._top_ is None and widget.parent is not scene_of(widget))
