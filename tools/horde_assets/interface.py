"""The font, the logo, the cursor and the skins of the menus."""

import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

from tools.pixel_font import MISSING, Letter, save_font
from tools.platformer_assets.font import letters
from tools.platformer_assets.pixels import Canvas

from .palette import AQUA, BRASS, INK, ROCK, WHITE, Part, colours, from_pixels, stamp

# Thickening would fill these in.
WIDE = {
    "M": "1100011 1110111 1111111 1101011 1100011 1100011 1100011",
    "W": "1100011 1100011 1100011 1101011 1111111 1110111 1100011",
    "N": "110011 111011 111111 110111 110011 110011 110011",
    "4": "110011 110011 110011 111111 000011 000011 000011",
    "%": "110011 110011 000110 001100 011000 110011 110011",
}


def write_font(path: Path) -> None:
    """Tallow's capitals, in bold."""
    bold = {
        character: [f"{int(row, 2) * 2 | int(row, 2):0{len(row) + 1}b}" for row in rows]
        for character, rows in letters().items()
    }
    table = {}
    for character, rows in ({MISSING: ["1111"] * 7, " ": ["000"]} | bold).items():
        rows = WIDE[character].split() if character in WIDE else rows
        dots = [(x, 6 - y) for y, row in enumerate(rows) for x, bit in enumerate(row) if bit == "1"]
        table[character] = Letter(dots, len(rows[0]) + 1, min((x for x, _ in dots), default=0))
    save_font(path, "Brinebell", table, 3_950_000_000)


def logo() -> Canvas:
    """Letters of brass that ride a wave, with a waterline across them."""
    word, left = Canvas(320, 70), 8
    for index, character in enumerate("BRINEBELL"):
        rows, top = letters()[character], 14 + round(3 * math.sin(index * 0.9))
        for down, row in enumerate(rows):
            for across in (place for place, bit in enumerate(row) if bit == "1"):
                word.box(left + across * 5, top + down * 5, left + across * 5 + 7, top + down * 5 + 6, WHITE)
        left += len(rows[0]) * 5 + 7
    shape = word.image.getchannel("A").crop((0, 0, left + 5, 70)).filter(ImageFilter.GaussianBlur(1.6))
    inside = np.array(shape) > 128
    y, x = np.indices(inside.shape)
    waterline = 36 + 2.5 * np.sin(x / 9)
    bevel = 0.3 * (~np.roll(inside, 2, 0) * 1.0 - ~np.roll(inside, -2, 0))
    pixels = np.where(
        (y < waterline)[..., None],
        colours(BRASS[1:], 0.85 - (y - 12) / 50 + bevel),
        colours(AQUA, np.where(y < waterline + 1.5, 1, 0.72 - (y - waterline) / 36 + bevel)),
    )
    face, canvas = from_pixels(pixels * inside[..., None]).outlined(INK), Canvas(*shape.size)
    for depth in range(4, 0, -1):
        canvas.image.paste(Image.new("RGBA", shape.size, ROCK[2]), (0, depth), face.image)
    canvas.paste(face)
    return canvas.outlined(INK)


def plate(fill: str, rim: tuple[str, str], rivets: bool = False) -> Canvas:
    canvas = Canvas(24, 24)
    canvas.box(0, 0, 23, 23, INK, 3)
    canvas.box(1, 1, 22, 22, rim[0], 2)
    canvas.box(1, 1, 22, 20, rim[1], 2)
    canvas.box(2 + rivets, 2 + rivets, 21 - rivets, 20, fill, 1)
    for x, y in ((5, 5), (17, 5), (5, 17), (17, 17)) * rivets:
        stamp(canvas, x, y, "32 21", BRASS)
    return canvas


def focus() -> Canvas:
    canvas = Canvas(24, 24)
    canvas.pen.rounded_rectangle((1, 1, 22, 22), 3, outline=BRASS[3])
    return canvas


def cursor() -> Canvas:
    canvas = Canvas(14, 16)
    part = Part(canvas)
    part.polygon([(1, 1), (11, 9), (7, 10), (9, 13), (7, 14), (5, 11), (1, 13)], WHITE)
    part.onto(BRASS[2:], 1, INK)
    return canvas


def skins() -> dict[str, Canvas]:
    """At twice their size, since menus are laid out in the pixels of the picture."""
    made = {
        "panel": plate("#101c3c", (BRASS[0], BRASS[1]), rivets=True),
        "button": plate("#1b3358", (ROCK[1], ROCK[4])),
        "button_lit": plate("#1f5878", (AQUA[0], AQUA[1])),
        "focus": focus(),
        "cursor": cursor(),
    }
    return {name: from_pixels(np.array(canvas.image).repeat(2, 0).repeat(2, 1)) for name, canvas in made.items()}
