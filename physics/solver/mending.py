"""Closes joints that a write or a blow has left wide open, by bending the segments. Springs would fling the bodies."""

from typing import Final

from physics.joints.links import Link
from physics.solver.island import MECHANISM, Island
from physics.solver.row import LIMIT, RIGID, SPRING, Row
from physics.solver.trial import Trial
from physics.tolerances import Tolerances

PASSES: Final = 32
# A row's equation holds for small turns only, so one correction turns a body by no more than this.
MOST_TURN: Final = 0.2
# No steady load opens a joint of a mechanism by this share of its span.
TORN: Final = 0.1


def is_displaced(island: Island, tolerances: Tolerances) -> bool:
    """Whether a write has left any joint, just aimed, open. The mark stays on them all until all are closed."""
    if not any(link.displaced for link in island.links):
        return False
    is_open = any(_opening(link) > tolerances.skin for link in island.links)
    for link in island.links:
        link.displaced = is_open
    return is_open


def is_torn(island: Island) -> bool:
    """Whether a joint of a mechanism, just aimed, is wide open, as when an impact in a crowd has moved one end."""
    if len(island.bodies) > MECHANISM:
        return False
    return any(link.rows[0].kind != SPRING and _opening(link) > TORN * link.span() for link in island.links)


def mend(island: Island, tolerances: Tolerances) -> None:
    """Add to what the substeps have moved the bodies, until the joints are closed or contacts are in the way."""
    for _ in range(PASSES):
        furthest = 0.0
        for link in island.links:
            link.aim()
            for row in link.rows:
                furthest = max(furthest, _travel(row))
                _shift(row.a, row.b, row.nx, row.ny, row.arm_a, row.arm_b, _correction(row))
        for contact in island.contacts:
            a, b, nx, ny = contact.trial_a, contact.trial_b, contact.nx, contact.ny
            contact.follow()
            _shift(a, b, nx, ny, contact.arm_a1, contact.arm_b1, contact.mass1 * max(-contact.now1, 0.0))
            if contact.two:
                contact.follow()
                _shift(a, b, nx, ny, contact.arm_a2, contact.arm_b2, contact.mass2 * max(-contact.now2, 0.0))
        if furthest < tolerances.slop:
            return


def _opening(link: Link) -> float:
    widest = 0.0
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


def _shift(a: Trial, b: Trial, nx: float, ny: float, arm_a: float, arm_b: float, amount: float) -> None:
    _nudge(a, nx, ny, arm_a, amount)
    _nudge(b, nx, ny, arm_b, -amount)


def _nudge(trial: Trial, nx: float, ny: float, arm: float, amount: float) -> None:
    trial.dx += amount * nx * trial.inverse_mass
    trial.dy += amount * ny * trial.inverse_mass
    trial.turn += max(-MOST_TURN, min(amount * arm * trial.inverse_inertia, MOST_TURN))
