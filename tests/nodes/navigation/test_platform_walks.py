"""Following a route of platforms and chasing a node, whatever happens on the way."""

import math

import numpy as np
import pytest
import trio

from nodes import Body, Game, Node, PlatformDebug, PlatformGraph, Scene, TileMap
from physics import Box, Motion
from reactor import Gone, script
from tests.kit import ROOT, collect, in_game, play, save_image, settled, ticks
from tests.nodes.navigation.platform_levels import GRAVITY, build, spot, walker

PLAN = [
    "#                  #",
    "#                  #",
    "#              #T###",
    "#               H  #",
    "#               H  #",
    "#               H  #",
    "#               H  #",
    "#         ---   H  #",
    "#               H  #",
    "#####    ###########",
]
START, GOAL = spot(1, 8), spot(18, 1)


def set_out(scene, **options):
    build(scene, PLAN)
    character = walker(scene, START, **options)
    graph = PlatformGraph(character, speed=120, jump_speed=320, climb_speed=80)
    return character, graph, graph.follow(character, graph.find(START, GOAL))


async def until(walk, kind):
    while walk.step is None or walk.step.kind != kind:
        await walk.step_changed


def is_at(character, point):
    return math.dist(character.position, point) < 0.1


@in_game
async def test_it_tells_which_step_it_is_on(scene):
    character, _, walk = set_out(scene)
    steps, jumps = collect(walk.step_changed), collect(character.jumped)
    await until(walk, "jump")
    assert walk.heading.x == pytest.approx(1) and walk.remaining[-1] == GOAL
    assert await walk and walk.step is None and walk.remaining == []
    assert [step and step.kind for step in steps] == ["walk", "jump", "walk", "climb", "walk", None] and len(jumps) == 1
    await ticks(scene, 5)
    assert is_at(character, GOAL)


@pytest.mark.parametrize("scale", [0.3, 0.5, 1.7, 3])
@pytest.mark.parametrize("slowed", ["scene", "character"])
@in_game
async def test_it_holds_under_a_time_scale(scene, slowed, scale):
    character, graph, walk = set_out(scene)
    (scene if slowed == "scene" else character).time_scale = scale
    jumps = collect(character.jumped)
    assert await walk and is_at(character, GOAL) and len(jumps) == 1
    assert scene.game.time * scale == pytest.approx(graph.find(START, GOAL).seconds, abs=0.4)


@pytest.mark.parametrize("how", ["pause", "pause the scene", "hit-stop", "disable"])
@in_game
async def test_it_goes_on_after_being_held_in_any_step(scene, how):
    character, _, walk = set_out(scene)
    held = scene if how == "pause the scene" else character
    while not walk.over:
        await trio.sleep(0.23)
        if how == "hit-stop":
            await character.hit_stop(0.1)
            continue
        held.pause() if how != "disable" else setattr(held, "enabled", False)
        place = character.position
        await trio.sleep(0.11)
        assert character.position == place
        held.resume() if how != "disable" else setattr(held, "enabled", True)
    assert await walk and is_at(character, GOAL) and character.gravity_scale == 1


@pytest.mark.parametrize("kind", ["walk", "climb"])
@in_game
async def test_a_knock_throws_it_back_and_it_plans_again(scene, kind):
    character, _, walk = set_out(scene)
    await until(walk, "jump")
    await until(walk, kind)
    await trio.sleep(0.6)
    x, character.velocity = character.x, (-100, -150)
    await trio.sleep(0.25)
    assert walk.step is None and character.x == pytest.approx(x - 25, abs=2.1)
    assert await walk and is_at(character, GOAL)


@in_game
async def test_it_gives_up_when_it_is_knocked_out_of_the_level(scene):
    character, _, walk = set_out(scene)
    await until(walk, "jump")
    await trio.sleep(0.3)
    character.velocity = -20, 0
    assert not await walk and character.y > 160


@in_game
async def test_cancelling_a_script_ends_its_walk_and_lets_go_of_the_ladder(scene):
    character, _, walk = set_out(scene)
    await until(walk, "climb")
    with trio.move_on_after(0.5), walk:
        await walk
    assert not await walk and character.gravity_scale == 1 and character.velocity == (0, 0)
    await character.landed
    assert is_at(character, spot(16, 8))


@in_game
async def test_a_new_walk_finishes_the_jump_or_climb_that_is_under_way(scene):
    character, graph, walk = set_out(scene)
    route = graph.find(START, GOAL)
    while not walk.over:
        earlier, walk = walk, graph.follow(character, route)
        assert earlier.over
        await ticks(scene, 1)
    assert is_at(character, GOAL) and scene.game.time < route.seconds + 0.2


@in_game
async def test_it_ends_with_its_character_or_when_that_is_tweened(scene):
    character, graph, walk = set_out(scene)
    await until(walk, "climb")
    tween = character.tween("position", to=START, seconds=0.5)
    assert not await walk and await tween and character.gravity_scale == 1
    walk = graph.follow(character, graph.find(START, GOAL))
    await until(walk, "jump")
    character.destroy()
    await ticks(scene, 2)
    with pytest.raises(Gone):
        await walk


@in_game
async def test_it_goes_on_under_another_parent(scene):
    character, _, walk = set_out(scene)
    await until(walk, "jump")
    await ticks(scene, 5)
    character.reparent(scene.add(Node(position=(30, 7))))
    assert await walk and math.dist(character.world_position, GOAL) < 0.1


