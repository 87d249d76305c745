"""Seeing what the physics sees."""

import math
from typing import Any, Unpack, cast

import numpy as np

import physics
from nodes.core.node import NodeOptions
from nodes.core.properties import Property
from nodes.core.registry import register
from nodes.core.scene import Scene
from nodes.drawing.sketch import LiveSketch
from physics import Motion
from render import Floats

AWAKE, ASLEEP, TRIGGER = (1.0, 0.75, 0.3), (0.6, 0.6, 0.65), (0.85, 0.5, 1.0)
BY_MOTION = {Motion.STATIC: (0.45, 0.9, 0.5), Motion.KINEMATIC: (0.4, 0.7, 1.0), Motion.DYNAMIC: AWAKE}
CONTACT, NORMAL, JOINT = (1.0, 0.2, 0.2), (1.0, 1.0, 1.0), (0.3, 1.0, 0.95)
_SIDES_OF_A_CIRCLE = 24


@register
class PhysicsDebug(LiveSketch):
    """Draws its scene's shapes, contacts with their normals, and joints. Each can be switched off."""

    cosmetic = True
    shapes = Property(True, doc="Whether the outlines of bodies are drawn.")
    contacts = Property(True, doc="Whether contact points are drawn, with their normals.")
    joints = Property(True, doc="Whether joints are drawn, as lines between their anchors.")

    def __init__(
        self, *, shapes: bool = True, contacts: bool = True, joints: bool = True, **options: Unpack[NodeOptions]
    ) -> None:
        options.setdefault("z", 1e6)
        options.setdefault("lit", False)
        super().__init__(**options)
        self.shapes, self.contacts, self.joints = shapes, contacts, joints
        self._diagram_ = PhysicsDiagram()

    def draw(self) -> None:
        self._diagram_.draw(self.scene, self, self.shapes, self.contacts, self.joints)


class PhysicsDiagram:
    """Draws a scene's physics with a pen: anything that has the `line` and `circle` of a `Sketch`."""

    def __init__(self) -> None:
        self._outlines: dict[physics.Shape, Floats] = {}

    def draw(self, scene: Scene, pen: Any, shapes: bool = True, contacts: bool = True, joints: bool = True) -> None:
        world, camera = scene.world, scene.active_camera
        pixel = 1 / (1 if camera is None else camera.zoom)
        if shapes and (bodies := world.bodies):
            self._draw_shapes(world, bodies, pen, pixel)
        if joints and (anchors := [joint.anchors for joint in world.joints]):
            ends = np.array(anchors)
            pen.line(ends[:, 0], ends[:, 1], JOINT, width=pixel)
            pen.circle(ends.reshape(-1, 2), 2 * pixel, JOINT)
        if contacts and (touches := [(point, normal) for _, _, point, normal in world.contacts()]):
            points, normals = np.array(touches).transpose(1, 0, 2)
            pen.line(points, points + 8 * pixel * normals, NORMAL, width=pixel)
            pen.circle(points, 2.5 * pixel, CONTACT)

    def _draw_shapes(self, world: physics.World, bodies: list[physics.Body], pen: Any, pixel: float) -> None:
        known = self._outlines
        shapes = [body.shape for body in bodies]
        self._outlines = {shape: known[shape] if shape in known else shape_outline(shape) for shape in set(shapes)}
        outlines = [self._outlines[shape] for shape in shapes]
        counts = [len(lines) for lines in outlines]
        poses = np.frombuffer(cast(bytes, world.poses())).reshape(-1, 3)
        x, y, angle = poses[np.repeat([body.slot for body in bodies], counts)].T
        # As complex numbers, turning is a product.
        ends = np.concatenate(outlines).view(complex) * np.exp(1j * angle)[:, None]
        points = (ends + (x + 1j * y)[:, None]).view(float)
        colors = [TRIGGER if body.trigger else ASLEEP if body.asleep else BY_MOTION[body.motion] for body in bodies]
        pen.line(points[:, :2], points[:, 2:], np.repeat(colors, counts, axis=0), width=1.25 * pixel)


def shape_outline(shape: physics.Shape) -> Floats:
    """A row of x, y, x, y for each line round each convex part, in the body's own axes."""
    lines: list[tuple[complex, complex]] = []
    for vertices, radius in shape.parts:
        corners = [complex(*vertex) for vertex in vertices]
        if radius:
            # Round a circle or a capsule: in each direction, out from the corner that lies furthest that way.
            along = corners[-1] - corners[0] or 1
            half = np.exp(1j * np.linspace(-math.pi / 2, math.pi / 2, _SIDES_OF_A_CIRCLE // 2 + 1)) * along / abs(along)
            if len(corners) == 1:
                lines.append((corners[0], corners[0] + radius))  # a spoke, to show it turning
            corners = [*(corners[-1] + radius * half), *(corners[0] - radius * half)]
        sides = list(zip(corners, [*corners[1:], corners[0]], strict=True))
        lines.extend(sides if len(corners) > 2 else sides[:1])
    return np.array(lines).view(float)
