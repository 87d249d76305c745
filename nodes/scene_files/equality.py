"""Comparing a node's values with those of its baseline, by content."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from pyglm import glm

from nodes.core.asset import Asset
from nodes.core.material import Material, shader_source, uniforms_of
from nodes.core.node import Node
from physics import Field, Shape, Weave

_DEEPEST = 8
_ARRAYS = (tuple, list, glm.dvec2)


def same(a: Any, b: Any, baseline: Callable[[Node], Node | None] = lambda node: node, depth: int = 0) -> bool:
    """Where `a` refers to a node, `b` has to refer to `baseline(node)`."""
    if isinstance(a, Node):
        return baseline(a) is b is not None
    if a is b:
        return True
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return np.array_equal(a, b)
    if isinstance(a, _ARRAYS) and isinstance(b, _ARRAYS):
        return len(a) == len(b) and all(same(x, y, baseline, depth + 1) for x, y in zip(a, b, strict=True))
    if isinstance(a, int | float | str) or a.__class__ is not b.__class__ or depth > _DEEPEST:
        return isinstance(a, int | float | str) and isinstance(b, int | float | str) and a == b
    if isinstance(a, Mapping):
        return a.keys() == b.keys() and all(same(a[key], b[key], baseline, depth + 1) for key in a)
    if (parts := _parts(a)) is None:
        return bool(a == b)
    return same(parts, _parts(b), baseline, depth + 1)


def _parts(value: Any) -> Any:
    """What an object is compared by, or None to compare it with `==`."""
    if isinstance(value, Shape):
        return repr(value.parts)
    if isinstance(value, Field):
        return value.gravity, value.wind, value.viscosity
    if isinstance(value, Weave):
        return repr((value.points, value.springs, value.knot_mass))
    if isinstance(value, Material):
        return shader_source(value), uniforms_of(value)
    if isinstance(value, Asset):
        return value.path
    if inspect.ismethod(value):
        return value.__func__, value.__self__
    if inspect.isfunction(value):
        return [value.__code__]
    if isinstance(value, functools.partial):
        return value.func, value.args, value.keywords
    return None if isinstance(value, type) else getattr(value, "__dict__", None) or None
