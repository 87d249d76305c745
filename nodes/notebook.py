"""A game's picture or film, for a notebook to show."""

import base64
import io
import os
from pathlib import Path

from PIL import Image

from nodes.agents.session import Session

FILM_FPS = 20
MOST_PIXELS = 2**28
"""Of all of a film's frames together, which are in memory while it is made."""


class Film:
    """What `game.film` gives: an animated WebP with no sound, which a notebook shows."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        """The bytes of the file."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it to a `.webp` file."""
        Path(path).write_bytes(self.data)

    def _repr_html_(self) -> str:
        return f'<img alt="A film of the game" src="data:image/webp;base64,{base64.b64encode(self.data).decode()}">'


def take_picture(run: Session, seconds: float, scale: float) -> Image.Image:
    """If the game ends sooner, that is an error, since there would be nothing to show."""
    if not run.step(round(seconds * run.game.description.tick_rate)):
        raise ValueError(f"the game ended at {run.time:g} s: ask for a picture before that, and not at {seconds:g} s")
    return Image.fromarray(run.screenshot(scale))


def take_film(run: Session, seconds: float, scale: float) -> Film:
    rate = run.game.description.tick_rate
    ticks = max(1, round(rate / FILM_FPS))
    count, frames = max(1, round(seconds * rate / ticks)), [take_picture(run, 0, scale)]
    if count * frames[0].width * frames[0].height > MOST_PIXELS:
        longest = MOST_PIXELS / (frames[0].width * frames[0].height) * ticks / rate
        raise ValueError(f"a film of this size lasts at most {longest:.0f} s: lower `scale`, or use `reactor export`")
    while len(frames) < count and run.step(ticks):
        frames.append(Image.fromarray(run.screenshot(scale)))
    file = io.BytesIO()
    frames[0].save(file, "WEBP", save_all=True, append_images=frames[1:], duration=round(1000 * ticks / rate), method=0)
    return Film(file.getvalue())
