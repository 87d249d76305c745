"""Keeping apart, and walls."""

import math

import numpy as np
import pytest
import trio

from nodes import Body, Crowd
from physics import Box, Circle, Motion, Segment
from reactor import polar
from tests.kit import TICK, in_game, ticks


def wall(scene, shape, position, **options):
    return scene.add(Body(shape, position=position, **{"motion": Motion.STATIC} | options))


def gaps_to_nearest(crowd):
    distances = np.linalg.norm(crowd.positions[:, None] - crowd.positions, axis=2) - crowd.radii - crowd.radii[:, None]
    np.fill_diagonal(distances, np.inf)
    return distances.min(axis=1)


@in_game
async def test_a_crowd_that_presses_on_one_point_keeps_its_distances_and_comes_to_rest(scene):
    crowd = scene.add(Crowd(radius=10, speed=70, keep_apart=True))
    crowd.insert([polar(i * 2.399963, 15 * math.sqrt(i + 20)) for i in range(600)])
    for tick in range(600):
        crowd.seek(polar(min(tick, 240) / 60, 60))
        before = crowd.positions.copy()
        await scene.game.tick
    assert gaps_to_nearest(crowd).min() > -1.01  # the right of way is a twentieth of 20
    assert np.median(gaps_to_nearest(crowd)) < 0.1
    assert np.linalg.norm(crowd.positions - before, axis=1).mean() < 0.05 * 70 * TICK


@in_game
async def test_members_that_are_inserted_at_one_point_ease_apart(scene):
    crowd = scene.add(Crowd(keep_apart=True))
    crowd.insert(np.zeros((200, 2)), radii=[40] + [5] * 199)
    await ticks(scene, 300)
    assert gaps_to_nearest(crowd).min() > -0.1


@in_game
async def test_a_packed_column_marches_at_full_speed(scene):
    crowd = scene.add(Crowd(radius=5, keep_apart=True))
    crowd.insert([(10 * i, 0) for i in range(10)], velocities=(60, 0))
    await ticks(scene, 30)  # in which each opens a gap of about one step to the next
    before = crowd.positions.copy()
    await ticks(scene, 60)
    assert crowd.positions - before == pytest.approx(np.array([(60, 0)] * 10))


@in_game
async def test_a_push_shoves_a_neighbour_and_walking_does_not(scene):
    crowd = scene.add(Crowd(radius=5, keep_apart=True))
    crowd.insert([(0, 0), (10, 0), (0, 50), (10, 50)], velocities=[(99, 0), (0, 0), (0, 0), (0, 0)])
    crowd[2].push((99, 0))
    await ticks(scene, 60)
    assert crowd.positions[1, 0] == pytest.approx(10, abs=1e-5) and crowd.positions[3, 0] > 13


@pytest.mark.parametrize("seed", range(6))
@in_game
async def test_a_crowd_does_not_jam_in_a_door(scene, seed):
    for side in (-1, 1):
        wall(scene, Box(32, 400), (0, side * 216))
    crowd = scene.add(Crowd(radius=10, speed=70, keep_apart=True, walls="default"))
    crowd.insert(np.random.default_rng(seed).uniform(-60, 60, (12, 2)) - (100, 0))
    with trio.fail_after(15):
        while crowd.count:
            crowd.seek((40, 0))
            await scene.game.tick
            crowd.remove(crowd.positions[:, 0] > 30)
    assert scene.time > 11 * 12 / 70  # they went in single file, each at least a door's spare width behind the last


@in_game
async def test_a_member_slides_over_the_joins_of_tiles_at_full_speed(scene):
    for i in range(40):
        wall(scene, Box(16, 16), (16 * i, 8))
    crowd = scene.add(Crowd(radius=5, walls="default"))
    crowd.insert((0, -20))
    for _ in range(120):
        crowd.velocities = (250, 100)
        await scene.game.tick
    assert crowd.positions[0] == pytest.approx((500, -5), abs=1e-5)


@pytest.mark.parametrize("speed", [100, 7_000, 50_000])
@in_game
async def test_a_bouncing_member_goes_as_the_closed_form_says(scene, speed):
    for x in (-55, 55):
        wall(scene, Segment((0, -1e4), (0, 1e4)), (x, 0))
    crowd = scene.add(Crowd(radius=5, walls="default", bounce=1))
    crowd.insert((0, 0), velocities=(speed, 30))
    await ticks(scene, 67)
    folded = 50 - abs((speed * 67 * TICK + 50) % 200 - 100)
    assert crowd.positions[0] == pytest.approx((folded, 30 * 67 * TICK), abs=1e-3)


