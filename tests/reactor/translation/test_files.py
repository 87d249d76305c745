"""Reading `.po` files and tables."""

import csv
import io
import re
import unicodedata

import pytest

from reactor import AssetError, TranslationError, tr
from tests.reactor.translation.kit import RUSSIAN, TABLE, run, shown

COINS = tr("One coin", plural="{count} coins")
TEXTS = [tr("Hello, {name}!", name="Ada"), tr("Open"), tr("Open", context="door"), tr("Quit")]
TEXTS += [COINS.format(count=count) for count in (1, 3, 11, 21, -2)]
IN_RUSSIAN = [
    "Привет, Ada!",
    "Открыть",
    "Открыто",
    "Quit",
    "1 монета",
    "3 монеты",
    "11 монет",
    "21 монета",
    "-2 монеты",
]


def saved(delimiter=",", change=lambda rows: rows, **options):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter, **options).writerows(change(list(csv.reader(io.StringIO(TABLE)))))
    return output.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ru.po", RUSSIAN),
        ("story.RU.po", RUSSIAN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("ru/LC_MESSAGES/game.po", RUSSIAN.replace('msgid "', 'msgid\t"').encode("utf-16")),
        ("ru.po", RUSSIAN[RUSSIAN.index('msgid "Hello') :]),
    ],
    ids=["plain", "windows", "folder", "no header"],
)
def test_a_po_file_gives_its_contexts_and_plurals_and_not_what_is_fuzzy(tmp_path, name, content):
    assert shown(tmp_path, {name: content}, "ru", *TEXTS, tr("Old")) == [*IN_RUSSIAN, "Old"]


