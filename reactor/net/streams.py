"""Fragmentation and reassembly of reliable and of unreliable messages."""

import math
from collections import deque
from itertools import islice

from reactor.net.errors import Malformed
from reactor.net.packets import LARGEST_FRAGMENT, LARGEST_MESSAGE, MOST_PARTS, Delivery, Fragment

WINDOW = 256
"""How many reliable fragments can be in flight."""
BURST = 8 * LARGEST_FRAGMENT
"""The most reliable bytes in one flush."""
FRAGMENT_OVERHEAD = 16
"""The most bytes that a fragment takes besides its data."""
MOST_UNFINISHED = 4


def split_message(message: bytes) -> list[bytes]:
    if len(message) > LARGEST_MESSAGE:
        raise ValueError(f"a message can be {LARGEST_MESSAGE:,} bytes, and this one is {len(message):,}")
    return [message[start : start + LARGEST_FRAGMENT] for start in range(0, len(message) or 1, LARGEST_FRAGMENT)]


class ReliableSender:
    """Keeps each fragment, and resends it until the other side has acknowledged it and all earlier ones."""

    def __init__(self) -> None:
        self.backlog = 0
        """The bytes of the unacknowledged fragments."""
        self._fragments: deque[Fragment] = deque()
        self._sent_at: dict[int, float] = {}
        self._count = 0

    def add(self, message: bytes) -> None:
        parts = split_message(message)
        for part, data in enumerate(parts):
            self._fragments.append(Fragment(Delivery.RELIABLE, self._count, data, part, len(parts)))
            self._count += 1
            self.backlog += len(data) + FRAGMENT_OVERHEAD

    def confirm(self, next_reliable: int) -> None:
        while self._fragments and self._fragments[0].number < next_reliable:
            fragment = self._fragments.popleft()
            self._sent_at.pop(fragment.number, None)
            self.backlog -= len(fragment.data) + FRAGMENT_OVERHEAD

    def due(self, now: float, resend_after: float) -> list[Fragment]:
        """The fragments that are new, or have gone unconfirmed for `resend_after` seconds."""
        fragments, room = [], BURST
        for fragment in islice(self._fragments, WINDOW):
            if now - self._sent_at.get(fragment.number, -math.inf) >= resend_after:
                self._sent_at[fragment.number] = now
                fragments.append(fragment)
                if (room := room - len(fragment.data) - FRAGMENT_OVERHEAD) <= 0:
                    break
        return fragments


class ReliableReceiver:
    def __init__(self) -> None:
        self.next_reliable = 0
        self._early: dict[int, Fragment] = {}
        self._parts: list[bytes] = []

    def take(self, fragment: Fragment) -> list[bytes]:
        """The messages that a fragment completes, in order."""
        if self.next_reliable <= fragment.number < self.next_reliable + WINDOW:
            self._early[fragment.number] = fragment
        messages = []
        while (ready := self._early.pop(self.next_reliable, None)) is not None:
            self.next_reliable += 1
            if ready.part != len(self._parts) or len(self._parts) >= MOST_PARTS:
                raise Malformed("the parts of a message out of turn")
            self._parts.append(ready.data)
            if len(self._parts) == ready.parts:
                messages.append(b"".join(self._parts))
                self._parts.clear()
        return messages


class UnreliableReceiver:
    """Reassembles unreliable messages. A message is lost if any of its fragments is."""

    def __init__(self, *, sequenced: bool) -> None:
        self._sequenced = sequenced
        self._newest = -1
        self._unfinished: dict[tuple[int, int], dict[int, bytes]] = {}

    def take(self, fragment: Fragment) -> list[bytes]:
        if fragment.part >= fragment.parts:
            raise Malformed("a part beyond the end of its message")
        if self._sequenced and fragment.number <= self._newest:
            return []
        message = fragment.data
        if fragment.parts > 1:
            key = fragment.number, fragment.parts
            parts = self._unfinished.setdefault(key, {})
            parts[fragment.part] = fragment.data
            if len(parts) < fragment.parts:
                if len(self._unfinished) > MOST_UNFINISHED:
                    del self._unfinished[min(self._unfinished)]
                return []
            del self._unfinished[key]
            message = b"".join(parts[part] for part in range(fragment.parts))
        self._newest = fragment.number
        return [message]
