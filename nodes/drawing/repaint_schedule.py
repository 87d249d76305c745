"""When a painting runs out: at a time, or when the node is seen in another way."""

import heapq
import itertools
import math
from collections.abc import Callable, Container, Hashable, Iterator, Mapping
from typing import cast
from weakref import WeakValueDictionary

from nodes.core.affine import Area
from nodes.core.draw_list import DrawList
from nodes.core.node import Node
from nodes.core.visible_areas import local_areas, still_serve
from reactor import Clock, clock_of
from render import Flipbook, Flipbooks, RenderItem, View, ViewCondition, is_seen, unmet_conditions


class _FrameQuads(dict[int, object]):
    """The quads of each frame of an animation. Unlike a plain dictionary, it can be held weakly."""


class RepaintSchedule:
    def __init__(
        self, views_of: Callable[[RenderItem], list[View]], items: Mapping[Node, RenderItem], split: Container[Node]
    ) -> None:
        """`split` has the nodes whose painting takes several items."""
        self._views_of, self._items, self._split = views_of, items, split
        self.every_frame: dict[Node, None] = {}
        self._heap: list[tuple[float, int, Node]] = []
        self._tickets: dict[Node, int] = {}  # an entry of the heap counts only if it has its node's ticket
        self._counter = itertools.count()
        self._conditions: dict[object, ViewCondition] = {}
        self._painted_areas: dict[Node, list[Area]] = {}
        self._last_checked: dict[Node, object] = {}
        self._flipbooks: dict[Clock, Flipbooks] = {}
        self._flipbook_of: dict[Node, tuple[Flipbooks, Flipbook]] = {}
        self._frames: WeakValueDictionary[Hashable, _FrameQuads] = WeakValueDictionary()

    def note(self, node: Node, canvas: DrawList) -> None:
        """Keep the terms on which a node has just been painted."""
        if canvas.flipbook_page is None:
            self.forget(node)
        else:
            frame, look, schedule = canvas.flipbook_page
            frames = self._frames.setdefault(look, _FrameQuads())  # while the node's old flipbook keeps them alive
            self.forget(node)
            frames[frame] = self._items[node].quads
            if (clock := clock_of(node)) not in self._flipbooks:
                self._flipbooks[clock] = Flipbooks()
            shelf, flipbook = self._flipbooks[clock], Flipbook(node, self._items[node], frames, schedule)
            self._flipbook_of[node] = shelf, flipbook
            shelf.add(flipbook)
        if canvas.expires == -math.inf:
            self.every_frame[node] = None
        elif canvas.expires != math.inf:
            self._tickets[node] = ticket = next(self._counter)
            heapq.heappush(self._heap, (canvas.expires, ticket, node))
        if canvas.view_condition is not None:
            self._conditions[node] = canvas.view_condition
        if canvas.painted_areas is not None:
            self._painted_areas[node] = canvas.painted_areas

    def forget(self, node: Node) -> None:
        self.every_frame.pop(node, None)
        self._conditions.pop(node, None)
        if (shelved := self._flipbook_of.pop(node, None)) is not None:
            shelved[0].remove(shelved[1])
        if self._painted_areas.pop(node, None) is not None:
            self._last_checked.pop(node, None)
        if self._tickets.pop(node, None) is not None and len(self._heap) > 2 * len(self._tickets) + 64:
            self._heap = sorted(entry for entry in self._heap if self._tickets.get(entry[2]) == entry[1])

    def unpainted_frames(self) -> Iterator[Node]:
        """Advance the flipbooks, and yield each node whose frame is new. Painted at once, that serves the rest."""
        for clock, flipbooks in tuple(self._flipbooks.items()):
            if clock.is_closed:
                del self._flipbooks[clock]
                continue
            for flipbook in flipbooks.advance_all(now := clock.now):
                if not flipbooks.advance(flipbook, now):
                    yield cast(Node, flipbook.owner)

    def due(self, now: float) -> Iterator[Node]:
        """The nodes whose painting has run out. Call this after the render tree's `finish`."""
        while self._heap and self._heap[0][0] <= now:
            _, ticket, node = heapq.heappop(self._heap)
            if self._tickets.get(node) != ticket:
                continue
            if node in self._painted_areas or node in self._split or is_seen(self._items[node]):
                yield node
            else:  # an animation that nobody sees waits until somebody does
                self._conditions[node] = condition = ViewCondition(self._items[node])
                condition.unseen = True
        if self._conditions:
            yield from cast(list[Node], unmet_conditions(self._conditions))
        for node, painted in self._painted_areas.items():
            views = self._views_of(item := self._items[node])
            state = (views, item.style, item.left, item.top, item.a, item.b, item.c, item.d)
            if state != self._last_checked.get(node):
                self._last_checked[node] = state
                if not still_serve(painted, local_areas(item, views, 1)):
                    yield node
