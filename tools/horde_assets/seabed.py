"""The seabed's tiles. A terrain's tile lies where four cells meet, with a shape for each set that it covers."""

import math
import random
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tools.platformer_assets.pixels import Canvas, blend

from .palette import (
    AQUA,
    BRASS,
    GRASS,
    INK,
    MARBLE,
    PAVING,
    PINK,
    RED,
    ROCK,
    SAND,
    SHADOW,
    SILT,
    VIOLET,
    WHITE,
    Field,
    Part,
    Ramp,
    ball,
    cells,
    colours,
    from_pixels,
    noise,
    stamp,
)  # fmt: skip

CELL, REPEAT = 32, 4
SIZE = CELL * REPEAT  # after which a texture repeats
Y, X = np.indices((SIZE, SIZE))
Pixels = NDArray[np.uint8]
Cover = Callable[[int], Field]
"""How far inside a terrain the point is that lies so many pixels below each pixel. Its edge is at 0."""


def _cover(corners: int) -> Cover:
    def at(below: int) -> Field:
        across, down = (((place - 3) / (CELL - 7)).clip(0, 1) for place in (X % CELL, Y % CELL + below))
        weights = (1 - across) * (1 - down), across * (1 - down), (1 - across) * down, across * down
        return np.asarray(sum(weight * (corners >> bit & 1) for bit, weight in enumerate(weights)) - 0.5)

    return at


def _cut(pixels: Pixels) -> list[Canvas]:
    places = range(0, SIZE, CELL)
    return [from_pixels(pixels[y : y + CELL, x : x + CELL]) for y in places for x in places]


def _only(pixels: Pixels, where: NDArray[np.bool_]) -> Pixels:
    return np.asarray(pixels * where[..., None], np.uint8)


def sand() -> list[Canvas]:
    ripple = np.sin((Y + X / 4) * math.tau / (SIZE / 12) + 1.3 * noise(SIZE, 30, 1))
    ridges = (ripple > 0.8) * 0.2 - (np.roll(ripple, 2, 0) > 0.88) * 0.2
    grains = np.round(noise(SIZE, 0.5, 3) / 5.2) * 0.2
    return _cut(colours(SAND, 0.5 + ridges * (noise(SIZE, 14, 2) > -0.5) + grains))


def silt(cover: Cover) -> Pixels:
    depth = cover(0) + 0.11 * noise(SIZE, 12, 4).clip(-2, 2) + 0.04 * ((X + Y) % 2)
    mottle = 0.055 * noise(SIZE, 5, 5) + np.round(noise(SIZE, 1, 6) / 5) * 0.25
    return _only(colours(SILT, np.where(depth < 0.16, 0.9, 0.6 + mottle)), depth > 0)


