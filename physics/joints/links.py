"""The inside of each kind of joint: the equations that it gives the solver."""

from __future__ import annotations

from math import inf, sqrt
from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from exactmath.trigonometry import sincos_of_float
from physics.archive import Archive
from physics.dynamics.body_state import BodyState
from physics.solver.point_constraint import PointConstraint
from physics.solver.row import LIMIT, OFF, RIGID, SPRING, Row
from physics.tolerances import Tolerances

if TYPE_CHECKING:
    from physics.joints.joint import Joint

Point = tuple[float, float]

# In radians. If an anchor turned further than this in a substep, its joint's impulses would grow without bound.
MOST_TURN: Final = 0.4
# In radians: a blow seldom turns a hinge further than this within a tick.
LIMIT_MARGIN: Final = 0.7
# `mending_speed` is for this many substeps a second. With more, a joint is stiffer and mends more gently.
MENDING_RATE: Final = 240.0
# A joint counts as closed while it is open by less than this share of its smaller body's size.
GIVE: Final = 0.2


class Link:
    """Ties an anchor on `a` to one on `b`. Angles and translations are those of `a` in the frame of `b`."""

    def __init__(self, a: BodyState, b: BodyState, anchor_a: Point, anchor_b: Point, now: float) -> None:
        local_a, local_b = a.to_local(anchor_a, now), b.to_local(anchor_b, now)
        self.a: Final = a
        self.b: Final = b
        self.body_a: Final = a.solver_body
        self.body_b: Final = b.solver_body
        self.point: PointConstraint | None = None
        self.rows: Final[list[Row]] = []
        # Set by `tune`. Most hinges use none of their rows, which then need not be fetched from memory.
        self.uses_rows = True
        # Set by `begin`: from each body's centre to its anchor, in the body's frame.
        self.offset_ax = 0.0
        self.offset_ay = 0.0
        self.offset_bx = 0.0
        self.offset_by = 0.0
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
        # Whether it is all springs, and so has no shape to keep.
        self.elastic = False
        # Set by `begin`: how far it can open and still count as closed.
        self.give = 0.0
        # Whether a write may have left it open. That is no load, so it is closed with no change of velocity.
        self.displaced = True
        # For how many more ticks an impact may have, by changing the segment of one of its bodies.
        self.torn_ticks: i64 = 0
        # Scratch space for `JointClosing`.
        self.closing = False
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

    def other(self, state: BodyState) -> BodyState:
        return self.b if state is self.a else self.a

    def add_row(self, kind: i64) -> Row:
        row = Row(self.body_a, self.body_b, kind)
        self.rows.append(row)
        return row

    def begin(self, step: float, tolerances: Tolerances) -> None:
        """Get the rows ready for substeps of this length, between bodies that have just been loaded."""
        a, b = self.a, self.b
        size = min(a.radius if a.inverse_mass > 0.0 else inf, b.radius if b.inverse_mass > 0.0 else inf)
        self.give = GIVE * size
        self.offset_ax, self.offset_ay = self.local_ax - self.a.pivot_x, self.local_ay - self.a.pivot_y
        self.offset_bx, self.offset_by = self.local_bx - self.b.pivot_x, self.local_by - self.b.pivot_y
        if a.inverse_mass > 0.0 and (self.offset_ax != 0.0 or self.offset_ay != 0.0):
            self.body_a.top_spin = MOST_TURN / step
        if b.inverse_mass > 0.0 and (self.offset_bx != 0.0 or self.offset_by != 0.0):
            self.body_b.top_spin = MOST_TURN / step
        # A joint that is about to break must not first stop what breaks it.
        self.tune(step, tolerances.tick, 2.0 * self.break_force * tolerances.tick)
        self.aim()
        point, spare = self.point, tolerances.mending_speed * (step * MENDING_RATE) * (step * MENDING_RATE)
        if point is not None:
            point.total_x = point.total_y = 0.0
            point.most_bias = tolerances.joint_speed / (a.inverse_mass + b.inverse_mass)
            point.impulse_x, point.impulse_y = point.load_x * step, point.load_y * step
            point.excuse(spare / (a.inverse_mass + b.inverse_mass))
        if self.uses_rows:
            for row in self.rows:
                row.total = 0.0
                row.fastest = inf if row.kind == SPRING else tolerances.joint_speed / (size if row.turns else 1.0)
                row.impulse = 0.0 if row.kind == OFF else row.load * step
                row.excuse(spare / (size if row.turns else 1.0))

    def relax(self, per_second: float) -> None:
        """The last correction of a substep, at the new poses. Springs have had their turn."""
        self.aim()
        if self.point is not None:
            self.point.relax()
        for row in self.rows:
            if row.kind != OFF:
                if row.kind != SPRING:
                    row.correct(per_second, False)
                row.total += row.impulse

    def remember(self, per_second: float) -> None:
        """Keep the forces of the solve just made, for the next to start from."""
        if self.uses_rows:
            for row in self.rows:
                row.load = row.impulse * per_second
        point = self.point
        if point is not None:
            point.load_x, point.load_y = point.impulse_x * per_second, point.impulse_y * per_second

    def tune(self, step: float, tick: float, most: float) -> None:
        """Set each row's softness and bounds. No row that resists a shift may give an impulse above `most`."""
        raise NotImplementedError

    def aim(self) -> None:
        """Set each row's direction and error from the solver's poses."""
        raise NotImplementedError

    def locate(self) -> None:
        a, b = self.body_a, self.body_b
        x, y = self.offset_ax, self.offset_ay
        if x != 0.0 or y != 0.0:
            a.face()
            x, y = a.cos * x - a.sin * y, a.sin * x + a.cos * y
        self.ax, self.ay = x, y
        x, y = self.offset_bx, self.offset_by
        if x != 0.0 or y != 0.0:
            b.face()
            x, y = b.cos * x - b.sin * y, b.sin * x + b.cos * y
        self.bx, self.by = x, y
        self.dx = (a.x - b.x) + (a.dx - b.dx) + (self.ax - self.bx)
        self.dy = (a.y - b.y) + (a.dy - b.dy) + (self.ay - self.by)

    def aim_along(self, row: Row, nx: float, ny: float, error: float) -> None:
        row.aim(nx, ny, self.ax * ny - self.ay * nx, self.bx * ny - self.by * nx, error)

    def solver_angle(self) -> float:
        return (self.body_a.angle + self.body_a.turn) - (self.body_b.angle + self.body_b.turn) - self.rest_angle

    def has_rows(self) -> bool:
        """Whether it has more to solve than a point."""
        return True

    def span(self) -> float:
        """The size of what it moves: its own length, and the reach of each movable body."""
        a, b = self.a, self.b
        return self.length + (a.radius if a.inverse_mass > 0.0 else 0.0) + (b.radius if b.inverse_mass > 0.0 else 0.0)

    def swing_rate(self) -> float:
        """About how fast, in radians a second, its two bodies go round each other. A spring can follow any."""
        if self.elastic:
            return 0.0
        a, b = self.body_a, self.body_b
        return sqrt((a.vx - b.vx) * (a.vx - b.vx) + (a.vy - b.vy) * (a.vy - b.vy)) / self.span()

    def strain(self) -> float:
        """The acceleration that its latest force would give its two bodies, if nothing else acted."""
        return 0.0 if self.elastic else self.force * (self.body_a.inverse_mass + self.body_b.inverse_mass)

    def motor_pace(self) -> float:
        """How fast its motor is set to move the rim of the smaller body."""
        return abs(self.motor_speed) * min(self.a.radius, self.b.radius)

    def mean_force(self, tick_rate: float) -> float:
        """The size of the impulses of the solve just made, spread over a tick."""
        point = self.point
        x, y = (0.0, 0.0) if point is None else (point.total_x, point.total_y)
        if self.uses_rows:
            for row in self.rows:
                x += row.total * row.nx
                y += row.total * row.ny
        return sqrt(x * x + y * y) * tick_rate

    def serialize(self, archive: Archive) -> None:
        self.removed, self.broken = archive.flag(self.removed), archive.flag(self.broken)
        self.collide, self.force = archive.flag(self.collide), archive.number(self.force)
        self.break_force, self.length = archive.number(self.break_force), archive.number(self.length)
        self.frequency, self.damping_ratio = archive.number(self.frequency), archive.number(self.damping_ratio)
        self.lower, self.upper = archive.number(self.lower), archive.number(self.upper)
        self.motor_speed, self.strength = archive.number(self.motor_speed), archive.number(self.strength)
        self.target_x, self.target_y = archive.number(self.target_x), archive.number(self.target_y)
        self.displaced, self.torn_ticks = archive.flag(self.displaced), archive.whole(self.torn_ticks)
        for row in self.rows:
            row.load = archive.number(row.load)
        point = self.point
        if point is not None:
            point.load_x, point.load_y = archive.number(point.load_x), archive.number(point.load_y)

    def constants(self) -> list[float]:
        """What never changes about it, for the digest."""
        numbers = [float(self.a.slot), float(self.b.slot), self.rest_angle, float(len(self.rows))]
        return [*numbers, self.local_ax, self.local_ay, self.local_bx, self.local_by]


