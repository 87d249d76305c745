"""Packing. One game is really frozen, with the engine's binaries as they are installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import physics
from reactor import ReactorError, main
from reactor.cli.packing.contents import GameFiles
from reactor.cli.packing.needs import BROWSER, DEVELOPER_TOOLS
from reactor.cli.packing.output import check_replaceable, put_in_place
from reactor_build.cache import locked
from tests.kit import MAKES_LINKS, ROOT, reactor, save_sound, write_game
from tests.nodes.maps.kit import tile, tileset, write_tmx
from tests.nodes.maps.test_files import PACKERS, RAW, encoded
from tests.nodes.scene_files.kit import write as write_scene

SLOPE = '<object id="1" x="0" y="0"><polygon points="0,16 16,0 16,16"/></object>'
GAME = """
import importlib, os, physics
from pathlib import Path
from nodes.ui import Button, Canvas

print("compiled", physics.COMPILED)
if False:
    import house_rules
for module in os.environ.get("IMPORT", "").split():
    importlib.import_module(module)
if "DISPLAY" in os.environ:  # wait for the sound process, however busy the machine is
    importlib.import_module("reactor.audio.output.device").PATIENCE_SECONDS = 600

class Level(Scene):
    gravity = (0, 100)

    @script
    async def run(self):
        level = importlib.import_module(f"levels.level{self.game.options['level']}")
        self.add(Body(Circle(4), position=(20, 10))).add(Sprite(level.HERO))
        self.add(Label((Path(__file__).parent / "words.txt").read_text(), position=(5, 35), size=16))
        self.add(Label("שלום", fallbacks=["Hebrew.ttf"], position=(40, 35), size=16))
        self.game.language = "nb"
        print(tr("A go", plural="{count} goes", count=2), *map(language_name, self.game.languages))
        self.add(Canvas(Button("Go", position=(40, -10))))
        self.add(load_scene("props.toml"))
        self.game.audio.sfx.add_effect(LowPass(900))
        Sound("tone.wav", pitch=1.3).play()
        if self.game.options["online"]:
            from reactor.net import Client, Port, Server

            server = Server([port := Port()], str)
            self.spawn(server.run)
            self.spawn((client := Client(port.join_string, str)).run)
            client.send("over loopback")
            print((await server.received)[1])
            save_scene(Node(name="Saved"), Path.cwd() / "saved.toml")
            self.finish()

game = Game(Level, size=(96, 64), title="Sample", options=[Option("level", 1), Option("online", False)],
            translations="texts")
