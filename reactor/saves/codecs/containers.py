"""Codecs of sequences, sets and dicts."""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import repeat
from typing import Any

import msgspec

from reactor.saves.codecs.codec import TAG, Codec, CodecContext, CodecError, payload_of, shown, tag_of, within

SEQUENCES = {tag_of(cls): cls for cls in (list, tuple, set, frozenset, deque)}
MAPPINGS = {tag_of(cls): cls for cls in (dict, OrderedDict, Counter, defaultdict)}
FACTORIES = {tag_of(cls): cls for cls in (bool, int, float, str, *SEQUENCES.values(), *MAPPINGS.values())}


class SequenceCodec(Codec):
    """Any of `SEQUENCES` fits the annotation of any other. `items` has one annotation, or one for each place."""

    kinds = frozenset({list})
    admits_numeric = True

    def __init__(self, context: CodecContext, cls: type, items: tuple[Any, ...], is_fixed: bool = False) -> None:
        super().__init__(context, cls)
        self._annotations, self._is_fixed = items, is_fixed

    @cached_property
    def _items(self) -> list[Codec]:
        return [self.context.of(annotation) for annotation in self._annotations]

    @cached_property
    def _verbatim(self) -> frozenset[type]:
        return frozenset.intersection(*(codec.verbatim for codec in self._items)) if self._items else frozenset()

    def parts(self) -> Iterable[Codec]:
        return self._items

    def encode(self, value: Any) -> Any:
        cls = type(value)
        if cls is self.cls and cls is not deque:
            return self.write(value)
        return self.encode_tagged(value) if cls in SEQUENCES.values() else super().encode(value)

    def encode_tagged(self, value: Any) -> Any:
        limit = {} if getattr(value, "maxlen", None) is None else {"maxlen": value.maxlen}
        return {TAG: tag_of(type(value)), **limit, "value": self.write(value)}

    def write(self, value: Any) -> list[Any]:
        plain = self._each(value, encoding=True)
        if isinstance(value, set | frozenset) and not self._is_fixed:  # so that equal sets give equal files
            with suppress(ValueError):  # an int with too many digits, which is refused later
                plain.sort(key=None if set(map(type, plain)) in ({int}, {str}) else repr)
        return plain

    def read(self, plain: list[Any]) -> Any:
        return _filled(self.cls, self._each(plain, encoding=False))

    def read_tagged(self, plain: dict[str, Any]) -> Any:
        if type(payload := payload_of(plain)) is not list:
            raise self.mismatch(payload)
        cls = SEQUENCES[plain[TAG]] if self.context.exact else self.cls
        items = self._each(payload, encoding=False)
        if cls is deque and (limit := plain.get("maxlen")) is not None:
            if type(limit) is not int or not len(items) <= limit < 2**63:
                raise CodecError(f'The "maxlen" of a deque of {len(items)} items cannot be {limit!r}')
            return deque(items, limit)
        return _filled(cls, items)

    def read_other(self, plain: dict[str, Any]) -> Any:
        return self.read_tagged(plain) if plain[TAG] in SEQUENCES else super().read_other(plain)

    def _each(self, items: Any, encoding: bool) -> list[Any]:
        if self._is_fixed and len(items) != len(self._items):
            raise CodecError(f"Expected {len(self._items)} items, got {len(items)}")
        if self._verbatim.issuperset(map(type, items)):
            return list(items)
        done: list[Any] = []
        try:
            for codec, item in zip(self._items if self._is_fixed else repeat(self._items[0]), items, strict=False):
                done.append(codec.encode(item) if encoding else codec.decode(item))
        except (CodecError, RecursionError) as error:
            raise within(error, f"[{len(done)}]") from None
        return done


def _filled(cls: Any, items: list[Any]) -> Any:
    try:
        return items if cls is list else cls(items)
    except TypeError as error:
        raise CodecError(f"A {cls.__name__} cannot hold this: {error}") from None


