"""The scenes that a run is playing."""

import itertools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import trio

from nodes.core import lifecycle
from nodes.core.backstage import working_for
from nodes.core.carrying import Carried
from nodes.core.digest import state_of
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.core.transitions import Transition, checked_transition
from reactor import current_owner, waiting_for

if TYPE_CHECKING:
    from nodes.core.context import GameContext


class SceneListener:
    """A run's service that extends this hears of its scenes, from the time that it is made."""

    def scene_began(self, scene: Scene) -> None:
        """The scene has its world, and its nodes are about to enter it."""

    def scene_entered(self, scene: Scene) -> None:
        """The scene's nodes have entered it, and their scripts have yet to run."""

    def scenes_changed(self) -> None:
        """A scene has joined `game.scenes`, or left it."""

    def scene_retimed(self, scene: Scene) -> None:
        """The scene has been put on a clock, as it begins and when its rate of time first changes."""

    def scene_ended(self, scene: Scene) -> None:
        """The scene has been destroyed."""

    def before_drawing(self) -> None:
        """The scenes are about to be drawn."""


class SceneStack:
    def __init__(self, game: "GameContext") -> None:
        self.scenes: list[Scene] = []
        """In the order in which they began, with the overlay and those that are backstage."""
        self.backstage: dict[Scene, None] = {}
        self._overlay: Scene | None = None
        self._game = game
        self._serials = itertools.count()
        self._history = ""

    @property
    def listeners(self) -> list[SceneListener]:
        return self._game.services.of_type(SceneListener)

    @property
    def overlay(self) -> Scene:
        """It begins when it is first asked for, and again if it has been ended."""
        if self._overlay is None or (self._overlay._ending_ and not self._game.runtime.loop.stopped):
            self._overlay = Scene(name="Overlay")
            self._overlay._begin_(self._game, None)
        return self._overlay

    @property
    def played(self) -> list[Scene]:
        """`game.scenes`."""
        return [scene for scene in self.scenes if scene not in self.backstage and scene is not self._overlay]

    @property
    def behind_overlay(self) -> list[Scene]:
        """The played scenes up to the first dialog."""
        return list(itertools.takewhile(lambda scene: not scene._is_dialog_, self.played))

    @property
    def shown(self) -> list[Scene]:
        """The played scenes and the overlay, from the back of the picture to the front."""
        scenes = self.played
        if self._overlay in self.scenes:
            scenes.insert(len(self.behind_overlay), self._overlay)
        return scenes

    def is_overlay(self, scene: Scene) -> bool:
        return scene is self._overlay

    async def play(
        self, scene: Scene, backstage: bool, carry: Node | Iterable[Node], transition: Transition | None
    ) -> Any:
        if not isinstance(scene, Scene):
            raise TypeError(f"play takes a scene, as in `await game.play(Level())`, not {scene!r}")
        if scene._scene_ is not None:
            raise RuntimeError(f"{scene!r} has been played already: make a new one")
        await trio.lowlevel.checkpoint_if_cancelled()
        scene._carried_ = None if carry == () else Carried(scene, carry)
        scene._transition_ = None if transition is None else checked_transition(transition)
        caller = current_owner()
        if backstage and not scene._ending_:
            self.backstage[scene] = None
        with waiting_for(f"the scene {scene.name} to finish"):
            return await self.run(scene, caller._scene_ if isinstance(caller, Node) and not backstage else None)

    async def run(self, scene: Scene, covered: Scene | None) -> Any:
        """Begin a scene at once, pausing `covered` until it ends, and return its result."""
        if covered is not None and covered is self._overlay:  # which is never paused
            covered = next(reversed(self.played), None)
        try:
            if not scene._ending_:
                with working_for(scene):
                    scene._begin_(self._game, covered)
            return await scene._over_
        finally:
            scene.destroy()
            if scene._scene_ is None:
                self.backstage.pop(scene, None)

    def began(self, scene: Scene) -> None:
        scene._serial_ = next(self._serials)
        self.scenes.append(scene)
        self._game.runtime.may_pause |= scene not in self.backstage
        for listener in self.listeners:
            listener.scenes_changed()
            listener.scene_began(scene)

    def ending(self, scene: Scene) -> None:
        """Take a scene off the list, unless the whole game is ending and any script's `finally` may look for it."""
        runtime = self._game.runtime
        if not runtime.loop.stopped:
            self._history = runtime.digest()  # so that a game whose scenes are over still has a telling digest
            if self._game.scenes == [scene]:
                runtime.keep_parting_picture()
            if scene._transition_ is not None:
                self._game.transition(scene._transition_)
            self._unlist(scene)

    def ended(self, scene: Scene) -> None:
        self._unlist(scene)
        self.backstage.pop(scene, None)
        for listener in self.listeners:
            listener.scene_ended(scene)

    def destroy_all(self) -> None:
        try:
            while self.scenes:
                lifecycle.destroy(scene := self.scenes[-1])
                self._unlist(scene)  # in case an error cut its destruction short
        finally:
            self.scenes.clear()

    def state(self) -> bytes:
        """What the scenes add to the game's digest."""
        return self._history.encode() + b"".join(map(state_of, self.scenes))

    def _unlist(self, scene: Scene) -> None:
        if scene in self.scenes:
            self.scenes.remove(scene)
            for listener in self.listeners:
                listener.scenes_changed()