game.run()
"""
CLUTTER = {
    ".git/config": "",
    ".env": "TOKEN=1",
    "env/pyvenv.cfg": "",
    "env/logo.png": "",
    "tests/test_it.py": "import pytest",
    "tests/screenshots/title.png": "",
    "saves/scores.json": '{"format": "reactor-save"}',
    "run.jsonl": '{"format":"reactor-recording"}',
    "server.pem": "-----BEGIN PRIVATE KEY-----",
}
LIBRARY = {
    "house_rules.py": "",
    "house_rules-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: house_rules\nVersion: 1\n",
    "house_rules-1.dist-info/RECORD": "house_rules.py,,\n",
    "house_rules-1.dist-info/direct_url.json": '{"url": "file:///home/ann/house_rules", "dir_info": {}}',
}
RUN = ("--headless", "--seconds", "0.5", "--seed", "1", "--digest")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    """The folder of a packed game whose sources are gone, and what they printed. Their picture and sound lie beside."""
    if sys.platform == "win32":
        pytest.skip("tests/cross_platform has the games that are packed for Windows")
    own = tmp_path_factory.getbasetemp()
    home = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "packed"
    with locked(home.with_suffix(".lock")):  # so that only one of the workers packs it
        if not home.exists():
            pack_in(home)
    return home / "shipped", (home / "printed.txt").read_text("utf-8")


def pack_in(home):
    source = home / "it's a game"
    write(source, {**CLUTTER, "words.txt": "Hé", "levels/level1.py": "import colorsys\nHERO = 'art/hero.png'"})
    write(source, {"texts/all.csv": "key,plural,nb\nA go,other,{count} turer\n"})
    write_game(source, GAME, "my-game.py")
    (source / "assets" / "art").mkdir(parents=True)
    Image.new("RGB", (8, 8), "orange").save(source / "assets" / "art" / "hero.png")
    save_sound(source / "tone.wav", 0.5 * np.sin(np.arange(9_600) / 10), rate=22_050)
    shutil.copy(ROOT / "tests" / "fonts" / "Hebrew.ttf", source)
    write_scene(source, '[root]\ntype = "TileMap.load"\npath = "level.tmx"\nposition = [60, 0]', "props.toml")
    write_tmx(source, tileset(tile(0, SLOPE)), encoded(PACKERS["zstd"](RAW), "zstd"))
    played = reactor("my-game.py", *RUN, "--screenshot", home / "source.png", "--wav", home / "source.wav", cwd=source)
    assert played.returncode == 0, played.stderr
    write(home / "site", LIBRARY)
    run = reactor("pack", "my-game.py", cwd=source, timeout=500, PYTHONPATH=f"{ROOT}{os.pathsep}{home / 'site'}")
    assert run.returncode == 0, run.stderr
    assert Path(run.stdout.splitlines()[-1]).parent == source / "dist" / "my-game"
    assert "Finding the libraries" in run.stderr
    assert [path.name for path in (source / "dist").iterdir()] == ["my-game"]
    shutil.move(source / "dist" / "my-game", home / "shipped")
    shutil.rmtree(source)
    (home / "printed.txt").write_text(played.stdout, "utf-8")


def start(folder, *arguments, cwd, **variables):
    """With no PATH, and so with no Python."""
    command = [folder / "my-game", *arguments]
    return subprocess.run(command, cwd=cwd, env={"PATH": ""} | variables, capture_output=True, text=True, timeout=120)


def test_a_packed_game_looks_sounds_and_plays_the_same_from_another_folder(packed, tmp_path):
    folder, printed = packed
    run = start(folder, *RUN, "--screenshot", "packed.png", "--wav", "packed.wav", cwd=tmp_path)
    assert (run.returncode, run.stderr, run.stdout) == (0, "", printed)
    assert printed.startswith(f"compiled {physics.COMPILED}")
    assert Image.open(tmp_path / "packed.png").getpixel((20, 22)) == (255, 165, 0, 255)
    for kind in ("png", "wav"):
        assert (tmp_path / f"packed.{kind}").read_bytes() == (folder.parent / f"source.{kind}").read_bytes()


def test_the_parts_of_the_engine_that_are_imported_late_are_there(packed, tmp_path):
    files = [
        file for package in ("nodes", "physics", "render", "reactor") for file in (ROOT / package).rglob("[!_]*.py")
    ]
    modules = [".".join(file.relative_to(ROOT).with_suffix("").parts) for file in files]
    wanted = " ".join(
        module
        for module in modules
        if not module.startswith((*DEVELOPER_TOOLS, BROWSER, "reactor.audio.files.web", "nodes.inspector", "nodes.gym"))
    )
    run = start(packed[0], "--help", cwd=tmp_path, IMPORT=wanted)
    assert (run.returncode, run.stderr) == (0, "")


def test_it_serves_and_joins_over_loopback_and_saves_a_scene(packed, tmp_path):
    run = start(packed[0], "--headless", "--online", "--seconds", "30", cwd=tmp_path)
    assert (run.returncode, run.stderr, run.stdout.splitlines()[-1]) == (0, "", "over loopback")
    assert 'name = "Saved"' in (tmp_path / "saved.toml").read_text("utf-8")


def test_a_missing_image_lists_the_paths_tried(packed, tmp_path):
    folder = shutil.copytree(packed[0], tmp_path / "damaged", symlinks=True, copy_function=os.link)
    files = folder / "_internal" / "game-files"
    (image := files / "assets" / "art" / "hero.png").unlink()
    run = start(folder, *RUN, cwd=tmp_path)
    assert run.returncode == 1
    assert f"Tried:\n  {files / 'art' / 'hero.png'}\n  {image}\nfrom {files / 'my-game.py'}, line" in run.stderr


def test_it_opens_a_window_and_starts_its_sound_process_without_running_the_game_twice(packed, display, tmp_path):
    (tmp_path / "no-cards.conf").write_text("pcm.!default { type hw; card 31 }")
    places = {"DISPLAY": display, "ALSA_CONFIG_PATH": str(tmp_path / "no-cards.conf"), "HOME": str(tmp_path)}
    run = start(packed[0], *RUN[1:], cwd=tmp_path, **places)
    assert (run.returncode, run.stdout) == (0, packed[1])
    assert "playing without sound: no sound device could be opened" in run.stderr  # which only that process can say


def test_it_holds_the_games_files_and_the_licences_and_no_more(packed):
    folder = packed[0]
    files = folder / "_internal" / "game-files"
    shipped = {path.relative_to(files).as_posix() for path in files.rglob("*") if path.is_file()}
    assets = {"words.txt", "assets/art/hero.png", "tone.wav", "Hebrew.ttf", "props.toml", "level.tmx", "sheet.png"}
    assert shipped == {"my-game.py", "levels/level1.py", "texts/all.csv", *assets}
    assert "2 turer English Norsk bok" in packed[1]
    assert {path.stem.split("_")[0] for path in folder.glob("_internal/babel/locale-data/*.dat")} == {
        "en",
        "nb",
        "no",
        "root",
    }
    for licence in ("Reactor/LICENSE", "Reactor/OFL.txt", "Python/LICENSE.txt", "soxr/COPYING.LGPL", "trio/LICENSE"):
        assert (folder / "LICENCES" / licence).stat().st_size > 100
    assert {path.name for path in folder.glob("_internal/house_rules-1.dist-info/*")} == {"METADATA", "RECORD"}
    for unwanted in ("libreadline*", "libstdc++.*", "*pytest*", "*imgui*", "watchfiles*", "_imagingft*"):
        assert not list(folder.rglob(unwanted))
    if sys.platform == "linux" and shutil.which("strip"):
        assert all(b".debug_info" not in path.read_bytes() for path in folder.glob("_internal/physics/*.so"))


def chosen(folder, files, entry, assets=None, include=(), exclude=()):
    write(folder, files)
    entry = folder / entry
    assets = entry.parent if assets is None else folder / assets
    contents = GameFiles(folder, entry, assets, [folder / path for path in include], exclude)
    return {path.relative_to(folder).as_posix() for path in contents.files}


def test_a_package_is_packed_whole_but_for_what_is_never_shipped(tmp_path):
    wanted = {
        "games/__init__.py": "",
        "games/one/__init__.py": "from ..shared import speed\nimport tools.maths\nopen('data/table.csv')",
        "games/one/plugins/unseen.py": "",
        "games/one/story.dat": "",
        "games/one/assets/test/attract.jsonl": '{"format":"reactor-recording"}',
        "games/shared.py": "",
        "tools/maths.py": "",
        "data/table.csv": "",
    }
    others = {"games/two/__init__.py": "", "tools/deploy.py": "", "data/private.csv": "", "photo.png": ""}
    others |= {f"games/one/{name}": text for name, text in CLUTTER.items()}
    assert chosen(tmp_path, wanted | others, "games/one/__init__.py") == set(wanted)


def test_beside_a_single_file_data_is_packed_only_if_something_names_it(tmp_path):
    code = """
