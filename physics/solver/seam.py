"""The last steps of either solver, which make its result fit to be published as straight segments."""

from typing import Final

from physics.dynamics.contact import Contact
from physics.dynamics.state import State
from physics.solver.island import Island
from physics.tolerances import Tolerances

KEEP_OUT_PASSES: Final = 3


def note_acceleration(state: State, tolerances: Tolerances) -> None:
    """Give a body the acceleration that takes it to its trial velocity in a tick."""
    still, rate = tolerances.still_speed, tolerances.tick_rate
    state.wx = (_snap(state.trial.vx, still) - state.ux) * rate
    state.wy = (_snap(state.trial.vy, still) - state.uy) * rate
    state.alpha = ((state.trial.spin if abs(state.trial.spin) * state.radius >= still else 0.0) - state.omega) * rate


def acceleration_of(state: State) -> float:
    """No point of the body gathers speed faster than this."""
    return abs(state.wx) + abs(state.wy) + abs(state.alpha) * state.radius


def take_segment(state: State, still: float) -> None:
    """Put a body on the segment in its trial. Rounding must not leave one that has stopped with a trace of speed."""
    spin = state.trial.spin if abs(state.trial.spin) * state.radius >= still else 0.0
    state.glide(_snap(state.trial.vx, still), _snap(state.trial.vy, still), spin)
    if abs(state.ux) + abs(state.uy) + abs(state.omega) * state.radius < still:
        state.ux = state.uy = state.omega = 0.0


def finish(island: Island, tolerances: Tolerances) -> None:
    _keep_out(island, tolerances)
    # No impulse can stop a kinematic body from crushing another, so those that tried would only grow from tick to tick.
    for i in range(island.first_immovable, len(island.contacts)):
        contact = island.contacts[i]
        if not (contact.a.static or contact.b.static) and contact.distance < -contact.leeway:
            for crushed in island.contacts:
                crushed.load1 = crushed.load2 = crushed.drag = 0.0
            return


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
            trial, sign = (contact.trial_a, 1.0) if contact.a.inverse_mass > 0.0 else (contact.trial_b, -1.0)
            if not last:
                trial.vx += sign * excess * contact.nx
                trial.vy += sign * excess * contact.ny
            elif contact.a.static or contact.b.static:
                trial.vx = trial.vy = trial.spin = 0.0
        if clear:
            return


def _excess_speed(contact: Contact, fastest: float, tolerances: Tolerances) -> float:
    """By how much a contact closes too fast to end the tick within its allowance, asking no more than `fastest`."""
    allowed, rate = min(tolerances.skin, 0.5 * contact.leeway), tolerances.tick_rate
    excess = min(-(contact.gap1 + allowed) * rate, fastest) - contact.speed1()
    return max(excess, min(-(contact.gap2 + allowed) * rate, fastest) - contact.speed2()) if contact.two else excess


def _snap(speed: float, still: float) -> float:
    return 0.0 if abs(speed) < still else speed
