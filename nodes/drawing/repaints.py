"""When a painting runs out: at a time, or when the node is seen in another way."""

import heapq
import itertools
import math
from collections.abc import Callable, Container, Hashable, Iterator
from typing import cast
from weakref import WeakValueDictionary

from nodes.core.affine import Area
from nodes.core.draw_list import DrawList, areas_of, covers
from nodes.core.node import Node
from render import Flipbook, Flipbooks, RenderItem, View, ViewCondition, broken, is_seen


class _Pages(dict[int, object]):
    """Unlike a plain dictionary, it can be held weakly."""


class Repaints:
    def __init__(self, views_of: Callable[[RenderItem], list[View]], many_parts: Container[Node]) -> None:
        self._many_parts = many_parts
        self._views_of = views_of
        self._tickets: dict[Node, int] = {}
        self._heap: list[tuple[float, int, Node]] = []
        self._counter = itertools.count()
        self._watches: dict[object, ViewCondition] = {}
        self._covered: dict[Node, list[Area]] = {}
        self._checked: dict[Node, object] = {}
        self._flipbooks = Flipbooks()
        self._books: dict[Node, Flipbook] = {}
        self._pages: WeakValueDictionary[Hashable, _Pages] = WeakValueDictionary()

    def note(self, node: Node, canvas: DrawList) -> None:
        """Keep the terms on which a node has just been painted."""
        if canvas.paged is None:
            self.forget(node)
        else:
            frame, look, schedule = canvas.paged
            pages = self._pages.setdefault(look, _Pages())  # while its last book still keeps them
            self.forget(node)
            assert node._render_item_ is not None
            pages[frame] = node._render_item_.quads
            book = self._books[node] = Flipbook(node, node._render_item_, pages, schedule)
            self._flipbooks.add(book)
        if canvas.expires != math.inf:
            self._tickets[node] = ticket = next(self._counter)
            heapq.heappush(self._heap, (canvas.expires, ticket, node))
        if canvas.watch is not None:
            self._watches[node] = canvas.watch
        if canvas.covered is not None:
            self._covered[node] = canvas.covered

    def forget(self, node: Node) -> None:
        self._watches.pop(node, None)
        if (book := self._books.pop(node, None)) is not None:
            self._flipbooks.remove(book)
        if self._covered.pop(node, None) is not None:
            self._checked.pop(node, None)
        if self._tickets.pop(node, None) is not None and len(self._heap) > 2 * len(self._tickets) + 64:
            self._heap = sorted(entry for entry in self._heap if self._tickets.get(entry[2]) == entry[1])

    def turn_pages(self, now: float) -> Iterator[Node]:
        """Yield the nodes that have to paint a frame. Painted at once, it serves those that look alike."""
        for book in self._flipbooks.turn_all(now):
            if not self._flipbooks.turn(book, now):
                yield cast(Node, book.owner)

    def due(self, now: float) -> Iterator[Node]:
        """The stage has to be finished."""
        while self._heap and self._heap[0][0] <= now:
            time, ticket, node = heapq.heappop(self._heap)
            if self._tickets.get(node) != ticket:
                continue
            assert node._render_item_ is not None
            if time == -math.inf or node in self._covered or node in self._many_parts or is_seen(node._render_item_):
                yield node
            else:  # an animation that nobody sees waits until somebody does
                self._watches[node] = watch = ViewCondition(node._render_item_)
                watch.unseen = True
        if self._watches:
            yield from cast(list[Node], broken(self._watches))
        for node, covered in self._covered.items():
            row = node._render_item_
            assert row is not None
            views = self._views_of(row)
            state = (views, row.style, row.left, row.top, row.a, row.b, row.c, row.d)
            if state != self._checked.get(node):
                self._checked[node] = state
                if not covers(covered, areas_of(row, views, 1)):
                    yield node
