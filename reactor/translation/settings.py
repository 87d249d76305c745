"""What a game declares about its languages."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from reactor.assets import AssetPath
from reactor.translation.catalog import MarkupCheck
from reactor.translation.tags import checked_tag


@dataclass(frozen=True)
class LanguageSettings:
    translations: tuple[AssetPath, ...] = ()
    source: str = "en"
    fonts: Mapping[str, tuple[Any, ...]] = field(default_factory=dict, compare=False)
    """In whatever form the engine's texts take them."""
    markup_problem: MarkupCheck | None = None


def checked_languages(
    translations: AssetPath | Iterable[AssetPath],
    source: str,
    fonts: Mapping[str, tuple[Any, ...]],
    markup_problem: MarkupCheck,
) -> LanguageSettings:
    is_several = isinstance(translations, Iterable) and not isinstance(translations, str | Mapping)
    paths: tuple[Any, ...] = tuple(translations) if is_several else (translations,)  # type: ignore[arg-type]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise TypeError(f"translations takes a path or a list of paths, not {translations!r}")
    by_tag = {checked_tag(tag, "a key of language_fonts"): each for tag, each in fonts.items()}
    return LanguageSettings(paths, checked_tag(source, "source_language"), by_tag, markup_problem)
