"""A window's icon."""

from pathlib import Path
from typing import TYPE_CHECKING

from reactor.assets import AssetPath, Assets

if TYPE_CHECKING:
    from PIL.Image import Image

ICON_SIDES = (16, 32, 48, 64, 128)
"""The sizes among which a desktop chooses, for the title bar, the task bar and the switcher."""
LARGEST_ICON = 2_048


def load_icon(name: AssetPath, assets: Assets) -> tuple["Image", ...]:
    """The image as a square of each of `ICON_SIDES`, in RGBA."""
    return assets.load(name, "icon", _read)


def _read(path: Path) -> tuple["Image", ...]:
    from PIL import Image

    try:
        with Image.open(path) as image:
            width, height = image.size
            if (side := max(width, height)) > LARGEST_ICON:
                raise ValueError(f"it is {width:,} by {height:,}, over an icon's limit of {LARGEST_ICON:,} a side")
            square = Image.new("RGBA", (side, side))
            square.paste(image.convert("RGBA"), ((side - width) // 2, (side - height) // 2))
    except (Image.DecompressionBombError, SyntaxError) as error:  # Pillow's words for too large and for damaged
        raise ValueError(error) from None
    # An image that has to be enlarged is pixel art, and stays sharp.
    sharp, smooth = Image.Resampling.NEAREST, Image.Resampling.BOX
    return tuple(square.resize((each, each), sharp if each > side else smooth) for each in ICON_SIDES)
