"""Changing a game's files under `--watch`."""

import json
import textwrap

import numpy as np
import pytest
import soundfile
from fontTools.ttLib import TTFont

from tests.kit import ROOT, save_image, save_sound, write_game
from tests.nodes.maps import kit as tiled
from tests.reactor.reload.kit import REPORTING, edit, watched

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def paint(path, colour, width=16, height=16):
    save_image(path, np.full((height, width, 4), (*colour, 255)))


def stage(folder, body, look):
    start = textwrap.indent(textwrap.dedent(body), " " * 8)
    source = f"""
class Stage(Scene):
    def start(self):
        game = self.game
{start}
        report(game, lambda: {look})

game = Game(Stage, size=(160, 32))
"""
    return write_game(folder, REPORTING + source)


def export(folder, duration=100):
    box, size = {"x": 0, "y": 0, "w": 16, "h": 16}, {"w": 16, "h": 16}
    frame = {"filename": "a", "frame": box, "spriteSourceSize": box, "sourceSize": size, "duration": duration}
    (folder / "hero.json").write_text(json.dumps({"frames": [frame], "meta": {"image": "art.png", "size": size}}))


def test_an_image_changes_in_everything_that_shows_it_without_a_restart(tmp_path):
    for name in ("art", "other"):
        paint(tmp_path / f"{name}.png", RED)
    export(tmp_path)
    (tmp_path / "tiles.csv").write_text("0")
    body = """
        from nodes.ui import DARK, Panel, Skin
        self.add(Sprite("art.png", position=(8, 8)))
        self.add(Sprite("hero.json", position=(24, 8)))
        self.add(Sprite("art.png", position=(40, 8), scale=0.25, filter="mipmap"))
        self.add(Sprite("other.png", position=(56, 8), variants={2: "art.png"}))
        self.add(TileMap.from_csv("tiles.csv", "art.png", tile_size=16, position=(64, 0)))
        self.add(Particles("art.png", rate=100, life=1000, speed=0, position=(88, 8)))
        shader = "uniform sampler2D art; vec4 shade(vec4 color, vec2 uv) { return texture(art, uv); }"
        self.add(Sprite("other.png", position=(104, 8), material=Material(shader, art="art.png")))
        self.add(Panel(size=(16, 16), position=(120, 8), theme=DARK.but(skins={"panel": Skin("art.png", 2)})))
    """
    main = stage(tmp_path, body, "colours(game, *((8 + 16 * n, 8) for n in range(8)))")
    with watched(tmp_path, main) as game:
        game.until("sees" + " ff0000" * 8)
        paint(tmp_path / "art.png", GREEN)
        assert "restarted" not in game.until("sees" + " 00ff00" * 8)

        whole = (tmp_path / "art.png").read_bytes()
        (tmp_path / "art.png").write_bytes(whole[:50])
        game.until("cannot read")
        main.write_text(main.read_text() + "\n")  # the old one even outlasts a restart
        assert "sees" + " 00ff00" * 8 in game.until("back at")
        (tmp_path / "art.png").unlink()
        with pytest.raises(FileNotFoundError) as missing:  # each system has its own words for that
            (tmp_path / "art.png").stat()
        game.until(missing.value.strerror)
        paint(tmp_path / "art.png", BLUE)
        assert "restarted" not in game.until("sees" + " 0000ff" * 8)

        export(tmp_path, duration=200)  # which scripts may have waited for
        game.until("restarted")


