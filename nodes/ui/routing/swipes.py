"""Scrolling by a finger: the content follows it, and coasts on after a flick."""

from collections import deque
from collections.abc import Callable

from exactmath import exp
from nodes.core.affine import Point
from nodes.core.context import GameContext
from nodes.picking.hit_tester import pointer_in
from nodes.ui.scrolling import Scrolling
from nodes.ui.widget import Widget, widgets_around
from reactor import Connection, Finger

HOLD_SECONDS = 0.4
"""How long a finger rests on a payload in order to carry it up or down, and not to scroll."""
FLICK_SECONDS = 0.1
"""The end of a swipe, over which its speed is measured."""
COAST_SECONDS, LEAST_SPEED = 0.33, 15
"""The time in which a coasting view slows by a factor of e, and the pixels a second at which it stops."""


def views_to_swipe(widget: Widget) -> list[Scrolling]:
    """The views at and round a widget that a finger on it may scroll, from the nearest outwards."""
    views = [each for each in widgets_around(widget) if isinstance(each, Scrolling)]
    return [view for view in views if view.most_scroll > 0 and not view._is_disabled_]


class Swipe:
    """A finger on a widget in a scrolling view. The widget's press waits until it is clear that it is no scroll."""

    def __init__(self, finger: Finger, views: list[Scrolling], point: Point, is_on_payload: bool) -> None:
        self.finger = finger
        self.point = point
        """Where the finger went down, in the widget's own coordinates."""
        self.view: Scrolling | None = None
        """The view that it has begun to scroll."""
        self._is_on_payload = is_on_payload
        self._levels = {view: (pointer_in(view) or (0, 0))[1] for view in views}
        self._steps: deque[tuple[float, float]] = deque([(finger.start_time, 0.0)])
        """The times of its latest moves, each with how far it had scrolled by then."""
        for view in views:
            view._grip_ = None

    def is_meant_for(self, widget: Widget) -> bool:
        """Whether the finger, which has just begun to move, drags the widget and not a view."""
        right, down = self.finger.position - self.finger.start
        has_rested = self.finger.last_move.time - self.finger.start_time >= HOLD_SECONDS
        if abs(right) > abs(down):
            return widget._follows_drags_ or self._is_on_payload
        return has_rested and self._is_on_payload

    def choose_view(self) -> Scrolling:
        """The nearest view that can still go the finger's way."""
        is_upwards = self.finger.position.y < self.finger.start.y
        free = (view for view in self._levels if (view.scroll < view.most_scroll if is_upwards else view.scroll > 0))
        return next(free, next(iter(self._levels)))

    def follow(self) -> None:
        if self.view is not None and (point := pointer_in(self.view)) is not None:
            step, self._levels[self.view] = self._levels[self.view] - point[1], point[1]
            self.view._scroll_by_(step)
            self._steps.append((self.finger.last_move.time, self._steps[-1][1] + step))
            self._forget_before(self.finger.last_move.time - FLICK_SECONDS)

    def speed(self, now: float) -> float:
        self._forget_before(now - FLICK_SECONDS)
        (then, first), (_, last) = self._steps[0], self._steps[-1]
        return (last - first) / (now - then) if now > then else 0

    def _forget_before(self, time: float) -> None:
        while len(self._steps) > 1 and self._steps[0][0] < time:
            self._steps.popleft()


class Coasting:
    """The views that go on after a flick. One stops at its end, or when anything else scrolls it."""

    def __init__(self, game: GameContext, is_usable: Callable[[Widget], bool]) -> None:
        self._game, self._is_usable = game, is_usable
        self._views: dict[Scrolling, tuple[float, float]] = {}
        """Each view's speed, and the offset at which it was left."""
        self._ticking: Connection | None = None

    def start(self, view: Scrolling, speed: float) -> None:
        if abs(speed) > LEAST_SPEED:
            self._views[view] = speed, view.scroll
            self._ticking = self._ticking or self._game.tick.connect(self._tick, owner=self._game.runtime.owner)

    def stop(self, view: Scrolling) -> bool:
        """Return whether the view was coasting."""
        return self._views.pop(view, None) is not None

    def _tick(self, seconds: float) -> None:
        views, self._views = self._views, {}
        for view, (speed, offset) in views.items():
            if self._is_usable(view) and view.scroll == offset and view._scroll_by_(speed * seconds):
                self.start(view, speed * exp(-seconds / COAST_SECONDS))
        if not self._views and self._ticking is not None:
            self._ticking.disconnect()
            self._ticking = None
