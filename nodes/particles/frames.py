"""The frames that particles show."""

import numpy as np

from nodes.animation.frames import tag_named
from nodes.animation.sequences import FrameSequence
from nodes.core.asset import is_sheet_file
from nodes.core.draw_options import checked_grid, frames_of
from nodes.core.sheets.exported import ExportedSheet, Tag
from nodes.core.sheets.loading import content_of, frame_source
from reactor import AssetPath
from render import Image, Sheet
from render.particles import MOST_CHOICES, soft_dot


class ParticleFrames:
    """Loads the `image` of a `Particles` node, and cuts it as `frames` says."""

    def __init__(self, image: AssetPath | Image | Sheet | None, frames: int | tuple[int, int] | str) -> None:
        self._tag = frames if isinstance(frames, str) else None
        self._grid = (1, 1) if isinstance(frames, str) else checked_grid(frames)
        self._source = frame_source(soft_dot() if image is None else image)
        if (isinstance(image, Sheet) or is_sheet_file(image)) and self._grid != (1, 1):
            raise ValueError("a sheet says where its own frames are: leave out `frames`, or name one of its tags")
        self._last: object = None

    @property
    def is_stale(self) -> bool:
        """Whether `--watch` has swapped the file since the last call of `sheet`."""
        return content_of(self._source) is not self._last

    def sheet(self, *, timed: bool) -> Sheet:
        """If `timed`, frames are repeated so that equal steps through them keep to Aseprite's durations."""
        whole = content_of(self._source)
        export = whole if isinstance(whole, ExportedSheet) else None
        image, frames = frames_of(whole, self._grid)
        tag = Tag(range(len(frames)))
        if self._tag is not None:
            tag = tag_named(export, self._tag, image.name)
        if len(tag.frames) > MOST_CHOICES:
            raise ValueError(f"particles can have at most {MOST_CHOICES:,} frames, not {len(tag.frames):,}")
        numbers = list(tag.frames)
        if timed and export is not None:
            sequence = FrameSequence(tag._replace(repeat=0), False, export.durations, 1, {})
            middles = (np.arange(MOST_CHOICES) + 0.5) / MOST_CHOICES * sequence.starts[-1]
            numbers = [sequence.frames[index - 1] for index in np.searchsorted(sequence.starts, middles)]
        self._last = whole
        return Sheet(image, tuple(frames[number] for number in numbers))
