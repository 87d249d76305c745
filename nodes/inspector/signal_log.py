"""A record of the signals that are emitted while the inspector is open."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from nodes.core.context import GameContext
from nodes.core.node import Node
from nodes.inspector.names import SignalNames, brief
from reactor import Runtime, Signal, current_runtime, introspection

KEPT = 5_000
_CONSTANT = ("game.tick", "game.frame", "game.late_frame", ".moved", ".nudged", "_stayed", ".frame_shown")


class Emission(NamedTuple):
    time: float
    name: str
    value: str
    heard_by: int
    node: Node | None


class SignalLog:
    def __init__(self) -> None:
        self.entries: deque[Emission] = deque(maxlen=KEPT)
        self.count = 0
        """How many entries there have ever been."""
        self.with_constant = False
        """Whether to enter ticks, frames and other signals that never stop."""
        self.heard: list[str] = []
        """The signals that have been heard since the last event, without the constant ones."""
        self._stop: Callable[[], None] | None = None

    def start(self, game: GameContext) -> None:
        self.stop()
        self._stop = introspection.watch_emits(partial(self._note, game.runtime, SignalNames(game)))

    def stop(self) -> None:
        if self._stop is not None:
            self._stop()
            self._stop = None

    def _note(self, runtime: Runtime, names: SignalNames, signal: Signal[Any], value: object) -> None:
        if current_runtime() is not runtime or (name := names.of_signal(signal)) is None:
            return
        heard_by, is_constant = introspection.audience_size(signal), name.endswith(_CONSTANT)
        if heard_by and not is_constant:
            self.heard.append(name)
        node = owner if isinstance(owner := introspection.owner_of(signal), Node) else None
        if (self.with_constant or not is_constant) and (heard_by or node is not None):  # a press has many names
            self.entries.append(Emission(runtime.loop.now, name, "" if value is None else brief(value), heard_by, node))
            self.count += 1
