"""The text of a save, to and from a game's own type. docs/saves.md describes the format."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Struct

from reactor.annotations import annotations_of
from reactor.errors import SaveError
from reactor.saves import json_text
from reactor.saves.codecs.codec import DEEPEST, TAG, TOO_DEEP, Codec, CodecError
from reactor.saves.codecs.plain_data import PlainDataCodec, upgraded
from reactor.saves.codecs.registry import CodecRegistry
from reactor.saves.codecs.unions import reachable
from reactor.saves.files import LARGEST, UnusableSave
from reactor.saves.unknown_fields import UnknownFields

T = TypeVar("T")

FORMAT_VERSION = 2


class _Preamble(Struct):
    """What every version of the format keeps."""

    format: Literal["reactor-save"]
    format_version: int


class _File(_Preamble):
    version: int
    data: Any


@contextmanager
def _room_to_recurse(calls_a_level: int = 8) -> Iterator[None]:
    """The codecs take several calls for each level of the data, where Python allows 1,000 calls in all."""
    sys.setrecursionlimit(sys.getrecursionlimit() + calls_a_level * DEEPEST)
    try:
        yield
    finally:
        sys.setrecursionlimit(sys.getrecursionlimit() - calls_a_level * DEEPEST)


@dataclass(frozen=True)
class SaveSchema(Generic[T]):
    name: str
    kind: type[T]
    version: int
    migrations: Mapping[int, Callable[[Any], Any]]

    def __post_init__(self) -> None:
        if not isinstance(self.version, int) or self.version < 1:
            raise ValueError(f"a save's version is a whole number from 1 up, not {self.version!r}")
        if len(self.migrations) != self.version - 1 or set(self.migrations) != set(range(1, self.version)):
            raise ValueError(
                f'the save "{self.name}" is at version {self.version}, so `migrations` needs one function for each '
                f"earlier version, which turns its data into the next one's. It has them for {list(self.migrations)}."
            )

    def fresh(self) -> T:
        if not callable(self.kind):
            raise TypeError(f"a save takes a type, such as a dataclass or dict[str, int], not the value {self.kind!r}")
        try:
            data = self.kind()
        except TypeError as error:
            raise TypeError(f"a save's type needs a default for every field, for the first run: {error}") from None
        if is_dataclass(data) or isinstance(data, Struct):
            _check_annotations(self.kind)
        self.encode(data)  # so that a type which cannot be saved is found now
        return data

    @_room_to_recurse()
    def encode(self, data: T, unknown: UnknownFields | None = None) -> str:
        """Return the text of a file, or raise `SaveError` for data that would not be read back as it is."""
        registry = self._registry
        try:
            registry.exact, registry.is_format_1, registry.needs_proof = True, False, False
            plain = self._codec.encode(data)
            content = self._content(plain)
            if registry.needs_proof:
                again = self._codec.encode(self._codec.decode(json_text.parse(content)["data"]))
                if (path := json_text.difference(plain, again)) is not None:
                    raise CodecError(
                        "The value would come back changed by its class's `__post_init__` or default", path
                    )
            if unknown is not None:
                registry.unknown_fields = unknown.assigned_in(data)
                content = self._content(self._codec.encode(data))
        except (CodecError, RecursionError) as error:
            reason = error if isinstance(error, CodecError) else TOO_DEEP
            raise SaveError(f'the data of the save "{self.name}" cannot be stored: {reason}') from None
        finally:
            registry.unknown_fields, registry.found_unknown = {}, []
        if len(content) > LARGEST:
            raise SaveError(f'the save "{self.name}" is over the limit of {LARGEST // 2**20} MiB: split it up')
        return content.decode()

    def decode(self, text: str) -> tuple[T, UnknownFields | None]:
        """Return the data, and the stored fields that its type lacks. A migration drops such fields."""
        try:
            with _room_to_recurse(1):  # the parser recurses in C, and more would overflow the small stack of Windows
                document = json_text.parse(text)
            return self._decoded(document, TAG in text)
        except (CodecError, msgspec.DecodeError, RecursionError) as error:
            raise UnusableSave(f"is damaged ({error})") from None

    @_room_to_recurse()
    def _decoded(self, document: Any, mentions_tag: bool) -> tuple[T, UnknownFields | None]:
        registry = self._registry
        if msgspec.convert(document, _Preamble).format_version > FORMAT_VERSION:
            raise UnusableSave("is from a newer release of the engine")
        file = msgspec.convert(document, _File)
        if file.version > self.version:
            raise UnusableSave(f"is from a newer release of the game (version {file.version}, not {self.version})")
        if file.version < 1:
            raise UnusableSave(f"is damaged (there is no version {file.version})")
        is_current, has_tags = file.version == self.version, file.format_version > 1
        plain = upgraded(file.data) if not has_tags and mentions_tag else file.data
        plain = plain if is_current else self._migrated(plain, file.version)
        registry.exact, registry.is_format_1, registry.found_unknown = is_current and has_tags, not has_tags, []
        data = self._codec.decode(plain)
        found = registry.found_unknown
        return data, UnknownFields(registry, data, found) if found and is_current else None

    @cached_property
    def _registry(self) -> CodecRegistry:
        return CodecRegistry()

    @cached_property
    def _codec(self) -> Codec:
        codec = self._registry.of(self.kind)
        list(reachable([codec], with_subclasses=False))  # which raises for a faulty annotation
        # This settles which subclasses there are. One that is defined later would be unknown to the next run's `open`.
        list(reachable([codec]))
        return codec

    def _content(self, plain: Any) -> bytes:
        header = {"format": "reactor-save", "format_version": FORMAT_VERSION, "version": self.version}
        return json_text.document(header, plain)

    def _migrated(self, plain: Any, stored_version: int) -> Any:
        self._registry.exact, self._registry.is_format_1 = True, False
        codec = PlainDataCodec(self._registry, [self._codec])
        data = codec.decode(plain)
        for version in range(stored_version, self.version):
            try:
                data = self.migrations[version](data)
            except Exception as error:  # damaged data can make a sound migration fail in any way
                raise UnusableSave(f"cannot be migrated from version {version} ({error!r})") from None
            if data is None:
                raise TypeError(f'the migration of "{self.name}" from version {version} has to return the new data')
        return codec.encode(data)


def _check_annotations(kind: type) -> None:
    """`best = 0` looks like a field and can be set like one, but would never be stored."""
    annotated = {name for parent in kind.__mro__ for name in annotations_of(parent)}
    for name, value in vars(kind).items():
        is_data = isinstance(value, int | float | str | list | dict | set | tuple)
        if is_data and name[0].islower() and name not in annotated:
            raise TypeError(
                f"{kind.__name__}.{name} has no type, so it would not be saved. Write `{name}: {type(value).__name__}"
                f" = {value!r}`, or `{name}: ClassVar` for a constant."
            )
