"""The columns of a crowd, and the arrays that hold them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reactor import Pair, did_you_mean

Array = NDArray[Any]
Ids = NDArray[np.int64]
Values = ArrayLike | Pair | Iterable[Pair]
"""One value for all members, or one for each."""

MOST_MEMBERS = 1_000_000
_TYPES = {"b": np.bool_, "i": np.int64, "f": np.float64}
_FITTING = {"b": "b", "i": "biu", "f": "biuf"}
_WORDS = {"b": "True or False", "i": "whole numbers", "f": "numbers"}


class CrowdColumn:
    """Declares a value that each member of a `Crowd` has: `health = CrowdColumn(3)`. It reads as a numpy view.

    The default gives the type. It is a float, an int, a bool, or a tuple of one of those.
    """

    saved = False  # scene files keep all columns as one, in the crowd's `contents`

    def __init__(self, default: Values, doc: str = "") -> None:
        given = np.asarray(default)
        if given.dtype.kind not in _TYPES or given.ndim > 1 or not given.size:
            raise TypeError(f"a column's default is a float, an int, a bool or a tuple of those, not {default!r}")
        self.default: Array = given.astype(_TYPES[given.dtype.kind])
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, crowd: None, owner: type | None = None, /) -> Self: ...
    @overload
    def __get__(self, crowd: object, owner: type | None = None, /) -> Array: ...
    def __get__(self, crowd: Any, owner: type | None = None, /) -> Any:
        return self if crowd is None else crowd._table_.views[self.name]

    def __set__(self, crowd: Any, value: Values, /) -> None:
        view = crowd._table_.views[self.name]
        if value is not view:  # as it is after `+=`
            view[...] = self.fitted(value, len(view))

    def as_array(self, value: Values) -> Array:
        try:
            return np.asarray(value)
        except ValueError:
            raise TypeError(f"{self.name} takes rows of one length, not {value!r}") from None

    def fitted(self, value: Values, count: int) -> Array:
        """A value as an array that can be assigned to so many rows of the column."""
        kind, shape = self.default.dtype.kind, self.default.shape
        array = self.as_array(value)
        if array.dtype.kind not in _FITTING[kind] and array.size:
            hint = ": give its CrowdColumn a default such as 1.0" if array.dtype.kind == "f" and kind == "i" else ""
            raise TypeError(f"{self.name} takes {_WORDS[kind]}, not {value!r}{hint}")
        if not count and not array.size:
            return np.empty((0, *shape), self.default.dtype)
        array = self._completed_(array)
        if array.shape not in ((), shape, (count, *shape), (1, *shape)):
            one = f"{shape[0]} numbers" if shape else "one value"
            raise ValueError(
                f"{self.name} takes {one} for all {count} members or for each, not a shape of {array.shape}"
            )
        return array

    def _completed_(self, array: Array) -> Array:
        return array


class ColorColumn(CrowdColumn):
    """Takes colours with or without their alpha."""

    def _completed_(self, array: Array) -> Array:
        if array.size and not 0 <= array.min() <= array.max() <= 1:
            raise ValueError(f"the parts of {self.name} run from 0 to 1, not from {array.min()} to {array.max()}")
        return np.concatenate([array, np.ones((*array.shape[:-1], 1))], -1) if array.shape[-1:] == (3,) else array


class IdColumn(CrowdColumn):
    def fitted(self, value: Values, count: int) -> Array:
        raise AttributeError("a crowd gives its members their ids, which cannot be set")


class Table:
    """Rows in the order of their ids, which rise. Removed rows stay readable until `forget_removed`."""

    def __init__(self, columns: Mapping[str, CrowdColumn], crowd: Callable[[], Any]) -> None:
        self.columns, self.crowd = columns, crowd
        self.next_id = 0
        self._arrays = {name: np.array([column.default]) for name, column in columns.items()}
        self._removed: list[dict[str, Array]] = []
        self._resize(0)

    def column(self, name: str, error: type[Exception] = TypeError) -> CrowdColumn:
        if name not in self.columns:
            raise error(f'the crowd has no column "{name}"{did_you_mean(name, self.columns)}')
        return self.columns[name]

    def length_of(self, values: Mapping[str, Values]) -> int:
        """The length of the first of some columns' values that is not just one value, or else 1."""
        for name, value in values.items():
            shape = self.column(name).as_array(value).shape
            if len(shape) > self.columns[name].default.ndim and shape[0] != 1:
                return int(shape[0])
        return 1

    def append(self, ids: Ids, values: Mapping[str, Values]) -> None:
        """Add rows, or raise and add none."""
        fitted = {name: self.column(name).fitted(value, len(ids)) for name, value in values.items()} | {"ids": ids}
        first, end = self.count, self.count + len(ids)
        if end > MOST_MEMBERS:
            raise ValueError(f"a crowd has at most {MOST_MEMBERS:,} members, and this would make {end:,}")
        if end > len(self._arrays["ids"]):
            self._arrays = {name: np.resize(old, (2 * end, *old.shape[1:])) for name, old in self._arrays.items()}
        for name, array in self._arrays.items():
            array[first:end] = fitted.get(name, self.columns[name].default)
        self._resize(end)

    def remove(self, rows: Ids) -> None:
        """The rows have to be in order, and each there once."""
        if not len(rows):
            return
        self._removed.append({name: view.take(rows, axis=0) for name, view in self.views.items()})
        first, end = rows[0], self.count - len(rows)
        stays = np.ones(self.count - first, bool)
        stays[rows - first] = False
        kept = np.flatnonzero(stays) + first
        for array in self._arrays.values():
            array[first:end] = array.take(kept, axis=0)
        self._resize(end)

    def become(self, other: "Table") -> None:
        """Take over another table's rows."""
        self._arrays, self._removed, self.next_id = other._arrays, [], other.next_id
        self._resize(other.count)

    def forget_removed(self) -> None:
        self._removed = []

    def locate(self, ids: Ids) -> tuple[Ids, NDArray[np.bool_]]:
        """The row of each id, and whether the id is there at all. If it is not, its row means nothing."""
        rows = np.minimum(self.views["ids"].searchsorted(ids), max(self.count - 1, 0))
        return rows, (self._arrays["ids"][rows] == ids) & (self.count > 0)

    def read(self, name: str, ids: Ids) -> Array:
        rows, found = self.locate(ids)
        values = self._arrays[name].take(rows, axis=0)
        if found.all():
            return values
        for removed in self._removed:
            rows = np.minimum(removed["ids"].searchsorted(ids), len(removed["ids"]) - 1)
            there = removed["ids"][rows] == ids
            values[there], found = removed[name][rows[there]], found | there
        if not found.all():
            raise LookupError(
                f"cannot read the {name} of member {ids[~found][0]}, which was removed before this tick or never was "
                "in the crowd: use `living()` to leave such members out"
            )
        return values

    def _resize(self, count: int) -> None:
        self.count = count
        self.views = {name: array[:count] for name, array in self._arrays.items()}
        self.views["ids"].flags.writeable = False
