"""The node that a player controls, and that the player's own machine predicts."""

import inspect
import operator
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeVar, Unpack, cast, get_args

import msgspec

import physics
from nodes.bodies.body import BodyOptions
from nodes.character.mover_body import MoverBody
from nodes.core.channels import Values
from nodes.core.properties import Property
from nodes.core.scene import Scene
from nodes.core.tweens.easing import Ease
from nodes.core.tweens.tween import Tween
from nodes.net.commands import Command, require_limits
from nodes.net.deltas import LARGEST_SLOT, Record
from nodes.net.replicated import ON_FLOOR, Replicated
from physics import Mover, MoverState, Shape
from reactor import Input, Pair, Vector, looking_back, pair
from reactor.net import Peer, encode
from render import ROTATION, SCALE_X, X

C = TypeVar("C", bound=Command)

MOTION = ("position.x", "position.y", "rotation", "velocity.x", "velocity.y", "carry.x", "carry.y")
"""The first slots of an avatar's state. Then come the slots of `STATUS`, and those of its predicted properties."""
STATUS = ("on_floor", "teleports", "paused")
PAUSED = len(MOTION) + STATUS.index("paused")


class AvatarOptions(BodyOptions, total=False):
    """The keywords of a body, those of a `physics.Mover`, and its owner."""

    floor_limit: float
    step_height: float
    push_force: float | None
    blocked_by: Sequence[str] | None
    peer: Peer | None


