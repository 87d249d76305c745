"""Every use of trio's private parts. `tests/reactor/test_trio_internals.py` fails when they change.

trio's public API cannot fix the order of tasks, hold a task back, say when timers fire within an instant, or let
several runs take turns in one thread.
"""

import ctypes
import heapq
import itertools
import math
import random
import sys
import threading
import types
from collections.abc import Awaitable, Callable, Generator
from contextlib import nullcontext
from typing import Any, NamedTuple, NoReturn, Self, TypeVar, cast

import outcome
import trio
from trio._core import _run
from trio.lowlevel import Task

T = TypeVar("T")

_core: Any = _run
DTLS_MODULE = trio._dtls.__name__
"""Where trio imports OpenSSL, which a packer has to know."""
ROUNDS_TO_A_POLL = 8
"""Sockets and threads are looked at in the first of trio's rounds in a frame, and then once in so many."""


@types.coroutine
def next_round() -> Generator[object, object, None]:
    """Let the other tasks run, as `cancel_shielded_checkpoint` does, for a task that nothing cancels or interrupts."""
    yield _core.CancelShieldedCheckpoint


run_context: Any = _run.GLOBAL_RUN_CONTEXT
"""Its `task` is `trio.lowlevel.current_task()`, without the call."""
Suspension: Callable[[Callable[[object], trio.lowlevel.Abort]], object] = _core.WaitTaskRescheduled
"""What `wait_task_rescheduled(abort)` yields. A wait that yields it itself saves two frames, and gets an outcome."""
WOKEN = outcome.Value(None)
"""The outcome that `wake` sends. Tasks share it, so it is compared and never unwrapped."""


def wake(task: Task) -> None:
    """`trio.lowlevel.reschedule` in a fifth of the time, for a task that has yielded a `Suspension`."""
    task._next_send_fn, task._next_send = task.coro.send, WOKEN
    task._abort_func = task.custom_sleep_data = None
    task._runner.runq.append(task)


class Timers:
    """The deadlines of the cancel scopes that run on one clock. `changed` is called when one comes or goes."""

    _tickets = itertools.count()

    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._heap: list[tuple[float, int]] = []
        self._scopes: dict[int, trio.CancelScope] = {}

    def add(self, deadline: float, scope: trio.CancelScope) -> int:
        self._scopes[ticket := next(self._tickets)] = scope
        heapq.heappush(self._heap, (deadline, ticket))
        self._changed()
        return ticket

    def remove(self, ticket: int) -> None:
        del self._scopes[ticket]
        if len(self._heap) > 2 * len(self._scopes) + 64:
            self._heap = sorted(entry for entry in self._heap if entry[1] in self._scopes)
        self._changed()

    def next_deadline(self) -> float:
        heap = self._heap
        while heap and heap[0][1] not in self._scopes:
            heapq.heappop(heap)
        return heap[0][0] if heap else math.inf

    def expire(self, until: float) -> None:
        while self.next_deadline() <= until:
            self._scopes[self._heap[0][1]]._cancel(_DEADLINE)  # which removes it


_DEADLINE = _run.CancelReason(source="deadline")


class _GatedDeadlines:
    """Stands in for trio's heap of deadlines. It passes each on to a clock, so that only the game's loop fires them."""

    def __init__(self, timers_of: Callable[[Task], Timers]) -> None:
        self._timers_of = timers_of
        self._places: dict[trio.CancelScope, tuple[Timers, int]] = {}

    def add(self, deadline: float, scope: trio.CancelScope) -> None:
        """Also note the scope's length on the task that is entering it, in case that is about to sleep."""
        tasks: Any = scope._cancel_status._tasks or tasks_under(scope)  # type: ignore[union-attr]
        for task in tasks:
            if task._abort_func is None:
                task.custom_sleep_data = deadline - task._runner.clock.current_time()
        self.put(deadline, scope, self._timers_of(task if tasks else trio.lowlevel.current_task()))

    def put(self, deadline: float, scope: trio.CancelScope, timers: Timers) -> None:
        self._places[scope] = timers, timers.add(deadline, scope)

    def remove(self, deadline: float, scope: trio.CancelScope) -> None:
        timers, ticket = self._places.pop(scope)
        timers.remove(ticket)

    def next_deadline(self) -> float:
        return math.inf

    def expire(self, now: float) -> bool:
        return False


