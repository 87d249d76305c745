"""The folder and the zip that `pack --for web` writes."""

import gzip
import json
import re
import shutil
import subprocess
import sys
import urllib.request
import zipfile
from html.parser import HTMLParser

import pytest

from reactor.cli.packing.web.packages import BUILT_IN
from tests.kit import ROOT, environment, python, reactor, write_game
from tests.web.packing_kit import pack_for_web, zstd
from tools.web.node import play_command

pytestmark = pytest.mark.timeout(900)


def archives_of(page):
    """The places of the files in each archive that a game's page loads."""
    found = {}
    for archive in json.loads((page / "manifest.json").read_text())["archives"]:
        data = b"".join(zstd.decompress((page / part["url"]).read_bytes()) for part in archive["parts"])
        found[archive["name"]] = [place for place, _ in json.loads(data.partition(b"\n")[0])]
    return found


def played(page):
    run = subprocess.run(play_command(page / "manifest.json", "--seconds", 1), capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    made = python("-m", "reactor.cli.packing.web.wheels", folder, timeout=None)
    assert made.returncode == 0, made.stderr
    return folder


@pytest.fixture(scope="module")
def flappy(wheels, tmp_path_factory):
    """It is packed as by someone who was handed the wheels, and has no program on the path."""
    return pack_for_web("demos.flappy", "--wheels", wheels, out=tmp_path_factory.mktemp("flappy"), PATH="")


def test_flappy_is_a_download_of_at_most_13_mb(flappy):
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in flappy.rglob("*") if path.is_file()) <= 13e6


def test_a_game_gets_only_what_it_uses(flappy):
    archives = archives_of(flappy)
    assert not {"babel", "tomlkit", "pytest", "glfw"} & archives.keys()
    with zipfile.ZipFile(next(flappy.glob("runtime/python-*.zip"))) as python_zip:
        places = [place for files in (*archives.values(), python_zip.namelist()) for place in files]
    unused = (
        "numpy/random/",
        "PIL/_webp",
        "nodes/maps/",
        "nodes/net/",
        "reactor/cli/packing/",
        "unittest/",
        "sqlite3/",
    )
    assert [place for place in places if place.startswith(unused)] == []
    # np.unique reaches numpy.ma as an attribute, with no import statement.
    assert {"physics/world.cpython-314-wasm32-emscripten.so", "numpy/ma/core.pyc"} <= set(places)


def test_the_zip_is_the_site_within_the_limits_of_hosts(flappy):
    with zipfile.ZipFile(f"{flappy}.zip") as archive:
        names = archive.namelist()
        assert all(archive.read(name) == (flappy / name).read_bytes() for name in names)
    assert {"index.html", "licences.txt", ".nojekyll"} <= set(names) and len(names) < 1000
    # Jekyll hides names that start with an underscore, if an upload has lost .nojekyll.
    assert [name for name in names if not re.fullmatch(r"([a-z][\w.-]*/?)+", name)] == [".nojekyll"]


def test_the_licences_cover_all_that_is_shipped(flappy):
    text = (flappy / "licences.txt").read_text("utf-8-sig")
    listed = {re.sub("[_.]", "-", name.lower()) for name in re.findall(r"(?m)^([\w.-]+): ", text)}
    assert archives_of(flappy).keys() - {"engine", "game"} <= listed and "not found" not in text
    for words in (
        "MPL-2.0",
        "PYTHON SOFTWARE FOUNDATION",
        "The FreeType Project LICENSE",
        "SIL OPEN FONT",
        "UNICODE LICENSE",
    ):
        assert words in text


def test_wheels_of_other_sources_are_refused(wheels, tmp_path):
    shutil.copytree(wheels, older := tmp_path / "older")
    engine = next(older.glob("reactor2d_compiled-*"))
    engine.rename(engine.with_name(re.sub(r"\+s\w+", "+s0", engine.name)))
    run = reactor("pack", "demos.flappy", "--for", "web", "--wheels", older, "--out", tmp_path / "dist")
    assert run.returncode == 1 and "no wheel of reactor2d_compiled" in run.stderr and "Traceback" not in run.stderr
    assert list((tmp_path / "dist").iterdir()) == []


