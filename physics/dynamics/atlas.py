"""Keeps each piece's box in the broad phase, and answers which pieces are near one."""

from math import inf
from typing import Final

from mypy_extensions import i64

from physics.broad.index import Index
from physics.dynamics.state import Piece, State
from physics.queries.history import History
from physics.tolerances import ROUNDING, Tolerances

# A driven body's box is filed larger than it is: by this share of its thickness, and by this many ticks of travel.
PADDING: Final = 0.3
LEAD: Final = 2.0
# A list of neighbours that passers-by have made longer than this is made afresh.
MAX_NEIGHBOURS: Final = 24


class Atlas:
    """What is filed, and in which order it is found, has no effect on the motion: only the pieces' own boxes do.

    A driven body needs its neighbours on every tick, so it is filed with room to spare and remembers them.
    """

    def __init__(self, index: Index, history: History, tolerances: Tolerances) -> None:
        self.index: Final = index
        self.history: Final = history
        # By key.
        self.pieces: list[Piece | None] = []
        self.free_keys: list[int] = []
        self.added: i64 = 0
        self._tolerances: Final = tolerances

    def add(self, state: State) -> None:
        for piece in state.pieces:
            piece.order = self.added
            self.added += 1
            if self.free_keys:
                piece.key = self.free_keys.pop()
                self.pieces[piece.key] = piece
            else:
                piece.key = len(self.pieces)
                self.pieces.append(piece)

    def remove(self, state: State, now: float) -> None:
        for piece in state.pieces:
            self.history.close(piece, now)
            self.index.remove(piece.key)
            self.pieces[piece.key] = None
            self.free_keys.append(piece.key)
            piece.left = piece.top = inf
            piece.right = piece.bottom = -inf
            piece.acquainted = False
            piece.neighbours = None

    def piece(self, key: i64) -> Piece:
        piece = self.pieces[key]
        assert piece is not None
        return piece

    def place(self, state: State, now: float) -> None:
        """File a body where it is now, so that queries find it before it has looked ahead."""
        for piece in state.pieces:
            self.fit(piece, now, 0.0)
            self.file(piece)

    def fit(self, piece: Piece, now: float, seconds: float) -> None:
        """Give a piece the box that holds it for so long."""
        state = piece.state
        piece.go(now, 0.0)
        margin = piece.part.radius + self._tolerances.slop + ROUNDING * (abs(piece.x) + abs(piece.y))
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
        if self.history.seconds > 0.0:
            self.history.open(piece, now)

    def file(self, piece: Piece) -> None:
        """File a piece's box as it is."""
        self.index.move(piece.key, piece.left, piece.top, piece.right, piece.bottom)
        piece.acquainted = False
        piece.refiled = True

    def refile(self, piece: Piece, now: float) -> None:
        """Put back a piece, with the box that a snapshot gave it."""
        self.file(piece)
        if self.history.seconds > 0.0:
            self.history.open(piece, now)

    def search(self, piece: Piece) -> i64:
        """Put the keys near a piece's box into the index's `found`, and return how many there are."""
        return self.index.search(piece.left, piece.top, piece.right, piece.bottom)

    def neighbours(self, piece: Piece) -> list[Piece]:
        """File a driven piece if it has outgrown its box, and return the pieces that may overlap it."""
        index, at = self.index, 4 * piece.key
        padding = PADDING * piece.state.thickness
        slack = (index.boxes[at + 2] - index.boxes[at]) + (index.boxes[at + 3] - index.boxes[at + 1]) - 12.0 * padding
        if (
            piece.left < index.boxes[at]
            or piece.top < index.boxes[at + 1]
            or piece.right > index.boxes[at + 2]
            or piece.bottom > index.boxes[at + 3]
            or slack > (1.0 + LEAD) * ((piece.right - piece.left) + (piece.bottom - piece.top))
        ):
            x, y = LEAD * self._tolerances.tick * piece.state.vx, LEAD * self._tolerances.tick * piece.state.vy
            left, top = piece.left - padding + min(x, 0.0), piece.top - padding + min(y, 0.0)
            index.move(piece.key, left, top, piece.right + padding + max(x, 0.0), piece.bottom + padding + max(y, 0.0))
            piece.acquainted = False
            piece.refiled = True
        neighbours = piece.neighbours
        if neighbours is not None and piece.acquainted:
            return neighbours
        neighbours = []
        for i in range(index.search(index.boxes[at], index.boxes[at + 1], index.boxes[at + 2], index.boxes[at + 3])):
            other = self.piece(index.found[i])
            if other.state is not piece.state:
                neighbours.append(other)
                if piece.refiled and other.acquainted:
                    introduce(piece, other)
        piece.neighbours = neighbours
        piece.acquainted = True
        piece.refiled = False
        return neighbours


def introduce(piece: Piece, other: Piece) -> None:
    """Tell an acquainted piece about one that has been filed near it."""
    neighbours = other.neighbours
    assert neighbours is not None
    if len(neighbours) > MAX_NEIGHBOURS:
        other.acquainted = False
        return
    for known in neighbours:
        if known is piece:
            return
    neighbours.append(piece)


def boxes_overlap(a: Piece, b: Piece) -> bool:
    return a.left <= b.right and a.right >= b.left and a.top <= b.bottom and a.bottom >= b.top


def _range_of_travel(speed: float, acceleration: float, seconds: float) -> tuple[float, float]:
    """The least and the greatest of speed t + acceleration t^2 / 2, for t from 0 to `seconds`."""
    end = (speed + 0.5 * acceleration * seconds) * seconds
    turn = 0.0
    if speed * (speed + acceleration * seconds) < 0.0:
        turn = -0.5 * speed * speed / acceleration
    return min(min(end, turn), 0.0), max(max(end, turn), 0.0)
