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
_EXITS = {EventKind.COLLISION_ENTER: EventKind.COLLISION_EXIT, EventKind.TRIGGER_ENTER: EventKind.TRIGGER_EXIT}


class _Setting(Generic[T]):
    """A property of the physics body, which the node keeps for the times when it is out of the world."""

    def __init__(self, allowed: Callable[[float], bool] | None = None, rule: str = "", optional: bool = False) -> None:
        self._allowed, self._rule, self._optional = allowed, rule, optional

    def __set_name__(self, cls: type, name: str) -> None:
        self._name = name

    def __get__(self, node: "Body", cls: type | None = None) -> T:
        if node is None:
            return self
        return cast(T, node._settings[self._name] if node._body is None else getattr(node._body, self._name))

    def __set__(self, node: "Body", value: T | None) -> None:
        by_default = value is None and self._optional
        if self._allowed is not None and not by_default and not self._allowed(number(cast(float, value), self._name)):
            raise ValueError(f"{self._name} must be {self._rule}, not {value}")
        if node._body is not None:
            setattr(node._body, self._name, value)
        node._settings[self._name] = value


def _listened(body: "Body") -> None:
    body._report = True
    if body._body is not None:
        body._body.report = True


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

    _body: physics.Body | None = None
    _free = False
    """The world decides where it is. Otherwise the node does, and the body in the world is steered after it."""
    _drifting_since: float | None = None
    _placed_at = -1.0
    _force = (0.0, 0.0)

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
        self._shape = shape
        self._motion = _checked(motion)
        self._velocity = (0.0, 0.0)
        self._report = report
        self._settings: dict[str, Any] = {}
        self.mass, self.restitution, self.friction = mass, restitution, friction
        self.gravity_scale, self.trigger, self.layer = gravity_scale, trigger, layer
        self._impulses: list[Point] = []
        self._unended: dict[tuple[Body, EventKind], Contact] = {}
        super().__init__(**options)
        self.velocity = velocity

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def motion(self) -> Motion:
        return self._motion

    @motion.setter
    def motion(self, motion: Motion) -> None:
        self._note_place()
        self._motion = _checked(motion)
        if motion is Motion.STATIC:
            self._velocity = (0.0, 0.0)
        self._choose_driver()

    @property
    def velocity(self) -> Vector:
        """In pixels a second. A kinematic body's is on top of its parent's motion, and along its parent's axes."""
        steered_by_tween = X in self._tweens or Y in self._tweens
        return Vector(*(self._body.velocity if self._body and (self._free or steered_by_tween) else self._velocity))

    @velocity.setter
    def velocity(self, value: Pair) -> None:
        velocity = pair(value, "velocity")
        if self._motion is Motion.STATIC and any(velocity):
            raise ValueError("a static body cannot have a velocity: give it motion=Motion.KINEMATIC")
        self._stop_tweens(X, 2)
        if self._body is not None and self._free:
            self._body.velocity = velocity
        else:
            self._note_place()
            self._velocity = velocity
        self._steer_all_soon()

    @property
    def force(self) -> Vector:
        """A force that lasts until it is changed, in kilogram pixels a second squared."""
        return Vector(*self._force)

    @force.setter
    def force(self, value: Pair) -> None:
        self._force = pair(value, "force")
        if self._body is not None:
            self._body.force = self._force
            self._steer_all_soon()

    def apply_impulse(self, impulse: Pair) -> None:
        """Add `impulse / mass` to a dynamic body's velocity."""
        if self._body is not None:
            self._body.apply_impulse(impulse)
            self._steer_all_soon()
        else:
            self._impulses.append(pair(impulse, "impulse"))

    @property
    def touching(self) -> "list[Body]":
        """The bodies that it touches or overlaps now."""
        return [] if self._body is None else [cast(Body, other.user) for other in self._body.touching()]

    # Where it is

    def _free_position(self, time: float | None) -> Point:
        body = self._body
        assert body is not None
        x, y = body.position
        if time is None or self._frozen:
            return x, y
        ahead = time - self._running_loop.now
        (vx, vy), (ax, ay) = body.velocity, body.acceleration
        return x + (vx + ax * ahead / 2) * ahead, y + (vy + ay * ahead / 2) * ahead

    def _values_at(self, time: float | None) -> list[float]:
        values = super()._values_at(time)
        if self._free:
            return [*self._parent_at(time).inverse_point(self._free_position(time)), *values[ROTATION:]]
        if self._drifting_since is not None and any(self._velocity):
            elapsed = (self._running_loop.now if time is None else time) - self._drifting_since
            return [
                values[X] + self._velocity[0] * elapsed,
                values[Y] + self._velocity[1] * elapsed,
                *values[ROTATION:],
            ]
        return values

    def _world_at(self, time: float | None) -> Affine:
        if not self._free:
            return super()._world_at(time)
        x, y = self._free_position(time)
        return self._parent_at(time).child(Node._values_at(self, time))._replace(x=x, y=y)

    def _note_place(self) -> None:
        """Store the present position and velocity in the node, as the start of whatever comes next."""
        if self._body is not None:
            if X not in self._tweens and Y not in self._tweens:
                self._values[:ROTATION] = self._values_at(None)[:ROTATION]
            if self._free:
                self._velocity = self._body.velocity
            self._drifting_since = None if self._frozen else self._running_loop.now

    def _write(self, first: int, values: Values) -> None:
        if self._body is None or first >= OPACITY:
            super()._write(first, values)
        elif first > Y:
            super()._write(first, values)
            self._turn()
        else:
            self._stop_tweens(first, len(values))
            self._note_place()
            super()._write(first, values)
            for body in (self, *(rider for rider in self._riders if not rider._free)):
                body._jump()

    def _jump(self) -> None:
        """Put the body in the world where the node's stored position says."""
        assert self._body is not None
        values = Node._values_at(self, None) if self._free else self._values_at(None)
        self._body.position = self._parent_at(None).point((values[X], values[Y]))
        self._turn()
        self._steer_all_soon()

    def _turn(self) -> None:
        if self._body is not None and not isinstance(self._shape, physics.Circle):
            self._body.rotation = self._world_at(None).angle

    def _carrier_moved(self) -> None:
        if self._placed_at == self._running_loop.now:  # it is still being set up
            self._jump()
        else:
            self._steer_soon()

    def _steer_soon(self) -> None:
        if self._body is not None:
            self.game._physics.unsteered[self] = None

    def _steer_all_soon(self) -> None:
        if not self._free or ROTATION in self._tweens:
            self._steer_soon()
        for rider in self._riders:
            rider._steer_soon()

    def _take_over(self, first: int) -> None:
        if first <= Y:
            self._note_place()
            self._velocity, self._free = (0.0, 0.0), False

    def _tween_changed(self, tween: ChannelTween) -> None:
        super()._tween_changed(tween)
        if tween.first <= Y and self._body is not None:
            if tween.first not in self._tweens and tween.seconds < 1e-6:  # no time in which to sweep it
                self._jump()
            self._choose_driver()
        elif tween.first == ROTATION:
            self._steer_soon()

    def _choose_driver(self) -> None:
        if self._body is None:
            return
        was_free = self._free
        self._free = self._motion is Motion.DYNAMIC and X not in self._tweens and Y not in self._tweens
        if self._free and not was_free:
            self._body.motion, self._body.velocity = Motion.DYNAMIC, self._velocity
        self._steer_all_soon()

    # Joining and leaving the world

    def _check_entry(self, world: physics.World) -> None:
        world.layers.collides(self.layer, self.layer)  # which refuses a name that the scene has not declared

    def _detach(self) -> None:
        super()._detach()
        if self._body is not None:
            self._note_place()
            self._free = False  # so that it moves with the subtree
            self._for_carriers(lambda riders: riders.pop(self, None))

    def _attach(self) -> None:
        super()._attach()
        if self._body is not None and self._active:  # moved within its scene, so its contacts go on
            self._for_carriers(lambda riders: riders.setdefault(self))
            here = self._world_at(None)
            if abs(complex(*self._body.position) - complex(here.x, here.y)) > 1e-9:
                self._jump()
            self._turn()
            self._choose_driver()
        self._activity_changed()

    def _activity_changed(self) -> None:
        if self._body is None and self._active:
            self._join()
        elif self._body is not None and not self._active:
            self._exit_world()
        if self._body is not None and self._body.frozen != self._frozen:
            self._note_place()
            self._body.frozen = self._frozen
            self._steer_all_soon()

    def _leave(self) -> None:
        super()._leave()
        if self._body is not None:
            self._exit_world()

    def _join(self) -> None:
        here = self._world_at(None)
        self._body = body = self.scene.world.add(
            self._shape,
            motion=self._motion,
            position=(here.x, here.y),
            rotation=0 if isinstance(self._shape, physics.Circle) else here.angle,
            report=self._report,
            **self._settings,
        )
        body.user, body.force = self, self._force
        self._placed_at = self._drifting_since = self._running_loop.now
        self._for_carriers(lambda riders: riders.setdefault(self))
        self._choose_driver()
        self._steer_soon()
        while self._impulses:
            body.apply_impulse(self._impulses.pop(0))
        self._repaint()

    def _exit_world(self) -> None:
        assert self._body is not None
        self._note_place()
        self.scene.world.remove(self._body)
        self._body, self._free, self._drifting_since = None, False, None
        self._for_carriers(lambda riders: riders.pop(self, None))
        self._repaint()

    def _for_carriers(self, change: "Callable[[dict[Body, None]], object]") -> None:
        for carrier in lineage(self._parent):
            change(carrier._riders)

    def _slot(self) -> int:
        return -1 if self._body is None else self._body.slot

    # Events

    def _hear(self, kind: EventKind, contact: Contact) -> None:
        if self._gone:
            return
        signals = vars(self)
        if self._report and not any(signals[name].has_listeners for name in _SIGNALS.values() if name in signals):
            self._report = False
            if self._body is not None:
                self._body.report = False
        if kind in _EXITS:
            self._unended[contact.other, _EXITS[kind]] = contact
        else:
            self._unended.pop((contact.other, kind), None)
        if _SIGNALS[kind] in signals:
            signals[_SIGNALS[kind]].emit(contact)

    def _say_goodbye(self) -> None:
        # The world's exits would come too late for this body's own signals.
        unended, self._unended = self._unended, {}
        for (_, kind), contact in unended.items():
            if _SIGNALS[kind] in vars(self):
                vars(self)[_SIGNALS[kind]].emit(contact)
        super()._say_goodbye()

    def _own_state(self) -> object:
        return self._motion.name, tuple(self.velocity)


def _checked(motion: Motion) -> Motion:
    if not isinstance(motion, Motion):
        raise TypeError(f"motion must be Motion.STATIC, Motion.KINEMATIC or Motion.DYNAMIC, not {motion!r}")
    return motion
