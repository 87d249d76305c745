"""A pair of pieces that touch or overlap. Two bodies have entered each other while they have one that is not silent."""

from __future__ import annotations

from math import inf, sqrt
from typing import Final

from mypy_extensions import i64

from exactmath.trigonometry import sincos_of_float
from physics.archive import Archive
from physics.dynamics.body_state import FEW_HOLDS, BodyState, Piece
from physics.dynamics.internal_edges import InternalEdges
from physics.geometry.manifold import Manifold
from physics.solver.contact_constraint import FAR, ContactConstraint
from physics.tolerances import Tolerances

GOLDEN_ANGLE: Final = 2.399963229728653
# The share of its thickness by which a held body may sink between two ticks before that counts as an impact.
LEEWAY: Final = 0.25
# Joins are smooth to a body that has sunk by this share of its leeway. Deeper, every piece pushes it.
SMOOTHED: Final = 0.8
# A one-way body is solid to what comes from within 60 degrees of its direction.
FACING: Final = 0.5


def is_solid(a: BodyState, b: BodyState) -> bool:
    """Whether the pair keeps apart, rather than only giving events."""
    if a.trigger or b.trigger:
        return False
    if a.character or b.character:
        character, other = (a, b) if a.character else (b, a)
        return other.dynamic and not other.character and other not in character.exceptions
    return a.dynamic or b.dynamic


