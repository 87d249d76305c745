"""Pictures from real OpenGL."""

import math

import pytest
import trio

from nodes import Body, Button, Camera, Label, Node, Overlay, Scene, Sprite
from nodes.drawing.game_renderer import GameRenderer
from physics import Circle
from reactor import AssetError
from tests.kit import collect, in_game, play, save_image, settled, ticks
from tests.pictures import BLACK, BLUE, GREEN, RED, WHITE, at, painted


@in_game
async def test_a_sprite_is_centred_on_its_position_with_y_down(scene):
    assert scene.game.screenshot().shape == (64, 64, 4)
    sprite = scene.add(Sprite("red.png", position=(20, 10)))
    assert (painted(scene), at(scene, 20, 10), sprite.size) == ((12, 2, 28, 18), RED, (16, 16))
    sprite.position, sprite.image = (40, 50), "blue.png"
    assert (painted(scene), at(scene, 40, 50)) == ((32, 42, 48, 58), BLUE)


@in_game
async def test_what_is_drawn_follows_the_transforms_of_the_tree(scene):
    arm = scene.add(Node(position=(32, 8), rotation=math.pi / 2, scale=(0.5, 1)))
    arm.add(Sprite("sheet.png", position=(32, 0)))
    assert painted(scene) == (24, 8, 40, 40)
    assert [at(scene, 32, y) for y in (12, 20, 28, 36)] == [RED, GREEN, BLUE, WHITE]


@in_game
async def test_order_is_by_z_and_then_by_the_tree(scene):
    group = scene.add(Node())
    green = scene.add(Sprite("green.png"))
    red = group.add(Sprite("red.png"))
    assert at(scene, 2, 2) == GREEN
    group.z = 1
    assert at(scene, 2, 2) == RED
    blue = red.add(Sprite("blue.png"))
    assert at(scene, 2, 2) == BLUE
    blue.z = -0.5
    assert at(scene, 2, 2) == RED
    group.add(green)
    assert at(scene, 2, 2) == GREEN


@in_game
async def test_hidden_disabled_and_destroyed_nodes_are_not_drawn(scene):
    group = scene.add(Node())
    sprite = group.add(Sprite("red.png"))
    for switch in ("visible", "enabled"):
        setattr(group, switch, False)
        assert painted(scene) is None
        setattr(group, switch, True)
        assert painted(scene) == (0, 0, 8, 8)
    sprite.destroy()
    assert painted(scene) is None


@in_game
async def test_opacity_and_tint_multiply_down_the_tree(scene):
    scene.game.background = (0, 0, 1)
    scene.add(Node(opacity=0.5, tint=(1, 0.5, 1))).add(Sprite("white.png", opacity=0.5, tint=(1, 1, 0)))
    assert at(scene, 2, 2) == pytest.approx((64, 32, 191), abs=1)


def test_transparent_pixels_leave_no_fringe_and_a_screenshot_has_straight_alpha(tmp_path):
    save_image(tmp_path / "edge.png", [[(255, 0, 0, 255), (0, 255, 0, 0)]])

    async def body(scene):
        scene.add(Sprite("edge.png", position=(32, 32), scale=32))
        return scene.game.screenshot()[32]

    row = play(body, folder=tmp_path, background=(0, 0, 0, 0))
    assert tuple(row[32]) == pytest.approx((255, 0, 0, 124), abs=2)


@pytest.mark.parametrize("filter", ["linear", "nearest"])
@in_game
async def test_a_frame_takes_nothing_from_its_neighbours(scene, filter):
    sprite = scene.add(Sprite("sheet.png", frames=4, frame=1, filter=filter))
    for scale, offset in [(1, 0.25), (1.5, 0.5), (2.37, 0)]:
        sprite.scale, sprite.position = scale, (32 + offset, 32 + offset)
        assert {tuple(pixel) for pixel in scene.game.screenshot()[..., :3].reshape(-1, 3)} == {GREEN, BLACK}


@in_game
async def test_nearest_keeps_edges_hard_and_linear_blends_them(scene):
    for y, filter in ((16, "nearest"), (48, "linear")):
        scene.add(Sprite("sheet.png", position=(32, y), scale=(8, 1), filter=filter))
    assert (at(scene, 31, 16), at(scene, 32, 16)) == (GREEN, BLUE)
    assert at(scene, 32, 48) == pytest.approx((0, 112, 143), abs=2)


@in_game
async def test_a_sheet_animates_in_its_nodes_time(scene):
    sprite = scene.add(Sprite("sheet.png", frames=4))
    sprite.animate([2, 0, 1], fps=10)
    seen = []
    for _ in range(4):
        seen.append(at(scene, 2, 2))
        await ticks(scene, 6)
    assert seen == [BLUE, RED, GREEN, BLUE]
    sprite.pause()
    await trio.sleep(0.1)
    assert at(scene, 2, 2) == RED
    sprite.resume()
    assert await sprite.animate(fps=4, loop=False)
    assert (scene.game.time, sprite.frame, at(scene, 2, 2)) == (1.5, 3, WHITE)
    with pytest.raises(IndexError, match="0 to 3"):
        sprite.frame = 4
    with pytest.raises(AssetError, match="does not divide"):
        Sprite("sheet.png", frames=5)


@in_game
async def test_tweens_and_bodies_are_drawn_at_the_very_instant_with_no_work_for_each(scene, monkeypatch):
    scene.add(Sprite("red.png", position=(8, 8))).tween("x", to=1008, seconds=1)
    scene.add(Node(position=(0, 9))).add(Body(Circle(1), position=(8, 31), velocity=(2000, 0))).add(Sprite("blue.png"))
    scene.game.screenshot()
    await trio.sleep(0.011)
    monkeypatch.setattr(Sprite, "_values_at_", None)
    monkeypatch.setattr(Body, "_values_at_", None)
    assert painted(scene) == (11, 0, 38, 48)
    assert scene.game.services[GameRenderer]._renderer.draw_calls == 1
    monkeypatch.undo()


