"""The two loops that run for each glyph of a text that has changed: reading the shaper's answer, and making quads."""

import math
from typing import Any, Final, final

from librt.vecs import append, extend, vec

from render.tree.layout import QUAD_FLOATS

_HALF: Final = 0.5001
"""For rounding. A centred text has all its pens on halves, give or take an error, and they must go the same way."""


def scaled_glyphs(
    infos: list[Any], positions: list[Any], first: int, scale: float
) -> list[tuple[int, int, float, float, float]]:
    """A HarfBuzz buffer's glyphs in pixels, with y down, where its text began at the index `first`."""
    glyphs: list[tuple[int, int, float, float, float]] = []
    for info, at in zip(infos, positions):  # noqa: B905 (mypyc compiles only the plain form)
        cluster: int = info.cluster
        advance: float = at.x_advance
        right: float = at.x_offset
        up: float = at.y_offset
        glyphs.append((info.codepoint, first + cluster, advance * scale, right * scale, up * -scale))
    return glyphs


@final
class Stamp:
    """A glyph's quad, whose corner is measured from the pen. Another may start `width` right of it, and not overlap."""

    def __init__(self, left: float, top: float, width: float, rest: list[float]) -> None:
        self.left, self.top, self.width = left, top, width
        self.rest = vec[float](rest)


@final
class Stamped:
    """The quads of a text so far, and the index of the character that each belongs to."""

    def __init__(self, expected: int) -> None:
        self.numbers = vec[float](capacity=expected * QUAD_FLOATS)
        self.characters: list[int] = []
        self.overlaps = False
        """Whether some quads cover each other, as those of joined letters do."""
        self._baseline = math.nan
        self._reach = -math.inf

    def add_rule(self, quad: list[float], character: int) -> None:
        """Add a line under or through a glyph."""
        self.numbers = extend(self.numbers, quad)
        self.characters.append(character)
        self.overlaps = True

    def add_glyphs(
        self,
        glyphs: list[tuple[int, int, float, float, float]],
        stamps: dict[int, Stamp | None],
        x: float,
        y: float,
        offset: int,
        texel: float,
        pixel: float,
    ) -> None:
        """Glyphs sit on whole texels, and baselines on whole pixels, or filtering would blur them."""
        if y != self._baseline:
            self._baseline, self._reach = y, -math.inf
        for number, index, advance, right, down in glyphs:
            stamp = stamps[number]
            if stamp is not None:
                left = stamp.left + math.floor((x + right) / texel + _HALF) * texel
                top = stamp.top + math.floor((y + down) / pixel + _HALF) * pixel
                self.numbers = extend(append(append(self.numbers, left), top), stamp.rest)
                self.characters.append(offset + index)
                if left < self._reach:
                    self.overlaps = True
                self._reach = left + stamp.width
            x += advance
