"""Cosmetic particles, which the vertex shader flies. Python only follows the emitter's path and logs the births."""

import math

from nodes.core.affine import IDENTITY, Affine, Area
from nodes.core.context import GameContext
from nodes.core.node import Node
from nodes.core.spatial import Rider, dismount, mount, moves_only_when_written
from nodes.core.state import world_transform
from nodes.particles.birth_log import BirthLog
from nodes.particles.burst import Burst, BurstOrigin
from nodes.particles.emitter_motion import velocity_of
from nodes.particles.emitter_settings import EmitterSettings
from reactor import ExactRandom, Phase, is_frozen, loop_of
from render import Floats
from render.particles_pool import MOMENT, ParticlePool

LONGEST_STEP = 0.11
"""An emitter that is moved in steps at most this many seconds apart is taken to glide from one to the next."""


class EmitterSampler:
    """The service that has each awake emitter sample its pose on every tick, after the tick's scripts have run."""

    def __init__(self, game: GameContext) -> None:
        self.awake: dict[GpuParticles, None] = {}
        self.due = math.inf
        self._loop = game.runtime.loop
        self._seeded_at, self._seeds = math.nan, 0
        self._loop.add_system(self, Phase.PARTICLES)

    def seed(self, game_seed: int) -> int:
        """A script can await a burst, so an emitter's seed must not depend on the emitters of earlier frames."""
        now = self._loop.now
        self._seeded_at, self._seeds = now, self._seeds + 1 if now == self._seeded_at else 0
        return ExactRandom(f"particles {game_seed} {now} {self._seeds}").getrandbits(64)

    def next_event(self, limit: float) -> float:
        return self.due

    def emit(self, now: float) -> None:
        ticks = self._loop.ticks
        for emitter in list(self.awake):
            emitter.update(now == ticks.count / ticks.rate)
        self.due = ticks.next_time if self.awake else math.inf


class GpuParticles(Rider):
    """The particles of a node without a collider.

    It samples the emitter's pose on ticks and for pictures. While only a write can move the emitter it sleeps, and as a
    rider it is woken by the writes, tweens and teleports of the nodes above.
    """

    def __init__(self, node: Node, pool: ParticlePool, settings: EmitterSettings, local: bool, prewarm: float) -> None:
        self._node, self._settings, self._local = node, settings, local
        self._sampler = node.game.services[EmitterSampler]
        self._log = BirthLog(pool, settings, self._sampler.seed(node.game.seed), node.time - prewarm, self._pose())
        self._began = self._seen = node.time  # `_seen` is the latest time at which the emitter had the log's pose
        self._resting, self._mounted = True, False
        self._bursts: dict[Burst, tuple[int, Floats]] = {}  # the first particle's number, and the times of death

    def start(self) -> None:
        if not self._local:
            mount(self, self._node)
            self._mounted = True
        self._log.pose = self._pose()
        self._wake(self._node.time)

    def stop(self) -> None:
        self._catch_up()
        self._sampler.awake.pop(self, None)
        dismount(self, self._node)
        self._mounted = False

    def configure(self, settings: EmitterSettings) -> None:
        self._settings = settings
        # A tween writes whenever the clock moves, which depends on the frames. Its values wait for `update` on a tick.
        if not loop_of(self._node).loop.moving:
            if self._node.time > self._began:  # what is set as it starts holds for the prewarming too
                self._catch_up()
            self._log.configure(settings)
            self._cut_bursts_short()
        self._wake(self._node.time)

    def launch(self, burst: Burst, origin: BurstOrigin) -> None:
        node, log = self._node, self._log
        self._catch_up()
        pose, velocity = log.pose, 0j
        if origin.point is not None:
            x, y = node.to_local(origin.point) if self._local else origin.point
            pose = pose._replace(x=x, y=y)
        if log.settings.inherit and not self._local:
            velocity = complex(*(origin.velocity or velocity_of(node)))
            if not velocity and origin.velocity is None:
                velocity = log.velocity
        self._bursts[burst] = log.born, (deaths := log.burst(burst.count, pose, velocity))
        burst.end_after(deaths.max(initial=log.time) - log.time)
        self._cut_bursts_short()
        self._wake(node.time)

    def forget(self, burst: Burst) -> None:
        self._bursts.pop(burst, None)

    def end_with_last(self, burst: Burst) -> None:
        """Have an empty burst end when the last particle has died."""
        self._catch_up()
        burst.end_after(self._log.last_death() - self._log.time)

    def clear(self) -> None:
        self._catch_up()
        self._log.clear()

    def areas(self, reach_of_image: float) -> list[Area] | None:
        self._sample()
        return self._log.areas(self._node.time, reach_of_image)

    def fill_pool(self) -> int:
        log, now = self._log, self._node.time
        self._sample()
        if self._resting and now > self._began and not log.is_made_until(now):
            log.advance_to(self._seen, log.pose)
        return log.fill_pool(now, ahead=self._resting)

    def state(self) -> object:
        return None

    def update(self, on_tick: bool) -> None:
        log = self._log
        self._sample()
        if log.settings is not self._settings:
            if not on_tick:
                return
            self._catch_up()
            log.configure(self._settings)
        if self._bursts and log.settings.stream_rate:
            if on_tick:
                self._catch_up()
                self._cut_bursts_short()
        elif not self._needs_pose() or (self._resting and moves_only_when_written(self._node)):
            del self._sampler.awake[self]

    def _needs_pose(self) -> bool:
        return not self._local and bool(self._log.settings.stream_rate or self._log.settings.inherit)

    def _pose(self) -> Affine:
        return IDENTITY if self._local else world_transform(self._node)

    def _sample(self) -> None:
        log, now = self._log, self._node.time
        is_asleep = self._mounted and self not in self._sampler.awake and self._needs_pose()
        if is_asleep or (pose := self._pose()) == log.pose:
            self._seen = now
            if not self._resting and now - log.time > LONGEST_STEP:
                self._resting, log.velocity = True, 0j
            return
        if now > self._began:
            if self._resting:
                log.advance_to(self._seen, log.pose)
            log.advance_to(now, pose)
            self._resting = False
        log.pose, self._seen = pose, now
        if log.settings.stream_rate:
            self._node.queue_repaint()

    def _catch_up(self) -> None:
        self._sample()
        self._log.advance_to(self._node.time, self._log.pose)

    def _wake(self, seen: float) -> None:
        """`seen` is the time until which the emitter has stood still, if this has been asleep."""
        if self not in self._sampler.awake and not is_frozen(self._node):
            self._seen = max(self._seen, seen)
            self._sampler.awake[self] = None
            self._sampler.due = loop_of(self._node).loop.now

    def _cut_bursts_short(self) -> None:
        """A burst that has lost particles to the limit may end sooner."""
        kept = self._log.first_kept
        for burst, (first, deaths) in list(self._bursts.items()):
            if first >= kept:
                break
            self._bursts[burst] = kept, (deaths := deaths[kept - first :])
            burst.end_after(deaths.max(initial=-math.inf) - self._node.time)

    def _carrier_moved_(self) -> None:
        if self._needs_pose():
            self._wake(self._node.time - 1 / loop_of(self._node).ticks.rate + MOMENT)

    def _carrier_course_changed_(self) -> None:
        if self._needs_pose():
            self._wake(self._node.time)

    def _carrier_will_teleport_(self) -> None:
        self._catch_up()

    def _carrier_teleported_(self) -> None:
        """No particles are strewn along the way."""
        self._log.advance_to(self._node.time, self._log.pose)
        self._log.pose, self._seen = self._pose(), self._node.time
        self._node.queue_repaint()
