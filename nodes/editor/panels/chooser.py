"""The list from which a new node, or a node's new type, is chosen."""

import inspect
import tomllib
from pathlib import Path
from typing import Any

from slimgui import imgui

from nodes.core.affine import Point
from nodes.core.construction import Table
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.editor import catalog, commands
from nodes.editor.state import EditorState
from nodes.inspector import style
from nodes.inspector.handles import Snapping
from nodes.inspector.moving import origin_of
from nodes.scene_files.coercion import describe
from nodes.scene_files.document import SceneFileError
from nodes.scene_files.schema import schema_named

TITLE, SIZE = "Choose", (520, 440)
_MORE = "more keys"
"""What is asked for when a node does not load with the arguments so far."""


class TypeChooser:
    """It then asks for each argument that the type needs and the editor cannot guess, such as a sprite's image."""

    def __init__(self, state: EditorState) -> None:
        self._state = state
        self._choices: dict[str, tuple[str, Any]] = {}  # by name: a description, and the value that it stands for
        self._table: Table = {}
        self._asked = self._search = self._refusal = ""
        self._index = 0
        self._changes_type = self.wants_focus = False
        self._at: Point = (0, 0)

    def open(self, at: Point, *, changes_type: bool = False) -> None:
        """`at` is the point of the world for a new node that has no place from its parent."""
        state = self._state
        self._at, self._changes_type, self._table = Snapping(state.grid).point(at), changes_type, {}
        takes_scenes = changes_type and state.selected is state.preview.root
        types = {name: cls for name, cls in catalog.node_types().items() if takes_scenes or not issubclass(cls, Scene)}
        files = {} if changes_type else catalog.scene_files(state.game.description.folder, state.source.file)
        choices = {name: ("An instance of this scene file", {"instance": name}) for name in files}
        self._offer("", choices | {name: (_summary(cls), {"type": name}) for name, cls in types.items()})
        imgui.open_popup(TITLE)

    def show(self) -> None:
        unit, (width, height) = style.unit(), imgui.get_io().display_size
        imgui.set_next_window_pos((width / 2, height / 2), pivot=(0.5, 0.5))
        imgui.set_next_window_size((min(width, SIZE[0] * unit), min(height, SIZE[1] * unit)))
        if not imgui.begin_popup(TITLE):
            return
        if self._asked == _MORE:
            style.wrapped(style.RED, self._refusal)
            style.wrapped(style.BLUE, "Type the keys that it lacks, as in: tile_size = 16, z = 1")
        elif self._asked:
            wanted = describe(schema_named(self._table["type"]).arguments[self._asked])
            wanted = "choose a file" if self._choices else f"type {wanted}, as a scene file writes it"
            style.wrapped(style.BLUE, f"{self._table['type']} needs its {self._asked}: {wanted}")
        else:
            style.wrapped(style.BLUE, "Change the type" if self._changes_type else f"Add to {self._parent().name}")
        if self.wants_focus:
            imgui.set_keyboard_focus_here()
        search = style.search_box(f"choice {self._asked}", "Find" * bool(self._choices), self._search)
        self._index, self._search, self.wants_focus = self._index * (search == self._search), search, False
        if (chosen := self._list()) is not None:
            is_over = self._take(chosen)
        else:
            is_over = imgui.is_key_pressed(imgui.Key.KEY_ESCAPE)
        if is_over:
            self.wants_focus = False
            imgui.close_current_popup()
        imgui.end_popup()

    def _list(self) -> Any:
        """Return the value that has been chosen, if any."""
        search, chosen, line = self._search.strip().casefold(), None, style.line_height()
        names = [name for name in self._choices if style.matches(search, name)]
        if search:
            names.sort(key=lambda name: (not name.casefold().startswith(search), len(name)))
        step = imgui.is_key_pressed(imgui.Key.KEY_DOWN_ARROW) - imgui.is_key_pressed(imgui.Key.KEY_UP_ARROW)
        self._index = max(0, min(self._index + step, len(names) - 1))
        imgui.begin_child("choices")
        if step:
            imgui.set_scroll_y(self._index * line - imgui.get_window_height() / 2)
        for index in style.in_view(len(names), line):
            row, (about, value) = style.ListRow(index, line, index == self._index), self._choices[names[index]]
            color = style.BLUE if isinstance(value, dict) and "instance" in value else style.TEXT
            row.write((color, names[index]), (style.FAINT, f"   {about}"))
            chosen = value if row.is_clicked else chosen
        imgui.end_child()
        if imgui.is_key_pressed(imgui.Key.KEY_ENTER) or imgui.is_key_pressed(imgui.Key.KEY_KEYPAD_ENTER):
            self.wants_focus = True
            return self._choices[names[self._index]][1] if names else _typed(self._search) if self._asked else None
        return chosen

    def _offer(self, asked: str, choices: dict[str, tuple[str, Any]]) -> None:
        self._asked, self._choices, self._search, self._index, self.wants_focus = asked, choices, "", 0, True

    def _take(self, chosen: Any) -> bool:
        """Return whether there is nothing more to ask."""
        state = self._state
        with state.reporting():
            if self._asked == _MORE:
                self._table |= more if isinstance(more := _typed(f"{{{self._search}}}"), dict) else {}
            elif self._asked:
                self._table[self._asked] = chosen
            else:
                self._table = chosen | (commands.first_arguments(state, chosen["type"]) if "type" in chosen else {})
            if (missing := next((name for name, value in self._table.items() if value is None), None)) is not None:
                self._offer(missing, self._values_for(missing))
                return False
            state.say("")
            try:
                self._carry_out()
            except SceneFileError as error:
                self._refusal = str(error.__cause__ or error)
                self._offer(_MORE, {})
                return False
        return True

    def _values_for(self, argument: str) -> dict[str, tuple[str, Any]]:
        state, kind = self._state, self._table["type"]
        if commands.takes_a_file(kind, argument):
            names = catalog.asset_files(state.game.description.folder)
            return {name: ("", name) for name in names if Path(name).suffix.lower() != ".toml"}
        if isinstance(wanted := schema_named(kind).arguments[argument], type) and issubclass(wanted, Node):
            raise ValueError(f"{kind} needs a {wanted.__name__} for `{argument}`: select its nodes first, with Shift")
        return {}

    def _parent(self) -> Node:
        """The selected node, or the nearest above all that are selected."""
        state = self._state
        above = (node for node in lineage(state.selected) if node in state.preview.paths)
        return next((node for node in above if all(node in lineage(each) for each in state.selection)), state.roots[0])

    def _carry_out(self) -> None:
        state, parent = self._state, self._parent()
        if self._changes_type:
            commands.change_type(state, parent, self._table)
        elif len(places := list(map(origin_of, state.selection))) > 1:
            x, y = (sum(parts) / len(places) for parts in zip(*places, strict=True))
            commands.add(state, self._table, parent, (x, y))
        else:
            commands.add(state, self._table, parent, None if commands.is_a_thing(parent) else self._at)


def _summary(cls: type) -> str:
    return inspect.cleandoc(cls.__doc__ or "").partition("\n")[0].replace("`", "")


def _typed(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text
