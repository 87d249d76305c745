"""The selected node's scripts, properties and attributes."""

from typing import Any

from slimgui import imgui

from nodes.core.node import Node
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

_FIRST = ("position", "rotation", "scale", "opacity", "tint", "z", "visible", "enabled")
_TOO_LONG = ("figures", "tiles")
_READINGS = ("shape", "asleep", "on_floor", "holding", "playing", "count")
MOST_SCRIPTS = 8


class PropertiesPanel:
    def __init__(self, state: InspectorState) -> None:
        self._state = state
        self._editors = ValueEditors(state)
        self._file_name = ""

    def show(self) -> None:
        state, node = self._state, self._state.selected
        if node is None or is_destroyed(node):
            gone = (
                f"{path_label(node)} has been destroyed."
                if node
                else "Select a node here, or in the picture with Pick."
            )
            style.wrapped(style.FAINT, gone)
            return
        self._heading(node)
        imgui.begin_child("properties", child_flags=imgui.ChildFlags.ALWAYS_USE_WINDOW_PADDING)
        imgui.push_id(str(id(node)))
        if state.edits.lock:
            style.wrapped(style.GOLD, state.edits.lock)
        for index, script in enumerate(introspection.scripts_of(node)[:MOST_SCRIPTS]):
            if card(state, style.ListRow(index, CARD_LINES * style.line_height()), script, with_node=False):
                state.script, state.wanted_tab = script, "Scripts"
        properties = schema_of(node).properties_of(node)
        groups: dict[str, dict[str, AnyProperty]] = {"Node": {name: properties[name] for name in _FIRST}}
        for name, each in sorted(properties.items(), key=lambda item: -len(item[1].owner.__mro__)):
            if each.saved and name not in _FIRST and name not in _TOO_LONG:
                title = "More" if each.owner is Node else _public(type(node), each.owner)
                groups.setdefault(title, {})[name] = each
        for title, group in groups.items():
            self._group(node, title, group, keep=True)
        own = {name: value for name, value in vars(node).items() if name[0] != "_" and name not in properties}
        plain = {name: adapt(Node, name, Any) for name, value in own.items() if not isinstance(value, Signal)}
        for name in _READINGS:
            if name not in properties and getattr(getattr(type(node), name, None), "fget", None) is not None:
                plain |= {name: adapt(Node, name, None)} if _is_the_engines(node, name) else {}
        self._group(node, "State, which is not saved", plain, keep=False)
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

    def _group(self, node: Node, title: str, properties: dict[str, AnyProperty], *, keep: bool) -> None:
        if not properties:
            return
        state = self._state
        imgui.push_style_color(imgui.Col.TEXT, style.BLUE)
        imgui.separator_text(title)
        imgui.pop_style_color()
        column = imgui.get_content_region_avail()[0] * 0.38
        for name, each in properties.items():
            if not imgui.is_rect_visible((1, imgui.get_frame_height())):
                imgui.dummy((1, imgui.get_frame_height()))
                continue
            imgui.align_text_to_frame_padding()
            color = style.GOLD if state.edits.is_edited(node, name) else style.TEXT
            imgui.text_colored(color, style.fitting(name, column - 4 * style.unit()))
            imgui.same_line(column + 10 * style.unit())
            try:
                value = each.value_to_save(node)
            except Exception as error:
                imgui.text_colored(style.FAINT, f"<{type(error).__name__}>")
                continue
            if not keep and (each.given_type is None or not isinstance(value, bool | int | float | str)):
                self._reading(value)
                continue
            imgui.begin_disabled(bool(state.edits.lock))
            imgui.set_next_item_width(-1)
            new = self._editors.show(node, name, each, value)
            imgui.end_disabled()
            if new is not UNCHANGED:
                state.change(node, name, each, new, keep=keep)

    def _reading(self, value: object) -> None:
        text = style.fitting(brief(value), imgui.get_content_region_avail()[0])
        imgui.text_colored(style.BLUE if isinstance(value, Node) else style.FAINT, text)
        if isinstance(value, Node) and imgui.is_item_hovered():
            self._state.hovered = value
            if imgui.is_item_clicked():
                self._state.select(value)


def _exists(name: str) -> bool:
    try:
        return destination(name).exists()
    except OSError:  # such as a name that is too long, which saving will report
        return False


def _public(cls: type, home: type) -> str:
    """The engine's classes are made of layers that a maker has never heard of."""
    import nodes

    for ancestor in reversed(cls.__mro__[: cls.__mro__.index(home) + 1]):
        if not ancestor.__module__.startswith("nodes.") or ancestor.__name__ in (*nodes.__all__, *nodes.ui.__all__):
            return ancestor.__name__
    return cls.__name__


def _is_the_engines(node: Node, name: str) -> bool:
    """A game's own property is not read unasked, since that might change something."""
    return bool(getattr(type(node), name).fget.__module__.startswith("nodes."))
