"""The regular expressions by which a world of Tiled's finds its maps. Both the loader and `pack` use them."""

import re
import warnings
from pathlib import Path

MAP_SUFFIXES = {".tmx", ".tmj", ".json", ".xml"}
LONGEST = 500
MOST_TRIES = 10_000_000
"""The most ways in which a pattern may be able to divide one name, which take about a tenth of a second to try."""

_PART = re.compile(r"(\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?|.)([*+?]|\{\d*,?\d*\})?", re.DOTALL)
_OPAQUE = re.compile(r"\\[xuUN0-9]")


class MapPattern:
    """A pattern whose two groups are a map's column and row. A bad one raises `ValueError`.

    `re` cannot be interrupted, so the pattern's backtracking is bounded beforehand. That is possible because only
    single characters may repeat: each repeat has as many choices as the name has such characters in a row.
    """

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:
            raise ValueError(f"it is longer than the limit of {LONGEST} characters")
        text = re.sub(r"\(\?<(?=\w)", "(?P<", text)  # Python's way to name a group
        parts = _PART.findall(text)
        if any(_OPAQUE.match(atom) for atom, _ in parts) or re.search(r"\(\?([a-zA-Z-]*x|#|P=)", text):
            raise ValueError(
                "it has a character's code, a back reference or a comment: write the characters themselves"
            )
        if any(atom == ")" and repeat not in ("", "?") for atom, repeat in parts):
            raise ValueError("it repeats a group, which can take for ever: repeat only characters, as in (\\d+)")
        try:
            with warnings.catch_warnings(action="ignore"):
                self._expression = re.compile(text, re.ASCII)
                repeated = [atom for atom, repeat in parts if repeat not in ("", "?")]
                self._runs = [re.compile(f"(?:{atom}|(?i:{atom}))*", re.ASCII | re.DOTALL) for atom in repeated]
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"it is not a regular expression ({error})") from None
        if self._expression.groups != 2:
            raise ValueError(f"it needs two groups, for x and y, and has {self._expression.groups}")
        self._forks = sum(atom in "|?" or repeat == "?" for atom, repeat in parts)

    def matches_in(self, folder: Path) -> dict[str, tuple[int, int]]:
        """The names of the folder's maps that match, in order, each with its two numbers."""
        files = (path for path in folder.iterdir() if path.suffix.lower() in MAP_SUFFIXES and path.is_file())
        names = sorted(path.name for path in files if not path.name.startswith("."))
        return {name: numbers for name in names if (numbers := self._numbers_in(name)) is not None}

    def _numbers_in(self, name: str) -> tuple[int, int] | None:
        tries = len(name) << self._forks
        for run in self._runs:
            tries *= 1 + max(map(len, run.findall(name)))
        if tries > MOST_TRIES:
            raise ValueError(f'it could take too long to match "{name}": use fewer repeats, and \\d+ in place of .*')
        if (found := self._expression.search(name)) is None:
            return None
        if not all(re.fullmatch(r"[-+]?\d{1,9}", group or "") for group in found.groups()):
            raise ValueError(f'its groups find "{found[1]}" and "{found[2]}" in "{name}", and not two whole numbers')
        return int(found[1]), int(found[2])
