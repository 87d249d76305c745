import numpy as np
import pytest
import soundfile
import trio

import demos.playground
from demos.playground.land import RIGHT_BANK
from tests.demos.kit import digest, with_player


def heights(yard):
    return [crate.y for crate in yard.group("crates")]


def test_the_tour_shows_every_toy_working():
    async def watcher(game):
        game.spawn(demos.playground.autopilot, game)
        yard, keys = game.scenes[0], game.input
        await trio.sleep(1)
        standing = heights(yard)
        first, *middle, last = (ball.position.y for ball in yard.cradle.balls)
        assert last < 120 < min(first, *middle), "the cradle should pass its swing along"
        await keys["slow"].pressed
        await game.tick
        assert game.speed < 1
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
        return game.scenes[0] is not yard

    assert with_player(demos.playground, watcher)


def test_the_tour_sounds_varies_with_the_seed_and_replays(tmp_path):
    tour = ("demos.playground", "--headless", "--autopilot", "--seconds", 8, "--seed")
    recorded = digest(*tour, 1, "--fps", 23, "--record", tmp_path / "run", "--wav", tmp_path / "run.wav")
    assert digest("demos.playground", "--headless", "--replay", tmp_path / "run", PYTHONHASHSEED="5") == recorded
    assert digest(*tour, 2) != recorded
    assert 0.1 < np.abs(soundfile.read(tmp_path / "run.wav")[0]).max() < 1
