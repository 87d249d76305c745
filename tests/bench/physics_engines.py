"""Reactor, pymunk and Box2D behind one interface, so that each runs the same scenes.

The peers get the settings that suit them best: no sleep, and for Box2D the bullet flag and no speed limit.
"""

import math
from dataclasses import dataclass
from typing import Any, Protocol

import physics

TICK = 1 / 60
Vector = tuple[float, float]


@dataclass(frozen=True)
class Thing:
    """A body, in metres. `size` is a circle's radius, or a box's width and height."""

    size: float | Vector
    position: Vector
    velocity: Vector = (0.0, 0.0)
    spin: float = 0.0
    static: bool = False
    restitution: float = 0.0
    friction: float = 0.6
    trigger: bool = False
    bullet: bool = False


class Engine(Protocol):
    name: str
    trigger_enters: int

    def __init__(self, gravity: Vector) -> None: ...

    def add(self, thing: Thing) -> Any:
        """Return a body that has a `position`."""

    def tick(self) -> None: ...

    def velocity(self, body: Any) -> Vector: ...

    def ray_hits(self, start: Vector, end: Vector) -> bool: ...


class Reactor:
    name = "Reactor"

    def __init__(self, gravity: Vector, sleep: bool = False, history: float = 0) -> None:
        self.world = physics.World(gravity, sleep=sleep, history=history)
        self.ticks = 0
        self.trigger_enters = 0

    def add(self, thing: Thing) -> physics.Body:
        return self.world.add(
            physics.Box(*thing.size) if isinstance(thing.size, tuple) else physics.Circle(thing.size),
            motion=physics.Motion.STATIC if thing.static else physics.Motion.DYNAMIC,
            position=thing.position,
            velocity=thing.velocity,
            angular_velocity=thing.spin,
            restitution=thing.restitution,
            friction=thing.friction,
            trigger=thing.trigger,
            report=thing.trigger,
        )

    def tick(self) -> None:
        self.ticks += 1
        while events := self.world.advance(self.ticks * TICK):
            self.trigger_enters += sum(event.kind is physics.EventKind.TRIGGER_ENTER for event in events)

    def velocity(self, body: physics.Body) -> Vector:
        return body.velocity

    def ray_hits(self, start: Vector, end: Vector) -> bool:
        return self.world.raycast(start, end) is not None


class Pymunk:
    name = "pymunk"
    TRIGGER_TYPE = 1

    def __init__(self, gravity: Vector) -> None:
        import pymunk

        self.pymunk = pymunk
        self.everything = pymunk.ShapeFilter()
        self.trigger_enters = 0
        self.space = pymunk.Space()
        self.space.gravity = gravity
        self.space.collision_slop = 0.005
        self.space.on_collision(self.TRIGGER_TYPE, None, begin=self._count_enter)

    def _count_enter(self, *_: object) -> None:
        self.trigger_enters += 1

    def add(self, thing: Thing) -> Any:
        pymunk = self.pymunk
        body = pymunk.Body(body_type=pymunk.Body.STATIC if thing.static else pymunk.Body.DYNAMIC)
        body.position = thing.position
        body.velocity = thing.velocity
        body.angular_velocity = thing.spin
        make_shape = pymunk.Poly.create_box if isinstance(thing.size, tuple) else pymunk.Circle
        shape = make_shape(body, thing.size)
        shape.density = 1
        shape.elasticity = thing.restitution
        # pymunk multiplies two frictions, where the others take the geometric mean.
        shape.friction = math.sqrt(thing.friction)
        if thing.trigger:
            shape.sensor = True
            shape.collision_type = self.TRIGGER_TYPE
        self.space.add(body, shape)
        return body

    def tick(self) -> None:
        self.space.step(TICK)

    def velocity(self, body: Any) -> Vector:
        return body.velocity.x, body.velocity.y

    def ray_hits(self, start: Vector, end: Vector) -> bool:
        return self.space.segment_query_first(start, end, 0, self.everything) is not None


class Box2D:
    name = "Box2D"
    SUBSTEPS = 4

    def __init__(self, gravity: Vector) -> None:
        import pyb2d3

        self.box2d = pyb2d3
        self.trigger_enters = 0
        # Sensor events take time, so they are on only from a scene's first trigger.
        self.has_triggers = False
        self.world = pyb2d3.World(gravity=gravity, maximum_linear_speed=1e6, restitution_threshold=0.01)
        self.world.sleeping_enabled = False

    def add(self, thing: Thing) -> Any:
        box2d = self.box2d
        self.has_triggers = self.has_triggers or thing.trigger
        make_body = self.world.create_static_body if thing.static else self.world.create_dynamic_body
        body = make_body(
            position=thing.position, linear_velocity=thing.velocity, angular_velocity=thing.spin, is_bullet=thing.bullet
        )
        definition = box2d.shape_def(
            density=1,
            material=box2d.surface_material(restitution=thing.restitution, friction=thing.friction),
            is_sensor=thing.trigger,
            enable_sensor_events=self.has_triggers,
        )
        if isinstance(thing.size, tuple):
            width, height = thing.size
            body.create_shape(definition, box2d.box(width / 2, height / 2))
        else:
            body.create_shape(definition, box2d.circle(radius=thing.size))
        return body

    def tick(self) -> None:
        self.world.step(TICK, self.SUBSTEPS)
        if self.has_triggers:
            self.trigger_enters += self.world.get_sensor_events().begin_count

    def velocity(self, body: Any) -> Vector:
        return body.linear_velocity[0], body.linear_velocity[1]

    def ray_hits(self, start: Vector, end: Vector) -> bool:
        return bool(self.world.cast_ray_closest(start, (end[0] - start[0], end[1] - start[1])).hit)


PEERS: dict[str, type[Engine]] = {"pymunk": Pymunk, "pyb2d3": Box2D}
"""By the module that each needs."""
