"""Checks of the values that choose how something is drawn."""

import operator
from collections.abc import Callable, Iterable
from typing import Any, Literal, cast

from nodes.core.checks import Given, Kept, one_of
from nodes.core.properties import Property
from reactor import AssetError, did_you_mean
from render import BLENDS, FILTERS, Effect, Filter, Frame, Image, Sheet, grid_frames

Blend = Literal["normal", "add", "multiply", "screen", "erase"]

_repaint = operator.methodcaller("queue_repaint")
_one_of_blends = one_of(list(BLENDS))


def checked_filter(filter: Filter, *, mipmaps: bool = True) -> Filter:
    if filter not in FILTERS or (filter == "mipmap" and not mipmaps):
        choices = '"linear", "nearest" or "mipmap"' if mipmaps else '"linear" or "nearest"'
        raise ValueError(f"filter must be {choices}, not {filter!r}")
    return filter


def painted(default: Any, check: Callable[[Given, str], Kept], doc: str) -> Property[Given, Kept]:
    """A property whose change repaints its node."""
    return Property(default, check=check, changed=_repaint, doc=doc)


def filter_property(changed: Callable[[Any], object] = _repaint, *, mipmaps: bool = False) -> Property[Filter, Filter]:
    def check(filter: Filter, name: str) -> Filter:
        return checked_filter(filter, mipmaps=mipmaps)

    doc = 'How its pixels are sampled: "linear" blends them, and "nearest" keeps them square.'
    return Property("linear", check=check, changed=changed, doc=doc + ' "mipmap" shrinks them smoothly.' * mipmaps)


def checked_blend(blend: Blend | None, name: str) -> Blend | None:
    return None if blend is None else cast(Blend, _one_of_blends(blend, name))


def checked_layers(names: Iterable[str], name: str) -> tuple[str, ...]:
    """The names of visibility layers. One name may stand alone."""
    listed = tuple(names) if isinstance(names, Iterable) and not isinstance(names, str) else (names,)
    if not all(isinstance(each, str) for each in listed):
        raise TypeError(f'{name} must be names of layers, such as ("default", "minimap"), not {names!r}')
    return listed


def checked_grid(frames: int | tuple[int, int]) -> tuple[int, int]:
    """The columns and rows of a sheet."""
    columns, rows = map(operator.index, frames if isinstance(frames, Iterable) else (frames, 1))
    if min(columns, rows) < 1:
        raise ValueError(f"a sheet has at least one column and one row, not {frames}")
    return columns, rows


def frames_of(image: Image | Sheet, grid: tuple[int, int]) -> tuple[Image, tuple[Frame, ...]]:
    """A sheet's image and frames, or an image with the frames of a grid."""
    if isinstance(image, Sheet):
        return image.image, image.frames
    try:
        return image, grid_frames(image, *grid)
    except ValueError as error:
        raise AssetError(f"{error}. Check `frames`, or the image's size.") from None


def frame_named(image: Image | Sheet | None, name: str) -> int:
    if not isinstance(image, Sheet) or not image.names:
        raise LookupError(f'no frame "{name}": frames have names in a TexturePacker atlas, and otherwise only numbers')
    if name not in image.numbers:
        raise LookupError(f'no frame "{name}" in the sheet of {image.image.name}{did_you_mean(name, image.numbers)}')
    return image.numbers[name]


def checked_effects(effects: Iterable[Effect]) -> list[Effect]:
    if not isinstance(effects, Iterable):
        raise TypeError(f"effects is a list, such as [Bloom()], not {effects!r}")
    listed = list(effects)
    for effect in listed:
        if isinstance(effect, type) or not hasattr(effect, "apply"):
            raise TypeError(f"an effect is a Bloom(), a Blur(), a Vignette() or a Material(...), not {effect!r}")
    return listed
