"""Keeps the garbage collector's long pauses out of play. docs/performance.md describes the policy.

Python starts a collection when so many objects have been made, wherever that happens. While a run is open, collections
are started here instead, between frames. The heap's size is counted in the allocator's blocks.
"""

import gc
import sys
import threading
import time

YOUNG_FRAMES = 8
"""Frames between collections of new objects. Python's own count would not do: it subtracts the objects that are freed,
so a steady stream of bullets would pile up for one long collection."""
MANY = 50_000
"""Objects that take some milliseconds to collect. Python may collect within a frame that makes so many."""
SAMPLE_FRAMES = 256
RISE, RISES, SURGE = 1_000, 5, 1_000_000
"""A crowd levels off, and garbage does not. So older objects are collected in play only once the heap has reached a
new height by `RISE` blocks in `RISES` samples, or has grown by `SURGE` blocks."""
LARGE_GROWTH = 1.25
"""A full collection is worth its time once the heap has grown by this factor. That is Python's own rule."""
SHARE_OF_TIME = 0.05
"""The most that a series of short runs spends on collecting what the earlier ones have left."""
FROZEN_BY_PYTHON = 1_000
"""More objects than Python 3.12 starts with frozen, and fewer than a program's own `gc.freeze()` leaves."""


class Collector:
    """There is one for the process. Each application enters it, and the last to leave puts Python's settings back."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = self._frames = self._rises = 0
        self._is_active = self._may_freeze = False
        self._leftovers_due: float | None = None  # in the process's CPU time
        self._size_when_full = self._size_when_frozen = self._height = 0

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._thresholds = gc.get_threshold()
                counts_blocks = sys.getallocatedblocks() > 0  # not every allocator does
                self._is_active = gc.isenabled() and self._thresholds[0] > 0 and counts_blocks
                if self._is_active:
                    self._take_over()

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0 and self._is_active:
                self._is_active = False
                gc.set_threshold(*self._thresholds)
                if self._may_freeze:
                    gc.unfreeze()

    def _take_over(self) -> None:
        # Freezing resets Python's counts, so Python itself would never collect what a series of runs leaves.
        if self._leftovers_due is None:
            self._leftovers_due = 0.0
        elif (began := time.process_time()) >= self._leftovers_due:
            gc.collect()
            self._leftovers_due = began + (time.process_time() - began) / SHARE_OF_TIME
        gc.set_threshold(max(MANY, self._thresholds[0]), *self._thresholds[1:])
        self._may_freeze = gc.get_freeze_count() < FROZEN_BY_PYTHON  # `unfreeze` would undo the program's own
        self._frames = 0
        self._size_when_full = self._freeze()

    def between_frames(self, may_pause: bool) -> None:
        """`may_pause` says that the player would not notice a pause, as before the first frame of a scene."""
        self._frames += 1
        if (self._frames % YOUNG_FRAMES and not may_pause) or not (self._is_active and gc.isenabled()):
            return
        if may_pause and sys.getallocatedblocks() > LARGE_GROWTH * self._size_when_full:
            self._collect_all()
        elif may_pause or (self._frames % SAMPLE_FRAMES == 0 and self._keeps_growing()):
            self._collect_unfrozen()
        else:
            gc.collect(1)

    def _keeps_growing(self) -> bool:
        size = sys.getallocatedblocks()
        if size > self._height + RISE:
            self._height, self._rises = size, self._rises + 1
        return self._rises >= RISES or size > self._size_when_frozen + SURGE

    def _collect_unfrozen(self) -> None:
        # A game that is known to make garbage has it collected at the next rise, so that each pause is short.
        self._rises = RISES - 1 if gc.collect() > RISE else 0
        self._height = sys.getallocatedblocks()
        if self._height > 2 * self._size_when_full + SURGE:  # frozen objects may have become garbage too
            self._collect_all()
        elif self._height > self._size_when_frozen + MANY:
            self._freeze()

    def _collect_all(self) -> None:
        if self._may_freeze:
            gc.unfreeze()
        gc.collect()
        self._size_when_full = self._freeze()

    def _freeze(self) -> int:
        """Leave all present objects out of later collections, and return the heap's size."""
        if self._may_freeze:
            gc.freeze()
        self._size_when_frozen = self._height = sys.getallocatedblocks()
        self._rises = 0
        return self._height


COLLECTOR = Collector()
