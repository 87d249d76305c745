"""The colours, and shading in them. The seabed is cool and dull, so that all that moves can be warm or bright."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageFilter

from tools.platformer_assets.pixels import Canvas

Ramp = Sequence[str]
"""Colours from dark to light."""
Field = NDArray[np.float64]

INK, WHITE, SHADOW = "#0b1026", "#ffffff", "#07102a58"
SAND = "#1f5068", "#245a70", "#296479", "#306f82", "#3c7f8d"
SILT = "#183f5b", "#1b4661", "#1f4e68", "#245770"
GRASS = "#133f4d", "#175056", "#1c625c", "#277763", "#3b916c"
PAVING = "#1c4460", "#33637f", "#3a6e89", "#437a93", "#5590a3"
ROCK = "#111a38", "#1b274c", "#283963", "#374e7c", "#4a6795", "#6a8db0"
MARBLE = "#33507a", "#5479a0", "#84abc4", "#bcdde4"
BRASS = "#6b3a1e", "#b06a24", "#e8a534", "#ffd866", "#fff6c4"
CANVAS = "#7d7590", "#bdb4b8", "#f4ecd8"
STEEL = "#39456b", "#66799e", "#a5bbd4", "#e9f6ff"
RED = "#6e1a35", "#bd2f3c", "#f2593f", "#ff9a62", "#ffd9a0"
PINK = "#6a2168", "#b03d94", "#ec6cb6", "#ffa6d6", "#ffe3f3"
VIOLET = "#2a1654", "#4a2591", "#7644cf", "#a97cf5", "#dcc4ff"
LIME = "#2b5a2c", "#5c9a2e", "#a3d63f", "#e4f98a"
AQUA = "#12708f", "#1fb4c9", "#62f0e8", "#d4fff8"


def colours(ramp: Ramp, level: Field) -> NDArray[np.uint8]:
    """The ramp's colour for each level from 0 to 1."""
    table = np.array([ImageColor.getcolor(colour, "RGBA") for colour in ramp], np.uint8)
    return np.asarray(table[np.clip((level * len(ramp)).astype(int), 0, len(ramp) - 1)])


def from_pixels(pixels: NDArray[np.uint8]) -> Canvas:
    canvas = Canvas(pixels.shape[1], pixels.shape[0])
    canvas.image.paste(Image.fromarray(pixels))
    return canvas


def white(alpha: Field) -> Canvas:
    """For the game to tint."""
    return from_pixels(np.dstack([*[np.full(alpha.shape, 255)] * 3, alpha.clip(0, 1) * 255]).astype(np.uint8))


class Part(Canvas):
    """A silhouette, drawn in any colour, which `onto` shades as a round thing that is lit from the upper left."""

    def __init__(self, whole: Canvas) -> None:
        super().__init__(*whole.image.size)
        self.whole = whole

    def onto(self, ramp: Ramp, roundness: float = 2, edge: str | None = None) -> None:
        alpha = self.image.getchannel("A")
        height = np.array(alpha.filter(ImageFilter.GaussianBlur(roundness))) / 255
        down, right = np.gradient(height)
        pixels = colours(ramp, 0.2 + 0.4 * height + roundness * (0.75 * right + 1.25 * down))
        pixels[..., 3] = np.array(alpha)
        shaded = from_pixels(pixels)
        self.whole.paste(shaded.outlined(edge) if edge else shaded)


def ball(canvas: Canvas, x: float, y: float, rx: float, ry: float, ramp: Ramp, edge: str | None = None) -> None:
    part = Part(canvas)
    part.oval(x - rx, y - ry, x + rx, y + ry, WHITE)
    part.onto(ramp, max(1, min(rx, ry) / 2), edge)


def stamp(canvas: Canvas, left: int, top: int, rows: str, ramp: Ramp, mirror: bool = False, **more: str) -> None:
    """Digits are places in the ramp, `k` is ink and `w` is white. With `mirror`, the rows are the left half."""
    rows = " ".join(row + row[::-1] * mirror for row in rows.split())
    canvas.stamp(left, top, rows, k=INK, w=WHITE, **{str(n): colour for n, colour in enumerate(ramp)}, **more)


def grounded(canvas: Canvas, y: int, width: int) -> Canvas:
    """Outlined, over a shadow whose middle is at the height `y`."""
    whole, middle = Canvas(*canvas.image.size), canvas.image.width // 2
    whole.oval(middle - width // 2, y - width // 6, middle + width // 2 - 1, y + width // 6, SHADOW)
    whole.paste(canvas.outlined(INK))
    return whole


def noise(size: int, grain: float, seed: int) -> Field:
    """A square that repeats, with a deviation of 1 and features about `grain` wide."""
    waves = np.fft.fftfreq(size)
    spectrum = np.fft.fft2(np.random.default_rng(seed).standard_normal((size, size)))
    field = np.fft.ifft2(spectrum * np.exp(-2 * (waves[:, None] ** 2 + waves**2) * grain**2)).real
    return np.asarray((field - field.mean()) / field.std())


def cells(size: int, count: int, seed: int, warp: float = 0) -> tuple[Field, Field, Field]:
    """Voronoi cells that repeat: each pixel's distance from a border, its height over its cell's middle, and a
    number from 0 to 1 for its cell. There are `count` along a side."""
    rng, step = np.random.default_rng(seed), size / count
    sites = (np.indices((count, count)).reshape(2, -1).T + rng.uniform(0.1, 0.9, (count * count, 2))) * step
    y, x = np.indices((size, size)) + warp * np.array([noise(size, step / 2, seed + n) for n in (1, 2)])
    dy, dx = ((axis[..., None] - sites[:, n] + size / 2) % size - size / 2 for n, axis in enumerate((y, x)))
    distance = np.hypot(dx, dy)
    nearest, ordered = distance.argmin(2), np.sort(distance)
    above = -np.take_along_axis(dy, nearest[..., None], 2)[..., 0] / step
    return ordered[..., 1] - ordered[..., 0], above, rng.random(len(sites))[nearest]
