"""Lights. Each is multiplied by its tint and opacity, and is off while it is hidden."""

import math
from typing import Unpack

from nodes.core.checks import between, flag, fraction, optional
from nodes.core.colors import Color, rgba
from nodes.core.node import NodeOptions
from nodes.core.registry import register
from nodes.core.setting import Setting
from nodes.lighting.light_node import LightNode
from nodes.lighting.occluder import Occluder
from render import Ambience, LightSet, Sun, lamp_quad

WHITE = (1.0, 1.0, 1.0)
FARTHEST = 1e6
_RADIANS = " (it is in radians)"


def _color(color: Color, name: str) -> tuple[float, float, float]:
    red, green, blue, alpha = rgba(color, name)
    return red * alpha, green * alpha, blue * alpha


def _occluder(occluder: Occluder | None, name: str) -> Occluder | None:
    if occluder is not None and not isinstance(occluder, Occluder):
        raise TypeError(f"{name} must be an Occluder or None, not {occluder!r}")
    return occluder


class Light(LightNode):
    """What every kind of light has. Lights add up, and a total of 1 shows a colour as it is."""

    color = Setting(_color)
    energy = Setting(between(0, FARTHEST))
    """It multiplies the colour, and may be above 1."""

    def __init__(self, color: Color, energy: float, options: NodeOptions) -> None:
        super().__init__(**options)
        self.color, self.energy = color, energy

    def _power_(self) -> tuple[float, float, float]:
        (red, green, blue), energy = self.color, self.energy
        return red * energy, green * energy, blue * energy


@register
class AmbientLight(Light):
    """The light that is everywhere. Where there is none of these, it is white, and the other lights brighten."""

    occlusion = Setting(fraction)
    """The share of it that is lost at the foot of an occluder."""
    occlusion_radius = Setting(between(0, FARTHEST))
    """How far from an occluder that reaches."""
    resolution = Setting(optional(between(1 / 16, 16)))
    """The light map's texels to a pixel of the game, up to the screen's own. Of several, the last counts.

    None is 1, or less for a large picture in a window that has no GPU.
    """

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

    def _fit_(self, rig: LightSet) -> None:
        self._mark_(
            rig.global_lights, [Ambience(self._power_(), self.occlusion, self.occlusion_radius, self.resolution)]
        )


@register
class PointLight(Light):
    """At a distance d, it gives `color * energy * (1 - d / radius) ** falloff`. Its scale stretches it."""

    radius = Setting(between(0, FARTHEST))
    falloff = Setting(between(0, 100))
    height = Setting(between(0, FARTHEST))
    """Above the picture, in pixels. Only normal maps see it: the lower, the longer their shading."""
    shadows = Setting(flag)
    source_radius = Setting(between(0, FARTHEST))
    """The size of the flame or the bulb. The larger, the softer its shadows."""
    ignore = Setting(_occluder)
    """An occluder that casts no shadow from it, such as that of whoever carries it."""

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

    def _fit_(self, rig: LightSet) -> None:
        source = self.source_radius if self.shadows else None
        ignored = 0 if self.ignore is None else self.ignore._number_
        radius = max(self.radius, 1e-9)
        quad = lamp_quad(radius, self._power_(), self.falloff, self.height, self._cone_angles_(), source, ignored)
        self._mark_(rig.point_lights, [quad])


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

    _options_ = PointLightOptions.__optional_keys__

    cone = Setting(between(0, math.tau, _RADIANS))
    """The whole angle that it lights."""
    cone_softness = Setting(fraction)
    """The share of that angle over which it fades to its edges."""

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

    elevation = Setting(between(0, math.pi / 2, _RADIANS))
    """Its angle above the picture. Only normal maps see it."""
    shadows = Setting(flag)
    shadow_length = Setting(between(0, FARTHEST))
    """In pixels. A shadow fades over its second half."""
    spread = Setting(between(0, 1, _RADIANS))
    """The angle that its disc fills. The wider, the softer its shadows."""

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

    def _fit_(self, rig: LightSet) -> None:
        self._mark_(
            rig.global_lights, [Sun(self._power_(), self.elevation, self.shadow_length * self.shadows, self.spread)]
        )
