"""Which edges may hide which light, sorted into cells so that a pixel has few edges to test.

A point light's cells are sectors round it, and a sun's are squares of the light map. The table for shadow.glsl has four
numbers to a texel, and a linked list of edges for each cell, nearest first. An edge takes two texels: its ends, and
then its opacity, the texel of the next edge, that edge's `Blocker.distance` and its own. The heads of a light's lists
come first, in the order of the cells, so a pixel finds its first edge with no look-up.
"""

import math
from operator import attrgetter
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from render.tree.edges import OccluderEdge
from render.tree.light_grid import LightMapGrid, Point, with_four
from render.tree.lights import ScreenLight

_FEWEST_SECTORS: Final = 64
_MOST_SECTORS: Final = 512
"""Between these bounds, a light gets at least half as many sectors as it has edges."""
SQUARE: Final = 16
"""The side of a sun's cell, in pixels."""
_TOUCHING: Final = 0.05
"""In pixels: a light this near an edge is on it, and counts as outside."""
_WIDEST_SOURCE: Final = 0.7
"""A source shrinks to this share of the way to the nearest edge, so that none of it pokes through."""
_BLUR: Final = 1.0
"""In pixels: more than antialiasing widens a shadow by."""
_NO_EDGE: Final = 1e30
"""The distance that ends a list."""
_BY_DISTANCE: Final = attrgetter("distance")


@final
class Blocker:
    """A part of an edge, which stops the light that crosses it to its left."""

    def __init__(self, edge: OccluderEdge, first: float, last: float, turned: bool, distance: float) -> None:
        self.start_x, self.start_y = edge.at(last if turned else first)
        self.end_x, self.end_y = edge.at(first if turned else last)
        self.opacity = edge.opacity
        self.distance = distance
        """Pixels nearer to a point light than this are not in its shadow. For a sun, how far towards that it starts."""


def reach_of_shadows(lights: list[ScreenLight], grid: LightMapGrid, view_reach: Point, occlusion: float) -> Point:
    """How far from a view's centre an edge can be, and still shade the picture."""
    across, down = view_reach[0] + occlusion, view_reach[1] + occlusion
    for light in lights:
        if light.source < 0.0:
            continue
        if light.is_sun:
            x, y = grid.reach_of(grid.width / 2.0, grid.height / 2.0, _reach(light))
            x, y = x + view_reach[0], y + view_reach[1]
        else:
            x, y = grid.reach_of(light.x, light.y, _reach(light))
        across, down = max(across, x), max(down, y)
    return across, down


def shadow_table(lights: list[ScreenLight], edges: list[OccluderEdge]) -> vec[float]:
    """The table for shadow.glsl. Each light that an edge may hide gets its cells and its `emitter`."""
    table = vec[float]()
    for light in lights:
        if light.source >= 0.0:
            table = _with_squares(table, light, edges) if light.is_sun else _with_sectors(table, light, edges)
    return table


def _with_cells(table: vec[float], light: ScreenLight, count: i64) -> vec[float]:
    """The list of an empty cell has one edge, of no length."""
    light.first_cell = len(table) >> 2
    for _ in range(count):
        table = with_four(with_four(table, 0.0, 0.0, 0.0, 0.0), 0.0, 0.0, _NO_EDGE, _NO_EDGE)
    return table


def _with_edge(table: vec[float], light: ScreenLight, cell: i64, edge: Blocker) -> vec[float]:
    """Put an edge at the head of a cell's list. The former head moves to the end of the table."""
    at = 4 * light.first_cell + 8 * cell
    if table[at + 7] != _NO_EDGE:
        texel = float(len(table) >> 2)
        table = with_four(table, table[at], table[at + 1], table[at + 2], table[at + 3])
        table = with_four(table, table[at + 4], table[at + 5], table[at + 6], table[at + 7])
        table[at + 5], table[at + 6] = texel, table[at + 7]
    table[at], table[at + 1], table[at + 2], table[at + 3] = edge.start_x, edge.start_y, edge.end_x, edge.end_y
    table[at + 4], table[at + 7] = edge.opacity, edge.distance
    return table


