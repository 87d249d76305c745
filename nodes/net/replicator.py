"""Work at set game times that goes on while its scene is paused, as a connection has to."""

import math
from collections.abc import Iterator

from nodes.core.backstage import working_for
from nodes.core.scene import Scene
from reactor import Phase, act_as


class GeneratorSystem:
    """A system made of a generator, which yields the game time at which to go on.

    Its turn comes after the tick, the ends of tweens and the timers of that instant. By yielding the present time it
    lets the scripts that it has woken run.
    """

    def __init__(self, scene: Scene, work: Iterator[float]) -> None:
        self._scene, self._work = scene, work
        self._loop = scene.game.runtime.loop
        self._due = self._loop.now
        self._loop.add_system(self, Phase.NETWORK)

    def next_event(self, limit: float) -> float:
        return self._due

    def emit(self, now: float) -> None:
        with working_for(self._scene):
            self._due = act_as(self._scene, next, self._work, math.inf)

    def stop(self) -> None:
        self._loop.remove_system(self)
