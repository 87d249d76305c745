"""Makes one surface of the parts of a body, and of immovable bodies side by side, so that nothing catches on a join.

Round a corner of one piece, the faces of all the pieces that reach it run out like spokes. A body that comes to the
corner lies in the open between two of them. Those two are the surface, and all the others are buried.
"""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Final

from mypy_extensions import i64

from physics.dynamics.body_state import Piece
from physics.geometry.distance import NO_FACE, Distance
from physics.geometry.manifold import SAME, Manifold
from physics.tolerances import Tolerances

if TYPE_CHECKING:
    from physics.dynamics.proxy_table import ProxyTable
    from physics.dynamics.time_of_impact import TimeOfImpact

# Of two faces that are this near to one line, in about radians, the corner's own is the surface.
OWN_FIRST: Final = 1e-6
# The slope below which two faces lie flat on each other, and their corners have no say.
LEVEL: Final = 2e-3
# Pieces that pass a contact on more often than this are passing it round in a ring.
MOST_PASSES: Final = 3


class AdjacentFace:
    """The nearest face on one side of the open, so far."""

    def __init__(self, side: float) -> None:
        # 1 if the face runs out from the corner along (-ny, nx), and -1 if the opposite way.
        self.side: Final = side
        # How far round it is from the body. The piece's age settles a tie, whichever was found first.
        self.turn = inf
        self.owner: Piece | None = None
        # Its outward normal, and how far along that it is from the corner.
        self.nx = 0.0
        self.ny = 0.0
        self.height = 0.0
        # Which face it is, if it belongs to the corner's own piece.
        self.face: i64 = NO_FACE

    def offer(self, nx: float, ny: float, height: float, face: i64, owner: Piece, open_x: float, open_y: float) -> None:
        """Take a face if it is nearer to the direction of the open."""
        # From 0 to 4 in a full circle. It grows with the angle, and needs no arctangent.
        along, out = self.side * (open_y * nx - open_x * ny), open_x * nx + open_y * ny
        turn = out / (abs(along) + abs(out))
        turn = 2.0 - turn if along < 0.0 else 4.0 + turn if out < 0.0 else turn
        if face != NO_FACE:
            turn -= OWN_FIRST
        if turn < self.turn or (turn == self.turn and self.owner is not None and owner.order < self.owner.order):
            self.turn, self.owner, self.nx, self.ny, self.height, self.face = turn, owner, nx, ny, height, face

    def rises_past(self, nx: float, ny: float) -> bool:
        """Whether it is another piece's, and sticks out of the plane through the corner that has this normal."""
        return self.face == NO_FACE and self.side * (ny * self.nx - nx * self.ny) > SAME


