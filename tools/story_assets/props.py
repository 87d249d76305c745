"""Buildings, plants, things to carry, and the frames of the interface."""

import math

import numpy as np

from tools.painting.canvas import fade, gradient
from tools.painting.shapes import box, circle, curve, ellipse, place, polygon, star

from .woodblock import (
    BARK,
    GOLD,
    INDIGO,
    INK,
    MIST,
    MOSS,
    PAPER,
    PINE,
    PINK,
    RED,
    STRAW,
    WHITE,
    WOOD,
    Print,
    leaf,
    stroke,
)


def teahouse() -> Print:
    p = Print(320, 220, (160, 220), samples=4)
    p.block(PAPER, box(-112, -130, 112, -14))
    p.block(gradient(p.y, {110: "#f08a3e", 200: "#ffe2a0"}), box(-100, -112, 100, -40), shade=0)
    p.flat(
        BARK,
        *(box(x, -112, x + 1.5, -40) for x in range(-88, 100, 14)),
        *(box(-100, y, 100, y + 1.5) for y in (-94, -76, -58)),
    )
    p.block(BARK, box(-34, -120, 34, -14), shade=0)
    p.block(INDIGO, *(box(x, -120, x + 21, -72) for x in (-34, -10.5, 13)))
    p.flat(PAPER, circle(0, -94, 8))
    p.block(WOOD, *(box(x - 4, -130, x + 4, 2) for x in (-112, -38, 38, 112)), box(-128, -20, 128, -10))
    eaves = curve(
        (-154, -126),
        (-154, -126),
        (-112, -150),
        (-78, -200),
        (-78, -200),
        (78, -200),
        (78, -200),
        (112, -150),
        (154, -126),
        (154, -126),
        (0, -118),
    )
    roof = p.block(gradient(p.y, {20: STRAW, 100: "#b5824c"}), eaves, line=1.5, shade=8)
    p.flat(
        BARK,
        *(stroke((x * 0.55, -196), (x, -122), 0.9, (-x * 0.12, 0)) for x in range(-140, 141, 10)),
        within=roof,
        opacity=0.5,
    )
    p.block(BARK, box(-88, -210, 88, -196, 5))
    for x in (-132, 132):
        lantern_at(p, x, -104)
    return p


def lantern_at(p: Print, x: float, y: float) -> None:
    p.flat(INK, box(x - 0.7, y - 21, x + 0.7, y))
    paper = p.block(RED, ellipse(x, y, 12, 14))
    p.flat(GOLD, ellipse(x, y, 7, 11), opacity=0.75)
    p.flat(BARK, *(stroke((x - 13, y + n), (x + 13, y + n), 0.6, (0, 2)) for n in range(-10, 11, 4)), within=paper)
    p.block(BARK, box(x - 5, y - 16, x + 5, y - 13), box(x - 5, y + 13, x + 5, y + 16), shade=0)


def tree(crown: str, light: str, seed: int) -> Print:
    p, rng = Print(260, 280, (130, 280), samples=4), np.random.default_rng(seed)
    tufts = [(-70, -140), (68, -168), (-42, -204), (18, -240)]
    boughs = [stroke((2, y + 46), (x, y), 9, (0, 16), 4) for x, y in tufts]
    p.block(BARK, stroke((0, 6), (8, -120), 26, (-34, 0), 15), stroke((7, -116), (10, -236), 15, (14, 0), 6), *boughs)
    for x, y in tufts:
        puffs = [ellipse(x + dx, y - 14 + abs(dx) * 0.3 + rng.uniform(-3, 3), 19, 13) for dx in range(-36, 37, 18)]
        mask = p.block(crown, *puffs, ellipse(x, y + 2, 50, 10), shade=6)
        spots = rng.uniform((x - 46, y - 22), (x + 46, y), (22, 2))
        p.flat(light, *(star(a, b, 4.5) for a, b in spots), within=mask)
    return p


