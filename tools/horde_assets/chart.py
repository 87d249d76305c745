"""The lagoon, as Tiled saves a map."""

import base64
import zlib
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import numpy as np
from numpy.typing import NDArray

from tools.platformer_assets.pixels import Canvas, grid

from . import seabed
from .palette import noise
from .seabed import CELL, REPEAT

SIDE = 128
Cells = NDArray[np.bool_]
Tiles = NDArray[np.int64]
"""Each cell's tile in a tileset, or -1."""

ROW, COLUMN = np.indices((SIDE, SIDE))
PLACE = ROW % REPEAT * REPEAT + COLUMN % REPEAT
SQUARES = (64, 64, 7), (37, 40, 5), (94, 36, 5), (92, 90, 5), (36, 92, 5)  # column, row and radius


def _distance(column: int, row: int) -> NDArray[np.float64]:
    return np.asarray(np.hypot(COLUMN + 0.5 - column, ROW + 0.5 - row))


def _spread(cells: Cells) -> Cells:
    return np.asarray(cells | np.any([np.roll(cells, step, axis) for step in (1, -1) for axis in (0, 1)], axis=0))


def _inside(cells: Cells) -> Cells:
    """Where a terrain leaves nothing of the layers below it to be seen."""
    return np.asarray(np.all([np.roll(cells, (down - 1, across - 1), (0, 1)) for down, across in np.ndindex(3, 3)], 0))


def _rock() -> Cells:
    """Reefs, with wide ways between them, and no pocket that cannot be reached from the middle."""
    rim = np.minimum(np.minimum(ROW, SIDE - 1 - ROW), np.minimum(COLUMN, SIDE - 1 - COLUMN))
    rock = (noise(SIDE, 3.6, 31) > 1.25) | (rim < 3.5 + noise(SIDE, 5, 32).clip(-1.4, 2))
    for column, row, radius in SQUARES:
        rock &= _distance(column, row) > radius + 0.5
    rock = ~_spread(~_spread(rock))
    reached = _distance(*SQUARES[0][:2]) < 1
    while ((wider := _spread(reached) & ~rock) != reached).any():
        reached = wider
    return ~reached


def _terrain(cells: Cells) -> Tiles:
    """For a layer that is moved right and down by half a cell."""
    padded = np.pad(cells, (0, 1), "edge")
    corners = padded[:-1, :-1] + 2 * padded[:-1, 1:] + 4 * padded[1:, :-1] + 8 * padded[1:, 1:]
    return np.where(corners, corners * REPEAT**2 + PLACE, -1)


def _layers() -> dict[str, tuple[list[Canvas], Tiles]]:
    rng, rock = np.random.default_rng(33), _rock()
    paved, columns, mosaic = np.zeros_like(rock), np.zeros_like(rock), np.full(rock.shape, -1)
    for column, row, radius in SQUARES:
        paved |= _distance(column, row) < radius - 1 + 0.7 * noise(SIDE, 2, 34)
        mosaic[row - 2 : row + 2, column - 2 : column + 2] = PLACE[:REPEAT, :REPEAT]
        for across, down in ((radius - 2, 1), (2, radius - 3)):
            columns[np.ix_((row - 1 - down, row + down), (column - 1 - across, column + across))] = True
    meadow = (noise(SIDE, 6, 35) > 0.6) & ~_spread(paved)
    luck = rng.random(rock.shape)
    uprights = np.select(
        [columns, rock & (luck < 0.5), (rock & (luck < 0.62)) | (meadow & ~rock & (luck < 0.07))],
        [rng.choice(seabed.COLUMNS, rock.shape), rng.choice(seabed.CORALS, rock.shape), 0],
        -1,
    )
    litter, silt = seabed.litter(), (noise(SIDE, 7, 36) > 0.4) | _spread(rock)
    hidden = _inside(meadow) | _inside(rock)
    return {
        "Walls": (seabed.chart(), np.where(rock | columns, 0, -1)),
        "Sand": (seabed.sand(), np.where(hidden | _inside(silt), -1, PLACE)),
        "Silt": (seabed.terrain(seabed.silt), np.where(hidden, -1, _terrain(silt))),
        "Grass": (seabed.terrain(seabed.grass), _terrain(meadow)),
        "Paving": (seabed.terrain(seabed.paving), _terrain(paved)),
        "Mosaic": (seabed.mosaic(), mosaic),
        "Litter": (litter, np.where((luck > 0.72) & ~rock & ~paved, rng.integers(len(litter), size=rock.shape), -1)),
        "Reef": (seabed.terrain(seabed.reef), _terrain(rock)),
        "Uprights": (seabed.uprights(), uprights),
    }


def _child(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})


def write_map(folder: Path) -> None:
    root = _child(Element(""), "map", version=1.8, orientation="orthogonal", renderorder="right-down")
    size, first, layers = {"width": str(SIDE), "height": str(SIDE)}, 1, []
    root.attrib.update(size, tilewidth=str(CELL), tileheight=str(CELL), infinite="0")
    for name, (tiles, chosen) in _layers().items():
        columns, source = min(len(tiles), 16), f"{name.lower()}.png"
        image = grid(tiles, columns).image
        image.save(folder / source, optimize=True)
        tileset = _child(root, "tileset", firstgid=first, name=name, tilecount=len(tiles), columns=columns)
        tileset.attrib.update(tilewidth=str(CELL), tileheight=str(tiles[0].image.height))
        _child(tileset, "image", source=source, width=image.width, height=image.height)
        if name == "Uprights":
            animation = _child(_child(tileset, "tile", id=0), "animation")
            for frame in seabed.KELP:
                _child(animation, "frame", tileid=frame, duration=200)
        layers.append((name, np.where(chosen < 0, 0, chosen + first)))
        first += len(tiles)
    for number, (name, gids) in enumerate(layers, 1):
        layer = _child(root, "layer", id=number, name=name, **size)
        if name in ("Silt", "Grass", "Paving", "Reef"):
            layer.attrib.update(offsetx=str(CELL // 2), offsety=str(CELL // 2))
        if name == "Walls":
            properties = _child(layer, "properties")
            _child(properties, "property", name="solid", type="bool", value="true")
            _child(properties, "property", name="collision_layer", value="walls")
        data = _child(layer, "data", encoding="base64", compression="zlib")
        data.text = base64.b64encode(zlib.compress(gids.astype("<u4").tobytes(), 9)).decode()
    indent(root, " ")
    ElementTree(root).write(folder / "lagoon.tmx", "UTF-8", xml_declaration=True)
