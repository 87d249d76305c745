"""Where what one of the engine's nodes has to save is not just the value of a property with a setter."""

from collections.abc import Callable
from typing import Any

from nodes.core.node import Node
from nodes.drawing.sprite import Sprite
from nodes.scene_files.property_table import AnyProperty, adapt


def adjust(cls: type[Node], properties: dict[str, AnyProperty]) -> None:
    def read(name: str, get: Callable[[Any], Any]) -> None:
        if name in properties:
            properties[name] = adapt(cls, name, properties[name].given_type, get)

    if issubclass(cls, Sprite):
        read("pivot", lambda sprite: sprite._pivot_)
