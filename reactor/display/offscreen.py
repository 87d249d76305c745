"""Pictures drawn with no window."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from reactor.display.canvas import GL_ADVICE, Canvas
from reactor.errors import DisplayError

if TYPE_CHECKING:
    import moderngl

Picture = NDArray[np.uint8]


def create_context() -> "moderngl.Context":
    import moderngl  # a headless game that takes no picture needs no GL

    backend: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    try:
        return moderngl.create_context(require=330, standalone=True, **backend)
    except Exception as error:  # glcontext raises nothing more specific
        raise DisplayError(f"a picture needs OpenGL 3.3, which is not available ({error}). {GL_ADVICE}.") from None


def take_picture(context: "moderngl.Context", size: tuple[int, int], draw: Callable[[Canvas], None]) -> Picture:
    """Return what `draw` paints, as height by width by RGBA bytes, with straight alpha."""
    colour = context.renderbuffer(size)
    framebuffer = context.framebuffer(colour)
    previous = context.fbo
    try:
        draw(Canvas(context, framebuffer, (0, 0, *size)))
        pixels = framebuffer.read(components=4)
    finally:
        if previous is not None:
            previous.use()
        framebuffer.release()
        colour.release()
    return np.array(Image.frombytes("RGBa", size, pixels, "raw", "RGBa", 0, -1).convert("RGBA"))
