"""Brinebell as a whole: its menus, its saves, its autopilot and `--foes`."""

import copy

import numpy as np
import pytest
import soundfile
import trio

import demos.horde
from demos.horde.lagoon import distances
from demos.horde.progress import Logbook, Progress
from demos.horde.rules import Dive
from demos.horde.screens import Title
from demos.horde.waves import WAVES
from nodes.ui import click
from tests.demos.kit import with_player

game = demos.horde.game


def state(dive):
    progress, crowds = dive.progress, (dive.foes, dive.glass, dive.dowager, dive.stings)
    columns = [getattr(crowd, name).tolist() for crowd in crowds for name in ("ids", "positions", "velocities", "ages")]
    own = [dive.foes.health, dive.foes.kind, dive.glass.worth, dive.dowager.health, dive.stings.curl]
    figures = (progress.seconds, progress.air, progress.level, progress.glass, progress.felled, dict(progress.ranks))
    return figures, tuple(dive.diver.position), columns, [column.tolist() for column in own]


@pytest.mark.parametrize("how", ["by the menu", "by closing the window"])
def test_a_dive_that_is_left_goes_on_with_its_crowds_whole(tmp_path, how):
    async def leave(game):
        game.scenes[-1].finish(Progress(seconds=WAVES[-1].until, air=90, level=40, ranks={"Harpoon": 5, "Bell": 2}))
        game.input["right"].press()
        await trio.sleep(5)
        dive = game.scenes[-1]
        dive.glass.insert([(2000, 1900), (2010, 1900)], worth=[4, 20])
        game.input["pause"].tap()
        await trio.sleep(0.1)
        assert dive.foes.count > 10 and dive.stings.count > 500 and dive.dowager.count == 1
        left = state(dive)
        if how == "by the menu":
            await click("Save and leave")
            assert isinstance(game.scenes[-1], Title)
        return left

    async def resume(game):
        kept = state(Dive(copy.deepcopy(game.saves.open("logbook", Logbook).data.unfinished)))
        await click("Continue")
        dive = game.scenes[-1]
        assert dive.dowager.count == 1 and dive.stings.count > 500 and len(dive.group("weapons")) == 2
        return kept

    left = with_player(demos.horde, leave, save_folder=tmp_path, fps=10)
    assert with_player(demos.horde, resume, save_folder=tmp_path, fps=10) == left


def test_settings_take_effect_and_are_kept(tmp_path):
    async def change(game):
        for target in ("New dive", "pause", "Settings", "music", "vsync", "1280 x 720", "1600 x 900", "Done"):
            game.input["pause"].tap() if target == "pause" else await click(target)
            await game.tick
        return await read(game)

    async def read(game):
        return game.audio.music.volume, game.vsync, game.window_size

    for player in change, read:
        assert with_player(demos.horde, player, save_folder=tmp_path) == (0.5, False, (1600, 900))


def test_a_recording_of_the_autopilot_replays_without_it_at_another_frame_rate(tmp_path):
    files = {"record": tmp_path / "run.jsonl", "wav": tmp_path / "run.wav"}
    recorded = game.simulate(seconds=12, seed=1, fps=9, autopilot=True, **files)
    assert "mouse.left" in files["record"].read_text("utf-8")  # it has chosen an upgrade
    assert game.simulate(replay=files["record"], fps=23).digest == recorded.digest
    samples, rate = soundfile.read(files["wav"])
    assert samples.reshape(-1, rate, 2).std(axis=(1, 2)).min() > 0.005 and abs(samples).max() <= 1


def test_the_seed_chooses_where_foes_come_from():
    async def first_foes(game):
        await click("New dive")
        return game.scenes[-1].foes.positions.tolist()

    one, two = (with_player(demos.horde, first_foes, seed=seed) for seed in (1, 2))
    assert one and one != two


@pytest.mark.game(game, options={"foes": 1500}, fps=10)
async def test_the_foes_option_keeps_so_many_round_a_diver_who_cannot_die(play):
    await play()
    siege = play.scene
    for _ in range(300):
        assert siege.foes.count == 1500 and play.scene is siege
        await play.game.tick
    assert siege.progress.felled > 20 and siege.progress.air == 100 and len(siege.group("weapons")) == 5
    assert np.median(distances(siege.foes.positions, siege.diver.position)) < 250
    assert play.game.screenshot()[..., :3].std() > 30


@pytest.mark.parametrize("foes", [-1, 10**7])
def test_more_foes_than_fit_are_refused(foes):
    with pytest.raises(ValueError, match="room for 0 to"):
        game.simulate(seconds=1, options={"foes": foes})
