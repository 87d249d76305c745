"""Weapons, gems, effects and the pictures of the upgrades."""

import math

import numpy as np
from PIL import Image, ImageChops

from tools.platformer_assets.pixels import Canvas

from .palette import (
    AQUA,
    BRASS,
    INK,
    LIME,
    PINK,
    RED,
    STEEL,
    VIOLET,
    WHITE,
    Part,
    Ramp,
    ball,
    cells,
    colours,
    from_pixels,
    noise,
    stamp,
    white,
)  # fmt: skip

DIGITS = "75557 26227 71747 71317 55711 74717 74757 71122 75757 75717"  # five rows each, of three bits


def harpoon() -> Canvas:
    canvas = Canvas(28, 9)
    rows = "b...........23 bb...........233 .ccccccccccc22333w bb...........122 b...........11"
    stamp(canvas, 7, 2, rows, STEEL, b=RED[2], c=BRASS[3])
    canvas.outlined(INK)
    for x in range(7):
        canvas.dot(x, 4, f"{AQUA[3]}{30 + 30 * x:02x}")
    return canvas


def anchor() -> Canvas:
    canvas = Canvas(24, 24)
    part = Part(canvas)
    part.pen.arc((3, 5, 20, 22), 5, 175, WHITE, 3)
    part.pen.ellipse((9, 1, 14, 6), outline=WHITE, width=2)
    part.box(10, 6, 13, 21, WHITE)
    part.polygon([(1, 16), (3, 11), (7, 16)], WHITE)
    part.polygon([(22, 16), (20, 11), (16, 16)], WHITE)
    part.onto(STEEL[1:], 1)
    stamp(canvas, 6, 8, "333333 211111", BRASS, mirror=True)
    return canvas.outlined(INK)


def puffer(radius: float = 7) -> Canvas:
    canvas = Canvas(24, 24)
    for n in range(12):
        angle = n * math.tau / 12
        canvas.line(
            [(11.5, 11.5), (11.5 + (radius + 3) * math.cos(angle), 11.5 + (radius + 3) * math.sin(angle))], WHITE
        )
    ball(canvas, 11.5, 11.5, radius + 0.5, radius + 0.5, BRASS[1:])
    stamp(canvas, 7, 9, "ww... wk... wk... ....1 ...1k ....1", RED, mirror=True)
    return canvas.outlined(INK)


def _bell() -> Canvas:
    canvas = Canvas(24, 24)
    ball(canvas, 11.5, 20, 2, 2, BRASS[:3])
    part = Part(canvas)
    part.oval(6, 4, 17, 16, WHITE)
    part.polygon([(6, 10), (17, 10), (18, 15), (21, 18), (2, 18), (5, 15)], WHITE)
    part.box(10, 1, 13, 4, WHITE, 1)
    part.onto(BRASS, 2.5)
    canvas.line([(5, 15), (18, 15)], BRASS[0])
    return canvas.outlined(INK)


def _eel() -> Canvas:
    canvas = Canvas(24, 24)
    part = Part(canvas)
    for n in range(36):
        part.disc(11 - 6 * math.sin(n / 4.6 - 1), 5 + n * 0.45, 2.8 - n / 18, WHITE)
    part.oval(13, 2, 21, 7, WHITE)
    part.onto(AQUA, 1)
    stamp(canvas, 17, 3, "k... .... .kkk", AQUA)
    stamp(canvas, 18, 10, "..33 .33. 3443 .33. 33..", BRASS)
    stamp(canvas, 2, 14, "..3 .3. 343 .3. 3..", BRASS)
    return canvas.outlined(INK)


def _spear() -> Canvas:
    canvas = Canvas(24, 24)
    canvas.line([(3, 20), (16, 7)], BRASS[2], 3)
    canvas.line([(3, 19), (16, 6)], BRASS[3])
    stamp(canvas, 1, 16, ".22.... 2232... .2232.. ...222. ....22. ....2..", RED)
    part = Part(canvas)
    part.polygon([(22, 1), (10, 5), (16, 7), (18, 13)], WHITE)
    part.onto(STEEL[1:], 1)
    return canvas.outlined(INK)


