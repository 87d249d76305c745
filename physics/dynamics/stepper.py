"""Decides what moves each body, flight or the ticks, and runs the ticks: islands, sleep and breaking joints."""

from math import inf, nextafter
from typing import Final

from mypy_extensions import i64

from physics.dynamics.body_state import BodyState
from physics.dynamics.contact import Contact
from physics.dynamics.contact_set import ContactSet, between
from physics.dynamics.forces import Forces, needs_ticks
from physics.dynamics.idle_contacts import let_go_of_idle_contacts
from physics.dynamics.sleep import has_been_calm, may_sleep
from physics.dynamics.time_of_impact import TimeOfImpact
from physics.geometry.manifold import Manifold
from physics.joints.links import Link
from physics.solver.budget import Budget
from physics.solver.convergence import Convergence, is_affordable
from physics.solver.impact_solver import ImpactSolver
from physics.solver.island import SOLVE_WORK, Island
from physics.solver.steering import SteeringSolver
from physics.solver.substep_count import FEWEST_SUBSTEPS
from physics.solver.substeps import SubstepSolver
from physics.tolerances import Tolerances

# The work of finding the next event of a body that has a new path.
LOOK_AHEAD_WORK: Final = 64.0


class Stepper:
    def __init__(
        self,
        toi: TimeOfImpact,
        contact_set: ContactSet,
        forces: Forces,
        found: Manifold,
        tolerances: Tolerances,
        sleep: bool,
    ) -> None:
        self.sleep: Final = sleep
        # The bodies to solve at `next_tick`, which is infinite while there are none.
        self.ticking: list[BodyState] = []
        self.next_tick = inf
        self.ticks: i64 = 0
        # The bodies that need a new path before time goes on.
        self.disturbed: list[BodyState] = []
        # The bodies whose islands wait for the writes of this tick, and the time to solve those.
        self.steered: list[BodyState] = []
        self.next_steering = inf
        # The joints, oldest first.
        self.links: list[Link] = []
        # Removed joints, whose reference cycles are yet to be cut.
        self.unlinked: Final[list[Link]] = []
        self.island: Final = Island(found, tolerances)
        budget = Budget(tolerances.tick_rate)
        convergence = Convergence(0.1 * tolerances.still_speed, budget)
        self.budget: Final = budget
        self.impact_solver: Final = ImpactSolver(convergence, budget, tolerances)
        self._solver: Final = SubstepSolver(convergence, budget, tolerances)
        self._steering: Final = SteeringSolver(convergence, budget, tolerances)
        self._toi: Final = toi
        self._contact_set: Final = contact_set
        self._forces: Final = forces
        self._tolerances: Final = tolerances
        self._no_contacts: Final[list[Contact]] = []

    def next_time(self) -> float:
        return min(self.next_tick, self.next_steering)

    def restart(self, state: BodyState, now: float) -> None:
        """Follow up a change to a body that has been based at the present."""
        self._forces.derive(state)
        self.change_course(state, now)

    def change_course(self, state: BodyState, now: float) -> None:
        """Follow up a change to nothing but its velocity."""
        if state.inverse_mass == 0.0:
            state.asleep, state.island_work = False, 0.0
            state.fly()
            self.disturb(state)
        elif state.is_lone() and state.law is None:
            self.set_free(state, now)
        else:
            self.disturb(state)
        self._toi.invalidate(state)

    def disturb(self, state: BodyState) -> None:
        """Note that something has changed for a body, or for what rests on it or hangs from it."""
        if state.inverse_mass > 0.0:
            self.queue(state)
            return
        for contact in state.contacts:
            if contact.held:
                self.queue(contact.other(state))
        for link in state.links:
            self.queue(link.other(state))

    def queue(self, state: BodyState) -> None:
        if state.inverse_mass > 0.0 and not state.disturbed:
            state.disturbed = True
            self.disturbed.append(state)

    def loosen(self, contact: Contact, now: float) -> None:
        """Take a contact from the solver, and disturb the bodies that leant on it."""
        if not contact.held:
            return
        a, b, rate = contact.a, contact.b, self._tolerances.tick_rate
        if self.can_solve_again(a) and self.can_solve_again(b):
            # One side alone may be solved again before the tick. Momentum is kept only if both lose the force now.
            load, drag = contact.total_push * rate, contact.total_rub * rate
            x, y = load * contact.nx - drag * contact.ny, load * contact.ny + drag * contact.nx
            _unload(a, x, y, now)
            _unload(b, -x, -y, now)
        elif a.inverse_mass > 0.0 and b.inverse_mass > 0.0 and contact.total_push > 0.0:
            # The other forces would fling a body that lost this one, so both sides keep it, and wait for the tick.
            a.island_work = b.island_work = inf
        contact.let_go()
        self.queue(a)
        self.queue(b)

    def release(self, contact: Contact, now: float) -> None:
        """End a contact, with all that follows from that."""
        self.loosen(contact, now)
        self._contact_set.end(contact, now)
        if contact.trigger:
            self.feel_fields(contact, now)

    def part(self, contact: Contact, now: float) -> None:
        """End a contact whose bodies are out of reach."""
        self.hand_over(contact, now)
        self.release(contact, now)

    def feel_fields(self, contact: Contact, now: float) -> None:
        """Follow up the beginning or the end of an overlap with a trigger."""
        for state in (contact.a, contact.b):
            if state.inverse_mass > 0.0 and contact.other(state).field is not None:
                state.rebase(now)
                self.restart(state, now)

    def hand_over(self, contact: Contact, now: float) -> None:
        """Before two bodies lose their last contact, begin one between any other two pieces that are within reach."""
        if contact.compound and len(between(contact.a, contact.b)) == 1:
            self.meet_siblings(contact, contact.reach, now)

    def meet_siblings(self, contact: Contact, distance: float, now: float) -> None:
        """Begin a contact for each other pair of the two bodies' pieces that is nearer than a distance."""
        few, many = (contact.a, contact.b) if len(contact.a.pieces) < len(contact.b.pieces) else (contact.b, contact.a)
        for piece in few.pieces:
            for other in self._toi.within(piece, distance, now):
                if other.state is many:
                    self._contact_set.begin(piece, other, now)
                    self._toi.review(few)

    def settle(self, now: float) -> None:
        """Give every disturbed body a path that respects its contacts and joints."""
        for state in self.disturbed:
            waiting, state.disturbed = state.disturbed, False
            if waiting and not state.removed and state.inverse_mass > 0.0:
                self.wake(state, now)
                if state.is_lone():
                    state.rebase(now)
                    self.set_free(state, now)
                    self._toi.invalidate(state)
                elif self._is_about_to_be_steered(state):
                    self._steer_soon(state, now)
                elif self.gather_to_solve_again(state, now):
                    self.island.load(state, now)
                    self.impact_solver.solve_island(self.island, self._no_contacts, 0.0)
                    self.budget.spend(LOOK_AHEAD_WORK * float(len(self.island.bodies)) + self._solve_again(now, False))
                    for member in self.island.bodies:
                        member.paid_until = self.budget.paid_until(member.paid_until)
                else:
                    self.defer(state, now)
        self.disturbed.clear()

    def can_solve_again(self, state: BodyState) -> bool:
        """Whether the budget may allow a body's island to be solved at once."""
        return state.island_work <= self.budget.for_solving_again(state.paid_until)

    def gather_to_solve_again(self, state: BodyState, now: float) -> bool:
        """Collect the island of a movable body if the budget allows it to be solved before the next tick."""
        self.budget.refill(now)
        if not self.can_solve_again(state):
            return False
        gathered = self.island.gather(state, self.budget.for_solving_again(state.paid_until))
        if not gathered:
            self.budget.spend(float(self.island.size()))
        return gathered

    def _solve_again(self, now: float, written: bool) -> float:
        """Give new paths to the island whose impulses have just been solved, and return the work that this took."""
        island = self.island
        if self.break_links(now):
            for state in island.bodies:
                self.queue(state)
            return 0.0
        for state in island.bodies:
            state.disturbed = False
        work = self._solve(now, written)
        for state in island.bodies:
            self._publish(state, work, now)
            self._look_again(state)
        return work

    def waits_for_steering(self, state: BodyState, now: float) -> bool:
        """Note a write to the velocity of a held body, and say whether its island is solved a moment after this tick.

        Games steer bodies on the tick. For a crowd, one solve after all of those writes is steadier than one for each.
        """
        state.jolted = True
        if not self._is_about_to_be_steered(state):
            self.budget.refill(now)
            if self.can_solve_again(state) or not self._tolerances.is_tick(now):
                return False
        self._steer_soon(state, now)
        return True

    def _is_about_to_be_steered(self, state: BodyState) -> bool:
        return state.steered and state.driven and self.next_steering != inf

    def _steer_soon(self, state: BodyState, now: float) -> None:
        self.steered.append(state)
        if self.next_steering == inf:
            self.next_steering = nextafter(now, inf)

    def steer(self, now: float) -> None:
        """Solve the islands that have waited for the writes of the tick just past."""
        waiting, self.steered, self.next_steering = self.steered, [], inf
        island, before = self.island, self.island.mark
        for seed in waiting:
            if seed.driven and not seed.removed and seed.island_mark <= before:
                island.load(seed, now)
                self._end_parted_contacts(now)
                if not island.jolted:
                    for contact in island.contacts:
                        contact.forget_brace()
                elif not island.is_weightless():
                    self._steering.solve_writes(island)
                self._solve_again(now, island.jolted)
                for state in island.bodies:
                    state.steered = island.jolted and not state.is_lone()

    def defer(self, state: BodyState, now: float) -> None:
        """Leave a body on its present course, for the next tick to solve."""
        if not state.driven:
            state.rebase(now)
            state.glide(state.vx, state.vy, state.spin)
            self._toi.invalidate(state)
        elif state.expiry < now:
            self._toi.review(state)
        self.enlist(state, now)

    def set_free(self, state: BodyState, now: float) -> None:
        """Send off a movable body that is based at the present and that nothing holds."""
        if state.island_work == inf and state.driven:
            # Its island goes on feeling it until the tick, so it takes the rest of that along.
            state.ux += (state.wx - state.free_ax) * (self.next_tick - now)
            state.uy += (state.wy - state.free_ay) * (self.next_tick - now)
            state.omega += state.alpha * (self.next_tick - now)
        state.jolted, state.steered, state.island_work, state.pinned = False, False, 0.0, 0
        if state.asleep:
            state.asleep = False
            state.calm_since = inf
        if needs_ticks(state):
            self.enlist(state, now)
            self._forces.drift(state, self.next_tick - now)
        else:
            state.fly()

    def enlist(self, state: BodyState, now: float) -> None:
        if state.enlisted_after != self.ticks:
            state.enlisted_after = self.ticks
            self.ticking.append(state)
        if self.next_tick == inf:
            self.next_tick = self._tolerances.tick_after(now)

    def wake(self, state: BodyState, now: float) -> None:
        """Wake a body and all that sleep with it."""
        if not state.asleep:
            return
        state.asleep = False
        woken = [state]
        while woken:
            sleeper = woken.pop()
            sleeper.driven = True
            sleeper.calm_since = inf
            self.enlist(sleeper, now)
            others = [contact.other(sleeper) for contact in sleeper.contacts if contact.held]
            for other in others + [link.other(sleeper) for link in sleeper.links]:
                if other.asleep:
                    other.asleep = False
                    woken.append(other)

    def tick(self, now: float) -> None:
        """Solve every island that has a driven body."""
        due = self.ticking
        self.ticking = []
        self.next_tick = inf
        self.ticks += 1
        self.budget.refill(now)
        island, before = self.island, self.island.mark
        for state in due:
            if not state.driven or state.removed or state.island_mark > before:
                continue
            if state.steered:
                self._wait_for_writes(state, now)
                continue
            island.load(state, now, until_steered=True)
            if island.steered:
                for member in island.bodies:
                    self._wait_for_writes(member, now)
            else:
                self._tick_island(now)

    def _wait_for_writes(self, state: BodyState, now: float) -> None:
        """The writes that are about to come would undo the tick's solve, so that is left to `steer`."""
        state.steered = True
        self.defer(state, now)
        self._steer_soon(state, now)

    def _end_parted_contacts(self, now: float) -> None:
        island = self.island
        if island.parted:
            for contact in island.contacts:
                if contact.distance > contact.reach:
                    self.hand_over(contact, now)
                    self._contact_set.end(contact, now)
            island.drop_released()

    def _tick_island(self, now: float) -> None:
        island = self.island
        self._end_parted_contacts(now)
        if island.jolted and is_affordable(island, self.budget.for_impact()):
            # A blow is passed on rigidly, before any springs can give some of it back.
            self.impact_solver.solve_island(island, self._no_contacts, 0.0)
            if self.break_links(now):
                island.links[:] = [link for link in island.links if not link.removed]
        work, calm = self._solve(now, False), self.sleep
        for state in island.bodies:
            was_still = state.is_still()
            state.asleep = False
            self._publish(state, work, now)
            if not (was_still and state.is_still() and state.driven):
                self._look_again(state)
            if self.sleep:
                calm = has_been_calm(state, self._solver.converged, now, self._tolerances) and calm
        if calm and may_sleep(island, self._tolerances):
            for state in island.bodies:
                state.ux = state.uy = state.omega = state.wx = state.wy = state.alpha = 0.0
                state.glide(0.0, 0.0, 0.0)
                state.driven = False
                state.asleep = True
                self._toi.invalidate(state)

    def _solve(self, now: float, written: bool) -> float:
        """Take the island through a tick, and return the work of doing so again."""
        island = self.island
        if island.size() == 0:
            return 0.0
        if not island.steady:
            for state in island.bodies:
                self._forces.load_acceleration(state, self._tolerances.tick)
        substeps: i64 = FEWEST_SUBSTEPS
        if written and island.is_weightless():
            self._steering.tick(island)
        else:
            self._solver.tick(island, now)
            substeps = self._solver.substeps
        work = (SOLVE_WORK + 2.0 * float(substeps)) * float(island.size())
        if work <= self.budget.for_solving_again(island.bodies[0].paid_until):
            let_go_of_idle_contacts(island, self._toi, now, self._tolerances)
        self.break_links(now)
        return work

    def _publish(self, state: BodyState, work: float, now: float) -> None:
        state.jolted, state.island_work, state.pinned = False, work, 0
        if state.is_lone():
            self.set_free(state, now)
        else:
            state.soft_until = self.island.soft_until
            state.take_segment(self._tolerances.still_speed)
            self.enlist(state, now)

    def _look_again(self, state: BodyState) -> None:
        """Have a body that has just been solved look ahead, past the contacts that the solver vouches for."""
        self._toi.invalidate(state)
        state.quiet = not state.solver_body.restless and state.holds == len(state.contacts) > 0

    def break_links(self, now: float) -> bool:
        """Break the island's joints that the last solve overloaded, and say whether there were any."""
        if not self.island.breakable:
            return False
        broken: i64 = 0
        for link in self.island.links:
            if link.force > link.break_force:
                link.broken = True
                self._contact_set.report_break(link, now)
                self.unlink(link)
                broken += 1
        return broken > 0

    def link(self, link: Link) -> None:
        self.links.append(link)
        for state in (link.a, link.b):
            # The ground stands in for the world, and keeps no list.
            if state.slot >= 0:
                state.links.append(link)
                state.jointed = True
                self.queue(state)

    def unlink(self, link: Link) -> None:
        link.removed = True
        self.links.remove(link)
        self.unlinked.append(link)
        for state in (link.a, link.b):
            if state.slot >= 0:
                state.links.remove(link)
                state.jointed = bool(state.links)
                self.queue(state)
                self._toi.review(state)


def _unload(state: BodyState, force_x: float, force_y: float, now: float) -> None:
    if state.driven:
        state.rebase(now)
        state.wx -= force_x * state.inverse_mass
        state.wy -= force_y * state.inverse_mass
