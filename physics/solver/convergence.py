"""Solves an island's rigid equations exactly, as far as the budget allows."""

from math import inf
from typing import Final

from physics.archive import Archive
from physics.dynamics.contact import Contact
from physics.solver.budget import Budget
from physics.solver.contact_constraint import FAR
from physics.solver.island import Island
from physics.solver.newton import NewtonSolver

# The share of its error that a solve may leave. The next tick takes up what is left, except after a rebound.
CLOSE: Final = 1e-7
EXACT: Final = 1e-11
ROUNDS: Final = 8
# Friction follows Coulomb's law exactly for this many rounds, which is enough for most islands.
PATIENCE: Final = 5
# The first Newton solve is this stiff. A success makes the next stiffer by the factor, and a failure softer.
STIFFNESS: Final = 1e6
MOST_STIFFNESS: Final = 1e8
FACTOR: Final = 30.0
# Loops loosen the precision by up to this factor, and the stiffness by its square.
MOST_SLACK: Final = 300.0
# A Newton solve changes no velocity by more than this many times the worst excess, which tames a nearly jammed island.
LEVERAGE: Final = 16.0
# A solve that gets stuck this many times short of its precision still counts as exact.
NEGLIGIBLE: Final = 100.0
# A solve that does not converge is kept if it leaves no more than this share of the error.
PROGRESS: Final = 0.1
# For each constraint: the work of setting up a Newton solve, and about that of one of its steps.
SETUP_WORK: Final = 4.0
STEP_WORK: Final = 24.0
# A solve takes about one step more for each loop, within these bounds.
FEWEST_STEPS: Final = 2
MOST_STEPS: Final = 8
# A solve is given up once it has taken this many times the work that was expected.
OVERRUN: Final = 4.0


class Convergence:
    """Each round corrects everything in turn, and then solves all at once, with friction bounded by the pushes so far.

    Sweeps alone would need about n^2 rounds for a row of n bodies, or as many as the ratio of two masses.
    """

    def __init__(self, precision: float, budget: Budget) -> None:
        self._precision: Final = precision
        self._budget: Final = budget
        self._saved: Final = Archive(0)
        self._newton: Final = NewtonSolver(precision)

    def run(self, island: Island, per_second: float, share: float, most_work: float) -> bool:
        """Sweep once, and say whether the result is exact. If `most_work` should be enough, go on until it is.

        That is until a sweep changes no speed by more than the precision, or than a share of what the first did.
        """
        first = sweep(island, per_second)
        # Loops give many ways to share a load. A stiff solve is slow to choose among them, and friction that follows
        # each choice would never settle.
        loops = island.loops()
        slack = min(float((1 + loops) * (1 + loops)), MOST_SLACK)
        enough = slack * max(self._precision * float(island.size()), share * first)
        if first <= enough:
            return True
        if not is_affordable(island, most_work):
            return False
        second = sweep(island, per_second)
        if second <= enough:
            return True

        self._newton.allowance = allowance = OVERRUN * exact_work(island)
        self._saved.clear()
        _serialize(island, self._saved)
        stiffness, change, speed = STIFFNESS / (slack * slack), second, _fastest(island) + first
        for done in range(ROUNDS):
            if done >= PATIENCE - loops:
                _ratchet_friction(island.contacts)
            landed = self._solve_at_once(island, per_second, stiffness)
            stiffness = min(stiffness * FACTOR, MOST_STIFFNESS) if landed else stiffness / FACTOR
            change = sweep(island, per_second)
            if change <= enough or self._newton.allowance < 0.0:
                break
        self._budget.spend(allowance - max(self._newton.allowance, 0.0))
        if not (change <= max(enough, PROGRESS * second) and _is_tame(island, speed, per_second)):
            # A jammed island has no exact solution, or a wild one, and the impulses that sought it are no good.
            self._saved.rewind()
            _serialize(island, self._saved)
            change = second
        for contact in island.contacts:
            contact.set_grip(contact.coefficient)
        island.stubborn = change > NEGLIGIBLE * enough
        return not island.stubborn

    def _solve_at_once(self, island: Island, per_second: float, stiffness: float) -> bool:
        newton = self._newton
        newton.allowance -= SETUP_WORK * float(island.size())
        newton.begin(island.solver_bodies, stiffness)
        for point in island.points:
            newton.add(point.a, point.b, 1.0, 0.0, -point.ay, -point.by)
            newton.ask(point.mass_xx, point.rate_x(), point.impulse_x, -point.most, point.most)
            newton.add(point.a, point.b, 0.0, 1.0, point.ax, point.bx)
            newton.ask(point.mass_yy, point.rate_y(), point.impulse_y, -point.most, point.most)
        for row in island.rows:
            if row.mass > 0.0:
                newton.add(row.a, row.b, row.nx, row.ny, row.arm_a, row.arm_b)
                newton.ask(row.mass, row.excess(per_second), row.impulse, row.least, row.most)
        for contact in island.contacts:
            _ask(newton, contact)
        if not newton.solve():
            return False

        share = 1.0 if newton.fastest <= LEVERAGE * newton.worst else LEVERAGE * newton.worst / newton.fastest
        for point in island.points:
            x = share * newton.answer()
            y = share * newton.answer()
            point.impulse_x += x
            point.impulse_y += y
            point.apply(x, y)
        for row in island.rows:
            if row.mass > 0.0:
                more = share * newton.answer()
                row.impulse += more
                row.apply(more)
        for contact in island.contacts:
            more1 = share * newton.answer() if _has_first(contact) else 0.0
            more2 = share * newton.answer() if _has_second(contact) else 0.0
            rub = share * newton.answer() if _friction_limit(contact) > 0.0 else 0.0
            contact.push1 += more1
            contact.push2 += more2
            contact.rub += rub
            contact.apply(more1, more2, rub)
        return True


