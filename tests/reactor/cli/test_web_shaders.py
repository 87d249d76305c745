"""Shaders as a browser takes them: the engine's own, and the check of a game's when it is packed."""

import re
import subprocess
import textwrap

import pytest

from reactor import ReactorError
from reactor.cli.packing.web.shaders import check_shaders
from reactor.cli.target import ENGINE_FOLDER
from render.glsl import WEB_HEADER
from render.shader_sources import Shader, builtin, sources_of, standalone_sources

BAD = "vec4 shade(vec4 color, vec2 uv) {\n    return color * 2;\n}\n"


def check(folder, **files):
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
    return check_shaders(folder.iterdir())


def test_every_branch_of_the_engines_shaders_compiles_within_webgls_limits(tmp_path):
    floats = ", ".join(f"v{n} = 0.5" for n in range(16))
    material = Shader(f"uniform float {floats}; vec4 shade(vec4 color, vec2 uv) {{ return color * v15; }}", "")
    quads, table = ("FIGURES", "NEAREST_TOO", "MIPMAPS", "FLASH", "UNIONS"), ("SQUARE 32", "TABLE_WIDTH 2048")
    programs = [
        sources_of("quads", (*quads, "TRANSPOSED_TOO", "LIT", "SECOND_PASS", "OWN_UNIFORMS"), material),
        sources_of("quads", (*quads, "NORMALS", "FIRST_PASS"), material),
        sources_of("quads", ("FIGURES", "ONLY_BOXES", "UNIONS", "SECOND_PASS", "STROKES")),
        *(sources_of("mesh", ("SMOOTH", *more)) for more in ((), ("SKINNED", "FLASH"))),
        *(sources_of("pattern", ("REPEATS", more)) for more in ("MIPMAPS", "NEAREST_TOO")),
        *(sources_of("particles", more) for more in ((), ("SWIRL", "PLAY_FRAMES", "FACE_VELOCITY"))),
        *(sources_of("surface", ("SURFACE",), Shader(builtin(n), n)) for n in ("blur", "bright", "glow", "vignette")),
        standalone_sources("occlusion", (), None),
        standalone_sources("light", (*table, "CONES", "NORMALS", "SHADOWS"), "shadow"),
        standalone_sources("light", (*table, "SHADOWS", "PARTIAL", "SUN"), "shadow"),
    ]
    for number, program in enumerate(programs):
        (tmp_path / f"{number}.vert").write_text(WEB_HEADER + program.vertex, "utf-8")
        (tmp_path / f"{number}.frag").write_text(WEB_HEADER + program.fragment, "utf-8")
    run = subprocess.run(["glslangValidator", *tmp_path.iterdir()], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    # The first program has the most varyings. WebGL 2 grants 15 rows of four numbers.
    text = subprocess.run(["glslangValidator", "-E", tmp_path / "0.frag"], capture_output=True, text=True).stdout
    inputs = re.findall(r"^\s*(?:flat\s+)?in\s+(?:float|vec(\d))\s+([^;]+);", text, re.MULTILINE)
    assert 16 + 30 < sum(int(size or 1) * len(names.split(",")) for size, names in inputs) <= 15 * 4


def test_the_shaders_of_the_demos_the_transitions_and_the_manual_pass(tmp_path):
    for page in ("shaders", "rooms"):
        text = (ENGINE_FOLDER / "docs" / f"{page}.md").read_text("utf-8")
        (tmp_path / f"{page}.py").write_text("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), "utf-8")
    demos = [path for path in (ENGINE_FOLDER / "demos").rglob("*.py") if "shade(" in path.read_text("utf-8")]
    assert demos
    assert check_shaders([*demos, ENGINE_FOLDER / "nodes/core/transitions.py", *tmp_path.iterdir()]) == []


def test_a_file_is_refused_with_its_line_and_the_cause(tmp_path):
    (tmp_path / "glow.glsl").write_bytes(b"\xef\xbb\xbf#version 330\r\n// \xc3\xa9\r\n" + BAD.encode())
    with pytest.raises(ReactorError, match=r"glow\.glsl, line 4: '\*' : wrong operand.*\n +return color \* 2;\n.*2\.0"):
        check_shaders(tmp_path.iterdir())


GAMES = {
    "in place": """
        Material('''
        vec4 shade(vec4 color, vec2 uv) {
            return color * 2;  // here
        }''')
    """,
    "in a table, and made elsewhere": """
        LOOKS = {"a": '''\\
        vec4 shade(vec4 color, vec2 uv) {
            return color * 2;  // here
        }'''}
    """,
    "with a part from another module": """
        from . import parts
        from parts import TWICE
        class Hero:
            BODY = ("vec4 shade(vec4 color, vec2 uv) {\\n"
                    "    return twice(color) * gain * 2;  // here\\n"
                    "}\\n")
            def start(self):
                self.material = nodes.Material(parts.GAIN + TWICE + textwrap.dedent(self.BODY))
    """,
    "the part itself": """
        HELPER = '''
        vec4 twice(vec4 color) {
            return color * 2;  // here
        }'''
        Material("\\n".join([HELPER, "vec4 shade(vec4 color, vec2 uv) { return twice(color); }"]))
    """,
    "an f-string": """
        def make(gain):
            return Material(f'''
            vec4 shade(vec4 color, vec2 uv) {{
                color *= float({gain});
                return color * 2;  // here
            }}''')
    """,
    "a template": """
        CODE = '''
        vec4 shade(vec4 color, vec2 uv) {{
            color *= float({gain});
            return color * 2;  // here
        }}'''
        Material(CODE.format(gain=3))
    """,
    "an initial value that is worked out": """
        Material('''uniform float half_way = 0.5;
        uniform float third = 1.0 / 3.0;  // here
        vec4 shade(vec4 color, vec2 uv) { return color * third; }''')
    """,
    "a name that only WebGL reserves": """
        Material("vec4 shade(vec4 my__color, vec2 uv) { return my__color; }  // here")
    """,
    "a program of its own": """
        VERTEX = '''
        #version 330 core  // here
        void main() { gl_Position = vec4(0.0); }'''
    """,
}
PARTS = 'GAIN = "uniform float gain;\\n"\nTWICE = "vec4 twice(vec4 color) { return color * 2.0; }\\n"'


@pytest.mark.parametrize("game", GAMES)
def test_a_string_is_refused_at_the_line_where_it_is_written(tmp_path, game):
    line = next(n for n, text in enumerate(GAMES[game].split("\n")) if "// here" in text)
    with pytest.raises(ReactorError, match=rf"refuse this shader\.\n.*game\.py, line {line}: .*\n.*// here"):
        check(tmp_path, game_py=GAMES[game], parts_py=PARTS)


def test_what_cannot_be_judged_gives_a_warning_and_does_not_stop_packing(tmp_path):
    game = """
        '''A docstring may show vec4 shade(vec4 color, vec2 uv) { ... }.'''
        def make(body):
            return Material("uniform float gain;" + body)
        make("vec4 shade(vec4 color, vec2 uv) { return color * gain; }")
        Material(f"vec4 shade(vec4 color, vec2 uv) {{ return color * {settings.gain}; }}")
    """
    finished, part = sorted(check(tmp_path, game_py=game))
    assert "game.py, line 5: this shader is finished as the game runs" in finished
    assert "only a part" in part and "game.py, line 4: 'gain' : undeclared" in part


def test_without_glslang_only_a_game_with_shaders_is_told_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert check(tmp_path, game_py="print('no shaders')") == []
    (warning,) = check(tmp_path, glow_glsl=BAD)
    assert "apt install glslang-tools" in warning
