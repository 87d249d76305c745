"""What a mover's step starts from, and what it found."""

from __future__ import annotations

from typing import Final

from physics import arguments
from physics.arguments import Pair
from physics.body import Body
from physics.character.outline import Point
from physics.character.shapes import MoverShape


class Touch:
    """A mover met `body` at `point`, in the world. `normal` has length 1 and points at the mover."""

    def __init__(self, body: Body, point: tuple[float, float], normal: tuple[float, float]) -> None:
        self.body: Final = body
        self.point: Final = point
        self.normal: Final = normal

    def __repr__(self) -> str:
        return f"<Touch of {self.body!r} at {self.point}>"


class MoverState:
    """A mover at the end of a step. The four arguments are all that has to be saved or sent, and what `==` compares.

    `velocity` is the wanted one less what was blocked, from which to work out the next. `carry` is what the floor adds
    to it, or still adds after a jump. Both are in lengths a second.
    """

    def __init__(
        self, position: Pair, velocity: Pair = (0.0, 0.0), on_floor: object = False, carry: Pair = (0.0, 0.0)
    ) -> None:
        self.position: Final = arguments.pair("position", position)
        self.velocity: Final = arguments.pair("velocity", velocity)
        self.on_floor: Final = bool(on_floor)
        self.carry: Final = arguments.pair("carry", carry)
        self.floor: Touch | None = None
        """What it stands on."""
        self.wall: Touch | None = None
        """The last wall that it was pressed against during the step."""
        self.ceiling: Touch | None = None
        self.touches: list[Touch] = []
        """All that it ran into, was pushed by or stands on, in the order met."""
        self.crushed_by: Body | None = None
        """A body that it is left inside, for want of room."""
        # On a dynamic floor, the downward speed of a mover with weight that the floor has yet to take up.
        self._falling = 0.0
        # The latest shape for which a step found room, unless the mover has been teleported since.
        self._fitted: MoverShape | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MoverState) and self._saved() == other._saved()

    def __hash__(self) -> int:
        return hash(self._saved())

    def __repr__(self) -> str:
        return f"MoverState{self._saved()}"

    def _changed(self, position: Point, velocity: Point, on_floor: bool, carry: Point) -> MoverState:
        """A state with other values, and the same contacts."""
        state = MoverState(position, velocity, on_floor, carry)
        state.floor, state.wall, state.ceiling = self.floor if on_floor else None, self.wall, self.ceiling
        state.touches, state.crushed_by, state._falling = self.touches.copy(), self.crushed_by, self._falling
        state._fitted = self._fitted
        return state

    def _saved(self) -> tuple[object, ...]:
        return self.position, self.velocity, self.on_floor, self.carry
