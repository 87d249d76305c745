"""A tick of a crowd, or of any island with joints: substeps, with contacts and joints that give a little.

The cost is fixed for each contact. Each substep solves once with springs that push overlaps out, moves the bodies,
and solves again without the springs, which takes back the speed that they added.
"""

from math import inf, tau
from typing import Final

from mypy_extensions import i64

from physics.dynamics.contact import Contact
from physics.solver.island import MECHANISM, Island
from physics.solver.mending import is_displaced, is_torn, mend
from physics.solver.row import OFF, SPRING, Row
from physics.solver.seam import acceleration_of, finish, note_acceleration
from physics.tolerances import Tolerances

SUBSTEPS: Final = 4
# A mechanism gets at least twice as many, and up to this many to keep a joint's swing in each below this many radians.
MOST_SUBSTEPS: Final = 64
MOST_SWING: Final = 0.03
# A soft contact is a damped spring. Its frequency is in cycles a tick, and twice this against an immovable body.
SPRING_CYCLES: Final = 0.65
DAMPING_RATIO: Final = 10.0
EASING_PASSES: Final = 8
# Under a weight, which easing may never lift, an overlap passes to the springs at this share of the push speed.
HANDOVER: Final = 0.05
# A crowd of up to this many bodies is overloaded if its masses differ by this factor, and a contact sags by this share
# of its leeway.
MOST_RIGID: Final = 128
LOPSIDED: Final = 30.0
SQUASH: Final = 0.1
# In metres a second: no tick of a mechanism that is being solved properly adds this much speed.
RUNAWAY: Final = 2_000.0


