"""Keeping a node and its body in the physics world at the same place.

One of the two leads. A dynamic body is *free*: the world moves it, and the node reads its pose from there. Any other,
and one whose position is being tweened, is *steered*: the node has the pose, and the body is sent after it.
"""

import math
from typing import TYPE_CHECKING, Any, ClassVar

import physics
from nodes.bodies.mirroring import mirrored_point
from nodes.bodies.steering import Pose, Steering
from nodes.core.affine import IDENTITY, Affine, Point
from nodes.core.channels import Values
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.spatial import Rider, dismount, is_at_origin, mount
from nodes.core.tweens.tween import ChannelTween
from physics import Motion
from reactor import Vector, vector_of
from render import OPACITY, ROTATION, SCALE_X, SCALE_Y, X, Y

if TYPE_CHECKING:
    from nodes.bodies.attachment import Attachment


_DYNAMIC = Motion.DYNAMIC  # an enum's member is slow to look up
_STILL = (0.0, 0.0, 0.0)
_UNMIRRORED = (False, False)


class PhysicsNode(Node, Rider):
    """The part of a `Body` that joins, follows and leaves the world."""

    _is_body_ = True
    _shape_: physics.Shape
    _motion_ = Motion.DYNAMIC
    _body_: physics.Body | None = None
    _free_ = False
    _driven_ = False
    """The network sets its kinematic body's velocity, so it is free although it is not dynamic."""
    _rates_: Pose = (0.0, 0.0, 0.0)
    """The node's own velocity and spin. A steered node is at its stored pose plus these since `_drifting_since_`."""
    _drifting_since_: float | None = None
    _pace_ = 1.0
    """Its seconds to one of its world's, in which `_rates_` are. While it is `_stopped_`, this is as it was before."""
    _stopped_ = False
    _mirror_ = _UNMIRRORED
    """Whether its scale in the world is negative along x and along y, as its body's shape has it."""
    _joined_at_ = -math.inf
    _former_: tuple[tuple[float, physics.Body], ...] = ()
    """Its earlier bodies that queries into the past can still find, and when each was removed."""
    _joints_: "tuple[Attachment, ...]" = ()

    _steering_: Steering | None = None
    """The run's steering service, from the time that the node first joins a world."""
    _steady_ = False
    """True while only the node's own rates move it and its body has those already, so that steering can be skipped."""
    _has_mover_: ClassVar[bool] = False
    _in_world_axes_: bool | None = None
    """Whether the nodes above it leave its pose as it is. None until that is asked again."""
    _has_own_pose_: ClassVar[bool] = True
    """False for a subclass that has more to say about where it is."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._starts_plain_ = cls._has_own_pose_ = (
            cls._write_ is PhysicsNode._write_ and cls._values_at_ is PhysicsNode._values_at_
        )

    @property
    def _is_still_(self) -> bool:
        """Whether its time stands still while its world's goes on."""
        return self._frozen_ or self._stopped_

    def _make_body_(self, pose: dict[str, Any]) -> physics.Body:
        raise NotImplementedError

    def _fit_mirror_(self) -> None:
        """Give its body the node's shape and settings, mirrored as the node is."""
        raise NotImplementedError

    def _follow_mirror_(self) -> bool:
        """Mirror its body as the signs of the scales say, and return whether that is a change."""
        if self._uses_world_axes_() and not self._tweens_:
            mirror = self._values_[SCALE_X] < 0, self._values_[SCALE_Y] < 0
        else:
            mirror = _UNMIRRORED
            for node in lineage(self):
                values = Node._values_at_(node, None)
                mirror = mirror[0] != (values[SCALE_X] < 0), mirror[1] != (values[SCALE_Y] < 0)
        if mirror == self._mirror_ or self._body_ is None:
            return False
        self._mirror_ = mirror
        self._fit_mirror_()
        for joint in self._joints_:
            joint._body_mirrored_()
        return True

    # Where it is. Most bodies have no tweens, and no parent that moves, and the shortcuts here are for those.

    def _get_position_(self) -> Vector:
        if self._steady_:
            values, rates, since = self._values_, self._rates_, self._drifting_since_
            elapsed = 0.0 if since is None else self._running_loop_.now - since
            return vector_of(values[X] + rates[X] * elapsed, values[Y] + rates[Y] * elapsed)
        body = self._body_
        if (
            self._free_
            and body is not None
            and self._has_own_pose_
            and (self._in_world_axes_ or self._uses_world_axes_())
        ):
            x, y = body.position
            return vector_of(x, y)
        return super()._get_position_()

    def _get_world_position_(self) -> Vector:
        return vector_of(*self._pose_at_(None)[:ROTATION]) if self._free_ else super()._get_world_position_()

    position = Node.position.with_getter(_get_position_)
    world_position = Node.world_position.with_getter(_get_world_position_)

    def _uses_world_axes_(self) -> bool:
        if self._in_world_axes_ is None and self._body_ is not None:  # only then is it told of its parents' moves
            self._in_world_axes_ = is_at_origin(self._parent_)
        return bool(self._in_world_axes_)

    def _can_be_steady_(self) -> bool:
        return self._has_own_pose_ and min(self._tweens_, default=SCALE_X) > ROTATION and self._uses_world_axes_()

    def _moving_line_(self) -> "list[PhysicsNode]":
        """This node and the physics nodes above it, whose motions add up."""
        return [self] if self._uses_world_axes_() else [each for each in lineage(self) if isinstance(each, PhysicsNode)]

    def _pose_at_(self, time: float | None) -> Pose:
        """The pose in the world: now, or at a later game time if nothing intervenes."""
        if not self._free_:
            if self._in_world_axes_ or self._uses_world_axes_():
                x, y, angle = self._values_at_(time)[:SCALE_X]
                return x + 0.0, y + 0.0, angle + 0.0  # as the product with the identity has no negative zero
            world = self._world_at_(time)
            return world.x, world.y, self._angle_at_(time)[0]
        body = self._body_
        assert body is not None
        (x, y), angle = body.position, body.rotation
        if time is not None and not self._is_still_:
            ahead = time - self._running_loop_.now
            (vx, vy), (ax, ay) = body.velocity_at((x, y)), body.acceleration
            x, y = x + (vx + ax * ahead / 2) * ahead, y + (vy + ay * ahead / 2) * ahead
            angle += body.angular_velocity * ahead
        if ROTATION in self._tweens_:
            above, sense = self._parent_angle_at_(time)
            angle = above + sense * self._tweens_[ROTATION].channel_at(ROTATION, time)
        return x, y, angle

    def _values_at_(self, time: float | None) -> list[float]:
        values = super()._values_at_(time)
        if self._free_:
            x, y, angle = self._pose_at_(time)
            if self._uses_world_axes_():
                return [x - 0.0 * y, y - 0.0 * x, angle, *values[SCALE_X:]]  # the signs of zeros are in the digest
            above, sense = self._parent_angle_at_(time)
            return [*self._parent_at_(time).inverse_point((x, y)), (angle - above) * sense, *values[SCALE_X:]]
        if self._drifting_since_ is not None and any(self._rates_):
            elapsed = (self._running_loop_.now if time is None else time) - self._drifting_since_
            (x, y, angle, *rest), (vx, vy, spin) = values, self._rates_
            return [x + vx * elapsed, y + vy * elapsed, angle + spin * elapsed, *rest]
        return values

    def _world_at_(self, time: float | None) -> Affine:
        if not self._free_:
            return IDENTITY.child(self._values_at_(time)) if self._in_world_axes_ else super()._world_at_(time)
        (x, y, angle), parent = self._pose_at_(time), IDENTITY
        if not self._in_world_axes_:
            (above, sense), parent = self._parent_angle_at_(time), self._parent_at_(time)
            angle = (angle - above) * sense
        scale = Node._values_at_(self, time)[SCALE_X:OPACITY]
        return Affine(*parent.child((0, 0, angle, *scale))[:4], x, y)

    def _angle_at_(self, time: float | None) -> tuple[float, float]:
        if not self._free_:
            return super()._angle_at_(time)
        scale_x, scale_y = Node._values_at_(self, time)[SCALE_X:OPACITY]
        return self._pose_at_(time)[ROTATION], math.copysign(1, scale_x * scale_y * self._parent_angle_at_(time)[1])

    def _present_rates_(self) -> Pose:
        body = self._body_
        if body is None or not (self._free_ or min(self._tweens_, default=SCALE_X) <= ROTATION):
            return self._rates_
        return *body.velocity, body.angular_velocity

    def _note_place_(self) -> None:
        """Store the present pose and rates in the node, as the start of whatever comes next."""
        if self._body_ is None:
            return
        now, since, values = self._running_loop_.now, self._drifting_since_, self._values_
        if not self._steady_:
            values[:SCALE_X] = self._values_at_(None)[:SCALE_X]
            if self._free_:
                self._rates_ = self._present_rates_()
        elif since is not None and self._rates_ != _STILL:
            (vx, vy, spin), elapsed = self._rates_, now - since
            values[X] += vx * elapsed
            values[Y] += vy * elapsed
            values[ROTATION] += spin * elapsed
        self._drifting_since_ = None if self._frozen_ or self._stopped_ else now

    def _joined_to_(self) -> tuple[Node, ...]:
        return self._joints_

    def _bodies_in_queries_(self) -> list[physics.Body]:
        return [body for body in (self._body_, *(old for _, old in self._former_)) if body is not None]

    def _source_(self) -> tuple[int, bool]:
        if self._body_ is None or (self._is_still_ and not self._free_):
            return -1, False
        return self._body_.slot, ROTATION not in self._tweens_ and (self._free_ or self._rates_[ROTATION] != 0)

    # What moves it

    def _set_rates_(self, first: int, rates: Values) -> None:
        self._stop_tweens_(first, len(rates))
        self._note_place_()
        x, y, spin = (*self._rates_[:first], *rates, *self._rates_[first + len(rates) :])
        if self._body_ is not None and self._free_:
            self._body_.velocity, self._body_.angular_velocity = (x, y), spin
        elif (spin == 0) != (self._rates_[ROTATION] == 0):
            self._resync_()
        self._rates_ = x, y, spin
        self._steer_all_soon_()

    def _write_(self, first: int, values: Values) -> None:
        if self._body_ is None or first >= OPACITY:
            super()._write_(first, values)
            return
        self._stop_tweens_(first, len(values))
        self._note_place_()
        super()._write_(first, values)
        if first < ROTATION:
            self._jump_(turn=False)
            for rider in self._riders_:
                if not (isinstance(rider, PhysicsNode) and rider._free_):
                    rider._carrier_teleported_()
        elif first == ROTATION:
            self._jump_(move=False)
        else:
            self._follow_mirror_()

    def _jump_(self, *, move: bool = True, turn: bool = True) -> None:
        """Put the body in the world where the node's stored pose says."""
        assert self._body_ is not None
        free, self._free_ = self._free_, False
        if free:
            self._drifting_since_ = None
        x, y, angle = self._pose_at_(None)
        self._free_ = free
        if move:
            self._body_.position = x, y
        if turn:
            self._body_.rotation = angle
        for joint in self._joints_:
            joint._follow_jump_()
        self._steer_all_soon_()

    def _carrier_moved_(self) -> None:
        self._in_world_axes_ = None
        turned_round = self._follow_mirror_() and not self._free_
        if turned_round or self._joined_at_ == self._running_loop_.now:  # or it is still being set up
            self._jump_()
        elif self._free_:
            self._resync_()
        else:
            self._steer_soon_()

    def _carrier_course_changed_(self) -> None:
        self._in_world_axes_ = None
        if self._free_:  # steering does this for the others
            self._follow_mirror_()
        self._steer_soon_()

    def _carrier_will_teleport_(self) -> None:
        self._note_place_()

    def _carrier_teleported_(self) -> None:
        self._jump_()

    def _carrier_skipped_(self) -> None:
        self._carrier_moved_()

    def _skipped_(self) -> bool:
        if self._body_ is not None:
            self._carrier_moved_()
        super()._skipped_()
        return self._body_ is not None and self._joined_at_ != self._running_loop_.now

    def _steer_soon_(self) -> None:
        self._steady_ = False
        if self._steering_ is not None and self._body_ is not None and (not self._free_ or ROTATION in self._tweens_):
            self._steering_.pending[self] = None

    def _steer_all_soon_(self) -> None:
        self._steer_soon_()
        for rider in self._riders_:
            rider._carrier_course_changed_()

    def _course_changed_(self) -> None:
        self._steer_all_soon_()

    def _carried_bodies_(self) -> list[physics.Body]:
        """The world's bodies of the steered nodes below this one."""
        return [body for rider in self._riders_ for body in rider._steered_bodies_()]

    def _steered_bodies_(self) -> list[physics.Body]:
        return [] if self._body_ is None or self._free_ else [self._body_]

    def _take_over_(self, channels: range) -> None:
        if channels[0] <= ROTATION:
            self._note_place_()
            self._steady_ = False
            x, y, spin = (0.0 if channel in channels else rate for channel, rate in enumerate(self._rates_))
            self._rates_ = x, y, spin

    def _tween_changed_(self, tween: ChannelTween) -> None:
        super()._tween_changed_(tween)
        if SCALE_X <= tween.first < OPACITY:
            self._follow_mirror_()
        if tween.first > ROTATION or self._body_ is None:
            return
        ended = tween.first not in self._tweens_
        if ended and self._free_:  # a tween of a free body's rotation
            self._jump_(move=False)
            self._body_.angular_velocity = 0
        elif ended and tween.seconds < 1e-6:  # no time in which to sweep it
            self._jump_()
        self._choose_leader_()

    def _choose_leader_(self) -> None:
        if (body := self._body_) is None:
            return
        was_free = self._free_
        can_be_free = self._driven_ or self._motion_ is Motion.DYNAMIC
        self._free_ = can_be_free and X not in self._tweens_ and Y not in self._tweens_
        if self._free_ and not was_free and not self._driven_:
            body.motion = Motion.DYNAMIC
            body.velocity, body.angular_velocity = self._rates_[:ROTATION], self._rates_[ROTATION]
        self._resync_()
        self._steer_all_soon_()

    def _adopt_(self, body: physics.Body) -> None:
        """A rewind has brought back the body that it had before it last left the world."""
        self._body_, self._steady_ = body, False
        self._resync_()

    def _take_charge_(self) -> None:
        """The world has been restored: make the body agree again with all that the node decides."""
        assert self._body_ is not None
        self._body_.frozen = self._is_still_
        if not self._free_:
            self._jump_()
        elif not self._driven_:
            self._body_.motion = Motion.DYNAMIC

    # Joining and leaving the world

    def _detach_(self) -> None:
        if self._scene_ is not None:
            super()._detach_()
        if self._body_ is not None:
            self._note_place_()
            self._free_ = False  # so that it moves with the subtree
            if not self._gone_:  # a destroyed node dismounts as it leaves the world
                self._steady_ = False
                self._dismount_()

    def _attach_(self) -> None:
        super()._attach_()
        if self._body_ is not None and self._active_:  # moved within its scene, so its contacts and joints go on
            self._in_world_axes_ = self._mount_()
            if math.dist((*self._body_.position, self._body_.rotation), self._pose_at_(None)) > 1e-9:
                self._jump_()
            self._follow_mirror_()
            self._choose_leader_()
        self._activity_changed_()

    def _activity_changed_(self) -> None:
        if self._body_ is None and self._active_:
            self._join_()
        elif self._body_ is not None and not self._active_:
            self._exit_world_()
        if (body := self._body_) is not None and body.frozen != (still := self._frozen_ or self._stopped_):
            if not self._free_:
                self._note_place_()
            body.frozen = still
            if self._render_link_ is not None:
                self._resync_()
            if self._riders_ or self._tweens_ or not (self._steady_ or self._free_):
                self._steer_all_soon_()

    def _leave_(self) -> None:
        super()._leave_()
        if self._body_ is not None:
            self._exit_world_()
        if not self._gone_:
            self._former_ = ()

    def _join_(self) -> None:
        self._steering_, self._direct_ = self.game.services[Steering], None
        self._in_world_axes_ = self._mount_()
        is_simple = self._in_world_axes_ and self._has_own_pose_ and not self._tweens_
        x, y, angle = self._values_[:SCALE_X] if is_simple else self._pose_at_(None)
        pose: dict[str, Any] = {"motion": self._motion_, "position": (x + 0.0, y + 0.0), "rotation": angle + 0.0}
        is_steered = self._motion_ is not _DYNAMIC and not self._has_mover_ and not self._driven_
        if steady := is_simple and is_steered and not (self._frozen_ or self._riders_):
            vx, vy, pose["angular_velocity"] = self._rates_
            pose["velocity"] = vx + 0.0, vy + 0.0
        self._body_ = self._make_body_(pose)
        self._body_.user, self._steady_ = self, steady
        self._joined_at_ = self._drifting_since_ = self._running_loop_.now
        if not is_simple or self._values_[SCALE_X] < 0 or self._values_[SCALE_Y] < 0:
            self._follow_mirror_()
        if not steady:
            self._choose_leader_()
        elif self._render_link_ is not None:
            self._resync_()
        for joint in self._joints_:
            joint._body_joined_()

    def _exit_world_(self) -> None:
        body, scene = self._body_, self._scene_
        assert body is not None and scene is not None
        if not self._gone_:  # for a destroyed node, `_detach_` has just done this
            self._note_place_()
        for joint in self._joints_:
            joint._let_go_()
        if not body.removed:
            if history := scene.world_options.get("history", 0):
                now = self._running_loop_.now
                self._former_ = (*((t, old) for t, old in self._former_ if t >= now - history), (now, body))
            scene.world.remove(body)
        self._body_ = self._drifting_since_ = None
        self._free_ = self._steady_ = False
        if self._mirror_ is not _UNMIRRORED:
            self._mirror_ = _UNMIRRORED
        self._dismount_()
        if self._render_link_ is not None:
            self._resync_()

    def _mount_(self) -> bool:
        """Start to hear of its parents' moves, and return whether they leave its pose as it is."""
        mount(self, self._parent_)
        return is_at_origin(self._parent_)

    def _dismount_(self) -> None:
        self._in_world_axes_ = None
        dismount(self, self._parent_)

    def _say_goodbye_(self) -> None:
        for joint in self._joints_:
            joint.destroy()
        super()._say_goodbye_()

    def _direct_body_(self) -> physics.Body | None:
        """Its body in the world, or None if the node has more to do with its pose and rates than pass them on."""
        is_busy = self._tweens_ or self._riders_ or self._joints_ or self._driven_ or self._pace_ != 1.0
        return self._body_ if self._free_ and self._in_world_axes_ and not is_busy else None


def drive_from_outside(node: PhysicsNode) -> None:
    """Leave the motion of a node that has yet to join a world to whoever sets its kinematic body's velocity."""
    node._driven_ = True
    if node._motion_ is Motion.DYNAMIC:
        node._motion_ = Motion.KINEMATIC


def mirrored_with(node: PhysicsNode, point: Point) -> Point:
    """A point in a node's axes, mirrored as its shape is."""
    return mirrored_point(point, node._mirror_)
