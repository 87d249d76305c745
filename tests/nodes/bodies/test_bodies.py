import math

import pytest
import trio

from nodes import Body, Node
from physics import Box, Circle, Motion
from tests.kit import TICK, collect, in_game, play, ticks

STATIC, KINEMATIC = Motion.STATIC, Motion.KINEMATIC


def sensor(x, width=1, **options):
    return Body(Box(width, 100), position=(x, 0), motion=STATIC, trigger=True, **options)


def times(scene, signal):
    return collect(signal, lambda: scene.game.time)


@in_game
async def test_a_fast_ball_bounces_off_a_thin_wall_at_the_instant_of_touch(scene):
    ball = scene.add(Body(Circle(2), velocity=(60_000, 0), restitution=1))
    wall = scene.add(Body(Box(1, 100), position=(100.5, 0), motion=STATIC))
    walls_view = collect(wall.collision_entered)
    hit = await ball.collision_entered
    assert scene.game.time == pytest.approx(0.098 * TICK)
    assert (hit.other, hit.normal, hit.relative_velocity) == (wall, (-1, 0), (60_000, 0))
    assert tuple(hit.point) == pytest.approx((100, 0))
    assert (walls_view[0].other, walls_view[0].normal) == (ball, (1, 0))
    await scene.game.tick
    assert (ball.x, ball.velocity.x) == pytest.approx((-804, -60_000))


@pytest.mark.parametrize("walled", [False, True])
@in_game
async def test_a_trigger_sees_a_fast_ball_unless_a_wall_stops_it(scene, walled):
    scene.add(Body(Circle(1), velocity=(60_000, 0)))
    gate = scene.add(sensor(100.5))
    if walled:
        scene.add(Body(Box(1, 100), position=(50, 0), motion=STATIC))
    enters, exits = times(scene, gate.trigger_entered), times(scene, gate.trigger_exited)
    await ticks(scene, 2)
    assert enters + exits == pytest.approx([] if walled else [0.099 * TICK, 0.102 * TICK])


@pytest.mark.parametrize("action", ["destroy", "disable", "move", "refilter", "detach"])
@in_game
async def test_every_enter_gets_one_exit_on_both_sides(scene, action):
    scene.world.layers.add("ghost")
    scene.world.layers.set_collides("ghost", "default", False)
    gate, ball = scene.add(sensor(0, 50)), scene.add(Body(Circle(1), name="Ball"))
    enters, exits, own_exits = map(collect, (gate.trigger_entered, gate.trigger_exited, ball.trigger_exited))
    await ticks(scene, 2)
    assert gate.touching == [ball]
    {
        "destroy": ball.destroy,
        "disable": lambda: setattr(ball, "enabled", False),
        "move": lambda: setattr(ball, "position", (500, 0)),
        "refilter": lambda: setattr(ball, "layer", "ghost"),
        "detach": lambda: ball.reparent(None),
    }[action]()
    await ticks(scene, 2)
    assert (len(enters), [exit.other.name for exit in exits], len(own_exits), gate.touching) == (1, ["Ball"], 1, [])


@in_game
async def test_a_script_acts_before_the_impact_is_resolved(scene):
    bullet = scene.add(Body(Circle(1), velocity=(1000, 0), mass=50))
    target = scene.add(Body(Circle(5), position=(100, 0)))
    await bullet.collision_entered
    assert bullet.velocity == (1000, 0)
    bullet.destroy()
    await trio.sleep(1)
    assert (target.position, bullet.x) == ((100, 0), pytest.approx(94))


@in_game
async def test_a_body_falls_by_the_scenes_gravity_and_comes_to_rest(scene):
    scene.gravity = (0, 900)
    ball = scene.add(Body(Circle(10), restitution=0.5))
    floor = scene.add(Body(Box(500, 20), position=(0, 470), motion=STATIC))
    await floor.collision_entered
    assert scene.game.time == pytest.approx(1)
    await trio.sleep(5)
    assert (ball.y, ball.velocity, ball.touching) == (pytest.approx(450, abs=0.05), (0, 0), [floor])


@in_game
async def test_forces_and_impulses_act_through_the_mass(scene):
    ball = Body(Circle(1), mass=2)
    ball.apply_impulse((20, 0))
    ball.force = (0, 8)
    scene.add(ball)
    await trio.sleep(3)
    assert (*ball.position, *ball.velocity) == pytest.approx((30, 18, 10, 12))


