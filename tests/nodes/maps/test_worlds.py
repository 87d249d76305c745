import json

import pytest

from nodes import TileWorld
from reactor import AssetError
from reactor.cli.packing.contents import GameFiles

MAP = '<map width="20" height="10" tilewidth="16" tileheight="16"/>'
GRID = {"regexp": r"^r_(-?\d+)_(-?\d+)\.tm[xj]$", "multiplierX": 320, "multiplierY": 160}


def world_of(folder, names, content, encoding="utf-8"):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_text(MAP, "utf-8")
    (folder / "a.world").write_text(content if isinstance(content, str) else json.dumps(content), encoding)
    return TileWorld.load(folder / "a.world")


@pytest.fixture
def castle(tmp_path):
    maps = [
        {"fileName": "hall.tmx", "x": 0, "y": 0},
        {"fileName": "out\\yard.tmx", "x": 320, "y": -40, "width": 100, "height": 100},
        {"fileName": "pit.tmx", "x": -320, "y": 160},
    ]
    return world_of(tmp_path, ["hall.tmx", "out/yard.tmx", "pit.tmx"], {"type": "world", "maps": maps}, "utf-8-sig")


def test_listed_maps_have_their_places_and_load(castle):
    assert {each.name: each.bounds for each in castle} == {
        "hall.tmx": (0, 0, 320, 160),
        "out/yard.tmx": (320, -40, 100, 100),
        "pit.tmx": (-320, 160, 320, 160),
    }
    assert castle["pit.tmx"].load().columns == 20
    with pytest.raises(LookupError, match=r'did you mean "hall\.tmx"'):
        castle["hal.tmx"]


def test_points_and_neighbours(castle):
    hall, yard, pit = castle
    assert [castle.map_at(point) for point in [(0, 0), (320, 0), (320, 60), (-1, 160)]] == [hall, yard, None, pit]
    assert (hall.neighbours, yard.neighbours, pit.neighbours) == ([yard], [hall], [])
    assert hall.cross((319, 10)) is None and hall.cross((330, 100)) is None
    assert hall.cross((321, 10)) == (yard, (1, 50)) and yard.cross((-1, 50)) == (hall, (319, 10))


def test_patterns_place_the_maps_of_the_folder(tmp_path):
    padded = {"regexp": r"ow-p0*(?<x>\d+)-n0*(\d+)-o0000", "multiplierX": 64, "multiplierY": -64, "offsetX": 5}
    names = ["r_0_0.tmx", "r_-1_2.tmx", "r_9_9.tmx", "ow-p0010-n0002-o0000.tmx", "ow-p1-n1-o0000.png", "b/r_1_1.tmx"]
    listed = [{"fileName": "r_9_9.tmx", "x": 1, "y": 2}]
    world = world_of(tmp_path, names, {"maps": listed, "patterns": [GRID, padded | {"mapWidth": 32}]})
    assert {each.name: each.bounds for each in world} == {
        "r_9_9.tmx": (1, 2, 320, 160),
        "r_-1_2.tmx": (-320, 320, 320, 160),
        "r_0_0.tmx": (0, 0, 320, 160),
        "ow-p0010-n0002-o0000.tmx": (645, -128, 32, 64),
    }


@pytest.mark.parametrize(("file", "listed"), [("caf\xe9.tmx", "cafe\u0301.tmx"), ("cafe\u0301.tmx", "caf\xe9.tmx")])
def test_accents_may_be_composed_either_way(tmp_path, file, listed):
    assert world_of(tmp_path, [file], {"maps": [{"fileName": listed}]})["caf\xe9.tmx"].load().rows == 10


def pattern(regexp):
    return {"patterns": [GRID | {"regexp": regexp}]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"maps": [\n}', "line 2"),
        ({"type": "map"}, "it is a map, not a world"),
        ({"maps": []}, "lists no map"),
        ({"maps": [{"x": 0}]}, r"maps\[0\].*fileName"),
        ({"maps": [{"fileName": "r_0_0.tmx"}, {"fileName": "r_0_0.tmx", "x": "left"}]}, r"maps\[1\].*'left'.*`x`"),
        ({"maps": [{"fileName": "r_0_1.tmx"}]}, r'maps\[0\]: no map.*did you mean "r_0_0\.tmx"'),
        ({"patterns": [GRID | {"multiplierY": 0}]}, r"patterns\[0\].*cannot be 0"),
        (pattern(r"r_(\d+"), r"patterns\[0\].*not a regular expression"),
        (pattern(r"r_(\d+)"), "two groups"),
        (pattern(r"(r)_(\d+)"), "not two whole numbers"),
        (pattern(r"(a+)+(b)"), "repeats a group"),
        (pattern(r"(?x)(a+) +(b)"), "comment"),
        (pattern(r"\x61*(a)(b)"), "character's code"),
        (pattern("a*" * 12 + "(b)(c)"), "too long"),
        (pattern("(?i)" + "A*" * 12 + "(b)(c)"), "too long"),
        (pattern("a?" * 60 + "(b)(c)"), "too long"),
        (pattern("(?:a|a)" * 60 + "(b)(c)"), "too long"),
    ],
)
def test_a_bad_world_names_the_file_and_the_place(tmp_path, content, message):
    with pytest.raises(AssetError, match=rf"a\.world.*{message}"):
        world_of(tmp_path, ["r_0_0.tmx", "a" * 100 + ".tmx"], content)


def test_pack_takes_the_maps_that_a_world_lists_or_matches(tmp_path):
    (game := tmp_path / "game").mkdir()
    (game / "game.py").write_text('WORLD = "../maps/a.world"')
    content = {"maps": [{"fileName": "in/hall.tmx"}], "patterns": [GRID]}
    world_of(tmp_path / "maps", ["r_0_0.tmx", "in/hall.tmx", "draft.tmx"], content)
    files = GameFiles(game, game / "game.py", game, [], []).files
    assert {file.name for file in files} == {"game.py", "a.world", "r_0_0.tmx", "hall.tmx"}