def _fins() -> Canvas:
    canvas = Canvas(24, 24)
    for x, y in ((7, 1), (16, 4)):
        part = Part(canvas)
        part.polygon(
            [(x - 2, y), (x + 2, y), (x + 3, y + 7), (x + 5, y + 17), (x, y + 15), (x - 5, y + 17), (x - 3, y + 7)],
            WHITE,
        )
        part.onto(LIME, 1.5, INK)
        canvas.oval(x - 1, y + 2, x + 1, y + 5, LIME[0])
        for side in (-1, 1):
            canvas.line([(x + side, y + 9), (x + 2 * side, y + 14)], LIME[1])
    return canvas


def _lodestone() -> Canvas:
    canvas = Canvas(24, 24)
    part = Part(canvas)
    part.pen.arc((3, 2, 20, 19), 180, 360, WHITE, 6)
    for left in (3, 15):
        part.box(left, 10, left + 5, 16, WHITE)
    part.onto(RED, 1.5)
    for left in (3, 15):
        stamp(canvas, left, 17, "333332 322221 322221 211111", STEEL)
    return canvas.outlined(INK)


def _tank() -> Canvas:
    canvas = Canvas(24, 24)
    for left in (4, 12):
        stamp(canvas, left + 1, 2, "33322 .121. .121.", BRASS)
        part = Part(canvas)
        part.box(left, 5, left + 7, 21, WHITE, 3)
        part.onto(AQUA, 2, INK)
    canvas.box(4, 13, 19, 14, BRASS[2])
    return canvas.outlined(INK)


def _watch() -> Canvas:
    canvas = Canvas(24, 24)
    stamp(canvas, 9, 1, "233 ..2 ..1", BRASS, mirror=True)
    ball(canvas, 11.5, 13, 8.5, 9, BRASS)
    ball(canvas, 11.5, 13, 5.5, 6, STEEL[2:], BRASS[0])
    canvas.line([(11, 9), (11, 13), (14, 15)], INK)
    return canvas.outlined(INK)


def _tooth() -> Canvas:
    canvas = Canvas(24, 24)
    part = Part(canvas)
    part.polygon([(4, 17), (8, 10), (11, 5), (17, 1), (16, 8), (19, 17)], WHITE)
    part.onto(STEEL[1:], 2)
    root = Part(canvas)
    root.polygon([(2, 18), (11, 14), (21, 18), (20, 22), (11, 19), (3, 22)], WHITE)
    root.onto(BRASS[:3], 1)
    return canvas.outlined(INK)


def icons() -> list[Canvas]:
    """In the order of the game's upgrades."""
    return [_spear(), anchor(), _bell(), _eel(), puffer(), _fins(), _lodestone(), _tank(), _watch(), _tooth()]


def gems() -> list[Canvas]:
    """Sea glass of three worths, and a bubble of air."""
    small, middling, large, air = (Canvas(12, 12) for _ in range(4))
    stamp(small, 4, 3, "..3.. .332. 3w221 33211 .211. ..1..", AQUA)
    stamp(middling, 3, 3, ".33332. 3w33221 3332211 .22211. ..211.. ...1...", BRASS[1:])
    stamp(large, 2, 2, "..33332 .3w33322 3ww332221 222221111 .2332110 ..23110 ...210 ....1", STEEL)
    air.pen.ellipse((1, 1, 10, 10), AQUA[1], WHITE)
    stamp(air, 3, 3, ".ww ww w . .....2 ...22", AQUA)
    return [canvas.outlined(INK) for canvas in (small, middling, large, air)]