class Avatar(Replicated, MoverBody, Generic[C]):
    """A player's body in a `NetScene`: `class Runner(Avatar[Keys])`, with a `control` and a `step`.

    After each step it goes at its `velocity` for one tick, and slides and falls as a `Character` does.
    """

    _reserved_ = "control step"
    _readings_ = "on_floor"
    _driven_ = True
    _command_decoder_: ClassVar[msgspec.msgpack.Decoder[Any]] = msgspec.msgpack.Decoder(Command)
    _step_pose_: list[float] | None = None
    """Its pose in the world after the latest step, which its body follows. None on a client that does not own it."""
    _velocity_ = _carry_ = (0.0, 0.0)
    _on_floor_ = _suspended_ = _replaying_ = False
    _teleports_shown_ = _last_control_tick_ = 0
    _seen_at_: float | None = None
    _taps_: set[str] | None = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name in ("control", "step"):
            if inspect.iscoroutinefunction(vars(cls).get(name)):
                raise TypeError(f"{cls.__name__}.{name} is called on each tick, and cannot wait: make it a plain `def`")
        for command in (arg for base in vars(cls).get("__orig_bases__", ()) for arg in get_args(base)):
            if isinstance(command, type) and issubclass(command, Command):
                require_limits(command, command.__name__)
                if required := [field.name for field in msgspec.structs.fields(command) if field.required]:
                    raise TypeError(f"{command.__name__}.{required[0]} needs a default, for a player who is silent")
                cls._command_decoder_ = msgspec.msgpack.Decoder(command)

    def __init__(self, shape: Shape, **options: Unpack[AvatarOptions]) -> None:
        super().__init__(shape, **options)

    def control(self) -> C:
        """Override it to say what the player is doing. It is called once a tick, where the avatar is controlled."""
        return cast(C, self._command_decoder_.type())

    def step(self, command: C, seconds: float) -> None:
        """Override it with the rules of one tick, which run on the server and on the owner's machine.

        The owner runs them again after a correction. So they may change only `position`, `rotation`, `velocity` and
        `Predicted` properties, and emit signals.
        """

    def tapped(self, action: str) -> bool:
        """For `control`: whether an action has been pressed since the last command, however briefly."""
        self.input[action]  # which refuses a name that the game does not have
        return action in (self._taps_ or ())

    @property
    def input(self) -> Input:
        """This machine's input, for `control`. On the server, reading it in the `step` of a client's avatar raises."""
        if self._stepping_ and self._peer_ is not None:
            raise RuntimeError(
                f"{type(self).__name__}.step also runs on the server, which does not have this player's keys. "
                "Read them in `control`, and put them in the command."
            )
        return super().input

    def _get_velocity_(self) -> Vector:
        is_interpolated = self._is_replica_ and self._step_pose_ is None
        return Vector(*(self._present_rates_()[:2] if is_interpolated else self._velocity_))

    def _set_velocity_(self, value: Pair) -> None:
        self._velocity_ = pair(value, "velocity")

    velocity = Property(
        (0, 0),
        get=_get_velocity_,
        set=_set_velocity_,
        doc="In pixels a second. Each step adds gravity, and takes away the part that was blocked.",
    )

    @property
    def on_floor(self) -> bool:
        return self._on_floor_

    @property
    def seen_at(self) -> float | None:
        """In `step`, the `at=` for a query that is to find the other bodies where this player saw them."""
        return self._seen_at_

    @property
    def replaying(self) -> bool:
        """In `step`, whether this is a second run, in which signals and sounds are muted."""
        return self._replaying_

    def tween(self, path: str, *, to: float | Iterable[float], seconds: float, ease: Ease = "linear") -> Tween:
        if path.partition(".")[0] in ("position", "world_position", "x", "y", "rotation"):
            raise TypeError("an avatar is moved by its steps, and not by a tween: set its velocity, or tween a child")
        return super().tween(path, to=to, seconds=seconds, ease=ease)

    # Stepping

    def _take_command_(self, pilot: Any = None) -> tuple[bytes, C]:
        """Ask for this tick's command. Return it encoded, and as the server will decode it."""
        tick, name = self._running_loop_.ticks.count, type(self).__name__
        kind: Any = self._command_decoder_.type
        if self._taps_ is None:
            self._last_control_tick_ = tick - 1
            taps = self._taps_ = set()
            for action in self.input.bindings:
                self.input[action].pressed.connect(lambda action=action: taps.add(action), owner=self)  # type: ignore[misc]
        with looking_back(tick - self._last_control_tick_):
            command = self._act_(self.control) if pilot is None else self._act_(pilot, self)
        self._last_control_tick_ = tick
        self._taps_.clear()
        if not isinstance(command, kind):
            raise TypeError(f"{name}.control has to return a {kind.__name__}, not {command!r}")
        if kind is Command and command.__struct_fields__:
            raise TypeError(f"{name} has to name its command: class {name}(Avatar[{type(command).__name__}])")
        try:
            packed = encode(command)
            return packed, self._command_decoder_.decode(packed)
        except (msgspec.ValidationError, TypeError) as error:
            raise ValueError(f"{command!r} is outside its own limits: {error}") from None

    def _run_step_(self, command: C, seconds: float, seen_at: float | None = None) -> None:
        """Run one step without moving the body. A step that raises leaves the pose and the velocity as they were."""
        if self._suspended_ or self._mover_ is None:
            return
        assert self._step_pose_ is not None
        before = list(self._step_pose_), self._velocity_, self._carry_
        try:
            self._call_step_(command, seconds, seen_at)
            if self._mover_ is not None:
                self._move_(self._mover_, seconds)
        except Exception:
            self._step_pose_, self._velocity_, self._carry_ = before
            raise

    def _call_step_(self, command: C, seconds: float, seen_at: float | None) -> None:
        self._stepping_, self._seen_at_ = True, seen_at
        try:
            self._act_(self.step, command, seconds)
        finally:
            self._stepping_, self._seen_at_ = False, None

    def _move_(self, mover: Mover, seconds: float) -> None:
        assert self._step_pose_ is not None
        tick, (pull_x, pull_y) = 1 / self.scene.world.tick_rate, self._gravity_()
        if (up := self._up_()) != mover.up:
            mover.up = up
        # Half of a tick's gravity on each side of a move puts it on the exact parabola.
        fall_x, fall_y = pull_x * tick / 2, pull_y * tick / 2
        (vx, vy), state = self._velocity_, MoverState(self._step_pose_[:2], (0, 0), self._on_floor_, self._carry_)
        for _ in range(round(seconds / tick)):
            wanted = vx + fall_x, vy + fall_y
            state = mover.predict(state, wanted) if self._is_replica_ else mover.push(state, wanted)
            vx, vy = state.velocity
            if not state.on_floor:
                vx, vy = vx + fall_x, vy + fall_y
        self._step_pose_[:2], self._velocity_, self._carry_ = state.position, (vx, vy), state.carry
        self._on_floor_ = state.on_floor
        if max(map(abs, slots := self._pack_motion_())) > LARGEST_SLOT:
            raise ValueError(f"a step has left the pose {self._step_pose_} and velocity {vx, vy}: too large to send")
        self._unpack_motion_(slots)  # both machines have to continue from exactly the numbers that are sent

    def _follow_step_(self, seconds: float, offset: tuple[float, float] = (0.0, 0.0)) -> None:
        """Start the body moving to the pose of the latest step, or put it there after a teleport."""
        assert self._step_pose_ is not None
        x, y, rotation = self._step_pose_
        if self._teleports_shown_ != self._teleports_ or self._body_ is None:
            self._set_channels_(X, (x, y), self._parent_)
            self._set_channels_(ROTATION, (rotation,), self._parent_)
            self._teleports_shown_ = self._teleports_
        self._glide_body_((x + offset[0], y + offset[1]), rotation, seconds)

    # The state that is sent to the owner

    def _pack_motion_(self) -> list[int]:
        assert self._step_pose_ is not None
        values = (*self._step_pose_, *self._velocity_, *self._carry_)
        return [round(value / step) for value, step in zip(values, self._record_layout_.motion_precisions, strict=True)]

    def _unpack_motion_(self, slots: Sequence[int]) -> None:
        *pose, vx, vy, carry_x, carry_y = map(operator.mul, slots, self._record_layout_.motion_precisions)
        self._step_pose_, self._velocity_, self._carry_ = pose, (vx, vy), (carry_x, carry_y)

    def _save_state_(self) -> Record:
        state: list[Any] = [*self._pack_motion_(), int(self._on_floor_), self._teleports_, int(self._suspended_)]
        for field, _ in self._record_layout_.predicted:
            state += field.pack(field.stored(self))
        return tuple(state)

    def _load_state_(self, state: Record) -> None:
        self._unpack_motion_(state[: len(MOTION)])
        on_floor, self._teleports_, suspended = state[len(MOTION) : len(MOTION + STATUS)]
        self._on_floor_, self._suspended_ = bool(on_floor), bool(suspended)
        for field, slots in self._record_layout_.predicted:
            field.load(self, state[slots])

    # During a step the avatar's pose is `_step_pose_`, and at any other time it is the body's

    def _pose_at_(self, time: float | None) -> tuple[float, float, float]:
        if self._stepping_ and self._step_pose_ is not None:
            return self._step_pose_[0], self._step_pose_[1], self._step_pose_[2]
        return super()._pose_at_(time)

    def _write_(self, first: int, values: Values) -> None:
        if first >= SCALE_X or self._step_pose_ is None:
            super()._write_(first, values)
            return
        if self._stepping_:
            local = self._values_at_(None)[:SCALE_X]
            local[first : first + len(values)] = values
            above, sense = self._parent_angle_at_(None)
            pose = (*self._parent_at_(None).point((local[0], local[1])), above + sense * local[ROTATION])
            self._teleports_ += first < ROTATION
        else:
            super()._write_(first, values)
            pose, self._teleports_shown_ = self._pose_at_(None), self._teleports_
            self._glide_body_(None, None)
        if first < ROTATION:
            self._step_pose_[:ROTATION], self._on_floor_ = pose[:ROTATION], False
        else:
            self._step_pose_[ROTATION] = pose[ROTATION]

    def _flags_(self) -> int:
        return super()._flags_() + ON_FLOOR * self._on_floor_

    # Entering the scene and the world

    def _change_scene_(self, scene: Scene | None) -> None:
        if scene is not None and not isinstance(scene, Replicated):
            raise TypeError(f"an avatar needs a NetScene, and {type(scene).__name__} is a plain Scene")
        super()._change_scene_(scene)

    def _attach_(self) -> None:
        super()._attach_()
        if self._scene_ is not None and not self._is_replica_:
            self._step_pose_, self._teleports_shown_ = list(self._pose_at_(None)), self._teleports_

    def _make_body_(self, pose: dict[str, Any]) -> physics.Body:
        mover = self._make_mover_(position=pose["position"])
        mover.body.rotation = pose["rotation"]
        self._set_up_(mover.body)
        return mover.body

    def _own_state_(self) -> object:
        return super()._own_state_(), self._step_pose_ and self._save_state_()
