"""What each tag of markup does to the look of the text within it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from reactor import did_you_mean
from render import Texels
from render.text.style import RGBA

LARGEST = 100_000
_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_NUMBER = re.compile(r"\d+\.?\d*|\.\d+", re.ASCII)

Options = dict[str, str]
"""What follows a tag's name. The value of `[color=red]` is under the empty name."""


class Effect(NamedTuple):
    amplitude: float | None
    """In pixels. With None it suits the text's size."""
    frequency: float


class Picture(NamedTuple):
    path: str
    width: float | None
    height: float | None
    region: Texels | None


class Binding(NamedTuple):
    actions: tuple[str, ...]
    player: int | None
    device: str | None


class Look(NamedTuple):
    """What the tags round a stretch of text say about it."""

    bold: bool = False
    italic: bool = False
    underline: bool = False
    strikethrough: bool = False
    color: RGBA | None = None
    size: float | None = None
    font: str | None = None
    link: str | None = None
    wave: Effect | None = None
    shake: Effect | None = None
    inline: Picture | Binding | str | None = None
    """What stands in the place of its one character: an image, the icons of actions, or that of a control by name."""


class Tag(NamedTuple):
    """`changes` gives the fields of `Look` that a tag sets, or raises `ValueError`."""

    changes: Callable[[Options], dict[str, object]]
    example: str = ""
    """A value for it, if it needs one."""
    options: tuple[str, ...] = ()
    stands_alone: bool = False


def _color(value: str) -> RGBA:
    if not _HEX.fullmatch(text := value.strip().lower()):
        from PIL import ImageColor

        if text not in ImageColor.colormap:
            hint = did_you_mean(text, ImageColor.colormap) or ": write #rrggbb, #rrggbbaa, or a name such as red"
            raise ValueError(f'no colour "{value}"{hint}')
        text = "#" + bytes(ImageColor.getrgb(text)).hex()
    digits = text[1:] if len(text) > 5 else "".join(2 * digit for digit in text[1:])
    red, green, blue, alpha = bytes.fromhex(digits.ljust(8, "f"))
    return red / 255, green / 255, blue / 255, alpha / 255


def _number(text: str, name: str, least: float = 0.001) -> float:
    if not _NUMBER.fullmatch(text.strip()) or not least <= float(text) <= LARGEST:
        raise ValueError(f'{name} must be a number from {least:g} to {LARGEST:,}, not "{text}"')
    return float(text)


def _optional(options: Options, name: str, least: float = 0.001) -> float | None:
    return _number(options[name], name, least) if name in options else None


def _effect(options: Options, frequency: float) -> Effect:
    return Effect(_optional(options, "amplitude", 0), _optional(options, "frequency") or frequency)


def _picture(options: Options) -> Picture:
    region = None
    if "region" in options:
        if not re.fullmatch(r"(\d{1,5} *, *){3}\d{1,5}", options["region"], re.ASCII):
            raise ValueError(f'region must be left, top, width and height, as in 16,0,16,16, not "{options["region"]}"')
        left, top, width, height = map(int, options["region"].split(","))
        region = left, top, width, height
    return Picture(options[""], _optional(options, "width"), _optional(options, "height"), region)


def _binding(options: Options) -> Binding:
    player, device = options.get("player"), options.get("device")
    if player is not None and not re.fullmatch("[0-9]{1,3}", player):
        raise ValueError(f'player must be a whole number from 0, not "{player}"')
    if device not in (None, "keys", "pad"):
        raise ValueError(f'device must be keys or pad, not "{device}"')
    return Binding(
        tuple(each.strip() for each in options[""].split(",")), None if player is None else int(player), device
    )


_SWAY = ("amplitude", "frequency")
TAGS = {
    "b": Tag(lambda _: {"bold": True}),
    "i": Tag(lambda _: {"italic": True}),
    "u": Tag(lambda _: {"underline": True}),
    "s": Tag(lambda _: {"strikethrough": True}),
    "color": Tag(lambda options: {"color": _color(options[""])}, "#ff0000"),
    "font_size": Tag(lambda options: {"size": _number(options[""], "font_size")}, "32"),
    "font": Tag(lambda options: {"font": options[""]}, "title.ttf"),
    "url": Tag(lambda options: {"link": options[""], "underline": True}, "shop"),
    "wave": Tag(lambda options: {"wave": _effect(options, 1)}, options=_SWAY),
    "shake": Tag(lambda options: {"shake": _effect(options, 20)}, options=_SWAY),
    "img": Tag(lambda options: {"inline": _picture(options)}, "coin.png", ("width", "height", "region"), True),
    "action": Tag(lambda options: {"inline": _binding(options)}, "jump", ("player", "device"), True),
    "key": Tag(lambda options: {"inline": options[""].strip().lower()}, "space", stands_alone=True),
}
