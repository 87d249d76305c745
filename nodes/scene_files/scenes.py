"""The functions with which a game loads and saves scene files."""

import itertools
import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, overload

from nodes.core import lifecycle
from nodes.core.construction import belongs_in_file
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.core.scene import Scene
from nodes.core.state import note_making
from nodes.scene_files.building import SceneBuilder
from nodes.scene_files.document import ROOT, SceneFileError, located, parsed, place, read
from nodes.scene_files.packed_scene import PackedScene
from reactor import AssetError, AssetPath, current_runtime, is_destroyed

N = TypeVar("N", bound=Node)
Overrides = Mapping[str, Mapping[str, Any]]


@overload
def load_scene(path: AssetPath, /, *, overrides: Overrides | None = None, **values: Any) -> Node: ...
@overload
def load_scene(path: AssetPath, kind: type[N], /, *, overrides: Overrides | None = None, **values: Any) -> N: ...
def load_scene(
    path: AssetPath, kind: type[Node] = Node, /, *, overrides: Overrides | None = None, **values: Any
) -> Node:
    """Make a new instance of a scene file, and return its root, which is checked to be a `kind`.

    `values` take the place of the root's in the file, and `overrides` of those of the nodes below, by their paths.
    """
    packed = PackedScene(read(located(path)), os.fspath(path))
    for below, table in {**(overrides or {}), **({ROOT: values} if values else {})}.items():
        packed.override(below, table)
    root = SceneBuilder(packed).build()
    if not isinstance(root, kind):
        lifecycle.destroy(root)
        found = f"its root is a {type(root).__name__}, not a {kind.__name__}"
        raise SceneFileError(f"{place(packed.scope.document.file)}: {found}")
    if isinstance(root, Scene):
        note_making(root, partial(load_scene, path, kind, overrides=overrides, **values))
    return root


def apply_scene(node: N, path: AssetPath) -> N:
    """Take `node` as the root of a scene file: change it and what is below it, add the file's nodes, and return it."""
    SceneBuilder(PackedScene(read(located(path)), os.fspath(path))).apply_to(node)
    return node


def save_scene(node: Node, path: AssetPath, *, keep: Iterable[Node] = (), leave_out: Iterable[Node] = ()) -> list[Node]:
    """Write `node` and all below it to a scene file, or raise `SceneFileError` with all that cannot be saved.

    Returns the nodes that are not in the file because the tree's own hooks and scripts made them, and will again.
    Those in `keep` are saved all the same.
    """
    from nodes.scene_files import writing
    from nodes.scene_files.baselines import without_trace
    from nodes.scene_files.saving import SceneSerializer

    if not isinstance(node, Node) or is_destroyed(node):
        raise TypeError(f"save_scene takes a node that has not been destroyed, and then a path: not {node!r}")
    file = destination(path)
    with without_trace():
        kept = {member for each in keep for member in lifecycle.walk(each)}
        over = itertools.filterfalse(belongs_in_file, lifecycle.walk(node))
        serializer = SceneSerializer(node, file, kept, {*leave_out, *over} - {node})
        text = writing.as_text(serializer.tables, serializer.shared)
        try:
            builder = SceneBuilder(PackedScene(parsed(text, file), os.fspath(path)))
            loaded = builder.build()
        except SceneFileError as error:
            raise SceneFileError(f"cannot save {path_of(node)}, because it would not load again: {error}") from None
        if serializer.set_overwritten_keywords(builder.nodes):
            text = writing.as_text(serializer.tables, serializer.shared)
        lifecycle.destroy(loaded)
    writing.replace(file, text)
    return serializer.left_out


def destination(path: AssetPath) -> Path:
    """The file that `load_scene` would read, or else one in the game's folder."""
    runtime = current_runtime()
    if runtime is None:
        return Path(path).resolve()
    try:
        return runtime.assets.find(path).resolve()
    except AssetError:
        return (runtime.game.description.folder / path).resolve()
