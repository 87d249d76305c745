"""Columns, ids, selections, queries and steering."""

import math
import random

import numpy as np
import pytest

from nodes import Crowd, CrowdColumn, Game, NavGrid, Scene, unit_vectors
from reactor import ExactRandom
from render import Image
from tests.kit import TICK, in_game, ticks
from tests.pictures import painted


class Foes(Crowd):
    health = CrowdColumn(3)
    aim = CrowdColumn((1.0, 0.0))
    angry = CrowdColumn(False)


def row_of(count):
    return [(10.0 * i, 0.0) for i in range(count)]


def test_new_members_get_the_defaults_and_the_keywords():
    foes = Foes(radius=5, speed=20)
    foes.insert(row_of(2))
    foes.insert((7, 8), health=9, aim=(0, 1), angry=True, tints=(1, 0, 0), radii=2)
    assert foes.positions.tolist() == [[0, 0], [10, 0], [7, 8]]
    assert (foes.health.tolist(), foes.angry.tolist(), foes.aim[2].tolist()) == (
        [3, 3, 9],
        [False, False, True],
        [0, 1],
    )
    assert (foes.radii.tolist(), foes.speeds.tolist(), foes.tints[2].tolist()) == ([5, 5, 2], [20] * 3, [1, 0, 0, 1])


def test_one_point_serves_as_many_members_as_a_column_has_values():
    foes = Foes()
    assert [len(foes.insert((1, 2), aim=(0, 1), health=health)) for health in (5, [5, 6, 7], [])] == [1, 3, 0]
    assert foes.positions.tolist() == [[1, 2]] * 4


def test_a_column_is_a_view():
    foes = Foes()
    foes.insert(row_of(3))
    foes.positions[1, 1] = 4
    foes.health -= 1
    foes.health[foes.positions[:, 1] > 0] = 7
    assert (foes.health.tolist(), foes[1].positions.tolist()) == ([2, 7, 2], [[10, 4]])


def test_ids_follow_their_members_through_any_inserts_and_removals():
    dice, foes, model, kept = random.Random(1), Foes(), {}, []
    for _ in range(200):
        health = [dice.randrange(1000) for _ in range(dice.randrange(6))]
        new = foes.insert(row_of(len(health)), health=health)
        assert not set(new.ids.tolist()) & {id for members in kept for id in members.ids.tolist()}
        model |= dict(zip(new.ids.tolist(), health, strict=True))
        kept.append(new)
        rows = dice.choices(range(foes.count), k=dice.randrange(5)) if foes.count else []
        doomed = sorted({list(model)[row] for row in rows})
        assert foes.remove(rows).health.tolist() == [model.pop(id) for id in doomed]
        assert dict(zip(foes.ids.tolist(), foes.health.tolist(), strict=True)) == model
    for members in kept:
        assert members.living().health.tolist() == [model[id] for id in members.ids.tolist() if id in model]


def test_a_member_that_is_listed_twice_counts_twice():
    foes = Foes()
    foes.insert(row_of(3), health=10)
    some = foes[[2, 0, 2]]
    some.health -= [1, 2, 3]
    some.aim *= 2
    some.push((5, 0))
    assert (foes.health.tolist(), foes.aim[:, 0].tolist()) == ([8, 10, 6], [2, 1, 4])
    assert foes.pushes[:, 0].tolist() == [5, 0, 10]
    assert type(some.health + 1) is np.ndarray
    assert len(foes.remove(some)) == 2


@in_game
async def test_a_removed_member_can_be_read_until_the_next_tick_and_is_skipped_by_writes(scene):
    foes = scene.add(Foes())
    all_three = foes.insert(row_of(3), health=[1, 2, 3])
    foes.remove(1)
    all_three.health += [10, 20, 30]
    assert (all_three.health.tolist(), all_three.alive.tolist()) == ([11, 2, 33], [True, False, True])
    assert len(foes.remove(all_three[1])) == 0
    await ticks(scene, 1)
    all_three.health = [4, 5, 6]
    assert foes.health.tolist() == [4, 6]
    with pytest.raises(LookupError, match="health of member 1, which was removed"):
        _ = all_three.health


