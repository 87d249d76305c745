"""An editor for a value: a box, a drag, a colour or a choice, and for all else its text as a scene file has it."""

import enum
import math
import tomllib
import types
from typing import Any

from pyglm import glm
from slimgui import imgui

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
_FINE = ("rotation", "scale", "opacity", "zoom", "volume", "pan", "pitch", "parallax", "pivot", "friction")
_LONGEST = 400
_SWITCHES = (None, True, False)
_EXACT = imgui.SliderFlags.NO_ROUND_TO_FORMAT


class ValueEditors:
    def __init__(self, state: InspectorState) -> None:
        self._state = state
        self._typed = ""

    def show(self, node: Node, name: str, each: AnyProperty, value: Any) -> Any:
        """Returns the value that the maker has given, or `UNCHANGED`."""
        label, choices = f"##{name}", choices_of(each.given_type)
        if value is None and name in ("mass", "inertia", "restitution"):  # which the world has worked out
            value = getattr(node, name)
        if set(choices) == {bool, types.NoneType}:
            changed, index = imgui.combo(label, 0 if value is None else 2 - bool(value), [NONE, "true", "false"])
            return _SWITCHES[index] if changed else UNCHANGED
        if isinstance(value, bool):
            changed, value = imgui.checkbox(label, value)
            return value if changed else UNCHANGED
        words = [word for choice in choices for word in names_in(choice)] or names_in(type(value))
        if words and (value is None or isinstance(value, str | enum.Enum)):
            return _choose(label, value, words, types.NoneType in choices)
        if (
            isinstance(value, int)
            and (each.given_type is Any or (int in choices and float not in choices))
            and abs(value) < 2**31
        ):
            changed, value = imgui.drag_int(label, value, 0.2)
            return value if changed else UNCHANGED
        if isinstance(value, int | float) and math.isfinite(value):
            return _drag(label, name, value)
        if (
            _is_numbers(value)
            and len(value) in (3, 4)
            and any(word in name for word in ("color", "tint", "background"))
        ):
            return _color(label, value)
        if _is_numbers(value) and len(value) == 2:
            return _pair(label, name, value)
        if isinstance(value, str) and "\n" not in value:
            return self._text(label, value)
        return self._as_in_a_file(node, label, each, value)

    def _text(self, label: str, text: str, hint: str = "") -> Any:
        """It counts once the typing ends."""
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
            self._state.say(f"{label[2:]}: {error}", is_error=True)
            return UNCHANGED


def _nothing_shared(name: str) -> None:
    raise LookupError("only a file has shared values")


def _is_numbers(value: Any) -> bool:
    is_number = (isinstance(part, int | float) and math.isfinite(part) for part in value) if _is_array(value) else ()
    return _is_array(value) and len(value) <= 4 and all(is_number)


def _is_array(value: Any) -> bool:
    return isinstance(value, tuple | list | glm.dvec2)


def _choose(label: str, value: Any, words: list[str], may_be_none: bool) -> Any:
    words = [*words, NONE] if may_be_none and NONE not in words else words
    present = NONE if value is None else value.name.lower() if isinstance(value, enum.Enum) else value
    changed, index = imgui.combo(label, words.index(present) if present in words else -1, words)
    if not changed:
        return UNCHANGED
    if may_be_none and words[index] == NONE:
        return None
    return fitted(words[index], type(value)) if isinstance(value, enum.Enum) else words[index]


def _drag(label: str, name: str, value: float) -> Any:
    is_fine = name in _FINE or (abs(value) < 3 and name not in ("position", "velocity", "z", "gravity", "force"))
    changed, value = imgui.drag_float(label, value, 0.01 if is_fine else 0.5, format="%.6g", flags=_EXACT)
    return float(f"{value:.6g}") if changed else UNCHANGED  # Dear ImGui has only single precision


def _pair(label: str, name: str, value: Any) -> Any:
    gap, parts, changed = imgui.get_style().item_inner_spacing[0], list(value), False
    width = (imgui.get_content_region_avail()[0] - gap) / 2
    for index in range(2):
        if index:
            imgui.same_line(0, gap)
        imgui.set_next_item_width(width)
        if (new := _drag(f"{label}{index}", name, parts[index])) is not UNCHANGED:
            parts[index], changed = new, True
    return tuple(parts) if changed else UNCHANGED


def _color(label: str, value: Any) -> Any:
    edit: Any = imgui.color_edit3 if len(value) == 3 else imgui.color_edit4
    changed, parts = edit(label, tuple(value), imgui.ColorEditFlags.DISPLAY_HEX | imgui.ColorEditFlags.NO_OPTIONS)
    return tuple(round(min(max(part, 0), 1), 3) for part in parts) if changed else UNCHANGED
