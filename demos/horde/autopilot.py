"""A player who holds a gamepad, and weighs seventeen ways to go ten times a second."""

import numpy as np
import trio
from numpy.typing import NDArray

from demos.horde.diver import RADIUS
from demos.horde.dowager import evenly
from demos.horde.lagoon import Points, distances
from demos.horde.progress import START
from demos.horde.rules import Fight
from demos.horde.screens import Choice
from nodes import Crowd, Game, unit_vectors
from nodes.ui import click
from reactor import Vector

WAYS = np.vstack([(0, 0), unit_vectors(evenly(16))])
MOMENTS = np.array([0.08, 0.16, 0.26, 0.38, 0.52, 0.7])  # the seconds ahead at which it looks
FAVOURITES = (
    "Anchor", "Bell", "Harpoon", "Puffer", "Shark tooth", "Tide watch", "Eel", "Spare tank", "Lodestone", "Fins",
)  # fmt: skip


async def autopilot(game: Game) -> None:
    await trio.sleep(0.1)
    game.input.key("pad.a").tap()
    while True:
        await trio.sleep(0.1)
        if isinstance(scene := game.scenes[-1], Fight):
            game.input.player(0).pad.left_stick.move(best_way(scene, game.input.player(0).pad.left_stick.value))
            continue
        game.input.player(0).pad.left_stick.move((0, 0))
        if choice := next((node for node in scene.walk() if isinstance(node, Choice)), None):
            await trio.sleep(0.5)
            await click(min((offer.name for offer in choice.offers), key=FAVOURITES.index))
        else:
            await trio.sleep(3)
            game.input.key("pad.a").tap()


def best_way(fight: Fight, last: Vector) -> Vector:
    here = fight.diver.position
    paths = here + WAYS[:, None] * MOMENTS[:, None] * fight.diver.pace
    ends = paths[:, -1]
    cost = danger(fight.foes, here, paths, margin=16) + 2 * danger(fight.stings, here, paths, margin=7)
    cost += [0 if fight.grid.is_clear(here, here + way * 22, radius=RADIUS - 1) else 30 for way in WAYS]
    cost += 0.15 * distances(WAYS, last) + distances(ends, START) * min(here.distance_to(START), 900) / 60_000
    throng = fight.foes.within(here, 130).positions
    cost += (distances(throng - ends[:, None], (0, 0)) < 60).sum(axis=1) / 25
    for place in fight.dowager.positions:
        cost += np.abs(distances(ends, place) - 130) / 25
    for place in fight.glass.nearest(here, 12, reach=260).positions:
        cost -= 14 / (20 + distances(ends, place))
    return Vector(*WAYS[cost.argmin()])


def danger(crowd: Crowd, here: Vector, paths: Points, margin: float) -> NDArray[np.float64]:
    """For each path, how far it cuts into the margins round the members as they will be. Sooner counts for more."""
    near = crowd.nearest(here, 90, reach=110)
    places = near.positions + near.velocities * MOMENTS[:, None, None]
    gaps = distances(paths[:, :, None] - places, (0, 0)) - near.radii - RADIUS
    depths = np.maximum(0, 1 - gaps / margin)
    return np.asarray((depths * depths / (0.3 + MOMENTS[:, None])).max(axis=2, initial=0).sum(axis=1))
