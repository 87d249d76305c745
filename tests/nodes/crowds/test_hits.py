"""Swept hits on crowds and on bodies."""

import math

import numpy as np
import pytest
import trio

from nodes import Body, Character, Crowd, Node
from physics import Box, Circle, Motion, Segment
from reactor import Gone
from tests.kit import TICK, in_game, ticks


def heard(signal):
    hits = []
    signal.connect(hits.append)
    return hits


@pytest.mark.parametrize(("few", "many", "speed"), [(40, 300, 200), (300, 40, 9_000), (50, 50, 1e6)])
@in_game
async def test_hits_between_crowds_are_those_of_the_closed_form_for_every_pair(scene, few, many, speed):
    dice, a, b = np.random.default_rng(few), scene.add(Crowd()), scene.add(Crowd())
    for crowd, count in ((a, few), (b, many)):
        velocities = dice.normal(0, speed, (count, 2)) * dice.choice([0, 0.1, 1], (count, 1))
        crowd.insert(
            dice.uniform(-300, 300, (count, 2)), velocities=velocities, radii=dice.choice([1, 6, 6, 40], count)
        )
    p, v, reach = a.positions[:, None] - b.positions, a.velocities[:, None] - b.velocities, a.radii[:, None] + b.radii
    with np.errstate(all="ignore"):
        pv, vv, excess = (p * v).sum(2), (v * v).sum(2), (p * p).sum(2) - reach**2
        times = np.where(excess <= 0, 0, (-pv - np.sqrt(pv * pv - vv * excess)) / vv)
    expected = {(i, j): times[i, j] for i, j in np.argwhere((times >= 0) & (times <= 10 * TICK)).tolist()}

    found = []

    def note(hits):
        assert (np.diff(hits.fractions) >= 0).all()
        when = scene.time - (1 - hits.fractions) * TICK
        centres = hits.members.positions - hits.members.velocities * (scene.time - when)[:, None]
        apart = when > 0
        assert (hits.points + hits.normals * hits.members.radii[:, None])[apart] == pytest.approx(
            centres[apart], abs=1e-6
        )
        found.extend(zip(zip(hits.members.ids.tolist(), hits.others.ids.tolist(), strict=True), when, strict=True))

    a.hits(b).connect(note)
    await ticks(scene, 10)
    assert len(found) == len(expected) > 20
    assert dict(found) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("target", ["node", "layer"])
@in_game
async def test_no_shot_misses_a_thin_trigger_at_any_speed(scene, target):
    wire = scene.add(Body(Segment((0, -999), (0, 999)), position=(500, 0), motion=Motion.STATIC, trigger=True))
    shots = scene.add(Crowd(radius=0.5))
    shots.insert([(0, y) for y in range(200)], velocities=[(1000 * 1.04**i, 0) for i in range(200)])
    hits = heard(shots.hits(wire if target == "node" else "default"))
    await ticks(scene, 31)
    assert sorted(id for each in hits for id in each.members.ids) == list(range(200))
    for each in hits:
        assert set(each.bodies) == {wire}
        assert each.points == pytest.approx(np.array([(500, id) for id in each.members.ids]))
        assert each.normals.tolist() == [[-1, 0]] * len(each)


@in_game
async def test_a_body_that_bounces_within_a_tick_hits_what_is_on_both_legs_and_not_between(scene):
    scene.add(Body(Box(999, 10), position=(0, 106), motion=Motion.STATIC))
    crowd = scene.add(Crowd(radius=2))
    crowd.insert([(50, 50), (150, 50), (100, 0)])
    ball = scene.add(Body(Circle(1), velocity=(12_000, 12_000), restitution=1, friction=0))
    hits = await crowd.hits(ball)
    assert tuple(ball.position) == pytest.approx((200, 0)) and hits.members.ids.tolist() == [0, 1]
    early = 3 / math.sqrt(2) / 200
    assert hits.fractions == pytest.approx([0.25 - early, 0.75 - early])


@in_game
async def test_a_member_that_bounces_within_a_tick_hits_what_is_on_both_legs_and_not_between(scene):
    scene.add(Body(Box(999, 10), position=(0, 106), motion=Motion.STATIC))
    balls, pins = scene.add(Crowd(radius=1, walls="default", bounce=1)), scene.add(Crowd(radius=2))
    pins.insert([(150, 50), (50, 50), (100, 0)])
    balls.insert((0, 0), velocities=(12_000, 12_000))
    on_wall = heard(balls.hits("default"))
    hits = await balls.hits(pins)
    assert (hits.others.ids.tolist(), hits.first().others.ids.tolist()) == ([1, 0], [1])
    assert (*on_wall[0].points[0], on_wall[0].fractions[0]) == pytest.approx((100, 101, 0.5))


