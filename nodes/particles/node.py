"""The node that emits particles."""

import math
from collections.abc import Callable
from typing import Any, Literal, TypeVar, Unpack, cast, get_args

import numpy as np

from nodes.bodies.contact import Contact
from nodes.core.affine import Area
from nodes.core.checks import flag, instance_of, kept_type, one_of, optional, positive, vector
from nodes.core.draw_list import DrawList
from nodes.core.draw_options import filter_property
from nodes.core.lifecycle import lineage
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import MAKE_ANEW, Property, properties_of
from nodes.core.queries import check_layers
from nodes.core.registry import register
from nodes.core.state import scene_of, world_transform
from nodes.core.time_scale import pace_of
from nodes.drawing.layers import Layer, Overlay
from nodes.drawing.target import RenderTarget
from nodes.particles import options as checks
from nodes.particles.burst import Burst, BurstOrigin
from nodes.particles.collider import MOST_COLLIDING, ParticleCollider, check_can_collide
from nodes.particles.colliding_particles import CollidingParticles
from nodes.particles.emitter_motion import velocity_of
from nodes.particles.emitter_settings import EmitterSettings, EmitterShape
from nodes.particles.frames import ParticleFrames
from nodes.particles.gpu_particles import GpuParticles
from nodes.particles.options import ParticleOptions, ranged, verbatim
from physics import World
from reactor import AssetPath, Pair, Signal, Vector, current_runtime, is_destroyed, is_muted, not_negative, number, pair
from render import FILTERS, Floats, Image, Sheet
from render.particles import ParticleBatch, ParticleLooks
from render.particles_pool import ParticlePool

Given = TypeVar("Given")
Kept = TypeVar("Kept")

CULLING_SECONDS = 0.25
"""Particles that were found to be in view are drawn for this long before they are tested again."""


class EmitterProperty(Property[Given, Kept]):
    """A field of the node's `EmitterSettings`. Those are immutable, so a logged birth keeps those of its time."""

    def __init__(self, check: Callable[[Given, str], Kept], doc: str) -> None:
        super().__init__(check=check, doc=doc, get=self._read, set=self._write)
        self.kept_type = kept_type(check)

    def __set_name__(self, owner: type, name: str) -> None:
        self.default = EmitterSettings._field_defaults[name]
        super().__set_name__(owner, name)

    def _read(self, node: "Particles") -> Any:
        value = getattr(node._settings_, self.name)
        return Vector(*value) if self.kept_type is Vector else value

    def _write(self, node: "Particles", value: Any) -> None:
        node._change_setting_(self.name, tuple(value) if self.kept_type is Vector else value)


