"""The selected node's properties."""

from collections.abc import Iterable, Iterator
from typing import Any

from slimgui import imgui

from nodes.core import registry
from nodes.core.construction import file_keys_of
from nodes.core.node import Node
from nodes.core.properties import is_the_engines, properties_of
from nodes.core.state import readings_of
from nodes.inspector import style
from nodes.inspector.editing import EditingState
from nodes.inspector.names import brief, path_label
from nodes.inspector.panels.editors import UNCHANGED, ValueEditors
from nodes.scene_files.property_table import AnyProperty, adapt
from nodes.scene_files.schema import schema_of
from reactor import Signal, is_destroyed

_FIRST = ("position", "rotation", "scale", "opacity", "tint", "flash_amount", "flash_color", "z", "visible", "enabled")
STATE = "State, which is not saved"


class PropertiesPanel:
    """The inspector and the editor each add a heading, and their own rows."""

    _beside_name = 0
    """The room that `_after_name` needs, in the units of `style.unit`."""

    def __init__(self, state: EditingState) -> None:
        self._state = state
        self._editors = ValueEditors(state)

    def show(self) -> None:
        state, node = self._state, self._state.selected
        if node is None or is_destroyed(node):
            advice = "Select a node in the tree, or in the picture."
            style.wrapped(style.FAINT, advice if node is None else f"{path_label(node)} has been destroyed.")
            return
        imgui.push_id(str(hash(state.key_of(node))))
        self._heading(node)
        imgui.begin_child("properties", child_flags=imgui.ChildFlags.ALWAYS_USE_WINDOW_PADDING)
        self._contents(node)
        imgui.end_child()
        imgui.pop_id()

    def _heading(self, node: Node) -> None:
        raise NotImplementedError

    def _contents(self, node: Node) -> None:
        raise NotImplementedError

    def _after_name(self, node: Node, each: AnyProperty, right: float) -> None:
        """The property's name is the last item, and its column ends at `right`."""

    def _can_edit(self, each: AnyProperty) -> bool:
        return each.fixed is None

    def _column(self) -> float:
        return imgui.get_content_region_avail()[0] * 0.38 + self._beside_name * style.unit()

    def _group(self, node: Node, title: str, properties: Iterable[AnyProperty]) -> None:
        state = self._state
        style.heading(title)
        column = self._column()
        for each in properties:
            if not imgui.is_rect_visible((1, imgui.get_frame_height())):
                imgui.dummy((1, imgui.get_frame_height()))
                continue
            imgui.align_text_to_frame_padding()
            color = style.GOLD if state.is_edited(node, each.name) else style.TEXT
            imgui.text_colored(color, style.fitting(each.name, column - (4 + self._beside_name) * style.unit()))
            if each.doc and imgui.is_item_hovered():
                style.tooltip(each.doc)
            self._after_name(node, each, column + 10 * style.unit())
            imgui.same_line(column + 10 * style.unit())
            try:
                value = state.value(node, each)
            except Exception as error:
                imgui.text_colored(style.FAINT, f"<{type(error).__name__}>")
                continue
            is_opaque = title == STATE and each.given_type is Any and not isinstance(value, int | float | str)
            if is_opaque or not self._can_edit(each):
                self._read_only(value)
                continue
            imgui.begin_disabled(bool(state.lock))
            imgui.set_next_item_width(-1)
            new = self._editors.show(node, each, value)
            imgui.end_disabled()
            if new is not UNCHANGED:
                self._change(node, each, new, keep=title != STATE)

    def _change(self, node: Node, each: AnyProperty, value: Any, *, keep: bool) -> None:
        self._state.change(node, each, value, keep=keep)

    def _read_only(self, value: object) -> None:
        text = style.fitting(brief(value), imgui.get_content_region_avail()[0])
        imgui.text_colored(style.BLUE if isinstance(value, Node) else style.FAINT, text)
        if isinstance(value, Node) and imgui.is_item_hovered():
            self._state.hovered = value
            if imgui.is_item_clicked():
                self._state.select(value)


def groups_of(node: Node, more: Iterable[AnyProperty] = ()) -> dict[str, list[AnyProperty]]:
    """What is listed under each title: a game's own classes, the usual properties, and then the engine's classes."""
    cls, properties = type(node), _properties_of(node) | {each.name: each for each in more}
    hidden = {*_FIRST, *(key.name for key in file_keys_of(cls) if not key.inspected)}
    own: dict[str, list[AnyProperty]] = {}
    engines = {"Node": [properties[name] for name in _FIRST if name in properties]}
    parameters = schema_of(node).parameters  # whose order starts with what matters most, such as a body's shape
    order = {name: index for index, name in enumerate(parameters.kinds | parameters.options)}
    for each in sorted(properties.values(), key=lambda each: (-len(each.owner.__mro__), order.get(each.name, 999))):
        if each.saved and each.name not in hidden:
            (engines if is_the_engines(each.owner) else own).setdefault(_title(cls, each.owner), []).append(each)
    return own | engines


def _properties_of(node: Node) -> dict[str, AnyProperty]:
    fixed = {name: each for name, each in properties_of(type(node)).items() if each.fixed is not None}
    return schema_of(node).properties_of(node) | fixed


def state_of(node: Node) -> Iterator[AnyProperty]:
    """A game's unsaved properties and plain attributes, and the read-only properties that the engine offers."""
    properties = _properties_of(node)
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