class Contact(ContactConstraint):
    """`a` is the body that was added later, and the normal points at it."""

    def __init__(self, piece_a: Piece, piece_b: Piece, internal_edges: InternalEdges, tolerances: Tolerances) -> None:
        super().__init__(piece_a.state.solver_body, piece_b.state.solver_body)
        a, b = piece_a.state, piece_b.state
        self.a: Final = a
        self.b: Final = b
        self.piece_a: Final = piece_a
        self.piece_b: Final = piece_b
        self._internal_edges: Final = internal_edges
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
        # Whether the two were placed in each other, and have yet to come apart.
        self.embedded = False
        # Whether nothing can keep the pair apart before the next solve, so that there is no use in watching it.
        self.crushed = False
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

    def other(self, state: BodyState) -> BodyState:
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
        loose = self.body_a.inverse_mass > 0.0 and self.body_b.inverse_mass > 0.0
        if loose and self.piece_a.x == self.piece_b.x and self.piece_a.y == self.piece_b.y:
            self._scatter(found)
        elif (self.compound or not loose) and self.solid:
            slipping_past = found.cornered and vx * found.nx + vy * found.ny >= 0.0
            if not slipping_past:
                self._internal_edges.smooth(found, self.piece_a, self.piece_b, self.tie, SMOOTHED * self.leeway, now)

    def _scatter(self, found: Manifold) -> None:
        """On one spot any direction would do. One for each pair spreads a crowd, where one for all makes a column."""
        angle = GOLDEN_ANGLE * float(self.a.serial + self.b.serial)
        found.ny, found.nx = sincos_of_float(angle)
        found.count, found.x1, found.y1, found.gap1 = 1, self.piece_a.x, self.piece_a.y, found.distance

    def prepare(self, found: Manifold, now: float, slow: float) -> None:
        """Measure, and set up the equations, for bodies that have just been loaded."""
        if self.compound:
            self.piece_a.go(now, 0.0)
            self.piece_b.go(now, 0.0)
        self._find(found, self.body_a.vx - self.body_b.vx, self.body_a.vy - self.body_b.vy, now, slow)
        self.distance = found.distance
        self.embedded = self.embedded and self.is_deep()
        self.fit(found, self.body_a.x, self.body_a.y, self.body_b.x, self.body_b.y)
        self.set_grip(self.friction)

    def is_deep(self) -> bool:
        return self.distance < -2.0 * self.tie

    def can_rock(self, skin: float) -> bool:
        """Whether the pair, just prepared, has a corner or a curve on a face, rather than two faces or two circles."""
        flush = self.two and abs(self.gap1 - self.gap2) < skin
        return not (flush or (self.piece_a.round if self.on_a else self.piece_b.round))

    def is_pressed(self) -> bool:
        """Whether one of the two is a body that moves and cannot be stopped."""
        wall = self.a if self.a.inverse_mass == 0.0 else self.b
        return wall.inverse_mass == 0.0 and not wall.is_still()

    def approach(self, found: Manifold, now: float, slop: float) -> float:
        """The greatest speed at which the points just measured that touch are closing. It needs no `load`."""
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
        return depth > skin or is_open(self.b, found.nx, found.ny, now) or is_open(self.a, -found.nx, -found.ny, now)

    def finish_step(self) -> float:
        """Once a solver has moved the bodies: mark them if the pair has to be watched, and return its least gap."""
        if self._is_restless():
            self.body_a.restless = self.body_b.restless = True
        return min(self.now1, self.now2)

    def _is_restless(self) -> bool:
        """Whether what the substeps have moved the bodies could sink the pair by its leeway, or set a body free."""
        a, b = self.body_a, self.body_b
        sway = abs(a.turn) * a.lever + abs(b.turn) * b.lever
        if min(min(self.now1, self.now2), self.distance) - sway <= -self.leeway or self.gap1 == FAR:
            return True
        return (a.loose or b.loose) and self.distance + abs(a.dx - b.dx) + abs(a.dy - b.dy) + sway > self.reach

    def may_sink(self, tick: float) -> bool:
        """Whether the segments could sink the pair by its leeway within a tick. Sliding cannot: parts are convex."""
        a, b = self.a, self.b
        closing = max((b.vx - a.vx) * self.nx + (b.vy - a.vy) * self.ny, 0.0)
        return (closing + abs(a.spin) * self.piece_a.lever + abs(b.spin) * self.piece_b.lever) * tick >= self._room()

    def may_part(self, tick: float) -> bool:
        """Whether the pair could part within a tick, and that may set a body free. Other exits wait for the tick."""
        a, b = self.a, self.b
        if (a.holds > FEW_HOLDS or a.inverse_mass == 0.0) and (b.holds > FEW_HOLDS or b.inverse_mass == 0.0):
            return False
        pace = abs(a.vx - b.vx) + abs(a.vy - b.vy) + abs(a.spin) * self.piece_a.lever + abs(b.spin) * self.piece_b.lever
        return self.distance + pace * tick > self.reach

    def _room(self) -> float:
        """Against an immovable body the leeway is not given anew on each tick, or a crush could creep through it."""
        if self.body_a.inverse_mass == 0.0 or self.body_b.inverse_mass == 0.0:
            return self.leeway + min(self.distance, 0.0)
        return self.leeway

    def hold(self) -> None:
        """Hand the pair, whose distance is up to date, to the solver."""
        if not self.held:
            self.held, self.crushed = True, False
            self.embedded = self.is_deep()
            self.a.holds += 1
            self.b.holds += 1

    def let_go(self) -> None:
        if self.held:
            self.held = False
            self.forget()
            self.a.holds -= 1
            self.b.holds -= 1

    def strikes(self, now: float, seconds: float) -> i64:
        """How many strikes its latest burst had, if that began less than so long ago. A burst lasts a tick."""
        return self.burst if now - self.burst_start < seconds else 0

    def serialize(self, archive: Archive) -> None:
        self.held, self.trigger, self.solid = (
            archive.flag(self.held),
            archive.flag(self.trigger),
            archive.flag(self.solid),
        )
        self.silent, self.waved, self.ended = (
            archive.flag(self.silent),
            archive.flag(self.waved),
            archive.flag(self.ended),
        )
        self.index_a, self.index_b = archive.whole(self.index_a), archive.whole(self.index_b)
        self.distance, self.reach = archive.number(self.distance), archive.number(self.reach)
        self.embedded, self.two = archive.flag(self.embedded), archive.flag(self.two)
        self.nx, self.ny = archive.number(self.nx), archive.number(self.ny)
        self.load1, self.load2, self.drag = (
            archive.number(self.load1),
            archive.number(self.load2),
            archive.number(self.drag),
        )
        self.brace1, self.brace2 = archive.number(self.brace1), archive.number(self.brace2)
        self.brace_rub, self.crushed = archive.number(self.brace_rub), archive.flag(self.crushed)
        self.total_push, self.total_rub = archive.number(self.total_push), archive.number(self.total_rub)
        self.burst_start, self.burst = archive.number(self.burst_start), archive.whole(self.burst)


def _thickness(piece: Piece, opposite: BodyState) -> float:
    """How much of a piece there is to sink through. That of a wall does not count, since the other has to pass it."""
    if opposite.dynamic and not piece.state.dynamic:
        return inf
    if piece.round:
        return piece.radius
    return piece.part.inner_radius if piece.part.inner_radius > 0.0 else 0.1 * piece.state.thickness


def _speed_along(state: BodyState, x: float, y: float, found: Manifold, now: float) -> float:
    """How fast a body's matter at a point moves along the normal."""
    omega = 0.0 if state.frozen else state.omega + state.alpha * (now - state.base)
    arm = (x - state.x_at(now)) * found.ny - (y - state.y_at(now)) * found.nx
    return state.ux_at(now) * found.nx + state.uy_at(now) * found.ny + omega * arm


def is_open(state: BodyState, nx: float, ny: float, now: float) -> bool:
    """Whether a body lets through what touches it in the outward direction (nx, ny)."""
    if not state.one_way:
        return False
    s, c = sincos_of_float(state.angle_at(now))
    return (c * nx + s * ny) * state.one_way_x + (c * ny - s * nx) * state.one_way_y < FACING
