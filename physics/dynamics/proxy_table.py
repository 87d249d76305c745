"""Keeps each piece's box in the broad phase, and answers which pieces are near one."""

from math import inf
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from physics.broad_phase.index import SpatialIndex
from physics.dynamics.body_state import BodyState, Piece
from physics.layers import EVERY_LAYER
from physics.queries.history import History
from physics.tolerances import ROUNDING, Tolerances

# A driven body's box is filed larger than it is: by this share of its thickness, and by this many ticks of travel.
PADDING: Final = 0.2
LEAD: Final = 2.0
# As a share of its thickness. A longer lead would find many more candidates than it saves searches.
LONGEST_LEAD: Final = 0.5
# A track is the radius of a circle that holds a piece; the base, position, velocity and acceleration of its centre;
# and the body's expiry.
TRACK: Final = 9
TINY: Final = 1e-200


class ProxyTable:
    """What is filed, and in which order it is found, has no effect on the motion: only the pieces' own boxes do.

    A driven body needs its neighbours on every tick, so it is filed with room to spare and remembers them.
    """

    def __init__(self, index: SpatialIndex, history: History, tolerances: Tolerances) -> None:
        self.index: Final = index
        self.history: Final = history
        # By key.
        self.pieces: list[Piece | None] = []
        self.free_keys: list[int] = []
        self.added: i64 = 0
        # By key, copies of each piece's box and track, side by side where they are quick to read.
        self._boxes = vec[float]()
        self._tracks = vec[float]()
        # By key, the bit of a tracked piece's layer, and every bit for any other piece.
        self._layer_bits = vec[i64]()
        # What is read only to bring it into the cache is added up here, or the compiler would drop the reads.
        self._sum_of_reads = 0.0
        self._tolerances: Final = tolerances

    def add(self, state: BodyState) -> None:
        for piece in state.pieces:
            piece.order = self.added
            self.added += 1
            if self.free_keys:
                piece.key = self.free_keys.pop()
                self.pieces[piece.key] = piece
            else:
                piece.key = len(self.pieces)
                self.pieces.append(piece)
            while len(self._tracks) < TRACK * len(self.pieces):
                self._tracks = append(self._tracks, 0.0)
            while len(self._boxes) < 4 * len(self.pieces):
                self._boxes = append(self._boxes, 0.0)
            while len(self._layer_bits) < len(self.pieces):
                self._layer_bits = append(self._layer_bits, EVERY_LAYER)

    def remove(self, state: BodyState, now: float) -> None:
        for piece in state.pieces:
            self.history.close(piece, now)
            self.index.remove(piece.key)
            self.pieces[piece.key] = None
            self.free_keys.append(piece.key)
            piece.left = piece.top = inf
            piece.right = piece.bottom = -inf
            piece.has_candidates = False
            self._copy_box(piece)

    def keep_history(self, seconds: float, now: float) -> None:
        """From now on, remember at least so much of the past."""
        if self.history.seconds == 0.0:
            self.history.start_afresh(now)
            for piece in self.pieces:
                if piece is not None:
                    self.history.open(piece, now)
        self.history.seconds = max(self.history.seconds, seconds)

    def piece(self, key: i64) -> Piece:
        piece = self.pieces[key]
        assert piece is not None
        return piece

    def place(self, state: BodyState, now: float) -> None:
        """File a body where it is now, so that queries find it before it has looked ahead."""
        for piece in state.pieces:
            self.fit(piece, now, 0.0)
            self.file(piece, now)
            self.track(piece, False)

    def fit(self, piece: Piece, now: float, seconds: float) -> None:
        """Give a piece the box that holds it for so long."""
        state = piece.state
        piece.go(now, 0.0)
        margin = piece.radius + self._tolerances.slop + ROUNDING * (abs(piece.x) + abs(piece.y))
        left = right = piece.x
        top = bottom = piece.y
        if piece.lever > 0.0:
            # Turning moves no corner further than its arc, nor out of the circle about the pivot.
            arc, x, y = abs(state.spin) * seconds * piece.lever, state.x_at(now), state.y_at(now)
            left = max(left - piece.extent(-1.0, 0.0) - arc, x - piece.lever)
            right = min(right + piece.extent(1.0, 0.0) + arc, x + piece.lever)
            top = max(top - piece.extent(0.0, -1.0) - arc, y - piece.lever)
            bottom = min(bottom + piece.extent(0.0, 1.0) + arc, y + piece.lever)
        back, ahead = _range_of_travel(state.vx_at(now), state.ax, seconds)
        piece.left, piece.right = left + back - margin, right + ahead + margin
        back, ahead = _range_of_travel(state.vy_at(now), state.ay, seconds)
        piece.top, piece.bottom = top + back - margin, bottom + ahead + margin

    def file(self, piece: Piece, now: float) -> None:
        """File a piece's box as it is."""
        self.index.move(piece.key, piece.left, piece.top, piece.right, piece.bottom)
        self._note(piece, now)
        piece.has_candidates = False
        piece.refiled = True

    def refile(self, piece: Piece, now: float) -> None:
        """Put back a piece, with the box that a snapshot gave it."""
        self.file(piece, now)
        self.track(piece, piece.tracked)

    def keep_filed(self, piece: Piece, now: float) -> None:
        """File a driven piece, with room to spare, if it has outgrown its box or the box is far too large."""
        self._note(piece, now)
        index, at = self.index, 4 * piece.key
        padding = PADDING * piece.state.thickness
        slack = (index.boxes[at + 2] - index.boxes[at]) + (index.boxes[at + 3] - index.boxes[at + 1]) - 12.0 * padding
        if (
            piece.tracked
            or piece.left < index.boxes[at]
            or piece.top < index.boxes[at + 1]
            or piece.right > index.boxes[at + 2]
            or piece.bottom > index.boxes[at + 3]
            or slack > (1.0 + LEAD) * ((piece.right - piece.left) + (piece.bottom - piece.top))
        ):
            lead, most = LEAD * self._tolerances.tick, LONGEST_LEAD * piece.state.thickness
            x, y = max(-most, min(lead * piece.state.vx, most)), max(-most, min(lead * piece.state.vy, most))
            left, top = piece.left - padding + min(x, 0.0), piece.top - padding + min(y, 0.0)
            index.move(piece.key, left, top, piece.right + padding + max(x, 0.0), piece.bottom + padding + max(y, 0.0))
            piece.has_candidates = False
            piece.refiled = True
            self.track(piece, False)

    def find_candidates(self, piece: Piece, mark: i64) -> None:
        """Find the candidates for a contact with a driven piece. Those that it has contacts with bear this mark."""
        index, at = self.index, 4 * piece.key
        candidates = vec[i64](capacity=8)
        for i in range(index.search(index.boxes[at], index.boxes[at + 1], index.boxes[at + 2], index.boxes[at + 3])):
            other = self.piece(index.found[i])
            if other.mark != mark and other.state is not piece.state:
                candidates = append(candidates, other.key)
                if piece.refiled:
                    other.add_candidate(piece.key)
        piece.candidates = candidates
        piece.has_candidates = True
        piece.refiled = False

    def search_candidates(self, piece: Piece) -> i64:
        """Put into the index's `found` the candidates whose own boxes overlap a piece's, and return their number."""
        found, boxes = self.index.found, self._boxes
        count: i64 = 0
        for key in piece.candidates:
            found[count] = key
            across = (boxes[4 * key] <= piece.right) & (boxes[4 * key + 2] >= piece.left)
            count += i64(across & (boxes[4 * key + 1] <= piece.bottom) & (boxes[4 * key + 3] >= piece.top))
        return count

    def _note(self, piece: Piece, now: float) -> None:
        self._copy_box(piece)
        if self.history.seconds > 0.0:
            self.history.open(piece, now)

    def _copy_box(self, piece: Piece) -> None:
        at = 4 * piece.key
        self._boxes[at], self._boxes[at + 1] = piece.left, piece.top
        self._boxes[at + 2], self._boxes[at + 3] = piece.right, piece.bottom

    def track(self, piece: Piece, tracked: bool) -> None:
        """Copy the path of a piece in flight, or note that there is no copy."""
        piece.tracked = tracked
        at, tracks, path = TRACK * piece.key, self._tracks, piece.path
        tracks[at] = piece.lever + piece.radius + self._tolerances.slop if tracked else inf
        self._layer_bits[piece.key] = 1 << piece.state.layer if tracked else EVERY_LAYER
        if tracked:
            tracks[at + 1], tracks[at + 2], tracks[at + 3] = path.base, path.x, path.y
            tracks[at + 4], tracks[at + 5], tracks[at + 6], tracks[at + 7] = path.vx, path.vy, path.ax, path.ay
            tracks[at + 8] = piece.state.expiry

    def search_ahead(self, piece: Piece, layers: i64, now: float, seconds: float) -> i64:
        """Put into the index's `found` the other keys that a piece in flight may meet, and return their number.

        Most pieces whose boxes overlap its own pass it by. Their tracks show that without a look at the pieces.
        `layers` has a bit for each layer that it meets.
        """
        near = self.index.search_roughly(piece.left, piece.top, piece.right, piece.bottom)
        if layers != EVERY_LAYER:
            near = self._keep_layers(near, layers)
        found, tracks, path = self.index.found, self._tracks, piece.path
        own_x, own_y, own_vx, own_vy = path.x_at(now), path.y_at(now), path.vx_at(now), path.vy_at(now)
        own_radius, own_ax, own_ay, own_key = piece.lever + piece.radius, path.ax, path.ay, piece.key
        # Reading both ends of every track first has them come from memory together, and not one after another.
        total = 0.0
        for i in range(near):
            total += tracks[TRACK * found[i]] + tracks[TRACK * found[i] + TRACK - 1]
        self._sum_of_reads = total
        count: i64 = 0
        for i in range(near):
            key = found[i]
            at = TRACK * key
            elapsed, ax, ay = now - tracks[at + 1], tracks[at + 6], tracks[at + 7]
            x = tracks[at + 2] + (tracks[at + 4] + 0.5 * ax * elapsed) * elapsed - own_x
            y = tracks[at + 3] + (tracks[at + 5] + 0.5 * ay * elapsed) * elapsed - own_y
            vx, vy = tracks[at + 4] + ax * elapsed - own_vx, tracks[at + 5] + ay * elapsed - own_vy
            # What comes after the other's expiry is for the other to find.
            horizon = min(seconds, tracks[at + 8] - now)
            # On a straight line the pivots are nearest at t = -p.v / v.v. The path bends from it by at most a t^2 / 2.
            t = max(0.0, min(-(x * vx + y * vy) / (vx * vx + vy * vy + TINY), horizon))
            x += vx * t
            y += vy * t
            reach = tracks[at] + own_radius + 0.5 * (abs(ax - own_ax) + abs(ay - own_ay)) * horizon * horizon
            found[count] = key
            count += i64((x * x + y * y <= reach * reach) & (key != own_key))
        return count

    def _keep_layers(self, near: i64, layers: i64) -> i64:
        """Sift the start of the index's `found`, and return how many keys are left."""
        found, bits = self.index.found, self._layer_bits
        count: i64 = 0
        for i in range(near):
            key = found[i]
            found[count] = key
            count += i64(bits[key] & layers != 0)
        return count


def boxes_overlap(a: Piece, b: Piece) -> bool:
    return a.left <= b.right and a.right >= b.left and a.top <= b.bottom and a.bottom >= b.top


def _range_of_travel(speed: float, acceleration: float, seconds: float) -> tuple[float, float]:
    """The least and the greatest of speed t + acceleration t^2 / 2, for t from 0 to `seconds`."""
    end = (speed + 0.5 * acceleration * seconds) * seconds
    turn = 0.0
    if speed * (speed + acceleration * seconds) < 0.0:
        turn = -0.5 * speed * speed / acceleration
    return min(min(end, turn), 0.0), max(max(end, turn), 0.0)
