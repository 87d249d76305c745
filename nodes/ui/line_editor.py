"""A line of text that is being edited: its selection, and what can be undone."""

import re
from bisect import bisect_left, bisect_right
from collections import deque
from typing import NamedTuple

from render.text.segments import grapheme_bounds

MOST_UNDOS = 200
_BREAKS = re.compile("\r\n|[\t\n\v\f\r\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class EditState(NamedTuple):
    text: str = ""
    mark: int = 0
    """The end of the selection that stays put while the caret moves."""
    caret: int = 0


def one_line(text: str) -> str:
    return _UNPRINTABLE.sub("", _BREAKS.sub(" ", text))


class LineEditor:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.draft = EditState()
        self._past: deque[EditState] = deque(maxlen=MOST_UNDOS)
        self._future: list[EditState] = []
        self._run: str | None = None

    @property
    def span(self) -> tuple[int, int]:
        _, mark, caret = self.draft
        return min(mark, caret), max(mark, caret)

    @property
    def bounds(self) -> list[int]:
        """The indices at which a caret can stand."""
        return list(grapheme_bounds(self.draft.text))

    def reset(self, text: str) -> None:
        self.draft, self._run = EditState(text, len(text), len(text)), None
        self._past.clear()
        self._future.clear()

    def select(self, mark: int, caret: int) -> None:
        bounds = self.bounds
        mark, caret = (bounds[max(0, bisect_right(bounds, index) - 1)] for index in (mark, caret))
        self.draft, self._run = EditState(self.draft.text, mark, caret), None

    def replace(self, start: int, end: int, new: str, run: str | None = None) -> None:
        """As much of `new` goes in as the limit allows. Edits in a row with the same `run` are undone together."""
        text = self.draft.text
        if len(new) > (room := self.limit - len(text) + end - start):
            bounds = grapheme_bounds(new[: room + 1])
            new = new[: bounds[bisect_right(bounds, room) - 1]]
        if not new and start == end:
            return
        if run is None or run != self._run:
            self._past.append(self.draft)
        self._future.clear()
        text = text[:start] + new + text[end:]
        bounds = grapheme_bounds(text)
        caret = bounds[bisect_left(bounds, start + len(new))]
        self.draft, self._run = EditState(text, caret, caret), None if new.endswith(" ") else run

    def undo(self) -> None:
        if self._past:
            self._future.append(self.draft)
            self.draft, self._run = self._past.pop(), None

    def redo(self) -> None:
        if self._future:
            self._past.append(self.draft)
            self.draft, self._run = self._future.pop(), None
