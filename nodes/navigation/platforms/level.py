"""A copy of what stands still in a scene, and a stand-in for the character that tries moves in it."""

from collections.abc import Iterator
from typing import NamedTuple

import physics
from exactmath import sincos
from nodes.navigation.platforms.abilities import Abilities, Point, Traits
from physics import Motion, Mover, MoverState, Shape, World
from physics.character.forces import accelerated

FAR = 1e6


class Piece(NamedTuple):
    """A body as it was when it was copied."""

    shape: Shape
    position: Point
    rotation: float
    one_way: Point | None
    surface_speed: float

    @classmethod
    def of(cls, body: physics.Body) -> "Piece":
        return cls(body.shape, body.position, body.rotation, body.one_way, body.surface_speed)

    def parts(self) -> Iterator[tuple[list[Point], float]]:
        """The corners of each convex part, in the world, and their rounding."""
        (x, y), (sin, cos) = self.position, sincos(self.rotation)
        for corners, rounding in self.shape.parts:
            yield [(x + cos * u - sin * v, y + sin * u + cos * v) for u, v in corners], rounding


def solids_of(world: World, traits: Traits) -> list[Piece]:
    """The static bodies that stop a character."""
    layers = [name for name in world.layers.names if world.layers.collides(name, traits.layer)]
    layers = [name for name in layers if traits.blocked_by is None or name in traits.blocked_by]
    static = (body for body in world.bodies if body.motion is Motion.STATIC)
    return [Piece.of(body) for body in static if not body.trigger and body.layer in layers]


class Ladder(NamedTuple):
    x: float
    top: float
    bottom: float
    width: float


def ladders_of(pieces: list[Piece], tolerance: float) -> list[Ladder]:
    """The box of each part. Those that stand on each other, as tiles do, are one ladder."""
    boxes = []
    for corners, rounding in (part for piece in pieces for part in piece.parts()):
        xs, ys = zip(*corners, strict=True)
        width = max(xs) - min(xs) + 2 * rounding
        boxes.append(Ladder((min(xs) + max(xs)) / 2, min(ys) - rounding, max(ys) + rounding, width))
    ladders: list[Ladder] = []
    for box in sorted(boxes, key=lambda box: box.top):
        for index, above in enumerate(ladders):
            if abs(above.x - box.x) <= tolerance and box.top <= above.bottom + tolerance:
                ladders[index] = above._replace(bottom=max(above.bottom, box.bottom))
                break
        else:
            ladders.append(box)
    return ladders


class Level:
    """A world of its own, so that trials neither meet what moves in the game nor leave a trace in it."""

    def __init__(self, pieces: list[Piece], abilities: Abilities, like: World) -> None:
        self.pieces, self.abilities, traits = pieces, abilities, abilities.traits
        self._world = world = World(unit=like.unit, tick_rate=like.tick_rate, layers=["solid", "one_way"])
        self.piece_of: dict[physics.Body, Piece] = {}
        for piece in pieces:
            body = world.add(
                piece.shape,
                motion=Motion.STATIC,
                position=piece.position,
                rotation=piece.rotation,
                one_way=piece.one_way,
                layer="solid" if piece.one_way is None else "one_way",
            )
            self.piece_of[body] = piece
        self.mover = Mover(world, abilities.shape, floor_limit=traits.floor_limit, step_height=traits.step_height)
        self.mover.body.damping, self.mover.body.drag = traits.damping, traits.drag

    def start_belts(self) -> None:
        """Conveyor belts stand still until the floors have been traced."""
        for body, piece in self.piece_of.items():
            if piece.surface_speed:
                body.surface_speed = piece.surface_speed

    def is_solid(self, point: Point) -> bool:
        return bool(self._world.point_query(point, layers="solid"))

    def ground_below(self, point: Point) -> float | None:
        hit = self._world.raycast(point, (point[0], point[1] + FAR), layers=("solid", "one_way"))
        return None if hit is None else hit.point[1]

    def walk(self, start: Point, distance: float) -> MoverState:
        """Where one step along a floor ends."""
        return self.mover.predict(MoverState(start, on_floor=True), (distance / self.abilities.tick, 0.0))


class StandIn:
    """The `Controls` of a trial. A step is that of a `Character`, with half of a tick's gravity on each side."""

    def __init__(self, level: Level, position: Point) -> None:
        self.abilities, self.seconds, self._mover = level.abilities, level.abilities.tick, level.mover
        self._state = MoverState(position, on_floor=True, carry=level.walk(position, 0.0).carry)
        self.x, self.y = position
        self.fall_speed, self.on_floor, self.carry = 0.0, True, self._state.carry[0]
        self._side, self._dropping, self._climbing = 0.0, False, False

    def walk_at(self, speed: float) -> None:
        self._side = speed

    def jump(self, speed: float) -> None:
        self.fall_speed = min(-speed, self.fall_speed)

    def drop(self) -> None:
        self._dropping = True

    def climb_at(self, speed: float | None) -> None:
        self._climbing = speed is not None
        if speed is not None:
            self.fall_speed = speed

    def step(self) -> None:
        velocity = self._fallen((self._side, self.fall_speed))
        state = self._state = self._mover.predict(self._state, velocity, drop=self._dropping)
        self.x, self.y = state.position
        self._side, self.fall_speed = state.velocity if state.on_floor else self._fallen(state.velocity)
        self.on_floor, self.carry, self._dropping = state.on_floor and self.fall_speed >= 0, state.carry[0], False

    def _fallen(self, velocity: Point) -> Point:
        traits, seconds = self.abilities.traits, self.seconds / 2
        if traits.damping or traits.drag:
            velocity = accelerated(self._mover.body, velocity, [], 0.0, seconds)
        if self._climbing:
            return velocity
        return velocity[0], min(velocity[1] + traits.gravity * seconds, traits.max_fall_speed)
