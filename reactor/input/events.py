"""Input events. These are also the lines of a recording, so a change here is a change of that format."""

from msgspec import Struct


class Timed(Struct, frozen=True, tag_field="type", forbid_unknown_fields=True):
    time: float


class Press(Timed, frozen=True, tag="press"):
    control: str


class Release(Timed, frozen=True, tag="release"):
    control: str


class PointerMove(Timed, frozen=True, tag="pointer"):
    screen: tuple[float, float]
    world: tuple[float, float]
    inside: bool = True


class Scroll(Timed, frozen=True, tag="scroll"):
    by: tuple[float, float]


InputEvent = Press | Release | PointerMove | Scroll
