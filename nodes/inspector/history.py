"""The undo stack."""

from collections.abc import Callable
from typing import NamedTuple


class Command(NamedTuple):
    """One step that has been made, such as a whole drag."""

    label: str
    undo: Callable[[], None]
    redo: Callable[[], None]


class History:
    """A command that raises stays where it is on the stack."""

    def __init__(self) -> None:
        self.done: list[Command] = []
        self.undone: list[Command] = []

    def push(self, command: Command) -> None:
        self.done.append(command)
        self.undone.clear()

    def undo(self) -> None:
        if self.done:
            self.done[-1].undo()
            self.undone.append(self.done.pop())

    def redo(self) -> None:
        if self.undone:
            self.undone[-1].redo()
            self.done.append(self.undone.pop())
