"""The selected node of a file: its name, its properties, its constructor's arguments and its connections."""

import functools
import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from slimgui import imgui

from nodes.core.node import Node
from nodes.core.properties import properties_of
from nodes.editor import commands
from nodes.editor.state import EditorState
from nodes.inspector import style
from nodes.inspector.panels.properties import PropertiesPanel, groups_of
from nodes.scene_files.baselines import arguments_of
from nodes.scene_files.document import ROOT
from nodes.scene_files.property_table import AnyProperty, adapt
from nodes.scene_files.schema import NodeSchema, schema_of

MOST_TARGETS = 200


class FileNodePanel(PropertiesPanel):
    """A command makes the nodes anew, so it waits until the panel has been laid out."""

    _state: EditorState
    _beside_name = 14
    wants_name = wants_type = False
    _name = _search = ""
    _command: Callable[[], None] | None = None

    def show(self) -> None:
        super().show()
        self.wants_name = False
        command, self._command = self._command, None
        if command is not None:
            with self._state.reporting():
                command()

    def _heading(self, node: Node) -> None:
        state, table = self._state, self._state.preview.table_of(node)
        kind = style.fitting(table.get("instance") or type(node).__name__, imgui.get_content_region_avail()[0] / 2)
        imgui.begin_disabled(not state.preview.is_own(node))
        if self.wants_name:
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-imgui.calc_text_size(kind)[0] - 21 * style.unit())
        changed, name = imgui.input_text("##name", style.printable(node.name), imgui.InputTextFlags.AUTO_SELECT_ALL)
        self._name = name if changed else self._name
        if imgui.is_item_deactivated_after_edit() and self._name != node.name:
            self._command = partial(commands.rename, state, node, self._name)
        imgui.same_line()
        self.wants_type |= style.button(f"{kind}###type", "Change its type")
        imgui.end_disabled()

    def _contents(self, node: Node) -> None:
        if node not in self._state.preview.paths:
            style.wrapped(style.FAINT, "Code makes this node once the file has been loaded, so no file can change it.")
            return
        arguments = _arguments(schema_of(node)) if self._state.preview.takes_arguments(node) else []
        kept = schema_of(node).properties_of(node)
        for title, group in groups_of(node, (each for each in arguments if each.name not in kept)).items():
            self._group(node, title, (each for each in group if each.name != "name"))  # which the heading has
        style.heading("Signals")
        for signal in schema_of(node).signals_of(node):
            self._signal(node, signal)

    def _can_edit(self, each: AnyProperty) -> bool:
        node = self._state.selected
        takes = node is not None and self._state.preview.takes_arguments(node)
        return each.fixed is None or (node is not None and takes and each.name in schema_of(node).arguments)

    def _after_name(self, node: Node, each: AnyProperty, right: float) -> None:
        state, clip = self._state, self._state.clip
        if state.is_edited(node, each.name) and imgui.begin_popup_context_item(each.name):
            if imgui.menu_item("Reset to the default")[0]:
                self._command = partial(commands.reset, state, node, each.name)
            imgui.end_popup()
        if clip.player in (None, node) or each.fixed is not None or each.name not in properties_of(type(node)):
            return
        size = imgui.get_frame_height()
        imgui.same_line(right - size * 0.8)
        if imgui.invisible_button(f"key {each.name}", (size * 0.7, size)):
            self._command = partial(clip.set_key, node, each.name)
        imgui.set_item_tooltip(f"Set a key at {clip.time:g} s")
        has_track = clip.track_of(node, each.name) is not None
        color = style.TEXT if imgui.is_item_hovered() else style.GOLD if has_track else style.FAINT
        x, y = imgui.get_item_rect_min()
        imgui.get_window_draw_list().add_ngon_filled((x + size * 0.35, y + size / 2), size / 5, style.u32(color), 4)

    def _signal(self, node: Node, signal: str) -> None:
        state, targets = self._state, commands.targets_of(self._state, node, signal)
        column = self._column()
        imgui.align_text_to_frame_padding()
        imgui.text_colored(style.GOLD if targets else style.TEXT, style.fitting(signal, column))
        imgui.same_line(column + 10 * style.unit())
        imgui.set_next_item_width(-1)
        if imgui.begin_combo(f"##{signal}", ", ".join(targets) or "not connected", imgui.ComboFlags.HEIGHT_LARGE):
            self._search = style.search_box("targets", "Find", "" if imgui.is_window_appearing() else self._search)
            found = (target for target in _targets(state) if style.matches(self._search, target))
            for target in dict.fromkeys([*targets, *itertools.islice(found, MOST_TARGETS)]):
                if imgui.selectable(target, target in targets)[0]:
                    toggled = [each for each in (*targets, target) if (each in targets) != (each == target)]
                    self._command = partial(commands.connect, state, node, signal, toggled)
            imgui.end_combo()


def _targets(state: EditorState) -> Iterator[str]:
    for path, node in state.preview.nodes.items():
        yield from (name if path == ROOT else f"{path}.{name}" for name in reversed(schema_of(node).connectable))


@functools.lru_cache(maxsize=256)
def _arguments(schema: NodeSchema) -> list[AnyProperty]:
    """The constructor's parameters that are not properties, such as a joint's bodies."""

    def read(name: str, node: Node) -> Any:
        return arguments_of(node).get(name, schema.parameters.defaults.get(name))

    names = [name for name in schema.parameters.named if name in schema.arguments and name != "children"]
    listed = {*schema.properties, *properties_of(schema.cls)}
    table = [
        adapt(schema.cls, each, schema.arguments[each], partial(read, each)) for each in names if each not in listed
    ]
    for each in table:
        each.fixed = "it is an argument of the constructor"
    return table
