"""What a node does as it is destroyed."""

import numpy as np
import pytest
import soundfile
import trio

from nodes import Body, Node, Sound
from physics import Box, Circle, Motion
from tests.kit import in_game, play


@pytest.mark.parametrize(("signal", "speed"), [("collision_entered", 400), ("collision_exited", -400)])
@in_game
async def test_a_brick_that_breaks_deflects_a_ball_only_if_it_waits_for_the_exit(scene, signal, speed):
    brick = scene.add(Body(Box(20, 20), position=(115, 0), motion=Motion.STATIC))
    ball = scene.add(Body(Circle(5), velocity=(400, 0), restitution=1))
    await getattr(brick, signal)
    assert scene.time == pytest.approx(0.25, abs=0.001)
    brick.destroy()
    await trio.sleep(0.1)
    assert ball.velocity.x == pytest.approx(speed)


def test_a_sound_with_another_owner_outlasts_its_player_and_is_heard_from_where_that_was(assets, tmp_path):
    class Bubble(Node):
        def start(self):
            Sound("half_second.wav", reach=64).play(owner=self.scene)
            self.destroy()

    async def pop(scene):
        scene.add(Bubble(position=(32, 0)))
        await trio.sleep(0.3)
        scene.pause()
        await trio.sleep(0.1)

    play(pop, folder=assets, wav=tmp_path / "out.wav")
    samples, rate = soundfile.read(tmp_path / "out.wav")
    np.testing.assert_allclose(samples[int(0.25 * rate)], 0.125, atol=1e-3)
    assert not samples[int(0.35 * rate) :].any()
