"""From the parts of a marked-up text to spans that can be laid out: their fonts, images and icons."""

import functools
from typing import NamedTuple

from nodes.core.asset import image_source, loaded
from nodes.core.fonts import BOLD, FontFile, font_stack
from nodes.core.markup import MarkupError
from nodes.core.markup_parser import RichText
from nodes.core.markup_tags import Effect, Look, Picture
from nodes.core.node import Node
from nodes.drawing.control_icons import ControlIcons
from reactor import AssetError
from render import Image
from render.text import Cap, Icon, Ink, Inline, InlineImage, InlineRow, Span, Sway, Typeface
from render.text.icons import ICON_HEIGHT

_WAVE_EMS, _SHAKE_EMS = 0.15, 0.06

# Equal pictures are one object, so that they share their layouts and their places in the atlas.
_inline_image = functools.lru_cache(maxsize=256)(InlineImage)
_icon = functools.lru_cache(maxsize=256)(Icon)
_row = functools.lru_cache(maxsize=256)(InlineRow)


class BaseStyle(NamedTuple):
    """The style of the text that is outside all tags."""

    font: FontFile | None
    fallbacks: tuple[FontFile, ...]
    size: float
    weight: float | None
    italic: bool
    blocky: bool


def spans_of(rich: RichText, base: BaseStyle, node: Node) -> list[Span]:
    """Raise `MarkupError` for a tag that names a file, an action or a key which is not there."""
    spans: list[Span] = []
    for end, look, place in rich.parts:
        is_empty = end == (spans[-1].end if spans else 0)
        if is_empty and look.font is None:  # a bad font is reported at its own tag
            continue
        try:
            span = _span(end, look, base, node)
        except (AssetError, LookupError, TypeError, ValueError) as error:
            raise MarkupError(rich.markup, place, str(error)) from None
        if not is_empty:
            if spans and spans[-1][1:] == span[1:]:
                spans.pop()
            spans.append(span)
    return spans


def shows_controls(rich: RichText) -> bool:
    return any(look.inline is not None and not isinstance(look.inline, Picture) for _, look, _ in rich.parts)


def _span(end: int, look: Look, base: BaseStyle, node: Node) -> Span:
    font, size = base.font if look.font is None else FontFile(look.font), look.size or base.size
    weight = max(BOLD, base.weight or 0) if look.bold else base.weight
    fonts = font_stack(font, base.fallbacks, weight, base.italic or look.italic)
    if isinstance(look.inline, Picture):
        fonts = (_picture(loaded(image_source(look.inline.path)), look.inline, size, fonts[0]), *fonts)
    elif look.inline is not None:
        icons, style = node.game.services[ControlIcons].icons(look.inline), base._replace(font=font, size=size)
        fonts = (_row(tuple(_control(icon, style, fonts[0]) for icon in icons), fonts[0]), *fonts)
    wave, shake = _sway(look.wave, _WAVE_EMS * size), _sway(look.shake, _SHAKE_EMS * size)
    return Span(end, fonts, size, Ink(look.color, look.underline, look.strikethrough, wave, shake, look.link))


def _sway(effect: Effect | None, usual: float) -> Sway | None:
    return effect and Sway(usual if effect.amplitude is None else effect.amplitude, effect.frequency)


def _picture(image: Image, picture: Picture, size: float, beside: Typeface) -> Inline:
    """With one side given, the other keeps the proportions."""
    region = left, top, across, down = picture.region or (0, 0, image.width, image.height)
    if not (across and down) or left + across > image.width or top + down > image.height:
        raise ValueError(f"the region {region} is not within {image.name}, which is {image.width} by {image.height}")
    height = picture.height or (picture.width * down / across if picture.width else down / image.density)
    return _inline_image(image, region, (picture.width or height * across / down) / size, height / size, beside)


def _control(icon: Image | Cap, style: BaseStyle, beside: Typeface) -> Inline:
    """Pixel art keeps its own size and its own font. Other icons are fitted to the text, and lettered in bold."""
    if isinstance(icon, Image):
        height = None if style.blocky else ICON_HEIGHT * style.size
        return _picture(icon, Picture("", None, height, None), style.size, beside)
    font, weight = (style.font, style.weight) if style.blocky else (None, BOLD)
    return _icon(icon, font_stack(font, style.fallbacks, weight), beside, style.blocky)