@pytest.mark.parametrize("bounce", [0, 0.5])
@in_game
async def test_nobody_leaves_a_pen_of_thin_walls_whatever_shoves_it(scene, bounce):
    corners = [(-150, -100), (200, 0), (-150, 100)]
    for a, b in zip(corners, corners[1:] + corners[:1], strict=True):
        wall(scene, Segment(a, b), (0, 0))
    wall(scene, Box(160, 6), (-60, 0), motion=Motion.KINEMATIC, angular_velocity=9)
    ram = wall(scene, Circle(30), (0, 0), motion=Motion.KINEMATIC)
    dice, crowd = np.random.default_rng(3), scene.add(Crowd(radius=4, keep_apart=True, walls="default", bounce=bounce))
    crowd.insert(dice.uniform(-25, 25, (80, 2)))
    for tick in range(240):
        ram.velocity = (1500 if tick // 20 % 2 == tick // 10 % 2 else -1500, 0)
        crowd.velocities = dice.normal(0, 2000, (80, 2)) * (tick % 3 == 0)
        await scene.game.tick
        x, y = crowd.positions.T
        assert (x > -150).all() and (abs(y) < (200 - x) * 100 / 350).all()


@in_game
async def test_a_fast_body_sweeps_members_before_it(scene):
    plough = wall(scene, Box(2, 100), (0, 0), motion=Motion.KINEMATIC, velocity=(6000, 0))
    crowd = scene.add(Crowd(radius=3, walls="default"))
    crowd.insert([(150, 0), (150, 80)])
    await ticks(scene, 5)
    assert crowd.positions == pytest.approx(np.array([(plough.x + 4, 0), (150, 80)]))


@in_game
async def test_a_member_that_is_inserted_in_a_wall_leaves_it_by_the_nearest_side(scene):
    wall(scene, Box(100, 100), (0, 0))
    crowd = scene.add(Crowd(radius=5, walls="default"))
    crowd.insert((10, 40))
    await ticks(scene, 3)
    assert crowd.positions[0] == pytest.approx((10, 55))


@in_game
async def test_only_solid_bodies_on_its_layers_stop_a_member_and_a_one_way_body_from_one_side(scene):
    scene.world.layers.add("ghost")
    wall(scene, Box(20, 2), (0, 0), trigger=True)
    wall(scene, Box(20, 2), (100, 0), layer="ghost")
    wall(scene, Box(60, 2), (220, 0), one_way=(0, -1))
    crowd = scene.add(Crowd(radius=4, walls="default"))
    crowd.insert([(0, -30), (100, -30), (200, -30), (240, 30)], velocities=[(0, 60)] * 3 + [(0, -60)])
    await ticks(scene, 60)
    assert crowd.positions[:, 1] == pytest.approx([30, 30, -5, -30])


@in_game
async def test_a_few_members_among_many_walls_are_stopped_too(scene):
    for i in range(50):
        wall(scene, Box(10, 10), (100, 10 * i))
    crowd = scene.add(Crowd(radius=4, walls="default"))
    crowd.insert([(0, 33), (0, 470)], velocities=(9000, 0))
    await ticks(scene, 2)
    assert crowd.positions[:, 0] == pytest.approx([91, 91])


@in_game
async def test_a_member_that_is_inserted_between_ticks_moves_from_then(scene):
    crowd = scene.add(Crowd())
    await trio.sleep(0.01)
    crowd.insert((0, 0), velocities=(600, 0))
    await ticks(scene, 6)
    assert (crowd.positions[0, 0], crowd.ages[0]) == pytest.approx((600 * 0.09, 0.09))


@pytest.mark.parametrize(("column", "value"), [("positions", math.nan), ("velocities", math.inf), ("radii", 0)])
def test_a_number_that_makes_no_sense_is_named(assets, column, value):
    @in_game
    async def spoil(scene):
        crowd = scene.add(Crowd(name="Bats"))
        crowd.insert(np.zeros((3, 2)))
        getattr(crowd, column)[2] = value
        await ticks(scene, 1)

    with pytest.raises(ValueError, match=f"the {column} of /Level/Bats must be .* member 2 has"):
        spoil(assets=assets)


@in_game
async def test_an_unknown_layer_is_refused_where_it_is_given(scene):
    crowd = scene.add(Crowd())
    for act in (lambda: scene.add(Crowd(walls="defalt")), lambda: crowd.hits("defalt")):
        with pytest.raises(ValueError, match='did you mean "default"'):
            act()
    with pytest.raises(ValueError, match="defalt"):
        crowd.walls = "defalt"
    assert crowd.walls == ()
