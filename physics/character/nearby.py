"""Finds the solid bodies round a mover."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from physics.body import Body
from physics.dynamics.body_state import BodyState
from physics.dynamics.simulation import Simulation
from physics.geometry.distance import Distance

# A piece that is found is noted as one number, for sorting: its body's serial, and below that its key.
KEY_BITS: Final = 26
KEY_MASK: Final = (1 << KEY_BITS) - 1


class NearbyBodies:
    """What `World.overlap` gives for a circle. Every mover asks on every tick, so this allocates only its answer."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation: Final = simulation
        self._gap: Final = Distance()
        self._found = vec[i64]()

    def within(self, x: float, y: float, radius: float, layers: i64, own: BodyState) -> list[Body]:
        """The bodies, oldest first, that are on one of the layers with a bit in `layers`."""
        proxies, gap, now = self._simulation.proxies, self._gap, self._simulation.now
        near = proxies.index.search(x - radius, y - radius, x + radius, y + radius)
        while len(self._found) < near:
            self._found = append(self._found, 0)
        keys, found, touch = proxies.index.found, self._found, self._simulation.tolerances.touch
        count: i64 = 0
        for i in range(near):
            piece = proxies.piece(keys[i])
            state = piece.state
            if state is not own and not state.trigger and layers >> state.layer & 1 != 0:
                piece.go(now, 0.0)
                gap.from_point(piece, x, y)
                if gap.distance - (radius + piece.radius) < -touch:
                    found[count] = state.serial << KEY_BITS | keys[i]
                    count += 1
        self._sort(count)
        bodies: list[Body] = []
        for i in range(count):
            if i == 0 or found[i] >> KEY_BITS != found[i - 1] >> KEY_BITS:
                body = proxies.piece(found[i] & KEY_MASK).state.body
                if body is not None:
                    bodies.append(body)
        return bodies

    def _sort(self, count: i64) -> None:
        """Shell's sort, with Knuth's gaps."""
        found = self._found
        gap: i64 = 1
        while 9 * gap < count:
            gap = 3 * gap + 1
        while gap > 0:
            for i in range(gap, count):
                entry, place = found[i], i
                while place >= gap and found[place - gap] > entry:
                    found[place] = found[place - gap]
                    place -= gap
                found[place] = entry
            gap //= 3
