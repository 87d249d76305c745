"""Giving the maps that are in play the tiles of their changed file."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from nodes.maps.cells import BLOCK, Cell, Cells, Gids, distinct
from nodes.maps.map_data import LayerData, MapData
from nodes.maps.tile_layer import TileLayer
from nodes.maps.tiled.documents import Document, read_document
from nodes.maps.tiled.reader import read_map
from reactor import Assets, Change, is_destroyed

_NO_BLOCK = np.zeros((BLOCK, BLOCK), np.uint32)
_OF_CELLS = {"data", "chunks", "encoding", "compression", "startx", "starty"}
_OF_THE_EDITOR = {"editorsettings", "locked", "nextlayerid", "nextobjectid", "tiledversion", "compressionlevel"}


def retiling(file: Path, layers: list[TileLayer], change: Change, assets: Assets) -> list[Callable[[], None]] | None:
    """The steps that repaint the cells that differ. None if more than cells differs, or a tile that has a class.

    `layers` are those of a map that was loaded from `file`. `change` has been done. If it spoils the map, this raises.
    """
    new = read_map(file, assets)
    if file.resolve() != change.path:  # a tileset, a template, a table, or another map
        return None
    new_outline = _without_cells(read_document(file, "map"))
    change.undo()
    try:
        old, old_outline = read_map(file, assets), _without_cells(read_document(file, "map"))
    finally:
        change.do()
    if old_outline != new_outline or old.span != new.span:
        return None
    steps: list[Callable[[], None]] = []
    for layer, before, after in zip(layers, _cells_in(old.layers), _cells_in(new.layers), strict=False):
        for key in sorted(before.blocks.keys() | after.blocks.keys()):
            was, now = (cells.blocks.get(key, _NO_BLOCK) for cells in (before, after))
            if not (differs := was != now).any():
                continue
            if _any_has_a_class(old, was[differs]) or _any_has_a_class(new, now[differs]):
                return None
            if not is_destroyed(layer):
                steps.append(partial(_paste, layer, key, now, differs))
    return steps


def _paste(layer: TileLayer, key: Cell, block: Gids, differs: Any) -> None:
    """Set the cells of a block that differ. The others stay as the game has made them."""
    rows, columns = np.nonzero(differs)
    left, top, right, bottom = int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1
    x, y, part = key[0] * BLOCK, key[1] * BLOCK, np.s_[top:bottom, left:right]
    present = layer._cells_.read((x + left, y + top, x + right, y + bottom))
    layer.paste((x + left, y + top), np.where(differs[part], block[part], present))


def _any_has_a_class(data: MapData, gids: Gids) -> bool:
    return any(data.palette.tile(gid).class_name for gid in distinct(gids))


def _cells_in(layers: list[LayerData]) -> Iterator[Cells]:
    for layer in layers:
        if isinstance(layer.content, Cells):
            yield layer.content
        elif isinstance(layer.content, list):
            yield from _cells_in(layer.content)


def _without_cells(part: Document) -> Document:
    ignored = _OF_THE_EDITOR | _OF_CELLS | ({"width", "height"} if part.get("type") == "tilelayer" else set())
    kept = {name: value for name, value in part.items() if name not in ignored}
    return kept | {"layers": [_without_cells(layer) for layer in part.get("layers", ())]}
