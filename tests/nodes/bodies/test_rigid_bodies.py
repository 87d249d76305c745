"""Spin, the further settings and signals of bodies, queries, and rewinding."""

import math

import pytest
import trio

from nodes import Body, Character, Cloth, Game, Node, RopeJoint, Scene
from physics import Box, Circle, Field, Motion, Weave, rk4
from reactor import script
from tests.kit import TICK, collect, in_game, settled, ticks

STATIC, KINEMATIC = Motion.STATIC, Motion.KINEMATIC


@pytest.mark.parametrize("motion", [KINEMATIC, Motion.DYNAMIC])
@pytest.mark.parametrize("mirror", [1, -1])
@in_game
async def test_a_spinning_body_turns_its_node_and_its_children(scene, motion, mirror):
    holder = scene.add(Node(rotation=0.5, scale=(1, mirror)))
    rod = holder.add(Body(Box(100, 2), motion=motion, angular_velocity=2))
    tip = rod.add(Node(position=(50, 0)))
    await trio.sleep(4)
    angle = 0.5 + 8 * (mirror if motion is KINEMATIC else 1)  # a dynamic body's spin is in the world
    assert (rod.world_rotation, rod.rotation) == pytest.approx((angle, (angle - 0.5) * mirror))
    assert tuple(tip.world_position) == pytest.approx((50 * math.cos(angle), 50 * math.sin(angle)))
    assert scene.point_query(tip.world_position * 0.99) == [rod]


@in_game
async def test_an_impulse_off_centre_spins_a_body(scene):
    rod = scene.add(Body(Box(100, 2), mass=2, inertia=500))
    rod.apply_impulse((0, 20), at=(50, 0))
    assert (rod.velocity, rod.angular_velocity, rod.velocity_at((50, 0))) == ((0, 10), 2, (0, 110))
    rod.enabled = False
    rod.apply_angular_impulse(-500)
    rod.enabled = True
    await trio.sleep(1)
    assert (rod.y, rod.rotation) == pytest.approx((10, 1))


@pytest.mark.parametrize("fixed", [False, True])
@in_game
async def test_a_falling_body_can_have_its_rotation_tweened(scene, fixed):
    scene.gravity = (0, 100)
    rod = scene.add(Body(Box(100, 2), fixed_rotation=fixed))
    await rod.tween("rotation", to=math.pi / 2, seconds=1, ease="quad_in")
    await trio.sleep(1)
    assert (rod.y, rod.rotation, rod.angular_velocity) == pytest.approx((200, math.pi / 2, 0))
    assert scene.raycast((0, 0), (0, 999)).point.y == pytest.approx(150)


@in_game
async def test_a_tweened_bat_strikes_a_ball_on_its_way_round(scene):
    bat = scene.add(Body(Box(200, 2), motion=KINEMATIC))
    ball = scene.add(Body(Circle(2), position=(0, 80), friction=0))
    bat.tween("rotation", to=math.pi, seconds=0.1)
    await ball.collision_entered
    assert scene.game.time == pytest.approx(math.acos(3 / 80) / math.pi / 10, abs=1e-4)
    await trio.sleep(0.001)
    assert ball.velocity.x == pytest.approx(-80 * math.pi * 10, rel=0.02)


@in_game
async def test_a_script_can_wave_an_impact_through(scene):
    arrow = scene.add(Body(Circle(1), velocity=(1000, 0)))
    ghost, wall = (scene.add(Body(Box(10, 50), position=(x, 0), motion=STATIC)) for x in (100, 200))
    exits = collect(ghost.collision_exited)
    arrow.pass_through((await arrow.collision_entered).other)
    assert (await arrow.collision_entered).other is wall
    assert (scene.game.time, len(exits)) == (pytest.approx(0.194), 1)


@in_game
async def test_stay_comes_on_each_tick_of_an_overlap(scene):
    zone = scene.add(Body(Box(20, 20), position=(30.5, 0), motion=STATIC, trigger=True))
    scene.add(Body(Circle(1), velocity=(60, 0)))
    stays = collect(zone.trigger_stayed, lambda: round(scene.game.time / TICK))
    await trio.sleep(1)
    assert stays == list(range(20, 42))


