"""The selected node's scripts, properties and attributes."""

from typing import Any

from slimgui import imgui

from nodes.core.node import Node
from nodes.inspector import look
from nodes.inspector.desk import Desk
from nodes.inspector.names import brief, counted, trail
from nodes.inspector.panels.fields import UNCHANGED, Fields
from nodes.inspector.panels.scripts import CARD_LINES, card
from nodes.scene_files.document import SceneFileError
from nodes.scene_files.scenes import destination, save_scene
from nodes.scene_files.schema import Property, attribute, schema_of
from reactor import Signal, introspection, is_destroyed

_FIRST = ("position", "rotation", "scale", "opacity", "tint", "z", "visible", "enabled")
_TOO_LONG = ("figures", "tiles")
_READINGS = ("shape", "asleep", "on_floor", "holding", "playing", "count")
MOST_SCRIPTS = 8


class Properties:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._fields = Fields(desk)
        self._file_name = ""

    def show(self) -> None:
        desk, node = self._desk, self._desk.selected
        if node is None or is_destroyed(node):
            gone = f"{trail(node)} has been destroyed." if node else "Select a node here, or in the picture with Pick."
            look.wrapped(look.FAINT, gone)
            return
        self._heading(node)
        imgui.begin_child("properties", child_flags=imgui.ChildFlags.ALWAYS_USE_WINDOW_PADDING)
        imgui.push_id(str(id(node)))
        if desk.edits.lock:
            look.wrapped(look.GOLD, desk.edits.lock)
        for index, script in enumerate(introspection.scripts_of(node)[:MOST_SCRIPTS]):
            if card(desk, look.Row(index, CARD_LINES * look.line_height()), script, with_node=False):
                desk.script, desk.wanted_tab = script, "Scripts"
        properties = schema_of(node).properties_of(node)
        groups: dict[str, dict[str, Property]] = {"Node": {name: properties[name] for name in _FIRST}}
        for name, each in sorted(properties.items(), key=lambda item: -len(item[1].home.__mro__)):
            if each.saved and name not in _FIRST and name not in _TOO_LONG:
                title = "More" if each.home is Node else _public(type(node), each.home)
                groups.setdefault(title, {})[name] = each
        for title, group in groups.items():
            self._group(node, title, group, keep=True)
        own = {name: value for name, value in vars(node).items() if name[0] != "_" and name not in properties}
        plain = {name: attribute(name, Any, Node) for name, value in own.items() if not isinstance(value, Signal)}
        for name in _READINGS:
            if name not in properties and getattr(getattr(type(node), name, None), "fget", None) is not None:
                plain |= {name: attribute(name, None, Node)} if _is_the_engines(node, name) else {}
        self._group(node, "State, which is not saved", plain, keep=False)
        imgui.pop_id()
        imgui.end_child()

    def _heading(self, node: Node) -> None:
        width = imgui.get_content_region_avail()[0] - imgui.calc_text_size("Save as…")[0] - 26 * look.unit()
        imgui.align_text_to_frame_padding()
        imgui.text_colored(look.GOLD, look.fitting(trail(node), width))
        imgui.same_line(width + 12 * look.unit())
        if imgui.button("Save as…"):
            self._file_name = look.printable(f"{node.name.lower()}.toml")
            imgui.open_popup("save as")
        imgui.set_item_tooltip("Write this node and all below it to a scene file, as they are now")
        if imgui.begin_popup("save as"):
            imgui.set_next_item_width(240 * look.unit())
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
            self._desk.say(str(error) if isinstance(error, SceneFileError) else repr(error), is_error=True)
        else:
            without = f", without the {counted(len(left_out), 'node')} that its scripts make" if left_out else ""
            self._desk.say(f"Saved {destination(self._file_name)}{without}")

    def _group(self, node: Node, title: str, properties: dict[str, Property], *, keep: bool) -> None:
        if not properties:
            return
        desk = self._desk
        imgui.push_style_color(imgui.Col.TEXT, look.BLUE)
        imgui.separator_text(title)
        imgui.pop_style_color()
        column = imgui.get_content_region_avail()[0] * 0.38
        for name, each in properties.items():
            if not imgui.is_rect_visible((1, imgui.get_frame_height())):
                imgui.dummy((1, imgui.get_frame_height()))
                continue
            imgui.align_text_to_frame_padding()
            color = look.GOLD if desk.edits.is_edited(node, name) else look.TEXT
            imgui.text_colored(color, look.fitting(name, column - 4 * look.unit()))
            imgui.same_line(column + 10 * look.unit())
            try:
                value = each.get(node)
            except Exception as error:
                imgui.text_colored(look.FAINT, f"<{type(error).__name__}>")
                continue
            if not keep and (each.kind is None or not isinstance(value, bool | int | float | str)):
                self._reading(value)
                continue
            imgui.begin_disabled(bool(desk.edits.lock))
            imgui.set_next_item_width(-1)
            new = self._fields.show(node, name, each, value)
            imgui.end_disabled()
            if new is not UNCHANGED:
                desk.change(node, name, each, new, keep=keep)

    def _reading(self, value: object) -> None:
        text = look.fitting(brief(value), imgui.get_content_region_avail()[0])
        imgui.text_colored(look.BLUE if isinstance(value, Node) else look.FAINT, text)
        if isinstance(value, Node) and imgui.is_item_hovered():
            self._desk.hovered = value
            if imgui.is_item_clicked():
                self._desk.select(value)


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
