"""The constrained Delaunay triangles of rings: a sweep cuts the area up, and then sides are flipped."""

import bisect
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nodes.core.affine import Point
from nodes.core.polygons.rings import boundary
from nodes.core.polygons.sweep import Exact, off_grid, on_grid, scale_for, sides, turn

Triangle = tuple[Point, Point, Point]


def triangles(rings: Sequence[Sequence[Point]]) -> list[Triangle]:
    """They meet only along whole sides, and have no corners but those of the rings."""
    scale = scale_for(rings)
    edges = boundary(side for ring in rings for side in sides(on_grid(ring, scale)))
    facing: dict[tuple[Exact, Exact], Exact] = {}
    for a, b, c in _swept(edges):
        facing |= {(a, b): c, (b, c): a, (c, a): b}
    _flip(facing)
    found = (off_grid((a, b, c), scale) for (a, b), c in facing.items() if a < b and a < c)
    return sorted((a, b, c) for a, b, c in found)


class _Strip(NamedTuple):
    """An edge that the sweep is passing. Those at even places are the lower edges of areas."""

    start: Exact
    end: Exact
    front: deque[Exact]
    """For a lower edge: the corners that bound what has been cut up, from its start to that of the edge above."""


def _swept(edges: list[tuple[Exact, Exact]]) -> Iterator[tuple[Exact, Exact, Exact]]:
    ends: dict[Exact, list[Exact]] = {}
    for start, end in map(sorted, edges):
        fan = ends.setdefault(start, [])
        fan.insert(sum(turn(start, other, end) > 0 for other in fan), end)
        ends.setdefault(end, [])
    active: list[_Strip] = []
    for point in sorted(ends):
        low = high = bisect.bisect_left(active, True, key=lambda strip: turn(strip.start, strip.end, point) <= 0)
        while high < len(active) and active[high].end == point:
            high += 1
        below = active[low - 1].front if low % 2 else deque()
        above = active[high - 1].front if high % 2 else deque()
        if low == high and low % 2:  # the point splits an area, at the corner that was passed last
            last, above = below.index(max(below)), deque()
            while len(below) > last + 1:
                above.appendleft(below.pop())
            above.appendleft(below[-1])
        for front in (below, *(active[index].front for index in range(low + low % 2, high - 1, 2))):
            while len(front) > 1 and turn(front[-1], front[-2], point) > 0:
                yield front.pop(), front[-1], point
        while len(above) > 1 and turn(above[1], above[0], point) > 0:
            yield above[1], above.popleft(), point
        below.append(point)
        strips = [_Strip(point, end, deque([point])) for end in ends[point]]
        (strips[-1].front if strips else below).extend(above)
        active[low:high] = strips


def _flip(facing: dict[tuple[Exact, Exact], Exact]) -> None:
    """Lawson's flips. `facing` has each triangle's third corner, by each of its sides."""
    unchecked = list(facing)
    while unchecked:
        a, b = unchecked.pop()
        if (a, b) in facing and (b, a) in facing and _is_in_circle(a, b, c := facing[a, b], d := facing[b, a]):
            del facing[a, b], facing[b, a]
            facing |= {(a, d): c, (d, c): a, (c, a): d, (d, b): c, (b, c): d, (c, d): b}
            unchecked += [(a, d), (d, b), (b, c), (c, a)]


def _is_in_circle(a: Exact, b: Exact, c: Exact, point: Exact) -> bool:
    (ax, ay), (bx, by), (cx, cy) = ((x - point[0], y - point[1]) for x, y in (a, b, c))
    lifted = (ax * ax + ay * ay) * (bx * cy - cx * by) + (bx * bx + by * by) * (cx * ay - ax * cy)
    return lifted + (cx * cx + cy * cy) * (ax * by - bx * ay) > 0
