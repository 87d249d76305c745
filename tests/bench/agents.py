"""Sessions and Gymnasium's environments, beside `simulate` and flappy-bird-gymnasium."""

import os
import time

import gymnasium
import numpy as np

from demos import flappy, platformer
from demos.flappy import environment as flappy_environment
from demos.platformer import environment as platformer_environment


def timed(function):
    """The CPU time of all threads, which includes those in which llvmpipe rasterises."""
    began = time.process_time()
    function()
    return time.process_time() - began


def tick_rows(name, game, seconds):
    ticks = 60 * seconds

    def stepped(looks, each):
        with game.session(seed=1, autopilot=True, looks=looks) as run:
            for _ in range(ticks // each):
                run.step(each)

    ways = {"a tick": (True, 1), "a tick, without looks": (False, 1), "4 ticks, without looks": (False, 4)}
    simulated, times = [], {way: [] for way in ways}
    for _ in range(3):
        simulated.append(timed(lambda: game.simulate(seed=1, autopilot=True, seconds=seconds)))
        for way, options in ways.items():
            times[way].append(timed(lambda options=options: stepped(*options)))
    for way, seconds_taken in times.items():
        cost = f"{min(seconds_taken) / ticks * 1e6:.0f} µs a tick, {min(seconds_taken) / min(simulated):.2f} times"
        yield f"{name}: steps of {way}", cost, f"`simulate` {min(simulated) / ticks * 1e6:.0f} µs"


def played(env, policy, count, observe=lambda: None):
    """The mean and the worst step, and the mean reset, in µs. Episodes last for at most 200 steps."""
    steps, resets = [], []
    env.reset(seed=1)
    for _ in range(3):  # which loads the files, and compiles the shaders
        while not any(env.step(policy())[2:4]):
            observe()
        env.reset()
    while len(steps) < count:
        is_over = False
        while not is_over:
            action, began = policy(), time.process_time()
            is_over = any(env.step(action)[2:4])
            observe()
            steps.append(time.process_time() - began)
        resets.append(timed(env.reset))
    env.close()
    return np.mean(steps) * 1e6, max(steps) * 1e6, np.mean(resets) * 1e6


def described(figures):
    return "a step {:,.0f} µs (worst {:,.0f}), a reset {:,.0f} µs".format(*figures)


def peer(pictures):
    """Its tick is 1/30 s, so an agent that decides 15 times a second takes two of its steps."""
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    import flappy_bird_gymnasium
    import pygame

    class TwoTicks(gymnasium.Wrapper):
        def step(self, action):
            first = self.env.step(action)
            return first if first[2] else self.env.step(0)

    env = flappy_bird_gymnasium.FlappyBirdEnv(use_lidar=False, render_mode="rgb_array" if pictures else None)
    random = np.random.default_rng(1)

    def picture():
        env._draw_surface(show_score=False, show_rays=False)
        return pygame.surfarray.array3d(pygame.transform.scale(env._surface, (84, 84)))

    return played(TwoTicks(env), lambda: int(random.random() < 0.12), 2_000, picture if pictures else lambda: None)


def rows():
    yield from tick_rows("Flappy", flappy.game, 60)
    yield from tick_rows("the platformer", platformer.game, 15)
    random = np.random.default_rng(1)
    demos = {
        "Flappy": (flappy_environment.make, lambda: int(random.random() < 0.12), 2_000),
        "the platformer": (platformer_environment.make, lambda: random.integers(8), 600),
    }
    for name, (make, policy, count) in demos.items():
        for pictures in (None, (84, 84)):
            figures = played(make(pictures=pictures, seconds=200 / 15), policy, count)
            beside = f"flappy-bird-gymnasium: {described(peer(pictures))}" if name == "Flappy" else ""
            yield f"{name}'s environment, with {'pictures' if pictures else 'its state'}", described(figures), beside
