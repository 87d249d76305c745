"""The selected node's scripts, properties and attributes."""

from collections.abc import Iterable, Iterator
from typing import Any

from slimgui import imgui

from nodes.core import registry
from nodes.core.construction import file_keys_of
from nodes.core.node import Node
from nodes.core.properties import is_the_engines, properties_of
from nodes.core.state import readings_of
from nodes.inspector import style
from nodes.inspector.names import brief, counted, path_label
from nodes.inspector.panels.editors import UNCHANGED, ValueEditors
from nodes.inspector.panels.scripts import CARD_LINES, card
from nodes.inspector.state import InspectorState
from nodes.scene_files.document import SceneFileError
from nodes.scene_files.property_table import AnyProperty, adapt
from nodes.scene_files.scenes import destination, save_scene
from nodes.scene_files.schema import schema_of
from reactor import Signal, introspection, is_destroyed

_FIRST = ("position", "rotation", "scale", "opacity", "tint", "flash_amount", "flash_color", "z", "visible", "enabled")
_STATE = "State, which is not saved"
MOST_SCRIPTS = 8


class PropertiesPanel:
    def __init__(self, state: InspectorState) -> None:
        self._state = state
        self._editors = ValueEditors(state)
        self._file_name = ""

    def show(self) -> None:
        state, node = self._state, self._state.selected
        if node is None or is_destroyed(node):
            advice = "Select a node here, or in the picture with Pick."
            style.wrapped(style.FAINT, advice if node is None else f"{path_label(node)} has been destroyed.")
            return
        self._heading(node)
        imgui.begin_child("properties", child_flags=imgui.ChildFlags.ALWAYS_USE_WINDOW_PADDING)
        imgui.push_id(str(id(node)))
        if state.edits.lock:
            style.wrapped(style.GOLD, state.edits.lock)
        for index, script in enumerate(introspection.scripts_of(node)[:MOST_SCRIPTS]):
            if card(state, style.ListRow(index, CARD_LINES * style.line_height()), script, with_node=False):
                state.script, state.wanted_tab = script, "Scripts"
        for title, group in groups_of(node).items():
            self._group(node, title, group)
        imgui.pop_id()
        imgui.end_child()

    def _heading(self, node: Node) -> None:
        width = imgui.get_content_region_avail()[0] - imgui.calc_text_size("Save as…")[0] - 26 * style.unit()
        imgui.align_text_to_frame_padding()
        imgui.text_colored(style.GOLD, style.fitting(path_label(node), width))
        imgui.same_line(width + 12 * style.unit())
        if imgui.button("Save as…"):
            self._file_name = style.printable(f"{node.name.lower()}.toml")
            imgui.open_popup("save as")
        imgui.set_item_tooltip("Write this node and all below it to a scene file, as they are now")
        if imgui.begin_popup("save as"):
            imgui.set_next_item_width(240 * style.unit())
            self._file_name = imgui.input_text("##file", self._file_name)[1]
            is_entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.KEY_ENTER)
            imgui.same_line()
            exists = bool(self._file_name) and _exists(self._file_name)
            if (imgui.button("Replace" if exists else "Save") or (is_entered and not exists)) and self._file_name:
                self._save(node)
                imgui.close_current_popup()
            imgui.end_popup()

    def _save(self, node: Node) -> None:
        try:
            left_out = save_scene(node, self._file_name)
        except Exception as error:  # a constructor of the game's may raise anything
            self._state.say(str(error) if isinstance(error, SceneFileError) else repr(error), is_error=True)
        else:
            without = f", without the {counted(len(left_out), 'node')} that its scripts make" if left_out else ""
            self._state.say(f"Saved {destination(self._file_name)}{without}")

    def _group(self, node: Node, title: str, properties: Iterable[AnyProperty]) -> None:
        state = self._state
        imgui.push_style_color(imgui.Col.TEXT, style.BLUE)
        imgui.separator_text(title)
        imgui.pop_style_color()
        column = imgui.get_content_region_avail()[0] * 0.38
        for each in properties:
            if not imgui.is_rect_visible((1, imgui.get_frame_height())):
                imgui.dummy((1, imgui.get_frame_height()))
                continue
            imgui.align_text_to_frame_padding()
            color = style.GOLD if state.edits.is_edited(node, each.name) else style.TEXT
            imgui.text_colored(color, style.fitting(each.name, column - 4 * style.unit()))
            if each.doc and imgui.is_item_hovered():
                style.tooltip(each.doc)
            imgui.same_line(column + 10 * style.unit())
            try:
                value = each.value_to_save(node)
            except Exception as error:
                imgui.text_colored(style.FAINT, f"<{type(error).__name__}>")
                continue
            is_opaque = title == _STATE and each.given_type is Any and not isinstance(value, int | float | str)
            if each.fixed is not None or is_opaque:
                self._read_only(value)
                continue
            imgui.begin_disabled(bool(state.edits.lock))
            imgui.set_next_item_width(-1)
            new = self._editors.show(node, each, value)
            imgui.end_disabled()
            if new is not UNCHANGED:
                state.change(node, each, new, keep=title != _STATE)

    def _read_only(self, value: object) -> None:
        text = style.fitting(brief(value), imgui.get_content_region_avail()[0])
        imgui.text_colored(style.BLUE if isinstance(value, Node) else style.FAINT, text)
        if isinstance(value, Node) and imgui.is_item_hovered():
            self._state.hovered = value
            if imgui.is_item_clicked():
                self._state.select(value)


def groups_of(node: Node) -> dict[str, list[AnyProperty]]:
    """What the panel lists under each title: the usual properties, each class's from the node's own up, and state."""
    cls = type(node)
    fixed = {name: each for name, each in properties_of(cls).items() if each.fixed is not None}
    properties = schema_of(node).properties_of(node) | fixed
    hidden = {*_FIRST, *(key.name for key in file_keys_of(cls) if not key.inspected)}
    groups = {"Node": [properties[name] for name in _FIRST if name in properties]}
    for each in sorted(properties.values(), key=lambda each: -len(each.owner.__mro__)):
        if each.saved and each.name not in hidden:
            groups.setdefault(_title(cls, each.owner), []).append(each)
    state = list(_state_of(node, properties))
    return groups | ({_STATE: state} if state else {})


def _state_of(node: Node, properties: dict[str, AnyProperty]) -> Iterator[AnyProperty]:
    """A game's unsaved properties and plain attributes, and the read-only properties that the engine offers."""
    yield from (each for each in properties.values() if not each.saved and not is_the_engines(each.owner))
    for name, value in vars(node).items():
        if name[0] != "_" and name not in properties and not isinstance(value, Signal):
            yield adapt(Node, name, Any)
    for name in readings_of(type(node)):
        reading = adapt(Node, name, Any)
        reading.fixed = "it is only to be read"
        yield reading


def _title(cls: type, owner: type) -> str:
    """The first class from `owner` down that a user knows, since the engine's classes are built of private bases."""
    if issubclass(Node, owner):
        return "More"
    heirs = (base for base in reversed(cls.__mro__) if issubclass(base, owner))
    return next((base for base in heirs if registry.name_of(base) or not is_the_engines(base)), cls).__name__


def _exists(name: str) -> bool:
    try:
        return destination(name).exists()
    except OSError:  # such as a name that is too long, which saving will report
        return False
