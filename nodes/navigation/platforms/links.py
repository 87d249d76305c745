"""The ways between floors. Formulas propose them, and a trial with the mover decides when a search first needs one."""

import math
from collections.abc import Iterable, Iterator

from nodes.navigation.platforms.abilities import Abilities, Point
from nodes.navigation.platforms.floors import Floor, Floors
from nodes.navigation.platforms.level import Ladder, Level, StandIn
from nodes.navigation.platforms.manoeuvres import Climb, Leap, Manoeuvre
from nodes.navigation.platforms.route import RouteStep, StepKind
from reactor import vector_of

SPACING = 4
"""How many of the character's widths lie between the places where it goes through a one-way platform."""
LONGEST = 120.0
"""The seconds after which a trial is given up."""


class Link:
    """Manoeuvres that may lead to a floor, the best-looking first, with an estimate of the time that they take."""

    __slots__ = ("end", "manoeuvres", "seconds", "start", "step", "target")

    def __init__(self, target: Floor, manoeuvres: list[Manoeuvre], seconds: float) -> None:
        self.target, self.manoeuvres, self.seconds = target, manoeuvres, seconds
        self.start, self.end = manoeuvres[0].start, manoeuvres[0].end[0]
        self.step: RouteStep | None = None


class Links:
    """What it has worked out is kept, but no answer depends on what was asked before."""

    def __init__(self, level: Level, ladders: list[Ladder]) -> None:
        self.level, self.floors, self.ladders = level, Floors(level), ladders
        self._proposed: dict[Floor, list[Link]] = {}

    def leaving(self, floor: Floor) -> list[Link]:
        if floor not in self._proposed:
            can = self.level.abilities
            others = [other for other in self.floors.all if other is not floor]
            links = [link for other in others if _is_in_range(can, floor, other) for link in _leaps(can, floor, other)]
            self._proposed[floor] = [*links, *_climbs(can, floor, others, self.ladders)]
        return self._proposed[floor]

    def step_of(self, floor: Floor, link: Link) -> RouteStep | None:
        """The first of a link's manoeuvres that works."""
        while link.manoeuvres and link.step is None:
            link.step = self._trial(floor, link.manoeuvres.pop(0), link.target)
        return link.step

    def every_step(self) -> Iterator[RouteStep | None]:
        """Tries one link at a time."""
        return (self.step_of(floor, link) for floor in self.floors.all for link in self.leaving(floor))

    def _trial(self, floor: Floor, manoeuvre: Manoeuvre, target: Floor) -> RouteStep | None:
        can, points = self.level.abilities, [self.floors.standing_at(floor, manoeuvre.start)]
        body, has_flown = StandIn(self.level, points[0]), False
        lowest = max(target.bottom, points[0][1]) + can.height
        for _ in manoeuvre.perform(body):
            body.step()
            points.append((body.x, body.y))
            has_flown = has_flown or not body.on_floor
            is_stuck = len(points) > 2 and points[-3] == points[-2] == points[-1]
            if body.y > lowest or is_stuck or len(points) * can.tick > LONGEST:
                return None
        if not self.floors.is_on(target, points[-1]):
            return None
        kind: StepKind = (
            "climb" if isinstance(manoeuvre, Climb) else "jump" if manoeuvre.speed else "drop" if has_flown else "walk"
        )
        line = tuple(vector_of(*point) for point in points)
        return RouteStep(kind, line, (len(points) - 1) * can.tick, target, manoeuvre)


def _is_in_range(can: Abilities, floor: Floor, other: Floor) -> bool:
    gap = max(other.left - floor.right, floor.left - other.right, 0.0)
    return _reaches(
        can, floor, floor.top - other.bottom - can.traits.step_height, gap, can.jump_speed, can.traits.air_jumps
    )


def _reaches(can: Abilities, floor: Floor, rise: float, distance: float, speed: float, air_jumps: int = 0) -> bool:
    return distance <= (can.speed + floor.belt) * (
        can.air_time(rise, speed, air_jumps + 1) + (air_jumps + 1) * can.tick
    )


