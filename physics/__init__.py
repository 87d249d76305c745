"""Swept 2D rigid bodies: exact flight between impacts, and a tick solver for lasting contact. See docs/physics.md."""

from physics.body import Body
from physics.broad_phase.grid import Grid
from physics.broad_phase.index import BroadPhase, BruteForce
from physics.broad_phase.tree import Tree
from physics.character.mover import Mover
from physics.character.state import MoverState, Touch
from physics.cloth import Cloth, Weave
from physics.events import Event, EventKind, Hit
from physics.field import Field
from physics.geometry.pair_tests import Convex, PairTest
from physics.geometry.shapes import Box, Capsule, Chain, Circle, Compound, Polygon, Segment, Shape
from physics.integrators import ForceLaw, Integrator, explicit_euler, rk4, semi_implicit_euler, verlet
from physics.joints.joint import Joint
from physics.layers import Layers
from physics.motion import Motion
from physics.snapshot import Snapshot
from physics.world import COMPILED, World

__all__ = [
    "COMPILED",
    "Body",
    "Box",
    "BroadPhase",
    "BruteForce",
    "Capsule",
    "Chain",
    "Circle",
    "Cloth",
    "Compound",
    "Convex",
    "Event",
    "EventKind",
    "Field",
    "ForceLaw",
    "Grid",
    "Hit",
    "Integrator",
    "Joint",
    "Layers",
    "Motion",
    "Mover",
    "MoverState",
    "PairTest",
    "Polygon",
    "Segment",
    "Shape",
    "Snapshot",
    "Touch",
    "Tree",
    "Weave",
    "World",
    "explicit_euler",
    "rk4",
    "semi_implicit_euler",
    "verlet",
]