def exact_work(island: Island) -> float:
    """What an exact solve is likely to take."""
    return STEP_WORK * float(island.size() * min(FEWEST_STEPS + island.loops(), MOST_STEPS))


def is_affordable(island: Island, most_work: float) -> bool:
    return exact_work(island) <= most_work and not island.stubborn


def sweep(island: Island, per_second: float) -> float:
    """Correct everything once, as if rigid, and return the greatest change in a speed. This is Gauss-Seidel."""
    change = 0.0
    for point in island.points:
        x, y = point.impulse_x, point.impulse_y
        point.correct(False)
        moved = abs(point.impulse_x - x) + abs(point.impulse_y - y)
        change = max(change, moved * (point.a.inverse_mass + point.b.inverse_mass))
    for row in island.rows:
        before = row.impulse
        row.correct(per_second, False)
        if row.mass > 0.0:
            change = max(change, abs(row.impulse - before) / row.mass)
    for contact in island.contacts:
        change = max(change, contact.correct())
    return change


def _serialize(island: Island, archive: Archive) -> None:
    """All that a solve changes."""
    for body in island.solver_bodies:
        body.vx, body.vy, body.spin = archive.number(body.vx), archive.number(body.vy), archive.number(body.spin)
    for point in island.points:
        point.impulse_x, point.impulse_y = archive.number(point.impulse_x), archive.number(point.impulse_y)
    for row in island.rows:
        row.impulse = archive.number(row.impulse)
    for contact in island.contacts:
        contact.push1, contact.push2 = archive.number(contact.push1), archive.number(contact.push2)
        contact.rub = archive.number(contact.rub)


def _is_tame(island: Island, speed: float, per_second: float) -> bool:
    """Whether a solution is within the leverage of the speed before it, and of the island's momentum and weight."""
    most = LEVERAGE * (island.mass * speed + island.most_weight * float(len(island.bodies)) / per_second)
    return _fastest(island) <= LEVERAGE * speed and all(one.push1 + one.push2 <= most for one in island.contacts)


def _fastest(island: Island) -> float:
    fastest = 0.0
    for body in island.solver_bodies:
        fastest = max(fastest, body.speed())
    return fastest


def _ratchet_friction(contacts: list[Contact]) -> None:
    """Let the bound on each contact's friction rise with its pushes, but no longer fall with them."""
    for contact in contacts:
        contact.spare = max(_friction_limit(contact), contact.coefficient * (contact.push1 + contact.push2))
        contact.grip = 0.0


def _has_first(contact: Contact) -> bool:
    return contact.target1 > -0.5 * FAR


def _has_second(contact: Contact) -> bool:
    return contact.two and contact.target2 > -0.5 * FAR


def _friction_limit(contact: Contact) -> float:
    return contact.grip * (contact.push1 + contact.push2) + contact.spare


def _ask(newton: NewtonSolver, contact: Contact) -> None:
    a, b, nx, ny = contact.body_a, contact.body_b, contact.nx, contact.ny
    if _has_first(contact):
        newton.add(a, b, nx, ny, contact.arm_a1, contact.arm_b1)
        newton.ask(contact.mass1, contact.speed1() - contact.target1, contact.push1, 0.0, inf)
    if _has_second(contact):
        newton.add(a, b, nx, ny, contact.arm_a2, contact.arm_b2)
        newton.ask(1.0 / contact.k22, contact.speed2() - contact.target2, contact.push2, 0.0, inf)
    limit = _friction_limit(contact)
    if limit > 0.0:
        newton.add(a, b, -ny, nx, contact.rub_arm_a, contact.rub_arm_b)
        newton.ask(contact.rub_mass, contact.slip(), contact.rub, -limit, limit)
