"""The Borrowed Moon, played through the same input as a person has."""

import re
import shutil

import pytest
import trio
from babel.messages.pofile import read_po
from fontTools.ttLib import TTFont

from demos.story import game, talks
from demos.story.bag import Bag
from demos.story.fixtures import Rope
from demos.story.hero import HEARTS
from demos.story.room import Room
from demos.story.screens import LastPage, Title
from demos.story.slots import Progress, Slots
from demos.story.speech import Speech
from nodes.ui import click, find
from reactor import Vector
from tests.kit import ROOT, reactor

ASSETS = ROOT / "demos/story/assets"
pytestmark = pytest.mark.game(game, fps=10)


async def begin(play, room):
    await play()
    play.scene.finish(Progress(room))
    room = await play.reach(Room)
    await trio.sleep(1)
    return room


async def choose(*targets):
    for target in targets:
        await trio.sleep(0.2)
        await click(target)


async def tap(play, *names):
    for name in names:
        play.tap(name)
        await trio.sleep(0.1)


@pytest.mark.game(seconds=150)
async def test_the_autopilot_brings_the_moon_and_the_lantern_home(play):
    await play(autopilot=True)
    hero = (await play.reach(Room)).hero
    faints = play.watch(hero.fainted)
    page = await play.reach(LastPage, within=140)
    assert page.words == talks.ENDINGS[talks.OFFER] and not faints


def test_a_recording_of_the_autopilot_replays_without_it(tmp_path):
    path = tmp_path / "run.jsonl"
    played = game.simulate(seed=2, seconds=90, fps=10, autopilot=True, record=path)
    assert game.simulate(replay=path).digest == played.digest


@pytest.mark.parametrize("skips", [False, True])
async def test_the_meeting_leaves_the_same_state_whether_watched_or_skipped(play, skips):
    room = await begin(play, "mere.tmx")
    hero, heron = room.hero, room.map.object("Heron").node
    hero.x = 160
    await play.until(lambda: not hero.controls.enabled)
    lines = set()
    while not hero.controls.enabled:
        lines |= {node.line.text for node in play.scene.walk() if isinstance(node, Speech) and node.footer.children}
        play.tap("skip" if skips else "talk")
        await trio.sleep(0.1)
    assert len(lines) == (0 if skips else 2)
    assert (round(hero.x, -1), hero.hearts, heron.x, heron.health) == (300, HEARTS, 590, 3)
    assert not room.map.object("Threshold").node.alive and not heron.figure.flap.playing


async def test_a_game_is_saved_anywhere_then_loaded_and_deleted(play):
    room = await begin(play, "grove.tmx")
    room.map.object("Umbrella").node.destroy()
    room.hero.teleport((1136, 340))  # at the dumplings
    room.hero.hurt()
    await trio.sleep(1)
    await tap(play, "pause")
    await choose("Saved games", "Save slot-2")
    assert find("The Bamboo Gorge") and find("2000-01-01  00:00")
    await choose("Back", "To the title")
    await play.reach(Title)
    await trio.sleep(1)
    await choose("Saved games", "Load slot-2")
    loaded = await play.reach(Room)
    hero = loaded.hero
    assert hero is not room.hero and loaded.place.name == "grove.tmx"
    assert (round(hero.x), round(hero.y), hero.hearts, hero.pockets[1]) == (1136, 352, HEARTS - 1, "dumplings")
    assert [loaded.map.object(name).node.alive for name in ("dumplings", "Umbrella", "lantern")] == [False, False, True]
    await trio.sleep(1)
    await tap(play, "pause")
    await choose("Saved games", "Delete slot-2", "Delete")
    await play.reach(Slots)
    assert not play.game.saves.list("slot-")


async def test_a_game_that_is_saved_on_the_rope_loads_on_the_rope(play):
    room = await begin(play, "grove.tmx")
    rope = next(node for node in room.walk() if isinstance(node, Rope))
    room.hero.teleport(rope.knot.world_position + Vector(0, 30))
    room.hero.velocity = (400, 0)
    await trio.sleep(0.5)
    assert room.hero.rope and room.hero.x > rope.x + 60
    room.finish(room.remember())
    await trio.sleep(2)
    assert play.scene is not room and play.scene.hero.rope and play.scene.hero.hearts == HEARTS


@pytest.mark.parametrize(("answer", "pocket"), [("OFFER", "lantern"), ("COMFORT", None), ("SCOLD", "lantern")])
async def test_each_answer_to_the_heron_has_its_ending(play, answer, pocket):
    room, answer = await begin(play, "teahouse.tmx"), getattr(talks, answer)
    room.hero.pockets[1] = pocket

    async def reckon():
        room.fade_to(talks.ENDINGS[await talks.reckoning(room.hero)])

    room.spawn(reckon)
    await tap(play, "talk", "talk", "talk")
    await choose(str(answer))
    await trio.sleep(0.2)
    await tap(play, "talk", "talk")
    assert (await play.reach(LastPage)).words == talks.ENDINGS[answer]
    assert ("lantern" in room.hero.pockets) == (answer == talks.SCOLD)


async def test_a_gamepad_alone_feeds_the_hero_and_is_refused_a_mallet_for_lunch(play):
    hero = (await begin(play, "teahouse.tmx")).hero
    hero.hearts, hero.pockets[1:3] = 1, ["mallet", "dumplings"]
    play.input.player(0).pad.plug()
    await tap(play, "pad.y")
    await play.reach(Bag)
    await tap(play, "pad.a", *["pad.right"] * 4, "pad.a", "pad.left", "pad.a")
    assert hero.hearts == 1 and hero.pockets[:3] == ["mallet", None, "dumplings"]
    await tap(play, "pad.left", "pad.left", "pad.a", *["pad.right"] * 3, "pad.a")
    assert hero.hearts == 4 and "dumplings" not in hero.pockets


async def test_the_umbrella_follows_the_hero_to_the_highest_plank(play):
    hero = (await begin(play, "grove.tmx")).hero
    hero.teleport((1500, 160))
    await play.until(lambda: hero.hearts < HEARTS, within=15)


async def test_a_fall_costs_a_heart_and_the_last_one_starts_the_room_again(play):
    room = await begin(play, "grove.tmx")
    hero = room.hero
    hero.hearts = 2
    for hearts in (1, HEARTS):
        hero.teleport((500, 440))
        await trio.sleep(3)
        assert (hero.hearts, round(hero.x), round(hero.y)) == (hearts, 300, 448)
    assert not room.alive and play.scene.place.name == "grove.tmx"


async def test_the_language_changes_in_the_middle_of_a_line(play):
    hero = (await begin(play, "teahouse.tmx")).hero
    hero.teleport((520, 448))
    speech = await play.reach(Speech)
    await tap(play, "pause")
    await choose("日本語", "もどる")
    assert speech.line.label.plain_text.startswith("トモや")


def test_every_text_is_translated(tmp_path):
    copy = shutil.copytree(ROOT / "demos/story", tmp_path / "story")
    report = reactor("translate", copy)
    assert re.search(r"ja: \d+ translated, 0 to go", report.stdout + report.stderr), report


def test_the_font_has_the_glyphs_of_the_texts_and_no_others_but_ascii():
    with (ASSETS / "ja.po").open("rb") as file, TTFont(ASSETS / "klee.ttf") as font:
        needed = set("".join(f"{message.id}{message.string}" for message in read_po(file) if message.id) + "…")
        shipped = set(map(chr, font.getBestCmap()))
    assert needed <= shipped
    assert all(character.isascii() for character in shipped - needed)
