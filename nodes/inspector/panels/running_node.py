"""The selected node of a running game: its scripts, its properties and its state."""

from typing import Any

from slimgui import imgui

from nodes.core.node import Node
from nodes.core.state import parent_angle, parent_transform
from nodes.inspector import style
from nodes.inspector.moving import assembly, move, origin_of
from nodes.inspector.names import counted, path_label
from nodes.inspector.panels.properties import STATE, PropertiesPanel, groups_of, state_of
from nodes.inspector.panels.scripts import CARD_LINES, card
from nodes.inspector.state import InspectorState
from nodes.scene_files.document import SceneFileError
from nodes.scene_files.property_table import AnyProperty
from nodes.scene_files.scenes import destination, save_scene
from reactor import introspection

MOST_SCRIPTS = 8


class RunningNodePanel(PropertiesPanel):
    _state: InspectorState
    _file_name = ""

    def _contents(self, node: Node) -> None:
        state = self._state
        if state.lock:
            style.wrapped(style.GOLD, state.lock)
        for index, script in enumerate(introspection.scripts_of(node)[:MOST_SCRIPTS]):
            if card(state, style.ListRow(index, CARD_LINES * style.line_height()), script, with_node=False):
                state.script, state.wanted_tab = script, "Scripts"
        for title, group in (groups_of(node) | {STATE: list(state_of(node))}).items():
            if group:
                self._group(node, title, group)

    def _change(self, node: Node, each: AnyProperty, value: Any, *, keep: bool) -> None:
        """The joints hold already, so a new position or rotation of a body has to take them along."""
        state = self._state
        if each.name not in ("position", "rotation") or assembly([node]) == [node]:
            super()._change(node, each, value, keep=keep)
        elif each.name == "position":
            (x, y), (old_x, old_y) = value, state.value(node, each)
            move(state, [node], parent_transform(node).direction((x - old_x, y - old_y)))
        else:
            move(state, [node], (0, 0), (value - state.value(node, each)) * parent_angle(node)[1], origin_of(node))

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


def _exists(name: str) -> bool:
    try:
        return destination(name).exists()
    except OSError:  # such as a name that is too long, which saving will report
        return False