def test_an_image_of_another_size_restarts_the_game_once_all_that_goes_with_it_fits(tmp_path):
    paint(tmp_path / "sheet.png", RED, 32)
    paint(tmp_path / "normals.png", (128, 128, 255), 32)
    paint(tmp_path / "other.png", RED)
    body = """
        hero = self.add(Sprite("sheet.png", frames=2, normal_map="normals.png", position=(8, 8)))
        self.add(Sprite("other.png", position=(100, 8)))
        width = hero.size.x
    """
    with watched(tmp_path, stage(tmp_path, body, "f'{width:g} ' + colours(game, (8, 8), (100, 8))")) as game:
        game.until("sees 16 ff0000 ff0000")
        paint(tmp_path / "sheet.png", GREEN, 33)
        game.until("Check `frames`")
        paint(tmp_path / "sheet.png", GREEN, 40)
        game.until("they have to match")
        paint(tmp_path / "other.png", BLUE)
        game.until("sees 16 ff0000 0000ff")
        assert "restarted" not in "".join(game.lines)
        paint(tmp_path / "normals.png", (128, 128, 255), 40)
        game.until("sees 20 00ff00 0000ff")


def test_shaders_and_fonts_are_swapped_and_bad_ones_are_not(tmp_path):
    paint(tmp_path / "art.png", RED)
    shader = tmp_path / "tint.glsl"
    shader.write_text("uniform float power;\nvec4 shade(vec4 color, vec2 uv) { return vec4(power, 0, 0, 1); }")
    font = TTFont(ROOT / "render/fonts/NotoSans-Regular.ttf")
    font.save(tmp_path / "face.ttf")
    body = """
        from nodes.ui import DARK, Text
        self.add(Sprite("art.png", position=(8, 8), material=Material("tint.glsl", power=1)))
        label = self.add(Label("iiii", font="face.ttf", size=100, position=(500, 0)))
        text = self.add(Text("iiii", theme=DARK.but(font="face.ttf", text_size=100), position=(500, 0)))
    """
    look = "f'{colours(game, (8, 8))} {label.extent.x:.0f} {text.size.x:.0f}'"
    with watched(tmp_path, stage(tmp_path, body, look)) as game:
        game.until("sees ff0000")
        edit(shader, "power, 0, 0", "0, power, 0")
        game.until("sees 00ff00")
        edit(shader, "0, power, 0", "0, 0, powr")
        game.until("tint.glsl, line 2")
        edit(shader, "float power", "float powr")
        game.until('has no uniform "power"')
        font["hmtx"]["i"] = (font["head"].unitsPerEm, 0)
        font.save(tmp_path / "face.ttf")
        game.until("sees 00ff00 400 400")
        (tmp_path / "face.ttf").write_bytes(b"not a font")
        game.until("it is damaged")
        edit(shader, "powr", "power")
        game.until("sees 0000ff 400 400")
        assert "restarted" not in "".join(game.lines)


def test_music_goes_on_with_its_new_file_and_outlasts_a_half_written_one(tmp_path):
    save_sound(tmp_path / "tune.wav", np.full(8_000 * 40, 0.1), 8_000)  # long enough to be streamed
    body = 'game.audio.play_music("tune.wav"); sound = Sound("tune.wav")'
    with watched(tmp_path, stage(tmp_path, body, "f'{sound.seconds} {game.time}'"), "--wav", "mix.wav") as game:

        def play_on(seconds):
            since = float(game.until("sees").split()[-1])
            while float(game.until("sees").split()[-1]) < since + seconds:
                pass

        game.until("sees 40")
        (tmp_path / "tune.wav").write_bytes((tmp_path / "tune.wav").read_bytes()[:5_000])
        game.until("cut short")
        play_on(0.3)
        save_sound(tmp_path / "tune.wav", np.full(8_000, 0.3), 8_000)
        game.until("sees 1.0")
        play_on(0.4)
        assert game.end() == 130 and "restarted" not in "".join(game.lines)
    mix = soundfile.read(tmp_path / "mix.wav")[0][2_400:-2_400, 0]
    assert (mix[0], mix[-1]) == pytest.approx((0.1, 0.3), abs=0.01)
    assert np.percentile(mix, 3) > 0.09


