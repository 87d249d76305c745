import numpy as np
import pytest
import soundfile
import trio
from pyglm import glm

import demos.playground
from demos.playground.land import RIGHT_BANK
from tests.demos.kit import digest

pytestmark = pytest.mark.game(demos.playground.game)


def heights(yard):
    return [crate.y for crate in yard.group("crates")]


async def test_the_tour_shows_every_toy_working(play):
    game = await play(autopilot=True)
    yard, keys = game.scenes[0], game.input
    await trio.sleep(1)
    standing = heights(yard)
    first, *middle, last = (ball.position.y for ball in yard.cradle.balls)
    assert last < 120 < min(first, *middle), "the cradle should pass its swing along"
    await keys["slow"].pressed
    await game.tick
    assert yard.time_scale < 1
    await keys["rewind"].pressed
    assert min(heights(yard)) > min(standing) + 20
    await keys["rewind"].released
    assert (heights(yard), yard.group("shots")) == (pytest.approx(standing, abs=1), [])
    await keys["right"].released
    assert yard.car.chassis.world_position.x > RIGHT_BANK
    assert abs(yard.car.chassis.rotation) < 1
    await yard.banner.cloth.tore
    await keys["reset"].pressed
    assert yard.car.chassis.world_position.x < RIGHT_BANK
    await game.tick
    assert game.scenes[0] is not yard


async def test_a_gamepad_alone_points_drags_shoots_and_drives(play):
    game = await play()
    yard, one = game.scenes[0], game.input.player(0)
    one.pad.plug()

    async def point_at(place):
        while glm.length(way := place - game.input.pointer.position) > 4:
            one.pad.left_stick.move(glm.normalize(way) * 0.7)
            await game.tick
        one.pad.left_stick.move((0, 0))

    await trio.sleep(1)
    top = min(yard.group("crates"), key=lambda crate: crate.y)
    start = top.world_position
    await point_at(start)
    one.key("pad.a").press()
    await point_at(start - (0, 100))
    one.key("pad.x").tap()
    one.pad.right_trigger.move(1)
    await trio.sleep(0.5)
    assert top.world_position.y < start.y - 70
    assert yard.car.chassis.velocity.x > 50
    assert len(yard.group("shots")) == 1


def test_the_tour_sounds_varies_with_the_seed_and_replays(tmp_path):
    tour = ("demos.playground", "--headless", "--autopilot", "--seconds", 8, "--seed")
    recorded = digest(*tour, 1, "--fps", 23, "--record", tmp_path / "run", "--wav", tmp_path / "run.wav")
    assert digest("demos.playground", "--headless", "--replay", tmp_path / "run", PYTHONHASHSEED="5") == recorded
    assert digest(*tour, 2) != recorded
    assert 0.1 < np.abs(soundfile.read(tmp_path / "run.wav")[0]).max() < 1
