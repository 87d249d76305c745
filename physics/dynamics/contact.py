"""A pair of pieces that touch or overlap. Two bodies have entered each other while they have one that is not silent."""

from __future__ import annotations

from math import cos, inf, sin, sqrt
from typing import Final

from mypy_extensions import i64

from physics.dynamics.joins import Joins
from physics.dynamics.state import Piece, State
from physics.geometry.manifold import Manifold
from physics.solver.constraint import Constraint
from physics.tape import Tape
from physics.tolerances import Tolerances

GOLDEN_ANGLE: Final = 2.399963229728653
# The share of its thickness by which a held body may sink between two ticks before that counts as an impact.
LEEWAY: Final = 0.25
# Joins are smooth to a body that has sunk by this share of its leeway. Deeper, every piece pushes it.
SMOOTHED: Final = 0.8
# A one-way body is solid to what comes from within 60 degrees of its direction.
FACING: Final = 0.5


def is_solid(a: State, b: State) -> bool:
    """Whether the pair keeps apart, rather than only giving events."""
    if a.trigger or b.trigger:
        return False
    if a.character or b.character:
        character, other = (a, b) if a.character else (b, a)
        return other.dynamic and not other.character and other not in character.exceptions
    return a.dynamic or b.dynamic


class Contact(Constraint):
    """`a` is the body that was added later, and the normal points at it."""

    def __init__(self, piece_a: Piece, piece_b: Piece, joins: Joins, tolerances: Tolerances) -> None:
        super().__init__(piece_a.state.trial, piece_b.state.trial)
        a, b = piece_a.state, piece_b.state
        self.a: Final = a
        self.b: Final = b
        self.piece_a: Final = piece_a
        self.piece_b: Final = piece_b
        self._joins: Final = joins
        self.island_mark: i64 = 0
        # Whether the solver looks after the pair. If not, each time that they run into each other is an impact.
        self.held = False
        self.trigger = a.trigger or b.trigger
        self.solid = is_solid(a, b)
        # A silent contact is a passage through a one-way body, and a waved one a passage that the caller allowed.
        self.silent = False
        self.waved = False
        self.reported = False
        self.ended = False
        self.compound: Final = a.compound or b.compound
        self.friction = 0.0
        # As last measured. The contact ends when it is above `reach`.
        self.distance = 0.0
        self.reach = 0.0
        thickness = min(_thickness(piece_a, b), _thickness(piece_b, a))
        self.leeway = LEEWAY * thickness
        # Corners that overlap by less than this slip past each other.
        self.tie = min(tolerances.skin, 0.1 * thickness)
        # Its places in the two bodies' lists.
        self.index_a: i64 = 0
        self.index_b: i64 = 0
        # Strikes since `burst_start`.
        self.burst_start = -inf
        self.burst: i64 = 0

    def other(self, state: State) -> State:
        return self.b if state is self.a else self.a

    def responds(self) -> bool:
        """Whether an impulse between the two would move either."""
        return self.solid and (self.a.inverse_mass > 0.0 or self.b.inverse_mass > 0.0)

    def restitution(self) -> float:
        return self.a.bounciness() * self.b.bounciness()

    def measure(self, found: Manifold, now: float, slow: float) -> None:
        """Find the points of contact as they are now. It changes nothing about the contact."""
        self.piece_a.go(now, 0.0)
        self.piece_b.go(now, 0.0)
        vx, vy = self.a.ux_at(now) - self.b.ux_at(now), self.a.uy_at(now) - self.b.uy_at(now)
        self._find(found, vx, vy, now, slow)

    def _find(self, found: Manifold, vx: float, vy: float, now: float, slow: float) -> None:
        found.find(self.piece_a, self.piece_b, vx, vy, self.tie, slow)
        loose = self.a.dynamic and self.b.dynamic
        if loose and self.piece_a.x == self.piece_b.x and self.piece_a.y == self.piece_b.y:
            self._scatter(found)
        elif (self.compound or not loose) and self.solid:
            slipping_past = found.cornered and vx * found.nx + vy * found.ny >= 0.0
            if not slipping_past:
                self._joins.smooth(found, self.piece_a, self.piece_b, self.tie, SMOOTHED * self.leeway, now)

    def _scatter(self, found: Manifold) -> None:
        """On one spot any direction would do. One for each pair spreads a crowd, where one for all makes a column."""
        angle = GOLDEN_ANGLE * float(self.a.serial + self.b.serial)
        found.nx, found.ny = cos(angle), sin(angle)
        found.count, found.x1, found.y1, found.gap1 = 1, self.piece_a.x, self.piece_a.y, found.distance

    def prepare(self, found: Manifold, now: float, slow: float) -> None:
        """Measure, and set up the equations, for bodies that have just been taken up."""
        if self.compound:
            self.piece_a.go(now, 0.0)
            self.piece_b.go(now, 0.0)
        self._find(found, self.trial_a.vx - self.trial_b.vx, self.trial_a.vy - self.trial_b.vy, now, slow)
        self.distance = found.distance
        self.fit(found, self.trial_a.x, self.trial_a.y, self.trial_b.x, self.trial_b.y)
        self.set_grip(self.friction)

    def approach(self, found: Manifold, now: float, slop: float) -> float:
        """The greatest speed at which the points just measured that touch are closing. It needs no trials."""
        if found.count == 0:
            return 0.0
        if found.count == 1 or found.gap1 < found.gap2 - slop:
            return self._approach_at(found, found.x1, found.y1, now)
        second = self._approach_at(found, found.x2, found.y2, now)
        if found.gap2 < found.gap1 - slop:
            return second
        return max(self._approach_at(found, found.x1, found.y1, now), second)

    def _approach_at(self, found: Manifold, x: float, y: float, now: float) -> float:
        return _speed_along(self.b, x, y, found, now) - _speed_along(self.a, x, y, found, now)

    def combine_surfaces(self) -> None:
        """Follow up a change in either body's surface."""
        friction = self.a.friction
        self.friction = friction if friction == self.b.friction else sqrt(friction * self.b.friction)
        self.belt = self.a.surface_speed + self.b.surface_speed

    def passes_one_way(self, found: Manifold, now: float, skin: float) -> bool:
        """Whether the pair, just measured, has met a one-way body from its open side or is already inside it."""
        if not (self.a.one_way or self.b.one_way) or not is_solid(self.a, self.b):
            return False
        depth = -found.distance if found.count == 0 else -min(found.gap1, found.gap2 if found.count == 2 else inf)
        return depth > skin or _is_open(self.b, found.nx, found.ny, now) or _is_open(self.a, -found.nx, -found.ny, now)

    def is_restless(self, tick: float) -> bool:
        """Whether the two paths could sink the pair by its leeway within a tick."""
        pace = abs(self.a.vx - self.b.vx) + abs(self.a.vy - self.b.vy)
        pace += abs(self.a.spin) * self.piece_a.lever + abs(self.b.spin) * self.piece_b.lever
        return pace * tick >= self._room()

    def is_quiet(self, tick: float) -> bool:
        """Whether the segments just solved for, which the trials hold, are sure not to make it restless."""
        a, b = self.trial_a, self.trial_b
        pace = abs(a.vx - b.vx) + abs(a.vy - b.vy) + abs(a.spin) * a.lever + abs(b.spin) * b.lever
        return pace * tick < self._room()

    def _room(self) -> float:
        """Against an immovable body the leeway is not given anew on each tick, or a crush could creep through it."""
        if self.trial_a.inverse_mass == 0.0 or self.trial_b.inverse_mass == 0.0:
            return self.leeway + min(self.distance, 0.0)
        return self.leeway

    def hold(self, slop: float) -> None:
        """Hand the pair, whose distance is up to date, to the solver."""
        if not self.held:
            self.held = True
            self.overlap = -self.distance if self.distance < -slop else 0.0
            self.a.holds += 1
            self.b.holds += 1

    def let_go(self) -> None:
        if self.held:
            self.held = False
            self.load1 = self.load2 = self.drag = 0.0
            self.a.holds -= 1
            self.b.holds -= 1

    def strikes(self, now: float, seconds: float) -> i64:
        """How many strikes its latest burst had, if that began less than so long ago. A burst lasts a tick."""
        return self.burst if now - self.burst_start < seconds else 0

    def transcribe(self, tape: Tape) -> None:
        self.held, self.trigger, self.solid = tape.flag(self.held), tape.flag(self.trigger), tape.flag(self.solid)
        self.silent, self.waved, self.ended = tape.flag(self.silent), tape.flag(self.waved), tape.flag(self.ended)
        self.index_a, self.index_b = tape.whole(self.index_a), tape.whole(self.index_b)
        self.distance, self.reach = tape.number(self.distance), tape.number(self.reach)
        self.overlap, self.two = tape.number(self.overlap), tape.flag(self.two)
        self.nx, self.ny = tape.number(self.nx), tape.number(self.ny)
        self.load1, self.load2, self.drag = tape.number(self.load1), tape.number(self.load2), tape.number(self.drag)
        self.burst_start, self.burst = tape.number(self.burst_start), tape.whole(self.burst)


def _thickness(piece: Piece, opposite: State) -> float:
    """How much of a piece there is to sink through. That of a wall does not count, since the other has to pass it."""
    if opposite.dynamic and not piece.state.dynamic:
        return inf
    if piece.round:
        return piece.radius
    return piece.part.inner_radius if piece.part.inner_radius > 0.0 else 0.1 * piece.state.thickness


def _speed_along(state: State, x: float, y: float, found: Manifold, now: float) -> float:
    """How fast a body's matter at a point moves along the normal."""
    omega = 0.0 if state.frozen else state.omega + state.alpha * (now - state.base)
    arm = (x - state.x_at(now)) * found.ny - (y - state.y_at(now)) * found.nx
    return state.ux_at(now) * found.nx + state.uy_at(now) * found.ny + omega * arm


def _is_open(state: State, nx: float, ny: float, now: float) -> bool:
    """Whether a body lets through what touches it in the outward direction (nx, ny)."""
    if not state.one_way:
        return False
    c, s = cos(state.angle_at(now)), sin(state.angle_at(now))
    return (c * nx + s * ny) * state.one_way_x + (c * ny - s * nx) * state.one_way_y < FACING
