"""The numbers of a crowd that a step reads and writes."""

from typing import Final, cast

from librt.vecs import vec
from mypy_extensions import i64


class Columns:
    """Each is a `vec[float]`, which mypyc would never free if the parameter said so. Pairs are x and y in turn."""

    def __init__(self, positions: object, velocities: object, pushes: object, radii: object, shares: object) -> None:
        self.positions: Final = cast(vec[float], positions)
        self.velocities: Final = cast(vec[float], velocities)
        self.pushes: Final = cast(vec[float], pushes)
        self.radii: Final = cast(vec[float], radii)
        # The share of the step for which each member has been there, which is below 1 for one that is new.
        self.shares: Final = cast(vec[float], shares)
        # A step leaves here the velocity with which each member ended it, as neighbours and walls had changed it.
        self.drifts: Final = vec[float](self.velocities)
        self.count: Final[i64] = len(self.radii)
