"""Tomo the rabbit, Granny Gama the toad, the umbrella, the parts of Sagi the heron, and their portraits."""

import math
from collections.abc import Callable

import numpy as np

from tools.painting.canvas import fade, gradient
from tools.painting.shapes import box, circle, curve, ellipse, place, polygon

from .woodblock import (
    BARK,
    BLUE,
    GOLD,
    INDIGO,
    INK,
    MIST,
    MOSS,
    PAPER,
    PINK,
    RED,
    STRAW,
    WHITE,
    WOOD,
    Print,
    leaf,
    stroke,
)

PLUM = "#7c4a78"


def rabbit_head(p: Print, y: float, ears: float) -> None:
    for x, lean in ((-3, -14), (4, 4)):
        p.block(WHITE, place(ellipse(0, -11, 3.7, 12), (x, y - 7), lean - ears), shade=1)
        p.flat(PINK, place(ellipse(0.3, -12, 1.6, 8), (x, y - 7), lean - ears))
    p.block(WHITE, curve((-10, y), (-6, y - 8), (3, y - 9.5), (10, y - 4), (13, y + 3), (6, y + 8.5), (-6, y + 7.5)))
    p.flat(
        INK,
        ellipse(1.5, y - 0.5, 1.5, 2.1),
        ellipse(9, y - 0.8, 1.2, 2),
        stroke((4.6, y + 4.4), (8, y + 4.4), 0.6, (0, 1.6)),
    )
    p.flat(WHITE, circle(2, y - 1.3, 0.6), circle(9.3, y - 1.6, 0.5))
    p.flat(PINK, ellipse(-2.5, y + 3.4, 2.6, 1.6))
    p.flat(RED, ellipse(6.3, y + 2.3, 1.2, 0.8))


def rabbit(p: Print, stride: float = 0, bob: float = 0, ears: float = 0, arm: float = 15, wind: float = 0) -> Print:
    """Its feet are at the origin. The angles are in degrees."""
    p.block(RED, leaf((-4, -24 + bob), (-15 - 7 * wind, -15 - 11 * wind + 2 * bob), 6, (0, 3 * bob - 2)), shade=1)
    p.block(WHITE, circle(-10, -10 + bob, 3.8), shade=1)
    for x, swing in ((-3, stride), (3, -stride)):
        limb = [place(part, (x, -10), swing) for part in (box(-2.4, 0, 2.4, 8, 2), ellipse(1.8, 7.4, 4.8, 2.3))]
        p.block(WHITE, *limb, shade=1)
    coat = p.block(
        INDIGO,
        curve((-6, -26 + bob), (6, -26 + bob), (9.5, -8 + bob), (9.5, -8 + bob), (-9.5, -8 + bob), (-9.5, -8 + bob)),
    )
    p.flat(
        MIST, *(circle(x, y + bob, 0.8) for x, y in ((-6, -10), (-2, -11), (2, -10), (6, -11), (5, -19))), within=coat
    )
    p.flat(GOLD, box(-10, -16 + bob, 10, -13 + bob), within=coat)
    p.block(RED, box(-8, -27 + bob, 8, -21.5 + bob, 2.7), shade=1)
    rabbit_head(p, -33 + bob, ears)
    p.block(WHITE, place(circle(0, 9, 2.4), (-1, -21 + bob), arm), shade=0)
    p.block(BLUE, place(box(-2.8, -1, 2.8, 7.5, 2), (-1, -21 + bob), arm), shade=1)
    return p


def tomo() -> list[Print]:
    """Two frames of standing, eight of running, and one each of rising, falling and hanging."""
    poses: list[tuple[float, ...]] = [(0, 0, 0), (0, 0.8, 5)]
    for turn in np.arange(8) * math.tau / 8:
        swing = math.sin(turn)
        poses.append((55 * swing, -1.6 * abs(swing), 28 + 8 * math.cos(2 * turn), 60 * swing, 1))
    poses += [(45, -1, 48, 70, 0.3), (-25, 0, -8, 115, 1.3), (15, 0, 35, -125, 1)]
    return [rabbit(Print(64, 72, (32, 70)), *pose) for pose in poses]