def sting(ramp: Ramp) -> Canvas:
    distance = np.hypot(*(np.indices((11, 11)) - 5))
    pixels = colours((WHITE, WHITE, ramp[3], ramp[2], ramp[0], ramp[2], ramp[2]), (distance + 0.3) / 7)
    pixels[..., 3] = np.where(distance < 4.6, 255, 60 * (distance < 5.6))
    return from_pixels(pixels)


def stings() -> list[Canvas]:
    return [sting(ramp) for ramp in (PINK, RED, VIOLET)]


def digits() -> list[Canvas]:
    frames = []
    for rows in DIGITS.split():
        canvas = Canvas(5, 7)
        stamp(canvas, 1, 1, " ".join(f"{int(row):03b}" for row in rows).replace("0", "."), (INK, WHITE))
        frames.append(canvas.outlined(INK))
    return frames


def pop(step: int) -> Canvas:
    """One of six frames, in which a foe bursts into bubbles."""
    canvas = Canvas(24, 24)
    if step < 2:
        canvas.pen.ellipse(
            (7 - 2 * step, 7 - 2 * step, 16 + 2 * step, 16 + 2 * step), None if step else WHITE, WHITE, 2
        )
    for n in range(6 * (step > 0)):
        reach, radius = 4 + step * (0.8 + n % 3 * 0.25), max(0, (5 - step) // 2 + n % 2 - 0.5)
        x, y = 11.5 + reach * math.cos(n * 1.1), 13 + reach * math.sin(n * 1.1) - step * 0.6
        canvas.pen.ellipse([round(v) for v in (x - radius, y - radius, x + radius, y + radius)], outline=WHITE)
    return canvas


def blast(step: int) -> Canvas:
    """One of eight frames."""
    t, distance = (step + 1) / 8, np.hypot(*(np.indices((96, 96)) - 47.5)) / 46
    reach = (1 - (1 - t) ** 3) * (0.92 + 0.04 * noise(96, 9, 3))
    heat = 1.3 - t * 0.75 - 0.55 * (distance / reach) ** 2 + 0.05 * noise(96, 9, 4)
    pixels = colours((RED[3], BRASS[2], BRASS[3], BRASS[3], BRASS[4], WHITE), heat)
    pixels[..., 3] = 255 * ((distance < reach) & (distance > reach * (1.35 * t - 0.4 + 0.07 * noise(96, 7, 5))))
    return from_pixels(pixels)


def bubble() -> Canvas:
    canvas = Canvas(5, 5)
    stamp(canvas, 0, 0, ".333. 3w..2 3...2 3...2 .222.", AQUA)
    return canvas


def dot() -> Canvas:
    return white(np.ones((1, 1)))


def glow() -> Canvas:
    return white((1 - np.hypot(*(np.indices((64, 64)) - 31.5)) / 32).clip(0) ** 2)


def caustics() -> Canvas:
    """The net of light that waves cast on the seabed."""
    border, _, _ = cells(256, 5, 11, warp=3.5)
    strength = np.exp(-border / 2.6) * (0.7 + 0.25 * noise(256, 50, 12))
    return white(np.round(strength * 3) / 3)


def vignette() -> Canvas:
    y, x = np.indices((90, 160))
    return white((np.hypot((x - 79.5) / 80, (y - 44.5) / 50) - 0.45).clip(0) ** 1.6)


def depths() -> Canvas:
    """Rays of light and dark corners. They are one picture, since a software renderer pays dearly for each layer."""
    y, x = np.indices((90, 160))
    slant = x + 0.45 * y
    bands = np.sin(slant / 5.1) + np.sin(slant / 8.7 + 1) + 0.5 * np.sin(slant / 2.3)
    rays, canvas = white(bands.clip(0) / 14 * (1 - y / 90) ** 1.5), Canvas(160, 90)
    for layer, colour in (rays, AQUA[2]), (vignette(), INK + "d8"):
        canvas.image.alpha_composite(ImageChops.multiply(layer.image, Image.new("RGBA", (160, 90), colour)))
    return canvas