class DistanceLink(Link):
    """A rod (RIGID), a rope (LIMIT) or a spring (SPRING) between the anchors."""

    def __init__(self, a: BodyState, b: BodyState, anchor_a: Point, anchor_b: Point, now: float, kind: i64) -> None:
        super().__init__(a, b, anchor_a, anchor_b, now)
        self.row: Final = Row(a.solver_body, b.solver_body, kind)
        self.rows.append(self.row)
        self.elastic = kind == SPRING

    def tune(self, step: float, tick: float, most: float) -> None:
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


class PinLink(Link):
    """The anchors stay together. A weld also holds the angle, where a hinge may have a motor and limits."""

    def __init__(self, a: BodyState, b: BodyState, anchor: Point, now: float, welded: bool) -> None:
        super().__init__(a, b, anchor, anchor, now)
        self.welded: Final = welded
        self.point = self._point = PointConstraint(a.solver_body, b.solver_body)
        # The angle, which a weld holds and a motor drives, and then a hinge's two limits.
        self._angle: Final = Row(a.solver_body, b.solver_body, RIGID if welded else OFF)
        self.rows.append(self._angle)
        for _ in range(0 if welded else 2):
            self.add_row(OFF)
        for row in self.rows:
            row.turns = True

    def tune(self, step: float, tick: float, most: float) -> None:
        point = self._point
        point.stiffen(most, step)
        point.offset_ax, point.offset_ay = self.offset_ax, self.offset_ay
        point.offset_bx, point.offset_by = self.offset_bx, self.offset_by
        point.give = self.give
        point.share = self.body_a.inverse_mass / (self.body_a.inverse_mass + self.body_b.inverse_mass)
        self.uses_rows = self.has_rows()
        if self.welded:
            self._angle.stiffen(inf, step)
        elif self.uses_rows:
            self._angle.drive(self.motor_speed, self.strength, step)
            _tune_limits(self, inf, step)
            # A limit that the hinge cannot reach before the next tick is left out.
            angle = self.solver_angle()
            reach = LIMIT_MARGIN + abs(self.body_a.spin - self.body_b.spin) * tick
            if angle - self.lower > reach and self.rows[1].load == 0.0:
                self.rows[1].kind = OFF
            if self.upper - angle > reach and self.rows[2].load == 0.0:
                self.rows[2].kind = OFF
            self.uses_rows = self._angle.kind != OFF or self.rows[1].kind != OFF or self.rows[2].kind != OFF

    def has_rows(self) -> bool:
        return self.welded or self.strength > 0.0 or self.lower > -inf

    def aim(self) -> None:
        self.body_a.face()
        self.body_b.face()
        self._point.aim()
        if self.uses_rows:
            self._point.aim_turning(self._angle, self.solver_angle())
            _aim_limits(self, self._angle)


