"""The named rectangles of an Aseprite sheet: hit boxes, pivots and nine-slice panels."""

from typing import NamedTuple

import numpy as np

from nodes.core.sheets.exported import ExportedSheet, SliceKey, SliceTrack
from reactor import Vector
from render import LARGEST_SIDE, Image


class Slice(NamedTuple):
    """A slice on one frame, in the sprite's own coordinates, which follow the sprite's `pivot` and flips."""

    center: Vector
    size: Vector
    pivot: Vector | None
    border: tuple[float, float, float, float] | None
    """The widths around its nine-slice centre: left, top, right and bottom."""


def key_on(track: SliceTrack, frame: int) -> SliceKey | None:
    file, number = track.origins[frame]
    key = next((key for key in reversed(track.keys.get(file, ())) if key.frame <= number), None)
    return key if key is not None and key.bounds.w and key.bounds.h else None


def pivot_on(track: SliceTrack, frame: int) -> tuple[float, float] | None:
    """The slice's pivot, or else its middle, in the frame's pixels. A frame without the slice keeps the last pivot."""
    file, number = track.origins[frame]
    shown = [key for key in track.keys.get(file, ()) if key.bounds.w and key.bounds.h]
    if not shown:
        return None
    key = next((key for key in reversed(shown) if key.frame <= number), shown[0])
    x, y = (key.bounds.w / 2, key.bounds.h / 2) if key.pivot is None else (key.pivot.x, key.pivot.y)
    return key.bounds.x + x, key.bounds.y + y


def placed(key: SliceKey, origin: tuple[float, float], across: float, down: float) -> Slice:
    """`origin` is the pixel of the frame that is at the sprite's position, and a pixel is `across` by `down`."""
    box, middle, unit = key.bounds, key.center, abs(across)

    def point(x: float, y: float) -> Vector:
        return Vector((box.x + x - origin[0]) * across, (box.y + y - origin[1]) * down)

    border = None
    if middle is not None:
        right, bottom = box.w - middle.x - middle.w, box.h - middle.y - middle.h
        border = middle.x * unit, middle.y * unit, right * unit, bottom * unit
    pivot = None if key.pivot is None else point(key.pivot.x, key.pivot.y)
    return Slice(point(box.w / 2, box.h / 2), Vector(box.w * unit, box.h * unit), pivot, border)


def cut_out(sheet: ExportedSheet, frame: int, key: SliceKey, name: str) -> Image:
    """The image that a frame shows inside a slice. It is cached, so that it takes only one place in the atlas."""
    if (name, frame) not in sheet.slice_images:
        (left, top, width, height), offset, *_ = sheet.frames[frame]
        box = key.bounds
        if max(box.w, box.h) > LARGEST_SIDE:
            raise ValueError(f'the slice "{name}" is past the limit of {LARGEST_SIDE:,} pixels a side')
        # The sheet's columns and rows that lie under the slice's. Those outside the frame were trimmed away.
        columns, rows = np.arange(box.w) + box.x - round(offset[0]), np.arange(box.h) + box.y - round(offset[1])
        across, down = (columns >= 0) & (columns < width), (rows >= 0) & (rows < height)
        pixels = np.zeros((box.h, box.w, 4), np.uint8)
        pixels[np.ix_(down, across)] = sheet.image.pixels[np.ix_(top + rows[down], left + columns[across])]
        sheet.slice_images[name, frame] = Image(
            pixels, sheet.image.density, f'the slice "{name}" of {sheet.image.name}'
        )
    return sheet.slice_images[name, frame]
