"""Materials in WebGL. `tests/reactor/cli/test_web_shaders.py` has the check that packing makes."""

import pytest

CODE = "uniform vec3 paint = vec3(0.5, 0.25, 0);\nvec4 shade(vec4 color, vec2 uv) {\n  return vec4(paint * %s, 1);\n}"


@pytest.mark.slow
def test_a_uniform_has_its_initial_value_and_a_shader_that_is_refused_shows_its_line(browse):
    tab = browse("probe/", stepped=True)

    def shade(factor, at):
        tab.python(f"setattr(game, 'effects', [__import__('nodes').Material({CODE % factor!r})])")
        tab.step(at)

    shade("0.8", at=0.1)
    assert tab.picture()[120, 150].tolist() == [102, 51, 0]
    shade("2", at=0.2)
    assert "line 3: '*' : wrong operand types" in tab.message and "return vec4(paint * 2, 1);" in tab.message
