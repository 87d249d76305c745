"""Giving a body another shape."""

import pytest
import trio
from pytest import approx

from nodes import Body, Character, DistanceJoint, Scene
from physics import Box, Circle, Compound, Motion


class Yard(Scene):
    gravity = (0, 900)

    def start(self):
        self.floor = self.add(Body(Box(2000, 20), position=(0, 10), motion=Motion.STATIC))


def standing(height):
    return Box(10, height).moved((0, -height / 2))


async def test_a_body_in_flight_keeps_its_path_and_lands_on_its_new_shape(play):
    yard = await play(Yard())
    ball = yard.add(Body(Circle(5), position=(0, -200), velocity=(30, 0)))
    await trio.sleep(0.25)
    ball.shape = Circle(20)
    await ball.collision_entered
    assert (yard.time, *ball.position) == approx(((180 / 450) ** 0.5, 30 * yard.time, -20))
    assert ball.mass == approx(3.14159 * 0.2**2, rel=1e-4)


async def test_what_it_still_touches_stays_entered_and_its_joints_hold(play):
    yard = await play(Yard())
    ball = yard.add(Body(Circle(5), position=(0, -100)))
    yard.add(DistanceJoint(ball, None, position=(0, -150)))
    zone = yard.add(Body(Circle(3), position=(0, -100), motion=Motion.STATIC, trigger=True))
    enters, exits = play.watch(zone.trigger_entered), play.watch(zone.trigger_exited)
    await trio.sleep(0.1)
    ball.shape = Box(4, 4)
    await trio.sleep(1)
    assert (len(enters), len(exits), ball.y) == (1, 0, approx(-100, abs=0.1))


async def test_a_character_grows_in_its_stride_without_landing_again(play):
    yard = await play(Yard())
    hero = yard.add(Character(standing(14)))
    yard.add(Body(Box(10, 10), position=(100, -25), motion=Motion.STATIC))
    hero.walk_at(60)
    await trio.sleep(0.505)
    landings = play.watch(hero.landed)
    hero.shape = standing(28)
    assert (hero.on_floor, hero.velocity.x) == (True, 60)
    await trio.sleep(2)
    assert (landings, (*hero.position,)) == ([], approx((90, 0), abs=0.01))


@pytest.mark.parametrize("kind", [Body, Character])
async def test_a_rewind_leaves_the_new_shape(play, kind):
    yard = await play(Yard())
    crate = yard.add(kind(Box(10, 10), position=(0, -100)))
    await play.game.tick
    saved = yard.snapshot()
    crate.shape = Box(30, 30)
    await play.game.tick
    yard.rewind(saved)
    await trio.sleep(2)
    assert crate.y == approx(-15, abs=0.1)


async def test_a_rewind_across_a_new_shape_keeps_a_joint_to_a_body_enabled_since(play):
    yard = await play(Yard())
    hook = yard.add(Body(Box(10, 10), position=(0, -100), motion=Motion.STATIC))
    lamp = yard.add(Body(Box(10, 10), position=(0, -70), enabled=False))
    rod = yard.add(DistanceJoint(hook, lamp))
    saved = yard.snapshot()
    hook.shape, lamp.enabled = Circle(5), True
    yard.rewind(saved)
    await trio.sleep(1)
    assert (rod.holding, lamp.y) == (True, approx(-70, abs=0.1))


async def test_a_shape_that_will_not_do_is_refused_and_changes_nothing(play):
    hero = (await play(Yard())).add(Character(shape := Box(10, 10)))
    with pytest.raises(TypeError, match="needs a shape"):
        hero.shape = (10, 10)
    with pytest.raises(ValueError, match="one convex piece"):
        hero.shape = Compound(Box(1, 9), Box(9, 1))
    assert hero.shape is shape


async def test_a_blast_that_grows_and_a_hero_who_crouches_in_it_enter_once(play):
    yard = await play(Yard())
    hero = yard.add(Character(standing(24)))
    blast = yard.add(Body(Circle(100), position=(0, -110), motion=Motion.STATIC, trigger=True))
    enters, exits = play.watch(hero.trigger_entered), play.watch(hero.trigger_exited)
    for step in range(6):
        await trio.sleep(0.04)
        blast.shape, hero.shape = Circle(101 + step), standing(12 if step % 2 else 24)
    await trio.sleep(0.1)
    assert (len(enters), exits) == (1, [])
