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

    def _label(self) -> str:
        return "a burst"

    def _finish(self, reached_end: bool) -> None:
        super()._finish(reached_end)
        self._on_end(self)


class BurstOrigin(NamedTuple):
    """Where a burst starts, and the velocity that it inherits. None stands for the emitter's own."""

    point: tuple[float, float] | None = None
    velocity: complex | None = None


def end_after(burst: Burst, seconds: float) -> None:
    """Have the burst end so many seconds from now."""
    if not burst.over:
        burst._halt()
        burst.seconds = burst.elapsed + max(seconds, 0.0)
        burst._begin()
