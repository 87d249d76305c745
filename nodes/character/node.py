"""The node that walks, jumps and slides."""

import math
from collections.abc import Iterable
from typing import Any, Unpack

import physics
from nodes.bodies.body import Body, BodyOptions
from nodes.bodies.contact import Contact
from nodes.bodies.pace import PACED_SETTINGS
from nodes.bodies.steering import Pose
from nodes.character.mover_body import MoverBody, passed_on
from nodes.character.system import CharacterSystem
from nodes.core import claims
from nodes.core.checks import flag, fraction, optional, positive, whole
from nodes.core.properties import HotProperty, Property
from nodes.core.queries import node_of
from nodes.core.registry import register
from physics import Mover, Shape, Touch
from physics.character.controller import Controller, SavedMotion
from physics.character.jumps import MOMENT, BufferedJump
from reactor import Pair, Signal, Vector, not_negative, number, pair, vector_of
from render import ROTATION, X, Y


class CharacterOptions(BodyOptions, total=False):
    """The keywords of a body, those of a `physics.Mover`, and those of jumping."""

    floor_limit: float
    step_height: float
    push_force: float | None
    blocked_by: Iterable[str] | None
    has_weight: bool
    pushable: bool
    air_jumps: int
    wall_jump_time: float
    coyote_time: float
    jump_buffer: float
    jump_cut: float
    max_fall_speed: float | None


def _count(value: int, name: str) -> int:
    not_negative(value, name)
    return whole(value, name)


