"""The part of a camera that follows a node, and keeps inside limits."""

import math
from collections.abc import Iterable

from exactmath import exp
from nodes.core.affine import Point, Rectangle
from nodes.core.camera.smoothing import FollowState, confined, overshoot
from nodes.core.channels import Values
from nodes.core.construction import CheckArguments, FileKey, Table
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.properties import Property
from reactor import Connection, Pair, number, pair
from render import ROTATION, View


def checked_rectangle(value: Iterable[float] | None, what: str) -> Rectangle | None:
    if value is None:
        return None
    parts = [number(part, f"each part of {what}") for part in value]
    if len(parts) != 4 or min(parts[2:]) <= 0:
        raise ValueError(f"{what} is (left, top, width, height), with a width and a height above 0, not {value!r}")
    return parts[0], parts[1], parts[2], parts[3]


class Follower(Node):
    """Its `FollowState` moves on with the ticks, and is carried on from there for whoever asks between them."""

    _followed_: Node | None = None
    _smoothing_ = 0.0
    _dead_zone_ = _offset_ = (0.0, 0.0)
    _ticking_: Connection | None = None
    _state_: FollowState | None = None
    _limits_: Rectangle | None = None
    _jumped_at_: float | None = None
    _overshoot_: tuple[Point, float, float] | None = None
    """How far outside its limits it was when its following ended, the time of that, and the smoothing."""
    _was_frozen_ = False

    def _get_limits_(self) -> Rectangle | None:
        return self._limits_

    def _set_limits_(self, rectangle: Rectangle | None) -> None:
        if self._state_ is None or self._scene_ is None or self._gone_ or self._running_loop_.loop.moving:
            self._limits_ = rectangle  # a tween writes as the clock moves, which counts as a steady motion
        elif self._jumped_at_ == self.time:
            self._limits_ = rectangle
            self.catch_up()
        else:
            state, self._limits_ = self._state_now_(), rectangle
            self._retarget_(state)

    limits = Property(
        None,
        check=checked_rectangle,
        get=_get_limits_,
        set=_set_limits_,
        doc="Left, top, width and height of the part of the world that it keeps inside. A smaller one is centred.",
    )

    def follow(
        self, node: Node | None, *, smoothing: float = 0, dead_zone: Pair = (0, 0), offset: Pair = (0, 0)
    ) -> None:
        """Keep to `node`'s position plus `offset`, or to nothing. Only its first following starts with a jump.

        `smoothing` is the seconds by which it trails. It does not move while the node stays in a box of the size
        `dead_zone`. A tween of its position ends the following.
        """
        zone, shift = pair(dead_zone, "dead_zone"), pair(offset, "offset")
        if min(number(smoothing, "smoothing"), *zone) < 0:
            raise ValueError(f"smoothing and dead_zone cannot be negative: {smoothing} and {zone}")
        if node is not None and (not isinstance(node, Node) or self in lineage(node)):
            raise TypeError(f"a camera follows a node that is not below it, not {node!r}")
        self._stop_tweens_(0, ROTATION)
        if self._gone_:
            return
        place = None if self._jumped_at_ is None or self._scene_ is None else self._steady_view_().centre
        if self._state_ is not None:
            self._values_[:ROTATION] = self._values_at_(None)[:ROTATION]
            if place is not None and self._smoothing_:
                self._overshoot_ = overshoot(place, self._limits_, self._reach_()), self.time, self._smoothing_
        self._followed_, self._smoothing_, self._dead_zone_, self._offset_ = node, float(smoothing), zone, shift
        if node is not None and place is not None:
            self._retarget_(FollowState(self.time, place, place, self._reach_()))
        self._start_following_()

    def catch_up(self) -> None:
        """Jump to the node that it follows, as after a respawn."""
        if self._followed_ is not None and self._scene_ is not None:
            place = confined(self._followed_point_(), self._limits_, reach := self._reach_())
            self._state_, self._jumped_at_ = FollowState(self.time, place, place, reach), self.time

    def _view_at_(self, centre: Point) -> View:
        raise NotImplementedError

    def _reach_(self) -> Point:
        """Half the width and height of the upright box round the view."""
        return self._view_at_((0.0, 0.0)).reach

    def _steady_view_(self) -> View:
        """The view without any shake or snapping."""
        if self._state_ is not None and self._scene_ is not None and not self._gone_:
            view = self._view_at_((0.0, 0.0))
            return view.centred_on(self._state_at_reach_(view.reach).place)
        view = self._view_at_(self._world_at_(None)[4:])
        if self._state_ is not None:  # which keeps to the limits by itself
            return view
        margin = 0.0, 0.0
        if self._overshoot_ is not None:
            (across, down), since, smoothing = self._overshoot_
            left = exp((since - self.time) / smoothing)
            margin = across * left, down * left
        return view.centred_on(confined(view.centre, self._limits_, view.reach, margin))

    def _start_following_(self) -> None:
        if self._followed_ is None:
            self._state_ = None
            if self._ticking_ is not None:
                self._ticking_.disconnect()
                self._ticking_ = None
        elif self._scene_ is not None:
            self._ticking_ = self._ticking_ or self.game.tick.connect(self._advance_)
            if self._state_ is None:
                self.catch_up()

    def _followed_point_(self) -> Point:
        assert self._followed_ is not None
        (x, y), (right, down) = self._followed_.world_position, self._offset_
        return x + right, y + down

    def _goal_(self, state: FollowState, reach: Point) -> Point:
        return confined(state.goal_for(self._followed_point_(), self._dead_zone_), self._limits_, reach)

    def _retarget_(self, state: FollowState) -> None:
        """Go on from a state of this instant, towards a goal that has just changed."""
        self._state_ = state._replace(goal=self._goal_(state, state.reach))

    def _state_now_(self) -> FollowState:
        return self._state_at_reach_(self._reach_())

    def _state_at_reach_(self, reach: Point) -> FollowState:
        state = self._state_
        assert state is not None
        now = self.time
        if not self._was_frozen_ and (now > state.time or not self._smoothing_):
            state = state.towards(self._goal_(state, reach), now, self._smoothing_)
        return state.resized(reach, self._limits_)

    def _advance_(self, _: float) -> None:
        self._state_ = self._state_now_()

    def _values_at_(self, time: float | None) -> list[float]:
        values = super()._values_at_(time)
        if self._state_ is None or self._scene_ is None or self._gone_:
            return values
        return [*self._parent_at_(None).inverse_point(self._state_now_().place), *values[ROTATION:]]

    def _write_(self, first: int, values: Values) -> None:
        if self._state_ is not None and first < ROTATION:
            self._values_[:ROTATION] = self._values_at_(None)[:ROTATION]
        super()._write_(first, values)
        if self._state_ is not None and self._scene_ is not None and first < ROTATION:  # following goes on from there
            written, reach = self._parent_at_(None).point((self._values_[0], self._values_[1])), self._reach_()
            place, self._jumped_at_ = confined(written, self._limits_, reach), -math.inf
            self._retarget_(FollowState(self.time, place, place, reach))

    def _take_over_(self, channels: range) -> None:
        if channels[0] < ROTATION:
            self.follow(None)

    def _attach_(self) -> None:
        super()._attach_()
        self._activity_changed_()
        self._start_following_()

    def _activity_changed_(self) -> None:
        if self._state_ is not None and self._scene_ is not None and self._frozen_ != self._was_frozen_:
            self._retarget_(self._state_now_())
        self._was_frozen_ = self._frozen_

    def _following_for_file_(self) -> Table | Node | None:
        if self._followed_ is None or self._followed_._gone_:
            return None
        manner = {"smoothing": self._smoothing_, "dead_zone": self._dead_zone_, "offset": self._offset_}
        given = {name: value for name, value in manner.items() if value not in (0, (0, 0))}
        return {"target": self._followed_, **given} if given else self._followed_

    def _follow_from_file_(self, wanted: Table | Node | None, check: CheckArguments) -> None:
        given = wanted if isinstance(wanted, dict) else {"target": wanted}
        self._follow_target_(**check(Follower._follow_target_, given, "following"))

    def _follow_target_(
        self, target: Node | None, smoothing: float = 0, dead_zone: Pair = (0, 0), offset: Pair = (0, 0)
    ) -> None:
        self.follow(target, smoothing=smoothing, dead_zone=dead_zone, offset=offset)

    _file_keys_ = (
        FileKey("follow", Table | Node | None, _following_for_file_, _follow_from_file_, "The node that it follows."),
    )
