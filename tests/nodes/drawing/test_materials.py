"""The user's GLSL, render targets, effects and passes."""

import copy
import inspect

import numpy as np
import pytest
import trio

from nodes import Camera, Label, Material, Mesh, NineSlice, Node, Overlay, Pattern, RenderTarget, Sketch, Sprite
from render import Bloom, Blur, RenderPass, ShaderError, Vignette
from tests.kit import in_game, play, reactor, write_game
from tests.pictures import BLACK, BLUE, GREEN, RED, WHITE, at, draw_calls, painted

FLASH = """
uniform float amount = 0.0;
uniform vec3 flash;  // à volonté
vec4 shade(vec4 color, vec2 uv) { return vec4(mix(color.rgb, flash, amount), color.a); }
"""
INVERT = "vec4 shade(vec4 color, vec2 uv) { return vec4(1.0 - color.rgb, color.a); }"


def shade(result, declarations=""):
    return f"{declarations}\nvec4 shade(vec4 color, vec2 uv) {{ return {result}; }}"


@in_game
async def test_a_uniform_can_be_set_and_tweened(scene):
    sprite = scene.add(Sprite("red.png", material=Material(FLASH, amount=0, flash=(0, 0, 1))))
    assert at(scene, 2, 2) == RED
    sprite.tween("material.amount", to=1, seconds=1)
    await trio.sleep(0.2)
    assert at(scene, 2, 2) == (204, 0, 51)
    sprite.material.flash = (0, 1, 0)
    assert at(scene, 2, 2) == (204, 51, 0)
    sprite.material = None
    assert at(scene, 2, 2) == RED


@in_game
async def test_code_that_was_pasted_with_no_break_spaces_compiles(scene):
    scene.add(Sprite("red.png", material=Material(FLASH.replace(" ", "\xa0"), amount=1, flash=(0, 0, 1))))
    assert at(scene, 2, 2) == BLUE


@in_game
async def test_materials_of_one_shader_keep_their_own_values(scene):
    scene.add(Sprite("red.png", material=Material(FLASH, amount=1, flash=(0, 0, 1))))
    scene.add(Sprite("red.png", position=(40, 40), material=Material(FLASH)))
    assert (at(scene, 2, 2), at(scene, 40, 40)) == (BLUE, RED)


@in_game
async def test_a_material_reaches_all_kinds_of_node_below_it_in_few_calls(scene):
    group = scene.add(Node(material=Material(FLASH, amount=1, flash=(0, 1, 0))))
    group.add(Sprite("red.png"))
    group.add(Sketch()).circle((30, 8), 6)
    group.add(Label("H", position=(40, 30)))
    group.add(Mesh([(0, 30), (20, 30), (0, 50)]))
    picture = scene.game.screenshot()
    assert (at(scene, 2, 2), at(scene, 30, 8), at(scene, 2, 33), draw_calls(scene)) == (GREEN, GREEN, GREEN, 2)
    assert picture[30:, 40:, 1].any() and not picture[..., [0, 2]].any()


@in_game
async def test_a_shader_knows_its_frame_its_place_and_the_scenes_time(scene):
    sprite = scene.add(Sprite("sheet.png", frames=4, frame=1, position=(24, 8)))
    await trio.sleep(0.2)
    for result, expected in (
        ("vec4(uv, TIME, 1)", (72, 8, 51)),
        ("vec4(WORLD, IMAGE_SIZE.x, 255) / 255.0", (20.5, 0.5, 16)),
        ("image(uv + 5.0)", GREEN),
    ):
        sprite.material = Material(shade(result))
        assert at(scene, 20, 0) == pytest.approx(expected, abs=0.6)


@in_game
async def test_a_shader_takes_images_whole_numbers_arrays_and_matrices(scene):
    declarations = (
        "uniform sampler2D map, spare; uniform int pick; uniform vec2 at[2]; uniform mat2 turn; uniform bool on;"
    )
    values = {"map": "sheet.png", "pick": 1, "at": [(0, 0), (0.5, 0.6)], "turn": (0, 1, 1, 0), "on": True}
    material = Material(shade("on ? image(map, turn * at[pick]) * image(spare, uv) : color", declarations), **values)
    scene.add(Sprite("red.png", material=material))
    assert at(scene, 2, 2) == BLUE