@in_game
async def test_regions_platforms_and_conveyors_work_through_nodes(scene):
    scene.gravity = (0, 500)
    scene.add(Body(Box(100, 2000), position=(-500, 0), motion=STATIC, trigger=True, field=Field(gravity=(0, -50))))
    balloon = scene.add(Body(Circle(5), position=(-500, 0)))
    scene.add(Body(Box(900, 10), position=(0, -50), motion=STATIC, one_way=(0, -1), surface_speed=40))
    crate = scene.add(Body(Box(10, 10), velocity=(0, -300)))
    await trio.sleep(2)
    assert balloon.y == pytest.approx(-100, rel=0.02)
    assert (crate.y, crate.velocity.x) == pytest.approx((-60, 40), abs=0.1)
    with pytest.raises(ValueError, match="trigger=True"):
        Body(Circle(1), field=Field())


@in_game
async def test_queries_answer_with_nodes(scene):
    near, far = (scene.add(Body(Circle(10), position=(x, 0), motion=STATIC)) for x in (50, 100))
    assert scene.raycast((0, 0), (200, 0)).fraction == pytest.approx(0.2)
    assert scene.raycast((0, 0), (200, 0), ignore=near).body is far
    assert scene.raycast((0, 0), (200, 0), ignore=[near, far, Body(Circle(1))]) is None
    assert scene.circle_cast(5, (0, 14), (200, 14)).body is near
    assert scene.shape_cast(Box(20, 2), (200, 0), (0, 0)).point.x == pytest.approx(110, abs=0.01)
    assert (scene.point_query((101, 1)), scene.overlap(Box(40, 2), (75, 0))) == ([far], [near, far])


def test_a_scene_passes_options_to_its_world():
    class Orbit(Scene):
        world_options = {"history": 1, "integrator": rk4}  # noqa: RUF012

        @script
        async def run(self):
            moon = self.add(Body(Circle(1), position=(100, 0), force_law=lambda at, *_: (-at[0], -at[1]), mass=1))
            await trio.sleep(2)
            moon.destroy()
            self.finish((moon.x, self.point_query((100 * math.cos(1.5), 0), at=1.5) == [moon]))

    assert Game(Orbit).simulate().value == (pytest.approx(100 * math.cos(2), abs=1e-3), True)


@in_game
async def test_a_rewind_repeats_the_motion_while_game_time_goes_on(scene):
    scene.gravity = (0, 500)
    scene.add(Body(Box(900, 20), position=(0, 100), motion=STATIC))
    crates = [scene.add(Body(Box(20, 20), position=(7 * i, -30 * i), rotation=0.2 * i)) for i in range(4)]
    await ticks(scene, 30)
    saved, futures = scene.snapshot(), []
    for _ in range(2):
        await ticks(scene, 30)
        futures.append([number for crate in crates for number in (*crate.position, crate.rotation)])
        scene.rewind(saved)
    assert (futures[1], scene.game.ticks) == (pytest.approx(futures[0], abs=1e-6), 90)


@in_game
async def test_a_rewind_settles_what_has_changed_in_the_tree(scene):
    doomed, blinker, sleeper, held = (
        scene.add(Body(Circle(1), position=(0, 50 * i), velocity=(60, 0))) for i in range(4)
    )
    lift = scene.add(Body(Circle(1), position=(0, -50), velocity=(60, 0), motion=KINEMATIC))
    rope = scene.add(RopeJoint(held, None, position=(0, 150), length=10, break_force=1e-3))
    await settled()
    saved = scene.snapshot()
    await ticks(scene, 30)
    assert rope.broken
    doomed.destroy()
    blinker.enabled = False
    blinker.enabled = True
    sleeper.pause()
    newcomer = scene.add(Body(Circle(1), position=(0, 900)))
    scene.rewind(saved)
    await ticks(scene, 1)
    assert {body.user for body in scene.world.bodies} == {blinker, sleeper, held, lift}
    assert (blinker.x, sleeper.x, lift.x) == pytest.approx((1, 0, 31))
    assert (newcomer.alive, rope.holding, scene.point_query((31, -50))) == (False, True, [lift])


