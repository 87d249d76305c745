"""A recording of each demo goes to another platform and back, and every check in it has to match."""

import functools
import json

import pytest

from tests.cross_platform.other_processor import PROCESSOR, emulated_python
from tests.digests.runs import DEMOS
from tests.kit import ROOT, python

HOUR = 3_600
pytestmark = pytest.mark.timeout(3 * HOUR)


@pytest.fixture(scope="module")
def on_windows(wine, windows_python):
    return functools.partial(wine.run, windows_python, cwd=ROOT)


@pytest.fixture(scope="module")
def on_the_other_processor():
    return emulated_python()


def checks(recording):
    lines = map(json.loads, recording.read_text("utf-8").splitlines()[1:])
    return [(line["time"], line["digest"]) for line in lines if line["type"] in ("check", "end")]


def assert_replays_both_ways(elsewhere, demo, seconds, folder):
    """The other platform is slow, so one run there both replays our recording and makes its own."""

    def play(run, *options):
        result = run("-m", "reactor", f"demos.{demo}", "--headless", "--fps", 5, *options, timeout=HOUR)
        assert (result.returncode, result.stderr) == (0, "")

    ours, theirs = folder / "ours.jsonl", folder / "theirs.jsonl"
    play(python, "--autopilot", "--seed", 2, "--seconds", seconds, "--record", ours)
    assert {time for time, _ in checks(ours)} == set(range(1, seconds + 1))
    play(elsewhere, "--replay", ours, "--record", theirs)
    assert checks(theirs) == checks(ours)
    play(python, "--replay", theirs)


@pytest.mark.parametrize("demo", DEMOS)
def test_five_minutes_replay_between_linux_and_windows(on_windows, demo, tmp_path):
    assert_replays_both_ways(on_windows, demo, 300, tmp_path)


@pytest.mark.parametrize("demo", DEMOS)
def test_five_seconds_replay_between_aarch64_and_x86_64(on_the_other_processor, demo, tmp_path):
    assert_replays_both_ways(on_the_other_processor, demo, 5, tmp_path)


def test_the_other_platforms_are_what_they_seem_and_run_compiled_code(on_windows, on_the_other_processor):
    ask = "-c", "import sysconfig, physics.world as w; print(sysconfig.get_platform(), w.__file__.split('.')[-1])"
    assert on_windows(*ask).stdout.split() == ["win-amd64", "pyd"]
    assert on_the_other_processor(*ask, timeout=HOUR).stdout.split() == [f"linux-{PROCESSOR}", "so"]
