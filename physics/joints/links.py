"""The inside of each kind of joint: the rows that it gives the solver."""

from __future__ import annotations

from math import cos, inf, sin, sqrt
from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from physics.dynamics.state import State
from physics.solver.row import LIMIT, OFF, RIGID, SPRING, Row
from physics.tape import Tape
from physics.tolerances import Tolerances

if TYPE_CHECKING:
    from physics.joints.joint import Joint

Point = tuple[float, float]


class Link:
    """Ties an anchor on `a` to one on `b`. Angles and translations are those of `a` in the frame of `b`."""

    def __init__(self, a: State, b: State, anchor_a: Point, anchor_b: Point, now: float) -> None:
        local_a, local_b = a.to_local(anchor_a, now), b.to_local(anchor_b, now)
        self.a: Final = a
        self.b: Final = b
        self.rows: Final[list[Row]] = []
        # In each body's frame.
        self.local_ax: Final = local_a[0]
        self.local_ay: Final = local_a[1]
        self.local_bx: Final = local_b[0]
        self.local_by: Final = local_b[1]
        # Set by `locate`: from each body's centre to its anchor, and from b's anchor to a's.
        self.ax = 0.0
        self.ay = 0.0
        self.bx = 0.0
        self.by = 0.0
        self.dx = 0.0
        self.dy = 0.0
        self.island_mark: i64 = 0
        self.rest_angle: Final = a.angle_at(now) - b.angle_at(now)
        self.joint: Joint | None = None
        # A snapshot holds it, and so may bring it back after its removal.
        self.saved = False
        self.removed = False
        self.broken = False
        self.collide = False
        # Whether a write may have left it open. That is no load, so it is closed with no change of velocity.
        self.displaced = True
        self.force = 0.0
        self.break_force = inf
        # Each kind uses some of these.
        self.length = 0.0
        self.frequency = 0.0
        self.damping_ratio = 0.0
        self.lower = -inf
        self.upper = inf
        self.motor_speed = 0.0
        self.strength = 0.0
        self.target_x = anchor_b[0]
        self.target_y = anchor_b[1]

    def other(self, state: State) -> State:
        return self.b if state is self.a else self.a

    def add_row(self, kind: i64) -> Row:
        row = Row(self.a.trial, self.b.trial, kind)
        self.rows.append(row)
        return row

    def begin(self, step: float, tolerances: Tolerances) -> None:
        """Get the rows ready for substeps of this length, between bodies that have just been taken up."""
        # A joint that is about to break must not first stop what breaks it.
        self.tune(step, 2.0 * self.break_force * tolerances.tick)
        for row in self.rows:
            row.total, row.fastest = 0.0, tolerances.joint_speed
            row.impulse = 0.0 if row.kind == OFF else row.load * step
        self.aim()

    def tune(self, step: float, most: float) -> None:
        """Set each row's softness and bounds. No row that resists a shift may give an impulse above `most`."""
        raise NotImplementedError

    def aim(self) -> None:
        """Set each row's direction and error from the trial poses."""
        raise NotImplementedError

    def locate(self) -> None:
        a, b = self.a.trial, self.b.trial
        x, y = self.local_ax - self.a.pivot_x, self.local_ay - self.a.pivot_y
        if x != 0.0 or y != 0.0:
            a.face()
            x, y = a.cos * x - a.sin * y, a.sin * x + a.cos * y
        self.ax, self.ay = x, y
        x, y = self.local_bx - self.b.pivot_x, self.local_by - self.b.pivot_y
        if x != 0.0 or y != 0.0:
            b.face()
            x, y = b.cos * x - b.sin * y, b.sin * x + b.cos * y
        self.bx, self.by = x, y
        self.dx = (a.x - b.x) + (a.dx - b.dx) + (self.ax - self.bx)
        self.dy = (a.y - b.y) + (a.dy - b.dy) + (self.ay - self.by)

    def aim_along(self, row: Row, nx: float, ny: float, error: float) -> None:
        row.aim(nx, ny, self.ax * ny - self.ay * nx, self.bx * ny - self.by * nx, error)

    def trial_angle(self) -> float:
        return (self.a.trial.angle + self.a.trial.turn) - (self.b.trial.angle + self.b.trial.turn) - self.rest_angle

    def span(self) -> float:
        """The size of what it moves: its own length, and the reach of each movable body."""
        a, b = self.a, self.b
        return self.length + (a.radius if a.inverse_mass > 0.0 else 0.0) + (b.radius if b.inverse_mass > 0.0 else 0.0)

    def swing_rate(self) -> float:
        """About how fast, in radians a second, its two bodies go round each other. A spring can follow any."""
        if self.rows[0].kind == SPRING:
            return 0.0
        a, b = self.a.trial, self.b.trial
        return sqrt((a.vx - b.vx) * (a.vx - b.vx) + (a.vy - b.vy) * (a.vy - b.vy)) / self.span()

    def motor_pace(self) -> float:
        """How fast its motor is set to move the rim of the smaller body."""
        return abs(self.motor_speed) * min(self.a.radius, self.b.radius)

    def feel(self, tick_rate: float) -> None:
        """Note the mean force of the solve just made."""
        x = y = 0.0
        for row in self.rows:
            x += row.total * row.nx
            y += row.total * row.ny
        self.force = sqrt(x * x + y * y) * tick_rate

    def transcribe(self, tape: Tape) -> None:
        self.removed, self.broken = tape.flag(self.removed), tape.flag(self.broken)
        self.collide, self.force = tape.flag(self.collide), tape.number(self.force)
        self.break_force, self.length = tape.number(self.break_force), tape.number(self.length)
        self.frequency, self.damping_ratio = tape.number(self.frequency), tape.number(self.damping_ratio)
        self.lower, self.upper = tape.number(self.lower), tape.number(self.upper)
        self.motor_speed, self.strength = tape.number(self.motor_speed), tape.number(self.strength)
        self.target_x, self.target_y = tape.number(self.target_x), tape.number(self.target_y)
        self.displaced = tape.flag(self.displaced)
        for row in self.rows:
            row.load = tape.number(row.load)

    def constants(self) -> list[float]:
        """What never changes about it, for the digest."""
        numbers = [float(self.a.slot), float(self.b.slot), self.rest_angle, float(len(self.rows))]
        return [*numbers, self.local_ax, self.local_ay, self.local_bx, self.local_by]


