"""What a game does under Node, from the files that a browser gets, is what it does on the desktop."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.digests.runs import DEMOS, RUNS
from tests.kit import ROOT, reactor
from tests.nodes.maps.kit import FULL, RAMP, objects, packed, save_sheet, tile, tileset, write_tmx
from tests.web.packing_kit import pack_for_web, zstd
from tools.web.node import SUITE, play_command, pytest_command, python_command, write_whole_runtime

PLURALS = """\
msgid ""
msgstr ""
"Language: pl\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);\\n"

msgid "One coin"
msgid_plural "{count} coins"
msgstr[0] "Jeden złoty"
msgstr[1] "{count} złote"
msgstr[2] "{count} złotych"
"""
UNRESOLVED = """
import glob, pyodide_js
from pyodide.ffi import to_js
from pyodide.code import run_js
unresolved = run_js('''(bytes, python) => {
  const binary = new WebAssembly.Module(bytes), own = WebAssembly.Module.exports(binary).map(({ name }) => name);
  const known = python.LDSO.loadedLibsByName.__main__.exports;
  return WebAssembly.Module.imports(binary)
    .filter(({ module, kind }) => kind === "function" || module !== "env")
    .map(({ name }) => name).filter((name) => !(name in known) && !own.includes(name)).join(" ");
}''')
for path in glob.glob("/app/**/*.so", recursive=True):
    print(path, unresolved(to_js(open(path, "rb").read()), pyodide_js._module))
"""


def output_of(command):
    run = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout[-6000:] + run.stderr
    return run.stdout


@pytest.fixture(scope="module")
def whole_runtime(tmp_path_factory):
    return write_whole_runtime(tmp_path_factory.mktemp("runtime"))


@pytest.mark.timeout(900)
def test_every_pinned_digest_is_the_same(whole_runtime):
    test = "tests/digests/test_digests.py::test_a_run_has_its_pinned_digest"
    assert f"{len(RUNS)} passed" in output_of(pytest_command(whole_runtime, test))


def test_pyodide_has_all_that_the_binaries_call(whole_runtime):
    """A missing function is noticed only when it is called, and then ends Python."""
    lines = [line.split() for line in output_of(python_command(whole_runtime, UNRESOLVED)).splitlines()]
    assert len(lines) > 100 and [line for line in lines if len(line) > 1] == []


@pytest.mark.slow
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("folder", SUITE)
def test_the_suite_passes(whole_runtime, folder):
    assert " passed" in output_of(pytest_command(whole_runtime, "-q", folder))


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("name", DEMOS)
def test_a_demo_that_is_packed_alone_gives_the_native_checks(name, tmp_path):
    options = ["--seed", 2, "--seconds", 30, "--fps", 10, "--autopilot", "--record"]
    site = pack_for_web(f"demos.{name}", out=tmp_path)
    output_of(play_command(site / "manifest.json", *options, tmp_path / "there.jsonl", mounts=[tmp_path]))
    assert reactor(f"demos.{name}", "--headless", *options, tmp_path / "here.jsonl", timeout=None).returncode == 0
    here, there = ((tmp_path / f"{place}.jsonl").read_text("utf-8").splitlines()[1:] for place in ("here", "there"))
    assert there == here and sum("digest" in line for line in here) >= 30


def test_text_pictures_maps_and_translations_come_out_as_on_the_desktop(tmp_path):
    (folder := tmp_path / "game" / "assets").mkdir(parents=True)
    game = shutil.copy(Path(__file__).with_name("games") / "everything.py", folder.parent)
    for pattern in (
        "gallery/assets/*.ttf",
        "gallery/assets/valley.jpg",
        "*/assets/crate@2x.webp",
        "story/assets/[dk]*[re].*",
    ):
        for path in (ROOT / "demos").glob(pattern):
            shutil.copy(path, folder)
    noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (37, 53, 3), np.uint8))
    for name in ("plain.gif", "plain.bmp", "plain.tga", "progressive.jpg"):
        noise.save(folder / name, progressive=True)
    (folder / "pl.po").write_text(PLURALS, "utf-8")
    save_sheet(folder)
    data = packed(zstd.compress(np.array([1, 2, 0, 1, 1, 2], "<u4").tobytes()))
    ground = (
        f'<layer name="Ground" width="3" height="2"><data encoding="base64" compression="zstd">{data}</data></layer>'
    )
    bow = '<object id="1" x="1" y="2"><polygon points="0,0 41,27 40,1 3,29"/></object>'
    write_tmx(folder, tileset(tile(0, FULL), tile(1, RAMP)), ground, objects(bow), width=3, height=2)

    here = reactor(game, "--headless", "--digest", "--seed", 1)
    assert here.returncode == 0 and r"['Jeden z\u0142oty', '3 z\u0142ote', '5 z\u0142otych']" in here.stdout, (
        here.stderr
    )
    site = pack_for_web(game, out=tmp_path)
    assert output_of(play_command(site / "manifest.json", "--digest", "--seed", 1)) == here.stdout
