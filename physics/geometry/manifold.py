"""The one or two points at which two convex parts bear on each other."""

from typing import Final

from mypy_extensions import i64

from physics.geometry.distance import NO_FACE, Distance
from physics.geometry.part import Point
from physics.geometry.placed import Placed

# The slope below which two faces lie along each other, and the sine below which two directions are the same.
FLUSH: Final = 0.05
SAME: Final = 1e-9
# The cosine below which two faces of a polygon make a corner that something could catch on.
SHARP: Final = 0.75


class Manifold:
    """The result of the latest `find`. Points are in the world, in order along the tangent (-ny, nx)."""

    def __init__(self, gap: Distance) -> None:
        self.gap: Final = gap
        self.distance = 0.0
        # From b at a.
        self.nx = 0.0
        self.ny = 0.0
        # Whether the normal turns with a, rather than with b.
        self.on_a = False
        # Zero where the parts only brush corners, or where the next piece of a surface bears the contact.
        self.count: i64 = 0
        # Whether two sharp corners meet, so that either face could be the one that bears.
        self.cornered = False
        self.x1 = 0.0
        self.y1 = 0.0
        self.gap1 = 0.0
        self.x2 = 0.0
        self.y2 = 0.0
        self.gap2 = 0.0
        # Set by `_clip`: how much of their length two flush faces share, and at which end of the owner's.
        self._shared = 0.0
        self._at_start = False

    def find(self, a: Placed, b: Placed, vx: float, vy: float, tie: float, slow: float) -> None:
        """Where corners overlap by less than `tie`, take the face that least opposes a's relative velocity (vx, vy).

        That is what lets a box slide over the join of two others. Below the speed `slow` neither face is taken.
        """
        self.gap.measure(a, b)
        self.distance = self.gap.distance
        self.nx = self.gap.nx
        self.ny = self.gap.ny
        self.on_a = self.gap.on_a
        self.cornered = False
        if self.gap.face == NO_FACE:
            self.cornered = a.radius == 0.0 and b.radius == 0.0
            self._single(a, b)
        elif self.gap.on_a:
            self._clip(a, self.gap.face, b, -1.0)
        else:
            self._clip(b, self.gap.face, a, 1.0)
        if b.chained:
            self._smooth(b, a, 1.0)
        elif a.chained:
            self._smooth(a, b, -1.0)
        elif self.gap.face != NO_FACE and self._shared < tie:
            if self.gap.on_a:
                self._glance(a, b, -1.0, vx, vy, tie, slow)
            else:
                self._glance(b, a, 1.0, vx, vy, tie, slow)

    def middle(self, slop: float) -> Point:
        """The one point that stands for the contact."""
        if self.count < 2 or self.gap1 < self.gap2 - slop:
            return self.x1, self.y1
        if self.gap2 < self.gap1 - slop:
            return self.x2, self.y2
        return (self.x1 + self.x2) / 2.0, (self.y1 + self.y2) / 2.0

    def bear_on(self, owner: Placed, face: i64, other: Placed, sign: float) -> None:
        """Have one face of a sharp part push straight out instead. `sign` is 1 if the owner is b, and -1 if it is a."""
        self.on_a = sign < 0.0
        if other.part.count > 1:
            self._clip(owner, face, other, sign)
            return
        local_x, local_y = owner.part.normal_xs[face], owner.part.normal_ys[face]
        self.nx = sign * (owner.cos * local_x - owner.sin * local_y)
        self.ny = sign * (owner.sin * local_x + owner.cos * local_y)
        self.gap1 = self.gap.across(owner, face, other) - other.radius
        self.x1 = other.x - sign * self.nx * (other.radius + 0.5 * self.gap1)
        self.y1 = other.y - sign * self.ny * (other.radius + 0.5 * self.gap1)

    def _single(self, a: Placed, b: Placed) -> None:
        """One point, midway between the surfaces."""
        self.count = 1
        self.gap1 = self.distance
        if b.round:
            x, y, out = b.x, b.y, b.radius + 0.5 * self.distance
        elif a.round:
            x, y, out = a.x, a.y, -a.radius - 0.5 * self.distance
        else:
            i = b.part.corner_toward(b.cos * self.nx + b.sin * self.ny, b.cos * self.ny - b.sin * self.nx)
            x = b.x + b.cos * b.part.xs[i] - b.sin * b.part.ys[i]
            y = b.y + b.sin * b.part.xs[i] + b.cos * b.part.ys[i]
            out = b.radius + 0.5 * self.distance
        self.x1 = x + self.nx * out
        self.y1 = y + self.ny * out

    def _clip(self, owner: Placed, face: i64, other: Placed, sign: float) -> None:
        """Cut the other's facing edge to the length of one face. `sign` is 1 if the owner is b, and -1 if it is a."""
        local_x, local_y, length = owner.part.face(face)
        mx, my = owner.cos * local_x - owner.sin * local_y, owner.sin * local_x + owner.cos * local_y
        # The face's frame starts at its first corner, with `along` toward (-my, mx) and `height` toward (mx, my).
        corner_x, corner_y = owner.part.corner(face)
        start_x = owner.cos * corner_x - owner.sin * corner_y
        start_y = owner.sin * corner_x + owner.cos * corner_y
        dx, dy = other.x - owner.x - start_x, other.y - owner.y - start_y
        along, height = dy * mx - dx * my, dx * mx + dy * my
        # (ux, uy) is the face's normal in the other's frame. The edge that faces it runs the opposite way.
        ux, uy = other.cos * mx + other.sin * my, other.cos * my - other.sin * mx
        last = other.part.face_toward(-ux, -uy)
        first = other.part.following(last)
        x, y = other.part.corner(first)
        along1, height1 = along + (y * ux - x * uy), height + (x * ux + y * uy)
        x, y = other.part.corner(last)
        along2, height2 = along + (y * ux - x * uy), height + (x * ux + y * uy)

        self._shared = length
        low, high = min(max(along1, 0.0), length), max(min(along2, length), 0.0)
        if along2 - along1 > SAME * length:
            slope = (height2 - height1) / (along2 - along1)
            if abs(slope) < FLUSH:
                self._shared = high - low
                self._at_start = low + high < length
            height1, height2 = (
                height1 + slope * (min(low, along2) - along1) if low > along1 else height1,
                height2 + slope * (max(high, along1) - along2) if high < along2 else height2,
            )
        if high - low <= SAME * length:
            self.count = 1
            height1 = height2 = min(height1, height2)
        else:
            self.count = 2
        if sign < 0.0:
            low, high, height1, height2 = high, low, height2, height1

        radii = owner.radius + other.radius
        lift = owner.radius - other.radius
        self.nx = sign * mx
        self.ny = sign * my
        self.gap1 = height1 - radii
        self.gap2 = height2 - radii
        out1, out2 = 0.5 * (height1 + lift), 0.5 * (height2 + lift)
        self.x1 = owner.x + (start_x + mx * out1 - my * low)
        self.y1 = owner.y + (start_y + my * out1 + mx * low)
        self.x2 = owner.x + (start_x + mx * out2 - my * high)
        self.y2 = owner.y + (start_y + my * out2 + mx * high)

    def _glance(self, owner: Placed, other: Placed, sign: float, vx: float, vy: float, tie: float, slow: float) -> None:
        """Two flush faces share next to nothing, so weigh the owner's against the one round the corner."""
        part, face = owner.part, self.gap.face
        if part.count == 2 or other.radius > 0.0:
            return
        rival = (face + part.count - 1) % part.count if self._at_start else part.following(face)
        x, y = sign * part.normal_xs[rival], sign * part.normal_ys[rival]
        nx, ny = owner.cos * x - owner.sin * y, owner.sin * x + owner.cos * y
        if nx * self.nx + ny * self.ny > SHARP or self.gap.across(owner, rival, other) < self.distance - tie:
            return
        self.cornered = True
        advantage = (nx - self.nx) * vx + (ny - self.ny) * vy
        if abs(advantage) < slow:
            self.count = 0
        elif advantage > 0.0:
            self._clip(owner, rival, other, sign)

    def _smooth(self, link: Placed, other: Placed, sign: float) -> None:
        """A chain's link may push only in the directions that the chain as a whole faces there."""
        part = link.part
        # In the link's frame: the normal away from it, and the direction (tx, ty) from its first corner to its second.
        nx = sign * (link.cos * self.nx + link.sin * self.ny)
        ny = sign * (link.cos * self.ny - link.sin * self.nx)
        tx, ty = -part.normal_ys[0], part.normal_xs[0]
        lean = nx * tx + ny * ty
        beyond = part.after if lean > 0.0 else part.before
        if abs(lean) < SAME or beyond is None:
            return
        end: i64 = 1 if lean > 0.0 else 0
        next_x, next_y = beyond[0] - part.x - part.xs[end], beyond[1] - part.y - part.ys[end]
        margin = SAME * (abs(next_x) + abs(next_y))
        if nx * next_x + ny * next_y <= margin:
            return
        # The next link sticks out past the plane of contact. Round a convex join it is that link's turn to push,
        # and at any other this one pushes straight out.
        dx, dy = other.x - link.x, other.y - link.y
        x, y = link.cos * dx + link.sin * dy, link.cos * dy - link.sin * dx
        face = part.face_toward(x, y)
        # A long body that climbs to a crest has its middle below this link's line, and yet is outside the bend.
        across = (y - part.ys[end]) * next_x - (x - part.xs[end]) * next_y
        inward = part.normal_xs[face] * next_x + part.normal_ys[face] * next_y > margin
        if inward and across * (part.xs[end] * next_y - part.ys[end] * next_x) < 0.0:
            face = 1 - face
        self.bear_on(link, face, other, sign)
        if part.normal_xs[face] * next_x + part.normal_ys[face] * next_y < -margin:
            self.count = 0