@pytest.mark.parametrize(
    ("declarations", "result"),
    [
        ("uniform float a = .2, b,\n c = 6e-1f;", "a, b, c"),
        ("uniform vec3 v = vec3(0.2, 0, +0.6);", "v"),
        ("uniform highp vec2 v = vec2(0.2); uniform int n = -3;", "v.x, 0, -v.y * float(n)"),
        (
            "uniform bool on = true, off = false; uniform uvec2 n = uvec2(1u, 3u);",
            "vec3(n.x, off, on ? n.y : 0u) / 5.0",
        ),
        ("uniform int octal = 012; uniform float third = 1.0 / 5.0;", "third, 0, float(octal) * 0.06"),
    ],
)
@in_game
async def test_a_uniform_has_the_value_that_its_code_gives_it(scene, declarations, result):
    scene.add(Sprite("red.png", material=Material(shade(f"vec4({result}, 1)", declarations))))
    assert at(scene, 2, 2) == (51, 0, 153)


@in_game
async def test_a_wrong_uniform_is_refused_where_it_is_given(scene):
    with pytest.raises(ShaderError, match=r'no uniform "amont".*did you mean "amount"'):
        Material(FLASH, amont=1)
    with pytest.raises(ShaderError, match=r'"flash" .* is a vec3, which 0\.5 does not fit'):
        Material(FLASH).flash = 0.5
    with pytest.raises(ShaderError, match="has to define `vec4 shade"):
        Material("void main() {}")


@in_game
async def test_an_error_in_inline_code_names_the_line_of_the_python_file(scene):
    line = inspect.currentframe().f_lineno + 3
    code = """
        vec4 shade(vec4 color, vec2 uv) {
            return colour;
        }"""
    scene.add(Sprite("red.png", material=Material(code)))
    with pytest.raises(ShaderError, match=rf"test_materials\.py, line {line}: .*colour.*\n +return colour;"):
        scene.game.screenshot()


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_an_error_in_a_shader_file_stops_the_game_with_its_name_and_line(tmp_path, start):
    lines = [
        "#version 330 core",
        "/* deux",
        "lignes é */",
        "vec4 shade(vec4 color, vec2 uv) {",
        "  return wobble(uv);",
        "}",
    ]
    (tmp_path / "wave.glsl").write_bytes(start + "\r\n".join(lines).encode())
    source = """
        class Level(Scene):
            def start(self):
                self.add(Label("Hi", material=Material("wave.glsl")))
        game = Game(Level)
    """
    run = reactor(write_game(tmp_path, source), "--headless", "--seconds", 0, "--screenshot", tmp_path / "out.png")
    assert run.returncode == 1
    assert "wave.glsl, line 5: " in run.stderr and "return wobble(uv);" in run.stderr
    assert "Traceback" not in run.stderr


@in_game
async def test_a_render_target_fades_as_one_picture_and_crops(scene):
    target = scene.add(RenderTarget((20, 30), position=(10, 10), opacity=0.6))
    target.add(Sprite("blue.png", scale=9))
    target.add(Sprite("red.png"))
    assert (painted(scene), at(scene, 12, 12), at(scene, 25, 35)) == ((10, 10, 30, 40), (153, 0, 0), (0, 0, 153))


@in_game
async def test_what_is_in_a_render_target_is_drawn_where_its_nodes_are(scene):
    outer = scene.add(RenderTarget((40, 40), position=(50, 5), rotation=np.pi / 2, scale=(1, 1.25)))
    sprite = outer.add(RenderTarget((30, 30), position=(4, 4))).add(Sprite("red.png", position=(12, 12)))
    assert (tuple(sprite.world_position), painted(scene)) == (pytest.approx((30, 21)), (20, 13, 40, 29))


@in_game
async def test_a_render_target_can_be_coarse_keep_its_marks_and_be_erased(scene):
    target = scene.add(RenderTarget((64, 64), pixels=1 / 16, filter="nearest", keep=True))
    brush = target.add(Sprite("red.png", position=(10, 10)))
    assert painted(scene) == (0, 0, 16, 16)
    brush.position = (40, 10)
    assert painted(scene) == (0, 0, 48, 16)
    brush.position, brush.blend = (8, 8), "erase"
    assert painted(scene) == (32, 0, 48, 16)
    target.clear()
    assert painted(scene) is None


@in_game
async def test_a_render_target_serves_as_a_texture(scene):
    mask = scene.add(RenderTarget((16, 16), shown=False, position=(900, 0)))
    mask.add(Sprite("white.png", position=(8, 0)))
    code = shade("color * image(mask, uv)", "uniform sampler2D mask;")
    scene.add(Sprite("red.png", position=(32, 32), material=Material(code, mask=mask)))
    assert painted(scene) == (24, 24, 40, 32)


