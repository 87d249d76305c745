"""The node that collides."""

import functools
from collections.abc import Callable
from typing import Any, ClassVar, Unpack, cast

import physics
from nodes.bodies.contact import Contact
from nodes.bodies.mirroring import Mirrored, mirrored_point, mirrored_turn
from nodes.bodies.pace import PACED_SETTINGS, PacedBodies, PacedView
from nodes.bodies.physics_node import PhysicsNode
from nodes.bodies.relay import Relayed, pass_on
from nodes.core import claims
from nodes.core.affine import Affine
from nodes.core.checks import direction, flag, fraction, function, instance_of, optional, positive, vector
from nodes.core.context import GameContext
from nodes.core.node import NodeOptions
from nodes.core.properties import HotProperty, Property
from nodes.core.queries import check_layers, node_of
from nodes.core.registry import register
from nodes.core.time_scale import pace_of
from nodes.picking.outlines import in_shape
from nodes.picking.pickable import Pickable
from physics import EventKind, Field, ForceLaw, Motion, Shape
from reactor import Owner, Pair, Signal, Vector, destroy_all, not_negative, number, pair, vector_of
from render import ROTATION, X

_SIGNALS = {
    EventKind.COLLISION_ENTER: "collision_entered",
    EventKind.COLLISION_STAY: "collision_stayed",
    EventKind.COLLISION_EXIT: "collision_exited",
    EventKind.TRIGGER_ENTER: "trigger_entered",
    EventKind.TRIGGER_STAY: "trigger_stayed",
    EventKind.TRIGGER_EXIT: "trigger_exited",
}
_STAYS = (_SIGNALS[EventKind.COLLISION_STAY], _SIGNALS[EventKind.TRIGGER_STAY])


class BodyOptions(NodeOptions, total=False):
    """The keywords of `World.add`, and those of every node."""

    motion: Motion
    velocity: Pair
    angular_velocity: float
    mass: float | None
    inertia: float | None
    restitution: float | None
    friction: float
    gravity_scale: float
    damping: float
    angular_damping: float
    drag: float
    surface_speed: float
    fixed_rotation: bool
    one_way: Pair | None
    field: Field | None
    force_law: ForceLaw | None
    trigger: bool
    report: bool
    report_stay: bool
    layer: str


_STATIC, _DYNAMIC = Motion.STATIC, Motion.DYNAMIC  # an enum's members are slow to look up
_motion = instance_of(Motion)


def _force_law(law: ForceLaw, name: str) -> ForceLaw:
    return cast(ForceLaw, function(law, name))


@functools.lru_cache(maxsize=256)
def _mirrored(shape: Shape, x: bool, y: bool) -> Shape:
    return shape.mirrored(x=x, y=y)


def _report(body: "Body") -> None:
    body.report = True


def _report_stay(body: "Body") -> None:
    body.report = body.report_stay = True


class Departed:
    """A run's service that keeps destroyed bodies' signals open, until the exits that they cause have been emitted."""

    def __init__(self, game: GameContext) -> None:
        self.owner: Owner | None = None

    def heir(self) -> Owner:
        self.owner = self.owner or Owner()
        return self.owner

    def close(self) -> None:
        owner, self.owner = self.owner, None
        destroy_all([] if owner is None else [owner])


class SelfMovingBodies:
    """A run's service with the bodies in a world, such as characters, whose `_save_motion_` a snapshot needs."""

    def __init__(self, game: GameContext) -> None:
        self.nodes: dict[Body, None] = {}


