"""The scene graph: nodes that tie time, physics and drawing together."""

from typing import TYPE_CHECKING

from nodes.agents.session import Session
from nodes.animation.clip import Clip
from nodes.animation.clip_player import ClipPlayer
from nodes.animation.frames import Animation
from nodes.animation.slices import Slice
from nodes.animation.tracks import Key
from nodes.bodies.body import Body, BodyOptions
from nodes.bodies.body_array import BodyArray
from nodes.bodies.contact import Contact
from nodes.core.camera.camera import Camera
from nodes.core.context import GameContext
from nodes.core.draw_list import DrawList
from nodes.core.fonts import FontFamily
from nodes.core.lazy_exports import lazy_exports
from nodes.core.markup import Markup, MarkupError, escape
from nodes.core.material import Material
from nodes.core.node import Node, NodeOptions
from nodes.core.properties import Property, properties_of
from nodes.core.queries import RayHit
from nodes.core.registry import connectable, register
from nodes.core.scene import Scene, SceneSnapshot
from nodes.core.time_scale import HitStop
from nodes.core.transitions import Fade, Transition, Wipe
from nodes.core.tweens.easing import Bezier
from nodes.core.tweens.tween import Tween
from nodes.drawing.control_icons import set_control_icons
from nodes.drawing.label import Label
from nodes.drawing.layers import Layer, Overlay
from nodes.drawing.line import Line
from nodes.drawing.mesh import Mesh
from nodes.drawing.normal_map import NormalMap
from nodes.drawing.patterns import NineSlice, Pattern
from nodes.drawing.physics_debug import PhysicsDebug
from nodes.drawing.sketch import LiveSketch, Sketch
from nodes.drawing.skinned_mesh import SkinnedMesh
from nodes.drawing.sprite import Sprite
from nodes.drawing.sprite_batch import SpriteBatch
from nodes.drawing.target import RenderTarget
from nodes.game import Game
from nodes.picking.pickable import Click, Pickable
from nodes.picking.search import pick
from nodes.scene_files.document import SceneFileError
from nodes.scene_files.scenes import apply_scene, load_scene, save_scene
from nodes.skeletons.bones import Bone, Skeleton
from nodes.skeletons.ik import LookAtIK, TwoBoneIK
from nodes.sound import Sound
from nodes.ui.button import Button

_MODULES = {
    "character.node": ("Character", "CharacterOptions"),
    "crowds.arrays": ("unit_vectors",),
    "crowds.contents": ("CrowdContents",),
    "crowds.hits": ("Hits",),
    "crowds.members": ("Members",),
    "crowds.node": ("Crowd", "CrowdOptions"),
    "crowds.table": ("CrowdColumn",),
    "joints.cloth": ("Cloth",),
    "joints.joint": ("Joint",),
    "joints.links": ("DistanceJoint", "RopeJoint", "SpringJoint"),
    "joints.pins": ("MouseJoint", "PrismaticJoint", "RevoluteJoint", "WeldJoint", "WheelJoint"),
    "lighting.lights": ("AmbientLight", "DirectionalLight", "Light", "PointLight", "SpotLight"),
    "lighting.occluder": ("Occluder",),
    "maps.collision.body": ("MapBody",),
    "maps.image_layer": ("ImageLayer",),
    "maps.layer": ("MapLayer",),
    "maps.object_layer": ("ObjectLayer",),
    "maps.objects": ("MapObject",),
    "maps.options": ("MapOptions",),
    "maps.tile_layer": ("TileLayer",),
    "maps.tile_map": ("TileHit", "TileMap"),
    "maps.tile_sprite": ("TileSprite",),
    "maps.tile_world": ("TileWorld", "WorldMap"),
    "maps.tiles": ("Tile", "Tileset"),
    "navigation.debug": ("PathDebug",),
    "navigation.flow_field": ("FlowField",),
    "navigation.grid": ("NavGrid",),
    "navigation.platforms.debug": ("PlatformDebug",),
    "navigation.platforms.graph": ("PlatformGraph",),
    "navigation.platforms.route": ("PlatformRoute", "RouteStep"),
    "navigation.platforms.walk": ("PlatformWalk",),
    "navigation.route": ("Route",),
    "navigation.walk": ("Walk", "follow"),
    "particles.burst": ("Burst",),
    "particles.collider": ("ParticleCollider",),
    "particles.node": ("Particles",),
    "particles.options": ("ParticleOptions",),
    "persistence.capturing": ("capture_state",),
    "persistence.marks": ("persistent",),
    "persistence.restoring": ("restore_state",),
    "persistence.tree_state": ("TreeState",),
}
"""The larger parts that many games do without, which are imported only as their names are asked for."""