@in_game
async def test_a_scenes_effects_spare_its_overlay_and_the_games_do_not(scene):
    scene.add(Sprite("red.png"))
    scene.add(Overlay()).add(Sprite("blue.png", position=(56, 56)))
    scene.effects = [Material(INVERT)]
    assert (at(scene, 2, 2), at(scene, 2, 60), at(scene, 60, 60)) == ((0, 255, 255), WHITE, BLUE)
    scene.game.effects = [Material(INVERT)]
    assert (at(scene, 2, 2), at(scene, 2, 60), at(scene, 60, 60)) == (RED, BLACK, (255, 255, 0))


@pytest.mark.parametrize("radius", [3, 6, 14])
@in_game
async def test_a_blur_keeps_the_light_and_spreads_it_by_its_radius(scene, radius):
    scene.add(Sketch()).rectangle((32, 32), (8, 200))
    scene.effects = [Blur(radius=radius)]
    row, x = scene.game.screenshot()[32, :, 0] / 255, np.arange(64) - 31.5
    assert row.sum() == pytest.approx(8, rel=0.03)
    assert np.sqrt(row @ x**2 / row.sum() - 63 / 12) == pytest.approx(radius / 2, rel=0.1)


@in_game
async def test_only_what_is_bright_blooms(scene):
    scene.add(Sprite("green.png", position=(16, 16)))
    scene.add(Sprite("red.png", position=(48, 48), tint=(0.6, 0.6, 0.6)))
    scene.bloom = Bloom(radius=10)
    scene.effects = [scene.bloom]
    picture = scene.game.screenshot().astype(int)
    assert picture[16, 25, 1] > picture[16, 28, 1] > picture[16, 32, 1] > 0
    assert (picture[48, 48, 0], picture[48, 38, 0]) == (153, 0)
    await scene.tween("bloom.strength", to=0, seconds=0.1)
    assert at(scene, 25, 16) == BLACK


def test_a_vignette_darkens_the_corners():
    async def look(scene):
        scene.effects = [Vignette(strength=0.5)]
        return at(scene, 32, 32), at(scene, 0, 0), at(scene, 63, 63)

    assert play(look, background=(1, 1, 1)) == (WHITE, *[pytest.approx((128,) * 3, abs=1)] * 2)


@in_game
async def test_a_pass_of_ones_own_draws_with_gl_for_each_camera_and_is_released(scene):
    class Marked(RenderPass):
        array = None

        def draw(self, shot):
            super().draw(shot)
            if self.array is None:
                program = shot.context.program(
                    "#version 330\nuniform mat3 m; void main() { gl_Position = vec4(m * vec3(4.5, 4.5, 1), 0).xywz; }",
                    "#version 330\nout vec4 c; void main() { c = vec4(0, 1, 0, 1); }",
                )
                self.array = shot.context.vertex_array(program, [])
            self.array.program["m"] = shot.world_to_clip
            self.array.render(shot.context.POINTS, vertices=1)

        def release(self):
            self.array.program.release()
            self.array.release()
            self.array = None

    scene.add(Sprite("red.png"))
    scene.add(Camera(viewport=(0, 0, 32, 64)))
    scene.add(Camera(viewport=(32, 0, 32, 64)))
    scene.render_pass = marked = Marked()
    assert [at(scene, x, 36) for x in (19, 20, 51, 52)] == [RED, GREEN, RED, GREEN]
    scene.render_pass = RenderPass()
    assert (at(scene, 20, 36), marked.array) == (RED, None)


@in_game
async def test_a_pass_can_draw_the_nodes_into_a_surface_first(scene):
    class Inverted(RenderPass):
        def draw(self, shot):
            surface = shot.surface()
            shot.into(surface).draw_nodes()
            shot.show(surface, Material(INVERT))

    scene.add(Sprite("red.png"))
    scene.render_pass = Inverted()
    assert (at(scene, 2, 2), at(scene, 40, 40)) == ((0, 255, 255), BLACK)


@pytest.mark.parametrize(
    ("result", "values", "color"),
    [
        ("vec4(w[0], 0, 1)", [(1, 0)] * 3, RED),
        ("vec4(w[0].x, w[1], 1)", [(0, 0), (1, 0), (1, 1)], GREEN),
        ("vec4(w[2], w[0].x, 1)", [(1, 1)], BLUE),
    ],
)
def test_an_array_may_be_partly_read_or_partly_given_but_not_overfilled(assets, result, values, color):
    async def body(scene):
        material = Material(shade(result, "const int N = 3;\nuniform vec2 w[N];"), w=values)
        with pytest.raises(ShaderError, match=r"vec2\[3\]"):
            material.w = [(0, 0)] * 4
        scene.add(Sprite("white.png", material=material))
        return at(scene, 0, 0)

    assert play(body, folder=assets) == color


