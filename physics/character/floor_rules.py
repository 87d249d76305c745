"""Which way is up for a mover, and so which surfaces are floors, walls and ceilings."""

from typing import Final

from exactmath import cos, sin, tan

# In radians. A slope of exactly the limit is a floor, however its normal was rounded.
ANGLE_TOLERANCE: Final = 1e-6


class FloorRules:
    """Classifies surfaces by their normals. In a view from above, up is (0, 0) and every surface is a wall."""

    def __init__(self, up: tuple[float, float] | None, floor_limit: float, step_height: float) -> None:
        self.up: Final = up
        self.floor_limit: Final = floor_limit
        self.step_height: Final = step_height
        self.up_x: Final = 0.0 if up is None else up[0]
        self.up_y: Final = 0.0 if up is None else up[1]
        self.steepest: Final[float] = tan(floor_limit + ANGLE_TOLERANCE)
        # The greatest factor by which following a floor or a wall can lengthen a move.
        self.stretch: Final[float] = 1.0 if up is None else 1.001 / min(cos(floor_limit), sin(floor_limit))
        self._flat: Final[float] = cos(floor_limit + ANGLE_TOLERANCE)

    def rise(self, x: float, y: float) -> float:
        """The upward part of a vector."""
        return x * self.up_x + y * self.up_y

    def side(self, x: float, y: float) -> float:
        """The sideways part of a vector, which is x when up is (0, -1)."""
        return y * self.up_x - x * self.up_y

    def vector(self, side: float, rise: float) -> tuple[float, float]:
        return rise * self.up_x - side * self.up_y + 0.0, rise * self.up_y + side * self.up_x + 0.0

    def is_floor(self, nx: float, ny: float) -> bool:
        return self.rise(nx, ny) >= self._flat

    def is_wall(self, nx: float, ny: float) -> bool:
        return abs(self.rise(nx, ny)) < self._flat

    def is_ceiling(self, nx: float, ny: float) -> bool:
        return self.rise(nx, ny) <= -self._flat

    def into(self, nx: float, ny: float) -> tuple[float, float]:
        """The direction in which a mover pushes a surface with this normal."""
        x, y = self.deflection(nx, ny)
        return (-x, -y) if x * nx + y * ny > 0.0 else (x, y)

    def deflection(self, nx: float, ny: float) -> tuple[float, float]:
        """The line along which a surface turns a move aside.

        In a side view floors act only upward, so nothing creeps down them, and walls only sideways, so none is climbed.
        """
        if self.up is None:
            return nx, ny
        return self.vector(1.0, 0.0) if self.is_wall(nx, ny) else self.vector(0.0, 1.0)
