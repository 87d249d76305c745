"""Fonts as assets, and the style of a text."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Literal

from nodes.core.asset import Asset
from nodes.core.checks import between, one_of
from nodes.core.languages import present_wording
from nodes.core.markup import as_text
from nodes.core.registry import register
from reactor import AssetError, AssetPath, Translatable, current_runtime
from render.text import Align, Font, Typeface, default_font, load_bitmap_font, load_font

Anchor = Literal["top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right"]

ANCHORS = {
    f"{row}_{column}".strip("_") or "center": (x, y)
    for row, y in (("top", 0.0), ("", 0.5), ("bottom", 1.0))
    for column, x in (("left", 0.0), ("", 0.5), ("right", 1.0))
}
LONGEST_TEXT = 100_000
BOLD = 700
_LEAST_BOLD = 600
_COLLECTION_MEMBER = re.compile(r"(.*\.[ot]tc)#(\d+)", re.IGNORECASE)

checked_anchor = one_of(list(ANCHORS))
checked_font_size = between(0.001, 100_000)


@register
@dataclass(frozen=True)
class FontFamily:
    """The files of a font's faces, which serve wherever one font does. A missing face is made from the nearest."""

    regular: AssetPath
    bold: AssetPath | None = None
    italic: AssetPath | None = None
    bold_italic: AssetPath | None = None

    def __post_init__(self) -> None:
        for each in fields(self):
            path = getattr(self, each.name)
            if not isinstance(path, str | os.PathLike) and (path is not None or each.name == "regular"):
                raise TypeError(f"a family's {each.name} face is the path of a file, not {path!r}")


FontSource = AssetPath | FontFamily


class FontFile:
    """The assets of a font or a family. `name.ttc#2` is the third font of a collection."""

    def __init__(self, path: FontSource) -> None:
        if not isinstance(path, str | os.PathLike | FontFamily):
            raise TypeError(
                f"a font is the path of one file or a FontFamily, not {path!r}. Further fonts go in `fallbacks`."
            )
        self.path = path
        paths = [path.regular, path.bold, path.italic, path.bold_italic] if isinstance(path, FontFamily) else [path]
        self._faces = {(bool(at & 1), bool(at & 2)): _Face(each) for at, each in enumerate(paths) if each is not None}
        if current_runtime() is not None:
            self.load()

    def load(self) -> None:
        """Raise `AssetError` if one of its files is bad."""
        for face in self._faces.values():
            face.get()

    def get(self, weight: float | None, italic: bool) -> Typeface:
        """A real italic is preferred to a real bold, since thickening does a face less harm than slanting."""
        bold = weight is not None and weight >= _LEAST_BOLD
        choices = (bold, italic), (False, italic), (bold, False), (False, False)
        is_bold, is_italic = next(choice for choice in choices if choice in self._faces)
        face = self._faces[is_bold, is_italic].get()
        return face.styled(None if is_bold and not face.is_variable else weight, italic and not is_italic)


class _Face:
    def __init__(self, path: AssetPath) -> None:
        self._path, name = path, os.fspath(path)
        member = _COLLECTION_MEMBER.fullmatch(name)
        loader = load_bitmap_font if name.lower().endswith((".fnt", ".xml")) else load_font
        self._asset: Asset[Typeface] = Asset(member[1] if member else path, "font", loader)
        self._index = int(member[2]) if member else 0

    def get(self) -> Typeface:
        font = self._asset.get()
        try:
            return font.variant(self._index) if isinstance(font, Font) else font
        except ValueError as error:
            raise AssetError(f'cannot read the font "{self._path}": {error}') from None


def as_sources(fonts: FontSource | Iterable[FontSource]) -> tuple[FontSource, ...]:
    """Several fonts, where one may stand alone."""
    return (fonts,) if isinstance(fonts, str | os.PathLike | FontFamily) else (*fonts,)


def font_stack(
    font: FontFile | None, fallbacks: Iterable[FontFile], weight: float | None, italic: bool = False
) -> tuple[Typeface, ...]:
    """The fonts to try for each character, in turn. The default font stands in for `font`, or follows `fallbacks`."""
    wording = present_wording()
    own = [*wording.fonts, None] if font is None else [font, *wording.fonts]
    files = (*own, *fallbacks, None, *wording.other_fonts)
    faces = (default_font().styled(weight, italic) if file is None else file.get(weight, italic) for file in files)
    return tuple(dict.fromkeys(faces))


def align_at(anchor: Anchor, width: float | None) -> Align:
    """The alignment that keeps lines to the anchor's side."""
    sides: dict[float, Align] = {0: "left" if width is None else "start", 0.5: "center", 1: "right"}
    return sides[ANCHORS[anchor][0]]


def checked_text(value: object, name: str) -> str:
    if len(text := as_text(value)) > LONGEST_TEXT:
        raise ValueError(f"a label holds at most {LONGEST_TEXT:,} characters, not {len(text):,}")
    return text


def text_or_translatable(value: object, name: str) -> str | Translatable:
    return value if isinstance(value, Translatable) else checked_text(value, name)
