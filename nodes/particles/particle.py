"""One colliding particle."""

import cmath
import math
from typing import TYPE_CHECKING

import physics
from nodes.bodies.body import Body, pose_of
from nodes.bodies.contact import Contact
from nodes.bodies.nodeless import NodelessTrigger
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
        position: complex,
        velocity: complex,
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
            return self.body.position + self.body.velocity
        position, velocity = self._position, self._velocity
        if self._host is not None:
            origin, turn = _frame_of(self._host)
            position, velocity = origin + position * turn, velocity * turn
        return position.real, position.imag, velocity.real, velocity.imag

    def enter_world(self) -> None:
        if (world := self._system.world) is not None and self._host is None:
            self.body = world.add(
                self._system.shape,
                position=_pair(self._position),
                velocity=_pair(self._velocity),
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
            self._position, self._velocity, self.body = complex(*body.position), complex(*body.velocity), None
            if not body.removed and self._system.world is not None:
                self._system.world.remove(body)

    def end(self) -> None:
        self.leave_world()
        if self._host_destroyed is not None:
            self._host_destroyed.disconnect()

    def apply_forces(self) -> None:
        if self.body is not None:
            acceleration, self.body.damping = self._system.settings.forces
            self.body.force = _pair(acceleration)

    def evicted(self) -> None:
        self._system.kill(self)

    def meet(self, other: Body, solid: physics.Body, point: tuple[float, float], normal: complex) -> None:
        system, collider, body = self._system, self._system.collider, self.body
        assert body is not None
        passes = solid.layer in collider.through
        if not (passes or collider.layers is None or solid.layer in collider.layers):
            return
        if (solid.trigger and not collider.triggers) or other in self._passed or other in lineage(system.node):
            return
        passes = passes or solid.trigger
        if not passes and solid.one_way is not None:
            side = complex(*solid.one_way) * cmath.rect(1, solid.rotation)
            if (normal / side).real < ONE_WAY_COSINE:
                return
        surface = 0j if solid.frozen else complex(*solid.velocity_at(point))
        relative = complex(*body.velocity) - surface
        if passes:
            self._passed += (other,)
        elif collider.response == "bounce":
            self._bounce(other, solid, normal, relative, surface)
        elif collider.response == "stick":
            self._stick(other)
        else:
            system.kill(self)
        system.report_hit(Contact(other, Vector(*point), Vector(*_pair(normal)), Vector(*_pair(relative))))

    def _bounce(self, other: Body, solid: physics.Body, normal: complex, relative: complex, surface: complex) -> None:
        system, body, world = self._system, self.body, self._system.world
        assert body is not None and world is not None
        if world.time - self._bouncing_since > 1e-3:
            self._bounces, self._bouncing_since = 0, world.time
        self._bounces += 1
        slowest, here = SLOWEST_HOP * world.unit, complex(*body.position)
        out, along = _pair(relative / normal)
        out, along = max(out, -out * system.collider.restitution), along * (1 - system.collider.friction)
        if (system.settings.forces.acceleration / normal).real < 0 and out < slowest:
            if abs(along) < slowest:
                self._stick(other)
                return
            out = slowest
        # In a corner between two parts of one body, the only way out is the way that it came.
        back = -relative / abs(relative) if relative else normal
        retreat = back * abs(relative) * system.collider.restitution
        for way, velocity in (normal, complex(out, along) * normal), (back, retreat):
            body.position = _pair(here + way * CLEARANCE * world.unit)
            if solid not in body.touching() and self._bounces <= MOST_BOUNCES:
                body.velocity = _pair(surface + velocity)
                return
        system.kill(self)  # it is inside the body

    def _stick(self, host: Body) -> None:
        self.leave_world()
        origin, turn = _frame_of(host)
        self._host, self._position, self._velocity = host, (self._position - origin) / turn, self._velocity / turn
        self._host_destroyed = host.destroyed.connect(self.evicted, owner=self._system.node)


def _frame_of(body: Body) -> tuple[complex, complex]:
    x, y, angle = pose_of(body)
    return complex(x, y), cmath.rect(1, angle)


def _pair(point: complex) -> tuple[float, float]:
    return point.real, point.imag
