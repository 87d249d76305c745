"""Retained, batched drawing into a moderngl context. Nothing here imports GL until it is given one."""

from render.atlas import Atlas, Place
from render.figures import boxes, lines, triangles
from render.images import Image, load_image, rounded_rectangle
from render.renderer import Renderer
from render.stage import BLUE, GREEN, NEUTRAL, OPACITY, RED, ROOT, ROTATION, SCALE_X, SCALE_Y, Floats, Quad, Stage, X, Y
from render.text import Font, Glyph, Layout, default_font, load_font
from render.tracks import Curve, Tracks
from render.view import View

__all__ = [
    "BLUE",
    "GREEN",
    "NEUTRAL",
    "OPACITY",
    "RED",
    "ROOT",
    "ROTATION",
    "SCALE_X",
    "SCALE_Y",
    "Atlas",
    "Curve",
    "Floats",
    "Font",
    "Glyph",
    "Image",
    "Layout",
    "Place",
    "Quad",
    "Renderer",
    "Stage",
    "Tracks",
    "View",
    "X",
    "Y",
    "boxes",
    "default_font",
    "lines",
    "load_font",
    "load_image",
    "rounded_rectangle",
    "triangles",
]
