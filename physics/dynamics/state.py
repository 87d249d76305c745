"""Everything that the simulation knows about one body, and about each of its convex pieces."""

from __future__ import annotations

from math import cos, inf, sin
from typing import TYPE_CHECKING, Final

from librt.vecs import append, remove, vec
from mypy_extensions import i64

from physics.field import Field
from physics.geometry.part import Part, Point
from physics.geometry.placed import Path, Placed
from physics.geometry.shapes import Shape
from physics.integrators import ForceLaw
from physics.solver.trial import Trial
from physics.tape import Tape

if TYPE_CHECKING:
    from physics.body import Body
    from physics.dynamics.contact import Contact
    from physics.joints.links import Link
    from physics.queries.history import Sighting

# What a body's next event is.
REVIEW: Final = 0  # Only to look ahead again.
MEET: Final = 1  # `due_piece` begins to touch `partner`.
PART: Final = 2  # `due_contact` ends.
STRIKE: Final = 3  # The bodies of `due_contact` run into each other.

# The restitution or the inertia of a body that has not been given one.
DEFAULT: Final = -1.0
# A list of strangers that passers-by have made longer than this is made afresh.
MAX_STRANGERS: Final = 24


class Located(Placed):
    """A part of a body, with a box that holds it for a while."""

    def __init__(self, part: Part, path: Path, state: State) -> None:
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

    def __init__(self, part: Part, state: State) -> None:
        super().__init__(part, state, state)
        self.mark: i64 = 0
        # Its key in the broad phase, where its box may be larger than it needs.
        self.key: i64 = 0
        # While `acquainted`, `strangers` has the keys of the pieces whose boxes in the broad phase overlap its own,
        # but for those that it has contacts with. While `tracked`, the atlas has a copy of its path.
        self.acquainted = False
        self.refiled = False
        self.tracked = False
        self.strangers = vec[i64]()
        self.sighting: Sighting | None = None

    def introduce(self, key: i64) -> None:
        """Tell a piece about a stranger that may be near it."""
        if self.acquainted and key not in self.strangers:
            self.strangers = append(self.strangers, key)
            self.acquainted = len(self.strangers) <= MAX_STRANGERS

    def befriend(self, key: i64) -> None:
        """Tell a piece that another is no longer a stranger."""
        if self.acquainted and key in self.strangers:
            self.strangers = remove(self.strangers, key)


