"""The demos on a phone, where there is nothing but fingers."""

import pytest
import trio

from demos import connect_four, flappy, gallery, horde, platformer, playground
from demos.connect_four.rack import place_of
from demos.connect_four.rules import Match
from demos.flappy import screens as flappy_screens
from demos.flappy.rules import Round
from demos.horde import screens as horde_screens
from demos.horde.rules import Dive
from demos.platformer import screens as platformer_screens
from demos.platformer.level import Level
from demos.platformer.movement import RUN, WALK
from nodes.ui import TouchButton, find

pytestmark = pytest.mark.game(touch_screen=True)


async def tap(play, *targets):
    """Each is a widget's text, the action of an on-screen button, or a point."""
    for target in targets:
        buttons = (node for node in play.scene.walk() if isinstance(node, TouchButton) and node.action == target)
        play.touch(next(buttons, target), finger=5)
        await trio.sleep(0.2)


@pytest.mark.game(flappy.game)
async def test_flappy(play):
    await play()
    await tap(play, "Play")
    bird = play.scene.bird
    flaps = play.watch(play.input["flap"].pressed)
    await tap(play, (200, 400), "pause")
    assert bird.y < 290 and isinstance(play.scene, flappy_screens.Paused)
    await tap(play, "Resume")
    assert isinstance(play.scene, Round) and len(flaps) == 1
    await play.wait(bird.landed, within=3)
    await trio.sleep(0.6)
    await tap(play, "Menu")
    assert isinstance(play.scene, flappy_screens.Title)


@pytest.mark.game(platformer.game)
async def test_the_platformer(play):
    await play()
    await tap(play, "Play")
    await trio.sleep(0.2)
    await tap(play, (400, 200))
    hero = (await play.reach(Level, within=0.2)).hero
    await play.swipe((96, 352), (145, 352), seconds=0.05, hold=True)
    await trio.sleep(0.4)
    assert hero.velocity.x == pytest.approx(WALK, rel=1e-3)  # the thumb is up to half a pixel off the stick's axis
    play.input.touch.move((190, 352))
    await trio.sleep(0.2)
    play.touch("Jump", finger=1, hold=True)
    await trio.sleep(0.1)
    assert hero.velocity.x == pytest.approx(RUN, rel=1e-3) and hero.velocity.y < 0
    await tap(play, "pause", "Options")
    play.lift()
    play.lift(finger=1)
    await play.swipe("Music", (0, 0))
    await play.swipe("Effects", (0, 0))
    await tap(play, "Done", "Give up")
    await play.reach(platformer_screens.Title, within=1)
    assert (play.game.audio.music.volume, play.game.audio.sfx.volume) == (0, 0)


@pytest.mark.game(horde.game)
async def test_the_horde(play):
    await play()
    await tap(play, "New dive")
    dive = await play.reach(Dive, within=1)
    start = dive.diver.position
    await play.swipe((1000, 400), (1000, 300))
    assert dive.diver.x == start.x and dive.diver.y < start.y
    await tap(play, "pause", "Settings", "vsync", "Done", "Save and leave")
    await play.reach(horde_screens.Title, within=1)
    assert find("Continue")


@pytest.mark.game(connect_four.game, options={"opponent": "friend"})
async def test_connect_four(play):
    await play()
    board = (await play.reach(Match, within=1)).rack
    await trio.sleep(0.5)
    await tap(play, place_of(5, 2))
    await play.until(lambda: board.board.height(5) == 1, within=2)


@pytest.mark.game(playground.game)
async def test_the_playground(play):
    await play()
    yard = play.scene
    box = min((body for body in yard.pyramid.children if hasattr(body, "mass")), key=lambda body: body.world_position.y)
    await play.swipe(box, (700, 250), seconds=0.2, hold=True)
    await trio.sleep(0.4)
    assert box.world_position.distance_to((700, 250)) < 60
    play.touch("Slow", finger=1, hold=True)
    await play.settle()
    assert yard.time_scale == 0.2


@pytest.mark.game(gallery.game)
async def test_the_gallery(play):
    await play()
    await play.swipe((100, 200), (300, 400))
    assert play.scene.find("Wand").position == (300, 400)
    await tap(play, "Shaders")
    await play.until(lambda: type(play.scene).__name__.startswith("Shader"), within=1)
