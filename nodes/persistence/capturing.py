"""Reading a tree's marked values."""

import itertools
from inspect import Parameter
from typing import Any

from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.core.registry import name_of
from nodes.core.scene import carried_into
from nodes.core.state import scene_of
from nodes.persistence.marks import annotation_of, is_marked, marks_of
from nodes.persistence.tree_state import ROOT, Roster, TreeState, joined, own_children, roster_of
from reactor import SaveError, did_you_mean, signature_of
from reactor.saves.values import SaveEncoder


def capture_state(root: Node) -> TreeState:
    """Copy the `persistent` values of `root` and all below it, and note which marked nodes have come and gone."""
    if (roster := roster_of(root)) is None:
        raise SaveError(
            f"the state of {path_of(root)} has no beginning to be compared with: call restore_state on it once it has "
            "been built, with None for a new game"
        )
    capture = _Capture(roster, _visitors_of(root))
    capture.visit(root, ROOT, ROOT, is_remade=True)
    capture.state.destroyed = [
        path for path, node in roster.nodes.items() if is_marked(node) and path not in capture.state.values
    ]
    return capture.state


def _visitors_of(root: Node) -> set[Node]:
    """The nodes that have been carried into the root's scene, unless the root has come with them."""
    carried = set() if (scene := scene_of(root)) is None else carried_into(scene)
    return set() if root in carried else carried


def parameters_of(cls: type[Node]) -> dict[str, Parameter]:
    """The constructor's parameters that can be given by name."""
    by_name = Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY
    return {name: each for name, each in signature_of(cls).parameters.items() if each.kind in by_name}


class _Capture:
    def __init__(self, roster: Roster, visitors: set[Node]) -> None:
        self.state, self._visitors = TreeState(), visitors
        self._roster, self._encoder, self._numbers = roster, SaveEncoder(), itertools.count(1)

    def visit(self, node: Node, path: str, parent_path: str, is_remade: bool) -> None:
        """`is_remade` says whether the node's parent will be there when the state is restored."""
        roster, state = self._roster, self.state
        is_new = node not in roster.paths
        is_spawned = is_new and node.parent in roster.paths  # or else it may be a part that its maker makes again
        if is_marked(node):
            if node in self._visitors:
                raise _refusal(
                    node,
                    "it is carried from scene to scene, and this one would take it back to its values of now. "
                    "Call restore_state on the carried node itself, and capture that apart",
                )
            if not is_remade:
                raise _refusal(node, "its parent was added after restore_state. Mark that with @persistent too")
            if is_spawned:
                _check_spawned(node)
                path = joined(parent_path, f"+{next(self._numbers)}")
            state.values[path] = {name: self._encoded(node, name) for name in marks_of(node)}
            if is_new:
                state.spawned[path] = name_of(type(node)) or ""
            if is_new or (path != ROOT and node.parent is not roster.parents[node]):
                state.parents[path] = parent_path
        is_remade = not is_new or is_marked(node) or (is_remade and not is_spawned)
        for step, child in own_children(node).items():
            self.visit(child, roster.paths.get(child) or joined(path, step), path, is_remade)

    def _encoded(self, node: Node, name: str) -> Any:
        if not hasattr(node, name):
            raise _refusal(node, f'it has no "{name}"{did_you_mean(name, dir(node))}')
        try:
            return self._encoder.encode(getattr(node, name), annotation_of(type(node), name))
        except ValueError as error:
            raise _refusal(node, f'its "{name}" cannot be stored: {error}') from None


def _check_spawned(node: Node) -> None:
    cls, why = type(node), "it was added after restore_state, so it has to be made again"
    if name_of(cls) is None or not is_marked(cls):
        raise _refusal(node, f"{why}. Give it a class with both @register and @persistent")
    for name, parameter in parameters_of(cls).items():
        if parameter.default is Parameter.empty and name not in marks_of(cls):
            raise _refusal(node, f'{why}, and its constructor needs "{name}". Mark that too, or give it a default')


def _refusal(node: Node, reason: str) -> SaveError:
    return SaveError(f"cannot capture the state of {path_of(node)}: {reason}")
