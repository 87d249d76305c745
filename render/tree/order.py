"""The order of drawing: by layer, then by z, then by y where that is asked for, then by place in the tree."""

from operator import attrgetter
from typing import Final, final

from render.tree.items import RenderItem, Space, Style
from render.tree.sorted_sprites import SortedSprites

_BY_Y: Final = attrgetter("sort_y")
_BY_Z: Final = attrgetter("total_z")
_BY_LAYER: Final = attrgetter("style.order")


@final
class DrawOrder:
    """Fills in the `order` of each space, and can tell whether the y-sorted parts still hold."""

    def __init__(self) -> None:
        self._spaces: list[Space] = []
        self._sorted: list[list[RenderItem]] = []
        self._sprites: list[SortedSprites] = []
        self._among_sprites: list[RenderItem] = []

    def make(self, root: RenderItem) -> None:
        for space in self._spaces:
            for item in space.order:
                item.listed = False
            space.order, space.sorted_sprites = [], {}
        for sprites in self._sprites:
            for item in sprites.items:
                item.listed = item.is_merged = False
        self._spaces, self._sorted, self._sprites, self._among_sprites = [], [], [], []
        self._list_children(root)
        for space in self._spaces:
            _sort(space.order)

    def holds(self) -> bool:
        """Whether the y-sorted items are still in order."""
        for members in self._sorted:
            last = members[0]
            last_y = last.top + last.sort_offset * last.d
            for item in members:
                y = item.top + item.sort_offset * item.d
                # A tie that has just come or gone may have to be broken another way.
                if y < last_y or (y == last_y) != (item.sort_y == last.sort_y):
                    return False
                last, last_y = item, y
        return all(each.holds() for each in self._sprites) and all(
            item.top + item.sort_offset * item.d == item.sort_y for item in self._among_sprites
        )

    def _list(self, item: RenderItem) -> None:
        if item.draws():
            space = item.style.space
            assert space is not None
            if not space.order:
                self._spaces.append(space)
            space.order.append(item)
            item.listed = True

    def _list_children(self, item: RenderItem) -> None:
        children = item.children
        if children is None:
            return
        if not item.y_sort:
            style = item.style_for_children(item.style)
            for child in children:
                if not (child.hidden or child.is_merged):
                    _inherit(child, item, style)
                    self._list(child)
                    self._list_children(child)
            return
        members: list[RenderItem] = []
        merged: list[SortedSprites] = []
        _gather(item, members, merged, True)
        if len(members) > 1:
            members.sort(key=_BY_Y)
            self._sorted.append(members)
        for sprites in merged:
            sprites.sort()
        if merged:
            self._sprites += merged
            self._among_sprites += members
        for member in members:
            self._list_sprites(merged, member)
            self._list(member)
            if not (member.y_sort or member.flattened):
                self._list_children(member)
        self._list_sprites(merged, None)

    def _list_sprites(self, merged: list[SortedSprites], in_front: RenderItem | None) -> None:
        for sprites in merged:
            if sprites.cut_before(in_front):
                self._list(sprites.items[0])


def _inherit(item: RenderItem, parent: RenderItem, style: Style) -> None:
    own = item.own_style
    item.style = style if own is None else own.under(style)
    item.total_z = parent.total_z + item.z


def _gather(item: RenderItem, members: list[RenderItem], merged: list[SortedSprites], sorts: bool) -> None:
    """Collect what a y-sorted item sorts: its children, and the children of any of those that is y-sorted too.

    Of a child that `sorts` nothing, only the sprites are collected.
    """
    children = item.children
    if children is None:
        return
    style = item.style_for_children(item.style)
    for child in children:
        if child.sprites is not None:
            _inherit(child, item, style)
            child.place = 2 * len(members)
            _merge(child, merged)
        elif sorts and not child.hidden:
            _inherit(child, item, style)
            child.sort_y, child.place = child.top + child.sort_offset * child.d, 2 * len(members) + 1
            members.append(child)
            if child.y_sort or child.flattened or child.has_sprites:
                _gather(child, members, merged, child.y_sort or child.flattened)


def _merge(item: RenderItem, merged: list[SortedSprites]) -> None:
    item.listed = item.is_merged = True
    for sprites in merged:
        if sprites.admits(item):
            sprites.items.append(item)
            return
    merged.append(SortedSprites(item))
    assert item.style.space is not None
    item.style.space.sorted_sprites[item] = merged[-1]


def _sort(items: list[RenderItem]) -> None:
    first = items[0]
    zs = layers = False
    for item in items:
        zs = zs or item.total_z != first.total_z
        layers = layers or item.style.order != first.style.order
    if zs:
        items.sort(key=_BY_Z)
    if layers:
        items.sort(key=_BY_LAYER)
