"""Keeps the garbage collector's long pauses out of play. docs/performance.md describes the policy.

Python starts a collection when so many objects have been made, wherever that happens. While a run is open, collections
are started here instead, between frames. The heap's size is counted in the allocator's blocks.
"""

import gc
import sys
import threading
from typing import Self

YOUNG_FRAMES = 4
"""Frames between collections of new objects. Python's own count would not do: it subtracts the objects that are freed,
so a steady stream of bullets would pile up for one long collection."""
YOUNG_OBJECTS = 50_000
"""A frame that makes this many objects is long anyway, and Python may collect in the middle of it."""
SAMPLE_FRAMES = 256
"""Frames between looks at the heap's size."""
RISE, RISES, SURGE = 1_000, 5, 1_000_000
"""A crowd levels off, and garbage does not. So older objects are collected in play only once the heap has reached a
new height by `RISE` blocks in `RISES` samples, or has grown by `SURGE` blocks."""
LARGE_GROWTH = 1.25
"""A full collection is worth its time once the heap has grown by this factor. That is Python's own rule."""
FROZEN_BY_PYTHON = 1_000
"""More objects than Python 3.12 starts with frozen, and fewer than a program's own `gc.freeze()` leaves."""


class Collector:
    """There is one for the process. Each application enters it, and the last to leave puts Python's settings back."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = self._frames = self._rises = 0
        self._is_active = self._may_freeze = False
        self._thresholds = gc.get_threshold()
        # The heap's size after the last collection of each kind, and its greatest since that of older objects.
        self._after_runs = self._after_full = self._after_old = self._height = 0

    def __enter__(self) -> Self:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._take_over()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0 and self._is_active:
                gc.set_threshold(*self._thresholds)
                if self._may_freeze:
                    gc.unfreeze()

    def _take_over(self) -> None:
        self._thresholds, size = gc.get_threshold(), sys.getallocatedblocks()
        self._is_active = gc.isenabled() and self._thresholds[0] > 0 and size > 0  # not every allocator counts
        if not self._is_active:
            return
        # Freezing resets Python's counts, so in a series of short runs it would never collect what they leave.
        self._after_runs = min(self._after_runs or size, size)
        if size > LARGE_GROWTH * self._after_runs:
            gc.collect()
            self._after_runs = size = sys.getallocatedblocks()
        gc.set_threshold(max(YOUNG_OBJECTS, self._thresholds[0]), *self._thresholds[1:])
        self._may_freeze = gc.get_freeze_count() < FROZEN_BY_PYTHON  # `unfreeze` would undo the program's own
        self._frames, self._after_full = 0, size
        self._freeze()

    def between_frames(self, may_pause: bool) -> None:
        """`may_pause` says that the player would not notice a pause, as before the first frame of a scene."""
        self._frames += 1
        if (self._frames % YOUNG_FRAMES and not may_pause) or not (self._is_active and gc.isenabled()):
            return
        if may_pause and sys.getallocatedblocks() > LARGE_GROWTH * self._after_full:
            self._collect_all()
        elif self._frames % SAMPLE_FRAMES == 0 and self._keeps_growing():
            gc.collect()  # short, since all that outlived the last one is frozen
            self._freeze()
            if self._after_old > 2 * self._after_full + SURGE:  # frozen objects may have become garbage too
                self._collect_all()
        else:
            gc.collect(1)

    def _keeps_growing(self) -> bool:
        size = sys.getallocatedblocks()
        if size > self._height + RISE:
            self._height, self._rises = size, self._rises + 1
        return self._rises >= RISES or size > self._after_old + SURGE

    def _collect_all(self) -> None:
        if self._may_freeze:
            gc.unfreeze()
        gc.collect()
        self._freeze()
        self._after_full = self._after_old

    def _freeze(self) -> None:
        if self._may_freeze:
            gc.freeze()
        self._after_old = self._height = sys.getallocatedblocks()
        self._rises = 0


COLLECTOR = Collector()