@in_game
async def test_a_body_is_reported_only_while_someone_listens(scene):
    ball = scene.add(Body(Circle(1), velocity=(100, 0)))
    for x in (10, 20, 30):
        scene.add(sensor(x))
    inner = next(body for body in scene.world.bodies if body.user is ball)
    assert not inner.report
    await ball.trigger_entered
    await trio.sleep(0.15)
    assert not inner.report
    await ball.trigger_entered
    assert scene.game.time == pytest.approx(0.285)


@pytest.mark.parametrize("motion", list(Motion))
@pytest.mark.parametrize("carried", [False, True])
@in_game
async def test_a_tweened_body_is_swept_and_lands_exactly(scene, motion, carried):
    holder = scene.add(Node())
    ball = holder.add(Body(Circle(1), motion=motion))
    enters = times(scene, scene.add(sensor(501.5)).trigger_entered)
    await trio.sleep(0.005)
    await (holder if carried else ball).tween("x", to=1000, seconds=0.01)
    await trio.sleep(1)
    if carried and motion is Motion.DYNAMIC:  # it goes its own way
        assert (enters, ball.world_position) == ([], (0, 0))
    else:
        assert enters == pytest.approx([0.01])
        assert (ball.world_position.x, scene.raycast((990, 0), (1100, 0)).point.x) == pytest.approx((1000, 999))
        assert (ball.motion, ball.velocity) == (motion, (0, 0))


@in_game
async def test_moving_a_parent_sweeps_its_bodies_and_teleporting_it_does_not(scene):
    holder = scene.add(Node())
    blade, ball = holder.add(Body(Circle(1), motion=STATIC)), holder.add(Body(Circle(1), position=(0, 300)))
    holder.position = (100, 0)  # in the instant of entering, this is still placement
    behind, ahead = (times(scene, scene.add(sensor(x)).trigger_entered) for x in (50, 500))
    await ticks(scene, 1)
    holder.x = 1000
    await ticks(scene, 3)
    assert (len(behind), len(ahead), ball.world_position) == (0, 1, (100, 300))
    holder.teleport((0, 0))
    await ticks(scene, 3)
    assert (len(behind), len(ahead), ball.world_position) == (0, 1, (-900, 300))
    assert scene.raycast((-9, 0), (9, 0)).body is blade


@in_game
async def test_a_turning_parent_swings_its_bodies_round(scene):
    hub = scene.add(Node())
    hub.add(Body(Circle(2), position=(100, 0), motion=KINEMATIC))
    post = scene.add(Body(Circle(2), position=(0, 100), motion=STATIC, trigger=True))
    hub.tween("rotation", to=math.pi, seconds=1)
    await post.trigger_entered
    assert scene.game.time == pytest.approx(0.5 - 0.04 / math.pi, abs=1e-4)


@pytest.mark.parametrize("motion", [KINEMATIC, Motion.DYNAMIC])
@in_game
async def test_a_body_carries_the_bodies_below_it(scene, motion):
    ship = scene.add(Body(Circle(1), motion=motion, velocity=(100, 0)))
    probe = ship.add(Body(Circle(1), position=(20, 0), motion=STATIC))
    scene.add(sensor(301.5))
    await trio.sleep(1.001)
    ship.velocity = (200, 0)
    await probe.trigger_entered
    assert (scene.game.time, probe.position) == (pytest.approx(1.001 + 179.9 / 200), (20, 0))


@in_game
async def test_a_tweened_platform_lifts_what_rests_on_it(scene):
    scene.gravity = (0, 900)
    lift = scene.add(Body(Box(100, 10), position=(0, 15), motion=KINEMATIC))
    crate = scene.add(Body(Box(20, 20)))
    await lift.tween("y", to=-185, seconds=2, ease="sine_in_out")
    await trio.sleep(0.5)
    assert crate.y == pytest.approx(-200, abs=0.1)


@pytest.mark.parametrize("motion", [KINEMATIC, Motion.DYNAMIC])
@pytest.mark.parametrize("how", ["pause", "disable"])
@in_game
async def test_a_frozen_body_goes_on_from_where_it_was(scene, motion, how):
    ball = scene.add(Body(Circle(1), velocity=(10, 0), motion=motion))
    await trio.sleep(1)
    ball.pause() if how == "pause" else setattr(ball, "enabled", False)
    await trio.sleep(5)
    assert (ball.x, ball.velocity) == (10, (10, 0))
    assert (scene.raycast((10, -9), (10, 9)) is None) == (how == "disable")
    ball.resume()
    ball.enabled = True
    await trio.sleep(1)
    assert (ball.x, scene.raycast((0, 0), (99, 0)).point.x) == pytest.approx((20, 19))