def _reach(light: ScreenLight) -> float:
    return light.reach + light.source + 2.0


def _with_squares(table: vec[float], sun: ScreenLight, edges: list[OccluderEdge]) -> vec[float]:
    """In row-major order. An edge goes into the squares that lie behind it, in the band that its shadow fills."""
    sun.emitter = sun.x, sun.y, sun.source
    columns, rows = math.ceil(sun.box[2] / SQUARE), math.ceil(sun.box[3] / SQUARE)
    sun.cells_across = columns
    room, ahead_x, ahead_y = sun.source + _BLUR, sun.x / sun.reach, sun.y / sun.reach
    half = SQUARE * (abs(ahead_x) + abs(ahead_y)) / 2.0  # of a square, along the light and across it
    for each in reversed(_sun_blockers(edges, ahead_x, ahead_y, room / sun.reach)):
        left, right = _shaded_squares(each.start_x, each.end_x, sun.x, room, columns)
        bottom, top = _shaded_squares(each.start_y, each.end_y, sun.y, room, rows)
        along_x, along_y = each.end_x - each.start_x, each.end_y - each.start_y
        depth, across = along_x * ahead_x + along_y * ahead_y, along_y * ahead_x - along_x * ahead_y
        margin = (SQUARE / 2.0 + _BLUR) * (abs(along_x) + abs(along_y))
        for row in range(bottom, top):
            for column in range(left, right):
                x, y = each.start_x - SQUARE * (column + 0.5), each.start_y - SQUARE * (row + 0.5)
                farthest, side = x * ahead_x + y * ahead_y + max(depth, 0.0) + half, y * ahead_x - x * ahead_y
                slack = half + _BLUR + sun.source * min(farthest / sun.reach, 1.0)
                is_in_band = side + min(across, 0.0) <= slack and side + max(across, 0.0) >= -slack
                if is_in_band and farthest > 0.0 and along_y * x - along_x * y > -margin:
                    if sun.first_cell < 0:
                        table = _with_cells(table, sun, columns * rows)
                    table = _with_edge(table, sun, row * columns + column, each)
    return table


def _sun_blockers(edges: list[OccluderEdge], ahead_x: float, ahead_y: float, spread: float) -> list[Blocker]:
    """The edges that may hide a sun in the direction `ahead`, in their order along that direction."""
    blockers: list[Blocker] = []
    for edge in edges:
        aside = edge.way_x * ahead_y - edge.way_y * ahead_x
        if (-aside if edge.dark else aside) < spread:
            x, y = edge.at(edge.length)
            nearest = min(edge.x * ahead_x + edge.y * ahead_y, x * ahead_x + y * ahead_y)
            blockers.append(Blocker(edge, 0.0, edge.length, edge.dark, nearest))
    blockers.sort(key=_BY_DISTANCE)
    return blockers


def _shaded_squares(start: float, end: float, to_sun: float, room: float, count: int) -> tuple[int, int]:
    """Along one axis: the first square that an edge's shadow reaches, and the square after the last."""
    low, high = min(start, end) - max(to_sun, 0.0) - room, max(start, end) - min(to_sun, 0.0) + room
    return max(math.floor(low / SQUARE), 0), min(math.ceil(high / SQUARE), count)