class SoftSolver:
    def __init__(self, tolerances: Tolerances) -> None:
        self._tolerances: Final = tolerances
        self._rows: Final[list[Row]] = []

    def tick(self, island: Island) -> None:
        """Take an island that has just been taken up, and leave its segments in the trial velocities."""
        tolerances = self._tolerances
        substeps = _substeps(island, tolerances.tick)
        step, rate = tolerances.tick / float(substeps), tolerances.tick_rate
        overlapping = self._start(island, step)
        displaced = is_displaced(island, tolerances)
        if displaced:
            for row in self._rows:
                if row.kind != SPRING:
                    row.fastest = 0.0
        elif is_torn(island):
            # Its joints may be under load, so their springs stay at work on whatever this leaves.
            mend(island, tolerances)
            for link in island.links:
                link.aim()
        for substep in range(substeps):
            if substep > 0:
                self._warm(island, step)
            self._push(island, step)
            self._relax(island, step, substep == substeps - 1)

        if island.links and _has_run_away(island, tolerances):
            self._give_up(island)
        for link in island.links:
            link.feel(rate)
        if displaced:
            mend(island, tolerances)
        for state in island.bodies:
            note_acceleration(state, tolerances)
            trial = state.trial
            trial.vx, trial.vy, trial.spin = trial.dx * rate, trial.dy * rate, trial.turn * rate
            if not island.links and acceleration_of(state) < tolerances.gentle_acceleration:
                # The contacts have not turned with the substeps. That would feed a rocking body energy, unless its
                # segment has the whole of the tick's acceleration, of which the substeps leave out this much.
                lag = 0.5 * (tolerances.tick - step)
                trial.vx, trial.vy = trial.vx + state.wx * lag, trial.vy + state.wy * lag
                trial.spin += state.alpha * lag
        if overlapping:
            self._ease_apart(island)
        finish(island, tolerances)

    def _give_up(self, island: Island) -> None:
        """Stand still for this tick, and forget the impulses that grew without bound."""
        for row in self._rows:
            row.impulse = row.total = row.load = 0.0
        for contact in island.contacts:
            contact.push1 = contact.push2 = contact.rub = contact.pressed = 0.0
            contact.remember(0.0)
        for trial in island.trials:
            trial.vx = trial.vy = trial.spin = trial.dx = trial.dy = trial.turn = 0.0
        for link in island.links:
            link.aim()

    def _start(self, island: Island, step: float) -> bool:
        """Begin the first substep from the last tick's impulses. Say whether any bodies are as placed, overlapping."""
        for trial in island.trials:
            trial.accelerate(step)
        self._rows.clear()
        for link in island.links:
            link.begin(step, self._tolerances)
            for row in link.rows:
                if row.kind != OFF:
                    self._rows.append(row)
                    row.apply(row.impulse)
        overlapping, forgiven = False, HANDOVER * self._tolerances.push_speed * self._tolerances.tick
        for contact in island.contacts:
            contact.start(step)
            contact.apply(contact.push1, contact.push2, contact.rub)
            if contact.overlap > 0.0:
                if contact.load1 + contact.load2 > 0.0 and _has_weight(contact):
                    contact.overlap -= forgiven
                contact.overlap = max(min(contact.overlap, -contact.distance), 0.0)
                overlapping = overlapping or contact.overlap > self._tolerances.slop
            contact.now1 = contact.gap1 + contact.overlap
            contact.now2 = contact.gap2 + contact.overlap
        if overlapping:
            self._excuse(island)
        return overlapping

    def _excuse(self, island: Island) -> None:
        """A body on its way out of a deep overlap is shoved into others. That depth is no load either."""
        for contact in island.contacts:
            contact.a.emerging = max(contact.a.emerging, contact.overlap)
            contact.b.emerging = max(contact.b.emerging, contact.overlap)
        for state in island.bounds:
            state.emerging = 0.0
        for contact in island.contacts:
            # No more is excused than either body already has, so that the excuse runs out.
            excused = max(contact.a.emerging, contact.b.emerging)
            if excused > 0.0:
                contact.overlap = max(min(excused, -contact.distance), 0.0)
                contact.now1 = contact.gap1 + contact.overlap
                contact.now2 = contact.gap2 + contact.overlap
        for state in island.bodies:
            state.emerging = 0.0

    def _warm(self, island: Island, step: float) -> None:
        """Accelerate the bodies, and give them the impulses that held them in the substep before."""
        if not island.links:
            # A contact's equations stay the same throughout, whereas a joint's turn with it.
            for trial in island.trials:
                trial.carry_on()
            return
        for trial in island.trials:
            trial.accelerate(step)
        for row in self._rows:
            row.apply(row.impulse)
        for contact in island.contacts:
            contact.apply(contact.push1, contact.push2, contact.rub)

    def _push(self, island: Island, step: float) -> None:
        """Solve with the springs, and move."""
        per_second = 1.0 / step
        for row in self._rows:
            row.correct(per_second, True)
        self._spring(island.contacts, 0, island.first_immovable, SPRING_CYCLES, step)
        self._spring(island.contacts, island.first_immovable, len(island.contacts), 2.0 * SPRING_CYCLES, step)

        for trial in island.trials:
            trial.move(step)
        for state in island.bounds:
            state.trial.move(step)
        for link in island.links:
            link.aim()

    def _relax(self, island: Island, step: float, last: bool) -> None:
        per_second = 1.0 / step
        for row in self._rows:
            if row.kind != SPRING:
                row.correct(per_second, False)
            row.total += row.impulse
            row.load = row.impulse * per_second
        for contact in island.contacts:
            contact.follow()
            contact.target1 = -max(contact.now1, 0.0) * per_second
            contact.target2 = -max(contact.now2, 0.0) * per_second
            contact.correct(1.0, True)
            if last:
                contact.remember(per_second)
                contact.pressed = contact.push1 + contact.push2

    def _spring(self, contacts: list[Contact], first: i64, end: i64, cycles: float, step: float) -> None:
        """Correct each contact once, as an implicit spring if it overlaps and as a rigid limit if it has yet to."""
        # With w the angular frequency, h the step and z the damping ratio, implicit Euler undoes an overlap at the
        # rate w / (2z + hw), and keeps the share c / (1 + c) of the impulse, where c = hw (2z + hw).
        angle = tau * cycles * step * self._tolerances.tick_rate
        rate = angle / step / (2.0 * DAMPING_RATIO + angle)
        keep = 1.0 - 1.0 / (1.0 + angle * (2.0 * DAMPING_RATIO + angle))
        per_second, fastest = 1.0 / step, self._tolerances.push_speed
        for i in range(first, end):
            contact = contacts[i]
            gap1, gap2 = contact.now1, contact.now2
            contact.target1 = min(-gap1 * (per_second if gap1 > 0.0 else rate), fastest)
            contact.target2 = min(-gap2 * (per_second if gap2 > 0.0 else rate), fastest)
            contact.correct(1.0 if min(gap1, gap2) > 0.0 else keep, False)

    def _ease_apart(self, island: Island) -> None:
        """Bend the segments out of the overlaps that bodies were placed in, which springs would make an explosion."""
        rate, fastest = self._tolerances.tick_rate, self._tolerances.push_speed
        for contact in island.contacts:
            contact.start(0.0)
            if contact.overlap > 0.0:
                contact.target1 = min(-contact.gap1 * rate, fastest)
                contact.target2 = min(-contact.gap2 * rate, fastest)
            else:
                contact.target1 = min(contact.speed1(), -max(contact.gap1, 0.0) * rate)
                contact.target2 = min(contact.speed2(), -max(contact.gap2, 0.0) * rate)
        for _ in range(EASING_PASSES):
            for contact in island.contacts:
                contact.correct(1.0, False)