def toad(p: Print, breath: float = 0) -> Print:
    p.block(RED, box(-31, -8, 31, 0, 4))
    robe = p.block(PLUM, curve((-26, -8), (-22, -28), (0, -40), (22, -28), (26, -8), (0, -5)), shade=4)
    p.flat(
        PINK,
        *(circle(x, y, 1.7) for x, y in ((-19, -14), (-15, -24), (18, -22), (20, -12), (-10, -9), (11, -9))),
        within=robe,
    )
    p.block(PAPER, ellipse(0, -32, 14 + breath, 9 + breath))
    head = p.block(MOSS, ellipse(0, -43, 22, 11.5), circle(-11, -53, 7), circle(11, -53, 7), shade=3)
    p.flat(
        "#5f8449", circle(-18, -44, 1.4), circle(0, -51, 1.2), circle(17, -46, 1.5), circle(3, -48, 0.9), within=head
    )
    for x in (-11, 11):
        p.block(GOLD, circle(x, -53, 4.4), line=0.6, shade=0)
        p.flat(INK, box(x - 3, -53.6, x + 3, -51.4, 1), stroke((x - 5, -55), (x + 5, -55), 1.4, (0, -2)))
    p.flat(INK, stroke((-16, -42), (16, -42), 1.1, (0, 8)), circle(-2, -45, 0.6), circle(2, -45, 0.6))
    p.flat(PINK, ellipse(-16, -38.5, 3, 1.6), ellipse(16, -38.5, 3, 1.6), within=head)
    p.block(WHITE, box(-5, -23, 5, -13, 2), shade=1)
    p.block(MOSS, circle(-8, -16, 3.4), circle(8, -16, 3.4), shade=1)
    return p


def umbrella(crouch: float) -> Print:
    p, y = Print(56, 68, (28, 66)), 5 * crouch
    p.block(PAPER, stroke((0, -20 + y), (0, -4), 4, (7 * crouch, 0)), shade=0)
    p.block(WOOD, box(-8, -5, 9, -2, 1), box(-6, -3, -3, 0), box(4, -3, 7, 0), shade=0)
    hem = [(x * (1 + 0.15 * crouch), -17 + y - 3 * (n % 2)) for n, x in enumerate(np.linspace(19, -19, 9))]
    shade = p.block(PLUM, polygon((0, -58 + y), *hem))
    p.flat(INK, *(stroke((0, -58 + y), end, 0.6) for end in hem[2:-1:2]), within=shade, opacity=0.6)
    p.flat(PAPER, stroke((-20, -25 + y), (20, -25 + y), 3, (0, 3)), within=shade)
    p.block(STRAW, polygon((-3, -62 + y), (3, -62 + y), (5, -51 + y), (-5, -51 + y)), shade=1)
    p.block(WHITE, ellipse(2, -39 + y, 6, 6.5), shade=1)
    p.flat(INK, circle(4, -39 + y, 2.8))
    p.block(RED, stroke((3, -28 + y), (17, -21 + 2 * y), 6, (5, -5), 3), shade=1)
    return p


def heron_head(p: Print) -> Print:
    """The neck ends at the origin, and the beak points along x."""
    p.block(INK, leaf((-4, -12), (-52, -2), 5, (0, -14)), leaf((-6, -8), (-44, 10), 4, (-4, -10)), shade=0)
    p.block("#e08f3c", polygon((16, 1), (76, 3), (14, 11)), shade=1)
    p.block(GOLD, polygon((16, -9), (84, 2), (16, 4)), shade=1)
    head = p.block(WHITE, curve((-16, 0), (-9, -14), (8, -16), (23, -7), (22, 8), (4, 14), (-11, 11)), shade=4)
    p.flat(INDIGO, leaf((22, -8), (-22, -3), 9, (0, -12)), within=head)
    p.flat(RED, ellipse(9, -2, 8, 6), within=head)
    p.block(GOLD, circle(10, -2, 3.8), line=0.6, shade=0)
    p.flat(INK, circle(11, -2, 2), stroke((4, -7), (17, -4), 1.6))
    return p


