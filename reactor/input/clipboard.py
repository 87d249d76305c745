"""Copying and pasting."""

import logging
from typing import Protocol

from reactor.input.events import TextEntry
from reactor.input.keyboard import checked_text
from reactor.input.queue import InputQueue

log = logging.getLogger("reactor")

LONGEST_PASTE = 1_000_000


class TextHolder(Protocol):
    clipboard: str


class _Memory:
    clipboard = ""


class Clipboard:
    """In a window this is the system's clipboard. A headless run or a replay has a private one."""

    def __init__(self, queue: InputQueue) -> None:
        self._queue = queue
        self.holder: TextHolder = _Memory()

    def copy(self, text: str) -> None:
        self.holder.clipboard = checked_text(text)

    def paste(self, text: str | None = None, *, at: float | None = None, ahead: bool = False) -> None:
        """Send the clipboard's text, or else `text`, as one text event, which is how a recording comes to hold it.

        With `ahead` it comes before keys that are waiting at this instant, as the answer to Control and V should.
        """
        time = self._queue.stamp(at)
        text = self.holder.clipboard if text is None else checked_text(text)
        if len(text) > LONGEST_PASTE:
            log.warning("nothing was pasted: the text is over the limit of %s characters", f"{LONGEST_PASTE:,}")
        elif text:
            self._queue.send(TextEntry(time, text.replace("\r\n", "\n"), pasted=True), ahead=ahead)
