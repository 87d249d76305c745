"""Checks a polygon's outline, and splits a concave one into convex pieces."""

from math import fsum, sqrt
from typing import Final

from physics.geometry.part import Point

# The sine below which a corner counts as straight.
STRAIGHT: Final = 1e-9


def convex_pieces(points: list[Point]) -> list[list[Point]]:
    """Convex polygons that tile an outline of either winding, each with its corners in order of increasing angle."""
    outline = _without_straight_corners([point for i, point in enumerate(points) if point != points[i - 1]])
    if len(outline) < 3:
        raise ValueError(f"a polygon's points must enclose an area: give 3 or more that are not in line, not {points}")
    _refuse_crossings(outline)
    if fsum([_cross(outline[0], outline[i - 1], outline[i]) for i in range(2, len(outline))]) < 0.0:
        outline.reverse()
    if all(_turn(outline[i - 2], outline[i - 1], outline[i]) > 0.0 for i in range(len(outline))):
        return [outline]
    return [_without_straight_corners(piece) for piece in _merged(_triangles(outline))]


def _cross(a: Point, b: Point, c: Point) -> float:
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])


def _distance(a: Point, b: Point) -> float:
    return sqrt((b[0] - a[0]) * (b[0] - a[0]) + (b[1] - a[1]) * (b[1] - a[1]))


def _turn(a: Point, b: Point, c: Point) -> float:
    """Positive where the way from a through b to c bends toward increasing angle, and zero where it is straight."""
    cross = _cross(a, b, c)
    return cross if abs(cross) > STRAIGHT * _distance(a, b) * _distance(b, c) else 0.0


def _without_straight_corners(outline: list[Point]) -> list[Point]:
    kept = outline.copy()
    i = 0
    while i < len(kept) and len(kept) >= 3:
        if _turn(kept[i - 1], kept[i], kept[(i + 1) % len(kept)]) == 0.0:
            del kept[i]
            i = 0
        else:
            i += 1
    return kept


def _refuse_crossings(outline: list[Point]) -> None:
    count = len(outline)
    for i in range(count):
        for j in range(i + 2, count - 1 if i == 0 else count):
            a, b, c, d = outline[i - 1], outline[i], outline[j - 1], outline[j]
            straddle = _turn(a, b, c) * _turn(a, b, d) <= 0.0 and _turn(c, d, a) * _turn(c, d, b) <= 0.0
            if straddle and _spans_meet(a[0], b[0], c[0], d[0]) and _spans_meet(a[1], b[1], c[1], d[1]):
                raise ValueError(f"a polygon's outline must not cross itself, but {a} to {b} meets {c} to {d}")


def _spans_meet(a: float, b: float, c: float, d: float) -> bool:
    return min(a, b) <= max(c, d) and min(c, d) <= max(a, b)


def _triangles(outline: list[Point]) -> list[list[Point]]:
    """Cut off one convex corner after another, each time one that holds no other corner."""
    rest = outline.copy()
    triangles: list[list[Point]] = []
    i = failures = 0
    while len(rest) >= 3 and failures < len(rest):
        i %= len(rest)
        a, b, c = rest[i - 1], rest[i], rest[(i + 1) % len(rest)]
        if _turn(a, b, c) > 0.0 and not _holds_any(a, b, c, rest):
            triangles.append([a, b, c])
            del rest[i]
            failures = 0
        else:
            failures += 1
        i += 1
    if len(_without_straight_corners(rest)) >= 3:
        raise ValueError(f"a polygon's outline must not touch itself, as it does near {rest[0]}")
    return triangles


def _holds_any(a: Point, b: Point, c: Point, points: list[Point]) -> bool:
    for p in points:
        if _turn(c, a, p) >= 0.0 and _turn(a, b, p) >= 0.0 and _turn(b, c, p) >= 0.0 and p not in [a, b, c]:
            return True
    return False


def _merged(triangles: list[list[Point]]) -> list[list[Point]]:
    """Take out each cut whose two sides make a convex polygon together."""
    # Each piece is filed under each of its edges.
    owners: dict[tuple[Point, Point], list[Point]] = {}
    pieces: list[list[Point]] = []
    for triangle in triangles:
        piece = triangle.copy()
        for i in range(3):
            start, end = triangle[i - 1], triangle[i]
            neighbour = owners.get((end, start))
            if neighbour is None:
                continue
            ours, theirs = _starting_at(piece, end), _starting_at(neighbour, start)
            if _turn(ours[-2], start, theirs[1]) >= 0.0 and _turn(theirs[-2], end, ours[1]) >= 0.0:
                piece = ours + theirs[1:-1]
                neighbour.clear()
        for i in range(len(piece)):
            owners[piece[i - 1], piece[i]] = piece
        pieces.append(piece)
    return [piece for piece in pieces if piece]


def _starting_at(piece: list[Point], corner: Point) -> list[Point]:
    index = piece.index(corner)
    return piece[index:] + piece[:index]
