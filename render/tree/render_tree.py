"""The render tree. An update visits only the items that have changed, and their descendants."""

import math
from operator import attrgetter
from typing import Final, cast, final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from render.tree.items import ChangeLog, RenderItem, Space, plain_style
from render.tree.layout import X
from render.tree.order import DrawOrder
from render.tree.transforms import NONE, SEVERAL

_BY_RANK: Final = attrgetter("rank")


@final
class RenderTree:
    """For each picture, call `begin`, change the items, and call `finish` before any batch is packed."""

    def __init__(self) -> None:
        self.changes = ChangeLog()
        self.world = Space()
        self.root = RenderItem(self.changes, None, 0, plain_style(self.world))
        self._order = DrawOrder()
        self._to_compact: list[RenderItem] = []
        self.root.publish_axes()
        # The items that follow poses: each with the index of its angle, and its last angle or NaN for none.
        self._followers: list[RenderItem] = []
        self._angle_indices: vec[i64] = vec[i64]()
        self._angles: vec[float] = vec[float]()

    def begin(self) -> None:
        changes = self.changes
        changes.update += 1
        changes.transforms.updated_count = 0
        changes.changed.clear()

    def add(self, parent: RenderItem, rank: i64) -> RenderItem:
        """Add an item under `parent`. Siblings are drawn in the order of their ranks."""
        item, siblings = RenderItem(self.changes, parent, rank, parent.style), parent.children
        if siblings is None:
            parent.children = [item]
        else:
            if siblings[-1].rank > rank:
                self._compact_soon(parent)
            siblings.append(item)
        self.changes.transforms.only_children[parent.number] = item.number if siblings is None else SEVERAL
        item.mark_changed()
        self.changes.unordered = True
        return item

    def remove(self, item: RenderItem) -> None:
        """The descendants of the item have to be removed too, before the next `compose`."""
        parent = item.parent
        if parent is not None and not parent.removed:
            self._compact_soon(parent)
            self.changes.transforms.only_children[parent.number] = SEVERAL  # until its children have been compacted
        self.follow_pose(item, NONE, False)
        self.changes.transforms.free(item.number)
        item.parent, item.children, item.own_style, item.custom = None, None, None, None  # so that no cycle keeps it
        item.style, item.removed, item.pose, item.sprites = self.root.style, True, NONE, None
        self.changes.unordered = True

    def follow_pose(self, item: RenderItem, slot: i64, follows_angle: bool) -> None:
        """With a `slot` of 0 or more, `set_poses` gives the item its position, and perhaps its angle."""
        parent = item.parent
        if parent is None or (slot < 0 and not item.follows_position):
            return
        if slot < 0:
            self._drop_follower(item)
        else:
            if not item.follows_position:
                item.follower = len(self._followers)
                self._followers.append(item)
                self._angle_indices, self._angles = append(self._angle_indices, 0), append(self._angles, 0.0)
                item.write(X, (0.0, 0.0))
            self._angle_indices[item.follower] = 3 * slot + 2
            self._angles[item.follower] = item.rotation if follows_angle else math.nan
        pose: i64 = 3 * slot if slot >= 0 else NONE
        if pose != item.pose:
            item.pose = pose
            self.changes.revision += 1
        item.follows_position, item.follows_angle = slot >= 0, follows_angle and slot >= 0
        self.changes.transforms.anchors[item.number] = NONE if item.follows_position else parent.number
        item.mark_changed()

    def follows_poses(self) -> bool:
        return len(self._followers) > 0

    def set_poses(self, floats: object) -> None:
        """Move the items that follow a slot, given x, y and an angle in the world for each slot in turn."""
        poses = self.changes.transforms.poses = cast(vec[float], floats)
        indices, angles = self._angle_indices, self._angles
        for index in range(len(angles)):
            angle, last = poses[indices[index]], angles[index]
            if angle < last or angle > last:
                item = self._followers[index]
                angles[index] = item.rotation = angle
                item.mark_changed()

    def compose(self) -> None:
        """Bring every item's place and colour in the world up to date."""
        while self._to_compact:
            _compact_children(self._to_compact.pop())
        changes = self.changes
        if len(changes.moved) > 0:
            changes.transforms.update_origins(changes.moved)  # a child that was added since is dirty
            changes.moved, changes.epoch = vec[i64](capacity=len(changes.moved)), changes.epoch + 1
        dirty = changes.dirty
        for item in dirty:
            if item.dirty and not item.removed:
                highest, above = item, item.parent
                while above is not None:
                    if above.dirty:
                        highest = above
                    above = above.parent
                parent = highest.parent
                if parent is not None:
                    self._compose(highest, parent)
        dirty.clear()

    def finish(self) -> None:
        self.compose()
        changes = self.changes
        if changes.unordered or (
            (changes.transforms.updated_count > 0 or self.follows_poses()) and not self._order.holds()
        ):
            self._order.make(self.root)
            changes.unordered = False
            changes.revision += 1

    def _compose(self, item: RenderItem, parent: RenderItem) -> None:
        item.compose(parent)
        changed = item.changed
        item.dirty = item.changed = False
        children = item.children
        if children is not None:
            for child in children:
                child.changed = child.changed or changed
                self._compose(child, item)

    def _drop_follower(self, item: RenderItem) -> None:
        """The last follower takes the place of the item."""
        index, last = item.follower, len(self._followers) - 1
        self._followers[index] = self._followers[last]
        self._followers[index].follower = index
        self._followers.pop()
        self._angle_indices[index], self._angles[index] = self._angle_indices[last], self._angles[last]
        self._angle_indices, self._angles = pop(self._angle_indices)[0], pop(self._angles)[0]

    def _compact_soon(self, item: RenderItem) -> None:
        if not item.needs_compacting:
            item.needs_compacting = True
            self._to_compact.append(item)


def _compact_children(item: RenderItem) -> None:
    """Drop an item's removed children, and put the rest in order."""
    item.needs_compacting = False
    if item.children is None:
        return
    children = [child for child in item.children if not child.removed]
    rank: i64 = -1
    for child in children:
        if child.rank < rank:
            children.sort(key=_BY_RANK)
            break
        rank = child.rank
    item.children = children if children else None
    item.changes.transforms.only_children[item.number] = (
        SEVERAL if len(children) > 1 else children[0].number if children else NONE
    )
