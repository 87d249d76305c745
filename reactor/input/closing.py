"""The signal of the player's request to close the game."""

from collections.abc import Generator
from typing import Any

from trio.lowlevel import Task, current_task

from reactor.scripts.awaited import Tap
from reactor.scripts.connection import Connection
from reactor.scripts.listener import Inbox
from reactor.scripts.owner import Owner
from reactor.scripts.script import script_of
from reactor.scripts.signal import Reaches, Signal


class CloseSignal(Signal[None]):
    """A signal with three special rules, which keep a question such as "Save first?" from being lost or asked twice.

    It wakes a script whose node is paused. A script that is still answering one request does not get the next, even
    in `async for`. The scripts and listeners of a disabled node do not count.
    """

    def __init__(self) -> None:
        super().__init__()
        self._name = "close_requested"
        self._gatherers: dict[Tap, Task] = {}
        """The task that is waiting in each `first` or `all_of`."""
        self._answering: dict[Task, None] = {}
        """The tasks that a request has woken, and that have not waited for another since."""

    @property
    def has_listeners(self) -> bool:
        """Whether the game would answer a request, or is answering one."""
        return bool(
            any(_is_enabled(each._owner) for each in self._connections)
            or self._open_inboxes()
            or any(map(_is_active, (*self._waiters, *self._gatherers.values(), *self._answering)))
        )

    def __await__(self) -> Generator[Any, None, None]:
        self._note_waiting(current_task())
        return super().__await__()

    def _tap(self, tap: Tap) -> None:
        super()._tap(tap)
        if not isinstance(tap, Inbox):
            self._gatherers[tap] = current_task()
            self._note_waiting(current_task())

    def _untap(self, tap: Tap) -> None:
        super()._untap(tap)
        self._gatherers.pop(tap, None)

    def _note_waiting(self, task: Task) -> None:
        self._answering.pop(task, None)
        if (script := script_of(task)) is not None:
            script._follow_pause()

    def _announce(self, value: None, reaches: Reaches | None = None) -> list[Connection]:
        woken = list(filter(_is_active, (*self._waiters, *self._gatherers.values())))
        self._answering = dict.fromkeys(filter(_is_active, (*self._answering, *woken)))
        inboxes = self._open_inboxes()  # an `async for` listens while it lasts, so it is not in `_answering`
        woken += [task for inbox in inboxes for task in inbox.changed._waiters]
        busy = [inbox for inbox in inboxes if not inbox.changed._waiters]
        connections = super()._announce(value, _is_enabled)
        for inbox in busy:
            inbox.values.pop()
        for script in filter(None, map(script_of, woken)):
            script._thaw()
        return connections

    def _open_inboxes(self) -> list[Inbox[None]]:
        inboxes = [tap for tap in self._taps if isinstance(tap, Inbox) and tap._reader() is not None]
        return [inbox for inbox in inboxes if _is_enabled(inbox.owner)]


def _is_enabled(owner: Owner | None) -> bool:
    return owner is None or owner._active_


def _is_active(task: Task) -> bool:
    """Whether a task has yet to end, and is not part of a disabled node."""
    script, nursery = script_of(task), task.parent_nursery
    return nursery is not None and task in nursery.child_tasks and (script is None or script.owner._active_)