@register
class Body(PhysicsNode, Pickable):
    """A shape in its scene's physics world, which is dynamic unless `motion` says otherwise.

    A dynamic body goes its own way, whatever its parents do. A static or kinematic one is carried by them. Carrying
    and tweens sweep a body along, so it meets all that is on the way. A write to its own position or rotation is a
    jump. The shape ignores the size of the node's scale, but a negative scale mirrors it.
    """

    collision_entered = Signal[Contact](on_listen=_report)
    collision_stayed = Signal[Contact](on_listen=_report_stay, transient=True)
    collision_exited = Signal[Contact](on_listen=_report)
    trigger_entered = Signal[Contact](on_listen=_report)
    trigger_stayed = Signal[Contact](on_listen=_report_stay, transient=True)
    trigger_exited = Signal[Contact](on_listen=_report)

    # A default of None comes from the shape and the scene, and reads as None until the body is in one.
    mass = Relayed(None, check=optional(positive), doc="In kilograms. The default is one for each square metre.")
    inertia = Relayed(None, check=optional(positive), doc="The default follows from the mass and the shape.")
    restitution = Relayed(None, check=optional(fraction), doc="How well it bounces, from 0 to 1.")
    friction = Relayed(0.6, check=not_negative, doc="The coefficient of friction.")
    gravity_scale = Relayed(1.0, check=number, doc="Multiplies the scene's gravity.")
    damping = Relayed(0.0, check=not_negative, doc="Left alone, its velocity falls as `exp(-damping * t)`.")
    angular_damping = Relayed(0.0, check=not_negative, doc="The same for its angular velocity.")
    drag = Relayed(0.0, check=not_negative, doc="It slows by this times the square of its speed.")
    surface_speed = Mirrored(
        0.0, check=number, mirrored=mirrored_turn, doc="How fast its surface runs round it, as a conveyor belt's does."
    )
    fixed_rotation = Relayed(False, check=flag, doc="No impulse or torque turns it.")
    one_way = Mirrored(
        None,
        check=optional(direction),
        mirrored=mirrored_point,
        doc="The side on which alone it is solid, such as (0, -1).",
    )
    field = Relayed(None, check=optional(instance_of(Field)), doc="What a trigger does to the bodies in it.")
    force_law = Relayed(None, check=optional(_force_law), doc="A force from its position, velocity and the time.")
    trigger = Relayed(False, check=flag, doc="It reports overlaps, and stops nothing.")
    layer = Relayed("default", check=instance_of(str), doc="Its collision layer, which is one of its scene's `layers`.")
    force = Relayed((0.0, 0.0), check=vector, doc="A force that lasts until it is changed.")
    torque = Relayed(0.0, check=number, doc="A torque that lasts until it is changed.")
    report = Relayed(False, check=flag, saved=False, doc="Whether it has events. Listening to a signal sets it.")
    report_stay = Relayed(False, check=flag, saved=False, doc="The same for the two signals that come on each tick.")

    _reserved_ = "time touching"
    _readings_ = "asleep"
    _is_selection_base_ = True
    _paced_settings_: ClassVar[tuple[str, ...]] = tuple(PACED_SETTINGS)
    """Those that follow its rate of time. With none, it keeps to its scene's rate."""
    _pushes_: tuple[Callable[[physics.Body], None], ...] = ()  # those that wait for it to join the world

    def __init__(self, shape: Shape, **options: Unpack[BodyOptions]) -> None:
        self._shape_ = self._checked_shape_(shape)
        self._settings_: dict[str, Any] = {}
        self._motion_ = _motion(options.pop("motion", _DYNAMIC), "motion")
        super().__init__(**options)  # type: ignore[misc]
        if self._settings_.get("field") is not None and not self.trigger:
            raise ValueError("a field acts only on what overlaps a trigger: add trigger=True")

    def _collision_shape_(self) -> Shape:
        return self._shape_

    def _arguments_(self) -> dict[str, Any]:
        return {"shape": self.shape}

    def _checked_shape_(self, shape: Shape) -> Shape:
        if not isinstance(shape, Shape):
            raise TypeError(f"a body needs a shape from `physics`, such as Circle(12) or Box(32, 16), not {shape!r}")
        return shape

    def hit_test(self, point: tuple[float, float]) -> bool:
        """Whether a point of its own coordinates is in its shape."""
        world, angle = self._world_at_(None), self._angle_at_(None)[0]
        unscaled = Affine().child((world.x, world.y, angle, 1, 1))
        return in_shape(self._mirrored_shape_(), unscaled.inverse_point(world.point(point)))

    def _get_shape_(self) -> Shape:
        return self._shape_

    def _set_shape_(self, shape: Shape) -> None:
        if self._checked_shape_(shape) is not self._shape_:
            self._shape_ = shape
            if self._body_ is not None:
                self._fit_shape_()
            for child in self.children:  # such as an occluder, which borrows the shape
                child.queue_repaint()

    def _mirrored_shape_(self) -> Shape:
        return self._as_mirrored_(self._shape_)

    def _as_mirrored_(self, shape: Shape) -> Shape:
        x, y = self._mirror_
        return _mirrored(shape, x, y) if x or y else shape

    def _mirrored_settings_(self) -> dict[str, Any]:
        """The settings that a mirror changes, as its body in the world has them."""
        settings, mirror, handed = self._settings_, self._mirror_, (Body.surface_speed, Body.one_way)
        return {each.name: each.mirrored(settings[each.name], mirror) for each in handed if each.name in settings}

    def _fit_mirror_(self) -> None:
        self._fit_shape_()
        pass_on(self._mirrored_settings_(), self._counterpart_())

    def _fit_shape_(self) -> None:
        assert self._body_ is not None
        if self._body_.shape is not (shape := self._mirrored_shape_()):
            self._body_.shape = shape
            self._counterpart_().mass = self._settings_.get("mass")

    def _get_motion_(self) -> Motion:
        return self._motion_

    def _set_motion_(self, motion: Motion) -> None:
        self._note_place_()
        self._motion_ = motion
        if motion is Motion.STATIC:
            self._rates_ = (0.0, 0.0, 0.0)
            claims.take_over(self, "velocity")
            claims.take_over(self, "angular_velocity")
            if self._body_ is not None:
                self._body_.motion = motion
        self._choose_leader_()

    def _get_velocity_(self) -> Vector:
        x, y, _ = self._present_rates_()
        return vector_of(x / self._pace_, y / self._pace_)

    def _set_velocity_(self, value: Pair) -> None:
        body = self._body_
        if claims.held:
            value = pair(value, "velocity")
            claims.take_over(self, "velocity")
        if self._pace_ != 1.0:
            value = vector_of(*pair(value, "velocity")) * self._pace_
        if body is None or self._riders_ or self._motion_ is _STATIC:
            self._set_own_rates_(X, pair(value, "velocity"))
        elif self._steady_:
            self._note_place_()
            body.velocity = value  # which checks it
            self._rates_ = (*body.velocity, self._rates_[ROTATION])
        elif self._free_ and self._has_own_pose_ and not self._tweens_:
            body.velocity = value
        else:
            self._set_own_rates_(X, pair(value, "velocity"))

    def _get_angular_velocity_(self) -> float:
        return self._present_rates_()[ROTATION] / self._pace_

    def _set_angular_velocity_(self, value: float) -> None:
        self._set_own_rates_(ROTATION, (value * self._pace_,))

    shape = Property(
        get=_get_shape_,
        set=_set_shape_,
        doc="Given another, it keeps its place, velocity and joints, and the contacts that still touch.",
    )
    motion = Property(
        Motion.DYNAMIC, check=_motion, get=_get_motion_, set=_set_motion_, doc="Dynamic, kinematic or static."
    )
    velocity = HotProperty(
        (0, 0),
        get=_get_velocity_,
        set=_set_velocity_,
        doc="In pixels a second. A kinematic body's is on top of its parent's motion, and along its parent's axes.",
    )
    angular_velocity = Property(
        0, check=number, get=_get_angular_velocity_, set=_set_angular_velocity_, doc="In radians a second."
    ).edited_as("angle")

    def velocity_at(self, point: Pair) -> Vector:
        """The velocity of the part of it that is at a point of the world."""
        if self._body_ is None:
            return self.velocity
        x, y = self._body_.velocity_at(point)
        return vector_of(x / self._pace_, y / self._pace_)

    def apply_impulse(self, impulse: Pair, at: Pair | None = None) -> None:
        """Strike a dynamic body, at its centre of mass or at a point of the world.

        It stops the tweens that would undo it. A static body stays as it is, and a kinematic one raises.
        """
        blow, point = pair(impulse, "impulse"), optional(pair)(at, "at")
        rates = ("velocity",) if point is None else ("velocity", "angular_velocity")
        self._strike_(rates, lambda body: body.apply_impulse(blow, point))

    def apply_angular_impulse(self, impulse: float) -> None:
        """Add `impulse / inertia` to a dynamic body's `angular_velocity`, on the same terms as `apply_impulse`."""
        twist = number(impulse, "impulse")
        self._strike_(("angular_velocity",), lambda body: body.apply_angular_impulse(twist))

    def apply_force(self, force: Pair, at: Pair | None = None) -> None:
        """Add to its lasting `force` and `torque`. A kinematic body raises."""
        push, point = pair(force, "force"), optional(pair)(at, "at")
        self._refuse_if_kinematic_("a force", "velocity")
        if point is None:
            self.force += push
        else:
            self._push_(lambda body: body.apply_force(vector_of(*push) * self._pace_, point))

    def pass_through(self, other: "Body") -> None:
        """Wave the impact that has just been reported through: the two ignore each other until they have parted."""
        if self._body_ is not None and other._body_ is not None and other in self.touching:
            self.scene.world.pass_through(self._body_, other._body_)

    @property
    def touching(self) -> "list[Body]":
        """The bodies that it touches or overlaps now."""
        others = [] if self._body_ is None else self._body_.touching()
        return [node for node in map(node_of, others) if isinstance(node, Body)]

    @property
    def asleep(self) -> bool:
        return self._body_ is not None and self._body_.asleep

    def _set_own_rates_(self, first: int, rates: tuple[float, ...]) -> None:
        if self._motion_ is _STATIC and any(rates):
            raise ValueError("a static body cannot have a velocity: give it motion=Motion.KINEMATIC")
        if self._body_ is None and not self._tweens_ and first == X:
            self._rates_ = rates[0], rates[1], self._rates_[ROTATION]
        else:
            self._set_rates_(first, rates)

    def _refuse_if_kinematic_(self, push: str, rate: str) -> None:
        if self._motion_ is Motion.KINEMATIC:
            raise ValueError(f"{self._describe_()} is kinematic, so {push} cannot move it: set its {rate} instead")

    def _strike_(self, rates: tuple[str, ...], strike: Callable[[physics.Body], None]) -> None:
        self._refuse_if_kinematic_("an impulse", rates[0])
        if self._motion_ is Motion.DYNAMIC:
            for rate in rates:
                claims.take_over(self, rate)
                self._stop_tweens_(*((X, 2) if rate == "velocity" else (ROTATION, 1)))
            # In the world, a client's copy of the server's body is kinematic.
            self._push_(lambda body: strike(body) if body.motion is Motion.DYNAMIC else None)

    def _push_(self, push: Callable[[physics.Body], None]) -> None:
        if self._body_ is None:
            self._pushes_ += (push,)
        else:
            push(self._body_)
            own = self._counterpart_()
            self._settings_.update(force=own.force, torque=own.torque)
            self._steer_all_soon_()

    def _counterpart_(self) -> Any:
        """Its body in the world, if any, with the settings in the node's own time."""
        return self._body_ if self._pace_ == 1.0 or self._body_ is None else PacedView(self._body_, self._pace_)

    def _pace_changed_(self) -> None:
        if self._body_ is None or self._driven_ or not self._paced_settings_:
            return
        if pace := pace_of(self):
            self._set_pace_(pace)
        if self._stopped_ != (not pace):
            self._stopped_ = not pace
            self._activity_changed_()
        if self._tweens_ or not self._uses_world_axes_():  # the tweens that steer it have another pace too
            self._steer_all_soon_()

    def _set_pace_(self, pace: float) -> None:
        if pace != self._pace_:
            self._note_place_()
            ratio, self._pace_ = pace / self._pace_, pace
            x, y, spin = self._rates_
            self._rates_ = x * ratio, y * ratio, spin * ratio
            self._scale_motion_(ratio)
            paced = self.game.services[PacedBodies].nodes
            if pace == 1.0:
                del paced[self]
            else:
                paced[self] = None
            if self._body_ is not None:
                self._fit_pace_()

    def _scale_motion_(self, ratio: float) -> None:
        """Multiply the velocities that the world keeps for it."""
        if (body := self._body_) is not None and self._free_:
            body.velocity, body.angular_velocity = vector_of(*body.velocity) * ratio, body.angular_velocity * ratio

    def _fit_pace_(self) -> None:
        """Give its body the settings that depend on the pace."""
        assert self._body_ is not None
        view, settings = PacedView(self._body_, self._pace_), self._settings_ | self._mirrored_settings_()
        for name in self._paced_settings_:
            setattr(view, name, settings.get(name, getattr(Body, name).default))
        self._steer_all_soon_()

    def _check_entry_(self, world: physics.World) -> None:
        if (layer := self._settings_.get("layer")) is not None:
            check_layers(world, (layer,))

    def _make_body_(self, pose: dict[str, Any]) -> physics.Body:
        settings = self._settings_
        if "force" not in settings and "torque" not in settings:  # the only two that are no keywords of `World.add`
            return self.scene.world.add(self._shape_, **pose, **settings)
        body = self.scene.world.add(self._shape_, **pose)
        self._set_up_(body)
        return body

    def _set_up_(self, body: physics.Body) -> None:
        if (field := self._settings_.get("field")) is not None:  # which only a trigger accepts
            body.trigger, body.field = True, field
        elif body.field is not None:
            body.field = None
        pass_on(self._settings_ | self._mirrored_settings_(), body)

    def _take_charge_(self) -> None:
        assert self._body_ is not None
        self._set_up_(self._body_)
        super()._take_charge_()
        self._fit_shape_()

    def _join_(self) -> None:
        super()._join_()
        if self._clock_ is not self._loop_:
            self._pace_changed_()
        if pushes := self._pushes_:
            del self._pushes_
            for push in pushes:
                self._push_(push)

    def _exit_world_(self) -> None:
        super()._exit_world_()
        if self._pace_ != 1.0 or self._stopped_:
            self._stopped_ = False
            self._set_pace_(1.0)

    def _save_motion_(self) -> object:
        """The state of its motion that the world's own snapshot lacks."""
        return None

    def _restore_motion_(self, saved: Any) -> None:
        """Go back to what `_save_motion_` gave."""

    def _hear_(self, kind: EventKind, contact: Contact) -> None:
        signals = vars(self)
        if self._settings_.get("report"):
            heard = [name for name in _SIGNALS.values() if name in signals and signals[name].has_listeners]
            self.report, self.report_stay = bool(heard), any(name in heard for name in _STAYS)
        if _SIGNALS[kind] in signals:
            signals[_SIGNALS[kind]].emit(contact)

    def _say_goodbye_(self) -> None:
        if (
            self._belongings_ and self._scene_ is not None
        ):  # its signals stay open for the exits that its removal causes
            for signal in filter(self._belongings_.__contains__, map(vars(self).get, _SIGNALS.values())):
                self._bequeath_(cast(Signal[Contact], signal), self.game.services[Departed].heir())
        super()._say_goodbye_()

    def _own_state_(self) -> object:
        return self._motion_.name, self._present_rates_()


def physics_body(node: PhysicsNode) -> physics.Body | None:
    """The node's body in its scene's world, while it is in one."""
    return node._body_


def pose_of(node: PhysicsNode) -> tuple[float, float, float]:
    """The x, y and angle that the node's body has in the world now."""
    return node._pose_at_(None)
