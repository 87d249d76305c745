"""How `--watch=scene` starts the present scene again, with new code."""

import io
import logging
import pickle
from functools import partial
from typing import Any, cast

from nodes.core.context import GameContext
from nodes.core.node import Node
from nodes.core.scene import Scene
from nodes.core.scene_stack import SceneListener
from nodes.core.starting import start_at_scene
from nodes.core.state import making_of
from reactor import Runtime, Save
from reactor.saves.save import opening_arguments

log = logging.getLogger("reactor")


class SceneBookmarks(SceneListener):
    """Pickles the call that made the hindmost scene. A pickle names classes, so the next run gets their new code."""

    def __init__(self, game: GameContext) -> None:
        self._game = game

    def scene_began(self, scene: Scene) -> None:
        if self._game.scenes != [scene]:
            return
        application, pickled = self._game.runtime.application, io.BytesIO()
        try:
            _Pickler(pickled).dump(making_of(scene))
        except Exception as error:  # an argument's own `__reduce__` may raise anything
            application.bookmark = None
            log.warning("%s cannot be made anew (%s), so a restart will repeat your input", scene.name, error)
        else:
            application.bookmark = partial(_begin, pickled.getvalue())


class _Pickler(pickle.Pickler):
    def persistent_id(self, value: object) -> object:
        if isinstance(value, Node):
            raise pickle.PicklingError(f"it was given the node {value.name}")
        if isinstance(value, GameContext):
            return ()
        return opening_arguments(value) if isinstance(value, Save) else None


class _Unpickler(pickle.Unpickler):
    game: GameContext

    def persistent_load(self, key: Any) -> object:
        return self.game.saves.open(key[0], key[1], **key[2]) if key else self.game


def _begin(pickled: bytes, runtime: Runtime) -> None:
    def remake_the_scene() -> Scene:
        unpickler = _Unpickler(io.BytesIO(pickled))
        unpickler.game = cast(GameContext, runtime.game)
        return cast(Scene, unpickler.load()())

    start_at_scene(runtime, remake_the_scene)
