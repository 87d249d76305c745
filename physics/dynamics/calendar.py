"""The event queue: one time for each slot, and which of them is first."""

from math import inf

from librt.vecs import vec
from mypy_extensions import i64


class Calendar:
    """A tournament tree. Ties go to the lower slot, so the order depends on the times alone, not on their history."""

    def __init__(self) -> None:
        # Node i has the children 2i and 2i + 1. The leaves start at `_capacity`.
        self._capacity: i64 = 1
        self._times = vec[float]([inf, inf])
        self._winners = vec[i64]([0, 0])

    def first_time(self) -> float:
        return self._times[1]

    def first_slot(self) -> i64:
        return self._winners[1]

    def set(self, slot: i64, time: float) -> None:
        while slot >= self._capacity:
            self._double()
        node = self._capacity + slot
        winner = slot
        while self._times[node] != time or self._winners[node] != winner:
            self._times[node] = time
            self._winners[node] = winner
            if node == 1:
                return
            rival = node ^ 1
            if self._times[rival] < time or (self._times[rival] == time and rival < node):
                time = self._times[rival]
                winner = self._winners[rival]
            node >>= 1

    def _double(self) -> None:
        leaves = self._times[self._capacity :]
        self._capacity *= 2
        self._times = vec[float]([inf] * (2 * self._capacity))
        self._winners = vec[i64]([0] * (2 * self._capacity))
        for slot in range(len(leaves)):
            self.set(slot, leaves[slot])