class InternalEdges:
    """It keeps nothing from one call to the next, so pieces may come, go and move as they like."""

    def __init__(self, proxies: ProxyTable, toi: TimeOfImpact, tolerances: Tolerances) -> None:
        self._proxies: Final = proxies
        self._toi: Final = toi
        self._tolerances: Final = tolerances
        self._gap: Final = Distance()
        self._probe: Final = Manifold(Distance())
        self._ahead: Final = AdjacentFace(1.0)
        self._behind: Final = AdjacentFace(-1.0)
        # Scratch space: the pieces near a corner, the corner, and the way from it to the middle of what meets it.
        self._near: Final[list[Piece]] = []
        self._x = 0.0
        self._y = 0.0
        self._open_x = 0.0
        self._open_y = 0.0
        # The piece to which a contact has just been left.
        self._bearer: Piece | None = None

    def smooth(self, found: Manifold, a: Piece, b: Piece, tie: float, reach: float, now: float) -> None:
        """Correct a contact just found within `reach` of a corner. Pieces within `tie` of that are joined to it."""
        if found.count == 0 or found.distance < -reach:
            return
        # An immovable piece's joins come first.
        first, second, sign = (b, a, 1.0) if a.state.dynamic else (a, b, -1.0)
        if self._correct(found, first, second, sign, tie, reach, now):
            self._keep_unless_borne(found, second, tie, reach, now)
        elif self._correct(found, second, first, -sign, tie, reach, now):
            self._keep_unless_borne(found, first, tie, reach, now)

    def _keep_unless_borne(self, found: Manifold, piece: Piece, tie: float, reach: float, now: float) -> None:
        """A hidden corner pushes after all, as the surface would, if the piece that it was left to does not.

        That one may lie a little lower and be missed, or the two may cross and each hide the other's corner.
        """
        probe, slop, passes = self._probe, self._tolerances.slop, 0
        while (bearer := self._bearer) is not None:
            self._bearer = None
            probe.find(piece, bearer, 0.0, 0.0, tie, 0.0)
            if passes == MOST_PASSES or -slop < found.distance < probe.distance - slop:
                found.count, found.gap1 = 1, found.distance
                return
            passes += 1
            if probe.count > 0 and probe.distance >= -reach:
                self._correct(probe, bearer, piece, 1.0, tie, reach, now)

    def _correct(
        self, found: Manifold, ground: Piece, piece: Piece, sign: float, tie: float, reach: float, now: float
    ) -> bool:
        """Go by the ground's joins, and say whether that changed anything. `sign` is 1 if the ground is b."""
        if ground.radius > 0.0 or (ground.state.dynamic and not ground.state.compound):
            return False
        corner = self._corner_at(found, ground, sign, reach)
        if corner < 0:
            return False
        self._open_x, self._open_y = piece.x - self._x, piece.y - self._y
        self._ahead.turn = self._behind.turn = inf
        if not (self._offer_corner(ground, corner, True) and self._offer_neighbours(ground, piece, tie, now)):
            return False
        own, foreign = (self._behind, self._ahead) if self._ahead.face == NO_FACE else (self._ahead, self._behind)
        nx, ny = sign * found.nx, sign * found.ny
        if own.face == NO_FACE:
            # The corner is buried, and what covers it bears the piece.
            self._defer(found, own if self._clearance(own, piece) > self._clearance(foreign, piece) else foreign, sign)
            return True
        if not foreign.rises_past(nx, ny):
            return False
        # Round a crest only the face that the piece is over bears it.
        hollow = foreign.rises_past(own.nx, own.ny)
        if not hollow and self._clearance(own, piece) < self._clearance(foreign, piece) - self._tolerances.slop:
            self._defer(found, foreign, sign)
        else:
            found.bear_on(ground, own.face, piece, sign)
        return True

    def _corner_at(self, found: Manifold, ground: Piece, sign: float, reach: float) -> i64:
        """The ground's corner that the contact is at, or -1."""
        x, y, gap = found.x1, found.y1, found.gap1
        if found.count == 2:
            length = abs((found.y2 - y) * found.nx - (found.x2 - x) * found.ny)
            if length > reach and abs(found.gap2 - found.gap1) < LEVEL * length:
                return -1
            if found.gap2 < found.gap1:
                x, y, gap = found.x2, found.y2, found.gap2
        # On the ground's surface, since midway between the two may be nearer to the far side of a thin piece.
        dx, dy = x - 0.5 * sign * gap * found.nx - ground.x, y - 0.5 * sign * gap * found.ny - ground.y
        x, y = ground.cos * dx + ground.sin * dy, ground.cos * dy - ground.sin * dx
        corner = _nearest_corner(ground, x, y, reach)
        if corner >= 0:
            x, y = ground.part.corner(corner)
            self._x = ground.x + (ground.cos * x - ground.sin * y)
            self._y = ground.y + (ground.sin * x + ground.cos * y)
        return corner

    def _offer_neighbours(self, ground: Piece, piece: Piece, tie: float, now: float) -> bool:
        """Offer the faces of the other pieces at the corner. Say whether there are any, and the piece is outside."""
        gap, x, y = self._gap, self._x, self._y
        joined = False
        for other in ground.state.pieces if ground.state.dynamic else self._immovable_near(piece, tie):
            if other is ground or max(other.left - x, x - other.right) > tie:
                continue
            if max(other.top - y, y - other.bottom) > tie:
                continue
            other.go(now, 0.0)
            gap.from_point(other, x, y)
            if gap.distance - other.radius > tie:
                continue
            joined = True
            dx, dy = x - other.x, y - other.y
            corner = _nearest_corner(other, other.cos * dx + other.sin * dy, other.cos * dy - other.sin * dx, tie)
            if corner >= 0 and other.radius == 0.0:
                if not self._offer_corner(other, corner, False):
                    return False
            elif not self._offer_side(other):
                return False
        return joined

    def _immovable_near(self, piece: Piece, tie: float) -> list[Piece]:
        """Those that may reach the corner, and that stop a dynamic piece."""
        proxies, near, x, y = self._proxies, self._near, self._x, self._y
        near.clear()
        for i in range(proxies.index.search(x - tie, y - tie, x + tie, y + tie)):
            other = proxies.piece(proxies.index.found[i])
            if not other.state.dynamic and self._stops(other, piece):
                near.append(other)
        return near

    def _stops(self, other: Piece, piece: Piece) -> bool:
        """Whether an immovable piece is solid to a dynamic one. A one-way piece is sure to be only once they touch."""
        if other.state.trigger or not self._toi.can_meet(piece.state, other.state):
            return False
        for contact in piece.state.contacts:
            if contact.piece_a is other or contact.piece_b is other:
                return contact.solid
        return not other.state.one_way

    def _offer_corner(self, owner: Piece, corner: i64, own: bool) -> bool:
        """Offer the two faces that meet at a corner, and say whether the open is outside them."""
        part, outside = owner.part, False
        x, y = part.corner(corner)
        x, y = owner.x + (owner.cos * x - owner.sin * y), owner.y + (owner.sin * x + owner.cos * y)
        for adjacent in (self._ahead, self._behind):
            face = corner if adjacent is self._ahead else (corner + part.count - 1) % part.count
            local_x, local_y = part.normal_xs[face], part.normal_ys[face]
            nx, ny = owner.cos * local_x - owner.sin * local_y, owner.sin * local_x + owner.cos * local_y
            if self._open_x != 0.0 or self._open_y != 0.0:
                height = (x - self._x) * nx + (y - self._y) * ny
                adjacent.offer(nx, ny, height, face if own else NO_FACE, owner, self._open_x, self._open_y)
                outside = outside or nx * self._open_x + ny * self._open_y >= 0.0
        return outside

    def _offer_side(self, owner: Piece) -> bool:
        """Offer the side that the corner has just been measured from, and say whether the open is outside it."""
        nx, ny, height = self._gap.nx, self._gap.ny, owner.radius - self._gap.distance
        if nx * self._open_x + ny * self._open_y < 0.0:
            if owner.part.inner_radius > 0.0:
                return False
            nx, ny, height = -nx, -ny, -height
        self._ahead.offer(nx, ny, height, NO_FACE, owner, self._open_x, self._open_y)
        self._behind.offer(nx, ny, height, NO_FACE, owner, self._open_x, self._open_y)
        return True

    def _clearance(self, adjacent: AdjacentFace, piece: Piece) -> float:
        """How far the piece is above a face's line."""
        above = self._open_x * adjacent.nx + self._open_y * adjacent.ny - adjacent.height
        return above - piece.extent(-adjacent.nx, -adjacent.ny) - piece.radius

    def _defer(self, found: Manifold, bearer: AdjacentFace, sign: float) -> None:
        """Leave the pushing to another piece. Events and one-way bodies still go by the surface's normal."""
        found.count, found.x1, found.y1 = 0, self._x, self._y
        found.nx, found.ny = sign * bearer.nx, sign * bearer.ny
        self._bearer = bearer.owner


def _nearest_corner(piece: Piece, x: float, y: float, reach: float) -> i64:
    """Of those within reach of a point of the piece's own frame, or -1."""
    nearest: i64 = -1
    least = reach * reach
    for i in range(piece.part.count):
        corner_x, corner_y = piece.part.corner(i)
        squared = (corner_x - x) * (corner_x - x) + (corner_y - y) * (corner_y - y)
        if squared <= least:
            nearest, least = i, squared
    return nearest
