"""`python -m reactor translate`."""

import csv
import io
import sys

import pytest

from reactor import main, tr
from tests.reactor.translation.kit import RUSSIAN, TABLE, shown

GAME = """
from nodes import Game, Markup, Scene
from reactor import tr as _

# Translators: said by the guard
HELLO = _("Hello, {name}!")
COINS = _("One coin", plural="{count} coins")
SIGN = _(Markup("[b]-5 HP[/b]")), _("-5 HP")
COMPUTED = _(f"Level {len(SIGN)}")
DOOR = "door.toml"
game = Game(Scene, translations="locale")
"""
DOOR = '["."]\ntype = "Label"\ntext = { type = "tr", text = "Open", context = "door" }\n'


@pytest.fixture
def translate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "door.toml").write_text(DOOR, "utf-8")

    def translate(*arguments, game=GAME, status=0):
        (tmp_path / "worded.py").write_text(game, "utf-8")
        assert main(["translate", "worded.py", *arguments]) == status
        sys.modules.pop("worded")
        return capsys.readouterr().err

    return translate


def put(folder, name, content):
    (folder / "locale").mkdir(exist_ok=True)
    (path := folder / "locale" / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_a_new_po_file_has_the_texts_of_code_and_scene_files(tmp_path, translate):
    said = translate("locale/pl.po", "all.pot")
    text = (tmp_path / "locale/pl.po").read_text("utf-8")
    assert "nplurals=3" in text
    assert '#: door.toml\nmsgctxt "door"\nmsgid "Open"\nmsgstr ""\n' in text
    assert '#. said by the guard\n#: worded.py:6\n#, python-brace-format\nmsgid "Hello, {name}!"' in text
    assert 'msgid_plural "{count} coins"\nmsgstr[0] ""\nmsgstr[1] ""\nmsgstr[2] ""\n' in text
    assert 'msgid "[b]-5 HP[/b]"' in (tmp_path / "all.pot").read_text("utf-8")
    assert "line 9: this call of tr is left out" in said
    assert "pl: 0 translated, 5 to go" in said
    assert "wrote" not in translate()


def test_updating_a_po_file_loses_no_translation_as_texts_go_change_and_come_back(tmp_path, translate):
    path = put(tmp_path, "ru.po", RUSSIAN)
    assert "ru: 3 translated, 2 to go" in translate()
    translate(game=GAME.replace("Hello,", "Hi,").replace(', plural="{count} coins"', ""))
    text = path.read_text("utf-8")
    for kept in ('#~ msgstr "Привет, {name}!"', "{count} монеты", "Уйти", "Старое", "X-Generator", "# A note from"):
        assert kept in text
    translate(game=GAME + '_("Old")')
    texts = tr("Hello, {name}!", name="Ada"), tr("Old"), tr("Open"), tr("Quit")
    assert shown(tmp_path, {}, "ru", *texts) == ["Привет, Ada!", "Старое", "Открыть", "Quit"]


def test_a_new_table_opens_in_a_spreadsheet_and_has_a_row_for_each_plural_form(tmp_path, translate):
    translate("locale/texts.csv", "--add", "ja", "--add", "pl")
    assert (tmp_path / "locale/texts.csv").read_bytes().decode().split("\r\n") == [
        "\ufeffkey,context,plural,notes,ja,pl",
        "Open,door,,,,",
        '"Hello, {name}!",,,said by the guard,,',
        *(f"One coin,,{form},Plural: {{count}} coins,," for form in ("one", "few", "many", "other")),
        "[b]-5 HP[/b],,,,,",
        " -5 HP,,,,,",
        "",
    ]
    assert "wrote" not in translate()


def test_updating_a_table_keeps_its_cells_and_its_form(tmp_path, translate):
    output, rows = io.StringIO(), [["My game"], *csv.reader(io.StringIO(TABLE))]
    csv.writer(output, delimiter=";").writerows(rows)
    path = put(tmp_path, "texts.csv", output.getvalue().encode("utf-16"))
    translate("--add", "de")
    new = list(csv.reader(io.StringIO(path.read_text("utf-16")), delimiter=";"))
    assert [row[:6] for row in new[: len(rows)]] == rows
    assert (new[1][6], [row[0] for row in new[len(rows) :]]) == ("de", ["[b]-5 HP[/b]", " -5 HP"])


def test_a_text_goes_into_only_one_of_a_languages_files(tmp_path, translate):
    first, second = put(tmp_path, "a.csv", "key,de\n"), put(tmp_path, "b.csv", "key,de\n-5 HP,-5 LP\n")
    translate()
    assert ("Hello" in first.read_text("utf-8"), "Hello" in second.read_text("utf-8")) == (True, False)
    assert " -5 HP" not in first.read_text("utf-8")


def test_nothing_is_written_if_a_file_cannot_be_read(tmp_path, translate):
    good, _ = put(tmp_path, "de.po", ""), put(tmp_path, "ru.po", RUSSIAN + 'msgid "torn')
    assert 'ru.po", line 34' in translate(status=1)
    assert good.read_text("utf-8") == ""


def test_a_key_that_has_been_retyped_is_pointed_out(tmp_path, translate):
    put(tmp_path, "texts.csv", "key,de\nhello {name},Hallo {name}\n")
    assert 'line 2: the game has no text "hello {name}", but one like it, "Hello, {name}!"' in translate()


def test_a_new_file_that_the_game_does_not_name_is_pointed_out(translate):
    said = translate("locale/de.po", "fr.po")
    assert 'fr.po" yet' in said
    assert 'de.po" yet' not in said
