"""The controls of a character that is on a route."""

from nodes.character.node import Character
from nodes.navigation.platforms.abilities import Abilities
from physics import Mover, MoverState

NUDGE = 0.1
"""The share of its walking speed by which something else may change its velocity without that being a knock."""


class Driver:
    """The `Controls` of a character, in the character's own time."""

    def __init__(self, character: Character, abilities: Abilities) -> None:
        self.abilities, self._character = abilities, character
        self.x = self.y = self.fall_speed = self.carry = self.seconds = 0.0
        self.on_floor = self.is_knocked = False
        self._mover: Mover | None = None
        self._state: MoverState | None = None
        self._asked = 0.0, 0.0
        self._held_gravity: float | None = None  # its gravity scale, while it has none on a ladder

    @property
    def gravity_scale(self) -> float:
        return self._character.gravity_scale if self._held_gravity is None else self._held_gravity

    def read(self, pace: float) -> bool:
        """Take in how the character stands, and say whether it has had a step since the last time."""
        character, mover, before = self._character, self._character.mover, self._state
        if mover.state is before:
            return False
        self._state, self.seconds, self.carry = mover.state, self.abilities.tick * pace, mover.state.carry[0] / pace
        self.x, self.y = mover.body.position
        side, self.fall_speed = character.velocity
        is_new, self._mover = mover is not self._mover, mover  # a new mover has yet to find its floor
        stands = character.on_floor or (is_new and mover.predict(mover.state, (0, 0)).on_floor)
        self.on_floor = stands and self.fall_speed >= 0
        # Walls, ceilings and gravity only take speed away or add it downward.
        (asked_side, asked_fall), nudge = self._asked, NUDGE * self.abilities.speed
        is_pushed = not min(asked_side, 0) - nudge <= side <= max(asked_side, 0) + nudge
        self.is_knocked = before is not None and (is_pushed or self.fall_speed < min(asked_fall, 0) - nudge)
        self._asked = side, self.fall_speed
        return True

    def walk_at(self, speed: float) -> None:
        self._character.walk_at(speed)
        self._asked = speed, self._asked[1]

    def jump(self, speed: float) -> None:
        self._character.jump(speed)
        self._asked = self._asked[0], -speed

    def drop(self) -> None:
        self._character.drop()

    def climb_at(self, speed: float | None) -> None:
        character = self._character
        if speed is not None:
            self._held_gravity, character.gravity_scale = self.gravity_scale, 0.0
            character.velocity = self._asked = character.velocity.x, speed
        elif self._held_gravity is not None:
            character.gravity_scale, self._held_gravity = self._held_gravity, None

    def let_go(self) -> None:
        """Leave the character to stand or fall where it is."""
        if self._held_gravity is not None:
            self.climb_at(0.0)
            self.climb_at(None)
        self.walk_at(0.0)
