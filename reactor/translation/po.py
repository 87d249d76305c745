"""gettext's `.po` files, which Babel parses."""

import gettext
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from babel.messages.catalog import Catalog, Message
from babel.messages.plurals import PLURALS
from babel.messages.pofile import PoFileError, PoFileParser

from reactor.errors import TranslationError
from reactor.translation.catalog import ANY_NUMBER, SAMPLE_COUNTS, Key, Place, Translation, key_of
from reactor.translation.files import TranslationFile
from reactor.translation.placeholders import quoted
from reactor.translation.tags import base_of, known_tag_in, lineage, tag_in

MOST_FORMS = 10

_LINE = re.compile(r'(#~)?\s*(msgctxt|msgid|msgid_plural|msgstr(?:\[\d\])?|)\s*("(?:[^"\\]|\\[\\"nrt])*")')
_NEXT = {
    "msgctxt": ("msgid",),
    "msgid": ("msgstr", "msgid_plural"),
    "msgid_plural": ("msgstr[]",),
    "msgstr": ("msgid", "msgctxt"),
    "msgstr[]": ("msgid", "msgctxt", "msgstr[]"),
}
_PLURAL_FORMS = re.compile(r"\s*nplurals\s*=\s*(\d{1,9})\s*;\s*plural\s*=([^;]*);?\s*")


def language_of(path: Path) -> str:
    """By the file's name, or else by its folder's, so that only the languages in use have to be parsed."""
    folder = path.parent.parent if path.parent.name == "LC_MESSAGES" else path.parent
    if (tag := known_tag_in(path.stem.rpartition(".")[2]) or known_tag_in(folder.name)) is None:
        raise TranslationError(
            f'"{path}" does not say its language: name it like ja.po, story.pt_BR.po or ja/story.po.'
        )
    return tag


def usual_plural_forms(language: str) -> str:
    count, rule = next((PLURALS[tag] for tag in lineage(language) if tag in PLURALS), (2, "(n != 1)"))
    return f"nplurals={count}; plural={rule};"


class PoFile:
    """A template, whose name ends in `.pot`, has no language."""

    def __init__(self, file: TranslationFile) -> None:
        self.file = file
        self.languages = [] if file.path.suffix.lower() == ".pot" else [language_of(file.path)]

    @cached_property
    def messages(self) -> "Messages":
        messages = Messages(self.file.path, next(iter(self.languages), None))
        parser = PoFileParser(messages, abort_invalid=True)
        try:
            parser.parse(self._tidy_lines())
        except PoFileError as error:
            reason = str(error).rpartition(" on ")[0]
            if "num_plurals" in reason:
                reason = "it has more plural forms than the header's Plural-Forms"
            raise Place(self.file.path, error.lineno + 1).error(f"{reason}. Mend the entry there.") from None
        return messages

    def translations(self, language: str) -> Iterator[Translation]:
        """Those that are neither empty nor fuzzy."""
        for key, message in self.messages.active.items():
            place, strings = Place(self.file.path, message.lineno or 1), message.string or ""
            if message.fuzzy or not any(strings):
                continue
            if isinstance(strings, str):
                yield Translation(key, ANY_NUMBER, strings, place)
                continue
            for form, text in enumerate(strings):
                if text:
                    yield Translation(key, form, text, place, self.messages.form_for, message.id[1])

    def _tidy_lines(self) -> Iterator[str]:
        """Babel would pass over a missing quote or keyword, and refuses some comments that gettext's tools write."""
        last = "msgstr"
        for number, line in enumerate(self.file.text.split("\n"), 1):
            line = line.strip()
            if match := _LINE.fullmatch(line):
                if (keyword := re.sub(r"\d", "", match[2])) and keyword not in _NEXT[last]:
                    wanted = " or ".join(_NEXT[last]).replace("[]", "[N]")
                    raise Place(self.file.path, number).error(f"{match[2]} is out of place. Put {wanted} before it.")
                last = keyword or last
                yield " ".join(filter(None, match.groups()))
            elif not line or line.startswith(("#|", "#~|")) or line == "#~":
                yield ""
            elif line.startswith("#"):
                yield f"# {line[1:]}" if line.startswith(("#-", "#~")) else line
            else:
                raise Place(self.file.path, number).error(
                    f'{quoted(line)} is not a line like msgstr "text". Put the text in straight quotes, and write \\" '
                    "for a quote and \\\\ for a backslash within it."
                )


class Messages(Catalog):
    """Takes the parser's messages. Unlike Babel's own catalogue it keeps the header whole, and notices a duplicate."""

    def __init__(self, path: Path, language: str | None) -> None:
        super().__init__()
        self.header: Message | None = None
        self.active: dict[Key, Message] = {}
        self._path, self._language = path, language
        self._take_plural_forms(usual_plural_forms(language or "en"), Place(path, 1))

    @property
    def num_plurals(self) -> int:
        return self._count

    def __setitem__(self, id: Any, message: Message) -> None:
        place = Place(self._path, message.lineno or 1)
        if id == "" and message.context is None:
            self._take_header(message, place)
            return
        first = self.active.setdefault(key := key_in(message), message)
        if first.string != message.string:
            raise place.error(f"{quoted(key.text)} is in line {first.lineno} too. Remove one, or give each a msgctxt.")

    def _take_header(self, header: Message, place: Place) -> None:
        self.header = self.header or header
        lines = (line.partition(":") for line in str(header.string).split("\n"))
        fields = {name.strip().lower(): value.strip() for name, _, value in lines}
        named = tag_in(fields.get("language", ""))
        if named and self._language and base_of(named) != base_of(self._language):
            raise place.error(f'the header says "Language: {named}", and the name says {self._language}. Change one.')
        if "INTEGER" not in fields.get("plural-forms", "INTEGER"):  # as a template has it
            self._take_plural_forms(fields["plural-forms"], place)

    def _take_plural_forms(self, value: str, place: Place) -> None:
        """`c2py` takes only arithmetic on `n`."""
        problem = f'the header\'s Plural-Forms cannot be used. Write "{usual_plural_forms(self._language or "en")}".'
        if (match := _PLURAL_FORMS.fullmatch(value)) is None or int(match[1]) > MOST_FORMS:
            raise place.error(problem)
        try:
            rule: Callable[[int], int] = gettext.c2py(match[2])
        except (ValueError, SyntaxError):
            raise place.error(problem) from None
        count = self._count = int(match[1])

        def form_for(number: int) -> int:
            try:
                if 0 <= (form := rule(number)) < count:
                    return form
            except ArithmeticError:
                pass
            raise place.error(problem)

        self.form_for = form_for
        for number in SAMPLE_COUNTS:
            form_for(number)


def key_in(message: Message) -> Key:
    return key_of(message.id if isinstance(message.id, str) else message.id[0], message.context)