def gate() -> Print:
    p = Print(170, 160, (85, 160), samples=4)
    p.block(
        RED,
        stroke((-48, 2), (-43, -132), 12),
        stroke((48, 2), (43, -132), 12),
        box(-66, -112, 66, -102),
        box(-5, -132, 5, -108),
    )
    p.block(RED, stroke((-72, -138), (72, -138), 10, (0, 12)))
    p.block(INK, stroke((-81, -149), (81, -149), 8, (0, 18)), box(-56, -14, -40, 2), box(40, -14, 56, 2), shade=0)
    return p


def stone_lamp() -> Print:
    p = Print(64, 88, (32, 88))
    p.fill(fade(p.distance(32, 36), 32, 4), GOLD, 0.5)
    p.block("#9aa3ad", box(-14, -8, 14, 2, 2), box(-6, -38, 6, -6), box(-15, -44, 15, -36, 3), box(-11, -62, 11, -42))
    p.block("#ffe2a0", box(-6, -58, 6, -47, 1), line=0.6, shade=0)
    p.block(
        "#7d8896",
        curve((-23, -63), (-23, -63), (-9, -70), (0, -78), (9, -70), (23, -63), (23, -63)),
        circle(0, -80, 3.5),
    )
    return p


def reeds() -> Print:
    p, rng = Print(80, 76, (40, 76)), np.random.default_rng(3)
    for n in range(9):
        tip = (n - 4) * 7.5, -rng.uniform(30, 62)
        p.block(PINE if n % 2 else MOSS, leaf(((n - 4) * 2, 3), tip, 4.5, (-tip[0] * 0.4, -6)), line=0.6, shade=0)
        if n % 3 == 1:
            p.block(PAPER, leaf(tip, (tip[0] + 13, tip[1] - 8), 5, (-3, -5)), line=0.5, shade=0)
    return p


def nest() -> Print:
    p, rng = Print(130, 70, (65, 70)), np.random.default_rng(5)
    for x, y in ((-24, -36), (24, -35), (0, -42)):
        p.block(MIST, circle(x, y, 13), leaf((x, y - 10), (x + 5, y - 22), 4))
        p.block(GOLD, polygon((x - 8, y - 2), (x - 19, y + 1), (x - 8, y + 3)), line=0.7, shade=0)
        p.flat(INK, circle(x - 4, y - 4, 1.8))
    p.block(WOOD, curve((-56, -28), (0, -25), (56, -28), (38, -2), (-38, -2)), shade=6)
    twigs = rng.uniform((-56, -28, -6), (22, -6, 6), (16, 3))
    p.block(STRAW, *(stroke((x, y), (x + 34, y + d), 1.6, (0, 4)) for x, y, d in twigs), line=0.4, shade=0)
    return p


def trestle() -> Print:
    p = Print(56, 40, (28, 40))
    p.block("#8c94a3", curve((-24, 2), (-14, -20), (0, -32), (14, -20), (24, 2)), shade=4)
    return p


def derrick() -> Print:
    """The frame from which the bale hangs."""
    p = Print(280, 380, (140, 380), samples=4)
    p.block(
        WOOD,
        stroke((20, 4), (20, -366), 12, tip=9),
        stroke((20, -290), (-50, -352), 6),
        stroke((20, -290), (80, -352), 6),
    )
    p.block(WOOD, box(-112, -360, 116, -350, 3))
    p.block(STRAW, circle(-90, -350, 9), circle(100, -350, 7), box(12, -296, 28, -284, 2))
    return p


def plank() -> Print:
    p = Print(248, 16, (124, 8))
    board = p.block(WOOD, box(-120, -5, 120, 5, 3))
    p.flat(RED, box(70, -6, 121, 6), within=board)
    p.block(GOLD, circle(0, 0, 3.5), line=0.7, shade=0)
    return p


def bale() -> Print:
    p = Print(60, 48, (30, 24))
    straw = p.block(STRAW, box(-26, -20, 26, 20, 14), shade=5)
    p.flat(WOOD, *(box(-26, y, 26, y + 0.7) for y in range(-16, 20, 5)), within=straw)
    p.block(RED, *(box(x - 1.5, -20, x + 1.5, 20, 1) for x in (-13, 0, 13)), line=0.5, shade=0)
    return p


