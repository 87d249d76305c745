import bisect
import math
import random
import statistics

import pytest

from nodes import Scene
from reactor import ExactRandom

DRAWS = 8_000
# Kolmogorov and Smirnov's statistic for two samples of one distribution exceeds this once in 100,000 times.
LARGEST_GAP = math.sqrt(math.log(2 / 1e-5) / DRAWS)


def largest_gap(ours, theirs):
    ours, theirs = sorted(ours), sorted(theirs)
    return max(abs(bisect.bisect(ours, value) - bisect.bisect(theirs, value)) for value in ours + theirs) / DRAWS


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("gauss", (3, 2)),
        ("normalvariate", (3, 2)),
        ("lognormvariate", (1, 0.5)),
        ("expovariate", (4,)),
        ("expovariate", (-0.5,)),
        ("paretovariate", (1.5,)),
        ("weibullvariate", (2, 0.7)),
        *(("gammavariate", (alpha, 2)) for alpha in (0.05, 0.9, 1, 2.5, 400)),
        *(("betavariate", shapes) for shapes in ((0.2, 0.3), (1, 1), (2, 9), (70, 0.5))),
        *(("vonmisesvariate", (1, kappa)) for kappa in (0, 0.3, 2, 500)),
    ],
)
def test_a_distribution_is_that_of_pythons_generator(name, arguments):
    draws = getattr(ExactRandom(1), name), getattr(random.Random(2), name)
    assert largest_gap(*([draw(*arguments) for _ in range(DRAWS)] for draw in draws)) < LARGEST_GAP


@pytest.mark.parametrize(("n", "p"), [(5, 0.5), (33, 0.3), (150, 0.02), (150, 0.9)])
def test_a_binomial_variate_counts_successes(n, p):
    ours, theirs = ExactRandom(1), random.Random(2)
    counted = [sum(theirs.random() < p for _ in range(n)) for _ in range(DRAWS)]
    assert largest_gap([ours.binomialvariate(n, p) for _ in range(DRAWS)], counted) < LARGEST_GAP


def test_extreme_arguments_are_quick_and_in_range():
    luck = ExactRandom(1)
    assert (luck.binomialvariate(10**15, 0), luck.binomialvariate(10**15, 1), luck.binomialvariate(0)) == (0, 10**15, 0)
    assert abs(luck.binomialvariate(10**12, 0.5) - 5e11) < 6 * 5e5
    assert statistics.mean(luck.betavariate(1e-5, 1e-5) for _ in range(900)) == pytest.approx(0.5, abs=0.1)
    assert luck.vonmisesvariate(1, 1e30) == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("gammavariate", (0, 1)),
        ("gammavariate", (math.nan, 1)),
        ("betavariate", (1, -1)),
        ("vonmisesvariate", (0, math.nan)),
        ("binomialvariate", (-1, 0.5)),
        ("binomialvariate", (1, 1.5)),
    ],
)
def test_an_impossible_argument_is_an_error(name, arguments):
    with pytest.raises(ValueError, match="must be"):
        getattr(ExactRandom(1), name)(*arguments)


def test_a_seed_gives_the_numbers_that_it_gives_python_but_for_the_last_bits():
    ours, theirs = ExactRandom(7), random.Random(7)
    for name in ["gauss", "expovariate", "gauss", "paretovariate"] * 20:
        assert getattr(ours, name)(2) == pytest.approx(getattr(theirs, name)(2), abs=1e-14, rel=1e-14)
    assert (ours.uniform(1, 2), ours.sample(range(99), 9)) == (theirs.uniform(1, 2), theirs.sample(range(99), 9))


def test_a_state_restores_the_spare_normal_value():
    luck = ExactRandom(1)
    luck.gauss()
    state, expected = luck.getstate(), [luck.gauss(), luck.gauss()]
    luck.setstate(state)
    assert [luck.gauss(), luck.gauss()] == expected


async def test_no_distribution_is_left_to_python_and_a_game_has_these(play):
    await play(Scene())
    assert {name for name in vars(random.Random) if name.endswith("variate")} <= set(vars(ExactRandom))
    assert type(play.game.random) is type(play.game.cosmetic_random) is ExactRandom