@pytest.mark.parametrize(("motion", "arrives"), [(Motion.STATIC, True), (Motion.KINEMATIC, False)])
@in_game
async def test_it_finds_a_way_over_a_new_wall_and_gives_up_at_what_is_no_part_of_the_level(scene, motion, arrives):
    _, _, walk = set_out(scene)
    scene.add(Body(Box(8, 16), motion=motion, position=(230, 136)))
    assert await walk is arrives


@in_game
async def test_a_chaser_catches_a_target_that_flees_by_jumps_and_ladders(scene):
    hound, graph, _ = set_out(scene)
    hare = walker(scene, spot(3, 8))
    flight = graph.follow(hare, graph.find(hare.position, GOAL))
    slower = PlatformGraph(hound, speed=90, jump_speed=320, climb_speed=60)
    assert await slower.chase(hound, hare) and await flight
    assert math.dist(hound.position, GOAL) == pytest.approx(14, abs=2)


@in_game
async def test_a_chaser_waits_below_a_target_that_is_out_of_reach(scene):
    hound, graph, _ = set_out(scene)
    bird = scene.add(Node(position=(112, -200)))
    chase = graph.chase(hound, bird, within=10)
    await trio.sleep(8)
    assert not chase.over and chase.step is None and hound.velocity == (0, 0)
    bird.position = spot(11, 3)
    await trio.sleep(8)
    assert not chase.over and is_at(hound, spot(11, 6))
    bird.position = spot(2, 8)
    assert await chase and 8 <= hound.position.distance_to(bird.position) <= 10
    chase = graph.chase(hound, bird)
    bird.destroy()
    assert not await chase


@in_game
async def test_it_crosses_a_tile_map_and_hears_of_changed_tiles(scene):
    scene.gravity = 0, GRAVITY
    rows = ["#.......#", "#.......#", "#.......#", "#.......#", "#...#...#", "#########"]
    tileset = next(ROOT.glob("demos/**/valley.tsx"))
    level = scene.add(TileMap.from_array(rows, tileset, legend={"#": 5, ".": None}))
    character = walker(scene, spot(1, 4))
    graph = PlatformGraph(character, speed=120, jump_speed=320)
    assert await graph.follow(character, graph.find(character.position, spot(7, 4))) and is_at(character, spot(7, 4))
    level.layer("Tiles")[4, 4] = None
    assert graph.update() and [step.kind for step in graph.find(spot(7, 4), spot(1, 4))] == ["walk"]


class Hunt(Scene):
    @script
    async def run(self):
        hound, graph, _ = set_out(self)
        await graph.chase(hound, walker(self, GOAL))
        self.finish((self.time, tuple(hound.position), self.world.digest()))


def test_a_chase_repeats_exactly_at_any_frame_rate():
    first, *others = (Game(Hunt).simulate(seed=1, seconds=20, fps=fps).value for fps in (60, 23, 144))
    assert first is not None and others == [first, first]


def test_the_graph_is_drawn():
    async def body(scene):
        _, graph, walk = set_out(scene)
        walk.stop()
        scene.add(PlatformDebug(graph))
        await ticks(scene, 2)
        return scene.game.screenshot()[..., :3].astype(int)

    picture = play(body, size=(320, 160))
    floor, ladder, air = picture[132, 40], picture[60, 263:265].max(axis=0), picture[20, 40]
    assert floor.argmax() == 1 and floor[1] > 200 and ladder.argmax() == 2 and not air.any()


TILESET = """<tileset name="keep" tilewidth="16" tileheight="16" tilecount="3" columns="3">
<image source="keep.png" width="48" height="16"/>
<tile id="0"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
<tile id="1"><properties><property name="one_way" type="bool" value="true"/></properties>
<objectgroup><object id="1" x="0" y="0" width="16" height="4"/></objectgroup></tile>
<tile id="2" class="ladders"><properties><property name="trigger" type="bool" value="true"/></properties>
<objectgroup><object id="1" x="2" y="0" width="12" height="16"/></objectgroup></tile>
</tileset>"""


@in_game
async def test_tiles_can_be_one_way_platforms_and_ladders(scene, tmp_path):
    """The ladder is long enough to be several bodies."""
    save_image(tmp_path / "keep.png", np.full((16, 48, 4), 255, np.uint8))
    (tmp_path / "keep.tsx").write_text(TILESET)
    rows = ["......", "......", *[".H####"] * 40, ".H....", "------", "......", "......", "######"]
    scene.gravity = 0, GRAVITY
    scene.add(TileMap.from_array(rows, tmp_path / "keep.tsx", legend={"#": 0, "-": 1, "H": 2, ".": None}))
    character = walker(scene, spot(4, 45))
    graph = PlatformGraph(character, speed=120, jump_speed=320, climb_speed=300)
    route = graph.find(character.position, spot(4, 1))
    assert [step.kind for step in route if step.kind != "walk"] == ["jump", "climb"]
    assert await graph.follow(character, route) and is_at(character, spot(4, 1))


@in_game
async def test_it_ends_when_its_character_goes_to_another_scene(scene):
    character, _, walk = set_out(scene)
    await until(walk, "climb")
    other = Scene()
    scene.game.spawn(scene.game.play, other)
    await settled()
    character.reparent(other)
    assert not await walk and character.gravity_scale == 1
