"""Everything that the simulation knows about one body, and about each of its convex pieces."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final

from librt.vecs import append, remove, vec
from mypy_extensions import i64

from exactmath.trigonometry import sincos_of_float
from physics.archive import Archive
from physics.field import Field
from physics.geometry.part import Part, Point
from physics.geometry.placed import Path, Placed
from physics.geometry.shapes import Shape
from physics.integrators import ForceLaw
from physics.solver.solver_body import SolverBody
from physics.tolerances import Tolerances

if TYPE_CHECKING:
    from physics.body import Body
    from physics.dynamics.contact import Contact
    from physics.joints.links import Link
    from physics.queries.history import PathRecord

# What a body's next event is.
REVIEW: Final = 0  # Only to look ahead again.
MEET: Final = 1  # `due_piece` begins to touch `partner`.
PART: Final = 2  # `due_contact` ends.
STRIKE: Final = 3  # The bodies of `due_contact` run into each other.

# The restitution or the inertia of a body that has not been given one.
DEFAULT: Final = -1.0
# A list of candidates that passers-by have made longer than this is made afresh.
MAX_CANDIDATES: Final = 24
# A body with more held contacts than this is in the thick of others.
FEW_HOLDS: Final = 2


class Located(Placed):
    """A part of a body, with a box that holds it for a while."""

    def __init__(self, part: Part, path: Path, state: BodyState) -> None:
        super().__init__(part, path)
        self.state: Final = state
        self.left = inf
        self.top = inf
        self.right = -inf
        self.bottom = -inf
        # Counts the pieces added before this one.
        self.order: i64 = 0


class Piece(Located):
    """A part of a body as it is now. Its box holds its path until the body's `expiry`."""

    def __init__(self, part: Part, state: BodyState) -> None:
        super().__init__(part, state, state)
        self.mark: i64 = 0
        # Its key in the broad phase, where its box may be larger than it needs.
        self.key: i64 = 0
        # While `has_candidates`, `candidates` has the keys of the pieces whose boxes in the broad phase overlap its
        # own, but for those that it has contacts with. While `tracked`, the proxy table has a copy of its path.
        self.has_candidates = False
        self.refiled = False
        self.tracked = False
        self.candidates = vec[i64]()
        self.record: PathRecord | None = None

    def add_candidate(self, key: i64) -> None:
        """Tell a piece about another that may be near it."""
        if self.has_candidates and key not in self.candidates:
            self.candidates = append(self.candidates, key)
            self.has_candidates = len(self.candidates) <= MAX_CANDIDATES

    def drop_candidate(self, key: i64) -> None:
        """Tell a piece that another is no longer a candidate, since the two have a contact."""
        if self.has_candidates and key in self.candidates:
            self.candidates = remove(self.candidates, key)


