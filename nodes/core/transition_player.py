"""The transition that a run is showing."""

from typing import TYPE_CHECKING

from nodes.core.material import Material
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneListener
from nodes.core.time_scale import HitStop
from nodes.core.transitions import Transition, checked_transition
from reactor import RealTimer
from render import Image

if TYPE_CHECKING:
    from nodes.core.context import GameContext


class _Showing(RealTimer):
    def __init__(self, game: "GameContext", transition: Transition, before: Image) -> None:
        self.transition, self.before = transition, before
        self._holds: list[HitStop] = []
        super().__init__(game.runtime.owner, transition.seconds)

    def hold(self, scene: Scene) -> None:
        if self.transition.hold and not self.over:
            self._holds.append(HitStop(scene, 2 * self.seconds))  # long enough: the transition's end stops it

    def _label(self) -> str:
        return "a transition"

    def _ended(self) -> None:
        self.before = Image.WHITE
        while self._holds:
            self._holds.pop().stop()


class TransitionPlayer(SceneListener):
    """Holds the scenes behind the overlay, and gives the renderer the material that mixes their picture."""

    def __init__(self, game: "GameContext") -> None:
        self._game = game
        self._showing: _Showing | None = None

    def start(self, transition: Transition) -> RealTimer:
        checked_transition(transition)
        before, earlier = self._game._picture_behind_overlay(), self._showing
        showing = self._showing = _Showing(self._game, transition, before)
        for scene in self._game._scene_stack.behind_overlay:
            showing.hold(scene)
        if earlier is not None:
            earlier.stop()
        return showing

    def scene_entered(self, scene: Scene) -> None:
        if self._showing is not None and scene in self._game._scene_stack.behind_overlay:
            self._showing.hold(scene)

    def material_now(self) -> Material | None:
        """The material of the transition that is under way, with its uniforms set for this instant."""
        if (showing := self._showing) is None or showing.over:
            return None
        material = showing.transition.material
        material.before, material.progress = showing.before, showing.elapsed / showing.seconds
        return material
