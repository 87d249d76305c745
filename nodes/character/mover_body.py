"""What characters and avatars share: a body that a `physics.Mover` moves."""

import math
from collections.abc import Callable
from typing import Any, ClassVar

import physics
from nodes.bodies.body import Body
from nodes.core.checks import layer_names, optional
from nodes.core.properties import Property
from nodes.core.queries import check_layers
from physics import Motion, Mover, Shape
from physics.character.controller import up_against
from reactor import Pair, Vector, not_negative, number, pair

_RULES = ("floor_limit", "step_height", "push_force", "blocked_by")


def _slope(value: float, name: str) -> float:
    if not math.radians(1) <= number(value, name) <= math.radians(89):
        raise ValueError(f"{name} must be from 1 to 89 degrees, in radians as in math.radians(50), not {value}")
    return float(value)


def _kinematic(motion: Motion, name: str) -> Motion:
    if motion is not Motion.KINEMATIC:
        raise ValueError(f"the {name} of a character or an avatar is always Motion.KINEMATIC: use a Body for {motion}")
    return motion


def passed_on(rule: str) -> Callable[["MoverBody"], None]:
    return lambda node: node._tell_mover_(rule)


class MoverBody(Body):
    _reserved_ = "on_floor"
    _has_mover_ = True
    _paced_settings_: ClassVar[tuple[str, ...]] = ()
    _mover_: Mover | None = None

    def _get_motion_(self) -> Motion:
        return Motion.KINEMATIC

    motion = Property(
        Motion.KINEMATIC,
        check=_kinematic,
        get=_get_motion_,
        set=lambda node, motion: None,
        doc="It is always kinematic.",
    )
    gravity_scale = Property(
        1.0, check=number, changed=passed_on("gravity_scale"), doc="Multiplies the scene's gravity."
    )
    floor_limit = Property(
        math.radians(46), check=_slope, changed=passed_on("floor_limit"), doc="The steepest floor, in radians."
    ).edited_as("angle")
    step_height = Property(
        0.0, check=not_negative, changed=passed_on("step_height"), doc="The highest step that it walks up, in pixels."
    )
    push_force = Property(
        None,
        check=optional(not_negative),
        changed=passed_on("push_force"),
        doc="The most with which it pushes a dynamic body, in kilogram pixels a second squared.",
    )
    blocked_by = Property(
        None,
        check=optional(layer_names),
        changed=passed_on("blocked_by"),
        doc="The layers that stop it. With None, those are all that its own layer meets.",
    )

    def __init__(self, shape: Shape, **options: Any) -> None:
        _kinematic(options.setdefault("motion", Motion.KINEMATIC), "motion")
        super().__init__(shape, **options)

    def apply_impulse(self, impulse: Pair, at: Pair | None = None) -> None:
        """Add `impulse / mass` to its velocity. It does not turn, so `at` makes no difference."""
        blow = Vector(*pair(impulse, "impulse"))
        self._push_(lambda body: setattr(self, "velocity", self.velocity + blow / (body.mass * self._pace_)))

    def _tell_mover_(self, rule: str) -> None:
        if self._mover_ is not None:
            setattr(self._mover_, rule, getattr(self, rule))
            if self._pace_ != 1.0:
                self._fit_pace_()

    def _gravity_(self) -> tuple[float, float]:
        (x, y), scale = self.scene.world.gravity, self.gravity_scale
        return x * scale, y * scale

    def _up_(self) -> tuple[float, float] | None:
        return up_against(*self._scene_gravity_(), self.gravity_scale)

    def _scene_gravity_(self) -> tuple[float, float]:
        return (0.0, 0.0) if self._scene_ is None else self.scene.world.gravity

    def _checked_shape_(self, shape: Shape) -> Shape:
        if len(super()._checked_shape_(shape).parts) != 1 or shape.area == 0:
            kind = type(self).__name__
            raise ValueError(f"the shape of {kind} must be one convex piece, such as a Box or Capsule, not {shape!r}")
        return shape

    def _fit_shape_(self) -> None:
        assert self._mover_ is not None
        if self._mover_.shape is not (shape := self._mirrored_shape_()):
            self._mover_.shape = shape
            (self._counterpart_() or self._mover_.body).mass = self._settings_.get("mass")

    def _take_charge_(self) -> None:
        assert self._mover_ is not None
        if self._body_ is self._mover_.body:
            super()._take_charge_()
        else:
            self._replace_mover_()

    def _replace_mover_(self) -> None:
        """A rewind has brought back a body that it had before it last left the world, and that body has no mover."""
        self._exit_world_()
        self._activity_changed_()

    def _check_entry_(self, world: physics.World) -> None:
        super()._check_entry_(world)
        check_layers(world, self.blocked_by or ())

    def _exit_world_(self) -> None:
        super()._exit_world_()
        self._mover_ = None

    def _make_mover_(self, **keywords: Any) -> Mover:
        rules = {rule: getattr(self, rule) for rule in _RULES}
        self._mover_ = Mover(self.scene.world, self._shape_, **keywords, **rules)
        self._mover_.gravity_scale = self.gravity_scale
        return self._mover_
