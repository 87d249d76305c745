"""What is only seen and heard."""

from collections.abc import Awaitable

import numpy as np
import trio

from demos.horde.lagoon import Points
from demos.horde.style import Color
from nodes import Crowd, GameContext, Sound, Sprite
from reactor import script

MOST_NUMBERS = 16  # for one blow, since more would hide the foes


def glow(color: Color, width: float, opacity: float = 0.5) -> Sprite:
    return Sprite("glow.png", tint=color, scale=width / 64, opacity=opacity, blend="add", cosmetic=True)


async def sound_on(game: GameContext, signal: Awaitable[object], file: str, gap: float) -> None:
    """Plays a file when the signal comes, but not twice within `gap` seconds."""
    while True:
        await signal
        Sound(file, pitch=game.cosmetic_random.uniform(0.88, 1.15)).play()
        await trio.sleep(gap)


class Numbers(Crowd):
    """Damage, with a member for each digit."""

    def __init__(self) -> None:
        super().__init__("digits.png", frames=10, filter="nearest", lifetime=0.5, cosmetic=True)

    def show(self, damage: int, places: Points, color: Color) -> None:
        digits, places = [int(digit) for digit in str(damage)], places[:: len(places) // MOST_NUMBERS + 1]
        offsets = [(4 * n - 2 * len(digits) + 2, -9) for n in range(len(digits))]
        positions = (places[:, None] + offsets).reshape(-1, 2)
        self.insert(positions, frame_numbers=digits * len(places), tints=color, velocities=(0, -14), pushes=(0, -70))

    @script
    async def fade(self) -> None:
        async for _ in self.game.tick:
            self.tints[:, 3] = np.minimum(1, 4 - 8 * self.ages)


def bursts(image: str, frames: int, seconds: float) -> Crowd:
    """Each member plays the frames once."""
    return Crowd(
        image, frames=frames, cycle=frames, play_frames=True, lifetime=seconds, filter="nearest", cosmetic=True
    )