def _leaps(can: Abilities, floor: Floor, target: Floor) -> Iterator[Link]:
    for side in floor.ledges:
        yield from _falls(can, floor, target, side)
    for side in target.ledges:
        edge, gate = target.at(target.end(side))
        via = edge + side * can.clearance
        nearest, height = floor.at(via)
        rise = height - gate
        is_under = side * (nearest - via) < 0  # so that it has to jump out and back
        if (rise > 0 or nearest != via) and (not is_under or (rise > 0 and side in floor.ledges)):
            run_up = can.speed * math.sqrt(2 * max(rise, 0.0) / can.traits.gravity) / 2
            starts = dict.fromkeys([floor.clamp(via + side * run_up, can.width / 2), nearest])
            end = target.at(target.clamp(edge - side * can.width, can.width / 2))
            yield from _jumps(can, floor, target, starts, via, gate, end)
    left, right = max(floor.left, target.left), min(floor.right, target.right)
    if left <= right and (floor.one_way or target.one_way):
        count = math.floor((right - left) / (SPACING * can.width)) + 1
        for x in (left + (right - left) * (index + 0.5) / count for index in range(count)):
            end, y = target.at(x), floor.at(x)[1]
            if end[1] < y and target.one_way:
                yield from _jumps(can, floor, target, [x], x, end[1], end)
            elif end[1] > y and floor.one_way:
                yield Link(target, [Leap(x, x, y, end, through=True)], can.air_time(y - end[1], 0.0))


def _falls(can: Abilities, floor: Floor, target: Floor, side: int) -> Iterator[Link]:
    """Off a ledge: to the nearest place below, and to as far as it gets at full speed."""
    edge, y = floor.at(floor.end(side))
    near = target.clamp(edge + side * can.width / 2, can.width / 2)
    rise = y - target.at(near)[1] - can.traits.step_height
    if not _reaches(can, floor, rise, abs(target.clamp(edge) - edge), 0.0):
        return
    seconds = can.air_time(rise, 0.0)
    far = target.clamp(edge + side * can.speed * seconds, can.width / 2)
    for x in [near, far] if side * (far - near) > can.width else [near]:
        via = x if side * (x - edge) > can.clearance else edge + side * can.clearance
        yield Link(target, [Leap(edge, via, y + can.clearance, target.at(x))], seconds)


def _jumps(
    can: Abilities, floor: Floor, target: Floor, starts: Iterable[float], via: float, gate: float, end: Point
) -> Iterator[Link]:
    """From each start: a jump that is as high as it need be, a full one, the very lowest, and then some in the air."""
    leaps: list[Manoeuvre] = []
    full, seconds = can.jump_speed, 0.0
    for air_jumps in range(can.traits.air_jumps + 1 if full else 0):
        for start in starts:
            rise, distance = floor.at(start)[1] - gate, abs(via - start)
            if not _reaches(can, floor, rise, distance, full, air_jumps):
                continue
            easy = min(can.speed_for(rise, abs(end[0] - start), can.height / 4), full)
            least = min(can.speed_for(rise, distance + can.stride + can.clearance, can.clearance), full)
            seconds = seconds or max(can.air_time(rise, easy, air_jumps + 1), distance / can.speed)
            speeds = [full] if air_jumps else dict.fromkeys([easy, full, least])
            leaps += [Leap(start, via, gate, end, speed, air_jumps) for speed in speeds]
    if leaps:
        yield Link(target, leaps, seconds)


def _climbs(can: Abilities, floor: Floor, others: list[Floor], ladders: list[Ladder]) -> Iterator[Link]:
    for ladder in ladders:
        if (start := _rung(can, floor, ladder)) is not None:
            for target in others:
                if (end := _rung(can, target, ladder)) is not None:
                    seconds = abs(end[1] - start[1]) / can.climb_speed + abs(end[0] - start[0]) / can.speed
                    yield Link(target, [Climb(start[0], ladder.x - can.middle, end)], seconds)


def _rung(can: Abilities, floor: Floor, ladder: Ladder) -> Point | None:
    """The place on a floor from which the character touches a ladder, if any."""
    x, y = floor.at(floor.clamp(ladder.x - can.middle, can.clearance))
    is_beside = abs(x + can.middle - ladder.x) <= (ladder.width + can.width) / 2
    return (x, y) if is_beside and ladder.top - can.clearance <= y + can.feet <= ladder.bottom + can.height else None
