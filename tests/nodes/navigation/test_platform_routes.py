"""Routes across platforms are those that a character can really take."""

import math
import random

import pytest

from nodes import Body, Node, PlatformGraph
from physics import Box, Capsule, Chain, Circle, Motion
from tests.kit import collect, in_game, ticks
from tests.nodes.navigation.platform_levels import GRAVITY, build, random_plan, spot, strew, walker

SPEED, JUMP = 120, 320
HEIGHT, AIR_TIME = JUMP**2 / (2 * GRAVITY), 2 * JUMP / GRAVITY


def graph_for(character, **options):
    return PlatformGraph(character, **{"speed": SPEED, "jump_speed": JUMP} | options)


def kinds(route):
    return [step.kind for step in route if step.kind != "walk"]


def slab(scene, left, right, top, thickness=400, **options):
    position = (left + right) / 2, top + thickness / 2
    return scene.add(Body(Box(right - left, thickness), motion=Motion.STATIC, position=position, **options))


async def is_walked(graph, character, route):
    """Whether it takes the route's own jumps, drops and climbs, no others, in its time, and stands at its end."""
    began, walk = character.time, graph.follow(character, route)
    steps = collect(walk.step_changed)
    arrived = await walk
    assert [step for step in steps if step and step.kind != "walk"] == [step for step in route if step.kind != "walk"]
    assert character.time - began <= 1.02 * route.seconds + (2 * len(route.steps) + 3) / 60
    return arrived and character.on_floor and math.dist(character.position, route.end) < 0.2


KINDS = [
    {},
    {"shape": Capsule(12, 22), "step_height": 4},
    {"shape": Box(10, 14).moved((0, -7)), "air_jumps": 1, "max_fall_speed": 250},
    {"shape": Circle(7), "gravity_scale": 0.7, "damping": 0.3},
]


def tiles(scene, seed):
    build(scene, random_plan(seed))


# The later seeds have dips that are one stride wide, and floors that pass within a pixel of each other.
LEVELS = [(tiles, seed) for seed in (*range(8), 16, 40, 52)] + [
    (strew, seed) for seed in (0, 3, 17, 21, 22, 30, 53, 76)
]


@pytest.mark.parametrize(("lay", "seed"), LEVELS)
@in_game
async def test_every_route_in_a_random_level_is_walked_to_its_end(scene, lay, seed):
    lay(scene, seed)
    character, chance, crossings = walker(scene, (0, -100), **KINDS[seed % 4]), random.Random(seed), 0
    graph = graph_for(character, climb_speed=80)
    for _ in range(8):
        start, goal = (chance.choice(chance.choice(graph.floors)) for _ in range(2))
        if (route := graph.find(start, goal)) is not None:
            character.position, character.velocity = start, (0, 0)
            assert await is_walked(graph, character, route), route
            assert math.dist(route.end, goal) < 0.2
            crossings += len(kinds(route))
    assert crossings > 0


@pytest.mark.parametrize("air_jumps", [0, 1, 2])
@pytest.mark.parametrize("excess", [-1, 1])
@in_game
async def test_gaps_just_within_and_just_beyond_reach_are_told_apart(scene, air_jumps, excess):
    """A box can hang over both edges. Each jump in the air may be half a tick early or late, which is 2 px."""
    gap = (air_jumps + 1) * SPEED * AIR_TIME + 14 + excess * (1 + 2 * air_jumps)
    scene.gravity = 0, GRAVITY
    slab(scene, -100, 0, 0)
    slab(scene, gap, gap + 100, 0)
    character = walker(scene, (-50, -12), air_jumps=air_jumps)
    graph = graph_for(character)
    route = graph.find(character.position, (gap + 50, -12))
    assert route is None if excess > 0 else await is_walked(graph, character, route)


@pytest.mark.parametrize("air_jumps", [0, 1])
@pytest.mark.parametrize("excess", [-1, 1])
@in_game
async def test_ledges_just_within_and_just_beyond_reach_are_told_apart(scene, air_jumps, excess):
    height = (air_jumps + 1) * HEIGHT + excess
    scene.gravity = 0, GRAVITY
    slab(scene, -100, 0, 0)
    slab(scene, 0, 100, -height)
    character = walker(scene, (-50, -12), air_jumps=air_jumps)
    graph = graph_for(character)
    route = graph.find(character.position, (50, -height))
    assert route is None if excess > 0 else await is_walked(graph, character, route)


