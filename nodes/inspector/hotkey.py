"""What the inspector's key does. Nothing of the inspector is imported until the key is pressed."""

import importlib.util
import logging

from nodes.core.context import GameContext

log = logging.getLogger("reactor")


def toggle(game: GameContext) -> None:
    if game.runtime.loop.stopped:
        return
    if importlib.util.find_spec("slimgui") is None:
        log.warning('the inspector needs Dear ImGui: install Reactor with its extra, as "path/to/reactor[inspector]"')
        return
    from nodes.inspector.inspector import Inspector

    game.runtime.keep(Inspector).toggle(game)
