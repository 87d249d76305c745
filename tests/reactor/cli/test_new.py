import errno
import tomllib
from pathlib import Path

import numpy as np
import pytest
import soundfile

from reactor import main
from tests.kit import MAKES_LINKS, ROOT, posix_only, python, reactor


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project(tmp_path):
    assert main(["new", "star_jar"]) == 0
    return tmp_path / "star_jar"


def test_the_new_game_sounds_varies_with_the_seed_and_replays(project):
    def digest(*arguments):
        run = reactor("star_jar", "--headless", "--digest", *arguments, cwd=project)
        assert (run.returncode, run.stderr) == (0, "")
        return run.stdout

    pilot = ("--autopilot", "--seconds", 8, "--seed")
    recorded = digest(*pilot, 1, "--wav", "run.wav", "--record", "run", "--fps", 23)
    assert digest("--replay", "run") == recorded != digest(*pilot, 2)
    assert 0.1 < np.abs(soundfile.read(project / "run.wav")[0]).max() < 1


def test_its_tests_and_ruff_and_mypy_pass(project):
    assert "7 passed" in python("-m", "pytest", cwd=project).stdout
    # A cache that outlasts the test saves reading the engine again.
    mypy = ("mypy", "--cache-dir", ROOT / ".mypy_cache" / "new")
    for tool in (("ruff", "check"), ("ruff", "format", "--check"), mypy):
        run = python("-m", *tool, cwd=project, PYTHONPATH=None)
        assert run.returncode == 0, run.stdout


def test_it_depends_on_no_name_of_the_public_index(project):
    settings = tomllib.loads((project / "pyproject.toml").read_text("utf-8"))["project"]
    assert (settings["name"], settings["dependencies"]) == ("star_jar", [])


def test_running_it_from_outside_says_where_to_go(project):
    assert "run `cd star_jar` first" in reactor("star_jar", cwd=project.parent).stderr


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("my-game", "Try my_game."),
        ("2048", "Try my_2048."),
        ("../up", "only ASCII letters"),
        ("", "only ASCII letters"),
        ("café", "only ASCII letters"),
        ("game\n", "only ASCII letters"),
        ("x" * 41, "longer than 40"),
        ("class", "keywords"),
        ("Physics", "the engine's own package"),
        ("random", "standard library"),
        ("turtle", "standard library"),
        ("trio", "an installed package"),
        ("pack", "is a command"),
        ("tests", "something else"),
        pytest.param("aux", "Windows", marks=posix_only("a fault would open the device")),
    ],
)
def test_a_name_that_would_not_work_is_refused(name, reason, tmp_path, capsys):
    assert main(["new", name]) == 1
    assert reason in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "make", [Path.mkdir, Path.touch, pytest.param(lambda path: path.symlink_to("nowhere"), marks=MAKES_LINKS)]
)
def test_nothing_is_overwritten(make, tmp_path, capsys):
    make(tmp_path / "mine")
    assert main(["new", "mine"]) == 1
    assert "there already" in capsys.readouterr().err
    assert list(tmp_path.rglob("*")) == [tmp_path / "mine"]


def test_a_full_disk_leaves_nothing_half_made(tmp_path, monkeypatch, capsys):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", refuse)
    assert main(["new", "mine"]) == 1
    assert "No space left" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
