"""Bringing a translation file up to date with a game's texts. No translation is ever removed."""

import csv
import io
import os
import re
from collections.abc import Sequence
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import generate_po, normalize

from reactor.cli.translating.gathering import SOURCES, SourceText
from reactor.translation.catalog import ANY_NUMBER, BLANKS, SAMPLE_COUNTS, Key, key_of
from reactor.translation.po import PoFile, key_in, usual_plural_forms
from reactor.translation.table import CONTEXT, FORMS, KEY, NOTES, PLURAL, Table, plural_rule

_TAKEN_FOR_A_FORMULA = tuple("=+-@")
_UNSURE = "This translation was fuzzy."
_WIDTH = 100


def trimmed(key: Key) -> Key:
    """As a table has it."""
    return key_of(key.text.strip(BLANKS), key.context.strip(BLANKS))


def keys_in(file: PoFile | Table) -> set[Key]:
    return {file.key(row) for row in file.body} if isinstance(file, Table) else set(map(trimmed, file.messages.active))


def updated_po(file: PoFile, texts: Sequence[SourceText], root: Path) -> str:
    """A text that has left the code becomes obsolete, and comes back with its translation if the code has it again.

    An entry that did not come from the code, such as a line of a dialogue's data, stays.
    """
    old, new = file.messages, Catalog()
    new.mime_headers = [("Plural-Forms", f"nplurals={old.num_plurals}; plural=0;")]  # for the number of forms to write
    active, obsolete = dict(old.active), {key_in(message): message for message in old.obsolete.values()}
    for text in texts:
        message = active.pop(text.key, None) or obsolete.pop(text.key, None) or Message(text.key.text)
        message = _brought_up_to_date(message, text, root)
        new[message.id] = message
    for key, message in active.items():
        if not message.locations or not all(name.lower().endswith(SOURCES) for name, _ in message.locations):
            new[message.id] = message
        elif any(message.string or ""):
            obsolete[key] = message
    for message in obsolete.values():
        if message.fuzzy and _UNSURE not in message.user_comments:  # Babel writes no flags for these
            message.user_comments.append(_UNSURE)
    new.obsolete.update(obsolete)  # type: ignore[arg-type]
    return _header(file) + "".join(generate_po(new, omit_header=True, width=_WIDTH)).rstrip("\n") + "\n"


def _brought_up_to_date(old: Message, text: SourceText, root: Path) -> Message:
    forms = [old.string or ""] if isinstance(old.string, str | None) else list(old.string)
    comments, flags = [comment for comment in old.user_comments if comment != _UNSURE], set(old.flags)
    plural = old.id[1] if old.pluralizable else None
    if _UNSURE in old.user_comments or (plural != text.plural and any(forms)):
        flags.add("fuzzy")
    if text.plural is None:
        comments += [f"Earlier plural form: {form}" for form in forms[1:] if form]
    return Message(
        text.key.text if text.plural is None else (text.key.text, text.plural),
        forms[0] if text.plural is None else tuple(forms),
        [(Path(os.path.relpath(place.path, root)).as_posix(), place.line) for place in text.places],
        flags,
        text.notes,
        comments,
        context=text.key.context or None,
    )


def _header(file: PoFile) -> str:
    """The file's own, which has no date that would change at each update."""
    fields = [f"Language: {tag}\nPlural-Forms: {usual_plural_forms(tag)}\n" for tag in file.languages]
    fields.append("MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n")
    header = file.messages.header or Message("")
    comments = "".join(f"# {comment}".rstrip() + "\n" for comment in header.user_comments)
    text = re.sub(r"charset=[\w-]+", "charset=UTF-8", str(header.string or "".join(fields)))
    return f'{comments}msgid ""\nmsgstr {normalize(text, width=_WIDTH)}\n\n'


def updated_table(table: Table, texts: Sequence[SourceText], added: Sequence[str]) -> str:
    """Add columns and rows at the ends. All that the table has stays where it is."""
    rows, columns = [list(row.cells) for row in table.rows], dict(table.columns)
    header = rows[table.header_index]
    header += [""] * (max(len(row.cells) for row in (table.header, *table.body)) - len(header))
    needed = {CONTEXT: any(text.key.context for text in texts), PLURAL: any(text.plural for text in texts)}
    for name in (*filter(needed.get, needed), *added):
        if columns.setdefault(name, len(header)) == len(header):
            header.append(name)
    languages = dict.fromkeys([*table.languages, *added])
    in_use = {ANY_NUMBER, *(form for tag in languages for form in map(plural_rule(tag), SAMPLE_COUNTS))}
    present = {(table.key(row), table.form(row)) for row in table.body}
    keys = {key for key, _ in present}
    while not any(rows[-1]):
        rows.pop()
    for text in texts:
        key = trimmed(text.key)
        for form in [form for form in FORMS if form in in_use] if text.plural else [""]:
            if (key, form) in present or (not form and key in keys):
                continue
            present.add((key, form))
            note = " ".join([*text.notes, *([f"Plural: {text.plural}"] if text.plural else [])])
            cells = {KEY: key.text, CONTEXT: key.context, PLURAL: form, NOTES: note}
            by_index = {columns[name]: cell for name, cell in cells.items() if name in columns}
            rows.append([by_index.get(index, "") for index in range(len(header))])
    output = io.StringIO()
    writer = csv.writer(output, delimiter=table.delimiter, lineterminator="\n")
    for index, row in enumerate(rows):
        padding = [""] * (len(header) - len(row)) if row and index > table.header_index else []
        writer.writerow([f" {cell}" if cell.startswith(_TAKEN_FOR_A_FORMULA) else cell for cell in row] + padding)
    return output.getvalue()
