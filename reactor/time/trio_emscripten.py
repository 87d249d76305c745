"""Lets trio be imported in WebAssembly, which has no sockets to poll and no threads to be woken by.

trio has no hook for a new system, and refuses an unknown one as it is imported. So two of its private modules get
stand-ins first. This is apart from `trio_internals.py` only because that imports trio.
"""

import select
import sys
import time
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any


class _NoInputOrOutput:
    """Stands in for trio's I/O manager."""

    def get_events(self, timeout: float) -> list[object]:
        if timeout > 0:
            time.sleep(timeout)
        return []

    def process_events(self, events: list[object]) -> None:
        pass

    def force_wakeup(self) -> None:
        pass

    def statistics(self) -> None:
        pass

    def close(self) -> None:
        pass


class _Wakeup:
    """Stands in for the pair of sockets by which `run_sync_soon` wakes trio. All callers are in trio's own thread."""

    _wake: Callable[[], None] | None = None

    def wakeup_thread_and_signal_safe(self) -> None:
        wake, self._wake = self._wake, None
        if wake is not None:
            wake()

    async def wait_woken(self) -> None:
        from trio import lowlevel

        def abort(_: object) -> lowlevel.Abort:
            self._wake = None
            return lowlevel.Abort.SUCCEEDED

        task = lowlevel.current_task()
        self._wake = lambda: task._runner.reschedule(task)
        await lowlevel.wait_task_rescheduled(abort)

    def wakeup_on_signals(self) -> None:
        pass

    def close(self) -> None:
        pass


def _import_trio() -> None:
    stand_ins: dict[str, dict[str, Any]] = {
        "_io_kqueue": {"KqueueIOManager": _NoInputOrOutput, "EventResult": list, "_KqueueStatistics": object},
        "_wakeup_socketpair": {"WakeupSocketpair": _Wakeup},
    }
    for name, members in stand_ins.items():
        module = sys.modules[f"trio._core.{name}"] = ModuleType(f"trio._core.{name}")
        vars(module).update(members)
    vars(select)["kqueue"] = None  # by which trio chooses `_io_kqueue`
    try:
        import_module("trio")
    finally:
        del vars(select)["kqueue"]


if sys.platform == "emscripten":
    _import_trio()
