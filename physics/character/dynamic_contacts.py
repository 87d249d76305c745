"""What a mover does to the dynamic bodies next to it, and what they do to it.

The solver takes a kinematic body to be infinitely heavy. That suits a ball that bounces off a mover, or a crate on its
head. It does not suit what the mover stands on or walks into, which would be hit with unlimited force. Those bodies
are made collision exceptions, which the solver lets through, and get bounded impulses from here instead.
"""

from math import sqrt
from typing import Final

from physics.body import Body
from physics.character.floor_rules import FloorRules
from physics.character.minkowski import norm
from physics.character.obstacle import Neighbour
from physics.character.obstacle_query import ObstacleQuery
from physics.character.outline import Point
from physics.character.rows import BodyRow, is_loose
from physics.character.state import MoverState, Touch
from physics.world import World


class DynamicContacts:
    def __init__(self, world: World, body: Body, query: ObstacleQuery) -> None:
        self.gravity_scale = 1.0
        self.has_weight = False
        self._world: Final = world
        self._body: Final = body
        self._query: Final = query
        self._tolerances: Final = world._simulation.tolerances

    def gravity_per_tick(self, rules: FloorRules) -> float:
        """The downward speed that the mover gains in a tick."""
        x, y = self._world.gravity
        return max(-rules.rise(x, y) * self.gravity_scale, 0.0) * self._tolerances.tick

    def update_exceptions(self, start: MoverState, end: MoverState, seconds: float, rules: FloorRules) -> None:
        """Choose the collision exceptions for the move that the query has just served."""
        own = self._body._state
        if not (self._query.neighbours or own.exceptions):
            return
        dx, dy = end.position[0] - start.position[0], end.position[1] - start.position[1]
        exceptions = [
            neighbour.obstacle.body._state
            for neighbour in self._query.neighbours
            if self._is_exception(neighbour, start, end, dx, dy, seconds, rules)
        ]
        if exceptions != own.exceptions:
            own.exceptions = exceptions
            self._world._simulation.refilter(own)

    def _is_exception(
        self,
        neighbour: Neighbour,
        start: MoverState,
        end: MoverState,
        dx: float,
        dy: float,
        seconds: float,
        rules: FloorRules,
    ) -> bool:
        obstacle, (nx, ny), floor = neighbour.obstacle, neighbour.normal, end.floor
        if neighbour.liftable or obstacle.gave_way:
            return False
        if neighbour.underfoot or (floor is not None and floor.body is obstacle.body):
            return True
        if obstacle.expels and neighbour.distance < -self._tolerances.slop and not neighbour.approaching:
            return True
        if neighbour.approaching or (rules.is_ceiling(nx, ny) and obstacle.body in self._body.touching()):
            return False
        carried = (start.carry[0] * nx + start.carry[1] * ny) * seconds
        closes = dx * nx + dy * ny < max(carried, 0.0) - self._tolerances.touch
        return closes and neighbour.distance <= norm(dx, dy) + self._tolerances.skin

    def knockback(self, vx: float, vy: float) -> Point:
        """The velocity that the mover gains from the bodies that are running into it, as in an inelastic impact.

        The solver then stops each body against a mover that has the common velocity, so momentum is conserved.
        """
        gain_x = gain_y = 0.0
        for neighbour in self._query.neighbours:
            body, (nx, ny) = neighbour.obstacle.body, neighbour.normal
            if neighbour.approaching and not neighbour.underfoot and body in self._body.touching():
                body_vx, body_vy = body.velocity_at(neighbour.point)
                closing = (body_vx - vx - gain_x) * nx + (body_vy - vy - gain_y) * ny
                if closing > 0.0 and neighbour.distance <= self._tolerances.skin:
                    mass = effective_mass(body, neighbour.point, nx, ny)
                    gain = closing * mass / (mass + self._body.mass)
                    gain_x, gain_y = gain_x + gain * nx, gain_y + gain * ny
        return gain_x, gain_y

    def push(self, end: MoverState, vx: float, vy: float, rules: FloorRules) -> None:
        """Push the dynamic bodies that a step with this wanted velocity has walked into."""
        pushed: list[Body] = []
        for touch in end.touches:
            nx, ny = touch.normal
            if is_loose(touch.body) and rules.is_wall(nx, ny) and touch.body not in pushed:
                x, y = rules.into(nx, ny)
                if vx * x + vy * y > 0.0:
                    pushed.append(touch.body)
                    self._push_row(touch, x, y, (vx + end.carry[0]) * x + (vy + end.carry[1]) * y, rules)

    def _push_row(self, touch: Touch, x: float, y: float, speed: float, rules: FloorRules) -> None:
        """Bring a body, and those that it touches ahead, toward a speed along the unit vector (x, y).

        The mover follows only motion that the world already has, so an impulse opens a gap. Closing half of the
        difference in speed, and half of what friction will take, opens no more than the mover makes up in a step.
        """
        tick = self._tolerances.tick
        limit = self._query.push_force * tick
        if touch.body._state.links:
            # It may be hinged, so where it is pushed matters.
            vx, vy = touch.body.velocity_at(touch.point)
            impulse = min(0.5 * (speed - vx * x - vy * y) * effective_mass(touch.body, touch.point, x, y), limit)
            if impulse > 0.0:
                touch.body.apply_impulse((x * impulse, y * impulse), touch.point)
            return
        row = BodyRow(self._world, self._body, touch.body, x, y, self._tolerances.skin, rules)
        if row.room <= self._tolerances.slop * len(row.bodies):
            return
        impulses: list[float] = []
        total = friction = fastest = 0.0
        for body, load in zip(row.bodies, row.loads(), strict=True):
            vx, vy = body.velocity
            lag, grip = speed - vx * x - vy * y, self._grip(body, rules) * tick
            # What lies on a body follows only by friction, and may topple. The grip that it adds is met in full.
            own, extra = (lag + grip * abs(body.gravity_scale)) * body.mass, grip * load
            impulses.append(min(0.5 * own + extra, own) if lag > 0.0 else 0.0)
            friction += grip * abs(body.gravity_scale) * body.mass + extra
            total, fastest = total + impulses[-1], max(fastest, abs(speed - lag))
        # A series of impulses would make a row creep that a steady force could not move.
        if total == 0.0 or (friction > limit and fastest <= self._tolerances.sleep_speed):
            return
        share = min(limit / total, 1.0)
        for i, body in enumerate(row.bodies):
            body.apply_impulse((x * impulses[i] * share, y * impulses[i] * share))

    def _grip(self, body: Body, rules: FloorRules) -> float:
        """The least force with which each kilogram of weight can make a body grip what it touches."""
        grips = [other.friction for other in body.touching() if other is not self._body and not other.trigger]
        if body.shape.round or not grips:
            return 0.0
        gravity_x, gravity_y = self._world.gravity
        return sqrt(body.friction * min(grips)) * abs(rules.rise(gravity_x, gravity_y))


def effective_mass(body: Body, point: Point, nx: float, ny: float) -> float:
    """The impulse that changes by one the speed of a free body's point along a unit vector."""
    x, y = body.center
    arm = 0.0 if body.fixed_rotation else (point[0] - x) * ny - (point[1] - y) * nx
    return 1.0 / (1.0 / body.mass + arm * arm / body.inertia)