TABLES = {
    "plain": TABLE,
    "excel": TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": TABLE.replace("\n", "\r"),
    "semicolons": "sep=;\n" + saved(";"),
    "unicode text": saved("\t").encode("utf-16"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "headings": saved(change=lambda rows: [[f" {cell.upper()} " for cell in rows[0]], *rows[1:]]),
    "title and gaps": saved(change=lambda rows: [["Source", ""], [], *rows[:3], [""] * 6, [], rows[0], *rows[3:]]),
    "sorted and turned": saved(change=lambda rows: [row[::-1] for row in (rows[0], *sorted(rows[1:]))]),
    "own column": saved(change=lambda rows: [[*rows[0], "_max", ""], *([*row, "12", ""] for row in rows[1:])]),
    "source as key": TABLE.replace("key,", "en,", 1),
}


@pytest.mark.parametrize("form", TABLES)
def test_a_table_is_read_however_a_spreadsheet_saved_it(tmp_path, form):
    texts = [*TEXTS, tr('Say "hi"\ntwice'), tr(" Open\n")]
    expected = [*IN_RUSSIAN, 'Скажи; "привет"\nдважды', " Открыть\n"]  # noqa: RUF001
    assert shown(tmp_path, {"texts.csv": TABLES[form]}, "ru", *texts) == expected
    assert shown(tmp_path, {}, "ja", COINS.format(count=1)) == ["コイン1枚"]


def test_keys_may_be_names_whose_source_texts_are_in_the_table(tmp_path):
    files = {"texts.csv": "keys,en,de\nHI,Hi {name},Hallo {name}\nBYE,Bye,\n"}
    assert shown(tmp_path, files, "de", tr("HI", name="Ada"), tr("BYE")) == ["Hallo Ada", "Bye"]
    with pytest.raises(TranslationError, match=r'line 2: the de text "Hallo" lacks \{name\}.*"Hi \{name\}"'):
        shown(tmp_path, {"texts.csv": "keys,en,de\nHI,Hi {name},Hallo\n"}, "de")


def test_a_column_that_is_no_language_is_left_out_with_a_warning(tmp_path, caplog):
    assert shown(tmp_path, {"texts.csv": "key,Speaker,de\nYes,Ada,Ja\n"}, "de", tr("Yes")) == ["Ja"]
    assert 'line 1: the column "Speaker"' in caplog.text


def test_accents_match_however_they_are_composed(tmp_path):
    files = {"texts.csv": unicodedata.normalize("NFD", "key,de\nCafé,Kaffeehaus\n")}
    assert shown(tmp_path, files, "de", tr("Café")) == ["Kaffeehaus"]


HEADER = 'msgid ""\nmsgstr "{}\\n"\n'
MISTAKES = [
    ("t.csv", "key,de\nA,B\nHi {name},Hallo {Name}\n", r"line 3: .* has \{Name\} and lacks \{name\}"),
    ("t.csv", "key,de\nHi {name},{name.__class__}\n", r"line 2: .*placeholder \{name.__class__\}"),
    ("t.csv", "key,de\nHi {name},{name[0]}\n", r"line 2: .*plain name"),
    ("t.csv", "key,de\nHi {name},{name!r}\n", r"line 2: .*plain name"),
    ("t.csv", "key,de\nHi {name},{name:{name.x}}\n", r"line 2: .*plain name"),
    ("t.csv", "key,en\nHI,{name:999999999}\n", r"line 2: .*plain name"),
    ("t.csv", "key,de\nHi {name},Hallo {name\n", r"line 2: .*lone brace"),
    ("t.csv", "key,plural,de\n{count} coin,other,Münzen\n", r"line 2: .*many numbers, so it needs \{count\}"),
    ("t.csv", "key,plural,de\nA coin,other,{count:s}\n", r"line 2: .*no format for a number"),
    ("t.csv", "key,de\n[b]Hi[/b],[b]Hallo[b]\n", r"line 2: line 1, column 9 of the markup.*never closed"),
    ("t.csv", "key,plural,de\nA,several,B\n", r'line 2: "several" is no plural form'),
    ("t.csv", 'key,de\n"A\nB",C\nD,E\n"A\nB",F\n', r"line 5: .*another translation .* line 2"),
    ("t.csv", "key,de\nYes,Ja, gern\n", r'line 2: "gern" has no heading. Put quotes'),
    ("t.csv", "key,de,fr\nYes,Ja, gern,\nNo,Nein,Non\n", r"line 2: the row has more cells"),
    ("t.csv", 'key,de\nA,B\nYes,"Ja\nNo,Nein\n', r"line 3: the row cannot be read"),
    ("t.csv", "key,de\n,Ja\n", r'line 2: "Ja" has no key'),
    ("t.csv", "key,de\n-5 HP,#NAME?\n", r"line 2: .*took it for a formula"),
    ("t.csv", "key,de\nA,B\nSize,Größe\n".encode("cp1252"), r"line 3: it is not Unicode text.*CSV UTF-8"),
    ("t.csv", "key,German\n", r'line 1: the column "German" .*did you mean "de"'),
    ("t.csv", "key,de,max\n", r'line 1: the column "max" .*start its heading with _'),
    ("t.csv", "key,de,DE\n", r'line 1: two columns are for "de"'),
    ("t.csv", "id,en,de\n", r"line 1: .*the keys, or Indonesian"),
    ("t.csv", "Yes,Ja\n", r'line 1: the table has no column "key"'),
    ("de.po", '\nmsgid "Hi {name}"\nmsgstr "Hallo"\n', r"line 2: .*lacks \{name\}"),
    ("de.po", 'msgid "Yes"\nmsgstr "Ja\n', r"line 2: .*straight quotes"),
    ("de.po", 'msgid "Yes"\nmsgstr "Ja"\nmsgid "Yes"\nmsgstr "Jo"\n', r'line 3: "Yes" is in line 1 too'),
    ("de.po", 'msgid "Yes"\n\nmsgid "No"\nmsgstr "Nein"\n', r"line 3: msgid is out of place. Put msgstr"),
    ("de.po", 'msgid "Yes"\nmsgstr "Ja"\nmsgstr "Nein"\n', r"line 3: .*out of place"),
    ("de.po", 'msgid "a"\nmsgid_plural "b"\nmsgstr[2] "c"\n', r"line 1: it has more plural forms"),
    ("de.po", HEADER.format("Language: fr"), r"line 1: .*Language: fr"),
    ("de.po", HEADER.format("Plural-Forms: nplurals=2; plural=print(n);"), r"line 1: .*Plural-Forms cannot be used"),
    ("de.po", HEADER.format("Plural-Forms: nplurals=2; plural=1/n;"), r"line 1: .*Plural-Forms cannot be used"),
    ("de.po", HEADER.format("Plural-Forms: nplurals=2; plural=n;"), r"line 1: .*Plural-Forms cannot be used"),
    ("messages.po", "", r"does not say its language"),
]


@pytest.mark.parametrize(("name", "content", "message"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_is_named_with_its_file_and_line(tmp_path, name, content, message):
    with pytest.raises(TranslationError, match=f'{re.escape(name)}",? {message}'):
        run(lambda game: None, tmp_path, {name: content}, locale="de")


def test_a_missing_folder_is_an_error_and_an_editors_lock_file_is_not(tmp_path):
    with pytest.raises(AssetError, match='no translation file or folder "locale"'):
        run(lambda game: None, tmp_path, {})
    files = {"ru.po": RUSSIAN, "._ru.po": b"\0\5\xff", "~$texts.csv": b"\xff", "LICENCE.txt": "", "all.pot": ""}
    assert run(lambda game: game.languages, tmp_path, files) == ["en", "ru"]
