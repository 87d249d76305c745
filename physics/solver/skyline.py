"""A symmetric, positive definite system of equations that stores each row from its first non-zero entry on."""

from librt.vecs import append, vec
from mypy_extensions import i64


class Skyline:
    """Bodies numbered outward from one of them have their neighbours close by, so the rows are short."""

    def __init__(self) -> None:
        self.size: i64 = 0
        # The column at which each row begins.
        self.firsts = vec[i64]()
        # The right-hand side, and after `solve` the solution.
        self.values = vec[float]()
        # Entry (i, j), for firsts[i] <= j <= i, is entries[origins[i] + j].
        self.origins = vec[i64]()
        self.entries = vec[float]()
        # Set by `lay_out`: how many entries there are, and about how many multiplications `solve` takes.
        self._count: i64 = 0
        self.products: i64 = 0

    def reset(self, size: i64) -> None:
        """Begin a system of this size. Set `firsts`, and then call `lay_out`."""
        while len(self.firsts) < size:
            self.firsts = append(self.firsts, 0)
            self.origins = append(self.origins, 0)
            self.values = append(self.values, 0.0)
        self.size = size

    def lay_out(self) -> None:
        """Give each row its place."""
        self._count = self.products = 0
        for i in range(self.size):
            self.origins[i] = self._count - self.firsts[i]
            length = i - self.firsts[i] + 1
            self._count += length
            self.products += length * (length + 12) >> 1

    def clear(self) -> None:
        """Make room for the entries, all zero."""
        if len(self.entries) < self._count:
            self.entries = vec[float]([0.0] * (2 * self._count))
        entries = self.entries
        for i in range(self._count):
            entries[i] = 0.0

    def add(self, row: i64, column: i64, x: float, y: float, z: float) -> None:
        """Add to three entries side by side."""
        at = self.origins[row] + column
        self.entries[at] += x
        self.entries[at + 1] += y
        self.entries[at + 2] += z

    def solve(self) -> bool:
        """Factorise as L D L^T and substitute. Return False if rounding has made the matrix singular."""
        entries, values = self.entries, self.values
        for i in range(self.size):
            row, first = self.origins[i], self.firsts[i]
            # The row first holds L D, from (L D)ij = Aij - sum over k < j of (L D)ik Ljk.
            for j in range(first + 1, i):
                above, total = self.origins[j], entries[row + j]
                for k in range(max(first, self.firsts[j]), j):
                    total -= entries[row + k] * entries[above + k]
                entries[row + j] = total
            pivot, value = entries[row + i], values[i]
            for j in range(first, i):
                factor = entries[row + j] * entries[self.origins[j] + j]
                pivot -= factor * entries[row + j]
                value -= factor * values[j]
                entries[row + j] = factor
            if not pivot > 0.0:
                return False
            # The diagonal is kept as 1 / D.
            entries[row + i] = 1.0 / pivot
            values[i] = value
        for i in range(self.size):
            values[i] *= entries[self.origins[i] + i]
        for i in range(self.size - 1, 0, -1):
            row, value = self.origins[i], values[i]
            for j in range(self.firsts[i], i):
                values[j] -= entries[row + j] * value
        return True