class SliderLink(Link):
    """a's anchor stays on a line through b's. A prismatic joint holds the angle, and a wheel turns on a spring."""

    def __init__(self, a: BodyState, b: BodyState, anchor: Point, axis: Point, now: float, wheel: bool) -> None:
        super().__init__(a, b, anchor, anchor, now)
        s, c = sincos_of_float(b.angle_at(now))
        self.wheel: Final = wheel
        # In b's frame.
        self.axis_x: Final = c * axis[0] + s * axis[1]
        self.axis_y: Final = c * axis[1] - s * axis[0]
        # Across the line, the angle, along the line, and the two limits.
        self.add_row(RIGID)
        self.add_row(OFF if wheel else RIGID).turns = True
        self.add_row(SPRING if wheel else OFF)
        self.add_row(OFF)
        self.add_row(OFF)

    def tune(self, step: float, tick: float, most: float) -> None:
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
        b = self.body_b
        b.face()
        x, y = b.cos * self.axis_x - b.sin * self.axis_y, b.sin * self.axis_x + b.cos * self.axis_y
        # The line turns with b, so b is pushed at the place where a's anchor is.
        self.bx += self.dx
        self.by += self.dy
        self.aim_along(self.rows[0], -y, x, self.dy * x - self.dx * y)
        self.rows[1].aim(0.0, 0.0, 1.0, 1.0, self.solver_angle())
        self.aim_along(self.rows[2], x, y, self.dx * x + self.dy * y)
        # Each row is made independent of the rigid ones before it, so that one pass solves them all.
        self.rows[1].decouple(self.rows[0])
        self.rows[2].decouple(self.rows[0])
        if not self.wheel:
            self.rows[2].decouple(self.rows[1])
        _aim_limits(self, self.rows[2])

    def motor_pace(self) -> float:
        return super().motor_pace() if self.wheel else abs(self.motor_speed)

    def constants(self) -> list[float]:
        return [*super().constants(), self.axis_x, self.axis_y, float(self.wheel)]


class MouseLink(Link):
    """A spring of limited strength that draws a's anchor to a target in the world."""

    def __init__(self, a: BodyState, ground: BodyState, anchor: Point, now: float) -> None:
        super().__init__(a, ground, anchor, anchor, now)
        self.most = 0.0
        self.elastic = True
        self.add_row(SPRING)
        self.add_row(SPRING)

    def tune(self, step: float, tick: float, most: float) -> None:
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
    """A joint's limits are its last two rows."""
    for row in (link.rows[-2], link.rows[-1]):
        row.kind = LIMIT if link.lower > -inf else OFF
        if row.kind == LIMIT:
            row.stiffen(most, step)


def _aim_limits(link: Link, along: Row) -> None:
    if link.lower > -inf:
        along.room = link.upper - along.error if link.motor_speed > 0.0 else along.error - link.lower
        link.rows[-2].aim_like(along, 1.0, along.error - link.lower)
        link.rows[-1].aim_like(along, -1.0, link.upper - along.error)
