"""Starting a run at one scene, in place of the game's `main`."""

from collections.abc import Callable
from typing import cast

from nodes.core.context import GameContext
from nodes.core.scene import Scene
from reactor import Runtime, Script


def start_at_scene(runtime: Runtime, make: Callable[[], Scene]) -> None:
    """The scene is made by a script of the game, and the game ends with it."""

    async def play_the_scene() -> None:
        runtime.quit(await cast(GameContext, runtime.game).play(make()))

    Script(runtime.owner, play_the_scene, name=make)
