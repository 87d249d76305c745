"""Where a character can stand, found by walking its mover along the tops of things."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from exactmath import tan
from nodes.navigation.platforms.abilities import Point
from nodes.navigation.platforms.level import Level, Piece
from physics import MoverState

STRAIGHT = 1e-6
"""In pixels: a point that is no further than this from a line is on it."""


class Floor:
    """A line that the character's origin can walk along both ways. Its points go from left to right."""

    def __init__(self, points: list[Point], ledges: tuple[int, ...], pieces: list[Piece], slack: Point) -> None:
        self.points, self._slack = points, slack
        self.one_way = any(piece.one_way is not None for piece in pieces)
        """Whether a part of it is a one-way platform."""
        self.belt = max((abs(piece.surface_speed) for piece in pieces), default=0.0)
        """The speed of its fastest conveyor belt."""
        self.ledges = ledges
        """The sides, -1 and 1, on which it ends with no wall."""
        self._xs = [x for x, _ in points]
        self.left, self.right = self._xs[0], self._xs[-1]
        self.top, self.bottom = min(y for _, y in points), max(y for _, y in points)

    def end(self, side: int) -> float:
        return self.right if side > 0 else self.left

    def clamp(self, x: float, inset: float = 0.0) -> float:
        """The nearest x that is on it, and if possible `inset` from its ledges."""
        inset = min(inset, (self.right - self.left) / 2)
        return max(self.left + inset * (-1 in self.ledges), min(x, self.right - inset * (1 in self.ledges)))

    def corner_before(self, x: float) -> float:
        return self._xs[max(bisect_right(self._xs, x) - 1, 0)]

    def at(self, x: float) -> Point:
        """Its point at an x, or its nearer end."""
        index = bisect_right(self._xs, x)
        if index in (0, len(self._xs)):
            return self.points[-1 if index else 0]
        (x0, y0), (x1, y1) = self.points[index - 1], self.points[index]
        return x, y0 + (y1 - y0) * (x - x0) / (x1 - x0)

    def between(self, start: float, end: float) -> list[Point]:
        inner = [point for point in self.points if min(start, end) < point[0] < max(start, end)]
        return [self.at(start), *(inner if start < end else reversed(inner)), self.at(end)]

    def holds(self, point: Point) -> bool:
        """Whether a character there stands on it. The line cuts the corners of steps and slopes, hence the slack."""
        x, y = self.at(point[0])
        return abs(x - point[0]) <= self._slack[0] and abs(y - point[1]) <= self._slack[1]

    def nearest(self, point: Point) -> Point:
        places = [self.points[0]]
        for (x0, y0), (x1, y1) in pairwise(self.points):
            dx, dy = x1 - x0, y1 - y0
            share = max(0.0, min(((point[0] - x0) * dx + (point[1] - y0) * dy) / (dx * dx + dy * dy), 1.0))
            places.append((x0 + share * dx, y0 + share * dy))
        return min(places, key=lambda place: math.dist(place, point))


