"""The translations into one language, whichever files they came from."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from reactor.errors import TranslationError
from reactor.translation.placeholders import COUNT, Placeholder, placeholders_in, quoted, shown, without_count

Form = int | str
"""A plural form: its number in a `.po` file, or its name in a table."""
MarkupCheck = Callable[[str, str], str | None]
"""Takes a source text and its translation, and says what is wrong with the translation's tags."""
ANY_NUMBER = "other"
"""The form that serves where a table lacks a more particular one, and the only form of a text with no plural."""
SAMPLE_COUNTS = range(200)
BLANKS = " \t\n\xa0"
"""What a table's cells lose at their ends. The wide space that indents Japanese is not among them."""


class Place(NamedTuple):
    path: Path
    line: int

    def error(self, problem: str) -> TranslationError:
        return TranslationError(f"{self}: {problem}")

    def __str__(self) -> str:
        return f'"{self.path}", line {self.line}'


class Key(NamedTuple):
    text: str
    context: str


def key_of(text: str, context: str | None) -> Key:
    return Key(unicodedata.normalize("NFC", text), unicodedata.normalize("NFC", context or ""))


@dataclass(frozen=True)
class Translation:
    """One form of one text."""

    key: Key
    form: Form
    text: str
    place: Place
    form_for: Callable[[int], Form] | None = None
    """The language's plural rule, if the text has a plural."""
    source_plural: str = ""


class Catalog:
    """Each translation is checked against its source: the `source` catalogue's text if it has one, or else the key."""

    def __init__(
        self,
        language: str,
        translations: Iterable[Translation],
        source: "Catalog | None",
        markup_problem: MarkupCheck | None,
    ) -> None:
        self.language, self._markup_problem = language, markup_problem
        self.entries: dict[Key, dict[Form, Translation]] = {}
        for each in translations:
            first = self.entries.setdefault(each.key, {}).setdefault(each.form, each)
            if first.text != each.text:
                raise each.place.error(
                    f"{quoted(each.key.text)} has another translation into {language} in {first.place}. "
                    "Remove one, or give each a context."
                )
            self._check(each, source)

    def find(self, key: Key, count: int) -> Translation | None:
        forms = self.entries.get(key, {})
        chosen = (each for each in forms.values() if each.form_for is not None and each.form_for(count) == each.form)
        return next(chosen, forms.get(ANY_NUMBER))

    def is_complete(self, key: Key) -> bool:
        """Whether the text has a translation for every count."""
        return all(self.find(key, count) for count in SAMPLE_COUNTS)

    def _check(self, translation: Translation, source: "Catalog | None") -> None:
        key, found = translation.key, _placeholders(translation.text, translation.place)
        originals = [] if source is None else [each.text for each in source.entries.get(key, {}).values()]
        originals = originals or [key.text, translation.source_plural]
        wanted = frozenset().union(*(_placeholders(text, translation.place) for text in originals))
        if self._markup_problem and (problem := self._markup_problem(originals[0], translation.text)):
            raise translation.place.error(problem)
        if source is None and not wanted:  # the key is a name, such as GREETING, and this is its source text
            return
        if translation.form_for is not None:
            _check_count(translation, found, is_shown=wanted != without_count(wanted))
            found, wanted = without_count(found), without_count(wanted)
        if found != wanted:
            faults = [f"has {shown(each)}" for each in sorted(found - wanted)]
            faults += [f"lacks {shown(each)}" for each in sorted(wanted - found)]
            raise translation.place.error(
                f"the {self.language} text {quoted(translation.text)} {' and '.join(faults)}. "
                f"Give it the same placeholders as {quoted(originals[0])}, untranslated."
            )


def _check_count(translation: Translation, found: frozenset[Placeholder], is_shown: bool) -> None:
    """A form may spell its number out only if it stands for that number, or as in French for 0 and 1."""
    assert translation.form_for is not None
    text, counts = quoted(translation.text), found - without_count(found)
    if is_shown and not counts and Counter(map(translation.form_for, SAMPLE_COUNTS))[translation.form] > 2:
        raise translation.place.error(f"{text} is the form for many numbers, so it needs {{{COUNT}}}.")
    for count in counts:
        try:
            format(1, count[1])
        except ValueError:
            raise translation.place.error(f"{text} has {shown(count)}, which is no format for a number.") from None


def _placeholders(text: str, place: Place) -> frozenset[Placeholder]:
    try:
        return placeholders_in(text)
    except ValueError as error:
        raise place.error(f"{quoted(text)} {error}.") from None
