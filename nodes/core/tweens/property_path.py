"""The attributes that tweens and clips write, apart from a node's own transform and colour."""

import functools
import inspect
import math
from collections.abc import Callable, Container, Iterable, Sequence, Sized
from enum import Enum
from numbers import Integral, Real
from typing import Any

import numpy as np
from pyglm import glm

from nodes.core.channels import Values
from nodes.core.material import Material
from nodes.core.properties import Property, properties_of
from reactor import Clock, annotations_of, did_you_mean, number
from render import Resource

_PARTS = {name: place for names in ("xyzw", "rgba") for place, name in enumerate(names)}
_PLAIN = (object.__setattr__, Resource.__setattr__)
_VECTORS = (glm.vec2, glm.vec3, glm.vec4, glm.dvec2, glm.dvec3, glm.dvec4)


class PropertyPath:
    """Where a dotted path leads: an attribute, or one component of a vector in an attribute."""

    def __init__(self, root: object, path: str, verb: str) -> None:
        names = path.split(".")
        holders = [root]
        self.component = None
        for name in names:
            holder: Any = holders[-1]
            has_parts = type(holder) in (tuple, list) or isinstance(holder, _VECTORS)
            if has_parts and len(holders) == len(names) and _PARTS.get(name, 4) < min(len(holder), 4):
                self.component = _PARTS[name]
            elif name.startswith("__") or not hasattr(holder, name):
                raise no_such_attribute(holder, name, f'cannot {verb} "{path}"')
            else:
                holders.append(_reader(holder, name)())
        self.holder, self.name = holders[-2], names[len(holders) - 2]
        declared = inspect.getattr_static(type(self.holder), self.name, None)
        is_frozen = getattr(getattr(self.holder, "__dataclass_params__", None), "frozen", False)
        if is_frozen or (isinstance(declared, property) and declared.fset is None):
            raise AttributeError(f'cannot {verb} "{path}", which is read-only')
        if hasattr(holders[-1], "__self__"):
            raise AttributeError(f'cannot {verb} "{path}", which is a method')
        if isinstance(declared, Property) and declared.fixed is not None:
            raise AttributeError(f'cannot {verb} "{path}", which cannot be changed: {declared.fixed}')
        self.reports_writes = isinstance(declared, property)
        """Whether a write goes through `claims.write`. Any other shows only as a change of the value."""
        has_effects = hasattr(declared, "__set__") or type(self.holder).__setattr__ not in _PLAIN
        self._ticks_only = has_effects and not getattr(self.holder, "cosmetic", False)
        self.declared = declared
        self._in_effect = _reader(self.holder, self.name)
        self._whole = False
        self._path = path

    def is_numeric(self, targets: Sequence[Any]) -> bool:
        """Whether there are values in between two of its own, on the way to these."""
        is_checked = isinstance(self.declared, Property) and self.declared._check is not None and self.component is None
        if is_checked and any(each is None or isinstance(each, str) for each in targets):  # which `admit` has allowed
            return False
        value = self._in_effect()
        parts = list(value) if isinstance(value, Iterable) and isinstance(value, Sized) else [value]
        return bool(parts) and all(isinstance(part, Real) and not isinstance(part, bool | Enum) for part in parts)

    def is_due(self, clock: Clock) -> bool:
        """Whether to write it, now that the clock has moved.

        A property may have effects on the game, and the clock's moves include frames, so it is set only on ticks,
        unless its holder is cosmetic.
        """
        return not self._ticks_only or clock.now == clock.ticks.next_time

    def overlaps(self, other: "PropertyPath") -> bool:
        same_part = self.component is None or other.component is None or self.component == other.component
        return self.holder is other.holder and self.name == other.name and same_part

    def admit(self, targets: Sequence[Any], what: str, also_animated: Container[str | None] = ()) -> None:
        """Refuse now what the property would refuse on arrival, and settle whether values on the way are rounded."""
        declared = self.declared
        if self.component is None and isinstance(declared, Property) and declared.limited_by not in also_animated:
            for target in targets:
                declared.admit(self.holder, target, what)
        if isinstance(declared, property):
            kind = declared.kept_type if isinstance(declared, Property) else annotations_of(declared.fget).get("return")
            all_whole = all(isinstance(value, Integral) for value in (getattr(self.holder, self.name), *targets))
            self._whole = kind in (int, "int") or (all_whole and kind not in (float, "float"))

    def checked(self, value: Any, what: str) -> Values:
        """`value` as just as many numbers as the target holds."""
        values, present = _numbers(value, what), self.read()
        if len(values) == 3 and len(present) == 4:  # a colour, whose alpha stays
            return (*values, present[3])
        if len(values) != len(present):
            raise ValueError(f'"{self._path}" is {len(present)} number(s), so {what} cannot be {value!r}')
        return values

    def read(self) -> Values:
        if type(value := self._in_effect()) is float and math.isfinite(value) and self.component is None:
            return (value,)
        return self._values_of(value)

    def _values_of(self, value: Any) -> Values:
        values = _numbers(value, f'"{self._path}", to be tweened,')
        return values if self.component is None else (values[self.component],)

    def holds(self, values: Values) -> bool:
        try:
            if type(value := self._in_effect()) is float and self.component is None:
                return (value,) == values
            return self._values_of(value) == values
        except (TypeError, ValueError, IndexError):  # it has been given something that no tween could have written
            return False

    def write(self, values: Values) -> None:
        old = self._in_effect()
        if self.component is not None:
            values = tuple(values[0] if place == self.component else part for place, part in enumerate(old))
        new: object = values
        if type(old) is float or (type(old) is not tuple and isinstance(old, Real)):  # `Real` is slow to ask
            new = round(values[0]) if self._whole else values[0]
        elif isinstance(old, _VECTORS):
            new = type(old)(*values)
        elif isinstance(old, list):
            new = list(values)
        elif isinstance(old, np.ndarray):
            new = np.array(values)
        setattr(self.holder, self.name, new)


def _reader(holder: object, name: str) -> Callable[[], Any]:
    """A function that gives the attribute's value in effect. A tween calls it several times in each frame."""
    if (declared := properties_of(type(holder)).get(name)) is not None:
        return functools.partial(declared.in_effect, holder)
    if type(holder) is Material and not hasattr(Material, name):  # `getattr` would first raise and catch an error
        return functools.partial(holder.__getattr__, name)
    return functools.partial(getattr, holder, name)


def no_such_attribute(holder: object, name: str, failure: str, others: Iterable[str] = ()) -> AttributeError:
    known = [*others, *(other for other in dir(holder) if not other.startswith("_"))]
    return AttributeError(f'{failure}: {type(holder).__name__} has no "{name}"{did_you_mean(name, known)}')


def _numbers(value: Any, what: str) -> Values:
    has_parts = type(value) is tuple or (isinstance(value, Iterable) and not isinstance(value, str))
    return tuple([number(part, what) for part in value]) if has_parts else (number(value, what),)
