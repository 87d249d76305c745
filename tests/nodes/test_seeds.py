"""`game.play_seeds`."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from demos.flappy import game
from tests.kit import python

SEEDS = [3, 1, 2]
PROGRAM = """
import trio
from nodes import Game, Node, Property, Scene, load_scene, register
from reactor import Signal, script

@register
class Die(Node):
    sides = Property(6)

class Dice(Scene):
    gravity = (0, 9)
    rolled = Signal[int]()

    @script
    async def run(self):
        await trio.sleep(1)
        self.finish(game.random.randint(1, load_scene("die.toml").sides) + self.world.gravity[1])

game = Game(Dice)
print([game.simulate(seed=seed).value for seed in range(4)])
print([result.value for result in game.play_seeds(range(4))])
"""


@pytest.fixture(scope="module")
def digests():
    return [game.simulate(seed=seed, seconds=2, autopilot=True).digest for seed in SEEDS]


def test_a_program_with_no_guard_plays_its_own_classes_on_all_cores(tmp_path):
    (tmp_path / "dice.py").write_text(PROGRAM)
    (tmp_path / "die.toml").write_text('reactor_scene = 1\n[root]\ntype = "Die"\nsides = 1000\n')
    run = python(tmp_path / "dice.py")
    alone, in_parallel = run.stdout.splitlines()
    assert (in_parallel, run.stderr) == (alone, "")


def test_results_come_in_the_order_of_the_seeds_from_threads(digests):
    with ThreadPoolExecutor(3) as threads:
        results = game.play_seeds(SEEDS, executor=threads, seconds=2, autopilot=True)
    assert [(result.seed, result.digest) for result in results] == list(zip(SEEDS, digests, strict=True))


def test_a_bot_plays_on_a_dask_cluster(digests):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster, Client(cluster) as client:
        played = game.play_seeds(
            SEEDS, lambda run: run.step(120) and run.digest(), executor=client.get_executor(), autopilot=True
        )
    assert played == digests


def test_an_error_names_its_seed():
    with ThreadPoolExecutor(1) as thread, pytest.raises(ZeroDivisionError, match="with seed 1"):
        game.play_seeds(SEEDS, lambda run: 1 / (run.seed - 1), executor=thread)


def test_a_modules_game_is_pickled_by_its_name_even_while_it_runs():
    with game.session():
        assert pickle.loads(pickle.dumps(game)) is game
