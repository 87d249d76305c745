"""Particles that collide. Each is a trigger in the physics world, which flies it and finds what it meets."""

import heapq
import math
from collections.abc import Callable

import numpy as np

from nodes.bodies.contact import Contact
from nodes.core.affine import Affine, Area, Point
from nodes.core.node import Node
from nodes.core.queries import HIDDEN_LAYER
from nodes.core.state import world_transform
from nodes.core.time_scale import pace_of
from nodes.particles.burst import Burst, BurstOrigin
from nodes.particles.collider import ParticleCollider
from nodes.particles.emitter_motion import velocity_of
from nodes.particles.emitter_settings import BirthSchedule, EmitterSettings
from nodes.particles.particle import Particle
from physics import Circle, World
from reactor import clock_of
from render import Floats
from render.particles_pool import BASE, BIRTH, LIFE, MOMENT, SIZE, ParticlePool

RECORD_BATCH = 32
"""Records are made this many at a time."""


class CollidingParticles:
    """The particles of a node with a collider. Births and deaths are events of the loop, so no frame bears on them."""

    def __init__(
        self,
        node: Node,
        pool: ParticlePool,
        settings: EmitterSettings,
        collider: ParticleCollider,
        report_hit: Callable[[Contact], None],
    ) -> None:
        self.node, self.settings, self.collider, self.report_hit = node, settings, collider, report_hit
        self.shape = Circle(collider.radius)
        self.world: World | None = None
        """The world that the particles are in, or None while the node's time stands still."""
        self.ends_at, self._clock = math.inf, clock_of(node)
        self.pace = 1.0
        """The node's seconds to one of the world's, as of the time that the particles entered it."""
        self._pool = pool
        self._seed = node.game.random.getrandbits(64)
        self._schedule = BirthSchedule(node.time, 0.0, self.settings.stream_rate)
        self._born = self._streamed = 0
        self._particles: dict[int, Particle] = {}
        self._deaths: list[tuple[float, int]] = []
        self._spare_records: list[Floats] = []
        self._alive_in: dict[Burst, int] = {}
        self._waiting_for_all: list[Burst] = []

    def start(self) -> None:
        self.pace = pace_of(self.node)
        if not self.pace:
            return
        self.world = world = self.node.scene.world
        world.layers.add(HIDDEN_LAYER)
        world.layers.set_collides(HIDDEN_LAYER, HIDDEN_LAYER, False)
        for particle in self._particles.values():
            particle.enter_world()
        self.set_timer()

    def stop(self) -> None:
        for particle in self._particles.values():
            particle.leave_world()
        self.world = None
        self.set_timer()

    def configure(self, settings: EmitterSettings) -> None:
        old, self.settings, self._spare_records = self.settings, settings, []
        self._schedule = self._schedule.changed(self.node.time, settings.stream_rate)
        if settings.forces != old.forces:
            for particle in self._particles.values():
                particle.apply_forces()
        self._keep_to_limit()
        self.set_timer()

    def launch(self, burst: Burst, origin: BurstOrigin) -> None:
        pose = world_transform(self.node)
        if origin.point is not None:
            pose = pose._replace(x=origin.point[0], y=origin.point[1])
        self._alive_in[burst] = count = min(burst.count, self.settings.limit)
        self._spawn(count, pose, burst, origin.velocity)
        if not count:
            burst.end_after(0)
        self.set_timer()

    def forget(self, burst: Burst) -> None:
        self._alive_in.pop(burst, None)

    def end_with_last(self, burst: Burst) -> None:
        self._waiting_for_all.append(burst)
        self._end_waits_if_empty()

    def clear(self) -> None:
        for particle in list(self._particles.values()):
            self.kill(particle)

    def areas(self, reach_of_image: float) -> list[Area] | None:
        """Rectangles that hold all particles, or None if they may be anywhere."""
        return None if self._particles else []

    def fill_pool(self) -> int:
        now, particles = self.node.time, self._particles.values()
        self._pool.truncate(0)
        if particles:
            records = np.array([particle.record for particle in particles])
            records[:, :BASE], records[:, BASE] = [particle.motion() for particle in particles], now
            self._pool.add(records, 0, now)
        return self._pool.sweep(now, 0, len(particles))

    def state(self) -> object:
        particles = [
            (serial, particle.motion(), float(particle.record[LIFE])) for serial, particle in self._particles.items()
        ]
        return self._seed, self._born, tuple(self._schedule), tuple(self.settings), particles

    def kill(self, particle: Particle) -> None:
        if self._particles.pop(particle.serial, None) is None:
            return
        particle.end()
        if particle.burst in self._alive_in:
            self._alive_in[particle.burst] -= 1
            if not self._alive_in[particle.burst]:
                particle.burst.end_after(0)
        self._end_waits_if_empty()

    def _end_waits_if_empty(self) -> None:
        while self._waiting_for_all and not self._particles:
            self._waiting_for_all.pop().end_after(0)

    def _finish(self, reached_end: bool) -> None:
        """The loop calls this at `ends_at`, when a birth or a death is due."""
        now = max(self.node.time, self._next_event()) + MOMENT
        while self._deaths and self._deaths[0][0] <= now:
            if (particle := self._particles.get(heapq.heappop(self._deaths)[1])) is not None:
                self.kill(particle)
        if (due := self._schedule.count_by(now) - self._streamed) > 0:
            self._streamed += due
            self._spawn(min(due, self.settings.limit), world_transform(self.node))
        self.set_timer()

    def _spawn(self, count: int, pose: Affine, burst: Burst | None = None, velocity: Point | None = None) -> None:
        settings, now = self.settings, self.node.time
        across, down = (velocity or velocity_of(self.node)) if settings.inherit else (0.0, 0.0)
        launch = Affine(*pose[:4], settings.inherit * across, settings.inherit * down)
        scale = math.sqrt(abs(pose.determinant))
        for _ in range(count):
            if not self._spare_records:
                self._spare_records = list(settings.records(self._seed, self._born, RECORD_BATCH, exact=True)[::-1])
            record = self._spare_records.pop()
            x, y, speed_x, speed_y = record[:BASE].tolist()
            record[BIRTH], record[SIZE] = now, record[SIZE] * scale
            particle = Particle(self, self._born, record, burst, pose.point((x, y)), launch.point((speed_x, speed_y)))
            self._particles[self._born] = particle
            heapq.heappush(self._deaths, (now + float(record[LIFE]), self._born))
            self._born += 1
            particle.enter_world()
        self._keep_to_limit()
        if len(self._deaths) > 2 * len(self._particles) + 64:
            self._deaths = sorted(entry for entry in self._deaths if entry[1] in self._particles)
        self.node.queue_repaint()

    def _keep_to_limit(self) -> None:
        while self._particles and (oldest := next(iter(self._particles))) < self._born - self.settings.limit:
            self.kill(self._particles[oldest])

    def _next_event(self) -> float:
        schedule = self._schedule
        birth = schedule.since if schedule.phase >= self._streamed + 1 else schedule.time_of(self._streamed + 1)
        return min(birth, self._deaths[0][0] if self._deaths else math.inf)

    def set_timer(self) -> None:
        self._clock.endings.discard(self)
        self._clock = clock = clock_of(self.node)
        if self.world is not None and (due := self._next_event()) != math.inf:
            self.ends_at = clock.ticks.snap(clock.now + max(due - self.node.time, 0.0))
            clock.endings.add(self)
