"""Particles that are only for looks. Births are noted as spans, and records are made of them when someone looks."""

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nodes.core.affine import Affine, Area
from nodes.particles.emitter import turned
from nodes.particles.recipe import Cadence, Recipe, greatest
from render import Floats
from render.particles_pool import BASE, BIRTH, CENTRE, MOMENT, POSITION, SIZE, VELOCITY, VORTEX, ParticlePool

PATCH_SECONDS = 0.5
AHEAD = 256
"""So many of a still emitter's records are made at a time, before their births, as each batch has a fixed cost."""


class Span(NamedTuple):
    """Births at even steps, while the emitter went straight from one pose to another."""

    recipe: Recipe
    serial: int
    births: int
    first_birth: float
    step: float
    start: float
    end: float
    poses: tuple[Affine, Affine]
    drift: complex
    """The emitter's velocity."""

    def records(self, seed: int, skipped: int) -> Floats:
        records = self.recipe.records(seed, self.serial + skipped, self.births - skipped)
        records[:, BASE] = records[:, BIRTH] = births = self.first_birth + self.step * np.arange(skipped, self.births)
        before, after = self.poses
        pose = np.array(after)
        if before != after:
            share = (births - self.start) / (self.end - self.start)
            pose = np.array(before)[:, None] + (pose - before)[:, None] * share
            _keep_lengths(pose, before, after, share)
        points, origin = records.view(complex), pose[4] + 1j * pose[5]
        for column, plus in (POSITION, origin), (CENTRE, origin), (VELOCITY, self.drift * self.recipe.inherit):
            points[:, column] = turned(pose, points[:, column]) + plus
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
class Patch:
    """Bounds on the particles of a short while: where they were born, and how far they can get from there."""

    since: float
    until: float = -math.inf
    left: float = math.inf
    top: float = math.inf
    right: float = -math.inf
    bottom: float = -math.inf
    life: float = 0.0
    reach: float = 0.0
    push: float = 0.0
    size: float = 0.0

    def hold(self, span: Span) -> None:
        recipe, life = span.recipe, greatest(span.recipe.life)
        self.until, self.life = max(self.until, span.end + life), max(self.life, life)
        self.push = max(self.push, abs(recipe.forces.push))
        own = math.hypot(*recipe.extent) / 2 + 2 * math.hypot(*recipe.focus) + greatest(recipe.speed) * life
        more = abs(span.drift * recipe.inherit) * life + 1.5 * greatest(recipe.turbulence)
        for a, b, c, d, x, y in span.poses:
            self.left, self.right = min(self.left, x), max(self.right, x)
            self.top, self.bottom = min(self.top, y), max(self.bottom, y)
            scale = (math.hypot(a + d, b - c) + math.hypot(a - d, b + c)) / 2  # the most that it stretches
            self.reach, self.size = max(self.reach, scale * own + more), max(self.size, scale * greatest(recipe.size))

    def area(self, reach_of_image: float) -> Area:
        room = self.reach + self.push * self.life**2 / 2 + self.size * reach_of_image
        return self.left - room, self.top - room, self.right + room, self.bottom + room


