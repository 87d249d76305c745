"""The diver, the five kinds of foe, and the Dowager."""

import math

from tools.platformer_assets.pixels import Canvas

from .palette import (
    AQUA,
    BRASS,
    CANVAS,
    INK,
    LIME,
    PINK,
    RED,
    STEEL,
    VIOLET,
    WHITE,
    Part,
    ball,
    grounded,
    stamp,
)  # fmt: skip

STEPS = 4


def diver(phase: float, stride: float) -> Canvas:
    """Facing right. `phase` goes once round in two steps."""
    canvas, swing = Canvas(28, 36), math.sin(phase) * stride
    y = round(-abs(swing) * 1.2 if stride else 0.5 + 0.5 * math.cos(phase))
    stamp(canvas, 5, 15 + y, ".kk. 2321 2321 0000 2321 2321 2211 .11.", RED)
    for side, ramp in ((-1, CANVAS[:2]), (1, CANVAS[1:])):
        x, lift = 13 - 2 * side + 3 * swing * side, max(0, math.cos(phase) * side * stride) * 2
        canvas.line([(14 - 2 * side, 22), (x + 1, 26 - lift)], ramp[1], 3)
        stamp(canvas, round(x - 1), round(26 - lift), "232.. 12221", BRASS)
    ball(canvas, 13.5, 19.5 + y, 4.5, 4, CANVAS)
    canvas.box(10, 22 + y, 17, 22 + y, BRASS[0])
    canvas.dot(15, 22 + y, BRASS[3])
    ball(canvas, 11 - 2 * swing, 21 + y, 1.5, 1.5, RED[1:4], CANVAS[0])
    stamp(canvas, 9, 16 + y, "2333222211 .11111110.", BRASS)
    ball(canvas, 13.5, 9.5 + y, 6.5, 6.5, BRASS)
    stamp(canvas, 12, 1 + y, ".33. 1221", BRASS)
    stamp(canvas, 7, 9 + y, "10 30 10", BRASS)
    porthole = "..bbbb.. .b2332b. b2w3222b b3k22k1b b2k22k1b b222111b .b1111b. ..bbbb.."
    stamp(canvas, 12, 6 + y, porthole, AQUA, b=BRASS[0])
    return grounded(canvas, 28, 16)


def nipper(step: int) -> Canvas:
    canvas, bob = Canvas(32, 32), step % 2
    stamp(canvas, 10, 18, ("11.... 1.1... ..1..." if bob else ".1.... 1..1.. 1....."), RED, mirror=True)
    stamp(canvas, 11, 12 + bob, "..ww. ..wk. .3343 23333 22222 1222k .1111", RED, mirror=True)
    for left, up in ((8, step < 2), (20, step >= 2)):
        stamp(canvas, left, 10 if up else 12, "3..3 33.3 2332 .22." if up else ".33. 3433 2332 .22.", RED)
    return grounded(canvas, 20, 12)


