"""What a game declares about its languages."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from reactor.assets import AssetPath
from reactor.translation.tags import checked_tag

AssetPaths = AssetPath | Iterable[AssetPath]


@dataclass(frozen=True)
class LanguageSettings:
    translations: tuple[AssetPath, ...] = ()
    source: str = "en"
    fonts: Mapping[str, tuple[AssetPath, ...]] = field(default_factory=dict)


def checked_languages(translations: AssetPaths, source: str, fonts: Mapping[str, AssetPaths]) -> LanguageSettings:
    by_tag = {
        checked_tag(tag, "a key of language_fonts"): _paths(each, "language_fonts") for tag, each in fonts.items()
    }
    return LanguageSettings(_paths(translations, "translations"), checked_tag(source, "source_language"), by_tag)


def _paths(given: AssetPaths, name: str) -> tuple[AssetPath, ...]:
    is_several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    paths = tuple(given) if is_several else (given,)  # type: ignore[arg-type]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise TypeError(f"{name} takes a path or a list of paths, not {given!r}")
    return paths  # type: ignore[return-value]