class State(Path):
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
        # Whether its path lasts only until the next tick; whether its island is a crowd; and whether an impact there
        # has changed its velocity since the last tick.
        self.driven = False
        self.crowded = False
        self.jolted = False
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
        # A mover's body, which the mover keeps out of all but dynamic bodies, and out of the exceptions among those.
        # The list is replaced and never changed, since snapshots share it.
        self.character = False
        self.exceptions: list[State] = []
        self.compound = False
        # From the pivot to its furthest point, and how thick it is.
        self.radius = 0.0
        self.thickness = 0.0
        self.pieces: list[Piece] = []
        # Its piece, unless it has several. Most have one, and this spares the way through the list.
        self.only: Piece | None = None
        self.contacts: list[Contact] = []
        self.due_time = inf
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
        self.trial: Final = Trial()
        self.links: list[Link] = []
        # How many of the contacts are held.
        self.holds: i64 = 0
        self.island_mark: i64 = 0
        # How many ticks had been solved when it was last put on the list for the next.
        self.enlisted_after: i64 = -1
        self.calm_since = inf

        # Counts the bodies added before this one.
        self.serial: i64 = 0
        # Impacts since `burst_start`, and impacts in a row with next to no travel between them.
        self.burst_start = -inf
        self.burst: i64 = 0
        self.last_impact = -inf
        self.rattles: i64 = 0

        # Derived by `Forces`: the acceleration at a standstill, and the share of its velocity lost each second.
        self.free_ax = 0.0
        self.free_ay = 0.0
        self.resistance = 0.0

        self.restitution = DEFAULT
        self.friction = 0.0
        self.surface_speed = 0.0
        self.drag = 0.0
        self.angular_damping = 0.0
        self.torque = 0.0
        self.law: ForceLaw | None = None
        self.field: Field | None = None
        self.mass = 1.0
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
        # Scratch space for a tick: how deep it still is in what it was placed in.
        self.emerging = 0.0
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
        c, s = cos(self.angle_at(time)), sin(self.angle_at(time))
        return self.x_at(time) + (c * x - s * y), self.y_at(time) + (s * x + c * y)

    def to_local(self, point: Point, time: float) -> Point:
        x, y = point[0] - self.x_at(time), point[1] - self.y_at(time)
        c, s = cos(self.angle_at(time)), sin(self.angle_at(time))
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
            self.x += cos(angle) * self.pivot_x - sin(angle) * self.pivot_y
            self.y += sin(angle) * self.pivot_x + cos(angle) * self.pivot_y
        self.measure_pieces()

    def measure_pieces(self) -> None:
        """Bring up to date all that depends on the pivot."""
        if not self.pieces:
            for part in self.shape._parts:
                self.pieces.append(Piece(part, self))
        self.compound = len(self.pieces) > 1
        self.only = None if self.compound else self.pieces[0]
        self.radius = self.thickness = self.trial.lever = 0.0
        for piece in self.pieces:
            piece.pivot_on(self.pivot_x, self.pivot_y)
            self.trial.lever = max(self.trial.lever, piece.lever)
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

    def take_up(self, now: float) -> None:
        """Load the trial. A movable body is based at the present, and a lone piece put there."""
        trial = self.trial
        trial.dx = trial.dy = trial.turn = 0.0
        if self.inverse_mass > 0.0:
            self.rebase(now)
            trial.vx, trial.vy, trial.spin = self.ux, self.uy, self.omega
            trial.x, trial.y, trial.angle = self.x, self.y, self.angle
        else:
            trial.vx, trial.vy, trial.spin = self.vx, self.vy, self.spin
            trial.x, trial.y, trial.angle = self.x_at(now), self.y_at(now), self.angle_at(now)
        if self.only is not None:
            self.only.go(now, 0.0)

    def adopt_trial(self) -> None:
        """Take the trial's velocity as the body's own."""
        self.ux, self.uy, self.omega = self.trial.vx, self.trial.vy, self.trial.spin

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

    def transcribe_settings(self, tape: Tape) -> None:
        """What the caller has said about the body."""
        self.static, self.dynamic = tape.flag(self.static), tape.flag(self.dynamic)
        self.frozen, self.trigger = tape.flag(self.frozen), tape.flag(self.trigger)
        self.fixed_rotation, self.layer = tape.flag(self.fixed_rotation), tape.whole(self.layer)
        self.mass, self.inertia = tape.number(self.mass), tape.number(self.inertia)
        self.restitution, self.friction = tape.number(self.restitution), tape.number(self.friction)
        self.surface_speed, self.gravity_scale = tape.number(self.surface_speed), tape.number(self.gravity_scale)
        self.damping, self.angular_damping = tape.number(self.damping), tape.number(self.angular_damping)
        self.drag, self.torque = tape.number(self.drag), tape.number(self.torque)
        self.force_x, self.force_y = tape.number(self.force_x), tape.number(self.force_y)
        self.one_way = tape.flag(self.one_way)
        self.one_way_x, self.one_way_y = tape.number(self.one_way_x), tape.number(self.one_way_y)
        self.pivot_x, self.pivot_y = tape.number(self.pivot_x), tape.number(self.pivot_y)
        self.field = tape.thing(self.field) if tape.flag(self.field is not None) else None
        self.law = tape.thing(self.law) if tape.flag(self.law is not None) else None

    def transcribe_motion(self, tape: Tape) -> None:
        self.slot, self.serial = tape.whole(self.slot), tape.whole(self.serial)
        self.base, self.angle, self.spin = tape.number(self.base), tape.number(self.angle), tape.number(self.spin)
        self.x, self.vx, self.ax = tape.number(self.x), tape.number(self.vx), tape.number(self.ax)
        self.y, self.vy, self.ay = tape.number(self.y), tape.number(self.vy), tape.number(self.ay)
        self.ux, self.uy, self.omega = tape.number(self.ux), tape.number(self.uy), tape.number(self.omega)
        self.wx, self.wy, self.alpha = tape.number(self.wx), tape.number(self.wy), tape.number(self.alpha)
        self.driven, self.crowded, self.jolted = tape.flag(self.driven), tape.flag(self.crowded), tape.flag(self.jolted)
        self.asleep, self.calm_since = tape.flag(self.asleep), tape.number(self.calm_since)
        self.burst_start, self.burst = tape.number(self.burst_start), tape.whole(self.burst)
        self.last_impact, self.rattles = tape.number(self.last_impact), tape.whole(self.rattles)
        self.holds, self.jointed = tape.whole(self.holds), tape.flag(self.jointed)

    def transcribe_plans(self, tape: Tape) -> None:
        """What it expects to happen next, which follows from the rest and so is no part of the digest."""
        self.version, self.expiry = tape.whole(self.version), tape.number(self.expiry)
        self.due_time, self.due_kind = tape.number(self.due_time), tape.whole(self.due_kind)
        self.due_contact, self.due_piece = tape.thing(self.due_contact), tape.thing(self.due_piece)
        self.partner, self.partner_version = tape.thing(self.partner), tape.whole(self.partner_version)
        self.stale, self.disturbed = tape.flag(self.stale), tape.flag(self.disturbed)
        self.enlisted_after = tape.whole(self.enlisted_after)
        self.busy_since, self.busyness = tape.number(self.busy_since), tape.whole(self.busyness)
        self.shape, self.pieces = tape.thing(self.shape), tape.thing(self.pieces)
        if self.character:
            self.exceptions = tape.thing(self.exceptions)
        for piece in self.pieces:
            piece.key, piece.tracked = tape.whole(piece.key), tape.flag(piece.tracked)
            piece.left, piece.top = tape.number(piece.left), tape.number(piece.top)
            piece.right, piece.bottom = tape.number(piece.right), tape.number(piece.bottom)
