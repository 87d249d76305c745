"""Codecs of the annotations that leave a value's type open: `Any` and unions."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from decimal import Decimal
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np

from reactor.errors import did_you_mean
from reactor.saves.codecs.classes import record_codec_for
from reactor.saves.codecs.codec import TAG, Codec, CodecContext, CodecError, class_name, tag_in, tag_of, unsupported
from reactor.saves.codecs.containers import MAPPINGS, SEQUENCES, MappingCodec, SequenceCodec
from reactor.saves.codecs.numeric import NUMPY_SCALAR, VECTORS, NumpyScalarCodec
from reactor.saves.codecs.records import RecordCodec, only
from reactor.saves.codecs.scalars import PRIMITIVES, TEXTUAL, EnumCodec

_WITHOUT_PARTS = {tag_of(cls): cls for cls in (float, np.ndarray, *TEXTUAL, *VECTORS)}


def reachable(codecs: Iterable[Codec], with_subclasses: bool = True) -> Iterator[Codec]:
    """The codecs, and then their parts at any depth.

    With subclasses, a faulty annotation is passed over, since the game may never save the subclass that has it.
    """
    waiting, seen = deque(codecs), set()
    while waiting:
        if (codec := waiting.popleft()) not in seen:
            seen.add(codec)
            yield codec
            if with_subclasses and isinstance(codec, RecordCodec):
                waiting += codec.subclasses
            with suppress(CodecError) if with_subclasses else nullcontext():
                waiting += codec.parts()


class AnyCodec(Codec):
    """Tags every value that JSON has no type for. It knows only the game's classes that `members` lead to."""

    kinds = PRIMITIVES | {float, list, dict}
    verbatim = PRIMITIVES

    def __init__(self, context: CodecContext, members: Iterable[Codec] = ()) -> None:
        super().__init__(context, object)
        self._members = members
        self._by_tag: dict[str, Codec | None] = {}
        self._by_class: dict[type, Codec] = {}

    @cached_property
    def classes(self) -> dict[str, list[Codec]]:
        by_name: dict[str, dict[type, Codec]] = {}
        for codec in reachable(self._members):
            if isinstance(codec, EnumCodec | RecordCodec) and codec.cls is not dict:
                by_name.setdefault(codec.tag, {}).setdefault(codec.cls, codec)
        return {name: list(namesakes.values()) for name, namesakes in by_name.items()}

    def find(self, tag: str) -> Codec | None:
        if tag not in self._by_tag:
            self._by_tag[tag] = self._built_in(tag) or only(self.classes.get(tag, []))
        return self._by_tag[tag]

    def named(self, tag: str) -> Codec:
        if (codec := self.find(tag)) is None:
            raise CodecError(f"The annotation names no class `{tag}`{did_you_mean(tag, self.classes)}")
        return codec

    def encode(self, value: Any) -> Any:
        if (cls := type(value)) in PRIMITIVES:
            return value
        codec = self._codec_of(cls)
        return codec.encode(value) if cls in self.kinds else codec.encode_tagged(value)

    def encode_tagged(self, value: Any) -> Any:
        return self._codec_of(type(value)).encode_tagged(value)

    def decode(self, plain: Any) -> Any:
        if type(plain) is list:
            return self.named("list").read(plain)
        if type(plain) is not dict:
            return plain
        return self.named("dict").read(plain) if (tag := tag_in(plain)) is None else self.named(tag).read_tagged(plain)

    def _codec_of(self, cls: type) -> Codec:
        if cls in self._by_class:
            return self._by_class[cls]
        is_games_own = issubclass(cls, Enum) or record_codec_for(cls) is not None
        codec = self.find(class_name(cls) if is_games_own else tag_of(cls))
        if codec is not None and codec.cls is cls:
            self._by_class[cls] = codec
            return codec
        if is_games_own:
            where = "where the annotation names it or its base class"
            raise CodecError(f"A `{class_name(cls)}` can be stored only {where}")
        raise unsupported(cls)

    def _built_in(self, tag: str) -> Codec | None:
        if tag in SEQUENCES:
            return SequenceCodec(self.context, SEQUENCES[tag], (self,))
        if tag in MAPPINGS:
            return MappingCodec(self.context, MAPPINGS[tag], self, self)
        if tag in _WITHOUT_PARTS:
            return self.context.of(_WITHOUT_PARTS[tag])
        package, _, name = tag.partition(".")
        is_scalar = package == "numpy" and NUMPY_SCALAR.fullmatch(name)
        return NumpyScalarCodec(self.context, getattr(np, name)) if is_scalar else None


class ConstrainedCodec(Codec):
    """Another codec, with a `check` that raises `CodecError` for the values that the annotation rules out."""

    def __init__(self, inner: Codec, check: Callable[[Any], None] = lambda value: None) -> None:
        super().__init__(inner.context, inner.cls)
        self.tag, self.kinds = inner.tag, inner.kinds
        self._inner, self._check = inner, check

    def parts(self) -> Iterable[Codec]:
        return (self._inner,)

    def encode(self, value: Any) -> Any:
        plain = self._inner.encode(value)
        self._check(value)
        return plain

    def decode(self, plain: Any) -> Any:
        self._check(value := self._inner.decode(plain))
        return value