def grass(cover: Cover) -> Pixels:
    rough = 0.1 * noise(SIZE, 9, 7).clip(-2, 2)
    pixels = _only(colours(GRASS, 0.33 + 0.06 * noise(SIZE, 6, 8)), cover(0) + rough > 0.05)
    roots, lean = np.random.default_rng(9).random((SIZE, SIZE)) < 0.035, noise(SIZE, 30, 10) > 0
    for height, shade in enumerate((0, 2, 2, 3, 3)):
        blades = np.roll(roots, -height, 0) & (cover(height) + np.roll(rough, -height, 0) > -0.12)
        blades = np.where(lean, np.roll(blades, height // 3, 1), blades)
        pixels[blades] = colours(GRASS, np.array((shade + 0.5) / len(GRASS)))
    return pixels


def paving(cover: Cover) -> Pixels:
    shifted = (X + Y // 16 % 2 * 8) % SIZE
    luck = np.random.default_rng(13).random((SIZE // 16, SIZE // 16))[Y // 16, shifted // 16]
    level = 0.32 + 0.3 * luck + 0.025 * noise(SIZE, 3, 14) + 0.2 * ((Y % 16 == 0) | (shifted % 16 == 0))
    cracks = (np.abs(noise(SIZE, 12, 15)) < 0.05) & (luck < 0.3)
    level[(Y % 16 == 15) | (shifted % 16 == 15) | cracks] = 0
    depth = cover(0) + 0.12 * noise(SIZE, 14, 16).clip(-2, 2)
    return _only(colours(PAVING, np.where(depth < 0.05, 0.1, level)), (depth > 0) & (luck < 0.95))


_STONES = cells(SIZE, 7, 17, warp=1.2)


def reef(cover: Cover) -> Pixels:
    """Rock, with a top, a face below that, and a shadow."""
    rough = 0.1 + 0.045 * noise(SIZE, 7, 18).clip(-2, 2)

    def solid(below: int) -> NDArray[np.bool_]:
        return np.asarray(cover(below) + np.roll(rough, -below, 0) > 0)

    border, above, luck = _STONES
    top, whole = solid(7), solid(7) | solid(3) | solid(-2)
    level = np.where(border < 1.3, 0.4, 0.58 + 0.3 * above + 0.1 * luck)
    level = np.where(solid(9) & solid(6), level, 0.9)
    face = 0.2 + 0.2 * solid(3) + 0.08 * noise(SIZE, 3, 19)[0]
    pixels = _only(colours(ROCK, np.where(top, level, face)), whole)
    moss = top & solid(10) & (noise(SIZE, 13, 20) + 0.35 * noise(SIZE, 2, 21) > 0.95)
    pixels[moss] = colours(("#4b3f83", "#6d4a93", "#96599f"), 0.45 + 0.25 * noise(SIZE, 2, 22))[moss]
    edge = cover(7) + np.roll(rough, -7, 0) > -0.05
    pixels[(edge | solid(-3)) & ~whole] = colours([INK], np.array(0.0))
    pixels[(solid(-8) | (cover(-2) + rough > -0.12)) & (pixels[..., 3] == 0)] = colours([SHADOW], np.array(0.0))
    return pixels


def terrain(paint: Callable[[Cover], Pixels]) -> list[Canvas]:
    """For each of the 16 sets of corners, a tile for each place in the texture."""
    return [tile for corners in range(16) for tile in _cut(paint(_cover(corners)))]


def _dull(ramp: Ramp, share: float) -> Ramp:
    return [blend(colour, SAND[1], share) for colour in ramp]


def litter() -> list[Canvas]:
    """Small flat things, each in three places."""
    things = (
        ("...3... ...3... 3333332 .23321. ..222.. .21.21. .1...1.", _dull(RED, 0.6)),
        (".3232. 323232 232321 .2221. ..11.. .1111.", _dull(MARBLE, 0.45)),
        (".332..... 32221.... 21111..32 .000..321 ...32..00 ...00....", _dull(ROCK[2:], 0.2)),
        ("3.3.3.3..33. 333333333k33 2.2.2.2..22.", _dull(MARBLE, 0.5)),
        ("3...3.. 2.3.2.3 2.2.2.2 .2.21.2 .1.1.1. ..000..", GRASS[1:]),
        ("..33.. .3223. 321.23 32.232 .2332. ..11..", _dull(PINK, 0.65)),
        ("..3333.. .322221. 32222211 22221111 .111110. ..0000..", _dull(ROCK[1:], 0.15)),
        ("4.3.4 3.3.3 .323. ..2.. .000.", GRASS),
    )
    rng, tiles = random.Random(3), []
    for rows, ramp in things * 3:
        tiles.append(canvas := Canvas(CELL, CELL))
        stamp(canvas, rng.randrange(20), rng.randrange(24), rows, ramp)
    return tiles


def mosaic() -> list[Canvas]:
    """A compass rose, four tiles each way."""
    dy, dx = Y // 2 * 2 - 63, X // 2 * 2 - 63
    distance, eighths = np.hypot(dx, dy), np.arctan2(dy, dx) / math.tau * 8
    off = eighths - np.round(eighths)
    rose = distance < np.where(np.round(eighths) % 2, 34, 50) / (1 + 4 * np.abs(off))
    rings = (np.abs(distance - 60) < 1.5) | (np.abs(distance - 51) < 1.2) | ((distance > 51) & (eighths * 4 % 1 < 0.3))
    pixels = colours(PAVING, 0.12 + 0.035 * noise(SIZE, 4, 23))
    gold = colours(_dull(BRASS[1:4], 0.55), np.where(rose, 0.5 + 0.4 * np.sign(off), 0.5))
    pixels[rose | rings] = gold[rose | rings]
    return _cut(_only(pixels, distance < 62))


def _branching(ramp: Ramp, seed: int) -> Canvas:
    canvas, rng = Canvas(CELL, 64), random.Random(seed)
    part = Part(canvas)

    def grow(x: float, y: float, angle: float, depth: int) -> None:
        end = x + (3 + depth * 1.3) * math.sin(angle), y - (3.5 + depth * 1.5) * math.cos(angle)
        part.line([(x, y), end], WHITE, 2 + depth // 2)
        for side in (-1, 1) * (depth > 0):
            grow(*end, angle * 0.6 + side * rng.uniform(0.4, 0.75), depth - 1)

    grow(16, 46, 0, 3)
    part.onto(ramp, 1)
    return canvas.outlined(INK)


def _sponges(ramp: Ramp) -> Canvas:
    canvas = Canvas(CELL, 64)
    for x, top, foot in ((13, 24, 43), (19, 31, 45), (7, 35, 46)):
        part = Part(canvas)
        part.box(x, top, x + 6, foot, WHITE, 2)
        part.onto(ramp, 1.5, INK)
        canvas.oval(x + 2, top + 1, x + 4, top + 2, INK)
    return canvas


def _dome(ramp: Ramp) -> Canvas:
    canvas = Canvas(CELL, 64)
    for x, y, radius in ((14, 38, 8), (23, 43, 4)):
        ball(canvas, x, y, radius, radius * 0.75, ramp, INK)
    for n in range(16):
        canvas.dot(14 + 1.6 * math.sqrt(n) * math.cos(n * 2.4), 38 + 1.1 * math.sqrt(n) * math.sin(n * 2.4), ramp[0])
    return canvas


def _column(top: int) -> Canvas:
    canvas = Canvas(CELL, 64)
    canvas.oval(1, 50, 31, 63, SHADOW)
    stone = Canvas(CELL, 64)
    for left, upper, lower in ((3, 42, 54), (6, 41, 50)):
        stone.box(left, upper + 5, 31 - left, lower + 5, MARBLE[0], 2)
        stone.box(left, upper, 31 - left, lower, MARBLE[1 + (left > 3)], 2)
    for x, shade in enumerate("2332322121110100", 8):
        stone.line([(x, top + 2), (x, 48 + (9 < x < 22))], MARBLE[int(shade)])
    stone.polygon([(8, top + 2), (12, top - 3), (17, top - 1), (23, top), (23, top + 3), (15, top + 5)], MARBLE[3])
    stone.line([(12, top), (16, top + 2), (20, top + 1)], MARBLE[2])
    stamp(stone, 17, 39, "..3... .32.3. .2.23. 323232 222221 .1211.", GRASS[1:])
    canvas.paste(stone.outlined(INK))
    return canvas


def _kelp(phase: float) -> Canvas:
    canvas = Canvas(CELL, 64)
    for x, length, shift, shade in ((12, 28, 0, GRASS[3]), (20, 22, 2, GRASS[3]), (16, 42, 4, GRASS[4])):
        frond = Canvas(CELL, 64)
        stem = [(x + n / 10 * math.sin(n / 7 - phase + shift), 46 - n) for n in range(length)]
        for leaf, (across, down) in enumerate(stem[5:-2:4]):
            side = (-1, 1)[leaf % 2]
            frond.polygon([(across, down), (across + 4 * side, down - 2), (across + 5 * side, down - 6)], shade)
        frond.line(stem, blend(shade, BRASS[3], 0.25))
        canvas.paste(frond.outlined(GRASS[0]))
    return canvas


KELP, CORALS, COLUMNS = range(8), range(8, 17), range(17, 20)


def uprights() -> list[Canvas]:
    """Two cells high: the frames of kelp, the corals, and the columns."""
    pink, gold, aqua, violet, red = (_dull(ramp, 0.3) for ramp in (PINK[:4], BRASS[:4], AQUA, VIOLET[1:], RED[:4]))
    corals = [_branching(ramp, seed) for seed, ramp in enumerate((pink, red, aqua, violet))]
    corals += [_sponges(gold), _sponges(violet), _dome(pink), _dome(aqua), _dome(gold)]
    return [*(_kelp(n * math.tau / len(KELP)) for n in KELP), *corals, *map(_column, (8, 20, 30))]


def chart() -> list[Canvas]:
    """A wall, as the minimap shows it."""
    canvas = Canvas(CELL, CELL)
    canvas.box(0, 0, CELL, CELL, ROCK[4])
    return [canvas]
