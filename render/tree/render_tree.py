"""A tree of rows, of which only those that have changed, and those under them, are worked out again."""

import math
from operator import attrgetter
from typing import Final, cast, final

from librt.vecs import append, pop, vec
from mypy_extensions import i64

from render.tree.items import Changes, RenderItem, Space, plain_style
from render.tree.layout import X
from render.tree.order import Order
from render.tree.transforms import NONE, SEVERAL

_BY_RANK: Final = attrgetter("rank")


@final
class RenderTree:
    """For each picture: `begin`, change its rows, and `finish` before it is packed."""

    def __init__(self) -> None:
        self.changes = Changes()
        self.world = Space()
        self.root = RenderItem(self.changes, None, 0, plain_style(self.world))
        self._order = Order()
        self._untidy: list[RenderItem] = []
        self.root.publish_axes()
        # The rows that follow poses: each with where its angle is, and the angle last given or NaN for none.
        self._followers: list[RenderItem] = []
        self._links: vec[i64] = vec[i64]()
        self._angles: vec[float] = vec[float]()

    def begin(self) -> None:
        changes = self.changes
        changes.update += 1
        changes.places.shifts = 0
        changes.reshaped.clear()

    def add(self, parent: RenderItem, rank: i64) -> RenderItem:
        """Add a row under `parent`. Siblings are drawn in the order of their ranks."""
        row, siblings = RenderItem(self.changes, parent, rank, parent.style), parent.children
        if siblings is None:
            parent.children = [row]
        else:
            if siblings[-1].rank > rank:
                self._tidy_soon(parent)
            siblings.append(row)
        self.changes.places.heirs[parent.number] = row.number if siblings is None else SEVERAL
        row.reshape()
        self.changes.unordered = True
        return row

    def remove(self, row: RenderItem) -> None:
        """Those under it have to go too, before the next `compose`."""
        parent = row.parent
        if parent is not None and not parent.removed:
            self._tidy_soon(parent)
            self.changes.places.heirs[parent.number] = SEVERAL  # until it is tidy
        self.follow(row, NONE, False)
        self.changes.places.free(row.number)
        row.parent, row.children, row.own_style, row.custom = None, None, None, None  # so that no cycle keeps it
        row.style, row.removed, row.pose = self.root.style, True, NONE
        self.changes.unordered = True

    def follow(self, row: RenderItem, slot: i64, turned: bool) -> None:
        """With a `slot` of 0 or more, `place` gives the row its position, and its angle too if it is `turned`."""
        parent = row.parent
        if parent is None or (slot < 0 and not row.placed):
            return
        if slot < 0:
            self._drop_follower(row)
        else:
            if not row.placed:
                row.follower = len(self._followers)
                self._followers.append(row)
                self._links, self._angles = append(self._links, 0), append(self._angles, 0.0)
                row.write(X, (0.0, 0.0))
            self._links[row.follower] = 3 * slot + 2
            self._angles[row.follower] = row.rotation if turned else math.nan
        pose: i64 = 3 * slot if slot >= 0 else NONE
        if pose != row.pose:
            row.pose = pose
            self.changes.revision += 1
        row.placed, row.turned = slot >= 0, turned and slot >= 0
        self.changes.places.anchors[row.number] = NONE if row.placed else parent.number
        row.reshape()

    def follows_poses(self) -> bool:
        return len(self._followers) > 0

    def place(self, floats: object) -> None:
        """Move the rows that follow a slot, given x, y and an angle in the world for each slot in turn."""
        poses = self.changes.places.poses = cast(vec[float], floats)
        links, angles = self._links, self._angles
        for index in range(len(angles)):
            angle, last = poses[links[index]], angles[index]
            if angle < last or angle > last:
                row = self._followers[index]
                angles[index] = row.rotation = angle
                row.reshape()

    def compose(self) -> None:
        """Bring every row's place and colour in the world up to date."""
        while self._untidy:
            _tidy(self._untidy.pop())
        changes = self.changes
        if len(changes.slid) > 0:
            changes.places.glide(changes.slid)  # any children that they have had since are dirty
            changes.slid, changes.round = vec[i64](capacity=len(changes.slid)), changes.round + 1
        dirty = changes.dirty
        for row in dirty:
            if row.dirty and not row.removed:
                highest, above = row, row.parent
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
        if changes.unordered or ((changes.places.shifts > 0 or self.follows_poses()) and not self._order.holds()):
            self._order.make(self.root)
            changes.unordered = False
            changes.revision += 1

    def _compose(self, row: RenderItem, parent: RenderItem) -> None:
        row.compose(parent)
        reshaped = row.reshaped
        row.dirty = row.reshaped = False
        children = row.children
        if children is not None:
            for child in children:
                child.reshaped = child.reshaped or reshaped
                self._compose(child, row)

    def _drop_follower(self, row: RenderItem) -> None:
        """The last takes its place."""
        index, last = row.follower, len(self._followers) - 1
        self._followers[index] = self._followers[last]
        self._followers[index].follower = index
        self._followers.pop()
        self._links[index], self._angles[index] = self._links[last], self._angles[last]
        self._links, self._angles = pop(self._links)[0], pop(self._angles)[0]

    def _tidy_soon(self, row: RenderItem) -> None:
        if not row.untidy:
            row.untidy = True
            self._untidy.append(row)


def _tidy(row: RenderItem) -> None:
    """Drop a row's removed children, and put the rest in order."""
    row.untidy = False
    if row.children is None:
        return
    children = [child for child in row.children if not child.removed]
    rank: i64 = -1
    for child in children:
        if child.rank < rank:
            children.sort(key=_BY_RANK)
            break
        rank = child.rank
    row.children = children if children else None
    row.changes.places.heirs[row.number] = SEVERAL if len(children) > 1 else children[0].number if children else NONE
