"""Decides what moves each body, flight or the ticks, and runs the ticks: islands, sleep and breaking joints."""

from math import inf
from typing import Final

from mypy_extensions import i64

from physics.dynamics.contact import Contact
from physics.dynamics.forces import Forces, needs_ticks
from physics.dynamics.forecast import Forecast
from physics.dynamics.ledger import Ledger, between
from physics.dynamics.state import State
from physics.geometry.manifold import Manifold
from physics.joints.links import Link
from physics.solver.island import Island
from physics.solver.rigid import RigidSolver
from physics.solver.seam import acceleration_of, take_segment
from physics.solver.soft import SoftSolver, is_overloaded
from physics.tolerances import SECONDS_TO_SLEEP, Tolerances

# A motor or a conveyor has stalled if all moves at less than this share of its speed, and of the speed for sleep.
STALLED: Final = 0.01


class Driver:
    def __init__(
        self, forecast: Forecast, ledger: Ledger, forces: Forces, found: Manifold, tolerances: Tolerances, sleep: bool
    ) -> None:
        self.sleep: Final = sleep
        # The bodies to solve at `next_tick`, which is infinite while there are none.
        self.ticking: list[State] = []
        self.next_tick = inf
        self.ticks: i64 = 0
        # The bodies that need a new path before time goes on.
        self.disturbed: list[State] = []
        # The joints, oldest first.
        self.links: list[Link] = []
        # Removed joints, whose reference cycles are yet to be cut.
        self.unlinked: Final[list[Link]] = []
        self.island: Final = Island()
        self.rigid: Final = RigidSolver(tolerances)
        self._soft: Final = SoftSolver(tolerances)
        self._forecast: Final = forecast
        self._ledger: Final = ledger
        self._forces: Final = forces
        self._found: Final = found
        self._tolerances: Final = tolerances
        self._no_contacts: Final[list[Contact]] = []

    def restart(self, state: State, now: float) -> None:
        """Follow up a change to a body that has been based at the present."""
        self._forces.derive(state)
        if state.inverse_mass == 0.0:
            state.asleep = state.crowded = False
            state.fly()
            self.disturb(state)
        elif state.is_lone() and state.law is None:
            self.set_free(state, now)
        else:
            self.disturb(state)
        self._forecast.invalidate(state)

    def disturb(self, state: State) -> None:
        """Note that something has changed for a body, or for what rests on it or hangs from it."""
        if state.inverse_mass > 0.0:
            self.queue(state)
            return
        for contact in state.contacts:
            if contact.held:
                self.queue(contact.other(state))
        for link in state.links:
            self.queue(link.other(state))

    def queue(self, state: State) -> None:
        if state.inverse_mass > 0.0 and not state.disturbed:
            state.disturbed = True
            self.disturbed.append(state)

    def loosen(self, contact: Contact, now: float) -> None:
        """Take a contact from the solver, and disturb the bodies that leant on it."""
        if contact.held:
            load = contact.load1 + contact.load2
            x, y = load * contact.nx - contact.drag * contact.ny, load * contact.ny + contact.drag * contact.nx
            contact.let_go()
            self._unload(contact.a, x, y, now)
            self._unload(contact.b, -x, -y, now)

    def _unload(self, state: State, force_x: float, force_y: float, now: float) -> None:
        # One side alone may be solved again before the tick. Momentum is kept only if both lose the force now.
        if state.driven:
            state.rebase(now)
            state.wx -= force_x * state.inverse_mass
            state.wy -= force_y * state.inverse_mass
        self.queue(state)

    def release(self, contact: Contact, now: float) -> None:
        """End a contact, with all that follows from that."""
        self.loosen(contact, now)
        self._ledger.end(contact, now)
        if contact.trigger:
            self.feel_fields(contact, now)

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
            for other in self._forecast.within(piece, distance, now):
                if other.state is many:
                    self._ledger.begin(piece, other, now)
                    self._forecast.review(few)

    def settle(self, now: float) -> None:
        """Give every disturbed body a path that respects its contacts and joints."""
        for state in self.disturbed:
            waiting, state.disturbed = state.disturbed, False
            if waiting and not state.removed and state.inverse_mass > 0.0:
                self.wake(state, now)
                if state.is_lone():
                    state.rebase(now)
                    self.set_free(state, now)
                    self._forecast.invalidate(state)
                elif self.island.gather(state, True):
                    self._solve_again(now)
                else:
                    self.join_crowd(state, now)
        self.disturbed.clear()

    def _solve_again(self, now: float) -> None:
        island = self.island
        island.take_up(self._found, now, self._tolerances)
        self.rigid.shock(island, self._no_contacts, 0.0)
        if self.break_links(now):
            for state in island.bodies:
                self.queue(state)
            return
        for state in island.bodies:
            state.disturbed = False
        self._solve(not island.links, True, now)
        for state in island.bodies:
            self._publish(state, now)
            self._forecast.invalidate(state)

    def join_crowd(self, state: State, now: float) -> None:
        """Leave a body on its present course, for the next tick to solve."""
        state.crowded = True
        if not state.driven:
            state.rebase(now)
            state.glide(state.vx, state.vy, state.spin)
            self._forecast.invalidate(state)
        self.enlist(state, now)

    def set_free(self, state: State, now: float) -> None:
        """Send off a movable body that is based at the present and that nothing holds."""
        state.crowded = state.jolted = False
        if state.asleep:
            state.asleep = False
            state.calm_since = inf
        if needs_ticks(state):
            self.enlist(state, now)
            self._forces.drift(state, self.next_tick - now)
        else:
            state.fly()

    def enlist(self, state: State, now: float) -> None:
        if state.enlisted_after != self.ticks:
            state.enlisted_after = self.ticks
            self.ticking.append(state)
        if self.next_tick == inf:
            self.next_tick = self._tolerances.tick_after(now)

    def wake(self, state: State, now: float) -> None:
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
        before = self.island.mark
        for state in due:
            if state.driven and not state.removed and state.island_mark <= before:
                self.island.gather(state, False)
                self._tick_island(now)

    def _tick_island(self, now: float) -> None:
        island, tolerances = self.island, self._tolerances
        if island.take_up(self._found, now, tolerances):
            for contact in island.contacts:
                if contact.distance > contact.reach:
                    self.hand_over(contact, now)
                    self._ledger.end(contact, now)
            island.drop_released()
        crowded = not island.is_small()
        rigid = not island.links and (not crowded or is_overloaded(island, tolerances))
        if island.jolted and not island.links and (rigid or not island.has_loops()):
            # A row, or any crowd with no loops, passes an impact on rigidly before its springs can give some back.
            self.rigid.shock(island, self._no_contacts, 0.0)
        self._solve(rigid, False, now)
        for state in island.bodies:
            was_still = state.is_still()
            state.jolted = state.asleep = False
            state.crowded = crowded
            self._publish(state, now)
            if not (was_still and state.is_still() and state.driven):
                self._forecast.invalidate(state)
                state.quiet = crowded and state.holds == len(state.contacts) > 0
        if crowded:
            for contact in island.contacts:
                if not contact.is_quiet(tolerances.tick):
                    contact.a.quiet = contact.b.quiet = False
        if self.sleep and self._has_been_calm(now):
            for state in island.bodies:
                state.ux = state.uy = state.omega = state.wx = state.wy = state.alpha = 0.0
                state.glide(0.0, 0.0, 0.0)
                state.driven = False
                state.asleep = True
                self._forecast.invalidate(state)

    def _solve(self, rigid: bool, afresh: bool, now: float) -> None:
        island = self.island
        if not island.contacts and not island.links:
            return
        if not island.steady:
            for state in island.bodies:
                self._forces.load_trial(state, self._tolerances.tick)
        if rigid:
            self.rigid.tick(island, afresh)
        else:
            self._soft.tick(island)
        if island.is_small():
            self._let_go_of_idle_contacts(now)
        self.break_links(now)

    def _let_go_of_idle_contacts(self, now: float) -> None:
        """A pair that nothing presses together may bounce again, and a body that nothing bears may fly."""
        island, tolerances = self.island, self._tolerances
        for state in island.bodies:
            state.supported = state.jointed
        for state in island.bounds:
            state.supported = True
        for contact in island.contacts:
            if _bears(contact, now, tolerances):
                contact.a.supported = contact.b.supported = True
        for contact in island.contacts:
            frees = not (contact.a.supported and contact.b.supported)
            if (frees or contact.restitution() > 0.0) and not _bears(contact, now, tolerances):
                contact.let_go()
                self._forecast.review(contact.a if contact.a.inverse_mass > 0.0 else contact.b)

    def _publish(self, state: State, now: float) -> None:
        if state.is_lone():
            self.set_free(state, now)
        else:
            take_segment(state, self._tolerances.still_speed)
            self.enlist(state, now)

    def _has_been_calm(self, now: float) -> bool:
        """Note which of the island's bodies are slow, and say whether all have been for long enough to sleep."""
        island = self.island
        calm = True
        for state in island.bodies:
            own = abs(state.ux) + abs(state.uy) + abs(state.omega) * state.radius
            speed = abs(state.vx) + abs(state.vy) + abs(state.spin) * state.radius
            if island.is_small():
                # A body that is gathering speed, however slowly, has not come to rest.
                speed = max(speed, own) + acceleration_of(state) * SECONDS_TO_SLEEP
            else:
                # The soft solver leaves a body that bears a load with a velocity that takes it nowhere.
                speed = max(speed, 0.05 * own)
            if speed > self._tolerances.sleep_speed or not state.driven or state.law is not None:
                state.calm_since = inf
            else:
                state.calm_since = min(state.calm_since, now)
            calm = calm and now - state.calm_since >= SECONDS_TO_SLEEP
        for state in island.bounds:
            calm = calm and state.is_still()
        if calm and _is_being_driven(island, self._tolerances):
            island.bodies[0].calm_since = inf
            return False
        return calm

    def break_links(self, now: float) -> bool:
        """Break the island's joints that the last solve overloaded, and say whether there were any."""
        broken: i64 = 0
        for link in self.island.links:
            if link.force > link.break_force:
                link.broken = True
                self._ledger.report_break(link, now)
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
                self._forecast.review(state)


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
    return any(abs(state.vx) + abs(state.vy) + abs(state.spin) * state.radius > stalled for state in island.bodies)


def _bears(contact: Contact, now: float, tolerances: Tolerances) -> bool:
    """Whether the solver has to keep a contact. One that keeps coming back would do so for ever."""
    impulse = max(contact.pressed, contact.push1 + contact.push2)
    return (
        impulse > tolerances.still_speed * contact.mass1
        or contact.distance < -tolerances.slop
        or contact.strikes(now, tolerances.tick) > 1
        or (
            contact.strikes(now, 2.0 * SECONDS_TO_SLEEP) > 1
            and contact.closing(tolerances.slop) > -tolerances.still_speed
        )
    )
