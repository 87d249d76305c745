"""Scrolling by keys and gamepads, so that they reach all of a view's content and not only its controls.

`down` is 1 or -1. The functions that scroll say whether they did, and the focus then stays where it is.
"""

from nodes.core.lifecycle import lineage, walk
from nodes.ui.scrolling import ScrollView
from nodes.ui.widget import Widget

PAGE_KEYS = ("page_up", "page_down", "home", "end")


def views_around(widget: Widget) -> list[ScrollView]:
    """The views round a widget that have something to scroll, from the nearest outwards."""
    return [node for node in lineage(widget.parent) if isinstance(node, ScrollView) and node.most_scroll]


def is_in_view(widget: Widget) -> bool:
    """Whether any of a widget shows through the views round it."""
    return all(view._shows_(widget) for view in views_around(widget))


def reveal(widget: Widget, *, coming_from: Widget | None = None, skip_text: bool = True) -> None:
    """Scroll to a widget. Without `skip_text`, a view that the focus enters stays put rather than pass unread text."""
    for view in views_around(widget):
        if skip_text or view in lineage(coming_from) or not view._would_skip_(widget, is_seen=False):
            view._reveal_(widget)


def scroll_towards(widget: Widget, down: int) -> bool:
    """Scroll on if the end of the widget is still out of view that way."""
    for view in reversed(views_around(widget)):
        if view._hides_end_of_(widget, down):
            if view._shift_to_(widget) * down >= 1 and not view._would_skip_(widget):
                view._reveal_(widget)
                return True
            if view._step_(0, down):
                return True
    return False


def scroll_before_moving(holder: Widget, target: Widget | None, down: int) -> bool:
    """Scroll on if moving the focus to `target` would pass something that has yet to be in view."""
    for view in views_around(holder):
        if target is not None and view in lineage(target):
            has_unread = view._shift_to_(target) * down > 0 and view._would_skip_(target)
        else:
            has_unread = view._hides_any_(down)
        if has_unread and (scroll_towards(view, down) or view._step_(0, down)):
            return True
    return False


def views_to_page(holder: Widget) -> list[ScrollView]:
    """The views that the page keys work: the holder and those round it, or else those that it is laid out with."""
    for nodes in (lineage(holder), walk(holder._root_ or holder)):
        views = [node for node in nodes if isinstance(node, ScrollView) and node._scrolls_by_keys_]
        if views:
            return views
    return []
