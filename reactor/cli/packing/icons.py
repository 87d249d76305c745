"""The icon of a packed game's program."""

import colorsys
import zlib
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from reactor.cli.packing.game import PackedGame
from reactor.cli.target import ENGINE_FOLDER
from reactor.errors import ReactorError

WINDOWS_SIZES = (16, 24, 32, 48, 64, 256)
_FORMATS = ("PNG", "ICO", "ICNS", "JPEG", "WEBP", "GIF", "BMP", "TGA")


def icon_of(game: PackedGame, side: int) -> Image.Image:
    """The game's own icon, or else its initial on a colour that its name decides."""
    if game.icon is not None:
        return square_icon(game.icon, side)
    icon = Image.new("RGBA", (1024, 1024))
    colour = colorsys.hsv_to_rgb(zlib.crc32(game.name.encode()) % 360 / 360, 0.65, 0.7)
    pen = ImageDraw.Draw(icon)
    pen.rounded_rectangle((64, 64, 960, 960), 200, tuple(round(255 * part) for part in colour))
    font = ImageFont.truetype(min((ENGINE_FOLDER / "render" / "fonts").glob("*.ttf")), 720)
    initial = next((letter for letter in game.name.upper() if letter.isascii() and letter.isalnum()), "•")
    pen.text((512, 768), initial, "white", font, anchor="ms", stroke_width=12)
    return icon.resize((side, side), Image.Resampling.LANCZOS)


def square_icon(path: Path, side: int) -> Image.Image:
    """The picture in the middle of a clear square. A small one is taken for pixel art, and stays sharp."""
    try:
        with Image.open(path, formats=_FORMATS) as file:
            picture = file.convert("RGBA")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise ReactorError(f'the icon "{path}" is not an image that can be read: use a PNG file') from None
    method = Image.Resampling.NEAREST if 2 * max(picture.size) <= side else Image.Resampling.LANCZOS
    return ImageOps.pad(picture, (side, side), method, (0, 0, 0, 0))


def write_windows_icon(game: PackedGame, path: Path) -> Path:
    *smaller, largest = (icon_of(game, side) for side in WINDOWS_SIZES)
    largest.save(path, "ICO", sizes=[(side, side) for side in WINDOWS_SIZES], append_images=smaller)
    return path
