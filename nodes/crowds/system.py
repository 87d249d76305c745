"""Steps the crowds of each scene together, just before the scene's tick."""

import math
from typing import TYPE_CHECKING

from nodes.core.context import GameContext
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneListener
from nodes.core.state import time_of
from nodes.crowds.stepper import CrowdStepper, Emits
from nodes.crowds.watch import Watch
from reactor import Phase, is_destroyed, loop_of

if TYPE_CHECKING:
    from nodes.crowds.node import Crowd


class SceneCrowds:
    """A system of the scene's clock. A crowd with another rate of time goes further or less far in each step."""

    def __init__(self, scene: Scene) -> None:
        self.steppers: dict[Node, CrowdStepper] = {}
        self.clock = loop_of(scene)
        self._scene, self._scene_time, self._last_tick = scene, time_of(scene), -math.inf

    def next_event(self, limit: float) -> float:
        tick = self.clock.ticks.next_time
        return math.inf if tick == self._last_tick else tick

    def emit(self, now: float) -> None:
        scene, steppers, self._last_tick = self._scene, self.steppers.values(), self.clock.ticks.next_time
        emits: Emits = []
        over: list[Watch] = []
        seconds = max(stepper.seconds() for stepper in steppers)
        if seconds > 0 and time_of(scene) > self._scene_time:
            for stepper in steppers:
                stepper.crowd._table_.forget_removed()
                stepper.step(seconds)
            for stepper in steppers:
                for target, watch in list(stepper.crowd._watches_.items()):
                    emits += stepper.find_hits(target, watch, self.steppers)
                    if isinstance(target, Node) and is_destroyed(target):
                        over.append(stepper.crowd._watches_.pop(target))
        self._scene_time = time_of(scene)
        for stepper in steppers:
            stepper.end_step()
        for signal, hits in emits:
            signal.emit(hits)
        for watch in over:
            watch.close()


class CrowdSystem(SceneListener):
    """A run's crowds that are enabled, by scene."""

    def __init__(self, game: GameContext) -> None:
        self._scenes: dict[Scene, SceneCrowds] = {}

    def add(self, crowd: "Crowd") -> CrowdStepper:
        stepper = CrowdStepper(crowd)
        if (crowds := self._scenes.get(crowd.scene)) is None:
            crowds = self._scenes[crowd.scene] = SceneCrowds(crowd.scene)
            crowds.clock.add_system(crowds, Phase.CROWDS)
        crowds.steppers[crowd] = stepper
        return stepper

    def remove(self, crowd: "Crowd") -> None:
        crowds = self._scenes[crowd.scene]
        del crowds.steppers[crowd]
        if not crowds.steppers:
            crowds.clock.remove_system(self._scenes.pop(crowd.scene))

    def scene_retimed(self, scene: Scene) -> None:
        if (crowds := self._scenes.get(scene)) is not None:
            crowds.clock.remove_system(crowds)
            crowds.clock = loop_of(scene)
            crowds.clock.add_system(crowds, Phase.CROWDS)
