"""Which widget has the keys and the gamepad, and how that moves. Each scene remembers its own."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from nodes.picking.vanishing import has_vanished
from nodes.tree.affine import Area
from nodes.tree.lifecycle import lineage, walk
from nodes.tree.node import Node
from nodes.tree.scene import Scene
from nodes.ui.routing.cover import cover_of
from nodes.ui.scrolling import ScrollView
from nodes.ui.widget import Widget

if TYPE_CHECKING:
    from nodes.ui.routing.interface import Interface

ASIDE = 4
"""A pixel to the side of the way counts as this many along it."""


class Menu:
    """What is remembered of a widget that has `autofocus`."""

    was_open = False
    last: Widget | None = None
    index = 0


class Focus:
    def __init__(self, interface: "Interface") -> None:
        self._interface = interface
        self._holders: dict[Scene, Widget] = {}
        self._menus: dict[Widget, Menu] = {}
        self._wishes: list[Widget] = []
        self._faded_wish: Widget | None = None
        """A widget that was given the focus while it had faded out, and takes it when it fades in."""

    @property
    def holder(self) -> Widget | None:
        """The widget that gets keys now."""
        scene = self._interface.front
        widget = None if scene is None else self._holders.get(scene)
        return widget if widget is not None and self._interface.is_live(widget) else None

    @property
    def in_menu(self) -> bool:
        return any(menu.was_open and self._interface.is_live(widget) for widget, menu in self._menus.items())

    def admit(self, widget: Widget) -> None:
        if widget._autofocus_:
            self._menus.setdefault(widget, Menu())
        else:
            self._menus.pop(widget, None)
        if widget._wants_focus_:
            widget._wants_focus_ = False
            self._wishes.append(widget)

    def dismiss(self, widget: Widget) -> None:
        self._menus.pop(widget, None)

    def enter(self, widget: Widget) -> None:
        if stops := stops_in(widget):
            self._wishes.clear()
            self._faded_wish = None
            self._give(widget.scene, stops[0])
            for owner, menu in self._menus.items():
                menu.was_open = menu.was_open or owner in lineage(widget)
        elif has_vanished(widget):
            self._faded_wish = widget

    def leave(self, widget: Widget) -> None:
        if widget in lineage(self._faded_wish):
            self._faded_wish = None
        if widget in lineage(self._holders.get(widget.scene)):
            self._give(widget.scene, None)
            self._interface.disturb()

    def clicked(self, widget: Widget | None) -> None:
        """Outside a menu, a click leaves no focus on a button, where it would keep the next Space from the game."""
        if (scene := self._interface.front) is None or scene._frozen_:
            return
        if widget is not None and widget.focusable and (widget._keeps_clicked_focus_ or self.in_menu):
            self._give(scene, widget, reveal=False)
        elif not self.in_menu:
            self._give(scene, None)

    def mend(self) -> None:
        """Take the focus from what can no longer have it, and give it to the menus that want it."""
        for scene, widget in list(self._holders.items()):
            if widget._scene_ is not scene or not _can_hold(widget):
                self._give(scene, None)
        if self._faded_wish is not None and (self._faded_wish._gone_ or not has_vanished(self._faded_wish)):
            self._wishes.insert(0, self._faded_wish)
            self._faded_wish = None
        while self._wishes:
            if (widget := self._wishes.pop())._interface_ is not None:
                self.enter(widget)
        for widget, menu in list(self._menus.items()):
            if not widget._is_shown_ or widget._greyed_:
                menu.was_open = False
            elif not menu.was_open and self._resume(widget, menu, widget):
                menu.was_open = True
                self._menus[widget] = self._menus.pop(widget, menu)
        for widget, menu in reversed(list(self._menus.items())):
            if widget._is_shown_ and widget.scene not in self._holders:
                self._resume(widget, menu, _scope_of(widget))

    def tab(self, by: int) -> bool:
        """Move along the tree, and round at its ends."""
        stops, holder = self._stops(), self.holder
        at = stops.index(holder) + by if holder in stops else min(by, 0)
        return self._go_to_first(stops[(at + by * step) % len(stops)] for step in range(len(stops)))

    def surface(self, holder: Widget) -> bool:
        """If a panel with controls has come over the holder, hand the focus to that."""
        self._interface.lay_out()
        cover = cover_of(holder, self._interface.widgets[holder.scene])
        line = set(lineage(holder))
        panels = [node for node in lineage(cover) if isinstance(node, Widget) and node._is_solid_ and node not in line]
        return bool(panels) and self._go_to_first(stop for stop in stops_in(panels[-1]) if not stop._frozen_)

    def move(self, holder: Widget, right: int, down: int) -> None:
        """To the nearest control that way. In a menu, up and down go round."""
        axis, sign = (0, right) if right else (1, down)
        here, above = _area(holder), list(lineage(holder))
        ahead: list[tuple[tuple[float, ...], Widget]] = []
        behind: list[tuple[tuple[float, ...], Widget]] = []
        for widget in self._stops():
            there = _area(widget)
            gap = there[axis] - here[axis + 2] if sign > 0 else here[axis] - there[axis + 2]
            lead = sign * (_middle(there, axis) - _middle(here, axis))
            aside = max(there[1 - axis] - here[3 - axis], here[1 - axis] - there[3 - axis], 0)
            off_centre = abs(_middle(there, 1 - axis) - _middle(here, 1 - axis))
            if lead > 1e-6 and (gap >= -1e-6 or not aside) and not _spans(here, there, axis):
                # What is scrolled out of sight comes before what lies past the end of its scrolling view.
                leaves = sum(isinstance(node, ScrollView) and node not in lineage(widget) for node in above)
                ahead.append(((leaves, gap + ASIDE * aside, off_centre), widget))
            elif lead < -1e-6 and not _spans(here, there, axis):
                behind.append(((gap + ASIDE * aside, off_centre), widget))
        for choices in (ahead, behind if down and self.in_menu else []):
            if self._go_to_first(widget for _, widget in sorted(choices, key=lambda choice: choice[0])):
                return

    def _stops(self) -> list[Widget]:
        scene = self._interface.front
        self._interface.lay_out()
        return [] if scene is None else [widget for widget in stops_in(scene) if not widget._frozen_]

    def _resume(self, widget: Widget, menu: Menu, scope: Node) -> bool:
        if stops := stops_in(scope):
            last = menu.last
            at = 0 if scope is not _scope_of(widget) else min(menu.index, len(stops) - 1)
            self._give(widget.scene, last if last is not None and last in stops else stops[at])
        return bool(stops)

    def _go_to_first(self, widgets: Iterable[Widget]) -> bool:
        """Of those that are not covered."""
        for widget in widgets:
            if cover_of(widget, self._interface.widgets[widget.scene]) is None:
                if not widget._focused_:
                    widget._sound_("focus")
                self._give(widget.scene, widget)
                return True
        return False

    def _give(self, scene: Scene, widget: Widget | None, *, reveal: bool = True) -> None:
        was = self._holders.pop(scene, None)
        if widget is not None:
            self._holders[scene] = widget
            line = list(lineage(widget))
            for owner, menu in self._menus.items():
                if (scope := _scope_of(owner)) in line:
                    menu.last, menu.index = widget, stops_in(scope).index(widget)
            for node in line[1:]:
                if reveal and isinstance(node, Widget):
                    node._reveal_(widget)
        if was is not None and was is not widget:
            was._set_("_focused_", False, was.focus_changed)
        if widget is not None and self._holders.get(scene) is widget:
            widget._set_("_focused_", True, widget.focus_changed)


def stops_in(root: Node) -> list[Widget]:
    """The widgets that can have the focus, in the tree's order."""
    return [node for node in walk(root) if isinstance(node, Widget) and _can_hold(node)]


def _can_hold(widget: Widget) -> bool:
    return widget.focusable and not widget._greyed_ and widget._is_shown_


def _scope_of(menu: Widget) -> Node:
    """A single control with `autofocus` stands for all that it is laid out with."""
    return (menu._top_ or menu) if menu.focusable else menu


def _area(widget: Widget) -> Area:
    world, (left, top, right, bottom) = widget._world_at_(None), widget._bounds_()
    xs, ys = zip(*(world.point((x, y)) for x in (left, right) for y in (top, bottom)), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _middle(area: Area, axis: int) -> float:
    return (area[axis] + area[axis + 2]) / 2


def _spans(one: Area, other: Area, axis: int) -> bool:
    """Whether either reaches from end to end of the other, so that neither is further along."""
    return (one[axis] - other[axis]) * (one[axis + 2] - other[axis + 2]) <= 0
