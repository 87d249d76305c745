"""Bounds the work that a world spends on precision, beyond the fixed cost of each body, contact and joint."""

from math import inf
from typing import Final

from physics.archive import Archive

# Work is counted in corrections of one constraint, never in seconds, so that a run repeats on any machine.
CAPACITY: Final = 64_000.0
REFILL_PER_TICK: Final = 2_000.0
# A few bodies move the same whatever else goes on, as long as they are seldom disturbed. They may then be solved
# exactly for the first of these amounts of work, and solved again between ticks for the second.
FREE_EXACT_WORK: Final = 200.0
FREE_AGAIN_WORK: Final = 600.0
# Seldom means once in so many ticks on average, and so many times in a row.
FREE_INTERVAL: Final = 3.0
FREE_RUN: Final = 12.0


class Budget:
    """A token bucket. A job is done only if it takes a small share of what is left, so dear ones stop first."""

    def __init__(self, tick_rate: float) -> None:
        self.left = CAPACITY
        self._refilled_at = -inf
        self._interval: Final = FREE_INTERVAL / tick_rate
        self._per_second: Final = REFILL_PER_TICK * tick_rate

    def refill(self, now: float) -> None:
        self.left = min(self.left + (now - self._refilled_at) * self._per_second, CAPACITY)
        self._refilled_at = now

    def is_full(self) -> bool:
        return self.left > 0.9 * CAPACITY

    def for_impact(self) -> float:
        """The most that it may cost to solve an impact exactly."""
        return self.left / 4.0

    def for_tick(self) -> float:
        """The most that it may cost to solve a tick exactly. It is less, because ticks come again and again."""
        return self.left / 16.0

    def for_solving_again(self, paid_until: float) -> float:
        """The most that it may cost to solve a body's island between two ticks."""
        is_seldom = paid_until < self._refilled_at + FREE_RUN * self._interval
        return max(self.left / 32.0, FREE_AGAIN_WORK if is_seldom else 0.0)

    def paid_until(self, before: float) -> float:
        """A body's `paid_until` after it has been solved again."""
        now = self._refilled_at
        return min(max(before, now), now + FREE_RUN * self._interval) + self._interval

    def spend(self, work: float) -> None:
        self.left = max(self.left - work, 0.0)

    def serialize(self, archive: Archive) -> None:
        self.left, self._refilled_at = archive.number(self.left), archive.number(self._refilled_at)
