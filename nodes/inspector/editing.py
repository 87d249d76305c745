"""What the panels and the handles need of whatever they edit: a running game, or a scene file."""

import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nodes.core.construction import Unsavable
from nodes.core.context import GameContext
from nodes.core.node import Node
from nodes.inspector.history import History
from nodes.scene_files.coercion import fitted
from nodes.scene_files.decoding import Resolver, decoded
from nodes.scene_files.encoding import ValueEncoder
from nodes.scene_files.property_table import AnyProperty
from reactor.cli.target import ENGINE_PACKAGES


class EditingState(ABC):
    """A change shows at once. All the changes up to the next `finish_edit` are one command."""

    game: GameContext

    def __init__(self) -> None:
        self.history = History()
        self.selection: list[Node] = []
        self.hovered: Node | None = None
        """The node that the mouse is over in a panel, in this frame."""
        self.wants_reveal = self.snaps = False
        self.grid = 16.0
        self.message, self.is_error = "", False

    @property
    def selected(self) -> Node | None:
        """The last node of the selection, which has the handles and the panel."""
        return self.selection[-1] if self.selection else None

    def select(self, *nodes: Node | None, reveal: bool = True, toggle: bool = False) -> None:
        chosen = [node for node in nodes if node is not None]
        if toggle:
            old = self.selection
            chosen = [node for node in (*old, *chosen) if (node in old) != (node in chosen)]
        self.selection, self.wants_reveal = chosen, reveal

    def say(self, message: str, *, is_error: bool = False) -> None:
        self.message, self.is_error = message[:600].encode(errors="replace").decode(), is_error

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show an error and go on. A game's own constructors and setters may raise anything."""
        try:
            yield
        except Exception as error:
            self.say(_described(error), is_error=True)

    def change(self, node: Node, each: AnyProperty, value: Any, *, keep: bool = True, written: Any = None) -> None:
        """Edit a property, or say why not. Without `keep` it is not for the file. `written` is its spelling there."""
        with self.reporting():
            self.say("")
            try:
                self._change(node, each, value, keep, written)
            except Unsavable as error:
                raise ValueError(f"It cannot be saved: {each.name} {error}") from None

    def change_as_written(self, node: Node, each: AnyProperty, written: Any) -> None:
        with self.reporting():
            written = _tidy(written)
            self.change(node, each, self.decoded(node, each, written), written=written)

    def undo(self) -> None:
        self.finish_edit()
        with self.reporting():
            self.say("")
            self.history.undo()

    def redo(self) -> None:
        self.finish_edit()
        with self.reporting():
            self.say("")
            self.history.redo()

    def value(self, node: Node, each: AnyProperty) -> Any:
        return each.value_to_save(node)

    def written(self, node: Node, each: AnyProperty) -> Any:
        """The value as a file holds it."""
        return ValueEncoder(self.reference_to).encoded(self.value(node, each), each.given_type)

    def decoded(self, node: Node, each: AnyProperty, written: Any) -> Any:
        return fitted(decoded(written, Resolver(lambda path: self.find(node, path), _nothing_shared)), each.given_type)

    @property
    def lock(self) -> str:
        """The reason why nothing can be edited, or an empty text."""
        return ""

    @property
    @abstractmethod
    def roots(self) -> Sequence[Node]: ...

    @property
    @abstractmethod
    def version(self) -> object:
        """It changes when the tree has to be listed again at once."""

    @abstractmethod
    def key_of(self, node: Node) -> Hashable:
        """What stays the same about a node from one edit to the next."""

    @abstractmethod
    def starts_open(self, node: Node) -> bool:
        """Whether the tree lists the node's children at first."""

    @abstractmethod
    def reference_to(self, node: Node) -> str:
        """The path that `find` takes."""

    @abstractmethod
    def find(self, asker: Node, path: str) -> Node: ...

    @abstractmethod
    def is_edited(self, node: Node, name: str) -> bool: ...

    @abstractmethod
    def finish_edit(self) -> None: ...

    @abstractmethod
    def _change(self, node: Node, each: AnyProperty, value: Any, keep: bool, written: Any) -> None: ...


def _described(error: Exception) -> str:
    """With its kind and its line, if a game's own code has raised it."""
    *_, (frame, line) = traceback.walk_tb((error.__cause__ or error).__traceback__ or error.__traceback__)
    if frame.f_globals.get("__name__", "").partition(".")[0] in (*ENGINE_PACKAGES, *sys.stdlib_module_names):
        return str(error) or repr(error)
    return f"{error} ({type(error.__cause__ or error).__name__} in {Path(frame.f_code.co_filename).name}, line {line})"


def _tidy(written: Any) -> Any:
    """With lists for tuples, and whole numbers without a point."""
    if isinstance(written, dict):
        return {key: _tidy(item) for key, item in written.items()}
    if isinstance(written, list | tuple):
        return [_tidy(item) for item in written]
    return int(written) if isinstance(written, float) and written.is_integer() else written


def _nothing_shared(name: str) -> None:
    raise LookupError("a shared value can be named only in the file itself")
