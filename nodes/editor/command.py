"""Opening a scene file in the editor, and playing one by itself."""

import importlib.util
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from nodes.core.scene import Scene
from nodes.editor.catalog import collision_layers
from nodes.editor.preview import as_scene, packed
from nodes.editor.source import SceneSource
from nodes.editor.state import EditorState
from nodes.game import Game
from nodes.scene_files.building import SceneBuilder
from nodes.scene_files.document import SceneFileError
from reactor import ReactorError

BACKGROUND = (0.14, 0.155, 0.2)
"""For a file that is opened with no game."""


def edit(file: Path, game: Game | None, play_command: Sequence[str]) -> None:
    if importlib.util.find_spec("slimgui") is None:
        raise ReactorError('the editor needs Dear ImGui: install Reactor with its extra, "path/to/reactor[inspector]"')
    from nodes.editor.window import EditorWindow

    has_game, game = game is not None, game or _bare_game(file)
    game.description = replace(game.description, fullscreen=False)
    with ExitStack() as closing:
        saves = closing.enter_context(tempfile.TemporaryDirectory())  # so that no constructor can touch the player's
        run = closing.enter_context(game.session(scene=Scene, headless=False, seed=0, save_folder=saves))
        try:
            state = run.call(EditorState, run.game, file)
        except SceneFileError as error:
            if has_game or not isinstance(error.__cause__, LookupError):
                raise
            raise SceneFileError(f"{error}\nIf the file belongs to a game, name that with --game.") from None
        window = run.call(EditorWindow, state, play_command, closing)
        while run.call(window.frame):
            window.wait()


def play(file: Path, game: Game | None) -> None:
    """Play the file as the editor has it, with the changes that are unsaved."""
    game, source = game or _bare_game(file), SceneSource(file)

    def make() -> Scene:
        root = SceneBuilder(packed(source.recover() or source.text, file)).build()
        return as_scene(root, partial(collision_layers, game.description.folder, file))

    with game.session(scene=make, headless=False) as run:
        while run.step():
            pass


def _bare_game(file: Path) -> Game:
    return Game(Scene, folder=file.parent, background=BACKGROUND)
