"""What has faded out or shrunk to nothing takes neither the pointer nor the focus."""

import numpy as np
import pytest
import trio

from nodes import Body, Label, Layer, Mesh, Node, Overlay, Pickable, RenderTarget, Sketch, Sprite, pick
from nodes.ui import DARK, Button, Canvas, Column, Panel, click
from physics import Box, Motion
from tests.kit import collect, in_game, save_image
from tests.nodes.ui.kit import drag, keys, on_screen

CLEAR = (1, 1, 1, 0)
VANISHINGS = [("opacity", 0), ("opacity", -1), ("scale", (0, 1))]


@pytest.mark.parametrize(("setting", "value"), [*VANISHINGS, ("visible", False)])
@pytest.mark.parametrize("level", range(5))
@in_game
async def test_the_pointer_goes_through_a_sprite_that_it_or_a_node_above_has_hidden(scene, level, setting, value):
    door, line = scene.add(Sprite("red.png", position=(20, 20))), [scene]
    for node in (Node(), Layer(parallax=0.5), Overlay(), RenderTarget((64, 64)), Sprite("blue.png", scale=9)):
        line.append(line[-1].add(node))
    clicks = collect(door.pointer_clicked), collect(line[-1].pointer_clicked)
    assert pick(scene, (20, 20)) is line[-1]
    setattr(line[level + 1], setting, value)
    await drag(scene.game, (20, 20), (20, 20))
    assert (pick(scene, (20, 20)), [*map(len, clicks)]) == (door, [1, 0])


@in_game
async def test_pick_passes_through_what_is_painted_with_no_alpha(scene):
    door = scene.add(Sprite("red.png", position=(20, 20)))
    scene.add(Sketch()).rectangle((32, 32), (64, 64), CLEAR)
    scene.add(Sketch()).polygon([(0, 0), (99, 0), (0, 99)], CLEAR)
    scene.add(Mesh([(0, 0), (99, 0), (0, 99)], colors=CLEAR))
    scene.add(Label("Hello", shown=0))
    hollow = scene.add(Label("Hello", color=CLEAR))
    assert pick(scene, (20, 20)) is door
    hollow.outline = 1
    assert pick(scene, (20, 20)) is hollow


@in_game
async def test_each_invisible_hot_spot_of_the_manual_is_clicked(scene, tmp_path):
    class Spot(Pickable):
        def local_bounds(self):
            return -4, -4, 4, 4

    save_image(tmp_path / "clear.png", np.zeros((8, 8, 4)))
    spots = Spot(), Body(Box(8, 8), motion=Motion.STATIC, trigger=True), Sprite(tmp_path / "clear.png")
    button = Button(size=(8, 8), theme=DARK.but(control=CLEAR, border=CLEAR))
    for number, spot in enumerate((*spots, Sprite("red.png", opacity=0.001), button)):
        scene.add(spot).position = 6 + 13 * number, 20
        clicks = collect(spot.clicked if spot is button else spot.pointer_clicked)
        await click(spot)
        assert len(clicks) == 1
    assert not scene.game.screenshot()[..., :3].any()


@in_game
async def test_a_sprite_that_fades_out_in_the_hand_is_released_at_the_right_point(scene):
    card = scene.add(Sprite("red.png", position=(20, 20)))
    card.pointer_pressed.connect(lambda _: setattr(card, "opacity", 0))
    releases = collect(card.pointer_released)
    await drag(scene.game, (20, 20), (50, 25))
    assert releases == [("mouse.left", (30, 5))]


@pytest.mark.parametrize(("setting", "value"), VANISHINGS)
@pytest.mark.parametrize("faded", ["panel", "holder"])
@pytest.mark.parametrize("seconds", [0, 0.1])
@on_screen
async def test_a_menu_that_fades_out_gives_up_the_focus_and_the_pointer(scene, seconds, faded, setting, value):
    play, resume = Button("Play"), Button("Resume")
    scene.add(Canvas(play, autofocus=True))
    await scene.game.tick
    holder, panel = scene.add(Node()), Panel(resume, autofocus=True)
    holder.add(Canvas(panel))
    clicks, node = (collect(play.clicked), collect(resume.clicked)), {"panel": panel, "holder": holder}[faded]
    assert resume.focused
    if seconds:
        await node.tween(setting, to=value, seconds=seconds)
    else:
        setattr(node, setting, value)
    assert play.focused
    await keys(scene.game, "tab", "enter")
    await drag(scene.game, (400, 300), (400, 300))
    assert [*map(len, clicks)] == [2, 0]
    node.tween(setting, to=1, seconds=1)
    assert resume.focused


@on_screen
async def test_the_focus_that_is_given_to_a_faded_widget_arrives_as_it_fades_in(scene):
    second = Button("Second")
    menu = scene.add(Canvas(Column(Button("First"), second), opacity=0, autofocus=True))
    second.focus()
    await trio.sleep(0.1)
    assert not second.focused
    menu.tween("opacity", to=1, seconds=1)
    assert second.focused
