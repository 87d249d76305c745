"""Labels and widgets follow the game's language."""

import shutil

import numpy as np
import pytest
import trio

from nodes import Game, Label, Markup, Node, Scene, load_scene, save_scene
from nodes.ui import Button, Canvas, Column, ListView, TextField, Toggle, ask, bots
from reactor import AssetError, TranslationError, tr
from tests.kit import ROOT, write_game
from tests.reactor.reload.kit import edit, watched

TABLE = """key,de,he
Go,Los geht es,שלום
[b]Hi {name}[/b],[i]Hallo {name}[/i],
Plain,[b]Schlicht,
"""
AT_MODULE_LEVEL = tr("Go")


def play(folder, body, **keywords):
    (folder / "texts.csv").write_text(TABLE, "utf-8")
    shutil.copy(ROOT / "tests/fonts/Hebrew.ttf", folder)

    async def main(game):
        game.spawn(game.play, scene := Scene())
        await trio.sleep(0.1)
        await body(game, scene)
        return "finished"

    assert Game(main, size=(240, 240), folder=folder, translations="texts.csv", **keywords).simulate().value


class Sign(Node):
    def __init__(self, text, **options):
        super().__init__(**options)
        self.words = text

    def on_paint(self, canvas):
        canvas.text(self.words, (0, 0))


def test_a_change_of_language_gives_the_picture_that_the_translated_texts_would(tmp_path):
    def screen(text):
        root = Node()
        rows = Button(text), Toggle(text), text, TextField(placeholder=text), ListView([text], size=(200, 60))
        root.add(Canvas(Column(*rows)))
        root.add(Label(text))
        root.add(Sign(text, position=(120, 0)))
        return root

    async def body(game, scene):
        pictures = []
        for text, language in [("Los geht es", "en"), (AT_MODULE_LEVEL, "de")]:
            root = scene.add(screen(text))
            await game.tick
            before = game.screenshot()
            game.language = language
            await game.tick
            pictures.append(game.screenshot())
            root.destroy()
        assert np.array_equal(*pictures)
        assert not np.array_equal(before, pictures[1])

    play(tmp_path, body)


def test_a_label_follows_the_language_while_paused_disabled_or_out_of_the_scene_until_it_gets_a_string(tmp_path):
    early = Label(tr("Go"))

    async def body(game, scene):
        paused, disabled, away, replaced = (scene.add(Label(tr("Go"))) for _ in range(4))
        paused.pause()
        disabled.enabled, replaced.text = False, "Go"
        away.reparent(None)
        game.language = "de"
        labels = paused, disabled, scene.add(away), scene.add(early), replaced
        assert [label.text for label in labels] == ["Los geht es"] * 4 + ["Go"]

    play(tmp_path, body)


def test_values_stay_text_however_markup_is_asked_for(tmp_path):
    async def body(game, scene):
        text = tr("[b]Hi {name}[/b]", name="[u]")
        labels = [Label(text, markup=True), Label(tr(Markup(text.text), name="[u]")), Label(text), Label(text)]
        labels[2].markup = True
        for label in labels:
            scene.add(label)
        game.language = "de"
        assert [label.plain_text for label in labels] == ["Hallo [u]"] * 3 + ["[i]Hallo [u][/i]"]
        with pytest.raises(TranslationError, match=r'texts.csv", line 4: .*never closed'):
            Label(tr("Plain"), markup=True)

    play(tmp_path, body)


def test_a_language_brings_its_fonts_and_its_name_shows_in_the_others(tmp_path):
    async def body(game, scene):
        expected = Label("שלום", font="Hebrew.ttf").layout.style.fonts[0]
        label, name = scene.add(Label(tr("Go"))), scene.add(Label("שלום"))
        assert label.layout.style.fonts[0] is not expected
        assert name.extent.x == Label("שלום", font="Hebrew.ttf").extent.x
        game.language = "he"
        assert (label.layout.style.fonts[0], label.layout.style.language) == (expected, "he")

    play(tmp_path, body, language_fonts={"he": "Hebrew.ttf"})
    with pytest.raises(AssetError, match=r'no font "Hebew\.ttf"'):
        play(tmp_path, body, language_fonts={"he": "Hebew.ttf"})


def test_a_scene_file_keeps_a_text_untranslated(tmp_path):
    async def body(game, scene):
        root = Node()
        root.add(Label(tr("[b]Hi {name}[/b]", name="Ada"), markup=True))
        root.add(Button(tr("Go")))
        root.add(Column(tr("Go")))
        game.language = "de"
        save_scene(scene.add(root), "menu.toml")
        assert 'text = { type = "tr", text = "Go"' in (tmp_path / "menu.toml").read_text("utf-8")
        label, button, column = scene.add(load_scene("menu.toml")).children
        assert (label.plain_text, button.text) == ("Hallo Ada", "Los geht es")
        game.language = "en"
        assert (label.plain_text, button.text) == ("Hi Ada", "Go")
        assert [text.text for text in column.children] == ["Go"]

    play(tmp_path, body)


def test_a_question_returns_the_choice_whatever_the_language_has_become(tmp_path):
    async def body(game, scene):
        answers = []

        async def asking():
            answers.append(await ask(tr("Ready?"), "Wait", tr("Go")))

        scene.spawn(asking)
        await trio.sleep(0.5)
        game.language = "de"
        assert bots.find(tr("Go")).text == "Los geht es"
        await bots.click(tr("Go"))
        await trio.sleep(0.5)
        assert answers == [tr("Go")]

    play(tmp_path, body)


def test_watch_swaps_in_a_changed_table_and_keeps_the_old_one_over_a_mistake(tmp_path):
    (table := tmp_path / "texts.csv").write_text("key,de\nGo,Los\n")
    write_game(
        tmp_path,
        """
        class Level(Scene):
            @script
            async def run(self):
                label, last = self.add(Label(tr("Go"))), None
                async for _ in self.game.frame:
                    if label.text != last:
                        print("sees", last := label.text)

        game = Game(Level, translations="texts.csv")
        """,
    )
    with watched(tmp_path, "my_game.py", "--locale", "de") as game:
        game.until("sees Los")
        edit(table, "Los", "{Los}")
        assert "sees" not in game.until('texts.csv", line 2')
        edit(table, "{Los}", "Auf")
        assert "swapped in texts.csv" in game.until("sees Auf")


def test_a_line_that_is_being_revealed_goes_on_in_the_new_language(tmp_path):
    async def body(game, scene):
        label = scene.add(Label(tr("Go")))
        reveal, began = label.reveal(per_second=1), game.time
        await trio.sleep(1.1)
        game.language = "de"
        assert (label.text, label.shown) == ("Los geht es", 5)
        assert await reveal and game.time - began == pytest.approx(2) and label.shown == 11
        game.language = "en"
        assert label.shown == 2

    play(tmp_path, body)
