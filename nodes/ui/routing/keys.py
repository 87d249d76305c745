"""Routes keys, text and gamepads to the widget that has the focus. With no focus, the game gets them."""

from typing import TYPE_CHECKING

from nodes.core.lifecycle import lineage
from nodes.core.scene import Scene
from nodes.picking.order import frontmost
from nodes.ui.routing.key_scrolling import PAGE_KEYS, is_in_view, reveal, scroll_towards
from nodes.ui.scrolling import ScrollView
from nodes.ui.widget import Widget
from reactor import InputEvent, Press, Release, Repeat, Signal, StickMove, TextEntry

if TYPE_CHECKING:
    from nodes.ui.routing.system import UiSystem

ACTIVATE = ("enter", "space", "pad.a")
BACK = ("escape", "pad.b")
DIRECTIONS = {
    f"{device}{name}": way
    for device in ("", "pad.", "pad.left_stick_")
    for name, way in (("left", (-1, 0)), ("right", (1, 0)), ("up", (0, -1)), ("down", (0, 1)))
}


class KeyRouter:
    def __init__(self, ui: "UiSystem") -> None:
        self._ui = ui
        self._focus = ui.focus
        self._down: dict[tuple[str, int], Widget | None] = {}
        """The presses that widgets have taken, each with the widget that had the focus."""
        self._typing: tuple[float, bool, Widget | None] | None = None
        """For a key whose character may follow: its time, whether a widget took it, and who had the focus."""

    def take(self, event: InputEvent) -> bool:
        """Give an event to the widget that has the focus, and return whether the game is to go without it."""
        is_taken = self._take(event)
        self._ui.views.record_each_tick(any(control.startswith("pad.") for control, _ in self._down))
        return is_taken

    def _take(self, event: InputEvent) -> bool:
        (typed_at, was_taken, typed_in), self._typing = self._typing or (None, False, None), None
        keyboard = self._ui.game.input.keyboard
        if isinstance(event, Release):
            widget = self._down.pop((event.control, event.player), None)
            if widget is not None and keyboard.editing_key(event.control) in ACTIVATE:
                widget._set_state_("_pressed_", False)
            return False
        if not isinstance(event, Press | Repeat | TextEntry | StickMove):
            return False
        self._focus.update()
        holder = self._focus.holder
        if isinstance(event, StickMove):
            return holder is not None and event.side == "left"
        if isinstance(event, TextEntry):
            # A character goes where its key went, so the key that opens a text field is not typed in it.
            is_of_key = typed_at == event.time and not event.pasted
            was_taken = was_taken and is_of_key
            if holder is None or (is_of_key and typed_in is not holder):
                return was_taken
            return holder._type_(event.text, event.pasted) or was_taken
        source, is_repeat = (event.control, event.player), isinstance(event, Repeat)
        control = keyboard.editing_key(event.control)
        if is_repeat and (source not in self._down or control not in (*DIRECTIONS, *PAGE_KEYS, "tab")):
            holder = holder if self._down.get(source) is holder else None
            taken = source in self._down
            if holder is not None:
                _offer_key(holder, control, True)
        elif (taken := self._press(control, holder, is_repeat)) and not is_repeat:
            self._down[source] = holder
        if control == "space" or control.startswith("kp_") or len(self._ui.game.input.label(control)) == 1:
            self._typing = event.time, taken, holder
        return taken

    def _press(self, control: str, holder: Widget | None, is_repeat: bool) -> bool:
        keys = self._ui.game.input
        if control in BACK:
            return self._ui.drags.cancel(returns_focus=True) or self._back(holder)
        if holder is not None and control in (*ACTIVATE, *DIRECTIONS, "tab") and self._focus.leave_cover(holder):
            return True
        if control == "tab":
            is_the_games = holder is None and any("tab" in controls for controls in keys.bindings.values())
            modifiers = keys.keyboard.modifiers
            return not is_the_games and modifiers <= {"shift"} and self._focus.tab(-1 if modifiers else 1)
        if holder is None:
            return False
        activates = control in ACTIVATE and "alt" not in keys.keyboard.modifiers and not isinstance(holder, ScrollView)
        if activates and is_in_view(holder) and self._ui.drags.activate(holder):
            return True
        if _offer_key(holder, control, is_repeat):
            return True
        if control in DIRECTIONS:
            self._step(holder, *DIRECTIONS[control])
            return True
        if activates:
            if is_in_view(holder):
                holder._set_state_("_pressed_", True)
                holder._activate_()
            else:
                reveal(holder)
            return True
        return control in PAGE_KEYS and self._focus.page(holder, control)

    def _step(self, holder: Widget, right: int, down: int) -> None:
        if down and scroll_towards(holder, down):
            return
        if (right or is_in_view(holder)) and holder._step_(right, down):
            reveal(holder)
        else:
            self._focus.move(holder, right, down)

    def _back(self, holder: Widget | None) -> bool:
        return any(self._back_in(scene, holder) for scene in self._ui.scenes)

    def _back_in(self, scene: Scene, holder: Widget | None) -> bool:
        ui = self._ui
        listened = [
            widget
            for widget in ui.widgets[scene]
            if isinstance(signal := vars(widget).get("back"), Signal) and signal.has_listeners
            if ui.is_live(widget) and not widget._is_disabled_
        ]
        nearest = next((node for node in lineage(holder) if isinstance(node, Widget) and node in listened), None)
        if widget := nearest or frontmost(listened):
            widget._play_sound_("back")
            widget.back.emit()
            return True
        if holder is not None and holder.scene is scene and not self._focus.in_menu:
            holder.unfocus()
            return True
        return False


def _offer_key(holder: Widget, control: str, is_repeat: bool) -> bool:
    """Say whether the widget took the key. If so, scroll to where the key had its effect."""
    if is_taken := holder._key_(control, is_repeat):
        reveal(holder)
    return is_taken
