"""Puts a mover's weight, and the momentum of its landing, on a dynamic floor."""

from math import inf
from typing import Final

from physics.body import Body
from physics.character.dynamic_contacts import effective_mass
from physics.character.floor_rules import FloorRules
from physics.character.state import Touch
from physics.world import World

# The most times in a step that the impulse is corrected. Each has the floor's island solved again.
MAX_CORRECTIONS: Final = 7
# What the solver has passed on to other bodies cannot be taken back. So a correction multiplies the impulse by at most
# this.
MAX_GROWTH: Final = 4.0
# The mover and its floor sink together if their speeds differ by less than this share of a tick's gravity.
AGREEMENT: Final = 0.02


class Weight:
    """The mover's mass is thought of as falling on, and as hitting the floor inelastically once a tick.

    The impulse of that hit is the one after which the two sink equally far in the tick. How far the floor sinks depends
    on all that holds it, which only the solver knows. So `press` gives the impulse for a floor that nothing holds,
    which is never too much. On a lever, `correct` improves on it by the secant method each time that the solver has
    answered. Any other floor that is n times lighter than the mover takes about n ticks to stop the mass.
    """

    def __init__(self, world: World, body: Body) -> None:
        # The downward speed that the impulse leaves the mover with.
        self.falling = 0.0
        self._simulation: Final = world._simulation
        self._body: Final = body
        self._floor: Touch | None = None
        self._rules = FloorRules(None, 1.0, 0.0)
        self._gravity = 0.0
        # How fast the floor would have sunk without the impulse.
        self._unloaded = 0.0
        self._corrections = 0
        self._impulse = 0.0
        # The impulse before the latest correction, and how much faster than the floor the mover sank with that.
        self._last_impulse = 0.0
        self._last_closing = 0.0
        # The greatest impulse that has proved too small, and the least that has proved too great.
        self._low = 0.0
        self._high = inf

    def press(self, floor: Touch, falling: float, gravity: float, rules: FloorRules) -> bool:
        """Hit a floor at a downward speed, and say whether to `correct`. `gravity` is the speed gained in a tick."""
        self._floor, self._rules, self._gravity, self.falling = floor, rules, gravity, falling
        self._corrections, self._impulse, self._low, self._high = 0, 0.0, 0.0, inf
        self._unloaded = self._sinking(floor)
        self._last_impulse, self._last_closing = 0.0, falling - self._unloaded
        vx, vy = floor.body.velocity_at(floor.point)
        self._set_impulse(floor, max(falling + rules.rise(vx, vy), 0.0) / self._steepest_slope(floor))
        return _is_lever(floor.body)

    def correct(self) -> bool:
        """Call this once the world has settled, at the instant of `press`. It says whether to call it again."""
        floor = self._floor
        if floor is None or floor.body.removed or not floor.body._state.dynamic:
            return False
        if floor.body._state.jolted:
            # The budget did not allow an answer. The next tick passes on the last impulse that is known to be safe.
            if self._corrections > 0:
                self._set_impulse(floor, self._low)
            return False
        impulse, closing = self._impulse, self.falling - self._sinking(floor)
        if abs(closing) <= AGREEMENT * self._gravity or (closing < 0.0 and impulse == 0.0):
            return False
        if closing > 0.0:
            self._low = impulse
        else:
            self._high = impulse
        if self._corrections == MAX_CORRECTIONS:
            self._set_impulse(floor, self._low)
            return False
        slope = steepest = self._steepest_slope(floor)
        if impulse != self._last_impulse:
            slope = min(
                max((self._last_closing - closing) / (impulse - self._last_impulse), 1.0 / self._body.mass), slope
            )
        better = min(max(impulse + closing / slope, 0.0), MAX_GROWTH * max(impulse, self._gravity / steepest))
        if not self._low <= better < self._high:
            better = 0.5 * (self._low + self._high)
        self._last_impulse, self._last_closing = impulse, closing
        self._corrections += 1
        self._set_impulse(floor, better)
        return True

    def sag(self) -> float:
        """How much further the floor sinks in the tick than it would have without the weight."""
        floor = self._floor
        return 0.0 if floor is None else (self._sinking(floor) - self._unloaded) * self._simulation.tolerances.tick

    def _steepest_slope(self, floor: Touch) -> float:
        """The closing speed that a unit of impulse takes away if nothing holds the floor."""
        return 1.0 / self._body.mass + 1.0 / effective_mass(floor.body, floor.point, self._rules.up_x, self._rules.up_y)

    def _sinking(self, floor: Touch) -> float:
        """The mean downward speed of the point underfoot on the floor's present path, over the next tick."""
        path, now, tick = floor.body._state, self._simulation.now, self._simulation.tolerances.tick
        arm_x, arm_y = floor.point[0] - path.x_at(now), floor.point[1] - path.y_at(now)
        vx, vy = (path.x_at(now + tick) - path.x_at(now)) / tick, (path.y_at(now + tick) - path.y_at(now)) / tick
        return -self._rules.rise(vx - path.spin * arm_y, vy + path.spin * arm_x)

    def _set_impulse(self, floor: Touch, impulse: float) -> None:
        more, self._impulse = impulse - self._impulse, impulse
        if more != 0.0:
            floor.body.apply_impulse(self._rules.vector(0.0, -more), floor.point)
            self.falling -= more / self._body.mass


def _is_lever(floor: Body) -> bool:
    """Whether a floor has joints, and all of them are hinges or sliders on something that does not give.

    A heavy mass would steady a light body on a spring, a rope, a chain or a heap, but its impulse only whips that.
    """
    for link in floor._state.links:
        joint, other = link.joint, link.other(floor._state)
        if joint is None or joint.kind not in ("revolute", "prismatic") or other.inverse_mass > 0.0:
            return False
    return len(floor._state.links) > 0
