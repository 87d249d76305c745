"""When a character may jump: from a floor, within coyote time, off a wall and in the air."""

from __future__ import annotations

from math import copysign, inf
from typing import Final, NamedTuple

from physics.character.state import MoverState

# In seconds: sums of ticks that differ by less are equal.
MOMENT: Final = 1e-9


class BufferedJump(NamedTuple):
    """A jump that waits for something to jump from."""

    speed: float
    until: float
    off_wall: float | None
    anywhere: bool


class Jumps:
    """What a character remembers for the sake of its jumps. Times are on the character's own clock."""

    def __init__(self) -> None:
        self.air_jumps = 0
        self.wall_jump_time = 0.0
        self.coyote_time = 0.0
        self.waiting: BufferedJump | None = None
        # Whether it is rising from a jump that has not been cut.
        self.rising = False
        self.air_jumps_made = 0
        self.stood_at = -inf
        # When it last pressed against a wall, and the side, 1 or -1, to which that faced.
        self.wall_at = -inf
        self.wall_side = 0.0
        # A jump from a wall overrides walking until then.
        self.walks_from = -inf
        # Set by `take`: the sideways speed of a jump from a wall.
        self.push_off: float | None = None

    def note(self, state: MoverState, up_x: float, up_y: float, rise: float, dropping: bool, now: float) -> None:
        """Note what it stands on or presses against as a step begins."""
        self.rising = self.rising and rise > 0.0
        wall = state.wall
        if state.on_floor:  # only walking off earns coyote time
            self.stood_at = -inf if dropping or rise > MOMENT else now
            self.walks_from, self.air_jumps_made = -inf, 0
            self.forget_wall()
        elif wall is not None:
            self.wall_at, self.wall_side = now, copysign(1.0, wall.normal[1] * up_x - wall.normal[0] * up_y)

    def take(self, on_floor: bool, now: float, tick: float) -> BufferedJump | None:
        """The jump that is waiting, if there is something to jump from. It then counts as made."""
        wish, self.push_off = self.waiting, None
        if wish is None:
            return None
        grace = self.coyote_time + MOMENT
        if wish.anywhere or on_floor or now - self.stood_at <= grace:
            self.air_jumps_made = 0
        elif wish.off_wall is not None and now - self.wall_at <= grace:
            self.push_off = self.wall_side * wish.off_wall
            self.walks_from, self.air_jumps_made = now + self.wall_jump_time, 0
            self.forget_wall()
        elif self.air_jumps_made < self.air_jumps:
            self.air_jumps_made += 1
        else:
            if now + tick > wish.until + MOMENT:
                self.waiting = None
            return None
        self.waiting, self.stood_at, self.rising = None, -inf, True
        return wish

    def forget_wall(self) -> None:
        self.wall_at, self.wall_side = -inf, 0.0

    def summary(self) -> tuple[object, ...]:
        """For a digest."""
        return self.stood_at, (self.wall_at, self.wall_side), self.walks_from, self.waiting, self.air_jumps_made


class SavedJumps:
    """The memory of `Jumps`, with its times counted from the present."""

    def __init__(self, jumps: Jumps, now: float) -> None:
        self._rising: Final = jumps.rising
        self._air_jumps_made: Final = jumps.air_jumps_made
        self._airborne: Final = now - jumps.stood_at
        self._since_wall: Final = now - jumps.wall_at
        self._wall_side: Final = jumps.wall_side
        self._walk_delay: Final = jumps.walks_from - now

    def restore(self, jumps: Jumps, now: float) -> None:
        jumps.rising, jumps.air_jumps_made, jumps.waiting = self._rising, self._air_jumps_made, None
        jumps.stood_at, jumps.walks_from = now - self._airborne, now + self._walk_delay
        jumps.wall_at, jumps.wall_side = now - self._since_wall, self._wall_side
