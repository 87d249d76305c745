"""The births of cosmetic particles are logged as spans, and become records only when something needs them."""

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nodes.core.affine import Affine, Area
from nodes.particles.emitter_settings import BirthSchedule, EmitterSettings, magnitude
from render import Floats
from render.particles_pool import BASE, BIRTH, CENTRE, MOMENT, POSITION, SIZE, VELOCITY, VORTEX, ParticlePool

BOUNDS_SECONDS = 0.5
AHEAD = 256
"""A still emitter makes this many records at a time, before their births, since each batch has a fixed cost."""


class BirthSpan(NamedTuple):
    """Births at even steps, while the emitter went straight from one pose to another."""

    settings: EmitterSettings
    serial: int
    births: int
    first_birth: float
    step: float
    start: float
    end: float
    poses: tuple[Affine, Affine]
    velocity: complex

    def records(self, seed: int, skipped: int) -> Floats:
        records = self.settings.records(seed, self.serial + skipped, self.births - skipped, exact=False)
        records[:, BASE] = records[:, BIRTH] = births = self.first_birth + self.step * np.arange(skipped, self.births)
        before, after = self.poses
        pose = np.array(after)
        if before != after:
            share = (births - self.start) / (self.end - self.start)
            pose = np.array(before)[:, None] + (pose - before)[:, None] * share
            _keep_lengths(pose, before, after, share)
        points, (across, down, origin) = records.view(complex), pose[0::2] + 1j * pose[1::2]
        for column, plus in (
            (POSITION, origin),
            (CENTRE, origin),
            (VELOCITY, self.velocity * self.settings.inherit),
        ):
            points[:, column] = across * points[:, column].real + down * points[:, column].imag + plus
        records[:, SIZE] *= np.sqrt(abs(pose[0] * pose[3] - pose[1] * pose[2]))
        records[:, VORTEX] *= math.copysign(1, after.determinant)
        return records


def _keep_lengths(pose: Floats, before: Affine, after: Affine, share: Floats) -> None:
    """Have the axes swing from one pose to the other, where a straight blend would shrink them. A flip is sudden."""
    for at in 0, 2:
        old, new = complex(*before[at : at + 2]), complex(*after[at : at + 2])
        if old != new and old and new:
            flips = before.determinant * after.determinant < 0
            axis = old + 0 * share if flips else old * (new / old) ** share
            pose[at], pose[at + 1] = axis.real, axis.imag


@dataclass
class Bounds:
    """Where the particles of a short while were born, and how far they can get from there."""

    since: float
    until: float = -math.inf
    left: float = math.inf
    top: float = math.inf
    right: float = -math.inf
    bottom: float = -math.inf
    life: float = 0.0
    reach: float = 0.0
    acceleration: float = 0.0
    size: float = 0.0

    def include(self, span: BirthSpan) -> None:
        settings, life = span.settings, magnitude(span.settings.life)
        self.until, self.life = max(self.until, span.end + life), max(self.life, life)
        self.acceleration = max(self.acceleration, abs(settings.forces.acceleration))
        own = math.hypot(*settings.extent) / 2 + 2 * math.hypot(*settings.focus) + magnitude(settings.speed) * life
        more = abs(span.velocity * settings.inherit) * life + 1.5 * magnitude(settings.turbulence)
        for a, b, c, d, x, y in span.poses:
            self.left, self.right = min(self.left, x), max(self.right, x)
            self.top, self.bottom = min(self.top, y), max(self.bottom, y)
            scale = (math.hypot(a + d, b - c) + math.hypot(a - d, b + c)) / 2  # the most that the pose stretches
            self.reach, self.size = (
                max(self.reach, scale * own + more),
                max(self.size, scale * magnitude(settings.size)),
            )

    def area(self, reach_of_image: float) -> Area:
        room = self.reach + self.acceleration * self.life**2 / 2 + self.size * reach_of_image
        return self.left - room, self.top - room, self.right + room, self.bottom + room


