"""Every script, with what it says that it waits for, and the lines at which it stands."""

import gc
import linecache
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from types import FrameType
from typing import Any

from trio.lowlevel import Task

from nodes.core.context import GameContext
from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.inspector.names import SignalNames, brief
from reactor import Activity, Awaited, Gathering, Script, Sleep, introspection, is_frozen

_LIBRARIES = ("trio", "nodes", "reactor", "contextlib", "outcome", "pytest_reactor")
RUNNING = "nothing: it is running"


@dataclass(frozen=True)
class Line:
    """A place in the source at which a script is waiting."""

    file: str
    number: int
    function: str
    frame: FrameType = field(repr=False, compare=False)

    @property
    def place(self) -> str:
        return f"{Path(self.file).name}:{self.number}"

    @property
    def code(self) -> str:
        return linecache.getline(self.file, self.number).strip()


@dataclass(frozen=True)
class Wait:
    """One script at one instant."""

    node: Node | None
    """None for a script of the game's own."""
    name: str
    what: str
    """Such as `Bird.crashed or 1.50 s more`."""
    lines: tuple[Line, ...]
    """The game's own calls, from the script's first down to the one that waits."""
    progress: float | None
    """From 0 to 1, if the wait has a known length."""
    paused: bool
    tasks: "tuple[Wait, ...]"
    """The tasks in its nurseries."""

    @property
    def line(self) -> Line | None:
        return self.lines[-1] if self.lines else None


def waits_of(game: GameContext) -> list[Wait]:
    """One for each script that has started and not ended, in the order in which they started."""
    reader = WaitReader(game)
    return [reader.read(script) for script in game.runtime.loop.scripts]


def describe_scripts(game: GameContext) -> str:
    """`waits_of` as text, node by node."""
    groups: dict[Node | None, list[Wait]] = {}
    for wait in waits_of(game):
        groups.setdefault(wait.node, []).append(wait)
    lines = [f"At game time {game.time:.3f} s:"]
    for node, waits in groups.items():
        lines.append(("the game" if node is None else path_of(node)) + (" (paused)" if waits[0].paused else ""))
        for wait in waits:
            lines += _text(wait, "  ")
    return "\n".join(lines)


def _text(wait: Wait, indent: str) -> Iterator[str]:
    yield f"{indent}{wait.name} {'is running' if wait.what == RUNNING else f'waits for {wait.what}'}"
    for line in wait.lines:
        yield f"{indent}  {line.place}  {line.code}".rstrip()
    for task in wait.tasks:
        yield from _text(task, indent + "  ")


class WaitReader:
    def __init__(self, game: GameContext) -> None:
        self._names = SignalNames(game)

    def read(self, script: Script) -> Wait:
        return self._read(script, script.task, introspection.name_of(script))

    def _read(self, script: Script, task: Task | None, name: str) -> Wait:
        node, is_paused = script.owner if isinstance(script.owner, Node) else None, is_frozen(script.owner)
        if task is None:
            return Wait(node, name, "its first turn", (), None, is_paused, ())
        awaited = introspection.awaited_by(task)
        followers = awaited.followers.values() if isinstance(awaited, Gathering) else ()
        children = (child for nursery in task.child_nurseries for child in nursery.child_tasks)
        named = sorted(((child.name, child) for child in children if child not in followers), key=itemgetter(0))
        tasks = tuple(self._read(script, child, name.rpartition(".")[2]) for name, child in named)
        if getattr(task.coro, "cr_running", False):
            return Wait(node, name, RUNNING, (), None, is_paused, tasks)
        timers, sleep = script.timers_of(task), introspection.sleep_of(task)
        left = timers.pop(0) if sleep is not None and timers else None  # the innermost deadline ends a sleep
        if isinstance(awaited, Sleep) and left is not None:
            what, progress = f"{left:.2f} s more", 1 - left / awaited.seconds if awaited.seconds < math.inf else None
        else:
            what, progress = self._describe(script, awaited)
        what += f", for at most {min(timers):.2f} s more" if timers else ""
        lines = tuple(_line(frame) for frame in _frames(task.coro) if not _is_library(frame))
        return Wait(node, name, what, lines, progress, is_paused, tasks)

    def _describe(self, script: Script, awaited: object) -> tuple[str, float | None]:
        """A phrase for what is awaited, and how far the wait has got."""
        if isinstance(awaited, Gathering):
            return self._describe_gathering(script, awaited)
        if isinstance(awaited, Activity) and 0 < awaited.seconds < math.inf:
            left = awaited.seconds - awaited.elapsed
            return f"{self._names.of_awaited(awaited)} ({left:.2f} s more)", awaited.elapsed / awaited.seconds
        if isinstance(awaited, Awaited):
            return self._names.of_awaited(awaited), None
        return "its cancellation" if isinstance(awaited, Sleep) else str(awaited or "its turn"), None

    def _describe_gathering(self, script: Script, gathering: Gathering) -> tuple[str, float | None]:
        parts = []
        for index, source in enumerate(gathering.sources):
            if index in gathering.values:
                continue
            if index in gathering.followers:
                wait = self._read(script, gathering.followers[index], "")
                parts.append((f"{wait.lines[0].function}()" if wait.lines else wait.what, wait.progress))
            elif isinstance(source, Awaited):
                parts.append(self._describe(script, source))
        known = [progress for _, progress in parts if progress is not None]
        furthest = max if gathering.needed < len(gathering.sources) else min
        return gathering.conjunction.join(name for name, _ in parts) or "its turn", furthest(known, default=None)


def variables_of(line: Line) -> dict[str, str]:
    shown = {name: value for name, value in line.frame.f_locals.items() if name not in ("self", "_")}
    return {name: "<hidden>" if "password" in name.lower() else brief(value) for name, value in shown.items()}


def _frames(coroutine: Any) -> Iterator[FrameType]:
    """A suspended coroutine's traceback. Unlike trio's, it sees through `__await__` and asynchronous generators."""
    while coroutine is not None:
        for prefix, awaited in ("cr", "cr_await"), ("gi", "gi_yieldfrom"), ("ag", "ag_await"):
            if (frame := getattr(coroutine, f"{prefix}_frame", None)) is not None:
                yield frame
                coroutine = getattr(coroutine, awaited)
                break
        else:  # a wrapper written in C shows what it wraps only to the garbage collector
            inner = (
                each for each in gc.get_referents(coroutine) if hasattr(each, "cr_frame") or hasattr(each, "ag_frame")
            )
            coroutine = next(inner, None)


def _is_library(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).partition(".")[0] in _LIBRARIES


def _line(frame: FrameType) -> Line:
    function = frame.f_code.co_qualname.rpartition("<locals>.")[2]
    return Line(frame.f_code.co_filename, frame.f_lineno, function, frame)
