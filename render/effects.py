"""Post-processing: what is done to a whole picture once it has been drawn."""

import functools
import math
from collections.abc import Sized
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, ClassVar, Protocol, runtime_checkable

from render.renderer import Renderer
from render.resource import Resource
from render.shader_sources import Shader, builtin
from render.surfaces import Surface

_WIDEST_SIGMA = 3.0
"""What blur.glsl has taps for, in texels. A wider blur is done on a smaller picture."""


@runtime_checkable
class Effect(Protocol):
    def apply(self, renderer: Renderer, source: Surface, target: Surface, density: float) -> None:
        """Fill `target` from `source`, which has its size, with `density` pixels to one of the game's."""


def _number(value: Any, name: str) -> Any:
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not math.isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}")
    return value


def _color(value: Any, name: str) -> Any:
    parts: Any = value
    if isinstance(value, str) or not isinstance(value, Sized) or len(value) not in (3, 4):
        raise TypeError(f"{name} must be three numbers, such as (1, 0.5, 0), not {value!r}")
    if max(_number(part, f"each part of {name}") for part in parts) >= 2:
        raise ValueError(f"the parts of {name} run from 0 to 1, not to 255: {value!r}")
    return value


class _Checked(Resource):
    """A number is refused below 0 only at first, since a tween's ease may overshoot."""

    __slots__ = ()
    _checks: ClassVar = dict.fromkeys(("radius", "threshold", "strength", "start"), _number) | {"color": _color}

    def __post_init__(self) -> None:
        for name, check in self._checks.items():
            if check is _number and (value := getattr(self, name, 0)) < 0:
                raise ValueError(f"{name} must be 0 or more, not {value}")


@dataclass(slots=True)
class Blur(_Checked):
    """A Gaussian blur."""

    radius: float = 8.0
    """In the game's pixels: twice the standard deviation."""
    cosmetic: ClassVar[bool] = True

    def apply(self, renderer: Renderer, source: Surface, target: Surface, density: float) -> None:
        renderer.copy(blurred(renderer, source, self.radius * density / 2), target)


@dataclass(slots=True, kw_only=True)
class Bloom(_Checked):
    """Bright things glow."""

    threshold: float = 0.7
    """How bright a colour's brightest part has to be."""
    strength: float = 1.0
    radius: float = 24.0
    """How far the glow reaches, in the game's pixels."""
    cosmetic: ClassVar[bool] = True

    def apply(self, renderer: Renderer, source: Surface, target: Surface, density: float) -> None:
        bright = _halved(renderer, source)
        renderer.copy(source, bright, shader=_shader("bright"), uniforms={"threshold": self.threshold})
        sigma = self.radius * density / 4  # in the half-sized picture
        near = blurred(renderer, bright, sigma / 3)
        far = blurred(renderer, near, sigma * near.size[0] / bright.size[0])
        glow = renderer.textures.surface(near.size, "f2")
        renderer.copy(near, glow, shader=_shader("glow"), uniforms={"glow": far, "own": 0.5, "strength": 0.5})
        renderer.copy(source, target, None, _shader("glow"), {"glow": glow, "own": 1.0, "strength": self.strength})


@dataclass(slots=True)
class Vignette(_Checked):
    """The picture fades to a colour towards its corners."""

    strength: float = 0.6
    """How far the corners go to `color`, from 0 to 1."""
    _: KW_ONLY
    start: float = 0.4
    """Where the fade begins, from 0 in the middle to 1 in the corners."""
    color: tuple[float, float, float] = (0.0, 0.0, 0.0)
    cosmetic: ClassVar[bool] = True

    def apply(self, renderer: Renderer, source: Surface, target: Surface, density: float) -> None:
        uniforms = {"strength": self.strength, "start": self.start, "edge": tuple(self.color[:3])}
        renderer.copy(source, target, shader=_shader("vignette"), uniforms=uniforms)


def blurred(renderer: Renderer, source: Surface, sigma: float) -> Surface:
    """A Gaussian blur of `sigma` texels, on a lent surface that may be smaller."""
    if not sigma >= 0.3:
        return source
    while sigma > _WIDEST_SIGMA and max(source.size) > 1:
        smaller = _halved(renderer, source)
        renderer.copy(source, smaller)
        source, sigma = smaller, math.sqrt(sigma**2 - 0.25) / 2  # halving has blurred it a little
    for step in (1 / source.size[0], 0.0), (0.0, 1 / source.size[1]):
        target = renderer.textures.surface(source.size, "f2")
        renderer.copy(source, target, shader=_shader("blur"), uniforms={"stride": step, "sigma": sigma})
        source = target
    return source


def _halved(renderer: Renderer, source: Surface) -> Surface:
    return renderer.textures.surface(((source.size[0] + 1) // 2, (source.size[1] + 1) // 2), "f2")


@functools.cache
def _shader(name: str) -> Shader:
    return Shader(builtin(name), f"{name}.glsl")
