"""The icons of keys and buttons in markup, and the labels that follow the bindings."""

from collections.abc import Callable, Mapping

from nodes.core.asset import Asset, image_source, loaded
from nodes.core.context import GameContext
from nodes.core.markup_tags import Binding
from nodes.core.node import Node
from reactor import AssetPath, is_destroyed
from reactor.input.actions import Actions
from reactor.input.controls import PAD_CONTROLS, control_name
from render import Image
from render.text import Cap
from render.text.icons import Side

_WAYS: tuple[Side, ...] = ("left", "right", "up", "down")
_HANDS = {"left": "L", "right": "R"}
_WHOLES = {"pad.left_stick": Cap("stick", "L"), "pad.right_stick": Cap("stick", "R"), "pad.dpad": Cap("cross")}
"""What has an icon, although only its directions can be bound."""
_WHOLE_OF: dict[frozenset[str | None], str] = {
    frozenset(start + way for way in _WAYS): whole
    for start, whole in zip(("pad.left_stick_", "pad.right_stick_", "pad."), _WHOLES, strict=True)
}
_LEGENDS = {
    "escape": "Esc",
    "delete": "Del",
    "insert": "Ins",
    "page_up": "PgUp",
    "page_down": "PgDn",
    **{f"left_{key}": legend for key, legend in (("shift", "Shift"), ("control", "Ctrl"), ("alt", "Alt"))},
    **{f"right_{key}": legend for key, legend in (("shift", "R Shift"), ("control", "R Ctrl"), ("alt", "R Alt"))},
}
_TOUCH = {"touch.tap": Cap("round", "Tap"), "touch.stick": Cap("round", "Stick")}
_CAPS = {
    **_WHOLES,
    **_TOUCH,
    **{key: Cap("key", legend) for key, legend in _LEGENDS.items()},
    **{way: Cap("key", side=way) for way in _WAYS},
    **{f"pad.{way}": Cap("cross", side=way) for way in _WAYS},
    **{f"pad.{name}": Cap("round", name.title()) for name in ("a", "b", "x", "y", "back", "start", "guide")},
    **{f"pad.{hand}_stick_{way}": Cap("stick", letter, way) for hand, letter in _HANDS.items() for way in _WAYS},
    **{f"pad.{hand}_thumb": Cap("round", f"{letter}3") for hand, letter in _HANDS.items()},
    **{f"pad.{hand}_bumper": Cap("bumper", f"{letter}B") for hand, letter in _HANDS.items()},
    **{f"pad.{hand}_trigger": Cap("trigger", f"{letter}T") for hand, letter in _HANDS.items()},
    "mouse.left": Cap("mouse", side="left"),
    "mouse.right": Cap("mouse", side="right"),
    "mouse.middle": Cap("mouse", side="middle"),
    "mouse.back": Cap("mouse", side="down"),
    "mouse.forward": Cap("mouse", side="up"),
}
_UNBOUND = Cap("key", "?")


def button_cap(name: str) -> Cap:
    """The icon of an on-screen button that shows an action's name, or the sign of that name."""
    way = next((way for way in _WAYS if way == name), None)
    return Cap("round", "" if way else "II" if name == "pause" else name.replace("_", " ").capitalize(), way)


def set_control_icons(images: Mapping[str, AssetPath | Image]) -> None:
    """Show these images for those controls in all markup, as in `{"pad.a": "cross.png"}`, until the next call.

    The other controls get the engine's icons. Call it in a running game.
    """
    if not isinstance(images, Mapping):
        raise TypeError(f'the icons are a dictionary such as {{"pad.a": "cross.png"}}, not {images!r}')
    Node().game.services[ControlIcons].replace(images)


class ControlIcons:
    """Chooses the icons of a run, and tells the nodes that show some when another choice may be right."""

    def __init__(self, game: GameContext) -> None:
        self._input, self._owner = game.input, game.runtime.owner
        self._images: dict[str, Asset[Image] | Image] = {}
        self._followers: dict[Node, Callable[[], None]] = {}
        self._watched: set[Actions] = set()
        self._on_screen: dict[Node, Callable[[], dict[str, Cap]]] = {}
        self._input.touch.active_changed.connect(self._changed, owner=self._owner)
        self._input.device_changed.connect(self._changed, owner=self._owner)
        self._input.keyboard.layout_changed.connect(self._changed, owner=self._owner)

    def replace(self, images: Mapping[str, AssetPath | Image]) -> None:
        self._images = {_checked(control): image_source(image) for control, image in images.items()}
        self._changed()

    def set_on_screen(self, control: Node, caps: Callable[[], dict[str, Cap]] | None) -> None:
        """Take note of an on-screen control, whose `caps` gives its actions with their icons. None is for its end."""
        self._on_screen.pop(control, None)
        if caps is not None:
            self._on_screen[control] = caps
        if self._input.touch.active:
            self._changed()

    def icons(self, shown: Binding | str) -> list[Image | Cap]:
        """What stands for a control by its name, or for actions as they are bound now."""
        controls: list[str | None] = [_checked(shown)] if isinstance(shown, str) else self._controls(shown)
        if self._input.touch.active and not isinstance(shown, str) and shown.device is None and not shown.player:
            return self._touch_icons(shown.actions)
        whole = _WHOLE_OF.get(frozenset(controls))
        return [self._icon(control) for control in ([whole] if whole else controls)]

    def follow(self, node: Node, changed: Callable[[], None]) -> None:
        """Call `changed` whenever icons may have changed, even while the node is paused."""
        if node not in self._followers and not is_destroyed(node):
            self._followers[node] = changed
            node.destroyed.connect(lambda: self._followers.pop(node), owner=node)

    def _touch_icons(self, actions: tuple[str, ...]) -> list[Image | Cap]:
        """Each action's on-screen control, or else a tap, or else the button that it would have. Never a key."""
        shown = {action: cap for caps in self._on_screen.values() for action, cap in caps().items()}
        if len(actions) == 4 and all(
            shown[each].shape == "stick" if each in shown else each in _WAYS for each in actions
        ):
            return [self._icon("touch.stick")]
        return [
            shown.get(each)
            or (self._icon("touch.tap") if "mouse.left" in self._input[each].controls else button_cap(each))
            for each in actions
        ]

    def _icon(self, control: str | None) -> Image | Cap:
        if control is None:
            return _UNBOUND
        if control in self._images:
            return loaded(self._images[control])
        return _CAPS.get(control) or Cap("key", self._input.label(control).replace("Keypad", "Num"))

    def _controls(self, binding: Binding) -> list[str | None]:
        """Each action's first control on the device in use, or else its first on any."""
        names, number, device = binding
        player = None if number is None else self._input.player(number)
        actions = player or self._input
        if actions not in self._watched:
            self._watched.add(actions)
            actions.rebound.connect(self._changed, owner=self._owner)
        on_pad = (device or self._input.device) == "pad" if device or not player else player.pad.connected
        bound = [actions[name].controls for name in names]
        return [min(controls, key=lambda each: (each in PAD_CONTROLS) != on_pad, default=None) for controls in bound]

    def _changed(self, _: object = None) -> None:
        for changed in list(self._followers.values()):
            changed()


def _checked(control: str) -> str:
    return control if control in _WHOLES or control in _TOUCH else control_name(control)