def tassel() -> Print:
    p = Print(24, 40, (12, 10))
    p.block(RED, polygon((-3, 2), (3, 2), (8, 26), (-8, 26)))
    p.block(GOLD, circle(0, 0, 6))
    return p


def things() -> dict[str, Print]:
    mallet, cake, lantern, fruit, heart, moon = (Print(48, 48, (24, 24)) for _ in range(6))
    mallet.block(STRAW, place(box(-2.2, -8, 2.2, 25, 2), (0, 0), 40), shade=1)
    head = mallet.block(WOOD, place(box(-14, -17, 14, -3, 4), (0, 0), 40))
    mallet.flat(RED, *(place(box(x, -18, x + 3, 0), (0, 0), 40) for x in (-10, 7)), within=head)
    cake.block(STRAW, stroke((-19, 20), (18, -19), 2), shade=0)
    for colour, at in ((MOSS, -8), (WHITE, 1), (PINK, 10)):
        cake.block(colour, circle(at, -at, 8))
    lantern_at(lantern, 0, 2)
    fruit.block("#ee8434", ellipse(0, 3, 16, 13.5), shade=4)
    fruit.block(
        PINE, *(leaf((0, -10), (x, y), 6) for x, y in ((-12, -7), (12, -7), (-4, -2), (3, -18))), line=0.7, shade=0
    )
    heart.block(
        RED, curve((0, -6), (0, -6), (8, -13), (15, -5), (0, 14), (0, 14), (-15, -5), (-8, -13)), line=1.5, shade=3
    )
    heart.flat(WHITE, ellipse(-8, -6, 2.5, 2), opacity=0.8)
    moon.block("#fff1b8", circle(0, 0, 13), line=1.5, shade=4)
    return {"mallet": mallet, "dumplings": cake, "lantern": lantern, "persimmon": fruit, "heart": heart, "pip": moon}


def moon() -> Print:
    p = Print(280, 280, (140, 140), samples=4)
    p.fill(fade(p.distance(140, 140), 140, 30) ** 2, "#ffe9a8", 0.6)
    p.flat(gradient(p.y, {80: "#fffbe6", 200: "#ffe39a"}), circle(0, 0, 62))
    marks = [
        ellipse(2, 16, 24, 17),
        circle(-18, -6, 12),
        *(place(ellipse(0, -15, 4.5, 15), (-15, -12), a) for a in (15, 48)),
    ]
    p.flat("#ecc878", *marks, circle(28, 20, 6), opacity=0.45)
    return p


def petal() -> Print:
    p = Print(12, 12, (6, 6))
    p.flat(WHITE, leaf((-5, 2), (5, -2), 5, (0, -2)))
    return p


def feather() -> Print:
    p = Print(60, 20, (30, 10))
    p.block(WHITE, leaf((-27, 0), (27, 0), 13, (0, -3)))
    p.flat(INDIGO, stroke((-28, 1), (18, -1), 1.2, (0, -2)))
    return p


def swoosh() -> Print:
    p = Print(112, 112, (56, 56))
    arc = [(math.cos(a), math.sin(a), math.sin((a + 1.5) * 1.45)) for a in np.linspace(-1.5, 0.66, 30)]
    edge = [(54 * x, 54 * y) for x, y, _ in arc] + [((54 - 13 * w) * x, (54 - 13 * w) * y) for x, y, w in arc[::-1]]
    p.flat(WHITE, polygon(*edge))
    return p


def frame(paper: str, trim: str, inset: float) -> Print:
    p = Print(48, 48, (24, 24))
    p.block(paper, box(-22, -22, 22, 22, 6), line=1.8, shade=0)
    edge = 22 - inset
    p.fill(p.area(box(-edge, -edge, edge, edge, 4)) - p.area(box(1 - edge, 1 - edge, edge - 1, edge - 1, 3)), trim)
    return p