@register
class Particles(Node):
    """Emits `rate` particles a second, and more with `burst`. Without a `collider` the node is cosmetic.

    A range is a number, or a pair between which each particle gets a value of its own.
    """

    hit = Signal[Contact]()
    """A colliding particle has met a body. The normal points out of that body."""

    image = Property(None, check=checks.picture, fixed=MAKE_ANEW, doc="What a particle shows. None is a soft dot.")
    frames = Property(
        1, check=verbatim(checks.grid_or_tag), fixed=MAKE_ANEW, doc="Cuts the image as for a sprite, or names a tag."
    )
    space = Property(
        "world", check=one_of(("world", "local")), fixed=MAKE_ANEW, doc='Only "local" particles move with the node.'
    )
    prewarm = Property(0, check=not_negative, fixed=MAKE_ANEW, doc="The stream starts as if it had run for so long.")
    collider = Property(
        None, check=optional(instance_of(ParticleCollider)), fixed=MAKE_ANEW, doc="How the particles meet bodies."
    )

    rate = EmitterProperty(checks.birth_rate, "The particles that the stream emits in a second.")
    emitting = EmitterProperty(flag, "Whether the stream is on. Bursts do not depend on it.")
    limit = EmitterProperty(checks.particle_count, "A particle gives way when this many more have been born.")
    shape = EmitterProperty(one_of(get_args(EmitterShape)), "The figure round the node in which particles are born.")
    extent = EmitterProperty(checks.width_and_height, "The shape's width and height. A line is that box's diagonal.")
    life = EmitterProperty(ranged(positive), "The range of the particles' lives, in seconds.")
    speed = EmitterProperty(ranged(number), "The range of speeds at birth, in pixels a second.")
    angle = EmitterProperty(
        ranged(number), "The range of directions of flight, in radians from the node's x axis."
    ).edited_as("angle")
    outward = EmitterProperty(flag, "Whether `angle` is measured from straight out of the shape instead.")
    inherit = EmitterProperty(number, "The share of the emitter's velocity that a particle gets.")
    size = EmitterProperty(ranged(not_negative), "The range of widths, in pixels. The default is the image's, or 8.")
    turn = EmitterProperty(ranged(number), "The range of the image's rotations at birth, in radians.").edited_as(
        "angle"
    )
    spin = EmitterProperty(ranged(number), "The range of the image's radians a second.").edited_as("angle")
    gravity = EmitterProperty(vector, "The particles' acceleration. The scene's gravity has no effect on them.")
    drag = EmitterProperty(not_negative, "A particle's velocity nears that of the `wind` as `exp(-drag * t)`.")
    wind = EmitterProperty(vector, "The velocity of the air, which acts only through `drag`.")
    focus = EmitterProperty(vector, "The centre of `attraction` and `vortex`, in the node's own coordinates.")
    attraction = EmitterProperty(ranged(not_negative), "The distance from `focus` shrinks as `exp(-attraction * t)`.")
    vortex = EmitterProperty(
        ranged(number), "The range of radians a second by which a path turns round `focus`."
    ).edited_as("angle")
    turbulence = EmitterProperty(ranged(not_negative), "The range of pixels by which a particle wanders off its path.")

    def _looks_changed_(self) -> None:
        self._looks_ = None
        self.queue_repaint()

    colors = Property(
        (1, 1, 1), check=verbatim(checks.color_ramp), changed=_looks_changed_, doc="A particle's colour over its life."
    )
    opacities = Property(
        (1, 1, 0), check=verbatim(checks.opacity_ramp), changed=_looks_changed_, doc="A particle's opacity over life."
    )
    scales = Property(1, check=verbatim(checks.scale_ramp), changed=_looks_changed_, doc="Multiplies `size` over life.")
    palette = Property(
        ((1, 1, 1),), check=verbatim(checks.color_choices), changed=_looks_changed_, doc="Each particle gets one tint."
    )
    play_frames = Property(False, changed=_looks_changed_, doc="A particle plays all frames, and not one at random.")
    face_velocity = Property(False, changed=_looks_changed_, doc="The image's x axis turns along the velocity.")
    filter = filter_property(_looks_changed_)

    _reserved_ = "count time"
    _readings_ = "count"
    _system_: GpuParticles | CollidingParticles | None = None
    _looks_: ParticleLooks | None = None
    _last_wait_: Burst | None = None  # the empty burst by which `finish` waits for the last particle
    _running_ = False
    _in_view_until_ = -math.inf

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
        fixed = {"image": image, "frames": frames, "space": space, "prewarm": prewarm, "collider": collider}
        for name, value in fixed.items():  # a subclass may have its own use for these names, so it is passed over
            properties_of(Particles)[name].__set__(self, value)
        self._local_, self._prewarm_, self._collider_ = space == "local", float(prewarm), collider
        if collider is not None and (self._local_ or prewarm or options.get("cosmetic")):
            raise ValueError("colliding particles are part of the game: they cannot be local, prewarmed or cosmetic")
        self._frames_ = ParticleFrames(image, frames)
        self._has_size_ = image is None
        self._settings_ = EmitterSettings(angle=0.0) if options.get("outward") else EmitterSettings()
        if collider is not None:
            self._settings_ = self._settings_._replace(limit=MOST_COLLIDING)
        self._bursts_: dict[Burst, None] = {}
        self._unlaunched_: dict[Burst, BurstOrigin] = {}
        self._pool_ = ParticlePool()
        self._batch_ = ParticleBatch(self._pool_, self._local_)
        options.setdefault("cosmetic", collider is None)
        super().__init__(**cast(NodeOptions, options))
        if current_runtime() is not None:
            self._present_looks_()

    def burst(self, count: int, *, at: Pair | None = None) -> Burst:
        """Emit particles at once, from the node or from a point of the world. The result waits for the last to die."""
        return self._queue_(checks.particle_count(count, "count"), BurstOrigin(None if at is None else pair(at, "at")))

    def explode(self, source: Node, count: int) -> Burst:
        """Join the scene where `source` is, burst, and be destroyed with the last particle. It outlives `source`."""
        if not isinstance(source, Node):
            raise TypeError(f"explode takes the node that explodes and a count, as in explode(self, 50): {source!r}")
        count, scene, above = checks.particle_count(count, "count"), source.scene, list(lineage(source))
        parent = next(
            (node for node in above if isinstance(node, Layer | Overlay | RenderTarget) and not is_destroyed(node)),
            scene,
        )
        self.position = parent.to_local(source.to_world(self.position))
        self.z += math.fsum(node.z for node in above[: above.index(parent)])
        parent.add(self)
        burst = self._queue_(count, BurstOrigin(velocity=velocity_of(source)))
        Particles.finish(self)
        return burst

    def finish(self) -> None:
        """Stop the stream, and be destroyed when the last particle has died."""
        self.emitting = False
        if self._last_wait_ is None:
            self._queue_(0, BurstOrigin(), is_last=True)

    def clear(self) -> None:
        """Remove all its particles. A stream goes on."""
        if self._system_ is not None:
            self._system_.clear()
        self.queue_repaint()
        for burst in sorted(self._bursts_, key=lambda burst: burst is self._last_wait_):
            burst.stop()

    @property
    def count(self) -> int:
        """How many particles are alive."""
        return 0 if self._system_ is None else self._system_.fill_pool()

    @property
    def positions(self) -> Floats:
        """A new array with x and y of each living particle, oldest first, in the node's `space`."""
        return self._pool_.positions(self.time) if self.count else np.zeros((0, 2))

    def _change_setting_(self, name: str, value: Any) -> None:
        settings = self._settings_._replace(**{name: value})
        if self._collider_ is not None:
            check_can_collide(settings)
        self._has_size_ = self._has_size_ or name == "size"
        if settings != self._settings_:
            self._settings_ = settings
            if self._system_ is not None:
                self._system_.configure(settings)
                self.queue_repaint()

    def _queue_(self, count: int, origin: BurstOrigin, *, is_last: bool = False) -> Burst:
        burst = Burst(self, 0 if is_muted() and scene_of(self) is not None else count, self._burst_ended_)
        if not self._gone_:
            self._last_wait_ = burst if is_last else self._last_wait_
            self._bursts_[burst], self._unlaunched_[burst] = None, origin
            self._launch_()
        return burst

    def _launch_(self) -> None:
        while self._running_ and self._system_ is not None and self._unlaunched_:
            origin = self._unlaunched_.pop(burst := next(iter(self._unlaunched_)))
            if burst is self._last_wait_:
                self._system_.end_with_last(burst)
            else:
                self._system_.launch(burst, origin)
            self.queue_repaint()

    def _burst_ended_(self, burst: Burst) -> None:
        self._bursts_.pop(burst, None)
        self._unlaunched_.pop(burst, None)
        if self._system_ is not None:
            self._system_.forget(burst)
        if self._last_wait_ is not None and not self._bursts_:
            self.destroy()

    def _check_entry_(self, world: World) -> None:
        self._present_looks_()
        if (collider := self._collider_) is not None:
            check_layers(world, (*(collider.layers or ()), *collider.through))

    def _run_(self, running: bool) -> None:
        if running == self._running_:
            return
        self._running_ = running
        if self._system_ is None:
            if self._collider_ is None:
                self._system_ = GpuParticles(self, self._pool_, self._settings_, self._local_, self._prewarm_)
            else:
                self._system_ = CollidingParticles(self, self._pool_, self._settings_, self._collider_, self._hit_)
        (self._system_.start if running else self._system_.stop)()
        self._launch_()
        self.queue_repaint()

    def _hit_(self, contact: Contact) -> None:
        self.hit.emit(contact)

    def _attach_(self) -> None:
        super()._attach_()
        self._activity_changed_()

    def _activity_changed_(self) -> None:
        self._run_(not self._frozen_)

    def _clock_changed_(self) -> None:
        if isinstance(self._system_, CollidingParticles):
            self._system_.set_timer()

    def _pace_changed_(self) -> None:
        system = self._system_
        if isinstance(system, CollidingParticles) and not self._frozen_ and system.pace != pace_of(self):
            system.stop()
            system.start()

    def _detach_(self) -> None:
        self._run_(False)
        super()._detach_()

    def _say_goodbye_(self) -> None:
        if self._system_ is not None:
            self._system_.clear()
        self._pool_.clear()
        self._system_, self._last_wait_, self._bursts_, self._unlaunched_ = None, None, {}, {}  # they refer to the node
        super()._say_goodbye_()

    def _own_state_(self) -> object:
        return self._system_ and self._system_.state()

    def _present_looks_(self) -> ParticleLooks:
        if self._looks_ is None or self._frames_.is_stale:
            sheet = self._frames_.sheet(timed=self.play_frames)
            self._looks_ = ParticleLooks(
                sheet,
                FILTERS[self.filter],
                checks.color_ramp(self.colors, "colors"),
                checks.opacity_ramp(self.opacities, "opacities"),
                checks.scale_ramp(self.scales, "scales"),
                checks.color_choices(self.palette, "palette"),
                self.play_frames,
                self.face_velocity,
            )
            if not self._has_size_:
                self.size = sheet.frames[0].size[0] / sheet.image.density
        return self._looks_

    def on_paint(self, canvas: DrawList) -> None:
        if (system := self._system_) is None:
            return
        looks = self._present_looks_()
        if not self.time < self._in_view_until_:
            areas = system.areas(looks.reach)
            if areas is not None and not (areas and self._in_view_(areas, canvas.areas)):
                return
            self._in_view_until_ = self.time + CULLING_SECONDS
        canvas.repaint_next_frame()
        if system.fill_pool():
            self._batch_.looks, self._batch_.now = looks, self.time
            canvas.custom(self._batch_)

    def _in_view_(self, areas: list[Area], views: list[Area]) -> bool:
        if not self._local_:
            if not views:  # the node is scaled to nothing, but the particles that it has left behind are not
                return True
            views = list(map(world_transform(self).bounds, views))
        return any(a[0] <= v[2] and v[0] <= a[2] and a[1] <= v[3] and v[1] <= a[3] for a in areas for v in views)
