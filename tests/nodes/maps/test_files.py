"""Reading what Tiled saves."""

import gzip
import json
import sys
import tracemalloc
import zlib

import numpy as np
import pytest

from nodes import ImageLayer, MapLayer, ObjectLayer, TileLayer, TileMap
from reactor import AssetError
from tests.kit import play, python, save_image
from tests.nodes.maps.kit import (
    RED,
    H,
    block,
    chunks,
    layer,
    level,
    objects,
    packed,
    properties,
    save_sheet,
    tile,
    tileset,
    write_json,
    write_tmx,
)

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

RAW = np.array([1, 2, 0, 3], "<u4").tobytes()
PACKERS = {"": bytes, "gzip": gzip.compress, "zlib": zlib.compress, "zstd": zstd.compress}


def encoded(data, compression="", **size):
    width, height = size.get("width", 2), size.get("height", 2)
    start = f'<layer name="Ground" width="{width}" height="{height}">'
    return f'{start}<data encoding="base64" compression="{compression}">\n  {packed(data)}\n</data></layer>'


def refusal(path, **options):
    with pytest.raises(AssetError) as caught:
        TileMap.load(path, **options)
    assert path.name in str(caught.value)
    return str(caught.value)


def test_every_encoding_and_compression_gives_the_same_cells(tmp_path):
    as_xml = '<layer name="Ground"><data><tile gid="1"/><tile gid="2"/><tile/><tile gid="3"/></data></layer>'
    for text in (layer(["12", ".3"]), as_xml, *(encoded(pack(RAW), name) for name, pack in PACKERS.items())):
        assert TileMap.load(write_tmx(tmp_path, tileset(), text)).layer("Ground").cells.tolist() == [[1, 2], [0, 3]]
    forms = [{"encoding": "base64", "compression": name, "data": packed(pack(RAW))} for name, pack in PACKERS.items()]
    for form in ({"data": [1, 2, 0, 3]}, *forms):
        path = write_json(tmp_path, {"type": "tilelayer", "name": "Ground", "width": 2, "height": 2, **form})
        assert TileMap.load(path).layer("Ground").cells.tolist() == [[1, 2], [0, 3]]


def test_all_four_flags_are_taken_off_a_gid(tmp_path):
    ground = level(tmp_path, [[0x10000024, 0xF0000001, H]]).layer("Ground")
    assert ground.cells.tolist() == [[36, 1, 0]]
    assert (ground[0, 0].gid, ground[0, 0].id, ground[1, 0].flags, ground[2, 0]) == (36, 35, 0xF0000000, None)


def test_a_chunk_at_negative_cells_keeps_its_place(tmp_path):
    rows = [[0] * 16] * 15 + [[0] * 15 + [1]]
    world = TileMap.load(write_tmx(tmp_path, tileset(), chunks((-16, -16, rows)), infinite=1))
    assert world.layer("Ground").cells_with(1) == [(-1, -1)]
    assert tuple(world.corners_of((-1, -1))[0]) == (-16, -16)
    assert (world.first_cell, world.columns, world.layer("Ground").cells[15, 15]) == ((-16, -16), 16, 1)


def test_chunks_far_apart_cost_only_what_they_hold(tmp_path):
    far = chunks((-(10**8), 0, ["1"]), (10**8, 10**8, ["2"]))
    empty = '<layer name="Empty" width="9" height="9"><data encoding="csv"/></layer>'
    world = TileMap.load(write_tmx(tmp_path, tileset(), far, empty, infinite=1))
    assert world.layer("Ground")[10**8, 10**8].gid == 2
    with pytest.raises(ValueError, match="more than the limit"):
        _ = world.layer("Empty").cells