@pytest.mark.parametrize(("headroom", "is_crossed"), [(60, True), (30, True), (4, False)])
@in_game
async def test_a_ceiling_shortens_a_jump(scene, headroom, is_crossed):
    """The 50 px take an arc 19.5 px high. Under 4 px no jump lasts for more than 23."""
    scene.gravity = 0, GRAVITY
    slab(scene, -100, 0, 0)
    slab(scene, 64, 164, 0)
    slab(scene, -200, 264, -24 - headroom - 400)
    character = walker(scene, (-50, -12))
    graph = graph_for(character)
    route = graph.find(character.position, (120, -12))
    assert await is_walked(graph, character, route) if is_crossed else route is None


TOWER = [
    "#          #",
    "#          #",
    "####T#######",
    "#   H      #",
    "#   H      #",
    "#   H      #",
    "#   H      #",
    "#   H      #",
    "#----------#",
    "#          #",
    "#          #",
    "############",
]


@in_game
async def test_it_goes_through_one_way_platforms_and_along_ladders(scene):
    build(scene, TOWER)
    character = walker(scene, spot(9, 10))
    assert graph_for(character).find(spot(9, 10), spot(9, 1)) is None
    graph = graph_for(character, climb_speed=400)
    up, down = graph.find(spot(9, 10), spot(9, 1)), graph.find(spot(9, 1), spot(9, 10))
    assert kinds(up) == ["jump", "climb"] and kinds(down) == ["climb", "drop"]
    assert await is_walked(graph, character, up) and await is_walked(graph, character, down)
    assert character.gravity_scale == 1


@in_game
async def test_a_ladder_leads_to_a_ledge_beside_it(scene):
    build(scene, ["      ", "      ", "  H###", *["  H###"] * 6, "######"])
    character = walker(scene, spot(0, 8))
    graph = graph_for(character, jump_speed=0, climb_speed=80)
    route = graph.find(spot(0, 8), spot(5, 1))
    assert kinds(route) == ["climb"] and await is_walked(graph, character, route)


@pytest.mark.parametrize(("options", "is_climbed"), [({}, True), ({"floor_limit": math.radians(30)}, False)])
@in_game
async def test_slopes_are_walked_up_to_the_floor_limit(scene, options, is_climbed):
    scene.gravity = 0, GRAVITY
    scene.add(Body(Chain([(0, 0), (100, 0), (200, -80), (300, -80)]), motion=Motion.STATIC))
    character = walker(scene, (20, -12), **options)
    graph = graph_for(character, jump_speed=0)
    route = graph.find((20, -12), (280, -100))
    assert (kinds(route) == [] and await is_walked(graph, character, route)) if is_climbed else route is None


@pytest.mark.parametrize(("step_height", "expected"), [(6, []), (4, ["jump"])])
@in_game
async def test_a_step_is_walked_up_or_jumped(scene, step_height, expected):
    scene.gravity = 0, GRAVITY
    slab(scene, 0, 100, 0)
    slab(scene, 100, 200, -5)
    character = walker(scene, (20, -12), step_height=step_height)
    graph = graph_for(character)
    route = graph.find((20, -12), (180, -17))
    assert kinds(route) == expected and await is_walked(graph, character, route)


@in_game
async def test_only_a_small_character_takes_a_tunnel(scene):
    build(scene, ["#########", "#   #   #", "#       #", "#########"])
    tall, small = walker(scene, spot(1, 2)), walker(scene, spot(2, 2), Box(10, 14))
    assert graph_for(tall).find(spot(1, 2), spot(7, 2)) is None
    assert graph_for(small).find(spot(2, 2), spot(7, 2)).seconds == pytest.approx(80 / SPEED)