class MappingCodec(Codec):
    """A dict is a JSON object if the annotation tells what its keys' texts mean, and otherwise a list of pairs."""

    kinds = frozenset({dict})

    def __init__(self, context: CodecContext, cls: type, key: Any, value: Any) -> None:
        super().__init__(context, cls)
        self._annotations = key, value

    @cached_property
    def _parts(self) -> tuple[Codec, Codec]:
        return self.context.of(self._annotations[0]), self.context.of(self._annotations[1])

    @property
    def _usual_factory(self) -> str:
        """For a defaultdict that was stored as a plain dict: `defaultdict[str, int]` gets `int`."""
        return self._parts[1].tag

    def parts(self) -> Iterable[Codec]:
        return self._parts

    def encode(self, value: Any) -> Any:
        if type(value) not in MAPPINGS.values():
            raise self.refusal(value)
        plain = self.encode_tagged(value)
        is_implied = type(value) is self.cls and self.cls is not defaultdict and type(plain["value"]) is dict
        return plain["value"] if is_implied else plain

    def encode_tagged(self, value: Any) -> Any:
        plain: dict[str, Any] = {TAG: tag_of(type(value))}
        if (factory := getattr(value, "default_factory", None)) is not None:
            if factory not in FACTORIES.values():
                raise CodecError(
                    "A defaultdict can be stored only if its factory is a built-in type, such as int or list"
                )
            plain["default"] = tag_of(factory)
        key_codec, value_codec = self._parts
        keys, values = list(value), list(value.values())
        if not (key_codec.verbatim.issuperset(map(type, keys)) and value_codec.verbatim.issuperset(map(type, values))):
            for index, key in enumerate(keys):
                try:
                    keys[index], values[index] = key_codec.encode(key), value_codec.encode(values[index])
                except (CodecError, RecursionError) as error:
                    raise within(error, f"[{shown(key)}]") from None
        key_kinds = {str} if str in key_codec.kinds else {int, float}
        if key_kinds.issuperset(map(type, keys)) and TAG not in keys:
            plain["value"] = dict(zip(keys, values, strict=True))
        else:
            plain["value"] = list(map(list, zip(keys, values, strict=True)))
        return plain

    def read(self, plain: dict[str, Any]) -> Any:
        return self._build(self.cls, plain, self._usual_factory)

    def read_tagged(self, plain: dict[str, Any]) -> Any:
        payload = payload_of(plain)
        if type(payload) is not dict and not (
            type(payload) is list and all(type(pair) is list and len(pair) == 2 for pair in payload)
        ):
            raise CodecError(f'The "value" of a `{plain[TAG]}` has to be an object, or a list of pairs')
        if (factory := plain.get("default")) not in (None, *FACTORIES):
            raise CodecError(f'The "default" of a defaultdict cannot be {factory!r}')
        if self.context.exact or issubclass(MAPPINGS[plain[TAG]], self.cls):
            return self._build(MAPPINGS[plain[TAG]], payload, factory)
        return self._build(self.cls, payload, factory or self._usual_factory)

    def read_other(self, plain: dict[str, Any]) -> Any:
        return self.read_tagged(plain) if plain[TAG] in MAPPINGS else super().read_other(plain)

    def _build(self, cls: Any, payload: Any, factory: Any) -> Any:
        key_codec, value_codec = self._parts
        is_object, exact = type(payload) is dict, self.context.exact
        has_number_keys = is_object and str not in key_codec.kinds
        items: dict[Any, Any] = {}
        for key, part in payload.items() if is_object else payload:
            try:
                key = _number(key) if has_number_keys else key
                key = key if type(key) in key_codec.verbatim else self._decode_key(key)
                if _is_in(key, items) and exact:
                    raise CodecError("The key comes twice")
                items[key] = part if type(part) in value_codec.verbatim else value_codec.decode(part)
            except (CodecError, RecursionError) as error:
                raise within(error, f"[{shown(key)}]") from None
        if cls is defaultdict:
            return defaultdict(FACTORIES.get(factory), items)
        return items if cls is dict else cls(items)

    def _decode_key(self, key: Any) -> Any:
        codec = self._parts[0]
        if self.context.is_format_1 and type(key) is str:  # which took a key for a number wherever it could
            with suppress(CodecError):
                if type(number := codec.decode(_number(key))) is not Decimal:  # whose text has all of its digits
                    return number
        try:
            return codec.decode(key)
        except CodecError:
            if not self.context.exact and type(key) in (str, int, float):
                with suppress(CodecError):  # a migration need not tell a number from its text
                    return codec.decode(_number(key) if type(key) is str else repr(key))
            raise


def _is_in(key: Any, items: dict[Any, Any]) -> bool:
    try:
        return key in items
    except TypeError:
        raise CodecError(f"A `{type(key).__name__}` cannot be a key") from None


def _number(text: str) -> Any:
    try:
        return float(text) if text in ("inf", "-inf", "nan") else msgspec.json.decode(text, type=int | float)
    except msgspec.DecodeError:
        raise CodecError("The key cannot be a text") from None