def test_a_collection_may_have_ids_above_its_count_but_its_gaps_are_refused(tmp_path):
    for id in (0, 1, 7):
        save_image(tmp_path / f"{id}.png", block(RED, 10 + id))
    tiles = (f'<tile id="{id}"><image source="{id}.png"/></tile>' for id in (0, 1, 7))
    collection = tileset(*tiles, image=None, tilecount=3, name="props")
    assert TileMap.load(write_tmx(tmp_path, collection, layer(["8"]))).layer("Ground")[0, 0].size == (17, 16)
    message = refusal(write_tmx(tmp_path, collection, layer(["18", "14"])))
    assert 'layer "Ground": cell (1, 1): the tileset "props" has no tile 3, which is gid 4' in message


@pytest.mark.parametrize("ending", ["tsx", "tsj"])
def test_paths_start_from_the_file_that_holds_them(tmp_path, monkeypatch, ending):
    for folder in ("maps", "sets", "elsewhere"):
        (tmp_path / folder).mkdir()
    save_sheet(tmp_path / "sets")
    sound = '<tile id="0"><properties><property name="sound" type="file" value="sfx/hit.wav"/></properties></tile>'
    (tmp_path / "sets/t.tsx").write_text(tileset(sound))
    tiles = [{"id": 0, "properties": [{"name": "sound", "type": "file", "value": "sfx\\hit.wav"}]}]
    fields = {"tilewidth": 16, "tileheight": 16, "image": "sheet.png", "tiles": tiles}
    (tmp_path / "sets/t.tsj").write_text(json.dumps(fields))
    write_tmx(tmp_path / "maps", f'<tileset firstgid="1" source="../sets/t.{ending}"/>', layer(["1"]), name="a.tmx")
    monkeypatch.chdir(tmp_path / "elsewhere")

    async def load(scene):
        return TileMap.load("maps/a.tmx").tile(1).properties["sound"]

    assert play(load, folder=tmp_path) == tmp_path / "sets/sfx/hit.wav"


def test_before_a_game_runs_a_path_starts_from_the_calling_file(tmp_path):
    (tmp_path / "assets").mkdir()
    write_tmx(tmp_path / "assets", tileset(), layer(["12"]), width=2, height=1)
    (tmp_path / "game.py").write_text("from nodes import TileMap\nprint(TileMap.load('level.tmx').columns)")
    assert python(tmp_path / "game.py").stdout == "2\n"


def test_a_template_lends_its_tile_and_the_values_that_are_not_overridden(tmp_path):
    (tmp_path / "kinds").mkdir()
    (tmp_path / "t.tsx").write_text(tileset(tile(2, kind="Orc", hp=1, armour=3)))
    orc = f'<object name="orc" gid="{3 | H}" width="16" height="16">{properties(hp=10, speed=2)}</object>'
    (tmp_path / "kinds/orc.tx").write_text(f'<template><tileset firstgid="1" source="../t.tsx"/>{orc}</template>')
    one = f'<object id="1" template="kinds/orc.tx" x="5" y="6" width="32">{properties(hp=5)}</object>'
    made = TileMap.load(write_tmx(tmp_path, tileset(), '<tileset firstgid="101" source="t.tsx"/>', objects(one)))
    orc = made.object("orc")
    assert (orc.tile.gid, orc.tile.flags, orc.class_name) == (103, H, "Orc")
    assert orc.properties == {"hp": 5, "speed": 2, "armour": 3}
    assert orc.bounds == (5, -10, 32, 16)
    assert TileMap.load(write_tmx(tmp_path, tileset(), objects(one))).object(1).tile.gid == 39


def test_an_object_can_replace_the_shape_of_its_template(tmp_path):
    (tmp_path / "t.tj").write_text(json.dumps({"type": "template", "object": {"ellipse": True, "class": "Pond"}}))
    line = {"id": 2, "template": "t.tj", "type": "River", "polyline": [{"x": 0, "y": 0}, {"x": 4, "y": 0}]}
    made = TileMap.load(write_json(tmp_path, {"type": "objectgroup", "objects": [{"template": "t.tj"}, line]}))
    assert [(each.kind, each.class_name) for each in made.objects] == [("ellipse", "Pond"), ("polyline", "River")]