def jelly(step: int) -> Canvas:
    canvas, top = Canvas(32, 32), 8 + (0, -1, -1, 0)[step]
    bells = "...333 .33444 234433 23k333 22k222 121212", "....33 ..3344 .23443 .2k333 .2k222 .22222 ..1212"
    for n, x in enumerate((12, 14, 17, 19)):
        for y in range(5 - n % 3 % 2):
            canvas.dot(x + round(0.7 * math.sin(y + step * math.pi / 2 + n)), top + 6 + y, PINK[3 - y // 2])
    stamp(canvas, 10, top, bells[step in (1, 2)], PINK, mirror=True)
    return grounded(canvas, 21, 10)


def darter(step: int) -> Canvas:
    canvas = Canvas(32, 32)
    tail = ("2.. 22. .22 12. 1..", "... 22. 122 11. ...", "... ... 222 12. 1..", "... 22. 122 11. ...")[step]
    stamp(canvas, 9, 12, tail, LIME)
    stamp(canvas, 12, 10, "..11..... .12222... 2232wk22. 2222ww222 1212222kw .133333.. ..1......", LIME)
    return grounded(canvas, 20, 10)


def urchin(step: int) -> Canvas:
    canvas = Canvas(32, 32)
    for n in range(12):
        angle, length = (n + step / 2) * math.tau / 12, 9 - n % 2 * 1.5
        tip = 15.5 + length * math.cos(angle), 13.5 + length * math.sin(angle)
        canvas.line([(15.5, 13.5), tip], VIOLET[3])
        canvas.dot(*tip, VIOLET[4])
    ball(canvas, 15.5, 13.5, 5.5, 5.5, VIOLET[:4])
    stamp(canvas, 12, 12, "kk.. 33k. 43k. ....", BRASS, mirror=True)
    return grounded(canvas, 21, 16)


def angler(step: int) -> Canvas:
    canvas, gape, wag = Canvas(32, 32), (0, 1, 2, 1)[step], (-1, 0, 1, 0)[step]
    canvas.polygon([(8, 16), (1, 10 + wag), (3, 16 + wag), (1, 21 + wag)], RED[2])
    canvas.polygon([(8, 11), (9, 5), (12, 8), (14, 4), (17, 8)], RED[2])
    ball(canvas, 17, 16, 11, 9, STEEL[:3])
    canvas.polygon([(16, 17), (28, 14), (29, 19 + gape), (21, 20 + gape)], RED[0])
    canvas.line([(17, 19), (21, 21 + gape), (29, 20 + gape)], STEEL[1], 2)
    for x in (20, 23, 26):
        stamp(canvas, x, 16 - (x - 20) // 3, "ww w.", RED)
        stamp(canvas, x + 1, 19 + gape, ".w ww", RED)
    stamp(canvas, 18, 9, "kk... .kkkk .33k3 .34k3 ..33.", BRASS)
    stamp(canvas, 10, 17, ("..22 2332 .21." if step < 2 else "2222 .332 ..1."), RED)
    canvas.line([(19, 7), (21, 3), (25, 2), (27, 4)], STEEL[2])
    stamp(canvas, 26, 4 + step % 2, ".33. 3ww3 3w43 .33.", BRASS)
    return grounded(canvas, 26, 22)


def foes() -> list[Canvas]:
    """A row for each kind."""
    return [kind(step) for kind in (nipper, jelly, darter, urchin, angler) for step in range(STEPS)]


def dowager(phase: float) -> Canvas:
    canvas, swell = Canvas(96, 120), math.sin(phase)
    width, top, hem = 33 + 2.5 * swell, 22 + 2 * swell, 62

    def strand(x: float, length: int, shift: float) -> list[tuple[float, float]]:
        return [
            (47.5 + x * (1 + n / 260) + (1 + n / 12) * math.sin(n / 6 - phase + shift), hem + n) for n in range(length)
        ]

    for n, x in enumerate((-29, -22, -14, 14, 22, 29)):
        points = strand(x, 36 + 7 * (n % 3), n * 1.7)
        canvas.line(points, VIOLET[3], 2)
        ball(canvas, *points[-1], 1.5, 1.5, AQUA[1:])
    for n, x in enumerate((-9, 9, 0)):
        arm = Part(canvas)
        for along, point in enumerate(strand(x, 42 + 5 * n, n * 2.1)):
            arm.disc(*point, max(1, 4.5 - along / 13 + math.sin(along * 1.1)), WHITE)
        arm.onto(PINK, 1.5, VIOLET[0])
    for n in range(5):
        base, height = 47.5 + (n - 2) * 7, 15 - 3 * abs(n - 2)
        spike = Part(canvas)
        spike.polygon([(base - 4, top + 6), (base + n - 2, top - height), (base + 4, top + 6)], WHITE)
        spike.onto(BRASS[1:], 1)
        ball(canvas, base + n - 2, top - height, 1.5, 1.5, AQUA[1:])
    bell = Part(canvas)
    bell.oval(47.5 - width, top, 47.5 + width, top + 68, WHITE)
    bell.box(0, hem, 95, 119, "#00000000")
    bell.onto((*VIOLET[1:3], *PINK[1:4]), 9)
    canvas.pen.arc((25, top + 5, 70, top + 50), 205, 245, PINK[4], 2)
    for n in range(-5, 6):
        ball(canvas, 47.5 + n * width / 5.2, hem + 2 - n * n / 9, 3.5, 3.5, PINK[1:], VIOLET[1])
    for n in range(-6, 7):
        ball(canvas, 47.5 + n * width / 7, hem - 4 - n * n / 7, 1.5, 1.5, AQUA[1:])
    eyes = "k.............. kkk............ .kkkkk......... .k4kkkkkk...... .k44wk33kk..... .k344k332k..... "
    stamp(canvas, 33, round(top + 15), eyes + "..k33k22k...... ...kkkkk.......", BRASS, mirror=True)
    canvas.line([(44, top + 29), (46, top + 27), (49, top + 27), (51, top + 29)], INK)
    return canvas.outlined(INK)
