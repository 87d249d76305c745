"""Languages' tags, such as `pt_BR`."""

import functools
import re
from collections.abc import Sequence

PSEUDO = "pseudo"

_TAG = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?", re.IGNORECASE | re.ASCII)


def tag_in(text: str) -> str | None:
    """The usual spelling of a tag, as in `zh_Hant_TW` for `zh-hant-tw`, or None if the text is no tag."""
    if (match := _TAG.fullmatch(text)) is None:
        return None
    language, script, region = match.groups("")
    return "_".join(filter(None, (language.lower(), script.title(), region.upper())))


def checked_tag(text: str, name: str) -> str:
    if (tag := tag_in(text) if isinstance(text, str) else None) is None:
        raise ValueError(f'{name} must be a tag such as "ja", "pt_BR" or "zh_Hant", not {text!r}')
    return tag


def checked_language(text: str, name: str) -> str:
    """A tag, or the pseudo-language."""
    return PSEUDO if text == PSEUDO else checked_tag(text, name)


def lineage(tag: str) -> list[str]:
    """`pt_BR` and then `pt`."""
    parts = tag.split("_")
    return ["_".join(parts[:length]) for length in range(len(parts), 0, -1)]


def base_of(tag: str) -> str:
    return tag.partition("_")[0]


@functools.cache
def english_names() -> dict[str, str]:
    """The name of each language that Unicode's CLDR knows, by its tag."""
    from babel import Locale

    return dict(Locale("en").languages)


def known_tag_in(text: str) -> str | None:
    """As `tag_in`, but None for a word such as "max" that only looks like a tag."""
    tag = tag_in(text)
    return tag if tag is not None and base_of(tag) in english_names() else None


def closest(wanted: str, offered: Sequence[str]) -> str | None:
    """The variety that suits best: `zh_Hant` before `zh` for `zh_TW`, and `pt` before `pt_BR` for `pt_PT`."""
    kin = [tag for tag in offered if base_of(tag) == base_of(wanted)]
    if len(kin) < 2:
        return next(iter(kin), None)
    script, above = _script_of(wanted), lineage(wanted)
    return max(kin, key=lambda tag: (_script_of(tag) == script, tag[-3:] == wanted[-3:], tag in above))


def _script_of(tag: str) -> str | None:
    from babel.core import get_global

    likely = get_global("likely_subtags")
    parts = (part for each in (tag, likely.get(tag, ""), likely.get(base_of(tag), "")) for part in each.split("_"))
    return next((part for part in parts if len(part) == 4), None)


def language_name(language: str) -> str:
    """What a language calls itself, for a menu: "Deutsch" for "de". A language that CLDR lacks gives its tag."""
    from babel import Locale, UnknownLocaleError

    tag = checked_language(language, "language")
    try:
        name = Locale.parse(tag).display_name or tag
    except (UnknownLocaleError, ValueError):
        return tag
    return name[:1].title() + name[1:]