class Line(Link):
    """A rod (RIGID), a rope (LIMIT) or a spring (SPRING) between the anchors."""

    def __init__(self, a: State, b: State, anchor_a: Point, anchor_b: Point, now: float, kind: i64) -> None:
        super().__init__(a, b, anchor_a, anchor_b, now)
        self.row: Final = Row(a.trial, b.trial, kind)
        self.rows.append(self.row)

    def tune(self, step: float, most: float) -> None:
        if self.row.kind == SPRING:
            self.row.soften(self.frequency, self.damping_ratio, most, step)
        else:
            self.row.stiffen(most, step)

    def aim(self) -> None:
        # The error is the slack, so that a rope's is the one that must not go below zero.
        self.locate()
        distance = sqrt(self.dx * self.dx + self.dy * self.dy)
        if distance > 0.0:
            inward = -1.0 / distance
            self.aim_along(self.row, self.dx * inward, self.dy * inward, self.length - distance)
        else:
            self.aim_along(self.row, 0.0, 1.0, self.length)

    def constants(self) -> list[float]:
        return [*super().constants(), float(self.row.kind)]


class Pin(Link):
    """The anchors stay together. A weld also holds the angle, where a hinge may have a motor and limits."""

    def __init__(self, a: State, b: State, anchor: Point, now: float, welded: bool) -> None:
        super().__init__(a, b, anchor, anchor, now)
        self.welded: Final = welded
        for kind in (RIGID, RIGID, RIGID) if welded else (RIGID, RIGID):
            self.add_row(kind)
        for _ in range(0 if welded else 3):
            self.add_row(OFF)

    def tune(self, step: float, most: float) -> None:
        self.rows[0].stiffen(most, step)
        self.rows[1].stiffen(most, step)
        if self.welded:
            self.rows[2].stiffen(inf, step)
        else:
            self.rows[2].drive(self.motor_speed, self.strength, step)
            _tune_limits(self, inf, step)

    def aim(self) -> None:
        self.locate()
        if not self.displaced:
            self._share_anchor()
        self.aim_along(self.rows[0], 1.0, 0.0, self.dx)
        self.aim_along(self.rows[1], 0.0, 1.0, self.dy)
        self.rows[2].aim(0.0, 0.0, 1.0, 1.0, self.trial_angle())
        if not self.welded:
            _aim_limits(self, self.rows[2])
        _decouple(self.rows)

    def _share_anchor(self) -> None:
        """Push both bodies at one point. Across the little that the joint gives, the impulses would be a brake."""
        a, b = self.a.trial, self.b.trial
        share = a.inverse_mass / (a.inverse_mass + b.inverse_mass)
        self.ax -= share * self.dx
        self.ay -= share * self.dy
        self.bx += (1.0 - share) * self.dx
        self.by += (1.0 - share) * self.dy


