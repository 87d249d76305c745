"""Bounds the work that a world spends on precision, beyond the fixed cost of each body, contact and joint."""

from typing import Final

from physics.archive import Archive

# Work is counted in corrections of one constraint, never in seconds, so that a run repeats on any machine.
CAPACITY: Final = 64_000.0
REFILL_PER_TICK: Final = 2_000.0
# Solving a body or two again costs no more than it does to make them wait, and so is always allowed.
FREE_WORK: Final = 128.0


class Budget:
    """A token bucket. A job is done only if it takes a small share of what is left.

    So a large or busy island stops being served while there is still plenty for the small ones beside it.
    """

    def __init__(self, tick_rate: float) -> None:
        self.left = CAPACITY
        self._refilled_at = 0.0
        self._per_second: Final = REFILL_PER_TICK * tick_rate

    def refill(self, now: float) -> None:
        if self.left < CAPACITY:
            self.left = min(self.left + (now - self._refilled_at) * self._per_second, CAPACITY)
        self._refilled_at = now

    def for_impact(self) -> float:
        """The most that it may cost to solve an impact exactly."""
        return self.left / 4.0

    def for_substep(self) -> float:
        """The most that it may cost to solve a substep exactly. It is less, because substeps come again and again."""
        return self.left / 16.0

    def for_solving_again(self) -> float:
        """The most that it may cost to solve an island between two ticks."""
        return FREE_WORK + self.left / 32.0

    def spend(self, work: float) -> None:
        self.left = max(self.left - work, 0.0)

    def serialize(self, archive: Archive) -> None:
        self.left, self._refilled_at = archive.number(self.left), archive.number(self._refilled_at)
