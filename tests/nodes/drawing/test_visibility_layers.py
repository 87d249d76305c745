"""Cameras that show chosen layers. The minimap is the picture's top-left quarter, at half the size."""

import pytest

from nodes import AmbientLight, Camera, Node, Occluder, Overlay, PointLight, RenderTarget, Sprite, SpriteBatch, pick
from physics import Box
from tests.kit import collect, in_game, settled
from tests.pictures import BLACK, BLUE, GREEN, RED, WHITE, at


def minimap(scene):
    scene.add(Camera(position=(32, 32)))
    return scene.add(
        Camera(position=(32, 32), zoom=0.5, viewport=(0, 0, 32, 32), cull_mask="map", background=(0, 0, 0))
    )


def in_both(scene, x=48, y=48):
    """The colour at a point of the world, in the main view and in the minimap."""
    return at(scene, x, y), at(scene, x // 2, y // 2)


@in_game
async def test_a_camera_shows_and_picks_the_nodes_that_share_a_layer_with_its_mask(scene):
    camera, hero = minimap(scene), scene.add(Sprite("red.png", position=(48, 48)))

    def seen():
        return in_both(scene), (pick(scene, (48, 48)), pick(scene, (24, 24)))

    assert seen() == ((RED, BLACK), (hero, None))
    blip = hero.add(Node(visibility_layers="map")).add(Sprite("green.png"))
    assert seen() == ((RED, GREEN), (hero, blip))
    blip.visibility_layers = "default", "map"
    assert seen() == ((GREEN, GREEN), (blip, blip))
    blip.visibility_layers = ()
    assert seen() == ((RED, BLACK), (hero, None))
    camera.cull_mask = "map", "default"
    assert seen() == ((RED, RED), (hero, hero))


@in_game
async def test_with_no_camera_the_default_layer_shows_and_the_overlay_shows_all(scene):
    blip = scene.add(Sprite("red.png", position=(48, 48), visibility_layers="map"))
    assert (at(scene, 48, 48), pick(scene, (48, 48))) == (BLACK, None)
    blip.reparent(scene.add(Overlay()))
    assert (at(scene, 48, 48), pick(scene, (48, 48))) == (RED, blip)


@in_game
async def test_what_is_in_a_render_target_shows_where_the_target_does(scene):
    minimap(scene)
    target = scene.add(RenderTarget((64, 64), visibility_layers="map"))
    inside = target.add(Sprite("red.png", position=(48, 48), visibility_layers="other"))
    assert (in_both(scene), pick(scene, (48, 48)), pick(scene, (24, 24))) == ((BLACK, RED), None, inside)


@in_game
async def test_sorted_batches_keep_their_own_layers(scene):
    minimap(scene)
    scene.y_sort = True
    scene.add(SpriteBatch("red.png", [(48, 47), (48, 49)]))
    scene.add(Sprite("green.png", position=(48, 48), visibility_layers=["default", "map"]))
    scene.add(SpriteBatch("blue.png", [(48, 48.5)], visibility_layers="map"))
    assert in_both(scene) == (RED, BLUE)


@in_game
async def test_lights_and_occluders_act_only_where_they_are_shown(scene):
    minimap(scene)
    scene.add(Sprite("white.png", position=(48, 48), visibility_layers=["default", "map"]))
    dark = scene.add(AmbientLight((0, 0, 0)))
    assert in_both(scene) == (BLACK, WHITE)
    dark.visibility_layers = "default", "map"
    light = scene.add(PointLight(position=(10, 48), shadows=True, visibility_layers="map"))
    scene.add(Occluder(Box(4, 60), position=(28, 48)))
    main, small = in_both(scene)
    assert (main, small[0] > 50) == (BLACK, True)
    light.visibility_layers = "default", "map"
    assert in_both(scene) == (BLACK, small)


@in_game
async def test_a_node_is_painted_for_the_cameras_that_show_it(scene):
    class Probe(Node):
        def on_paint(self, canvas):
            self.seen = canvas.density, canvas.areas
            canvas.circle((0, 0), 1)

    minimap(scene).position = 1000, 0
    probe = scene.add(Probe())
    scene.game.screenshot()
    assert probe.seen == (1, [(-8, -8, 72, 72)])
    probe.visibility_layers = "map"
    scene.game.screenshot()
    assert probe.seen == (0.5, [(960, -40, 1040, 40)])


@in_game
async def test_the_pointer_keeps_the_mask_that_it_was_recorded_with(scene):
    """Frames may change a camera, and they differ in a replay."""
    camera, blip = minimap(scene), scene.add(Sprite("red.png", position=(48, 48), visibility_layers="map"))
    entered = collect(blip.pointer_entered)
    scene.input.pointer.move((24, 24))
    await scene.game.tick
    await settled()
    camera.cull_mask = "default"
    assert (len(entered), pick(scene)) == (1, blip)


def test_layers_are_names():
    with pytest.raises(TypeError, match="visibility_layers must be names of layers"):
        Node(visibility_layers=2)