def is_overloaded(island: Island, tolerances: Tolerances) -> bool:
    """Whether a crowd has heavy bodies that would squash its light ones, and is small enough to be solved rigidly."""
    if len(island.bodies) > MOST_RIGID or _mass_ratio(island) < LOPSIDED:
        return False
    # A spring of angular frequency w sags by load / (mass w^2).
    frequency = tau * SPRING_CYCLES * tolerances.tick_rate
    for contact in island.contacts:
        sag = (contact.load1 + contact.load2) * contact.k11 / (frequency * frequency)
        if max(sag, -contact.distance - contact.overlap) > SQUASH * contact.leeway:
            return True
    return False


def _has_run_away(island: Island, tolerances: Tolerances) -> bool:
    """Whether the solve has diverged, as it can when a joint is dragged through a wall and nothing can satisfy both."""
    fastest = 0.0
    for group in (island.bodies, island.bounds):
        for state in group:
            pull = abs(state.free_ax) + abs(state.free_ay)
            fastest = max(fastest, abs(state.ux) + abs(state.uy) + pull * tolerances.tick)
    most = RUNAWAY * tolerances.unit + 3.0 * fastest
    return not all(abs(trial.vx) + abs(trial.vy) < most for trial in island.trials)  # NaN fails too


def _substeps(island: Island, tick: float) -> i64:
    if not island.links or len(island.bodies) > MECHANISM:
        return SUBSTEPS
    # A joint is as stiff as the square of this, and stretches with the ratio of the masses.
    ratio = _mass_ratio(island)
    substeps = SUBSTEPS * (2 if ratio < LOPSIDED else 4 if ratio < 4.0 * LOPSIDED else 8)
    swing = 0.0
    for link in island.links:
        swing = max(swing, link.swing_rate() * tick)
    while substeps < MOST_SUBSTEPS and swing > MOST_SWING * float(substeps):
        substeps *= 2
    return substeps


def _mass_ratio(island: Island) -> float:
    least, most = inf, 0.0
    for trial in island.trials:
        least, most = min(least, trial.inverse_mass), max(most, trial.inverse_mass)
    return most / least


def _has_weight(contact: Contact) -> bool:
    a, b = contact.a, contact.b
    return a.free_ax != 0.0 or a.free_ay != 0.0 or b.free_ax != 0.0 or b.free_ay != 0.0