import foes, gadgets, pathlib
load(f"level{n}.txt", "talk" + name + ".csv", f"{kind}.json", "boss", "upload")
load(f"rooms/{name}", "saves", "server.pem", "..")
"""
    wanted = {
        "game.py": code,
        "foes.py": "load('waves.toml')",
        "waves.toml": 'instance = "waves/first.toml"',
        "waves/first.toml": 'instance = "prefabs/bat.toml"',
        "prefabs/bat.toml": "",
        "gadgets/__init__.py": "",
        "gadgets/prices.dat": "",
        "level1.txt": "",
        "talk_inn.csv": "",
        "boss.json": '{"moves": "deep/moves.xml"}',
        "deep/moves.xml": "",
        "rooms/hall.dat": "",
        "art/HERO.PNG": "",
        "assets/anything.bin": "",
        "LICENSE": "",
    }
    others = {"credentials.json": "", "notes.txt": "", "upload.py": "not Python", "other/pyproject.toml": ""}
    others |= {"other/a.png": "", "dist/b.png": "", **CLUTTER}
    assert chosen(tmp_path, wanted | others, "game.py") == set(wanted)
    changed = chosen(tmp_path, {}, "game.py", include=["notes.txt"], exclude=["art", "*.bin"])
    assert changed ^ set(wanted) == {"notes.txt", "art/HERO.PNG", "assets/anything.bin"}


@MAKES_LINKS
def test_assets_outside_the_code_and_behind_links_are_packed(tmp_path):
    write(tmp_path, {"library/tree.png": "", "assets/sky.png": "", "game/__init__.py": ""})
    (tmp_path / "assets" / "shared").symlink_to(tmp_path / "library")
    (tmp_path / "assets" / "loop").symlink_to(tmp_path / "assets")
    expected = {"game/__init__.py", "assets/sky.png", "assets/shared/tree.png"}
    assert chosen(tmp_path, {}, "game/__init__.py", assets="assets") == expected


def test_a_game_that_lies_loose_in_the_home_folder_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("USERPROFILE" if sys.platform == "win32" else "HOME", str(tmp_path))
    with pytest.raises(ReactorError, match="a folder of their own"):
        chosen(tmp_path, {"game.py": "", "passport.jpg": ""}, "game.py")


def test_only_an_untouched_packed_game_is_replaced(tmp_path):
    for version in ("first", "second"):
        write(tmp_path / version / "game", {version: ""})
        put_in_place(tmp_path / version / "game", tmp_path / "game")
    assert [path.name for path in (tmp_path / "game").glob("[!.]*")] == ["second"]
    for name in ("second", "notes.txt"):
        write(tmp_path / "game", {name: "mine"})
        with pytest.raises(ReactorError, match=f'{name}" was added or changed'):
            check_replaceable(tmp_path / "game")


def test_the_older_game_stays_if_the_new_one_cannot_be_moved_to_its_place(tmp_path, monkeypatch):
    def refuse_the_second(path, target):
        if path == tmp_path / "second" / "game":
            raise PermissionError("it is in use")
        return rename(path, target)

    rename = Path.rename
    monkeypatch.setattr(Path, "rename", refuse_the_second)
    write(tmp_path, {"first/game/first": "", "second/game/second": ""})
    put_in_place(tmp_path / "first" / "game", tmp_path / "game")
    with pytest.raises(PermissionError):
        put_in_place(tmp_path / "second" / "game", tmp_path / "game")
    assert (tmp_path / "game" / "first").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "is not a game that `pack` made"),
        (("--name", "../up"), "cannot be called"),
        (("--name", "other", "--include", "nothing"), "to --include"),
        (("--name", "other", "--icon", "nothing"), "for --icon"),
    ],
)
def test_refusals_come_first_and_change_nothing(arguments, message, tmp_path, monkeypatch, capsys):
    write(tmp_path, {"dist/flappy/notes.txt": "mine"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert main(["pack", "demos.flappy", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.rglob("*")] == ["dist", "flappy", "notes.txt"]


def test_a_missing_pyinstaller_is_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "PyInstaller", None)
    assert main(["pack", "demos.flappy"]) == 1
    assert "pip install" in capsys.readouterr().err