if TYPE_CHECKING:  # which is also how a packed game finds them
    from nodes.character.node import Character, CharacterOptions
    from nodes.crowds.arrays import unit_vectors
    from nodes.crowds.contents import CrowdContents
    from nodes.crowds.hits import Hits
    from nodes.crowds.members import Members
    from nodes.crowds.node import Crowd, CrowdOptions
    from nodes.crowds.table import CrowdColumn
    from nodes.joints.cloth import Cloth
    from nodes.joints.joint import Joint
    from nodes.joints.links import DistanceJoint, RopeJoint, SpringJoint
    from nodes.joints.pins import MouseJoint, PrismaticJoint, RevoluteJoint, WeldJoint, WheelJoint
    from nodes.lighting.lights import AmbientLight, DirectionalLight, Light, PointLight, SpotLight
    from nodes.lighting.occluder import Occluder
    from nodes.maps.collision.body import MapBody
    from nodes.maps.image_layer import ImageLayer
    from nodes.maps.layer import MapLayer
    from nodes.maps.object_layer import ObjectLayer
    from nodes.maps.objects import MapObject
    from nodes.maps.options import MapOptions
    from nodes.maps.tile_layer import TileLayer
    from nodes.maps.tile_map import TileHit, TileMap
    from nodes.maps.tile_sprite import TileSprite
    from nodes.maps.tile_world import TileWorld, WorldMap
    from nodes.maps.tiles import Tile, Tileset
    from nodes.navigation.debug import PathDebug
    from nodes.navigation.flow_field import FlowField
    from nodes.navigation.grid import NavGrid
    from nodes.navigation.platforms.debug import PlatformDebug
    from nodes.navigation.platforms.graph import PlatformGraph
    from nodes.navigation.platforms.route import PlatformRoute, RouteStep
    from nodes.navigation.platforms.walk import PlatformWalk
    from nodes.navigation.route import Route
    from nodes.navigation.walk import Walk, follow
    from nodes.particles.burst import Burst
    from nodes.particles.collider import ParticleCollider
    from nodes.particles.node import Particles
    from nodes.particles.options import ParticleOptions
    from nodes.persistence.capturing import capture_state
    from nodes.persistence.marks import persistent
    from nodes.persistence.restoring import restore_state
    from nodes.persistence.tree_state import TreeState
else:
    __getattr__ = lazy_exports(__name__, _MODULES)

    def __dir__() -> list[str]:
        return list(__all__)


__all__ = [
    "AmbientLight",
    "Animation",
    "Bezier",
    "Body",
    "BodyArray",
    "BodyOptions",
    "Bone",
    "Burst",
    "Button",
    "Camera",
    "Character",
    "CharacterOptions",
    "Click",
    "Clip",
    "ClipPlayer",
    "Cloth",
    "Contact",
    "Crowd",
    "CrowdColumn",
    "CrowdContents",
    "CrowdOptions",
    "DirectionalLight",
    "DistanceJoint",
    "DrawList",
    "Fade",
    "FlowField",
    "FontFamily",
    "Game",
    "GameContext",
    "HitStop",
    "Hits",
    "ImageLayer",
    "Joint",
    "Key",
    "Label",
    "Layer",
    "Light",
    "Line",
    "LiveSketch",
    "LookAtIK",
    "MapBody",
    "MapLayer",
    "MapObject",
    "MapOptions",
    "Markup",
    "MarkupError",
    "Material",
    "Members",
    "Mesh",
    "MouseJoint",
    "NavGrid",
    "NineSlice",
    "Node",
    "NodeOptions",
    "NormalMap",
    "ObjectLayer",
    "Occluder",
    "Overlay",
    "ParticleCollider",
    "ParticleOptions",
    "Particles",
    "PathDebug",
    "Pattern",
    "PhysicsDebug",
    "Pickable",
    "PlatformDebug",
    "PlatformGraph",
    "PlatformRoute",
    "PlatformWalk",
    "PointLight",
    "PrismaticJoint",
    "Property",
    "RayHit",
    "RenderTarget",
    "RevoluteJoint",
    "RopeJoint",
    "Route",
    "RouteStep",
    "Scene",
    "SceneFileError",
    "SceneSnapshot",
    "Session",
    "Skeleton",
    "Sketch",
    "SkinnedMesh",
    "Slice",
    "Sound",
    "SpotLight",
    "SpringJoint",
    "Sprite",
    "SpriteBatch",
    "Tile",
    "TileHit",
    "TileLayer",
    "TileMap",
    "TileSprite",
    "TileWorld",
    "Tileset",
    "Transition",
    "TreeState",
    "Tween",
    "TwoBoneIK",
    "Walk",
    "WeldJoint",
    "WheelJoint",
    "Wipe",
    "WorldMap",
    "apply_scene",
    "capture_state",
    "connectable",
    "escape",
    "follow",
    "load_scene",
    "persistent",
    "pick",
    "properties_of",
    "register",
    "restore_state",
    "save_scene",
    "set_control_icons",
    "unit_vectors",
]
