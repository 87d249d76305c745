"""A smoothed camera neither cuts nor stalls, whatever changes round it."""

import math

import numpy as np
import pytest
import trio

from nodes import Body, Camera, Character, Node
from physics import Box, Circle
from tests.kit import play

SMOOTHING = 0.25
ROOM, NEXT_ROOM = (0, 0, 100, 64), (100, 0, 100, 64)
"""With a picture of 64 by 64, the middle of the view stays within 32 to 68, or 132 to 168."""
each_rate = pytest.mark.parametrize("fps", [24, 60, 144])


def middle(camera):
    left, _, width, _ = camera.area
    return left + width / 2


async def rested(scene, x, **options):
    """A camera that has followed a hero at `x` until a moment between two ticks."""
    hero, camera = scene.add(Node(position=(x, 32))), scene.add(Camera(**options))
    camera.follow(hero, smoothing=SMOOTHING)
    await trio.sleep(0.505)
    return hero, camera


async def watch(scene, camera, seconds=1):
    """Times from now, and the middle of the view at each: now, and in each frame."""
    start, samples = scene.time, [(0, middle(camera))]
    while scene.time < start + seconds:
        await scene.game.frame
        samples.append((scene.time - start, middle(camera)))
    return np.transpose(samples)


async def assert_glides(scene, camera, start, end):
    times, places = await watch(scene, camera)
    np.testing.assert_allclose(places, end + (start - end) * np.exp(-times / SMOOTHING), atol=1e-6)


@each_rate
@pytest.mark.parametrize(("x", "limits", "start", "end"), [(99, NEXT_ROOM, 68, 132), (99, None, 68, 99)])
def test_it_glides_to_new_limits(fps, x, limits, start, end):
    async def body(scene):
        _, camera = await rested(scene, x, limits=ROOM)
        camera.limits = limits
        await assert_glides(scene, camera, start, end)

    play(body, fps=fps)


@each_rate
@pytest.mark.parametrize("before", ["following", "let go", "tweened", "written"])
def test_it_glides_to_another_node_from_what_it_shows(fps, before):
    async def body(scene):
        _, camera = await rested(scene, 500, limits=ROOM)
        if before == "let go":
            camera.follow(None)
        elif before == "tweened":
            await camera.tween("x", to=900, seconds=0.1)
        elif before == "written":
            camera.x = 900
        camera.follow(scene.add(Node(position=(40, 32))), smoothing=SMOOTHING)
        await assert_glides(scene, camera, 68, 40)

    play(body, fps=fps)


@each_rate
def test_it_glides_on_after_a_pause_in_which_its_limits_changed(fps):
    async def body(scene):
        hero, camera = await rested(scene, 50, limits=ROOM)
        camera.pause()
        hero.x, camera.limits = 150, NEXT_ROOM
        assert set((await watch(scene, camera, 0.2))[1]) == {50}
        camera.resume()
        await assert_glides(scene, camera, 50, 150)

    play(body, fps=fps)


@each_rate
def test_it_glides_on_into_its_limits_when_its_following_ends(fps):
    async def body(scene):
        _, camera = await rested(scene, 99, limits=ROOM)
        camera.limits = NEXT_ROOM
        await trio.sleep(SMOOTHING)
        camera.follow(None)
        await assert_glides(scene, camera, 132 - 64 / math.e, 132)

    play(body, fps=fps)


@each_rate
def test_it_trails_tweened_limits_as_it_does_a_steady_target(fps):
    async def body(scene):
        _, camera = await rested(scene, 0, limits=ROOM)
        await scene.game.tick
        camera.tween("limits", to=(200, 0, 100, 64), seconds=2)
        times, places = await watch(scene, camera)
        np.testing.assert_allclose(places, 32 + 100 * (times + SMOOTHING * np.expm1(-times / SMOOTHING)), atol=1e-6)

    play(body, fps=fps)


@each_rate
def test_it_leaves_a_limit_as_soon_as_its_target_is_back(fps):
    async def body(scene):
        hero, camera = await rested(scene, 5_000, limits=ROOM)
        await hero.tween("x", to=68, seconds=3.495)
        hero.tween("x", to=38, seconds=1.5)
        times, places = await watch(scene, camera)
        np.testing.assert_allclose(places, 68 - 20 * (times + SMOOTHING * np.expm1(-times / SMOOTHING)), atol=1e-6)

    play(body, fps=fps)


@each_rate
def test_zooming_out_at_a_limit_shows_nothing_beyond_it_and_zooming_back_in_does_not_stall(fps):
    async def body(scene):
        _, camera = await rested(scene, 0, limits=(0, 0, 999, 999), zoom=2)
        camera.tween("zoom", to=0.5, seconds=0.5)
        while camera.zoom > 0.5:
            await scene.game.frame
            assert camera.area[0] == pytest.approx(0, abs=1e-9)
        await scene.game.tick
        camera.zoom = 2
        times, places = await watch(scene, camera)
        ideal = 16 + 48 * np.exp(-times / SMOOTHING)
        assert (ideal - 1e-6 <= places).all() and (places <= 16 + (ideal - 16) * math.exp(1 / 60 / SMOOTHING)).all()

    play(body, fps=fps)


@each_rate
@pytest.mark.parametrize(
    "kind", [lambda **given: Body(Circle(1), **given), lambda **given: Character(Box(2, 2), **given)]
)
@pytest.mark.parametrize("end", ["destroy", "pause"])
def test_it_comes_to_rest_where_its_target_ended(fps, kind, end):
    async def body(scene):
        carrier, camera = scene.add(Node(position=(500, 0))).add(kind(velocity=(100, 0))), scene.add(Camera())
        camera.follow(carrier.add(Node(position=(7, 0))), smoothing=SMOOTHING)
        await trio.sleep(6)
        getattr(carrier, end)()
        await assert_glides(scene, camera, 1_107 - 100 * SMOOTHING, 1_107)

    play(body, fps=fps)


def test_limits_that_are_set_along_with_a_jump_hold_at_once():
    async def body(scene):
        hero, camera = await rested(scene, 50, limits=ROOM)
        hero.x = 199
        camera.catch_up()
        camera.limits = NEXT_ROOM
        assert middle(camera) == 168

    play(body)
