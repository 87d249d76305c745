"""How each kind of class with fields lists them and is built: dataclasses, structs, named tuples and typed dicts."""

import dataclasses
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NotRequired, Required, get_origin

from msgspec import Struct, structs

from reactor.errors import did_you_mean
from reactor.saves.codecs.codec import CodecError, class_name, is_numeric, shown
from reactor.saves.codecs.records import RecordCodec

if TYPE_CHECKING:
    from reactor.saves.codecs.registry import CodecRegistry


class DataclassCodec(RecordCodec):
    def __init__(self, registry: "CodecRegistry", cls: Any, arguments: tuple[Any, ...]) -> None:
        super().__init__(registry, cls, arguments)
        self._own_fields = dataclasses.fields(cls)
        self._attributes = {field.name for field in self._own_fields}
        """The fields, and the other attributes that have been found harmless."""

    def describe(self, annotations: dict[str, Any]) -> Iterable[tuple[str, str, bool]]:
        if any(isinstance(annotation, dataclasses.InitVar) for annotation in annotations.values()):
            raise CodecError(f"`{self.tag}` has an `InitVar`, which cannot be stored")
        for field in self._own_fields:
            yield field.name, field.name, field.default is field.default_factory is dataclasses.MISSING

    def build(self, values: dict[str, Any]) -> Any:
        value = self.cls.__new__(self.cls)
        for field in self._own_fields:
            if (part := values.get(field.name, field.default)) is dataclasses.MISSING:
                part = field.default_factory()  # type: ignore[operator]
            object.__setattr__(value, field.name, part)
        if self._has_hook:
            value.__post_init__()
            for field in self._own_fields if self.registry.exact else ():
                if not field.init and field.name in values:  # `__post_init__` gives such a field only its first value
                    object.__setattr__(value, field.name, values[field.name])
        return value

    def check_attributes(self, value: Any, plain: Any) -> None:
        """A dataclass takes any attribute, such as a misspelt one, and only its fields are stored."""
        if self._attributes.issuperset(getattr(value, "__dict__", ())) or self.registry.only_checking:
            return
        for name in [name for name in vars(value) if name not in self._attributes]:
            is_derived = name.startswith("_") or isinstance(getattr(self.cls, name, None), cached_property)
            if not is_derived and not (self._has_hook and name in vars(self.read(plain))):
                hint = did_you_mean(name, (field.name for field in self.fields)) or ": declare it, with a default"
                raise CodecError(f'{self.tag} has no field "{name}"{hint}')
            self._attributes.add(name)


class StructCodec(RecordCodec):
    def __init__(self, registry: "CodecRegistry", cls: type[Struct], arguments: tuple[Any, ...]) -> None:
        config = cls.__struct_config__
        self.is_array, self.forbids_unknown = config.array_like, config.forbid_unknown_fields
        self.discriminator = None if config.tag_field is None else (config.tag_field, config.tag)
        super().__init__(registry, cls, arguments)

    def describe(self, annotations: dict[str, Any]) -> Iterable[tuple[str, str, bool]]:
        return [(field.name, field.encode_name, field.required) for field in structs.fields(self.cls)]

    def arranged(self, encoded: dict[str, Any]) -> Any:
        if self.cls.__struct_config__.omit_defaults and not self.is_array:
            for field in structs.fields(self.cls):
                if field.encode_name in encoded and encoded[field.encode_name] is field.default:
                    del encoded[field.encode_name]
        return super().arranged(encoded)


class AttrsCodec(RecordCodec):
    def describe(self, annotations: dict[str, Any]) -> Iterable[tuple[str, str, bool]]:
        return [(field.name, field.name, False) for field in self.cls.__attrs_attrs__]

    def build(self, values: dict[str, Any]) -> Any:
        fields = [field for field in self.cls.__attrs_attrs__ if field.name in values]
        value = self.cls(**{field.alias: values[field.name] for field in fields if field.init})
        for field in fields:
            if not field.init:
                object.__setattr__(value, field.name, values[field.name])
        return value


class NamedTupleCodec(RecordCodec):
    is_array = forbids_unknown = True

    def describe(self, annotations: dict[str, Any]) -> Iterable[tuple[str, str, bool]]:
        return [(name, name, name not in self.cls._field_defaults) for name in self.cls._fields]

    def admits(self, cls: type) -> bool:
        return cls in (tuple, list) or is_numeric(cls)


class TypedDictCodec(RecordCodec):
    def __init__(self, registry: "CodecRegistry", cls: Any, arguments: tuple[Any, ...]) -> None:
        super().__init__(registry, cls, arguments)
        self.cls = dict

    def describe(self, annotations: dict[str, Any]) -> Iterable[tuple[str, str, bool]]:
        for name, annotation in annotations.items():
            origin = get_origin(annotation)  # `__required_keys__` overlooks what is written in quotes
            is_listed = name in self.declared.__required_keys__
            yield name, name, origin is Required or (is_listed and origin is not NotRequired)

    def check_attributes(self, value: Any, plain: Any) -> None:
        for key in value:
            if key not in plain or type(key) is not str:
                raise CodecError(f"{self.tag} has no field {shown(key)}{did_you_mean(shown(key), self._keys)}")

    def refusal(self, value: object) -> CodecError:
        return CodecError(f"Expected a plain dict for `{self.tag}`, got `{class_name(type(value))}`")


def record_codec_for(cls: type) -> type[RecordCodec] | None:
    if dataclasses.is_dataclass(cls):
        return DataclassCodec
    if issubclass(cls, Struct):
        return StructCodec
    if issubclass(cls, tuple) and hasattr(cls, "_field_defaults"):
        return NamedTupleCodec
    if issubclass(cls, dict) and hasattr(cls, "__required_keys__"):
        return TypedDictCodec
    return AttrsCodec if hasattr(cls, "__attrs_attrs__") else None
