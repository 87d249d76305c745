"""Where the time of each frame went."""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

import trio
from trio.lowlevel import Task

from reactor import Script, introspection, script_of

KEPT_FRAMES = 180
PARTS = ("Physics", "Scripts", "Listeners", "Drawing", "The rest", "The inspector")
PHYSICS, SCRIPTS, LISTENERS, DRAWING, ENGINE, INSPECTOR = PARTS
FrameTimes = dict[tuple[str, str], float]
"""Seconds, by part and by the name of a script or a system."""


class Profiler(trio.abc.Instrument):
    """Measures wall time. Waiting for the screen, and time spent paused, are in no part."""

    def __init__(self) -> None:
        self.frames: deque[FrameTimes] = deque(maxlen=KEPT_FRAMES)
        self.woken: list[Script] = []
        """The scripts that have run since the last event."""
        self.last_ran: dict[Script, float] = {}
        """When each script last ran, on the wall clock."""
        self._times: FrameTimes = defaultdict(float)
        self._began = self._step_began = 0.0

    def add(self, part: str, name: str, seconds: float) -> None:
        self._times[part, name] += seconds

    def begin_frame(self) -> None:
        self._times, self._began = defaultdict(float), perf_counter()

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """Leave a pause in the middle of a frame out of that frame's times."""
        times, elapsed = self._times.copy(), perf_counter() - self._began
        yield
        self._times, self._began = times, perf_counter() - elapsed

    def end_frame(self) -> None:
        times = self._times
        times[ENGINE, ""] = max(0.0, perf_counter() - self._began - sum(times.values()))
        self.frames.append(dict(times))
        if len(self.last_ran) > 1_000:
            self.last_ran = {script: at for script, at in self.last_ran.items() if not script.done}

    def before_task_step(self, task: Task) -> None:
        self._step_began = perf_counter()

    def after_task_step(self, task: Task) -> None:
        if (script := script_of(task)) is not None:
            now = self.last_ran[script] = perf_counter()
            self._times[SCRIPTS, introspection.name_of(script)] += now - self._step_began
            self.woken.append(script)
