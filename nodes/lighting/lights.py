"""Lights. Each is multiplied by its tint and opacity, and is off while it is hidden."""

import math
from typing import Unpack

from nodes.core.checks import between, flag, fraction, optional
from nodes.core.colors import Color, rgba
from nodes.core.draw_options import painted
from nodes.core.node import NodeOptions
from nodes.core.registry import register
from nodes.lighting.light_node import LightNode
from nodes.lighting.occluder import Occluder, occluder_id
from render import Ambience, LightSet, Space, Sun, light_quad

WHITE = (1.0, 1.0, 1.0)
FARTHEST = 1e6
_RADIANS = " (it is in radians)"
_distance = between(0, FARTHEST)


def _color(color: Color, name: str) -> tuple[float, float, float]:
    red, green, blue, alpha = rgba(color, name)
    return red * alpha, green * alpha, blue * alpha


def _occluder(occluder: Occluder | None, name: str) -> Occluder | None:
    if occluder is not None and not isinstance(occluder, Occluder):
        raise TypeError(f"{name} must be an Occluder or None, not {occluder!r}")
    return occluder


class Light(LightNode):
    """What every kind of light has. Lights add up, and a total of 1 shows a colour as it is."""

    color = painted(WHITE, _color, "The colour of the light. An alpha dims it.")
    energy = painted(1, between(0, FARTHEST), "Multiplies the colour, and may be above 1.")

    def __init__(self, color: Color, energy: float, options: NodeOptions) -> None:
        super().__init__(**options)
        self.color, self.energy = color, energy

    def _power_(self) -> tuple[float, float, float]:
        (red, green, blue), energy = self.color, self.energy
        return red * energy, green * energy, blue * energy


@register
class AmbientLight(Light):
    """The light that is everywhere. Where there is none of these, it is white, and the other lights brighten."""

    color = painted((0.2, 0.2, 0.2), _color, "The colour of the light. An alpha dims it.")
    occlusion = painted(0, fraction, "The share of the light that is lost at the foot of an occluder.")
    occlusion_radius = painted(32, _distance, "How far from an occluder the occlusion reaches.")
    resolution = painted(
        None,
        optional(between(1 / 16, 16)),
        "The light map's texels to a pixel of the game, up to the screen's own. Of several ambient lights, the last "
        "counts. None is 1, or less for a large picture in a window that has no GPU.",
    )

    def __init__(
        self,
        color: Color = (0.2, 0.2, 0.2),
        *,
        energy: float = 1,
        occlusion: float = 0,
        occlusion_radius: float = 32,
        resolution: float | None = None,
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(color, energy, options)
        self.occlusion, self.occlusion_radius, self.resolution = occlusion, occlusion_radius, resolution

    def _light_contents_(self, lights: LightSet) -> tuple[Space, list[object]]:
        return lights.global_lights, [Ambience(self._power_(), self.occlusion, self.occlusion_radius, self.resolution)]


@register
class PointLight(Light):
    """At a distance d, it gives `color * energy * (1 - d / radius) ** falloff`. Its scale stretches it."""

    radius = painted(200, _distance, "How far the light reaches.").edited_as("radius")
    falloff = painted(2, between(0, 100), "The power by which the light fades with distance.")
    height = painted(60, _distance, "Its height above the picture, in pixels. Only normal maps see it.")
    shadows = painted(True, flag, "Whether occluders cast shadows from it.")
    source_radius = painted(6, _distance, "The size of the flame or the bulb. The larger, the softer its shadows.")
    ignore = painted(None, _occluder, "An occluder that casts no shadow from it, such as that of whoever carries it.")

    def __init__(
        self,
        color: Color = WHITE,
        *,
        radius: float = 200,
        energy: float = 1,
        falloff: float = 2,
        height: float = 60,
        shadows: bool = True,
        source_radius: float = 6,
        ignore: Occluder | None = None,
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(color, energy, options)
        self.radius, self.falloff, self.height = radius, falloff, height
        self.shadows, self.source_radius, self.ignore = shadows, source_radius, ignore

    def _cone_angles_(self) -> tuple[float, float] | None:
        return None

    def _light_contents_(self, lights: LightSet) -> tuple[Space, list[object]]:
        source = self.source_radius if self.shadows else None
        ignored = occluder_id(self.ignore)
        radius = max(self.radius, 1e-9)
        quad = light_quad(radius, self._power_(), self.falloff, self.height, self._cone_angles_(), source, ignored)
        return lights.point_lights, [quad]


class PointLightOptions(NodeOptions, total=False):
    radius: float
    energy: float
    falloff: float
    height: float
    shadows: bool
    source_radius: float
    ignore: Occluder | None


@register
class SpotLight(PointLight):
    """A point light that shines along its x axis: to the right, until it is rotated."""

    cone = painted(1, between(0, math.tau, _RADIANS), "The whole angle that it lights.").edited_as("angle")
    cone_softness = painted(0.4, fraction, "The share of the cone over which the light fades to its edges.")

    def __init__(
        self, color: Color = WHITE, *, cone: float = 1, cone_softness: float = 0.4, **options: Unpack[PointLightOptions]
    ) -> None:
        super().__init__(color, **options)
        self.cone, self.cone_softness = cone, cone_softness

    def _cone_angles_(self) -> tuple[float, float] | None:
        return self.cone / 2 * (1 - self.cone_softness), self.cone / 2


@register
class DirectionalLight(Light):
    """The sun or the moon: the same everywhere, and shining along its x axis."""

    elevation = painted(
        math.pi / 4, between(0, math.pi / 2, _RADIANS), "Its angle above the picture. Only normal maps see it."
    ).edited_as("angle")
    shadows = painted(True, flag, "Whether occluders cast shadows from it.")
    shadow_length = painted(100, _distance, "The length of a shadow in pixels. A shadow fades over its second half.")
    spread = painted(
        0.1, between(0, 1, _RADIANS), "The angle that its disc fills. The wider, the softer its shadows."
    ).edited_as("angle")

    def __init__(
        self,
        color: Color = WHITE,
        *,
        energy: float = 1,
        elevation: float = math.pi / 4,
        shadows: bool = True,
        shadow_length: float = 100,
        spread: float = 0.1,
        **options: Unpack[NodeOptions],
    ) -> None:
        super().__init__(color, energy, options)
        self.elevation, self.shadows, self.shadow_length, self.spread = elevation, shadows, shadow_length, spread

    def _light_contents_(self, lights: LightSet) -> tuple[Space, list[object]]:
        return lights.global_lights, [
            Sun(self._power_(), self.elevation, self.shadow_length * self.shadows, self.spread)
        ]
