"""What a game draws on."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import moderngl

Rectangle = tuple[int, int, int, int]

GL_ADVICE = "Update the graphics driver"
if sys.platform == "linux":
    GL_ADVICE += " (on Debian or Ubuntu: apt install libegl1 libgl1 libgl1-mesa-dri)"
elif sys.platform == "win32":
    # A virtual environment's python.exe only starts the real one, beside which Windows looks for libraries.
    _PROGRAMS_FOLDER = Path(sys.executable).parent if getattr(sys, "frozen", False) else sys.base_prefix
    GL_ADVICE += (
        " (with no graphics card, as in hosted CI or a virtual machine, put Mesa's opengl32.dll and "
        f"libgallium_wgl.dll in {_PROGRAMS_FOLDER})"
    )


@dataclass(frozen=True)
class GlCanvas:
    context: "moderngl.Context"
    framebuffer: "moderngl.Framebuffer"
    viewport: Rectangle
    """Left, bottom, width and height of the game's picture, in the framebuffer's pixels."""


def letterbox(size: tuple[int, int], within: tuple[int, int], *, whole: bool = False) -> Rectangle:
    """The largest rectangle with the proportions of `size`, centred in `within`.

    With `whole` it is a whole multiple of `size`, unless not even one fits.
    """
    scale = min(within[0] / size[0], within[1] / size[1])
    if whole and scale > 1:
        scale = int(scale)
    width, height = max(1, round(size[0] * scale)), max(1, round(size[1] * scale))
    return (within[0] - width) // 2, (within[1] - height) // 2, width, height


def to_picture(
    point: tuple[float, float],
    size: tuple[int, int],
    window: tuple[float, float],
    framebuffer: tuple[int, int],
    *,
    whole: bool = False,
) -> tuple[float, float]:
    """Map a point in window units, which on a HiDPI screen are not pixels, into the game's picture."""
    left, bottom, width, height = letterbox(size, framebuffer, whole=whole)
    top = framebuffer[1] - bottom - height
    x, y = point[0] * framebuffer[0] / window[0], point[1] * framebuffer[1] / window[1]
    return (x - left) * size[0] / width, (y - top) * size[1] / height
