"""WebGL draws what OpenGL does, also after the browser has taken its context away."""

import pytest

from tests.web.games.pictures import game
from tests.web.kit import assert_alike, lose_context, native_pictures, restore_context

# With a graphics card the engine compiles other programs, which WebGL has to accept too.
AS_A_GPU = """const get = WebGL2RenderingContext.prototype.getParameter;
WebGL2RenderingContext.prototype.getParameter = function (name) {
    return name === this.RENDERER ? "A card" : get.call(this, name);
}"""
WITHOUT_FLOAT_BLENDING = """const all = WebGL2RenderingContext.prototype.getSupportedExtensions;
WebGL2RenderingContext.prototype.getSupportedExtensions = function () {
    return all.call(this).filter(name => name !== "EXT_float_blend");
}"""


@pytest.mark.parametrize(
    "script", [pytest.param("", id="software"), pytest.param(AS_A_GPU, id="card", marks=pytest.mark.slow)]
)
def test_the_picture_is_the_native_one_before_and_after_a_lost_context(browse, script):
    tab = browse("pictures/?seed=1", size=game.description.size, stepped=True, script=script)
    first, second = native_pictures(game, [0.5, 1.0])
    tab.step(0.5)
    assert_alike(tab.picture(), first)
    assert_alike(tab.screenshot(), first)
    uniform = "game.runtime.window.context.program(**__import__('pictures').OWN_SHADERS)['shift'].value"
    assert tab.python(uniform) == [0, 0]
    assert tab.complaints == []

    lose_context(tab)
    assert tab.python("game.screenshot(2).shape") == [320, 480, 4]  # as if it were lost in the middle of a frame
    restore_context(tab)
    assert tab.state == "ready"
    tab.complaints.clear()
    tab.step(1.0)
    assert_alike(tab.picture(), second)
    assert_alike(tab.screenshot(), second)
    assert tab.complaints == []


@pytest.mark.slow
def test_without_float_blending_only_overlaps_are_darker(browse):
    tab = browse("pictures/?seed=1", size=game.description.size, stepped=True, script=WITHOUT_FLOAT_BLENDING)
    tab.step(0.5)
    shown, (native,) = tab.picture(), native_pictures(game, [0.5])
    assert_alike(shown[115:], native[115:])  # below the text and the stroke
    assert abs(int(shown[27, 112, 0]) - native[27, 112, 0]) < 4  # on one line of the stroke
    assert shown[35, 125, 0] < 0.6 * native[35, 125, 0]  # where two lines cross
