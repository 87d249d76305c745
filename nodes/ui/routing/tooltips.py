"""Which tooltip shows, and when."""

from typing import TYPE_CHECKING

import trio

from nodes.core.affine import Area
from nodes.ui.popups import Popup, area_on_screen, open_popup
from nodes.ui.routing.key_scrolling import is_in_view
from nodes.ui.widget import Widget, widgets_around
from reactor import Script, is_destroyed

if TYPE_CHECKING:
    from nodes.ui.routing.system import UiSystem

CURSOR_HEIGHT = 16


class TooltipTracker:
    """One tooltip shows at a time: that of the widget which the pointer or the focus has come to last."""

    def __init__(self, ui: "UiSystem") -> None:
        self._ui = ui
        self.owner: Widget | None = None
        """The widget whose tooltip shows, or is about to."""
        self._hovered: Widget | None = None
        self._focused: Widget | None = None
        self._delay: Script | None = None
        self._popup: Popup | None = None
        self._cursor: Area | None = None
        """Where the pointer was as the tooltip appeared. None is for a tooltip that the focus has called up."""

    def update(self) -> None:
        ui = self._ui
        holder = ui.focus.holder
        hovered = self._owner_at(ui.pointer.pointed)
        focused = self._owner_at(holder and holder._focused_part_)
        if focused is not None and holder is not None and not is_in_view(holder):
            focused = None
        was_hovered, was_focused, self._hovered, self._focused = self._hovered, self._focused, hovered, focused
        if hovered is not None and hovered is not was_hovered:
            self._begin(hovered, by_pointer=True)
        elif focused is not None and focused is not was_focused:
            self._begin(focused, by_pointer=False)
        elif self.owner is not (focused if self._cursor is None else hovered):
            self.dismiss()
        self.place()

    def dismiss(self) -> None:
        """Hide the tooltip, until the pointer or the focus comes to a widget anew."""
        delay, popup = self._delay, self._popup
        self.owner = self._delay = self._popup = None
        if delay is not None:
            delay.cancel()
        if popup is not None:
            popup._close_()

    def refresh(self, widget: Widget) -> None:
        """Show the new content of a widget's tooltip, if the old one shows."""
        if widget is self.owner and self._popup is not None and widget.tooltip is not None:
            self._popup._close_()
            self._show(widget)

    def place(self) -> None:
        if self._popup is not None and self.owner is not None and not is_destroyed(self._popup):
            self._popup._put_beside_(self._cursor or area_on_screen(self.owner))

    def _owner_at(self, widget: Widget | None) -> Widget | None:
        if widget is None or self._ui.drags.drag is not None:
            return None
        owner = next((each for each in widgets_around(widget) if each.tooltip is not None), None)
        return owner if owner is not None and self._ui.is_live(widget) else None

    def _begin(self, owner: Widget, *, by_pointer: bool) -> None:
        self.dismiss()
        self.owner, self._cursor = owner, self._cursor_area() if by_pointer else None
        self._delay = self._ui.game.spawn(self._show_later, owner)

    async def _show_later(self, owner: Widget) -> None:
        await trio.sleep(owner._theme_.tooltip_delay)
        self._ui.update()
        await trio.lowlevel.checkpoint_if_cancelled()
        self._cursor = self._cursor and self._cursor_area()
        self._show(owner)

    def _show(self, owner: Widget) -> None:
        self._popup = open_popup(owner, owner.tooltip, is_framed=True)
        if self.owner is None:  # the function that makes the content has changed the interface
            self.dismiss()
        self.place()

    def _cursor_area(self) -> Area:
        x, y = self._ui.game.input.pointer.last_move.screen
        return x, y, x, y + CURSOR_HEIGHT
