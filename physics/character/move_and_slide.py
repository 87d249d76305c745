"""The rules of one step: from a state and a wanted velocity to the next state. It changes nothing in the world."""

from math import inf
from typing import Final

from physics.body import Body
from physics.character.floor_rules import FloorRules
from physics.character.minkowski import norm
from physics.character.obstacle import ObstacleHit
from physics.character.obstacle_query import ObstacleQuery
from physics.character.obstacle_set import ObstacleSet
from physics.character.outline import Point
from physics.character.rows import is_loose
from physics.character.shapes import MoverShape
from physics.character.slide import Slide
from physics.character.state import MoverState, Touch

# How far a buried mover looks for a way out, in turn, as multiples of its radius.
ESCAPE_RADII: Final = [2.0, 8.0, 32.0]
# A mover that has grown looks this many times as far as it has grown, which is enough to leave a corner.
ESCAPE_GROWTH: Final = 1.5
# An upward move below this share of the mover's margin is rounding, not a jump.
LEVEL: Final = 1e-6


class MoveAndSlide:
    def __init__(self, query: ObstacleQuery, rules: FloorRules, seconds: float) -> None:
        # Set by `take`: where a fast body first strikes the mover, if one does.
        self.strike: ObstacleHit | None = None
        self._query: Final = query
        self._shape: Final = query.shape
        self._rules: Final = rules
        self._seconds: Final = seconds

    def take(self, state: MoverState, vx: float, vy: float, drop: bool) -> MoverState:
        x, y = state.position
        move = (norm(vx, vy) + norm(state.carry[0], state.carry[1])) * self._seconds + self._shape.clearance
        near = self._look(x, y, move)
        buried = near.enclosing(x, y)
        if buried is not None:
            free = self._depenetrate(x, y, state._fitted)
            if free is None:
                stuck = state._changed((x, y), (0.0, 0.0), state.on_floor, (0.0, 0.0))
                stuck.crushed_by = buried.body
                return stuck
            x, y = free
            near = self._look(x, y, move)
        dropped = near.resolve_overlaps(x, y, drop)
        if self._rules.up is None:
            return self._from_above(near, x, y, vx, vy)
        return self._from_the_side(near, state, x, y, vx, vy, dropped)

    def displace(self, state: MoverState, shift: Point, gain: Point, lifter: Body | None) -> MoverState:
        """Slide a mover by `shift` in no time, and add `gain` to its velocity. `lifter` is a floor that does it."""
        (x, y), (dx, dy), rules = state.position, shift, self._rules
        found = self._query.search(x, y, norm(dx, dy) + self._shape.clearance, rules)
        obstacles = [obstacle for obstacle in found if obstacle.body is not lifter]
        near = ObstacleSet(obstacles, self._shape, rules, self._query.longest)
        slide = Slide(near, x, y, dx, dy)
        slide.run()
        (gain_x, gain_y), position, on_floor = gain, (slide.x, slide.y), state.on_floor
        for hit in slide.hits:
            blocked = min(gain_x * hit.nx + gain_y * hit.ny, 0.0)
            gain_x, gain_y = gain_x - blocked * hit.nx, gain_y - blocked * hit.ny
        if on_floor and lifter is None:
            floor = near.floor_below(slide.x, slide.y, abs(rules.side(dx, dy)) * rules.steepest, 1.0)
            if floor is None or rules.rise(gain[0], gain[1]) * self._query.tick > LEVEL * self._shape.margin:
                on_floor = False
            else:
                position, (gain_x, gain_y) = (floor.x, floor.y), rules.vector(rules.side(gain_x, gain_y), 0.0)
        return state._changed(position, (state.velocity[0] + gain_x, state.velocity[1] + gain_y), on_floor, state.carry)

    def is_blocked(self, state: MoverState, shift: Point) -> bool:
        """Whether a floor, or an obstacle that the solver does not keep the mover out of, stands in a shift's way."""
        (x, y), (dx, dy), floor = state.position, shift, state.floor
        found = self._query.search(x, y, norm(dx, dy) + self._shape.clearance, self._rules)
        obstacles = [
            each for each in found if not is_loose(each.body) or (floor is not None and each.body is floor.body)
        ]
        near = ObstacleSet(obstacles, self._shape, self._rules, self._query.longest)
        return near.cast(x, y, dx, dy, 0.0, 1.0) is not None

    def _look(self, x: float, y: float, move: float) -> ObstacleSet:
        obstacles = self._query.search(x, y, move, self._rules)
        return ObstacleSet(obstacles, self._shape, self._rules, self._query.longest)

    def _depenetrate(self, x: float, y: float, fitted: MoverShape | None) -> Point | None:
        """The nearest free place. To a mover that has only outgrown its room, the far side of the floor is not one."""
        growth = 0.0 if fitted is None or fitted is self._shape else self._shape.growth_from(fitted)
        limit = ESCAPE_GROWTH * growth if growth > 0.0 else inf
        for multiple in ESCAPE_RADII:
            obstacles = self._query.search(x, y, multiple * self._shape.bound, FloorRules(None, 1.0, 0.0))
            free = ObstacleSet(obstacles, self._shape, self._rules, self._query.longest).way_out(x, y, limit)
            if free is not None:
                return free
        return None

    def _slide(self, near: ObstacleSet, x: float, y: float, vx: float, vy: float) -> Slide:
        slide = Slide(near, x, y, vx * self._seconds, vy * self._seconds)
        slide.run()
        return slide

    def _from_above(self, near: ObstacleSet, x: float, y: float, vx: float, vy: float) -> MoverState:
        slide = self._slide(near, x, y, vx, vy)
        for hit in slide.pressed:
            excess = max(self._retreat(hit) - (vx * hit.nx + vy * hit.ny), 0.0)
            vx, vy = vx + hit.nx * excess, vy + hit.ny * excess
        if len(slide.pressed) > 1 and slide.dx == 0.0 and slide.dy == 0.0:
            vx = vy = 0.0
        return self._report(MoverState((slide.x, slide.y), (vx, vy)), slide, None)

    def _from_the_side(
        self, near: ObstacleSet, state: MoverState, x: float, y: float, vx: float, vy: float, dropped: bool
    ) -> MoverState:
        rules, seconds = self._rules, self._seconds
        side, rise = rules.side(vx, vy), rules.rise(vx, vy)
        rising = rise * seconds > LEVEL * self._shape.margin
        ground = self._ground(near, x, y, state.on_floor and not dropped) if state.on_floor or not rising else None
        if ground is not None and self._is_thrown(state, ground, rise):
            ground, rising = None, True
        carry_x, carry_y = state.carry if ground is None else self._carry(ground)
        drift, lift = rules.side(carry_x, carry_y), rules.rise(carry_x, carry_y)
        if ground is not None and not rising:
            wanted_x, wanted_y = rules.vector(side + drift, lift)
            snap = (abs(side) + abs(drift)) * seconds * rules.steepest + near.step_height
            slide = self._slide(near, x, y, wanted_x, wanted_y)
            # It may have started above its floor, and a slope may have thrown it past a crest.
            above = max(rules.rise(slide.x - ground.x, slide.y - ground.y) - lift * seconds, 0.0)
            floor = near.floor_below(slide.x, slide.y, snap + above, 1.0)
            if self._is_stopped(slide, side + drift):
                higher, tread = self._step_up(near, ground, wanted_x, wanted_y, snap)
                further = rules.side(higher.x - slide.x, higher.y - slide.y)
                if tread is not None and (further if side + drift > 0.0 else -further) > LEVEL * near.touch:
                    slide, floor = higher, tread
            rise = max(lift, 0.0) if floor is None else 0.0
        else:
            if dropped:
                rise = min(rise, -2.0 * near.touch / self._query.tick) + min(lift, 0.0)
            elif state.on_floor:
                rise += max(lift, 0.0)
            wanted_x, wanted_y = rules.vector(side + drift, rise)
            slide = self._slide(near, x, y, wanted_x, wanted_y)
            may_land = rise * seconds <= LEVEL * self._shape.margin or len(slide.hits) > 0
            floor = near.floor_below(slide.x, slide.y, 0.0, 1.0) if may_land else None
            if floor is not None and rising and not any(rules.is_floor(hit.nx, hit.ny) for hit in slide.hits):
                floor = None
        return self._arrive(slide, floor, side, rise, drift)

    def _is_thrown(self, state: MoverState, ground: ObstacleHit, rise: float) -> bool:
        """Whether a rising floor has slowed so much faster than gravity slows a pushable mover that it flies on."""
        if not (self._query.pushable and state.on_floor):
            return False
        (carry_x, carry_y), rules = self._carry(ground), self._rules
        # The caller may have added only half of a tick's gravity before the step.
        flying = rules.rise(state.carry[0], state.carry[1]) + 2.0 * min(rise, 0.0)
        return (flying - max(rules.rise(carry_x, carry_y), 0.0)) * self._query.tick > self._shape.least_step

    def _ground(self, near: ObstacleSet, x: float, y: float, stood: bool) -> ObstacleHit | None:
        """The floor that the mover starts on. One that has changed course may be a little above or below its feet."""
        ground = near.floor_below(x, y, 0.0, 0.0)
        if ground is None and stood:
            near.regain_platform(x, y)
            ground = near.floor_below(x, y, self._shape.bound, 0.0)
            if ground is not None and ground.obstacle.static:
                return None
        return ground

    def _is_stopped(self, slide: Slide, side: float) -> bool:
        rules = self._rules
        walls = [hit for hit in slide.hits if rules.is_wall(hit.nx, hit.ny) and rules.side(hit.nx, hit.ny) * side < 0.0]
        return len(walls) > 0 and slide.crushed_by is None

    def _step_up(
        self, near: ObstacleSet, ground: ObstacleHit, vx: float, vy: float, snap: float
    ) -> tuple[Slide, ObstacleHit | None]:
        """Try the move again from a step's height up, and give the tread that it then comes down on."""
        rules = self._rules
        up_x, up_y = rules.vector(0.0, near.step_height)
        roof = near.cast(ground.x, ground.y, up_x, up_y, 0.0, 0.0)
        x, y = (ground.x + up_x, ground.y + up_y) if roof is None else (roof.x, roof.y)
        slide = self._slide(near, x, y, vx, vy)
        tread = near.floor_below(slide.x, slide.y, near.step_height + snap, 1.0)
        if tread is None or slide.crushed_by is not None:
            return slide, None
        # A round mover can get on to an edge that is above its feet.
        x, y = ground.point[0] + ground.obstacle.dx, ground.point[1] + ground.obstacle.dy
        height = rules.rise(tread.point[0] - x, tread.point[1] - y)
        return slide, None if self._shape.rounding > 0.0 and height > near.step_height + near.touch else tread

    def _arrive(self, slide: Slide, floor: ObstacleHit | None, side: float, rise: float, drift: float) -> MoverState:
        rules = self._rules
        for hit in slide.hits:
            across = rules.side(hit.nx, hit.ny)
            if rules.is_wall(hit.nx, hit.ny):
                if side * across < self._retreat(hit):
                    side = self._retreat(hit) / across
                if drift * across < 0.0:
                    drift = 0.0
            elif not rules.is_floor(hit.nx, hit.ny):
                rise = min(rise, 0.0)
        if floor is not None:
            carry = self._carry(floor)
            rise = max(rise - max(rules.rise(carry[0], carry[1]), 0.0), 0.0)
            return self._report(
                MoverState((floor.x, floor.y), rules.vector(side, rise), True, carry), slide, _touch(floor)
            )
        # Held up between two walls, it has to count as standing, or it could never jump out.
        wedge = [hit for hit in slide.pressed if rules.rise(hit.nx, hit.ny) > 0.0 and rules.is_wall(hit.nx, hit.ny)]
        if wedge and rise < 0.0 and rules.rise(slide.dx, slide.dy) > 0.5 * rise * self._seconds:
            prop = Touch(wedge[0].obstacle.body, wedge[0].point, (rules.up_x, rules.up_y))
            return self._report(MoverState((slide.x, slide.y), rules.vector(side, 0.0), True), slide, prop)
        state = MoverState((slide.x, slide.y), rules.vector(side, rise), False, rules.vector(drift, 0.0))
        return self._report(state, slide, None)

    def _report(self, state: MoverState, slide: Slide, floor: Touch | None) -> MoverState:
        state.floor, state.crushed_by, state._fitted = floor, slide.crushed_by, self._shape
        for hit in slide.hits:
            if self.strike is None and hit.time > 0.0 and hit.thrust > self._shape.half_thickness:
                self.strike = hit
            touch = _touch(hit)
            if self._rules.is_wall(hit.nx, hit.ny):
                state.wall = touch
            elif not self._rules.is_floor(hit.nx, hit.ny):
                state.ceiling = touch
            note_touch(state.touches, touch)
        if floor is not None:
            note_touch(state.touches, floor)
        return state

    def _carry(self, floor: ObstacleHit) -> Point:
        """The velocity of the surface underfoot."""
        obstacle, belt = floor.obstacle, floor.obstacle.body.surface_speed
        vx, vy = obstacle.carry_x / self._seconds, obstacle.carry_y / self._seconds
        return vx - belt * floor.ny + 0.0, vy + belt * floor.nx

    def _retreat(self, hit: ObstacleHit) -> float:
        """The speed of a surface along its normal if it is drawing back, which is negative, or else zero."""
        return min(hit.obstacle.carry_x * hit.nx + hit.obstacle.carry_y * hit.ny, 0.0) / self._seconds


def _touch(hit: ObstacleHit) -> Touch:
    return Touch(hit.obstacle.body, hit.point, (hit.nx, hit.ny))


def note_touch(touches: list[Touch], touch: Touch) -> None:
    for known in touches:
        if known.body is touch.body and known.normal[0] * touch.normal[0] + known.normal[1] * touch.normal[1] > 0.999:
            return
    touches.append(touch)
