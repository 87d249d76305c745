"""What `pack` finds that a game needs of the engine and of libraries, and what it makes for other systems."""

import sys
import zipfile

import pytest
from PIL import Image

from reactor import ReactorError, main
from reactor.cli.packing import fetching
from reactor.cli.packing.command import _packed_games, _parse
from reactor.cli.packing.engine_modules import engine_module
from reactor.cli.packing.licences import Notice, write_licences
from reactor.cli.packing.native.recipe import recipe_for
from reactor.cli.packing.needs import BROWSER, DEVELOPER_TOOLS, Needs
from reactor.cli.packing.output import check_zip_replaceable, write_zip
from reactor.cli.packing.python_parts import spare_modules
from tests.kit import write_game
from tests.reactor.cli.test_pack import chosen, write

MAPS, SLIDERS, NETWORK = "nodes.maps.tile_map", "nodes.ui.controls", "reactor.net.dtls"


@pytest.fixture
def game_with(tmp_path, monkeypatch):
    """Makes a game with some code in a function that never runs."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    (folder := tmp_path / "game").mkdir()

    def make(code="pass", settings="", **options):
        (folder / "sample.py").write_text(
            f"import later\nfrom nodes import Game, Scene\ngame = Game(Scene, {settings})"
        )
        write(folder, {"later.py": f"if False:\n    {code}"})
        [game] = _packed_games(_parse([str(folder / "sample.py"), *(f"--{key}={options[key]}" for key in options)]))
        return game

    yield make
    for name in ("sample", "later", "__game__"):
        sys.modules.pop(name, None)


def test_a_plain_game_gets_none_of_the_optional_parts(game_with):
    needs = Needs(game_with())
    assert {"physics.world", "render.renderer", "reactor.audio.output.process"} <= needs.engine_modules
    assert not {MAPS, SLIDERS, NETWORK, "nodes.inspector.gizmos", "reactor.cli.new"} & needs.engine_modules
    assert {"numpy", "librt", "glfw", "soundfile"} <= needs.libraries  # librt is imported by compiled modules
    assert not {"babel", "cryptography", "tomlkit", "pytest", "rich", "watchfiles", "mypy"} & needs.libraries
    assert {"render/fonts/NotoSans-Regular.ttf", "render/shaders/main.frag.glsl"} <= set(needs.engine_files)
    assert not [place for place in needs.engine_files if "template" in place or place.endswith((".so", ".pyd"))]
    for place in ("numpy/random/mtrand.pyd", "PIL/_avif.pyd", "_sounddevice_data/libportaudio64bit-asio.dll"):
        assert not needs.keeps(place)
    for place in ("numpy/ma/core.py", "PIL/_webp.pyd", "_sounddevice_data/libportaudio64bit.dll"):
        assert needs.keeps(place)


@pytest.mark.parametrize(
    ("code", "modules"),
    [
        ("from nodes import TileMap", {MAPS}),
        ("import nodes; getattr(nodes, kind)", {MAPS}),
        ("from nodes import *", {MAPS}),
        ("from nodes import ui; getattr(ui, kind)", {SLIDERS}),
        ("from nodes import load_scene", {MAPS, SLIDERS}),
        ("from nodes import restore_state", {MAPS, SLIDERS}),
        ("from nodes.net import NetScene", {NETWORK}),
        ("import importlib", {MAPS, SLIDERS, NETWORK}),
        ("exec(mod)", {MAPS, SLIDERS, NETWORK}),
    ],
)
def test_a_part_is_packed_by_whatever_way_the_game_can_reach_it(game_with, code, modules):
    assert modules <= Needs(game_with(code)).engine_modules


@pytest.mark.parametrize(
    ("code", "library", "place"),
    [
        ("from nodes import save_scene", "tomlkit", "tomlkit/api.py"),
        ("from reactor import language_name; language_name('fi')", "babel", "babel/locale-data/fi.dat"),
        ("import babel", "babel", "babel/locale-data/ja.dat"),
        ("import numpy", "numpy", "numpy/random/mtrand.pyd"),
        ("from PIL import Image", "pillow", "PIL/_avif.pyd"),
        ("from nodes.gym import GameEnv", "gymnasium", "gymnasium/core.py"),
        ("__import__('iniconfig')", "iniconfig", "iniconfig/__init__.py"),
        ("import markdown_it", "mdurl", "mdurl/__init__.py"),  # which that requires
    ],
)
def test_a_library_is_packed_with_the_parts_that_the_game_can_reach(game_with, code, library, place):
    pytest.importorskip(place.partition("/")[0])
    needs = Needs(game_with(code))
    assert library in needs.libraries
    assert needs.keeps(place)


@pytest.mark.parametrize(
    ("code", "kept"),
    [
        ("import logging, trio", set()),
        ("import shelve", {"_sqlite3"}),
        ("from urllib.request import urlopen", {"_ssl"}),
        ("import trio; trio.open_ssl_over_tcp_stream", {"_ssl"}),
        ("import markdown_it", {"_sqlite3", "_ssl"}),
    ],
)
def test_pythons_large_parts_are_packed_if_the_game_may_use_them(game_with, code, kept):
    game = game_with(code)
    assert {"_sqlite3", "_ssl"} - spare_modules(game, Needs(game)) == kept


def test_a_library_from_a_folder_comes_with_its_data_and_with_what_it_imports(game_with, tmp_path):
    write(tmp_path / "elsewhere", {"plugin/__init__.py": "from nodes import TileMap\nimport babel", "plugin/a.csv": ""})
    sys.path.append(str(tmp_path / "elsewhere"))
    needs = Needs(game_with("import plugin"))
    assert set(needs.local_files) == {"plugin/__init__.py", "plugin/a.csv"}
    assert MAPS in needs.engine_modules
    assert "babel" in needs.libraries


def test_importing_from_a_bare_folder_ships_nothing_else_of_it(game_with, tmp_path):
    write(tmp_path / "game", {"stages/first.py": "", "stages/passwords.txt": ""})
    game = game_with("from stages import first; import not_installed.anywhere")
    assert set(game.files) == {"sample.py", "later.py", "stages/first.py"}
    assert Needs(game).local_files == {}


def test_the_engine_reaches_what_is_left_out_only_in_the_ways_that_packing_knows(game_with):
    """If this fails, an optional part has a new use, and `Needs` has to learn when a game can reach it."""
    needs = Needs(game_with())
    optional = tuple(set(needs.left_out) - {*DEVELOPER_TOOLS, BROWSER})
    importers = {
        name for name in needs.engine_modules if any(each.startswith(optional) for each in engine_module(name).imports)
    }
    assert importers == {"nodes.scene_files.scenes", "reactor.translation.library", "reactor.translation.tags"}
    everything = Needs(game_with("import importlib"))
    sources = {name: engine_module(name).source.read_text("utf-8") for name in everything.engine_modules}
    by_name = {name for name, source in sources.items() if "import_module(" in source}
    assert by_name == {
        "nodes.core.lazy_exports",
        "nodes.core.registry",
        "reactor.cli.target",
        "reactor.time.trio_emscripten",
    }
    unused = [f"np.{part}" for part in ("random", "fft", "polynomial", "testing")]
    assert not [name for name, source in sources.items() if any(part in source for part in unused)]


def test_on_a_mac_the_recipe_is_for_a_bundle_with_the_games_icon_title_and_version(game_with, tmp_path):
    Image.new("RGB", (8, 4), "orange").save(tmp_path / "icon.png")
    game = game_with(settings="title='Zoë & Co'", name="Zoë", version="2.10rc3", icon=tmp_path / "icon.png")
    recipe = recipe_for(game, tmp_path, tmp_path / "built", "darwin")
    assert recipe.program == {"console": False}
    bundle = recipe.bundle
    assert (bundle["name"], bundle["version"], bundle["bundle_identifier"]) == (
        "Zoë.app",
        "2.10.0",
        "reactor.game.Zo-eb",
    )
    assert bundle["info_plist"]["CFBundleDisplayName"] == "Zoë & Co"
    with Image.open(bundle["icon"]) as icon:
        assert (icon.format, icon.size) == ("ICNS", (1024, 1024))
        assert [icon.convert("RGBA").getpixel((512, y)) for y in (100, 512)] == [(0, 0, 0, 0), (255, 165, 0, 255)]


@pytest.mark.parametrize(("name", "size", "message"), [("a.png", 3_000, "limit"), ("a.tiff", 8, "use a PNG")])
def test_an_icon_that_would_fail_in_the_players_window_is_refused(game_with, tmp_path, name, size, message):
    Image.new("1", (size, 8)).save(tmp_path / name)
    with pytest.raises(ReactorError, match=message):
        game_with(icon=tmp_path / name)


def test_only_an_untouched_zip_is_replaced(tmp_path):
    write(tmp_path, {"built/deep/café.txt": "", "other.zip": "mine"})
    write_zip(tmp_path / "built", tmp_path / "game.zip", "Game")
    check_zip_replaceable(tmp_path / "game.zip")
    with zipfile.ZipFile(tmp_path / "game.zip", "a") as archive:
        assert archive.namelist() == ["Game/deep/café.txt"]
        archive.writestr("README.txt", "mine")
    for name in ("game.zip", "other.zip"):
        with pytest.raises(ReactorError, match="is not as `pack` made it"):
            check_zip_replaceable(tmp_path / name)


def test_a_package_that_holds_its_earlier_zip_does_not_pack_it(tmp_path):
    write(tmp_path, {"built/index.html": "", "game/dist/levels.zip": "the game's own"})
    write_zip(tmp_path / "built", tmp_path / "game" / "dist" / "game-web.zip", "")
    assert chosen(tmp_path, {"game/__init__.py": ""}, "game/__init__.py") == {
        "game/__init__.py",
        "game/dist/levels.zip",
    }


@pytest.mark.parametrize(
    ("code", "warns"),
    [
        ("open('data/words.txt')", True),
        ("open(f'./data/{name}.txt')", True),
        ("os.listdir('data')", True),
        ("open(os.path.join('data', name))", True),
        ("(pathlib.Path('data') / 'words.txt').read_text()", True),
        ("open(Path(__file__).parent / 'data/words.txt')", False),
        ("open(f'{HERE}/data/words.txt')", False),
        ("game.assets.find(Path('data') / 'words.txt'); game.saves.open('data'); open('scores.txt', 'w')", False),
        ("os.chdir(HERE); open('data/words.txt')", False),
    ],
)
def test_a_packed_file_that_is_opened_from_the_working_directory_is_named(game_with, tmp_path, capsys, code, warns):
    write(tmp_path / "game", {"data/words.txt": ""})
    assert "data/words.txt" in game_with(code).files
    assert ('opens "data/words.txt" from the working directory' in capsys.readouterr().err) == warns


def test_licences_of_one_name_are_all_kept_and_tell_nothing_of_this_machine(tmp_path):
    texts = {"ann/lib/LICENSE": "first", "ann/lib/a/license": "second", "ann/lib/b/LICENSE": "first"}
    write(tmp_path, texts | {f"ann/lib/{part}/x/y/z/LICENSE": part for part in ("third", "fourth")})
    write_licences(tmp_path, [Notice("lib", "1.0", list(tmp_path.glob("ann/**/*")))])
    kept = {path.name: path.read_text("utf-8") for path in (tmp_path / "LICENCES" / "lib").iterdir()}
    assert kept == {"LICENSE": "first", "license-2": "second", "LICENSE-3": "fourth", "LICENSE-4": "third"}


def test_only_a_part_that_needs_a_text_is_marked_for_lacking_one_and_glfws_runtime_is_listed(tmp_path):
    write(tmp_path, {"_internal/glfw/msvcr120.dll": ""})
    write_licences(tmp_path, [Notice("free", "1.0", None), Notice("lost", "2.0", [tmp_path / "nowhere"])])
    free, lost, runtime = (tmp_path / "LICENCES" / "README.txt").read_text("utf-8").splitlines()[-3:]
    assert (free, lost) == ("free: 1.0", "lost: 2.0 (its licence's text was not found)")
    assert runtime.startswith("msvcr120: Microsoft's") and "not found" not in runtime


@pytest.mark.skipif(sys.platform != "linux", reason="other disks cannot hold these names")
class TestForWindows:
    @pytest.fixture(autouse=True)
    def in_a_game(self, tmp_path, monkeypatch):
        monkeypatch.setattr(sys, "path", list(sys.path))
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("PATH", "")
        write_game(tmp_path, "game = Game(Scene)", "for_windows.py")
        yield
        sys.modules.pop("for_windows", None)

    @pytest.mark.parametrize(
        ("files", "message"),
        [
            ([], "sudo apt-get install gcc-mingw-w64-x86-64-win32"),
            (["assets/why?.txt"], 'does not allow a file called "assets/why?.txt"'),
            (["assets/nul.txt"], 'does not allow a file called "assets/nul.txt"'),
            (["assets/A.txt", "assets/a.txt"], "would be one file"),
            (["assets/fast.abi3.so"], "is compiled for this system"),
        ],
    )
    def test_what_cannot_work_is_refused_with_its_cause(self, files, message, tmp_path, capsys):
        write(tmp_path, dict.fromkeys(files, ""))
        assert main(["pack", "for_windows.py", "--for", "windows"]) == 1
        assert message in capsys.readouterr().err
        assert not list(tmp_path.glob("dist/*"))


def test_with_no_network_fetching_says_so_and_keeps_nothing(tmp_path, monkeypatch):
    pytest.importorskip("uv")
    for name, value in {"REACTOR_CACHE": tmp_path / "own", "UV_CACHE_DIR": tmp_path / "uv", "UV_OFFLINE": 1}.items():
        monkeypatch.setenv(name, str(value))
    with pytest.raises(ReactorError, match="needs the network"):
        fetching.wheels(["numpy"], fetching.WINDOWS, "3.12")
    assert [path.suffix for path in (tmp_path / "own").glob("*/*")] == [".lock"]