@pytest.mark.parametrize(
    ("act", "error", "message"),
    [
        (lambda foes: foes.insert((0, 0), helth=1), TypeError, 'no column "helth".*"health"'),
        (lambda foes: foes.insert((0, 0), health=1.5), TypeError, "health takes whole numbers"),
        (lambda foes: foes.insert(row_of(2), health=[1, 2, 3]), ValueError, "all 2 members or for each"),
        (lambda foes: foes.insert((0, math.nan)), ValueError, "must be finite"),
        (lambda foes: foes.insert((0, 0), tints=(255, 0, 0)), ValueError, "from 0 to 1"),
        (lambda foes: foes.insert(np.zeros((1_000_000, 2))), ValueError, "at most 1,000,000"),
        (lambda foes: foes.insert((0, 0), ids=5), AttributeError, "cannot be set"),
        (lambda foes: foes.ids.fill(0), ValueError, "read-only"),
        (lambda foes: foes.remove([True]), ValueError, "1 values for 2 rows"),
        (lambda foes: foes.remove(0.5), TypeError, "picked by a mask"),
        (lambda foes: foes.remove(Foes()[:]), ValueError, "another crowd"),
        (lambda foes: setattr(foes[:], "helth", 1), AttributeError, '"health"'),
        (lambda foes: foes[:].health.__setitem__(0, 1), ValueError, "copy of a column"),
        (lambda foes: foes[:].health.__isub__(0.5), TypeError, "Cannot cast"),
        (lambda foes: foes[:].positions[:, 0].__iadd__(1), ValueError, "read-only"),
        (lambda foes: foes.push(row_of(3)), ValueError, "one for each, not 3"),
    ],
)
def test_a_mistake_is_refused_and_changes_nothing(act, error, message):
    foes = Foes()
    foes.insert(row_of(2))
    before = foes.contents
    with pytest.raises(error, match=message):
        act(foes)
    assert foes.contents == before


@pytest.mark.parametrize("name", ["positions", "speed", "alive", "count"])
def test_a_column_cannot_take_a_name_that_is_in_use(name):
    with pytest.raises(TypeError, match=f'"{name}".*rename it'):
        type("Clash", (Crowd,), {name: CrowdColumn(0.0)})


@in_game
async def test_an_empty_crowd_takes_every_call(scene):
    foes = scene.add(Foes("red.png", keep_apart=True, walls="default"))
    foes.hits(foes), foes.hits("default"), foes.insert([]), foes.remove([]), foes.clear()
    foes.seek((0, 0)), foes.flee((0, 0)), foes.turn(1), foes.push(np.zeros((0, 2))), foes[:].seek(foes.positions)
    foes[:].health -= foes.health
    await ticks(scene, 2)
    assert [len(each) for each in (foes.nearest((0, 0)), foes.within((0, 0), 9), foes.nearest_to_each([(0, 0)]))] == [
        0
    ] * 3


def test_queries_agree_with_measuring_every_member():
    dice, crowd = np.random.default_rng(2), Crowd()
    crowd.insert(dice.normal(0, 300, (500, 2)), radii=dice.choice([1, 8, 90], 500, p=[0.5, 0.49, 0.01]))
    points = np.concatenate([dice.normal(0, 400, (60, 2)), [(1e7, -1e7), (0, 9e4)]])
    gaps = np.linalg.norm(points[:, None] - crowd.positions, axis=2) - crowd.radii
    assert crowd.nearest_to_each(points).ids.tolist() == gaps.argmin(axis=1).tolist()
    for point, gap in zip(points, gaps, strict=True):
        assert crowd.within(point, 70).ids.tolist() == np.flatnonzero(gap <= 70).tolist()
        assert crowd.nearest(point, 5, reach=70).ids.tolist() == [i for i in gap.argsort()[:5] if gap[i] <= 70]


@in_game
async def test_a_seeker_goes_at_its_speed_and_stops_on_the_point(scene):
    crowd = scene.add(Crowd())
    crowd.insert([(0, 0), (300, 400)], speeds=[50, 7])
    for _ in range(120):
        crowd.seek((30, 40))
        await scene.game.tick
    assert crowd.positions == pytest.approx(np.array([(30, 40), (300 - 14 * 0.6, 400 - 14 * 0.8)]))


@in_game
async def test_fleeing_turning_and_acceleration(scene):
    crowd = scene.add(Crowd(speed=10))
    crowd.insert([(3, 4), (0, 0), (0, 0)])
    crowd[:2].flee((0, 0))
    crowd[2].seek((0, 99), acceleration=60)
    assert crowd.velocities == pytest.approx(np.array([(6, 8), (10, 0), (0, 60 * TICK)]))
    crowd.turn([math.pi / 2, math.pi, 0])
    assert crowd.velocities == pytest.approx(np.array([(-8, 6), (-10, 0), (0, 1)]))
    assert unit_vectors([0, math.pi / 2]) == pytest.approx(np.eye(2))


@in_game
async def test_a_push_fades_and_covers_its_speed_over_its_damping(scene):
    crowd = scene.add(Crowd(push_damping=6))
    crowd.insert((0, 0)).push((120, 0))
    await ticks(scene, 180)
    assert crowd.positions[0, 0] == pytest.approx(120 * TICK / (1 - math.exp(-6 * TICK)), abs=1e-3)
    assert not crowd.pushes.any()


