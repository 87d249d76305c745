"""A burst of particles, which a script can wait for."""

import math
from collections.abc import Callable
from typing import NamedTuple

from nodes.core.node import Node
from reactor import Activity


class Burst(Activity):
    """What `particles.burst` returns. Awaiting it gives true as its last particle dies, or false after `clear`."""

    def __init__(self, node: Node, count: int, on_end: Callable[["Burst"], None]) -> None:
        super().__init__(node, math.inf)
        self.count = count
        self._on_end = on_end
        self._begin()

    def end_after(self, seconds: float) -> None:
        """For the particle system, once it knows when the last particle will die."""
        if not self.over:
            self._halt()
            self.seconds = self.elapsed + max(seconds, 0.0)
            self._begin()

    def _label(self) -> str:
        return "a burst"

    def _finish(self, reached_end: bool) -> None:
        super()._finish(reached_end)
        self._on_end(self)


class BurstOrigin(NamedTuple):
    """Where a burst starts, and the velocity that it inherits. None stands for the emitter's own."""

    point: tuple[float, float] | None = None
    velocity: tuple[float, float] | None = None
