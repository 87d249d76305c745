"""Pauses, the digest, saving and drawing."""

from dataclasses import dataclass, field

import numpy as np
import pytest
import trio

from nodes import Body, Crowd, CrowdColumn, CrowdContents, Game, Node, Scene, Sprite, load_scene, register, save_scene
from physics import Circle, Motion
from reactor import script
from tests.kit import TICK, in_game, settled, ticks


@register
class Midges(Crowd):
    blood = CrowdColumn(0.5)
    bites = CrowdColumn((0, 0))


class Swamp(Scene):
    nudge = 0.0

    @script
    async def run(self):
        hero = self.add(Body(Circle(20), motion=Motion.KINEMATIC, velocity=(30, 5)))
        midges = self.add(Midges(keep_apart=True, walls="default"))
        midges.touches(hero).connect(lambda hits: hits.members.push(hits.normals * 90))
        while True:
            midges.insert([(self.game.random.uniform(-99, 99), 70)], blood=self.nudge)
            midges.seek(hero.position)
            await trio.sleep(0.013)


def test_a_run_repeats_at_any_frame_rate_and_every_column_is_in_the_digest():
    digests = {Game(Swamp).simulate(seed=1, seconds=2, fps=fps).digest for fps in (7, 60, 144)}
    nudged = Game(type("Swamp", (Swamp,), {"nudge": 1e-9})).simulate(seed=1, seconds=2).digest
    assert len(digests) == 1 and nudged not in digests


@pytest.mark.parametrize("stop", ["pause", "pause the scene", "take out"])
@in_game
async def test_a_crowd_moves_only_in_its_own_time(scene, stop):
    crowd = scene.add(Node()).add(Crowd(walls="default"))
    crowd.insert((0, 0), velocities=(60, 0))
    holder = scene if stop == "pause the scene" else crowd.parent
    await trio.sleep(0.5 if stop == "take out" else 0.505)
    holder.reparent(None) if stop == "take out" else holder.pause()
    await trio.sleep(1.004)
    holder.reparent(scene) if stop == "take out" else holder.resume()
    await ticks(scene, 10)
    assert (crowd.positions[0, 0], crowd.ages[0]) == pytest.approx((60 * crowd.time, crowd.time))


@pytest.mark.parametrize("scale", [0.25, 3])
@pytest.mark.parametrize("slowed", ["crowd", "scene"])
@in_game
async def test_a_crowd_follows_the_rate_of_time_and_a_hit_stop_and_misses_nothing(scene, slowed, scale):
    crowd = scene.add(Crowd(radius=1))
    crowd.insert((0, 0), velocities=(6000, 0))
    wire = scene.add(Body(Circle(1), position=(1234, 0), motion=Motion.STATIC))
    hits = []
    crowd.hits(wire).connect(hits.append)
    await trio.sleep(0.03)
    node = crowd if slowed == "crowd" else scene
    node.time_scale = scale
    await node.hit_stop(0.1)
    await trio.sleep(1)
    await crowd.touches(scene.add(Body(Circle(1e5), trigger=True, motion=Motion.STATIC)))
    assert crowd.time == pytest.approx(0.03 + scale, abs=3 * TICK)
    assert (crowd.positions[0, 0], crowd.ages[0], len(hits)) == pytest.approx((6000 * crowd.time, crowd.time, 1))


@in_game
async def test_a_crowd_that_moves_to_another_scene_meets_the_bodies_there(scene):
    other, crowd = Scene(), scene.add(Crowd(radius=5, walls="default"))
    crowd.insert((0, 0), velocities=(600, 0))
    other.add(Body(Circle(5), position=(200, 0), motion=Motion.STATIC))
    scene.game.spawn(scene.game.play, other)
    await ticks(scene, 2)
    crowd.reparent(other)
    await crowd.hits("default")
    assert crowd.positions[0] == pytest.approx((190, 0))


@dataclass
class Progress:
    midges: CrowdContents = field(default_factory=CrowdContents)


def some_midges():
    midges = Midges("red.png", radius=3, keep_apart=True, walls="default")
    midges.insert([(1.1, 2), (3, 4), (5, 6)], blood=[0.1, 0.2, 0.3], bites=(1, 2), velocities=(1 / 3, 0))
    midges.remove([0, 2])
    return midges


def test_a_save_brings_back_every_member_and_no_id_is_used_again(tmp_path, assets):
    async def main(game):
        save = game.saves.open("progress", Progress)
        stored, save.data.midges = save.data.midges, some_midges().contents
        save.write()
        return Midges(contents=stored)

    first, second = (Game(main, title="Swamp", folder=assets).simulate(save_folder=tmp_path).value for _ in range(2))
    assert first.count == 0 and second.contents == some_midges().contents
    assert (second.ids.tolist(), second.bites.tolist(), second.insert((0, 0)).ids.tolist()) == ([1], [[1, 2]], [3])


