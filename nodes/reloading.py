"""Swapping changed files into a running game, for `--watch`."""

from collections.abc import Callable, Sequence
from functools import partial

from nodes.core.context import GameContext
from nodes.core.lifecycle import walk
from nodes.core.node import Node
from nodes.core.scene_stack import SceneStack
from nodes.core.sheets.exported import ExportedSheet
from nodes.core.state import retranslate, tell_file_changed
from nodes.drawing.game_renderer import GameRenderer
from reactor import AssetError, AudioFile, Change, TranslationFile
from render import Image, Shader, ShaderError
from render.text import Typeface

Step = Callable[[], None]


def swap(game: GameContext, changes: Sequence[Change], exact: bool) -> bool:
    """Put new versions of files into the game. Return false if it has to restart, or undo them all and raise.

    `exact` is true for a game that is being recorded or replayed, whose course no swap may change.
    """
    nodes = [node for scene in game.services[SceneStack].scenes for node in walk(scene)]
    try:
        for change in changes:
            change.do()
        plans = [None if change.holder.copied else _plan(game, nodes, change, exact) for change in changes]
        _try_out(game, nodes, changes, restarting=None in plans)
    except Exception:
        for change in changes:
            change.undo()
        _refresh(game, nodes, changes)
        raise
    if None in plans:
        return False
    for steps in plans:
        for step in steps or ():
            step()
    game.services[GameRenderer].forget_images()
    return True


def _plan(game: GameContext, nodes: list[Node], change: Change, exact: bool) -> list[Step] | None:
    """The steps that finish a change, or None if only a restart would be right."""
    old, new = change.old, change.new
    match new:
        case Image():  # a game may have placed things by the image's size
            return [partial(_repaint_in_place, change)] if old.pixels.shape == new.pixels.shape else None
        case ExportedSheet():
            return [] if _meaning(old) == _meaning(new) and not old.slice_images else None
        case Shader():
            game.services[GameRenderer].check_shader(old, new)
            return []
        case Typeface():  # a font's measures move widgets
            return None if exact else []
        case TranslationFile():
            translator = game.runtime.translator
            (library := translator.read_library()).check()
            scenes = game.services[SceneStack].scenes
            return None if exact else [partial(translator.take, library), partial(retranslate, scenes)]
        case AudioFile():
            if exact and old.seconds != new.seconds:
                return None
            playbacks = game.runtime.audio.commands.playbacks
            steps = [playback.plan_reload(old, new) for playback in playbacks]
            return [step for step in steps if step is not None]
        case bytes():
            taken = [each for node in nodes if (each := tell_file_changed(node, change)) is not None]
            return [step for each in taken for step in each] if taken and not exact else None
    return None


def _meaning(sheet: ExportedSheet) -> object:
    """All that a game can read of a sheet, which leaves out its pixels and where they are packed."""
    frames = [(frame.size, frame.pivot) for frame in sheet.frames]
    return frames, sheet.names, sheet.durations, sheet.tags, sheet.slices, sheet.events


def _repaint_in_place(change: Change) -> None:
    """The old image stays, with the new pixels, since tiles and particles keep images and not their holders."""
    object.__setattr__(change.old, "pixels", change.new.pixels)
    change.undo()


def _try_out(game: GameContext, nodes: list[Node], changes: Sequence[Change], *, restarting: bool) -> None:
    """Draw once, so that a file that does not fit its node raises now, and not in the next frame."""
    try:
        _refresh(game, nodes, changes)
        if game.services[GameRenderer].has_drawn:
            game.screenshot()
    except Exception as error:
        if not restarting or isinstance(error, AssetError | ShaderError):  # otherwise, the restart will tell
            raise


def _refresh(game: GameContext, nodes: list[Node], changes: Sequence[Change]) -> None:
    game.services[GameRenderer].forget_images()
    for change in changes:
        if not isinstance(change.new, bytes):  # nodes take in a data file by steps, which run only after a swap is kept
            for node in nodes:
                tell_file_changed(node, change)