def test_a_maps_tiles_change_in_place_and_anything_more_restarts_the_game(tmp_path):
    def write(rows, *more):
        tiled.write_tmx(
            tmp_path, '<tileset firstgid="1" source="set.tsx"/>', tiled.layer(rows), *more, width=4, height=1
        )

    (tmp_path / "set.tsx").write_text(tiled.tileset(tiled.tile(1, tiled.FULL), tiled.tile(4, kind="Coin")))
    write(["111."])
    body = """
        level = self.add(TileMap.load("level.tmx", classes={"Coin": type("Coin", (Node,), {})}))
        ground = level.layer("Ground")
        ground[1, 0] = 4
        coins = lambda: len([child for child in ground.children if type(child).__name__ == "Coin"])
    """
    look = "f'{colours(game, (8, 8), (24, 8), (40, 8))} solid {ground.solid_cells().sum()} coins {coins()}'"
    with watched(tmp_path, stage(tmp_path, body, look)) as game:
        game.until("sees ff0000 ffffff ff0000 solid 0 coins 0")
        write(["213."])
        assert "restarted" not in game.until("sees 00ff00 ffffff 0000ff solid 1 coins 0")
        (tmp_path / "level.tmx").write_text("<map><lay")
        assert "restarted" not in game.until("cannot load the map")
        write(["2135"])
        assert "sees 00ff00 ffffff 0000ff solid 1 coins 1" in game.until("back at")
        edit(tmp_path / "set.tsx", 'id="1"', 'id="0"')
        assert "solid 0 coins 1" in game.until("back at")

        edit(tmp_path / "level.tmx", "Ground", "Floor")  # which the game's code cannot do with
        assert "solid 0 coins 1" in game.until("with the new")
        assert 'no layer "Ground"' in game.until("back at")


def test_a_file_that_the_game_reads_for_itself_restarts_it_and_a_missing_one_is_waited_for(tmp_path):
    body = """
        import json
        words = game.assets.find("words.txt").read_text()
        rules = game.assets.load("rules.json", "rules", lambda path: json.loads(path.read_text()))
        for text in ("0", "0,0"):  # as a level editor would
            (game.description.folder / "own.csv").write_text(text)
            assert TileMap.from_csv("own.csv", "art.png", tile_size=16).columns == text.count("0")
        tally = game.assets.find("tally.txt")  # its own output, which must not restart it
        game.tick.connect(lambda _: tally.write_text(str(game.ticks)))
    """
    (tmp_path / "rules.json").write_text("1")
    (tmp_path / "tally.txt").touch()
    paint(tmp_path / "art.png", RED)
    with watched(tmp_path, stage(tmp_path, body, "f'{words} {rules}'")) as game:
        game.until('no file "words.txt"')
        (tmp_path / "assets").mkdir()
        (tmp_path / "assets" / "words.txt").write_text("hello")
        game.until("sees hello 1")
        (tmp_path / "assets" / "words.txt").write_text("goodbye")
        game.until("sees goodbye 1")
        (tmp_path / "rules.json").write_text("[")
        game.until("cannot read")
        (tmp_path / "rules.json").write_text("2")
        game.until("sees goodbye 2")
        assert "".join(game.lines).count("sees") == 3


def test_a_scene_file_is_built_again_from_the_newest_file_and_classes(tmp_path):
    coin = tmp_path / "coin.toml"
    coin.write_text('reactor_scene = 1\n[root]\ntype = "Coin"\nposition = [1, 0]\n')
    main = stage(tmp_path, 'coin = self.add(load_scene("coin.toml"))', "f'{coin.x:g} {coin.WORD}'")
    edit(main, "class Stage", "@register\nclass Coin(Node):\n    WORD = 'copper'\n\nclass Stage")
    with watched(tmp_path, main) as game:
        game.until("sees 1 copper")
        edit(coin, "[1, 0]", "[2, 0]")
        game.until("sees 2 copper")
        edit(main, "copper", "silver")
        game.until("sees 2 silver")
        edit(coin, "[2, 0]", "[3, 0")
        game.until("coin.toml")
        edit(coin, "[3, 0", "[3, 0]")
        game.until("sees 3 silver")
        assert "stopped" not in "".join(game.lines)
