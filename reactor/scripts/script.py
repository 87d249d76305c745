"""Scripts: coroutines that pause and end with their owner."""

import functools
import inspect
import math
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from types import FrameType, FunctionType
from typing import TYPE_CHECKING, Any, TypeVar, cast

import trio
from trio.lowlevel import Task

from reactor.scripts.owner import Belonging, Owner, acting, blame
from reactor.time import trio_internals

if TYPE_CHECKING:
    from reactor.scripts.listener import Inbox
    from reactor.time.clock import Clock

Method = TypeVar("Method", bound=Callable[[Any], Awaitable[object]])

_MARK = "__reactor_script__"
running: "ContextVar[Script | None]" = ContextVar("running", default=None)
"""The script that a task is part of. The tasks of its nurseries inherit it."""


def script(method: Method) -> Method:
    """Mark an `async def` method to start when its node enters a running scene."""
    setattr(method, _MARK, True)
    if not inspect.iscoroutinefunction(cast(object, method)):
        raise TypeError(f"@script needs an `async def` method, and {_name(method)} is not one")
    return method


def script_names(cls: type) -> tuple[str, ...]:
    """A class's scripts as they are written, those of its bases first. An `async def` override stays a script."""
    marked = [
        name
        for base in reversed(cls.__mro__)
        for name, value in vars(base).items()
        if type(value) is FunctionType and hasattr(value, _MARK)
    ]
    return tuple(name for name in dict.fromkeys(marked) if inspect.iscoroutinefunction(getattr(cls, name)))


def _name(function: object) -> str:
    while isinstance(function, functools.partial):
        function = function.func
    return str(getattr(function, "__qualname__", function)).rpartition("<locals>.")[2]


def script_of(task: Task) -> "Script | None":
    return task.context.get(running)


def script_running_in(frame: FrameType) -> "Script | None":
    """The script of which this is the outermost frame, if it is one."""
    return cast(Script, frame.f_locals["self"]) if frame.f_code is Script._run.__code__ else None


class Script(Belonging):
    """One running coroutine, as `spawn` returns it."""

    __slots__ = (
        "_args",
        "_function",
        "_held",
        "_name",
        "_started",
        "_timers",
        "done",
        "inboxes",
        "owner",
        "scope",
        "task",
    )

    def __init__(
        self, owner: Owner, function: Callable[..., Awaitable[object]], *args: object, name: object = None
    ) -> None:
        if inspect.iscoroutine(function):
            function.close()
            raise TypeError(f"spawn takes a function and its arguments: spawn({function.__name__}, ...), with no call")
        self.owner = owner
        self.scope = trio.CancelScope()
        self.done = owner._ending_
        """Whether it has returned or been cancelled, and its `finally` blocks have run."""
        self.task: Task | None = None
        self.inboxes: list[Inbox[Any]] = []
        self._function = function
        self._args = args
        self._name = _name(name or function)
        self._started = False
        self._held: list[Task] | None = None  # a list while it is frozen
        self._timers: dict[trio.CancelScope, float] = {}  # while it is frozen, the seconds left of each
        if not self.done:
            owner._belongings_[self] = None
            if not owner._frozen_:
                self._thaw()

    def cancel(self) -> None:
        """End it: it gets past no further `await`, and its `finally` blocks run."""
        if self.done:
            return
        if self._started:
            if self._held is not None:
                self._thaw()
            trio_internals.cancel_at_once(self.scope)
        else:
            self.done = True
        self.owner._belongings_.pop(self, None)

    def describe(self) -> str:
        return f"script {self._name} of {self.owner._describe_()}"

    def hold(self, task: Task) -> bool:
        """Keep back one of its tasks if it is frozen."""
        if self._held is None:
            return False
        self._held.append(task)
        return True

    def timers_of(self, task: Task) -> list[float]:
        """The seconds that are left of each deadline round one of its tasks, the innermost first."""
        now = self.owner._running_clock_.now
        left = (self._timers.get(scope, scope.deadline - now) for scope in trio_internals.scopes_round(task))
        return [max(0.0, seconds) for seconds in left if seconds < math.inf]

    def freeze_timers(self) -> None:
        clock = self.owner._running_clock_
        for scope, deadline in clock.loop.scheduler.stop_deadlines(self.scope).items():
            self._timers[scope] = deadline - clock.now

    def _change_clock(self, old: "Clock") -> None:
        clock = self.owner._running_clock_
        scheduler, shift = clock.loop.scheduler, clock.now - old.now
        for scope, deadline in scheduler.stop_deadlines(self.scope).items():
            scheduler.set_deadline(scope, deadline + shift, clock.timers)

    def _freeze(self) -> None:
        if self._started and self._held is None:
            self._held = []
            self.owner._running_loop_.loop.froze(self)

    def _thaw(self) -> None:
        clock = self.owner._running_clock_
        loop = clock.loop
        if not self._started:
            if loop.stopped:
                self.cancel()
                return
            if not trio.lowlevel.in_trio_run():
                loop.enter(self._thaw)
                return
            self._started = True
            loop.scripts[self] = None
            token = running.set(self)  # the task copies this context, and must not pass for its spawner
            loop.nursery.start_soon(self._run, name=self._name)
            running.reset(token)
        elif self._held is not None:
            loop.thawed(self)
            loop.scheduler.release(self._held)
            self._held = None
            for scope, remainder in self._timers.items():
                loop.scheduler.set_deadline(scope, clock.now + remainder, clock.timers)
            self._timers.clear()

    def _follow_pause(self) -> None:
        """Freeze it again, if it was thawed while its owner stayed paused."""
        if self.owner._frozen_ and not self.scope.cancel_called:
            self._freeze()

    def _cut(self) -> None:
        self.cancel()

    async def _run(self) -> None:
        acting.set(self.owner)
        self.task = trio.lowlevel.current_task()
        loop = self.owner._running_loop_.loop
        try:
            with self.scope:
                if not self.scope.cancel_called:
                    await self._call()
        except BaseException as error:
            loop.fail(blame(error, self.describe(), loop.now))
        finally:
            if self._held is not None:
                self._thaw()
            self.done, self.task = True, None
            del loop.scripts[self]
            self.owner._belongings_.pop(self, None)
            for inbox in tuple(self.inboxes):
                inbox.unsubscribe()

    def _call(self) -> Awaitable[object]:
        coroutine = self._function(*self._args)
        if not inspect.isawaitable(coroutine):
            raise TypeError(f"a script has to be an `async def` function, and {self._name} is not one")
        return coroutine
