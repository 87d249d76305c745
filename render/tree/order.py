"""The order of drawing: by layer, then by z, then by y where that is asked for, then by place in the tree."""

from operator import attrgetter
from typing import Final, final

from render.tree.items import RenderItem, Space, Style

_BY_Y: Final = attrgetter("sort_y")
_BY_Z: Final = attrgetter("total_z")
_BY_LAYER: Final = attrgetter("style.order")


@final
class DrawOrder:
    """Fills in the `order` of each space, and can tell whether the y-sorted parts still hold."""

    def __init__(self) -> None:
        self._spaces: list[Space] = []
        self._sorted: list[list[RenderItem]] = []

    def make(self, root: RenderItem) -> None:
        for space in self._spaces:
            for item in space.order:
                item.listed = False
            space.order = []
        self._spaces, self._sorted = [], []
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
        return True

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
                if not child.hidden:
                    _inherit(child, item, style)
                    self._list(child)
                    self._list_children(child)
            return
        members: list[RenderItem] = []
        _gather(item, members)
        if len(members) > 1:
            members.sort(key=_BY_Y)
            self._sorted.append(members)
        for member in members:
            self._list(member)
            if not (member.y_sort or member.flattened):
                self._list_children(member)


def _inherit(item: RenderItem, parent: RenderItem, style: Style) -> None:
    own = item.own_style
    item.style = style if own is None else own.under(style)
    item.total_z = parent.total_z + item.z


def _gather(item: RenderItem, members: list[RenderItem]) -> None:
    """Collect what a y-sorted item sorts: its children, and the children of any of those that is y-sorted too."""
    children = item.children
    if children is None:
        return
    style = item.style_for_children(item.style)
    for child in children:
        if not child.hidden:
            _inherit(child, item, style)
            child.sort_y = child.top + child.sort_offset * child.d
            members.append(child)
            if child.y_sort or child.flattened:
                _gather(child, members)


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
