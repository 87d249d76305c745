"""What the codecs of all types share.

A value of the annotated type is written as plain JSON. Any other value that fits the annotation is *tagged*: it is
written as an object whose "$type" names its type.
"""

from collections.abc import Iterable
from enum import Enum
from typing import Any

from reactor.vectors import MutableVector, Vector

TAG = "$type"
DEEPEST = 1_000
TOO_DEEP = f"The data contains itself, or is nested more than {DEEPEST:,} deep"

_JSON_NAMES = {dict: "object", list: "array", type(None): "null"}


class CodecError(Exception):
    """A value, or its JSON, does not fit its annotation. The message ends with the path to the value."""

    def __init__(self, reason: str, path: Iterable[str] = ()) -> None:
        self.reason, self.path = reason, list(path)

    def __str__(self) -> str:
        return f"{self.reason} - at `${''.join(self.path[:12])}{'...' * (len(self.path) > 12)}`"


def within(error: CodecError | RecursionError, step: str) -> CodecError:
    """The error of a part, as its container reports it."""
    reason, path = (error.reason, error.path) if isinstance(error, CodecError) else (TOO_DEEP, [])
    return CodecError(reason, [step, *path])


def unsupported(cls: type) -> CodecError:
    examples = "a number, a text, a vector, a container or a @dataclass"
    return CodecError(f"A `{class_name(cls)}` is not data, such as {examples}")


def shown(value: object) -> str:
    """A key or a value, for a message."""
    try:
        return repr(value)[:60]
    except (ValueError, RecursionError):  # an int with too many digits, or tuples that are nested too deep
        return "..."


def tag_in(plain: Any) -> str | None:
    if type(plain) is not dict or TAG not in plain:
        return None
    if type(tag := plain[TAG]) is not str:
        raise CodecError(f'"{TAG}" has to be the name of a type')
    return tag


def tag_of(cls: type) -> str:
    """The name in a file of a type that is Python's, a library's or the engine's."""
    package = cls.__module__.partition(".")[0].replace("pyglm", "glm")
    return cls.__name__ if package == "builtins" else f"{package}.{cls.__name__}"


def class_name(cls: type) -> str:
    """The name in a file of a game's own class. It has no module, so that the class can move to another."""
    return cls.__qualname__.rpartition("<locals>.")[2]


def payload_of(plain: dict[str, Any]) -> Any:
    if "value" not in plain:
        raise CodecError(f'A `{plain[TAG]}` needs a "value"')
    return plain["value"]


def is_numeric(cls: type) -> bool:
    """Whether `cls` is numpy's or glm's. Such values fit wherever the numbers in them would."""
    return cls.__module__.partition(".")[0] in ("numpy", "glm", "pyglm") or cls in (Vector, MutableVector)


def as_builtin(value: Any) -> Any:
    """A numpy or glm value, or a tuple of numbers, as Python's own numbers and lists."""
    if is_numeric(type(value)):
        return value.tolist() if hasattr(value, "tolist") else value.to_list()
    return [as_builtin(part) for part in value] if type(value) in (list, tuple) else value


class CodecContext:
    """The state that the codecs of one save share while they encode or decode it."""

    any: Any
    """The `AnyCodec`, which also finds the codec that a tag names."""

    def __init__(self) -> None:
        self.exact = True
        """Whether values are decoded as the types that were written. If not, they become the annotated ones."""
        self.is_format_1 = False
        """Whether the JSON is from before there were tags, when a number and its text made the same key."""
        self.only_checking = False
        """Whether the encoding is done only to see if a value fits, and its result is not used."""
        self.needs_proof = False
        """Set on encoding a value whose class runs code as it is built, and so might come back changed."""
        self.unknown_fields: dict[int, Any] = {}
        """The JSON to add to objects as they are encoded, by their `id`."""
        self.found_unknown: list[tuple[object, Any]] = []
        """The objects that have been decoded with fields that their classes lack, and those fields."""

    def of(self, annotation: Any) -> "Codec":
        raise NotImplementedError


class Codec:
    """Encodes and decodes the values of one annotation. A subclass has `write` and `read` for values of its `cls`.

    The class itself serves types that are not data, and refuses only a value, so `Node | None` can be saved while None.
    """

    kinds: frozenset[type] = frozenset()
    """The types of the JSON values that the codec reads without a tag."""
    verbatim: frozenset[type] = frozenset()
    """The types whose values are their own JSON, so that a container can copy them without a call."""
    admits_numeric = admits_lists = False
    """Whether numpy's and glm's values may fit the annotation too, and whether plain lists and tuples may."""

    def __init__(self, context: CodecContext, cls: Any) -> None:
        self.context = context
        self.cls = cls
        self.tag = tag_of(cls)

    def parts(self) -> Iterable["Codec"]:
        return ()

    def write(self, value: Any) -> Any:
        raise unsupported(self.cls)

    def read(self, plain: Any) -> Any:
        raise unsupported(self.cls)

    def admits(self, cls: type) -> bool:
        """Whether a value of another class than the annotated one may fit."""
        return (self.admits_numeric and is_numeric(cls)) or (self.admits_lists and cls in (tuple, list))

    def encode(self, value: Any) -> Any:
        if type(value) is self.cls:
            return self.write(value)
        if not self.admits(type(value)):
            raise self.refusal(value) if self.kinds else unsupported(self.cls)
        plain = self.context.any.encode_tagged(value)
        self.decode(as_builtin(value))
        return plain

    def encode_tagged(self, value: Any) -> Any:
        plain = self.write(value)
        return plain if tag_in(plain) else {TAG: self.tag, "value": plain}

    def decode(self, plain: Any) -> Any:
        if type(plain) is dict and TAG in plain:
            return self.read_tagged(plain) if tag_in(plain) == self.tag else self.read_other(plain)
        if type(plain) not in self.kinds:
            raise self.mismatch(plain)
        return self.read(plain)

    def read_tagged(self, plain: dict[str, Any]) -> Any:
        return self.decode(payload_of(plain))

    def read_other(self, plain: dict[str, Any]) -> Any:
        """Decode a value whose tag names another type than the annotation does."""
        codec: Codec = self.context.any.named(plain[TAG])
        keeps_type = self.context.exact and self.admits(codec.cls)
        if not keeps_type and not is_numeric(codec.cls):
            return self.decode(payload_of(plain))
        value = codec.decode(plain)
        converted = self.decode(as_builtin(value))
        return value if keeps_type else converted

    def refusal(self, value: object) -> CodecError:
        name = class_name(type(value))
        is_storable = isinstance(value, Enum) or hasattr(value, "_fields")  # as an IntEnum or a NamedTuple is
        hint = f" (name `{name}` in the annotation)" if is_storable and isinstance(value, self.cls) else ""
        return CodecError(f"Expected `{self.tag}`, got `{name}`{hint}")

    def mismatch(self, plain: Any) -> CodecError:
        return CodecError(f"Expected `{self.tag}`, got `{_JSON_NAMES.get(type(plain), type(plain).__name__)}`")
