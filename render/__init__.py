"""Retained, batched drawing into a moderngl context. Nothing here imports GL until it is given one."""

from render.atlas import Atlas, AtlasPlace
from render.effects import Bloom, Blur, Effect, Vignette
from render.figures import boxes, ellipses, lines, triangles
from render.glsl import glsl_header
from render.images import LARGEST_SIDE, Image, Texels, load_image
from render.instance_buffer import InstanceBuffer
from render.lighting.light_set import Ambience, LightSet, Sun
from render.lighting.outlines import Sector, by_middles, edge_quads, in_sectors, sectors_of
from render.meshes import SkinnedTriangles, Triangles
from render.quads import FILTERS, Filter, Floats, as_array, as_vec, quad_rows
from render.renderer import BLENDS, Renderer, Viewport
from render.repacking import Repacking
from render.resource import Resource, resource_observers, snapshot_settings
from render.shader_sources import Shader, ShaderError, load_shader
from render.sheets import Frame, Sheet, grid_frames
from render.shot import CustomDraw, RenderPass, Shot
from render.sprite_arrays import sprite_rows, sprite_table
from render.surfaces import Surface, premultiply
from render.text import Carets, Font, Layout, TextStyle, default_font, lay_out, load_font
from render.tiling import Tiling
from render.tracks import Curve, TweenTracks
from render.tree.draw_run import DrawRun
from render.tree.flipbooks import Flipbook, Flipbooks, Schedule
from render.tree.items import RenderItem, Space, Style
from render.tree.keyframes import ChannelMix, ClipState, Keyframes, MixedChannels, MixInput, SampledCurve
from render.tree.layout import (
    BLUE,
    DEFAULT_LAYERS,
    FLASH,
    FLASH_RED,
    GREEN,
    NEUTRAL,
    OPACITY,
    RED,
    ROTATION,
    SCALE_X,
    SCALE_Y,
    X,
    Y,
)
from render.tree.lights import light_quad
from render.tree.render_tree import RenderTree
from render.tree.skinning import SkinBinding
from render.tree.sprites import SpriteRows
from render.tree.strokes import profiled, stroke_quads
from render.tree.trails import Trail
from render.tree.tween_tracks import Track
from render.tree.uniforms import Uniforms
from render.tree.view_conditions import ViewCondition, is_seen, unmet_conditions
from render.tree.viewers import Viewer, shows
from render.tree.writes import write_pair, write_position
from render.unions import union
from render.view import View, round_pixel

__all__ = [
    "BLENDS",
    "BLUE",
    "DEFAULT_LAYERS",
    "FILTERS",
    "FLASH",
    "FLASH_RED",
    "GREEN",
    "LARGEST_SIDE",
    "NEUTRAL",
    "OPACITY",
    "RED",
    "ROTATION",
    "SCALE_X",
    "SCALE_Y",
    "Ambience",
    "Atlas",
    "AtlasPlace",
    "Bloom",
    "Blur",
    "Carets",
    "ChannelMix",
    "ClipState",
    "Curve",
    "CustomDraw",
    "DrawRun",
    "Effect",
    "Filter",
    "Flipbook",
    "Flipbooks",
    "Floats",
    "Font",
    "Frame",
    "Image",
    "InstanceBuffer",
    "Keyframes",
    "Layout",
    "LightSet",
    "MixInput",
    "MixedChannels",
    "RenderItem",
    "RenderPass",
    "RenderTree",
    "Renderer",
    "Repacking",
    "Resource",
    "SampledCurve",
    "Schedule",
    "Sector",
    "Shader",
    "ShaderError",
    "Sheet",
    "Shot",
    "SkinBinding",
    "SkinnedTriangles",
    "Space",
    "SpriteRows",
    "Style",
    "Sun",
    "Surface",
    "Texels",
    "TextStyle",
    "Tiling",
    "Track",
    "Trail",
    "Triangles",
    "TweenTracks",
    "Uniforms",
    "View",
    "ViewCondition",
    "Viewer",
    "Viewport",
    "Vignette",
    "X",
    "Y",
    "as_array",
    "as_vec",
    "boxes",
    "by_middles",
    "default_font",
    "edge_quads",
    "ellipses",
    "glsl_header",
    "grid_frames",
    "in_sectors",
    "is_seen",
    "lay_out",
    "light_quad",
    "lines",
    "load_font",
    "load_image",
    "load_shader",
    "premultiply",
    "profiled",
    "quad_rows",
    "resource_observers",
    "round_pixel",
    "sectors_of",
    "shows",
    "snapshot_settings",
    "sprite_rows",
    "sprite_table",
    "stroke_quads",
    "triangles",
    "union",
    "unmet_conditions",
    "write_pair",
    "write_position",
]
