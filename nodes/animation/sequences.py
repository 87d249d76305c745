"""The frames of an animation, in the order and at the times that they are shown."""

import itertools
from collections.abc import Mapping, Sequence

from nodes.animation.timeline import Marker, Timeline
from nodes.core.sheets.exported import Tag

LONGEST = 200_000
"""Frames in one pass, or in all those of a ping-pong that ends."""


class FrameSequence:
    """Frames with their start times. A sequence is immutable, so any number of sprites may play it."""

    def __init__(
        self,
        tag: Tag,
        loop: bool | None,
        lengths: Sequence[float] | None,
        per_second: float,
        events: Mapping[int, tuple[str, ...]],
    ) -> None:
        """`lengths` (or else 1) and `events` are by the sheet's frames. The lengths are in 1 / `per_second` seconds."""
        endless = not tag.repeat if loop is None else loop
        order, passes = list(tag.frames), tag.repeat or (2 if tag.ping_pong else 1)
        if tag.ping_pong and len(order) > 1:  # a frame at a turn is shown once
            count = 2 * (len(order) - 1) if endless else passes * (len(order) - 1) + 1
            order, passes = list(itertools.islice(itertools.cycle(order + order[-2:0:-1]), min(count, LONGEST + 1))), 1
        if len(order) > LONGEST:
            raise ValueError(f"an animation has at most {LONGEST:,} frames, counting a ping-pong's repeats")
        self.frames = order
        sums = range(len(order) + 1) if lengths is None else [0, *itertools.accumulate(lengths[f] for f in order)]
        self.starts = [total / per_second for total in sums]
        """The start time of each frame, and then the end of the last."""
        marks = []
        for index, frame in enumerate(order if events else ()):
            if frame in events:  # they come as the frame appears, from whichever side
                marks += [Marker(self.starts[index], events[frame]), Marker(self.starts[index + 1], (), events[frame])]
        self.timeline = Timeline(self.starts[-1], marks, "loop", None if endless else passes)
