"""The editors of values. A value that has none of its own is edited as the text that a scene file would hold."""

import enum
import itertools
import math
import re
import tomllib
import types
from collections.abc import Callable
from typing import Any

from pyglm import glm
from slimgui import imgui

from nodes.core.colors import Color
from nodes.core.construction import Unsavable
from nodes.core.lifecycle import lineage, walk
from nodes.core.node import Node
from nodes.inspector import style
from nodes.inspector.editing import EditingState
from nodes.inspector.names import brief
from nodes.inspector.shapes import PLAIN_SHAPES, extent_of, shape_table
from nodes.scene_files import writing
from nodes.scene_files.coercion import choices_of, fitted, names_in
from nodes.scene_files.encoding import ValueEncoder
from nodes.scene_files.property_table import AnyProperty
from physics import Shape

UNCHANGED = object()
NONE = "none"
_LONGEST = 400
_MOST_CHOICES = 200
_EXACT = imgui.SliderFlags.NO_ROUND_TO_FORMAT


class ValueEditors:
    def __init__(self, state: EditingState) -> None:
        self._state = state
        self._typed = self._search = ""

    def show(self, node: Node, each: AnyProperty, value: Any) -> Any:
        """Show the editor that suits the property's type and value. Return the user's new value, or `UNCHANGED`."""
        if value is None and float in choices_of(each.given_type):
            value = getattr(node, each.name, None)  # the engine may have worked a default out, as it does a mass
        if each.hint != "angle":
            return self._editor(node, each, value)
        new = self._editor(node, each, _converted(value, lambda angle: round(math.degrees(angle), 9)))
        return _converted(new, math.radians)

    def _editor(self, node: Node, each: AnyProperty, value: Any) -> Any:
        label, choices = f"##{each.name}", choices_of(each.given_type)
        if isinstance(value, Shape) or (value is None and Shape in choices):
            self._shape(node, each, value, types.NoneType in choices)
            return UNCHANGED
        kinds = tuple(choice for choice in choices if isinstance(choice, type) and issubclass(choice, Node))
        if kinds and (value is None or isinstance(value, Node)):
            return self._node(node, label, value, kinds, types.NoneType in choices)
        if set(choices) == {bool, types.NoneType}:
            changed, index = imgui.combo(label, 0 if value is None else 2 - bool(value), [NONE, "true", "false"])
            return (None, True, False)[index] if changed else UNCHANGED
        if isinstance(value, bool):
            changed, value = imgui.checkbox(label, value)
            return value if changed else UNCHANGED
        words = [word for choice in choices for word in names_in(choice)] or names_in(type(value))
        if words and (value is None or isinstance(value, str | enum.Enum)):
            return _choose(label, value, words, types.NoneType in choices)
        is_whole = each.hint is None and (each.given_type is Any or (int in choices and float not in choices))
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

    def _shape(self, node: Node, each: AnyProperty, value: Shape | None, may_be_none: bool) -> None:
        """A choice of kinds, with the shape's numbers below it. Its points have handles in the picture."""
        state, left = self._state, imgui.get_cursor_pos_x()
        table: dict[str, Any] = {"type": NONE} if value is None else state.written(node, each)
        if (kind := _choose(f"##{each.name}", table["type"], [*PLAIN_SHAPES], may_be_none, table["type"])) is None:
            state.change(node, each, None)
        elif kind is not UNCHANGED and kind != table["type"]:
            size = (2 * state.grid, 2 * state.grid) if value is None else extent_of(value)
            state.change_as_written(node, each, shape_table(kind, *size))
        for key, number in table.items():
            if _is_number(number) and not isinstance(number, bool) and key != "rotation":
                imgui.set_cursor_pos_x(left)
                imgui.set_next_item_width(-1)
                changed, new = imgui.drag_float(f"##{each.name}.{key}", number, 0.5, format=f"{key} %.6g", flags=_EXACT)
                if changed:
                    state.change_as_written(node, each, table | {key: float(f"{new:.6g}")})

    def _node(self, node: Node, label: str, value: Node | None, kinds: tuple[type, ...], may_be_none: bool) -> Any:
        state, chosen = self._state, UNCHANGED
        if imgui.begin_combo(label, NONE if value is None else style.printable(state.reference_to(value))):
            self._search = style.search_box("nodes", "Find", "" if imgui.is_window_appearing() else self._search)
            if may_be_none and imgui.selectable(NONE)[0]:
                chosen = None
            *_, root = lineage(node)
            fitting = (each for each in walk(root) if isinstance(each, kinds) and each is not node)
            found = (each for each in fitting if style.matches(self._search, each.name))
            for other in itertools.islice(found, _MOST_CHOICES):
                if (path := state.reference_to(other)) and imgui.selectable(style.printable(path), other is value)[0]:
                    chosen = other
            imgui.end_combo()
        return chosen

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
            encoder = ValueEncoder(self._state.reference_to)
            text = "" if value is None else writing.inline(encoder.encoded(value, each.given_type))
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
            return self._state.decoded(node, each, raw)
        except Exception as error:
            self._state.say(f"{each.name}: {error}", is_error=True)
            return UNCHANGED


def _converted(value: Any, convert: Callable[[float], float]) -> Any:
    if isinstance(value, tuple | list | glm.dvec2):
        return tuple(_converted(part, convert) for part in value)
    return convert(value) if _is_number(value) else value


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def _choose(label: str, value: Any, words: list[str], may_be_none: bool, *others: str) -> Any:
    words = list(dict.fromkeys([*words, *others, *[NONE] * may_be_none]))
    present = NONE if value is None else value.name.lower() if isinstance(value, enum.Enum) else value
    changed, index = imgui.combo(label, words.index(present) if present in words else -1, words)
    if not changed:
        return UNCHANGED
    if may_be_none and words[index] == NONE:
        return None
    return fitted(words[index], type(value)) if isinstance(value, enum.Enum) else words[index]


def _drag(label: str, each: AnyProperty, value: float) -> Any:
    """Factors and small numbers move by hundredths, and angles, places and layers by halves."""
    default = each.default[0] if isinstance(each.default, tuple | glm.dvec2) and len(each.default) else each.default
    is_a_factor = _is_number(default) and 0 < default <= 1
    is_a_place = each.name == "z" or (default == 0 and not _is_number(each.default))
    is_an_angle = each.hint == "angle"
    speed = 0.01 if not is_an_angle and (is_a_factor or (abs(value) < 3 and not is_a_place)) else 0.5
    changed, value = imgui.drag_float(label, value, speed, format="%.6g" + "°" * is_an_angle, flags=_EXACT)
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