@in_game
async def test_reparenting_within_a_scene_keeps_contacts_and_motion(scene):
    gate, ball = scene.add(sensor(0, 500)), scene.add(Body(Circle(1), velocity=(10, 0)))
    enters, exits = collect(gate.trigger_entered), collect(gate.trigger_exited)
    await trio.sleep(1)
    ball.reparent(scene.add(Node(position=(3, 4), rotation=1)))
    await trio.sleep(1)
    assert (len(enters), exits, tuple(ball.world_position)) == (1, [], pytest.approx((20, 0)))


@in_game
async def test_a_box_turns_with_its_node(scene):
    box = scene.add(Body(Box(100, 2), motion=STATIC))
    assert scene.raycast((0, -99), (0, 0)).point.y == pytest.approx(-1)
    await box.tween("rotation", to=math.pi / 2, seconds=0.1)
    assert scene.raycast((0, -99), (0, 0)).point.y == pytest.approx(-50)


def test_listening_and_the_frame_rate_change_no_motion():
    async def body(scene, listen):
        scene.gravity = (0, 500)
        scene.add(Body(Box(900, 20), position=(0, 200), motion=STATIC))
        balls = [scene.add(Body(Circle(9), position=(i * 3, -25 * i), restitution=0.7)) for i in range(6)]
        hits = [collect(ball.collision_entered) for ball in balls if listen]
        await trio.sleep(3)
        assert all(hits)
        return scene.game.digest()

    assert play(lambda scene: body(scene, True), fps=23) == play(lambda scene: body(scene, False), fps=144)


@in_game
async def test_mistakes_with_bodies_are_named(scene):
    with pytest.raises(TypeError, match=r"Circle\(12\)"):
        Body(12)
    with pytest.raises(ValueError, match="KINEMATIC"):
        Body(Circle(1), motion=STATIC, velocity=(1, 0))
    with pytest.raises(TypeError, match='did you mean "restitution"'):
        Body(Circle(1), restitutoin=1)
    with pytest.raises(ValueError, match="mass"):
        Body(Circle(1), mass=-1)
    ball = Body(Circle(1), layer="defualt")
    with pytest.raises(ValueError, match='did you mean "default"'):
        scene.add(ball)
    assert (scene.children, ball.parent) == ([], None)


@in_game
async def test_a_carried_body_stays_in_a_trigger_as_it_stops_and_starts(scene):
    zone, holder = scene.add(sensor(0, 500)), scene.add(Node())
    holder.add(Body(Circle(1), motion=STATIC))
    enters, exits = collect(zone.trigger_entered), collect(zone.trigger_exited)
    for _ in range(5):
        await ticks(scene, 3)
        holder.x += 1
    assert (len(enters), exits) == (1, [])


@in_game
async def test_a_paused_body_keeps_up_with_a_parent_that_moves(scene):
    holder = scene.add(Node())
    paddle = holder.add(Body(Circle(1), motion=KINEMATIC))
    ball = scene.add(Body(Circle(1), position=(50, 0)))
    paddle.pause()
    await holder.tween("position", to=(100, 30), seconds=1)
    assert scene.raycast((100, 0), (100, 99)).body is paddle
    paddle.resume()
    await ticks(scene, 3)
    assert ball.velocity == (0, 0)


@in_game
async def test_a_tween_in_the_world_is_swept_and_keeps_the_other_axis_going(scene):
    ball = scene.add(Node(position=(0, 9))).add(Body(Circle(1), motion=KINEMATIC))
    enters = collect(scene.add(sensor(510)).trigger_entered)
    await ball.tween("world_position", to=(1000, 0), seconds=0.1)
    assert (len(enters), ball.position) == (1, (1000, -9))
    ball.velocity = (10, 10)
    await ball.tween("y", to=50, seconds=1)
    await trio.sleep(1)
    assert tuple(ball.position) == pytest.approx((1020, 50))


@in_game
async def test_a_late_listener_hears_a_destroyed_bodys_exit_and_then_it_is_gone(scene):
    scene.add(sensor(0, 50))
    ball = scene.add(Body(Circle(1)))
    await ticks(scene, 2)
    with ball.trigger_exited.listen() as exits:
        ball.destroy()
        assert len([contact async for contact in exits]) == 1
    assert scene.game.time == 2 * TICK


@pytest.mark.parametrize(("rate", "goal"), [("velocity", (90, 0)), ("angular_velocity", 3)])
@in_game
async def test_turning_static_stops_a_tween_of_its_speed(scene, rate, goal):
    body = scene.add(Body(Circle(4)))
    speeding_up = body.tween(rate, to=goal, seconds=1)
    await trio.sleep(0.5)
    body.motion = Motion.STATIC
    assert (await speeding_up, body.velocity, body.angular_velocity) == (False, (0, 0), 0)
