"""The untyped data that a game's migrations take and return."""

from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from typing import Any

from reactor.saves.codecs.classes import record_codec_for
from reactor.saves.codecs.codec import TAG, CodecError, tag_in
from reactor.saves.codecs.containers import FACTORIES, MAPPINGS
from reactor.saves.codecs.records import RecordCodec
from reactor.saves.codecs.unions import AnyCodec


class _OwnKey(str):
    """The text "$type" where it is a key of the game's own dict, and not a tag."""

    __slots__ = ()


class PlainDataCodec(AnyCodec):
    """Decodes only the tags of built-in types. A game's class stays a dict with its tag, since it may no longer exist.

    It also encodes the game's own objects, which a migration may return.
    """

    def decode(self, plain: Any) -> Any:
        if (tag := tag_in(plain)) is None:
            return super().decode(plain)
        if tag in MAPPINGS and type(pairs := plain.get("value")) is list:
            pairs = [[_hashable(pair[0]), *pair[1:]] if type(pair) is list and pair else pair for pair in pairs]
            plain = plain | {"value": pairs}
        if tag not in self.classes:
            with suppress(CodecError):  # a class that is gone, or a set or dict whose keys are the game's objects
                value = super().decode(plain)
                if tag in MAPPINGS and TAG in value:
                    items = [(_OwnKey(key) if key == TAG else key, part) for key, part in value.items()]
                    value.clear()
                    for key, part in items:
                        value[key] = part
                return value
        return {key: self.decode(part) for key, part in plain.items()}

    def encode(self, value: Any) -> Any:
        cls = type(value)
        if cls is _OwnKey:
            return TAG
        if isinstance(value, Enum):
            return self.context.of(cls).encode(value)
        if isinstance(value, Mapping):
            if TAG in value and _OwnKey not in map(type, value):
                return {key: self.encode(part) for key, part in value.items()}
            return super().encode(value if cls is dict or self._keeps(value) else dict(value))
        if cls not in self.kinds and record_codec_for(cls) and isinstance(codec := self.context.of(cls), RecordCodec):
            values = codec.values(value)
            plain = codec.arranged({key: self.encode(values[name]) for name, key, *_ in codec.fields if name in values})
            return codec.tagged(plain) if codec.tag in self.classes else plain
        return super().encode(value)

    def _keeps(self, mapping: Mapping[Any, Any]) -> bool:
        """Whether the mapping's own type can be stored. A migration may build its result in any other."""
        factory = getattr(mapping, "default_factory", None)
        return type(mapping) in MAPPINGS.values() and (factory is None or factory in FACTORIES.values())


def _hashable(key: Any) -> Any:
    return {TAG: "tuple", "value": [_hashable(part) for part in key]} if type(key) is list else key


def upgraded(plain: Any) -> Any:
    """The JSON of format 1, which had no tags, as format 2."""
    if type(plain) is list:
        return [upgraded(part) for part in plain]
    if type(plain) is not dict:
        return plain
    parts = {key: upgraded(part) for key, part in plain.items()}
    return {TAG: "dict", "value": list(map(list, parts.items()))} if TAG in parts else parts
