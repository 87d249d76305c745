"""Following a cosmetic emitter's path, for its spray."""

import math
from typing import TYPE_CHECKING, Any

from nodes.core.affine import IDENTITY, Affine, Area
from nodes.core.lifecycle import lineage
from nodes.core.state import world_transform
from nodes.particles.burst import Burst
from nodes.particles.emitter import moves_only_when_written, velocity_of
from nodes.particles.recipe import Recipe
from nodes.particles.sampler import ParticleSampler
from nodes.particles.spray import Spray
from reactor import is_frozen, loop_of
from render import Floats
from render.particles_pool import MOMENT, ParticlePool

if TYPE_CHECKING:
    from nodes.particles.node import Particles

PATIENCE = 0.11
"""An emitter that is moved in steps at most this many seconds apart is taken to glide from one to the next."""


class Tracker:
    """It samples the pose on ticks and for pictures, and sleeps while nothing can move the emitter unannounced.

    It rides on the nodes above as a carried body does, to hear of their writes, tweens and teleports.
    """

    _free_ = False

    def __init__(self, node: "Particles", pool: ParticlePool, prewarm: float) -> None:
        self._node = node
        self._rounds = node.game.services[ParticleSampler]
        seed = self._rounds.seed(node.game.seed)
        self._spray = Spray(pool, node._recipe_, seed, node.time - prewarm, self._pose())
        self._began = self._seen = node.time  # the latest time at which it is known to have had the spray's pose
        self._resting = True
        self._bursts: dict[Burst, tuple[int, Floats]] = {}  # with the first one's number, and the times of death
        self._carriers: list[Any] = []

    # For its node

    def start(self) -> None:
        node = self._node
        if not node._local_:
            self._carriers = list(lineage(node))
            for carrier in self._carriers:
                carrier._riders_[self] = carrier._direct_ = None
        self._spray.pose = self._pose()
        self._wake(node.time)

    def stop(self) -> None:
        self._catch_up()
        self._rounds.trackers.pop(self, None)
        while self._carriers:
            del self._carriers.pop()._riders_[self]

    def follow(self, recipe: Recipe) -> None:
        # A tween writes whenever the clock moves, which is too often, and depends on the frames. Ticks will do.
        if not loop_of(self._node).moving:
            if self._node.time > self._began:  # what is set as it starts holds for the prewarming too
                self._catch_up()
            self._spray.follow(recipe)
            self._cut_bursts_short()
        self._wake(self._node.time)

    def launch(self, burst: Burst) -> None:
        node, spray = self._node, self._spray
        self._catch_up()
        pose, drift = spray.pose, 0j
        if burst._at is not None:
            x, y = node.to_local(burst._at) if node._local_ else burst._at
            pose = pose._replace(x=x, y=y)
        if spray.recipe.inherit and not node._local_:
            drift = (velocity_of(node) or spray.drift) if burst._drift is None else burst._drift
        self._bursts[burst] = spray.born, (deaths := spray.burst(burst.count, pose, drift))
        burst._last(deaths.max(initial=spray.time) - spray.time)
        self._cut_bursts_short()
        self._wake(node.time)

    def forget(self, burst: Burst) -> None:
        self._bursts.pop(burst, None)

    def outlast(self, burst: Burst) -> None:
        """Have an empty burst end when all have died."""
        self._catch_up()
        burst._last(self._spray.last_death() - self._spray.time)

    def clear(self) -> None:
        self._catch_up()
        self._spray.clear()

    def areas(self, reach_of_image: float) -> list[Area] | None:
        self._sample()
        return self._spray.areas(self._node.time, reach_of_image)

    def fill_pool(self) -> int:
        spray, now = self._spray, self._node.time
        self._sample()
        if self._resting and now > self._began and not spray.is_made_until(now):
            spray.flow_to(self._seen, spray.pose)
        return spray.fill_pool(now, ahead=self._resting)

    def state(self) -> object:
        return None

    # Sampling

    def on_round(self, on_tick: bool) -> None:
        node, spray = self._node, self._spray
        self._sample()
        if spray.recipe is not node._recipe_:
            if not on_tick:
                return
            self._catch_up()
            spray.follow(node._recipe_)
        if self._bursts and spray.recipe.flow:
            if on_tick:
                self._catch_up()
                self._cut_bursts_short()
        elif not self._cares() or (self._resting and moves_only_when_written(node)):
            del self._rounds.trackers[self]

    def _cares(self) -> bool:
        return not self._node._local_ and bool(self._spray.recipe.flow or self._spray.recipe.inherit)

    def _pose(self) -> Affine:
        return IDENTITY if self._node._local_ else world_transform(self._node)

    def _sample(self) -> None:
        spray, now = self._spray, self._node.time
        is_asleep = self._carriers and self not in self._rounds.trackers and self._cares()
        if is_asleep or (pose := self._pose()) == spray.pose:
            self._seen = now
            if not self._resting and now - spray.time > PATIENCE:
                self._resting, spray.drift = True, 0j
            return
        if now > self._began:
            if self._resting:
                spray.flow_to(self._seen, spray.pose)
            spray.flow_to(now, pose)
            self._resting = False
        spray.pose, self._seen = pose, now
        if spray.recipe.flow:
            self._node.queue_repaint()

    def _catch_up(self) -> None:
        self._sample()
        self._spray.flow_to(self._node.time, self._spray.pose)

    def _wake(self, seen: float) -> None:
        """`seen` is the time until which it has stood still, if it has been asleep."""
        if self not in self._rounds.trackers and not is_frozen(self._node):
            self._seen = max(self._seen, seen)
            self._rounds.trackers[self] = None
            self._rounds.due = loop_of(self._node).now

    def _cut_bursts_short(self) -> None:
        """Those that have lost particles to the limit may end sooner."""
        kept = self._spray.first_kept
        for burst, (first, deaths) in list(self._bursts.items()):
            if first >= kept:
                break
            self._bursts[burst] = kept, (deaths := deaths[kept - first :])
            burst._last(deaths.max(initial=-math.inf) - self._node.time)

    # As a rider

    def _carrier_moved_(self) -> None:
        if self._cares():
            self._wake(self._node.time - 1 / loop_of(self._node).ticks.rate + MOMENT)

    def _carrier_course_changed_(self) -> None:
        if self._cares():
            self._wake(self._node.time)

    def _carrier_will_teleport_(self) -> None:
        self._catch_up()

    def _carrier_teleported_(self) -> None:
        """No particles are strewn along the way."""
        self._spray.flow_to(self._node.time, self._spray.pose)
        self._spray.pose, self._seen = self._pose(), self._node.time
        self._node.queue_repaint()
