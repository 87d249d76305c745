"""One digest for each run, on every platform. `python -m tests.digests` writes them afresh."""

import json
import math
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from reactor import ExactRandom
from tests.digests.one_bit_off import samples
from tests.digests.runs import RUNS, pinned
from tests.kit import python


@pytest.mark.parametrize("name", RUNS)
def test_a_run_has_its_pinned_digest(name):
    assert RUNS[name]() == pinned().get(name), "if the change is meant, run `python -m tests.digests`"


def test_every_pin_has_a_run_and_a_digest_of_its_own():
    assert pinned().keys() == RUNS.keys() and len(set(pinned().values())) == len(RUNS)


def test_the_digests_are_the_same_with_a_maths_library_that_is_one_bit_off(tmp_path):
    preload = {}
    if sys.platform == "linux" and shutil.which("cc"):
        source, library = Path(__file__).with_name("one_bit_off.c"), tmp_path / "one_bit_off.so"
        subprocess.run(["cc", "-shared", "-fPIC", "-fno-builtin", source, "-o", library, "-ldl"], check=True)
        preload = {"LD_PRELOAD": str(library)}
    run = python("-m", "tests.digests.one_bit_off", timeout=280, **preload)
    assert run.returncode == 0, run.stderr
    found = json.loads(run.stdout.splitlines()[-1])
    for kind in ("replaced", "preloaded") if preload else ("replaced",):
        assert all(off != true for off, true in zip(found["samples"][kind], samples()[kind], strict=True))
    assert found["digests"] == pinned()


def test_pythons_own_hypot_and_dist_are_correctly_rounded():
    """The engine counts on that, so these two are not replaced."""
    luck = ExactRandom(1)
    for _ in range(2_000):
        x, y = luck.uniform(-1e3, 1e3), luck.expovariate(0.01)
        length = math.hypot(x, y)
        below, above = ((Fraction(length) + Fraction(math.nextafter(length, way))) / 2 for way in (0, math.inf))
        assert below**2 <= Fraction(x) ** 2 + Fraction(y) ** 2 <= above**2
        assert math.dist((x, 0), (0, y)) == length