@pytest.mark.parametrize("target", ["node", "layer"])
@in_game
async def test_a_body_that_lives_for_part_of_a_tick_hits_what_it_passed(scene, target):
    crowd = scene.add(Crowd(radius=2))
    crowd.insert([(50, 0), (120, 0)])
    hits = heard(crowd.hits("default")) if target == "layer" else None
    await trio.sleep(0.002)
    bullet = scene.add(Body(Circle(1), velocity=(10_000, 0)))
    hits = heard(crowd.hits(bullet)) if hits is None else hits
    await trio.sleep(0.01)
    bullet.destroy()
    await ticks(scene, 3)
    assert [(each.members.ids.tolist(), each.bodies) for each in hits] == [([0], [bullet])]


@in_game
async def test_a_jump_hits_nothing_on_the_way(scene):
    crowd, body = scene.add(Crowd()), scene.add(Body(Circle(5), position=(100, 0), motion=Motion.KINEMATIC))
    crowd.insert((0, 0))
    hits = heard(crowd.touches(body))
    await ticks(scene, 2)
    crowd.positions = (200, 0)
    await ticks(scene, 2)
    crowd.positions, body.position = (100, 0), (0, 0)
    await trio.sleep(0.025)
    body.position = (300, 0)
    await ticks(scene, 2)
    assert not hits


@in_game
async def test_a_turning_blade_and_a_falling_ball_hit_at_the_times_of_the_closed_form(scene):
    scene.gravity = (0, 800)
    blade = scene.add(Body(Segment((0, 0), (100, 0)), motion=Motion.KINEMATIC, angular_velocity=150))
    ball = scene.add(Body(Circle(4), position=(500, 0)))
    crowd = scene.add(Crowd(radius=5))
    crowd.insert([(0, 50), (500, 109)])
    for body, time in ((blade, (math.pi / 2 - math.asin(0.1)) / 150), (ball, 0.5)):
        hits = await crowd.hits(body)
        assert scene.time - (1 - hits.fractions[0]) * TICK == pytest.approx(time, abs=1e-8)


@in_game
async def test_a_hit_comes_once_for_each_visit_and_a_touch_on_each_tick(scene):
    hero = scene.add(Character(Circle(10), position=(100.5, 0)))
    crowd = scene.add(Crowd(radius=10))
    crowd.insert((0, 0), velocities=(60, 0))
    hits, touches = heard(crowd.hits(hero)), heard(crowd.touches(hero))
    await ticks(scene, 200)
    crowd.turn(math.pi)
    await ticks(scene, 200)
    assert (len(hits), len(touches)) == (2, 2 * 41)


@in_game
async def test_members_that_press_on_a_wall_touch_it(scene):
    hero = scene.add(Body(Circle(20), motion=Motion.KINEMATIC, velocity=(13, 7)))
    crowd = scene.add(Crowd(radius=5, walls="default"))
    crowd.insert([(60, 0), (-60, 10), (0, 70)])
    hits, touches = heard(crowd.hits(hero)), heard(crowd.touches(hero))
    for _ in range(120):
        crowd.seek(hero.position)
        await scene.game.tick
    assert sum(map(len, hits)) == 3 and [len(each) for each in touches[-60:]] == [3] * 60


@in_game
async def test_a_crowd_can_hit_itself(scene):
    crowd = scene.add(Crowd())
    crowd.insert([(0, 0), (500, 0), (10, 0)])
    hits = await crowd.hits(crowd)
    assert (hits.members.ids.tolist(), hits.others.ids.tolist()) == ([0, 2], [2, 0])


@in_game
async def test_a_paused_crowd_can_be_hit_and_a_disabled_one_cannot(scene):
    shots, paused, disabled = (scene.add(Crowd()) for _ in range(3))
    shots.insert((0, 0), velocities=(600, 0))
    for crowd in (paused, disabled):
        crowd.insert((100, 0), velocities=(0, 900))
    paused.pause()
    disabled.enabled = False
    hits = [heard(shots.hits(crowd)) for crowd in (paused, disabled)]
    await ticks(scene, 30)
    assert [len(each) for each in hits] == [1, 0]


@pytest.mark.parametrize("doomed", [0, 1])
@in_game
async def test_the_signal_ends_with_either_side(scene, doomed):
    crowds = scene.add(Crowd()), scene.add(Crowd())
    signal = crowds[0].hits(crowds[1])
    crowds[doomed].destroy()
    for each in (signal, crowds[0].hits(crowds[1])):
        with pytest.raises(Gone), trio.fail_after(2 * TICK):
            await each


@in_game
async def test_wrong_targets_and_fields_say_what_was_meant(scene):
    crowd = scene.add(Crowd())
    crowd.insert(np.zeros((2, 2)))
    with pytest.raises(TypeError, match="a Crowd, a Body, a Character or named layers"):
        crowd.hits(Node())
    with pytest.raises(AttributeError, match="read `others`"):
        _ = (await crowd.hits(crowd)).bodies
