"""Finding, reading and changing cells, and maps from tables."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nodes import TileMap
from reactor import AssetError
from tests.kit import collect, in_game
from tests.nodes.maps.kit import FULL, H, chunks, layer, level, save_sheet, tile, tileset, write_tmx

SHAPES = [{"orientation": "orthogonal"}, {"orientation": "isometric"}, {"orientation": "oblique", "skewx": 5}] + [
    {"orientation": orientation, "staggeraxis": axis, "staggerindex": index, "hexsidelength": 8}
    for orientation in ("staggered", "hexagonal")
    for axis in "xy"
    for index in ("odd", "even")
]


@pytest.fixture(scope="module")
def every_orientation(tmp_path_factory):
    folder, pose = tmp_path_factory.mktemp("maps"), {"position": (7, -3), "rotation": 0.3, "scale": 1.5}
    return [TileMap.load(write_tmx(folder, tilewidth=32, tileheight=20, **shape), **pose) for shape in SHAPES]


@given(point=st.tuples(st.floats(-300, 300), st.floats(-300, 300)))
def test_a_point_is_within_the_corners_of_its_cell(every_orientation, point):
    for made in every_orientation:
        cell = made.cell_at(point)
        corners = [complex(*corner) for corner in made.corners_of(cell)]
        for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
            assert ((complex(*point) - start) / (end - start)).imag > -1e-9
        assert made.cell_at(made.center_of(cell)) == cell


@pytest.mark.parametrize("cell", [(0, 0), (-3, 2), (4, -1), (1, 1)])
def test_neighbors_are_the_cells_that_share_a_side(every_orientation, cell):
    for made in every_orientation:
        near = [(cell[0] + x, cell[1] + y) for y in range(-2, 3) for x in range(-2, 3)]
        shared = [
            sum(math.dist(a, b) < 1e-6 for a in made.corners_of(cell) for b in made.corners_of(other)) for other in near
        ]
        assert made.neighbors(cell) == [other for other, count in zip(near, shared, strict=True) if count == 2]


@pytest.mark.parametrize(
    ("shape", "center", "bounds"),
    [
        (SHAPES[0], (48, 30), (0, 0, 64, 40)),
        (SHAPES[1], (32, 30), (0, 0, 64, 40)),
        (SHAPES[2], (55.5, 30), (0, 0, 74, 40)),
        (SHAPES[5], (64, 20), (0, 0, 80, 30)),
        (SHAPES[8], (36, 30), (0, 0, 52, 50)),
    ],
)
def test_cells_lie_where_tiled_draws_them(tmp_path, shape, center, bounds):
    made = TileMap.load(write_tmx(tmp_path, tilewidth=32, tileheight=20, **shape))
    assert (tuple(made.center_of((1, 1))), made.bounds) == (center, bounds)


def test_tiles_are_set_by_tile_gid_or_class_and_each_change_is_told(tmp_path):
    made = level(tmp_path, ["1..", "..."], tile(3, kind="Door", locked=True))
    ground = made.layer("Ground")
    changes = collect(ground.changed)
    ground[1, 0] = "Door"
    ground[2, 0] = ground[1, 0].flipped(horizontally=True)
    ground[0, 0] = 1
    ground.paste((0, 1), [[2, 0, 3]])
    ground.fill((0, 0), (1, 2), None)
    assert ground.cells.tolist() == [[0, 4, 4], [0, 0, 3]]
    assert changes == [[(1, 0)], [(2, 0)], [(0, 1), (2, 1)], [(0, 0), (0, 1)]]
    assert (ground[2, 0].flags, ground[2, 0].properties, ground[-1, 9]) == (H, {"locked": True}, None)
    assert ground.cells_with("Door") == ground.cells_with(4) == [(1, 0), (2, 0)]


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda ground: ground.fill((1, 0), (2, 1), 2), IndexError, r'cell \(2, 0\) is outside layer "Ground"'),
        (lambda ground: ground.fill((-1, 0), (2, 1), 2), IndexError, r"cell \(-1, 0\)"),
        (lambda ground: ground.fill((0.5, 0), (1, 1), 2), TypeError, "cell_at"),
        (lambda ground: ground.fill((0, 0), (1, 1), "door"), ValueError, 'did you mean "Door"'),
        (lambda ground: ground.fill((0, 0), (1, 1), -1), ValueError, "no tileset has a tile with the gid -1"),
        (lambda ground: ground.paste((0, 0), [[2, 99]]), ValueError, "has no tile 98"),
        (lambda ground: ground.paste((0, 0), [[2, -1]]), ValueError, "whole numbers from 0"),
        (lambda ground: ground.cells.fill(0), ValueError, "read-only"),
    ],
)
def test_a_bad_change_is_refused_whole(tmp_path, change, error, message):
    ground = level(tmp_path, ["11"], tile(3, kind="Door")).layer("Ground")
    with pytest.raises(error, match=message):
        change(ground)
    assert ground.cells.tolist() == [[1, 1]]


def test_an_infinite_map_grows_to_hold_a_change(tmp_path):
    made = TileMap.load(write_tmx(tmp_path, tileset(), chunks((0, 0, ["1"])), infinite=1))
    made.add_layer("Marks")[-2, 1] = 3
    assert made.first_cell == (-2, 0)
    assert [each.cells.tolist() for each in made.layers] == [[[0, 0, 1], [0, 0, 0]], [[0, 0, 0], [3, 0, 0]]]


def test_properties_and_solidity_come_as_arrays(tmp_path):
    tiles = tileset(tile(0, cost=2, sound="step"), tile(1, cost=0.5), tile(2, FULL))
    made = TileMap.load(write_tmx(tmp_path, tiles, layer(["11", "1."]), layer(["23", ".."], name="Roads")))
    assert made.layer("Ground").array("cost", 1).tolist() == [[2, 2], [2, 1]]
    assert made.array("cost", math.inf).tolist() == [[0.5, 2], [2, math.inf]]
    assert made.array("sound", None).tolist() == [["step", "step"], ["step", None]]
    assert made.solid_cells().tolist() == [[False, True], [False, False]]


@pytest.mark.parametrize("shape", SHAPES[:2] + SHAPES[3:])
def test_a_nav_grid_lies_on_the_map_and_follows_its_tiles(tmp_path, shape):
    tiles = tileset(tile(0, FULL), tile(1, cost=3))
    path = write_tmx(tmp_path, tiles, chunks((-3, 1, ["12.", "..."])), infinite=1, tilewidth=32, **shape)
    made = TileMap.load(path, position=(5, 7), scale=2)
    grid, row = made.nav_grid(), [(-3, 1), (-2, 1), (-1, 1)]
    assert [grid.center_of(cell) for cell in (*row, (-2, 2))] == [made.center_of(cell) for cell in (*row, (-2, 2))]
    assert list(map(grid.cost, row)) == [math.inf, 3, 1]
    made.layer("Ground").paste((-3, 1), [[2, 0, 1, 1]])
    assert list(map(grid.cost, row)) == [3, 1, math.inf]


@in_game
async def test_tiles_are_in_the_digest(scene, tmp_path):
    ground = scene.add(level(tmp_path, ["12"])).layer("Ground")
    before = scene.game.digest()
    ground[0, 0] = 2
    assert scene.game.digest() != before
    ground[0, 0] = 1
    assert scene.game.digest() == before


def test_a_map_is_made_from_ids_or_letters(tmp_path):
    save_sheet(tmp_path)
    (tmp_path / "set.tsx").write_text(tileset(tile(1, FULL)), "utf-8")
    sheet = {"tileset": tmp_path / "sheet.png", "tile_size": 16}
    for made in (
        TileMap.from_array([[0, 1], [-1, 2]], **sheet),
        TileMap.from_array(np.array([[1, 2], [0, 3]], np.uint8), first_id=1, **sheet),
        TileMap.from_array(["0#", " 2"], legend={"#": 1}, **sheet),
        TileMap.from_array("\n0#\n.2\n", tmp_path / "set.tsx", legend={"#": 1, ".": None}),
    ):
        assert (made.layer("Tiles").cells.tolist(), made.bounds) == ([[1, 2], [0, 3]], (0, 0, 32, 32))
    assert made.solid_cells().tolist() == [[False, True], [False, False]]
    with pytest.raises(TypeError, match="give a tile_size"):
        TileMap.from_array([[0]], tmp_path / "sheet.png")


def from_csv(folder, text):
    save_sheet(folder)
    (folder / "level.csv").write_bytes(text.encode())
    return TileMap.from_csv(folder / "level.csv", folder / "sheet.png", tile_size=16).layer("Tiles")


@pytest.mark.parametrize(
    "text",
    ["0,1\n-1,2", "\ufeff0;1\r\n;2\r\n\r\n", '"0"\t"1"\n\n-1\t2.0\n', "0, 1,\n-1, 2,\n,,\n", " 0  1\n-1  2\n"],
)
def test_csv_is_read_as_people_save_it(tmp_path, text):
    assert from_csv(tmp_path, text).cells.tolist() == [[1, 2], [0, 3]]


def test_csv_keeps_the_flips_that_tiled_exports(tmp_path):
    flipped = from_csv(tmp_path, str(2 - 2**31))[0, 0]
    assert (flipped.id, flipped.flags) == (2, H)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0,1\n2,grass", r"cell \(1, 1\): 'grass' is neither"),
        ("0,1\n2", r"cell \(1, 1\): this row has 1 cells"),
        ("0,-2", r"cell \(1, 0\): -2 is not the id"),
        ("0,1\n99,1", r"cell \(0, 1\): the tileset"),
        ("\n", "it is empty"),
    ],
)
def test_a_bad_csv_is_refused_with_its_place(tmp_path, text, expected):
    with pytest.raises(AssetError, match=rf'level.csv": layer "Tiles": {expected}'):
        from_csv(tmp_path, text)


def test_a_csv_file_that_numpy_has_saved_is_read(tmp_path):
    save_sheet(tmp_path)
    np.savetxt(tmp_path / "level.csv", [[0, 12], [-1, 3]])
    made = TileMap.from_csv(tmp_path / "level.csv", tmp_path / "sheet.png", tile_size=16)
    assert made.layer("Tiles").cells.tolist() == [[1, 13], [0, 4]]