@in_game
async def test_a_shader_may_use_any_name_but_only_plain_samplers(scene):
    names = "const float SMOOTH = 1.0, MATERIAL = 0.0;\n#define SURFACE 0.0\n#define LIT 1.0"
    material = Material(shade("vec4(SMOOTH, MATERIAL, SURFACE, LIT)", names))
    scene.add(Mesh([(0, 0), (99, 0), (0, 99)], material=material))
    assert at(scene, 0, 0) == RED
    with pytest.raises(ShaderError, match="use a sampler2D"):
        Material(shade("color", "uniform sampler2D many[2];"))


@in_game
async def test_the_later_target_in_the_tree_is_drawn_first_whenever_it_was_added(scene):
    earlier, source = scene.add(Node()), scene.add(RenderTarget((16, 16), shown=False))
    inside = source.add(Sprite("red.png", scale=2))
    scene.game.screenshot()
    material = Material(shade("image(other, uv)", "uniform sampler2D other;"), other=source)
    earlier.add(RenderTarget((16, 16))).add(Sprite("white.png", position=(8, 8), material=material))
    inside.image = "blue.png"
    assert at(scene, 8, 8) == BLUE


@pytest.mark.parametrize("through", ["material", "camera"])
@in_game
async def test_a_target_is_drawn_after_an_earlier_one_that_it_shows(scene, through):
    source, monitor = scene.add(RenderTarget((16, 16), position=(900, 0))), scene.add(RenderTarget((16, 16)))
    inside = source.add(Sprite("red.png", scale=2))
    if through == "camera":
        scene.add(Camera(target=monitor, position=(908, 8)))
    else:
        material = Material(shade("image(other, uv)", "uniform sampler2D other;"), other=source)
        monitor.add(Sprite("white.png", position=(8, 8), material=material))
    assert at(scene, 8, 8) == RED
    inside.image = "blue.png"
    assert at(scene, 8, 8) == BLUE


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [("effects", Bloom(), "is a list"), ("effects", [Bloom], "an effect is"), ("render_pass", RenderPass, "brackets")],
)
def test_forgotten_brackets_are_named(name, value, message):
    async def body(scene):
        with pytest.raises(TypeError, match=message):
            setattr(scene, name, value)
            scene.game.screenshot()

    play(body)


TWO_COLOURS = """
uniform float red, half_blue = 0.5;
uniform vec2 green;
vec4 shade(vec4 color, vec2 uv) { return vec4(red, green.y, 0.0, 1.0); }
"""


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
@in_game
async def test_a_copy_of_a_material_has_uniforms_of_its_own_which_can_be_changed_in_place(scene, duplicate):
    first = Material(TWO_COLOURS, red=0, green=[0, 0])
    second = duplicate(first)
    for x, material in enumerate((first, second)):
        scene.add(Sprite("white.png", position=(8 + 16 * x, 8), material=material))
    scene.game.screenshot()
    second.red = second.green[1] = 1
    assert scene.game.screenshot()[8, (8, 24), :3].tolist() == [[0, 0, 0], [255, 255, 0]]


@in_game
async def test_a_uniform_that_was_never_set_is_tweened_from_zero_also_by_its_parts(scene):
    sprite = scene.add(Sprite("white.png", material=Material(TWO_COLOURS)))
    sprite.tween("material.red", to=1, seconds=1)
    sprite.tween("material.green.y", to=0.5, seconds=1)
    await trio.sleep(0.4)
    assert scene.game.screenshot()[0, 0, :3].tolist() == [102, 51, 0]
    assert not hasattr(sprite.material, "half_blue")


@in_game
async def test_a_render_targets_keywords_are_attributes(scene):
    target = scene.add(RenderTarget((32, 32), shown=False, pixels=1))
    target.add(Sketch()).rectangle((4, 8), (8, 16))
    assert not scene.game.screenshot()[..., :3].any()
    target.shown, target.background, target.filter = True, (1, 0, 0), "nearest"
    await target.tween("pixels", to=1 / 16, seconds=0.1)
    picture = scene.game.screenshot()
    assert picture[20, 20].tolist() == [255, 0, 0, 255]
    assert (picture[:16, :16] == picture[0, 0]).all() and picture[0, 0, 1] > 100


@pytest.mark.parametrize(
    "make",
    [
        lambda image: NineSlice(image, (20, 20), 2),
        lambda image: Pattern(image),
        lambda image: Mesh([(0, 0), (20, 0), (0, 20)], image=image),
    ],
)
@in_game
async def test_the_image_of_any_node_that_shows_one_can_be_changed(scene, make):
    node = scene.add(make("red.png"))
    scene.game.screenshot()
    node.image = "blue.png"
    assert scene.game.screenshot()[2, 2].tolist() == [0, 0, 255, 255]
