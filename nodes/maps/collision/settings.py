"""What the properties of layers, tiles and shapes say about their colliders."""

import contextlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from nodes.core.affine import IDENTITY, Affine
from nodes.maps.map_data import within

_SIDES = {"up": (0.0, -1.0), "down": (0.0, 1.0), "left": (-1.0, 0.0), "right": (1.0, 0.0)}
_RANGES = {"friction": (0, 1e9), "restitution": (0, 1), "surface_speed": (-1e9, 1e9)}


@dataclass(frozen=True)
class ColliderSettings:
    """Colliders merge only if their settings are equal, so that another class or property is a new contact."""

    class_name: str
    fingerprint: str
    options: Mapping[str, Any] = field(compare=False)
    """Keywords for a body."""
    properties: Mapping[str, Any] = field(compare=False)

    @property
    def blocks(self) -> bool:
        """Whether the collider is in the way from every side."""
        return "trigger" not in self.options and "one_way" not in self.options


def flag(properties: Mapping[str, Any], name: str) -> bool | None:
    """A bool, or one typed as text. A property of any other type is taken to be the game's own."""
    value = properties.get(name)
    if isinstance(value, str):
        return {"true": True, "false": False}.get(value.strip().lower())
    return bool(value) if value in (0, 1) else None


def settings_of(class_name: str, properties: Mapping[str, Any], turned: Affine = IDENTITY) -> ColliderSettings:
    """`turned` is how the tile is flipped or turned, which its one-way side and its surface speed follow."""
    options: dict[str, Any] = {}
    for name, (low, high) in _RANGES.items():
        if (value := as_number(properties.get(name))) is not None:
            with within(f'property "{name}"'):
                if not low <= value <= high:
                    raise ValueError(f"it must be from {low:g} to {high:g}, not {value:g}")
            options[name] = -value if name == "surface_speed" and turned.determinant < 0 else value
    side = "up" if flag(properties, "one_way") else str(properties.get("one_way")).strip().lower()
    if side in _SIDES:
        x, y = turned.direction(_SIDES[side])
        options["one_way"] = round(x / math.hypot(x, y), 9) + 0.0, round(y / math.hypot(x, y), 9) + 0.0
    if flag(properties, "trigger"):
        options["trigger"] = True
    if isinstance(layer := properties.get("collision_layer"), str) and layer:
        options["layer"] = layer
    return ColliderSettings(class_name, repr((sorted(properties.items()), options)), options, properties)


def as_number(value: object) -> float | None:
    """A number, or one typed as text."""
    if isinstance(value, int | float | str) and not isinstance(value, bool):
        with contextlib.suppress(ValueError, OverflowError):
            return float(value)
    return None
