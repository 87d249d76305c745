"""Carrying along the fields of a stored save that this release's type does not have."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from reactor.saves.codecs.classes import record_codec_for
from reactor.saves.codecs.records import RecordCodec
from reactor.saves.codecs.registry import CodecRegistry

_COLLECTIONS = list, tuple, set, frozenset, deque


@dataclass
class _Holder:
    """A part of the data that has unknown fields, or has parts that do."""

    value: object
    unknown: Any
    """The fields by name, or in order for a struct that is stored as an array."""
    parts: "dict[Hashable, _Holder]"
    """The holders within, by name or key. In a list or a set, by the fingerprint of each when it was read."""


class UnknownFields:
    """Puts each unknown field back into the object that it was read with, wherever that object has moved.

    If the object has been replaced, they go to the new one with its name or key, or in a list to an equal one.
    """

    def __init__(self, registry: CodecRegistry, data: object, found: list[tuple[object, Any]]) -> None:
        self._registry = registry
        self._found = found  # which keeps the objects alive, so that no other gets the `id` of one
        self._unknown = {id(value): fields for value, fields in found}
        self._by_identity: dict[int, _Holder] = {}
        self._top = self._find(data)

    def assigned_in(self, data: object) -> dict[int, Any]:
        """The unknown fields of each object in `data`, by its `id`."""
        assigned = dict(self._unknown)
        self._assign(data, self._top, assigned)
        return assigned

    def _find(self, value: object) -> _Holder | None:
        parts = {}
        for key, part in self._parts(value).items():
            if holder := self._find(part):
                parts[self._fingerprint(part) if type(value) in _COLLECTIONS else key] = holder
        if not parts and id(value) not in self._unknown:
            return None
        holder = self._by_identity[id(value)] = _Holder(value, self._unknown.get(id(value)), parts)
        return holder

    def _assign(self, value: object, holder: _Holder | None, assigned: dict[int, Any]) -> None:
        holder = self._by_identity.get(id(value), holder)
        if holder is not None and not _same_kind(value, holder.value):
            holder = None
        if holder is not None and holder.unknown:
            assigned[id(value)] = holder.unknown
        earlier = {} if holder is None else holder.parts
        for key, part in self._parts(value).items():
            if earlier and type(value) in _COLLECTIONS and id(part) not in self._by_identity:
                key = self._fingerprint(part)
            self._assign(part, earlier.get(key), assigned)

    def _parts(self, value: Any) -> dict[Any, Any]:
        cls = type(value)
        if cls in self._registry.any.verbatim or cls is float:
            return {}
        if cls in _COLLECTIONS:
            return dict(enumerate(value))
        if record_codec_for(cls) and isinstance(codec := self._registry.of(cls), RecordCodec):
            return codec.values(value)
        return value if isinstance(value, dict) else {}

    def _fingerprint(self, value: Any) -> Hashable:
        """Equal for equal values, and unaffected by later changes to the value."""
        if not (parts := self._parts(value)):
            return value if type(value) in (int, float) else repr(value.tolist() if hasattr(value, "tolist") else value)
        if isinstance(value, set | frozenset):
            return frozenset(map(self._fingerprint, value))
        return type(value).__qualname__, frozenset((key, self._fingerprint(part)) for key, part in parts.items())


def _same_kind(new: object, old: object) -> bool:
    return type(new) is type(old) or (type(new) in _COLLECTIONS and type(old) in _COLLECTIONS)
