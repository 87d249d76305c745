"""Rows in numpy arrays, handed out and taken back."""

import numpy as np
from numpy.typing import NDArray


class Table:
    """A subclass's numpy attributes are its columns. They grow together, and freed rows are used again."""

    def __init__(self) -> None:
        self.used: NDArray[np.bool_] = np.zeros(1, np.bool_)
        self._free = [0]

    def _take_row(self) -> int:
        if not self._free:
            size = len(self.used)
            for name, column in list(vars(self).items()):
                if isinstance(column, np.ndarray):
                    setattr(self, name, np.concatenate([column, np.zeros_like(column)]))
            self._free = list(range(2 * size - 1, size - 1, -1))
        row = self._free.pop()
        self.used[row] = True
        return row

    def _free_row(self, row: int) -> None:
        self.used[row] = False
        self._free.append(row)
