"""Tables of translations as spreadsheets save them, with a row for each text and a column for each language."""

import csv
import io
import itertools
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from babel import Locale, UnknownLocaleError

from reactor.errors import did_you_mean
from reactor.translation.catalog import ANY_NUMBER, BLANKS, Key, Place, Translation, key_of
from reactor.translation.files import TranslationFile
from reactor.translation.placeholders import quoted
from reactor.translation.tags import english_names, known_tag_in, lineage, tag_in

log = logging.getLogger("reactor")

KEY, CONTEXT, PLURAL, NOTES = "key", "context", "plural", "notes"
FORMS = ("zero", "one", "two", "few", "many", ANY_NUMBER)
MOST_TITLE_ROWS = 20

_ROLES = {
    **dict.fromkeys(("key", "keys", "source", "msgid"), KEY),
    **dict.fromkeys(("context", "msgctxt"), CONTEXT),
    **dict.fromkeys(("notes", "note", "comment", "comments", "remarks", "description"), NOTES),
    "plural": PLURAL,
}
_SPREADSHEET_ERROR = re.compile(r"#(NAME\?|(REF|VALUE|ERROR|NUM|DIV/0)!|N/A)|Err:5\d\d")


class Row(NamedTuple):
    line: int
    cells: list[str]


def plural_rule(language: str) -> Callable[[int], str]:
    """CLDR's, or that of English for a language that CLDR has no rule for."""
    for tag in lineage(language):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(tag).plural_form
    return Locale("en").plural_form


class Table:
    """`rows` has every row of the file, and `columns` the index of each role and of each language."""

    def __init__(self, file: TranslationFile, source_language: str) -> None:
        self.file, self._source_language = file, source_language
        self.delimiter, self.header_index = self._find_header()
        self.rows = list(self._read(self.delimiter, strict=True))
        self.header = self.rows[self.header_index]
        self.columns = self._name_columns()
        self.languages = [name for name in self.columns if name not in _ROLES.values()]
        self.columns.setdefault(KEY, self.columns.get(source_language, 0))
        self.body = [row for row in self.rows[self.header_index + 1 :] if self._has_content(row)]
        self._check_widths()

    def cell(self, row: Row, column: str) -> str:
        index = self.columns.get(column, len(row.cells))
        text = row.cells[index].strip(BLANKS) if index < len(row.cells) else ""
        if column != NOTES and _SPREADSHEET_ERROR.fullmatch(text):
            raise self._place(row).error(
                f"the {column} cell is {text}, since a spreadsheet took it for a formula. Type it again after a space."
            )
        return text

    def key(self, row: Row) -> Key:
        return key_of(self.cell(row, KEY), self.cell(row, CONTEXT))

    def form(self, row: Row) -> str:
        """The row's plural form, or "" if its text has no plural."""
        if (form := self.cell(row, PLURAL).lower()) not in ("", *FORMS):
            raise self._place(row).error(f"{quoted(form)} is no plural form. Write one of {', '.join(FORMS)}.")
        return form

    def translations(self, language: str) -> Iterator[Translation]:
        if self.columns[language] == self.columns[KEY]:
            return
        rule = plural_rule(language)
        for row in self.body:
            if text := self.cell(row, language):
                if not (key := self.key(row)).text:
                    raise self._place(row).error(f"{quoted(text)} has no key. Each row needs one, also for a plural.")
                form = self.form(row)
                yield Translation(key, form or ANY_NUMBER, text, self._place(row), rule if form else None)

    def _place(self, row: Row) -> Place:
        return Place(self.file.path, row.line)

    def _read(self, delimiter: str, strict: bool) -> Iterator[Row]:
        reader = csv.reader(io.StringIO(self.file.text), delimiter=delimiter, skipinitialspace=True, strict=strict)
        line = 1
        try:
            for cells in reader:
                yield Row(line, cells)
                line = reader.line_num + 1
        except csv.Error as error:
            if strict:
                raise Place(self.file.path, line).error(
                    f'the row cannot be read ({error}). Close each cell that starts with a quote, and write "" for a '
                    "quote within it."
                ) from None

    def _find_header(self) -> tuple[str, int]:
        """The delimiter and the row that give the most headings, among those that name a column of keys."""
        candidates = []
        for delimiter in ",;\t|":
            for index, row in enumerate(itertools.islice(self._read(delimiter, strict=False), MOST_TITLE_ROWS + 1)):
                names = [_ROLES.get(cell.lower()) or tag_in(cell) for cell in _trimmed(row)]
                if KEY in names or self._source_language in names:
                    candidates.append((-len(set(names) - {None}), index, delimiter))
        if not candidates:
            raise Place(self.file.path, 1).error(
                f'the table has no column "key". Start it with a row such as key,{self._source_language},ja.'
            )
        _, index, delimiter = min(candidates, key=lambda each: (each[0] > -2, each[1], each[0]))
        return delimiter, index

    def _name_columns(self) -> dict[str, int]:
        columns: dict[str, int] = {}
        for index, heading in enumerate(_trimmed(self.header)):
            if not heading or heading.startswith("_"):
                continue
            if (name := _ROLES.get(heading.lower()) or known_tag_in(heading)) is None:
                self._refuse_or_pass_over(heading)
            elif columns.setdefault(name, index) != index and name != NOTES:
                raise self._place(self.header).error(f'two columns are for "{name}". Start one\'s heading with _.')
        if KEY not in columns and columns.get("id") == 0:
            raise self._place(self.header).error(
                'the column "id" could be the keys, or Indonesian. Call it "key", or put it after the source\'s.'
            )
        return columns

    def _refuse_or_pass_over(self, heading: str) -> None:
        """A heading that seems to be meant for the engine is an error."""
        tags = {name.lower(): tag for tag, name in english_names().items()}
        hint = f' (did you mean "{tags[heading.lower()]}"?)' if heading.lower() in tags else ""
        hint = hint or did_you_mean(heading, (KEY, CONTEXT, PLURAL))
        error = self._place(self.header).error(
            f"the column {quoted(heading)} is no language's tag{hint}, so it cannot be used. "
            "Give it a tag such as ja or pt_BR, or start its heading with _ if it is your own."
        )
        if hint or tag_in(heading):
            raise error
        log.warning("%s", error)

    def _has_content(self, row: Row) -> bool:
        """Tables that were pasted together repeat their header."""
        cells = _trimmed(row)
        return any(cells) and cells != _trimmed(self.header)

    def _check_widths(self) -> None:
        """A row that is wider than the header has a delimiter in a text, unless every row ends in a spare one."""
        headings = _trimmed(self.header)
        is_even = len({len(row.cells) for row in self.body}) == 1 and len(self.body) > 1
        for row in self.body:
            pairs = itertools.zip_longest(headings, _trimmed(row), fillvalue="")
            stray = next((cell for heading, cell in pairs if cell and not heading), None)
            if stray is not None or (len(row.cells) > len(headings) and not is_even):
                fault = "the row has more cells than the header" if stray is None else f"{quoted(stray)} has no heading"
                raise self._place(row).error(
                    f"{fault}. Put quotes round a text that has {self.delimiter!r} in it, or give the column a heading."
                )


def _trimmed(row: Row) -> list[str]:
    return [cell.strip(BLANKS + "\ufeff") for cell in row.cells]
