import functools
import json

import numpy as np
import pytest
import soundfile
import trio

import demos.flappy
from demos.flappy.rules import Round
from demos.flappy.scenery import GROUND
from demos.flappy.screens import GameOver, Paused, Title
from tests.demos import kit
from tests.desktop import on_desktop, until

pytestmark = pytest.mark.game(demos.flappy.game)
digest = functools.partial(kit.digest, "demos.flappy")


async def tap(play, key, then_wait=0.1):
    play.tap(key)
    await trio.sleep(then_wait)
    return play.scene


async def click(play, button):
    play.input.pointer.move(button.world_position)
    await trio.sleep(0.3)
    assert button.hovered
    assert button.scale.x > 1
    return await tap(play, "mouse.left")


async def test_a_player_can_go_from_the_title_to_game_over_and_round_again(play):
    await play()
    title = await play.reach(Title, within=0)
    flight = await click(play, title.find("Play"))
    await trio.sleep(5)
    assert (flight.bird.y, flight.group("gates")) == (290, [])
    await tap(play, "space", 0.2)
    assert flight.bird.y < 290
    assert flight.bird.sprite.rotation < 0
    assert isinstance(await tap(play, "escape"), Paused)
    height = flight.bird.y
    await trio.sleep(5)
    assert flight.bird.y == height
    await tap(play, "escape", 4)
    assert flight.bird.y == pytest.approx(GROUND - 14, abs=0.1)
    second = await click(play, flight.find("Overlay/GameOver", GameOver).find("Again"))
    assert isinstance(second, Round)
    assert not flight.alive
    await tap(play, "space", 4)
    assert isinstance(await click(play, second.find("Overlay/GameOver/Menu")), Title)


async def test_a_gamepad_alone_plays_pauses_and_goes_back_to_the_title(play):
    game = await play()
    pad = game.input.player(0).pad
    pad.plug()
    title = await tap(play, "pad.x")
    assert title.find("Play").badge.visible
    for button, scene in [("a", Round), ("a", Round), ("start", Paused), ("a", Round)]:
        assert isinstance(await tap(play, f"pad.{button}"), scene)
    pad.unplug()
    pad.plug(at=game.time + 0.05)
    assert isinstance(await tap(play, "pad.x"), Paused)
    await tap(play, "pad.start", 4)
    assert isinstance(await tap(play, "pad.b"), Title)


class TestAfterTwoRunsThatEndInMidFlight:
    @pytest.fixture
    def game_settings(self, tmp_path, kept):
        for seconds in (15, 8):
            demos.flappy.game.simulate(autopilot=True, seconds=seconds, seed=1, save_folder=tmp_path)
        return {"save_folder": tmp_path} if kept else {}

    @pytest.mark.parametrize(("kept", "best"), [(True, 8), (False, 0)])
    async def test_the_best_score_is_that_of_the_saves(self, play, best):
        await play()
        assert (await tap(play, "enter")).best == best


@pytest.mark.parametrize("period", [0.1, 0.3, 0.45, 0.57, 0.62, 0.7])
async def test_flapping_blindly_ends_in_game_over(play, period):
    await play()
    flight = await tap(play, "enter")
    while flight.bird.wings.alive:
        await tap(play, "up", period)
    await trio.sleep(4)
    assert (flight.find("Overlay/GameOver").y, flight.bird.y) == pytest.approx((275, GROUND - 14), abs=0.1)


@pytest.mark.game(seconds=120)
@pytest.mark.parametrize("game_seed", range(4))
async def test_the_autopilot_clears_every_gate_for_two_minutes(play):
    await play(autopilot=True)
    await trio.sleep(120)
    assert play.scene.points == 76


def test_thirty_seconds_repeat_at_any_frame_rate_and_hash_seed_and_in_a_replay(tmp_path):
    pilot = ("--headless", "--autopilot", "--seconds", 30, "--seed")
    digests = {
        digest(*pilot, 7, "--fps", 23, "--record", tmp_path / "run", PYTHONHASHSEED="1"),
        digest(*pilot, 7, "--fps", 60, "--wav", tmp_path / "run.wav", PYTHONHASHSEED="2"),
        digest(*pilot, 7, "--fps", 144, "--screenshot", tmp_path / "run.png", PYTHONHASHSEED="3"),
        digest("--headless", "--replay", tmp_path / "run"),
    }
    assert len(digests) == 1
    assert digest(*pilot, 8) not in digests
    samples, _ = soundfile.read(tmp_path / "run.wav")
    assert 0.2 < np.abs(samples).max() < 0.99


def test_the_digest_is_the_same_in_a_window(display):
    arguments = ("--autopilot", "--seconds", 3, "--seed", 7)
    assert digest(*arguments, DISPLAY=display) == digest(*arguments, "--headless")


def test_real_key_presses_fly_the_bird_and_replay_to_the_same_digest(display, tmp_path):
    recording = tmp_path / "run.jsonl"

    def game_time():
        lines = recording.read_text().split("\n")[1:-1] if recording.exists() else []
        return json.loads(lines[-1])["time"] if lines else 0

    arguments = ("demos.flappy", "--seed", 1, "--fps", 20, "--record", recording, "--digest")
    with on_desktop(display, "Flappy", *arguments) as desktop:
        until(game_time, "the title")
        desktop.xdotool("key", "Return", *["sleep", 0.2, "key", "Up"] * 4)  # a late Space would start another round
        until(lambda: recording.read_text().count('"press"') == 5, "the flaps")
        last_flap = game_time()
        until(lambda: game_time() > last_flap + 4, "the bird to fall")
        card = desktop.pixels()[200:220, 90:110].mean(axis=(0, 1))
        status, out, _ = desktop.close()
    assert card.min() > 200, "the game-over card should be on screen"
    assert (status, recording.read_text().count('"press"')) == (0, 5)
    assert digest("--headless", "--replay", recording, "--fps", 23) == out.strip()
