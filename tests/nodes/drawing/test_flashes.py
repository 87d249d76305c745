"""`flash_amount` and `flash_color`."""

import numpy as np
import pytest
import trio

from nodes import (
    AmbientLight,
    Label,
    Mesh,
    Node,
    Particles,
    Pattern,
    PointLight,
    RenderTarget,
    Sketch,
    Sprite,
    SpriteBatch,
)
from nodes.core.digest import state_of
from reactor import script
from tests.kit import in_game
from tests.pictures import BLUE, GREEN, RED, WHITE, at, draw_calls, paintings


def stroke():
    sketch = Sketch()
    sketch.polyline([(5, 5), (40, 30), (5, 40)], (1, 1, 1, 0.5), width=9)
    return sketch


def target():
    node = RenderTarget((64, 64))
    node.add(Sprite("white.png", position=(30, 30), opacity=0.5))
    return node


WHITE_THINGS = [
    lambda: Sprite("white.png", position=(30.3, 30), rotation=1),
    lambda: SpriteBatch("white.png", [(9, 9), (40, 40)], tints=(1, 1, 1, 0.5)),
    lambda: Label("Hi", position=(20, 20)),
    lambda: Mesh([(0, 0), (60, 0), (0, 60)], colors=[(1, 1, 1, 1), (1, 1, 1, 0), (1, 1, 1, 0.5)]),
    lambda: Pattern("white.png", repeat="x"),
    lambda: Particles(rate=3, position=(30, 30)),
    stroke,
    target,
]


@pytest.mark.parametrize("blend", ["normal", "add"])
@pytest.mark.parametrize("make", WHITE_THINGS)
@in_game
async def test_a_flash_mixes_the_colour_of_all_below_and_keeps_its_alpha(scene, make, blend):
    above = scene.add(Node(opacity=0.8, blend=blend, flash_color=(0, 1, 0.5)))
    above.add(make())
    await trio.sleep(0.5)
    alpha = scene.game.screenshot()[..., :1].astype(float)  # of white over black
    above.tint, above.flash_amount = (1, 0, 0), 0.75
    assert alpha.max() > 50
    assert np.abs(scene.game.screenshot()[..., :3] - alpha * (0.25, 0.75, 0.375)).max() <= 3


@in_game
async def test_a_tweened_flash_neither_repaints_nor_breaks_the_draw_call(scene, monkeypatch):
    _, middle, _ = (scene.add(Sprite("red.png", position=(x, 30))) for x in (10, 30, 50))
    assert at(scene, 30, 30) == RED
    painted = paintings(monkeypatch, Sprite)
    middle.tween("flash_amount", to=1, seconds=1)
    await trio.sleep(0.2)
    assert middle.flash_amount == pytest.approx(0.2)
    assert [at(scene, x, 30) for x in (10, 30, 50)] == [RED, (255, 51, 51), RED]
    middle.pause()
    await trio.sleep(1)
    assert (at(scene, 30, 30), draw_calls(scene), painted) == ((255, 51, 51), 1, [])
    middle.flash_amount = 0
    assert at(scene, 30, 30) == RED


@in_game
async def test_flashes_and_tints_apply_from_the_child_upwards(scene):
    above = scene.add(Node(flash_color=(0, 0, 1)))
    above.add(Sprite("red.png", position=(10, 10), flash_amount=1))
    above.add(SpriteBatch("red.png", [(30, 10), (50, 10)], flashes=[1, 0], flash_color=(1, 1, 0)))
    above.tint = 0, 1, 1
    assert [at(scene, x, 10) for x in (10, 30, 50)] == [(0, 255, 255), GREEN, (0, 0, 0)]
    above.flash_amount = 0.2
    assert [at(scene, x, 10) for x in (10, 30, 50)] == [(0, 204, 255), (0, 204, 51), (0, 0, 51)]
    above.flash_amount = 7
    assert [at(scene, x, 10) for x in (10, 30, 50)] == [BLUE] * 3


@in_game
async def test_a_flash_leaves_a_light_below_it_and_the_digest_alone(scene):
    scene.add(AmbientLight((0, 0, 0)))
    scene.add(Sprite("white.png", position=(30, 30)))
    hero = scene.add(Node(position=(30, 30)))
    hero.add(PointLight(color=(1, 0, 0)))
    before, state = at(scene, 30, 30), state_of(scene)
    hero.flash_amount = 1
    assert before[0] > 100
    assert (at(scene, 30, 30), state_of(scene)) == (before, state)


@in_game
async def test_the_name_flash_is_left_to_games(scene):
    class Hero(Sprite):
        @script
        async def flash(self):
            self.tween("flash_amount", to=1, seconds=0.1)

    scene.add(Hero("red.png", position=(30, 30)))
    scene.flash = Sprite("red.png")
    await trio.sleep(0.2)
    assert at(scene, 30, 30) == WHITE