@pytest.mark.parametrize("fate", ["leaves", "destroyed", "newcomer"])
@in_game
async def test_enters_and_exits_alternate_across_rewinds(scene, fate):
    zone, log = scene.add(Body(Box(20, 20), motion=STATIC, trigger=True)), []
    zone.trigger_entered.connect(lambda _: log.append("in"))
    zone.trigger_exited.connect(lambda _: log.append("out"))
    ball = Body(Circle(1), velocity=(60 if fate == "leaves" else 0, 0))
    if fate != "newcomer":
        scene.add(ball)
    await ticks(scene, 1)
    saved = scene.snapshot()
    ball.destroy() if fate == "destroyed" else scene.add(ball)
    for _ in range(3):
        await ticks(scene, 30)
        scene.rewind(saved)
    await ticks(scene, 30)
    assert log == ["in", "out"] * (4 if fate == "leaves" else 1)


@in_game
async def test_a_rewind_keeps_what_scripts_have_set_and_mends_what_they_cut(scene):
    ball, pooled = scene.add(Body(Circle(1), mass=1)), scene.add(Body(Circle(1), position=(50, 0), enabled=False))
    cloth = scene.add(Cloth(Weave(3, 3, 10), position=(0, 500)))
    saved = scene.snapshot()
    scene.gravity, ball.mass, pooled.enabled = (0, -5), 7, True
    cloth.cut((-9, 505), (99, 505))
    newer = scene.add(Cloth(Weave(3, 3, 10), position=(0, 900)))
    await ticks(scene, 6)
    assert not all(spring.holding for spring in cloth.springs)
    scene.rewind(saved)
    assert (scene.world.gravity, ball.mass, ball.y, newer.alive) == ((0, -5), 7, 0, False)
    assert scene.point_query((50, 0)) == [pooled]
    assert all(spring.holding for spring in cloth.springs)


@pytest.mark.parametrize("jumps", [False, True])
@in_game
async def test_a_rewound_character_repeats_its_path(scene, jumps):
    scene.gravity = (0, 900)
    scene.add(Body(Box(900, 20), position=(0, 10), motion=STATIC, surface_speed=100))
    hero = scene.add(Character(Box(10, 20), position=(0, -10)))
    await ticks(scene, 5)
    if jumps:
        hero.jump(400)
    await ticks(scene, 5)
    saved, futures = scene.snapshot(), []
    for _ in range(2):
        await ticks(scene, 20)
        futures.append((*hero.position, *hero.velocity))
        scene.rewind(saved)
    assert futures[1] == pytest.approx(futures[0])


@pytest.mark.parametrize(("mass", "roof", "height"), [(0.001, -900, 50), (500, -900, 0), (0.001, -45, 15)])
@in_game
async def test_a_jump_lifts_a_light_body_that_has_room(scene, mass, roof, height):
    scene.gravity = (0, 900)
    for y in (10, roof - 10):
        scene.add(Body(Box(900, 20), position=(0, y), motion=STATIC))
    hero = scene.add(Character(Box(20, 20), position=(0, -10)))
    crate = scene.add(Body(Box(10, 10), position=(0, -25), mass=mass))
    await ticks(scene, 10)
    heights = collect(scene.game.tick, lambda: -10 - hero.y)
    hero.jump(300)
    await ticks(scene, 60)
    assert height - 6 < max(heights) < height + 1
    assert crate.y == pytest.approx(-25, abs=1)


@in_game
async def test_a_listener_of_a_body_that_a_rewind_destroys_may_move_the_others(scene):
    sleeper = scene.add(Body(Circle(2), enabled=False))
    saved = scene.snapshot()
    bomb, bystander = (scene.add(Body(Circle(2), position=(x, 0))) for x in (10, 20))
    sleeper.enabled = True
    sleeper.reparent(scene)
    bomb.destroyed.connect(lambda: [setattr(each, "velocity", (5, 0)) for each in (bystander, sleeper)])
    scene.rewind(saved)
    await trio.sleep(1)
    assert (bomb.alive, bystander.alive, sleeper.x) == (False, False, pytest.approx(5))
