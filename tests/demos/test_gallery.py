import functools

import numpy as np
import pytest
import soundfile
import trio
from fontTools.ttLib import TTFont

import demos.gallery
from demos.gallery.lights import Flame
from demos.gallery.pages import PAGES
from demos.gallery.text import ARABIC, GREETINGS, SPEECHES
from nodes import Particles
from nodes.ui import click, drag, find, type_in
from tests.demos import kit
from tests.kit import ROOT

game = demos.gallery.game
pytestmark = pytest.mark.game(game)


def on_page(name):
    return pytest.mark.game(options={"page": name})


async def press(play, *controls):
    for control in controls:
        play.tap(control)
        await trio.sleep(0.2)


@pytest.mark.parametrize(("back", "on"), [("q", "e"), ("pad.left_bumper", "pad.right_bumper")])
async def test_the_pages_go_round_both_ways(play, back, on):
    await play()
    for page in [*PAGES.values(), PAGES["Lights"]]:
        assert type(play.scene) is page
        await press(play, on)
    await press(play, back, back)
    assert type(play.scene) is PAGES["Widgets"]


async def test_a_click_on_a_tab_turns_to_its_page(play):
    await play()
    await click("Shaders")
    assert type(play.scene) is PAGES["Shaders"]


def test_an_unknown_page_is_refused_by_name():
    with pytest.raises(ValueError, match='lights, particles, text, shaders, widgets, not "sound"'):
        game.simulate(options={"page": "sound"}, seconds=1)


async def test_a_gamepad_moves_the_torch_leaves_a_lamp_and_brightens_the_room(play):
    await play()
    page, stick = play.scene, play.input.player(0).pad.right_stick
    stick.move((1, 0))
    await trio.sleep(2)
    stick.move((0, 0))
    await press(play, "pad.x")
    assert [tuple(node.position) for node in page.children if isinstance(node, Flame)] == [(650, 400), (734, 330)]
    corner = play.game.screenshot()[600:, :40, :3].mean()
    await press(play, *["pad.right"] * 6)
    assert play.game.screenshot()[600:, :40, :3].mean() == pytest.approx(2 * corner, rel=0.1)


@on_page("particles")
async def test_a_rocket_bursts_where_the_click_was_with_as_many_stars_as_are_set(play):
    await play()
    await press(play, *["pad.right"] * 20)
    play.click((60, 120))
    await trio.sleep(0.5)
    bursts = [node for node in play.scene.children if isinstance(node, Particles) and node.position == (60, 120)]
    assert sorted(burst.count for burst in bursts)[-2:] == [2000, 2000]


def test_the_fonts_have_every_letter_that_the_text_page_shows():
    fonts = [*(game.description.folder / "assets").glob("*.ttf"), *ROOT.glob("render/fonts/*.ttf")]
    known = set()
    for path in fonts:
        with TTFont(path) as font:
            known |= {*map(chr, font.getBestCmap())}
    assert {*"".join([ARABIC, *GREETINGS, *SPEECHES])} - known == set()


@on_page("text")
async def test_the_headline_follows_its_field_and_its_letters_turn_no_page(play):
    await play()
    page = play.scene
    await trio.sleep(0.5)
    await type_in("Headline field", "Queen")
    await press(play, "e")
    assert page.alive
    assert page.find("Label").text == "Queen"


@on_page("shaders")
async def test_six_materials_draw_one_picture_in_six_ways(play):
    await play()
    picture = play.game.screenshot()[..., :3].astype(float)
    owls = [picture[y - 90 : y + 90, x - 70 : x + 70] for y in (191, 473) for x in (130, 374, 618)]
    assert min(owl.max() for owl in owls) > 200
    assert min(abs(owl - other).mean() for index, owl in enumerate(owls) for other in owls[:index]) > 4


@on_page("widgets")
async def test_a_gamepad_alone_sends_letters_until_the_owl_is_hungry_and_feeds_it(play):
    await play()
    page = play.scene
    for _ in range(3):
        await press(play, "pad.a", "pad.a")
        await trio.sleep(1)
    await press(play, "pad.a")
    assert find("Pellet is too hungry to fly.")
    await press(play, "pad.b", "pad.left", "pad.a", "pad.down", "pad.a")
    await trio.sleep(1)
    assert (page.flown.value, page.energy.value, page.news.text) == (3, 0.5, "Pellet ate a fat moth.")


@on_page("widgets")
async def test_the_owl_eats_a_worm_that_is_dragged_to_it_and_refuses_a_pebble(play):
    await play()
    await drag("Worm", "Perch")
    await drag("Pebble", "Perch")
    assert play.scene.news.text == "Pellet ate the worm."


@pytest.mark.game(fps=5, seed=2)
async def test_the_autopilot_tours_every_page_and_starts_again(play):
    await play(autopilot=True)
    *_, widgets, _ = [await play.reach(page, within=8) for page in [*PAGES.values(), PAGES["Lights"]]]
    assert widgets.news.text.endswith("ate a fat moth.")


@pytest.mark.game(fps=5, options={"page": "widgets"})
async def test_the_autopilot_carries_on_when_a_person_opens_a_dialog_or_turns_the_page(play):
    await play(autopilot=True)
    await click("Feed")
    await trio.sleep(2)
    await press(play, "escape")
    await play.reach(PAGES["Lights"], within=8)
    await press(play, "e")
    await play.reach(PAGES["Text"], within=12)


def test_a_tour_repeats_at_any_frame_rate_and_in_a_replay_and_varies_with_the_seed(tmp_path):
    pilot = functools.partial(game.simulate, autopilot=True, seconds=28)
    digest = pilot(seed=1, fps=7, record=tmp_path / "run", wav=tmp_path / "run.wav").digest
    assert game.simulate(replay=tmp_path / "run", fps=11).digest == digest
    assert pilot(seed=1, seconds=1).digest != pilot(seed=2, seconds=1).digest
    samples, _ = soundfile.read(tmp_path / "run.wav")
    assert 0.2 < np.abs(samples).max() < 0.99


def test_the_digest_is_the_same_in_a_window(display):
    arguments = ("demos.gallery", "--autopilot", "--page", "particles", "--seconds", 0.5, "--seed", 7)
    assert kit.digest(*arguments, DISPLAY=display) == kit.digest(*arguments, "--headless")
