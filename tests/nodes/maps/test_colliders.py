"""The bodies that a map makes."""

import numpy as np
import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st

from nodes import Body, Character, MapBody, Node, TileMap
from physics import Box, Circle, Motion
from reactor import AssetError
from tests.kit import collect, in_game, play, ticks
from tests.nodes.maps.kit import (
    FULL,
    RAMP,
    STRIP,
    D,
    H,
    V,
    extent,
    layer,
    level,
    objects,
    properties,
    tile,
    tileset,
    write_tmx,
)

ROCK = tile(0, FULL)


def extents(made):
    return sorted(map(extent, made.layer("Ground").colliders))


def area(ring):
    x, y = ring.T
    return (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


@pytest.mark.parametrize(
    ("flags", "expected"),
    [(0, (0, 0, 16, 4)), (V, (0, 12, 16, 16)), (D, (0, 0, 4, 16)), (H | D, (12, 0, 16, 16)), (V | D, (0, 0, 4, 16))],
)
def test_a_collider_turns_with_its_picture(tmp_path, flags, expected):
    assert extents(level(tmp_path, [[flags | 1]], tile(0, STRIP))) == [expected]


def test_like_shapes_merge_and_unlike_surfaces_do_not(tmp_path):
    sloppy = '<object x="0.2" y="-0.1" width="15.7" height="16.3"/>'
    tiles = ROCK, tile(1, sloppy), tile(2, STRIP), tile(3, FULL, "Ice", friction=0.0)
    made = level(tmp_path, ["333.", "333.", "1244", "2144"], *tiles)
    assert extents(made) == [(0, 0, 48, 4), (0, 16, 48, 20), (0, 32, 32, 64), (32, 32, 64, 64)]
    assert {body.class_name: body.friction for body in made.layer("Ground").colliders} == {"": 0.6, "Ice": 0}


def test_which_layers_are_solid(tmp_path):
    walls = layer(["22", "23"], properties(solid=True), name="Walls", visible=0)
    far = layer(["11"], name="Far", parallaxx=0.5)
    path = write_tmx(tmp_path, tileset(ROCK, tile(2, solid=False)), layer(["12", ".."]), walls, far)

    def solid(**options):
        return [each.solid_cells().sum() for each in TileMap.load(path, **options).layers]

    assert (solid(), solid(solid=["Ground", "Far"]), solid(solid=True)) == ([1, 3, 0], [2, 3, 2], [2, 3, 0])
    assert solid(solid=False) == [0, 0, 0]
    with pytest.raises(LookupError, match='did you mean "Walls"'):
        solid(solid="Wall")


def test_a_property_out_of_range_is_refused_and_one_of_another_type_is_the_games_own(tmp_path):
    with pytest.raises(AssetError, match=r'layer "Ground": tile 0 .* property "restitution": it must be from 0 to 1'):
        level(tmp_path, ["1"], tile(0, FULL, restitution=2.0))
    [body] = level(tmp_path, ["1"], tile(0, FULL, trigger="door", friction="0.25")).layer("Ground").colliders
    assert (body.trigger, body.friction, body.properties["trigger"]) == (False, 0.25, "door")


@in_game
async def test_characters_boxes_and_balls_cross_every_join_unhindered(scene, tmp_path):
    scene.gravity = (0, 900)
    kinds = [tile(id, FULL, f"Kind{id}") for id in range(3)]
    scene.add(level(tmp_path, ["1" * 70 + "123" * 10], *kinds))
    hero = scene.add(Character(Box(14, 14), position=(300, -7)))
    box = scene.add(Body(Box(14, 14), position=(270, -7), velocity=(120, 0), friction=0))
    ball = scene.add(Body(Circle(7), position=(240, -7), velocity=(120, 0), friction=0))
    for _ in range(600):
        hero.walk_at(120)
        await scene.game.tick
        assert hero.wall is None and [hero.y, box.y, ball.y] == pytest.approx([-7] * 3, abs=0.01)
    assert [hero.x, box.x, ball.x] == pytest.approx([1500, 1470, 1440], abs=0.01)


@in_game
async def test_slopes_are_walked_and_rolled_without_a_bump(scene, tmp_path):
    scene.gravity = (0, 900)
    rows = ["." * (7 - row) + "2" + "1" * (row + 4) for row in range(6)] + ["1" * 12]
    scene.add(level(tmp_path, rows, ROCK, tile(1, RAMP)))
    ball = scene.add(Body(Circle(5), position=(120 - 5 / 2**0.5, 8 - 5 / 2**0.5), friction=0))
    await trio.sleep(0.45)
    assert tuple(ball.velocity) == pytest.approx((-450 * 0.45, 450 * 0.45), rel=1e-3)
    ball.destroy()
    hero = scene.add(Character(Box(10, 14), position=(10, 89)))
    await ticks(scene, 2)
    for _ in range(80):
        hero.walk_at(120)
        await scene.game.tick
        assert hero.on_floor and hero.wall is None
    assert tuple(hero.position) == pytest.approx((170, -7), abs=0.05)


@pytest.mark.parametrize(("start", "speed"), [(110, 0), (20, 500)], ids=["down", "up"])
@pytest.mark.parametrize("late", [False, True], ids=["loaded", "placed"])
@in_game
async def test_a_crate_slides_over_the_corners_under_a_slope_and_at_its_crest(scene, tmp_path, start, speed, late):
    scene.gravity = (0, 900)
    rows = ["." * (7 - row) + "2."[late] + "1" * (row + 4) for row in range(8)]
    made = scene.add(level(tmp_path, rows, ROCK, tile(1, RAMP)))
    for row in range(8):
        made.layer("Ground")[7 - row, row] = 2
    out = 7 / 2**0.5
    pose = {"position": (start - out, 128 - start - out), "rotation": -np.pi / 4}
    crate = scene.add(Body(Box(14, 14), velocity=(speed, -speed), friction=0, **pose))
    await trio.sleep(seconds := 0.26 if speed else 0.6)
    assert crate.x > 124 if speed else crate.x < 30
    assert crate.velocity.x == pytest.approx(speed - 450 * seconds, abs=3 if speed else 0.1)
    assert len(made.outlines()) == 1


@in_game
async def test_stacked_one_way_tiles_each_catch_a_jumper(scene, tmp_path):
    scene.gravity = (0, 900)
    made = scene.add(level(tmp_path, ["22", "22", "..", "11"], ROCK, tile(1, FULL, one_way=True)))
    hero = scene.add(Character(Box(10, 10), position=(16, 43)))
    await ticks(scene, 2)
    hero.jump((2 * 900 * 40) ** 0.5)
    await hero.landed
    assert hero.y == pytest.approx(11, abs=0.05)
    assert made.solid_cells().sum(axis=1).tolist() == [0, 0, 0, 2]


def test_directions_follow_a_flipped_tile(tmp_path):
    made = level(tmp_path, [[1, 1 | H, 1 | H | D]], tile(0, FULL, one_way=True, surface_speed=5.0))
    found = [(body.one_way, body.surface_speed) for body in sorted(made.layer("Ground").colliders, key=extent)]
    assert found == [((0, -1), 5), ((0, -1), -5), ((1, 0), 5)]


@in_game
async def test_triggers_and_collision_layers_come_from_properties(scene, tmp_path):
    made = scene.add(level(tmp_path, [".221"], ROCK, tile(1, FULL, "Water", trigger=True, collision_layer="wet")))
    ball = scene.add(Body(Circle(2), position=(0, 8), velocity=(600, 0)))
    hit = await ball.trigger_entered
    assert isinstance(hit.other, MapBody) and (hit.other.layer, scene.group("Water")) == ("wet", [hit.other])
    assert made.tile_hit(hit) == (made.layer("Ground"), (1, 0), made.tile("Water"))
    assert made.tile_hit(await ball.collision_entered).cell == (3, 0)
    assert made.tile_hit(scene.raycast((60, -9), (60, 9))).cell == (3, 0)
    assert made.tile_hit(scene.raycast((-9, 0), (-9, 9))) is None


@pytest.mark.parametrize(("x", "column"), [(30, 1), (34, 2), (-3, 0)])
@in_game
async def test_a_head_strikes_the_block_that_it_is_more_under(scene, tmp_path, x, column):
    scene.gravity = (0, 900)
    made = scene.add(level(tmp_path, ["1111"], ROCK))
    hero = scene.add(Character(Box(14, 14), position=(x, 40), velocity=(0, -300)))
    assert made.tile_hit(await hero.hit_ceiling).cell == (column, 0)


@in_game
async def test_contacts_with_untouched_cells_go_on_through_a_change(scene, tmp_path):
    scene.gravity = (0, 900)
    ground = scene.add(level(tmp_path, ["1" * 12, "1" * 12], ROCK)).layer("Ground")
    hero = scene.add(Character(Box(14, 14), position=(24, -7)))
    box, faller = (scene.add(Body(Box(10, 10), position=(x, -5))) for x in (168, 88))
    ball = scene.add(Body(Circle(5), position=(130, -5), velocity=(3, 0)))
    signals = [hero.bumped, hero.landed]
    signals += [signal for body in (hero, box, ball) for signal in (body.collision_entered, body.collision_exited)]
    heard, left = [collect(signal) for signal in signals], collect(faller.collision_exited, lambda: scene.time)
    await trio.sleep(1.005)
    counts, floor = list(map(len, heard)), hero.floor.other
    ground[5, 0] = ground[5, 1] = None
    assert scene.raycast((88, 1), (88, 40)) is None
    await trio.sleep(0.5)
    ground[3, 0] = None
    ground[5, 1] = 1
    await trio.sleep(0.5)
    assert list(map(len, heard)) == counts and hero.floor.other is floor and box.touching == [floor]
    assert left[0] == pytest.approx(1.005) and faller.y > 40
    ground.fill((0, 0), (12, 2), None)
    await ticks(scene, 3)
    assert [len(values) for values in heard[2::2]] == [len(values) for values in heard[3::2]]


@in_game
async def test_a_swimmer_stays_in_water_that_is_drained_elsewhere(scene, tmp_path):
    ground = scene.add(level(tmp_path, ["1111"], tile(0, FULL, trigger=True))).layer("Ground")
    swimmer = scene.add(Body(Circle(3), position=(8, 8)))
    entered, exited = collect(swimmer.trigger_entered), collect(swimmer.trigger_exited)
    await ticks(scene, 2)
    ground[2, 0] = None
    await ticks(scene, 5)
    assert (len(entered), len(exited)) == (1, 0)
    ground[3, 0] = None
    ground[0, 0] = None
    await ticks(scene, 5)
    assert (len(entered), len(exited)) == (1, 1)


@in_game
async def test_a_pool_of_any_shape_is_entered_and_left_once(scene, tmp_path):
    made = scene.add(level(tmp_path, ["1.1.1", "111..", ".1..."], tile(0, FULL, trigger=True)))
    diver = scene.add(Body(Circle(2), position=(8, -8), velocity=(30, 100)))
    entered, exited = collect(diver.trigger_entered), collect(diver.trigger_exited)
    await trio.sleep(1)
    assert (len(entered), len(exited), len(made.layer("Ground").colliders)) == (1, 1, 2)
    assert [made.tile_hit(hit).cell for hit in entered + exited] == [(0, 0), (1, 2)]


@in_game
async def test_what_is_stuck_in_a_wall_stays_when_the_wall_changes(scene, tmp_path):
    ground = scene.add(level(tmp_path, ["1111"], ROCK)).layer("Ground")
    arrow = scene.add(Node(position=(5, 0)))
    arrow.reparent(scene.raycast((5, -9), (5, 9)).body)
    ground[2, 0] = None
    assert arrow.alive and tuple(arrow.world_position) == (5, 0)


@in_game
async def test_a_rewind_leaves_the_colliders_as_the_tiles_are(scene, tmp_path):
    ground = scene.add(level(tmp_path, ["111.", "....", "111."], ROCK)).layer("Ground")
    ground.colliders[0].add(Node())
    await scene.game.tick
    saved = scene.snapshot()
    ground[1, 0], ground[1, 2], ground[3, 1] = None, None, 1
    await scene.game.tick
    scene.rewind(saved)
    solid = [[len(scene.point_query(ground.center_of((x, y)))) for x in range(4)] for y in range(3)]
    assert solid == ground.cells.tolist() == [[1, 0, 1, 0], [0, 0, 0, 1], [1, 0, 1, 0]]


@in_game
async def test_colliders_follow_the_maps_place_and_scale(scene, tmp_path):
    made = scene.add(level(tmp_path, [".11"], ROCK, load={"scale": 2}))
    made.position = (100, 0)
    assert extents(made) == [(132, 0, 196, 32)]
    await scene.game.tick
    made.scale = (-3, 1)
    assert tuple(scene.raycast((200, 8), (0, 8)).point) == pytest.approx((52, 8))
    assert made.tile_hit(scene.raycast((200, 8), (0, 8))).cell == (1, 0)
    made.enabled = False
    assert scene.world.bodies == []


EDITS = st.lists(st.tuples(st.integers(58, 67), st.integers(0, 3), st.integers(1, 3), st.integers(0, 2)), max_size=12)


@settings(max_examples=25)
@given(edits=EDITS, orientation=st.sampled_from(["orthogonal", "isometric", "staggered", "hexagonal"]))
def test_after_any_changes_each_solid_cell_is_in_exactly_one_body(tmp_path_factory, edits, orientation):
    rows, shape = ["." * 58 + "1" * 12] * 4, {"orientation": orientation, "hexsidelength": 8}
    made = level(tmp_path_factory.mktemp("map"), rows, load={"solid": True}, **shape)
    ground = made.layer("Ground")

    async def edit(scene):
        scene.add(made)
        scene.add(Body(Box(60, 20), position=made.center_of((63, 1)), trigger=True, motion=Motion.KINEMATIC))
        for column, row, length, gid in edits:
            ground.fill((column, row), (length, 1), gid)
            await scene.game.tick
        points = [[made.center_of((x, y)) for x in range(58, 70)] for y in range(4)]
        return [[len(scene.point_query(point, triggers=False)) for point in row] for row in points]

    assert play(edit) == (ground.cells[:, 58:] > 0).tolist()


def test_outlines_go_round_solid_areas_and_their_holes(tmp_path):
    rows = ["." * 62 + row for row in ("111.3", "1.1..", "111.2")]
    made = level(tmp_path, rows, ROCK, tile(1, RAMP), tile(2, FULL, trigger=True))
    assert sorted((area(ring), len(ring)) for ring in made.outlines()) == [(-256, 4), (128, 3), (48 * 48, 4)]
    made.layer("Ground").position = (5, 0)
    assert min(ring[:, 0].min() for ring in made.outlines()) == 62 * 16 + 5
    assert level(tmp_path, ["2"], ROCK).outlines() == []


def test_shapes_on_an_isometric_grid_lie_on_the_diamond(tmp_path):
    grid = '<grid orientation="isometric" width="16" height="8"/>'
    square = tile(0, '<object width="8" height="8"/>')
    made = level(tmp_path, ["11", "11"], grid, square, orientation="isometric", tileheight=8)
    assert len(made.layer("Ground").colliders) == 1
    assert sorted(made.outlines()[0].tolist()) == [[0, 8], [16, 0], [16, 16], [32, 8]]


def test_objects_are_solid_by_their_tiles_or_their_layer(tmp_path):
    shapes = objects(
        '<object id="1" x="10" y="20" width="30" height="10"/>',
        '<object id="2" x="0" y="0" width="8" height="8"><ellipse/></object>',
        '<object id="3" x="0" y="0" width="8" height="20"><capsule/></object>',
        '<object id="4" x="50" y="0"><polyline points="0,0 10,5 10,5 20,0"/></object>',
        '<object id="5" x="0" y="0"><polygon points="0,0 9,9 9,0 0,9"/></object>',
        '<object id="6" x="5" y="5"><point/></object>',
        f'<object id="7" x="0" y="64" width="32" height="32" gid="{1 | V}"/>',
    )
    path = write_tmx(tmp_path, tileset(tile(0, STRIP)), shapes)

    def found(**options):
        bodies = [node for node in TileMap.load(path, **options).walk() if isinstance(node, MapBody)]
        return {body.source.id: extent(body) for body in bodies}

    assert found() == {7: (0, 56, 32, 64)}
    solid = {1: (10, 20, 40, 30), 2: (0, 0, 8, 8), 3: (0, 0, 8, 20), 4: (50, 0, 70, 5), 5: (0, 0, 9, 9)}
    assert found(solid="Things") == solid | found()


def test_a_collision_shape_can_stand_on_a_template(tmp_path):
    (tmp_path / "post.tx").write_text(
        f'<template><object width="4" height="6">{properties(friction=0.1)}</object></template>'
    )
    [body] = level(tmp_path, ["1"], tile(0, '<object template="post.tx" x="2" y="3"/>')).layer("Ground").colliders
    assert (extent(body), body.friction) == ((2, 3, 6, 9), 0.1)


def test_outlines_after_changes_are_those_of_the_cells(tmp_path):
    random = np.random.default_rng(1)
    solid = np.zeros((132, 132), int)
    solid[58:70, 58:70], solid[63:66], solid[:, 128] = random.integers(0, 2, (12, 12)), 1, 1
    made = level(tmp_path, solid.tolist(), ROCK)
    for column, row in [(0, 0), (64, 64), (63, 63), (128, 64), (128, 127), *random.integers(61, 67, (5, 2)).tolist()]:
        made.layer("Ground")[column, row] = solid[row, column] = 1 - solid[row, column]
        rings, framed = made.outlines(), np.pad(solid, 1)
        sides = sum(np.abs(np.diff(framed, axis=axis)).sum() for axis in (0, 1))
        assert sum(map(area, rings)) == solid.sum() * 256
        assert sum(np.abs(ring - np.roll(ring, 1, axis=0)).sum() for ring in rings) == sides * 16
        rings[0][:] = 0  # they are copies


@pytest.mark.parametrize("when", ["at rest", "paused", "disabled", "moving"])
@in_game
async def test_all_of_a_layers_bodies_are_alike_and_each_is_its_own(scene, tmp_path, when):
    carrier = scene.add(Node(position=(100, 0), scale=2, enabled=when != "disabled"))
    if when == "paused":
        carrier.pause()
    if when == "moving":
        carrier.tween("y", to=6, seconds=0.1)
    made = carrier.add(level(tmp_path, ["1.1.11"], tile(0, FULL, "Ice", friction=0.1, collision_layer="cold")))
    carrier.enabled = True
    bodies = made.layer("Ground").colliders
    assert [body.frozen for body in scene.world.bodies] == [when == "paused"] * 3 and scene.group("Ice") == bodies
    bodies[0].friction, bodies[1].friction = 0.2, 0.3
    bodies[1].add(Node())
    await trio.sleep(0.05)
    hits = [scene.raycast((x, -50), (x, 50), layers=["cold"]) for x in (101, 195, 291)]
    assert [hit.body for hit in hits] == bodies
    assert [hit.point.y for hit in hits] == pytest.approx([3 if when == "moving" else 0] * 3)
    made.enabled = False
    made.enabled = True
    assert [(body.friction, len(body.children)) for body in bodies] == [(0.2, 0), (0.3, 1), (0.1, 0)]
    made.destroy()
    assert scene.world.bodies == scene.group("Ice") == []


@pytest.mark.parametrize("who", ["map", "parent"])
@in_game
async def test_colliders_follow_a_tween_of_the_scale(scene, tmp_path, who):
    parent = scene.add(Node())
    made = parent.add(level(tmp_path, [".11"], ROCK))
    node = made if who == "map" else parent
    node.scale = 0
    assert scene.point_query((5, 5)) == []
    growth, ends = node.tween("scale", to=2.1, seconds=0.21), []
    for wait in (trio.sleep(0.1), growth):
        await wait
        ends += [scene.raycast((x, 4), (200 - x, 4)).point.x for x in (0, 200)]
    assert ends == pytest.approx([16, 48, 16 * 2.1, 48 * 2.1])


@in_game
async def test_what_rests_on_a_growing_map_keeps_its_one_contact(scene, tmp_path):
    scene.gravity = (0, 900)
    made = scene.add(level(tmp_path, ["1111"], ROCK))
    crate, hero = (
        scene.add(Body(Box(8, 8), position=(20, -4))),
        scene.add(Character(Box(8, 8), position=(40, -5))),
    )
    entered, exited = collect(crate.collision_entered), collect(crate.collision_exited)
    await trio.sleep(0.2)
    await made.tween("scale", to=1.5, seconds=0.3)
    await trio.sleep(0.1)
    assert (len(entered), len(exited)) == (1, 0) and [crate.y, hero.y] == pytest.approx([-4, -4], abs=0.3)


@pytest.mark.parametrize(
    ("points", "inside", "outside"),
    [
        ("0,0 40,40 40,0 0,40", [(5, 20), (35, 20)], [(20, 5), (20, 35)]),
        ("0,0 40,0 40,40 0,40 0,0 10,20 20,30 30,20 20,10 10,20", [(20, 35), (35, 20)], [(20, 20)]),
    ],
    ids=["bow tie", "ring"],
)
def test_a_polygon_that_crosses_or_touches_itself_is_solid_within(tmp_path, points, inside, outside):
    async def body(scene):
        shape = f'<object><polygon points="{points}"/></object>'
        scene.add(TileMap.load(write_tmx(tmp_path, objects(shape)), solid="Things"))
        return [bool(scene.world.overlap(Circle(1), point)) for point in inside + outside]

    assert play(body) == [True] * len(inside) + [False] * len(outside)
