"""The node that collides."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, Unpack, cast

import physics
from nodes.animation.tweens import ChannelTween
from nodes.bodies.contact import Contact
from nodes.tree.affine import Affine, Point
from nodes.tree.channels import Values
from nodes.tree.lifecycle import lineage
from nodes.tree.node import Node, NodeOptions
from physics import EventKind, Motion, Shape
from reactor import Pair, Signal, Vector, number, pair
from render import OPACITY, ROTATION, X, Y

T = TypeVar("T")

_SIGNALS = {
    EventKind.COLLISION_ENTER: "collision_entered",
    EventKind.COLLISION_EXIT: "collision_exited",
    EventKind.TRIGGER_ENTER: "trigger_entered",
    EventKind.TRIGGER_EXIT: "trigger_exited",
}


class _Setting(Generic[T]):
    """A property of the physics body, which the node keeps for the times when it is out of the world."""

    def __init__(self, allowed: Callable[[float], bool] | None = None, rule: str = "", optional: bool = False) -> None:
        self._allowed, self._rule, self._optional = allowed, rule, optional

    def __set_name__(self, cls: type, name: str) -> None:
        self._name = name

    def __get__(self, node: "Body", cls: type | None = None) -> T:
        if node is None:
            return self
        return cast(T, node._settings_[self._name] if node._body_ is None else getattr(node._body_, self._name))

    def __set__(self, node: "Body", value: T | None) -> None:
        by_default = value is None and self._optional
        if self._allowed is not None and not by_default and not self._allowed(number(cast(float, value), self._name)):
            raise ValueError(f"{self._name} must be {self._rule}, not {value}")
        if node._body_ is not None:
            setattr(node._body_, self._name, value)
        node._settings_[self._name] = value


def _listened(body: "Body") -> None:
    body._report_ = True
    if body._body_ is not None:
        body._body_.report = True


class Body(Node):
    """A shape in its scene's physics world. It takes the keywords of `World.add`, and those of every node.

    A dynamic body goes its own way, whatever its parents do. A static or kinematic one is carried by them. Carrying
    and tweens sweep a body along, so it meets all that is on the way. Only a write to its own position is a jump.
    The shape turns with the node, and ignores its scale.
    """

    collision_entered = Signal[Contact](on_listen=_listened)
    collision_exited = Signal[Contact](on_listen=_listened)
    trigger_entered = Signal[Contact](on_listen=_listened)
    trigger_exited = Signal[Contact](on_listen=_listened)

    mass = _Setting[float](lambda value: value > 0, "above 0", optional=True)
    """In kilograms. The default, a kilogram for each square metre, reads as None until the body is in a scene."""
    restitution = _Setting[float](lambda value: 0 <= value <= 1, "from 0 to 1", optional=True)
    friction = _Setting[float](lambda value: value >= 0, "0 or more")
    gravity_scale = _Setting[float](lambda value: True)
    trigger = _Setting[bool]()
    layer = _Setting[str]()

    _body_: physics.Body | None = None
    _free_ = False
    """The world decides where it is. Otherwise the node does, and the body in the world is steered after it."""
    _drifting_since_: float | None = None
    _placed_at_ = -1.0
    _force_ = (0.0, 0.0)

    def __init__(
        self,
        shape: Shape,
        *,
        motion: Motion = Motion.DYNAMIC,
        velocity: Pair = (0, 0),
        mass: float | None = None,
        restitution: float | None = None,
        friction: float = 0.6,
        gravity_scale: float = 1,
        trigger: bool = False,
        report: bool = False,
        layer: str = "default",
        **options: Unpack[NodeOptions],
    ) -> None:
        if not isinstance(shape, Shape):
            raise TypeError(f"a body needs a shape from `physics`, such as Circle(12) or Box(32, 16), not {shape!r}")
        self._shape_ = shape
        self._motion_ = _checked(motion)
        self._velocity_ = (0.0, 0.0)
        self._report_ = report
        self._settings_: dict[str, Any] = {}
        self.mass, self.restitution, self.friction = mass, restitution, friction
        self.gravity_scale, self.trigger, self.layer = gravity_scale, trigger, layer
        self._impulses_: list[Point] = []
        super().__init__(**options)
        self.velocity = velocity

    @property
    def shape(self) -> Shape:
        return self._shape_

    @property
    def motion(self) -> Motion:
        return self._motion_

    @motion.setter
    def motion(self, motion: Motion) -> None:
        self._note_place_()
        self._motion_ = _checked(motion)
        if motion is Motion.STATIC:
            self._velocity_ = (0.0, 0.0)
            if self._body_ is not None:
                self._body_.motion = motion
        self._choose_driver_()

    @property
    def velocity(self) -> Vector:
        """In pixels a second. A kinematic body's is on top of its parent's motion, and along its parent's axes."""
        steered_by_tween = X in self._tweens_ or Y in self._tweens_
        return Vector(*(self._body_.velocity if self._body_ and (self._free_ or steered_by_tween) else self._velocity_))

    @velocity.setter
    def velocity(self, value: Pair) -> None:
        velocity = pair(value, "velocity")
        if self._motion_ is Motion.STATIC and any(velocity):
            raise ValueError("a static body cannot have a velocity: give it motion=Motion.KINEMATIC")
        self._stop_tweens_(X, 2)
        if self._body_ is not None and self._free_:
            self._body_.velocity = velocity
        else:
            self._note_place_()
            self._velocity_ = velocity
        self._steer_all_soon_()

    @property
    def force(self) -> Vector:
        """A force that lasts until it is changed, in kilogram pixels a second squared."""
        return Vector(*self._force_)

    @force.setter
    def force(self, value: Pair) -> None:
        self._force_ = pair(value, "force")
        if self._body_ is not None:
            self._body_.force = self._force_
            self._steer_all_soon_()

    def apply_impulse(self, impulse: Pair) -> None:
        """Add `impulse / mass` to a dynamic body's velocity."""
        if self._body_ is not None:
            self._body_.apply_impulse(impulse)
            self._steer_all_soon_()
        else:
            self._impulses_.append(pair(impulse, "impulse"))

    @property
    def touching(self) -> "list[Body]":
        """The bodies that it touches or overlaps now."""
        return [] if self._body_ is None else [cast(Body, other.user) for other in self._body_.touching()]

    # Where it is

    def _free_position_(self, time: float | None) -> Point:
        body = self._body_
        assert body is not None
        x, y = body.position
        if time is None or self._frozen_:
            return x, y
        ahead = time - self._running_loop_.now
        (vx, vy), (ax, ay) = body.velocity, body.acceleration
        return x + (vx + ax * ahead / 2) * ahead, y + (vy + ay * ahead / 2) * ahead

    def _values_at_(self, time: float | None) -> list[float]:
        values = super()._values_at_(time)
        if self._free_:
            return [*self._parent_at_(time).inverse_point(self._free_position_(time)), *values[ROTATION:]]
        if self._drifting_since_ is not None and any(self._velocity_):
            elapsed = (self._running_loop_.now if time is None else time) - self._drifting_since_
            return [
                values[X] + self._velocity_[0] * elapsed,
                values[Y] + self._velocity_[1] * elapsed,
                *values[ROTATION:],
            ]
        return values

    def _world_at_(self, time: float | None) -> Affine:
        if not self._free_:
            return super()._world_at_(time)
        x, y = self._free_position_(time)
        return self._parent_at_(time).child(Node._values_at_(self, time))._replace(x=x, y=y)

    def _note_place_(self) -> None:
        """Store the present position and velocity in the node, as the start of whatever comes next."""
        if self._body_ is not None:
            self._values_[:ROTATION] = self._values_at_(None)[:ROTATION]
            if self._free_:
                self._velocity_ = self._body_.velocity
            self._drifting_since_ = None if self._frozen_ else self._running_loop_.now

    def _write_(self, first: int, values: Values) -> None:
        if self._body_ is None or first >= OPACITY:
            super()._write_(first, values)
        elif first > Y:
            super()._write_(first, values)
            self._turn_()
        else:
            self._stop_tweens_(first, len(values))
            self._note_place_()
            super()._write_(first, values)
            for body in (self, *(rider for rider in self._riders_ if not rider._free_)):
                body._jump_()

    def _jump_(self) -> None:
        """Put the body in the world where the node's stored position says."""
        assert self._body_ is not None
        values = Node._values_at_(self, None) if self._free_ else self._values_at_(None)
        self._body_.position = self._parent_at_(None).point((values[X], values[Y]))
        self._turn_()
        self._steer_all_soon_()

    def _turn_(self) -> None:
        if self._body_ is not None and not isinstance(self._shape_, physics.Circle):
            self._body_.rotation = self._world_at_(None).angle

    def _carrier_moved_(self) -> None:
        if self._placed_at_ == self._running_loop_.now:  # it is still being set up
            self._jump_()
        else:
            self._steer_soon_()

    def _steer_soon_(self) -> None:
        if self._body_ is not None:
            self.game._physics.unsteered[self] = None

    def _steer_all_soon_(self) -> None:
        if not self._free_ or ROTATION in self._tweens_:
            self._steer_soon_()
        for rider in self._riders_:
            rider._steer_soon_()

    def _take_over_(self, channels: range) -> None:
        if channels[0] <= Y:
            self._note_place_()
            self._velocity_ = (
                0.0 if X in channels else self._velocity_[0],
                0.0 if Y in channels else self._velocity_[1],
            )
            self._free_ = False

    def _tween_changed_(self, tween: ChannelTween) -> None:
        super()._tween_changed_(tween)
        if tween.first <= Y and self._body_ is not None:
            if tween.first not in self._tweens_ and tween.seconds < 1e-6:  # no time in which to sweep it
                self._jump_()
            self._choose_driver_()
        elif tween.first == ROTATION:
            self._steer_soon_()

    def _choose_driver_(self) -> None:
        if self._body_ is None:
            return
        was_free = self._free_
        self._free_ = self._motion_ is Motion.DYNAMIC and X not in self._tweens_ and Y not in self._tweens_
        if self._free_ and not was_free:
            self._body_.motion, self._body_.velocity = Motion.DYNAMIC, self._velocity_
        self._steer_all_soon_()

    # Joining and leaving the world

    def _check_entry_(self, world: physics.World) -> None:
        world.layers.collides(self.layer, self.layer)  # which refuses a name that the scene has not declared

    def _detach_(self) -> None:
        super()._detach_()
        if self._body_ is not None:
            self._note_place_()
            self._free_ = False  # so that it moves with the subtree
            self._for_carriers_(lambda riders: riders.pop(self, None))

    def _attach_(self) -> None:
        super()._attach_()
        if self._body_ is not None and self._active_:  # moved within its scene, so its contacts go on
            self._for_carriers_(lambda riders: riders.setdefault(self))
            here = self._world_at_(None)
            if abs(complex(*self._body_.position) - complex(here.x, here.y)) > 1e-9:
                self._jump_()
            self._turn_()
            self._choose_driver_()
        self._activity_changed_()

    def _activity_changed_(self) -> None:
        if self._body_ is None and self._active_:
            self._join_()
        elif self._body_ is not None and not self._active_:
            self._exit_world_()
        if self._body_ is not None and self._body_.frozen != self._frozen_:
            self._note_place_()
            self._body_.frozen = self._frozen_
            self._repaint_()
            self._steer_all_soon_()

    def _leave_(self) -> None:
        super()._leave_()
        if self._body_ is not None:
            self._exit_world_()

    def _join_(self) -> None:
        here = self._world_at_(None)
        self._body_ = body = self.scene.world.add(
            self._shape_,
            motion=self._motion_,
            position=(here.x, here.y),
            rotation=0 if isinstance(self._shape_, physics.Circle) else here.angle,
            report=self._report_,
            **self._settings_,
        )
        body.user, body.force = self, self._force_
        self._placed_at_ = self._drifting_since_ = self._running_loop_.now
        self._for_carriers_(lambda riders: riders.setdefault(self))
        self._choose_driver_()
        self._steer_soon_()
        while self._impulses_:
            body.apply_impulse(self._impulses_.pop(0))
        self._repaint_()

    def _exit_world_(self) -> None:
        assert self._body_ is not None
        self._note_place_()
        self.scene.world.remove(self._body_)
        self._body_, self._free_, self._drifting_since_ = None, False, None
        self._for_carriers_(lambda riders: riders.pop(self, None))
        self._repaint_()

    def _for_carriers_(self, change: "Callable[[dict[Body, None]], object]") -> None:
        for carrier in lineage(self._parent_):
            change(carrier._riders_)

    def _slot_(self) -> int:
        return -1 if self._body_ is None or (self._frozen_ and not self._free_) else self._body_.slot

    # Events

    def _hear_(self, kind: EventKind, contact: Contact) -> None:
        signals = vars(self)
        if self._report_ and not any(signals[name].has_listeners for name in _SIGNALS.values() if name in signals):
            self._report_ = False
            if self._body_ is not None:
                self._body_.report = False
        if _SIGNALS[kind] in signals:
            signals[_SIGNALS[kind]].emit(contact)

    def _say_goodbye_(self) -> None:
        if self._report_ and self._scene_ is not None:  # its signals stay open for the exits that its removal causes
            for signal in filter(self._belongings_.__contains__, map(vars(self).get, _SIGNALS.values())):
                self._bequeath_(cast(Signal[Contact], signal), self.game._physics.departed())
        super()._say_goodbye_()

    def _own_state_(self) -> object:
        return self._motion_.name, tuple(self.velocity)


def _checked(motion: Motion) -> Motion:
    if not isinstance(motion, Motion):
        raise TypeError(f"motion must be Motion.STATIC, Motion.KINEMATIC or Motion.DYNAMIC, not {motion!r}")
    return motion
