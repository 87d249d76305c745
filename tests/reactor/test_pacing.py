"""How game time keeps to the wall clock, which here is a fake one that only sleeps and work move."""

from itertools import pairwise

import pytest
import trio

from nodes import Game, Scene
from reactor import script
from reactor.platforms import clocks, headless
from tests.kit import collect, play


class FakeTime:
    now = 100.0

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def paced(monkeypatch):
    """Play 3 wall seconds, and return the wall time and the game time of each frame."""
    monkeypatch.setattr(clocks, "time", wall := FakeTime())
    monkeypatch.setattr(headless, "SteadyClock", clocks.WallClock)

    def run(tick_cost, draw_cost=0.001, speed=1, networked=False):
        frames, start = [], wall.now

        class Level(Scene):
            def start(self):
                self.game.speed, self.game.runtime.real_time = speed, networked
                self.game.tick.connect(lambda _: wall.sleep(tick_cost(self.game.ticks)))

            @script
            async def draw(self):
                async for _ in self.game.frame:
                    frames.append((wall.now - start, self.game.time))
                    wall.sleep(draw_cost)
                    if wall.now > start + 3:
                        self.finish()

        Game(Level).simulate(fps=60)
        return frames

    return run


def test_with_ticks_that_are_too_slow_each_gets_a_frame_and_the_game_slows(paced):
    frames = paced(lambda tick: 0.02)[5:]
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(frames)]
    assert steps == [pytest.approx((0.021, 1 / 60))] * len(steps)


@pytest.mark.parametrize(
    ("tick_cost", "draw_cost"),
    [(lambda tick: 0.08 if tick == 30 else 0.002, 0.001), (lambda tick: 0.002, 0.07), (lambda tick: 0.008, 0.04)],
    ids=["one slow tick", "slow drawing", "slow drawing and half-full ticks"],
)
def test_real_time_is_kept_where_it_can_be(paced, tick_cost, draw_cost):
    wall_time, game_time = paced(tick_cost, draw_cost)[-1]
    assert wall_time - 0.05 < game_time <= wall_time


def test_a_speed_beyond_the_machine_still_shows_frames(paced):
    frames = paced(lambda tick: 0.001, speed=1000)
    assert len(frames) > 150 and frames[-1][1] > 45  # of the 50 s that the ticks alone would leave time for


def test_a_networked_game_makes_up_for_a_long_stall(paced):
    wall_time, game_time = paced(lambda tick: 0.8 if tick == 30 else 0.005, networked=True)[-1]
    assert wall_time - 0.05 < game_time <= wall_time


@pytest.mark.parametrize("start", [0.5, 0.503, 0.51, 0.516])
def test_a_change_of_speed_counts_from_the_instant_that_it_is_written(start):
    async def body(scene):
        await trio.sleep(start)
        frames = collect(scene.game.frame)
        scene.game.speed = 0.01
        await trio.sleep(0.001)  # a tenth of a second, as it is shown
        scene.game.speed, during = 1, len(frames)
        await trio.sleep(0.1)
        return during, len(frames)

    assert play(body, fps=60) == (6, 12)