@in_game
async def test_a_scene_file_keeps_the_members(scene, tmp_path):
    save_scene(some_midges(), tmp_path / "midges.toml")
    loaded = load_scene(tmp_path / "midges.toml")
    assert (loaded.contents, loaded.walls, loaded.radius) == (some_midges().contents, ("default",), 3)


@in_game
async def test_a_crowd_goes_on_from_its_contents_bit_for_bit(scene):
    async def press(crowd, count):
        for _ in range(count):
            crowd.seek((0, 0))
            await scene.game.tick
        return crowd.contents

    midges = scene.add(Midges(keep_apart=True))
    midges.insert(np.random.default_rng(1).uniform(-90, 90, (60, 2))).push((40, 0))
    saved = await press(midges, 70)
    assert saved.columns["waits"].any()
    assert await press(midges, 50) == await press(scene.add(Midges(keep_apart=True, contents=saved)), 50)


def test_contents_may_lack_columns():
    midges = Midges(radius=2, contents=CrowdContents({"positions": [(1, 2), (3, 4)]}))
    assert (midges.ids.tolist(), midges.radii.tolist(), midges.blood.tolist()) == ([0, 1], [2, 2], [0.5, 0.5])


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (CrowdContents({"positions": [(0, 0)], "wings": [2]}), 'no column "wings"'),
        (CrowdContents({"positions": [(0, 0)] * 2, "ids": [4, 4]}), "each above the one before"),
        (CrowdContents({"positions": [(0, 0)] * 3, "ids": [4, 5]}), "positions takes"),
        (CrowdContents({"ids": [4]}), "no positions"),
        (CrowdContents(version=2), "version 2"),
    ],
)
def test_contents_that_do_not_fit_are_refused_whole(contents, message):
    midges = some_midges()
    with pytest.raises((TypeError, ValueError), match=message):
        midges.contents = contents
    assert midges.contents == some_midges().contents


def at(scene, x, y):
    return scene.game.screenshot()[y, x, :3].tolist()


@in_game
async def test_members_are_drawn_in_the_world_and_between_ticks(scene):
    crowd = scene.add(Node(position=(500, 9), rotation=1)).add(Crowd("red.png"))
    crowd.insert((0, 32), velocities=(20 / TICK, 0), scales=0.25)
    await ticks(scene, 1)
    assert at(scene, 20, 32) == [255, 0, 0]
    await trio.sleep(TICK / 2)
    assert (at(scene, 20, 32), at(scene, 30, 32)) == ([0, 0, 0], [255, 0, 0])
    crowd.clear()
    assert at(scene, 30, 32) == [0, 0, 0]


@in_game
async def test_members_are_y_sorted_among_sprites_and_other_crowds(scene):
    actors = scene.add(Node(y_sort=True))
    actors.add(Crowd("red.png")).insert([(16, 28), (48, 36)])
    actors.add(Crowd("blue.png")).insert((48, 32))
    actors.add(Sprite("green.png", position=(16, 32)))
    await settled()
    assert (at(scene, 16, 32), at(scene, 48, 32), at(scene, 48, 25)) == ([0, 255, 0], [255, 0, 0], [0, 0, 255])


@in_game
async def test_a_member_plays_its_cycle_and_its_flash_fades(scene):
    crowd = scene.add(Crowd("sheet.png", frames=4, cycle=2, fps=10, flash_seconds=0.1))
    crowd.insert((32, 32), frame_numbers=1, flashes=1)
    seen = [at(scene, 32, 32)]
    for count in (9, 6):
        await ticks(scene, count)
        seen.append(at(scene, 32, 32))
    assert seen == [[255, 255, 255], [0, 0, 255], [0, 255, 0]]


@in_game
async def test_a_member_plays_its_frames_once_over_its_lifetime(scene):
    scene.add(Crowd("sheet.png", frames=4, cycle=3, lifetime=0.3, play_frames=True)).insert((32, 32))
    seen = []
    for count in (3, 6, 6, 6):
        await ticks(scene, count)
        seen.append(at(scene, 32, 32))
    assert seen == [[255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0]]


@pytest.mark.parametrize(("facing", "velocity", "red"), [("flip", (-1, 0), (56, 32)), ("turn", (0, 1), (32, 8))])
@in_game
async def test_a_member_faces_where_it_goes(scene, facing, velocity, red):
    scene.add(Crowd("sheet.png", facing=facing)).insert((32, 32), velocities=velocity)
    assert at(scene, *red) == [255, 0, 0]


def test_a_frame_that_is_not_there_fails_a_headless_run_too(assets):
    @in_game
    async def show(scene):
        scene.add(Crowd("sheet.png", frames=4, cycle=2)).insert((0, 0), frame_numbers=3)
        await ticks(scene, 1)

    with pytest.raises(IndexError, match=r"frame 4, at the end of its cycle: .*sheet.png. has frames 0 to 3"):
        show(assets=assets)