@in_game
async def test_a_camera_follows_zooms_and_turns_but_not_the_overlay(scene):
    hero = scene.add(Sprite("red.png", position=(3e6 + 0.5, -7e6)))
    camera = hero.add(Camera(zoom=2))
    assert painted(scene) == (16, 16, 48, 48)
    camera.position, camera.rotation = (-8, 0), math.pi / 2
    assert painted(scene) == (16, 0, 48, 32)
    assert tuple(camera.world_to_screen(hero.position)) == pytest.approx((32, 16))
    assert tuple(camera.screen_to_world((32, 16)) - hero.position) == pytest.approx((0, 0), abs=1e-6)
    scene.add(Overlay(z=-9)).add(Sprite("blue.png", position=(32, 16)))
    assert at(scene, 32, 16) == BLUE
    camera.enabled = False
    assert (scene.active_camera, painted(scene)) == (None, (24, 8, 40, 24))


@in_game
async def test_shaking_moves_the_picture_for_a_while_and_never_the_game(scene):
    scene.add(Sprite("red.png"))
    camera, digest = scene.add(Camera()), scene.game.digest()
    camera.shake(20, seconds=0.5)
    assert painted(scene) != (24, 24, 40, 40)
    assert scene.game.digest() == digest
    await trio.sleep(0.5)
    assert painted(scene) == (24, 24, 40, 40)


@in_game
async def test_a_later_scene_is_drawn_over_an_earlier_one(scene):
    scene.add(Sprite("red.png", z=99, scale=2))
    menu = Scene()
    menu.add(Sprite("green.png"))
    scene.game.spawn(scene.game.play, menu)
    await settled()
    assert (at(scene, 2, 2), at(scene, 12, 12)) == (GREEN, RED)
    menu.finish()
    assert at(scene, 2, 2) == RED


@in_game
async def test_a_label_sits_on_its_anchor(scene):
    label = scene.add(Label("H", size=40, color=(0, 1, 0)))
    left, top, right, bottom = painted(scene)
    assert bottom - top == pytest.approx(0.714 * 40, abs=1)  # Noto Sans's capitals
    assert 0 < left < right < label.extent.x
    assert at(scene, left + 1, top + 5) == GREEN
    label.destroy()
    scene.add(Label("H", size=40, anchor="center", position=(32, 32), outline=3, outline_color=(1, 0, 0)))
    wide_left, wide_top, wide_right, wide_bottom = painted(scene)
    assert ((wide_left + wide_right) / 2, (wide_top + wide_bottom) / 2) == pytest.approx((32, 32), abs=1.5)
    assert wide_right - wide_left == pytest.approx(right - left + 6, abs=1)
    assert at(scene, wide_left + 1, 32) == RED


@in_game
async def test_counting_rasterises_no_more_glyphs(scene):
    label = scene.add(Label("0123456789", size=12))
    scene.game.screenshot()
    atlas = scene.game.services[GameRenderer]._renderer.atlas
    before, pictures = (len(atlas), atlas.texture()), set()
    for number in range(0, 9999, 97):
        label.text = number
        pictures.add(scene.game.screenshot().tobytes())
    assert (len(atlas), atlas.texture()) == before
    assert len(pictures) == 104
    label.text = ""
    assert painted(scene) is None


async def point(scene, x, y):
    scene.input.pointer.move((x, y))
    await scene.game.tick


@in_game
async def test_a_button_reacts_to_hover_and_clicks_on_release(scene):
    button = scene.add(Button(size=(40, 20), position=(32, 32)))
    left, clicks, hovers = scene.input.key("mouse.left"), collect(button.clicked), collect(button.hover_changed)
    looks = [at(scene, 32, 32)]
    await point(scene, 50, 40)
    looks.append(at(scene, 32, 32))
    left.press()
    await scene.game.tick
    looks.append(at(scene, 32, 32))
    assert (len(set(looks)), clicks, hovers) == (3, [], [True])
    left.release()
    await point(scene, 53, 40)
    assert (clicks, hovers, at(scene, 32, 32)) == ([None], [True, False], looks[0])


@pytest.mark.parametrize("spoiler", ["slides off", "slides on", "hidden", "paused", "disabled"])
@in_game
async def test_a_button_ignores_what_is_not_a_whole_click_on_it(scene, spoiler):
    button = scene.add(Button("OK", position=(32, 32)))
    left, clicks = scene.input.key("mouse.left"), collect(button.clicked)
    await point(scene, 32, 0 if spoiler == "slides on" else 32)
    left.press()
    await point(scene, 32, 0 if spoiler == "slides off" else 32)
    button.visible, button.enabled = spoiler != "hidden", spoiler != "disabled"
    if spoiler == "paused":
        scene.pause()
    left.release()
    await scene.game.tick
    assert clicks == []


@in_game
async def test_buttons_are_found_through_the_camera_or_on_the_overlay(scene):
    scene.add(Camera(position=(500, 500), zoom=2))
    in_world = scene.add(Button(size=(10, 10), position=(510, 500)))
    on_screen = scene.add(Overlay()).add(Button(size=(10, 10), position=(5, 5)))
    await point(scene, 60, 32)
    assert (in_world.hovered, on_screen.hovered) == (True, False)
    await point(scene, 5, 5)
    assert (in_world.hovered, on_screen.hovered) == (False, True)
