"""A broad phase that keeps boxes in a balanced binary tree of ever larger boxes."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from physics.broad_phase.index import RayTarget, SpatialIndex, crosses
from physics.geometry.ray import Ray


class TreeNode:
    """A leaf, which has a key and no children, or the box round two children."""

    def __init__(self, key: i64) -> None:
        self.key: Final = key
        self.parent: TreeNode | None = None
        self.children: Final[list[TreeNode]] = []
        self.height: i64 = 0
        self.left = 0.0
        self.top = 0.0
        self.right = 0.0
        self.bottom = 0.0

    def refit(self) -> None:
        one, other = self.children[0], self.children[1]
        one.parent = other.parent = self
        self.height = max(one.height, other.height) + 1
        self.left, self.top = min(one.left, other.left), min(one.top, other.top)
        self.right, self.bottom = max(one.right, other.right), max(one.bottom, other.bottom)

    def cost_with(self, leaf: TreeNode) -> float:
        """Half the perimeter that taking in a leaf would add to the tree, at the least."""
        width = max(self.right, leaf.right) - min(self.left, leaf.left)
        height = max(self.bottom, leaf.bottom) - min(self.top, leaf.top)
        return 2.0 * (width + height) - (self.right - self.left + self.bottom - self.top)


class Tree(SpatialIndex):
    """A tree of bounding boxes. It suits long rays through worlds that are mostly empty."""

    def __init__(self) -> None:
        super().__init__()
        self._root: TreeNode | None = None
        self._leaves: Final[dict[int, TreeNode]] = {}

    def move(self, key: i64, left: float, top: float, right: float, bottom: float) -> None:
        self.remove(key)
        self.store(key, left, top, right, bottom)
        leaf = TreeNode(key)
        leaf.left, leaf.top, leaf.right, leaf.bottom = left, top, right, bottom
        self._leaves[key] = leaf
        sibling = self._root
        if sibling is None:
            self._root = leaf
            return
        while sibling.children:
            one, other = sibling.children[0], sibling.children[1]
            sibling = one if one.cost_with(leaf) <= other.cost_with(leaf) else other
        fork = TreeNode(-1)
        self._replace(sibling, fork)
        fork.children.extend([sibling, leaf])
        self._mend(fork)

    def remove(self, key: i64) -> None:
        leaf = self._leaves.pop(key, None)
        if leaf is None:
            return
        super().remove(key)
        fork = leaf.parent
        if fork is None:
            self._root = None
            return
        fork.children.remove(leaf)
        self._replace(fork, fork.children.pop())
        self._mend(fork.parent)

    def search(self, left: float, top: float, right: float, bottom: float) -> i64:
        count: i64 = 0
        waiting = [] if self._root is None else [self._root]
        while waiting:
            branch = waiting.pop()
            if branch.left <= right and branch.right >= left and branch.top <= bottom and branch.bottom >= top:
                if branch.children:
                    waiting.extend(branch.children)
                else:
                    self.found[count] = branch.key
                    count += 1
        return count

    def cast(self, ray: Ray, target: RayTarget) -> None:
        waiting = [] if self._root is None else [self._root]
        while waiting:
            branch = waiting.pop()
            if crosses(ray, branch.left, branch.top, branch.right, branch.bottom):
                if branch.children:
                    waiting.extend(branch.children)
                else:
                    target.cut(ray, branch.key)

    def _replace(self, old: TreeNode, new: TreeNode) -> None:
        parent = new.parent = old.parent
        if parent is None:
            self._root = new
        else:
            parent.children[parent.children.index(old)] = new

    def _mend(self, branch: TreeNode | None) -> None:
        """Refit from here to the root. Where one child is much the taller, its taller child and the other swap."""
        while branch is not None:
            side = 0 if branch.children[0].height > branch.children[1].height else 1
            tall, short = branch.children[side], branch.children[1 - side]
            if tall.height > short.height + 1:
                inner = 0 if tall.children[0].height > tall.children[1].height else 1
                branch.children[1 - side] = tall.children[inner]
                tall.children[inner] = short
                tall.refit()
            branch.refit()
            branch = branch.parent