class Slide(Link):
    """a's anchor stays on a line through b's. A prismatic joint holds the angle, and a wheel turns on a spring."""

    def __init__(self, a: State, b: State, anchor: Point, axis: Point, now: float, wheel: bool) -> None:
        super().__init__(a, b, anchor, anchor, now)
        c, s = cos(b.angle_at(now)), sin(b.angle_at(now))
        self.wheel: Final = wheel
        # In b's frame.
        self.axis_x: Final = c * axis[0] + s * axis[1]
        self.axis_y: Final = c * axis[1] - s * axis[0]
        # Across the line, the angle, along the line, and the two limits.
        self.add_row(RIGID)
        self.add_row(OFF if wheel else RIGID)
        self.add_row(SPRING if wheel else OFF)
        self.add_row(OFF)
        self.add_row(OFF)

    def tune(self, step: float, most: float) -> None:
        self.rows[0].stiffen(most, step)
        if self.wheel:
            self.rows[1].drive(self.motor_speed, self.strength, step)
            self.rows[2].soften(self.frequency, self.damping_ratio, most, step)
        else:
            self.rows[1].stiffen(inf, step)
            self.rows[2].drive(self.motor_speed, self.strength, step)
        _tune_limits(self, most, step)

    def aim(self) -> None:
        self.locate()
        b = self.b.trial
        b.face()
        x, y = b.cos * self.axis_x - b.sin * self.axis_y, b.sin * self.axis_x + b.cos * self.axis_y
        # The line turns with b, so b is pushed at the place where a's anchor is.
        self.bx += self.dx
        self.by += self.dy
        self.aim_along(self.rows[0], -y, x, self.dy * x - self.dx * y)
        self.rows[1].aim(0.0, 0.0, 1.0, 1.0, self.trial_angle())
        self.aim_along(self.rows[2], x, y, self.dx * x + self.dy * y)
        _aim_limits(self, self.rows[2])
        _decouple(self.rows)

    def motor_pace(self) -> float:
        return super().motor_pace() if self.wheel else abs(self.motor_speed)

    def constants(self) -> list[float]:
        return [*super().constants(), self.axis_x, self.axis_y, float(self.wheel)]


class Grab(Link):
    """A spring of limited strength that draws a's anchor to a target in the world."""

    def __init__(self, a: State, ground: State, anchor: Point, now: float) -> None:
        super().__init__(a, ground, anchor, anchor, now)
        self.most = 0.0
        self.add_row(SPRING)
        self.add_row(SPRING)

    def tune(self, step: float, most: float) -> None:
        self.most = min(most, self.strength * step)
        for row in self.rows:
            row.soften(self.frequency, self.damping_ratio, self.most, step)

    def aim(self) -> None:
        self.locate()
        across, down = self.rows[0], self.rows[1]
        self.aim_along(across, 1.0, 0.0, self.dx + (self.local_bx - self.target_x))
        self.aim_along(down, 0.0, 1.0, self.dy + (self.local_by - self.target_y))
        if self.most == inf:
            return
        # The rows share the strength in the proportion that they would like to use it.
        x = abs(across.keep * across.rate() + across.pull * across.error) * across.mass
        y = abs(down.keep * down.rate() + down.pull * down.error) * down.mass
        size = sqrt(x * x + y * y)
        across.most = self.most * (x / size if size > 0.0 else sqrt(0.5))
        down.most = self.most * (y / size if size > 0.0 else sqrt(0.5))
        across.least, down.least = -across.most, -down.most


def _tune_limits(link: Link, most: float, step: float) -> None:
    for row in (link.rows[3], link.rows[4]):
        row.kind = LIMIT if link.lower > -inf else OFF
        row.stiffen(most, step)


def _aim_limits(link: Link, along: Row) -> None:
    if link.lower > -inf:
        along.room = link.upper - along.error if link.motor_speed > 0.0 else along.error - link.lower
        link.rows[3].aim(along.nx, along.ny, along.arm_a, along.arm_b, along.error - link.lower)
        link.rows[4].aim(-along.nx, -along.ny, -along.arm_a, -along.arm_b, link.upper - along.error)


def _decouple(rows: list[Row]) -> None:
    """Make each row independent of the rigid ones, which come first."""
    for j in range(1, len(rows)):
        for i in range(j):
            if rows[i].kind == RIGID and rows[j].kind != OFF:
                rows[j].decouple(rows[i])
