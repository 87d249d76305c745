"""The start of a packed game."""

import sys
from dataclasses import replace

from reactor.audio.output.device import serve_if_asked
from reactor.cli.main import play, reported
from reactor.cli.target import ENGINE_FOLDER, load_game

GAME_FILES = "game-files"
"""The folder beside the engine's packages that has the game's source and assets, laid out as they were at home."""


def start(root: str, entry: str, asset_folder: str, icon: str | None = None) -> int:
    """Run the game whose file is `entry`, importing from `root`. All are paths within `GAME_FILES`."""
    files = ENGINE_FOLDER / GAME_FILES
    sys.path.insert(0, str(files / root))
    serve_if_asked()  # before the game is imported, which the sound process must not do

    def run() -> int:
        game = load_game(str(files / entry))
        game.description = replace(game.description, folder=files / asset_folder, icon=icon and files / icon)
        return play(sys.argv[1:], game, with_target=False)

    return reported(run)
