"""The handles of a node: where each is in the world, and what a drag of it changes.

They come from the types of values and from `Property.edited_as`, so no node type is known here.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from nodes.core.affine import Affine, Point
from nodes.core.construction import Table
from nodes.core.node import Node
from nodes.core.state import collision_shape, world_angle, world_transform
from nodes.inspector.editing import EditingState
from nodes.inspector.moving import move, origin_of
from nodes.scene_files.coercion import choices_of
from nodes.scene_files.property_table import AnyProperty
from nodes.scene_files.schema import schema_of
from physics import Shape

ANGLE_STEP, SCALE_STEP = 15, 0.25
STALK, APART = 34, 11
"""How far from the node a knob stands, and how far apart handles have to be, in units of the screen."""
MOST_POINTS = 100


class Snapping(NamedTuple):
    grid: float | None
    """None while nothing snaps."""
    digits: int = 0
    """Values are rounded to so many places in any case, since a mouse is no more exact."""

    def point(self, point: Point) -> Point:
        x, y = (round(part / self.grid) * self.grid if self.grid else round(part, self.digits) for part in point)
        return x, y


class Handle(NamedTuple):
    kind: Literal["move", "turn", "scale", "point", "new point"]
    place: Point
    drag: Callable[[Point, Snapping], None]
    """Takes the place in the world to which it has been dragged."""
    remove: Callable[[], None] | None = None


def stretch_of(node: Node) -> Point:
    """The node's scale in the world, which its collision shape ignores."""
    world = world_transform(node)
    return math.hypot(world.a, world.b) or 1, math.hypot(world.c, world.d) or 1


def move_handle(state: EditingState, node: Node, along: Sequence[Node]) -> Handle:
    def drag(point: Point, snapping: Snapping) -> None:
        (x, y), (old_x, old_y) = snapping.point(point), origin_of(node)
        move(state, along, (x - old_x, y - old_y))

    return Handle("move", origin_of(node), drag)


def handles_of(state: EditingState, node: Node, along: Sequence[Node], pixel: float) -> list[Handle]:
    """`along` are the nodes that move and turn with it, and `pixel` is the world's length of a unit of the screen."""
    properties, world = schema_of(node).properties, world_transform(node)
    own = [handle for each in properties.values() for handle in _value_handles(state, node, each)]
    handles = [move_handle(state, node, along)]
    for handle in sorted(own, key=lambda handle: handle.kind == "new point"):  # a crowd would hide the node itself
        handles += [handle] * all(math.dist(handle.place, other.place) > APART * pixel for other in handles)
    if not world.determinant:
        return handles
    (across, down), bounds = stretch_of(node), node.local_bounds()
    if "rotation" in properties:
        tops = [0, *(world.inverse_point(each.place)[1] for each in own), *(bounds[1:2] if bounds else ())]
        handles.append(_turn_handle(state, node, along, world.point((0, min(tops) - STALK * pixel / down))))
    if "scale" in properties and collision_shape(node) is None:
        corners = [] if own or bounds is None else [(x, y) for x in bounds[::2] for y in bounds[1::2]]
        corners = [(x, y) for x, y in corners if math.hypot(x * across, y * down) > STALK / 2 * pixel]
        for corner in corners or [(STALK * pixel / across, STALK * pixel / down)]:
            handles.append(_scale_handle(state, node, properties["scale"], corner))
    return handles


def _turn_handle(state: EditingState, node: Node, along: Sequence[Node], place: Point) -> Handle:
    pivot, start = origin_of(node), world_angle(node)[0]

    def bearing(point: Point) -> float:
        return math.atan2(point[1] - pivot[1], point[0] - pivot[0])

    def drag(point: Point, snapping: Snapping) -> None:
        now, step = world_angle(node)[0], ANGLE_STEP if snapping.grid else 1
        wanted = now + math.remainder(start + bearing(point) - bearing(place) - now, math.tau)
        move(state, along, (0, 0), math.radians(round(math.degrees(wanted) / step) * step) - now, pivot)

    return Handle("turn", place, drag)


