"""Decides when an island has come to rest."""

from math import inf
from typing import Final

from physics.dynamics.body_state import BodyState
from physics.solver.island import Island
from physics.tolerances import SECONDS_TO_SLEEP, Tolerances

# A motor or a conveyor has stalled if all moves at less than this share of its speed, and of the speed for sleep.
STALLED: Final = 0.01


def has_been_calm(state: BodyState, converged: bool, now: float, tolerances: Tolerances) -> bool:
    """Note whether a body is slow, and say whether it has been for long enough to sleep."""
    own = state.own_speed()
    speed = state.segment_speed()
    if converged:
        # A body that is gathering speed, however slowly, has not come to rest.
        acceleration = abs(state.wx) + abs(state.wy) + abs(state.alpha) * state.radius
        speed = max(speed, own) + acceleration * SECONDS_TO_SLEEP
    else:
        # A body that bears a load on springs is left with a velocity that takes it nowhere.
        speed = max(speed, 0.05 * own)
    if speed > tolerances.sleep_speed or not state.driven or state.law is not None:
        state.calm_since = inf
    else:
        state.calm_since = min(state.calm_since, now)
    return now - state.calm_since >= SECONDS_TO_SLEEP


def may_sleep(island: Island, tolerances: Tolerances) -> bool:
    """Whether nothing outside an island of calm bodies, and no motor in it, keeps it going."""
    if not all(state.is_still() for state in island.bounds):
        return False
    if _is_being_driven(island, tolerances):
        island.bodies[0].calm_since = inf
        return False
    return True


def _is_being_driven(island: Island, tolerances: Tolerances) -> bool:
    """Whether a motor or a conveyor keeps any of the bodies moving, however slowly."""
    slowest = inf
    for link in island.links:
        if link.motor_speed != 0.0 and link.strength > 0.0:
            slowest = min(slowest, link.motor_pace())
    for contact in island.contacts:
        if contact.belt != 0.0 and contact.friction > 0.0:
            slowest = min(slowest, abs(contact.belt))
    if slowest == inf:
        return False
    stalled = STALLED * min(slowest, tolerances.sleep_speed)
    return any(state.segment_speed() > stalled for state in island.bodies)
