"""A* over floors, which tries a link with the mover only when it is the most promising one left."""

import heapq
import itertools
import math
from typing import NamedTuple

from nodes.navigation.platforms.abilities import Point
from nodes.navigation.platforms.floors import Floor
from nodes.navigation.platforms.links import Link, Links
from nodes.navigation.platforms.route import PlatformRoute, RouteStep
from reactor import vector_of

EFFORT = 0.1
"""The seconds that are added for leaving a floor, so that it walks where a jump would be no quicker."""
WORTHWHILE = 0.2
"""The seconds that a second way to a floor has to save in order to be tried."""


class Arrival(NamedTuple):
    floor: Floor
    x: float
    seconds: float
    step: RouteStep | None = None
    before: "Arrival | None" = None


def search(links: Links, start: Point, goal: Point, nearest: bool) -> PlatformRoute | None:
    first, last = links.floors.under(start), links.floors.under(goal)
    if first is None or (last is None and not nearest):
        return None
    speed, goal_x = links.level.abilities.speed, goal[0] if last is None else last.clamp(goal[0])
    reached: dict[Floor, list[Arrival]] = {}
    # Each entry is an estimate of the whole time, a serial number, and a link to take or None for the last walk.
    heap: list[tuple[float, int, Arrival, Link | None]] = []
    serials = itertools.count()

    def time_to(arrival: Arrival, x: float) -> float:
        return arrival.seconds + abs(x - arrival.x) / speed

    def is_new(floor: Floor, x: float, seconds: float) -> bool:
        return floor not in reached or all(time_to(known, x) > seconds + WORTHWHILE for known in reached[floor])

    def settle(arrival: Arrival) -> None:
        reached.setdefault(arrival.floor, []).append(arrival)
        if arrival.floor is last:
            heapq.heappush(heap, (time_to(arrival, goal_x), next(serials), arrival, None))
            return
        for link in links.leaving(arrival.floor):
            seconds = time_to(arrival, link.start) + link.seconds + EFFORT
            if is_new(link.target, link.end, seconds):
                heapq.heappush(heap, (seconds + abs(goal_x - link.end) / speed, next(serials), arrival, link))

    settle(Arrival(first, first.clamp(start[0]), 0.0))
    while heap:
        estimate, _, arrival, link = heapq.heappop(heap)
        if link is None:
            return _route(links, arrival, goal_x, complete=True)
        is_promising = is_new(link.target, link.end, estimate - abs(goal_x - link.end) / speed)
        if is_promising and (step := links.step_of(arrival.floor, link)) is not None:
            seconds = time_to(arrival, step.start.x) + step.seconds + EFFORT
            if is_new(link.target, step.end.x, seconds):
                settle(Arrival(link.target, step.end.x, seconds, step, arrival))
    if not nearest:
        return None
    floor = min(reached, key=lambda floor: math.dist(floor.nearest(goal), goal))
    x = floor.clamp(floor.nearest(goal)[0], links.level.abilities.width / 2)
    return _route(links, min(reached[floor], key=lambda arrival: time_to(arrival, x)), x, complete=False)


def _route(links: Links, last: Arrival, x: float, *, complete: bool) -> PlatformRoute:
    can, end = links.level.abilities, vector_of(*links.floors.standing_at(last.floor, x))
    steps: list[RouteStep] = []
    arrival: Arrival | None = last
    while arrival is not None:
        if abs(x - arrival.x) > can.tolerance:
            points = tuple(vector_of(*point) for point in arrival.floor.between(arrival.x, x))
            steps.append(RouteStep("walk", points, abs(x - arrival.x) / can.speed, arrival.floor))
        if arrival.step is not None:
            steps.append(arrival.step)
            x = arrival.step.start.x
        arrival = arrival.before
    return PlatformRoute(tuple(reversed(steps)), end, complete)
