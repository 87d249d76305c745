"""A push takes effect, or raises."""

import pytest
import trio

from nodes import Body, Character
from physics import Circle, Motion, World
from tests.kit import in_game


@pytest.mark.parametrize(
    ("push", "amount", "rate"),
    [
        ("apply_impulse", (1, 0), "velocity"),
        ("apply_force", (1, 0), "velocity"),
        ("apply_angular_impulse", 1, "angular_velocity"),
    ],
)
@in_game
async def test_a_push_on_a_kinematic_body_says_what_to_do_instead(scene, push, amount, rate):
    for lift in (Body(Circle(5), motion=Motion.KINEMATIC), scene.add(Body(Circle(5), motion=Motion.KINEMATIC))):
        with pytest.raises(ValueError, match=f"is kinematic, so .* cannot move it: set its {rate}"):
            getattr(lift, push)(amount)
    if push == "apply_angular_impulse":
        with pytest.raises(ValueError, match="is kinematic"):
            getattr(Character(Circle(5)), push)(amount)


def test_the_physics_alone_refuses_an_impulse_on_a_kinematic_body():
    with pytest.raises(ValueError, match="is kinematic"):
        World().add(Circle(1), motion=Motion.KINEMATIC).apply_impulse((1, 0))


@in_game
async def test_a_static_body_stands_a_blow_also_once_it_has_been_carried(scene):
    wall = scene.add(Body(Circle(5), motion=Motion.STATIC))
    await wall.tween("x", to=10, seconds=0.5)
    wall.apply_impulse((1000, 0))
    await trio.sleep(1)
    assert wall.x == 10


@in_game
async def test_an_impulse_frees_a_body_from_the_tween_of_its_position(scene):
    ball = scene.add(Body(Circle(5), mass=2))
    tween = ball.tween("x", to=100, seconds=1)
    await trio.sleep(0.5)
    ball.apply_impulse((0, 20))
    await trio.sleep(1)
    assert (await tween, tuple(ball.position)) == (False, pytest.approx((50, 10)))


@in_game
async def test_an_impulse_adds_to_a_velocity_that_was_being_tweened(scene):
    ball = scene.add(Body(Circle(5), mass=2, inertia=4))
    tweens = [ball.tween("velocity.x", to=100, seconds=1), ball.tween("angular_velocity", to=2, seconds=1)]
    await trio.sleep(0.5)
    ball.apply_impulse((20, 0))
    ball.apply_angular_impulse(8)
    await trio.sleep(1)
    assert ([await tween for tween in tweens], ball.velocity.x, ball.angular_velocity) == ([False, False], 60, 3)


@in_game
async def test_an_impulse_on_a_paused_body_acts_when_it_resumes(scene):
    ball = scene.add(Body(Circle(5), mass=2))
    ball.pause()
    ball.apply_impulse((20, 0))
    await trio.sleep(1)
    ball.resume()
    await trio.sleep(1)
    assert ball.x == pytest.approx(10)
