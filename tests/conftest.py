import compileall
import os
import random
import sys
import uuid
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

import physics
from reactor.running import application
from reactor_build.checkout import stale_sources
from tests.desktop import Screen
from tests.kit import ROOT, save_image, save_sound

collect_ignore = ["cross_platform", "web"]  # `python make.py platforms` and `web` run those

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
# Hypothesis also draws on the constants of every module that has been imported, which depends on the earlier tests.
providers.is_local_module_file = lambda _: False


def pytest_sessionstart():
    if stale := stale_sources(ROOT):
        pytest.exit(f"old binaries shadow {stale[0]}: `python make.py test` compiles them again")
    if not physics.COMPILED:
        os.environ["REACTOR_PURE"] = "1"  # or each game that a test starts would say so
    # Where Python is told to write no bytecode, each of the many processes that tests start would compile it all.
    for package in ("demos", "exactmath", "nodes", "physics", "pytest_reactor", "reactor", "render"):
        compileall.compile_dir(ROOT / package, quiet=2)


def pytest_make_parametrize_id(val):
    """A test's name goes into the environment, where Windows has room for 32,767 characters."""
    return f"{val[:40]!a}...{len(val)}" if isinstance(val, str | bytes) and len(val) > 1_000 else None


@pytest.fixture(autouse=True)
def data_home(tmp_path_factory, monkeypatch):
    """Where a game in a real window keeps its saves, so that no test touches the user's own or another test's."""
    folder = tmp_path_factory.getbasetemp() / f"data-{uuid.uuid4().hex}"
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA" if sys.platform == "win32" else "XDG_DATA_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def unchosen_seeds(request, monkeypatch):
    """The games that a test gives no seed get different ones, but the same in every run of the test."""
    seeds = random.Random(request.node.nodeid)
    monkeypatch.setattr(application, "secrets", SimpleNamespace(randbits=seeds.getrandbits))


@pytest.fixture(scope="session")
def assets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assets")
    colours = {"red": (255, 0, 0, 255), "green": (0, 255, 0, 255), "blue": (0, 0, 255, 255), "white": (255,) * 4}
    for name, colour in colours.items():
        save_image(folder / f"{name}.png", np.full((16, 16, 4), colour))
    save_image(folder / "sheet.png", np.hstack([np.full((16, 16, 4), colour) for colour in colours.values()]))
    save_sound(folder / "half_second.wav", np.full(24_000, 0.25))
    return folder


@pytest.fixture
def display():
    """The name of a display that the test has to itself. A shared one would hand on its pointer and held keys."""
    if sys.platform == "darwin":
        pytest.skip("nothing sends keys to a window on macOS")
    with Screen.reserved() as name:
        yield name
