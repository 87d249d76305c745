"""From the game's values to TOML's."""

import enum
import os
from collections.abc import Callable, Mapping
from inspect import Parameter
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any

import numpy as np
from pyglm import glm

from nodes.core.asset import Asset
from nodes.core.construction import Unsavable
from nodes.core.material import Material
from nodes.core.node import Node
from nodes.scene_files import registry
from nodes.scene_files.coercion import choices_of
from nodes.scene_files.decoding import Table, value_signature
from nodes.scene_files.equality import same
from nodes.scene_files.physics_values import ValueCall, shape_arguments, weave_arguments
from physics import Shape, Weave

_VECTORS = (glm.dvec2, glm.vec2, glm.ivec2, glm.dvec3, glm.vec3, glm.dvec4, glm.vec4)


class ValueEncoder:
    """A material, or another value that can change, goes into `shared` once a second node turns out to have it."""

    def __init__(self, path_of: Callable[[Node], str]) -> None:
        self.shared: dict[str, Table] = {}
        self._path_of = path_of
        self._seen: dict[int, tuple[object, Table]] = {}
        self._depth = 0

    def encoded(self, value: Any, kind: Any = Any) -> Any:
        if isinstance(value, enum.Enum):
            name = value.name.lower()
            return name if type(value) in choices_of(kind) else {"type": _name(type(value)), "name": name}
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, str | os.PathLike):
            return value.as_posix() if isinstance(value, PurePath) else os.fspath(value)
        if isinstance(value, Real):
            exact = isinstance(value, Integral) or (float(value).is_integer() and abs(float(value)) < 1e15)
            return int(float(value) if not isinstance(value, Integral) else value) if exact else float(value)
        if value is None:
            return {"type": "None"}
        if isinstance(value, Node):
            return {"node": self._path_of(value)}
        if isinstance(value, type) and issubclass(value, Node):
            return {"type": "class", "name": _name(value)}
        if registry.name_of(type(value)) is None:
            if isinstance(value, np.ndarray):
                return self.encoded(value.tolist())
            if isinstance(value, (tuple, list, range, set, frozenset, *_VECTORS)):
                items = [self.encoded(item) for item in value]
                return sorted(items, key=repr) if isinstance(value, set | frozenset) else items
            if isinstance(value, Mapping):
                if all(isinstance(key, str) and key not in ("type", "node", "shared") for key in value):
                    return {key: self.encoded(item) for key, item in value.items()}
                return {"type": "dict", "items": self.encoded(list(value.items()))}
        return self._object(value)

    def _object(self, value: Any) -> Table:
        if isinstance(value, Shape | Weave | ValueCall):
            placed = shape_arguments(value) if isinstance(value, Shape) else value
            placed = weave_arguments(placed) if isinstance(placed, Weave) else placed
            return self._table(placed.cls, placed.arguments)
        if self._depth:
            return self._table(type(value), _arguments(value))
        if id(value) not in self._seen:
            self._seen[id(value)] = value, self._table(type(value), _arguments(value))
        elif "type" in (table := self._seen[id(value)][1]):
            name = f"{table['type'].lower()}_{len(self.shared) + 1}"
            self.shared[name] = dict(table)
            table.clear()  # which is also the table that its first user has
            table["shared"] = name
        return self._seen[id(value)][1]

    def _table(self, cls: type, arguments: Mapping[str, Any]) -> Table:
        kinds = {} if cls is Material else value_signature(cls).kinds
        self._depth += 1
        try:
            return {"type": _name(cls)} | {key: self.encoded(item, kinds.get(key)) for key, item in arguments.items()}
        finally:
            self._depth -= 1


def _arguments(value: Any) -> dict[str, Any]:
    if type(value) is Material:
        if not isinstance(value._source, Asset):
            raise Unsavable("has its GLSL inline, and scene files hold no code: put the shader in a .glsl file")
        return {"shader": value._source.path, **value._given}
    if hasattr(value, "why_unsavable"):
        raise Unsavable(value.why_unsavable)
    if callable(value) and registry.name_of(type(value)) is None:
        raise Unsavable("is a function, and scene files hold no code")
    _name(type(value))
    parameters = value_signature(type(value)).parameters
    given = {name: getattr(value, name) for name in parameters}
    defaults = {name: each.default for name, each in parameters.items() if each.default is not Parameter.empty}
    if len(defaults) == len(parameters):  # as its constructor leaves them
        plain = type(value)()
        defaults = {name: getattr(plain, name) for name in parameters}
    return {name: item for name, item in given.items() if name not in defaults or not same(item, defaults[name])}


def _name(cls: type) -> str:
    if (name := registry.name_of(cls)) is None:
        if cls.__name__ in ("Image", "Sheet") and registry.is_the_engines(cls):
            raise Unsavable("is an image that was made in memory: give the name of a file instead")
        raise Unsavable(f"is a {cls.__name__}, which scene files cannot hold unless it is registered")
    return name
