"""Solves rigid contacts and joint rows together, exactly wherever an exact answer exists."""

from math import inf
from typing import Final

from physics.dynamics.contact import Contact
from physics.solver.constraint import FAR
from physics.solver.island import Island
from physics.solver.leap import Leap
from physics.solver.row import Row

ROUNDS: Final = 8
# Friction follows Coulomb's law exactly for this many rounds, which is enough for most islands without loops.
PATIENCE: Final = 5
# A crowd with loops is solved this many times less precisely.
LOOPED_PRECISION: Final = 1e4
# The first leap is this stiff. One that succeeds makes the next stiffer by the factor, and one that fails softer.
STIFFNESS: Final = 1e6
LOOPED_STIFFNESS: Final = 10.0
MOST_STIFFNESS: Final = 1e8
FACTOR: Final = 30.0
# A leap changes no velocity by more than this many times the worst excess, which tames a nearly jammed island.
LEVERAGE: Final = 16.0


class Convergence:
    """Each round corrects everything in turn, and then leaps, with friction bounded by the pushes so far.

    Passes alone would need about n^2 rounds for a row of n bodies, or as many as the ratio of two masses.
    """

    def __init__(self, precision: float) -> None:
        self._precision: Final = precision
        self._leap: Final = Leap(precision)

    def run(self, island: Island, rows: list[Row], per_second: float, share: float) -> None:
        """Stop once a pass changes no speed by more than the precision, or than a share of what the first did."""
        first = _pass(island.contacts, rows, per_second)
        enough = max(self._precision, share * first)
        if first <= enough:
            return
        # In a crowd with loops there are many ways to share a load. A stiff leap is slow to choose among them,
        # and friction that follows each choice would never settle.
        looped = island.has_loops() and not island.is_small()
        stiffness = LOOPED_STIFFNESS if looped else STIFFNESS
        if looped:
            enough = max(LOOPED_PRECISION * self._precision, 1e-4 * first)
        for done in range(ROUNDS):
            if _pass(island.contacts, rows, per_second) <= enough:
                return
            if looped or done >= PATIENCE:
                _ratchet_friction(island.contacts)
            landed = self._leap_once(island, rows, per_second, stiffness)
            stiffness = min(stiffness * FACTOR, MOST_STIFFNESS) if landed else stiffness / FACTOR
        _pass(island.contacts, rows, per_second)

    def _leap_once(self, island: Island, rows: list[Row], per_second: float, stiffness: float) -> bool:
        leap = self._leap
        leap.begin(island.trials, stiffness)
        for row in rows:
            if row.mass > 0.0:
                leap.add(row.a, row.b, row.nx, row.ny, row.arm_a, row.arm_b)
                leap.ask(row.mass, row.excess(per_second), row.impulse, row.least, row.most)
        for contact in island.contacts:
            _ask(leap, contact)
        if not leap.solve():
            return False

        share = 1.0 if leap.fastest <= LEVERAGE * leap.worst else LEVERAGE * leap.worst / leap.fastest
        for row in rows:
            if row.mass > 0.0:
                more = share * leap.answer()
                row.impulse += more
                row.apply(more)
        for contact in island.contacts:
            more1 = share * leap.answer() if _has_first(contact) else 0.0
            more2 = share * leap.answer() if _has_second(contact) else 0.0
            rub = share * leap.answer() if _friction_limit(contact) > 0.0 else 0.0
            contact.push1 += more1
            contact.push2 += more2
            contact.rub += rub
            contact.apply(more1, more2, rub)
        return True


def _pass(contacts: list[Contact], rows: list[Row], per_second: float) -> float:
    """Correct everything once, and return the greatest change in a speed."""
    change = 0.0
    for row in rows:
        before = row.impulse
        row.correct(per_second, False)
        if row.mass > 0.0:
            change = max(change, abs(row.impulse - before) / row.mass)
    for contact in contacts:
        push1, push2, rub = contact.push1, contact.push2, contact.rub
        contact.correct(1.0, True)
        pushed = abs(contact.push1 - push1) + abs(contact.push2 - push2)
        change = max(change, max(pushed * contact.k11, abs(contact.rub - rub) / contact.rub_mass))
    return change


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


def _ask(leap: Leap, contact: Contact) -> None:
    a, b, nx, ny = contact.trial_a, contact.trial_b, contact.nx, contact.ny
    if _has_first(contact):
        leap.add(a, b, nx, ny, contact.arm_a1, contact.arm_b1)
        leap.ask(contact.mass1, contact.speed1() - contact.target1, contact.push1, 0.0, inf)
    if _has_second(contact):
        leap.add(a, b, nx, ny, contact.arm_a2, contact.arm_b2)
        leap.ask(contact.mass2, contact.speed2() - contact.target2, contact.push2, 0.0, inf)
    limit = _friction_limit(contact)
    if limit > 0.0:
        leap.add(a, b, -ny, nx, contact.rub_arm_a, contact.rub_arm_b)
        leap.ask(contact.rub_mass, contact.slip(), contact.rub, -limit, limit)
