"""When two parts on their paths meet, and when they part. Times are in seconds from now."""

from math import inf, sqrt
from typing import Final

from physics.geometry.distance import Distance
from physics.geometry.manifold import Manifold
from physics.geometry.placed import Placed
from physics.tolerances import ROUNDING, Tolerances

# A graze halves its distance with each step, so this many reach the limit of a float.
MAX_APPROACH_STEPS: Final = 100
MAX_TURNING_STEPS: Final = 40
MAX_PARTING_STEPS: Final = 400
# While turning parts overlap, they are looked at this often, in radians.
PARTING_TURN: Final = 0.05


def time_to_close(gap: float, speed: float, acceleration: float) -> float:
    """The first t >= 0 at which gap + speed t + acceleration t^2 / 2 falls through zero, for gap >= 0."""
    discriminant = speed * speed - 2.0 * acceleration * gap
    # Each branch uses the form of the root that does not subtract nearly equal numbers.
    if speed < 0.0:
        return 2.0 * gap / (sqrt(discriminant) - speed) if discriminant >= 0.0 else inf
    if acceleration < 0.0:
        return (speed + sqrt(discriminant)) / -acceleration
    return inf


class Sweep:
    """`aim` loads the motion of a's pivot relative to b's: (x, y) + (vx, vy) t + (ax, ay) t^2 / 2."""

    def __init__(self, gap: Distance, tolerances: Tolerances) -> None:
        self.now = 0.0
        self.x = 0.0
        self.y = 0.0
        self.vx = 0.0
        self.vy = 0.0
        self.ax = 0.0
        self.ay = 0.0
        # How fast turning can move the two surfaces, together.
        self.whirl = 0.0
        # The distance that counts as touching.
        self.touch = 0.0
        # Set if the time last returned is only as far as the search got. Nothing happens before it.
        self.unfinished = False
        self.gap: Final = gap
        self._manifold: Final = Manifold(gap)
        self._tolerances: Final = tolerances

    def aim(self, a: Placed, b: Placed, now: float) -> None:
        x, y = a.path.x_at(now), a.path.y_at(now)
        self.now = now
        self.x = x - b.path.x_at(now)
        self.y = y - b.path.y_at(now)
        self.vx = a.path.vx_at(now) - b.path.vx_at(now)
        self.vy = a.path.vy_at(now) - b.path.vy_at(now)
        self.ax = a.path.ax - b.path.ax
        self.ay = a.path.ay - b.path.ay
        self.whirl = abs(a.path.spin) * a.lever + abs(b.path.spin) * b.lever
        self.unfinished = False
        # Far from the origin, or late and fast, floats cannot place a body as finely as the tolerance asks.
        speed = abs(self.vx) + abs(self.vy) + self.whirl
        size = abs(x) + abs(y) + abs(self.x) + abs(self.y) + speed * (abs(now) + 1.0)
        self.touch = self._tolerances.touch + ROUNDING * size

    def time_to_meet(self, a: Placed, b: Placed, horizon: float, depth: float, overlap: float) -> float:
        """When the parts sink `depth` into each other, or infinity if not by `horizon`.

        Parts that are there already meet now if they are closing, and in any case if they are `overlap` deeper.
        """
        if self.whirl != 0.0:
            return self._turning_meet(a, b, horizon, depth, overlap + self.touch)
        if a.lever + b.lever == 0.0 and self.ax == 0.0 and self.ay == 0.0 and not self.gap.replaced:
            return self._circles_meet(a.radius + b.radius - depth, overlap + self.touch)
        return self._sliding_meet(a, b, horizon, depth, overlap + self.touch)

    def _circles_meet(self, radius: float, overlap: float) -> float:
        # |p + v t| = radius, that is (v.v) t^2 + 2 (p.v) t + (p.p - radius^2) = 0
        squared = self.x * self.x + self.y * self.y
        approach = self.x * self.vx + self.y * self.vy
        excess = squared - radius * radius
        closing = approach < -self._tolerances.still_speed * radius
        if excess <= 0.0:
            return 0.0 if closing or sqrt(squared) < radius - overlap else inf
        if not closing:
            return inf
        # The discriminant is written with the cross product, which stays accurate for distant circles.
        cross = self.x * self.vy - self.y * self.vx
        discriminant = (self.vx * self.vx + self.vy * self.vy) * radius * radius - cross * cross
        return excess / (sqrt(discriminant) - approach) if discriminant > 0.0 else inf

    def _sliding_meet(self, a: Placed, b: Placed, horizon: float, depth: float, overlap: float) -> float:
        # The distance is convex, so it never falls below its tangent plane, and a step to where the path crosses that
        # plane cannot overshoot. This is Newton's method: exact in one step for a face, quadratic for a curve.
        t = 0.0
        for _step in range(MAX_APPROACH_STEPS):
            distance = self._distance_at(a, b, t) + depth
            if distance < -overlap:
                return t
            speed = (self.vx + self.ax * t) * self.gap.nx + (self.vy + self.ay * t) * self.gap.ny
            pull = self.ax * self.gap.nx + self.ay * self.gap.ny
            if t == 0.0 and pull >= 0.0 and speed > -self._tolerances.still_speed:
                return inf
            step = time_to_close(max(distance, 0.0), speed, pull)
            if step == inf or t + step > horizon:
                return inf
            arrived = distance <= self.touch and (speed <= 0.0 or t + step == t)
            t += step
            # The last step polishes the time, unless it is so long that it slides off the shape.
            if arrived and self._distance_at(a, b, t) + depth <= self.touch:
                return t
        return t

    def _turning_meet(self, a: Placed, b: Placed, horizon: float, depth: float, overlap: float) -> float:
        """Step by as long as no corner can cross the plane between the parts."""
        near = self.touch + 1e-3 * self._tolerances.slop
        t = 0.0
        was_apart = False
        for _step in range(MAX_TURNING_STEPS):
            distance = self._distance_at(a, b, t) + depth
            if distance < -overlap or (distance <= near and (was_apart or self._is_closing(a, b, t))):
                return t
            was_apart = distance > near
            # Parts that touch without closing are let sink a little, or the steps would have no length.
            room = distance if was_apart else max(distance, 0.0) + 0.5 * self._tolerances.slop
            if was_apart and self._is_clear(distance, t, horizon - t):
                return inf
            if self.gap.on_a:
                step = self._safe_step(a, b, -1.0, t, room, horizon - t)
            else:
                step = self._safe_step(b, a, 1.0, t, room, horizon - t)
            if step == inf or t + step > horizon:
                return inf
            t += step
        self.unfinished = True
        return t

    def _is_clear(self, distance: float, t: float, left: float) -> bool:
        """Whether the parts cannot cross the plane between them in the time left, even if all turning closes it."""
        pull = self.ax * self.gap.nx + self.ay * self.gap.ny
        speed = self.vx * self.gap.nx + self.vy * self.gap.ny + pull * t - self.whirl
        return distance + (min(speed, 0.0) + 0.5 * min(pull, 0.0) * left) * left > 0.0

    def _is_closing(self, a: Placed, b: Placed, t: float) -> bool:
        found, slop, still = self._manifold, self._tolerances.slop, self._tolerances.still_speed
        found.find(a, b, self.vx + self.ax * t, self.vy + self.ay * t, slop, 0.0)
        speed = inf
        if found.count > 0 and found.gap1 < found.distance + slop:
            speed = self._speed_at(a, b, t, found.x1, found.y1)
        if found.count > 1 and found.gap2 < found.distance + slop:
            speed = min(speed, self._speed_at(a, b, t, found.x2, found.y2))
        return speed < -still or (speed <= still and self.ax * found.nx + self.ay * found.ny < 0.0)

    def _speed_at(self, a: Placed, b: Placed, t: float, x: float, y: float) -> float:
        """How fast the surfaces separate at a point: n.(v + spin_a x r_a - spin_b x r_b)."""
        nx, ny, time = self._manifold.nx, self._manifold.ny, self.now + t
        arm_a = (x - a.path.x_at(time)) * ny - (y - a.path.y_at(time)) * nx
        arm_b = (x - b.path.x_at(time)) * ny - (y - b.path.y_at(time)) * nx
        return (self.vx + self.ax * t) * nx + (self.vy + self.ay * t) * ny + a.path.spin * arm_a - b.path.spin * arm_b

    def _safe_step(self, owner: Placed, other: Placed, sign: float, t: float, room: float, left: float) -> float:
        """How long the other stays beyond a plane that turns with the owner, and is `room` short of it now."""
        nx, ny = sign * self.gap.nx, sign * self.gap.ny
        ax, ay = sign * self.ax, sign * self.ay
        vx, vy = sign * self.vx + ax * t, sign * self.vy + ay * t
        x, y = sign * (self.x + self.vx * t) + 0.5 * ax * t * t, sign * (self.y + self.vy * t) + 0.5 * ay * t * t
        apart = sqrt(x * x + y * y)
        turn = owner.path.spin if owner.lever > 0.0 else 0.0
        relative = other.path.spin - turn

        # A corner at r from its pivot, which is at p from the owner's, has the height f = n.(p + r), so
        #   f'  = n.v + turn (n x p) + relative (r x n)
        #   f'' = n.a + 2 turn (n x v) - turn^2 (n.p) - relative^2 (n.r)
        # `bend` is the least that f'' can be within `span`.
        span = inf
        bend = ax * nx + ay * ny - relative * relative * other.lever
        if turn != 0.0:
            span = 1.0 / abs(turn)
            seconds, pull = min(span, left), abs(ax) + abs(ay)
            fastest = sqrt(vx * vx + vy * vy) + pull * seconds
            bend -= abs(turn) * (pull * seconds + 2.0 * fastest + abs(turn) * (apart + fastest * seconds))
        speed = vx * nx + vy * ny + turn * (nx * y - ny * x)
        ux, uy = other.cos * nx + other.sin * ny, other.cos * ny - other.sin * nx
        lowest = -other.part.extent(-ux, -uy)
        step = span
        for i in range(other.part.count):
            corner_x, corner_y = other.part.corner(i)
            height = room + max(corner_x * ux + corner_y * uy - lowest, 0.0)
            arm = (corner_x + other.offset_x) * uy - (corner_y + other.offset_y) * ux
            step = min(step, time_to_close(height, speed + relative * arm, bend))

        # However they turn, they stay within circles about their pivots.
        clearance = apart - owner.lever - owner.radius - other.lever - other.radius
        if clearance > 0.0:
            step = max(step, time_to_close(clearance, (vx * x + vy * y) / apart, (ax * x + ay * y) / apart))
        return step

    def top_speed(self, horizon: float) -> float:
        """No point of one surface moves faster than this against the other, up to the horizon."""
        speed = abs(self.vx) + abs(self.vy) + self.whirl
        if self.ax != 0.0 or self.ay != 0.0:
            speed += (abs(self.ax) + abs(self.ay)) * horizon
        return speed

    def time_to_part(self, a: Placed, b: Placed, horizon: float, distance: float, reach: float) -> float:
        """When parts now `distance` apart first get further than `reach`, or infinity if not by `horizon`."""
        self.unfinished = False
        if distance > reach:
            return 0.0
        speed = self.top_speed(horizon)
        if speed == 0.0 or distance + speed * horizon <= reach:
            return inf
        # An arc lies in the triangle of its ends and the crossing of their tangents. The distance is convex, so if
        # those three points are within reach the whole arc is. Take such arcs, halving them toward the way out.
        curved = self.ax != 0.0 or self.ay != 0.0
        spin = (abs(a.path.spin) if a.lever > 0.0 else 0.0) + (abs(b.path.spin) if b.lever > 0.0 else 0.0)
        t, step = 0.0, horizon
        for _step in range(MAX_PARTING_STEPS):
            if self.whirl > 0.0:
                step = min(step, max(PARTING_TURN / spin, (reach - distance) / self.whirl))
            end = min(t + step, horizon)
            at_end = self._distance_at(a, b, end)
            if step * speed < reach * 1e-3 or t + step / 2.0 == t:
                if at_end > reach:
                    return end
            elif at_end > reach or (curved and self._distance_off_arc(a, b, t, end) > reach):
                step /= 2.0
                continue
            if end == horizon:
                return inf
            t, distance = end, at_end
            step *= 2.0 if curved or spin > 0.0 else 1.0
        self.unfinished = True
        return t

    def _distance_at(self, a: Placed, b: Placed, t: float) -> float:
        a.go(self.now, t)
        b.go(self.now, t)
        self.gap.measure(a, b)
        return self.gap.distance

    def _distance_off_arc(self, a: Placed, b: Placed, start: float, end: float) -> float:
        """The distance where the path's tangents at two times cross, which is a t^2 / 8 short of the arc's middle."""
        a.go(self.now, (start + end) / 2.0)
        b.go(self.now, (start + end) / 2.0)
        sag = (end - start) * (end - start) / 8.0
        a.x -= self.ax * sag
        a.y -= self.ay * sag
        self.gap.measure(a, b)
        return self.gap.distance