def test_a_missing_compiler_is_named(tmp_path):
    run = reactor(
        "pack", "demos.flappy", "--for", "web", "--out", tmp_path, PATH="", REACTOR_CACHE=str(tmp_path / "cache")
    )
    assert run.returncode == 1 and "apt-get install clang-22 lld-22 npm" in run.stderr and "--wheels" in run.stderr


def test_a_library_with_no_wheel_for_a_browser_is_refused(tmp_path):
    game = write_game(tmp_path, "import watchfiles\ngame = Game(Scene)")
    run = reactor("pack", game, "--for", "web", "--out", tmp_path / "dist", timeout=None)
    assert run.returncode == 1 and "the game needs watchfiles, and a browser can use only" in run.stderr


@pytest.mark.slow
def test_each_standard_module_that_a_browser_lacks_is_named(tmp_path):
    source = """
        import json, math, os.path, sys
        print(*(name for name in sys.builtin_module_names if name[0] != "_"))

        def on_a_desktop():
            import curses.ascii, winreg
            from tkinter import filedialog

        game = Game(Scene)
    """
    run = reactor("pack", write_game(tmp_path, source), "--for", "web", "--out", tmp_path / "dist", timeout=None)
    assert run.returncode == 0, run.stderr
    assert re.findall(r"imports (\w+), which a browser's", run.stderr) == ["curses", "tkinter", "winreg"]
    assert played(next(tmp_path.glob("dist/*-web"))).split() == BUILT_IN


@pytest.mark.parametrize("words", [["demos.flappy", "demos.archer"], ["demos.flappy", "--serve"]])
def test_a_site_s_options_need_the_web(words):
    assert "need --for web" in reactor("pack", *words).stderr


class Texts(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.texts, self.links = [], []
        self.feed(page)

    def handle_data(self, data):
        self.texts.append(data)

    def handle_starttag(self, tag, attributes):
        self.links += [value for name, value in attributes if name in ("href", "src")]


@pytest.mark.slow
def test_several_games_share_a_runtime_and_are_served_with_a_front_page(tmp_path):
    """The two have modules of the same names. The first also has a library from the index, and one of its own."""
    title = '<script>alert("$x")</script> & {co}'
    (libraries := tmp_path / "libraries").mkdir()
    (libraries / "house_rules.py").write_text("import statistics\nLIVES = statistics.mean([2, 4])")
    extras = [
        "import house_rules, markdown_it; print(markdown_it.MarkdownIt().renderInline('*a*'), house_rules.LIVES)",
        "",
    ]
    for number, extra in enumerate(extras):
        (folder := tmp_path / f"project{number}").mkdir()
        (folder / "rules.py").write_text(f"NUMBER = {number}")
        write_game(
            folder, f"import rules\nprint(rules.NUMBER)\n{extra}\ngame = Game(Scene, title={title!r})", "my game.py"
        )
    command = [sys.executable, "-m", "reactor", "pack", *sorted(tmp_path.glob("project?/my game.py")), "--for", "web"]
    command += ["--out", tmp_path, "--serve", "--port", "0"]
    variables = environment(PYTHONPATH=f"{ROOT}:{libraries}")
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(line.strip() for line in server.stdout if line.startswith("http://127.0.0.1:"))
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            with fetch(address) as reply:
                front = Texts(reply.read().decode())
            for link in front.links:
                fetch(address + link).close()
        finally:
            server.terminate()
    assert front.texts.count(title) == 2 and {"my-game/index.html", "my-game-2/index.html"} <= set(front.links)
    first, second = tmp_path / "games-web" / "my-game", tmp_path / "games-web" / "my-game-2"
    assert (played(first), played(second)) == ("0\n<em>a</em> 3\n", "1\n")
    assert "markdown-it-py" in archives_of(first).keys() - archives_of(second).keys()
    assert len(list(tmp_path.glob("games-web/**/*.wasm"))) == len(list(tmp_path.glob("games-web/**/numpy-*"))) == 1
