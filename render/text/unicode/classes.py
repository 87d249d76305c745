"""The classes into which Unicode's algorithms sort characters."""

import bisect
import functools
from importlib import resources


class Classes(dict[str, str]):
    """The class of each character under one property of `classes.txt`, which is looked up on first use."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __missing__(self, char: str) -> str:
        starts, classes = _ranges(self._name)
        found = self[char] = classes[bisect.bisect(starts, ord(char)) - 1]
        return found

    def of(self, text: str) -> list[str]:
        return list(map(self.__getitem__, text))


GRAPHEME, WORD, LINE, BIDI = map(Classes, ("grapheme", "word", "line", "bidi"))


@functools.cache
def closing_brackets() -> dict[str, str]:
    """By their opening ones."""
    return {chr(opening): chr(int(closing, 16)) for opening, closing in zip(*_ranges("brackets"), strict=True)}


@functools.cache
def _ranges(name: str) -> tuple[list[int], list[str]]:
    """A line of the table has its name, and then each range's first code point and its value."""
    lines = resources.files(__package__).joinpath("classes.txt").read_text("ascii").splitlines()
    words = next(line for line in lines if line.startswith(f"{name} ")).split()
    return [int(word, 16) for word in words[1::2]], words[2::2]
