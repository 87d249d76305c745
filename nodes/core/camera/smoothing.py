"""How a camera trails a moving point, and keeps inside its limits."""

from typing import NamedTuple

from exactmath import exp, expm1
from nodes.core.affine import Point, Rectangle


def confined(centre: Point, limits: Rectangle | None, reach: Point, margin: Point = (0.0, 0.0)) -> Point:
    """The nearest centre from which a view of that reach sticks out of `limits` by no more than `margin`."""
    if limits is None:
        return centre
    left, top, width, height = limits
    across, down = min(reach[0], width / 2), min(reach[1], height / 2)
    return (
        min(max(centre[0], left + across - margin[0]), left + (width - across) + margin[0]),
        min(max(centre[1], top + down - margin[1]), top + (height - down) + margin[1]),
    )


def overshoot(centre: Point, limits: Rectangle | None, reach: Point) -> Point:
    """How far a centre is from those that `limits` allow."""
    x, y = confined(centre, limits, reach)
    return abs(centre[0] - x), abs(centre[1] - y)


class FollowState(NamedTuple):
    """Where the camera was at `time`, the goal that it was making for, and half the size of what it showed."""

    time: float
    place: Point
    goal: Point
    reach: Point

    def goal_for(self, target: Point, dead_zone: Point) -> Point:
        """The least move of the goal that keeps `target` in a box of that size round it."""
        (x, y), across, down = target, dead_zone[0] / 2, dead_zone[1] / 2
        return min(max(self.goal[0], x - across), x + across), min(max(self.goal[1], y - down), y + down)

    def towards(self, goal: Point, time: float, smoothing: float) -> "FollowState":
        """Solves place' = (goal - place) / smoothing exactly, for a goal that has moved in a straight line.

        So a steady target is followed with no judder, and the result does not depend on when frames were drawn.
        """
        if smoothing == 0:
            return FollowState(time, goal, goal, self.reach)
        passed = (time - self.time) / smoothing
        if passed <= 0:
            return self
        left, behind = exp(-passed), -expm1(-passed) / passed
        (new_x, new_y), (old_x, old_y), (x, y) = goal, self.goal, self.place
        x = new_x - (new_x - old_x) * behind + (x - old_x) * left
        y = new_y - (new_y - old_y) * behind + (y - old_y) * left
        return FollowState(time, (x, y), goal, self.reach)

    def resized(self, reach: Point, limits: Rectangle | None) -> "FollowState":
        """A view that grows against its limits is pushed back at once. One that is gliding into them glides on."""
        if reach == self.reach:
            return self
        place = confined(self.place, limits, reach, overshoot(self.place, limits, self.reach))
        return FollowState(self.time, place, self.goal, reach)
