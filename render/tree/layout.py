"""The numbers that the render tree shares with its callers and with the shaders."""

from typing import Final

# The channels of an item, each relative to the item's parent.
X: Final = 0
Y: Final = 1
ROTATION: Final = 2
SCALE_X: Final = 3
SCALE_Y: Final = 4
OPACITY: Final = 5
RED: Final = 6
GREEN: Final = 7
BLUE: Final = 8
FLASH: Final = 9
FLASH_RED: Final = 10
FLASH_GREEN: Final = 11
FLASH_BLUE: Final = 12
NEUTRAL: Final = (0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 1.0, 1.0, 1.0)

QUAD_FLOATS: Final = 16
"""A quad is a parallelogram and what fills it:

    0, 1     a corner
    2 to 5   the sides that leave it: across the texels, and down them
    6 to 9   the left, top, right and bottom of its texels in the atlas, or a figure's measures
    10       the atlas page, or below 0 the kind of figure
    11       the filter, to which a part of a union adds its `unions.mark`
    12 to 15 red, green, blue and alpha

An item's quads are in its own coordinates, with straight alpha.
In a batch they are in the world's, and premultiplied.
"""
LINEAR: Final = 0
NEAREST: Final = 1
MIPMAP: Final = 2
MARK_STEP: Final = 4
"""A mark is a multiple of this, which is above every filter."""

# What a run of quads needs of the shader, as bits. A software renderer pays for every branch that it is given.
NEEDS_FIGURES: Final = 1
NEEDS_NEAREST: Final = 2
NEEDS_MIPMAPS: Final = 4
NEEDS_UNIONS: Final = 8
NEEDS_FLASH: Final = 16

DEFAULT_LAYERS: Final = frozenset(["default"])
"""The visibility layers of an item that names none, and those that a camera shows at first."""

INHERIT: Final = -1
NORMAL_BLEND: Final = 0
ADD_BLEND: Final = 1
"""With premultiplied alpha, adding is the normal blend with an alpha of 0, so the two share a draw call."""
