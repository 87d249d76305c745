"""Named layers, and the matrix that says which of them meet."""

from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

MAX_LAYERS: Final = 32
EVERY_LAYER: Final = 0xFFFFFFFF

LayerTable = Mapping[str, Iterable[str]]
"""For each layer, the layers that it meets."""


class Layers:
    """A world's layers. "default" always exists, and every layer meets every other until told otherwise."""

    def __init__(self) -> None:
        self._names = ["default"]
        # Bit j of row i is set if layers i and j meet.
        self._rows = vec[i64]([EVERY_LAYER] * MAX_LAYERS)
        self._on_change: Callable[[int], None] | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """The declared names, oldest first."""
        return tuple(self._names)

    def add(self, *names: str) -> None:
        """Declare layers. A name that exists already is left as it is."""
        declared = self._names.copy()
        for name in _names_in(names):
            if name not in declared:
                declared.append(name)
        if len(declared) > MAX_LAYERS:
            raise ValueError(f'no room for layer "{declared[MAX_LAYERS]}": a world has at most {MAX_LAYERS} layers')
        self._names = declared

    def declare(self, layers: Iterable[str] | LayerTable) -> None:
        """Declare layers from their names, or from a table such as `{"hero": ("walls", "foes"), "shots": "foes"}`.

        Two layers that are both in the table meet only if the row of either names the other, and that goes for a layer
        and itself too. Other pairs stay as they are, so a layer that is not in the table meets them all.
        """
        if not isinstance(layers, Mapping):
            self.add(*_names_in(layers))
            return
        rows = dict(zip(_names_in(layers), [_names_in(row) for row in layers.values()], strict=True))
        mentioned = [name for row in rows.values() for name in row]
        names = list(dict.fromkeys([*rows, *mentioned]))
        # The rarer of two spellings comes first, as it is more likely the slip.
        for name in sorted(names, key=mentioned.count):
            if name not in rows and name not in self._names:
                _refuse_misspelling(name, [*self._names, *names])
        self.add(*names)
        for a in names:
            for b in names:
                self.set_collides(a, b, b in rows.get(a, []) or a in rows.get(b, []))

    def collides(self, a: str, b: str) -> bool:
        """Whether bodies on layer `a` meet bodies on layer `b`."""
        return self._meet(self._index(a), self._index(b))

    def set_collides(self, a: str, b: str, collides: object = True) -> None:
        """Say whether two layers meet, both ways round. Contacts end and begin to match, with their events."""
        first, second = self._index(a), self._index(b)
        if self._meet(first, second) == bool(collides):
            return
        self._rows[first] ^= 1 << second
        if first != second:
            self._rows[second] ^= 1 << first
        if self._on_change is not None:
            self._on_change(first)

    def _meet(self, first: i64, second: i64) -> bool:
        return self._rows[first] >> second & 1 != 0

    def _index(self, name: object) -> i64:
        if not isinstance(name, str):
            raise TypeError(f"a layer's name must be a string, not {name!r}")
        if name in self._names:
            return self._names.index(name)
        near = get_close_matches(name, self._names, n=1)
        advice = f'did you mean "{near[0]}"?' if near else f'declare it with layers.add("{name}")'
        raise ValueError(f'no layer "{name}" ({advice})')

    def _mask(self, names: Iterable[str] | None) -> i64:
        """One bit for each named layer. A lone string is one name, and None is every layer."""
        if names is None:
            return EVERY_LAYER
        if isinstance(names, str):
            return 1 << self._index(names)
        mask: i64 = 0
        for name in names:
            mask |= 1 << self._index(name)
        return mask


def _names_in(value: object) -> list[str]:
    """A lone string is one name."""
    given: Iterable[object] = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    names = []
    for name in given:
        if not isinstance(name, str):
            raise TypeError(f"a layer's name must be a string, not {name!r}")
        names.append(name)
    return names


def _refuse_misspelling(name: str, names: list[str]) -> None:
    """A name with no row is declared by its mention alone, so a slip in it would quietly make another layer."""
    others = [other for other in names if other != name and other[:1].lower() == name[:1].lower()]
    near = get_close_matches(name, others, n=1, cutoff=0.75)
    if near:
        raise ValueError(
            f'the table of layers has no row for "{name}" (did you mean "{near[0]}"?). '
            f'If it is a layer of its own, add the row "{name}": ()'
        )
