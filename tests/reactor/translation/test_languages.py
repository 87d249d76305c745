"""Choosing a language, and texts in it."""

import pytest
import trio

from nodes import Game, Markup
from reactor import ReactorError, language_name, tr
from reactor.translation.system import system_language
from tests.kit import linux_only, python
from tests.reactor.translation.kit import TABLE, run, shown

VARIETIES = {"texts.csv": "key,pt,pt-br,zh,zh_Hant,fr_CA\nBus,Autocarro,Ônibus,,,\nYes,Sim,,,,\nNo,,,,,\n"}


def test_a_text_falls_back_from_a_region_to_its_language_and_then_to_the_source(tmp_path):
    assert shown(tmp_path, VARIETIES, "pt_BR", tr("Bus"), tr("Yes"), tr("No")) == ["Ônibus", "Sim", "No"]


@pytest.mark.parametrize(
    ("system", "chosen"),
    [
        *[(None, "en"), ("ko", "en"), ("en-GB", "en"), ("pt-BR", "pt_BR"), ("pt_PT", "pt"), ("pt", "pt")],
        *[("fr_FR", "fr_CA"), ("zh_TW", "zh_Hant"), ("zh-Hans-CN", "zh")],
    ],
)
def test_a_game_starts_in_the_closest_language_to_the_systems(tmp_path, system, chosen):
    assert run(lambda game: game.language, tmp_path, VARIETIES, locale=system) == chosen


def test_the_language_can_be_changed_and_none_is_the_systems(tmp_path):
    def body(game):
        heard = []
        game.language_changed.connect(heard.append)
        for language in ("ru", "ru_RU", None):
            game.language = language
        with pytest.raises(ValueError, match=r'no language "de".*use en, ja, ru'):
            game.language = "de"
        return heard, game.language, game.system_language, list(map(language_name, game.languages))

    expected = ["ru", "ja"], "ja", "ja_JP", ["English", "日本語", "Русский"]
    assert run(body, tmp_path, {"texts.csv": TABLE}, locale="ja-JP") == expected


@linux_only("other systems do not keep it in the environment")
@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "pt_BR.UTF-8"}, "pt_BR"),
        ({"LANG": "de_DE@euro", "LANGUAGE": "ja:en"}, "ja"),
        ({"LANG": "C.UTF-8"}, None),
    ],
)
def test_the_desktops_language_is_read_and_a_headless_run_ignores_it(tmp_path, monkeypatch, variables, language):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert system_language() == language
    assert run(lambda game: game.language, tmp_path, VARIETIES) == "en"


def test_a_replay_has_the_system_language_of_its_recording(tmp_path):
    (tmp_path / "texts.csv").write_text(TABLE, "utf-8")

    async def main(game):
        await trio.sleep(len(text := str(tr("Open"))))
        return text

    game, recording = Game(main, folder=tmp_path, translations="texts.csv"), tmp_path / "run.jsonl"
    recorded = game.simulate(record=recording, locale="ja_JP")
    assert (recorded.value, game.simulate(replay=recording)) == ("開く", recorded)
    with pytest.raises(ReactorError, match="leave out --locale"):
        game.simulate(replay=recording, locale="ru")


def test_outside_a_game_a_text_is_its_source():
    coins = tr("One coin for {name}", plural="{count:,} coins for {name}", name=tr("you"))
    assert [f"{coins.format(count=count)}" for count in (1, 1200)] == ["One coin for you", "1,200 coins for you"]
    assert tr("Open") == tr("Open") != tr("Open", context="door")
    assert {tr("Open"): 1}[tr("Open")] == 1


def test_a_mistake_in_a_call_of_tr_is_named():
    with pytest.raises(ValueError, match=r"\{hero.name\}: use a plain name"):
        tr("Hi {hero.name}")
    with pytest.raises(ValueError, match="the same placeholders"):
        tr("A {thing}", plural="{count} things")
    with pytest.raises(ValueError, match=r"needs a value for \{name\}"):
        str(tr("Hi {name}"))
    with pytest.raises(TypeError, match="needs a whole count"):
        str(tr("A coin", plural="Coins", count=1.5))


def test_values_stay_text_in_markup_and_in_braces(tmp_path):
    files = {"texts.csv": "key,de\n[b]Hi {name}[/b],[i]Hallo {name}[/i]\n[you],[du]\n"}
    texts = [tr(Markup("[b]Hi {name}[/b]"), name=name) for name in ("[b]{name}", tr("[you]"))]
    assert shown(tmp_path, files, "de", *texts) == ["[i]Hallo [lb]b[rb]{name}[/i]", "[i]Hallo [lb]du[rb][/i]"]


def test_the_pseudo_language_lengthens_a_text_and_leaves_its_placeholders_and_tags_whole(tmp_path):
    text = tr("[color=#ff0000]Open[/color][img]a.png[/img] {{a}} {name} {price:.1f}", name="Ada", price=2)
    assert shown(tmp_path, VARIETIES, "pseudo", text) == [
        "«[color=#ff0000]Öpéñññ[/color][img]a.png[/img] {åå} Ada 2.0»"
    ]


def test_a_game_with_no_translations_does_not_import_babel():
    code = (
        "import sys; from nodes import *; from reactor import tr\n"
        "async def main(game): Label(tr('Hi')).extent\n"
        "Game(main).simulate(); print('babel' in sys.modules)"
    )
    assert python("-c", code).stdout == "False\n"
