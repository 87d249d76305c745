"""Cloth: a grid of small bodies, held by springs."""

import math
from collections.abc import Sequence
from typing import Final

from physics import arguments
from physics.arguments import Number, Pair
from physics.geometry.shapes import Circle
from physics.motion import Motion
from physics.world import World

Point = tuple[float, float]

MOST_KNOTS: Final = 10_000
LAYER: Final = "cloth"
# From each knot: columns across, rows down, and the spring's frequency as a part of the cloth's stiffness.
STRUCTURAL: Final = ((1, 0, 1.0), (0, 1, 1.0))
SHEAR: Final = ((1, 1, 0.2), (-1, 1, 0.2))
BEND: Final = ((2, 0, 0.1), (0, 2, 0.1))


class Weave:
    """The plan of a cloth, with its first knot at (0, 0). Knots are numbered along the rows.

    `stiffness` is the frequency of its structural springs, in cycles a second, and `mass` is the whole cloth's.
    A spring breaks when it is stretched to `tears_at` times its length.
    """

    def __init__(
        self,
        columns: int,
        rows: int,
        spacing: Number,
        *,
        mass: Number = 1.0,
        stiffness: Number = 30.0,
        tears_at: Number | None = None,
    ) -> None:
        if columns < 2 or rows < 2 or columns * rows > MOST_KNOTS:
            raise ValueError(f"a cloth has from 2 by 2 to {MOST_KNOTS:,} knots, not {columns} by {rows}")
        step, hertz = arguments.positive("spacing", spacing), arguments.positive("stiffness", stiffness)
        strain = math.inf if tears_at is None else arguments.number("tears_at", tears_at) - 1
        if strain <= 0:
            raise ValueError(f"tears_at is a multiple of a spring's length, and must be above 1, not {tears_at}")
        self.columns: Final = columns
        self.rows: Final = rows
        self.layer: Final = LAYER
        self.knot_shape: Final = Circle(0.3 * step)
        self.knot_mass: Final = arguments.positive("mass", mass) / (columns * rows)
        self.points: Final = [(column * step, row * step) for row in range(rows) for column in range(columns)]
        self.springs: Final[list[tuple[int, int, float, float]]] = []
        """Two knots, a frequency and a breaking force."""
        self.triangles: Final[list[tuple[int, int, int]]] = []
        self.sides: Final[list[tuple[int, int, int]]] = []
        """The springs round each triangle, which is whole while they are."""
        between: dict[tuple[int, int], int] = {}
        for here in range(columns * rows):
            for across, down, part in (*STRUCTURAL, *SHEAR, *BEND):
                if 0 <= here % columns + across < columns and here // columns + down < rows:
                    there, frequency = here + across + down * columns, hertz * part
                    # Two masses m swing at f on a spring of (m / 2) (2 pi f)^2.
                    rate = self.knot_mass / 2 * (math.tau * frequency) * (math.tau * frequency)
                    between[here, there] = len(self.springs)
                    self.springs.append((here, there, frequency, rate * strain * step * math.hypot(across, down)))
        for here in range(columns * (rows - 1)):
            if here % columns + 1 < columns:
                for middle in (here + 1, here + columns):
                    far = here + columns + 1
                    self.triangles.append((here, middle, far))
                    self.sides.append((between[here, middle], between[middle, far], between[here, far]))

    def knot(self, column: int, row: int) -> int:
        """The number of a knot. Negative places count from the far side."""
        if not (-self.columns <= column < self.columns and -self.rows <= row < self.rows):
            raise IndexError(f"no knot at ({column}, {row}) in a cloth of {self.columns} by {self.rows}")
        return row % self.rows * self.columns + column % self.columns

    def crossed(self, places: Sequence[Point], start: Pair, end: Pair) -> list[int]:
        """The springs that a segment crosses, with the knots at `places`."""
        p, q = arguments.pair("start", start), arguments.pair("end", end)
        return [
            index
            for index, (a, b, _, _) in enumerate(self.springs)
            if _left(p, q, places[a]) != _left(p, q, places[b])
            and _left(places[a], places[b], p) != _left(places[a], places[b], q)
        ]

    def prepare(self, world: World) -> None:
        """Declare its layer, which does not meet itself, so that cloth can fold."""
        if LAYER not in world.layers.names:
            world.layers.add(LAYER)
            world.layers.set_collides(LAYER, LAYER, False)


def _left(a: Point, b: Point, point: Point) -> bool:
    return (b[0] - a[0]) * (point[1] - a[1]) > (b[1] - a[1]) * (point[0] - a[0])


class Cloth:
    """A weave made of bodies and joints in a world, with its first knot at `position`. Its layer is "cloth"."""

    def __init__(self, world: World, weave: Weave, position: Pair = (0.0, 0.0), *, damping: Number = 0.5) -> None:
        x, y = arguments.pair("position", position)
        slowing = arguments.non_negative("damping", damping)
        weave.prepare(world)
        self.weave: Final = weave
        self.knots: Final = [
            world.add(
                weave.knot_shape,
                position=(x + across, y + down),
                mass=weave.knot_mass,
                fixed_rotation=True,
                damping=slowing,
                layer=weave.layer,
            )
            for across, down in weave.points
        ]
        self.springs: Final = [
            world.spring_joint(self.knots[a], self.knots[b], frequency=frequency, break_force=strength)
            for a, b, frequency, strength in weave.springs
        ]
        self._world: Final = world

    def pin(self, column: int, row: int, pinned: object = True) -> None:
        """Hold a knot where it is, or let it go."""
        self.knots[self.weave.knot(column, row)].motion = Motion.STATIC if pinned else Motion.DYNAMIC

    def cut(self, start: Pair, end: Pair) -> None:
        """Remove every spring that the segment crosses."""
        for index in self.weave.crossed([knot.position for knot in self.knots], start, end):
            if not self.springs[index].removed:
                self._world.remove_joint(self.springs[index])
