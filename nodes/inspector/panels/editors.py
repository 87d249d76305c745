"""The editors of values. A value that has none of its own is edited as the text that a scene file would hold."""

import enum
import math
import re
import tomllib
import types
from typing import Any

from pyglm import glm
from slimgui import imgui

from nodes.core.colors import Color
from nodes.core.construction import Unsavable
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.inspector import style
from nodes.inspector.names import brief
from nodes.inspector.state import InspectorState
from nodes.scene_files import writing
from nodes.scene_files.coercion import choices_of, fitted, names_in
from nodes.scene_files.decoding import Resolver, decoded
from nodes.scene_files.encoding import ValueEncoder
from nodes.scene_files.property_table import AnyProperty

UNCHANGED = object()
NONE = "none"
_LONGEST = 400
_EXACT = imgui.SliderFlags.NO_ROUND_TO_FORMAT


class ValueEditors:
    def __init__(self, state: InspectorState) -> None:
        self._state = state
        self._typed = ""

    def show(self, node: Node, each: AnyProperty, value: Any) -> Any:
        """Show the editor that suits the property's type and value. Return the user's new value, or `UNCHANGED`."""
        label, choices = f"##{each.name}", choices_of(each.given_type)
        if value is None and float in choices:  # the engine may have worked a default out, as it does a body's mass
            value = getattr(node, each.name)
        if set(choices) == {bool, types.NoneType}:
            changed, index = imgui.combo(label, 0 if value is None else 2 - bool(value), [NONE, "true", "false"])
            return (None, True, False)[index] if changed else UNCHANGED
        if isinstance(value, bool):
            changed, value = imgui.checkbox(label, value)
            return value if changed else UNCHANGED
        words = [word for choice in choices for word in names_in(choice)] or names_in(type(value))
        if words and (value is None or isinstance(value, str | enum.Enum)):
            return _choose(label, value, words, types.NoneType in choices)
        is_whole = each.given_type is Any or (int in choices and float not in choices)
        if isinstance(value, int) and is_whole and abs(value) < 2**31:
            changed, value = imgui.drag_int(label, value, 0.2)
            return value if changed else UNCHANGED
        if _is_number(value):
            return _drag(label, each, value)
        is_numbers = isinstance(value, tuple | list | glm.dvec2) and len(value) <= 4 and all(map(_is_number, value))
        # A game's attribute may be a colour whose annotation does not say so.
        is_color = any(choice is Color for choice in choices) or re.search("color|tint|background", each.name)
        if is_numbers and len(value) > 2 and is_color:
            return _color(label, value)
        if is_numbers and len(value) == 2:
            return _pair(label, each, value)
        if isinstance(value, str) and "\n" not in value:
            return self._text(label, value)
        return self._as_in_a_file(node, label, each, value)

    def _text(self, label: str, text: str, hint: str = "") -> Any:
        """A box of text, whose new value counts once the typing ends."""
        changed, typed = imgui.input_text_with_hint(
            label, hint, style.printable(text), imgui.InputTextFlags.AUTO_SELECT_ALL
        )
        if changed:
            self._typed = typed
        return self._typed if imgui.is_item_deactivated_after_edit() and self._typed != text else UNCHANGED

    def _as_in_a_file(self, node: Node, label: str, each: AnyProperty, value: Any) -> Any:
        try:
            if len(getattr(value, "shape", ())) > 1 and len(value) > 16:
                raise Unsavable
            text = "" if value is None else writing.inline(ValueEncoder(path_of).encoded(value, each.given_type))
        except (Unsavable, TypeError, RecursionError):
            text = None
        if text is None or len(text) > _LONGEST:
            imgui.text_colored(style.FAINT, style.fitting(brief(value), imgui.get_content_region_avail()[0]))
            return UNCHANGED
        if (typed := self._text(label, text, NONE)) is UNCHANGED:
            return UNCHANGED
        try:
            if typed.strip().lower() in ("", NONE):
                return fitted(None, each.given_type)
            try:
                raw = tomllib.loads(f"value = {typed}")["value"]
            except tomllib.TOMLDecodeError:
                raw = typed  # a word, or the name of a file, without its quotes
            return fitted(decoded(raw, Resolver(node.find, _nothing_shared)), each.given_type)
        except Exception as error:
            self._state.say(f"{each.name}: {error}", is_error=True)
            return UNCHANGED


def _nothing_shared(name: str) -> None:
    raise LookupError("only a file has shared values")


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def _choose(label: str, value: Any, words: list[str], may_be_none: bool) -> Any:
    words = [*words, NONE] if may_be_none and NONE not in words else words
    present = NONE if value is None else value.name.lower() if isinstance(value, enum.Enum) else value
    changed, index = imgui.combo(label, words.index(present) if present in words else -1, words)
    if not changed:
        return UNCHANGED
    if may_be_none and words[index] == NONE:
        return None
    return fitted(words[index], type(value)) if isinstance(value, enum.Enum) else words[index]


def _drag(label: str, each: AnyProperty, value: float) -> Any:
    """Angles, factors and small numbers move by hundredths, and places and layers by halves."""
    default = each.default[0] if isinstance(each.default, tuple | glm.dvec2) and len(each.default) else each.default
    is_a_factor = _is_number(default) and 0 < default <= 1
    is_a_place = each.name == "z" or (default == 0 and not _is_number(each.default))
    is_fine = each.name == "rotation" or is_a_factor or (abs(value) < 3 and not is_a_place)
    changed, value = imgui.drag_float(label, value, 0.01 if is_fine else 0.5, format="%.6g", flags=_EXACT)
    return float(f"{value:.6g}") if changed else UNCHANGED  # Dear ImGui has only single precision


def _pair(label: str, each: AnyProperty, value: Any) -> Any:
    gap, parts, changed = imgui.get_style().item_inner_spacing[0], list(value), False
    width = (imgui.get_content_region_avail()[0] - gap) / 2
    for index in range(2):
        if index:
            imgui.same_line(0, gap)
        imgui.set_next_item_width(width)
        if (new := _drag(f"{label}{index}", each, parts[index])) is not UNCHANGED:
            parts[index], changed = new, True
    return tuple(parts) if changed else UNCHANGED


def _color(label: str, value: Any) -> Any:
    edit: Any = imgui.color_edit3 if len(value) == 3 else imgui.color_edit4
    changed, parts = edit(label, tuple(value), imgui.ColorEditFlags.DISPLAY_HEX | imgui.ColorEditFlags.NO_OPTIONS)
    return tuple(round(min(max(part, 0), 1), 3) for part in parts) if changed else UNCHANGED
