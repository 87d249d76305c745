"""Input events. These are also the lines of a recording, so a change here is a change of that format."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from reactor.input.controls import MOST_PLAYERS

Slot = Annotated[int, Meta(ge=0, lt=MOST_PLAYERS)]
MOST_FINGERS = 32
FingerNumber = Annotated[int, Meta(ge=0, lt=MOST_FINGERS)]
Side = Literal["left", "right"]
Tilt = Annotated[float, Meta(ge=-1, le=1)]


class Timed(Struct, frozen=True, tag_field="type", forbid_unknown_fields=True):
    time: float


class ButtonEvent(Timed, frozen=True, omit_defaults=True):
    control: str
    player: Slot = 0
    """The player whose gamepad has the control."""


class Press(ButtonEvent, frozen=True, tag="press"):
    """A key or a button goes down, or a stick or a trigger goes past halfway."""


class Release(ButtonEvent, frozen=True, tag="release"):
    """What was pressed comes back up."""


class Repeat(ButtonEvent, frozen=True, tag="repeat"):
    """What was pressed is still down, and repeats."""


class TextEntry(Timed, frozen=True, tag="text", omit_defaults=True):
    """A character is typed, or a text is pasted."""

    text: str
    pasted: bool = False


class LayoutChange(Timed, frozen=True, tag="layout"):
    labels: dict[str, str]
    """The labels of the keys that differ from a US keyboard's."""


class NumLockChange(Timed, frozen=True, tag="num_lock"):
    """The keypad turns from typing digits to moving and editing, or back."""

    on: bool


class PixelSnap(Struct, frozen=True, array_like=True):
    """How a camera with `snap` rounds what it draws."""

    size: tuple[Annotated[float, Meta(gt=0, le=1e9)], Annotated[float, Meta(gt=0, le=1e9)]]
    """Of the camera's viewport."""
    axes: tuple[float, float, float, float]
    """A pixel's step across and its step down, in the world."""
    shifts: tuple[tuple[tuple[Annotated[int, Meta(ge=-(2**31), le=2**31)], ...], tuple[float, float]], ...]
    """The nodes that are drawn off their places: each one's address in the scene's tree, and its shift."""

    def __post_init__(self) -> None:
        if self.axes[0] * self.axes[3] == self.axes[1] * self.axes[2]:
            raise ValueError("the axes of a view cannot be parallel")


class Sighting(Struct, frozen=True, array_like=True):
    """Where the pointer is in one scene. It is recorded because frames, which differ in a replay, may move a camera."""

    scene: int
    """The scene's number, counted from 0 in the order in which the scenes began."""
    world: tuple[float, float]
    centre: tuple[float, float]
    """The centre of what the camera shows."""
    in_viewport: bool
    snap: PixelSnap | None = None
    cull_mask: tuple[str, ...] = ("default",)


class PointerMove(Timed, frozen=True, tag="pointer"):
    """The pointer is at a new point of the picture, or of the world."""

    screen: tuple[float, float]
    world: tuple[float, float]
    inside: bool = True
    sightings: tuple[Sighting, ...] | UnsetType = UNSET
    """One for each scene that has a camera. A recording may have only `world`."""


class CameraView(Struct, frozen=True, array_like=True):
    """What one camera shows, and in which part of the picture."""

    viewport: tuple[float, float, float, float]
    centre: tuple[float, float]
    zoom: Annotated[float, Meta(ge=1e-7, le=1e7)]
    rotation: float


class ViewChange(Timed, frozen=True, tag="views"):
    """Where a scene's cameras are for the key that follows. It is recorded for the same reason as a `Sighting`."""

    scene: int
    """The scene's number, as in a `Sighting`."""
    views: tuple[CameraView, ...]
    """The cameras, from back to front."""


class PointerNudge(Timed, frozen=True, tag="nudge"):
    """The mouse moves while it is captured."""

    by: tuple[float, float]


class Scroll(Timed, frozen=True, tag="scroll"):
    """The wheel turns, by so many notches."""

    by: tuple[float, float]


class FingerPlace(Timed, frozen=True, omit_defaults=True):
    finger: FingerNumber
    screen: tuple[float, float]
    world: tuple[float, float]
    sightings: tuple[Sighting, ...] = ()


class TouchDown(FingerPlace, frozen=True, tag="touch_down"):
    """A finger touches the screen."""


class TouchMove(FingerPlace, frozen=True, tag="touch_move"):
    """A finger is at a new point of the picture, or of the world."""


class TouchUp(Timed, frozen=True, tag="touch_up", omit_defaults=True):
    """A finger lifts, or the system takes it away."""

    finger: FingerNumber
    cancelled: bool = False


class ActionPress(Timed, frozen=True):
    """An on-screen control presses an action. It follows from a finger, and so is in no recording."""

    action: str
    player: int = 0


class StickMove(Timed, frozen=True, tag="stick", omit_defaults=True):
    """A gamepad's stick moves."""

    side: Side
    to: tuple[Tilt, Tilt]
    """The stick's position, before the dead zone is taken off."""
    player: Slot = 0


class TriggerMove(Timed, frozen=True, tag="trigger", omit_defaults=True):
    """A gamepad's trigger moves."""

    side: Side
    to: Annotated[float, Meta(ge=0, le=1)]
    player: Slot = 0


class PadChange(Timed, frozen=True, tag="pad", omit_defaults=True):
    name: str | None
    """The name of the gamepad that is plugged in, or None when it is unplugged."""
    player: Slot = 0


class FocusChange(Timed, frozen=True, tag="focus"):
    """The window loses the keyboard's focus, or gets it back."""

    focused: bool


class CloseRequest(Timed, frozen=True, tag="close"):
    """The player asks to close the window."""


class SaveFailure(Timed, frozen=True, tag="save_failure"):
    """A save could not be written. Like input, that comes from outside, and a game may react to it."""

    message: str


TouchEvent = TouchDown | TouchMove | TouchUp
DeviceEvent = (
    Press | Release | Repeat | TextEntry | PointerMove | PointerNudge | Scroll | StickMove | TriggerMove | TouchEvent
)
InputEvent = DeviceEvent | ActionPress
"""The events that filters are offered."""
ExternalEvent = (
    DeviceEvent | LayoutChange | NumLockChange | ViewChange | PadChange | FocusChange | CloseRequest | SaveFailure
)
"""All that reaches a game from outside."""
