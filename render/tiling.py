"""An image that repeats without end."""

import math

from render.images import Image
from render.shot import Shot
from render.tree.draw_run import DrawRun
from render.tree.layout import MIPMAP, NEAREST

_DEFINES = {NEAREST: ("REPEATS", "NEAREST_TOO"), MIPMAP: ("REPEATS", "MIPMAPS")}


class Tiling:
    """A `CustomDraw` that fills each camera's view with one quad, however many copies of the image that takes."""

    def __init__(self, image: Image, filter: int, repeats: tuple[bool, bool]) -> None:
        self._image = image
        self._filter = filter
        self._repeats = repeats

    def draw(self, shot: Shot, run: DrawRun) -> None:
        image, item, view, atlas = self._image, run.item, shot.view_of(run), shot.renderer.atlas
        width, height = image.width / image.density, image.height / image.density
        a, b, c, d = axes = item.a * width, item.b * width, item.c * height, item.d * height  # the sides of one copy
        if not (determinant := a * d - b * c):
            return
        left, top = shot.origin_of(item)
        pixels = view.zoom * shot.viewport[2] / view.size[0]  # to a unit of the world
        x, y, (across, down) = view.centre[0] - left, view.centre[1] - top, view.reach
        across, down = (across + 1 / pixels) / abs(determinant), (down + 1 / pixels) / abs(determinant)
        column, columns = _span((d * x - c * y) / determinant, abs(d) * across + abs(c) * down, self._repeats[0])
        line, lines = _span((a * y - b * x) / determinant, abs(b) * across + abs(a) * down, self._repeats[1])
        filter = MIPMAP if pixels * item.magnification() / image.density < 0.5 else self._filter
        page, u, v = (
            atlas.place_mipmaps(image, (0, 0, image.width, image.height)) if filter == MIPMAP else atlas.place(image)
        )
        origin = left + a * column + c * line, top + b * column + d * line
        program = shot.program(run, "pattern", _DEFINES.get(filter, ("REPEATS",)), (origin, axes))
        program["r_texels"], program["r_page_and_filter"] = (u, v, u + image.width, v + image.height), (page, filter)
        program["r_copies"], program["r_repeats"] = (columns, lines), self._repeats
        shot.renderer.draw_square(program)

    def release(self) -> None:
        """It owns no GL objects."""


def _span(middle: float, reach: float, repeats: bool) -> tuple[float, float]:
    """The first of the copies that lie within `reach` of `middle`, and their count."""
    if not repeats:
        return 0.0, 1.0
    first = math.floor(middle - reach)
    return float(first), float(math.ceil(middle + reach) - first)
