"""The editor's commands on the tree. Each is one step to undo, and raises if it cannot be done."""

import math
import os
from collections.abc import Iterable, Sequence
from typing import Any

from nodes.core.affine import Affine, Point
from nodes.core.construction import Table
from nodes.core.drawn import has_picture
from nodes.core.lifecycle import lineage, walk
from nodes.core.node import Node
from nodes.core.properties import properties_of
from nodes.core.state import is_body, joined_to, parent_transform, world_transform
from nodes.editor import structure
from nodes.editor.preview import Preview
from nodes.editor.state import EditorState
from nodes.inspector.shapes import shape_table
from nodes.scene_files.coercion import choices_of
from nodes.scene_files.document import ROOT, name_in, parent_of
from nodes.scene_files.encoding import ValueEncoder
from nodes.scene_files.patching import Patch
from nodes.scene_files.schema import schema_named, schema_of
from physics import Shape
from reactor import Pair, Vector


def add(state: EditorState, table: Table, parent: Node, at: Point | None = None) -> None:
    """Add a node with a `type` or an `instance`. One that shows something goes to the point `at` of the world."""
    name = table["type"].partition(".")[0] if "type" in table else _stem(table["instance"])
    path = structure.free_path(state.path_of(parent), name, state.preview.taken)

    def insert(patch: Patch, preview: Preview) -> list[str]:
        structure.insert(patch, {path: dict(table)})
        return [path]

    def place(patch: Patch, preview: Preview) -> None:
        node = preview.nodes[path]
        is_laid_out = schema_of(node).properties.get("position") is not properties_of(type(node)).get("position")
        if at is not None and not is_laid_out and ("instance" in table or is_a_thing(node)):
            _put(patch, path, node, world_transform(node)._replace(x=at[0], y=at[1]))

    state.edit(f"Add {name}", insert, place)


def is_a_thing(node: Node) -> bool:
    """Whether the node's place means something by itself, as that of a mere group does not."""
    return has_picture(node) or is_body(node) or bool(joined_to(node))


def first_arguments(state: EditorState, kind: str) -> Table:
    """A value for each argument that the type needs, or None where only the user can know. Nodes are the selected."""
    schema, size, offered, arguments = schema_named(kind), round(2 * state.grid), list(state.selection), Table()
    plain: dict[Any, Any] = {Shape: shape_table("Box", size, size), float: size, Pair: [size, size], int: 1}
    for name in schema.parameters.required:
        choices = choices_of(schema.arguments.get(name))
        classes = tuple(each for each in choices if isinstance(each, type) and issubclass(each, Node))
        if (node := next((each for each in offered if isinstance(each, classes)), None)) is not None:
            offered.remove(node)
            arguments[name] = {"node": state.path_of(node)}
        elif type(None) in choices:
            arguments[name] = {"type": "None"}
        else:
            known = (value for each, value in plain.items() if each in choices)
            arguments[name] = None if takes_a_file(kind, name) else next(known, None)
    return arguments


def takes_a_file(kind: str, argument: str) -> bool:
    return os.PathLike[str] in choices_of(schema_named(kind).arguments.get(argument))


def change_type(state: EditorState, node: Node, table: Table) -> None:
    """The node keeps its children, and those of its keys that the new type has."""
    (path,), schema = _own(state, [node], "given another type", root=True), schema_named(table["type"])

    def change(patch: Patch, preview: Preview) -> None:
        known = {*schema.arguments, *schema.properties, "connect", "set"}
        kept = {key: value for key, value in patch.tables[path].items() if key in known}
        patch.tables[path] = table | kept

    state.edit("Change type", change)


def duplicate(state: EditorState, nodes: Iterable[Node]) -> None:
    copies: dict[str, str] = {}
    for path in _own(state, nodes, "duplicated"):
        copies[path] = structure.free_path(parent_of(path), name_in(path), {*state.preview.taken, *copies.values()})

    def copy(patch: Patch, preview: Preview) -> list[str]:
        structure.duplicate(patch, copies)
        return list(copies.values())

    state.edit("Duplicate", copy)


def rename(state: EditorState, node: Node, name: str) -> None:
    (path,) = _own(state, [node], "renamed", root=True)
    to = ROOT if path == ROOT else structure.free_path(parent_of(path), name, state.preview.taken - {path})

    def change(patch: Patch, preview: Preview) -> list[str]:
        patch.set(ROOT, "name", name) if path == ROOT else structure.rename(patch, path, to)
        return [to]

    state.edit("Rename", change)


