"""Closes the joints that a write or an impact has opened, by bending the segments. Springs would fling the bodies."""

from typing import Final

from physics.dynamics.body_state import BodyState
from physics.dynamics.contact import Contact
from physics.joints.links import Link
from physics.solver.budget import Budget
from physics.solver.island import Island
from physics.solver.point_constraint import PointConstraint
from physics.solver.row import LIMIT, RIGID, SPRING, Row
from physics.solver.solver_body import SolverBody
from physics.tolerances import Tolerances

# Passes over open joints in a tick: so many are free, and the budget pays for more up to the most.
FREE_PASSES: Final = 4
MOST_PASSES: Final = 32
PASS_WORK: Final = 6.0
# A row's equation holds for small turns only, so one correction turns a body by no more than this.
MOST_TURN: Final = 0.2


class JointClosing:
    """It works on whole mechanisms, which are the bodies that joints alone connect."""

    def __init__(self, budget: Budget, tolerances: Tolerances) -> None:
        self._budget: Final = budget
        self._tolerances: Final = tolerances
        self._links: Final[list[Link]] = []
        self._bodies: Final[list[BodyState]] = []

    def begin(self, island: Island) -> None:
        """Find the open mechanisms among joints that have just been aimed, and have them mind no errors this tick.

        A write's mark stays on a mechanism until it is closed. An impact's lasts for a few ticks, since a joint that
        stays open is under load.
        """
        for link in island.links:
            marked = link.displaced or link.torn_ticks > 0
            if marked and not link.closing and _opening(link) > self._tolerances.skin:
                self._take_mechanism(link)
        for link in island.links:
            link.displaced = link.displaced and link.closing
            link.torn_ticks = max(link.torn_ticks - 1, 0) if link.closing else 0
        for link in self._links:
            link.closing = False
            if link.point is not None:
                link.point.most_bias = 0.0
            for row in link.rows:
                if row.kind != SPRING:
                    row.fastest = 0.0

    def _take_mechanism(self, first: Link) -> None:
        links, start = self._links, len(self._links)
        first.closing = True
        links.append(first)
        visited, written = start, False
        while visited < len(links):
            link = links[visited]
            visited += 1
            written = written or link.displaced
            for state in (link.a, link.b):
                if state.inverse_mass > 0.0 and state.links[0] is link:
                    self._bodies.append(state)
                for other in state.links if state.inverse_mass > 0.0 else []:
                    if not other.closing:
                        other.closing = True
                        links.append(other)
        for i in range(start, len(links)):
            links[i].displaced = written

    def finish(self) -> None:
        """Move the bodies until the joints are closed or contacts are in the way. This is nonlinear Gauss-Seidel."""
        if not self._links:
            return
        contacts = [contact for state in self._bodies for contact in state.contacts if contact.held]
        work = PASS_WORK * float(len(self._links) + len(contacts))
        for done in range(MOST_PASSES):
            if done >= FREE_PASSES:
                if work > self._budget.for_impact():
                    break
                self._budget.spend(work)
            widest = 0.0
            for link in self._links:
                widest = max(widest, _close(link))
            for contact in contacts:
                _undo_overlap(contact)
            if widest < self._tolerances.slop:
                break
        for state in self._bodies:
            state.solver_body.restless = True
        for contact in contacts:
            contact.body_a.restless = contact.body_b.restless = True
        self._links.clear()
        self._bodies.clear()


def _close(link: Link) -> float:
    """Correct a joint once, and return how far open it was."""
    link.aim()
    opening = _opening(link)
    if link.point is not None:
        _close_point(link.point)
    if link.uses_rows:
        for row in link.rows:
            _shift(row.a, row.b, row.nx, row.ny, row.arm_a, row.arm_b, _correction(row))
    return opening


def _opening(link: Link) -> float:
    point = link.point
    widest = 0.0 if point is None else abs(point.error_x) + abs(point.error_y)
    if link.uses_rows:
        for row in link.rows:
            widest = max(widest, _travel(row))
    return widest


def _correction(row: Row) -> float:
    """The impulse that would undo a row's error in a second."""
    return -row.mass * row.error if row.kind == RIGID or (row.kind == LIMIT and row.error < 0.0) else 0.0


def _travel(row: Row) -> float:
    """About how far undoing a row's error moves the bodies' surfaces."""
    a, b = row.a, row.b
    turning = abs(row.arm_a) * a.inverse_inertia * a.lever + abs(row.arm_b) * b.inverse_inertia * b.lever
    return abs(_correction(row)) * ((abs(row.nx) + abs(row.ny)) * (a.inverse_mass + b.inverse_mass) + turning)


def _close_point(point: PointConstraint) -> None:
    x = -(point.mass_xx * point.error_x + point.mass_xy * point.error_y)
    y = -(point.mass_xy * point.error_x + point.mass_yy * point.error_y)
    _shift(point.a, point.b, x, y, point.ax * y - point.ay * x, point.bx * y - point.by * x, 1.0)


def _undo_overlap(contact: Contact) -> None:
    """Take back what the tick's movement has added to a contact's depth."""
    a, b, nx, ny = contact.body_a, contact.body_b, contact.nx, contact.ny
    contact.follow(0.0)
    depth = max(min(contact.gap1, 0.0) - contact.now1, 0.0)
    _shift(a, b, nx, ny, contact.arm_a1, contact.arm_b1, depth / contact.k11)
    if contact.two:
        contact.follow(0.0)
        depth = max(min(contact.gap2, 0.0) - contact.now2, 0.0)
        _shift(a, b, nx, ny, contact.arm_a2, contact.arm_b2, depth / contact.k22)
    contact.follow(0.0)


def _shift(a: SolverBody, b: SolverBody, nx: float, ny: float, arm_a: float, arm_b: float, amount: float) -> None:
    _nudge(a, nx, ny, arm_a, amount)
    _nudge(b, nx, ny, arm_b, -amount)


def _nudge(body: SolverBody, nx: float, ny: float, arm: float, amount: float) -> None:
    body.dx += amount * nx * body.inverse_mass
    body.dy += amount * ny * body.inverse_mass
    body.turn += max(-MOST_TURN, min(amount * arm * body.inverse_inertia, MOST_TURN))
