"""Solves rigid contacts and joint rows together, exactly wherever an exact answer exists."""

from typing import Final

from physics.dynamics.contact import Contact
from physics.solver.island import Island
from physics.solver.leap import Leap
from physics.solver.row import Row

ROUNDS: Final = 10
# A round may drop this many equations, one for each leap that a bound cuts short.
LEAPS: Final = 4
# A leap changes no velocity by more than this many times the worst excess, which tames a nearly jammed island.
LEVERAGE: Final = 8.0
# An impulse within this share of its bound is at it.
AT_BOUND: Final = 1e-9


class Convergence:
    """Each round corrects everything in turn, which finds out what pushes and what sticks, and then leaps.

    A leap goes straight toward the impulses that meet all of those equations, as far as their bounds allow. Passes
    alone would need about n^2 rounds for a row of n bodies, or as many as the ratio of two masses.
    """

    def __init__(self, precision: float) -> None:
        self._precision: Final = precision
        self._leap: Final = Leap()

    def run(self, island: Island, rows: list[Row], per_second: float) -> bool:
        """Return whether the last pass changed no speed by more than the precision, or than rounding does."""
        enough = max(self._precision, 1e-12 * _pass(island.contacts, rows, per_second))
        for _ in range(ROUNDS):
            if _pass(island.contacts, rows, per_second) <= enough:
                return True
            for _ in range(LEAPS):
                if self._leap_once(island, rows, per_second):
                    break
        return _pass(island.contacts, rows, per_second) <= 1e6 * enough

    def _leap_once(self, island: Island, rows: list[Row], per_second: float) -> bool:
        """Return False if a bound cut it short."""
        leap = self._leap
        leap.begin(island.trials)
        for row in rows:
            if _is_free(row):
                leap.ask(row.a, row.b, row.nx, row.ny, row.arm_a, row.arm_b, row.mass, row.excess(per_second))
        for contact in island.contacts:
            _ask(leap, contact)
        if not leap.solve(island.trials):
            return True

        furthest = 1.0 if leap.fastest <= LEVERAGE * leap.worst else LEVERAGE * leap.worst / leap.fastest
        share = furthest
        for row in rows:
            row.more = leap.answer() if _is_free(row) else 0.0
            share = _within(_within(share, row.impulse - row.least, row.more), row.most - row.impulse, -row.more)
        for contact in island.contacts:
            share = _take_answers(leap, contact, share)
        for row in rows:
            row.impulse += share * row.more
            row.apply(share * row.more)
        for contact in island.contacts:
            more1, more2 = (
                _short_of_zero(contact.push1, share * contact.more1),
                _short_of_zero(contact.push2, share * contact.more2),
            )
            contact.push1 += more1
            contact.push2 += more2
            contact.rub += share * contact.more_rub
            contact.apply(more1, more2, share * contact.more_rub)
        return share == furthest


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
        change = max(change, pushed * contact.k11, abs(contact.rub - rub) / contact.rub_mass)
    return change


def _is_free(row: Row) -> bool:
    margin = AT_BOUND * abs(row.more)
    return row.mass > 0.0 and row.least + margin < row.impulse < row.most - margin


def _sticks(contact: Contact) -> bool:
    return abs(contact.rub) < (1.0 - AT_BOUND) * (contact.grip * (contact.push1 + contact.push2) + contact.spare)


def _ask(leap: Leap, contact: Contact) -> None:
    a, b, nx, ny = contact.trial_a, contact.trial_b, contact.nx, contact.ny
    if contact.push1 > 0.0:
        leap.ask(a, b, nx, ny, contact.arm_a1, contact.arm_b1, contact.mass1, contact.speed1() - contact.target1)
    if contact.push2 > 0.0:
        leap.ask(a, b, nx, ny, contact.arm_a2, contact.arm_b2, contact.mass2, contact.speed2() - contact.target2)
    if _sticks(contact):
        leap.ask(a, b, -ny, nx, contact.rub_arm_a, contact.rub_arm_b, contact.rub_mass, contact.slip())


def _take_answers(leap: Leap, contact: Contact, share: float) -> float:
    """Note a contact's part of a leap, and return how much of the leap keeps its impulses within bounds."""
    contact.more1 = leap.answer() if contact.push1 > 0.0 else 0.0
    contact.more2 = leap.answer() if contact.push2 > 0.0 else 0.0
    contact.more_rub = 0.0
    share = _within(_within(share, contact.push1, contact.more1), contact.push2, contact.more2)
    if _sticks(contact):
        contact.more_rub = leap.answer()
        limit = contact.grip * (contact.push1 + contact.push2) + contact.spare
        growth = contact.grip * (contact.more1 + contact.more2)
        share = _within(share, limit - contact.rub, growth - contact.more_rub)
        share = _within(share, limit + contact.rub, growth + contact.more_rub)
    return share


def _within(share: float, room: float, change: float) -> float:
    """The most of a share for which room + share change stays at zero or above."""
    return max(room, 0.0) / -change if change < 0.0 and room + share * change < 0.0 else share


def _short_of_zero(push: float, more: float) -> float:
    return -push if push + more < AT_BOUND * push else more
