"""How each kind of class with fields lists them and is built: dataclasses, structs, named tuples and typed dicts."""

import dataclasses
from collections.abc import Iterable
from enum import Enum
from functools import cached_property
from typing import Any, NotRequired, Required, get_origin

from msgspec import Struct, structs

from reactor.errors import did_you_mean
from reactor.saves.codecs.codec import CodecContext, CodecError, class_name, shown
from reactor.saves.codecs.records import ATTRIBUTES, RecordCodec


class DataclassCodec(RecordCodec):
    def __init__(self, context: CodecContext, cls: Any, arguments: tuple[Any, ...]) -> None:
        super().__init__(context, cls, arguments)
        self._own_fields = dataclasses.fields(cls)
        self._names = {field.name for field in self._own_fields}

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
            for field in self._own_fields if self.context.exact else ():
                if not field.init and field.name in values:  # `__post_init__` gives such a field only its first value
                    object.__setattr__(value, field.name, values[field.name])
        return value

    def read(self, plain: Any) -> Any:
        value = super().read(plain)
        if ATTRIBUTES in plain:
            codecs = dict.fromkeys(getattr(value, "__dict__", ()), self.context.any)
            codecs |= {field.name: field.codec for field in self.fields}  # a later release may have declared one
            if type(plain[ATTRIBUTES]) is not dict:
                raise CodecError(f'"{ATTRIBUTES}" has to be an object')
            for name in codecs.keys() & plain[ATTRIBUTES].keys():
                object.__setattr__(value, name, codecs[name].decode(plain[ATTRIBUTES][name]))
        return value

    def write_extras(self, value: Any, plain: Any) -> None:
        """A dataclass takes any attribute, such as a misspelt one. Only `__post_init__` may add to the fields."""
        if self._names.issuperset(getattr(value, "__dict__", ())) or self.context.only_checking:
            return
        extras = [name for name in vars(value) if name not in self._names and not self._is_transient(name)]
        rebuilt = vars(self.read(plain)) if extras and self._has_hook else {}
        for name in extras:
            if name not in rebuilt:
                hint = did_you_mean(name, self._names) or ": declare it, with a default"
                raise CodecError(f'{self.tag} has no field "{name}"{hint}')
            present, first = vars(value)[name], rebuilt[name]
            try:
                encoded = self.context.any.encode(present)
            except CodecError:
                if not _is_as_good(first, present):
                    cure = "declare it as a field, or start its name with _ to leave it out"
                    raise CodecError(f"The attribute has changed since `__post_init__`: {cure}", [f".{name}"]) from None
                continue
            if type(first) is not type(present) or repr(encoded) != repr(self.context.any.encode(first)):
                plain.setdefault(ATTRIBUTES, {})[name] = encoded

    def _is_transient(self, name: str) -> bool:
        return name.startswith("_") or isinstance(getattr(self.cls, name, None), cached_property)


def _is_as_good(rebuilt: Any, present: Any) -> bool:
    """Whether two objects are equal, or are of one class whose objects cannot be compared, such as `Random`."""
    if type(rebuilt) is not type(present):
        return False
    is_comparable = isinstance(present, Enum) or any("__eq__" in vars(cls) for cls in type(present).__mro__[:-1])
    return not is_comparable or (rebuilt == present) is True


class StructCodec(RecordCodec):
    def __init__(self, context: CodecContext, cls: type[Struct], arguments: tuple[Any, ...]) -> None:
        config = cls.__struct_config__
        self.is_array, self.forbids_unknown = config.array_like, config.forbid_unknown_fields
        self.discriminator = None if config.tag_field is None else (config.tag_field, config.tag)
        super().__init__(context, cls, arguments)

    @cached_property
    def _struct_fields(self) -> tuple[structs.FieldInfo, ...]:
        return structs.fields(self.cls)

    def describe(self, annotations: dict[str, Any]) -> Iterable[tuple[str, str, bool]]:
        return [(field.name, field.encode_name, field.required) for field in self._struct_fields]

    def arranged(self, encoded: dict[str, Any]) -> Any:
        if self.cls.__struct_config__.omit_defaults and not self.is_array:
            for field in self._struct_fields:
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
    is_array = forbids_unknown = admits_numeric = admits_lists = True

    def describe(self, annotations: dict[str, Any]) -> Iterable[tuple[str, str, bool]]:
        return [(name, name, name not in self.cls._field_defaults) for name in self.cls._fields]


class TypedDictCodec(RecordCodec):
    def __init__(self, context: CodecContext, cls: Any, arguments: tuple[Any, ...]) -> None:
        super().__init__(context, cls, arguments)
        self.cls = dict

    def describe(self, annotations: dict[str, Any]) -> Iterable[tuple[str, str, bool]]:
        for name, annotation in annotations.items():
            origin = get_origin(annotation)  # `__required_keys__` overlooks what is written in quotes
            is_listed = name in self.declared.__required_keys__
            yield name, name, origin is Required or (is_listed and origin is not NotRequired)

    def write_extras(self, value: Any, plain: Any) -> None:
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
