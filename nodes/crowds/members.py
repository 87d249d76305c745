"""A selection of a crowd's members."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nodes.crowds.steering import Steering
from nodes.crowds.table import Array, Ids, Table, Values


class Members(Steering):
    """Some members of a crowd, by their ids. A member may be listed more than once.

    It has the crowd's columns as attributes. Reading one gives a copy, and assigning one writes to the crowd, as do
    `+=`, `-=`, `*=` and `/=`, which count a member as often as it is listed.
    """

    ids: Ids

    def __init__(self, table: Table, ids: Ids) -> None:
        ids.flags.writeable = False
        vars(self).update(_table_=table, ids=ids)

    def __repr__(self) -> str:
        return f"<Members {self.ids}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Members):
            return NotImplemented
        return self._table_ is other._table_ and np.array_equal(self.ids, other.ids)

    def __hash__(self) -> int:
        return hash(self.ids.tobytes())

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("Members are neither rows nor numbers: use their own columns, as in `members.positions`")

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, which: ArrayLike | slice) -> "Members":
        return Members(self._table_, selected(self.ids, which))

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_"):
            raise AttributeError(name)
        self._table_.column(name, AttributeError)
        copy = self._table_.read(name, self.ids).view(ColumnCopy)
        copy.flags.writeable, copy.ids = False, self.ids
        return copy

    def __setattr__(self, name: str, value: Values) -> None:
        rows, values = self._fitted_(name, value)
        self._table_.views[name][rows] = values

    @property
    def crowd(self) -> Any:
        """The `Crowd` that they are of."""
        return self._table_.crowd()

    @property
    def alive(self) -> NDArray[np.bool_]:
        """For each, whether it is still in the crowd."""
        return self._table_.locate(self.ids)[1]

    def living(self) -> "Members":
        """Those that are still in the crowd."""
        return self[self.alive]

    def _rows_(self) -> tuple[Ids, Array, int]:
        rows, found = self._table_.locate(self.ids)
        return rows[found], found, len(found)

    def _fitted_(self, name: str, value: Values) -> tuple[Ids, Array]:
        """The rows of the living members, and what a value has for them."""
        column, (rows, found, count) = self._table_.column(name, AttributeError), self._rows_()
        values = column.fitted(value, count)
        return rows, values[found] if values.shape == (count, *column.default.shape) else values


class ColumnCopy(np.ndarray[Any, Any]):
    """A column's values for some `Members`. With a plain array, `-=` would count a member that is listed twice once."""

    ids: Ids | None = None  # An array that is derived from this one has none.

    def _apply(self, operation: np.ufunc, value: Any) -> Any:
        """Return the new values, for the assignment that ends `members.health -= 1` to write."""
        if self.ids is None:
            operation(self, value, out=self)
            return self
        # Trying it on the copy has numpy refuse what does not fit, which `at` would cast without a word.
        operation(self, value, out=np.empty(self.shape, self.dtype))
        values, order = np.array(self), self.ids.argsort()
        places = order[self.ids[order].searchsorted(self.ids)]  # one for all the listings of a member
        operation.at(values, places, np.broadcast_to(value, self.shape))
        return values[places]

    def __iadd__(self, value: Any) -> Any:  # type: ignore[misc]
        return self._apply(np.add, value)

    def __isub__(self, value: Any) -> Any:  # type: ignore[misc]
        return self._apply(np.subtract, value)

    def __imul__(self, value: Any) -> Any:  # type: ignore[misc]
        return self._apply(np.multiply, value)

    def __itruediv__(self, value: Any) -> Any:  # type: ignore[misc]
        return self._apply(np.true_divide, value)

    def __setitem__(self, key: Any, value: Any) -> None:
        if not self.flags.writeable:
            raise ValueError("this is a copy of a column: write `members[mask].health = 1`, or assign the whole of it")
        super().__setitem__(key, value)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)


def selected(rows: Array, which: ArrayLike | slice) -> Array:
    """A copy of the rows that a mask, a slice, a row's number or an array of those picks."""
    if isinstance(which, slice):
        return rows[which].copy()
    index = np.atleast_1d(np.asarray(which))
    if index.ndim > 1 or (index.size and index.dtype.kind not in "biu"):
        raise TypeError(f"members are picked by a mask, a slice or the numbers of rows, not by {which!r}")
    if index.dtype.kind == "b" and len(index) != len(rows):
        raise ValueError(f"the mask has {len(index)} values for {len(rows)} rows: make it after any insert or remove")
    picked: Array = rows[index] if index.size else rows[:0].copy()
    return picked
