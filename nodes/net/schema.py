"""How each class of replicated node is laid out as a record."""

import hashlib
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

import msgspec

from nodes.net.avatar import Avatar
from nodes.net.commands import require_limits
from nodes.net.deltas import MOST_SLOTS, Record
from nodes.net.fields import Synced
from nodes.net.replicated import Replicated
from nodes.net.signals import NetSignal, Request
from reactor import did_you_mean, signature_of
from render import NEUTRAL, OPACITY, RED, ROTATION, SCALE_X, X

if TYPE_CHECKING:
    from nodes.net.scene import NetScene

T = TypeVar("T")

_CHANNELS = {
    "position": (X, 2, None),
    "rotation": (ROTATION, 1, math.tau / 1024),
    "scale": (SCALE_X, 2, 1 / 256),
    "opacity": (OPACITY, 1, 1 / 255),
    "tint": (RED, 3, 1 / 255),
}


class ChannelSlots(NamedTuple):
    """One of the properties that every node has."""

    name: str
    channel: int
    slots: slice
    precision: float


class RecordLayout:
    """A record is the spans, the public fields, the flags, the owner's id, the place in the tree, and the kind."""

    def __init__(self, cls: type[Replicated], number: int, grain: float) -> None:
        if cls.precision is not None and not 0 < (grain := cls.precision) < math.inf:
            raise ValueError(f"{cls.__name__}.precision must be above 0, not {cls.precision}")
        self.cls, self.number = cls, number
        self.spans: list[ChannelSlots] = []
        self.fields: list[tuple[Synced[Any], slice]] = []
        blank: list[Any] = []
        for name in [cls.replicates] if isinstance(cls.replicates, str) else cls.replicates:
            if name not in _CHANNELS:
                hint = did_you_mean(name, _CHANNELS) or f": declare your own with `{name} = Synced(...)`"
                raise TypeError(f'{cls.__name__}.replicates cannot have "{name}"{hint}')
            channel, width, precision = _CHANNELS[name]
            self.spans.append(ChannelSlots(name, channel, slice(len(blank), len(blank) + width), precision or grain))
            blank += (round(value / (precision or grain)) for value in NEUTRAL[channel : channel + width])
        self.channels = [
            (span.channel + part, span.precision) for span in self.spans for part in range(len(blank[span.slots]))
        ]
        declared = _declared(cls, Synced)
        for field in declared.values():
            if not field.private:
                self.fields.append((field, slice(len(blank), len(blank) + field.width)))
                blank += field.pack(field.default)
        self.blank: Record = (*blank, 0, 0, b"", number)
        self.predicted = [field for field in declared.values() if field.predicted]
        self.own_blank: Record = (number,)
        if issubclass(cls, Avatar):
            self.own_blank = (0, 0, *cls._blank_state_(self.predicted), number)
        elif self.predicted:
            raise TypeError(f"{cls.__name__}.{self.predicted[0].name} is Predicted, which is for an Avatar: use Synced")
        if max(len(self.blank), len(self.own_blank)) > MOST_SLOTS:
            raise TypeError(f"{cls.__name__} replicates over {MOST_SLOTS - 4} numbers: group some in a tuple or struct")
        signals = _declared(cls, NetSignal)
        self.signals = list(signals)
        for name, signal in signals.items():
            if isinstance(signal, Request):
                require_limits(signal.payload, f"{cls.__name__}.{name}")
        self.description = [
            cls.__name__ if number else "",
            [(span.name, span.precision) for span in self.spans],
            [(name, type(field).__name__, field.private, field.precision) for name, field in declared.items()],
            [_shape_of(field.kind) for field in declared.values()],
            [(name, type(signal).__name__, _shape_of(signal.payload)) for name, signal in signals.items()],
            _shape_of(cls._command_type_) if issubclass(cls, Avatar) else None,
            self.blank,
            self.own_blank,
        ]


class NetSchema:
    """The kinds of one scene. The scene itself is the first."""

    def __init__(self, scene: "NetScene") -> None:
        if not isinstance(cast(object, scene.replicas), Sequence):
            raise TypeError(f"{type(scene).__name__}.replicas is a list of classes, as in [Player, Coin]")
        for cls in scene.replicas:
            if not (isinstance(cls, type) and issubclass(cls, Replicated)):
                raise TypeError(f"{type(scene).__name__}.replicas lists classes based on Replicated, not {cls!r}")
            try:
                signature_of(cls).bind()
            except TypeError as error:
                raise TypeError(
                    f"a client makes its copy with {cls.__name__}(), and cannot ({error}): give each parameter a "
                    "default, and keep what the copy has to know in Synced attributes"
                ) from None
        grain = scene.unit / 800
        self.kinds = [RecordLayout(cls, number, grain) for number, cls in enumerate((type(scene), *scene.replicas))]
        self.by_class = {kind.cls: kind for kind in self.kinds}
        self.blanks: Sequence[Record] = [kind.blank for kind in self.kinds]
        self.own_blanks: Sequence[Record] = [kind.own_blank for kind in self.kinds]
        described = [scene.tick_rate, scene.unit, *(kind.description for kind in self.kinds)]
        self.fingerprint = hashlib.sha256(repr(described).encode()).hexdigest()[:8]
        """It differs between two programs that could not read each other's messages."""


def _declared(cls: type, sort: type[T]) -> dict[str, T]:
    """The class attributes of a sort, those of its bases first."""
    attributes = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
    return {name: value for name, value in attributes.items() if isinstance(value, sort)}


def _shape_of(kind: Any) -> object:
    """A type as text that has no module or docstring in it."""

    def without_prose(schema: Any) -> Any:
        if isinstance(schema, dict):
            return {key: without_prose(value) for key, value in schema.items() if key != "description"}
        return [without_prose(item) for item in schema] if isinstance(schema, list) else schema

    return without_prose(msgspec.json.schema(kind, schema_hook=lambda cls: {"title": cls.__name__}))
