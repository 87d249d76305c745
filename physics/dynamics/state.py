"""Everything that the simulation knows about one body."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from physics.geometry.outline import INFINITY, Outline
from physics.motion import Motion

if TYPE_CHECKING:
    from physics.body import Body
    from physics.dynamics.contact import Contact

# What a body's next event is.
REVIEW: Final = 0  # Only to look ahead again.
MEET: Final = 1  # It begins to touch `partner`.
PART: Final = 2  # `due_contact` ends.
STRIKE: Final = 3  # The bodies of `due_contact` run into each other.

# The restitution of a body that has not been given one.
BY_MOTION: Final = -1.0


class State:
    """The inside of a `Body`.

    Its path is (x, y) + (vx, vy) s + (ax, ay) s^2 / 2 at s = time - base, and its velocity is (ux, uy) + (wx, wy) s.
    In flight the velocity is the path's derivative. They differ for a body that the solver drives, whose path is a
    straight segment and includes the push out of overlaps, and for a frozen one, whose path stands still.
    """

    def __init__(self, outline: Outline) -> None:
        # None once the body has been removed. Like `report`, it is the caller's and has no part in the motion.
        self.body: Body | None = None
        self.report = False

        self.slot: i64 = 0
        # Counts the bodies added before this one.
        self.serial: i64 = 0
        self.outline = outline
        self.rotation = 0.0
        self.motion = Motion.DYNAMIC
        self.frozen = False
        self.trigger = False
        self.layer: i64 = 0
        self.mass = 1.0
        self.restitution = BY_MOTION
        self.friction = 0.0
        self.gravity_scale = 1.0
        self.force_x = 0.0
        self.force_y = 0.0

        # Derived from the above: zero unless the body is dynamic and not frozen.
        self.inverse_mass = 0.0
        self.free_ax = 0.0
        self.free_ay = 0.0

        self.base = 0.0
        self.x = 0.0
        self.y = 0.0
        self.vx = 0.0
        self.vy = 0.0
        self.ax = 0.0
        self.ay = 0.0
        self.ux = 0.0
        self.uy = 0.0
        self.wx = 0.0
        self.wy = 0.0

        self.contacts: list[Contact] = []
        self.driven = False
        self.asleep = False
        self.calm_since = INFINITY
        # Impacts since `burst_start`, and impacts in a row with next to no travel between them.
        self.burst_start = -INFINITY
        self.burst: i64 = 0
        self.last_impact = -INFINITY
        self.rattles: i64 = 0

        # Goes up whenever the path changes, which voids the events that other bodies expect with this one.
        self.version: i64 = 0
        # The body's box in the grid holds its path until then.
        self.expiry = INFINITY
        self.due_time = INFINITY
        self.due_kind: i64 = REVIEW
        self.due_contact: Contact | None = None
        self.partner: State | None = None
        self.partner_version: i64 = 0
        # Whether it is in the lists of bodies to look ahead for, to settle, and to solve at the next tick.
        self.stale = False
        self.disturbed = False
        self.ticking = False

        # Scratch space, with no meaning between one operation and the next.
        self.island_mark: i64 = 0
        self.contact_mark: i64 = 0
        self.trial_vx = 0.0
        self.trial_vy = 0.0
        self.shift_x = 0.0
        self.shift_y = 0.0
        self.supported = False

    def x_at(self, time: float) -> float:
        elapsed = time - self.base
        return self.x + (self.vx + 0.5 * self.ax * elapsed) * elapsed

    def y_at(self, time: float) -> float:
        elapsed = time - self.base
        return self.y + (self.vy + 0.5 * self.ay * elapsed) * elapsed

    def vx_at(self, time: float) -> float:
        """The path's velocity, which for a frozen body is zero."""
        return self.vx + self.ax * (time - self.base)

    def vy_at(self, time: float) -> float:
        return self.vy + self.ay * (time - self.base)

    def ux_at(self, time: float) -> float:
        """The velocity that others feel, which for a frozen body is zero."""
        return 0.0 if self.frozen else self.ux + self.wx * (time - self.base)

    def uy_at(self, time: float) -> float:
        return 0.0 if self.frozen else self.uy + self.wy * (time - self.base)

    def is_still(self) -> bool:
        return self.vx == 0.0 and self.vy == 0.0 and self.ax == 0.0 and self.ay == 0.0

    def bounciness(self) -> float:
        if self.restitution != BY_MOTION:
            return self.restitution
        return 0.0 if self.motion is Motion.DYNAMIC else 1.0

    def rebase(self, time: float) -> None:
        """Describe the same motion from `time`. This rounds, so only events and writes may do it, never reads."""
        elapsed = time - self.base
        self.x = self.x_at(time)
        self.y = self.y_at(time)
        self.vx += self.ax * elapsed
        self.vy += self.ay * elapsed
        self.ux += self.wx * elapsed
        self.uy += self.wy * elapsed
        self.base = time

    def derive(self, gravity_x: float, gravity_y: float) -> None:
        """Bring the inverse mass and the acceleration of free flight up to date."""
        if self.motion is Motion.DYNAMIC and not self.frozen:
            self.inverse_mass = 1.0 / self.mass
            self.free_ax = gravity_x * self.gravity_scale + self.force_x / self.mass
            self.free_ay = gravity_y * self.gravity_scale + self.force_y / self.mass
        else:
            self.inverse_mass = self.free_ax = self.free_ay = 0.0

    def fly(self) -> None:
        """Go on from the base time in free flight."""
        self.driven = False
        self.calm_since = INFINITY
        self.vx = 0.0 if self.frozen else self.ux
        self.vy = 0.0 if self.frozen else self.uy
        self.ax = self.wx = self.free_ax
        self.ay = self.wy = self.free_ay

    def glide(self, vx: float, vy: float) -> None:
        """Go on from the base time along a straight segment, until the solver's next tick."""
        self.driven = True
        self.vx = vx
        self.vy = vy
        self.ax = self.ay = 0.0

    def copy_from(self, other: State) -> None:
        """Take over all that belongs to the simulation, for snapshots."""
        self.body = other.body
        self.slot, self.serial = other.slot, other.serial
        self.outline, self.rotation = other.outline, other.rotation
        self.motion, self.frozen, self.trigger, self.layer = other.motion, other.frozen, other.trigger, other.layer
        self.mass, self.restitution, self.friction = other.mass, other.restitution, other.friction
        self.gravity_scale, self.force_x, self.force_y = other.gravity_scale, other.force_x, other.force_y
        self.inverse_mass, self.free_ax, self.free_ay = other.inverse_mass, other.free_ax, other.free_ay
        self.base, self.x, self.y = other.base, other.x, other.y
        self.vx, self.vy, self.ax, self.ay = other.vx, other.vy, other.ax, other.ay
        self.ux, self.uy, self.wx, self.wy = other.ux, other.uy, other.wx, other.wy
        self.contacts = other.contacts.copy()
        self.driven, self.asleep, self.calm_since = other.driven, other.asleep, other.calm_since
        self.burst_start, self.burst = other.burst_start, other.burst
        self.last_impact, self.rattles = other.last_impact, other.rattles
        self.version, self.expiry = other.version, other.expiry
        self.due_time, self.due_kind, self.due_contact = other.due_time, other.due_kind, other.due_contact
        self.partner, self.partner_version = other.partner, other.partner_version
        self.stale, self.disturbed, self.ticking = other.stale, other.disturbed, other.ticking
