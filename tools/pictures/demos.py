"""Takes the pictures of four demos for docs/demos.md: `python -m tools.pictures.demos`."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import cast

import numpy as np
import trio
from PIL import Image

import demos.connect_four
import demos.gallery
import demos.horde
import demos.story
from demos.horde.autopilot import autopilot
from demos.horde.progress import Progress
from demos.horde.rules import Dive
from demos.horde.upgrades import UPGRADES
from demos.horde.waves import WAVES
from nodes import Game

PICTURES = Path(__file__).resolve().parents[2] / "docs/pictures"


def shot(
    game: Game, seconds: float, seed: int, by_autopilot: bool = True, locale: str = "en", **options: object
) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "shot.png"
        game.simulate(
            autopilot=by_autopilot, seed=seed, seconds=seconds, locale=locale, options=options, screenshot=path
        )
        with Image.open(path) as picture:
            return picture.convert("RGB")


def dive(progress: Progress, moment: Callable[[Dive], object], after: float) -> Image.Image:
    """Brinebell's autopilot takes up a dive. The picture is of so many seconds after the moment has come."""

    async def main(game: Game) -> Image.Image:
        game.spawn(game.play, scene := Dive(progress))
        while not moment(scene):
            await game.tick
        await trio.sleep(after)
        return Image.fromarray(game.screenshot()).convert("RGB")

    like = demos.horde.game.description
    game = Game(main, title=like.title, size=like.size, actions=like.actions, folder=like.folder, autopilot=autopilot)
    return cast(Image.Image, game.simulate(autopilot=True, seed=1).value)


def late(wave: int) -> Progress:
    """A dive that has gone well until the end of a wave."""
    ranks = dict(zip((upgrade.name for upgrade in UPGRADES), (4, 5, 4, 4, 4, 1, 2, 0, 3, 3), strict=True))
    return Progress(seconds=WAVES[wave].until, level=30, glass=2_000, felled=9_000, ranks=ranks)


def four(pictures: list[Image.Image]) -> Image.Image:
    halves = [np.asarray(picture.reduce(2)) for picture in pictures]
    return Image.fromarray(np.vstack([np.hstack(halves[:2]), np.hstack(halves[2:])]))


def horde() -> None:
    thick = dive(late(-2), lambda scene: scene.time > 16 and scene.pops.count > 60, after=0.1)
    thick.save(PICTURES / "horde.jpg", quality=85)
    screens = [
        shot(demos.horde.game, 2, 1, by_autopilot=False),
        dive(Progress(), lambda scene: scene.progress.level == 3 and scene.paused, after=0.4),
        dive(late(-1), lambda scene: scene.time > 15 and not scene.dowager.flashes.any(), after=0),
        shot(demos.horde.game, 5.4, 1, by_autopilot=False, foes=10_000),
    ]
    four(screens).save(PICTURES / "horde-screens.jpg", quality=88)


def story() -> None:
    game = demos.story.game
    screens = [shot(game, 1, 1, False), shot(game, 5.1, 1, locale="ja"), shot(game, 30.25, 1), shot(game, 50.25, 1)]
    four(screens).save(PICTURES / "story.jpg", quality=90)


if __name__ == "__main__":
    horde()
    story()
    shot(demos.connect_four.game, 16.6, 5).save(PICTURES / "connect-four.jpg", quality=85)
    moments = {"lights": 3.5, "particles": 3.6, "text": 2.2, "shaders": 1.1}
    pages = [shot(demos.gallery.game, at, 2, page=page) for page, at in moments.items()]
    four(pages).save(PICTURES / "gallery.jpg", quality=88)