@pytest.mark.parametrize(("belt", "is_crossed"), [(40, True), (0, False)])
@in_game
async def test_a_belt_lengthens_a_jump(scene, belt, is_crossed):
    scene.gravity = 0, GRAVITY
    slab(scene, -100, 0, 0, surface_speed=belt)
    slab(scene, 110, 200, 0)
    character = walker(scene, (-50, -12))
    graph = graph_for(character)
    route = graph.find((-50, -12), (150, -12))
    assert await graph.follow(character, route) if is_crossed else route is None


@in_game
async def test_what_does_not_stop_the_character_or_moves_is_left_out(scene):
    scene.gravity = 0, GRAVITY
    scene.world.layers.add("glass")
    slab(scene, 0, 300, 0)
    slab(scene, 100, 110, -400, layer="glass")
    slab(scene, 150, 160, -400, trigger=True)
    scene.add(Body(Box(10, 400), position=(200, -200)))
    assert graph_for(walker(scene, (20, -12))).find((20, -12), (280, -12)) is None
    assert kinds(graph_for(walker(scene, (40, -12), blocked_by=["default"])).find((20, -12), (280, -12))) == []


@in_game
async def test_points_stand_for_the_floor_below_them(scene):
    build(scene, TOWER)
    graph = graph_for(walker(scene, spot(9, 10)))
    assert graph.find(spot(9, 10), (100, 60)).end == (100, 116)
    assert graph.find(spot(9, 10), (100, 176)).end == (100, 164)
    assert math.dist(graph.find(spot(9, 10), (17, 170)).end, (23, 164)) < 0.1
    assert graph.find(spot(9, 10), (150, 40)) is None and graph.find((150, 40), spot(9, 10)) is None
    assert graph.find(spot(9, 10), (500, 0)) is None
    short = graph.find(spot(9, 10), spot(8, 1), nearest=True)
    assert not short.complete and short.end == spot(8, 7)


@in_game
async def test_no_route_depends_on_what_was_asked_before(scene):
    build(scene, random_plan(3))
    character = walker(scene, (0, -100))
    prepared, digest = graph_for(character), scene.world.digest()
    ends = [(one[0], other[-1]) for one, other in zip(prepared.floors, reversed(prepared.floors), strict=True)]
    fresh = [graph_for(character).find(*pair, nearest=True) for pair in ends[:5]]
    assert scene.world.digest() == digest
    await prepared.prepare(links=20)
    assert [prepared.find(*pair, nearest=True) for pair in ends[:5]] == fresh


@in_game
async def test_an_update_takes_in_changes_of_the_level(scene):
    bodies = build(scene, ["#####", "# # #", "# # #", "#####"])
    graph = graph_for(walker(scene, spot(1, 2)))
    await ticks(scene, 2)
    assert not graph.update() and graph.find(spot(1, 2), spot(3, 2)) is None
    bodies[2, 1].destroy()
    bodies[2, 2].enabled = False
    assert graph.update() and graph.find(spot(1, 2), spot(3, 2)).complete


@in_game
async def test_mistakes_are_named(scene):
    character = walker(scene, spot(1, 0))
    with pytest.raises(ValueError, match="gravity that points down"):
        graph_for(character)
    build(scene, ["    ", "####"])
    with pytest.raises(TypeError, match="for a Character"):
        graph_for(Node())
    with pytest.raises(ValueError, match="jump_speed"):
        graph_for(character, jump_speed=-320)
    graph = graph_for(character)
    with pytest.raises(TypeError, match="no way was found"):
        graph.follow(character, None)
    with pytest.raises(TypeError, match="use find and follow"):
        graph.chase(character, (3, 4))
    with pytest.raises(ValueError, match="whose air_jumps is 0"):
        graph.chase(walker(scene, spot(3, 0), air_jumps=1), character)


@pytest.mark.parametrize("gap", [13, 14, 14.5, 16, 19])
@in_game
async def test_a_hole_is_seen_however_little_wider_than_the_character_it_is(scene, gap):
    scene.gravity = 0, GRAVITY
    slab(scene, -100, 0, 0)
    slab(scene, gap, 100, 0)
    character = walker(scene, (-50, -12))
    graph = graph_for(character)
    assert len(graph.floors) == (1 if gap < 14 else 2)
    for start in (-50, -50.5, -51, -51.5):
        character.position = start, -12
        assert await is_walked(graph, character, graph.find(character.position, (80, -12)))
