"""Takes the picture for docs/touch.md: `python -m tools.pictures.touch`."""

from pathlib import Path

import trio
from PIL import Image

import demos.platformer
from demos.platformer.level import Level
from demos.platformer.tally import Tally
from nodes import Game

PICTURE = Path(__file__).resolve().parents[2] / "docs/pictures/touch.jpg"


async def main(game: Game) -> None:
    game.spawn(game.play, Level("downs.tmx", Tally()))
    game.input.touch.press((96, 352), at=0.4)
    game.input.touch.move((135, 352), at=0.4)
    game.input.touch.press((728, 348), finger=1, at=1.3)
    await trio.sleep(1.45)
    Image.fromarray(game.screenshot()).convert("RGB").save(PICTURE, quality=88)


if __name__ == "__main__":
    like = demos.platformer.game.description
    Game(main, size=like.size, actions=like.actions, folder=like.folder).simulate(seed=1, touch_screen=True)
