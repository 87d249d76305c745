"""Questions about where the bodies are. They change nothing in the simulation."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from physics.dynamics.simulation import Simulation
from physics.dynamics.state import State
from physics.events import Hit
from physics.geometry.grid import RayTarget
from physics.geometry.ray import Ray


class RayCaster(RayTarget):
    """Finds the nearest body on a ray. Of two at the same distance it takes the older."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation: Final = simulation
        self._ray: Final = Ray()
        self._mask: i64 = 0
        self._triggers = False
        self._ignored: State | None = None
        self._nearest: State | None = None

    def cast(
        self, start: tuple[float, float], end: tuple[float, float], mask: i64, triggers: bool, ignored: State | None
    ) -> Hit | None:
        ray = self._ray
        ray.x, ray.y = start
        ray.dx = end[0] - ray.x
        ray.dy = end[1] - ray.y
        ray.fraction = 1.0
        self._mask = mask
        self._triggers = triggers
        self._ignored = ignored
        self._simulation.forecast.grid.cast(ray, self)
        nearest = self._nearest
        self._nearest = self._ignored = None
        if nearest is None:
            return None
        assert nearest.body is not None
        point = ray.x + ray.dx * ray.fraction, ray.y + ray.dy * ray.fraction
        # Adding zero turns -0.0 into 0.0.
        return Hit(nearest.body, point, (ray.nx + 0.0, ray.ny + 0.0), ray.fraction + 0.0)

    def cut(self, ray: Ray, slot: i64) -> None:
        state = self._simulation.slots[slot]
        assert state is not None
        if self._mask >> state.layer & 1 == 0 or state is self._ignored or (state.trigger and not self._triggers):
            return
        now, nearest = self._simulation.now, self._nearest
        if ray.cut(state.outline, state.x_at(now), state.y_at(now), nearest is None or state.serial < nearest.serial):
            self._nearest = state


def fill_positions(simulation: Simulation, positions: vec[float]) -> None:
    """Write x and y for each slot, with zeros for the empty ones."""
    now = simulation.now
    index: i64 = 0
    for state in simulation.slots:
        positions[index] = 0.0 if state is None else state.x_at(now)
        positions[index + 1] = 0.0 if state is None else state.y_at(now)
        index += 2
