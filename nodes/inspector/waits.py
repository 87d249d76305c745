"""Every script, with the line on which it waits and what for. It is read from the suspended coroutines."""

import gc
import linecache
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

from trio.lowlevel import Task

from nodes.core.node import Node
from nodes.core.paths import path_of
from nodes.core.scene import Scene
from nodes.inspector.names import Names, brief
from reactor import Activity, Script, is_frozen

if TYPE_CHECKING:
    from nodes.core.context import GameContext

_LIBRARIES = ("trio", "nodes", "reactor", "contextlib", "outcome", "pytest_reactor")
_TRIOS = {
    "MemoryReceiveChannel.receive": "a value from a channel",
    "MemorySendChannel.send": "room in a channel",
    "Event.wait": "a trio.Event",
    "_LockImpl.acquire": "a lock",
    "Semaphore.acquire": "a semaphore",
    "Condition.wait": "a condition",
    "NurseryManager.__aexit__": "its tasks to end",
    "Nursery.start": "a task to start",
    "Runtime.compute": "a computation",
    "to_thread_run_sync": "a thread",
    "sleep_forever": "its cancellation",
    "checkpoint": "its turn",
}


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
    """Those in its nurseries."""

    @property
    def line(self) -> Line | None:
        return self.lines[-1] if self.lines else None


def waits_of(game: "GameContext") -> list[Wait]:
    """One for each script that has started and not ended, in the order in which they started."""
    reader = Reader(game)
    return [reader.read(script) for script in game.runtime.loop.scripts]


def describe_scripts(game: "GameContext") -> str:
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


RUNNING = "nothing: it is running"


class Reader:
    def __init__(self, game: "GameContext") -> None:
        self.names = Names(game)
        self._loop = game.runtime.loop

    def read(self, script: Script) -> Wait:
        return self._read(script, script.task, script._name)

    def _read(self, script: Script, task: Task | None, name: str) -> Wait:
        node = script.owner if isinstance(script.owner, Node) else None
        if task is None:
            return Wait(node, name, "its first turn", (), None, is_frozen(script.owner), ())
        frames = list(_frames(task.coro))
        own = [index for index, frame in enumerate(frames) if not _is_library(frame)]
        lines = tuple(_line(frames[index]) for index in own)
        what, progress = self._what(script, task, frames[own[-1] + 1 if own else 0 :])
        if getattr(task.coro, "cr_running", False):
            what, progress, lines = RUNNING, None, ()
        children = [child for child in _children(task) if not _is_of_a_gathering(child)]
        tasks = tuple(self._read(script, child, child.name.rpartition(".")[2]) for child in children)
        return Wait(node, name, what, lines, progress, is_frozen(script.owner), tasks)

    def _what(self, script: Script, task: Task, frames: list[FrameType]) -> tuple[str, float | None]:
        """`frames` are those below the last of the game's own."""
        left = script.timers_of(task)
        what, progress = "its turn", None
        for frame in frames:
            function, local = frame.f_code.co_qualname, frame.f_locals
            if function in ("sleep", "sleep_until") and left:
                seconds, whole = left.pop(0), local.get("seconds", math.inf)
                what, progress = f"{seconds:.2f} s more", 1 - seconds / whole if 0 < whole < math.inf else None
            elif function == "_Gathering.wait":
                what, progress = self._gathering(script, task, local["self"])
            elif function == "Listener.__anext__":
                what = f"each {self.names.of_awaited(local['self']._inbox.source)}".replace(
                    "each a ", "each value of a "
                )
            elif function == "GameContext.play" and isinstance(local["scene"], Scene):
                what = f"the scene {local['scene'].name} to finish"
            elif function == "Dialog.show":
                what = "the player to answer a dialog"
            elif function == "Actions.next_control":
                what = "the player to press a control"
            elif function.endswith(".__await__") and hasattr(local.get("self"), "_label"):
                what, progress = self._source(local["self"])
            elif function in _TRIOS:
                what = _TRIOS[function]
                del left[: function == "Runtime.compute"]
            else:
                continue
            break
        return what + (f", for at most {min(left):.2f} s more" if left else ""), progress

    def _source(self, source: Any) -> tuple[str, float | None]:
        name = self.names.of_awaited(source)
        if isinstance(source, Activity) and 0 < source.seconds < math.inf:
            return f"{name} ({source.seconds - source.elapsed:.2f} s more)", source.elapsed / source.seconds
        return name, None

    def _gathering(self, script: Script, task: Task, gathering: Any) -> tuple[str, float | None]:
        followers = {
            frame.f_locals["self"]._index: child
            for child in _children(task)
            for frame in _frames(child.coro)
            if frame.f_code.co_qualname == "_Entry.follow" and frame.f_locals["self"]._gathering is gathering
        }
        parts = []
        for index, source in enumerate(gathering.sources):
            if index in gathering.values:
                continue
            if index in followers:
                wait = self._read(script, followers[index], "")
                parts.append((f"{wait.lines[0].function}()" if wait.lines else wait.what, wait.progress))
            else:
                parts.append(self._source(source) if hasattr(source, "_label") else ("", None))
        known = [progress for _, progress in parts if progress is not None]
        is_first = gathering.needed < len(gathering.sources)
        what = (" or " if is_first else " and ").join(name for name, _ in parts if name)
        return what or "its turn", (max if is_first else min)(known, default=None)


def variables_of(line: Line) -> dict[str, str]:
    shown = {name: value for name, value in line.frame.f_locals.items() if name not in ("self", "_")}
    return {name: "<hidden>" if "password" in name.lower() else brief(value) for name, value in shown.items()}


def _frames(coroutine: Any) -> Iterator[FrameType]:
    """Unlike trio's own walk, it sees through `__await__` methods and asynchronous generators."""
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


def _children(task: Task) -> list[Task]:
    tasks = [child for nursery in task.child_nurseries for child in nursery.child_tasks]
    return sorted(tasks, key=lambda child: child.name)


def _is_of_a_gathering(task: Task) -> bool:
    return task.name.endswith("_Entry.follow")
