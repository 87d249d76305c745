"""Cutting segments where they meet, by Bentley and Ottmann's sweep, which also finds what lies on each side of them.

Points are in the order of x and then y. "Above" an edge is the side of greater y, or of less x for an upright edge.
"""

import heapq
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction

from nodes.core.affine import Point

Exact = tuple[int | Fraction, int | Fraction]
"""A point on a grid, or where two lines between such points cross."""
Segment = tuple[Exact, Exact, int]
"""Its lesser end, its greater end, and its weight."""

_FINEST = 2**60


def scale_for(rings: Iterable[Iterable[Point]]) -> int:
    """The power of two that makes whole numbers of all the coordinates."""
    denominators = (float(each).as_integer_ratio()[1] for ring in rings for point in ring for each in point)
    return min(max(denominators, default=1), _FINEST)


def on_grid(ring: Iterable[Point], scale: int) -> list[Exact]:
    return [(round(x * scale), round(y * scale)) for x, y in ring]


def off_grid(ring: Iterable[Exact], scale: int) -> list[Point]:
    return [(float(x / scale), float(y / scale)) for x, y in ring]


def turn(a: Exact, b: Exact, c: Exact) -> int | Fraction:
    """Twice a triangle's area, which is positive if it runs clockwise on screen."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def sides(ring: Sequence[Exact]) -> list[Segment]:
    """A ring's sides, with the weights that add up to its winding number."""
    return [(a, b, 1) if a < b else (b, a, -1) for a, b in zip(ring, [*ring[1:], *ring[:1]], strict=True) if a != b]


class _Edge:
    """What is left of a segment, on the line where `dx * y - dy * x` is `offset`."""

    __slots__ = ("above", "below", "dx", "dy", "end", "offset", "start", "weight")
    above: int
    below: int

    def __init__(self, start: Exact, end: Exact, weight: int) -> None:
        self.start, self.end, self.weight = start, end, weight
        self.dx, self.dy = end[0] - start[0], end[1] - start[1]
        self.offset = self.dx * start[1] - self.dy * start[0]


def sweep(
    segments: Iterable[Segment], add: Callable[[int, int], int] = operator.add
) -> Iterator[tuple[Exact, Exact, int, int]]:
    """Each piece between two meetings, with the sums of the weights that are crossed to come below it and above it."""
    starting: dict[Exact, list[_Edge]] = {}
    for start, end, weight in segments:
        starting.setdefault(start, []).append(_Edge(start, end, weight))
        starting.setdefault(end, [])
    points = sorted(starting, reverse=True)
    crossings: list[Exact] = []
    active: list[_Edge] = []
    while points:
        point = heapq.heappop(crossings) if crossings and crossings[0] < points[-1] else points.pop()
        # In whole numbers, since fractions are slow.
        (x, x_share), (y, y_share) = point[0].as_integer_ratio(), point[1].as_integer_ratio()
        x, y, share = x * y_share, y * x_share, x_share * y_share
        low, high = 0, len(active)
        while low < high:
            edge = active[middle := (low + high) >> 1]
            if edge.dx * y - edge.dy * x > edge.offset * share:
                low = middle + 1
            else:
                high = middle
        leaving = starting.pop(point)
        while high < len(active) and (edge := active[high]).dx * y - edge.dy * x == edge.offset * share:
            yield edge.start, point, edge.below, edge.above
            if edge.end != point:
                leaving.append(edge)
            high += 1
        if len(leaving) > 1:
            leaving = _fanned(leaving, starting, add)
        total = active[low - 1].above if low else 0
        for edge in leaving:
            edge.start, edge.below = point, total
            edge.above = total = add(total, edge.weight)
        active[low:high] = leaving
        for index in {low, low + len(leaving)}:
            crossing = _crossing(active[index - 1], active[index]) if 0 < index < len(active) else None
            if crossing is not None and crossing not in starting:
                starting[crossing] = []
                heapq.heappush(crossings, crossing)


def _fanned(edges: list[_Edge], starting: dict[Exact, list[_Edge]], add: Callable[[int, int], int]) -> list[_Edge]:
    """The edges from one point, the lowest first. Two that overlap become one, and the longer goes on from its end."""
    fan: list[_Edge] = []
    for edge in edges:
        for index, other in enumerate(fan):
            if (bend := edge.dx * other.dy - edge.dy * other.dx) > 0:
                fan.insert(index, edge)
                break
            if bend == 0:
                shorter, longer = (edge, other) if edge.end < other.end else (other, edge)
                fan[index], shorter.weight = shorter, add(edge.weight, other.weight)
                if longer.end != shorter.end:
                    starting[shorter.end].append(longer)
                break
        else:
            fan.append(edge)
    return fan


def _crossing(lower: _Edge, upper: _Edge) -> Exact | None:
    """Where two neighbours will cross, unless that is at an end of either."""
    if (closing := lower.dy * upper.dx - lower.dx * upper.dy) <= 0:
        return None
    if upper.dx * lower.end[1] - upper.dy * lower.end[0] <= upper.offset:
        return None
    if lower.dx * upper.end[1] - lower.dy * upper.end[0] >= lower.offset:
        return None
    x, y = upper.offset * lower.dx - lower.offset * upper.dx, upper.offset * lower.dy - lower.offset * upper.dy
    return _quotient(x, closing), _quotient(y, closing)


def _quotient(top: int | Fraction, bottom: int | Fraction) -> int | Fraction:
    whole, rest = divmod(top, bottom)
    return Fraction(top, bottom) if rest else whole
