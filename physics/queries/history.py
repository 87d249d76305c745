"""Where every piece has been over the last few seconds."""

from math import floor, inf, nextafter
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from physics.broad_phase.grid import Grid
from physics.dynamics.body_state import Located, Piece
from physics.geometry.placed import Path

TICKS_IN_AN_EPOCH: Final = 2.0
NOTES: Final = 6


class PathRecord(Located):
    """A piece as it was from `start` until its next record."""

    def __init__(self, piece: Piece, start: float) -> None:
        super().__init__(piece.part, Path(), piece.state)
        self.start: Final = start
        self.layer: Final = piece.state.layer
        self.trigger: Final = piece.state.trigger
        self.path.copy_path(piece.state)
        self.offset_x, self.offset_y, self.lever, self.order = piece.offset_x, piece.offset_y, piece.lever, piece.order
        self.left, self.top, self.right, self.bottom = piece.left, piece.top, piece.right, piece.bottom


class Epoch:
    """The ended records that overlap one stretch of time. They are indexed only when somebody asks about it."""

    def __init__(self) -> None:
        self.records: Final[list[PathRecord]] = []
        # The start, the end and the box of each, side by side, which is far quicker to read than the objects.
        self._notes = vec[float]()
        self._grid: Grid | None = None
        self._indexed: i64 = 0

    def add(self, record: PathRecord, start: float, end: float) -> None:
        self.records.append(record)
        notes = append(append(self._notes, start), end)
        self._notes = append(append(append(append(notes, record.left), record.top), record.right), record.bottom)

    def span(self, key: i64) -> tuple[float, float]:
        return self._notes[NOTES * key], self._notes[NOTES * key + 1]

    def holds(self, key: i64, time: float) -> bool:
        return self._notes[NOTES * key] <= time < self._notes[NOTES * key + 1]

    def cut(self, time: float) -> None:
        for key in range(len(self.records)):
            self._notes[NOTES * key + 1] = min(self._notes[NOTES * key + 1], time)

    def grid(self) -> Grid:
        """Their boxes, with their places in the list for keys."""
        grid, notes = self._grid, self._notes
        if grid is None:
            grid = self._grid = Grid()
            grid.reserve(len(self.records))
        while self._indexed < len(self.records):
            at = NOTES * self._indexed
            grid.move(self._indexed, notes[at + 2], notes[at + 3], notes[at + 4], notes[at + 5])
            self._indexed += 1
        return grid


class History:
    """Each piece keeps its own latest record, which the broad phase finds. The ones before are kept here."""

    def __init__(self, seconds: float, tick: float) -> None:
        self.seconds = seconds
        # What came before this has been forgotten.
        self.earliest = -inf
        self._per_second: Final = 1.0 / (TICKS_IN_AN_EPOCH * tick)
        self._epochs: dict[int, Epoch] = {}
        # By key, the start of each piece's latest record.
        self._starts = vec[float]()
        # The numbers of the oldest epoch that is kept as of `_now`, and of the one that holds the moment before it.
        self._now = -inf
        self._oldest = 0
        self._last = 0
        # How many cuts there have been, and the count and the time of each that no later one has gone back beyond.
        self.cuts = 0
        self._cuts: Final[list[tuple[int, float]]] = []

    def open(self, piece: Piece, now: float) -> None:
        """Note a piece's new path or box."""
        self.close(piece, now)
        piece.record = PathRecord(piece, now)
        while len(self._starts) <= piece.key:
            self._starts = append(self._starts, inf)
        self._starts[piece.key] = now

    def close(self, piece: Piece, now: float) -> None:
        record = piece.record
        piece.record = None
        if record is None or record.start >= now:
            return
        if now != self._now:
            self._move_on(now)
        for number in range(max(self._number(record.start), self._oldest), self._last + 1):
            epoch = self._epochs.get(number)
            if epoch is None:
                epoch = self._epochs[number] = Epoch()
            epoch.add(record, record.start, now)

    def is_latest(self, key: i64, time: float) -> bool:
        """Whether the piece with this key was at that time as its latest record has it."""
        return self._starts[key] <= time

    def epoch(self, time: float) -> Epoch | None:
        return self._epochs.get(self._number(time))

    def epochs_between(self, start: float, end: float) -> list[Epoch]:
        numbers = range(self._number(start), self._number(end) + 1)
        return [self._epochs[number] for number in numbers if number in self._epochs]

    def cut(self, time: float) -> None:
        """Forget what happened from this time on."""
        last = self._number(time)
        self._epochs = {number: epoch for number, epoch in self._epochs.items() if number <= last}
        if last in self._epochs:
            self._epochs[last].cut(time)
        self.earliest = min(self.earliest, time)
        cuts = self._cuts
        while cuts and cuts[-1][1] >= time:
            cuts.pop()
        self.cuts += 1
        cuts.append((self.cuts, time))
        # Those that are out of reach count as one.
        while len(cuts) > 1 and cuts[1][1] < time - self.seconds:
            cuts[:2] = [(cuts[1][0], cuts[0][1])]

    def shift(self, seconds: float) -> None:
        """Make all that is remembered later by so long. Every record has to be closed."""
        spans: dict[PathRecord, tuple[float, float]] = {}
        for old in self._epochs.values():
            for key, record in enumerate(old.records):
                start, end = old.span(key)
                spans[record] = start, max(end, spans.get(record, (start, end))[1])
        first = min(self._epochs) + floor(seconds * self._per_second) if self._epochs else 0
        self._epochs, self._now = {}, -inf
        for record, (start, end) in spans.items():
            record.path.base += seconds
            for number in range(max(self._number(start + seconds), first), self._number(end + seconds) + 1):
                self._epochs.setdefault(number, Epoch()).add(record, start + seconds, end + seconds)
        self.earliest += seconds
        self._cuts[:] = [(count, when + seconds) for count, when in self._cuts]

    def leads_to(self, time: float, cuts: int) -> bool:
        """Whether what came before a time is still as it was when there had been so many cuts."""
        return all(count <= cuts or when >= time for count, when in self._cuts)

    def start_afresh(self, time: float) -> None:
        """Forget everything, and know nothing of what came before this time."""
        self._epochs = {}
        self.earliest = time

    def _number(self, time: float) -> int:
        return floor(time * self._per_second)

    def _move_on(self, now: float) -> None:
        self._now, self._last = now, self._number(nextafter(now, -inf))
        # An epoch more than was asked for is kept, so that the oldest time is never lost to rounding.
        oldest = self._number(now - self.seconds) - 1
        if oldest != self._oldest:
            self._oldest = oldest
            self.earliest = max(self.earliest, oldest / self._per_second)
            for number in [number for number in self._epochs if number < oldest]:
                del self._epochs[number]
