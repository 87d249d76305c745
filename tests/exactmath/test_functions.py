"""The functions against long decimal arithmetic, and against `math` for special cases and errors."""

import hashlib
import itertools
import math
import random
import shutil
import subprocess
import sys
from decimal import Decimal, localcontext
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import exactmath
from tests.kit import ROOT
from tools import exactmath_constants

UNARY = [name for name in exactmath.__all__ if name not in ("atan2", "pow", "sincos")]


def long_pi():
    """By Gauss and Legendre's iteration, which the tool does not use."""
    with localcontext(prec=420):
        a, b, t = Decimal(1), Decimal("0.5").sqrt(), Decimal("0.25")
        for step in range(10):
            a, b, t = (a + b) / 2, (a * b).sqrt(), t - 2**step * ((a - b) / 2) ** 2
        return (a + b) ** 2 / (4 * t)


PI = long_pi()


def true_sin(x, quarters=0):
    with localcontext(prec=420):
        term = total = x = (x + quarters * PI / 2).remainder_near(2 * PI)
    for n in range(2, 70, 2):
        term *= -x * x / (n * (n + 1))
        total += term
    return total


def true_atan2(y, x):
    if x < 0:
        return PI.copy_sign(y) - true_atan2(y, -x)
    for _ in range(6):  # each halves the angle
        x += (x * x + y * y).sqrt()
    return 64 * sum((-1) ** n * (y / x) ** (2 * n + 1) / (2 * n + 1) for n in range(14))


TRUE = {
    "sin": true_sin,
    "cos": lambda x: true_sin(x, 1),
    "tan": lambda x: true_sin(x) / true_sin(x, 1),
    "atan": lambda x: true_atan2(x, Decimal(1)),
    "atan2": true_atan2,
    "asin": lambda x: true_atan2(x, (1 - x * x).sqrt()),
    "acos": lambda x: true_atan2((1 - x * x).sqrt(), x),
    "exp": Decimal.exp,
    "expm1": lambda x: x.exp() - 1 if abs(x) > 1e-20 else x + x * x / 2,
    "log": Decimal.ln,
    "log2": lambda x: x.ln() / Decimal(2).ln(),
    "log10": Decimal.log10,
    "pow": lambda x, y: (x.ln() * y).exp(),
}


def arguments(name, count):
    """Ordinary values, values of every size, and those where the function's method is at its weakest."""
    rng = random.Random(name)

    def sized(low=-1073, high=1024):
        return math.ldexp(rng.choice((-1, 1)) * (0.5 + rng.getrandbits(52) / (1 << 53)), rng.randint(low, high))

    for _ in range(count):
        if name in ("sin", "cos", "tan"):
            turns = rng.randrange(1, 1 << rng.randint(1, 22))
            yield from zip([sized(-3, 4), sized(-30, 22), sized(), turns * math.pi / 2, turns * math.pi / 4])
        elif name == "atan":
            yield from zip([sized(-3, 3), sized(-40, 60), sized()])
        elif name == "atan2":
            size = rng.randint(-1060, 1020)
            yield from [(sized(0, 3), sized(0, 3)), (sized(), sized()), (sized(size, size + 3), sized(size, size + 3))]
        elif name in ("asin", "acos"):
            yield from zip([sized(-2, 0), sized(-60, 0), rng.choice((-1, 1)) * (1 - abs(sized(-52, -1)))])
        elif name in ("exp", "expm1"):
            yield from zip([sized(-3, 1), sized(-60, 7), rng.randint(-746_000, 709_000) / 1000])
        elif name == "pow":
            yield abs(sized(-4, 4)), sized(-4, 4)
            for base in abs(sized()), 1 + sized(-50, -1), 1 + sized(-6, -4):
                yield base, rng.randint(-745_000, 709_000) / 1000 / exactmath.log(base)
        else:
            yield from zip([abs(sized(-1, 2)), abs(sized()), 1 + sized(-50, -1)])


def ulps(name, values):
    with localcontext(prec=60):
        true = TRUE[name](*map(Decimal, values))
        return abs(Decimal(getattr(exactmath, name)(*values)) - true) / Decimal(math.ulp(float(true)))


def outcome(function, *values):
    try:
        return function(*values)
    except (ArithmeticError, ValueError, TypeError) as error:
        return type(error)


@pytest.mark.parametrize("name", TRUE)
def test_a_result_is_within_one_unit_in_the_last_place(name):
    assert max((ulps(name, values), values) for values in arguments(name, 300))[0] < 1


