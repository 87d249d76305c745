"""Short names for nodes, signals and values."""

import re
import reprlib
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from pyglm import glm

from nodes.bodies.contact import Contact
from nodes.core.channels import CHANNELS
from nodes.core.context import GameContext
from nodes.core.lifecycle import lineage
from nodes.core.node import Node
from nodes.core.paths import step_to
from nodes.core.state import children_of
from nodes.core.tweens.tween import AttributeTween, ChannelTween
from reactor import Awaited, NextValue, Playback, Signal, introspection

_LONGEST = 80
_CROWD = 500


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def path_label(owner: object, *, numbered: bool = True) -> str:
    """A node's path. It has the numbers that tell namesakes apart only where those are quick to find."""
    if not isinstance(owner, Node):
        return "the game"
    return "/".join(step(node) if numbered else node.name for node in reversed(list(lineage(owner))))


def step(node: Node) -> str:
    """The last step of a node's path, such as `Mallet[2]`."""
    is_in_a_crowd = node.parent is not None and len(children_of(node.parent)) > _CROWD
    return node.name if is_in_a_crowd else step_to(node)


def brief(value: Any) -> str:
    """Like `repr`, but it never fails and is never long."""
    if isinstance(value, Node):
        return value.name
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, glm.dvec2):
        return f"({value.x:.5g}, {value.y:.5g})"
    if isinstance(value, Contact):
        return f"{value.other.name} at {brief(value.point)}"
    if not any("__repr__" in vars(cls) for cls in type(value).__mro__[:-1]):
        return f"<{type(value).__name__}>"
    try:
        text = " ".join(_REPR.repr(value).split())
    except Exception:
        return f"<{type(value).__name__}>"
    text = re.sub(r"<(\w+) [^<>]*(?:<\w+>[^<>]*)* at 0x\w+>", r"<\1>", text)
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 3]}..."


class _Repr(reprlib.Repr):
    def repr_instance(self, x: Any, level: int) -> str:
        return x.name if isinstance(x, Node) else repr(x)


_REPR = _Repr()
_REPR.maxstring = _LONGEST


class SignalNames:
    """Names signals and other awaitables. A signal that no node owns is looked for among the game's own."""

    def __init__(self, game: GameContext) -> None:
        self._game = game
        self._known: dict[object, str | None] = {}

    def of_signal(self, signal: Signal[Any]) -> str | None:
        owner, name = introspection.owner_of(signal), introspection.name_of(signal)
        if isinstance(owner, Node):
            name = name or next((name for name, value in vars(owner).items() if value is signal), "")
            return f"{owner.name}.{name}" if name and not name.startswith("_") else None
        if signal not in self._known:
            if len(self._known) > 10_000:
                self._known.clear()
            self._known |= {each: name for name, each in self._games_own()}
            self._known.setdefault(signal, None if name.startswith("_") else name)
        return self._known[signal] or None

    def of_awaited(self, source: Awaited[Any]) -> str:
        if isinstance(source, NextValue):
            name = self.of_signal(source.signal) if isinstance(source.signal, Signal) else None
            return f"each {name or 'value of a signal'}"
        if isinstance(source, Signal):
            return self.of_signal(source) or "a signal"
        if isinstance(source, ChannelTween):
            size = len(source.end)
            paths = [path for path, (first, _) in CHANNELS.items() if first == source.first]
            path = paths[0] if size > 1 else next((path for path in paths if path not in ("position", "scale")), "")
            return f"the tween of {brief(source.node)}.{path}"
        if isinstance(source, AttributeTween):
            return f"a tween of {brief(source.node)}"
        if isinstance(source, Playback):
            return f"the sound {PurePath(source.track.body.path).name}"
        owner = introspection.owner_of(source)
        return f"{introspection.label_of(source)}{f' of {owner.name}' if isinstance(owner, Node) else ''}"

    def _games_own(self) -> Iterator[tuple[str, Signal[Any]]]:
        game = self._game
        yield from {"game.tick": game.tick, "game.frame": game.frame, "game.late_frame": game.late_frame}.items()
        holders = {"game.saves": game.saves, **game.input.signal_holders()}
        for prefix, holder in holders.items():
            for name, value in getattr(holder, "__dict__", {}).items():
                if isinstance(value, Signal):
                    yield f"{prefix}.{name}", value