@register
class Character(MoverBody):
    """A body that goes at its `velocity` as far as the world lets it, with a step on each tick.

    Up is against the scene's gravity, and without gravity the view is from above. A step is taken once the scripts of
    its tick have run. What it met is reported on arrival, just before the next tick.
    """

    jumped = Signal[None]()
    landed = Signal[float]()
    """With the speed at which it came down, in pixels a second."""
    hit_ceiling = Signal[Contact]()
    bumped = Signal[Contact]()
    """It has begun to stand on or press against a body, or another character has run into it."""
    crushed = Signal[Body]()

    def _pass_on_limits_(self) -> None:
        if self._mover_ is None:
            return
        controller, jumps, limit = self._controller_, self._controller_.jumps, self.max_fall_speed
        jumps.air_jumps, jumps.wall_jump_time, jumps.coyote_time = self.air_jumps, self.wall_jump_time, self.coyote_time
        controller.max_fall_speed = math.inf if limit is None else limit * self._pace_

    has_weight = Property(
        False, check=flag, changed=passed_on("has_weight"), doc="Whether its mass weighs on a dynamic floor."
    )
    pushable = Property(
        False,
        check=flag,
        changed=passed_on("pushable"),
        doc="Whether dynamic bodies knock it back, floors that stop rising throw it, and fields act on it.",
    )
    air_jumps = Property(
        0, check=_count, changed=_pass_on_limits_, doc="How many jumps it can make in the air before it lands again."
    )
    wall_jump_time = Property(
        0.15, check=not_negative, changed=_pass_on_limits_, doc="The seconds for which a wall jump overrides `walk_at`."
    )
    coyote_time = Property(
        0.1,
        check=not_negative,
        changed=_pass_on_limits_,
        doc="The seconds for which it can jump after leaving a floor or wall.",
    )
    jump_buffer = Property(0.1, check=not_negative, doc="The seconds for which a jump waits for a floor.")
    jump_cut = Property(0.5, check=fraction, doc="What `cut_jump` multiplies the upward speed by.")
    max_fall_speed = Property(None, check=optional(positive), changed=_pass_on_limits_, doc="In pixels a second.")

    _reserved_ = "mover"
    _readings_ = "on_floor"
    _paced_settings_ = tuple(name for name in PACED_SETTINGS if name != "gravity_scale")  # which its mover has
    _carried_: tuple[physics.Body, ...] = ()
    _tweened_ = False

    def __init__(self, shape: Shape, **options: Unpack[CharacterOptions]) -> None:
        self._controller_ = Controller()
        super().__init__(shape, **options)

    def _get_velocity_(self) -> Vector:
        x, y = self._controller_.velocity
        return vector_of(x / self._pace_, y / self._pace_)

    def _set_velocity_(self, value: Pair) -> None:
        (x, y), pace = pair(value, "velocity"), self._pace_
        self._controller_.velocity = x * pace, y * pace
        if claims.held or self._tweens_:
            self._take_over_velocity_()

    def _take_over_velocity_(self) -> None:
        """Its velocity has been set, which stops the tweens of that and of its position."""
        claims.take_over(self, "velocity")
        self._stop_tweens_(X, 2)

    velocity = HotProperty(
        (0, 0),
        get=_get_velocity_,
        set=_set_velocity_,
        doc="In pixels a second, on top of its floor's. Each step adds gravity, and takes away what was blocked.",
    )

    @property
    def mover(self) -> Mover:
        """For prediction. It has a new one each time that it joins a world."""
        if self._mover_ is None:
            raise RuntimeError(f"{self._describe_()} has no mover while it is disabled or outside a running scene")
        return self._mover_

    @property
    def on_floor(self) -> bool:
        """As of the latest tick, like `floor`, `wall` and `ceiling`."""
        return self._controller_.arrived.on_floor

    @property
    def floor(self) -> Contact | None:
        return self._contact_(self._controller_.arrived.floor)

    @property
    def wall(self) -> Contact | None:
        touch = self._controller_.arrived.wall
        return None if touch is None else self._contact_(touch)

    @property
    def ceiling(self) -> Contact | None:
        return self._contact_(self._controller_.arrived.ceiling)

    def walk_at(self, speed: float) -> None:
        """Set the sideways part of its velocity, in pixels a second. When gravity points down, that is x.

        It does nothing for `wall_jump_time` after a jump from a wall.
        """
        side = number(speed, "speed") * self._pace_
        controller = self._controller_ if self._mover_ is not None else self._oriented_()
        if controller.walk_at(side, self.time) and (claims.held or self._tweens_):
            self._take_over_velocity_()

    def jump(self, speed: float, *, off_wall: float | None = None, anywhere: bool = False) -> None:
        """Jump at a speed in pixels a second: on the next step, or on one within `jump_buffer`.

        It jumps from a floor, or else from a wall if `off_wall` gives the speed at which to leave one, or else from
        the air if it has `air_jumps` left. With `anywhere` it needs none of these, as on a ladder or a rope.
        """
        speed, away = positive(speed, "speed"), optional(not_negative)(off_wall, "off_wall")
        until = self.time + self.jump_buffer
        self._controller_.jumps.waiting = _scaled(
            BufferedJump(speed, until, away, flag(anywhere, "anywhere")), self._pace_
        )

    def cut_jump(self) -> None:
        """Make the jump that is rising, or waiting, a lower one. Call it when the button is let go."""
        self._oriented_().cut_jump(self.jump_cut)

    def apply_force(self, force: Pair, at: Pair | None = None) -> None:
        """Add to its lasting `force`. It does not turn, so `at` makes no difference."""
        self.force += pair(force, "force")

    def drop(self) -> None:
        """Fall through the one-way platform that it stands on at its next step, if any."""
        self._controller_.dropping = True

    def fits(self, shape: Shape) -> bool:
        """Whether there is room for another shape where it is now, as for standing up under a low roof."""
        self._ignore_riders_(self.mover)
        return self.mover.fits(self._as_mirrored_(self._checked_shape_(shape)))

    # Stepping

    def _oriented_(self) -> Controller:
        """Its controller, told which way is up. Without a mover, that has no world to ask."""
        self._controller_.orient(*self._scene_gravity_(), self.gravity_scale)
        return self._controller_

    def _depart_(self, tick: float) -> None:
        controller, now = self._controller_, self.time
        if (arrives_at := controller.arrives_at) is not None:
            if arrives_at > now + tick * self._pace_ - MOMENT:  # it has only just set out
                return
            self._arrive_()
        if self._mover_ is None or self._frozen_ or self._stopped_ or self._tweened_ or self._driven_:
            return
        if self._riders_ or self._carried_:
            self._ignore_riders_(self._mover_)
        jumps = controller.depart(now)
        if self._pace_ != 1.0:
            controller.arrives_at = now + tick * self._pace_
        if self._riders_ or self._tweens_:
            self._steer_all_soon_()
        if jumps:
            if controller.jumps.push_off is not None:
                self._take_over_velocity_()
            self.jumped.emit()

    def _ignore_riders_(self, mover: Mover) -> None:
        """Have the mover ignore the bodies that the character carries."""
        if self._riders_ or self._carried_:
            carried = self._carried_bodies_()
            mover.ignored = [*(body for body in mover.ignored if body not in self._carried_), *carried]
            self._carried_ = tuple(carried)

    def _pose_at_(self, time: float | None) -> Pose:
        """At the end of a step this is the mover's goal, since a blow on the way can bend the body's present line."""
        pose = super()._pose_at_(time)
        if time is None or (arrives_at := self._controller_.arrives_at) is None or self._is_still_:
            return pose
        arrives = abs(time - self._running_loop_.now - (arrives_at - self.time) / self._pace_) < MOMENT
        return (*self.mover.state.position, pose[ROTATION]) if arrives else pose

    def _arrive_(self) -> None:
        controller = self._controller_
        if self._frozen_ or self._stopped_ or not controller.arrive():
            return
        before, state, body = controller.earlier, controller.arrived, self.mover.body
        up_x, up_y = self._up_() or (0, 0)
        for touch in controller.new_touches():
            if (contact := self._contact_(touch)) is not None:
                self._bump_(contact, body)
        if state.ceiling and not before.ceiling and (contact := self._contact_(state.ceiling)) is not None:
            self.hit_ceiling.emit(contact)
        if state.on_floor and not before.on_floor:
            x, y = state.carry[0] - controller.approach[0], state.carry[1] - controller.approach[1]
            self.landed.emit(max(x * up_x + y * up_y, 0.0) / self._pace_)
        if state.crushed_by and not before.crushed_by and isinstance(crusher := node_of(state.crushed_by), Body):
            self.crushed.emit(crusher)

    def _bump_(self, contact: Contact, body: physics.Body) -> None:
        """Emit `bumped`. When two characters meet each hears it once, whichever runs into the other."""
        other = contact.other
        if not isinstance(other, Character) or other._mover_ is None:
            self.bumped.emit(contact)
            return
        its = other._controller_
        its_last = its.earlier if its.arrives_at is None else its.arrived
        was_pressing, presses = (
            any(t.body is body for t in state.touches) for state in (its_last, other._mover_.state)
        )
        if not was_pressing:
            self.bumped.emit(contact)
            if not presses:
                back = vector_of(*-contact.normal), vector_of(*-contact.relative_velocity)
                other.bumped.emit(Contact(self, contact.point, *back))

    def _contact_(self, touch: Touch | None) -> Contact | None:
        if touch is None or not isinstance(other := node_of(touch.body), Body):
            return None
        relative = vector_of(*self._controller_.approach) - vector_of(*touch.body.velocity_at(touch.point))
        return Contact(other, vector_of(*touch.point), vector_of(*touch.normal), vector_of(*relative))

    def _start_over_(self) -> None:
        """Drop the step that is under way, because the character has been teleported."""
        if (mover := self._mover_) is not None:
            self._ignore_riders_(mover)
            self._controller_.start_over()

    # Its place among the bodies

    def _make_body_(self, pose: dict[str, Any]) -> physics.Body:
        mover = self._controller_.mover = self._make_mover_(
            position=pose["position"], up=self._up_(), has_weight=self.has_weight, pushable=self.pushable
        )
        mover.body.rotation, mover.body.angular_velocity = pose["rotation"], self._rates_[ROTATION]
        self._set_up_(mover.body)
        self._pass_on_limits_()
        self.game.services[CharacterSystem].enrol(self)
        return mover.body

    def _exit_world_(self) -> None:
        super()._exit_world_()
        del self.game.services[CharacterSystem].characters[self]
        self._controller_.mover, self._controller_.jumps.stood_at = None, -math.inf
        self._controller_.set_adrift()

    def _choose_leader_(self) -> None:
        if self._body_ is None:
            return
        was_tweened, self._tweened_ = self._tweened_, X in self._tweens_ or Y in self._tweens_
        if self._tweened_:
            self._rates_, self._controller_.velocity = (0.0, 0.0, self._rates_[ROTATION]), (0.0, 0.0)
            self._controller_.set_adrift()
        elif was_tweened:
            self._jump_(turn=False)
            self._start_over_()
        self._free_ = not self._tweened_
        self._resync_()
        self._steer_all_soon_()

    def _jump_(self, *, move: bool = True, turn: bool = True) -> None:
        before = self.mover.body.position
        super()._jump_(move=move, turn=turn)
        if math.dist(before, self.mover.body.position) > MOMENT and self._joined_at_ != self._running_loop_.now:
            self._start_over_()

    def _activity_changed_(self) -> None:
        was_frozen = self._body_ is not None and self._body_.frozen
        super()._activity_changed_()
        if was_frozen and self._body_ is not None and not self._is_still_ and not self._tweened_:
            # The next tick may be further off than the end of its step, which it must not overshoot.
            wait = self._running_loop_.ticks.next_time - self._running_loop_.now
            left = (
                0.0 if (arrives_at := self._controller_.arrives_at) is None else (arrives_at - self.time) / self._pace_
            )
            if left < wait - MOMENT:
                self._body_.velocity = vector_of(*self._body_.velocity) * (max(left, 0.0) / wait)
            self.game.services[CharacterSystem].enrol(self)

    def _scale_motion_(self, ratio: float) -> None:
        """A step that is under way ends as it was planned, and the next has the new pace."""
        controller, now = self._controller_, self.time
        controller.velocity = controller.velocity[0] * ratio, controller.velocity[1] * ratio
        if controller.arrives_at is not None:
            controller.arrives_at = now + (controller.arrives_at - now) * ratio
        if controller.jumps.waiting is not None:
            controller.jumps.waiting = _scaled(controller.jumps.waiting, ratio)
        if self._body_ is not None:
            self._body_.angular_velocity *= ratio

    def _fit_pace_(self) -> None:
        super()._fit_pace_()
        self.mover.gravity_scale = self.gravity_scale * self._pace_ * self._pace_
        self.mover.push_force = self.push_force and self.push_force * self._pace_
        self._pass_on_limits_()

    def _take_charge_(self) -> None:
        assert self._body_ is not None
        self._body_.frozen = self._is_still_
        self._set_up_(self._body_)
        if self._body_ is not self.mover.body:
            self._replace_mover_()
        self._fit_shape_()
        if self._tweened_:
            self._jump_()
        else:
            self._start_over_()

    def _save_motion_(self) -> SavedMotion:
        return self._controller_.save(self.time)

    def _restore_motion_(self, saved: SavedMotion) -> None:
        if not self._tweened_:
            self._controller_.restore(saved, self.time)
            self.game.services[CharacterSystem].enrol(self)

    def _own_state_(self) -> object:
        own = self._controller_
        stepping = own.velocity, self._mover_ and self._mover_.state, self.on_floor, own.arrives_at
        return super()._own_state_(), stepping, own.jumps.summary(), own.jumps.rising, own.dropping


def _scaled(jump: BufferedJump, ratio: float) -> BufferedJump:
    return jump._replace(speed=jump.speed * ratio, off_wall=jump.off_wall and jump.off_wall * ratio)
