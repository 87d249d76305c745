"""Checks of the words that choose how something is drawn."""

import operator
from collections.abc import Iterable
from typing import Literal, cast

from nodes.core.checks import one_of
from render import BLENDS, FILTERS, Effect, Filter

Blend = Literal["normal", "add", "multiply", "screen", "erase"]


def checked_filter(filter: Filter, *, mipmaps: bool = True) -> Filter:
    if filter not in FILTERS or (filter == "mipmap" and not mipmaps):
        choices = '"linear", "nearest" or "mipmap"' if mipmaps else '"linear" or "nearest"'
        raise ValueError(f"filter must be {choices}, not {filter!r}")
    return filter


def checked_blend(blend: Blend | None, name: str) -> Blend | None:
    return None if blend is None else cast(Blend, one_of(list(BLENDS))(blend, name))


def checked_grid(frames: int | tuple[int, int]) -> tuple[int, int]:
    """The columns and rows of a sheet."""
    columns, rows = map(operator.index, frames if isinstance(frames, Iterable) else (frames, 1))
    if min(columns, rows) < 1:
        raise ValueError(f"a sheet has at least one column and one row, not {frames}")
    return columns, rows


def checked_effects(effects: Iterable[Effect]) -> list[Effect]:
    if not isinstance(effects, Iterable):
        raise TypeError(f"effects is a list, such as [Bloom()], not {effects!r}")
    listed = list(effects)
    for effect in listed:
        if isinstance(effect, type) or not hasattr(effect, "apply"):
            raise TypeError(f"an effect is a Bloom(), a Blur(), a Vignette() or a Material(...), not {effect!r}")
    return listed
