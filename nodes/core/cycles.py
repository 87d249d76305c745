"""Freeing destroyed nodes by reference counting, so that they leave no work for the garbage collector.

A destroyed subtree still answers `parent`, `children` and its own attributes, and so is full of reference cycles. Once
nothing outside it refers to it, no code can tell if those are cut. That is found out as the collector would, by trial
deletion: every reference to every node has to come from the subtree, or from an object that only the subtree holds.
"""

import gc
import sys
import weakref
from collections import Counter, deque
from collections.abc import Sequence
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
"""How many subtrees are tried at each move of the clock, or a sixteenth of those waiting if that is more."""


class CycleBreaker:
    """A run's service. It holds the destroyed subtrees weakly, so one with no cycles is freed without it."""

    def __init__(self, game: "GameContext") -> None:
        self._loop, self._owner = game.runtime.loop, game.runtime.owner
        self._queues: list[deque[tuple[float, weakref.ref[Node]]]] = [deque() for _ in DELAYS]
        self._connection: Connection | None = None

    def add(self, root: "Node") -> None:
        self._queues[0].append((self._loop.now + DELAYS[0], weakref.ref(root)))
        if self._connection is None:
            self._connection = self._loop.moved.connect(self._try_due, owner=self._owner)

    def _try_due(self, now: float) -> None:
        for tries, queue in enumerate(self._queues):
            for _ in range(min(len(queue), max(LEAST_BATCH, len(queue) // 16))):
                if queue[0][0] > now:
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
    inner = Counter[int]()  # by id, the references that come from the subtree
    settled = set(map(id, nodes))
    frontier: list[object] = [holder for node in nodes for holder in (vars(node), node._children_)]
    if not all(_held_only_within(frontier, Counter(map(id, frontier)))):
        return False
    settled.update(map(id, frontier))
    while frontier:
        inner.update(map(id, gc.get_referents(*frontier)))
        if all(_held_only_within(nodes, inner)):
            return True
        reached = {id(each): each for each in filter(gc.is_tracked, gc.get_referents(*frontier))}
        frontier = [reached[key] for key in reached if key not in settled and not _has_finalizer(reached[key])]
        del reached
        frontier = [frontier[place] for place, is_own in enumerate(_held_only_within(frontier, inner)) if is_own]
        settled.update(map(id, frontier))
    return False


def _has_finalizer(holder: object) -> bool:
    """Whether freeing it runs code, as a generator's `finally`. That would find the nodes that it holds emptied."""
    return hasattr(type(holder), "__del__")


def _has_weak_callback(node: "Node") -> bool:
    """The collector clears all weak references before any callback runs. Here one could reach an emptied node."""
    return any(type(each) is not weakref.ref or each.__callback__ is not None for each in weakref.getweakrefs(node))


def _held_only_within(objects: Sequence[object], inner: Counter[int]) -> list[bool]:
    """For each of a list's objects, whether `inner` counts all references to it but the list's."""
    (in_a_list,) = map(sys.getrefcount, [object()])
    counts = list(map(sys.getrefcount, objects))
    return [count - in_a_list == inner[key] for count, key in zip(counts, map(id, objects), strict=True)]
