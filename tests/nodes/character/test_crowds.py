"""Many characters at once, which share the scratch space of their steps."""

import itertools
import math

from pytest import approx

from nodes import Body, Character
from physics import Box, Capsule, Circle, Motion, MoverState
from reactor import direction, polar
from tests.kit import in_game, play, ticks


@in_game
async def test_a_crowd_that_presses_together_keeps_its_distances(scene):
    crowd = [scene.add(Character(Circle(10), position=polar(i * 2.4, 15 * math.sqrt(i + 20)))) for i in range(60)]
    for _ in range(120):
        for each in crowd:
            each.velocity = direction(each.position, (0, 0)) * 70
        await scene.game.tick
        least = min(math.dist(a.position, b.position) for a, b in itertools.combinations(crowd, 2))
        assert least > 20 - 2 * 70 / 60  # two that meet may each have gone one step
    assert least < 20.1


def test_what_other_characters_do_far_away_changes_nothing():
    def path(others):
        async def body(scene):
            scene.gravity = (0, 900)
            scene.add(Body(Box(4000, 10), position=(0, 5), motion=Motion.STATIC))
            scene.add(Body(Box(20, 4), position=(1000, -40), motion=Motion.STATIC, one_way=(0, -1)))
            crate = scene.add(Body(Box(20, 20), position=(40, -10)))
            hero, places = scene.add(Character(Box(14, 24), position=(0, -12))), []
            strangers = [scene.add(Character(Capsule(9, 30), position=(1000 + 12 * i, -30))) for i in range(others)]
            for _ in range(60):
                hero.walk_at(80)
                for each in strangers:
                    each.jump(200)
                    each.mover.predict(MoverState((40, -30)), (50, 50))
                await scene.game.tick
                places.append((*hero.position, *crate.position))
            return places

        return play(body)

    alone = path(0)
    assert alone[-1][2] > 80
    assert path(5) == alone


@in_game
async def test_it_walks_and_falls_by_the_gravity_and_the_limit_of_the_moment(scene):
    scene.gravity = (900, 0)
    hero = scene.add(Character(Box(14, 14), enabled=False))
    hero.walk_at(50)
    assert tuple(hero.velocity) == (0, -50)
    hero.enabled, scene.gravity = True, (0, 900)
    hero.walk_at(30)
    assert tuple(hero.velocity) == (30, -50)
    for limit in (100, 40):
        hero.max_fall_speed = limit
        await ticks(scene, 20)
        assert hero.velocity.y == approx(limit)
