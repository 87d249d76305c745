"""One colliding particle."""

import math
from typing import TYPE_CHECKING

import physics
from exactmath import sincos
from nodes.bodies.body import Body, pose_of
from nodes.bodies.contact import Contact
from nodes.bodies.nodeless import NodelessTrigger
from nodes.core.affine import Point
from nodes.core.lifecycle import lineage
from nodes.core.queries import HIDDEN_LAYER
from nodes.particles.burst import Burst
from reactor import Connection, Vector
from render import Floats

if TYPE_CHECKING:
    from nodes.particles.colliding_particles import CollidingParticles

# Lengths are in the world's metres.
CLEARANCE = 3e-4
"""A bounce lifts a particle this far off the surface, which ends the contact, so that the next one is reported."""
SLOWEST_HOP = 0.2
"""A particle that is pressed to a surface leaves it at this speed at least, or rests if it slides more slowly too."""
MOST_BOUNCES = 200
"""A particle that bounces more often than this in a millisecond is being crushed."""
ONE_WAY_COSINE = 0.5
"""A one-way body is solid to what comes from within 60 degrees of its direction."""


class Particle(NodelessTrigger):
    """It flies as a body, waits out of the world while its node is frozen, or is stuck to a host."""

    def __init__(
        self,
        system: "CollidingParticles",
        serial: int,
        record: Floats,
        burst: Burst | None,
        position: Point,
        velocity: Point,
    ) -> None:
        self.serial = serial
        self.record = record
        self.burst = burst
        self._system = system
        self._position, self._velocity = position, velocity  # while it has no body; on a host, in the host's frame
        self._host: Body | None = None
        self._host_destroyed: Connection | None = None
        self._passed: tuple[Body, ...] = ()
        self._bounces, self._bouncing_since = 0, -math.inf

    def motion(self) -> tuple[float, ...]:
        """Its position and its velocity. The velocity of a stuck particle says only where it faces."""
        if self.body is not None:
            return self.body.position + _times(self.body.velocity, 1 / self._system.pace)
        position, velocity = self._position, self._velocity
        if self._host is not None:
            origin, axis = _frame_of(self._host)
            position, velocity = _plus(origin, _out_of(axis, position)), _out_of(axis, velocity)
        return position + velocity

    def enter_world(self) -> None:
        if (world := self._system.world) is not None and self._host is None:
            self.body = world.add(
                self._system.shape,
                position=self._position,
                velocity=_times(self._velocity, self._system.pace),
                mass=1,
                gravity_scale=0,
                trigger=True,
                report=True,
                layer=HIDDEN_LAYER,
            )
            self.body.user = self
            self.apply_forces()

    def leave_world(self) -> None:
        if (body := self.body) is not None:
            self._position, self._velocity, self.body = (
                body.position,
                _times(body.velocity, 1 / self._system.pace),
                None,
            )
            if not body.removed and self._system.world is not None:
                self._system.world.remove(body)

    def end(self) -> None:
        self.leave_world()
        if self._host_destroyed is not None:
            self._host_destroyed.disconnect()

    def apply_forces(self) -> None:
        if self.body is not None:
            settings, pace = self._system.settings, self._system.pace
            self.body.damping, self.body.force = settings.drag * pace, _times(settings.acceleration, pace * pace)

    def evicted(self) -> None:
        self._system.kill(self)

    def meet(self, other: Body, solid: physics.Body, point: Point, normal: Point) -> None:
        system, collider, body = self._system, self._system.collider, self.body
        assert body is not None
        passes = solid.layer in collider.through
        if not (passes or collider.layers is None or solid.layer in collider.layers):
            return
        if (solid.trigger and not collider.triggers) or other in self._passed or other in lineage(system.node):
            return
        passes = passes or solid.trigger
        if not passes and solid.one_way is not None:
            side = _out_of(_axis_at(solid.rotation), solid.one_way)
            if _into(side, normal)[0] < ONE_WAY_COSINE:
                return
        surface = (0.0, 0.0) if solid.frozen else solid.velocity_at(point)
        relative = _plus(body.velocity, surface, -1.0)
        if passes:
            self._passed += (other,)
        elif collider.response == "bounce":
            self._bounce(other, solid, normal, relative, surface)
        elif collider.response == "stick":
            self._stick(other)
        else:
            system.kill(self)
        system.report_hit(Contact(other, Vector(*point), Vector(*normal), Vector(*relative)))

    def _bounce(self, other: Body, solid: physics.Body, normal: Point, relative: Point, surface: Point) -> None:
        system, body, world = self._system, self.body, self._system.world
        assert body is not None and world is not None
        if world.time - self._bouncing_since > 1e-3:
            self._bounces, self._bouncing_since = 0, world.time
        self._bounces += 1
        slowest, here = SLOWEST_HOP * world.unit * system.pace, body.position
        out, along = _into(normal, relative)
        out, along = max(out, -out * system.collider.restitution), along * (1 - system.collider.friction)
        if out < slowest and _into(normal, system.settings.acceleration)[0] < 0:
            if abs(along) < slowest:
                self._stick(other)
                return
            out = slowest
        # In a corner between two parts of one body, the only way out is the way that it came.
        speed = math.hypot(*relative)
        back = (-relative[0] / speed, -relative[1] / speed) if speed else normal
        for way, velocity in (normal, (out, along)), (back, (speed * system.collider.restitution, 0.0)):
            body.position = _plus(here, way, CLEARANCE * world.unit)
            if solid not in body.touching() and self._bounces <= MOST_BOUNCES:
                body.velocity = _plus(surface, _out_of(way, velocity))
                return
        system.kill(self)  # it is inside the body

    def _stick(self, host: Body) -> None:
        self.leave_world()
        self._host, (origin, axis) = host, _frame_of(host)
        self._position, self._velocity = _into(axis, _plus(self._position, origin, -1.0)), _into(axis, self._velocity)
        self._host_destroyed = host.destroyed.connect(self.evicted, owner=self._system.node)


def _times(vector: Point, factor: float) -> Point:
    return vector[0] * factor, vector[1] * factor


def _frame_of(body: Body) -> tuple[Point, Point]:
    """A body's origin and its x axis."""
    x, y, angle = pose_of(body)
    return (x, y), _axis_at(angle)


def _axis_at(angle: float) -> Point:
    sin, cos = sincos(angle)
    return cos, sin


def _plus(start: Point, step: Point, times: float = 1.0) -> Point:
    return start[0] + step[0] * times, start[1] + step[1] * times


def _into(axis: Point, vector: Point) -> Point:
    """A vector's parts along an axis of length 1, and across it."""
    return vector[0] * axis[0] + vector[1] * axis[1], vector[1] * axis[0] - vector[0] * axis[1]


def _out_of(axis: Point, parts: Point) -> Point:
    """The inverse of `_into`."""
    return parts[0] * axis[0] - parts[1] * axis[1], parts[0] * axis[1] + parts[1] * axis[0]
