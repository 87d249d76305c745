"""Skies, hills, bamboo, water and the ground's tiles. Backdrops repeat from side to side."""

import numpy as np
from PIL import Image

from tools.painting.canvas import Field, fade, gradient
from tools.painting.shapes import box, circle, curve, ellipse, polygon, star

from .woodblock import BARK, INK, MOSS, PAPER, STRAW, WHITE, WOOD, Print, leaf, stroke

WIDTH, HEIGHT, TILE = 960, 544, 32


def backdrop() -> Print:
    return Print(WIDTH, HEIGHT, samples=2, seamless=True)


def skyline(p: Print, seed: int, level: float, swell: float) -> Field:
    phases = np.random.default_rng(seed).uniform(0, 7, 5)
    waves = [np.sin(p.x * np.pi * 2 * n / WIDTH + at) / n**0.9 for n, at in zip((2, 3, 5, 9, 17), phases, strict=True)]
    return np.asarray(level + swell * np.sum(waves, axis=0))


def mist(p: Print, colour: str, opacity: float, *bands: tuple[float, float, float]) -> None:
    """Clouds as the prints have them: long bars with round ends."""
    bars = [
        box(x + shift * length, y + 14 * row, x + (shift + share) * length, y + 14 * row + 16, 8)
        for x, y, length in bands
        for row, (shift, share) in enumerate(((0.2, 0.5), (0, 1), (0.55, 0.65)))
    ]
    p.flat(colour, *bars, opacity=opacity)


def sky(stops: dict[float, str], stars: int) -> Print:
    p, rng = backdrop(), np.random.default_rng(stars)
    p.fill(p.below(-1), gradient(p.y, stops))
    points = rng.uniform((0, 0, 1.5), (WIDTH, 300, 5), (stars, 3))
    p.fill(p.area(*(star(*point) for point in points)) * fade(p.y, 300, 40), PAPER)
    return p


def mountains(top: str, foot: str, cloud: str, snow: str) -> Print:
    p = backdrop()
    peak = curve(
        (250, 470),
        (250, 470),
        (480, 300),
        (590, 150),
        (590, 150),
        (650, 146),
        (650, 146),
        (760, 300),
        (990, 470),
        (990, 470),
    )
    mask = p.area(peak)
    p.fill(mask, gradient(p.y, {150: top, 420: foot}))
    p.fill(mask * (1 - p.below(196 + 34 * abs((p.x + 0.3 * (p.y - 200) * (620 - p.x) / 60) / 13 % 2 - 1))), snow)
    mist(p, cloud, 0.85, (60, 170, 260), (640, 262, 280), (330, 300, 200))
    p.fill(p.below(skyline(p, 1, 365, 40)), gradient(p.y, {320: top, 450: foot}), 0.9)
    return p


def hills(top: str, foot: str, cloud: str) -> Print:
    p, rng = backdrop(), np.random.default_rng(4)
    line = skyline(p, 6, 398, 34)
    firs = []
    for x in rng.uniform(0, WIDTH, 46):
        y, size = float(line[0, int(x * p.samples)]), rng.uniform(7, 13)
        firs += [
            polygon(
                (x, y - size * (n + 1.6)),
                (x + size * (1 - n / 4), y - size * n + 3),
                (x - size * (1 - n / 4), y - size * n + 3),
            )
            for n in range(3)
        ]
    p.fill(np.maximum(p.below(line), p.area(*firs)), gradient(p.y, {350: top, 480: foot}))
    mist(p, cloud, 0.45, (120, 408, 300), (600, 396, 240))
    return p


def bamboo(top: str, foot: str, count: int, width: float) -> Print:
    p, rng = backdrop(), np.random.default_rng(count)
    parts = []
    for n in range(count):
        x, lean, thick = (
            (n + rng.uniform(0, 0.8)) * WIDTH / count,
            rng.uniform(-0.06, 0.06),
            width * rng.uniform(0.7, 1.2),
        )
        for y in np.arange(-rng.uniform(0, 70), HEIGHT, 74):
            at = x + lean * y
            parts += [stroke((at, y), (at + lean * 71, y + 71), thick), ellipse(at, y + 1, thick * 0.62, 2)]
            if y < 260 and rng.random() < 0.6:
                way = rng.choice((-1, 1))
                twig = at + way * 30, y - 14
                parts.append(stroke((at, y), twig, 1.5))
                parts += [
                    leaf(twig, (twig[0] + way * dx, twig[1] + dy), 8, (0, -6))
                    for dx, dy in ((46, -4), (40, 20), (18, 38))
                ]
    p.flat(gradient(p.y, {60: top, 500: foot}), *parts)
    return p


