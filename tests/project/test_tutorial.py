"""The tutorial, followed as a reader would."""

import shlex

import pytest

from nodes import Game
from tests.kit import ROOT, python
from tests.manual import examples

PAGE = ROOT / "docs/tutorial.md"
*STEPS, TESTS = examples(PAGE)
# One flap at 0.5 s, from y = 290, until a bird of radius 14 meets the ground at y = 560.
CRASH = 0.5 + (430 + (430**2 + 2 * 1500 * (560 - 14 - 290)) ** 0.5) / 1500


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With the art, copied by the page's own command."""
    folder = tmp_path_factory.mktemp("my_flappy")
    _, *arguments = shlex.split(examples(PAGE, "sh")[0].splitlines()[-1])
    assert python(*arguments, cwd=folder).returncode == 0
    return folder


def game_of(step, folder):
    path = folder / f"step_{step}.py"
    namespace = {"__name__": "flappy", "__file__": str(path)}
    exec(compile(STEPS[step - 1], str(path), "exec"), namespace)
    return namespace


@pytest.mark.parametrize("step", range(1, len(STEPS) + 1))
def test_each_step_is_a_whole_program_that_waits_for_the_player(step, folder):
    assert game_of(step, folder)["game"].simulate(seconds=3).time == 3


@pytest.mark.parametrize("step", [2, 3, 4])
def test_a_round_ends_a_second_after_the_bird_comes_down(step, folder):
    names = game_of(step, folder)

    async def flap_once(game):
        game.input["flap"].tap(at=0.5)

    game = Game(names["Round"], actions={"flap": "space"}, autopilot=flap_once, folder=folder)
    assert game.simulate(seconds=9, autopilot=True).time == pytest.approx(CRASH + 1)


def test_escape_opens_the_pause_and_closes_it(folder):
    names = game_of(5, folder)

    async def pause_for_two_seconds(game):
        game.input["flap"].tap(at=0.5)
        game.input["pause"].tap(at=1)
        game.input["pause"].tap(at=3)

    game = Game(names["Round"], actions=names["ACTIONS"], autopilot=pause_for_two_seconds, folder=folder)
    assert game.simulate(seconds=9, autopilot=True).time == pytest.approx(CRASH + 3)


def test_the_last_step_passes_the_tutorials_tests(folder):
    (folder / "flappy.py").write_text(STEPS[-1], "utf-8")
    (folder / "test_flappy.py").write_text(TESTS, "utf-8")
    run = python("-m", "pytest", "-p", "pytest_reactor", cwd=folder)
    assert " 3 passed" in run.stdout, run.stdout
