"""Waiting for particles to die."""

import math
from typing import TYPE_CHECKING

from nodes.core.state import scene_of
from reactor import Activity, is_muted

if TYPE_CHECKING:
    from nodes.particles.node import Particles


class Burst(Activity):
    """What `particles.burst` returns. Awaiting it gives true as its last particle dies, or false after `clear`."""

    def __init__(self, node: "Particles", count: int, at: tuple[float, float] | None) -> None:
        super().__init__(node, math.inf)
        self.count = 0 if is_muted() and scene_of(node) is not None else count
        self._node = node
        self._at = at
        self._drift: complex | None = None  # the emitter's velocity, if that is not its node's
        self._begin()

    def _last(self, seconds: float) -> None:
        """Have it end so long from now."""
        if not self.over:
            self._halt()
            self.seconds = self.elapsed + max(seconds, 0.0)
            self._begin()

    def _label(self) -> str:
        return "a burst"

    def _finish(self, reached_end: bool) -> None:
        super()._finish(reached_end)
        self._node._burst_ended_(self)