def waves(deep: str, pale: str) -> Print:
    """Overlapping fans of rings."""
    p = Print(96, 132, samples=4, seamless=True)
    for row in range(12):
        centres = [(x + 24 * (row % 2), 26 + 12 * row) for x in (0, 48)]
        for ring, radius in enumerate((25, 23.5, 18, 16.5, 11, 9.5)):
            p.flat(deep if ring % 2 else pale, *(circle(x, y, radius) for x, y in centres))
    return p


def ground() -> list[Print]:
    """Sixteen tiles of a stone wall, then three of a plank.

    A wall's number adds 1 for an open top, 2 for an open left, 4 for an open right, and 8 for the other bond.
    """
    tiles = []
    for number in range(16):
        p = Print(TILE, TILE)
        p.fill(p.below(-1), "#2b2b47")
        split, shades = (13, ("#474c6e", "#3e4364")) if number & 8 else (19, ("#424769", "#4d5375"))
        p.flat(shades[0], box(-15, 1, split - 1, 15, 4), box(1, 17, 31, 31, 5))
        p.flat(shades[1], box(split + 1, 1, 47, 15, 4))
        p.flat("#646b8e", box(6, 18.5, 17, 20, 0.7), box(split + 4, 2.5, split + 11, 4, 0.7))
        for bit, x in ((2, 0), (4, 30)):
            if number & bit:
                p.flat(INK, box(x, 0, x + 2, TILE))
        if number & 1:
            turf = p.block(
                MOSS, box(-4, -4, 36, 6), *(ellipse(x, 6, 5.5, 3 + x % 16 / 3) for x in range(0, 33, 8)), shade=0
            )
            p.fill(turf * fade(p.y, 3, 12), "#2f6157", 0.7)
            p.flat("#c4d48a", box(-1, 0, 33, 3.5))
            p.flat(INK, box(-1, -1, 33, 1.3), *(box(x, 0, x + 2, 9) for bit, x in ((2, 0), (4, 30)) if number & bit))
        tiles.append(p)
    for left, right in ((2, 40), (-8, 40), (-8, 30)):
        p = Print(TILE, TILE)
        p.block(BARK, box(12, 8, 20, 17, 2), shade=0)
        p.block(WOOD, box(left, 1.2, right, 11, 3), shade=0)
        p.flat(STRAW, box(left + 1, 2, right - 1, 4.5, 1))
        p.block(WHITE, box(14.5, 1, 17.5, 11.5, 1), line=0.5, shade=0)
        tiles.append(p)
    return tiles


def grain() -> Image.Image:
    """The fibres of paper, to be multiplied over the picture."""
    noise = np.random.default_rng(9).random((192, 192))
    fibres = (sum(np.roll(noise, n, axis=1) for n in range(5)) / 5 + noise) / 2
    return Image.fromarray((255 - np.multiply.outer(np.round(fibres * 6), (3, 3.4, 4.4))).astype(np.uint8))


def backdrops() -> dict[str, Print]:
    return {
        "dusk_sky": sky({0: "#33497c", 120: "#9a7f9c", 250: "#f0a483", 400: "#fbe0a6"}, 30),
        "dusk_far": mountains("#5d6c9c", "#e9b49a", "#fdeccb", "#fdf1de"),
        "dusk_near": hills("#3f6272", "#a99f92", "#fdeccb"),
        "grove_sky": sky({0: "#1f4a58", 220: "#6fa892", 440: "#e9ebb4"}, 24),
        "grove_far": bamboo("#4b8a7e", "#c3d8a6", 24, 9),
        "grove_near": bamboo("#1d4f4c", "#6fa383", 9, 19),
        "night_sky": sky({0: "#121735", 240: "#27407a", 440: "#6f8fb8"}, 150),
        "night_far": mountains("#0f1840", "#3f5c94", "#5672a8", "#93aad2"),
        "night_near": hills("#16224a", "#34507f", "#7c98c2"),
    }
