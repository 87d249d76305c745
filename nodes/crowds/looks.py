"""How a crowd is drawn."""

import math
from typing import Literal

import numpy as np

from nodes.core.affine import IDENTITY
from nodes.core.checks import one_of, optional, positive, whole
from nodes.core.draw_list import DrawList
from nodes.core.node import NodeOptions
from nodes.core.properties import Property
from nodes.crowds.table import ColorColumn, CrowdColumn, IdColumn, Table
from nodes.drawing.batch_image import BatchImage
from reactor import Pair, not_negative
from render import Filter, Floats

# Each member is this share of a cycle ahead of the one before it, which spreads any number of them evenly.
_GOLDEN_SHARE = 0.6180339887498949


class CrowdLooksOptions(NodeOptions, total=False):
    frames: int | tuple[int, int]
    pivot: Pair | None
    filter: Filter
    cycle: int
    fps: float
    facing: Literal["fixed", "flip", "turn"]
    flash_seconds: float
    lifetime: float | None
    play_frames: bool


def _frame_count(count: int, name: str) -> int:
    if whole(count, name) < 1:
        raise ValueError(f"{name} must be at least 1, not {count}")
    return int(count)


class CrowdLooks(BatchImage):
    """The part of a `Crowd` that draws it."""

    ids = IdColumn(0, "A whole number that stays each member's own, and that no later member gets.")
    positions = CrowdColumn((0.0, 0.0), "Where each member was at the last tick. A write is a jump.")
    velocities = CrowdColumn((0.0, 0.0), "What each member tries to do, even if its neighbours hold it up.")
    ages = CrowdColumn(0.0, "The seconds since each member was inserted.")
    frame_numbers = CrowdColumn(0, "The frame that each member shows, or the first of its cycle.")
    rotations = CrowdColumn(0.0, "The angle of each member's picture, in radians.")
    scales = CrowdColumn(1.0, "The size of each member's picture.")
    tints = ColorColumn((1.0, 1.0, 1.0, 1.0), "Red, green, blue and alpha, which multiply each member's picture.")
    flashes = CrowdColumn(0.0, "From 0 to 1, how far each member's picture is mixed with `flash_color`. It fades.")

    cycle = Property(1, check=_frame_count, doc="How many frames each member plays in a loop, from its own number on.")
    fps = Property(10, check=not_negative, doc="The frames of the cycle that are shown in a second.")
    facing = Property(
        "fixed",
        check=one_of(("fixed", "flip", "turn")),
        doc='"flip" mirrors a member that goes left, and "turn" turns its picture along its velocity.',
    )
    lifetime = Property(None, check=optional(positive), doc="A member is removed on the tick that it reaches this age.")
    play_frames = Property(False, doc="Each member plays its cycle once over the `lifetime`, and not in a loop.")
    flash_seconds = Property(0.15, check=not_negative, doc="How long a flash of 1 takes to fade.")

    _table_: Table

    def on_paint(self, canvas: DrawList) -> None:
        views = self._table_.views
        if self._image_ is None or not self._table_.count:
            return
        canvas.repaint_next_frame()  # a view can be written at any time
        positions, world = self._positions_now_(), self._world_at_(None)
        if world != IDENTITY:
            inverse = world.inverse()
            positions = inverse.directions(positions) + np.array(inverse[4:])
        frames, rotations, velocities = views["frame_numbers"], views["rotations"], views["velocities"]
        if self.play_frames and self.lifetime is not None:
            frames = frames + np.clip(views["ages"] * (self.cycle / self.lifetime), 0, self.cycle - 1).astype(np.int64)
        elif self.cycle > 1:
            phases = views["ids"] * (_GOLDEN_SHARE * self.cycle) + math.fmod(self._time_ * self.fps, self.cycle)
            frames = frames + phases.astype(np.int64) % self.cycle
        if self.facing == "turn":
            rotations = rotations + _headings(velocities)
        flips = self.facing == "flip" and velocities[:, 0] < 0
        looks = {"scale": views["scales"], "color": views["tints"].clip(0, 1), "flash": views["flashes"]}
        self._draw_(canvas, positions, frame=frames, rotation=rotations, flip_x=flips, **looks)

    def _positions_now_(self) -> Floats:
        raise NotImplementedError

    def _age_looks_(self, seconds: float) -> None:
        """Fade the flashes, and refuse what cannot be drawn, as a headless run would otherwise never do."""
        views = self._table_.views
        tints, flashes = views["tints"], views["flashes"]
        suspects = ["rotations", "scales"]
        if not 0 <= tints.min() <= tints.max() <= 1:
            suspects.append("tints")
            tints.clip(0, 1, out=tints)
        if flashes.any():
            suspects.append("flashes")
            flashes -= seconds / self.flash_seconds if self.flash_seconds else math.inf
            np.minimum(np.maximum(flashes, 0, out=flashes), 1, out=flashes)
        for name in suspects:
            if not (is_finite := np.isfinite(views[name])).all():
                row = np.argwhere(~is_finite)[0, 0]
                member = f"member {views['ids'][row]} has {views[name][row].tolist()}"
                raise ValueError(f"the {name} of {self.path} must be finite, but {member}")
        if missing := self._missing_frame_(views["frame_numbers"], self.cycle):
            (frame, present), where = missing, ", at the end of its cycle" * (self.cycle > 1)
            raise IndexError(f"a member of {self.path} shows frame {frame}{where}: {present}")


def _headings(velocities: Floats) -> Floats:
    return np.arctan2(velocities[:, 1], velocities[:, 0])