def heron_body() -> Print:
    p = Print(220, 120, (120, 56), samples=4)
    p.block(INDIGO, *(leaf((-40, 0), (-114 + 7 * n, 20 + 10 * n), 16, (0, -8)) for n in range(4)))
    p.block(WHITE, curve((-72, 16), (-36, -26), (24, -40), (62, -16), (56, 24), (10, 44), (-36, 36)), line=1.5, shade=8)
    p.block(WHITE, *(leaf((56 - 3 * n, 0 + 6 * n), (72 - 11 * n, 44 + 4 * n), 7, (7, 0)) for n in range(3)), line=0.8)
    return p


def heron_wing() -> Print:
    """The shoulder is at (150, 30)."""
    p = Print(176, 100, (150, 30), samples=4)
    for colour, reach, count in ((INDIGO, 144, 6), (BLUE, 106, 6), (MIST, 66, 5)):
        for n in reversed(range(count)):
            angle = 0.1 + 0.11 * n
            length = reach * (1 - 0.1 * n)
            p.block(colour, leaf((0, 0), (-length * math.cos(angle), length * math.sin(angle)), 19, (0, -10)), line=0.9)
    p.block(MIST, ellipse(-8, 0, 24, 15))
    return p


def heron_neck() -> Print:
    """Straight along x, to be bent by its mesh."""
    p = Print(280, 40, (0, 20), samples=4)
    neck = p.block(
        WHITE, np.array([(1, -17), (60, -11), (279, -8), (279, 8), (60, 11), (1, 17)], float), line=1.4, shade=0
    )
    p.fill(neck * fade(p.y, 22, 14), MIST)
    p.flat(INDIGO, *(leaf((x, 4), (x - 13, 5), 3) for x in range(50, 270, 19)), within=neck)
    return p


def heron_leg(foot: bool) -> Print:
    """Its upper joint is at (10, 12), and the lower one is 80 to the right."""
    p = Print(100, 24, (10, 12))
    p.block("#c9763d", stroke((0, 0), (80, 0), 6 if foot else 8, tip=5), circle(0, 0, 5.5), shade=1)
    p.flat(BARK, *(box(x, -2, x + 1, 2) for x in range(16, 76, 8)))
    if not foot:
        p.block(WHITE, leaf((-6, 0), (42, 0), 17))
    return p


def heron_foot() -> Print:
    p = Print(56, 16, (20, 10))
    p.block("#c9763d", *(stroke((0, -2), end, 5, (0, -2), 2) for end in ((32, 3), (20, 4), (-16, 3))), shade=1)
    return p


def portrait(sky: str, origin: tuple[float, float], zoom: float, draw: Callable[[Print], object]) -> Print:
    p = Print(120, 120, origin, zoom)
    p.fill(p.below(-1), gradient(p.y, {0: sky, 120: PAPER}))
    draw(p)
    p.fill(fade(p.distance(60, 60), 55.5, 56), INK)
    p.pixels *= fade(p.distance(60, 60), 59, 58.5)[..., None]
    return p


def heron_bust(p: Print) -> None:
    p.block(WHITE, stroke((-4, 0), (-2, 70), 20, (-22, 0), 26), shade=4)
    heron_head(p)


def portraits() -> dict[str, Print]:
    return {
        "tomo": portrait(BLUE, (57, 155), 2.5, rabbit),
        "gama": portrait("#e8906a", (60, 138), 1.9, toad),
        "sagi": portrait(INDIGO, (40, 52), 1.05, heron_bust),
    }