TYPED = """<properties>
<property name="text">two
lines</property><property name="count" type="int" value="-3"/><property name="share" type="float" value="0.5"/>
<property name="on" type="bool" value="true"/><property name="ink" type="color" value="#80ff0000"/>
<property name="unset" type="color" value=""/><property name="song" type="file" value="a/b.ogg"/>
<property name="door" type="object" value="7"/><property name="nobody" type="object" value="0"/>
<property name="way" propertytype="Way" value="North"/>
<property name="loot" type="list"><item type="int" value="1"/><item value="key"/></property>
<property name="stats" type="class" propertytype="Stats"><properties><property name="hp" type="int" value="9"/>
</properties></property></properties>"""
TYPED_JSON = [
    {"name": name, "type": kind, "value": value}
    for name, kind, value in [
        ("text", "string", "two\nlines"),
        ("count", "int", -3),
        ("share", "float", 0.5),
        ("on", "bool", True),
        ("ink", "color", "#80ff0000"),
        ("unset", "color", ""),
        ("song", "file", "a/b.ogg"),
        ("door", "object", 7),
        ("nobody", "object", 0),
        ("way", "string", "North"),
        ("loot", "list", [{"type": "int", "value": 1}, {"type": "string", "value": "key"}]),
        ("stats", "class", {"hp": 9}),
    ]
]


def test_properties_have_their_types_in_both_formats(tmp_path):
    in_json = write_json(tmp_path, {"type": "objectgroup", "objects": [{"id": 7}]}, properties=TYPED_JSON)
    for made in map(TileMap.load, (write_tmx(tmp_path, TYPED, objects('<object id="7"/>')), in_json)):
        assert made.properties == {
            "text": "two\nlines",
            "count": -3,
            "share": 0.5,
            "on": True,
            "ink": (1, 0, 0, 128 / 255),
            "unset": None,
            "song": tmp_path / "a/b.ogg",
            "door": made.object(7),
            "nobody": None,
            "way": "North",
            "loot": [1, "key"],
            "stats": {"hp": 9},
        }


def test_a_project_gives_classes_their_defaults_and_their_members_types(tmp_path):
    stats = [{"name": "hp", "type": "int", "value": 1}, {"name": "skin", "type": "color", "value": "#ff00ff00"}]
    orc = [{"name": "stats", "type": "class", "propertyType": "Stats", "value": {"hp": 4}}]
    orc += [{"name": "cry", "type": "file", "value": "cry.wav"}]
    kinds = [{"name": "Stats", "members": stats}, {"name": "Orc", "members": orc}, {"name": "Way", "type": "enum"}]
    (tmp_path / "game.tiled-project").write_text(json.dumps({"folders": ["."], "propertyTypes": kinds}))
    (tmp_path / "maps").mkdir()
    blue = {"name": "stats", "type": "class", "propertytype": "Stats", "value": {"skin": "#0000ff"}}
    things = {"type": "objectgroup", "objects": [{"type": "Orc"}, {"type": "Orc", "properties": [blue]}]}
    plain, painted = TileMap.load(write_json(tmp_path / "maps", things)).objects
    assert plain.properties == {"stats": {"hp": 4, "skin": (0, 1, 0, 1)}, "cry": tmp_path / "cry.wav"}
    assert painted.properties["stats"] == {"hp": 4, "skin": (0, 0, 1, 1)}


def test_the_json_of_tiled_1_1_still_opens(tmp_path):
    old = {"firstgid": 1, "tilewidth": 16, "tileheight": 16, "image": "sheet.png", "tiles": {"1": {"type": "Ice"}}}
    old |= {"tileproperties": {"1": {"ink": "#ff0000"}}, "tilepropertytypes": {"1": {"ink": "color"}}}
    made = TileMap.load(write_json(tmp_path, tilesets=[old], properties={"level": 2}))
    assert (made.properties, made.tile("Ice").gid, made.tile(2).properties) == ({"level": 2}, 2, {"ink": (1, 0, 0, 1)})


