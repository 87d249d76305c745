"""Paths such as `/Level/Enemy[2]/Sprite`. Siblings that share a name are told apart by their place among them."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from nodes.core.lifecycle import lineage
from reactor import did_you_mean

if TYPE_CHECKING:
    from nodes.core.node import Node

_NUMBERED = re.compile(r"(.*)\[([2-9]|[1-9][0-9]{1,8})\]", re.DOTALL)


def path_of(node: "Node") -> str:
    return "".join(f"/{step_to(member)}" for member in reversed(list(lineage(node))))


def follow(node: "Node", path: str) -> "Node":
    steps = [step for step in path.split("/") if step not in ("", ".")]
    if path.startswith("/"):
        *_, node = lineage(node)
        if steps and (first := steps.pop(0)) != node.name:
            raise _missing(path, node, first, [node.name])
    for step in steps:
        found = node._parent_ if step == ".." else _child_at(node, step)
        if found is None:
            raise _missing(path, node, step, dict.fromkeys(child.name for child in node._children_))
        node = found
    return node


def _child_at(parent: "Node", step: str) -> "Node | None":
    """The index is made anew when it fails, since a subclass's own `name` can change without a word."""
    if parent._child_index_ is not None and (found := _look_up(parent._child_index_, step)) is not None:
        return found
    parent._child_index_ = {}
    for child in parent._children_:
        parent._child_index_.setdefault(child.name, {})[child] = None
    return _look_up(parent._child_index_, step)


def _look_up(index: "dict[str, dict[Node, None]]", step: str) -> "Node | None":
    name, place = step, 1
    if step not in index and (numbered := _NUMBERED.fullmatch(step)):
        name, place = numbered[1], int(numbered[2])
    found = next(itertools.islice(index.get(name, ()), place - 1, None), None)
    return found if found is not None and found.name == name else None


def _missing(path: str, node: "Node", step: str, names: Iterable[str]) -> LookupError:
    return LookupError(f'no node "{path}": {path_of(node)} has no "{step}"{did_you_mean(step, names)}')


def children_by_step(parent: "Node") -> "dict[str, Node]":
    counts: Counter[str] = Counter()
    steps = {}
    for child in parent._children_:
        counts[child.name] += 1
        steps[child.name if counts[child.name] == 1 else f"{child.name}[{counts[child.name]}]"] = child
    return steps


def step_to(node: "Node") -> str:
    name, place = node.name, 1
    for sibling in () if node._parent_ is None or node._gone_ else node._parent_._children_:
        if sibling is node:
            return name if place == 1 else f"{name}[{place}]"
        place += sibling.name == name
    return name
