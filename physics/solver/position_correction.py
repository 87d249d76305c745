"""Bends an island's segments out of overlaps, and closes joints that a write has opened.

None of it changes a velocity, so none of it can fling a body.
"""

from typing import Final

from physics.dynamics.contact import Contact
from physics.joints.links import Link
from physics.solver.budget import Budget
from physics.solver.convergence import CLOSE, Convergence, is_affordable, sweep
from physics.solver.island import Island
from physics.solver.point_constraint import PointConstraint
from physics.solver.row import LIMIT, RIGID, Row
from physics.solver.solver_body import SolverBody
from physics.tolerances import Tolerances

KEEP_OUT_PASSES: Final = 3
# Bodies that were placed in each other get this many more sweeps, since the outer ones have to make room first.
EMBEDDED_SWEEPS: Final = 8
# Passes over open joints in a tick: so many are free, and the budget pays for more up to the most.
FREE_PASSES: Final = 4
MOST_PASSES: Final = 32
PASS_WORK: Final = 4.0
# A row's equation holds for small turns only, so one correction turns a body by no more than this.
MOST_TURN: Final = 0.2


class PositionCorrection:
    def __init__(self, convergence: Convergence, budget: Budget, tolerances: Tolerances) -> None:
        self._convergence: Final = convergence
        self._budget: Final = budget
        self._tolerances: Final = tolerances

    def correct(self, island: Island, deepest: float, displaced: bool, converged: bool) -> None:
        """Turn what the substeps have moved each body into its segment, which is left in the solver's velocity."""
        tolerances = self._tolerances
        if displaced:
            self._close_joints(island)
            for body in island.solver_bodies:
                body.restless = True
        # Otherwise the contacts are springs, which bear their loads by sinking a little.
        exact = converged and is_affordable(island, self._budget.for_substep())
        if deepest < -0.1 * tolerances.touch and (exact or island.embedded):
            self._separate(island, 0.0 if converged else tolerances.slop)
        rate = tolerances.tick_rate
        for body in island.solver_bodies:
            body.vx, body.vy, body.spin = body.dx * rate, body.dy * rate, body.turn * rate
        _keep_out(island, tolerances)

    def _separate(self, island: Island, allowed: float) -> None:
        """Solve for velocities that would undo the overlaps in a tick, and add only their effect on the poses."""
        tolerances = self._tolerances
        rate, furthest = tolerances.tick_rate, tolerances.push_speed * tolerances.tick
        for body in island.solver_bodies:
            body.vx = body.vy = body.spin = 0.0
        for state in island.bounds:
            state.solver_body.vx = state.solver_body.vy = state.solver_body.spin = 0.0
        island.begin_rigid_joints()
        for contact in island.contacts:
            contact.start(0.0)
            contact.set_grip(0.0)
            contact.target1 = (min(-allowed, contact.gap1 + furthest) - contact.now1) * rate
            contact.target2 = (min(-allowed, contact.gap2 + furthest) - contact.now2) * rate
        for _ in range(EMBEDDED_SWEEPS if island.embedded else 0):
            sweep(island, rate)
        self._convergence.run(island, rate, CLOSE)
        for body in island.solver_bodies:
            body.move(tolerances.tick)
            speed = abs(body.vx) + abs(body.vy) + abs(body.spin) * body.lever
            body.restless = body.restless or speed * tolerances.tick > tolerances.skin
        for state in island.bounds:
            state.solver_body.vx, state.solver_body.vy, state.solver_body.spin = state.vx, state.vy, state.spin

    def _close_joints(self, island: Island) -> None:
        """Move the bodies until the joints are closed or contacts are in the way. This is nonlinear Gauss-Seidel."""
        work = PASS_WORK * float(island.size())
        for done in range(MOST_PASSES):
            if done >= FREE_PASSES:
                if work > self._budget.for_impact():
                    return
                self._budget.spend(work)
            widest = 0.0
            for link in island.links:
                link.aim()
                widest = max(widest, _opening(link))
                if link.point is not None:
                    _close_point(link.point)
                if link.uses_rows:
                    for row in link.rows:
                        _shift(row.a, row.b, row.nx, row.ny, row.arm_a, row.arm_b, _correction(row))
            for contact in island.contacts:
                _undo_overlap(contact)
            if widest < self._tolerances.slop:
                return


def is_displaced(island: Island, tolerances: Tolerances) -> bool:
    """Whether a write or an impact has left any joint, just aimed, open. A spring would turn that into speed.

    After a write the mark stays on them all until all are closed. After an impact it stays on those that are wide open.
    """
    written = torn = False
    for link in island.links:
        written = written or link.displaced
        if link.torn:
            opening = _opening(link)
            torn, link.torn = torn or opening > tolerances.skin, opening > link.give
    if written:
        written = any(_opening(link) > tolerances.skin for link in island.links)
        for link in island.links:
            link.displaced = written
    return written or torn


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


def _keep_out(island: Island, tolerances: Tolerances) -> None:
    """Whatever the solver left undone, see that no segment takes its body deep into an immovable one.

    Static bodies have the last word. A body that is caught between two stops, since standing still offends neither.
    """
    for attempt in range(KEEP_OUT_PASSES + 1):
        clear = True
        for i in range(island.first_immovable, len(island.contacts)):
            contact = island.contacts[i]
            last = attempt == KEEP_OUT_PASSES
            excess = _excess_speed(contact, 0.0 if last else tolerances.push_speed, tolerances)
            if excess <= tolerances.still_speed:
                continue
            clear = False
            body, sign = (contact.body_a, 1.0) if contact.a.inverse_mass > 0.0 else (contact.body_b, -1.0)
            body.restless = True
            if not last:
                body.vx += sign * excess * contact.nx
                body.vy += sign * excess * contact.ny
            elif not contact.is_pressed():
                body.vx = body.vy = body.spin = 0.0
            else:
                contact.crushed = True
        if clear:
            return


def _excess_speed(contact: Contact, fastest: float, tolerances: Tolerances) -> float:
    """By how much a contact closes too fast to end the tick within its allowance, asking no more than `fastest`."""
    allowed, rate = min(tolerances.skin, 0.5 * contact.leeway), tolerances.tick_rate
    excess = min(-(contact.gap1 + allowed) * rate, fastest) - contact.speed1()
    return max(excess, min(-(contact.gap2 + allowed) * rate, fastest) - contact.speed2()) if contact.two else excess
