"""The node that walks, jumps and slides."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, Unpack

import physics
from nodes.bodies.body import Body, BodyOptions
from nodes.bodies.contact import Contact
from nodes.bodies.steering import Pose
from nodes.character.forces import FORCE_SETTINGS, accelerated, fields_around
from nodes.character.mover_body import MoverBody, passed_on
from nodes.character.system import CharacterSystem
from nodes.core.checks import flag, fraction, optional, positive, whole
from nodes.core.properties import Property
from nodes.core.queries import node_of
from nodes.core.registry import register
from physics import Motion, Mover, MoverState, Shape, Touch
from reactor import Pair, Signal, Vector, not_negative, number, pair, vector_of
from render import ROTATION, X, Y

MOMENT = 1e-9
"""In seconds: sums of ticks that differ by less are equal."""
_ADRIFT = MoverState((0, 0))
"""Touching nothing."""
_NO_WALL = (-math.inf, 0.0)


class CharacterState(NamedTuple):
    """How a character stood before a step, for a scene's snapshot."""

    state: MoverState
    arrived: MoverState
    velocity: tuple[float, float]
    airborne: float
    jumping: bool
    air_jumps_made: int
    wall: tuple[float, float]
    """The seconds since it pressed against a wall, and the side to which that wall faced."""
    walk_delay: float


