"""Scenes that are played, but neither drawn nor heard."""

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from nodes.core.node import Node
from nodes.core.scene import Scene
from reactor import Audio, Bus, current_owner

if TYPE_CHECKING:
    from nodes.core.context import GameContext

_working_for: ContextVar[Callable[[], Scene | None]] = ContextVar("working for", default=lambda: None)
"""A weak reference, since a script that is carried to another scene keeps the context in which it started."""


@contextmanager
def working_for(scene: Scene) -> Iterator[None]:
    """Within the block, and in scripts that start from it, nodes that are in no scene yet count as `scene`'s."""
    token = _working_for.set(weakref.ref(scene))
    try:
        yield
    finally:
        _working_for.reset(token)


def acting_scene() -> Scene | None:
    """The scene whose code is running."""
    owner = current_owner()
    return (owner._scene_ or _working_for.get()()) if isinstance(owner, Node) else None


class SilentAudio(Audio):
    """`game.audio` for code that is backstage or muted. Its sounds keep their timing, and reach no output."""

    def __init__(self, game: "GameContext") -> None:
        runtime = game.runtime
        self._heard = runtime.audio
        super().__init__(runtime.loop, (), runtime.assets, runtime.owner)

    def __getitem__(self, name: str) -> Bus:
        if name not in self:
            self.add_bus(self._heard[name].name)
        return super().__getitem__(name)