class OptionalCodec(ConstrainedCodec):
    def __init__(self, inner: Codec) -> None:
        super().__init__(inner)
        self.kinds, self.verbatim = inner.kinds | {type(None)}, inner.verbatim | {type(None)}

    def encode(self, value: Any) -> Any:
        return None if value is None else self._inner.encode(value)

    def decode(self, plain: Any) -> Any:
        return None if plain is None else self._inner.decode(plain)


class UnionCodec(Codec):
    """A member whose JSON no other member could have written is *distinct*, and is written as it would be alone.

    Every other value is written as under `Any`, so its meaning never depends on the order of the members.
    """

    def __init__(self, context: CodecContext, members: list[Codec]) -> None:
        super().__init__(context, object)
        self.tag = " | ".join(member.tag for member in members)
        self.kinds = frozenset().union(*(member.kinds for member in members))
        self.verbatim = frozenset().union(*(member.verbatim for member in members))
        self._members, self._any = members, AnyCodec(context, members)
        self._distinct = [one for one in members if not any(_overlap(one, other) for other in members)]

    def parts(self) -> Iterable[Codec]:
        return self._members

    def encode(self, value: Any) -> Any:
        for member in self._distinct:
            if type(value) is member.cls:
                return member.encode(value)
        if not self._is_members_class(type(value)) or self.context.only_checking:
            self._check(value)
        if self.context.only_checking:
            return None
        is_taken = type(value) in (list, dict) and any(type(value) in member.kinds for member in self._distinct)
        return self._any.encode_tagged(value) if is_taken else self._any.encode(value)

    def decode(self, plain: Any) -> Any:
        tag = tag_in(plain)
        if members := [one for one in self._distinct if (one.tag == tag if tag else type(plain) in one.kinds)]:
            return self._convert(plain, members)
        if tag is not None and self._is_members_class(self._any.named(tag).cls):
            return self._any.decode(plain)
        members = [one for one in self._members if tag or type(plain) in one.kinds]
        try:
            value = self._any.decode(plain)
            self._check(value)
        except CodecError:
            return self._convert(plain, members)
        if not self.context.exact and not any(member.cls in (type(value), object) for member in self._members):
            with suppress(CodecError):
                return self._convert(plain, members)
        return value

    def _is_members_class(self, cls: type) -> bool:
        """Whether `cls` is a member with fields or a subclass of one, whose own codec checks all that is in it."""
        return cls is not dict and any(
            isinstance(member, RecordCodec) and member.cls is not dict and issubclass(cls, member.cls)
            for member in self._members
        )

    def _check(self, value: Any) -> None:
        """Raise `CodecError` unless the value fits a member."""
        errors = []
        was_checking, self.context.only_checking = self.context.only_checking, True
        try:
            for member in self._members:
                try:
                    member.encode(value)
                except CodecError as error:
                    errors.append(error)
                else:
                    return
        finally:
            self.context.only_checking = was_checking
        raise _deepest(errors, CodecError(f"Expected `{self.tag}`, got `{class_name(type(value))}`"))

    def _convert(self, plain: Any, members: list[Codec]) -> Any:
        """Read JSON that does not say which member it is, such as that from before the field became a union."""
        readings, errors = [], []
        for member in members:
            try:
                readings.append((member, member.decode(plain)))
            except CodecError as error:
                errors.append(error)
        if not readings:
            raise errors[0] if len(errors) == 1 else _deepest(errors, self.mismatch(plain))
        if len(readings) > 1 and type(plain) is dict:
            readings = [(member, value) for member, value in readings if _has_just(member, plain)]
        for last_resort in (Decimal, float):  # a number is an enum's member if it can be, and then a float
            if len(readings) > 1 and type(plain) in (int, float):
                readings = [(member, value) for member, value in readings if member.cls is not last_resort]
        if len(readings) != 1:
            raise CodecError(f'A "{TAG}" has to say which of `{self.tag}` this is')
        return readings[0][1]


def _overlap(one: Codec, other: Codec) -> bool:
    have_discriminators = all(isinstance(codec, RecordCodec) and codec.discriminator for codec in (one, other))
    return one is not other and not have_discriminators and not one.kinds.isdisjoint(other.kinds)


def _has_just(member: Codec, plain: dict[str, Any]) -> bool:
    return isinstance(member, RecordCodec) and {field.key for field in member.fields} == plain.keys()


def _deepest(errors: list[CodecError], otherwise: CodecError) -> CodecError:
    """The member that got furthest is most likely the one that was meant."""
    return max([otherwise, *errors], key=lambda error: len(error.path))