def _blockers(light: ScreenLight, edges: list[OccluderEdge]) -> list[Blocker]:
    """The edges that may hide a light, nearest first. Its `emitter` is moved and shrunk to keep clear of them."""
    x, y, source, reach = light.x, light.y, light.source, _reach(light)
    near: list[OccluderEdge] = []
    for edge in edges:
        middle_x, middle_y = edge.at(edge.length / 2.0)
        across, down, within = middle_x - light.x, middle_y - light.y, reach + edge.length / 2.0
        if across * across + down * down <= within * within and edge.occluder != light.ignored:
            near.append(edge)
            edge.measure(light.x, light.y)
            if edge.distance < _TOUCHING:
                # Unequal steps, so that those of a line's two sides do not cancel.
                step = _TOUCHING * (5.0 if edge.way_x + 0.3 * edge.way_y > 0.0 else 3.0)
                x, y = x - edge.way_y * step, y + edge.way_x * step
    for edge in near:
        edge.measure(x, y)
        source = min(source, _WIDEST_SOURCE * edge.distance)
    light.emitter = x, y, source
    blockers: list[Blocker] = []
    occluder, is_inside = math.nan, False
    for index in range(len(near)):
        edge = near[index]
        if edge.occluder != occluder:
            occluder, is_inside = edge.occluder, _is_inside(near, index)
        turned = edge.dark and not is_inside  # a dark inside is shaded by the edges that face the light
        if (-edge.left if turned else edge.left) < source + _BLUR and edge.distance < reach:
            # Only what is in reach is kept of a long edge, so that single precision is enough.
            first, last = max(edge.foot - reach, 0.0), min(edge.foot + reach, edge.length)
            blockers.append(Blocker(edge, first, last, turned, edge.distance - source - _BLUR))
    blockers.sort(key=_BY_DISTANCE)
    return blockers


def _with_sectors(table: vec[float], light: ScreenLight, edges: list[OccluderEdge]) -> vec[float]:
    """An edge goes into the sectors that it would fill if it were as thick as the source."""
    if not (blockers := _blockers(light, edges)):
        return table
    count: i64 = _FEWEST_SECTORS
    while 2 * count < len(blockers) and count < _MOST_SECTORS:
        count *= 2
    light.cells_across = count
    table, sectors = _with_cells(table, light, count), float(count)
    x, y, source = light.emitter
    for blocker in reversed(blockers):
        light.meets_translucency = light.meets_translucency or blocker.opacity < 1.0
        first, last = i64(0), count - 1
        if blocker.distance > 0.0:
            start_x, start_y = blocker.start_x - x, blocker.start_y - y
            middle = _turns(start_x, start_y)
            one = _tangents(start_x, start_y, source + _BLUR, middle)
            other = _tangents(blocker.end_x - x, blocker.end_y - y, source + _BLUR, middle)
            first, last = math.floor(sectors * min(one[0], other[0])), math.floor(sectors * max(one[1], other[1]))
        for sector in range(first, last + 1):
            table = _with_edge(table, light, sector & (count - 1), blocker)  # the count is a power of two
    return table


def _tangents(x: float, y: float, radius: float, middle: float) -> Point:
    """The `_turns` of the two rays from the origin that touch a circle, each within half a turn of `middle`."""
    along = math.sqrt(max(x * x + y * y - radius * radius, 0.0))
    low = _turns(x * along + y * radius, y * along - x * radius)
    high = _turns(x * along - y * radius, y * along + x * radius)
    return low - math.floor(low - middle + 0.5), high - math.floor(high - middle + 0.5)


def _turns(x: float, y: float) -> float:
    """A pseudo-angle from 0 to 1, which rises with a direction's angle and needs no arc tangent. As in shadow.glsl."""
    share = x / max(abs(x) + abs(y), 1e-9)
    return (1.0 - share) / 4.0 if y >= 0.0 else (3.0 + share) / 4.0


def _is_inside(measured: list[OccluderEdge], first: i64) -> bool:
    """Whether the light is inside the occluder whose edges start at `first`.

    A light is inside if it is behind the nearest edge: at a corner, the one that faces it more squarely.
    """
    behind = before = math.inf
    index = first
    while index < len(measured) and measured[index].occluder == measured[first].occluder:
        edge = measured[index]
        rank = edge.distance - 1e-6 * abs(edge.left)
        if edge.left < 0.0:
            behind = min(behind, rank)
        else:
            before = min(before, rank)
        index += 1
    return behind < before
