"""When two outlines on parabolas meet, and when they part. Times are in seconds from now."""

import math
from typing import Final

from physics.geometry.gap import Gap
from physics.geometry.outline import INFINITY, Outline

# A graze halves its distance with each step, so this many reach the limit of a float.
MAX_APPROACH_STEPS: Final = 100
MAX_PARTING_STEPS: Final = 400


def time_to_close(gap: float, speed: float, acceleration: float) -> float:
    """The first t >= 0 at which gap + speed t + acceleration t^2 / 2 falls through zero, for gap >= 0."""
    discriminant = speed * speed - 2.0 * acceleration * gap
    # Each branch uses the form of the root that does not subtract nearly equal numbers.
    if speed < 0.0:
        return 2.0 * gap / (math.sqrt(discriminant) - speed) if discriminant >= 0.0 else INFINITY
    if acceleration < 0.0:
        return (speed + math.sqrt(discriminant)) / -acceleration
    return INFINITY


class Sweep:
    """The motion of one outline relative to another: offset(t) = (x, y) + (vx, vy) t + (ax, ay) t^2 / 2."""

    def __init__(self) -> None:
        self.x = 0.0
        self.y = 0.0
        self.vx = 0.0
        self.vy = 0.0
        self.ax = 0.0
        self.ay = 0.0
        self.gap: Final = Gap()

    def time_to_meet(self, a: Outline, b: Outline, horizon: float, touch: float, overlap: float) -> float:
        """When the outlines come together, or infinity if not by `horizon`.

        Outlines within `touch` meet now if they are closing, and ones deeper than `overlap` meet now in any case.
        """
        if a.round and b.round and self.ax == 0.0 and self.ay == 0.0:
            return self._circles_meet(a.radius + b.radius, overlap)
        # The distance is convex, so it never falls below its tangent plane, and a step to where the path crosses that
        # plane cannot overshoot. This is Newton's method: exact in one step for a face, quadratic for a curve.
        gap = self.gap
        t = 0.0
        for _ in range(MAX_APPROACH_STEPS):
            distance = self._distance_at(a, b, t, t)
            if distance < -overlap:
                return t
            speed = (self.vx + self.ax * t) * gap.nx + (self.vy + self.ay * t) * gap.ny
            step = time_to_close(max(distance, 0.0), speed, self.ax * gap.nx + self.ay * gap.ny)
            if step == INFINITY or t + step > horizon:
                return INFINITY
            arrived = distance <= touch and (speed <= 0.0 or t + step == t)
            t += step
            # The last step polishes the time, unless it is so long that it slides off the shape.
            if arrived and self._distance_at(a, b, t, t) <= touch:
                return t
        return t

    def _circles_meet(self, radius: float, overlap: float) -> float:
        # |p + v t| = radius, that is (v.v) t^2 + 2 (p.v) t + (p.p - radius^2) = 0
        squared = self.x * self.x + self.y * self.y
        approach = self.x * self.vx + self.y * self.vy
        excess = squared - radius * radius
        if excess <= 0.0:
            return 0.0 if approach < 0.0 or math.sqrt(squared) < radius - overlap else INFINITY
        if approach >= 0.0:
            return INFINITY
        # The discriminant is written with the cross product, which stays accurate for distant circles.
        cross = self.x * self.vy - self.y * self.vx
        discriminant = (self.vx * self.vx + self.vy * self.vy) * radius * radius - cross * cross
        return excess / (math.sqrt(discriminant) - approach) if discriminant > 0.0 else INFINITY

    def time_to_part(self, a: Outline, b: Outline, horizon: float, distance: float, reach: float) -> float:
        """When outlines now `distance` apart first get further than `reach`, or infinity if not by `horizon`."""
        if distance > reach:
            return 0.0
        # No speed up to the horizon is above this one.
        speed = abs(self.vx) + abs(self.vy)
        if self.ax != 0.0 or self.ay != 0.0:
            speed += (abs(self.ax) + abs(self.ay)) * horizon
        if speed == 0.0 or distance + speed * horizon <= reach:
            return INFINITY
        # An arc lies in the triangle of its ends and the crossing of their tangents. The distance is convex, so if
        # those three points are within reach the whole arc is. Take such arcs, halving them toward the way out.
        curved = self.ax != 0.0 or self.ay != 0.0
        t, step = 0.0, horizon
        for _ in range(MAX_PARTING_STEPS):
            end = min(t + step, horizon)
            outside = self._distance_at(a, b, end, end) > reach
            if step * speed < reach * 1e-3 or t + step / 2.0 == t:
                if outside:
                    return end
            elif outside or (curved and self._distance_at(a, b, t, end) > reach):
                step /= 2.0
                continue
            if end == horizon:
                return INFINITY
            t = end
            step *= 2.0 if curved else 1.0
        return t

    def _distance_at(self, a: Outline, b: Outline, t: float, u: float) -> float:
        """The distance where the path's tangents at times t and u cross; for t = u that is the path itself."""
        mean, half_product = (t + u) / 2.0, t * u / 2.0
        x = self.x + self.vx * mean + self.ax * half_product
        y = self.y + self.vy * mean + self.ay * half_product
        self.gap.measure(a, b, x, y)
        return self.gap.distance
