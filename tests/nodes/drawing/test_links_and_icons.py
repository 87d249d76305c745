"""Links, and the icons of controls. In the made font at a size of 8, a character takes 8 pixels each way."""

import gc
import weakref

import numpy as np
import PIL.Image
import pytest

from nodes import FontFamily, Game, Label, Markup, Scene, set_control_icons
from nodes.ui import Button, Dialog, Panel, Text, Theme, Toggle, ask, click
from reactor import script
from reactor.input.controls import CONTROLS
from tests.fonts import made
from tests.kit import in_game, play, ticks
from tests.pictures import GREEN, RED, at

LINKS = "a [url=one]bc[/url][url=two]d ee[/url]"
THEME = Theme(font="blocks.ttf", text_size=8)


@pytest.fixture(scope="module")
def assets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("links")
    made.blocks().save(folder / "blocks.ttf")
    made.blocks(advance=400, ink=200).save(folder / "narrow.ttf")
    PIL.Image.new("RGB", (4, 4), GREEN).save(folder / "green.png")
    return folder


def linked(**options):
    return Label(LINKS, markup=True, font="blocks.ttf", size=8, width=48, **options)


async def click_at(scene, point, release=None, button="mouse.left"):
    scene.input.pointer.move(point)
    scene.input.key(button).press()
    scene.input.pointer.move(release or point)
    scene.input.key(button).release()
    await ticks(scene, 1)


@in_game
async def test_a_link_is_clicked_by_a_press_and_a_release_on_it(scene):
    label, clicked = scene.add(linked()), []
    label.link_clicked.connect(clicked.append)
    for point in ((4, 4), (20, 4), (36, 4), (4, 12), (30, 12)):
        await click_at(scene, point)
    assert clicked == ["one", "two", "two"]
    await click_at(scene, (20, 4), release=(36, 4))
    await click_at(scene, (20, 4), button="mouse.right")
    label.shown = 2
    await click_at(scene, (20, 4))
    label.shown = None
    label.pause()
    await click_at(scene, (20, 4))
    label.resume()
    await ticks(scene, 1)
    assert len(clicked) == 3


@in_game
async def test_the_hover_follows_the_pointer_and_the_text_and_thickens_the_underline(scene):
    label, hovered = scene.add(linked(color=(1, 0, 0))), []
    label.link_hovered.connect(hovered.append)
    assert at(scene, 20, 7) == RED != at(scene, 20, 8)
    for point in ((4, 4), (36, 4), (60, 60), (20, 4), (21, 4)):
        scene.input.pointer.move(point)
        await ticks(scene, 1)
    assert hovered == ["two", None, "one"] and at(scene, 20, 8) == RED
    label.x = 10
    await ticks(scene, 2)
    assert hovered[3:] == [None]


def test_a_click_on_a_link_repeats_in_a_replay(assets, tmp_path):
    class Page(Scene):
        def start(self):
            self.add(linked()).link_clicked.connect(self.finish)

    async def main(game):
        async def player():
            await game.tick
            await click_at(game.scenes[0], (36, 4))

        if is_live:
            game.spawn(player)
        return await game.play(Page())

    game, is_live = Game(main, size=(64, 64), folder=assets), True
    assert game.simulate(seconds=1, record=tmp_path / "run").value == "two"
    is_live = False
    assert game.simulate(replay=tmp_path / "run").value == "two"


@pytest.mark.parametrize("in_dialog", [False, True])
def test_a_text_on_a_panel_or_in_a_dialog_has_links(assets, in_dialog):
    async def body(scene):
        text, clicked = Text(LINKS, markup=True), []
        text.link_clicked.connect(clicked.append)
        if in_dialog:
            scene.game.spawn(Dialog(text, theme=THEME).show)
        else:
            scene.add(Panel(text, theme=THEME, anchor="center"))
        await ticks(scene, 30)
        await click(text.label, offset=(20, 0))
        return clicked

    assert play(body, size=(200, 200), folder=assets) == ["one"]


