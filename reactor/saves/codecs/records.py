"""The codec of classes with named fields."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import UNSET

from reactor.errors import did_you_mean
from reactor.saves.codecs.codec import TAG, Codec, CodecContext, CodecError, class_name, within
from reactor.saves.codecs.hints import field_annotations, subclasses_of

ATTRIBUTES = "$attributes"
"""The key under which a dataclass keeps the changed attributes that its `__post_init__` first gave it."""


class RecordField(NamedTuple):
    name: str
    key: str
    """The field's name in the file."""
    codec: Codec
    is_required: bool


class RecordCodec(Codec):
    """An instance of a subclass fits too, and is tagged with the name of its class."""

    is_array = False
    discriminator: tuple[str, Any] | None = None
    """The field and the value by which a tagged `msgspec.Struct` is told from others."""
    forbids_unknown = False

    def __init__(self, context: CodecContext, cls: Any, arguments: tuple[Any, ...]) -> None:
        super().__init__(context, cls)
        self.declared, self._arguments = cls, arguments
        self.tag = class_name(cls)
        self.kinds = frozenset({list if self.is_array else dict})
        self._has_hook = hasattr(cls, "__post_init__") or hasattr(cls, "__attrs_attrs__") or self.is_array

    def describe(self, annotations: dict[str, Any]) -> Iterable[tuple[str, str, bool]]:
        """Each field's name, its key, and whether it is required."""
        raise NotImplementedError

    def build(self, values: dict[str, Any]) -> Any:
        return self.declared(**values)

    def write_extras(self, value: Any, plain: Any) -> None:
        """If a value has more in it than its fields, add that to its JSON, or refuse it."""

    @cached_property
    def fields(self) -> list[RecordField]:
        annotations = field_annotations(self.declared, self._arguments)
        return [
            RecordField(name, key, self.context.of(annotations.get(name, Any)), is_required)
            for name, key, is_required in self.describe(annotations)
        ]

    @cached_property
    def _keys(self) -> frozenset[str]:
        return frozenset({TAG, ATTRIBUTES, *(field.key for field in self.fields), *(self.discriminator or ())[:1]})

    @cached_property
    def subclasses(self) -> list[Codec]:
        return [self.context.of(cls) for cls in subclasses_of(self.declared)]

    def parts(self) -> Iterable[Codec]:
        return [field.codec for field in self.fields]

    def values(self, value: Any) -> dict[str, Any]:
        """By the fields' names. A field that has no value is left out."""
        return {name: part for name, *_ in self.fields if (part := getattr(value, name, UNSET)) is not UNSET}

    def encode(self, value: Any) -> Any:
        cls = type(value)
        if cls is self.cls:
            return self.write(value)
        if self.cls is dict or not issubclass(cls, self.cls):
            return super().encode(value)
        if (codec := self._subclass_named(class_name(cls))) is None or codec.cls is not cls:
            raise CodecError(f"`{class_name(cls)}` has to be defined before the save is opened")
        return codec.encode_tagged(value)

    def encode_tagged(self, value: Any) -> Any:
        return self.tagged(self.write(value))

    def tagged(self, plain: Any) -> dict[str, Any]:
        return {TAG: self.tag, "value": plain} if self.is_array else {TAG: self.tag, **plain}

    def write(self, value: Any) -> Any:
        encoded = {}
        is_dict = self.cls is dict
        for name, key, codec, is_required in self.fields:
            part = value.get(name, UNSET) if is_dict else getattr(value, name, UNSET)
            try:
                if type(part) in codec.verbatim:
                    encoded[key] = part
                elif part is not UNSET:
                    encoded[key] = codec.encode(part)
                elif is_required or self.is_array:
                    raise CodecError("The field has no value")
                else:  # it may come back with a default
                    self.context.needs_proof = True
            except (CodecError, RecursionError) as error:
                raise within(error, f".{name}") from None
        plain = self.arranged(encoded)
        self.write_extras(value, plain)
        self.context.needs_proof |= self._has_hook
        if unknown := self.context.unknown_fields.get(id(value)):
            return plain + unknown if self.is_array else plain | unknown
        return plain

    def arranged(self, encoded: dict[str, Any]) -> Any:
        if self.discriminator is not None:
            encoded = dict([self.discriminator]) | encoded
        return list(encoded.values()) if self.is_array else encoded

    def read(self, plain: Any) -> Any:
        unknown: Any = None
        if self.is_array:
            keys = [*(self.discriminator or ())[:1], *(field.key for field in self.fields)]
            plain, unknown = dict(zip(keys, plain, strict=False)), plain[len(keys) :]
        elif not self._keys.issuperset(plain):
            unknown = {key: part for key, part in plain.items() if key not in self._keys}
        if self.discriminator and plain.get(*self.discriminator) != self.discriminator[1]:
            raise CodecError(f"Expected `{self.tag}`, got {plain[self.discriminator[0]]!r}")
        if unknown and self.forbids_unknown:
            raise CodecError(f"`{self.tag}` has no field for {next(iter(unknown))!r}")
        values = {}
        for name, key, codec, is_required in self.fields:
            try:
                if (part := plain.get(key, UNSET)) is not UNSET:
                    values[name] = part if type(part) in codec.verbatim else codec.decode(part)
                elif is_required:
                    raise CodecError("The field is missing")
            except (CodecError, RecursionError) as error:
                raise within(error, f".{key}") from None
        try:
            value = self.build(values)
        except (TypeError, ValueError) as error:  # as `__post_init__` raises to refuse a value
            raise CodecError(str(error)) from None
        if unknown:
            self.context.found_unknown.append((value, unknown))
        return value

    def read_tagged(self, plain: dict[str, Any]) -> Any:
        return super().read_tagged(plain) if self.is_array else self.read(plain)

    def read_other(self, plain: dict[str, Any]) -> Any:
        if (codec := self._subclass_named(plain[TAG])) is not None:
            return codec.read_tagged(plain)
        if self.context.any.find(plain[TAG]) is None:
            hint = did_you_mean(plain[TAG], [self.tag, *(codec.tag for codec in self.subclasses)])
            raise CodecError(f"`{self.tag}` has no subclass `{plain[TAG]}`{hint}")
        return super().read_other(plain)

    def _subclass_named(self, name: str) -> Codec | None:
        return only([codec for codec in (self, *self.subclasses) if codec.tag == name])


def only(namesakes: list[Codec]) -> Codec | None:
    """The one codec of a class's name, if there is any. A file could not tell two apart."""
    if len(namesakes) > 1:
        modules = " and ".join(sorted(codec.cls.__module__ for codec in namesakes))
        raise CodecError(f"There is a class `{namesakes[0].tag}` in each of {modules}: rename one")
    return namesakes[0] if namesakes else None
