"""A step that is under way: it steers the mover's body, and is taken again if something near it changes course."""

from math import inf
from typing import Final

from physics.body import Body
from physics.character.hull import norm
from physics.character.legs import Legs, joined
from physics.character.outlines import Figure
from physics.character.stance import Stance
from physics.character.state import MoverState
from physics.character.survey import Survey
from physics.character.traffic import Change, Traffic
from physics.world import World

# A share of a tick that is only rounding.
MOMENT: Final = 1e-6


class Passage:
    """A change of course cuts the step into legs. The one so far is taken as things were, and the rest as they are."""

    def __init__(self, world: World, body: Body, figure: Figure, survey: Survey, traffic: Traffic) -> None:
        # At the end of the step.
        self.state = MoverState(body.position)
        # Until when it can be taken again, and when the body is to leave its first line for the end.
        self.open_until = -inf
        self.turns_at = inf
        self._world: Final = world
        self._body: Final = body
        self._figure: Final = figure
        self._survey: Final = survey
        self._legs: Final = Legs(survey, figure)
        self._traffic: Final = traffic
        self._tick: Final = 1.0 / world.tick_rate
        self._stance = Stance(None, 1.0, 0.0)
        self._drop = False
        self._ends_at = 0.0
        # The present leg: when and how it began, the velocity wanted, and what the legs before it met.
        self._since = 0.0
        self._start = self.state
        self._vx = 0.0
        self._vy = 0.0
        self._earlier: MoverState | None = None
        # How far from its start a body matters, and how many changes of course it knew of.
        self._reach = 0.0
        self._known = 0
        # The body's line, by which it tells that somebody else has taken the body over.
        self._target = (0.0, 0.0)
        self._velocity = (0.0, 0.0)
        self._aimed_at = 0.0
        self._fastest = inf

    def set_out(self, start: MoverState, vx: float, vy: float, drop: bool, stance: Stance) -> None:
        now = self._world._simulation.now
        self._since, self._ends_at, self.open_until = now, now + self._tick, now + (1.0 - MOMENT) * self._tick
        self._start, self._vx, self._vy, self._drop, self._stance, self._earlier = start, vx, vy, drop, stance, None
        self._plan(self._tick, now, False)

    def abandon(self) -> None:
        self.open_until, self.turns_at = -inf, inf

    def catch_up(self, changes: list[Change]) -> bool:
        """Answer the writes of this instant, and say whether they have ended a leg, so that it has to `go_on`."""
        now = self._world._simulation.now
        if now >= self.open_until:
            return False
        if not self._is_on_course(now):
            self.abandon()
        elif self._body.frozen:
            # Nobody knows when it will thaw, so it is left on one line to the end.
            if self.turns_at != inf:
                self._aim(self.state.position, self._ends_at - now, inf)
            self.abandon()
        elif self._is_affected(changes):
            if now - self._since > MOMENT * self._tick:
                self._survey.prepare(
                    self._since - now, self._figure.stepped_at, self._traffic.changes_from(self._known)
                )
                so_far = self._take(now - self._since)
                self._since, self._start, self._earlier = now, so_far, so_far
                self._vx, self._vy = so_far.velocity
            return True
        return False

    def go_on(self) -> None:
        self._plan(self._ends_at - self._world._simulation.now, self._figure.stepped_at, True)

    def turn(self) -> None:
        now = self._world._simulation.now
        if now >= self.turns_at:
            self.turns_at = inf
            if self._is_on_course(now):
                self._aim(self.state.position, self._ends_at - now, self._fastest)

    def _take(self, seconds: float) -> MoverState:
        state = self._legs.take(self._start, self._vx, self._vy, self._drop, self._stance, seconds)
        return joined(self._earlier, state)

    def _plan(self, seconds: float, began: float, again: bool) -> None:
        legs, now = self._legs, self._world._simulation.now
        self._survey.prepare(0.0, began, None)
        self.state = self._take(seconds)
        self._reach, self._known = legs.reach, self._traffic.counted
        # A step up or down in the last moment of a tick would take an absurd speed, and hurl whatever it touched.
        carry_x, carry_y = self._start.carry
        own = norm(self._vx, self._vy) + norm(carry_x, carry_y) + self._figure.bound / self._tick
        self._fastest = 2.0 * (own + legs.fastest)
        fastest = self._fastest if again else inf
        if now + legs.struck_after < self.open_until:
            self.turns_at = now + legs.struck_after
            self._aim(legs.struck_at, legs.struck_after, fastest)
        else:
            self.turns_at = inf
            self._aim(self.state.position, seconds, fastest)
        self._traffic.follow(self._body._state, self)

    def _aim(self, target: tuple[float, float], seconds: float, fastest: float) -> None:
        """Send the body to a point. What it cannot cover at the greatest speed, it jumps."""
        x, y = self._body.position
        dx, dy = target[0] - x, target[1] - y
        length = norm(dx, dy)
        if length > fastest * seconds:
            dx, dy = dx * (fastest * seconds / length), dy * (fastest * seconds / length)
            self._body.position = target[0] - dx, target[1] - dy
        self._target, self._velocity = target, (dx / seconds, dy / seconds)
        self._aimed_at = self._world._simulation.now + seconds
        self._body.velocity = self._velocity

    def _is_on_course(self, now: float) -> bool:
        (x, y), (vx, vy), left = self._body.position, self._velocity, self._aimed_at - now
        astray = norm(x + vx * left - self._target[0], y + vy * left - self._target[1])
        return self._body.velocity == self._velocity and astray <= self._figure.give

    def _is_affected(self, changes: list[Change]) -> bool:
        x, y = self._start.position
        for change in changes:
            if change.number >= self._known and self._survey.is_near(change, x, y, self._reach, self._ends_at):
                return True
        return False
