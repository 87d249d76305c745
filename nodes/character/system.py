"""When characters step, and when they arrive."""

import math
from typing import TYPE_CHECKING, cast

from nodes.bodies.body import SelfMovingBodies
from nodes.core.context import GameContext
from nodes.core.queries import node_of
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneListener
from reactor import Clock, Phase, loop_of

if TYPE_CHECKING:
    from nodes.character.node import Character


class _Departures:
    """The system that has characters step: on a tick, after all else at that instant except input."""

    def __init__(self, clock: Clock, characters: "dict[Character, None]") -> None:
        self.due = math.inf
        self._clock, self._characters = clock, characters

    def next_event(self, limit: float) -> float:
        return self.due

    def emit(self, now: float) -> None:
        self.due, tick = math.inf, 1 / self._clock.ticks.rate
        for character in list(self._characters):
            if loop_of(character) is self._clock:
                character._depart_(tick)


class _Arrivals:
    """The system that has the characters of the scenes on one clock arrive, just before each of its ticks."""

    def __init__(self, clock: Clock, characters: "dict[Character, None]") -> None:
        self.departures = _Departures(clock, characters)
        self._clock, self._characters = clock, characters
        clock.add_system(self, Phase.CHARACTER_ARRIVALS)
        clock.add_system(self.departures, Phase.CHARACTER_STEPS)

    def next_event(self, limit: float) -> float:
        tick = self._clock.ticks.next_time
        return tick if self._characters and self.departures.due != tick else math.inf

    def emit(self, now: float) -> None:
        self.departures.due = now
        for character in list(self._characters):
            if loop_of(character) is self._clock:
                character._arrive_()


class CharacterSystem(SceneListener):
    """A run's characters. They step on the ticks of their scene's clock, as its world does."""

    def __init__(self, game: GameContext) -> None:
        self.characters = cast("dict[Character, None]", game.services[SelfMovingBodies].nodes)
        self._arrivals: dict[Clock, _Arrivals] = {}

    def enrol(self, character: "Character") -> None:
        self.characters[character] = None
        self._step_on(loop_of(character))

    def scene_retimed(self, scene: Scene) -> None:
        self._step_on(loop_of(scene))

    def scene_ended(self, scene: Scene) -> None:
        self._arrivals = {clock: arrivals for clock, arrivals in self._arrivals.items() if not clock.is_closed}

    def _step_on(self, clock: Clock) -> None:
        """A character that joins or resumes on a tick still has its step on it."""
        if clock not in self._arrivals:
            self._arrivals[clock] = _Arrivals(clock, self.characters)
        if clock.now == clock.ticks.count / clock.ticks.rate:
            self._arrivals[clock].departures.due = clock.now
        clock.touch()

    def touched(self) -> set[object]:
        """The nodes that characters stand on or press against, or will at the end of their present steps."""
        states = (state for each in self.characters for state in (each._controller_.arrived, each.mover.state))
        return {node_of(touch.body) for state in states for touch in state.touches}
