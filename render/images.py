"""Pictures in memory, ready for an atlas."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import PIL.Image

LARGEST_SIDE = 8_192
LARGEST_FILE = 640 * 2**20
"""In bytes: more than the largest picture takes at 16 bits, with no compression."""
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TGA")
Texels = tuple[int, int, int, int]
"""Left, top, width and height, in an image's pixels."""


@dataclass(frozen=True, eq=False)
class Image:
    """Pixels for a sprite or a material. To change them, make another."""

    pixels: NDArray[np.uint8]
    """Height by width by RGBA, with premultiplied alpha."""
    density: float = 1.0
    """How many of its pixels span one pixel of the game."""
    name: str = "an image"
    normals: NDArray[np.uint8] | None = None
    """For each pixel, how far the surface leans to the right and downwards (128 is neither), and two spare bytes."""
    WHITE: ClassVar["Image"]

    def __post_init__(self) -> None:
        shape, kind = np.shape(self.pixels), getattr(self.pixels, "dtype", type(self.pixels).__name__)
        if len(shape) != 3 or shape[2] != 4 or not all(shape) or kind != np.uint8:
            raise ValueError(f"an image is an array of height by width by 4 bytes (uint8), not {shape} of {kind}")

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])


Image.WHITE = Image(np.full((1, 1, 4), 255, np.uint8))


def load_image(path: Path, longest: int = LARGEST_SIDE) -> Image:
    """Read a picture. One named like `bird@2x.png` has a density of 2. Raises `ValueError` for a bad file.

    `longest` is for a strip that will be cut up before it is drawn. It may have no more pixels than any other.
    """
    import PIL.Image  # a game with no pictures, such as a server, starts sooner without it
    import PIL.ImageOps

    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"it is larger than the limit of {LARGEST_FILE // 2**20} MiB")
    too_large = f"it is larger than the limit of {longest:,} pixels a side, or {LARGEST_SIDE**2:,} in all"
    try:
        with (
            warnings.catch_warnings(action="ignore", category=PIL.Image.DecompressionBombWarning),
            PIL.Image.open(path, formats=FORMATS) as file,
        ):
            if max(file.size) > longest or file.width * file.height > LARGEST_SIDE**2:
                raise ValueError(too_large)
            PIL.ImageOps.exif_transpose(file, in_place=True)
            pixels = np.asarray(_as_rgba(file).convert("RGBa"))
    except PIL.UnidentifiedImageError:
        raise ValueError(f"it is damaged, or is none of {', '.join(FORMATS)}") from None
    except PIL.Image.DecompressionBombError:
        raise ValueError(too_large) from None
    except SyntaxError as error:  # how Pillow reports a broken chunk
        raise ValueError(f"it is damaged ({error})") from None
    density = next((factor for factor in (2, 3, 4) if path.stem.endswith(f"@{factor}x")), 1)
    return Image(pixels, density, f'"{path.name}"')


def _as_rgba(picture: "PIL.Image.Image") -> "PIL.Image.Image":
    import PIL.Image

    if picture.mode == "RGBA":
        return picture
    if not picture.mode.startswith("I"):
        return picture.convert("RGBA")
    # Pillow would clip 16-bit grey instead of scaling it.
    levels = np.asarray(picture)
    grey = (levels >> 8).astype(np.uint8)
    alpha = np.where(levels == picture.info.get("transparency", -1), 0, 255).astype(np.uint8)
    return PIL.Image.fromarray(np.dstack([grey, grey, grey, alpha]))


def white_image(coverage: NDArray[np.uint8], density: float) -> Image:
    """A white image that is as opaque as `coverage` says, so that a tint gives it any colour."""
    return Image(np.repeat(coverage[:, :, None], 4, axis=2), density)


def with_normals(image: Image, normal_map: Image, green_is_up: bool) -> Image:
    """The same pixels, with normals from a map of the same size. Where the map is clear, the surface is flat."""
    alpha = normal_map.pixels[..., 3:].astype(np.float32)
    vectors = np.where(alpha > 0, normal_map.pixels[..., :3] * (255 / np.maximum(alpha, 1)) - 128, (0, 0, 1))
    lean = vectors[..., :2] / np.maximum(np.linalg.norm(vectors, axis=2, keepdims=True), 1)
    normals = np.zeros_like(image.pixels)
    normals[..., :2] = np.round(128 + 127 * lean * (1, -1 if green_is_up else 1))
    return replace(image, normals=normals)


def with_mipmaps(image: Image, texels: Texels) -> Image:
    """A rectangle of an image, with a column to its right of copies that halve in size down to one texel."""
    import PIL.Image

    left, top, width, height = texels
    # Pillow is told that these are four unrelated bands, so that it averages them as they are: premultiplied.
    levels = [
        PIL.Image.frombytes("CMYK", (width, height), image.pixels[top : top + height, left : left + width].tobytes())
    ]
    while len(levels) == 1 or max(levels[-1].size) > 1:
        across, down = levels[-1].size
        levels.append(levels[-1].resize(((across + 1) // 2, (down + 1) // 2), PIL.Image.Resampling.BOX))
    pixels = np.zeros((max(height, sum(level.height for level in levels[1:])), width + levels[1].width, 4), np.uint8)
    pixels[:height, :width], row = np.asarray(levels[0]), 0
    for level in levels[1:]:
        pixels[row : row + level.height, width : width + level.width] = np.asarray(level)
        row += level.height
    normals = None if image.normals is None else with_mipmaps(Image(image.normals), texels).pixels
    return Image(pixels, image.density, f"{image.name}, with its mipmaps,", normals)
