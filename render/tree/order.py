"""The order of drawing: by layer, then by z, then by y where that is asked for, then by place in the tree."""

from operator import attrgetter
from typing import Final, final

from render.tree.items import RenderItem, Space, Style

_BY_Y: Final = attrgetter("sort_y")
_BY_Z: Final = attrgetter("total_z")
_BY_LAYER: Final = attrgetter("style.order")


@final
class Order:
    """Fills in the `order` of each space."""

    def __init__(self) -> None:
        self._spaces: list[Space] = []
        self._sorted: list[list[RenderItem]] = []

    def make(self, root: RenderItem) -> None:
        for space in self._spaces:
            for row in space.order:
                row.listed = False
            space.order = []
        self._spaces, self._sorted = [], []
        self._list_children(root)
        for space in self._spaces:
            _sort(space.order)

    def holds(self) -> bool:
        """Whether the y-sorted rows are still in order."""
        for members in self._sorted:
            last = members[0]
            last_y = last.top + last.sort_offset * last.d
            for row in members:
                y = row.top + row.sort_offset * row.d
                # A tie that has just come or gone may have to be broken another way.
                if y < last_y or (y == last_y) != (row.sort_y == last.sort_y):
                    return False
                last, last_y = row, y
        return True

    def _list(self, row: RenderItem) -> None:
        if row.draws():
            space = row.style.space
            assert space is not None
            if not space.order:
                self._spaces.append(space)
            space.order.append(row)
            row.listed = True

    def _list_children(self, row: RenderItem) -> None:
        children = row.children
        if children is None:
            return
        if not row.y_sort:
            style = row.style_for_children(row.style)
            for child in children:
                if not child.hidden:
                    _inherit(child, row, style)
                    self._list(child)
                    self._list_children(child)
            return
        members: list[RenderItem] = []
        _gather(row, members)
        if len(members) > 1:
            members.sort(key=_BY_Y)
            self._sorted.append(members)
        for member in members:
            self._list(member)
            if not (member.y_sort or member.scatters):
                self._list_children(member)


def _inherit(row: RenderItem, parent: RenderItem, style: Style) -> None:
    own = row.own_style
    row.style = style if own is None else own.under(style)
    row.total_z = parent.total_z + row.z


def _gather(row: RenderItem, members: list[RenderItem]) -> None:
    """What a y-sorted row sorts: its children, and those of any that is y-sorted too."""
    children = row.children
    if children is None:
        return
    style = row.style_for_children(row.style)
    for child in children:
        if not child.hidden:
            _inherit(child, row, style)
            child.sort_y = child.top + child.sort_offset * child.d
            members.append(child)
            if child.y_sort or child.scatters:
                _gather(child, members)


def _sort(rows: list[RenderItem]) -> None:
    first = rows[0]
    zs = layers = False
    for row in rows:
        zs = zs or row.total_z != first.total_z
        layers = layers or row.style.order != first.style.order
    if zs:
        rows.sort(key=_BY_Z)
    if layers:
        rows.sort(key=_BY_LAYER)
