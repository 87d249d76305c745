"""The node that emits particles."""

import math
from collections.abc import Sequence
from typing import Any, Literal, Unpack, cast

import numpy as np

from nodes.bodies.contact import Contact
from nodes.core.affine import Affine, Area
from nodes.core.checks import flag, instance_of, one_of, optional, positive
from nodes.core.colors import Color
from nodes.core.draw_list import DrawList
from nodes.core.draw_options import checked_filter
from nodes.core.lifecycle import lineage
from nodes.core.node import Node, NodeOptions
from nodes.core.setting import Fixed
from nodes.drawing.layers import Layer, Overlay
from nodes.drawing.target import RenderTarget
from nodes.particles import settings
from nodes.particles.burst import Burst
from nodes.particles.collider import MOST_COLLIDING, ParticleCollider, check_can_collide
from nodes.particles.emitter import velocity_of
from nodes.particles.frames import Frames
from nodes.particles.recipe import EmitterShape, Range, Recipe
from nodes.particles.settings import Ingredient, Look, OverLife, ParticleOptions, ranged
from nodes.particles.swarm import Swarm
from nodes.particles.tracker import Tracker
from physics import World
from reactor import AssetPath, Pair, Signal, Vector, current_runtime, is_destroyed, not_negative, number, pair
from render import FILTERS, Filter, Floats, Image, Sheet
from render.particles import ParticleBatch, ParticleLooks
from render.particles_pool import ParticlePool

WATCH_SECONDS = 0.25
"""Once it has been found to be in view, it is taken to be so for this long."""


