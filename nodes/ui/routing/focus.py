"""Which widget has the keys and the gamepad, and how the focus moves. Each scene remembers its own focus."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from nodes.core.drawn import has_vanished
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.core.state import scene_of, sibling_rank
from nodes.ui.routing.cover import cover_of
from nodes.ui.routing.key_scrolling import is_in_view, reveal, scroll_before_moving, views_around, views_to_page
from nodes.ui.routing.neighbours import neighbours
from nodes.ui.scrolling import ScrollView
from nodes.ui.widget import Widget
from reactor import is_destroyed, is_frozen

if TYPE_CHECKING:
    from nodes.ui.routing.system import UiSystem


class MenuState:
    """What is remembered of a widget that has `autofocus`."""

    was_open = False
    last: Widget | None = None
    index = 0
    awaits_control = False
    """Whether a scrolling view has the focus only because the menu has no control yet."""


class FocusTracker:
    def __init__(self, ui: "UiSystem") -> None:
        self._ui = ui
        self.focusables: dict[Widget, None] = {}
        self._focused: dict[Scene, Widget] = {}
        self._menus: dict[Widget, MenuState] = {}
        self._requests: list[Widget] = []
        self._faded_request: Widget | None = None
        """A widget that was given the focus while it had faded out, and takes it when it fades in."""

    @property
    def holder(self) -> Widget | None:
        """The widget that gets keys now."""
        scene = self._ui.front
        widget = None if scene is None else self._focused.get(scene)
        return widget if widget is not None and self._ui.is_live(widget) else None

    @property
    def in_menu(self) -> bool:
        return self._has_menu(self._ui.front)

    def scene_for_keys(self, scenes: list[Scene]) -> Scene | None:
        """The first that has a focus, or else the last that has a control."""
        for scene in scenes:
            if scene in self._focused:
                return scene
        for scene in reversed(scenes[1:]):
            if any(scene_of(widget) is scene and widget._takes_focus_ for widget in self.focusables):
                return scene
        return scenes[0] if scenes else None

    def add(self, widget: Widget) -> None:
        if widget.focusable:
            self.focusables[widget] = None
        else:
            self.focusables.pop(widget, None)
        if widget.autofocus:
            self._menus.setdefault(widget, MenuState())
        else:
            self._menus.pop(widget, None)
        if widget._wants_focus_:
            widget._wants_focus_ = False
            self._requests.append(widget)

    def remove(self, widget: Widget) -> None:
        self.focusables.pop(widget, None)
        self._menus.pop(widget, None)

    def enter(self, widget: Widget) -> None:
        if stops := self._stops_in(widget):
            self._requests.clear()
            self._faded_request = None
            target = widget if widget in stops else _first_of(stops)
            reveal(target, skip_text=target is widget)
            self._give(widget.scene, target)
            for owner, menu in self._menus.items():
                menu.was_open = menu.was_open or owner in lineage(widget)
        elif has_vanished(widget):
            self._faded_request = widget

    def leave(self, widget: Widget) -> None:
        if widget in lineage(self._faded_request):
            self._faded_request = None
        if widget in lineage(self._focused.get(widget.scene)):
            self._give(widget.scene, None)
            self._ui.invalidate()

    def clicked(self, widget: Widget | None) -> None:
        """Outside a menu, a click leaves no focus on a button, where it would keep the next Space from the game."""
        for scene in (scene for scene in self._ui.scenes if not is_frozen(scene)):
            own, in_menu = widget if widget and scene_of(widget) is scene else None, self._has_menu(scene)
            if own is not None and own._takes_focus_ and (own._keeps_clicked_focus_ or in_menu):
                self._give(scene, own)
            elif not in_menu:
                self._give(scene, None)

    def update(self) -> None:
        """Take the focus from what can no longer have it, and give it to the menus that want it."""
        for scene, widget in list(self._focused.items()):
            if scene_of(widget) is not scene or not widget._takes_focus_:
                self._give(scene, None)
        if (faded := self._faded_request) is not None and (is_destroyed(faded) or not has_vanished(faded)):
            self._requests.insert(0, faded)
            self._faded_request = None
        while self._requests:
            if (widget := self._requests.pop())._ui_ is not None:
                self.enter(widget)
        for widget, menu in list(self._menus.items()):
            if not widget._is_shown_ or widget._is_disabled_:
                menu.was_open = False
            elif not menu.was_open and self._resume(widget, menu, widget):
                menu.was_open = True
                self._menus[widget] = self._menus.pop(widget, menu)
        for widget, menu in reversed(list(self._menus.items())):
            if widget._is_shown_ and (widget.scene not in self._focused or menu.awaits_control):
                self._resume(widget, menu, _scope_of(widget))

    def tab(self, by: int) -> bool:
        """Move the focus in the tree's order, and go round at its ends."""
        stops, holder = self._stops(), self.holder
        at = stops.index(holder) + by if holder in stops else min(by, 0)
        return self._go_to(self._first_uncovered(stops[(at + by * step) % len(stops)] for step in range(len(stops))))

    def leave_cover(self, holder: Widget) -> bool:
        """If a panel with controls has come over the focused widget, give the focus to the panel."""
        self._ui.lay_out()
        cover = self._cover_of(holder)
        line = set(lineage(holder))
        panels = [node for node in lineage(cover) if isinstance(node, Widget) and node._is_solid_ and node not in line]
        stops = self._stops_in(panels[-1]) if panels else []
        return self._go_to(self._first_uncovered(stop for stop in stops if not is_frozen(stop)))

    def move(self, holder: Widget, right: int, down: int) -> None:
        """Move the focus to the nearest control that way, after scrolling through any text. A menu wraps round."""
        ahead, behind = neighbours(holder, self._stops(), right, down)
        target = self._first_uncovered(ahead)
        if down and scroll_before_moving(holder, target, down):
            return
        if target is None and down and self.in_menu:
            target = self._first_uncovered(behind)
        self._go_to(target, skip_text=False)

    def page(self, holder: Widget, key: str) -> bool:
        """Scroll by one of the page keys, and say whether there is a view to scroll. The focus goes along if it can."""
        views = views_to_page(holder)
        if (view := next((view for view in views if view._page_(key)), None)) is not None and not is_in_view(holder):
            stops = [stop for stop in self._stops_in(view) if not is_frozen(stop) and is_in_view(stop)]
            if target := self._first_uncovered(reversed(stops) if key in ("page_up", "end") else stops):
                self._give(target.scene, target)
        return bool(views)

    def _has_menu(self, scene: Scene | None) -> bool:
        menus = (widget for widget, menu in self._menus.items() if menu.was_open and scene_of(widget) is scene)
        return any(map(self._ui.is_live, menus))

    def _stops_in(self, root: Node) -> list[Widget]:
        """The widgets at and below a node that can have the focus, in the tree's order."""
        stops = [widget for widget in list(self.focusables) if root in lineage(widget) and widget._takes_focus_]
        return sorted(stops, key=lambda widget: [*map(sibling_rank, lineage(widget))][::-1])

    def _stops(self) -> list[Widget]:
        scene = self._ui.front
        self._ui.lay_out()
        return [] if scene is None else [widget for widget in self._stops_in(scene) if not is_frozen(widget)]

    def _resume(self, widget: Widget, menu: MenuState, scope: Node) -> bool:
        if not (stops := self._stops_in(scope)):
            return False
        is_fresh = menu.last is None or menu.awaits_control
        if menu.last is not None and menu.last in stops and not is_fresh:
            target = menu.last
        elif is_fresh or scope is not _scope_of(widget):
            target = _first_of(stops)
        else:
            target = stops[min(menu.index, len(stops) - 1)]
        if not (menu.awaits_control and self._focused.get(widget.scene) is target):
            reveal(target, skip_text=not is_fresh)
            self._give(widget.scene, target)
            menu.awaits_control = is_fresh and isinstance(target, ScrollView)
        return True

    def _cover_of(self, widget: Widget) -> Widget | None:
        return cover_of(widget, self._ui.widgets[widget.scene], self._ui.views.of(widget.scene))

    def _first_uncovered(self, widgets: Iterable[Widget]) -> Widget | None:
        return next((each for each in widgets if self._cover_of(each) is None), None)

    def _go_to(self, widget: Widget | None, *, skip_text: bool = True) -> bool:
        if widget is not None:
            if not widget._focused_:
                widget._play_sound_("focus")
            reveal(widget, coming_from=self.holder, skip_text=skip_text)
            self._give(widget.scene, widget)
        return widget is not None

    def _give(self, scene: Scene, widget: Widget | None) -> None:
        was = self._focused.pop(scene, None)
        if widget is not None:
            self._focused[scene] = widget
            line = list(lineage(widget))
            for owner, menu in self._menus.items():
                menu.awaits_control = False
                if (scope := _scope_of(owner)) in line:
                    menu.last, menu.index = widget, self._stops_in(scope).index(widget)
        if was is not None and was is not widget:
            was._set_state_("_focused_", False, was.focus_changed)
        if widget is not None and self._focused.get(scene) is widget:
            widget._set_state_("_focused_", True, widget.focus_changed)
        self._ui.tooltips.update()


def _first_of(stops: list[Widget]) -> Widget:
    """Prefer a control to a view that only scrolls, unless going to the control would scroll past that view."""
    return next((stop for stop in stops if not isinstance(stop, ScrollView) or views_around(stop)), stops[0])


def _scope_of(menu: Widget) -> Node:
    """The widget within which a menu keeps the focus. For a control with `autofocus`, that is its layout's root."""
    return (menu._root_ or menu) if menu.focusable and not isinstance(menu, ScrollView) else menu
