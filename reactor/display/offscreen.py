"""Pictures drawn with no window."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from reactor.display.canvas import GL_ADVICE, GlCanvas
from reactor.errors import DisplayError
from reactor.vectors import number

if TYPE_CHECKING:
    import moderngl

Picture = NDArray[np.uint8]

_processes_with_gl: set[int] = set()


def has_inherited_gl() -> bool:
    """Whether this process was forked from one that had started GL. The driver's threads were left behind."""
    return bool(_processes_with_gl) and os.getpid() not in _processes_with_gl


def create_context() -> "moderngl.Context":
    import moderngl  # a headless game that takes no picture needs no GL

    if has_inherited_gl():
        raise DisplayError(
            "this process was forked from one that had taken a picture, and OpenGL does not survive that. Start it "
            'with "spawn", as in AsyncVectorEnv(..., context="spawn") or multiprocessing.get_context("spawn").'
        )
    _processes_with_gl.add(os.getpid())
    backend: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    try:
        return moderngl.create_context(require=330, standalone=True, **backend)
    except Exception as error:  # glcontext raises nothing more specific
        raise DisplayError(f"a picture needs OpenGL 3.3, which is not available ({error}). {GL_ADVICE}.") from None


def scaled_size(size: tuple[int, int], scale: float) -> tuple[int, int]:
    if isinstance(scale, str) or number(scale, "scale") <= 0:
        raise ValueError(f'a screenshot\'s scale is a number above 0, or "full", not {scale!r}')
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


@contextmanager
def offscreen_canvas(context: "moderngl.Context", size: tuple[int, int]) -> Iterator[GlCanvas]:
    if max(size) > (most := context.info["GL_MAX_RENDERBUFFER_SIZE"]):
        raise ValueError(f"a screenshot of {size[0]:,} by {size[1]:,} is over this driver's limit of {most:,} a side")
    colour = context.renderbuffer(size)
    framebuffer = context.framebuffer(colour)
    try:
        yield GlCanvas(context, framebuffer, (0, 0, *size))
    finally:
        framebuffer.release()
        colour.release()


def read_picture(canvas: GlCanvas) -> Picture:
    """Return what is on the canvas, as height by width by RGBA bytes, with straight alpha."""
    (width, height), pixels = canvas.viewport[2:], canvas.framebuffer.read(components=4)
    picture = np.frombuffer(pixels, np.uint8).reshape(height, width, 4)[::-1].copy()
    if picture[..., 3].min() == 255:
        return picture
    from PIL import Image

    return np.array(Image.frombytes("RGBa", (width, height), picture.tobytes()).convert("RGBA"))
