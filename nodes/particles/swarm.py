"""Particles that collide. Each is a trigger in the physics world, which flies it and finds what it meets."""

import heapq
import math
from typing import TYPE_CHECKING

import numpy as np

from nodes.core.affine import Affine, Area
from nodes.core.queries import HIDDEN_LAYER
from nodes.core.state import world_transform
from nodes.particles.burst import Burst
from nodes.particles.collider import ParticleCollider
from nodes.particles.emitter import turned, velocity_of
from nodes.particles.grain import Grain
from nodes.particles.recipe import Cadence, Recipe
from physics import Circle, World
from reactor import loop_of
from render import Floats
from render.particles_pool import BASE, BIRTH, LIFE, MOMENT, POSITION, SIZE, VELOCITY, ParticlePool

if TYPE_CHECKING:
    from nodes.particles.node import Particles

STOCK = 32
"""Records are drawn this many at a time."""


class Swarm:
    """Its births and deaths are events of the loop, so frames have no bearing on it."""

    def __init__(self, node: "Particles", pool: ParticlePool, collider: ParticleCollider) -> None:
        self.node = node
        self.collider = collider
        self.shape = Circle(collider.radius)
        self.recipe = node._recipe_
        self.world: World | None = None
        """Its grains are in this one, unless it is frozen."""
        self.ends_at = math.inf
        self._pool = pool
        self._seed = node.game.random.getrandbits(64)
        self._cadence = Cadence(node.time, 0.0, self.recipe.flow)
        self._born = self._streamed = 0
        self._grains: dict[int, Grain] = {}
        self._deaths: list[tuple[float, int]] = []
        self._stock: list[Floats] = []
        self._left: dict[Burst, int] = {}
        self._outlasting: list[Burst] = []

    # For its node

    def start(self) -> None:
        self.world = world = self.node.scene.world
        world.layers.add(HIDDEN_LAYER)
        world.layers.set_collides(HIDDEN_LAYER, HIDDEN_LAYER, False)
        for grain in self._grains.values():
            grain.join()
        self._schedule()

    def stop(self) -> None:
        for grain in self._grains.values():
            grain.leave()
        self.world = None
        self._schedule()

    def follow(self, recipe: Recipe) -> None:
        old, self.recipe, self._stock = self.recipe, recipe, []
        self._cadence = self._cadence.changed(self.node.time, recipe.flow)
        if recipe.forces != old.forces:
            for grain in self._grains.values():
                grain.feel_forces()
        self._keep_to_limit()
        self._schedule()

    def launch(self, burst: Burst) -> None:
        pose = world_transform(self.node)
        if burst._at is not None:
            pose = pose._replace(x=burst._at[0], y=burst._at[1])
        self._left[burst] = count = min(burst.count, self.recipe.limit)
        self._bear(count, pose, burst)
        if not count:
            burst._last(0)
        self._schedule()

    def forget(self, burst: Burst) -> None:
        self._left.pop(burst, None)

    def outlast(self, burst: Burst) -> None:
        self._outlasting.append(burst)
        self._tell_if_empty()

    def clear(self) -> None:
        for grain in list(self._grains.values()):
            self.kill(grain)

    def areas(self, reach_of_image: float) -> list[Area] | None:
        """None stands for anywhere."""
        return None if self._grains else []

    def fill_pool(self) -> int:
        now, grains = self.node.time, self._grains.values()
        self._pool.take_back(0)
        if grains:
            records = np.array([grain.record for grain in grains])
            records[:, :BASE], records[:, BASE] = [grain.motion() for grain in grains], now
            self._pool.add(records, 0, now)
        return self._pool.sweep(now, 0, len(grains))

    def state(self) -> object:
        grains = [(serial, grain.motion(), float(grain.record[LIFE])) for serial, grain in self._grains.items()]
        return self._seed, self._born, self._cadence, self.recipe, grains

    # Births and deaths

    def kill(self, grain: Grain) -> None:
        if self._grains.pop(grain.serial, None) is None:
            return
        grain.end()
        if grain.burst in self._left:
            self._left[grain.burst] -= 1
            if not self._left[grain.burst]:
                grain.burst._last(0)
        self._tell_if_empty()

    def _tell_if_empty(self) -> None:
        while self._outlasting and not self._grains:
            self._outlasting.pop()._last(0)

    def _finish(self, reached_end: bool) -> None:
        """The time of a birth or a death has come."""
        now = max(self.node.time, self._next()) + MOMENT
        while self._deaths and self._deaths[0][0] <= now:
            if (grain := self._grains.get(heapq.heappop(self._deaths)[1])) is not None:
                self.kill(grain)
        if (due := self._cadence.count_by(now) - self._streamed) > 0:
            self._streamed += due
            self._bear(min(due, self.recipe.limit), world_transform(self.node), None)
        self._schedule()

    def _bear(self, count: int, pose: Affine, burst: Burst | None) -> None:
        recipe, now, drift = self.recipe, self.node.time, 0j
        if recipe.inherit:
            drift = recipe.inherit * (velocity_of(self.node) if burst is None or burst._drift is None else burst._drift)
        scale = math.sqrt(abs(pose.determinant))
        for _ in range(count):
            if not self._stock:
                self._stock = list(recipe.records(self._seed, self._born, STOCK)[::-1])
            record = self._stock.pop()
            points = record.view(complex).tolist()
            record[BIRTH], record[SIZE] = now, record[SIZE] * scale
            position = turned(pose, points[POSITION]) + complex(pose.x, pose.y)
            grain = Grain(self, self._born, record, burst, position, turned(pose, points[VELOCITY]) + drift)
            self._grains[self._born] = grain
            heapq.heappush(self._deaths, (now + float(record[LIFE]), self._born))
            self._born += 1
            grain.join()
        self._keep_to_limit()
        if len(self._deaths) > 2 * len(self._grains) + 64:
            self._deaths = sorted(entry for entry in self._deaths if entry[1] in self._grains)
        self.node.queue_repaint()

    def _keep_to_limit(self) -> None:
        while self._grains and (oldest := next(iter(self._grains))) < self._born - self.recipe.limit:
            self.kill(self._grains[oldest])

    def _next(self) -> float:
        cadence = self._cadence
        birth = cadence.since if cadence.phase >= self._streamed + 1 else cadence.time_of(self._streamed + 1)
        return min(birth, self._deaths[0][0] if self._deaths else math.inf)

    def _schedule(self) -> None:
        loop = loop_of(self.node)
        loop.endings.discard(self)
        if self.world is not None and (due := self._next()) != math.inf:
            self.ends_at = loop.ticks.snap(loop.now + max(due - self.node.time, 0.0))
            loop.endings.add(self)
