"""Giving a tree the state that was captured from one like it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from nodes.core import lifecycle
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.core.registry import type_named
from nodes.persistence.capturing import parameters_of
from nodes.persistence.marks import annotation_of, is_marked, marks_of
from nodes.persistence.tree_state import ROOT, VERSION, Roster, TreeState, by_path, roster_of
from reactor import AssetError, SaveError, did_you_mean, is_destroyed
from reactor.saves.values import SaveEncoder

log = logging.getLogger("reactor")


def restore_state(root: Node, state: TreeState | None) -> list[str]:
    """Give a tree that has just been built what `capture_state` took from it, or None for a new game.

    What no longer fits, such as the values of a node that this release lacks, is left out, logged and returned.
    """
    if not isinstance(root, Node) or not isinstance(state, TreeState | None):
        raise TypeError(f"restore_state takes a node, and then a TreeState or None: not {root!r} and {state!r}")
    if state is not None and state.version != VERSION:
        raise SaveError(f"the tree's state has version {state.version}, and this Reactor reads {VERSION}")
    roster = roster_of(root) or Roster(root)
    problems = [] if state is None else _Restoration(roster, state).run()
    for problem in problems:
        log.warning("in the saved state of %s, %s", path_of(root), problem)
    return problems


class _Restoration:
    def __init__(self, roster: Roster, state: TreeState) -> None:
        self._roster, self._state, self._encoder = roster, state, SaveEncoder()
        self._known = dict(roster.nodes)
        self._problems: dict[str, None] = {}

    def run(self) -> list[str]:
        """Values come last, so that they undo what the hooks of new nodes and the listeners of old ones have done."""
        placed: dict[Node, str] = {}
        for path in self._state.values:
            with self._noting(f'"{path}"'):
                placed[self._place(path)] = path
        for path in self._state.destroyed:
            if path != ROOT and (node := self._known.get(path)) is not None and is_marked(node):
                lifecycle.destroy(node)
        for node in by_path(self._known[ROOT], ROOT).values():
            if is_marked(node) and node not in placed and node not in self._roster.paths:
                lifecycle.destroy(node)
        for node, path in placed.items():
            self._set_values(node, path)
        return list(self._problems)

    def _place(self, path: str) -> Node:
        """Find or make the node, and put it under its parent."""
        is_new = path in self._state.spawned and path not in self._known
        parent = self._find(self._state.parents[path]) if path in self._state.parents else None
        node = self._make(path) if is_new and parent is not None else self._find(path)
        if not is_marked(node):
            raise LookupError("the node is no longer persistent")
        parent = parent or self._roster.parents.get(node)
        if path != ROOT and parent is not None and node.parent is not parent:
            lifecycle.move(node, parent, keep_world=False)
        if is_new:
            self._known.update(by_path(node, path))
        return node

    def _find(self, path: str) -> Node:
        if (node := self._known.get(path)) is None:
            raise LookupError(f'there is no "{path}"{did_you_mean(path, self._known)}')
        if is_destroyed(node):
            raise LookupError(f'"{path}" has been destroyed, and only a tree that is built afresh has it')
        return node

    def _make(self, path: str) -> Node:
        cls, values = type_named(name := self._state.spawned[path]), self._state.values[path]
        if cls is None or not issubclass(cls, Node) or not is_marked(cls):
            raise LookupError(f'no class "{name}" is both registered and persistent')
        given = (name for name in parameters_of(cls) if name in values and name in marks_of(cls))
        node: Node = cls(**{name: self._encoder.decode(values[name], annotation_of(cls, name)) for name in given})
        self._set_values(node, path)  # for its hooks to see
        return node

    def _set_values(self, node: Node, path: str) -> None:
        marks = marks_of(node)
        for name, plain in self._state.values[path].items():
            with self._noting(f'the "{name}" of "{path}"'):
                if name not in marks:
                    raise LookupError(f"it is no longer persistent{did_you_mean(name, marks)}")
                annotation = annotation_of(type(node), name)
                if not self._has_already(node, name, plain, annotation):
                    setattr(node, name, self._encoder.decode(plain, annotation))

    def _has_already(self, node: Node, name: str, plain: Any, annotation: Any) -> bool:
        """A fixed property cannot be set even to its own value. `repr` tells 1 from 1.0, and 0.0 from -0.0."""
        try:
            return repr(self._encoder.encode(getattr(node, name), annotation)) == repr(plain)
        except (AttributeError, ValueError):
            return False

    @contextmanager
    def _noting(self, what: str) -> Iterator[None]:
        try:
            yield
        except (AssetError, AttributeError, LookupError, TypeError, ValueError) as error:
            self._problems[f"{what} is left out: {error}"] = None