def test_fields_that_other_programs_leave_null_or_empty_have_their_defaults(tmp_path):
    ground = {"type": "tilelayer", "name": "Ground", "data": [1, 2, 0, 3], "class": None, "opacity": None}
    made = TileMap.load(write_json(tmp_path, ground, renderorder="", hexsidelength=-1, properties=None))
    assert (made.layer("Ground").opacity, made.layer("Ground").cells.tolist()) == (1, [[1, 2], [0, 3]])


def test_layers_keep_their_kinds_their_groups_and_their_looks(tmp_path):
    inner = layer(["1"], name="Inner", offsetx=3, visible=0, class_="Roof")
    group = f'<group name="Upper" offsetx="10" opacity="0.5" tintcolor="#80ff0000">{inner}{objects()}</group>'
    made = TileMap.load(write_tmx(tmp_path, tileset(), '<imagelayer name="Sky"/>', group, backgroundcolor="#00ff00"))
    assert list(map(type, made.layers)) == [ImageLayer, MapLayer, TileLayer, ObjectLayer]
    upper, inner = made.layer("Upper"), made.find("Upper/Inner")
    assert (inner.world_position.x, inner.visible, inner.class_name) == (13, False, "Roof")
    assert (upper.opacity, upper.tint, made.background) == (pytest.approx(64 / 255), (1, 0, 0), (0, 1, 0, 1))
    with pytest.raises(LookupError, match='did you mean "Inner"'):
        made.layer("inner")
    with pytest.raises(TypeError, match="ImageLayer, not TileLayer"):
        made.layer("Sky", TileLayer)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_and_windows_line_ends_change_nothing(tmp_path, encoding):
    in_json = write_json(tmp_path, {"type": "tilelayer", "name": "Ground", "data": [1, 2, 0, 3]})
    for path in (write_tmx(tmp_path, tileset(), layer(["12", ".3"])), in_json):
        text = path.read_text().replace("<map", '<!DOCTYPE map SYSTEM "map.dtd">\n<map')
        path.write_text(text, encoding, newline="\r\n")
        assert TileMap.load(path).layer("Ground").cells.tolist() == [[1, 2], [0, 3]]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (layer([[1, 2], [99, 3]]), 'layer "Ground": cell (0, 1): the tileset "sheet" has no tile 98'),
        (layer([[1, 2], [3, "x"]]), "layer \"Ground\": cell (1, 1): 'x' is not the number of a tile"),
        (layer([[1, -2], [3, 4]]), "cell (1, 0): '-2' is not the number"),
        (layer([[1, 2**32], [3, 4]]), "cell (1, 0): 4294967296 is not the number"),
        (layer([[1, 2], [3]]), 'layer "Ground": cell (1, 1): the data ends here'),
        (layer([[1, 2], [3, 4, 5]]), "longer than its 2 by 2 cells"),
        (chunks((-4, 8, [[1, 77]])), "cell (-3, 8)"),
        (encoded(RAW[:9]), "cell (0, 1): the data ends here"),
        (encoded(RAW, "zlib"), "its zlib data is damaged"),
        (encoded(RAW, "zstd"), "its zstd data is damaged"),
        (encoded(zlib.compress(RAW)[:-2], "zlib"), "its zlib data is cut short"),
        (encoded(RAW, "lzma"), "'lzma' - at `compression`"),
        (encoded(RAW).replace("AQ", "A!"), "its base64 data is damaged"),
        (layer(["1"], opacity="nan"), "`opacity`"),
        (layer(["1"], tintcolor="red"), "'red' is not a colour"),
        (
            '<group name="All">' + objects('<object id="4" gid="99"/>') + "</group>",
            'layer "All": layer "Things": object 4',
        ),
        (objects('<object id="4" template="orc.tx"/>'), 'object 4: template "orc.tx": no file'),
        ('<tileset firstgid="50" source="level.tmx"/>', "it is a map, not a tileset"),
        (tileset(image="Sheet.jpg", firstgid=50) + layer([[50]]), 'did you mean "sheet.png"'),
        (properties(hp="many").replace("string", "int"), 'property "hp": expected `int`'),
        ("<layer>", "its XML is damaged (mismatched tag: line 2"),
        ("<group>" * 500 + "</group>" * 500, "nested 100 deep"),
    ],
)
def test_a_bad_map_is_refused_with_its_place(tmp_path, parts, expected):
    assert expected in refusal(write_tmx(tmp_path, tileset(), parts))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "it is empty"),
        ("return {}", "neither XML nor JSON"),
        ('{"width": 2', "its JSON is damaged"),
        ('{"width": 2}', "it has no `tilewidth`"),
        ('{"a": ' + "[" * 200_000, "nested too deeply"),
        ('{"tilewidth": 1, "tileheight": 1, "orientation": "round"}', "'round' - at `orientation`"),
        ('{"tilewidth": 1, "tileheight": 1, "layers": [{"type": "tilelayer", "data": [0.5]}]}', "cell (0, 0): 0.5"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_is_no_map_is_refused(tmp_path, text, expected):
    (tmp_path / "level.json").write_text(text)
    assert expected in refusal(tmp_path / "level.json")


def peak_while_refusing(path):
    tracemalloc.start()
    try:
        return refusal(path), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("compression", ["gzip", "zlib", "zstd"])
def test_compressed_data_cannot_fill_memory(tmp_path, compression):
    bomb = PACKERS[compression](bytes(20_000_000))
    TileMap.load(write_tmx(tmp_path, tileset(), encoded(PACKERS[compression](RAW), compression)))
    for side, expected in ((2, "longer than its 2 by 2 cells"), (100_000, "more than the limit")):
        path = write_tmx(tmp_path, tileset(), encoded(bomb, compression, width=side, height=side))
        message, peak = peak_while_refusing(path)
        assert expected in message and peak < 1_000_000


@pytest.mark.parametrize("declaration", ['<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">', '<!ENTITY b SYSTEM "sheet.png">'])
def test_xml_entities_are_refused(tmp_path, declaration):
    path = write_tmx(tmp_path, '<properties><property name="p">&b;</property></properties>')
    path.write_text(path.read_text().replace("<map", f"<!DOCTYPE map [{declaration}]><map"))
    assert "declares XML entities" in refusal(path)


def test_a_class_that_holds_itself_is_refused(tmp_path):
    members = [{"name": name, "type": "class", "propertyType": "Loop", "value": {}} for name in "ab"]
    (tmp_path / "game.tiled-project").write_text(json.dumps({"propertyTypes": [{"name": "Loop", "members": members}]}))
    assert "nested 32 deep" in refusal(write_tmx(tmp_path, class_="Loop"))


@pytest.mark.parametrize(
    ("part", "message"),
    [
        (layer(["12", "12"], opacity="0,5"), "layer \"Ground\": expected `float`, got '0,5' - at `opacity`"),
        (
            '<properties><property name="hp" type="int" value="many"/></properties>',
            "\"hp\": expected `int`, got 'many'",
        ),
    ],
)
def test_a_value_that_is_not_a_number_is_quoted(tmp_path, part, message):
    with pytest.raises(AssetError, match=message):
        TileMap.load(write_tmx(tmp_path, tileset(), part))


def test_a_tileset_that_has_gone_is_a_fault_only_where_a_tile_of_it_is_used(tmp_path):
    sets = tileset() + '<tileset firstgid="100" source="../Downloads/gone.tsx"/>'
    made = TileMap.load(write_tmx(tmp_path, sets, layer(["12", ".3"])))
    assert made.layer("Ground").cells.tolist() == [[1, 2], [0, 3]]
    with pytest.raises(AssetError, match=r'cell \(1, 0\): tileset "../Downloads/gone.tsx": no file'):
        TileMap.load(write_tmx(tmp_path, sets, layer([[1, 105], [0, 0]])))


def test_numbers_and_colours_are_read_as_other_programs_write_them(tmp_path):
    signed = (H | 2) - 2**32
    ground = {"type": "tilelayer", "name": "Ground", "data": [1.0, signed, 0, 3], "tintcolor": "#f00"}
    things = {"type": "objectgroup", "objects": [{"id": 1, "gid": signed}, {"id": 2, "gid": H}]}
    made = TileMap.load(
        write_json(tmp_path, ground, things, properties=[{"name": "n", "type": "float", "value": None}])
    )
    flipped = made.tile(2).flipped(horizontally=True)
    assert made.layer("Ground")[0, 0].gid == 1 and made.layer("Ground")[1, 0] == made.object(1).tile == flipped
    assert (made.object(2).kind, made.layer("Ground").tint, made.properties) == ("rectangle", (1, 0, 0), {"n": 0})


def test_properties_that_an_old_editor_put_on_a_tiles_shapes_are_the_tiles(tmp_path):
    made = level(tmp_path, ["1"], tile(0, properties(hp=1, speed=2), hp=3))
    assert made.tile(1).properties == {"hp": 3, "speed": 2}


def test_an_animation_with_a_tile_that_has_gone_is_named(tmp_path):
    with pytest.raises(AssetError, match='tile 0 of the tileset "sheet" is animated with tile 500'):
        level(tmp_path, ["1"], '<tile id="0"><animation><frame tileid="500" duration="9"/></animation></tile>')


def test_a_small_file_that_stands_for_millions_of_colliders_is_refused_before_any_is_made(tmp_path):
    cells = packed(zlib.compress(np.ones((128, 128), "<u4").tobytes()))
    data = f'<layer name="a"><data encoding="base64" compression="zlib">{cells}</data></layer>'
    specks = "".join(f'<object x="{1 + k / 8}" y="1" width="1" height="1"/>' for k in range(62))
    path = write_tmx(tmp_path, tileset(tile(0, specks)), data, width=128, height=128)
    with pytest.raises(AssetError, match="more than the limit of 1,000,000 colliders"):
        TileMap.load(path)
    assert TileMap.load(path, solid=False).columns == 128


@pytest.mark.parametrize(
    ("holder", "copies", "limit"),
    [
        ("objects", 2_100, "objects are past the limit of 2,000,000 points"),
        ("tile", 2_100, "tiles' shapes are past the limit of 2,000,000 points"),
        ("objects", 300, "solid objects are past the limit of 100,000 convex parts"),
        ("tile", 101, "tile 0 .* past the limit of 100,000 corners"),
    ],
)
def test_each_copy_of_a_template_counts_towards_the_limits(tmp_path, holder, copies, limit):
    teeth = " ".join(f"{k},{10 + 5 * (k % 2)}" for k in range(997))
    (tmp_path / "saw.tx").write_text(f'<template><object><polygon points="{teeth} 996,0 0,0"/></object></template>')
    saws = "".join(f'<object template="saw.tx" x="{k}"/>' for k in range(copies))
    parts = [objects(saws, properties(solid=True))] if holder == "objects" else [tileset(tile(0, saws)), layer(["1"])]
    with pytest.raises(AssetError, match=limit):
        TileMap.load(write_tmx(tmp_path, *parts))


def test_a_tileset_that_is_listed_again_and_again_is_refused(tmp_path):
    (tmp_path / "a.tsx").write_text(tileset())
    with pytest.raises(AssetError, match="limit of 16 times"):
        TileMap.load(write_tmx(tmp_path, *(f'<tileset firstgid="{1 + 36 * k}" source="a.tsx"/>' for k in range(17))))


def test_the_arrays_of_a_vast_empty_map_are_refused_by_their_size(tmp_path):
    made = TileMap.load(write_tmx(tmp_path, width=10**6, height=10**6))
    for attempt in (made.solid_cells, made.nav_grid, lambda: made.array("cost")):
        with pytest.raises(ValueError, match=r"limit|at most"):
            attempt()
