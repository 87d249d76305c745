"""The obstacles round a mover during one step, and casts among them."""

from math import inf
from typing import Final

from physics.character.floor_rules import FloorRules
from physics.character.minkowski import MinkowskiSum, norm
from physics.character.obstacle import Obstacle, ObstacleHit
from physics.character.outline import Outline, Point
from physics.character.shapes import MoverShape

# As shares of a mover's margin: how near it has to be to touch, and how near two hits have to be to tie.
TOUCH: Final = 2.0
TIE: Final = 1e-3
# The least upward part of the normal at which a round mover can perch on the edge of a step.
PERCH: Final = 0.02


class ObstacleSet:
    def __init__(self, obstacles: list[Obstacle], shape: MoverShape, rules: FloorRules, longest: float) -> None:
        self.rules: Final = rules
        self.step_height: Final = max(rules.step_height, shape.least_step)
        self.touch: Final = TOUCH * shape.margin
        # A longer move might meet obstacles that are not among these.
        self.longest: Final = longest
        self._obstacles: Final = obstacles
        self._shape: Final = shape

    def cast(self, x: float, y: float, dx: float, dy: float, start: float, end: float) -> ObstacleHit | None:
        """What a move between two times meets first. The fraction is negative if it starts a little inside.

        Obstacles are ranked by when the mover would sink into them by its margin, so a face that is hidden in a join
        never comes first. A tie goes to the obstacle that is hit most squarely.
        """
        margin, tie = self._shape.margin, TIE * self._shape.margin
        first: ObstacleHit | None = None
        earliest, widest = inf, -inf
        for obstacle in self._obstacles:
            if obstacle.open or (obstacle.facing is not None and obstacle.distance(x, y, start) < -self.touch):
                continue
            hull = obstacle.hull
            from_x, from_y = x - (obstacle.x + obstacle.dx * start), y - (obstacle.y + obstacle.dy * start)
            by_x, by_y = dx - obstacle.dx * (end - start), dy - obstacle.dy * (end - start)
            t = hull.enter(from_x, from_y, by_x, by_y, margin, 0.1 * tie)
            if t == inf or not obstacle.is_solid_side():
                continue
            if obstacle.facing is not None and hull.on_arc:
                time = start + (end - start) * t
                if self._is_inner_corner(obstacle, x + dx * t, y + dy * t, time):
                    continue
            lead, cover = (earliest - t) * norm(by_x, by_y), hull.cover(from_x + by_x * t, from_y + by_y * t)
            if lead > tie or (lead >= -tie and cover > widest):
                earliest, widest = t, cover
                fraction = t - hull.distance / (by_x * hull.nx + by_y * hull.ny)
                gone = max(fraction, 0.0)
                first = ObstacleHit(obstacle, x + dx * gone, y + dy * gone, start + (end - start) * gone, fraction)
        return first

    def _is_inner_corner(self, struck: Obstacle, x: float, y: float, time: float) -> bool:
        """Whether the one-way corner just measured joins a one-way obstacle that a mover at (x, y) is passing through.

        The pieces of a ramp are one surface, so a round mover that is below that surface must not catch on them.
        """
        corner_x, corner_y = struck.contact(x, y, time, struck.hull.nx, struck.hull.ny)
        for other in self._obstacles:
            if other is not struck and other.facing is not None and other.distance(x, y, time) < -self.touch:
                outline = MinkowskiSum()
                outline.build(other.corners, Outline([(0.0, 0.0)]), other.radius)
                outline.measure(corner_x - other.x - other.dx * time, corner_y - other.y - other.dy * time)
                if outline.distance <= self._shape.least_step:
                    return True
        return False

    def floor_below(self, x: float, y: float, distance: float, time: float) -> ObstacleHit | None:
        """Where the mover comes to stand if it is lowered by up to a distance."""
        rules, margin = self.rules, self._shape.margin
        length = distance + margin / PERCH
        hit = self.cast(x, y, -rules.up_x * length, -rules.up_y * length, time, time)
        if hit is None or hit.fraction * length > distance + self.touch:
            return None
        if rules.is_floor(hit.nx, hit.ny):
            return self._surfaced(hit, -hit.fraction * length)
        # On the edge of a step, a round mover is tilted however flat the step is.
        rise = rules.rise(hit.nx, hit.ny)
        is_edge = hit.on_arc and hit.obstacle.radius == 0.0 and rise >= PERCH
        return hit if is_edge and self._shape.rounding * (1.0 - rise) <= self.step_height + margin else None

    def resolve_overlaps(self, x: float, y: float, drop: bool) -> bool:
        """Resolve the overlaps that the mover starts in, and say whether it drops through a one-way obstacle."""
        dropped = False
        for obstacle in self._obstacles:
            distance, hull = obstacle.distance(x, y, 0.0), obstacle.hull
            if obstacle.facing is None:
                pushes = not obstacle.soft or obstacle.expels or self.rules.is_floor(hull.nx, hull.ny)
                if pushes and not obstacle.static and distance < -self._shape.margin:
                    obstacle.back_off()
            elif distance < -self.touch:
                self._open_level(obstacle)
            elif drop and distance <= self.touch and self.rules.rise(hull.nx, hull.ny) > 0.0:
                self._open_level(obstacle)
                dropped = True
        return dropped

    def regain_platform(self, x: float, y: float) -> None:
        """Close a one-way platform that has risen into its rider by changing course between two steps."""
        for obstacle in self._obstacles:
            if obstacle.open and not obstacle.static:
                depth = -obstacle.distance(x, y, 0.0)
                if 0.0 < depth <= self._shape.bound and self.rules.is_floor(obstacle.hull.nx, obstacle.hull.ny):
                    obstacle.open = False
                    obstacle.back_off()

    def enclosing(self, x: float, y: float) -> Obstacle | None:
        """A static obstacle that the mover is inside. No step leads there, so it has been put there."""
        for obstacle in self._obstacles:
            if obstacle.static and obstacle.facing is None and obstacle.distance(x, y, 0.0) < -self.touch:
                return obstacle
        return None

    def has_room(self, x: float, y: float) -> bool:
        """Whether the mover is clear of all but one-way obstacles. Bodies that move are allowed to overlap a little."""
        for obstacle in self._obstacles:
            allowed = self.touch if obstacle.static else self._shape.least_step
            if obstacle.facing is None and obstacle.distance(x, y, 0.0) < -allowed:
                return False
        return True

    def way_out(self, x: float, y: float, limit: float) -> Point | None:
        """The nearest free place in a straight line, within a limit.

        It looks along the axes, along the normal of each thing that the mover is in, and out of the corner of two.
        """
        solid = [obstacle for obstacle in self._obstacles if obstacle.facing is None and not obstacle.soft]
        directions = [(0.0, -1.0), (-1.0, 0.0), (1.0, 0.0), (0.0, 1.0)]
        depths: dict[Point, float] = {}
        for obstacle in solid:
            depth, normal = -obstacle.distance(x, y, 0.0), (obstacle.hull.nx, obstacle.hull.ny)
            if depth > self.touch:
                depths[normal] = max(depth, depths.get(normal, 0.0))
        directions += [normal for normal in depths if normal not in directions]
        out_x = out_y = 0.0
        for (nx, ny), depth in depths.items():
            out_x, out_y = out_x + nx * depth, out_y + ny * depth
        length = norm(out_x, out_y)
        if len(depths) > 1 and length > self.touch:
            directions.append((out_x / length, out_y / length))
        best: Point | None = None
        shortest = min(self.longest, limit)
        for nx, ny in directions:
            distance = self._distance_out(solid, x, y, nx, ny, shortest)
            if distance < shortest:
                best, shortest = (x + nx * distance, y + ny * distance), distance
        return best

    def _surfaced(self, floor: ObstacleHit, sunk: float) -> ObstacleHit:
        """Lift a mover that has sunk a little into its floor, if there is room."""
        if not TIE * self._shape.margin < sunk <= self.touch:
            return floor
        x, y = floor.x + self.rules.up_x * sunk, floor.y + self.rules.up_y * sunk
        for obstacle in self._obstacles:
            if obstacle.facing is None and obstacle.distance(x, y, floor.time) < -0.5 * self._shape.margin:
                return floor
        floor.x, floor.y = x, y
        return floor

    def _distance_out(self, solid: list[Obstacle], x: float, y: float, nx: float, ny: float, limit: float) -> float:
        distance, before = 0.0, -1.0
        while before < distance < limit:
            before = distance
            for obstacle in solid:
                if obstacle.distance(x + nx * distance, y + ny * distance, 0.0) < -self._shape.margin:
                    # The way out of a convex hull is the way in from the far end.
                    far_x, far_y = x + nx * limit - obstacle.x, y + ny * limit - obstacle.y
                    back = obstacle.hull.enter(far_x, far_y, -nx * limit, -ny * limit, 0.0, TIE * self._shape.margin)
                    distance = limit if back == inf else max(distance, limit * (1.0 - back))
        return distance

    def _open_level(self, entered: Obstacle) -> None:
        """Let the mover through a one-way obstacle and those level with it, on whose corners it would catch."""
        facing = entered.facing
        assert facing is not None
        level = _level(entered, facing)
        for obstacle in self._obstacles:
            if obstacle.facing is not None and abs(_level(obstacle, facing) - level) <= self._shape.margin:
                obstacle.open = True


def _level(obstacle: Obstacle, facing: Point) -> float:
    return obstacle.corners.extent(facing[0], facing[1]) + obstacle.radius
