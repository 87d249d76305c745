"""The start of a packed game on a desktop."""

import multiprocessing
import sys

from reactor.audio.output.device import serve_if_asked
from reactor.cli.main import play, reported
from reactor.cli.target import ENGINE_FOLDER, GAME_FILES, load_packed


def start(root: str, entry: str, asset_folder: str, icon: str | None) -> int:
    """The arguments are those of `load_packed`."""
    sys.path.insert(0, str(ENGINE_FOLDER / GAME_FILES / root))  # where the sound process finds the game's own effects
    serve_if_asked()  # before the game is imported, which the sound process must not do
    multiprocessing.freeze_support()  # and neither must a process that the game starts
    return reported(lambda: play(sys.argv[1:], load_packed(root, entry, asset_folder, icon), with_target=False))
