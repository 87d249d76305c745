"""Games as Gymnasium's environments."""

import gymnasium
import numpy as np
import pytest
import trio
from gymnasium.utils.env_checker import check_env

from nodes import Game, Scene
from nodes.gym import GameEnv
from reactor import script

FLAPPY, TALLOW = "demos.flappy.environment:Flappy-v0", "demos.platformer.environment:Tallow-v0"


class Walk(Scene):
    far = hops = 0

    @script
    async def walk(self):
        async for _ in self.game.tick:
            self.far += self.input["right"].held

    @script
    async def hop(self):
        async for _ in self.input["hop"].pressed:
            self.hops += 1

    @script
    async def end(self):
        await trio.sleep(1)
        self.finish()


def walk_env(**options):
    game = Game(Walk, size=(40, 20), actions={"right": "right", "hop": "space"})
    defaults = {
        "observe": lambda run: (run.scene.far, run.scene.hops),
        "observation_space": gymnasium.spaces.Box(0, 100, (2,)),
        "score": lambda run: run.scene.far,
    }
    return GameEnv(game, [(), "right", ("right", "hop")], **defaults | options)


@pytest.mark.parametrize(("tapped", "hops"), [((), 1), ("hop", 2)])
def test_choices_are_held_or_tapped_and_the_reward_is_the_rise_of_the_score(tapped, hops):
    with walk_env(tapped=tapped, ticks=3, reward=lambda run: -0.5) as env:
        assert env.reset(seed=9)[0].tolist() == [0, 0]
        steps = [env.step(action) for action in (1, 2, 2, 0)]
        assert [reward for _, reward, *_ in steps] == [2.5, 2.5, 2.5, -0.5]
        assert (steps[-1][0].tolist(), steps[-1][0].dtype, env.run.seed) == ([9, hops], np.float32, 9)


@pytest.mark.parametrize(
    ("options", "steps", "ending"),
    [
        ({}, 15, (True, False)),
        ({"seconds": 0.4}, 6, (False, True)),
        ({"terminated": lambda run: run.scene.far >= 8}, 2, (True, False)),
    ],
)
def test_an_episode_ends_with_the_game_the_time_or_the_condition(options, steps, ending):
    with walk_env(**options) as env:
        for _ in range(2):
            env.reset()
            assert [env.step(1)[2:4] for _ in range(steps)] == [(False, False)] * (steps - 1) + [ending]


def test_pictures_go_on_to_the_games_end():
    with walk_env(pictures=(8, 6), ticks=40, render_mode="rgb_array") as env:
        env.reset()
        for _ in range(2):
            assert (env.step(1)[0].shape, env.render().shape) == ((6, 8, 3), (20, 40, 3))
        assert env.run.ended


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"score": None}, "reward"),
        ({"observe": None}, "observe"),
        ({"tapped": "hopp"}, 'mean "hop"'),
        ({"seed": 1}, "reset"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        walk_env(**options)


@pytest.mark.parametrize(("name", "options"), [(FLAPPY, {}), (FLAPPY, {"pictures": (84, 84)}), (TALLOW, {})])
def test_the_demos_pass_gymnasiums_checks(name, options):
    with gymnasium.make(name, **options) as env:
        check_env(env.unwrapped, skip_render_check=True)
        env.reset(seed=1)
        assert all(env.step(env.action_space.n - 1)[0] in env.observation_space for _ in range(10))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("name", [FLAPPY, TALLOW])
def test_both_kinds_of_vector_environment_play_alike(name):
    def play(mode):
        envs = gymnasium.make_vec(name, 2, vectorization_mode=mode, max_episode_steps=8)
        try:
            seen = [envs.reset(seed=1)[0], *(envs.step(np.array([0, 1]))[0] for _ in range(12))]
        finally:
            envs.close()
        return np.array(seen)

    together = play("sync")
    assert (together == play("async")).all()
    assert (together[5, 0] != together[5, 1]).any()