class Spray:
    """The log of one emitter's births, in its node's time."""

    def __init__(self, pool: ParticlePool, recipe: Recipe, seed: int, time: float, pose: Affine) -> None:
        self.recipe = recipe
        self.time, self.pose = time, pose
        """The stream's births are noted up to this time, when the emitter was there."""
        self.born = 0
        self.first_kept = 0
        """Those before this number have been cleared, or have given way to the limit."""
        self.drift = 0j
        self._pool = pool
        self._seed = seed
        self._cadence = Cadence(time, 0.0, recipe.flow)
        self._log: deque[tuple[float, Span]] = deque()  # each with the time until which it matters
        self._patches: deque[Patch] = deque()
        self._made = 0  # the records from this number on are provisional
        self._ahead = -math.inf, pose  # until when those will do, if the emitter stays there

    def flow_to(self, time: float, pose: Affine) -> None:
        """Note the stream's births up to a time, with the emitter going straight to a pose."""
        if time > self.time:
            span = self._span_to(time, pose)
            self.drift = span.drift
            if span.births:
                self._note(span)
        self.time, self.pose = max(time, self.time), pose

    def follow(self, recipe: Recipe) -> None:
        """Change the settings, from `time` on."""
        old, self.recipe, self._ahead = self.recipe, recipe, (-math.inf, self.pose)
        self._cadence = self._cadence.changed(self.time, recipe.flow)
        self.first_kept = max(self.first_kept, self.born - recipe.limit)
        if recipe.forces != old.forces and self._patches:
            for patch in self._patches:
                patch.push = max(patch.push, abs(recipe.forces.push))
            self._log.append((max(patch.until for patch in self._patches), self._instant(0, self.pose, 0j)))
            self._prune()

    def burst(self, count: int, pose: Affine, drift: complex) -> Floats:
        """Return the times at which they will die."""
        deaths = self.time + self.recipe.lives(self._seed, self.born, count)
        if count:
            self._note(self._instant(count, pose, drift))
        return deaths

    def clear(self) -> None:
        self.first_kept, self._ahead = self.born, (-math.inf, self.pose)
        self._log.clear()
        self._patches.clear()
        self._pool.clear()

    def areas(self, now: float, reach_of_image: float) -> list[Area]:
        """Rectangles that hold all that are alive, and all that will be while nothing changes."""
        patches = [patch for patch in self._patches if patch.until > now]
        if self.recipe.flow:
            patches.append(Patch(now))
            patches[-1].hold(self._instant(0, self.pose, 0j))
        return [patch.area(reach_of_image) for patch in patches]

    def is_made_until(self, now: float) -> bool:
        return now <= self._ahead[0] and self.pose == self._ahead[1]

    def fill_pool(self, now: float, *, ahead: bool = False) -> int:
        """Make the records of all that are alive, and count them."""
        pool, cadence, now = self._pool, self._cadence, max(now, self.time)
        born = self.born + cadence.count_by(now) - cadence.count_by(self.time)
        first_kept = max(self.first_kept, born - self.recipe.limit)
        if not self.is_made_until(now):
            until = now + min(AHEAD / cadence.rate, 60) if ahead and cadence.rate else now
            pool.take_back(self._made)
            for span in (*(span for _, span in self._log), self._span_to(until, self.pose)):
                pool.change_forces(span.recipe.forces, span.start)
                dead = (now - greatest(span.recipe.life) - span.first_birth) / span.step if span.step else 0
                skipped = max(0, first_kept - span.serial, math.floor(dead))
                if skipped < span.births:
                    pool.add(span.records(self._seed, skipped), span.serial + skipped, now)
            self._log.clear()
            self._made, self._ahead = self.born, (until, self.pose)
        return pool.sweep(now, first_kept, born)

    def last_death(self) -> float:
        """Of those that have been noted."""
        self.fill_pool(self.time)
        return self._pool.last_death(self.time)

    def _span_to(self, time: float, pose: Affine) -> Span:
        cadence, seconds = self._cadence, time - self.time
        before = cadence.count_by(self.time)
        count = cadence.count_by(time) - before
        first, step = (cadence.time_of(before + 1), 1 / cadence.rate) if count else (time, 0.0)
        drift = complex(pose.x - self.pose.x, pose.y - self.pose.y) / seconds if seconds > MOMENT else 0j
        return Span(self.recipe, self.born, count, first, step, self.time, time, (self.pose, pose), drift)

    def _instant(self, count: int, pose: Affine, drift: complex) -> Span:
        return Span(self.recipe, self.born, count, self.time, 0.0, self.time, self.time, (pose, pose), drift)

    def _note(self, span: Span) -> None:
        self.born += span.births
        self.first_kept = max(self.first_kept, self.born - self.recipe.limit)
        self._log.append((span.end + greatest(span.recipe.life), span))
        if not self._patches or span.end > self._patches[-1].since + max(PATCH_SECONDS, self._patches[-1].life / 8):
            self._patches.append(Patch(span.end))
        self._patches[-1].hold(span)
        self._ahead = -math.inf, self.pose
        self._prune()

    def _prune(self) -> None:
        while self._log and self._log[0][0] < self.time:
            self._log.popleft()
        while self._patches and self._patches[0].until < self.time:
            self._patches.popleft()