class _BatchOrder(random.Random):
    """Stands in for the random generator with which trio shuffles each batch of tasks, in all threads."""

    def __init__(self) -> None:
        super().__init__()
        self.schedulers: dict[_run.Runner, Scheduler] = {}
        self._lock = threading.Lock()
        self._replaced: tuple[object, bool] = (None, False)

    def shuffle(self, batch: Any) -> None:
        # trio has sorted the batch by creation, and takes tasks from its end.
        if batch and (scheduler := self.schedulers.get(batch[0]._runner)):
            scheduler.arrange(batch)
        batch.reverse()

    def install(self, runner: _run.Runner, scheduler: "Scheduler") -> None:
        with self._lock:
            if not self.schedulers:
                self._replaced = _core._r, _core._ALLOW_DETERMINISTIC_SCHEDULING
                _core._r, _core._ALLOW_DETERMINISTIC_SCHEDULING = self, True
            self.schedulers[runner] = scheduler

    def uninstall(self, runner: _run.Runner) -> None:
        with self._lock:
            del self.schedulers[runner]
            if not self.schedulers:
                _core._r, _core._ALLOW_DETERMINISTIC_SCHEDULING = self._replaced


_ORDER = _BatchOrder()


class Scheduler(trio.abc.Instrument):
    """While entered, tasks run in creation order, and the task that entered it (the driver) runs after them.

    So when the driver finds `runnable` empty, every other task is waiting.
    """

    def __init__(self, hold: Callable[[Task], bool], timers_of: Callable[[Task], Timers]) -> None:
        """`hold(task)` returns true if it takes a task that is due to run, to `release` later."""
        self.holding = False
        """Whether any script is paused, so that `hold` has to be asked."""
        self._hold = hold
        self._driver = trio.lowlevel.current_task()
        self._runner = self._driver._runner
        self._deadlines = _GatedDeadlines(timers_of)
        self._batch: list[Task] = []
        self.runnable = self._runner.runq

    def __enter__(self) -> Self:
        self._trio_deadlines, self._runner.deadlines = self._runner.deadlines, cast(Any, self._deadlines)
        _ORDER.install(self._runner, self)
        return self

    def __exit__(self, *_: object) -> None:
        _ORDER.uninstall(self._runner)
        self._runner.deadlines = self._trio_deadlines

    def arrange(self, batch: list[Task]) -> None:
        self._batch = batch
        if self.holding:
            self._sift_batch()
        if len(batch) > 1 and self._driver in batch:
            batch.remove(self._driver)
            batch.append(self._driver)

    def hold_rest_of_batch(self, scope: trio.CancelScope) -> None:
        """If a task under `scope` is still to run in this batch, offer it to `hold` once the running one yields."""
        others_wait = bool(self._batch) and self._batch[-1] is not self._driver
        if others_wait and (scope._cancel_status is None or _woken(scope)):  # the first has yet to enter its scope
            trio.lowlevel.add_instrument(self)

    def set_deadline(self, scope: trio.CancelScope, deadline: float, timers: Timers) -> None:
        """Give a deadline back to a scope that `stop_deadlines` took it from, unless it has been given another."""
        if scope._deadline == math.inf:
            scope._deadline = deadline
            if scope._cancel_status is not None and not scope._cancel_called:
                scope._registered_deadline = deadline
                self._deadlines.put(deadline, scope, timers)

    def stop_deadlines(self, scope: trio.CancelScope) -> dict[trio.CancelScope, float]:
        """Take away the deadlines in and under `scope`, and return them."""
        taken = {}
        for status in _statuses(scope):
            if (deadline := (inner := status._scope)._registered_deadline) != math.inf:
                taken[inner] = deadline
                self._deadlines.remove(deadline, inner)
                inner._deadline = inner._registered_deadline = math.inf
        return taken

    def after_task_step(self, task: Task) -> None:
        trio.lowlevel.remove_instrument(self)
        self._sift_batch()

    def _sift_batch(self) -> None:
        self._batch[:] = [task for task in self._batch if not self._hold(task)]

    def release(self, tasks: list[Task]) -> None:
        self.runnable.extend(tasks)


