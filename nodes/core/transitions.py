"""Transitions, by which one picture gives way to the next."""

from nodes.core.checks import positive
from nodes.core.colors import Color, rgba
from nodes.core.material import Material
from reactor import Pair, not_negative, pair
from render import Image

_UNIFORMS = "uniform sampler2D before;\nuniform float progress;\n"
_CROSS_FADE = """
vec4 shade(vec4 color, vec2 uv) {
    return mix(image(before, uv), color, progress);
}
"""
_FADE = """
uniform vec4 through;

vec4 shade(vec4 color, vec2 uv) {
    return mix(through, progress < 0.5 ? image(before, uv) : color, abs(2.0 * progress - 1.0));
}
"""
_WIPE = """
uniform vec2 direction;
uniform float softness;

vec4 shade(vec4 color, vec2 uv) {
    float along = 0.5 + dot((uv - 0.5) * IMAGE_SIZE, direction) / dot(IMAGE_SIZE, abs(direction));
    float passed = progress * (1.0 + softness) - along;
    return mix(image(before, uv), color, smoothstep(0.0, max(softness, 1e-6), passed));
}
"""


class Transition:
    """Mixes two pictures for so many real seconds, by a material whose `color` is the new picture.

    The material gets the old picture as `uniform sampler2D before`, and `uniform float progress` from 0 to 1. With
    `hold`, the scenes' time stands still meanwhile.
    """

    def __init__(self, material: Material, seconds: float = 0.5, *, hold: bool = True) -> None:
        if not isinstance(material, Material):
            raise TypeError(f'a transition takes a material, as in Transition(Material("iris.glsl")), not {material!r}')
        self.material, self.seconds, self.hold = material, positive(seconds, "seconds"), bool(hold)


class Fade(Transition):
    """The old picture fades to a colour, and the new one out of it. With no colour, one fades into the other."""

    def __init__(self, seconds: float = 0.5, color: Color | None = (0, 0, 0), *, hold: bool = True) -> None:
        if color is None:
            material = Material(_UNIFORMS + _CROSS_FADE)
        else:
            material = Material(_UNIFORMS + _FADE, through=rgba(color, "color"))
        super().__init__(material, seconds, hold=hold)


class Wipe(Transition):
    """An edge crosses the picture in a direction, with the new picture behind it. `softness` is its width."""

    def __init__(
        self, seconds: float = 0.5, direction: Pair = (1, 0), *, softness: float = 0.1, hold: bool = True
    ) -> None:
        x, y = pair(direction, "direction")
        if not (longest := max(abs(x), abs(y))):
            raise ValueError("a wipe needs a direction, such as (1, 0) for one that goes to the right")
        way, softness = (x / longest, y / longest), not_negative(softness, "softness")
        super().__init__(Material(_UNIFORMS + _WIPE, direction=way, softness=softness), seconds, hold=hold)


def checked_transition(transition: Transition) -> Transition:
    """Refuse what is not a transition, or has a material that lacks one of the two uniforms."""
    if not isinstance(transition, Transition):
        raise TypeError(f"a transition is such as Fade(0.5), with its brackets, not {transition!r}")
    transition.material._shader()
    transition.material.before, transition.material.progress = Image.WHITE, 0.0
    return transition