def _scale_handle(state: EditingState, node: Node, each: AnyProperty, corner: Point) -> Handle:
    """It keeps the proportions, and never mirrors the node, which would move the anchors of joints."""
    world, (across, down) = world_transform(node), state.value(node, each)

    def drag(point: Point, snapping: Snapping) -> None:
        (x, y), step = world.inverse_point(point), SCALE_STEP if snapping.grid else 0.01
        wanted = abs(across) * (x * corner[0] + y * corner[1]) / (corner[0] * corner[0] + corner[1] * corner[1])
        factor = max(1, round(wanted / step)) * step / abs(across)
        state.change(node, each, (round(across * factor, 6), round(down * factor, 6)))

    return Handle("scale", world.point(corner), drag)


def _value_handles(state: EditingState, node: Node, each: AnyProperty) -> Iterator[Handle]:
    if each.hint in (None, "angle") and Shape not in choices_of(each.given_type):
        return
    value, world, change = state.value(node, each), world_transform(node), partial(state.change, node, each)
    if isinstance(value, Shape):
        if collision_shape(node) is not None:
            across, down = stretch_of(node)
            world = world.after(Affine(1 / across, 0, 0, 1 / down))
        yield from _shape_handles(world, state.written(node, each), partial(state.change_as_written, node, each))
    elif each.hint == "radius" and value is not None:
        yield _point_handle(world, (value, 0), lambda x, y: change(round(math.hypot(x, y), 2)))
    elif each.hint == "points" and value is not None:
        yield from _points_handles(world, [(float(x), float(y)) for x, y in value], change, is_closed=False)
    elif each.hint == "size" and (bounds := node.local_bounds()) is not None and min(bounds[2:]) > 0:
        left, top, right, bottom = bounds
        across, down = (right - left) / right, (bottom - top) / bottom
        yield _point_handle(world, (right, bottom), lambda x, y: change((max(1, x * across), max(1, y * down))))


def _point_handle(world: Affine, local: Point, put: Callable[[float, float], None]) -> Handle:
    def drag(point: Point, snapping: Snapping) -> None:
        digits = 6 if snapping.grid else snapping.digits
        x, y = world.inverse_point(snapping.point(point) if snapping.grid else point)
        put(round(x, digits), round(y, digits))

    return Handle("point", world.point(local), drag)


def _points_handles(
    world: Affine, points: Sequence[Any], change: Callable[[Any], None], *, is_closed: bool
) -> Iterator[Handle]:
    """A handle on each point, and one between each two that adds a point."""

    def put(start: int, stop: int, x: float, y: float) -> None:
        change([*points[:start], (x, y), *points[stop:]])

    for index, (x, y) in enumerate(points[:MOST_POINTS]):
        remove = partial(change, [*points[:index], *points[index + 1 :]])
        yield _point_handle(world, (x, y), partial(put, index, index + 1))._replace(remove=remove)
        if is_closed or index + 1 < len(points):
            next_x, next_y = points[(index + 1) % len(points)]
            middle = (x + next_x) / 2, (y + next_y) / 2
            yield _point_handle(world, middle, partial(put, index + 1, index + 1))._replace(kind="new point")


def _shape_handles(world: Affine, table: Table, change: Callable[[Table], None]) -> Iterator[Handle]:
    world = world.child((*table.get("offset", (0, 0)), table.get("rotation", 0), 1, 1))

    def put(key: str, value: Any) -> None:
        change(table | {key: value})

    def resize(sides: Point, x: float, y: float) -> None:
        sizes = zip(("width", "height"), sides, (x, y), strict=True)
        change(table | {key: max(1, 2 * side * at) for key, side, at in sizes if side})

    def put_end(key: str, x: float, y: float) -> None:
        put(key, (x, y))

    def put_part(index: int, part: Table) -> None:
        put("shapes", [*table["shapes"][:index], part, *table["shapes"][index + 1 :]])

    if "radius" in table:
        yield _point_handle(world, (table["radius"], 0), lambda x, y: put("radius", max(0.5, abs(x))))
    if "width" in table:
        for across, down in (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1):
            place = across * table["width"] / 2, down * table["height"] / 2
            yield _point_handle(world, place, partial(resize, (across, down)))
    if "points" in table:
        is_closed = table.get("loop", table["type"] == "Polygon")
        yield from _points_handles(world, table["points"], partial(put, "points"), is_closed=is_closed)
    for key in (key for key in "ab" if key in table):
        yield _point_handle(world, table[key], partial(put_end, key))
    for index, part in enumerate(table.get("shapes", ())):
        yield from _shape_handles(world, part, partial(put_part, index))
