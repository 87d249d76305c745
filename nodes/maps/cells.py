"""The cells of one layer, kept in blocks so that an infinite map costs only what it has."""

import hashlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, int]
Span = tuple[int, int, int, int]
"""The first column and row of a rectangle of cells, and the ones just past it."""
Indices = NDArray[np.int64]
Gids = NDArray[np.uint32]
"""Tiled's numbers for tiles, with their flags. 0 is no tile."""

BLOCK = 64
MOST_CELLS = 2**26


def check_count(count: int) -> None:
    if count > MOST_CELLS:
        raise ValueError(f"{count:,} cells are more than the limit of {MOST_CELLS:,}")


class Cells:
    def __init__(self) -> None:
        self.blocks: dict[Cell, Gids] = {}
        self._hashes: dict[Cell, bytes] = {}

    def get(self, cell: Cell) -> int:
        block = self.blocks.get((cell[0] // BLOCK, cell[1] // BLOCK))
        return 0 if block is None else int(block[cell[1] % BLOCK, cell[0] % BLOCK])

    def write(self, corner: Cell, gids: Gids) -> dict[Cell, set[int]]:
        """Paste an array. For each block that it changes, return the tiles that have come or gone there."""
        span = (*corner, corner[0] + gids.shape[1], corner[1] + gids.shape[0])
        changes = {}
        for key in _keys(span):
            in_block, in_span = _overlap(key, span)
            new = gids[in_span]
            if key not in self.blocks and new.any():
                self.blocks[key] = np.zeros((BLOCK, BLOCK), np.uint32)
            if key in self.blocks and (changed := (old := self.blocks[key][in_block]) != new).any():
                changes[key] = set(distinct(np.concatenate([old[changed], new[changed]])))
                old[:] = new
                self._hashes.pop(key, None)
        return changes

    def read(self, span: Span) -> Gids:
        width, height = span[2] - span[0], span[3] - span[1]
        check_count(width * height)
        gids = np.zeros((height, width), np.uint32)
        for key in self._keys_within(span):
            in_block, in_span = _overlap(key, span)
            gids[in_span] = self.blocks[key][in_block]
        return gids

    def filled(self, span: Span) -> tuple[Indices, Indices, Gids]:
        """The columns, rows and tiles of the cells that are not empty."""
        found = [(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.uint32))]
        for key in self._keys_within(span):
            (down, across), _ = _overlap(key, span)
            part = self.blocks[key][down, across]
            rows, columns = np.nonzero(part)
            left, top = key[0] * BLOCK + across.start, key[1] * BLOCK + down.start
            found.append((columns + left, rows + top, part[rows, columns]))
        all_columns, all_rows, gids = map(np.concatenate, zip(*found, strict=True))
        return all_columns, all_rows, gids

    def distinct(self) -> list[int]:
        return sorted({gid for block in self.blocks.values() for gid in distinct(block)})

    def find(self, gids: list[int]) -> list[Cell]:
        """The cells that hold one of these gids, row by row."""
        found = [
            (left * BLOCK + column, top * BLOCK + row)
            for (left, top), block in (self.blocks.items() if gids else ())
            for row, column in np.argwhere(np.isin(block, gids)).tolist()
        ]
        return sorted(found, key=lambda cell: cell[::-1])

    def fingerprint(self) -> str:
        """A hash of all the cells. Only the blocks that have changed are hashed again."""
        for key, block in self.blocks.items():
            if key not in self._hashes:
                self._hashes[key] = hashlib.sha256(repr(key).encode() + block.tobytes()).digest() * bool(block.any())
        return hashlib.sha256(b"".join(sorted(self._hashes.values()))).hexdigest()

    def _keys_within(self, span: Span) -> list[Cell]:
        left, top, right, bottom = span
        if (right - left + BLOCK) * (bottom - top + BLOCK) < len(self.blocks) * BLOCK**2:
            return [key for key in _keys(span) if key in self.blocks]
        return [(x, y) for x, y in self.blocks if left - BLOCK < x * BLOCK < right and top - BLOCK < y * BLOCK < bottom]


def distinct(gids: Gids) -> list[int]:
    """The gids in an array, once each and in rising order, without 0."""
    ordered = np.sort(gids, axis=None)
    found: list[int] = ordered[np.diff(ordered, prepend=np.uint32(0)) != 0].tolist()
    return found


def joined(a: Span | None, b: Span) -> Span:
    return b if a is None else (min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3]))


def _keys(span: Span) -> Iterator[Cell]:
    left, top, right, bottom = span
    for y in range(top // BLOCK, -(-bottom // BLOCK)):
        for x in range(left // BLOCK, -(-right // BLOCK)):
            yield x, y


def _overlap(key: Cell, span: Span) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
    """What a block and a span share, as an index into each."""
    x, y = key[0] * BLOCK, key[1] * BLOCK
    left, top, right, bottom = max(span[0], x), max(span[1], y), min(span[2], x + BLOCK), min(span[3], y + BLOCK)
    in_span = slice(top - span[1], bottom - span[1]), slice(left - span[0], right - span[0])
    return (slice(top - y, bottom - y), slice(left - x, right - x)), in_span
