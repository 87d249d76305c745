"""When characters step, and when they arrive."""

import math
from typing import TYPE_CHECKING, cast

from nodes.bodies.body import SelfMovingBodies
from nodes.core.context import GameContext
from nodes.core.queries import node_of
from reactor import Phase

if TYPE_CHECKING:
    from nodes.character.node import Character


class _Departures:
    """The system that has characters step: on a tick, after all else at that instant except input."""

    def __init__(self, characters: "dict[Character, None]", tick: float) -> None:
        self.due = math.inf
        self._characters, self._tick = characters, tick

    def next_event(self, limit: float) -> float:
        return self.due

    def emit(self, now: float) -> None:
        self.due, tick = math.inf, self._tick
        for character in list(self._characters):
            character._depart_(tick)


class CharacterSystem:
    """A run's characters, and the system that has them arrive just before each tick."""

    def __init__(self, game: GameContext) -> None:
        self.characters = cast("dict[Character, None]", game.services[SelfMovingBodies].nodes)
        self._loop = loop = game.runtime.loop
        self._ticks = loop.ticks
        self._departures = _Departures(self.characters, 1 / loop.ticks.rate)
        loop.add_system(self, Phase.CHARACTER_ARRIVALS)
        loop.add_system(self._departures, Phase.CHARACTER_STEPS)

    def enrol(self, character: "Character") -> None:
        """One that joins or resumes on a tick still has its step on it."""
        self.characters[character] = None
        if (now := self._loop.now) == self._ticks.count / self._ticks.rate:
            self._departures.due = now

    def touched(self) -> set[object]:
        """The nodes that characters stand on or press against, or will at the end of their present steps."""
        states = (state for each in self.characters for state in (each._controller_.arrived, each.mover.state))
        return {node_of(touch.body) for state in states for touch in state.touches}

    def next_event(self, limit: float) -> float:
        tick = self._ticks.next_time
        return tick if self.characters and self._departures.due != tick else math.inf

    def emit(self, now: float) -> None:
        self._departures.due = now
        for character in list(self.characters):
            character._arrive_()
