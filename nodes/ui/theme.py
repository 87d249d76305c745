"""How widgets look and sound."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Literal

from nodes.core.asset import image_source, loaded
from nodes.core.checks import between, one_of
from nodes.core.colors import Color, rgba
from nodes.core.fonts import FontSource, as_sources
from nodes.core.registry import register
from nodes.drawing.patterns import check_border_fits, checked_border
from reactor import AssetPath, did_you_mean
from render import Image, Resource

State = Literal["normal", "hovered", "pressed", "disabled"]

COLORS: tuple[str, ...] = (
    "text",
    "muted",
    "accent",
    "on_accent",
    "panel",
    "control",
    "well",
    "border",
    "focus",
    "backdrop",
)
COLORS += ("accept", "refuse")
PARTS: tuple[str, ...] = (
    "panel",
    "button",
    "primary",
    "field",
    "list",
    "selection",
    "track",
    "fill",
    "knob",
    "thumb",
    "focus",
)
PARTS += ("tooltip", "dragged", "accept", "refuse", "touch_button", "stick", "stick_knob")
SKINS = (*PARTS, *(f"{part}.{state}" for part in PARTS for state in ("hovered", "pressed", "disabled")))
SOUNDS = ("hover", "focus", "click", "change", "type", "back", "pick_up", "drop", "refuse")


@register
class Skin(Resource):
    """A nine-slice image. `border` is how far in its corners reach: one number, or left, top, right and bottom."""

    def __init__(self, image: AssetPath | Image, border: float | Iterable[float] = 0) -> None:
        self.image = image
        self.border = checked_border(border)

    def picture(self) -> Image:
        """Load the image. The skin does not keep it, as a theme may outlive a game and its assets."""
        image = loaded(image_source(self.image))
        return check_border_fits(image, self.border)


@register
@dataclass(frozen=True, kw_only=True, eq=False)
class Theme:
    """Colours, fonts, sizes and sounds. Set as the `theme` of a widget or a scene, it applies to all below that."""

    text: Color = (0.94, 0.95, 0.98)
    muted: Color = (0.6, 0.65, 0.75)
    accent: Color = (0.24, 0.45, 0.93)
    on_accent: Color = (1, 1, 1)
    panel: Color = (0.115, 0.135, 0.195)
    control: Color = (0.215, 0.255, 0.36)
    well: Color = (0.06, 0.07, 0.11)
    border: Color = (1, 1, 1, 0.11)
    focus: Color = (1, 0.8, 0.32)
    backdrop: Color = (0.01, 0.015, 0.04, 0.62)
    accept: Color = (0.3, 0.85, 0.55)
    refuse: Color = (0.95, 0.33, 0.33)
    font: FontSource | None = None
    fallbacks: Sequence[FontSource] = ()
    text_size: float = 22
    filter: Literal["linear", "nearest"] = "linear"
    radius: float = 9
    spacing: float = 12
    padding: float = 24
    tooltip_delay: float = 0.5
    skins: Mapping[str, Skin] = field(default_factory=dict)
    sounds: Mapping[str, AssetPath] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("radius", "spacing", "padding", "tooltip_delay"):
            between(0, 100_000)(getattr(self, name), name)
        between(1, 100_000)(self.text_size, "text_size")
        one_of(("linear", "nearest"))(self.filter, "filter")
        for kind, given, known in (("skin", self.skins, SKINS), ("sound", self.sounds, SOUNDS)):
            for name in given:
                if name not in known:
                    raise ValueError(f'a theme has no {kind} "{name}"{did_you_mean(name, known)}')
        for name, skin in self.skins.items():
            if not isinstance(skin, Skin):
                raise TypeError(f'the skin "{name}" must be such as Skin("button.png", border=8), not {skin!r}')
        kept: dict[str, object] = {name: rgba(getattr(self, name), name) for name in COLORS}
        kept["fallbacks"] = as_sources(self.fallbacks)
        kept["skins"], kept["sounds"] = MappingProxyType({**self.skins}), MappingProxyType({**self.sounds})
        vars(self).update(kept)

    @property
    def primary_look(self) -> str:
        """The skin of a primary button. With a skin for buttons and none of its own, it looks like the others."""
        return "primary" if "primary" in self.skins or "button" not in self.skins else "button"

    @property
    def on_primary(self) -> Color:
        """The colour of a primary button's text."""
        return self.on_accent if self.primary_look == "primary" else self.text

    def but(self, **changes: Any) -> "Theme":
        """A copy that differs in `changes`."""
        known = [each.name for each in dataclasses.fields(self)]
        if unknown := [name for name in changes if name not in known]:
            raise TypeError(f'a theme has no "{unknown[0]}"{did_you_mean(unknown[0], known)}')
        return dataclasses.replace(self, **changes)


DARK = Theme()
LIGHT = Theme(
    text=(0.11, 0.13, 0.2),
    muted=(0.4, 0.44, 0.53),
    accent=(0.17, 0.39, 0.88),
    panel=(0.97, 0.975, 0.99),
    control=(0.85, 0.87, 0.92),
    well=(1, 1, 1),
    border=(0.1, 0.14, 0.3, 0.2),
    focus=(0.9, 0.42, 0.05),
    backdrop=(0.1, 0.12, 0.2, 0.45),
    accept=(0.08, 0.6, 0.32),
    refuse=(0.82, 0.16, 0.16),
)
