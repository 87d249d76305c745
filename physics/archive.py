"""A record of numbers and objects, which one list of an object's fields both writes and reads back."""

from typing import Any, Final

from librt.vecs import vec
from mypy_extensions import i64


class Archive:
    """Each method takes a field's value and returns what the field should hold: `self.x = archive.number(self.x)`.

    While recording, that is the value given. After `rewind` it is the value recorded.
    """

    def __init__(self, capacity: i64) -> None:
        self.playing = False
        self._numbers = vec[float]([0.0] * (capacity + 16))
        self._position: i64 = 0
        self._things: Final[list[object]] = []
        self._thing: i64 = 0

    def clear(self) -> None:
        """Record afresh."""
        self.playing = False
        self._position = 0
        self._things.clear()

    def rewind(self) -> None:
        """Play from the start."""
        self.playing = True
        self._position = self._thing = 0

    def number(self, value: float) -> float:
        position = self._position
        self._position = position + 1
        if self.playing:
            return self._numbers[position]
        if position == len(self._numbers):
            self._grow()
        self._numbers[position] = value
        return value

    def whole(self, value: i64) -> i64:
        return i64(self.number(float(value)))

    def flag(self, value: bool) -> bool:
        return self.number(1.0 if value else 0.0) != 0.0

    def thing(self, value: object) -> Any:
        """An object, by reference. It is no part of `as_bytes`."""
        if self.playing:
            self._thing += 1
            return self._things[self._thing - 1]
        self._things.append(value)
        return value

    def as_bytes(self) -> bytes:
        """The exact bits of the numbers recorded."""
        return bytes(memoryview(self._numbers[: self._position]))

    def _grow(self) -> None:
        numbers = vec[float]([0.0] * (2 * len(self._numbers)))
        for i in range(len(self._numbers)):
            numbers[i] = self._numbers[i]
        self._numbers = numbers