class BirthLog:
    """The log of one emitter's births, in its node's time."""

    def __init__(self, pool: ParticlePool, settings: EmitterSettings, seed: int, time: float, pose: Affine) -> None:
        self.settings = settings
        self.time, self.pose = time, pose
        """The stream's births are logged up to this time, at which the emitter had this pose."""
        self.born = 0
        self.first_kept = 0
        """The particles before this number have been cleared, or have given way to the limit."""
        self.velocity = 0j
        self._pool = pool
        self._seed = seed
        self._schedule = BirthSchedule(time, 0.0, settings.stream_rate)
        self._spans: deque[tuple[float, BirthSpan]] = deque()  # each with the time until which it matters
        self._bounds: deque[Bounds] = deque()
        self._made = 0  # the records from this number on are provisional
        self._ahead = -math.inf, pose  # until when those hold, if the emitter keeps that pose

    def advance_to(self, time: float, pose: Affine) -> None:
        """Log the stream's births up to a time, with the emitter going straight to a pose."""
        if time > self.time:
            span = self._span_to(time, pose)
            self.velocity = span.velocity
            if span.births:
                self._append(span)
        self.time, self.pose = max(time, self.time), pose

    def configure(self, settings: EmitterSettings) -> None:
        """Change the settings, from `time` on."""
        old, self.settings, self._ahead = self.settings, settings, (-math.inf, self.pose)
        self._schedule = self._schedule.changed(self.time, settings.stream_rate)
        self.first_kept = max(self.first_kept, self.born - settings.limit)
        if settings.forces != old.forces and self._bounds:
            for bounds in self._bounds:
                bounds.acceleration = max(bounds.acceleration, abs(settings.forces.acceleration))
            self._spans.append((max(bounds.until for bounds in self._bounds), self._instant(0, self.pose, 0j)))
            self._prune()

    def burst(self, count: int, pose: Affine, velocity: complex) -> Floats:
        """Log a burst, and return the times at which its particles will die."""
        deaths = self.time + self.settings.lives(self._seed, self.born, count)
        if count:
            self._append(self._instant(count, pose, velocity))
        return deaths

    def clear(self) -> None:
        self.first_kept, self._ahead = self.born, (-math.inf, self.pose)
        self._spans.clear()
        self._bounds.clear()
        self._pool.clear()

    def areas(self, now: float, reach_of_image: float) -> list[Area]:
        """Rectangles that hold the living particles, and all that will be born while nothing changes."""
        recent = [bounds for bounds in self._bounds if bounds.until > now]
        if self.settings.stream_rate:
            recent.append(Bounds(now))
            recent[-1].include(self._instant(0, self.pose, 0j))
        return [bounds.area(reach_of_image) for bounds in recent]

    def is_made_until(self, now: float) -> bool:
        return now <= self._ahead[0] and self.pose == self._ahead[1]

    def fill_pool(self, now: float, *, ahead: bool = False) -> int:
        """Make the records of the living particles, and count them."""
        pool, schedule, now = self._pool, self._schedule, max(now, self.time)
        born = self.born + schedule.count_by(now) - schedule.count_by(self.time)
        first_kept = max(self.first_kept, born - self.settings.limit)
        if not self.is_made_until(now):
            until = now + min(AHEAD / schedule.rate, 60) if ahead and schedule.rate else now
            pool.truncate(self._made)
            for span in (*(span for _, span in self._spans), self._span_to(until, self.pose)):
                pool.change_forces(span.settings.forces, span.start)
                dead = (now - magnitude(span.settings.life) - span.first_birth) / span.step if span.step else 0
                skipped = max(0, first_kept - span.serial, math.floor(dead))
                if skipped < span.births:
                    pool.add(span.records(self._seed, skipped), span.serial + skipped, now)
            self._spans.clear()
            self._made, self._ahead = self.born, (until, self.pose)
        return pool.sweep(now, first_kept, born)

    def last_death(self) -> float:
        """The time at which the last of the logged particles dies."""
        self.fill_pool(self.time)
        return self._pool.last_death(self.time)

    def _span_to(self, time: float, pose: Affine) -> BirthSpan:
        schedule, seconds = self._schedule, time - self.time
        before = schedule.count_by(self.time)
        count = schedule.count_by(time) - before
        first, step = (schedule.time_of(before + 1), 1 / schedule.rate) if count else (time, 0.0)
        velocity = complex(pose.x - self.pose.x, pose.y - self.pose.y) / seconds if seconds > MOMENT else 0j
        return BirthSpan(self.settings, self.born, count, first, step, self.time, time, (self.pose, pose), velocity)

    def _instant(self, count: int, pose: Affine, velocity: complex) -> BirthSpan:
        return BirthSpan(self.settings, self.born, count, self.time, 0.0, self.time, self.time, (pose, pose), velocity)

    def _append(self, span: BirthSpan) -> None:
        self.born += span.births
        self.first_kept = max(self.first_kept, self.born - self.settings.limit)
        self._spans.append((span.end + magnitude(span.settings.life), span))
        if not self._bounds or span.end > self._bounds[-1].since + max(BOUNDS_SECONDS, self._bounds[-1].life / 8):
            self._bounds.append(Bounds(span.end))
        self._bounds[-1].include(span)
        self._ahead = -math.inf, self.pose
        self._prune()

    def _prune(self) -> None:
        while self._spans and self._spans[0][0] < self.time:
            self._spans.popleft()
        while self._bounds and self._bounds[0].until < self.time:
            self._bounds.popleft()
