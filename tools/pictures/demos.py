"""Takes the pictures of Brinebell, Connect Four and the gallery for docs/demos.md: `python -m tools.pictures.demos`."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import demos.connect_four
import demos.gallery
import demos.horde
from demos.horde.progress import Progress
from demos.horde.rules import Dive
from demos.horde.upgrades import UPGRADES
from demos.horde.waves import WAVES
from nodes import Game

PICTURES = Path(__file__).resolve().parents[2] / "docs/pictures"


def shot(game: Game, seconds: float, seed: int, autopilot: bool = True, **options: object) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "shot.png"
        game.simulate(autopilot=autopilot, seed=seed, seconds=seconds, options=options, screenshot=path)
        with Image.open(path) as picture:
            return picture.convert("RGB")


def dive(seconds: float, seed: int, progress: Progress) -> Image.Image:
    """Brinebell's autopilot, so many seconds after it takes up a dive."""

    async def main(game: Game) -> None:
        await game.play(Dive(progress))

    like = demos.horde.game.description
    settings = {"title": like.title, "size": like.size, "actions": like.actions, "folder": like.folder}
    return shot(Game(main, autopilot=demos.horde.autopilot, **settings), seconds, seed)


def late(wave: int, glass: int = 0) -> Progress:
    """A dive that has gone well until the end of a wave."""
    ranks = dict(zip((upgrade.name for upgrade in UPGRADES), (4, 4, 3, 3, 3, 0, 1, 0, 2, 1), strict=True))
    return Progress(seconds=WAVES[wave].until, level=21, glass=glass, felled=9_000, ranks=ranks)


def four(pictures: list[Image.Image]) -> Image.Image:
    halves = [np.asarray(picture.reduce(2)) for picture in pictures]
    return Image.fromarray(np.vstack([np.hstack(halves[:2]), np.hstack(halves[2:])]))


def horde() -> None:
    dive(24, 1, late(-2)).save(PICTURES / "horde.jpg", quality=85)
    title, siege = shot(demos.horde.game, 2, 1, False), shot(demos.horde.game, 5.4, 1, False, foes=10_000)
    screens = [title, dive(9.5, 2, Progress()), dive(8, 1, late(-1)), siege]
    four(screens).save(PICTURES / "horde-screens.jpg", quality=88)


if __name__ == "__main__":
    horde()
    shot(demos.connect_four.game, 16.6, 5).save(PICTURES / "connect-four.jpg", quality=85)
    moments = {"lights": 3.5, "particles": 3.6, "text": 2.2, "shaders": 1.1}
    pages = [shot(demos.gallery.game, at, 2, page=page) for page, at in moments.items()]
    four(pages).save(PICTURES / "gallery.jpg", quality=88)
