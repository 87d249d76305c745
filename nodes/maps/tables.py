"""Maps from CSV files and arrays."""

import csv
import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from nodes.maps.cell_layout import OrthogonalLayout
from nodes.maps.cells import Cells, check_count
from nodes.maps.map_data import LayerData, MapData, check_cells, within
from nodes.maps.options import TableOptions
from nodes.maps.tiled import schema
from nodes.maps.tiled.documents import read_bytes, read_document
from nodes.maps.tiled.images import ImageReader
from nodes.maps.tiled.properties import PropertyReader
from nodes.maps.tiled.tilesets import TilesetReader
from nodes.maps.tiles import GID, SIGNED, TilePalette
from reactor import AssetError, Assets

Legend = Mapping[str, int | None]

LAYER = "Tiles"
_TILESET_ENDINGS = (".tsx", ".tsj", ".json", ".xml")
_NUMBER = re.compile(r"[-+]?[0-9]{1,10}(\.[0-9]*)?([eE][-+]?0?[0-9])?")


class _TileSize(Struct):
    tilewidth: schema.Side
    tileheight: schema.Side


def _read_csv(path: Path) -> list[list[str]]:
    """A file's rows. Blank lines, and empty fields after the last column that has anything, do not count."""
    try:
        text = read_bytes(path).decode("utf-8-sig")
        separator = next((mark for mark in "\t;," if mark in text), " ")
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        rows = [row for row in lines if len(row) > 1 or "".join(row).strip()]
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text: save it as CSV in UTF-8") from None
    except csv.Error as error:
        raise ValueError(f"it is not CSV ({error})") from None
    while rows and not "".join(rows[-1]).strip():
        rows.pop()
    width = max((next((i for i in range(len(row), 0, -1) if row[i - 1].strip()), 0) for row in rows), default=0)
    return [row[:width] for row in rows]


def _gids_of(table: Any, legend: Legend, first_id: int) -> NDArray[np.uint32]:
    """The gids for rows of tile ids, or of the legend's letters or words."""
    if isinstance(table, np.ndarray) and table.dtype.kind in "iub":
        ids = table.astype(np.int64)
    else:
        ids = _numbers(table.strip("\n").splitlines() if isinstance(table, str) else table, legend)
    if ids.ndim != 2 or not ids.size:
        fault = f"it needs rows of cells, not an array of the shape {ids.shape}"
        raise ValueError(fault if ids.size else "it is empty")
    check_count(ids.size)
    # Tiled writes a flipped tile's id with the flags on top, as a signed number.
    gids = np.where(ids == -1, 0, np.where(ids < -1, ids + 2**32, ids) + (1 - first_id))
    if len(wild := np.argwhere((gids >> 32 != 0) | ((ids < -1) & (ids > SIGNED)) | ((gids & GID == 0) & (gids != 0)))):
        row, column = wild[0].tolist()
        raise ValueError(f"cell {column, row}: {ids[row, column]} is not the id of a tile")
    return gids.astype(np.uint32)


def _numbers(table: Any, legend: Legend) -> NDArray[np.int64]:
    try:
        rows = [list(row) for row in table]
        words = {word for row in rows for word in row}
    except TypeError:
        raise ValueError("it needs rows of cells, such as [[0, 1], [2, -1]]") from None
    meanings = {word: _meaning(word, legend) for word in words}
    if None in meanings.values():
        x, y, word = next((x, y, w) for y, row in enumerate(rows) for x, w in enumerate(row) if meanings[w] is None)
        raise ValueError(f"cell {x, y}: {word!r:.20} is neither the id of a tile nor in the `legend`")
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            cell = min(len(row), len(rows[0])), y
            raise ValueError(f"cell {cell}: this row has {len(row)} cells, and the first has {len(rows[0])}")
    return np.array([list(map(meanings.__getitem__, row)) for row in rows], np.int64)


def _meaning(word: object, legend: Legend) -> int | None:
    for text in (str(word), str(word).strip()):
        if text in legend:
            return -1 if (id := legend[text]) is None else id
    if word is None or not text:
        return -1
    is_whole = _NUMBER.fullmatch(text) and (number := float(text)).is_integer() and abs(number) < 1e10
    return int(number) if is_whole else None


def read_table(rows: object, source: str, tileset: Path, assets: Assets, options: TableOptions) -> MapData:
    """`rows` may be the path of a CSV file. The keywords that only tables have are taken out of `options`."""
    tile_size, margin, spacing = options.pop("tile_size", None), options.pop("margin", 0), options.pop("spacing", 0)
    legend, first_id = options.pop("legend", {}), options.pop("first_id", 0)
    is_image = tileset.suffix.lower() not in _TILESET_ENDINGS
    if tile_size is None and is_image:
        raise TypeError(f'give a tile_size, such as 16, by which to cut "{tileset.name}" into tiles')
    sides = [] if tile_size is None else np.broadcast_to(tile_size, 2).tolist()
    size = dict(zip(("tilewidth", "tileheight"), sides, strict=False))
    with within(f"cannot load {source}", AssetError):
        properties = PropertyReader(tileset)
        reader = TilesetReader(ImageReader(assets), properties)
        image = {"name": tileset.stem, "image": tileset.name, "margin": margin, "spacing": spacing, **size}
        reader.add(image if is_image else {"source": tileset.name}, tileset.parent)
        properties.link({})
        grid = schema.checked(size or read_document(tileset, "tileset"), _TileSize)
        cells, palette = Cells(), TilePalette(reader.tilesets)
        rows = _read_csv(rows) if isinstance(rows, Path) else rows
        with within(f'layer "{LAYER}"'):
            cells.write((0, 0), gids := _gids_of(rows, legend, first_id))
            check_cells(cells, palette)
    layout = OrthogonalLayout(grid.tilewidth, grid.tileheight)
    return MapData(source, layout, palette, [LayerData(LAYER, cells)], (0, 0, gids.shape[1], gids.shape[0]))
