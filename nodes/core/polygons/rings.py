"""The outlines of polygons. A ring runs clockwise on screen round an area, and the other way round a hole."""

import itertools
import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from nodes.core.affine import Point
from nodes.core.polygons.sweep import Exact, Segment, off_grid, on_grid, scale_for, sides, sweep, turn

Path = Sequence[Exact]


def filled(ring: Sequence[Exact]) -> list[Segment]:
    """Segments whose weights add up to 1 wherever a ring winds round, either way and however often."""
    if _is_convex(ring):
        return sides(ring)
    if _is_convex(ring[::-1]):
        return sides(ring[::-1])
    return [(a, b, 1 if above else -1) for a, b, below, above in sweep(sides(ring)) if bool(below) != bool(above)]


def _is_convex(ring: Sequence[Exact]) -> bool:
    corners = [(ring[index - 2], ring[index - 1], point) for index, point in enumerate(ring)] if len(ring) > 2 else []
    return all(turn(*corner) > 0 for corner in corners) and sum(a > b < c for a, b, c in corners) == 1


def boundary(segments: Iterable[Segment]) -> list[tuple[Exact, Exact]]:
    """The edges round all where the weights add up to other than 0, each in its ring's direction."""
    return [(a, b) if above else (b, a) for a, b, below, above in sweep(segments) if bool(below) != bool(above)]


def union(polygons: Sequence[Sequence[Point]], scale: int | None = None, tolerance: float = 0) -> list[list[Point]]:
    """The rings of all that lies in any of the polygons, whose points are rounded to `1 / scale` if that is given."""
    scale = scale or scale_for(polygons)
    edges = boundary(segment for polygon in polygons for segment in filled(on_grid(polygon, scale)))
    rings = (simplified(off_grid(joined(loop), scale), tolerance) for loop in loops(edges))
    return sorted(filter(None, rings))


def loops(paths: Sequence[Path], *, round_holes: bool = False) -> Iterator[list[Path]]:
    """Link a boundary's paths into loops that pass no point twice.

    Areas that touch at a point stay apart. With `round_holes` they are followed as one, so what they enclose is a hole.
    """
    leaving: dict[Exact, list[Path]] = {}
    for path in paths:
        leaving.setdefault(path[0], []).append(path)
    followers = {}
    for path in paths:
        choices = leaving[path[-1]]
        if len(choices) > 1:
            choices = sorted(choices, key=lambda choice: _bend(path[-2], path[-1], choice[1]), reverse=not round_holes)
        followers[id(path)] = choices[0]
    for path in paths:
        walk: list[Path] = []
        passed: dict[Exact, int] = {}
        while (follower := followers.pop(id(path), None)) is not None:
            passed[path[0]] = len(walk)
            walk.append(path)
            if (start := passed.get(path[-1])) is not None:
                yield walk[start:]
                while len(walk) > start:
                    del passed[walk.pop()[0]]
            path = follower


def _bend(a: Exact, b: Exact, c: Exact) -> Fraction:
    """A number that grows with the angle by which a path turns at `b`, from a half turn one way to one the other."""
    ahead, aside = (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]), turn(a, b, c)
    size = 1 - Fraction(ahead, max(ahead, -ahead) + max(aside, -aside))
    return size if aside > 0 else -size


def joined(loop: Iterable[Path]) -> list[Exact]:
    return [point for path in loop for point in path[:-1]]


def simplified(ring: list[Point], tolerance: float) -> list[Point]:
    """From its least point, and without the points that are that near the line of their neighbours. It may be empty."""
    start = ring.index(min(ring))
    kept = [ring[start]]
    for (x, y), (next_x, next_y) in itertools.pairwise([*ring[start + 1 :], *ring[: start + 1]]):
        last_x, last_y = kept[-1]
        across, down = next_x - last_x, next_y - last_y
        aside = (x - last_x) * down - (y - last_y) * across
        if aside * aside > tolerance * tolerance * (across * across + down * down):
            kept.append((x, y))
    return kept if len(kept) > 2 else []


def area(ring: Sequence[Point]) -> float:
    """It is negative for a hole."""
    x, y = ring[0]
    return math.fsum((a - x) * (d - y) - (b - y) * (c - x) for (a, b), (c, d) in itertools.pairwise(ring)) / 2


def depths(rings: Sequence[Sequence[Point]]) -> list[int]:
    """How many of the others each ring lies wholly within."""
    scale = scale_for(rings)
    # Each ring is a bit, so the sum for a place is the set of the rings round it.
    segments = [(a, b, 1 << number) for number, ring in enumerate(rings) for a, b, _ in sides(on_grid(ring, scale))]
    around: dict[int, int] = {}
    for place in {above for *_, above in sweep(segments, operator.xor)}:
        for number in _members(place):
            around[number] = around.get(number, place) & place
    return [
        sum(not around[other] >> number & 1 for other in _members(around.get(number, 0)))
        for number in range(len(rings))
    ]


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (highest := bits.bit_length() - 1)
        bits ^= 1 << highest


def grown(convex: Sequence[Point], distance: float) -> list[Point]:
    """A convex polygon whose sides are that much further out. A very sharp corner moves less than that would take."""
    corners = list(dict.fromkeys(convex if area(convex) > 0 else convex[::-1]))
    normals = []
    for (x, y), (next_x, next_y) in zip(corners, [*corners[1:], corners[0]], strict=True):
        length = math.hypot(next_x - x, next_y - y) or 1.0
        normals.append(((next_y - y) / length, (x - next_x) / length))
    moved = []
    for (x, y), (a, b), (c, d) in zip(corners, [normals[-1], *normals], normals, strict=False):
        reach = distance / max(1 + a * c + b * d, 0.001)
        moved.append((x + (a + c) * reach, y + (b + d) * reach))
    return moved
