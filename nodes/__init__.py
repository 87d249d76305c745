"""The scene graph: nodes that tie time, physics and drawing together."""

from nodes.animation.tweens import Tween
from nodes.bodies.body import Body
from nodes.bodies.contact import Contact, RayHit
from nodes.button import Button
from nodes.drawing.camera import Camera, Overlay
from nodes.drawing.label import Label
from nodes.drawing.sprite import Animation, Sprite
from nodes.game import Game
from nodes.sound import Sound
from nodes.tree.node import Node, NodeOptions
from nodes.tree.scene import Scene

__all__ = [
    "Animation",
    "Body",
    "Button",
    "Camera",
    "Contact",
    "Game",
    "Label",
    "Node",
    "NodeOptions",
    "Overlay",
    "RayHit",
    "Scene",
    "Sound",
    "Sprite",
    "Tween",
]
