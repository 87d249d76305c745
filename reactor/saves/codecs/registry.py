"""Choosing the codec of each annotation."""

from collections import Counter, abc
from enum import Enum
from functools import partial
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
import numpy as np

from reactor.saves.codecs.classes import record_codec_for
from reactor.saves.codecs.codec import Codec, CodecContext, CodecError, as_builtin, is_numeric, shown, tag_of
from reactor.saves.codecs.containers import MAPPINGS, SEQUENCES, MappingCodec, SequenceCodec
from reactor.saves.codecs.hints import unwrapped
from reactor.saves.codecs.numeric import NUMPY_SCALAR, VECTORS, ArrayCodec, VectorCodec
from reactor.saves.codecs.scalars import PRIMITIVES, TEXTUAL, EnumCodec, FloatCodec, PrimitiveCodec, TextualCodec
from reactor.saves.codecs.unions import AnyCodec, ConstrainedCodec, OptionalCodec, UnionCodec
from reactor.saves.values import Encoded, EncodedCodec

_SINGLE_VALUES: dict[type, type[Codec]] = {
    float: FloatCodec,
    Encoded: EncodedCodec,
    **dict.fromkeys(PRIMITIVES, PrimitiveCodec),
    **dict.fromkeys(TEXTUAL, TextualCodec),
    **dict.fromkeys(VECTORS, VectorCodec),
}
_CONCRETE: dict[Any, type] = {
    **dict.fromkeys((abc.Iterable, abc.Collection, abc.Sequence, abc.MutableSequence), list),
    **dict.fromkeys((abc.Set, abc.MutableSet), set),
    **dict.fromkeys((abc.Mapping, abc.MutableMapping), dict),
}


class CodecRegistry(CodecContext):
    """Makes the codecs of one save, each once."""

    def __init__(self) -> None:
        super().__init__()
        self._codecs: dict[Any, Codec] = {}
        self.any: AnyCodec = AnyCodec(self)

    def of(self, annotation: Any) -> Codec:
        if isinstance(annotation, Codec):
            return annotation
        key = annotation
        try:
            hash(key)
        except TypeError:  # `Annotated` can hold anything
            key = repr(annotation)
        if key not in self._codecs:
            self._codecs[key] = self._make(unwrapped(annotation))
        return self._codecs[key]

    def _make(self, annotation: Any) -> Codec:
        origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
        if origin is Any or origin is object:
            return self.any
        if origin is Annotated:
            inner = self.of(arguments[0])
            limits = [limit for limit in arguments[1:] if isinstance(limit, msgspec.Meta)]
            return ConstrainedCodec(inner, partial(_check_limits, limits, inner.cls)) if limits else inner
        if origin is Literal:
            return ConstrainedCodec(self._union(map(type, arguments)), partial(_check_choice, arguments))
        if origin in (Union, UnionType):
            return self._union(arguments)
        if not isinstance(origin, type):
            raise CodecError(f"{annotation!r} is not a type that can be stored")
        return self._of_class(_CONCRETE.get(origin, origin), arguments, is_bare=not hasattr(annotation, "__args__"))

    def _union(self, annotations: abc.Iterable[Any]) -> Codec:
        members = dict.fromkeys(self.of(each) for each in annotations if each is not msgspec.UnsetType)
        others = [member for member in members if member.cls is not type(None)] or list(members)
        codec = others[0] if len(others) == 1 else UnionCodec(self, others)
        return codec if len(others) == len(members) else OptionalCodec(codec)

    def _of_class(self, cls: type, arguments: tuple[Any, ...], is_bare: bool) -> Codec:
        if cls in _SINGLE_VALUES:
            return _SINGLE_VALUES[cls](self, cls)
        if cls is tuple and not is_bare and arguments[-1:] != (...,):
            return SequenceCodec(self, cls, arguments, is_fixed=True)
        if cls in SEQUENCES.values():
            return SequenceCodec(self, cls, arguments[:1] or (Any,))
        if cls in MAPPINGS.values():
            if arguments and cls is not Counter and len(arguments) != 2:
                raise CodecError(f"`{cls.__name__}[...]` needs the type of its keys and the type of its values")
            return MappingCodec(self, cls, *(*arguments, Any, Any)[:2])
        if cls is np.ndarray:
            dtypes = [dtype for argument in arguments[1:] for dtype in get_args(argument)]
            is_concrete = dtypes and NUMPY_SCALAR.fullmatch(getattr(dtypes[0], "__name__", ""))
            return ArrayCodec(self, cls, dtypes[0] if is_concrete else None)
        if tag_of(cls).startswith("numpy."):
            return ConstrainedCodec(self.any, partial(_check_scalar, cls))
        if issubclass(cls, Enum):
            return EnumCodec(self, cls)
        record_codec = record_codec_for(cls)
        return Codec(self, cls) if record_codec is None else record_codec(self, cls, arguments)


def _check_limits(limits: list[msgspec.Meta], cls: type, value: Any) -> None:
    if is_numeric(type(value)):
        value = as_builtin(value)
    try:
        msgspec.convert(value, Annotated[cls, *limits])
    except (msgspec.ValidationError, TypeError) as error:
        raise CodecError(str(error)) from None


def _check_choice(choices: tuple[Any, ...], value: Any) -> None:
    if not any(type(value) is type(choice) and value == choice for choice in choices):
        raise CodecError(f"Expected one of {list(choices)}, got {shown(value)}")


def _check_scalar(cls: type, value: Any) -> None:
    if not isinstance(value, cls | int | float):
        raise CodecError(f"Expected `{tag_of(cls)}`, got `{type(value).__name__}`")
