"""A collider of tiles gets its node when something asks for it."""

import random

import pytest
import trio

from nodes import Body, Character, Game, MapBody, Node, ParticleCollider, Particles, Scene
from physics import Box, Circle, Motion
from reactor import script
from tests.kit import collect, in_game, ticks
from tests.nodes.maps.kit import FULL, level, tile

TILES = tile(0, FULL), tile(1, FULL, "Ice", friction=0.1, collision_layer="cold")
ROWS = ["1.2.1.2.", ".1.2.1.2", "11221122"]


def made_nodes(scene):
    return [node for node in scene.walk() if isinstance(node, MapBody)]


@in_game
async def test_a_map_that_stands_or_jumps_makes_no_nodes(scene, tmp_path):
    made, other = scene.add(level(tmp_path, ROWS, *TILES)), scene.add(Node(position=(0, 100)))
    made.position = (50, 0)
    await scene.game.tick
    made.pause()
    assert all(body.frozen for body in scene.world.bodies)
    made.resume()
    made.enabled = False
    assert scene.world.bodies == []
    made.enabled = True
    await scene.game.tick
    made.teleport((100, 0))
    made.reparent(other, keep_world=False)
    made.scale = 2
    made.layer("Ground")[1, 0] = 1
    saved = scene.snapshot()
    await made.tween("opacity", to=0.5, seconds=0.05)
    scene.rewind(saved)
    assert made_nodes(scene) == []
    hit = scene.raycast((140, 0), (140, 200))
    assert (tuple(hit.point), made.tile_hit(hit).cell, made_nodes(scene)) == ((140, 100), (1, 0), [hit.body])


@in_game
async def test_a_map_whose_colliders_were_counted_gets_those_of_its_present_tiles(scene, tmp_path, monkeypatch):
    monkeypatch.setattr("nodes.maps.collision.colliders.MOST_COLLIDERS", 10)  # so that even this map is counted
    made = level(tmp_path, ["111"], *TILES)
    made.layer("Ground")[1, 0] = None
    scene.add(made)
    assert (len(scene.world.bodies), scene.raycast((24, -9), (24, 40))) == (2, None)


@in_game
async def test_every_way_of_asking_gives_the_same_node(scene, tmp_path):
    scene.gravity = (0, 900)
    before = scene.add(Node(groups=["Ice"]))
    made = scene.add(level(tmp_path, ["2.2.22"], *TILES))
    after = scene.add(Node(groups=["Ice"]))
    ball, hero = scene.add(Body(Circle(3), position=(70, -9))), scene.add(Character(Box(8, 8), position=(88, -9)))
    floor = (await ball.collision_entered).other
    await trio.sleep(0.3)
    assert ball.touching == scene.point_query((70, 8)) == made_nodes(scene) == [floor] and hero.floor.other is floor
    assert scene.group("Ice") == [before, *made.layer("Ground").colliders, after] and scene.group("Ice")[3] is floor


@in_game
async def test_a_particle_meets_the_node_of_a_collider(scene, tmp_path):
    made = scene.add(level(tmp_path, ["222"], *TILES))
    sparks = scene.add(Particles(position=(24, -9), gravity=(0, 900), speed=0, collider=ParticleCollider()))
    sparks.burst(1)
    assert [(await sparks.hit).other] == made_nodes(scene) == made.layer("Ground").colliders


def test_a_map_takes_its_colliders_and_their_nodes_into_the_next_scene(tmp_path):
    made, scenes = level(tmp_path, ["2.2"], *TILES), [Scene(), Scene()]

    async def main(game):
        for scene in scenes:
            game.spawn(game.play, scene)
        await game.tick
        first = scenes[0].add(made).scene.point_query((8, 8))
        made.reparent(scenes[1])
        assert scenes[0].world.bodies == scenes[0].group("Ice") == [] and scenes[1].point_query((8, 8)) == first
        assert scenes[1].group("Ice") == first + scenes[1].point_query((40, 8)) == made.layer("Ground").colliders
        return len(scenes[1].world.bodies)

    assert Game(main).simulate().value == 2


@pytest.mark.parametrize("how", ["cell", "map"])
def test_a_collider_that_goes_unseen_is_a_destroyed_node_to_a_query_into_the_past(tmp_path, how):
    class Past(Scene):
        world_options = {"history": 1}  # noqa: RUF012

        @script
        async def run(self):
            made = self.add(level(tmp_path, ["2"], *TILES, load={"position": (100, 0)}))
            ground = made.layer("Ground")
            await trio.sleep(0.2)
            made.destroy() if how == "map" else ground.fill((0, 0), (1, 1), None)
            await trio.sleep(0.1)
            [body] = self.point_query((108, 8), at=0.1)
            assert (body.alive, body.class_name, tuple(body.world_position)) == (False, "Ice", (108, 8))
            assert self.point_query((108, 8), at=0.1, ignore=body) == self.group("Ice") == ground.colliders == []
            self.finish(True)

    assert Game(Past).simulate().value


