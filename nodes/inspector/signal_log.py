"""A record of the signals that are emitted while the inspector is open."""

from collections import deque
from typing import TYPE_CHECKING, Any, NamedTuple

from nodes.core.node import Node
from nodes.inspector.names import Names, brief
from reactor import Connection, Signal, current_runtime, is_muted

if TYPE_CHECKING:
    from nodes.core.context import GameContext

KEPT = 5_000
_CONSTANT = ("game.tick", "game.frame", "game.late_frame", ".moved", ".nudged", "_stayed", ".frame_shown")


class Emission(NamedTuple):
    time: float
    name: str
    value: str
    heard_by: int
    node: Node | None


class SignalLog:
    """It stands in for two of `Signal`'s methods, so that they have nothing to check while it is off."""

    def __init__(self) -> None:
        self.entries: deque[Emission] = deque(maxlen=KEPT)
        self.count = 0
        """Of all that have been entered."""
        self.with_constant = False
        """Whether to enter ticks, frames and other signals that never stop."""
        self.heard: list[str] = []
        """Since the last event, and without the constant ones."""
        self._originals: dict[str, Any] = {}

    def start(self, game: "GameContext") -> None:
        self.stop()
        self._originals = {name: vars(Signal)[name] for name in ("emit", "_announce")}
        emit, announce, names, runtime = Signal.emit, Signal._announce, Names(game), game.runtime

        def note(signal: Signal[Any], value: object) -> None:
            if not self._originals or current_runtime() is not runtime or (name := names.of_signal(signal)) is None:
                return
            heard_by = signal.waiters + len(signal._connections)
            is_constant = name.endswith(_CONSTANT)
            if heard_by and not is_constant:
                self.heard.append(name)
            node = signal._owner if isinstance(signal._owner, Node) else None
            if (self.with_constant or not is_constant) and (heard_by or node is not None):  # a press has many names
                self.entries.append(
                    Emission(runtime.loop.now, name, "" if value is None else brief(value), heard_by, node)
                )
                self.count += 1

        def noted_emit(signal: Signal[Any], value: object = None, /) -> None:
            if not signal.has_listeners and not is_muted():
                note(signal, value)
            emit(signal, value)

        def noted_announce(signal: Signal[Any], value: object, reaches: Any = None) -> list[Connection]:
            note(signal, value)
            return announce(signal, value, reaches)

        self._replace({"emit": noted_emit, "_announce": noted_announce})

    def stop(self) -> None:
        self._replace(self._originals)
        self._originals = {}

    @staticmethod
    def _replace(methods: dict[str, Any]) -> None:
        for name, method in methods.items():
            setattr(Signal, name, method)
