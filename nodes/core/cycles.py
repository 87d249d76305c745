"""Freeing destroyed nodes by reference counting, so that they leave no work for the garbage collector.

A destroyed subtree still answers `parent`, `children` and its own attributes, and so is full of reference cycles. Once
nothing outside it refers to it, no code can tell if those are cut. That is found out as the collector would, by trial
deletion: every reference to every node has to come from the subtree, or from an object that only the subtree holds.
"""

import gc
import sys
import weakref
from collections import deque
from typing import TYPE_CHECKING

from reactor import Connection

if TYPE_CHECKING:
    from nodes.core.context import GameContext
    from nodes.core.node import Node

DELAYS = (0.05, 0.25, 2.0)
"""The game seconds to wait before each try. A subtree that is still held after the last is left to the collector.

The physics world holds a destroyed body for two ticks, so an earlier try would be wasted.
"""
LEAST_BATCH = 32
"""How many subtrees are tried after each frame, or a sixteenth of those waiting if that is more."""
_PROBE = [object()]
_IN_A_LIST = sys.getrefcount(_PROBE[0])
"""What `getrefcount` says of an item that nothing but its list holds."""


class CycleBreaker:
    """A run's service. It holds the destroyed subtrees weakly, so one with no cycles is freed without it."""

    def __init__(self, game: "GameContext") -> None:
        self._runtime, self._loop = game.runtime, game.runtime.loop
        self._queues: list[deque[tuple[float, weakref.ref[Node]]]] = [deque() for _ in DELAYS]
        self._connection: Connection | None = None

    def add(self, root: "Node") -> None:
        self._queues[0].append((self._loop.now + DELAYS[0], weakref.ref(root)))
        if self._connection is None:
            self._connection = self._runtime.between_frames.connect(self._try_due, owner=self._runtime.owner)

    def _try_due(self) -> None:
        now = self._loop.now
        for tries, queue in enumerate(self._queues):
            if not queue or queue[0][0] > now:
                continue
            for _ in range(max(LEAST_BATCH, len(queue) // 16)):
                if not queue or queue[0][0] > now:
                    break
                root = queue.popleft()[1]
                if not _free(root) and tries + 1 < len(DELAYS):
                    self._queues[tries + 1].append((now + DELAYS[tries + 1], root))
        if self._connection is not None and not any(self._queues):
            self._connection.disconnect()
            self._connection = None


def _free(root: "weakref.ref[Node]") -> bool:
    """Empty the subtree's nodes unless something else holds one of them. Return whether the subtree is gone."""
    if root() is None:
        return True
    nodes = _subtree(root)
    if not _is_unreachable(nodes):
        return False
    for node in nodes:
        vars(node).clear()
    return True


def _subtree(root: "weakref.ref[Node]") -> "list[Node]":
    nodes = [node for node in (root(),) if node is not None]
    for node in nodes:
        nodes += node._children_
    return nodes


def _is_unreachable(nodes: "list[Node]") -> bool:
    if any(map(_has_finalizer, nodes)) or any(map(_has_weak_callback, nodes)):
        return False
    unproven = set(map(id, nodes))
    found = dict.fromkeys(unproven, 1)  # by id, the references that are accounted for: at first those from `nodes`
    # No variable may hold an object, as that would count as a reference. Each entry here stands for one that was found.
    pending = deque(filter(gc.is_tracked, gc.get_referents(*nodes)))
    while pending and unproven:
        key = id(pending[0])
        found[key] = count = found.get(key, 0) + 1
        if sys.getrefcount(pending[0]) - _IN_A_LIST == count:
            if key in unproven:
                unproven.remove(key)
            elif not _has_finalizer(pending[0]):
                pending += filter(gc.is_tracked, gc.get_referents(pending[0]))
        pending.popleft()
    return not unproven


def _has_finalizer(holder: object) -> bool:
    """Whether freeing it runs code, as a generator's `finally`. That would find the nodes that it holds emptied."""
    return hasattr(type(holder), "__del__")


def _has_weak_callback(node: "Node") -> bool:
    """The collector clears all weak references before any callback runs. Here one could reach an emptied node."""
    return any(type(each) is not weakref.ref or each.__callback__ is not None for each in weakref.getweakrefs(node))