class Floors:
    """All the floors of a level."""

    def __init__(self, level: Level) -> None:
        self._level, self._can = level, level.abilities
        can, self._steepest = level.abilities, tan(level.abilities.traits.floor_limit) + STRAIGHT
        self._slack = can.clearance / 2, can.traits.step_height + can.stride * self._steepest / 2 + can.clearance
        self._columns: dict[int, list[Floor]] = {}
        self._parts = [part for piece in level.pieces for part in piece.parts()]
        self._corners = sorted({corner for corners, _ in self._parts for corner in corners})
        self.all: list[Floor] = []
        for x, y, lift in self._seeds():
            if (place := self._settled(x, y, lift)) is not None:
                self._add(place)
        self.bottom = max((floor.bottom for floor in self.all), default=-math.inf)
        level.start_belts()

    def holding(self, point: Point) -> Floor | None:
        """The floor on which a character at a point stands."""
        floors = (floor for floor in self._near(point[0]) if floor.holds(point))
        return min(floors, key=lambda floor: math.dist(floor.at(point[0]), point), default=None)

    def under(self, point: Point) -> Floor | None:
        """The floor that a point is on or above. It may be nearer to a wall than the character's origin can get."""
        if (floor := self.holding(point)) is not None:
            return floor
        can, (x, y) = self._can, point
        above = x, y - can.clearance
        if self._level.is_solid(above):
            return None
        ground, slope = self._level.ground_below(above), can.width * self._steepest / 2 + can.clearance
        lowest = math.inf if ground is None else ground + slope
        places = ((floor, floor.at(x)) for floor in self._near(x))
        found = [
            (at_y, floor)
            for floor, (at_x, at_y) in places
            if abs(at_x + can.middle - x) <= can.width / 2 + can.clearance
            and y - slope <= at_y + can.feet <= lowest
            and (abs(at_x - x) <= can.clearance or (1 if x > at_x else -1) not in floor.ledges)
        ]
        return min(found, key=lambda each: each[0])[1] if found else None

    def standing_at(self, floor: Floor, x: float) -> Point:
        """Exactly where the character stands at an x of a floor."""
        start = floor.at(max(floor.corner_before(x), x - self._can.stride))
        if start[1] == floor.at(x)[1]:
            return floor.at(x)
        return x, self._level.walk(start, x - start[0]).position[1]

    def is_on(self, floor: Floor, point: Point) -> bool:
        """Whether a character that stands at a point can walk on along a floor, and is not merely close to it."""
        reaches = -self._can.stride, -self._can.clearance, self._can.clearance, self._can.stride
        places = (self.standing_at(floor, floor.clamp(point[0] + reach)) for reach in reaches)
        return floor.holds(point) and self._leads(point, *places)

    def halts(self, points: list[Point]) -> list[float]:
        """The xs at which a walk through points has to end a step, lest it stride over a dip that it means to enter."""
        ahead = math.copysign(2 * self._can.stride, points[-1][0] - points[0][0])
        toe = self._can.sole[ahead > 0]
        return [*(a[0] for a, b in pairwise(points) if b[1] > a[1] and self._brinks(a, ahead, toe)), points[-1][0]]

    def _near(self, x: float) -> list[Floor]:
        return self._columns.get(self._column(x), [])

    def _column(self, x: float) -> int:
        return math.floor(x / (4 * self._can.width))

    def _seeds(self) -> Iterator[tuple[float, float, float]]:
        """Points on the top of each part, at most the character's width apart, and how far a slope lifts it there."""
        width = self._can.width
        for corners, rounding in self._parts:
            peak_x, peak_y = min(corners, key=lambda corner: corner[1])
            is_pointed = True
            for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
                if x1 > x0 and (slope := abs(y1 - y0) / (x1 - x0)) <= self._steepest:
                    count, is_pointed = math.ceil((x1 - x0) / width), False
                    for share in ((index + 0.5) / count for index in range(count)):
                        y = y0 + share * (y1 - y0) - rounding * math.sqrt(1 + slope * slope)
                        yield x0 + share * (x1 - x0), y, slope * width / 2
            if is_pointed:
                yield peak_x, peak_y - rounding, 0.0

    def _settled(self, x: float, y: float, lift: float) -> Point | None:
        """Where the character comes to stand when it is put on a seed, unless that is on a known floor."""
        can, level = self._can, self._level
        place = x - can.middle, y - can.feet - lift
        if any(floor.holds(place) for floor in self._near(place[0])) or level.is_solid((x, y - can.clearance)):
            return None
        start = MoverState((place[0], place[1] - can.clearance))
        state = level.mover.predict(start, (0.0, (lift + 2 * can.clearance) / can.tick))
        is_new = state.on_floor and state.crushed_by is None and self.holding(state.position) is None
        return state.position if is_new else None

    def _add(self, seed: Point) -> None:
        pieces: list[Piece] = []
        (left, left_ledge), (right, right_ledge) = self._trace(seed, -1, pieces), self._trace(seed, 1, pieces)
        points: list[Point] = []
        for point in [*reversed(left), seed, *right]:
            if len(points) > 1 and _is_in_line(points[-2], points[-1], point):
                points.pop()
            points.append(point)
        ledges = (-1,) * left_ledge + (1,) * right_ledge
        floor, width = Floor(points, ledges, pieces, self._slack), self._can.width
        self.all.append(floor)
        for column in range(self._column(floor.left - width), self._column(floor.right + width) + 1):
            self._columns.setdefault(column, []).append(floor)

    def _trace(self, here: Point, side: int, pieces: list[Piece]) -> tuple[list[Point], bool]:
        """The points to one side, and whether they end in a ledge. What it walks on is added to `pieces`.

        Straight stretches are taken half a width at a time, which misses no dip that a round shape could stick in.
        Anything else is taken at the character's own pace, and the end is found by halving that.
        """
        can = self._can
        points = [(here[0] - side, here[1]), here]
        length = bound = max(can.width / 2, can.stride)
        while length > can.tolerance / 2:
            state = self._level.walk(here, side * length)
            is_long = length > can.stride
            if (not is_long or _is_in_line(points[-2], here, state.position)) and self._is_sound(here, state):
                points.append(here := state.position)
                pieces += [] if state.floor is None else [self._level.piece_of[state.floor.body]]
                if state.wall is not None:
                    length = can.stride
                elif length < can.stride:
                    length /= 2
                else:
                    length = bound
            elif state.wall is not None and abs(state.position[0] - here[0]) <= can.tolerance:
                return points[2:], False
            else:
                length = can.stride if is_long else length / 2
        return points[2:], True

    def _is_sound(self, start: Point, state: MoverState) -> bool:
        """Whether a step got somewhere on a floor, and can be taken both ways wherever it might halt."""
        end, can = state.position, self._can
        if not state.on_floor or state.crushed_by is not None or abs(end[0] - start[0]) <= can.tolerance / 4:
            return False
        for x in {x for edge in can.sole for x in self._brinks(start, end[0] - start[0], edge)}:
            halt = self._level.walk(start, x - start[0])
            place = halt.position
            if not halt.on_floor or not (_is_in_line(start, end, place) or self._leads(place, start, end)):
                return False
        return self._leads(end, start)

    def _leads(self, start: Point, *ends: Point) -> bool:
        walk, tolerance = self._level.walk, self._can.tolerance / 4
        return all(math.dist(walk(start, end[0] - start[0]).position, end) <= tolerance for end in ends)

    def _brinks(self, start: Point, distance: float, edge: float) -> list[float]:
        """The xs in a step at which an edge of the character's sole is at a corner, as it is at each end of a hole."""
        can, corners = self._can, self._corners
        left, right = sorted((start[0] + edge, start[0] + edge + distance))
        passed = corners[bisect_right(corners, (left, math.inf)) : bisect_right(corners, (right, -math.inf))]
        return [x - edge for x, y in passed if abs(y - start[1] - can.feet) <= can.width * self._steepest]


def _is_in_line(a: Point, b: Point, c: Point) -> bool:
    return abs(b[1] + (b[1] - a[1]) * (c[0] - b[0]) / (b[0] - a[0]) - c[1]) <= STRAIGHT
