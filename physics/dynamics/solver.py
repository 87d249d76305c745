"""One tick of an island in lasting contact.

Both solvers take bodies that are based at the present and contacts that have just been measured. They leave each
body's acceleration over the tick in (wx, wy), the velocity of its segment in (trial_vx, trial_vy), and `supported`
set if any contact acted on it.
"""

import math
from typing import Final

from physics.dynamics.contact import Contact
from physics.dynamics.impulses import apply, converge, correct, keep_out, prepare, separating_speed
from physics.dynamics.island import Island
from physics.motion import Motion
from physics.tolerances import Tolerances

# Corrections for one rigid solve. It stops early once it has converged, which is at once for an island at rest.
RIGID_BUDGET: Final = 4000

SUBSTEPS: Final = 4
# A soft contact is a damped spring. Its frequency is in cycles a tick, and twice this against an immovable body.
SPRING_CYCLES: Final = 0.5
DAMPING_RATIO: Final = 10.0


def solve_rigid(island: Island, now: float, tolerances: Tolerances) -> None:
    """Solve a small island to convergence, so that its bodies rest exactly on their surfaces."""
    tick = tolerances.tick
    for state in island.bodies:
        state.supported = False
        state.trial_vx = state.ux + state.free_ax * tick
        state.trial_vy = state.uy + state.free_ay * tick
    for contact in island.contacts:
        _recall(contact, 1.0)
        contact.target = -max(contact.distance, 0.0) / tick
    for contact in island.contacts:
        apply(contact, contact.normal_impulse, contact.tangent_impulse)
    converge(island.contacts, RIGID_BUDGET, tolerances)

    # The segment takes the mean of the velocities at its ends, which is exact for a constant acceleration.
    for state in island.bodies:
        state.wx = (_snap(state.trial_vx, tolerances) - state.ux) / tick
        state.wy = (_snap(state.trial_vy, tolerances) - state.uy) / tick
        state.trial_vx = (state.ux + state.trial_vx) / 2.0
        state.trial_vy = (state.uy + state.trial_vy) / 2.0

    # Then it is bent until it ends free of overlap. That changes no velocity, so it adds no energy.
    for contact in island.contacts:
        _add_force(contact, tick)
        _remember(contact, 1.0)
        contact.normal_impulse = contact.tangent_impulse = contact.grip = 0.0
        contact.target = min(-contact.distance / tick, tolerances.push_speed)
    converge(island.contacts, RIGID_BUDGET // 8, tolerances)
    for contact in island.contacts:
        contact.overlap = max(min(contact.overlap, -contact.distance), 0.0)
        if max(contact.load, contact.normal_impulse) > tolerances.still_speed * contact.mass:
            contact.a.supported = contact.b.supported = True
        elif _may_bounce_again(contact, now, tolerances):
            contact.held = False
    _finish(island, tolerances)


def solve_soft(island: Island, tolerances: Tolerances) -> None:
    """Solve a large island in substeps, with contacts that give a little, at a fixed cost for each."""
    tick = tolerances.tick
    step = tick / SUBSTEPS
    overlapping = False
    for state in island.bodies:
        state.supported = False
        state.trial_vx = state.ux
        state.trial_vy = state.uy
    for contact in island.contacts:
        _recall(contact, 1.0 / SUBSTEPS)
        contact.overlap = max(min(contact.overlap, -contact.distance), 0.0)
        overlapping = overlapping or contact.overlap > tolerances.slop
        contact.a.shift_x = contact.a.shift_y = contact.b.shift_x = contact.b.shift_y = 0.0

    for substep in range(SUBSTEPS):
        for state in island.bodies:
            state.trial_vx += state.free_ax * step
            state.trial_vy += state.free_ay * step
        for contact in island.contacts:
            apply(contact, contact.normal_impulse, contact.tangent_impulse)
        _spring(island, step, tolerances)
        for state in island.bodies:
            state.shift_x += state.trial_vx * step
            state.shift_y += state.trial_vy * step
        for i in range(island.first_immovable, len(island.contacts)):
            contact = island.contacts[i]
            mover = contact.a if contact.a.inverse_mass == 0.0 else contact.b
            mover.shift_x = mover.vx * step * float(substep + 1)
            mover.shift_y = mover.vy * step * float(substep + 1)
        # Take back the speed that the springs added, so that pushing out of an overlap adds no energy.
        for contact in island.contacts:
            correct(contact, -max(_distance(contact), 0.0) / step, 0.0)
            _add_force(contact, tick)

    for state in island.bodies:
        state.wx = (_snap(state.trial_vx, tolerances) - state.ux) / tick
        state.wy = (_snap(state.trial_vy, tolerances) - state.uy) / tick
        state.trial_vx = state.shift_x / tick
        state.trial_vy = state.shift_y / tick
        state.supported = True
    for contact in island.contacts:
        _remember(contact, float(SUBSTEPS))
    if overlapping:
        _ease_apart(island, tolerances)
    _finish(island, tolerances)


def _ease_apart(island: Island, tolerances: Tolerances) -> None:
    """Bend the segments out of the overlaps that bodies were placed in, which springs would turn into an explosion."""
    for contact in island.contacts:
        contact.normal_impulse = contact.tangent_impulse = contact.grip = 0.0
        if contact.overlap > 0.0:
            contact.target = min(contact.overlap / tolerances.tick, tolerances.push_speed)
        else:
            contact.target = min(separating_speed(contact), -max(contact.distance, 0.0) / tolerances.tick)
    converge(island.contacts, SUBSTEPS * len(island.contacts), tolerances)


def _spring(island: Island, step: float, tolerances: Tolerances) -> None:
    """Correct each contact once, as an implicit spring if it overlaps and as a rigid limit if it has yet to close."""
    rate, give = _softness(SPRING_CYCLES, step)
    for i in range(len(island.contacts)):
        if i == island.first_immovable:
            rate, give = _softness(2.0 * SPRING_CYCLES, step)
        contact = island.contacts[i]
        distance = _distance(contact)
        if distance > 0.0:
            correct(contact, -distance / step, 0.0)
        else:
            correct(contact, min(-distance * rate, tolerances.push_speed), give)


def _softness(cycles_a_tick: float, step: float) -> tuple[float, float]:
    """The share of an overlap that a spring undoes in a second, and its `give`."""
    # With w the angular frequency, h the step and z the damping ratio, implicit Euler gives
    # rate = w / (2z + hw) and give = 1 / (1 + hw (2z + hw)).
    angle = math.tau * cycles_a_tick / SUBSTEPS
    return angle / step / (2.0 * DAMPING_RATIO + angle), 1.0 / (1.0 + angle * (2.0 * DAMPING_RATIO + angle))


def _distance(contact: Contact) -> float:
    """The distance that a contact's spring feels after the substeps so far."""
    a, b = contact.a, contact.b
    moved = (a.shift_x - b.shift_x) * contact.nx + (a.shift_y - b.shift_y) * contact.ny
    return contact.distance + contact.overlap + moved


def _recall(contact: Contact, share: float) -> None:
    """Start from a share of the last tick's impulses."""
    prepare(contact)
    contact.normal_impulse = contact.load * share
    contact.tangent_impulse = contact.drag * share
    contact.force_x = contact.force_y = 0.0


def _add_force(contact: Contact, tick: float) -> None:
    """Count the present impulses toward the tick's mean force."""
    normal, tangent = contact.normal_impulse / tick, contact.tangent_impulse / tick
    contact.force_x += normal * contact.nx - tangent * contact.ny
    contact.force_y += normal * contact.ny + tangent * contact.nx


def _remember(contact: Contact, multiple: float) -> None:
    contact.load = contact.normal_impulse * multiple
    contact.drag = contact.tangent_impulse * multiple


def _may_bounce_again(contact: Contact, now: float, tolerances: Tolerances) -> bool:
    """Whether to let go of a pair that nothing presses together. One that keeps coming back would do so for ever."""
    persistent = contact.burst > 1 and now - contact.burst_start < tolerances.tick
    elastic = contact.a.bounciness() * contact.b.bounciness() > 0.0
    return elastic and not persistent and contact.distance >= -tolerances.slop


def _finish(island: Island, tolerances: Tolerances) -> None:
    keep_out(island, tolerances)
    for state in island.bodies:
        state.trial_vx = _snap(state.trial_vx, tolerances)
        state.trial_vy = _snap(state.trial_vy, tolerances)
    # No impulse can stop a kinematic body from crushing another, so those that tried would only grow from tick to tick.
    for i in range(island.first_immovable, len(island.contacts)):
        contact = island.contacts[i]
        kinematic = contact.a.motion is Motion.KINEMATIC or contact.b.motion is Motion.KINEMATIC
        if kinematic and contact.distance < -2.0 * tolerances.skin:
            for crushed in island.contacts:
                crushed.load = crushed.drag = 0.0
            return


def _snap(speed: float, tolerances: Tolerances) -> float:
    return 0.0 if abs(speed) < tolerances.still_speed else speed
