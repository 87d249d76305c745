"""Codecs of single values: numbers, texts, times and enums."""

import datetime
import math
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID

import msgspec

from reactor.errors import did_you_mean
from reactor.saves.codecs.codec import TAG, Codec, CodecContext, CodecError, class_name, payload_of

PRIMITIVES = frozenset({type(None), bool, int, str})
_TIMES = (datetime.datetime, datetime.date, datetime.time, datetime.timedelta)
TEXTUAL = (bytes, bytearray, memoryview, *_TIMES, Decimal, UUID)


class PrimitiveCodec(Codec):
    admits_numeric = True

    def __init__(self, context: CodecContext, cls: type) -> None:
        super().__init__(context, cls)
        self.kinds = self.verbatim = frozenset({cls})

    def write(self, value: Any) -> Any:
        return value

    def read(self, plain: Any) -> Any:
        return plain


class FloatCodec(Codec):
    """An int fits too, as it does for a type checker, and stays an int."""

    kinds = frozenset({float, int})
    admits_numeric = True

    def encode(self, value: Any) -> Any:
        if type(value) is int or (type(value) is float and math.isfinite(value)):
            return value
        return super().encode(value)

    def write(self, value: float) -> Any:
        return value if math.isfinite(value) else {TAG: self.tag, "value": repr(value)}

    def decode(self, plain: Any) -> Any:
        return plain if type(plain) is float else super().decode(plain)

    def read(self, plain: int) -> float:
        return plain if self.context.exact or abs(plain) > 2**53 else float(plain)  # a larger one might be rounded

    def read_tagged(self, plain: dict[str, Any]) -> Any:
        payload = payload_of(plain)
        return float(payload) if payload in ("inf", "-inf", "nan") else self.decode(payload)


class TextualCodec(Codec):
    """For the types that msgspec writes as a text, such as bytes in Base64 and times in ISO 8601."""

    kinds = frozenset({str})

    def __init__(self, context: CodecContext, cls: type) -> None:
        super().__init__(context, cls)
        if cls is Decimal:
            self.kinds |= {int, float}

    def write(self, value: Any) -> Any:
        if type(value) is memoryview and (value.format, value.ndim, value.c_contiguous) != ("B", 1, True):
            raise CodecError("Only a memoryview of consecutive bytes can be stored")
        text = msgspec.to_builtins(value)
        if (zone := getattr(value, "tzinfo", None)) is not None and (
            type(zone) is not datetime.timezone or self.read(text).utcoffset() != value.utcoffset()
        ):
            raise CodecError("Only a time zone of a fixed number of minutes can be stored, such as `datetime.UTC`")
        return text

    def read(self, plain: Any) -> Any:
        try:
            return msgspec.convert(plain, self.cls)
        except msgspec.ValidationError as error:
            raise CodecError(str(error)) from None


class EnumCodec(Codec):
    """A member is stored as its value if all values are ints or all are texts, and otherwise as its name."""

    def __init__(self, context: CodecContext, cls: type[Enum]) -> None:
        super().__init__(context, cls)
        self.tag = class_name(cls)
        values = frozenset(type(member.value) for member in cls.__members__.values())
        self._by_value = len(values) == 1 and values <= {int, str}
        self.kinds = values if self._by_value else frozenset({str})

    def write(self, value: Enum) -> Any:
        return value.value if self._by_value else value.name

    def read(self, plain: Any) -> Any:
        try:
            return self.cls(plain) if self._by_value else self.cls[plain]
        except (KeyError, ValueError):
            hint = did_you_mean(str(plain), (str(self.write(member)) for member in self.cls))
            raise CodecError(f"`{self.tag}` has no member {plain!r}{hint}") from None
