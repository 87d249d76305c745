"""A game that has to make all of its GL objects again, as after a browser has lost its context."""

import moderngl
import numpy as np

import reactor
from tests.web.games.pictures import game


def test_the_next_picture_is_the_same_and_uses_nothing_from_before(monkeypatch):
    made = []
    for name in ("buffer", "texture", "texture_array", "framebuffer", "program", "vertex_array"):
        make = getattr(moderngl.Context, name)
        monkeypatch.setattr(moderngl.Context, name, lambda *a, make=make, **k: made.append(make(*a, **k)) or made[-1])
    with reactor.open_run(game, reactor.Settings(headless=True, seed=1)) as run:
        run.step(0.5)
        before, canvas = run.call(game.screenshot), run.devices.picture_canvas(game.size)
        canvas.framebuffer.use()
        run.call(run.runtime.adapter.release_graphics)
        assert len(made) > 20
        assert [each for each in made if not isinstance(each.mglo, moderngl.InvalidObject)] == [canvas.framebuffer]
        assert np.array_equal(run.call(game.screenshot), before)
