"""What users read when their tests fail, and what the plugin does to projects that do not use it."""

import textwrap
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from tests.kit import ROOT, python, reactor, write_game
from tests.manual import examples

GAME = """
import os

class Level(Scene):
    died = Signal[None]()

    def start(self):
        self.box = self.add(Sprite("box.png", position=(20 + int(os.environ.get("SHIFT", 0)), 20)))

    @script
    async def divide(self):
        await self.input["crash"].pressed
        1 / 0

game = Game(Level, size=(64, 48), actions={"crash": ["x"]})
"""

TESTS = """
import pytest, trio
from my_game import Level
from reactor import first

@pytest.fixture
async def tidy(request):
    yield
    await trio.sleep(1)
    (request.path.parent / "torn down").touch()

@pytest.fixture
async def stuck():
    await trio.Event().wait()

async def test_signal(play, tidy):
    level = await play(Level())
    await level.died

@pytest.mark.game(seconds=2)
async def test_first(play):
    level = await play(Level())
    await first(level.died, trio.sleep(9))

@pytest.mark.game(seconds=2)
async def test_loop(play):
    level = await play(Level())
    level.finish()
    async with trio.open_nursery():
        async for _ in play.input["crash"].pressed:
            pass

@pytest.mark.game(seconds=2)
async def test_fixture(play, stuck):
    pass

async def test_crash(play):
    await play()
    await trio.sleep(1.5)
    play.tap("crash")
    await play.ended

async def test_assertion(play):
    await trio.sleep(2)
    assert 1 + 1 == 3

async def test_forgotten_await(play):
    play.until(lambda: False)

async def test_skip(play):
    pytest.skip("not today")

def test_not_async(play):
    pass

async def test_clock(play, mock_clock):
    pass

@pytest.mark.game(sed=2)
async def test_setting(play):
    pass

async def test_picture(play):
    await play()
    play.looks_like("start")

async def test_picture_with_slack(play):
    await play()
    play.looks_like("start", stray=16)
    play.looks_like("corner", region=(40, 0, 24, 24))

def test_recording(replay):
    replay("run.jsonl", looks_like="start")
"""


def results(folder, *arguments, **variables):
    """The text of each test's failure, or an empty one."""
    run = python("-m", "pytest", "-p", "pytest_reactor", "--junitxml=out.xml", *arguments, cwd=folder, **variables)
    assert run.returncode in (0, 1), run.stdout + run.stderr
    cases = ElementTree.parse(folder / "out.xml").iter("testcase")
    return {case.get("name"): "".join(f"{part.tag}: {part.text}" for part in case) for case in cases}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    write_game(folder, GAME)
    Image.new("RGB", (8, 8), "white").save(folder / "box.png")
    (folder / "test_it.py").write_text(TESTS, "utf-8")
    (folder / "pytest.ini").write_text("[pytest]\nreactor_game = my_game\nfilterwarnings = error\n")
    assert reactor("my_game", "--headless", "--seconds", 2, "--record", "run.jsonl", cwd=folder).returncode == 0
    return folder


@pytest.fixture(scope="module")
def reports(project):
    return results(project)


def line_of(text):
    return next(number for number, line in enumerate(TESTS.splitlines(), 1) if line.strip() == text)


@pytest.mark.parametrize(
    ("test", "waited_for", "line"),
    [
        ("signal", 'the signal "died" of /Level', "await level.died"),
        ("first", 'the signal "died" of /Level or sleep()', "await first(level.died, trio.sleep(9))"),
        ("loop", 'the signal "pressed"', 'async for _ in play.input["crash"].pressed:'),
        ("fixture", "trio's Event.wait()", "await trio.Event().wait()"),
    ],
)
def test_an_endless_wait_names_its_line_and_what_it_waits_for(reports, test, waited_for, line):
    assert f"still waiting for {waited_for} (test_it.py, line {line_of(line)})" in reports[f"test_{test}"]


def test_running_out_of_time_says_what_was_playing_and_tears_fixtures_down(reports, project):
    assert "after 60 s of game time" in reports["test_signal"]
    assert "Playing: Level." in reports["test_signal"]
    assert "ended at 0.000 s" in reports["test_loop"]
    assert (project / "torn down").exists()


def test_the_games_exception_comes_out_short(reports):
    report = reports["test_crash"]
    assert "ZeroDivisionError" in report
    assert "in script Level.divide of /Level, at game time 1.500 s" in report
    assert f"test_it.py, line {line_of('await play.ended')}" in report
    assert len(report.splitlines()) < 20


def test_assertions_and_skips_work_as_in_any_test(reports):
    assert "assert (1 + 1) == 3" in reports["test_assertion"]
    assert "at game time 2.000 s, with seed 1" in reports["test_assertion"]
    assert reports["test_skip"].startswith("skipped")
    assert not any("Group" in report or "Cancelled" in report for report in reports.values())


def test_a_check_that_is_never_awaited_fails_the_test_by_its_line(reports):
    line = line_of("play.until(lambda: False)")
    assert f"'Play.until' was never awaited (test_it.py, line {line})" in reports["test_forgotten_await"]


def test_misuse_is_explained(reports):
    assert "`async def`" in reports["test_not_async"]
    assert "leave out the test's clock" in reports["test_clock"]
    assert 'did you mean "seed"' in reports["test_setting"]


def test_a_baseline_is_made_only_on_request_and_a_change_is_shown_beside_it(reports, project):
    baseline, evidence = project / "screenshots" / "start.png", project / "screenshots" / "failed" / "start.png"
    assert "--update-screenshots" in reports["test_picture"]
    assert (baseline.exists(), evidence.exists()) == (False, True)
    some = ("-k", "picture or recording")
    assert set(results(project, *some, "--update-screenshots").values()) == {""}
    assert (Image.open(baseline).getpixel((20, 20)), evidence.exists()) == ((255,) * 4, False)

    moved = results(project, *some, SHIFT="1")
    assert "in 16 of 3,072 pixels, by up to 255 of 255, from (16, 16) to (24, 23)" in moved["test_picture"]
    assert moved["test_picture_with_slack"] == ""
    assert "first drifted from its recording at 1 s" in moved["test_recording"]
    assert (np.array(Image.open(evidence))[..., :3] == (255, 0, 200)).all(axis=2).sum() == 16


def test_another_project_imports_none_of_the_engine_and_keeps_its_own_play(tmp_path):
    source = """
        import sys, pytest

        @pytest.fixture
        def play():
            return "Hamlet"

        @pytest.mark.trio
        async def test_theatre(play):
            assert play == "Hamlet"
            assert not {"reactor", "nodes", "physics", "render", "numpy"} & set(sys.modules)
    """
    (tmp_path / "test_other.py").write_text(textwrap.dedent(source), "utf-8")
    assert results(tmp_path) == {"test_theatre": ""}


def test_the_manuals_tests_pass(tmp_path):
    (tmp_path / "test_pitch.py").write_text("\n".join(examples(ROOT / "docs" / "testing.md")), "utf-8")
    recording = ("--headless", "--seconds", 2, "--record", "first_goal.jsonl")
    assert reactor("test_pitch.py", *recording, cwd=tmp_path).returncode == 0
    assert list(results(tmp_path, "--update-screenshots").values()) == [""] * 6