@pytest.mark.parametrize("name", ["sin", "cos", "tan"])
def test_the_float_that_is_nearest_to_a_quarter_turn_keeps_its_digits(name):
    assert ulps(name, [math.ldexp(6381956970095103, 797)]) < 1


EDGES = [0.0, 5e-324, 1e-300, 0.5, 1.0, 2.0, 2.5, 3.0, 709.78, 709.79, 745.1, 745.2, 1024.0, 1074.0, 9007199254740991.0]
EDGES += [1e305, sys.float_info.max, math.inf]
EDGES += [-edge for edge in EDGES] + [math.nan, 7, True, 10**400, -(10**400), "1", None, 1j, Fraction(1, 4)]


@pytest.mark.parametrize("name", TRUE)
def test_special_cases_and_errors_are_those_of_math(name):
    for values in itertools.product(EDGES, repeat=1 if name in UNARY else 2):
        ours, theirs = outcome(getattr(exactmath, name), *values), outcome(getattr(math, name), *values)
        if isinstance(theirs, float) and math.isfinite(theirs) and theirs:
            assert type(ours) is float and abs(ours - theirs) <= 2 * math.ulp(theirs), values
        else:
            assert repr(ours) == repr(theirs), values


def test_results_that_a_float_can_hold_are_exact():
    for base, power in itertools.product(range(-40, 41), range(54)):
        if abs(base**power) < 2**53:
            assert exactmath.pow(base, power) == base**power
    for n in range(-1074, 1024):
        assert (exactmath.pow(2, n), exactmath.log2(math.ldexp(1, n))) == (math.ldexp(1, n), n)
    for n in range(-22, 23):
        assert (exactmath.pow(10, n), exactmath.log10(float(f"1e{n}"))) == (float(f"1e{n}"), n)
    for (x,) in arguments("log", 100):
        assert (exactmath.pow(x, 1), exactmath.pow(x, 0.5)) == (x, math.sqrt(x))
    assert (exactmath.pow(81, 0.25), exactmath.pow(4, -1.5), exactmath.log(8, 2)) == (3, 0.125, 3)
    assert (exactmath.sincos(0), exactmath.sin(math.pi / 2), exactmath.cos(math.pi)) == ((0, 1), 1, -1)
    assert (exactmath.exp(0), exactmath.exp(1), exactmath.log(1), exactmath.log(math.e)) == (1, math.e, 0, 1)
    assert [exactmath.atan2(*point) / math.pi for point in [(1, 1), (1, 0), (1, -1), (0, -1)]] == [0.25, 0.5, 0.75, 1]
    assert (exactmath.asin(1), exactmath.acos(0), exactmath.acos(-1)) == (math.pi / 2, math.pi / 2, math.pi)


def test_odd_and_even_functions_are_so_in_every_bit():
    for name in "sin", "tan", "atan", "asin":
        function = getattr(exactmath, name)
        assert all(function(-x) == -function(x) for (x,) in arguments(name, 200))
    for (x,) in arguments("cos", 200):
        assert exactmath.sincos(x) == (exactmath.sin(x), exactmath.cos(-x))


@pytest.mark.parametrize("kind", [np.float32, np.float64, Fraction, Decimal])
def test_any_real_number_is_taken_as_a_float(kind):
    for name in UNARY:
        result = getattr(exactmath, name)(kind(0.375))
        assert type(result) is float and result == getattr(exactmath, name)(0.375)


def test_the_constants_are_what_the_tool_derives():
    assert exactmath_constants.TARGET.read_text("utf-8") == exactmath_constants.source()


def test_the_bits_are_pinned_and_are_the_same_interpreted(tmp_path):
    calls = [(name, values) for name in TRUE for values in arguments(name, 200)]
    results = repr([getattr(exactmath, name)(*values) for name, values in calls])
    shutil.copytree(ROOT / "exactmath", tmp_path / "exactmath", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    program = f"import exactmath as m\nprint(m.arctangent.__file__)\nprint([getattr(m, n)(*v) for n, v in {calls}])"
    run = subprocess.run([sys.executable, "-"], input=program, cwd=tmp_path, capture_output=True, text=True, check=True)
    source, interpreted = run.stdout.splitlines()
    assert Path(source).suffix == ".py"
    assert interpreted == results
    assert hashlib.sha256(results.encode()).hexdigest()[:16] == "02d5a43619bb6b94"
