"""Outlines as quads, one for each edge, which a render tree can move and cull.

A quad's first side is the edge. Its second points outwards, so that a mirror cannot turn it inside out. Then come:

    6, 7     the angles by which the outline turns into a hollow corner at the start and at the end
    8        the occluder's number
    9        whether its inside is dark
    10, 11   for a piece of an edge, how far beyond its start and its end those corners are, in its own lengths
"""

import math
from collections.abc import Sequence

import numpy as np

from render.quads import Floats, quad_rows
from render.tree.layout import QUAD_FLOATS

Sector = tuple[int, int]
"""The column and row of a square in which a large outline is culled."""

_BEYOND = slice(10, 12)
_SIDE, _OFFSET = 256.0, 8.3719  # so that no wall lies along the border of a sector


def edge_quads(rings: Sequence[Floats], lines: Sequence[Floats], number: int, inside_lit: bool) -> Floats:
    """The quads of rings that run clockwise on screen round what is solid, and of open lines."""
    loops = [*rings, *(np.concatenate([line, line[-2:0:-1]]) for line in lines)]
    if not loops:
        return np.empty((0, QUAD_FLOATS))
    counts, start = np.array([len(loop) for loop in loops]), np.concatenate(loops)
    following, last = np.arange(1, len(start) + 1), np.cumsum(counts) - 1
    following[last] = last + 1 - counts
    along = start[following] - start
    outwards = along[:, ::-1] * (1, -1) / np.maximum(np.hypot(*along.T), 1e-12)[:, None]
    bend = along[:, 1] * along[following, 0] - along[:, 0] * along[following, 1]
    at_end = np.where(bend > 0, np.arctan2(bend, (along * along[following]).sum(axis=1)), 0)
    at_start = np.empty_like(at_end)
    at_start[following] = at_end
    dark = (np.arange(len(start)) < counts[: len(rings)].sum()) & (not inside_lit)
    return quad_rows(*start.T, *along.T, *outwards.T, at_start, at_end, number, dark, 0, 0, 1, 1, 1, 1)


def sectors_of(bounds: tuple[float, float, float, float]) -> tuple[range, range]:
    """The columns and rows of the sectors that a box touches."""
    left, top, right, bottom = ((side - _OFFSET) / _SIDE for side in bounds)
    return range(math.floor(left), math.floor(right) + 1), range(math.floor(top), math.floor(bottom) + 1)


def by_middles(quads: Floats) -> dict[Sector, Floats]:
    """Whole edges, sorted by the sector of the middle of each."""
    if not len(quads):
        return {}
    sectors = np.floor((quads[:, :2] + quads[:, 2:4] / 2 - _OFFSET) / _SIDE)
    order = np.lexsort(sectors.T)
    sectors = sectors[order]
    firsts = np.flatnonzero(np.concatenate([[True], (sectors[1:] != sectors[:-1]).any(axis=1)]))
    chunks = np.split(quads[order], firsts[1:])
    return {(int(x), int(y)): chunk for (x, y), chunk in zip(sectors[firsts], chunks, strict=True)}


def in_sectors(quads: Floats) -> dict[Sector, Floats]:
    """Edges cut at the sectors' borders, so that the edges of one sector can be replaced."""
    for axis in 0, 1:
        start, run = (quads[:, axis] - _OFFSET) / _SIDE, quads[:, 2 + axis] / _SIDE
        counts = 1 + np.abs(np.floor(start + run) - np.floor(start)).astype(int)
        piece = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        quads, start, run = (np.repeat(each, counts, axis=0) for each in (quads, start, run))
        # The share of the edge at which it leaves its first sector, and the share that a whole sector takes.
        step = 1 / np.maximum(np.abs(run), 1e-12)
        first = np.where(run < 0, start % 1, 1 - start % 1) * step
        begin, end = (np.clip(first + (piece + shift) * step, 0, 1) for shift in (-1, 0))
        begin[piece == 0] = 0
        share = np.maximum(end - begin, 1e-12)[:, None]
        quads[:, :2] += quads[:, 2:4] * begin[:, None]
        quads[:, 2:4] *= share
        quads[:, _BEYOND] = (quads[:, _BEYOND] + np.column_stack([begin, 1 - end])) / share
    return by_middles(quads)
