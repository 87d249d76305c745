"""Files that other files name are found alike on every system."""

import json
from pathlib import Path

import pytest

from nodes import Sprite, TileMap, load_scene
from reactor import AssetError
from tests.kit import play, save_image
from tests.nodes.animation.exporter import File, export
from tests.nodes.maps.kit import layer, objects, save_sheet, tileset, write_tmx
from tests.nodes.scene_files.kit import write


@pytest.fixture(params=["case counts", "case is ignored"])
def folder(request, tmp_path, monkeypatch):
    """All its files' names are in lower case."""
    if request.param == "case is ignored":
        is_file = Path.is_file
        monkeypatch.setattr(Path, "is_file", lambda path: is_file(path) or is_file(Path(str(path).lower())))
    (tmp_path / "art").mkdir()
    (tmp_path / "maps").mkdir()
    save_sheet(tmp_path / "art")
    (tmp_path / "art" / "set.tsx").write_text(tileset())
    (tmp_path / "art" / "thing.tx").write_text("<template><object/></template>")
    return tmp_path


@pytest.mark.parametrize(
    ("part", "hint"),
    [
        (tileset(image="../art/Sheet.png"), "sheet.png"),
        (tileset(image="../Art/sheet.png"), ".*art.sheet.png"),
        ('<tileset firstgid="1" source="../ART/set.tsx"/>', ".*art.set.tsx"),
        (tileset() + objects('<object template="../art/Thing.tx"/>'), "thing.tx"),
    ],
    ids=["image", "its folder", "tileset", "template"],
)
def test_a_file_that_a_map_names_in_another_case_is_refused_with_its_spelling(folder, part, hint):
    with pytest.raises(AssetError, match=f'did you mean "{hint}"'):
        TileMap.load(write_tmx(folder / "maps", part, layer(["11", "11"])))


def test_a_map_in_the_working_folder_is_named_in_its_own_case(folder, monkeypatch):
    write_tmx(folder)
    monkeypatch.chdir(folder)
    with pytest.raises(AssetError, match=r'no map "Level\.tmx"'):
        TileMap.load("Level.tmx")
    assert TileMap.load("level.tmx").columns == 2


def test_a_file_property_in_another_case_is_refused_when_it_is_loaded(folder):
    path = write_tmx(folder, '<properties><property name="face" type="file" value="Art/sheet.png"/></properties>')

    async def body(scene):
        Sprite(TileMap.load(path).properties["face"])

    with pytest.raises(AssetError, match=r'did you mean ".*art.sheet\.png"'):
        play(body, folder=folder)


def test_a_sheets_image_in_a_folder_of_another_case_is_refused(folder):
    (folder / "a.json").write_text(export([File("a", 1)])[0].replace("sheet.png", "Art/sheet.png"))

    async def body(scene):
        Sprite("a.json")

    with pytest.raises(AssetError, match=r'did you mean "art/sheet\.png"'):
        play(body, folder=folder)


def test_an_instance_is_the_same_file_on_every_system(folder):
    write(folder / "maps", '[root]\ntype = "Node"\nx = 1', "coin.toml")
    write(folder / "art", '[root]\ntype = "Node"\nx = 2', "gem.toml")
    write(folder, '[root]\ntype = "Node"\nx = 3', "Coin.toml")
    write(
        folder / "maps",
        "[root]\ntype = 'Node'\n[node.A]\ninstance = 'Coin.toml'\n[node.B]\ninstance = '..\\art\\gem.toml'",
    )

    async def body(scene):
        return [child.x for child in load_scene("maps/scene.toml").children]

    assert play(body, folder=folder) == [3, 2]


def test_the_files_that_macos_leaves_beside_others_are_ignored(tmp_path):
    kinds = [{"name": "Cave", "type": "class", "members": [{"name": "depth", "type": "int", "value": 7}]}]
    (tmp_path / "x.tiled-project").write_text(json.dumps({"propertyTypes": kinds}))
    (tmp_path / "._x.tiled-project").write_bytes(b"\0\5\26\7\0\2\0\0Mac OS X")
    assert TileMap.load(write_tmx(tmp_path, class_="Cave")).properties == {"depth": 7}
    save_image(tmp_path / "._lantern.png", [[(0, 0, 0, 0)]])

    async def body(scene):
        Sprite("lantern.png")

    with pytest.raises(AssetError) as caught:
        play(body, folder=tmp_path)
    assert "._lantern" not in str(caught.value)
