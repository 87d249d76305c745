"""Drag and drop, by the pointer or by moving the focus."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from nodes.core.affine import Point
from nodes.core.lifecycle import walk
from nodes.picking.hit_tester import pointer_in
from nodes.ui.drag_looks import DragMark, Role, preview_of
from nodes.ui.popups import Popup, area_on_screen, open_popup
from nodes.ui.scrolling import Scrolling
from nodes.ui.widget import Drop, Widget, widgets_around
from reactor import Connection, Vector, act_as, is_destroyed

if TYPE_CHECKING:
    from nodes.ui.routing.system import UiSystem

THRESHOLD = 6
"""The pixels that the pointer has to travel for a press to become a drag."""
EDGE, EDGE_SPEED = 2, 30
"""In ems: the height of a view's edges at which a drag scrolls it, and how far it goes in a second at the very edge."""


@dataclass
class Drag:
    source: Widget
    payload: object
    holder: Widget | None
    """The control that had the focus as keys began the drag. None is for a drag by the pointer."""
    ticking: Connection
    preview: Popup | None = None
    target: Widget | None = None
    is_accepted: bool = False
    marks: dict[tuple[Widget, Role], DragMark] = field(default_factory=dict)


class DragTracker:
    """There is one drag at a time. Targets are asked only at ticks and at input, so that frames change nothing."""

    def __init__(self, ui: "UiSystem") -> None:
        self._ui = ui
        self.drag: Drag | None = None
        self._pressed: tuple[Widget, Point] | None = None
        """The source on which the left button went down, and where, until the pointer has gone far enough."""
        self.has_pointer = False
        """From the start of a drag by the pointer until the button comes up, even if the drag is cancelled."""

    # The pointer

    def press(self, solid: Widget | None) -> bool:
        """Return whether a press may become a drag. A control that is inside a source keeps its own presses."""
        found = next(
            (each for each in widgets_around(solid) if each.drag_payload is not None or each._is_control_), None
        )
        self._pressed = (found, self._pointer) if found is not None and self._can_give(found) else None
        return self._pressed is not None

    def move(self) -> None:
        if self._pressed is not None and math.dist(self._pressed[1], self._pointer) >= THRESHOLD:
            source, self._pressed = self._pressed[0], None
            if self._can_give(source):
                self.has_pointer = True
                self._begin(source, None)
        self.aim()

    def release(self, *, is_lost: bool) -> None:
        """The left button has come up, or the widget that captured it has lost it."""
        had_pointer, self.has_pointer, self._pressed = self.has_pointer, False, None
        if had_pointer and not is_lost:
            self.aim()
        if had_pointer:
            self._end(drops=not is_lost)

    # Keys

    def activate(self, holder: Widget) -> bool:
        """Pick up from the control that has the focus or put down on it, and return whether the key is used."""
        if (drag := self.drag) is None:
            parts = (part for part in walk(holder._focused_part_) if isinstance(part, Widget))
            if (source := next(filter(self._can_give, parts), None)) is not None:
                self._begin(source, holder)
            return source is not None
        if drag.holder is not None:
            self.aim()
            if drag.is_accepted or holder._focused_part_ in widgets_around(drag.source):
                self._end(drops=True)
            else:
                holder._play_sound_("refuse")
        return True

    def cancel(self, *, returns_focus: bool = False) -> bool:
        """End the drag with no drop, and return whether there was one."""
        if (drag := self.drag) is not None:
            if returns_focus and drag.holder is not None and self._ui.is_live(drag.holder):
                drag.holder.focus()
            self._end(drops=False)
        return drag is not None

    # Either

    def update(self) -> None:
        """Cancel a drag whose source has gone, or whose focus has."""
        if (drag := self.drag) is not None:
            is_adrift = drag.holder is not None and self._ui.focus.holder is None
            if is_adrift or not self._ui.pointer.is_usable(drag.source):
                self.cancel()

    def aim(self) -> None:
        """Find the target, ask it, and show its answer."""
        self.update()
        if (drag := self.drag) is None:
            return
        around = (each for each in widgets_around(self._aimed_at(drag)) if each.accepts_drop is not None)
        target = next(around, None)
        if target is not None and (target is drag.source or not self._ui.pointer.is_usable(target)):
            target = None
        answer = target is not None and target.accepts_drop
        is_accepted = bool(act_as(target, answer, drag.payload) if target is not None and callable(answer) else answer)
        if drag is self.drag:
            drag.target, drag.is_accepted = target, is_accepted
            roles: list[tuple[Widget, Role]] = (
                [] if target is None else [(target, "accept" if is_accepted else "refuse")]
            )
            _mark(drag, [(drag.source, "dragged"), *roles])
            self.place()

    def place(self) -> None:
        """Keep the preview at the pointer, or over the top right corner of the control that has the focus."""
        if (drag := self.drag) is None or drag.preview is None or is_destroyed(drag.preview):
            return
        if drag.holder is None:
            drag.preview._put_at_(self._pointer)
        elif (part := self._aimed_at(drag)) is not None:
            left, top, right, bottom = area_on_screen(part)
            inset = min(right - left, bottom - top) / 6
            drag.preview._put_at_((right - inset, top + inset))

    @property
    def _pointer(self) -> Point:
        return self._ui.game.input.pointer.last_move.screen

    def _can_give(self, widget: Widget) -> bool:
        return widget.drag_payload is not None and self._ui.pointer.is_usable(widget)

    def _aimed_at(self, drag: Drag) -> Widget | None:
        if drag.holder is None:
            return self._ui.pointer.solid_at(None) if self._ui.game.input.pointer.last_move.inside else None
        holder = self._ui.focus.holder
        return holder and holder._focused_part_

    def _begin(self, source: Widget, holder: Widget | None) -> None:
        game = self._ui.game
        ticking = game.tick.connect(self._tick, owner=game.runtime.owner)
        drag = self.drag = Drag(source, source.drag_payload, holder, ticking)
        source._is_dragged_ = True
        self._ui.tooltips.dismiss()
        drag.preview = open_popup(source, preview_of(source), is_framed=False)
        source._play_sound_("pick_up")
        source.drag_started.emit()
        self.aim()

    def _tick(self, seconds: float) -> None:
        if self.drag is not None and self.drag.holder is None:
            views = (each for each in widgets_around(self._aimed_at(self.drag)) if isinstance(each, Scrolling))
            any(_scroll_at_edge(view, seconds) for view in views if not view._is_disabled_)
        self.aim()

    def _end(self, *, drops: bool) -> None:
        drag, self.drag = self.drag, None
        if drag is None:
            return
        source, target = drag.source, drag.target if drops and drag.is_accepted else None
        drag.ticking.disconnect()
        _mark(drag, [])
        if drag.preview is not None:
            drag.preview._close_()
        source._is_dragged_ = False
        source._relayout_()  # a list has kept its row
        if target is None:
            source._play_sound_("refuse" if drops and drag.target is not None else "back")
            source.drag_ended.emit(None)
            return
        point = pointer_in(target) if drag.holder is None else None
        target._play_sound_("drop")
        source.drag_ended.emit(target)  # first, since a listener of `dropped` is likely to destroy the source
        target.dropped.emit(Drop(drag.payload, source, Vector(*point or (0, 0))))


def _mark(drag: Drag, roles: list[tuple[Widget, Role]]) -> None:
    for role in [role for role in drag.marks if role not in roles]:
        drag.marks.pop(role).destroy()
    for widget, name in roles:
        if (widget, name) not in drag.marks:
            drag.marks[widget, name] = widget.add(DragMark(widget, name))
        drag.marks[widget, name].queue_repaint()  # the widget's size may have changed


def _scroll_at_edge(view: Scrolling, seconds: float) -> bool:
    """Scroll if the pointer is near the view's top or bottom, faster the nearer it is. Return whether it has moved."""
    if (point := pointer_in(view)) is None:
        return False
    em, half = view._theme_.text_size, view.size.y / 2
    edge = min(EDGE * em, half / 2)
    depth = abs(point[1]) - (half - edge)
    return depth > 0 and view._scroll_by_(math.copysign(EDGE_SPEED * em * seconds * depth / edge, point[1]))