def reparent(state: EditorState, nodes: Iterable[Node], parent: Node, before: Node | None = None) -> None:
    """Put nodes under a parent, before one of its children or last. They keep their places in the world."""
    paths, above, moved = _own(state, nodes, "moved"), state.path_of(parent), dict[str, str]()
    if any(state.preview.nodes[path] in lineage(parent) for path in paths):
        raise ValueError("a node cannot be put inside itself")
    later = [] if before is None else parent.children[parent.children.index(before) :]
    staying = (state.path_of(each) for each in later if state.preview.is_own(each))
    next_path = next((path for path in staying if path not in paths), None)
    for path in paths:
        taken = {*state.preview.taken, *moved.values()}
        moved[path] = path if parent_of(path) == above else structure.free_path(above, name_in(path), taken)
    places: dict[str, Affine] = {}

    def relocate(patch: Patch, preview: Preview) -> list[str]:
        for path, to in moved.items():
            structure.relocate(patch, path, to, next_path)
        return list(moved.values())

    def keep_places(patch: Patch, preview: Preview) -> None:
        for path, world in places.items():
            _put(patch, path, preview.nodes[path], world)

    with state.at_rest() as rest:
        places |= {to: world_transform(rest.nodes[path]) for path, to in moved.items() if to != path}
        if places and any(0 in tuple(each.scale) for each in lineage(rest.nodes[above])):
            raise ValueError(f"below {parent.name} the scale is 0, so nothing can keep its place there")
    state.edit("Reparent" if places else "Reorder", relocate, keep_places)


def delete(state: EditorState, nodes: Iterable[Node]) -> None:
    paths = [state.path_of(node) for node in _outermost(state, nodes)]
    if ROOT in paths:
        raise ValueError("the root cannot be deleted")

    def remove(patch: Patch, preview: Preview) -> list[str]:
        def needs(path: str, key: str) -> bool:
            return path in preview.nodes and key in schema_of(preview.nodes[path]).parameters.required

        for path in paths:
            if path in patch.tables or not preview.is_own(preview.nodes[path]):
                structure.delete(patch, path, needs)
        return []

    state.edit("Delete", remove)


def reset(state: EditorState, node: Node, name: str) -> None:
    """Take a key out of the file, so that the class or the instance decides its value."""
    path = state.path_of(node)
    state.edit(f"Reset {name}", lambda patch, _: patch.unset(path, name))


def targets_of(state: EditorState, node: Node, signal: str) -> list[str]:
    targets = state.preview.table_of(node).get("connect", {}).get(signal, [])
    return [targets] if isinstance(targets, str) else list(targets)


def connect(state: EditorState, node: Node, signal: str, targets: Sequence[str]) -> None:
    """Give a signal these targets, each written as "Path.method"."""
    path = state.path_of(node)

    def change(patch: Patch, preview: Preview) -> None:
        given = patch.tables.get(path, {}).get("connect", {})
        given |= {signal: targets[0] if len(targets) == 1 else list(targets)}
        given = {name: each for name, each in given.items() if each}
        patch.set(path, "connect", given) if given else patch.unset(path, "connect")

    state.edit(f"Connect {signal}", change)


def _put(patch: Patch, path: str, node: Node, world: Affine) -> None:
    """Write what has to change for the node to have this transform in the world."""
    now, properties, encoder = world_transform(node), schema_of(node).properties, ValueEncoder(str)
    x, y, rotation, *scale = parent_transform(node).values_of(world)
    values: dict[str, Any] = {}
    if math.dist(now[4:], world[4:]) > 1e-9:
        offset = Vector(*properties["position"].value_to_save(node)) - node.position  # a widget's home
        values["position"] = [round(part, 6) for part in offset + Vector(x, y)]
    if math.dist(now[:4], world[:4]) > 1e-9:
        if abs(rotation - node.rotation) > 1e-9:
            values["rotation"] = math.radians(round(math.degrees(rotation), 6))
        if math.dist(scale, (*node.scale,)) > 1e-9:
            values["scale"] = [round(part, 9) for part in scale]
    for name, value in values.items():
        patch.set(path, name, encoder.encoded(value))


def _outermost(state: EditorState, nodes: Iterable[Node]) -> list[Node]:
    """In the tree's order, without those that are below another of them."""
    chosen = set(nodes)
    return [node for node in walk(state.preview.root) if node in chosen and chosen.isdisjoint(lineage(node.parent))]


def _own(state: EditorState, nodes: Iterable[Node], verb: str, *, root: bool = False) -> list[str]:
    for node in (nodes := _outermost(state, nodes)):
        if node is state.preview.root and not root:
            raise ValueError(f"the root cannot be {verb}")
        if not state.preview.is_own(node):
            raise ValueError(f"{node.name} cannot be {verb} here, since an instance or a constructor makes it")
    return list(map(state.path_of, nodes))


def _stem(file: str) -> str:
    """A name for a file's instances, as GoldCoin is for props/gold_coin.toml."""
    words = "".join(each if each.isalnum() else " " for each in file.rpartition("/")[2].rpartition(".")[0]).split()
    return "".join(word[0].upper() + word[1:] for word in words) or "Instance"