@in_game
async def test_members_follow_a_flow_field_round_a_wall(scene):
    walls = np.zeros((5, 5), bool)
    walls[:4, 2] = True
    field = NavGrid(walls, cell_size=20).flow((90, 10))
    crowd, lowest = scene.add(Crowd(speed=120)), 0
    crowd.insert((10, 10))
    for _ in range(150):
        crowd.follow(field)
        await scene.game.tick
        lowest = max(lowest, crowd.positions[0, 1])
    assert lowest > 80 and math.dist(crowd.positions[0], (90, 10)) <= 120 * TICK


@in_game
async def test_a_member_lasts_for_its_lifetime_and_its_last_hit_is_heard(scene):
    shots, foes = scene.add(Crowd(radius=1, lifetime=0.5)), scene.add(Foes(radius=1))
    foes.insert((301, 0))
    shots.insert((0, 0), velocities=(600, 0))
    hits = await shots.hits(foes)
    assert (scene.time, shots.count, hits.members.crowd, hits.others.crowd) == (0.5, 0, shots, foes)
    assert hits.members.positions[0] == pytest.approx((300, 0))


def test_an_array_of_random_numbers_is_even_and_follows_the_seed():
    points = ExactRandom(4).uniforms((0, -10), (6, 10), (10_000, 2))
    assert (points >= (0, -10)).all() and (points < (6, 10)).all()
    assert points.mean(axis=0) == pytest.approx((3, 0), abs=4 * 20 / math.sqrt(12 * 10_000))
    assert points[0, 0] == 6 * (random.Random(4).getrandbits(64) >> 11) / 2**53


def test_arithmetic_on_a_copy_of_a_column_leaves_the_crowd_alone():
    foes = Foes()
    way = foes.insert(row_of(2)).positions
    way -= (5, 5)
    assert (way.tolist(), foes.positions.tolist()) == ([[-5, -5], [5, -5]], [[0, 0], [10, 0]])


def test_arithmetic_that_a_column_refuses_changes_nothing():
    foes = Foes()
    some = foes.insert(row_of(2))
    with pytest.raises(ValueError, match="run from 0 to 1"):
        some.tints *= 2
    assert (foes.tints == 1).all()


def test_members_are_equal_if_they_list_the_same_ones():
    foes = Foes()
    some = foes.insert(row_of(3))
    assert (foes.nearest((9, 0)) == some[1], some[1] in some, some[1] in {foes[1]}) == (True, True, True)
    assert (some[1] == some[2], some[0] == Foes().insert((0, 0))) == (False, False)


def test_members_are_refused_as_rows_and_as_a_target():
    foes = Foes()
    some = foes.insert(row_of(3))
    with pytest.raises(TypeError, match="Members are neither rows nor numbers"):
        foes.health[some] -= 1
    for target in some, Foes, None:
        with pytest.raises(TypeError, match="a crowd can hit a Crowd"):
            foes.hits(target)


def test_an_array_of_one_row_is_one_value_for_all_new_members():
    foes = Foes()
    foes.insert([(1, 1)], aim=[(0, 1)], health=[4, 5])
    assert (foes.aim.tolist(), foes.health.tolist()) == ([[0, 1], [0, 1]], [4, 5])


def test_a_column_that_would_be_left_out_of_saves_is_refused():
    with pytest.raises(TypeError, match='cannot be called "_health"'):

        class Secret(Crowd):
            _health = CrowdColumn(3)


@pytest.mark.parametrize("scale", [0, 0.25, 4])
@in_game
async def test_acceleration_is_in_the_crowds_own_time(scene, scale):
    foes = scene.add(Foes(speed=1000, time_scale=scale))
    foes.insert((0, 0))
    for _ in range(30):
        foes.seek((1e6, 0), acceleration=100)
        await scene.game.tick
    assert foes.velocities[0, 0] == pytest.approx(100 * 0.5 * scale)


@in_game
async def test_a_crowd_whose_time_runs_fast_does_not_overshoot(scene):
    foes = scene.add(Foes(speed=600, time_scale=4))
    foes.insert((0, 0))
    for _ in range(8):
        foes.seek((205, 0))
        await scene.game.tick
    assert foes.positions[0, 0] == pytest.approx(205)


@in_game
async def test_a_fade_that_overshoots_is_drawn_and_saved_as_transparent(scene):
    foes = scene.add(Foes(Image(np.full((8, 8, 4), 255, np.uint8))))
    foes.insert([(10, 10), (30, 30)])
    foes.tints[0, 3] -= 1.1
    assert painted(scene) == (26, 26, 34, 34)
    assert Foes(contents=foes.contents).tints[:, 3].tolist() == [0, 1]
    await ticks(scene, 1)
    assert foes.tints[:, 3].tolist() == [0, 1]


def test_looks_that_cannot_be_drawn_are_refused_in_a_headless_run():
    class Field(Scene):
        def start(self):
            self.add(Foes()).insert(row_of(2), scales=[1, math.nan])

    with pytest.raises(ValueError, match="the scales of /Field/Foes must be finite, but member 1 has nan"):
        Game(Field).simulate(seconds=0.1)
