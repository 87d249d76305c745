"""The numbers of a crowd that a step reads and writes."""

from typing import Final, cast

from librt.vecs import vec
from mypy_extensions import i64

LARGEST: Final = 1e12
# A push that has faded below this is over.
SLOWEST_PUSH: Final = 1e-3


class Columns:
    """Each is a `vec[float]`, which mypyc would never free if the parameter said so. Pairs are x and y in turn."""

    def __init__(
        self, positions: object, velocities: object, pushes: object, radii: object, waits: object, shares: object
    ) -> None:
        self.positions: Final = cast(vec[float], positions)
        self.velocities: Final = cast(vec[float], velocities)
        self.pushes: Final = cast(vec[float], pushes)
        self.radii: Final = cast(vec[float], radii)
        # For how many steps each member is yet to stand still, having been held up by its neighbours.
        self.waits: Final = cast(vec[float], waits)
        # The share of the step for which each member has been there, which is below 1 for one that is new.
        self.shares: Final = cast(vec[float], shares)
        # A step leaves here the velocity with which each member ended it, as neighbours and walls had changed it.
        self.drifts: Final = vec[float](self.velocities)
        self.count: Final[i64] = len(self.radii)
        # Whether all numbers are sure to be below `LARGEST` in size, and all radii above 0. A NaN is neither.
        self.are_sound, self.is_pushed = self._survey()

    def fade_pushes(self, factor: float) -> None:
        pushes = self.pushes
        for at in range(len(pushes)):
            push = pushes[at] * factor
            pushes[at] = push if abs(push) >= SLOWEST_PUSH else 0.0

    def _survey(self) -> tuple[bool, bool]:
        positions, velocities, pushes, radii = self.positions, self.velocities, self.pushes, self.radii
        are_sound, pushed = True, 0.0
        for row in range(self.count):
            size = abs(positions[2 * row]) + abs(positions[2 * row + 1]) + radii[row]
            size += abs(velocities[2 * row]) + abs(velocities[2 * row + 1])
            push = abs(pushes[2 * row]) + abs(pushes[2 * row + 1])
            are_sound &= (size + push < LARGEST) & (radii[row] > 0.0)
            pushed += push
        return are_sound, pushed > 0.0
