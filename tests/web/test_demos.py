"""Each demo, played by its autopilot in Chromium, beside the same run on the desktop."""

import importlib

import pytest

from tests.digests.runs import DEMOS
from tests.web.kit import assert_alike, native_pictures, save_recording

TIMES = (2.0, 4.0)
PAGES = ("particles", "text", "shaders", "widgets")

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("name", "page"), [*((name, None) for name in DEMOS), *(("gallery", page) for page in PAGES)])
def test_a_demo_gives_the_native_pictures_and_checks(browse, tmp_path, name, page):
    game, options = importlib.import_module(f"demos.{name}").game, {"page": page} if page else {}
    query = "".join(f"&{option}={value}" for option, value in options.items())
    tab = browse(f"{name.replace('_', '-')}/?seed=1&autopilot&record{query}", size=game.description.size, stepped=True)
    assert tab.state == "playing", tab.message
    for time, native in zip(TIMES, native_pictures(game, TIMES, autopilot=True, options=options), strict=True):
        tab.step(time)
        assert_alike(tab.screenshot(), native)
    native = game.simulate(seed=1, seconds=TIMES[-1], autopilot=True, options=options)
    replayed = game.simulate(replay=save_recording(tab, tmp_path / "run.jsonl"))  # which raises if a check differs
    assert tab.python("game.digest()") == replayed.digest == native.digest
    assert tab.complaints == []
