"""Turning the game's values into TOML's.

A value's class is read from `__class__`, since `type` gives a subclass for a resource whose changes are being tracked.
"""

import enum
import os
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any

import numpy as np
from pyglm import glm

from nodes.core import registry
from nodes.core.asset import Asset
from nodes.core.construction import Table, Unsavable
from nodes.core.markup import Markup
from nodes.core.material import Material, shader_source, uniforms_of
from nodes.core.node import Node
from nodes.core.properties import is_the_engines
from nodes.scene_files.coercion import choices_of
from nodes.scene_files.decoding import value_parameters
from nodes.scene_files.equality import same
from nodes.scene_files.physics_values import SIGNATURES, ValueCall, compound_call, weave_call
from nodes.scene_files.property_table import Fingerprint
from physics import Compound, Shape, Weave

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
            return name if value.__class__ in choices_of(kind) else {"type": _name(value.__class__), "name": name}
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, Markup):
            return {"type": "Markup", "text": str(value)}
        if isinstance(value, str | os.PathLike):
            return value.as_posix() if isinstance(value, PurePath) else os.fspath(value)
        if isinstance(value, Real):
            exact = isinstance(value, Integral) or (float(value).is_integer() and abs(float(value)) < 1e15)
            return int(float(value) if not isinstance(value, Integral) else value) if exact else float(value)
        if value is None:
            return {"type": "None"}
        if isinstance(value, Fingerprint):
            raise Unsavable(value.why_unsavable)
        if isinstance(value, Node):
            return {"node": self._path_of(value)}
        if isinstance(value, type) and issubclass(value, Node):
            return {"type": "class", "name": _name(value)}
        if registry.name_of(value.__class__) is None:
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
        if isinstance(value, Weave):
            value = weave_call(value)
        elif isinstance(value, Shape) and (value.__class__ is Compound or value.__class__ not in SIGNATURES):
            value = compound_call(value)
        if isinstance(value, ValueCall):
            return self._table(value.cls, value.arguments)
        if self._depth or isinstance(value, Shape):  # neither a nested value nor a shape is ever shared
            return self._table(value.__class__, _arguments(value))
        if id(value) not in self._seen:
            self._seen[id(value)] = value, self._table(value.__class__, _arguments(value))
        elif "type" in (table := self._seen[id(value)][1]):
            name = f"{table['type'].lower()}_{len(self.shared) + 1}"
            self.shared[name] = dict(table)
            table.clear()  # which is also the table that its first user has
            table["shared"] = name
        return self._seen[id(value)][1]

    def _table(self, cls: type, arguments: Mapping[str, Any]) -> Table:
        kinds = {} if cls is Material else value_parameters(cls).kinds
        self._depth += 1
        try:
            return {"type": _name(cls)} | {key: self.encoded(item, kinds.get(key)) for key, item in arguments.items()}
        finally:
            self._depth -= 1


def _arguments(value: Any) -> dict[str, Any]:
    if value.__class__ is Material:
        if not isinstance(source := shader_source(value), Asset):
            raise Unsavable("has its GLSL inline, and scene files hold no code: put the shader in a .glsl file")
        return {"shader": source.path, **uniforms_of(value)}
    if callable(value) and registry.name_of(value.__class__) is None:
        raise Unsavable("is a function, and scene files hold no code")
    _name(value.__class__)  # which refuses an unregistered class
    parameters = value_parameters(value.__class__)
    given, defaults = {name: getattr(value, name) for name in parameters.named}, parameters.defaults
    if len(defaults) == len(given):  # the constructor may change a default before it keeps it
        plain = value.__class__()
        defaults = {name: getattr(plain, name) for name in given}
    return {name: item for name, item in given.items() if name not in defaults or not same(item, defaults[name])}


def _name(cls: type) -> str:
    if (name := registry.name_of(cls)) is None:
        if cls.__name__ in ("Image", "Sheet") and is_the_engines(cls):
            raise Unsavable("is an image that was made in memory: give the name of a file instead")
        raise Unsavable(f"is a {cls.__name__}, which scene files cannot hold unless it is registered")
    return name
