"""Swept 2D physics: exact flight between impacts, and a tick solver for lasting contact. See docs/physics.md."""

from physics.body import Body
from physics.events import Event, EventKind, Hit
from physics.geometry.shapes import Box, Circle, Shape
from physics.layers import Layers
from physics.motion import Motion
from physics.snapshot import Snapshot
from physics.world import COMPILED, World

__all__ = [
    "COMPILED",
    "Body",
    "Box",
    "Circle",
    "Event",
    "EventKind",
    "Hit",
    "Layers",
    "Motion",
    "Shape",
    "Snapshot",
    "World",
]
