"""The project as users install it."""

import shutil
import subprocess

import pytest

from reactor_build.checkout import read_record
from tests.kit import ROOT, posix_only, python

PLAY = ("demos.flappy", "--headless", "--autopilot", "--seconds", 5, "--seed", 1, "--digest")
NO_COMPILER = {"CC": "no-such-compiler", "REACTOR_PURE": None}


@pytest.fixture
def sources(tmp_path):
    """A git repository of the working tree, without what was built in it."""
    folder = tmp_path / "sources"
    built = (".*", "__pycache__", "*.so", "*.pyd", "*.egg-info", "build", "dist")
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(*built))
    (folder / "demos" / "flappy" / "assets" / "deep" / "down").mkdir(parents=True)
    (folder / "demos" / "flappy" / "assets" / "deep" / "down" / "level.tmx").touch()
    author = ("-c", "user.name=Tests", "-c", "user.email=tests@example.invalid", "-c", "commit.gpgsign=false")
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "Sources"]):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    return folder


def pip(*arguments, **variables):
    run = python("-m", "pip", *arguments, "--no-deps", "--no-build-isolation", "--no-index", timeout=500, **variables)
    assert run.returncode == 0, run.stdout + run.stderr


def assert_plays_from_elsewhere(site, tmp_path, compiled):
    elsewhere = {"cwd": tmp_path, "PYTHONPATH": str(site), "REACTOR_PURE": None}
    where = python("-c", "import demos, physics; print(physics.COMPILED, demos.__file__)", **elsewhere)
    assert where.stdout == f"{compiled} {site / 'demos' / '__init__.py'}\n"
    run = python(site / "bin" / "reactor", *PLAY, "--screenshot", "last.png", **elsewhere)
    assert run.returncode == 0
    assert run.stderr == "" if compiled else run.stderr.count("the engine is not compiled") == 1
    assert run.stdout == python("-m", "reactor", *PLAY).stdout
    assert (tmp_path / "last.png").stat().st_size > 50_000
    assert all(
        (site / package / "py.typed").exists() for package in ("reactor", "nodes", "physics", "render", "exactmath")
    )
    assert (site / "render" / "fonts" / "OFL.txt").exists() and (site / "reactor_build" / "ucrt_maths.s").exists()
    assert (site / "demos" / "flappy" / "assets" / "deep" / "down" / "level.tmx").exists()


def assert_starts_a_project_with_the_plugin(site, tmp_path):
    assert python("-m", "reactor", "new", "fresh", cwd=tmp_path, PYTHONPATH=str(site)).returncode == 0
    assert (tmp_path / "fresh" / ".gitignore").exists()
    for options in ((), ("-o", "addopts=")):  # with `-p pytest_reactor`, and by the entry point alone
        run = python("-m", "pytest", "-k", "star", *options, cwd=tmp_path / "fresh", PYTHONPATH=str(site))
        assert run.returncode == 0, run.stdout + run.stderr


def test_a_wheel_is_compiled_and_plays_from_any_folder(sources, tmp_path):
    level = (read_record(ROOT) or {"level": 0})["level"]  # the checkout's, whose binaries are in the cache
    pip("wheel", sources, "--wheel-dir", tmp_path / "wheels", REACTOR_PURE=None, MYPYC_OPT_LEVEL=str(level))
    shutil.rmtree(sources)
    pip("install", *(tmp_path / "wheels").glob("*.whl"), "--target", tmp_path / "site")
    assert_plays_from_elsewhere(tmp_path / "site", tmp_path, compiled=True)


def test_a_git_url_with_no_compiler_plays_the_same_game(sources, tmp_path):
    pip("install", f"git+{sources.as_uri()}", "--target", tmp_path / "site", **NO_COMPILER)
    assert_plays_from_elsewhere(tmp_path / "site", tmp_path, compiled=False)
    assert_starts_a_project_with_the_plugin(tmp_path / "site", tmp_path)


@posix_only("Windows does not read CC")
def test_a_release_fails_rather_than_come_out_as_plain_python(tmp_path):
    run = python("setup.py", "build_ext", "--build-lib", tmp_path, REACTOR_COMPILE="required", **NO_COMPILER)
    assert run.returncode == 1 and "no-such-compiler is not installed" in run.stderr


def test_a_game_that_starts_while_make_py_compiles_ignores_binaries_and_plays_the_same(tmp_path):
    (tmp_path / "flap.py").write_text(
        "import physics.paths.finder, render.tree.batch\nfrom demos.flappy import game\n"
        "print(physics.COMPILED, physics.paths.finder.__file__[-3:], render.tree.batch.__file__[-3:])"
    )
    run = python(ROOT / "tools" / "interpreted.py", "flap", *PLAY[1:], cwd=tmp_path)
    assert (run.stdout, run.stderr) == ("False .py .py\n" + python("-m", "reactor", *PLAY).stdout, "")