class TrioStepper:
    """`trio.run`, turned inside out: `resume` runs it until its main task awaits `suspend`.

    trio keeps its present run in variables of the thread. They are set only while this is entered, so between two
    calls the thread is free for other runs. Entering it round a series of calls saves that work.
    """

    def __init__(self, main: Callable[[], Awaitable[None]], clock: trio.abc.Clock) -> None:
        self.is_done = False
        self._is_entered = False
        self._is_suspended = True
        self._timeout: float | None = None
        self._outer_hooks = sys.get_asyncgen_hooks()
        self._runner = _run.setup_runner(clock, (), False, True)
        self._runner.ki_manager.close()  # Ctrl-C is for the host to handle
        self._rounds: Any = _run.unrolled_run(self._runner, main, (), host_uses_signal_set_wakeup_fd=True)
        self._hooks = [*sys.get_asyncgen_hooks()]  # the garbage collector cannot see into the tuple that Python gives
        self._outer_library = _core.sniffio_library.name
        self.__exit__()

    def __enter__(self) -> None:
        if trio.lowlevel.in_trio_run():
            raise RuntimeError("a run is advanced from a plain function, and not from within a game or trio")
        if self._is_entered:
            raise RuntimeError("a running game cannot be stepped or changed from another thread")
        self._is_entered, _run.GLOBAL_RUN_CONTEXT.runner = True, self._runner
        self._outer_library, _core.sniffio_library.name = _core.sniffio_library.name, "trio"
        self._outer_hooks = sys.get_asyncgen_hooks()
        sys.set_asyncgen_hooks(*self._hooks)

    def __exit__(self, *_: object) -> None:
        self._is_entered, _core.sniffio_library.name = False, self._outer_library
        _run.GLOBAL_RUN_CONTEXT.__dict__.clear()
        sys.set_asyncgen_hooks(*self._outer_hooks)

    def suspend(self) -> Awaitable[None]:
        self._is_suspended = True
        return next_round()

    def resume(self) -> None:
        """If the main task ends with an exception, it is raised here."""
        if not (self._is_entered and self._is_suspended):
            with self:
                self.resume()
            return
        self._is_suspended, rounds = False, 0
        events: Any = None
        try:
            while not self._is_suspended:
                if self._timeout is not None:
                    # Asking the system costs as much as a short round, so most rounds get an empty answer.
                    asks = events is None or self._timeout > 0 or rounds % ROUNDS_TO_A_POLL == 0
                    events = self._runner.io_manager.get_events(self._timeout) if asks else type(events)()
                self._timeout, rounds = self._rounds.send(events), rounds + 1
        except StopIteration:
            self.is_done = True
        except trio.TrioInternalError:
            self.is_done = True
            raise
        finally:
            self._is_suspended = True
        if self.is_done and self._runner.main_task_outcome is not None:
            self._runner.main_task_outcome.unwrap()

    def call(self, function: Callable[[], T]) -> T:
        """Call `function` as if the suspended main task did."""
        with self:
            task = _core.GLOBAL_RUN_CONTEXT.task = self._runner.main_task
            assert task is not None
            self._is_suspended = False
            try:
                return task.context.run(function)
            finally:
                self._is_suspended = True


def _statuses(scope: trio.CancelScope) -> list[_run.CancelStatus]:
    statuses = [scope._cancel_status] if scope._cancel_status else []
    for status in statuses:
        statuses += status._children
    return statuses


def scopes_round(task: Task) -> list[trio.CancelScope]:
    """The cancel scopes that a task has entered itself, from the innermost outwards."""
    nursery = task.parent_nursery
    scopes, status, end = [], task._cancel_status, None if nursery is None else nursery._cancel_status
    while status is not end and status is not None:
        scopes.append(status._scope)
        status = status._parent  # type: ignore[assignment]
    return scopes


