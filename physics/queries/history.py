"""Where every piece has been over the last few seconds."""

from math import floor, inf
from typing import Final

from mypy_extensions import i64

from physics.broad.grid import Grid
from physics.dynamics.state import Located, Piece
from physics.geometry.placed import Path

TICKS_IN_AN_EPOCH: Final = 2.0


class Sighting(Located):
    """A piece as it was from `start` until just before `end`."""

    def __init__(self, piece: Piece, start: float) -> None:
        super().__init__(piece.part, Path(), piece.state)
        self.start: Final = start
        self.end = inf
        self.layer: Final = piece.state.layer
        self.trigger: Final = piece.state.trigger
        self.path.copy_path(piece.state)
        self.offset_x, self.offset_y, self.lever, self.order = piece.offset_x, piece.offset_y, piece.lever, piece.order
        self.left, self.top, self.right, self.bottom = piece.left, piece.top, piece.right, piece.bottom


class Epoch:
    """The ended sightings that overlap one stretch of time. They are indexed only when somebody asks about it."""

    def __init__(self) -> None:
        self.sightings: Final[list[Sighting]] = []
        self._grid: Grid | None = None
        self._indexed: i64 = 0

    def grid(self) -> Grid:
        """Their boxes, with their places in the list for keys."""
        grid = self._grid
        if grid is None:
            grid = self._grid = Grid()
        while self._indexed < len(self.sightings):
            sighting = self.sightings[self._indexed]
            grid.move(self._indexed, sighting.left, sighting.top, sighting.right, sighting.bottom)
            self._indexed += 1
        return grid


class History:
    """Each piece keeps its own latest sighting, which the broad phase finds. The ones before are kept here."""

    def __init__(self, seconds: float, tick: float) -> None:
        self.seconds: Final = seconds
        # What came before this has been forgotten.
        self.earliest = -inf
        self._per_second: Final = 1.0 / (TICKS_IN_AN_EPOCH * tick)
        self._epochs: dict[int, Epoch] = {}
        self._first_kept = 0

    def open(self, piece: Piece, now: float) -> None:
        """Note a piece's new path or box."""
        self.close(piece, now)
        piece.sighting = Sighting(piece, now)

    def close(self, piece: Piece, now: float) -> None:
        sighting = piece.sighting
        piece.sighting = None
        if sighting is None or sighting.start >= now:
            return
        sighting.end = now
        # A tick more than was asked for is kept, so that the oldest time is never lost to rounding.
        oldest = self._number(now - self.seconds) - 1
        if oldest > self._first_kept or not self._epochs:
            self._forget_before(oldest)
        for number in range(max(self._number(sighting.start), oldest), self._number(now) + 1):
            epoch = self._epochs.get(number)
            if epoch is None:
                epoch = self._epochs[number] = Epoch()
            epoch.sightings.append(sighting)

    def epoch(self, time: float) -> Epoch | None:
        return self._epochs.get(self._number(time))

    def cut(self, time: float) -> None:
        """Forget what happened from this time on."""
        last = self._number(time)
        self._epochs = {number: epoch for number, epoch in self._epochs.items() if number <= last}
        if last in self._epochs:
            for sighting in self._epochs[last].sightings:
                sighting.end = min(sighting.end, time)
        self.earliest = min(self.earliest, time)

    def _number(self, time: float) -> int:
        return floor(time * self._per_second)

    def _forget_before(self, oldest: int) -> None:
        for number in [number for number in self._epochs if number < oldest]:
            del self._epochs[number]
            self.earliest = max(self.earliest, (number + 1) / self._per_second)
        self._first_kept = oldest