class Particles(Node):
    """Emits `rate` particles a second, and more with `burst`. A setting that is a `Range` varies between particles.

    `frames` cuts the image as for a sprite, or names a tag of an Aseprite sheet.
    In "world" `space` particles stay behind as it moves, and in "local" they
    go with it. With `prewarm` it starts as if it had run for so many seconds. Without a `collider` it is cosmetic.
    """

    image = Fixed[Any]()
    frames = Fixed[Any]()
    space = Fixed[Any]()
    prewarm = Fixed[Any]()
    collider = Fixed[Any]()

    hit = Signal[Contact]()
    """A colliding particle has met a body. The normal points out of that body."""

    rate = Ingredient[float](settings.birth_rate)
    emitting = Ingredient[bool](flag)
    limit = Ingredient[int](settings.head_count)
    """A particle gives way when this many more have been born."""
    shape = Ingredient[EmitterShape](settings.emitter_shape)
    extent = Ingredient[Vector](settings.extent)
    """The shape's full width and height. A line is the diagonal of that box."""
    life = Ingredient[Range](ranged(positive))
    speed = Ingredient[Range](ranged(number))
    angle = Ingredient[Range](ranged(number))
    """The direction of flight: from the node's x axis or, if `outward`, from straight out of the shape."""
    outward = Ingredient[bool](flag)
    inherit = Ingredient[float](number)
    """The share of the emitter's velocity that a particle gets."""
    size = Ingredient[Range](ranged(not_negative))
    """The width, in pixels. The default is the image's own, or 8."""
    turn = Ingredient[Range](ranged(number))
    """The image's rotation at birth."""
    spin = Ingredient[Range](ranged(number))
    gravity = Ingredient[Vector](pair)
    drag = Ingredient[float](not_negative)
    """Per second: the velocity nears that of the `wind` as exp(-drag t)."""
    wind = Ingredient[Vector](pair)
    focus = Ingredient[Vector](pair)
    """The centre of `attraction` and `vortex`, in the node's own coordinates."""
    attraction = Ingredient[Range](ranged(not_negative))
    """Per second: the distance from the focus shrinks as exp(-attraction t)."""
    vortex = Ingredient[Range](ranged(number))
    """Radians a second, round the focus."""
    turbulence = Ingredient[Range](ranged(not_negative))
    """The pixels by which a particle may wander off its path, along each axis."""

    colors = Look[OverLife[Color] | Color](settings.color_ramp, (1, 1, 1))
    opacities = Look[OverLife[float] | float](settings.opacity_ramp, (1, 1, 0))
    scales = Look[OverLife[float] | float](settings.scale_ramp, 1)
    palette = Look[Sequence[Color]](settings.color_choices, ((1, 1, 1),))
    """Each particle is tinted with one of these."""
    play_frames = Look[bool](flag, False)
    """Whether a particle shows all frames in the course of its life, and not one at random."""
    face_velocity = Look[bool](flag, False)
    filter = Look[Filter](lambda filter, _: checked_filter(filter, mipmaps=False), "linear")

    _is_drawn_ = True
    _options_ = ParticleOptions.__optional_keys__
    _flock_: Tracker | Swarm | None = None
    _looks_: ParticleLooks | None = None
    _last_wait_: Burst | None = None
    _running_ = False
    _watched_until_ = -math.inf

    _reserved_ = "count time"

    def __init__(
        self,
        image: AssetPath | Image | Sheet | None = None,
        *,
        frames: int | tuple[int, int] | str = 1,
        space: Literal["world", "local"] = "world",
        prewarm: float = 0,
        collider: ParticleCollider | None = None,
        **options: Unpack[ParticleOptions],
    ) -> None:
        self._local_ = one_of(("world", "local"))(space, "space") == "local"
        self._prewarm_: float = not_negative(prewarm, "prewarm")
        self._collider_: ParticleCollider | None = optional(instance_of(ParticleCollider))(collider, "collider")
        if collider is not None and (self._local_ or prewarm or options.get("cosmetic")):
            raise ValueError("colliding particles are part of the game: they cannot be local, prewarmed or cosmetic")
        self._frames_ = Frames(image, frames)
        self._sized_ = image is None
        self._recipe_ = Recipe(angle=0.0) if options.get("outward") else Recipe()
        if collider is not None:
            self._recipe_ = self._recipe_._replace(limit=MOST_COLLIDING)
        self._bursts_: dict[Burst, None] = {}
        self._unlaunched_: list[Burst] = []
        self._pool_ = ParticlePool()
        self._batch_ = ParticleBatch(self._pool_, self._local_)
        options.setdefault("cosmetic", collider is None)
        super().__init__(**cast(NodeOptions, options))
        if current_runtime() is not None:
            self._present_looks_()

    def burst(self, count: int, *, at: Pair | None = None) -> Burst:
        """Emit so many at once, from where it is or from a point of the world. Await it for the last one's death."""
        return self._queue_(Burst(self, settings.head_count(count, "count"), optional(pair)(at, "at")))

    def explode(self, source: Node, count: int) -> Burst:
        """Join the scene where `source` is, burst, and be destroyed with the last particle. It outlives `source`."""
        if not isinstance(source, Node):
            raise TypeError(f"explode takes the node that explodes and a count, as in explode(self, 50): {source!r}")
        count, scene, above = settings.head_count(count, "count"), source.scene, list(lineage(source))
        stage = next(
            (node for node in above if isinstance(node, Layer | Overlay | RenderTarget) and not is_destroyed(node)),
            scene,
        )
        self.position = stage.to_local(source.to_world(self.position))
        self.z += sum(node.z for node in above[: above.index(stage)])
        stage.add(self)
        burst = Burst(self, count, None)
        burst._drift = velocity_of(source)
        self._queue_(burst)
        Particles.finish(self)
        return burst

    def finish(self) -> None:
        """Stop the stream, and be destroyed when the last particle has died."""
        self.emitting = False
        if self._last_wait_ is None:
            self._last_wait_ = Burst(self, 0, None)
            self._queue_(self._last_wait_)

    def clear(self) -> None:
        """Remove all its particles. A stream goes on."""
        if self._flock_ is not None:
            self._flock_.clear()
        self.queue_repaint()
        for burst in sorted(self._bursts_, key=lambda burst: burst is self._last_wait_):
            burst.stop()

    @property
    def count(self) -> int:
        """How many are alive."""
        return 0 if self._flock_ is None or self._gone_ else self._flock_.fill_pool()

    @property
    def positions(self) -> Floats:
        """A new array with x and y of each that is alive, oldest first, in its `space`."""
        points = self._pool_.positions(self.time) if self.count else np.zeros(0, complex)
        return np.column_stack([points.real, points.imag])

    def _follow_(self, recipe: Recipe, name: str) -> None:
        if self._collider_ is not None:
            check_can_collide(recipe)
        self._sized_ = self._sized_ or name == "size"
        if recipe != self._recipe_:
            self._recipe_ = recipe
            if self._flock_ is not None and not self._gone_:
                self._flock_.follow(recipe)
                self.queue_repaint()

    def _queue_(self, burst: Burst) -> Burst:
        if not self._gone_:
            self._bursts_[burst] = None
            self._unlaunched_.append(burst)
            self._launch_()
        return burst

    def _launch_(self) -> None:
        while self._running_ and self._flock_ is not None and self._unlaunched_:
            burst = self._unlaunched_.pop(0)
            (self._flock_.outlast if burst is self._last_wait_ else self._flock_.launch)(burst)
            self.queue_repaint()

    def _burst_ended_(self, burst: Burst) -> None:
        self._bursts_.pop(burst, None)
        if burst in self._unlaunched_:
            self._unlaunched_.remove(burst)
        if self._flock_ is not None:
            self._flock_.forget(burst)
        if self._last_wait_ is not None and not self._bursts_:
            self.destroy()

    # Its life in the tree

    def _check_entry_(self, world: World) -> None:
        self._present_looks_()
        if (collider := self._collider_) is not None:
            for layer in (*(collider.layers or ()), *collider.through):
                world.layers.collides(layer, layer)  # which refuses a name that the scene has not declared

    def _run_(self, running: bool) -> None:
        if running == self._running_:
            return
        self._running_ = running
        if self._flock_ is None:
            collider, pool = self._collider_, self._pool_
            self._flock_ = Tracker(self, pool, self._prewarm_) if collider is None else Swarm(self, pool, collider)
        (self._flock_.start if running else self._flock_.stop)()
        self._launch_()
        self.queue_repaint()

    def _attach_(self) -> None:
        super()._attach_()
        self._activity_changed_()

    def _activity_changed_(self) -> None:
        self._run_(not self._frozen_)

    def _detach_(self) -> None:
        self._run_(False)
        super()._detach_()

    def _say_goodbye_(self) -> None:
        if self._flock_ is not None:
            self._flock_.clear()
        self._pool_.clear()
        super()._say_goodbye_()

    def _own_state_(self) -> object:
        return self._flock_ and self._flock_.state()

    # Drawing

    def _present_looks_(self) -> ParticleLooks:
        if self._looks_ is None or self._frames_.is_stale:
            sheet = self._frames_.sheet(timed=bool(self.play_frames))
            self._looks_ = ParticleLooks(
                sheet,
                FILTERS[self.filter],
                settings.color_ramp(self.colors, "colors"),
                settings.opacity_ramp(self.opacities, "opacities"),
                settings.scale_ramp(self.scales, "scales"),
                settings.color_choices(self.palette, "palette"),
                bool(self.play_frames),
                bool(self.face_velocity),
            )
            if not self._sized_:
                self.size = sheet.frames[0].size[0] / sheet.image.density
        return self._looks_

    def on_paint(self, canvas: DrawList) -> None:
        if (flock := self._flock_) is None:
            return
        looks = self._present_looks_()
        if not self.time < self._watched_until_:
            areas = flock.areas(looks.reach)
            if areas is not None and not (areas and self._in_view_(areas, canvas.areas)):
                return
            self._watched_until_ = self.time + WATCH_SECONDS
        canvas.until(-math.inf)
        if flock.fill_pool():
            self._batch_.looks, self._batch_.now = looks, self.time
            canvas.custom(self._batch_)

    def _in_view_(self, areas: list[Area], views: list[Area]) -> bool:
        if not self._local_:
            pose = self._world_at_(None)
            if not views:  # it is scaled to nothing, which those that it has left behind are not
                return True
            views = [_box_round(view, pose) for view in views]
        return any(a[0] <= v[2] and v[0] <= a[2] and a[1] <= v[3] and v[1] <= a[3] for a in areas for v in views)


def _box_round(area: Area, pose: Affine) -> Area:
    xs, ys = zip(*(pose.point((x, y)) for x in area[::2] for y in area[1::2]), strict=True)
    return min(xs), min(ys), max(xs), max(ys)