class Sleep(NamedTuple):
    """A wait that only a cancel scope ends: `trio.sleep`, `sleep_until` or `sleep_forever`."""

    seconds: float
    """Its whole length, or infinity if that is not known."""


# By the function of trio's that made the callback with which a waiting task is cancelled.
_TRIOS_WAITS = {
    "MemoryReceiveChannel.receive": "a value from a channel",
    "MemorySendChannel.send": "room in a channel",
    "Event.wait": "a trio.Event",
    "ParkingLot.park": "a lock, a semaphore or a condition",
    "Nursery._nested_child_finished": "its tasks to end",
    "to_thread_run_sync": "a thread",
}


def parked_in(task: Task) -> Sleep | str | None:
    """The wait of trio's own in which a task is suspended, or None if the task is running or due to run."""
    if task._abort_func is None:
        return None
    function = getattr(task._abort_func, "__qualname__", "").partition(".<locals>")[0]
    if function == "sleep_forever":
        return Sleep(task.custom_sleep_data or math.inf)
    return _TRIOS_WAITS.get(function, "input or output")


def _woken(scope: trio.CancelScope) -> list[Task]:
    return [task for status in _statuses(scope) for task in status._tasks if task._next_send_fn is not None]


def tasks_under(scope: trio.CancelScope) -> list[Task]:
    return sorted((task for status in _statuses(scope) for task in status._tasks), key=lambda task: task._counter)


# Calls into trio that can be abandoned after they have succeeded, and those that first have to give something back.
_ABANDONED = {
    "wait_task_rescheduled",
    "Event.wait",
    "MemorySendChannel.send",
    "MemoryReceiveChannel.receive",
    "ReceiveChannel.__anext__",
}
_RELEASED = {"AsyncContextManagerMixin.__aenter__", "_LockImpl.acquire", "Semaphore.acquire"}


_EXPLICIT = _run.CancelReason(source="explicit")


def cancel_at_once(scope: trio.CancelScope) -> None:
    """Cancel `scope`, also for tasks that were already woken, which trio would let run to their next `await`."""
    woken = _woken(scope)
    scope._cancel(_EXPLICIT)  # `cancel` would also work out a description of the calling task
    for task in woken:
        if task._cancel_status.effectively_cancelled:
            _wake_cancelled(task)


def _wake_cancelled(task: Task) -> None:
    frames = (frame for frame, _ in task.iter_await_frames())
    call = next((frame for frame in frames if frame.f_globals.get("__name__", "").startswith("trio.")), None)
    # trio cannot see through an `__await__` method. Those of this package can be abandoned.
    name = "wait_task_rescheduled" if call is None else call.f_code.co_qualname
    if task._next_send is None or name not in _ABANDONED | _RELEASED:  # the first is a task that has yet to start
        return
    if isinstance(task._next_send, outcome.Error) and isinstance(task._next_send.error, trio.Cancelled):
        return
    acquired = call.f_locals["self"] if call and name in _RELEASED else None
    if isinstance(task._next_send, outcome.Error):
        acquired = None
    elif isinstance(acquired, trio.CapacityLimiter):  # its own clean-up fails once it has lent a token
        return

    def send(_: object) -> object:
        if acquired is not None:
            acquired.release()
        return task.coro.send(outcome.Error(trio.Cancelled._create(source="explicit")))

    task._next_send_fn = send


def abandon(task: Task) -> None:
    """End a task that refuses to be cancelled, without running any more of its code."""

    def end(_: object) -> NoReturn:
        raise StopIteration

    if task._next_send_fn is None:
        trio.lowlevel.reschedule(task)
    task._next_send_fn = end
    task._child_nurseries.clear()
    # Collecting the coroutine would throw GeneratorExit into it, which it would catch, for ever.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(task.coro))


def unlock_sending(endpoint: trio.DTLSEndpoint) -> None:
    """For a socket that never waits. The lock lets one datagram through in each round of the scheduler."""
    endpoint._send_lock = nullcontext()  # type: ignore[assignment]
