"""The event queue: one time for each slot, and which of them is first."""

from math import inf
from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64

# The times of this many rivals fill a cache line.
RIVAL_BITS: Final = 3
RIVALS: Final = 1 << RIVAL_BITS


class EventQueue:
    """A tournament tree. Ties go to the lower slot, so the order depends on the times alone, not on their history."""

    def __init__(self) -> None:
        # Node 0 is the root, and node i has the children 8i + 1 to 8i + 8. The leaves come last, one for each slot.
        self._first_leaf: i64 = 1
        self._times = vec[float]([inf] * (1 + RIVALS))
        # The slot that wins at each node above the leaves.
        self._winners = vec[i32]([0])

    def first_time(self) -> float:
        return self._times[0]

    def first_slot(self) -> i64:
        return i64(self._winners[0])

    def has_other(self, until: float, one: i64, other: i64) -> bool:
        """Whether any slot but these two has a time up to `until`."""
        return self._has_other_below(0, until, one, other)

    def _has_other_below(self, node: i64, until: float, one: i64, other: i64) -> bool:
        if node >= self._first_leaf:
            return node - self._first_leaf != one and node - self._first_leaf != other
        times = self._times
        for child in range(RIVALS * node + 1, RIVALS * node + 1 + RIVALS):
            if times[child] <= until and self._has_other_below(child, until, one, other):
                return True
        return False

    def set(self, slot: i64, time: float) -> None:
        while self._first_leaf + slot >= len(self._times):
            self._grow()
        times, winners, first_leaf = self._times, self._winners, self._first_leaf
        node, winner = first_leaf + slot, slot
        times[node] = time
        while node > 0:
            node = (node - 1) >> RIVAL_BITS
            holder = i64(winners[node])
            if holder == slot:
                # The slot had won here, so the match is played again.
                child = _earliest(times, RIVALS * node + 1)
                time = times[child]
                winner = child - first_leaf if child >= first_leaf else i64(winners[child])
            elif time > times[node] or (time == times[node] and winner >= holder):
                return
            times[node] = time
            winners[node] = i32(winner)

    def _grow(self) -> None:
        """Double the leaves, with a new level above them if they need one."""
        leaves = self._times[self._first_leaf :]
        count = 2 * len(leaves)
        if count > (RIVALS - 1) * self._first_leaf + 1:
            self._first_leaf = RIVALS * self._first_leaf + 1
        self._times = vec[float]([inf] * (self._first_leaf + count))
        self._winners = vec[i32]([0] * self._first_leaf)
        for old in range(len(leaves)):
            self.set(old, leaves[old])


def _earliest(times: vec[float], first: i64) -> i64:
    """The node with the least time among the rivals from `first` on, and the lowest of them in a tie."""
    best, least = first, times[first]
    for node in range(first + 1, first + RIVALS):
        time = times[node]
        # Arithmetic in place of a branch, which the processor could not predict.
        best += (node - best) * i64(time < least)
        least = min(least, time)
    return best
