"""Cameras."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from nodes.core.affine import Point, Rectangle
from nodes.core.camera.following import Trail, confined, overshoot
from nodes.core.camera.snapping import Snapper
from nodes.core.channels import Values
from nodes.core.colors import RGBA, Color, rgba
from nodes.core.construction import CheckArguments, FileKey, Table
from nodes.core.lifecycle import lineage
from nodes.core.node import Node, NodeOptions
from nodes.core.registry import register
from reactor import Connection, Pair, Vector, is_muted, number, pair
from render import ROTATION, View

if TYPE_CHECKING:
    from nodes.drawing.target import RenderTarget


@register
class Camera(Node):
    """Its position is the middle of what it shows. Add it to a node, or have it `follow` one. Cameras are cosmetic.

    A scene looks through the camera that was added or enabled last, and through every one that has a `viewport` or a
    `target`.
    """

    cosmetic = True
    _followed_: Node | None = None
    _manner_: tuple[float, Point, Point] = 0.0, (0.0, 0.0), (0.0, 0.0)
    """The smoothing, the dead zone and the offset of its following."""
    _ticking_: Connection | None = None
    _trail_: Trail | None = None
    _target_: "RenderTarget | None" = None
    _viewport_: Rectangle | None = None
    _limits_: Rectangle | None = None
    _snapper_: Snapper | None = None
    _jumped_at_: float | None = None
    _overshoot_: tuple[Point, float, float] | None = None
    """How far outside its limits it was when its following ended, the time of that, and the smoothing."""
    _held_ = False

    _reserved_ = "area catch_up screen_to_world world_to_screen time"

    def __init__(
        self,
        *,
        zoom: float = 1,
        turns_with_parent: bool = False,
        limits: Iterable[float] | None = None,
        viewport: Iterable[float] | None = None,
        target: "RenderTarget | None" = None,
        background: Color | None = None,
        snap: bool = False,
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(**options)
        self.zoom = zoom
        self.turns_with_parent = turns_with_parent
        self.limits = limits
        self.viewport = viewport
        self.target = target
        self.background = background
        self.snap = snap
        self._shakes_: list[tuple[float, float, float]] = []  # strength, and the node's time at its start and end
        self._shake_phases_ = (0.0, 0.0)

    @property
    def zoom(self) -> float:
        """Above 1, things look larger."""
        return self._zoom_

    @zoom.setter
    def zoom(self, zoom: float) -> None:
        if not 1e-6 <= number(zoom, "zoom") <= 1e6:
            raise ValueError(f"zoom must be above 0, from a millionth to a million, not {zoom}")
        self._zoom_ = float(zoom)

    @property
    def limits(self) -> Rectangle | None:
        """Left, top, width and height of the part of the world that it keeps inside. A smaller one is centred."""
        return self._limits_

    @limits.setter
    def limits(self, limits: Iterable[float] | None) -> None:
        rectangle = _rectangle(limits, "limits")
        if self._trail_ is None or self._scene_ is None or self._gone_ or self._running_loop_.moving:
            self._limits_ = rectangle  # a tween writes as the clock moves, and the trail takes that as a steady motion
        elif self._jumped_at_ == self.time:
            self._limits_ = rectangle
            self.catch_up()
        else:
            trail, self._limits_ = self._trail_now_(), rectangle
            self._set_off_(trail)

    @property
    def snap(self) -> bool:
        """Whether it moves by whole pixels of the picture, along with the node that it follows or is added to."""
        return self._snap_

    @snap.setter
    def snap(self, snap: bool) -> None:
        self._snap_ = bool(snap)
        self._update_snapper_()

    @property
    def viewport(self) -> Rectangle | None:
        """Left, top, width and height of the part of the picture that it fills, for a split screen or a small map."""
        return self._viewport_

    @viewport.setter
    def viewport(self, viewport: Iterable[float] | None) -> None:
        _check_target(self._target_, viewport)
        self._viewport_ = _rectangle(viewport, "viewport")

    @property
    def target(self) -> "RenderTarget | None":
        """What it draws into, in place of the picture."""
        return self._target_

    @target.setter
    def target(self, target: "RenderTarget | None") -> None:
        _check_target(target, self._viewport_)
        self._target_ = target

    @property
    def background(self) -> RGBA | None:
        """A colour that it first lays over its part of the picture, or over its target."""
        return self._background_

    @background.setter
    def background(self, color: Color | None) -> None:
        self._background_ = None if color is None else rgba(color, "background")

    @property
    def area(self) -> Rectangle:
        """Left, top, width and height of the upright box of the world round what it shows, without any shake."""
        view = self._steady_view_()
        (x, y), (across, down) = view.centre, view.reach
        return x - across, y - down, 2 * across, 2 * down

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
        if self._trail_ is not None:
            self._values_[:ROTATION] = self._values_at_(None)[:ROTATION]
            if place is not None and self._manner_[0]:
                self._overshoot_ = overshoot(place, self._limits_, self._reach_()), self.time, self._manner_[0]
        self._followed_, self._manner_ = node, (float(smoothing), zone, shift)
        if node is not None and place is not None:
            self._set_off_(Trail(self.time, place, place, self._reach_()))
        self._start_following_()

    def catch_up(self) -> None:
        """Jump to the node that it follows, as after a respawn."""
        if self._followed_ is not None and self._scene_ is not None:
            place = confined(self._aim_(), self._limits_, reach := self._reach_())
            self._trail_, self._jumped_at_ = Trail(self.time, place, place, reach), self.time

    def shake(self, strength: float, seconds: float) -> None:
        """Shake the picture by up to `strength` pixels, dying away over `seconds`. Of several, the strongest shows."""
        shake = abs(number(strength, "strength")), self.time, self.time + number(seconds, "seconds")
        if is_muted():
            return
        self._shakes_ = [each for each in (*self._shakes_, shake) if each[2] > self.time]
        random = self.game.cosmetic_random
        self._shake_phases_ = random.uniform(0, math.tau), random.uniform(0, math.tau)

    def screen_to_world(self, point: Pair) -> Vector:
        (x, y), (left, top) = pair(point, "the point"), (self._viewport_ or (0, 0))[:2]
        return Vector(*self._view_().to_world((x - left, y - top)))

    def world_to_screen(self, point: Pair) -> Vector:
        (x, y), (left, top) = self._view_().to_screen(pair(point, "the point")), (self._viewport_ or (0, 0))[:2]
        return Vector(x + left, y + top)

    # What it shows

    def _lens_(self, centre: Point) -> View:
        size: Point = self.game.size if self._viewport_ is None else self._viewport_[2:]
        rotation = self._values_[ROTATION] if not self._tweens_ else Node._values_at_(self, None)[ROTATION]
        if self.turns_with_parent:
            rotation = self._parent_at_(None).child(Node._values_at_(self, None)).angle
        return View.of_camera(size if self.target is None else self.target._size_, centre, self._zoom_, rotation)

    def _reach_(self) -> Point:
        return self._lens_((0.0, 0.0)).reach

    def _steady_view_(self) -> View:
        view = self._lens_(self._world_at_(None)[4:])
        if self._trail_ is not None:  # which keeps to the limits by itself
            return view
        margin = 0.0, 0.0
        if self._overshoot_ is not None:
            (across, down), since, smoothing = self._overshoot_
            left = math.exp((since - self.time) / smoothing)
            margin = across * left, down * left
        return view._replace(centre=confined(view.centre, self._limits_, view.reach, margin))

    def _view_(self) -> View:
        view, time = self._steady_view_(), self.time
        right = down = 0.0  # in pixels of the picture
        left = [strength * ((end - time) / (end - start)) ** 2 for strength, start, end in self._shakes_ if time < end]
        if left:
            # Two rates with no common beat, both slow enough to show at 60 frames a second.
            right = max(left) * math.sin(83 * time + self._shake_phases_[0])
            down = max(left) * math.sin(107 * time + self._shake_phases_[1])
        if self._snapper_ is not None:
            return self._snapper_.snapped(view, (right, down))
        x, y = view.from_grid((right, down))
        return view._replace(centre=(view.centre[0] + x, view.centre[1] + y))

    def _pixel_shifts_(self) -> dict[Node, Point]:
        return {} if self._snapper_ is None else self._snapper_.shifts(self._steady_view_())

    def _update_snapper_(self) -> None:
        if self._snap_ and self._scene_ is not None and not self._gone_:
            self._snapper_ = self._snapper_ or Snapper(self)
        else:
            self._stop_snapper_()

    def _stop_snapper_(self) -> None:
        if self._snapper_ is not None:
            self._snapper_.stop()
            self._snapper_ = None

    # Following. The trail moves on with the ticks, and is carried on from there for whoever asks in between.

    def _following_for_file_(self) -> Table | Node | None:
        if self._followed_ is None or self._followed_._gone_:
            return None
        manner = zip(("smoothing", "dead_zone", "offset"), self._manner_, strict=True)
        given = {name: value for name, value in manner if value not in (0, (0, 0))}
        return {"target": self._followed_, **given} if given else self._followed_

    def _follow_from_file_(self, wanted: Table | Node | None, check: CheckArguments) -> None:
        given = wanted if isinstance(wanted, dict) else {"target": wanted}
        self._follow_target_(**check(Camera._follow_target_, given, "following"))

    def _follow_target_(
        self, target: Node | None, smoothing: float = 0, dead_zone: Pair = (0, 0), offset: Pair = (0, 0)
    ) -> None:
        self.follow(target, smoothing=smoothing, dead_zone=dead_zone, offset=offset)

    _file_keys_ = (
        FileKey("follow", Table | Node | None, _following_for_file_, _follow_from_file_, "The node that it follows."),
    )

    def _start_following_(self) -> None:
        if self._followed_ is None:
            self._trail_ = None
            if self._ticking_ is not None:
                self._ticking_.disconnect()
                self._ticking_ = None
        elif self._scene_ is not None:
            self._ticking_ = self._ticking_ or self.game.tick.connect(self._trail_on_)
            if self._trail_ is None:
                self.catch_up()

    def _aim_(self) -> Point:
        assert self._followed_ is not None
        (x, y), (right, down) = self._followed_.world_position, self._manner_[2]
        return x + right, y + down

    def _goal_(self, trail: Trail, reach: Point) -> Point:
        return confined(trail.goal_for(self._aim_(), self._manner_[1]), self._limits_, reach)

    def _set_off_(self, trail: Trail) -> None:
        """Go on from a trail of this instant, towards a goal that has just changed."""
        self._trail_ = trail._replace(goal=self._goal_(trail, trail.reach))

    def _trail_now_(self) -> Trail:
        trail, reach = self._trail_, self._reach_()
        assert trail is not None
        if not self._held_:
            trail = trail.towards(self._goal_(trail, reach), self.time, self._manner_[0])
        return trail.resized(reach, self._limits_)

    def _trail_on_(self, _: float) -> None:
        self._trail_ = self._trail_now_()

    def _values_at_(self, time: float | None) -> list[float]:
        values = super()._values_at_(time)
        if self._trail_ is None or self._scene_ is None or self._gone_:
            return values
        return [*self._parent_at_(None).inverse_point(self._trail_now_().place), *values[ROTATION:]]

    def _write_(self, first: int, values: Values) -> None:
        if self._trail_ is not None and first < ROTATION:
            self._values_[:ROTATION] = self._values_at_(None)[:ROTATION]
        super()._write_(first, values)
        if self._trail_ is not None and self._scene_ is not None and first < ROTATION:  # it goes on from there
            written, reach = self._parent_at_(None).point((self._values_[0], self._values_[1])), self._reach_()
            place, self._jumped_at_ = confined(written, self._limits_, reach), -math.inf
            self._set_off_(Trail(self.time, place, place, reach))

    def _take_over_(self, channels: range) -> None:
        if channels[0] < ROTATION:
            self.follow(None)

    # Its scene

    def _attach_(self) -> None:
        super()._attach_()
        self._activity_changed_()
        self._start_following_()
        self._update_snapper_()

    def _activity_changed_(self) -> None:
        if self._trail_ is not None and self._scene_ is not None and self._frozen_ != self._held_:
            self._set_off_(self._trail_now_())
        self._held_ = self._frozen_
        if self._scene_ is not None and self._active_:
            self._scene_._cameras_.setdefault(self)
            self.input.pointer.look_into_new_scenes()
        elif self._scene_ is not None:
            self._scene_._cameras_.pop(self, None)

    def _leave_(self) -> None:
        super()._leave_()
        self._stop_snapper_()
        if self._scene_ is not None:
            self._scene_._cameras_.pop(self, None)


def _check_target(target: object, viewport: object) -> None:
    if target is not None and not hasattr(target, "_drawing_"):
        raise TypeError("`target` is a RenderTarget that it draws into. To track a node, use `camera.follow(node)`.")
    if target is not None and viewport is not None:
        raise TypeError("a camera fills its `target`, and so has no `viewport`: one of them has to be None")


def _rectangle(value: Iterable[float] | None, what: str) -> Rectangle | None:
    if value is None:
        return None
    parts = [number(part, f"each part of {what}") for part in value]
    if len(parts) != 4 or min(parts[2:]) <= 0:
        raise ValueError(f"{what} is (left, top, width, height), with a width and a height above 0, not {value!r}")
    return parts[0], parts[1], parts[2], parts[3]
