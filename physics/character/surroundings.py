"""The obstacles round a mover during one step, and casts among them."""

from math import inf
from typing import Final

from physics.character.hull import Point, extent, norm
from physics.character.obstacle import Meeting, Obstacle
from physics.character.outlines import Figure
from physics.character.stance import Stance

# As shares of a mover's give: how near it has to be to touch, and how near two hits have to be to tie.
TOUCH: Final = 2.0
TIE: Final = 1e-3
# The least upward part of the normal at which a round mover can perch on the edge of a step.
PERCH: Final = 0.02


class Surroundings:
    def __init__(self, obstacles: list[Obstacle], figure: Figure, stance: Stance, longest: float) -> None:
        self.stance: Final = stance
        self.touch: Final = TOUCH * figure.give
        # A longer move might meet obstacles that are not among these.
        self.longest: Final = longest
        self._obstacles: Final = obstacles
        self._figure: Final = figure

    def cast(self, x: float, y: float, dx: float, dy: float, start: float, end: float) -> Meeting | None:
        """What a move between two times meets first. The fraction is negative if it starts a little inside.

        The first is that which it would sink into first by its give, so the faces hidden in a join never are. Of
        equals it is the one that is met most squarely.
        """
        give, tie = self._figure.give, TIE * self._figure.give
        first: Meeting | None = None
        earliest, widest = inf, -inf
        for obstacle in self._obstacles:
            if obstacle.open or (obstacle.facing is not None and obstacle.distance(x, y, start) < -self.touch):
                continue
            hull = obstacle.hull
            from_x, from_y = x - (obstacle.x + obstacle.dx * start), y - (obstacle.y + obstacle.dy * start)
            by_x, by_y = dx - obstacle.dx * (end - start), dy - obstacle.dy * (end - start)
            t = hull.enter(from_x, from_y, by_x, by_y, give, 0.1 * tie)
            if t == inf or not obstacle.is_solid_side():
                continue
            lead, cover = (earliest - t) * norm(by_x, by_y), hull.cover(from_x + by_x * t, from_y + by_y * t)
            if lead > tie or (lead >= -tie and cover > widest):
                earliest, widest = t, cover
                fraction = t - hull.distance / (by_x * hull.nx + by_y * hull.ny)
                gone = max(fraction, 0.0)
                first = Meeting(obstacle, x + dx * gone, y + dy * gone, start + (end - start) * gone, fraction)
        return first

    def floor_below(self, x: float, y: float, distance: float, time: float) -> Meeting | None:
        """Where the mover comes to stand if it is lowered by up to a distance."""
        stance, give = self.stance, self._figure.give
        length = distance + give / PERCH
        met = self.cast(x, y, -stance.up_x * length, -stance.up_y * length, time, time)
        if met is None or met.fraction * length > distance + self.touch:
            return None
        if stance.is_floor(met.nx, met.ny):
            return self._surfaced(met, -met.fraction * length)
        # On the edge of a step, a round mover is tilted however flat the step is.
        rise = stance.rise(met.nx, met.ny)
        is_edge = met.on_arc and met.obstacle.radius == 0.0 and rise >= PERCH
        return met if is_edge and self._figure.rounding * (1.0 - rise) <= stance.step_height + give else None

    def settle(self, x: float, y: float, drop: bool) -> bool:
        """Deal with what the mover starts in, and say whether it drops through something."""
        dropped = False
        for obstacle in self._obstacles:
            distance, hull = obstacle.distance(x, y, 0.0), obstacle.hull
            if obstacle.facing is None:
                pushes = not obstacle.static and (not obstacle.soft or self.stance.is_floor(hull.nx, hull.ny))
                if pushes and distance < -self._figure.give:
                    obstacle.back_off()
            elif distance < -self.touch:
                self._open_level(obstacle)
            elif drop and distance <= self.touch and self.stance.rise(hull.nx, hull.ny) > 0.0:
                self._open_level(obstacle)
                dropped = True
        return dropped

    def regain_platform(self, x: float, y: float) -> None:
        """Close a one-way platform that has risen into its rider by changing course between two steps."""
        for obstacle in self._obstacles:
            if obstacle.open and not obstacle.static:
                depth = -obstacle.distance(x, y, 0.0)
                if 0.0 < depth <= self._figure.bound and self.stance.is_floor(obstacle.hull.nx, obstacle.hull.ny):
                    obstacle.open = False
                    obstacle.back_off()

    def burying(self, x: float, y: float) -> Obstacle | None:
        """A static obstacle that the mover is inside. No step leads there, so it has been put there."""
        for obstacle in self._obstacles:
            if obstacle.static and obstacle.facing is None and obstacle.distance(x, y, 0.0) < -self.touch:
                return obstacle
        return None

    def way_out(self, x: float, y: float) -> Point | None:
        """The nearest free place in a straight line, along an axis or the normal of something that it is in."""
        solid = [obstacle for obstacle in self._obstacles if obstacle.facing is None and not obstacle.soft]
        directions = [(0.0, -1.0), (-1.0, 0.0), (1.0, 0.0), (0.0, 1.0)]
        for obstacle in solid:
            if obstacle.distance(x, y, 0.0) < -self.touch and (obstacle.hull.nx, obstacle.hull.ny) not in directions:
                directions.append((obstacle.hull.nx, obstacle.hull.ny))
        best: Point | None = None
        shortest = self.longest
        for nx, ny in directions:
            distance = self._distance_out(solid, x, y, nx, ny, shortest)
            if distance < shortest:
                best, shortest = (x + nx * distance, y + ny * distance), distance
        return best

    def _surfaced(self, floor: Meeting, sunk: float) -> Meeting:
        """Lift a mover that has sunk a little into its floor, if there is room."""
        if not TIE * self._figure.give < sunk <= self.touch:
            return floor
        x, y = floor.x + self.stance.up_x * sunk, floor.y + self.stance.up_y * sunk
        for obstacle in self._obstacles:
            if obstacle.facing is None and obstacle.distance(x, y, floor.time) < -0.5 * self._figure.give:
                return floor
        floor.x, floor.y = x, y
        return floor

    def _distance_out(self, solid: list[Obstacle], x: float, y: float, nx: float, ny: float, limit: float) -> float:
        distance, before = 0.0, -1.0
        while before < distance < limit:
            before = distance
            for obstacle in solid:
                if obstacle.distance(x + nx * distance, y + ny * distance, 0.0) < -self._figure.give:
                    # The way out of a convex hull is the way in from the far end.
                    far_x, far_y = x + nx * limit - obstacle.x, y + ny * limit - obstacle.y
                    back = obstacle.hull.enter(far_x, far_y, -nx * limit, -ny * limit, 0.0, TIE * self._figure.give)
                    distance = limit if back == inf else max(distance, limit * (1.0 - back))
        return distance

    def _open_level(self, entered: Obstacle) -> None:
        """Let the mover through a one-way obstacle and those level with it, on whose corners it would catch."""
        facing = entered.facing
        assert facing is not None
        level = _level(entered, facing)
        for obstacle in self._obstacles:
            if obstacle.facing is not None and abs(_level(obstacle, facing) - level) <= self._figure.give:
                obstacle.open = True


def _level(obstacle: Obstacle, facing: Point) -> float:
    return extent(obstacle.corners, facing[0], facing[1]) + obstacle.radius
