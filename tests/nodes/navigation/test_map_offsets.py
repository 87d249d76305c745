"""Grids and arrays go by where a map's colliders are."""

import itertools

import numpy as np
import pytest

from nodes import TileMap
from physics import Polygon
from tests.kit import in_game, play
from tests.nodes.maps.kit import FULL, layer, objects, properties, tile, tileset, write_tmx

ROWS = ["......", ".1..2.", "...1..", ".21...", "......"]
SHAPES = [
    {"orientation": "orthogonal"},
    {"orientation": "isometric"},
    {"orientation": "staggered", "staggeraxis": "y", "staggerindex": "odd"},
    {"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "even", "hexsidelength": 8},
]


def load(folder, *parts, tiles=None, **values):
    tiles = tiles or tileset(tile(0, solid=True), tile(1, cost=3))
    path = write_tmx(folder, tiles, layer(["......"] * 5, name="Floor"), *parts, width=6, height=5, **values)
    return TileMap.load(path, position=(70, -30), scale=2)


def touched(scene, made):
    """The cells in which the physics finds a collider, within 0.9 of the way from the middle to the sides."""
    found = np.zeros((5, 6), bool)
    for row, column in np.ndindex(found.shape):
        center = made.center_of((column, row))
        shape = Polygon([tuple((corner - center) * 0.9) for corner in made.corners_of((column, row))])
        found[row, column] = bool(scene.world.overlap(shape, tuple(center)))
    return found


def walls(grid):
    return [(column, row) for row, column in np.argwhere(grid.walls).tolist()]


@pytest.mark.parametrize("offset", [(16, 0), (8, 0), (-32, 16), (5, -21)])
@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape["orientation"])
def test_walls_and_costs_lie_where_a_layer_in_a_group_is_offset_to(tmp_path, shape, offset):
    async def body(scene):
        inner = layer(ROWS, name="Walls", offsetx=offset[0] - 3, offsety=offset[1] + 40)
        made = scene.add(load(tmp_path, f'<group offsetx="3" offsety="-40">{inner}</group>', **shape))
        grid, shifted = made.nav_grid(), made.layer("Walls")
        for cell, gid in [((0, 0), 0), ((1, 1), 2), ((4, 3), 1), ((3, 2), 0)]:
            shifted[cell] = gid
            expected = touched(scene, made)
            assert (grid.walls == expected).all() and (made.solid_cells() == expected).all()
            for column, row in itertools.product(range(6), range(5)):
                under = shifted[shifted.cell_at(made.center_of((column, row)))]
                cost = 3 if under is not None and under.id == 1 else 1
                assert made.array("cost", 1)[row, column] == cost
                assert expected[row, column] or grid.cost((column, row)) == cost

    play(body)


@in_game
async def test_a_layer_may_be_turned_or_scaled_within_its_map(scene, tmp_path):
    made = scene.add(load(tmp_path, layer(ROWS, name="Walls")))
    made.layer("Walls").scale = 2
    assert walls(made.nav_grid()) == [(2, 2), (3, 2), (2, 3), (3, 3)]
    made.layer("Walls").scale, made.layer("Walls").rotation, made.layer("Walls").x = 1, np.pi / 2, 80
    grid = made.nav_grid()
    assert walls(grid) == [(3, 1), (1, 2), (2, 3)] and grid.cost((1, 1)) == 3


@in_game
async def test_a_layer_that_is_moved_out_of_its_map_counts_where_it_lies(scene, tmp_path):
    made = scene.add(load(tmp_path, layer(ROWS, name="Walls")))
    made.layer("Walls").reparent(scene)
    assert (made.nav_grid().walls == touched(scene, made)).all() and made.solid_cells().sum() == 3


def test_a_grid_has_the_offset_that_all_tile_layers_share(tmp_path):
    tiles = tileset(tile(0, FULL))
    made = TileMap.load(write_tmx(tmp_path, tiles, layer(["1.", ".."], offsetx=40, offsety=-5)), scale=2)
    grid = made.nav_grid()
    assert walls(grid) == [(0, 0)] and grid.center_of((0, 0)) == (96, 6)


@pytest.mark.parametrize(
    ("tiles", "expected"),
    [
        (tileset('<tileoffset x="16" y="-8"/>', tile(0, FULL)), [(2, 1), (2, 2)]),
        (
            tileset(tile(0, '<object width="32" height="32"/>'), tilewidth=32, tileheight=32),
            [(1, 1), (2, 1), (1, 2), (2, 2)],
        ),
        (tileset(tile(0, '<object x="2" y="20" width="9" height="9"/>'), tilewidth=32, tileheight=32), [(1, 2)]),
        (tileset(tile(0, '<object><polyline points="0,0 16,0"/></object>')), [(1, 2)]),
    ],
    ids=["tile offset", "large tile", "trunk of a tree", "line on its side"],
)
def test_a_tile_is_a_wall_wherever_its_shapes_reach(tmp_path, tiles, expected):
    made = load(tmp_path, layer(["......", "......", ".1....", "......", "......"]), tiles=tiles)
    grid = made.nav_grid()
    assert walls(grid) == expected and made.layer("Ground").solid_cells().sum() == len(expected)
    made.layer("Ground")[1, 2] = None
    assert walls(grid) == []


@in_game
async def test_solid_objects_are_walls_until_they_are_disabled_or_destroyed(scene, tmp_path):
    door = f'<object name="Door" x="0" y="16" width="32" height="16">{properties(solid=True)}</object>'
    post = f'<object name="Post" x="20" y="20" width="4" height="4">{properties(solid=True)}</object>'
    zone = f'<object x="0" y="48" width="32" height="16">{properties(solid=True, trigger=True)}</object>'
    made = scene.add(load(tmp_path, objects(door, post, zone, offsetx=32)))
    grid, door = made.nav_grid(), made.object("Door")
    assert walls(grid) == grid.cells_in(door.world_bounds) == [(2, 1), (3, 1)]
    assert door.world_center == (70 + 2 * 48, -30 + 2 * 24)
    made.layer("Things").enabled = False
    assert walls(grid) == []
    made.layer("Things").enabled = True
    door.node.destroy()
    assert walls(grid) == [(3, 1)]