class BufferedJump(NamedTuple):
    """A jump that waits for something to jump from."""

    speed: float
    until: float
    off_wall: float | None
    anywhere: bool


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

    has_weight = Property(
        False, check=flag, changed=passed_on("has_weight"), doc="Whether its mass weighs on a dynamic floor."
    )
    pushable = Property(
        False,
        check=flag,
        changed=passed_on("pushable"),
        doc="Whether dynamic bodies knock it back, floors that stop rising throw it, and fields act on it.",
    )
    air_jumps = Property(0, check=_count, doc="How many jumps it can make in the air before it lands again.")
    wall_jump_time = Property(0.15, check=not_negative, doc="The seconds for which a wall jump overrides `walk_at`.")
    coyote_time = Property(
        0.1, check=not_negative, doc="The seconds for which it can jump after leaving a floor or wall."
    )
    jump_buffer = Property(0.1, check=not_negative, doc="The seconds for which a jump waits for a floor.")
    jump_cut = Property(0.5, check=fraction, doc="What `cut_jump` multiplies the upward speed by.")
    max_fall_speed = Property(None, check=optional(positive), doc="In pixels a second.")

    _reserved_ = "mover"
    _readings_ = "on_floor"
    _step_start_: CharacterState | None = None
    _velocity_ = _approach_ = (0.0, 0.0)  # its own, and that with which it set out on its latest step
    _predicted_ = _ADRIFT, (0.0, 0.0)  # the predicted end of that step, and the velocity there
    _arrived_ = _earlier_ = _ADRIFT  # as of the latest tick, and of the one before
    _arrives_at_: float | None = None  # this and the next four are in the node's own time
    _stood_at_ = -math.inf
    _last_wall_ = _NO_WALL  # when it last pressed against a wall, and the side, 1 or -1, to which that faced
    _walks_from_ = -math.inf
    _buffered_jump_: BufferedJump | None = None
    _air_jumps_made_ = 0
    _carried_: tuple[physics.Body, ...] = ()
    _jumping_ = _dropping_ = _tweened_ = False

    def __init__(self, shape: Shape, **options: Unpack[CharacterOptions]) -> None:
        super().__init__(shape, **options)

    def _get_velocity_(self) -> Vector:
        return vector_of(*self._velocity_)

    def _set_velocity_(self, value: Pair) -> None:
        self._velocity_ = pair(value, "velocity")
        self._stop_tweens_(X, 2)

    velocity = Property(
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
        return self._arrived_.on_floor

    @property
    def floor(self) -> Contact | None:
        return self._contact_(self._arrived_.floor)

    @property
    def wall(self) -> Contact | None:
        return self._contact_(self._arrived_.wall)

    @property
    def ceiling(self) -> Contact | None:
        return self._contact_(self._arrived_.ceiling)

    def walk_at(self, speed: float) -> None:
        """Set the sideways part of its velocity, in pixels a second. When gravity points down, that is x.

        It does nothing for `wall_jump_time` after a jump from a wall.
        """
        side = number(speed, "speed")
        if self._walks_from_ == -math.inf or self.time >= self._walks_from_ - MOMENT:
            self._set_side_(side)

    def jump(self, speed: float, *, off_wall: float | None = None, anywhere: bool = False) -> None:
        """Jump at a speed in pixels a second: on the next step, or on one within `jump_buffer`.

        It jumps from a floor, or else from a wall if `off_wall` gives the speed at which to leave one, or else from
        the air if it has `air_jumps` left. With `anywhere` it needs none of these, as on a ladder or a rope.
        """
        speed, away = positive(speed, "speed"), optional(not_negative)(off_wall, "off_wall")
        self._buffered_jump_ = BufferedJump(speed, self.time + self.jump_buffer, away, flag(anywhere, "anywhere"))

    def cut_jump(self) -> None:
        """Make the jump that is rising, or waiting, a lower one. Call it when the button is let go."""
        if (waiting := self._buffered_jump_) is not None:
            self._buffered_jump_ = waiting._replace(speed=waiting.speed * self.jump_cut)
        elif self._jumping_ and self._rise_() > 0:
            self._set_rise_(self._rise_() * self.jump_cut)
        self._jumping_ = False

    def apply_force(self, force: Pair, at: Pair | None = None) -> None:
        """Add to its lasting `force`. It does not turn, so `at` makes no difference."""
        self.force += pair(force, "force")

    def drop(self) -> None:
        """Fall through the one-way platform that it stands on at its next step, if any."""
        self._dropping_ = True

    def fits(self, shape: Shape) -> bool:
        """Whether there is room for another shape where it is now, as for standing up under a low roof."""
        self._ignore_riders_(self.mover)
        return self.mover.fits(self._as_mirrored_(self._checked_shape_(shape)))

    # Stepping

    def _rise_axis_(self) -> tuple[float, float]:
        """Up, or the top of the screen if there is no gravity."""
        return self._up_() or (0.0, -1.0)

    def _rise_(self) -> float:
        up_x, up_y = self._rise_axis_()
        return self._velocity_[0] * up_x + self._velocity_[1] * up_y

    def _set_rise_(self, speed: float) -> None:
        (up_x, up_y), (x, y), rise = self._rise_axis_(), self._velocity_, self._rise_()
        self._velocity_ = (x - up_x * rise) + up_x * speed, (y - up_y * rise) + up_y * speed

    def _set_side_(self, speed: float) -> None:
        (up_x, up_y), rise = self._rise_axis_(), self._rise_()
        self.velocity = rise * up_x - speed * up_y, rise * up_y + speed * up_x

    def _is_jointed_(self) -> bool:
        """While a joint holds it its body is dynamic, and the world applies forces and fields."""
        return self.mover.body.motion is Motion.DYNAMIC

    def _fields_(self) -> list[physics.Field]:
        return fields_around(self.mover.body) if self.pushable and not self._is_jointed_() else []

    def _gravity_(self) -> tuple[float, float]:
        for field in reversed(self._fields_()):
            if field.gravity is not None:
                return field.gravity[0] * self.gravity_scale, field.gravity[1] * self.gravity_scale
        return super()._gravity_()

    def _feel_forces_(self, seconds: float) -> bool:
        """Apply the forces other than gravity, and return whether there are any."""
        fields = self._fields_()
        if (not fields and FORCE_SETTINGS.isdisjoint(self._settings_)) or self._is_jointed_():
            return False
        self._velocity_ = accelerated(self.mover.body, self._velocity_, fields, self._running_loop_.now, seconds)
        return True

    def _fall_(self, seconds: float) -> None:
        self._feel_forces_(seconds)
        (x, y), (pull_x, pull_y), limit = self._velocity_, self._gravity_(), self.max_fall_speed
        self._velocity_ = x + pull_x * seconds, y + pull_y * seconds
        if limit is not None and (pull_x or pull_y) and self._rise_() < -limit:
            self._set_rise_(-limit)

    def _depart_(self) -> None:
        tick, now = 1 / self._running_loop_.ticks.rate, self.time
        if self._arrives_at_ is not None and self._arrives_at_ > now + tick - MOMENT:  # it has only just set out
            return
        self._arrive_()
        if self._mover_ is None or self._frozen_ or self._tweened_ or self._driven_:
            return
        if (up := self._up_()) != self._mover_.up:
            self._mover_.up = up
        self._ignore_riders_(self._mover_)
        self._step_start_ = self._save_motion_()
        jumps = self._take_off_(now, tick)
        # Half of a tick's gravity on each side of the step puts it on the exact parabola.
        self._fall_(tick / 2)
        state = self._mover_.step(self._velocity_, drop=self._dropping_)
        self._approach_, self._arrives_at_, self._dropping_ = self._velocity_, now + tick, False
        self._predict_(state)
        self._steer_all_soon_()
        if jumps:
            self.jumped.emit()

    def _ignore_riders_(self, mover: Mover) -> None:
        """Have the mover ignore the bodies that the character carries."""
        if self._riders_ or self._carried_:
            carried = self._carried_bodies_()
            mover.ignored = [*(body for body in mover.ignored if body not in self._carried_), *carried]
            self._carried_ = tuple(carried)

    def _predict_(self, state: MoverState) -> None:
        self._velocity_, half_tick = state.velocity, 1 / self._running_loop_.ticks.rate / 2
        if not state.on_floor:
            self._fall_(half_tick)
        elif self._feel_forces_(half_tick):  # the floor takes the part that is not sideways
            up_x, up_y = self._rise_axis_()
            self._set_rise_(state.velocity[0] * up_x + state.velocity[1] * up_y)
        self._predicted_ = state, self._velocity_

    def _pose_at_(self, time: float | None) -> Pose:
        """At the end of a step this is the mover's goal, since a blow on the way can bend the body's present line."""
        pose = super()._pose_at_(time)
        if time is None or self._arrives_at_ is None or self._frozen_:
            return pose
        arrives = abs(time - self._running_loop_.now - (self._arrives_at_ - self.time)) < MOMENT
        return (*self.mover.state.position, pose[ROTATION]) if arrives else pose

    def _take_off_(self, now: float, tick: float) -> bool:
        """Make the jump that is waiting, if there is something to jump from, and return whether it has."""
        wish, rise, wall = self._buffered_jump_, self._rise_(), self._arrived_.wall
        self._jumping_ = self._jumping_ and rise > 0
        if self.on_floor:  # only walking off earns coyote time
            self._stood_at_ = -math.inf if self._dropping_ or rise > MOMENT else now
            self._last_wall_, self._walks_from_, self._air_jumps_made_ = _NO_WALL, -math.inf, 0
        elif wall is not None:
            up_x, up_y = self._rise_axis_()
            self._last_wall_ = now, math.copysign(1, wall.normal[1] * up_x - wall.normal[0] * up_y)
        if wish is None:
            return False
        (touched_at, side), grace = self._last_wall_, self.coyote_time + MOMENT
        if wish.anywhere or self.on_floor or now - self._stood_at_ <= grace:
            self._air_jumps_made_ = 0
        elif wish.off_wall is not None and now - touched_at <= grace:
            self._set_side_(side * wish.off_wall)
            self._last_wall_, self._walks_from_, self._air_jumps_made_ = _NO_WALL, now + self.wall_jump_time, 0
        elif self._air_jumps_made_ < self.air_jumps:
            self._air_jumps_made_ += 1
        else:
            if now + tick > wish.until + MOMENT:
                self._buffered_jump_ = None
            return False
        self._set_rise_(max(wish.speed, rise))
        self._buffered_jump_, self._stood_at_, self._jumping_ = None, -math.inf, True
        return True

    def _arrive_(self) -> None:
        if self._mover_ is None or self._arrives_at_ is None:
            return
        before, state, body, (up_x, up_y) = self._arrived_, self._mover_.state, self._mover_.body, self._up_() or (0, 0)
        self._earlier_, self._arrived_, self._arrives_at_ = before, state, None
        if state is not self._predicted_[0]:  # something changed course on the way. What a script has set since stands
            (x, y), (left_x, left_y) = self._velocity_, self._predicted_[1]
            self._predict_(state)
            self._velocity_ = self._velocity_[0] if x == left_x else x, self._velocity_[1] if y == left_y else y
        for touch in state.touches:
            if not _continues(touch, before.touches) and (contact := self._contact_(touch)) is not None:
                self._bump_(contact, body)
        if state.ceiling and not before.ceiling and (contact := self._contact_(state.ceiling)) is not None:
            self.hit_ceiling.emit(contact)
        if state.on_floor and not before.on_floor:
            x, y = state.carry[0] - self._approach_[0], state.carry[1] - self._approach_[1]
            self.landed.emit(max(x * up_x + y * up_y, 0.0))
        if state.crushed_by and not before.crushed_by and isinstance(crusher := node_of(state.crushed_by), Body):
            self.crushed.emit(crusher)

    def _bump_(self, contact: Contact, body: physics.Body) -> None:
        """Emit `bumped`. When two characters meet each hears it once, whichever runs into the other."""
        other = contact.other
        if not isinstance(other, Character) or other._mover_ is None:
            self.bumped.emit(contact)
            return
        its_last = other._earlier_ if other._arrives_at_ is None else other._arrived_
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
        relative = vector_of(*self._approach_) - vector_of(*touch.body.velocity_at(touch.point))
        return Contact(other, vector_of(*touch.point), vector_of(*touch.normal), vector_of(*relative))

    def _start_over_(self) -> None:
        """Drop the step that is under way, because the character has been teleported."""
        if (mover := self._mover_) is not None:
            self._ignore_riders_(mover)
            here = mover.predict(MoverState(mover.body.position), (0, 0))
            mover.state = MoverState(mover.body.position, on_floor=here.on_floor)
            self._arrived_, self._arrives_at_, self._stood_at_, self._last_wall_ = here, None, -math.inf, _NO_WALL

    # Its place among the bodies

    def _make_body_(self, pose: dict[str, Any]) -> physics.Body:
        mover = self._make_mover_(
            position=pose["position"], up=self._up_(), has_weight=self.has_weight, pushable=self.pushable
        )
        mover.body.rotation, mover.body.angular_velocity = pose["rotation"], self._rates_[ROTATION]
        self._set_up_(mover.body)
        self.game.services[CharacterSystem].enrol(self)
        return mover.body

    def _exit_world_(self) -> None:
        super()._exit_world_()
        del self.game.services[CharacterSystem].characters[self]
        self._arrived_, self._arrives_at_, self._stood_at_ = _ADRIFT, None, -math.inf

    def _choose_leader_(self) -> None:
        if self._body_ is None:
            return
        was_tweened, self._tweened_ = self._tweened_, X in self._tweens_ or Y in self._tweens_
        if self._tweened_:
            self._rates_, self._velocity_ = (0.0, 0.0, self._rates_[ROTATION]), (0.0, 0.0)
            self._arrived_, self._arrives_at_ = _ADRIFT, None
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
        if was_frozen and self._body_ is not None and not self._frozen_ and not self._tweened_:
            # The next tick may be further off than the end of its step, which it must not overshoot.
            wait = self._running_loop_.ticks.next_time - self._running_loop_.now
            left = 0.0 if self._arrives_at_ is None else self._arrives_at_ - self.time
            if left < wait - MOMENT:
                self._body_.velocity = vector_of(*self._body_.velocity) * (max(left, 0.0) / wait)
            self.game.services[CharacterSystem].enrol(self)

    def _take_charge_(self) -> None:
        assert self._body_ is not None
        self._body_.frozen = self._frozen_
        self._set_up_(self._body_)
        if self._body_ is not self.mover.body:
            self._replace_mover_()
        self._fit_shape_()
        if self._tweened_:
            self._jump_()
        else:
            self._start_over_()

    def _save_motion_(self) -> CharacterState:
        if self._arrives_at_ is not None and self._step_start_ is not None:
            return self._step_start_
        now, (touched_at, side) = self.time, self._last_wall_
        jumps = self._jumping_, self._air_jumps_made_, (now - touched_at, side), self._walks_from_ - now
        return CharacterState(self.mover.state, self._arrived_, self._velocity_, now - self._stood_at_, *jumps)

    def _restore_motion_(self, state: CharacterState) -> None:
        if not self._tweened_:
            now, (since_wall, side) = self.time, state.wall
            self.mover.state, self._arrived_, self._velocity_ = state.state, state.arrived, state.velocity
            self._jumping_, self._air_jumps_made_ = state.jumping, state.air_jumps_made
            self._last_wall_, self._walks_from_ = (now - since_wall, side), now + state.walk_delay
            self._stood_at_, self._arrives_at_, self._buffered_jump_ = now - state.airborne, None, None
            self.game.services[CharacterSystem].enrol(self)

    def _own_state_(self) -> object:
        stepping = self._velocity_, self._mover_ and self._mover_.state, self.on_floor, self._arrives_at_
        jumps = self._stood_at_, self._last_wall_, self._walks_from_, self._buffered_jump_, self._air_jumps_made_
        return super()._own_state_(), stepping, jumps, self._jumping_, self._dropping_


def _continues(touch: Touch, earlier: list[Touch]) -> bool:
    """Whether it is the same body as before, on roughly the same side."""
    x, y = touch.normal
    node = node_of(touch.body)
    return any(node_of(old.body) is node and old.normal[0] * x + old.normal[1] * y > 0.5 for old in earlier)
