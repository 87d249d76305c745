"""How each class of replicated node is laid out as a record."""

import hashlib
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import msgspec

from nodes.core.channels import Values
from nodes.core.properties import properties_of
from nodes.net.avatar import MOTION, STATUS, Avatar
from nodes.net.commands import require_limits
from nodes.net.deltas import MOST_SLOTS, Record
from nodes.net.fields import Synced
from nodes.net.replicated import Replicated
from nodes.net.signals import NetSignal, Request
from reactor import did_you_mean, signature_of
from render import NEUTRAL, OPACITY, RED, ROTATION, SCALE_X, X

if TYPE_CHECKING:
    from nodes.net.scene import NetScene

_CHANNELS = {  # the first channel, the number of channels, and the precision
    "position": (X, 2, None),
    "rotation": (ROTATION, 1, math.tau / 1024),
    "scale": (SCALE_X, 2, 1 / 256),
    "opacity": (OPACITY, 1, 1 / 255),
    "tint": (RED, 3, 1 / 255),
}


class ChannelSlots(NamedTuple):
    """Where a record holds a property that every node has, such as the position."""

    name: str
    channel: int
    slots: slice
    precision: float

    def read(self, record: Record) -> Values:
        return tuple([slot * self.precision for slot in record[self.slots]])


class RecordLayout:
    """A record holds the channels, the public fields, the flags, the owner's id, the parent, and the class's number.

    An avatar's owner also gets an own record: the number of the last command that was run, how many are waiting, the
    avatar's state, and the class's number.
    """

    def __init__(self, cls: type[Replicated], number: int, unit: float) -> None:
        position_precision, fine = unit / 800, unit / 102_400
        if cls.precision is not None and not 0 < (position_precision := cls.precision) < math.inf:
            raise ValueError(f"{cls.__name__}.precision must be above 0, not {cls.precision}")
        self.cls, self.number = cls, number
        self.groups: list[ChannelSlots] = []
        self.channels: list[tuple[int, float]] = []
        """The channel and the precision of each of the first slots."""
        for name in [cls.replicates] if isinstance(cls.replicates, str) else cls.replicates:
            if name not in _CHANNELS:
                hint = did_you_mean(name, _CHANNELS) or f": declare your own with `{name} = Synced(...)`"
                raise TypeError(f'{cls.__name__}.replicates cannot have "{name}"{hint}')
            (first, width, precision), start = _CHANNELS[name], len(self.channels)
            self.groups.append(ChannelSlots(name, first, slice(start, start + width), precision or position_precision))
            self.channels += ((first + part, precision or position_precision) for part in range(width))
        self.pose = [group for group in self.groups if group.channel < SCALE_X]
        self.appearance = [group for group in self.groups if group.channel >= SCALE_X]
        blank: list[Any] = [round(NEUTRAL[channel] / precision) for channel, precision in self.channels]
        synced = {name: field for name, field in properties_of(cls).items() if isinstance(field, Synced)}
        self.fields = _lay_out([field for field in synced.values() if not field.private], blank)
        self.smooth = [(field, slots) for field, slots in self.fields if field.smooth]
        self.blank: Record = (*blank, 0, 0, b"", number)
        state: list[Any] = [0] * len(MOTION + STATUS)
        self.predicted = _lay_out([field for field in synced.values() if field.predicted], state)
        """Each predicted field, with its slots in an avatar's state."""
        if self.predicted and not issubclass(cls, Avatar):
            name = self.predicted[0][0].name
            raise TypeError(f"{cls.__name__}.{name} is Predicted, which is for an Avatar: use Synced")
        self.motion_precisions = fine, fine, math.tau / 2**16, fine, fine, fine, fine
        """The precision of each slot of `MOTION`."""
        self.own_blank: Record = (0, 0, *state, number) if issubclass(cls, Avatar) else (number,)
        if max(len(self.blank), len(self.own_blank)) > MOST_SLOTS:
            raise TypeError(f"{cls.__name__} replicates over {MOST_SLOTS - 4} numbers: group some in a tuple or struct")
        members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
        signals = {name: member for name, member in members.items() if isinstance(member, NetSignal)}
        self.signals = list(signals)
        for name, signal in signals.items():
            if isinstance(signal, Request):
                require_limits(signal.decoder.type, f"{cls.__name__}.{name}")
        self.description = [
            cls.__name__ if number else "",
            [(group.name, group.precision) for group in self.groups],
            [(name, type(field).__name__, field.private, field.precision) for name, field in synced.items()],
            [_shape_of(field.kind) for field in synced.values()],
            [(name, type(signal).__name__, _shape_of(signal.decoder.type)) for name, signal in signals.items()],
            _shape_of(cls._command_decoder_.type) if issubclass(cls, Avatar) else None,
            self.blank,
            self.own_blank,
        ]

    def signal_of(self, node: Replicated, index: int) -> object:
        """The signal that a message names by its index, or None."""
        return getattr(node, self.signals[index]) if index < len(self.signals) else None


class NetSchema:
    """The record layouts of one scene's classes. The scene's own is the first."""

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
        classes = type(scene), *scene.replicas
        self.layouts = [RecordLayout(cls, number, scene.unit) for number, cls in enumerate(classes)]
        self.by_class = {layout.cls: layout for layout in self.layouts}
        self.blanks = [layout.blank for layout in self.layouts]
        self.own_blanks = [layout.own_blank for layout in self.layouts]
        unit = int(scene.unit) if scene.unit % 1 == 0 else scene.unit  # the text that is hashed has 100, not 100.0
        described = [scene.tick_rate, unit, *(layout.description for layout in self.layouts)]
        self.fingerprint = hashlib.sha256(repr(described).encode()).hexdigest()[:8]
        """A hash that differs between two programs that could not read each other's messages."""


def _lay_out(fields: list[Synced[Any]], blank: list[Any]) -> list[tuple[Synced[Any], slice]]:
    """Append the fields' defaults to a blank record, and return each field with its slots."""
    placed = []
    for field in fields:
        placed.append((field, slice(len(blank), len(blank) + field.width)))
        blank += field.pack(field.default)
    return placed


def _shape_of(kind: Any) -> object:
    """A type's JSON schema, which has no module's name or docstring in it."""

    def without_prose(schema: Any) -> Any:
        if isinstance(schema, dict):
            return {key: without_prose(value) for key, value in schema.items() if key != "description"}
        return [without_prose(item) for item in schema] if isinstance(schema, list) else schema

    return without_prose(msgspec.json.schema(kind, schema_hook=lambda cls: {"title": cls.__name__}))