@in_game
async def test_widgets_are_measured_and_cut_short_by_their_spans(scene):
    markup = "a[font_size=16][color=red]bcde[/color][/font_size]"
    whole, cut = Text(markup, markup=True, theme=THEME), Text(Markup(markup), size=(56, None), theme=THEME)
    for text in (whole, cut):
        scene.add(text)
    assert tuple(whole.size) == (72, 16)
    assert cut.label.layout.text == "abc…"
    assert [(span.end, span.size, span.ink.color) for span in cut.label.layout.spans] == [
        (1, 8, None),
        (4, 16, (1, 0, 0, 1)),
    ]
    assert {kind("[b]a[/b]", markup=True).label.plain_text for kind in (Button, Toggle)} == {"a"}


@in_game
async def test_a_theme_can_have_a_family(scene):
    family = FontFamily("blocks.ttf", bold="narrow.ttf")
    text = scene.add(Text("a[b]a[/b]", markup=True, theme=THEME.but(font=family, fallbacks=family)))
    assert text.size.x == 12


def test_a_dialog_shows_markup_and_answers_with_the_choice_as_it_was_given():
    async def body(scene):
        async def player():
            await ticks(scene, 30)
            scene.input.key("enter").tap()

        scene.game.spawn(player)
        return await ask(Markup("Sell [b]{}[/b]?").format("[x"), Markup("[i]Yes[/i]"), "[No]")

    assert play(body, size=(400, 300)) == "[i]Yes[/i]"


def looks_like(label, markup):
    scene = label.scene
    before, label.visible = scene.game.screenshot(), False
    twin = scene.add(Label(markup, markup=True))
    is_same = np.array_equal(before, scene.game.screenshot())
    twin.destroy()
    label.visible = True
    return is_same


@in_game
async def test_an_icon_follows_the_binding_and_the_device_even_while_paused(scene):
    label, keys = scene.add(Label("[action=left]", markup=True)), scene.input
    label.pause()
    assert looks_like(label, "[key=a]") and not looks_like(label, "[key=d]")
    keys.bind("left", ["pad.x", "mouse.right", "q"])
    assert looks_like(label, "[key=mouse.right]")
    keys.key("pad.b").tap()
    await ticks(scene, 1)
    assert looks_like(label, "[key=pad.x]")
    assert not looks_like(label, "[action=left device=keys]")
    keys.bind("left", "q")
    assert looks_like(label, "[key=q]")


@in_game
async def test_a_players_icon_follows_that_players_binding(scene):
    label = scene.add(Label("[action=left player=1]", markup=True))
    scene.input.player(1).bind("left", "j")
    assert looks_like(label, "[key=j]")


def test_four_actions_show_four_keys_or_one_stick():
    class Prompt(Scene):
        @script
        async def run(self):
            label = self.add(Label("[action=up,left,down,right]", markup=True))
            assert len(label.plain_text) == 1 and looks_like(label, "[key=w][key=a][key=s][key=d]")
            self.input.key("pad.a").tap()
            await ticks(self, 1)
            self.finish(looks_like(label, "[key=pad.left_stick]"))

    ways = {"up": "w", "left": "a", "down": "s", "right": "d"}
    actions = {way: [key, f"pad.left_stick_{way}"] for way, key in ways.items()}
    assert Game(Prompt, size=(128, 40), actions=actions).simulate(seconds=1).value is True


@in_game
async def test_a_widget_makes_room_for_a_wider_icon(scene):
    text = scene.add(Text("[action=left]", markup=True))
    narrow = text.size.x
    scene.input.bind("left", "backspace")
    assert text.size.x > 2 * narrow


@in_game
async def test_every_control_has_an_icon_of_its_own(scene):
    label, seen = scene.add(Label(markup=True, size=13)), {}
    for control in sorted(CONTROLS):
        label.text = f"[key={control}]"
        assert seen.setdefault(scene.game.screenshot().tobytes(), control) == control


@in_game
async def test_a_games_images_replace_the_icons(scene):
    label = scene.add(Label("[action=fire]", markup=True, size=20))
    set_control_icons({"space": "green.png"})
    assert label.extent.x == pytest.approx(22) and at(scene, 11, 14) == GREEN
    with pytest.raises(ValueError, match=r'did you mean "pad\.a"'):
        set_control_icons({"pad.aa": "green.png"})
    set_control_icons({})
    assert at(scene, 11, 14) != GREEN


@in_game
async def test_a_destroyed_label_is_not_kept_for_its_icons(scene):
    label = scene.add(Label("[action=fire]", markup=True))
    label.destroy()
    label = weakref.ref(label)
    await ticks(scene, 2)
    gc.collect()
    assert label() is None
