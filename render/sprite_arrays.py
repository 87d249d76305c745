"""Checking arrays of sprites, and packing them for the render tree."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from render.atlas import Atlas
from render.images import Image
from render.quads import FILTERS, Filter, Floats, as_vec
from render.sheets import Frame
from render.tree.sprites import FRAME_FLOATS, SPRITE_FLOATS, SpriteRows

_FRAME = 2


def sprite_table(
    positions: ArrayLike,
    frame: ArrayLike,
    rotation: ArrayLike,
    scale: ArrayLike,
    color: ArrayLike,
    flash: ArrayLike,
    flip_x: ArrayLike,
) -> Floats:
    """A row of `SPRITE_FLOATS` for each position. Each other argument is one value, or one for each."""
    points = _numbers(positions, "positions")
    if points.size and (points.ndim != 2 or points.shape[1] != 2):
        raise ValueError(f"positions must be pairs, in an array of n by 2, not of shape {points.shape}")
    count, colors = points.size // 2, _numbers(color, "color")
    table = np.empty((count, SPRITE_FLOATS))
    if not count and not colors.size:
        colors = np.ones(4)
    if colors.shape not in ((3,), (4,), (count, 3), (count, 4)):
        raise ValueError(f"color must be 3 or 4 numbers, or those for each of {count} sprites, not {colors.shape}")
    if colors.min() < 0 or colors.max() > 1:
        raise ValueError("the parts of color run from 0 to 1, not to 255")
    frames = _column(frame, "frame", count)
    if frames.dtype.kind == "f" and (frames != np.floor(frames)).any():
        raise ValueError("frame must be whole numbers: round them down, as with `.astype(int)`")
    columns = [
        *points.reshape(-1, 2).T,
        frames,
        _column(rotation, "rotation", count),
        _column(scale, "scale", count),
        np.where(_column(flip_x, "flip_x", count), -1, 1),
        _column(flash, "flash", count).clip(0, 1),
        *colors.T,
        1,
    ]
    for index in range(SPRITE_FLOATS):
        table[:, index] = columns[index]
    return table


def sprite_rows(
    table: Floats,
    atlas: Atlas,
    image: Image,
    frames: tuple[Frame, ...],
    pivot: tuple[float, float] | None,
    filter: Filter,
) -> SpriteRows:
    """Put the frames that a table's sprites show in the atlas."""
    shown, boxes, unit = table[:, _FRAME].copy(), np.zeros((len(frames), FRAME_FLOATS)), 1 / image.density
    for extreme in shown.min(), shown.max():
        if not 0 <= extreme < len(frames):
            raise IndexError(f"no frame {extreme:.0f}: {image.name} has frames 0 to {len(frames) - 1}")
    for index in np.flatnonzero(np.bincount(shown.astype(int))).tolist():
        texels, (left, top), (width, height), own_pivot = frames[index]
        pivot_x, pivot_y = pivot or own_pivot
        if (across := texels[2]) and (down := texels[3]):
            page, x, y = atlas.place_region(image, texels, filter == "mipmap")
            box = (left - width * pivot_x) * unit, (top - height * pivot_y) * unit, across * unit, down * unit
            boxes[index] = *box, x, y, x + across, y + down, page, FILTERS[filter]
    return SpriteRows(as_vec(table), as_vec(boxes), FILTERS[filter])


def _numbers(value: ArrayLike, name: str) -> np.ndarray[Any, Any]:
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be numbers, not {value!r}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite")
    return array


def _column(value: ArrayLike, name: str, count: int) -> np.ndarray[Any, Any]:
    array = _numbers(value, name)
    if array.shape not in ((), (count,)):
        raise ValueError(f"{name} must be one value, or one for each of {count} sprites, not of shape {array.shape}")
    return array