class BodyState(Path):
    """The inside of a `Body`. Its pivot is the centre of mass while it is dynamic, and otherwise the origin.

    Beside its path it has a velocity: (ux, uy) + (wx, wy) s and omega + alpha s, at s = time - base. In flight that is
    the path's derivative. They differ for a body that the solver drives, whose path is a straight segment and includes
    the push out of overlaps, and for a frozen one, whose path stands still.
    """

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        # The boxes of its pieces hold its path until then.
        self.expiry = inf
        # Goes up whenever the path changes, which voids the events that other bodies expect with this one.
        self.version: i64 = 0
        self.layer: i64 = 0
        # Whether it is in the lists of bodies to look ahead for and to settle.
        self.stale = False
        self.disturbed = False
        self.removed = False
        self.static = False
        self.dynamic = False
        self.frozen = False
        self.trigger = False
        self.fixed_rotation = False
        self.one_way = False
        # Whether its path lasts only until the next tick, and whether an impact or a write has changed its velocity
        # that its island has yet to feel.
        self.driven = False
        self.jolted = False
        # Whether its island was written to on the last tick, and so is solved only after the writes of the next.
        self.steered = False
        self.asleep = False
        # These two are the caller's and have no part in the motion.
        self.report = False
        self.report_stay = False
        self.jointed = False
        # Whether its free acceleration is constant and does not turn it.
        self.steady = True
        # Scratch space for a tick: whether anything bears it, and whether its contacts need no look until the next.
        self.supported = False
        self.quiet = False
        # A mover's body, which the mover keeps out of all but dynamic bodies, and out of its `exceptions` among those.
        self.character = False
        self.compound = False
        # From the pivot to its furthest point, and how thick it is.
        self.radius = 0.0
        self.thickness = 0.0
        self.pieces: list[Piece] = []
        # Its piece, unless it has several. Most have one, and this spares the way through the list.
        self.only: Piece | None = None
        self.contacts: list[Contact] = []
        self.due_time = inf
        # The time of the event that it would have next but for that one.
        self.next_due_time = inf
        self.due_kind: i64 = REVIEW
        self.due_contact: Contact | None = None
        self.due_piece: Piece | None = None
        self.partner: Piece | None = None
        self.partner_version: i64 = 0
        # Its events since `busy_since`.
        self.busy_since = -inf
        self.busyness: i64 = 0
        self.slot: i64 = -1

        self.inverse_mass = 0.0
        self.ux = 0.0
        self.uy = 0.0
        self.omega = 0.0
        self.wx = 0.0
        self.wy = 0.0
        self.alpha = 0.0
        self.solver_body: Final = SolverBody()
        self.links: list[Link] = []
        # How many of the contacts are held.
        self.holds: i64 = 0
        self.island_mark: i64 = 0
        # What it would take of the budget to solve its island again, as far as is known.
        self.island_work = 0.0
        # What its segment has been tied to until the next solve: see `Impacts`.
        self.pinned: i64 = 0
        # How many ticks had been solved when it was last put on the list for the next.
        self.enlisted_after: i64 = -1
        self.calm_since = inf
        # Its island keeps to its springs until then, having been refused an exact solve.
        self.soft_until = -inf
        self.mass = 1.0
        self.law: ForceLaw | None = None
        # Derived by `Forces`: the acceleration at a standstill, and the share of its velocity lost each second.
        self.free_ax = 0.0
        self.free_ay = 0.0
        self.resistance = 0.0

        # How far ahead it has used up its right to be solved again between ticks: see `Budget`.
        self.paid_until = -inf
        # Counts the bodies added before this one.
        self.serial: i64 = 0
        # Impacts since `burst_start`, and impacts in a row with next to no travel between them.
        self.burst_start = -inf
        self.burst: i64 = 0
        self.last_impact = -inf
        self.rattles: i64 = 0

        self.restitution = DEFAULT
        self.friction = 0.0
        self.surface_speed = 0.0
        self.drag = 0.0
        self.angular_damping = 0.0
        self.torque = 0.0
        self.field: Field | None = None
        self.inertia = DEFAULT
        self.gravity_scale = 1.0
        self.damping = 0.0
        self.force_x = 0.0
        self.force_y = 0.0
        self.one_way_x = 0.0
        self.one_way_y = 0.0
        # In the body's frame.
        self.pivot_x = 0.0
        self.pivot_y = 0.0
        # The list is replaced and never changed, since snapshots share it.
        self.exceptions: list[BodyState] = []
        self.shape = shape
        self.body: Body | None = None
        # A snapshot holds it, and so may bring it back after its removal.
        self.saved = False

    def release(self) -> None:
        """Cut the reference cycles of a body that has been removed, so that reference counting frees it."""
        if self.removed and not self.saved:
            self.body = self.only = None
            self.pieces.clear()
            self.exceptions = []

    def ux_at(self, time: float) -> float:
        """The velocity that others feel, which for a frozen body is zero."""
        return 0.0 if self.frozen else self.ux + self.wx * (time - self.base)

    def uy_at(self, time: float) -> float:
        return 0.0 if self.frozen else self.uy + self.wy * (time - self.base)

    def to_world(self, x: float, y: float, time: float) -> Point:
        """Where a point of the body's frame is."""
        x -= self.pivot_x
        y -= self.pivot_y
        if x == 0.0 and y == 0.0:
            return self.x_at(time), self.y_at(time)
        s, c = sincos_of_float(self.angle_at(time))
        return self.x_at(time) + (c * x - s * y), self.y_at(time) + (s * x + c * y)

    def to_local(self, point: Point, time: float) -> Point:
        x, y = point[0] - self.x_at(time), point[1] - self.y_at(time)
        s, c = sincos_of_float(self.angle_at(time))
        return self.pivot_x + (c * x + s * y), self.pivot_y + (c * y - s * x)

    def bounciness(self) -> float:
        if self.restitution != DEFAULT:
            return self.restitution
        return 0.0 if self.dynamic else 1.0

    def moment_of_inertia(self) -> float:
        return self.mass * self.shape._moment if self.inertia == DEFAULT else self.inertia

    def is_lone(self) -> bool:
        """Whether an impulse on the body would involve no other."""
        return self.inverse_mass == 0.0 or (self.holds == 0 and not self.jointed)

    def put(self, x: float, y: float, angle: float) -> None:
        """Set the pose of the origin at the base time, and choose the pivot that suits the kind of motion."""
        self.pivot_x = self.shape._x if self.dynamic else 0.0
        self.pivot_y = self.shape._y if self.dynamic else 0.0
        self.x, self.y, self.angle = x, y, angle
        if self.pivot_x != 0.0 or self.pivot_y != 0.0:
            s, c = sincos_of_float(angle)
            self.x += c * self.pivot_x - s * self.pivot_y
            self.y += s * self.pivot_x + c * self.pivot_y
        self.measure_pieces()

    def measure_pieces(self) -> None:
        """Bring up to date all that depends on the pivot."""
        if not self.pieces:
            for part in self.shape._parts:
                self.pieces.append(Piece(part, self))
        self.compound = len(self.pieces) > 1
        self.only = None if self.compound else self.pieces[0]
        self.radius = self.thickness = self.solver_body.lever = 0.0
        for piece in self.pieces:
            piece.pivot_on(self.pivot_x, self.pivot_y)
            self.solver_body.lever = max(self.solver_body.lever, piece.lever)
            self.radius = max(self.radius, piece.lever + piece.radius)
            self.thickness = max(self.thickness, piece.part.inner_radius)
        self.thickness = max(self.thickness, 0.1 * self.radius)

    def rebase(self, time: float) -> None:
        """Describe the same motion from `time`. This rounds, so only events and writes may do it, never reads."""
        elapsed = time - self.base
        self.x = self.x_at(time)
        self.y = self.y_at(time)
        self.angle = self.angle_at(time)
        self.vx += self.ax * elapsed
        self.vy += self.ay * elapsed
        self.ux += self.wx * elapsed
        self.uy += self.wy * elapsed
        self.omega += self.alpha * elapsed
        self.base = time

    def load(self, now: float) -> None:
        """Load the solver's body. A movable body is based at the present, and a lone piece put there."""
        body = self.solver_body
        body.loose, body.restless, body.top_spin = self.holds <= FEW_HOLDS and self.inverse_mass > 0.0, False, inf
        if self.inverse_mass > 0.0:
            self.rebase(now)
            body.x, body.y, body.angle = self.x, self.y, self.angle
        else:
            body.x, body.y, body.angle = self.x_at(now), self.y_at(now), self.angle_at(now)
        self.reset_solver_body()
        if self.only is not None:
            self.only.go(now, 0.0)

    def reset_solver_body(self) -> None:
        """Undo all that a solve has done since `load`."""
        body = self.solver_body
        body.dx = body.dy = body.turn = 0.0
        if self.inverse_mass > 0.0:
            body.vx, body.vy, body.spin = self.ux, self.uy, self.omega
        else:
            body.vx, body.vy, body.spin = self.vx, self.vy, self.spin

    def own_speed(self) -> float:
        """A bound on the speed that its own velocity gives any of its points."""
        return abs(self.ux) + abs(self.uy) + abs(self.omega) * self.radius

    def segment_speed(self) -> float:
        """A bound on the speed that its segment gives any of its points."""
        return abs(self.vx) + abs(self.vy) + abs(self.spin) * self.radius

    def adopt_velocity(self) -> None:
        """Take the solver's velocity as the body's own."""
        self.ux, self.uy, self.omega = self.solver_body.vx, self.solver_body.vy, self.solver_body.spin

    def adopt_acceleration(self, tolerances: Tolerances) -> None:
        """Take the acceleration that brings the body to the solver's velocity in a tick."""
        body, still, rate = self.solver_body, tolerances.still_speed, tolerances.tick_rate
        self.wx = (_snap(body.vx, still) - self.ux) * rate
        self.wy = (_snap(body.vy, still) - self.uy) * rate
        self.alpha = ((body.spin if abs(body.spin) * self.radius >= still else 0.0) - self.omega) * rate

    def take_segment(self, still: float) -> None:
        """Go on along the solver's segment. Rounding must not leave a body that has stopped a trace of speed."""
        body = self.solver_body
        spin = body.spin if abs(body.spin) * self.radius >= still else 0.0
        self.glide(_snap(body.vx, still), _snap(body.vy, still), spin)
        if self.own_speed() < still:
            self.ux = self.uy = self.omega = 0.0

    def fly(self) -> None:
        """Go on from the base time in free flight."""
        self.driven = False
        self.calm_since = inf
        self.vx = 0.0 if self.frozen else self.ux
        self.vy = 0.0 if self.frozen else self.uy
        self.spin = 0.0 if self.frozen else self.omega
        self.ax = self.wx = self.free_ax
        self.ay = self.wy = self.free_ay
        self.alpha = 0.0

    def glide(self, vx: float, vy: float, spin: float) -> None:
        """Go on from the base time along a straight segment, until the next tick."""
        self.driven = True
        self.vx, self.vy, self.spin = vx, vy, spin
        self.ax = self.ay = 0.0

    def serialize_settings(self, archive: Archive) -> None:
        """What the caller has said about the body."""
        self.static, self.dynamic = archive.flag(self.static), archive.flag(self.dynamic)
        self.frozen, self.trigger = archive.flag(self.frozen), archive.flag(self.trigger)
        self.fixed_rotation, self.layer = archive.flag(self.fixed_rotation), archive.whole(self.layer)
        self.mass, self.inertia = archive.number(self.mass), archive.number(self.inertia)
        self.restitution, self.friction = archive.number(self.restitution), archive.number(self.friction)
        self.surface_speed, self.gravity_scale = archive.number(self.surface_speed), archive.number(self.gravity_scale)
        self.damping, self.angular_damping = archive.number(self.damping), archive.number(self.angular_damping)
        self.drag, self.torque = archive.number(self.drag), archive.number(self.torque)
        self.force_x, self.force_y = archive.number(self.force_x), archive.number(self.force_y)
        self.one_way = archive.flag(self.one_way)
        self.one_way_x, self.one_way_y = archive.number(self.one_way_x), archive.number(self.one_way_y)
        self.pivot_x, self.pivot_y = archive.number(self.pivot_x), archive.number(self.pivot_y)
        self.field = archive.thing(self.field) if archive.flag(self.field is not None) else None
        self.law = archive.thing(self.law) if archive.flag(self.law is not None) else None

    def serialize_motion(self, archive: Archive) -> None:
        self.slot, self.serial = archive.whole(self.slot), archive.whole(self.serial)
        self.base, self.angle, self.spin = (
            archive.number(self.base),
            archive.number(self.angle),
            archive.number(self.spin),
        )
        self.x, self.vx, self.ax = archive.number(self.x), archive.number(self.vx), archive.number(self.ax)
        self.y, self.vy, self.ay = archive.number(self.y), archive.number(self.vy), archive.number(self.ay)
        self.ux, self.uy, self.omega = archive.number(self.ux), archive.number(self.uy), archive.number(self.omega)
        self.wx, self.wy, self.alpha = archive.number(self.wx), archive.number(self.wy), archive.number(self.alpha)
        self.steered = archive.flag(self.steered)
        self.driven, self.jolted = archive.flag(self.driven), archive.flag(self.jolted)
        self.soft_until, self.paid_until = archive.number(self.soft_until), archive.number(self.paid_until)
        self.island_work, self.pinned = archive.number(self.island_work), archive.whole(self.pinned)
        self.asleep, self.calm_since = archive.flag(self.asleep), archive.number(self.calm_since)
        self.burst_start, self.burst = archive.number(self.burst_start), archive.whole(self.burst)
        self.last_impact, self.rattles = archive.number(self.last_impact), archive.whole(self.rattles)
        self.holds, self.jointed = archive.whole(self.holds), archive.flag(self.jointed)

    def serialize_plans(self, archive: Archive) -> None:
        """What it expects to happen next, which follows from the rest and so is no part of the digest."""
        self.version, self.expiry = archive.whole(self.version), archive.number(self.expiry)
        self.due_time, self.due_kind = archive.number(self.due_time), archive.whole(self.due_kind)
        self.due_contact, self.due_piece = archive.thing(self.due_contact), archive.thing(self.due_piece)
        self.partner, self.partner_version = archive.thing(self.partner), archive.whole(self.partner_version)
        self.stale, self.disturbed = archive.flag(self.stale), archive.flag(self.disturbed)
        self.enlisted_after, self.next_due_time = archive.whole(self.enlisted_after), archive.number(self.next_due_time)
        self.busy_since, self.busyness = archive.number(self.busy_since), archive.whole(self.busyness)
        self.shape, self.pieces = archive.thing(self.shape), archive.thing(self.pieces)
        if self.character:
            self.exceptions = archive.thing(self.exceptions)
        for piece in self.pieces:
            piece.key, piece.tracked = archive.whole(piece.key), archive.flag(piece.tracked)
            piece.left, piece.top = archive.number(piece.left), archive.number(piece.top)
            piece.right, piece.bottom = archive.number(piece.right), archive.number(piece.bottom)


def _snap(speed: float, still: float) -> float:
    return 0.0 if abs(speed) < still else speed
