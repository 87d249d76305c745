"""What a scene file can give to a node type's constructor, set on its nodes, and connect."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from nodes.core import registry
from nodes.core.construction import construction_of, factories_of
from nodes.core.node import Node
from nodes.core.properties import is_the_engines, properties_of
from nodes.scene_files.parameters import Parameters, parameters_of
from nodes.scene_files.property_table import AnyProperty, adapt, property_table
from reactor import Signal, did_you_mean


class NodeSchema:
    """Describes a node class, as made by its constructor or by one of its factories."""

    def __init__(self, cls: type[Node], factory: str | None) -> None:
        self.cls, self.factory = cls, factory
        self.parameters = Parameters(cls.__init__, skip=1) if factory is None else Parameters(getattr(cls, factory))
        options = self._options()
        arguments = (options if self.parameters.takes_options else {}) | self.parameters.kinds
        self.arguments = {name: kind for name, kind in arguments.items() if not name.startswith("_")}
        """The annotation of each keyword that the class can be made with."""
        table, unsaved = property_table(cls, options | self.arguments), registry.unsaved_of(cls)
        self.properties = {name: each for name, each in table.items() if name not in unsaved}
        self._kept_arguments = {
            name: adapt(cls, name, kind)
            for name, kind in self.arguments.items()
            if name not in table and name not in unsaved and name not in properties_of(cls)
        }
        public = (name for name in dir(cls) if not name.startswith("_"))
        self._signals = [name for name in public if isinstance(inspect.getattr_static(cls, name), Signal)]
        self.connectable = registry.connectable_methods(cls)

    def properties_of(self, node: Node) -> dict[str, AnyProperty]:
        """The class's properties, and the attributes in which this node keeps its constructor's arguments."""
        kept = {name: self._kept_arguments[name] for name in vars(node) if name in self._kept_arguments}
        return self.properties | kept if kept else self.properties

    def signals_of(self, node: Node) -> list[str]:
        own = [name for name, value in vars(node).items() if isinstance(value, Signal) and not name.startswith("_")]
        return list(dict.fromkeys([*self._signals, *own]))

    def unknown_key(self, name: str, node: Node) -> LookupError:
        if name in self.arguments:
            return LookupError(f'"{name}" cannot be changed once a {self.cls.__name__} has been made')
        hint = did_you_mean(name, [*self.arguments, *self.properties_of(node), "type", "instance", "connect", "remove"])
        return LookupError(f'a {self.cls.__name__} has no property "{name}" that a file can set{hint}')

    def make(self, given: Mapping[str, Any]) -> Node:
        node: Node = self.parameters.call(self.cls if self.factory is None else getattr(self.cls, self.factory), given)
        return node

    def _options(self) -> dict[str, Any]:
        """The keywords that `**options` passes on: those of the bases' constructors, and a game's own properties."""
        kinds: dict[str, Any] = {}
        for base in reversed(self.cls.__mro__):
            if issubclass(base, Node) and "__init__" in vars(base):
                inherited = parameters_of(base.__init__, skip=1)
                kinds |= inherited.options
                if self.factory is None and not is_the_engines(self.cls):
                    kinds |= inherited.kinds
        declared = properties_of(self.cls).items()
        own = {name: each.given_type for name, each in declared if not is_the_engines(each.owner)}
        return own | kinds | self.parameters.options


schema_for: Callable[..., NodeSchema] = functools.lru_cache(maxsize=1024)(NodeSchema)


def schema_of(node: Node) -> NodeSchema:
    call = construction_of(node).call
    return schema_for(type(node), call[0] if call else None)


def schema_named(name: str) -> NodeSchema:
    """The schema for a file's `type`, such as "Sprite" or "TileMap.load"."""
    head, dot, factory = name.partition(".")
    cls = class_named(head, node=True)
    if dot and factory not in (factories := factories_of(cls)):
        raise LookupError(f'no type "{name}"{did_you_mean(name, [head, *(f"{head}.{each}" for each in factories)])}')
    return schema_for(cls, factory or None)


def class_named(name: str, *, node: bool) -> type:
    """The registered class, which has to be a node's or has to be a value's."""
    if (cls := registry.type_named(name)) is None:
        known = [other for other, cls in registry.registered_types().items() if issubclass(cls, Node) == node]
        hint = did_you_mean(name, known) or ": a class of your own needs @register, and has to be imported"
        raise LookupError(f'no type "{name}"{hint}')
    if node and not issubclass(cls, Node):
        raise TypeError(f"a {name} is not a node")
    if not node and issubclass(cls, Node):
        raise TypeError(f'a {name} is a node: give it a table, and write {{ node = "..." }}')
    return cls
