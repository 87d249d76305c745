"""A character's part of each tick: gravity, forces and jumps give the velocity with which its mover steps."""

from __future__ import annotations

from math import hypot, inf
from typing import Final

from physics.character.forces import accelerated, fields_around, has_own_forces
from physics.character.jumps import MOMENT, Jumps, SavedJumps
from physics.character.mover import Mover
from physics.character.outline import Point
from physics.character.state import MoverState, Touch
from physics.field import Field

# Touching nothing.
ADRIFT: Final = MoverState((0.0, 0.0))
NO_FIELDS: Final[list[Field]] = []


class SavedMotion:
    """How a character stood before a step, for a snapshot."""

    def __init__(self, state: MoverState, arrived: MoverState, velocity: Point, jumps: SavedJumps) -> None:
        self.state: Final = state
        self.arrived: Final = arrived
        self.velocity: Final = velocity
        self.jumps: Final = jumps


class Controller:
    """It outlasts its movers, of which a character has one while it is in a world. Times are on the character's clock.

    A step *departs* on a tick, and *arrives* just before the next.
    """

    def __init__(self) -> None:
        self.mover: Mover | None = None
        self.jumps: Final = Jumps()
        self.max_fall_speed = inf
        self.dropping = False
        # Its own velocity, and that with which it set out on its latest step.
        self.velocity = (0.0, 0.0)
        self.approach = (0.0, 0.0)
        # Its state as of the latest tick, and of the one before.
        self.arrived = ADRIFT
        self.earlier = ADRIFT
        self.arrives_at: float | None = None
        # The predicted end of the latest step, and the velocity there.
        self._predicted = ADRIFT
        self._predicted_velocity = (0.0, 0.0)
        self._step_start: SavedMotion | None = None
        # What it takes for gravity, and up, which is the top of the screen if there is none.
        self._gravity_x = 0.0
        self._gravity_y = 0.0
        self._gravity_scale = 1.0
        self._up: Point | None = None
        self._up_x = 0.0
        self._up_y = -1.0

    def orient(self, gravity_x: float, gravity_y: float, scale: float) -> None:
        """Say which way is up. While it has a mover, it reads that from the mover's world by itself."""
        if gravity_x != self._gravity_x or gravity_y != self._gravity_y or scale != self._gravity_scale:
            self._gravity_x, self._gravity_y, self._gravity_scale = gravity_x, gravity_y, scale
            up = self._up = up_against(gravity_x, gravity_y, scale)
            self._up_x, self._up_y = (0.0, -1.0) if up is None else up

    def walk_at(self, speed: float, now: float) -> bool:
        """Set the sideways part of its velocity unless a jump from a wall overrides that, and say whether it has."""
        if now < self.jumps.walks_from - MOMENT:
            return False
        self._follow_gravity()
        self._set_side(speed)
        return True

    def cut_jump(self, share: float) -> None:
        jumps, waiting = self.jumps, self.jumps.waiting
        self._follow_gravity()
        if waiting is not None:
            jumps.waiting = waiting._replace(speed=waiting.speed * share)
        elif jumps.rising and self._rise() > 0.0:
            self._set_rise(self._rise() * share)
        jumps.rising = False

    def depart(self, now: float) -> bool:
        """Take a step, and say whether it is a jump."""
        mover, jumps = self.mover, self.jumps
        assert mover is not None
        self._follow_gravity()
        up, tick = self._up, mover._tick
        if up != mover._rules.up:
            mover.up = up
        self._step_start = self.save(now)
        rise = self._rise()
        jumps.note(self.arrived, self._up_x, self._up_y, rise, self.dropping, now)
        jump = jumps.take(self.arrived.on_floor, now, tick)
        if jump is not None:
            if jumps.push_off is not None:
                self._set_side(jumps.push_off)
            self._set_rise(max(jump.speed, rise))
        # Half of a tick's gravity on each side of the step puts it on the exact parabola.
        fields = _fields(mover)
        self._fall(mover, fields, tick / 2.0)
        state = mover.step(self.velocity, drop=self.dropping)
        self.approach, self.arrives_at, self.dropping = self.velocity, now + tick, False
        self._predict(mover, fields, state)
        return jump is not None

    def arrive(self) -> bool:
        """End the step that is under way, if any, and say whether it may have met something new."""
        mover = self.mover
        if mover is None or self.arrives_at is None:
            return False
        before, state = self.arrived, mover.state
        self.earlier, self.arrived, self.arrives_at = before, state, None
        if state is not self._predicted:  # something changed course on the way. What a script has set since stands
            x, y = self.velocity
            left_x, left_y = self._predicted_velocity
            self._follow_gravity()
            self._predict(mover, _fields(mover), state)
            self.velocity = self.velocity[0] if x == left_x else x, self.velocity[1] if y == left_y else y
        return (
            (state.on_floor and not before.on_floor)
            or (state.ceiling is not None and before.ceiling is None)
            or (state.crushed_by is not None and before.crushed_by is None)
            or not all(_continues(touch, before) for touch in state.touches)
        )

    def new_touches(self) -> list[Touch]:
        """What it has begun to stand on or press against in the step that has just arrived."""
        return [touch for touch in self.arrived.touches if not _continues(touch, self.earlier)]

    def set_adrift(self) -> None:
        """Forget what it touches, and the step that is under way."""
        self.arrived, self.arrives_at = ADRIFT, None

    def start_over(self) -> None:
        """Drop the step that is under way, because the character has been teleported."""
        mover = self.mover
        assert mover is not None
        here = mover.predict(MoverState(mover.body.position), (0.0, 0.0))
        mover.state = MoverState(mover.body.position, on_floor=here.on_floor)
        self.arrived, self.arrives_at, self.jumps.stood_at = here, None, -inf
        self.jumps.forget_wall()

    def save(self, now: float) -> SavedMotion:
        mover, start = self.mover, self._step_start
        assert mover is not None
        if self.arrives_at is not None and start is not None:
            return start
        return SavedMotion(mover.state, self.arrived, self.velocity, SavedJumps(self.jumps, now))

    def restore(self, saved: SavedMotion, now: float) -> None:
        mover = self.mover
        assert mover is not None
        mover.state, self.arrived, self.velocity, self.arrives_at = saved.state, saved.arrived, saved.velocity, None
        saved.jumps.restore(self.jumps, now)

    def _follow_gravity(self) -> None:
        mover = self.mover
        if mover is not None:
            x, y = mover._world.gravity
            self.orient(x, y, mover.gravity_scale)

    def _rise(self) -> float:
        return self.velocity[0] * self._up_x + self.velocity[1] * self._up_y

    def _set_rise(self, speed: float) -> None:
        x, y = self.velocity
        up_x, up_y, rise = self._up_x, self._up_y, self._rise()
        self.velocity = (x - up_x * rise) + up_x * speed, (y - up_y * rise) + up_y * speed

    def _set_side(self, speed: float) -> None:
        rise = self._rise()
        self.velocity = rise * self._up_x - speed * self._up_y, rise * self._up_y + speed * self._up_x

    def _predict(self, mover: Mover, fields: list[Field], state: MoverState) -> None:
        self.velocity, half_tick = state.velocity, mover._tick / 2.0
        if not state.on_floor:
            self._fall(mover, fields, half_tick)
        elif self._feel_forces(mover, fields, half_tick):  # the floor takes the part that is not sideways
            self._set_rise(state.velocity[0] * self._up_x + state.velocity[1] * self._up_y)
        self._predicted, self._predicted_velocity = state, self.velocity

    def _feel_forces(self, mover: Mover, fields: list[Field], seconds: float) -> bool:
        """Apply the forces other than gravity, and say whether there are any."""
        if _is_jointed(mover) or not (fields or has_own_forces(mover.body)):
            return False
        self.velocity = accelerated(mover.body, self.velocity, fields, mover._world.time, seconds)
        return True

    def _fall(self, mover: Mover, fields: list[Field], seconds: float) -> None:
        self._feel_forces(mover, fields, seconds)
        pull_x, pull_y = mover._world.gravity
        for field in fields:
            if field.gravity is not None and not _is_jointed(mover):
                pull_x, pull_y = field.gravity
        pull_x, pull_y = pull_x * self._gravity_scale, pull_y * self._gravity_scale
        self.velocity = self.velocity[0] + pull_x * seconds, self.velocity[1] + pull_y * seconds
        if (pull_x != 0.0 or pull_y != 0.0) and self._rise() < -self.max_fall_speed:
            self._set_rise(-self.max_fall_speed)


def up_against(gravity_x: float, gravity_y: float, scale: float) -> Point | None:
    """The direction of jumps, which a negative `gravity_scale` turns round. Without gravity there is none."""
    length = hypot(gravity_x, gravity_y) * (1.0 if scale < 0.0 else -1.0)
    return (gravity_x / length + 0.0, gravity_y / length + 0.0) if length else None


def _fields(mover: Mover) -> list[Field]:
    return fields_around(mover.body) if mover.pushable else NO_FIELDS


def _is_jointed(mover: Mover) -> bool:
    """While a joint holds it its body is dynamic, and the world applies forces and fields."""
    return mover.body._state.dynamic


def _continues(touch: Touch, before: MoverState) -> bool:
    """Whether it is of the same body as before, or of another body of the same `user`, on roughly the same side."""
    x, y = touch.normal
    for old in before.touches:
        same = old.body is touch.body or (old.body.user is touch.body.user and old.body.user is not None)
        if same and old.normal[0] * x + old.normal[1] * y > 0.5:
            return True
    return False
