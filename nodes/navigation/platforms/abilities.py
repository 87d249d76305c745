"""What decides where a character can go."""

import math
from typing import NamedTuple

from nodes.character.node import Character
from physics import Shape

Point = tuple[float, float]


class Traits(NamedTuple):
    """The properties of a character that bear on its routes, under their own names. Speeds are in its own time."""

    shape: list[Point]
    rounding: float
    gravity: float
    floor_limit: float
    step_height: float
    air_jumps: int
    max_fall_speed: float
    damping: float
    drag: float
    layer: str
    blocked_by: list[str] | None

    @classmethod
    def of(cls, character: Character, gravity_scale: float) -> "Traits":
        across, down = character.scene.world.gravity
        if across or down * gravity_scale <= 0:
            raise ValueError(
                f"platform routes need gravity that points down, but the scene's is ({across:g}, {down:g}) and the "
                f"character's gravity_scale is {gravity_scale:g}. For a view from above, use a NavGrid"
            )
        (corners, rounding), layers = shape_of(character).parts[0], character.blocked_by
        return cls(
            min(sorted(corners), sorted((-x, y) for x, y in corners)),  # whichever way it faces
            rounding,
            down * gravity_scale,
            character.floor_limit,
            character.step_height,
            character.air_jumps,
            character.max_fall_speed or math.inf,
            character.damping,
            character.drag,
            character.layer,
            None if layers is None else sorted(layers),
        )

    def check(self, character: Character, gravity_scale: float) -> None:
        """Refuse a character that has other traits."""
        for name, own, wanted in zip(self._fields, self.of(character, gravity_scale), self, strict=True):
            if own != wanted:
                raise ValueError(
                    f"the graph was built for a character whose {name} is {wanted}, but that of {character!r} is "
                    f"{own}: give it a PlatformGraph of its own"
                )


def shape_of(character: Character) -> Shape:
    """Its shape as it lies in the world, about its origin."""
    shape, rotation = character.mover.shape, character.mover.body.rotation
    return shape.moved((0, 0), rotation) if rotation else shape


class Abilities:
    """A character's traits and speeds, and what follows from them in open air. Lengths are in pixels."""

    def __init__(self, character: Character, speed: float, jump_speed: float, climb_speed: float) -> None:
        self.traits = Traits.of(character, character.gravity_scale)
        self.speed, self.jump_speed, self.climb_speed = speed, jump_speed, climb_speed
        self.shape, self.tick = shape_of(character), 1 / character.scene.world.tick_rate
        corners, rounding = self.shape.parts[0]
        xs, ys = zip(*corners, strict=True)
        self.width: float = max(xs) - min(xs) + 2 * rounding
        self.height: float = max(ys) - min(ys) + 2 * rounding
        # From its origin to the middle of its width, and to its feet.
        self.middle: float = (max(xs) + min(xs)) / 2
        self.feet: float = max(ys) + rounding
        lowest = [x for x, y in corners if y == max(ys)]
        self.sole: Point = min(lowest), max(lowest)
        """The left and right ends of what it stands on, from its origin."""
        self.stride = speed * self.tick
        self.tolerance: float = min(self.width, self.height) / 200
        """Places that are no further apart than this are the same."""
        self.clearance: float = 8 * self.tolerance
        """The room that it leaves when it goes round a corner."""

    def air_time(self, rise: float, speed: float, jumps: int = 1) -> float:
        """The longest that so many jumps can take to end `rise` higher, in seconds, or -inf if that is too high.

        The time is longest when each jump gains the same height.
        """
        gravity, limit = self.traits.gravity, self.traits.max_fall_speed
        if (squared := speed * speed - 2 * gravity * rise / jumps) < 0:
            return -math.inf
        last = min(math.sqrt(squared), limit)
        return jumps * ((speed + last) / gravity + (squared - last * last) / (2 * gravity * limit))

    def speed_for(self, rise: float, distance: float, margin: float) -> float:
        """The speed of the lowest jump that goes a distance, and whose top is `margin` above both of its ends."""
        gravity, climb = self.traits.gravity, max(rise, 0.0)
        seconds = max(distance / self.speed, math.sqrt(2 * climb / gravity), self.tick)
        return max(math.sqrt(2 * gravity * (climb + margin)), rise / seconds + gravity * seconds / 2)
