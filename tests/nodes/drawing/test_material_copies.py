"""Materials that differ only in their values share a draw call."""

import copy

import numpy as np
import pytest
import trio

from nodes import Label, Material, Node, Sketch, Sprite, SpriteBatch
from render import ShaderError
from tests.kit import in_game
from tests.pictures import BLUE, GREEN, RED, at, draw_calls


def shade(result, declarations):
    return f"{declarations}\nvec4 shade(vec4 color, vec2 uv) {{ return {result}; }}"


def row(scene, materials):
    return [
        scene.add(Sprite("white.png", position=(10 + 20 * k, 10), material=each)) for k, each in enumerate(materials)
    ]


def colors(scene):
    return [at(scene, x, 10) for x in (10, 30, 50)]


@in_game
async def test_copies_have_values_of_their_own_which_are_tweened_in_one_draw_call(scene):
    code = shade("vec4(amount * tint, color.a)", "uniform float amount = 1.0; uniform vec3 tint;")
    first = Material(code, tint=(1, 0, 0))
    _, middle, last = row(scene, [first, copy.copy(first), Material(code, tint=(0, 0, 1))])
    assert (colors(scene), draw_calls(scene)) == ([RED, RED, BLUE], 1)
    middle.material.tint, last.material.amount = (0, 1, 0), 1
    last.tween("material.amount", to=0, seconds=1)
    await trio.sleep(0.8)
    assert (colors(scene), draw_calls(scene)) == ([RED, GREEN, (0, 0, 51)], 1)


@pytest.mark.parametrize(
    ("declarations", "result", "other", "calls"),
    [
        ("uniform float a, v,\n b;", "v", 1, 1),
        ("uniform vec3 pad; uniform highp vec2 v = vec2(0.);", "v.y", (0, 1), 1),
        ("uniform float v; uniform vec4 color; float twice = 2.0;", "v", 1, 1),
        ("uniform vec4 a, b, c, d; uniform float v;", "v", 1, 3),
        ("const float NONE = 0.0; uniform float v = NONE;", "v", 1, 3),
        ("#if 0\nuniform float v = 1.0;\n#else\nuniform float v;\n#endif", "v", 1, 3),
        ("uniform int v;", "float(v)", 1, 3),
        ("uniform float v[2];", "v[1]", (0, 1), 3),
        ("uniform vec2 v;", "v.y", [0, 1], 3),
    ],
)
@in_game
async def test_a_value_that_quads_cannot_have_for_themselves_takes_a_call(scene, declarations, result, other, calls):
    material = Material(shade(f"vec4(1.0 - {result}, {result}, 0, 1)", declarations))
    _, middle, _ = row(scene, [copy.copy(material) for _ in range(3)])
    assert (colors(scene), draw_calls(scene)) == ([RED] * 3, 1)
    middle.material.v = other
    assert (colors(scene), draw_calls(scene)) == ([RED, GREEN, RED], calls)


@in_game
async def test_copies_share_a_call_only_while_they_have_the_same_texture(scene):
    material = Material(shade("image(paint, uv)", "uniform sampler2D paint;"), paint="red.png")
    *_, last = row(scene, [copy.copy(material) for _ in range(3)])
    assert draw_calls(scene) == 1
    last.material.paint = "blue.png"
    assert (colors(scene), draw_calls(scene)) == ([RED, RED, BLUE], 2)


@in_game
async def test_text_strokes_and_sorted_batches_look_as_they_do_in_calls_of_their_own(scene):
    code = shade("vec4(flash, color.a * 0.5)", "uniform vec3 flash; uniform int apart;")
    root, dice = scene.add(Node(y_sort=True, flash_amount=0.2)), np.random.default_rng(1)
    for _ in range(3):
        root.add(Label("Hi", outline=2, position=dice.uniform(0, 40, 2)))
        root.add(Sketch()).polyline(dice.uniform(0, 64, (4, 2)), width=6)
        root.add(SpriteBatch("white.png", dice.uniform(-40, 99, (20, 2))))
    for node in root.children:
        node.material = Material(code, flash=tuple(dice.random(3)))
    together, calls = scene.game.screenshot(), draw_calls(scene)
    for index, node in enumerate(root.children):
        node.material.apart = index
    assert np.abs(scene.game.screenshot() - together.astype(int)).max() <= 1
    assert draw_calls(scene) > 2 * calls


@in_game
async def test_a_tweened_vector_goes_straight_and_bad_floats_are_still_refused(scene):
    material = Material(shade("vec4(amount * tint, 1.0)", "uniform float amount; uniform vec3 tint;"), amount=1.0)
    (sprite,) = row(scene, [material])
    sprite.tween("material.tint", to=(1, 0.5, 0), seconds=2)
    await trio.sleep(1)
    for name, bad in [
        ("amount", np.inf),
        ("amount", (1.0, 1.0)),
        ("tint", 1.0),
        ("tint", (1.0, 1.0)),
        ("tint", (0.0, np.nan, 0.0)),
    ]:
        with pytest.raises(ShaderError, match="does not fit"):
            setattr(material, name, bad)
    assert (material.amount, material.tint) == (1, (0.5, 0.25, 0))
