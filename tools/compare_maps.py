"""Compare maps, as the engine draws them, with pictures of them: `python -m tools.compare_maps FOLDER`.

The folder has a `manifest.json`, a list of {"map": path, "reference": path, "origin": [x, y]}, where the origin is the
map's point at the picture's top-left corner. Without one, each map in it is compared with the PNG of the same name,
such as `tmxrasterizer --no-smoothing` draws. An infinite map may need its origin given: Tiled crops to its tiles.
"""

import argparse
import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from nodes import Game, MapLayer, Scene, TileMap
from reactor import ReactorError

Pixels = NDArray[np.uint8]

TOLERANCE = 8
"""Of 255, in any channel."""
LARGEST_VIEW = 4_096
BACKDROPS = (0, 255)
"""Drawing on both tests alpha as well as colour."""


class Case(NamedTuple):
    map: Path
    picture: Path
    origin: tuple[float, float] | None


def cases(folder: Path) -> Iterator[Case]:
    if (manifest := folder / "manifest.json").exists():
        for entry in json.loads(manifest.read_bytes()):
            yield Case(folder / entry["map"], folder / entry["reference"], entry.get("origin"))
        return
    for path in sorted(folder.rglob("[!.]*")):
        if path.suffix.lower() in (".tmx", ".tmj", ".json") and path.with_suffix(".png").exists():
            yield Case(path, path.with_suffix(".png"), None)


def corner_of(level: TileMap) -> tuple[float, float]:
    """Where Tiled starts a picture: at the cells' bounds, widened for the layers' offsets."""
    offsets = [layer.world_position for layer in level.layers if type(layer) is not MapLayer]
    left, top = level.bounds[:2] if level.infinite or level.orientation == "oblique" else (0, 0)
    if level.infinite and level.orientation == "isometric":  # as in 1.8.2, which can cut some of the map off
        left = sum(level.first_cell) * level.tile_size.x / 2
    x, y = (math.floor(min([0, *(offset[axis] for offset in offsets)])) for axis in (0, 1))
    return left + x, top + y


def drawn(case: Case, width: int, height: int) -> list[Pixels]:
    """The map on each backdrop. A large one is drawn in parts."""
    pictures = [np.zeros((height, width, 3), np.uint8) for _ in BACKDROPS]

    class Sitting(Scene):
        def start(self) -> None:
            level = TileMap.load(case.map.absolute(), solid=False)
            left, top = case.origin or corner_of(level)
            self.add(level)
            for y, x in np.mgrid[:height:LARGEST_VIEW, :width:LARGEST_VIEW].reshape(2, -1).T.tolist():
                level.position = -left - x, -top - y
                for picture, grey in zip(pictures, BACKDROPS, strict=True):
                    self.game.background = (grey / 255,) * 3
                    part = picture[y : y + LARGEST_VIEW, x : x + LARGEST_VIEW]
                    part[:] = self.game.screenshot()[: part.shape[0], : part.shape[1], :3]
            self.game.quit()

    Game(Sitting, size=(min(width, LARGEST_VIEW), min(height, LARGEST_VIEW))).simulate()
    return pictures


def difference(case: Case, save_to: Path | None = None) -> float:
    """The share of the pixels that either paints in which the two differ."""
    with PIL.Image.open(case.picture) as file:
        reference = np.asarray(file.convert("RGBA").convert("RGBa")).astype(np.int16)
    pictures = drawn(case, reference.shape[1], reference.shape[0])
    painted, wrong = reference[:, :, 3] > 0, np.zeros(reference.shape[:2], bool)
    for picture, grey in zip(pictures, BACKDROPS, strict=True):
        expected = reference[:, :, :3] + (255 - reference[:, :, 3:]) * (grey // 255)
        wrong |= (np.abs(expected - picture) > TOLERANCE).any(axis=2)
        painted |= (picture != grey).any(axis=2)
    if save_to is not None and wrong.any():
        save_to.mkdir(parents=True, exist_ok=True)
        marked = np.where(wrong[:, :, None], (255, 0, 255), pictures[-1] // 4)
        PIL.Image.fromarray(np.hstack([expected, pictures[-1], marked]).astype(np.uint8)).save(
            save_to / f"{case.picture.stem}-difference.png"
        )
    return int(wrong.sum()) / max(int(painted.sum()), 1)


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--limit", type=float, default=2, metavar="PERCENT", help="the most that may differ (2)")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="save both pictures, and their difference")
    arguments = parser.parse_args(argv)
    if not (found := list(cases(arguments.folder))):
        parser.error(f"{arguments.folder} has no manifest.json, and no map with a PNG of the same name")
    passed = 0
    for case in found:
        try:
            percent = 100 * difference(case, arguments.save)
        except (ReactorError, OSError) as error:
            print(f"  error  {case.map}: {error}", flush=True)
        else:
            passed += percent <= arguments.limit
            print(f"{percent:6.2f}%  {case.map}", flush=True)
    print(f"{passed} of {len(found)} maps differ by at most {arguments.limit:g}%")
    return int(passed < len(found))


if __name__ == "__main__":
    sys.exit(main())
