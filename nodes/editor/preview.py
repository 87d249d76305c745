"""The nodes that a text makes, in a scene that is shown and never played."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from nodes.core import lifecycle
from nodes.core.context import GameContext
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneStack
from nodes.core.state import begin_preview
from nodes.editor.structure import makes_a_node
from nodes.scene_files.baselines import without_trace
from nodes.scene_files.building import SceneBuilder
from nodes.scene_files.document import parsed, plain, within
from nodes.scene_files.packed_scene import PackedScene
from reactor import is_destroyed, muted

Layers = Callable[[], Sequence[str]]


def as_scene(root: Node, layers: Layers) -> Scene:
    """The root if it is a scene, and otherwise a scene that holds it."""
    if isinstance(root, Scene):
        return root
    scene = Scene()
    scene.layers = layers()
    scene.add(root)
    return scene


def packed(source: str, file: Path) -> PackedScene:
    return PackedScene(parsed(plain(source), file), file.name)


class Preview:
    """The nodes are made by the loader itself, so a text that gives a preview also loads in the game."""

    def __init__(self, game: GameContext, source: str, file: Path, layers: Layers) -> None:
        self.packed = packed(source, file)
        self.tables = self.packed.scope.document.tables
        builder = SceneBuilder(self.packed)
        with without_trace(), within(file):
            self.root = builder.build()
            self.scene = as_scene(self.root, layers)
            try:
                begin_preview(self.scene, game)
                for listener in game.services[SceneStack].listeners:  # which lays the widgets out
                    listener.before_drawing()
            except BaseException:
                self.close()
                raise
        self.nodes = {path: node for path, node in builder.nodes.items() if not is_destroyed(node)}
        self.paths = {node: path for path, node in self.nodes.items()}
        self.taken = set(builder.nodes)
        """The paths that no new node can have."""

    def close(self) -> None:
        with muted():
            lifecycle.destroy(self.scene)

    def is_own(self, node: Node) -> bool:
        """Whether the file makes the node, and not an instance or a constructor."""
        return makes_a_node(self.table_of(node))

    def table_of(self, node: Node) -> dict[str, Any]:
        return self.tables.get(self.paths.get(node, ""), {})

    def takes_arguments(self, node: Node) -> bool:
        """Whether this file or an instance's calls the node's constructor."""
        entry = self.packed.entries.get(self.paths.get(node, ""))
        return entry is not None and entry.source.value is not None

    def written(self, node: Node, key: str) -> Any:
        """What this file or an instance's gives for a key, with shared values spelt out, or None."""
        entry = self.packed.entries.get(self.paths.get(node, ""))
        given = None if entry is None else entry.afterwards.get(key) or entry.values.get(key)
        return None if given is None else _spelt_out(given.value, given.scope.document.shared)


def _spelt_out(value: Any, shared: dict[str, Any]) -> Any:
    if isinstance(value, dict):
        table = shared[value["shared"]] if value.keys() == {"shared"} else value
        return {key: _spelt_out(item, shared) for key, item in table.items()}
    return [_spelt_out(item, shared) for item in value] if isinstance(value, list) else value
