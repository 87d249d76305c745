"""What a save keeps of a tree, and the roster by which a node has the same path in every run."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.paths import children_by_step
from reactor.saves.values import Encoded

VERSION = 1
ROOT = "."

_ROSTER = "_roster_"


@dataclass
class TreeState:
    """What `capture_state` gives, for a save to hold. The default is a tree that has never been played.

    A node goes by the path that it had at the first `restore_state`. One that came later has a number, as in `+1`.
    """

    values: dict[str, dict[str, Encoded]] = field(default_factory=dict)
    """The marked attributes of each marked node that is there, in tree order."""
    destroyed: list[str] = field(default_factory=list)
    spawned: dict[str, str] = field(default_factory=dict)
    """The registered name of the class of each node that came later."""
    parents: dict[str, str] = field(default_factory=dict)
    """The parent of each node that came later or has moved."""
    version: int = VERSION


class Roster:
    """The nodes with which a tree began. Their present paths would not do: `Coin[3]` is `Coin[2]` once a coin goes."""

    def __init__(self, root: Node) -> None:
        self.nodes = by_path(root, ROOT)
        self.paths = {node: path for path, node in self.nodes.items()}
        self.parents = {node: node.parent for node in self.paths}
        for outer in filter(None, map(roster_of, lineage(root))):
            outer._give_up(self.paths)
        setattr(root, _ROSTER, self)

    def _give_up(self, nodes: Iterable[Node]) -> None:
        """A node is on one roster only, whichever of two trees was restored first."""
        for node in nodes:
            if node in self.paths:
                del self.nodes[self.paths.pop(node)], self.parents[node]


def roster_of(node: Node) -> Roster | None:
    return vars(node).get(_ROSTER)


def by_path(root: Node, path: str) -> dict[str, Node]:
    """A node and all below it, in tree order."""
    nodes = {path: root}
    for step, child in own_children(root).items():
        nodes |= by_path(child, joined(path, step))
    return nodes


def own_children(node: Node) -> dict[str, Node]:
    """By their steps. A child that has a roster of its own, such as a hero who goes from room to room, is left out."""
    return {step: child for step, child in children_by_step(node).items() if roster_of(child) is None}


def joined(path: str, step: str) -> str:
    return step if path == ROOT else f"{path}/{step}"