@in_game
async def test_what_rests_on_a_destroyed_map_hears_of_its_exit(scene, tmp_path):
    scene.gravity = (0, 900)
    made, crate = scene.add(level(tmp_path, ["22"], *TILES)), scene.add(Body(Box(8, 8), position=(8, -4)))
    await ticks(scene, 5)
    exits = collect(crate.collision_exited)
    made.destroy()
    await ticks(scene, 2)
    assert [(hit.other.class_name, hit.other.alive) for hit in exits] == [("Ice", False)]


def test_the_colliders_of_a_finished_scene_are_there_for_its_clean_up(tmp_path):
    found = []

    class Brief(Scene):
        @script
        async def run(self):
            ground = self.add(level(tmp_path, ["2.2"], *TILES)).layer("Ground")
            try:
                self.finish()
                await self.game.tick
            finally:
                found.extend([(body.alive, body.x) for body in each] for each in (self.group("Ice"), ground.colliders))

    Game(Brief).simulate()
    assert found == [[(True, 8), (True, 40)]] * 2


@in_game
async def test_a_rewind_keeps_a_layers_first_colliders(scene, tmp_path):
    ground = scene.add(level(tmp_path, [".."], *TILES)).layer("Ground")
    saved = scene.snapshot()
    ground[0, 0] = 1
    await scene.game.tick
    scene.rewind(saved)
    assert scene.point_query((8, 8)) == ground.colliders != []


@in_game
async def test_a_collider_can_be_taken_from_its_map(scene, tmp_path):
    made = scene.add(level(tmp_path, ["2.2"], *TILES))
    taken, left = made.layer("Ground").colliders
    taken.reparent(lift := scene.add(Node()))
    made.enabled = False
    await lift.tween("y", to=50, seconds=0.1)
    assert scene.point_query((8, 58)) == [taken] and scene.group("Ice") == [taken, left]


@in_game
async def test_a_character_overlooks_the_map_that_it_carries(scene, tmp_path):
    hero = scene.add(Character(Box(8, 8), velocity=(60, 0)))
    hero.add(level(tmp_path, ["1"], *TILES, load={"position": (4, -8)}))
    await trio.sleep(0.5)
    assert hero.x == pytest.approx(30, abs=1) and scene.point_query((hero.x + 18, 0))


def digests(folder, seed, *, asks):
    """The digest after each of a run of changes to a map, while some of its nodes are asked for or none are."""
    deeds, questions, found = random.Random(seed), random.Random(seed), []

    class Busy(Scene):
        gravity = (0, 900)

        @script
        async def run(self):
            holders = [self.add(Node(position=(3 * k, 0))) for k in range(2)]
            holders.append(self.add(Body(Circle(1), motion=Motion.KINEMATIC, velocity=(5, 0), trigger=True)))
            made = holders[0].add(level(folder, ROWS, *TILES))
            for k in range(4):
                self.add(Body(Box(9, 9), position=(10 + 30 * k, -10)))
            saved = self.snapshot()
            changes = [
                lambda: made.layer("Ground").fill((deeds.randrange(7), deeds.randrange(3)), (2, 1), deeds.randrange(3)),
                lambda: made.resume() if made.paused else made.pause(),
                lambda: setattr(made, "enabled", not made.enabled),
                lambda: setattr(made, "scale", deeds.choice([1, 1.1])),
                lambda: made.teleport((deeds.randrange(9), 1)),
                lambda: made.reparent(deeds.choice(holders[:2]), keep_world=deeds.random() < 0.5),
                lambda: self.rewind(saved),
            ]
            sweeps = [lambda: setattr(made, "y", 2), lambda: made.tween("x", to=9, seconds=0.1)]
            sweeps.append(lambda: made.reparent(holders[2]))
            for step in range(16):
                if asks:
                    self.overlap(Box(20, 20), (questions.randrange(128), questions.randrange(48)))
                deeds.choice(changes + sweeps * (step > 10))()
                await ticks(self, deeds.randrange(4))
                found.append(self.game.digest())
            self.finish()

    Game(Busy).simulate(seed=1)
    return found


@pytest.mark.parametrize("seed", range(12))
def test_asking_for_nodes_does_not_change_the_course_of_a_game(tmp_path, seed):
    assert digests(tmp_path, seed, asks=True) == digests(tmp_path, seed, asks=False)
