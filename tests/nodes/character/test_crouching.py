"""A character that changes its shape where there is little room."""

import pytest
from pytest import approx

from nodes import Body, Character
from physics import Box
from tests.kit import collect, in_game, ticks
from tests.nodes.character.test_character import block
from tests.nodes.character.test_dynamic_bodies import ground, walk

TALL, LOW = Box(16, 30).moved((0, -15)), Box(16, 14).moved((0, -7))


def duct(scene, height=20):
    ground(scene)
    return block(scene, -40, -100 - height, 80, 100)


@pytest.mark.parametrize("height", [14.5, 20, 29])
@in_game
async def test_standing_up_under_a_roof_crushes_it_where_it_is_until_it_crouches(scene, height):
    roof, hero = duct(scene, height), scene.add(Character(LOW))
    await ticks(scene, 2)
    crushes, landings = collect(hero.crushed), collect(hero.landed)
    hero.shape = TALL
    await walk(scene, hero, 60, 5)
    assert (tuple(hero.position), crushes) == (approx((0, 0)), [roof])
    hero.shape = LOW
    await walk(scene, hero, 60, 10)
    assert (tuple(hero.position), landings) == (approx((10, 0)), [])


@in_game
async def test_a_rewind_into_a_duct_does_not_put_a_tall_one_under_the_floor(scene):
    duct(scene)
    hero = scene.add(Character(LOW))
    await ticks(scene, 2)
    saved = scene.snapshot()
    await walk(scene, hero, 300, 20)
    hero.shape = TALL
    await ticks(scene, 2)
    scene.rewind(saved)
    await ticks(scene, 3)
    assert tuple(hero.position) == approx((0, 0))


@in_game
async def test_it_grows_out_of_a_corner(scene):
    ground(scene)
    block(scene, 5, -1000, 1000, 1000)
    hero = scene.add(Character(Box(10, 10), position=(0, -5)))
    await ticks(scene, 2)
    hero.shape = Box(20, 30)
    await ticks(scene, 2)
    assert tuple(hero.position) == approx((-5, -15), abs=0.02)


@in_game
async def test_it_knows_whether_another_shape_fits(scene):
    duct(scene)
    block(scene, 100, -22, 40, 2, one_way=(0, -1))
    block(scene, 200, -22, 40, 2, trigger=True)
    scene.add(Body(Box(40, 2), position=(320, -21), mass=1000, gravity_scale=0))
    hero, found = scene.add(Character(LOW)), []
    for x in (0, 48, 120, 220, 320):
        hero.x = x
        await ticks(scene, 2)
        found.append(hero.fits(TALL))
        assert (hero.fits(LOW), hero.shape) == (True, LOW)
    assert found == [False, True, True, True, False]
    hero.x, hero.scale = 48, (-1, 1)
    assert (hero.fits(TALL.moved((5, 0))), hero.fits(TALL.moved((-5, 0)))) == (False, True)
    with pytest.raises(TypeError, match="needs a shape"):
        hero.fits((16, 30))
