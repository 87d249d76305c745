"""One line of SDL's GameControllerDB, which says where a joystick has the buttons and axes of a standard gamepad."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reactor.errors import did_you_mean

# SDL's names, in the order of glfw's state of a gamepad.
BUTTONS = "a b x y leftshoulder rightshoulder back start guide leftstick rightstick dpup dpright dpdown dpleft".split()  # noqa: SIM905
STICK_AXES, TRIGGERS = ["leftx", "lefty", "rightx", "righty"], ["lefttrigger", "righttrigger"]

_AXES = STICK_AXES + TRIGGERS
_TARGETS = {*BUTTONS, *(sign + axis for axis in _AXES for sign in ("", "+", "-"))}
_UNUSED = re.compile(r"misc\d+|paddle\d|touchpad|type|face|sdk[<>]=")
_SOURCE = re.compile(r"([+-]?)a(\d{1,3})(~?)|b(\d{1,3})|h(\d{1,3})\.(\d{1,2})", re.ASCII)
_BY_LABEL = {"a": "b", "b": "a", "x": "y", "y": "x"}


class JoystickState(NamedTuple):
    axes: Sequence[float]
    buttons: Sequence[int]
    hats: Sequence[int]


class Source(NamedTuple):
    """A control of a joystick: the field of `JoystickState` that has it, and its place there."""

    kind: str
    number: int
    start: float = 0
    end: float = 1
    """An axis goes from `start` to `end`. For a hat, `end` has the bits of the direction."""

    def read(self, state: JoystickState) -> float:
        """How far it is pushed, from 0 to 1. One that the joystick lacks is not pushed."""
        values = getattr(state, self.kind)
        if self.number >= len(values):
            return 0.0
        if self.kind == "hats":
            return float(bool(values[self.number] & int(self.end)))
        return min(1.0, max(0.0, float(values[self.number] - self.start) / (self.end - self.start)))


@dataclass(frozen=True)
class PadMapping:
    guid: str
    name: str
    platform: str | None
    """In lower case. None is every platform."""
    crc: int
    """The checksum of the joystick's name, which tells apart models that share a GUID, or 0."""
    bindings: tuple[tuple[str, Source], ...]

    def read(self, state: JoystickState) -> tuple[list[int], list[float]]:
        """The buttons and axes as glfw gives a gamepad's. Axes go from -1 to 1, and a trigger rests at -1."""
        buttons, axes = [0] * len(BUTTONS), [0.0] * len(_AXES)
        for target, source in self.bindings:
            pushed = source.read(state)
            if target in BUTTONS:
                buttons[BUTTONS.index(target)] |= pushed > 0.5
            elif target in STICK_AXES and source.kind == "axes":
                axes[_AXES.index(target)] += 2 * pushed - 1 if source.number < len(state.axes) else 0
            else:
                axes[_AXES.index(target.lstrip("+-"))] += -pushed if target[0] == "-" else pushed
        sticks, triggers = axes[: len(STICK_AXES)], axes[len(STICK_AXES) :]
        return buttons, [min(1.0, max(-1.0, value)) for value in (*sticks, *(2 * pull - 1 for pull in triggers))]


def parse_mapping(line: str) -> PadMapping:
    """Raise a `ValueError` that names the mistake, if there is one."""
    guid, name, *fields = (field.strip() for field in f"{line},".split(","))
    guid = guid.lower()
    if not re.fullmatch("[0-9a-f]{32}|xinput|hidapi|default", guid):
        raise ValueError(f'a mapping starts with a GUID of 32 hexadecimal digits and a comma, not with "{guid[:40]}"')
    if _SOURCE.fullmatch(name.partition(":")[2]):
        raise ValueError(f'the gamepad\'s name is missing between its GUID and "{name[:40]}"')
    platform, bindings, is_by_label = None, [], False
    crc = int.from_bytes(bytes.fromhex(guid[4:8]), "little") if len(guid) == 32 else 0
    for field in filter(None, fields):
        key, colon, value = (part.strip() for part in field.lower().partition(":"))
        if not colon:
            raise ValueError(f'"{field[:40]}" has no colon, as "a:b0" has')
        if key == "platform":
            platform = "mac os x" if value == "macos" else value
        elif key == "crc":
            if not re.fullmatch("[0-9a-f]{1,4}", value):
                raise ValueError(f'a crc has four hexadecimal digits, not "{value[:40]}"')
            crc = int(value, 16)
        elif key == "hint":
            is_by_label = value.startswith("sdl_gamecontroller_use_button_labels")
        elif key in _TARGETS:
            bindings += [(key, _parse_source(value))] if value else []
        elif not _UNUSED.fullmatch(key):
            raise ValueError(f'a gamepad has no "{key[:40]}"{did_you_mean(key[:40], _TARGETS)}')
    if not bindings:
        raise ValueError('the mapping has no buttons or axes, such as "a:b0", after its GUID and its name')
    if is_by_label:  # Nintendo's letters. The engine names a button for its place.
        bindings = [(_BY_LABEL.get(target, target), source) for target, source in bindings]
    return PadMapping(guid, name, platform, crc, tuple(bindings))


def _parse_source(text: str) -> Source:
    if (found := _SOURCE.fullmatch(text)) is None:
        raise ValueError(f'"{text[:40]}" is not a button (b0), an axis (a0, +a0, -a0, a0~) or a hat (h0.1)')
    half, axis, inverted, button, hat, bits = found.groups()
    if axis is None:
        return Source("buttons", int(button)) if hat is None else Source("hats", int(hat), end=int(bits))
    start, end = {"": (-1, 1), "+": (0, 1), "-": (0, -1)}[half]
    return Source("axes", int(axis), *((end, start) if inverted else (start, end)))
