"""The three rooms as Tiled saves them, their tilesets, and the world that joins them."""

import json
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from PIL import Image

from .scenery import HEIGHT, TILE, WIDTH

ROWS, FLOOR = HEIGHT // TILE, 14 * TILE
PROPS = ["teahouse", "pine", "maple", "gate", "stone_lamp", "reeds", "nest", "trestle", "derrick"]
FIRST_PLANK, FIRST_PROP = 17, 20


@dataclass
class Plan:
    """`walls` are a column, a width and a top row, and `planks` a column, a width and a row. The rest is in pixels."""

    name: str
    corner: tuple[int, int]
    columns: int
    scenery: str
    music: str
    petals: str
    walls: list[tuple[int, int, int]]
    planks: list[tuple[int, int, int]]
    props: list[tuple[str, float, float]]
    things: list[tuple[str, str, float, float]]
    """A class, a name and a point."""


PLANS = [
    Plan(
        "teahouse",
        (0, 0),
        52,
        "dusk",
        "dusk.ogg",
        "#ffe8663c",
        walls=[(0, 44, 14), (44, 8, 7)],
        planks=[(23, 4, 11), (28, 3, 8)],
        props=[
            ("maple", 90, FLOOR),
            ("teahouse", 390, FLOOR),
            ("stone_lamp", 660, FLOOR),
            ("pine", 900, FLOOR),
            ("reeds", 210, FLOOR),
            ("reeds", 770, FLOOR),
            ("reeds", 1060, FLOOR),
            ("derrick", 1280, FLOOR),
            ("trestle", 1280, FLOOR),
            ("gate", 1560, 224),
            ("reeds", 1450, 224),
        ],
        things=[
            ("", "Start", 170, FLOOR),
            ("Gama", "Gama", 570, FLOOR),
            ("Pickup", "persimmon", 944, 226),
            ("Seesaw", "Seesaw", 1280, FLOOR - 30),
        ],
    ),
    Plan(
        "grove",
        (52, -7),
        62,
        "grove",
        "grove.ogg",
        "#ffcfe39a",
        walls=[(0, 14, 14), (24, 38, 14), (53, 3, 12)],
        planks=[(33, 5, 11), (39, 5, 8), (45, 5, 11), (46, 4, 5)],
        props=[
            ("stone_lamp", 150, FLOOR),
            ("reeds", 260, FLOOR),
            ("reeds", 400, FLOOR),
            ("reeds", 820, FLOOR),
            ("stone_lamp", 960, FLOOR),
            ("reeds", 1320, FLOOR),
            ("stone_lamp", 1744, FLOOR - 64),
            ("gate", 1890, FLOOR),
        ],
        things=[
            ("", "Start", 300, FLOOR),
            ("Rope", "Rope", 608, 0),
            ("Umbrella", "Umbrella", 1740, FLOOR - 64),
            ("Pickup", "lantern", 1552, 130),
            ("Pickup", "dumplings", 1136, 322),
        ],
    ),
    Plan(
        "mere",
        (114, -7),
        30,
        "night",
        "night.ogg",
        "#ffdfe8ff",
        walls=[(0, 30, 14)],
        planks=[],
        props=[
            ("pine", 880, FLOOR),
            ("nest", 880, FLOOR),
            ("stone_lamp", 110, FLOOR),
            ("reeds", 40, FLOOR),
            ("reeds", 190, FLOOR),
            ("reeds", 770, FLOOR),
        ],
        things=[
            ("", "Start", 60, FLOOR),
            ("Threshold", "Threshold", 160, FLOOR),
            ("Heron", "Heron", 740, FLOOR),
            ("", "Nest", 822, FLOOR - 150),
        ],
    ),
]


def add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {name.rstrip("_"): str(value) for name, value in attributes.items()})


def add_properties(parent: Element, *properties: tuple[str, str, str]) -> None:
    group = add(parent, "properties")
    for name, kind, value in properties:
        add(group, "property", name=name, type=kind, value=value)


def write(path: Path, root: Element) -> None:
    indent(root, " ")
    path.write_bytes(tostring(root, "UTF-8", xml_declaration=True) + b"\n")


def size_of(path: Path) -> tuple[int, int]:
    with Image.open(path) as image:
        return image.size


def add_image(parent: Element, path: Path) -> None:
    width, height = size_of(path)
    add(parent, "image", source=path.name, width=width, height=height)


def write_tilesets(folder: Path) -> None:
    count, side = str(FIRST_PROP - 1), str(2 * TILE)
    ground = Element(
        "tileset", name="ground", tilewidth=side, tileheight=side, tilecount=count, columns=count, tilerendersize="grid"
    )
    add_image(ground, folder / "ground.png")
    for number in range(FIRST_PROP - 1):
        one_way = [("one_way", "bool", "true")] if number + 1 >= FIRST_PLANK else []
        add_properties(add(ground, "tile", id=number), ("solid", "bool", "true"), *one_way)
    write(folder / "ground.tsx", ground)
    props = Element(
        "tileset",
        name="props",
        tilewidth="640",
        tileheight="760",
        tilecount=str(len(PROPS)),
        columns="0",
        objectalignment="bottom",
    )
    for number, name in enumerate(PROPS):
        add_image(add(props, "tile", id=number), folder / f"{name}.png")
    write(folder / "props.tsx", props)


def cells(plan: Plan) -> str:
    solid = np.zeros((ROWS, plan.columns), bool)
    for column, width, top in plan.walls:
        solid[top:, column : column + width] = True
    air, (rows, columns) = ~np.pad(solid, 1, "edge"), np.indices(solid.shape)
    gids = solid * (1 + air[:-2, 1:-1] + 2 * air[1:-1, :-2] + 4 * air[1:-1, 2:] + 8 * ((rows + columns) % 2))
    for column, width, row in plan.planks:
        gids[row, column : column + width] = FIRST_PLANK + np.array([0, *[1] * (width - 2), 2])
    return "\n" + ",\n".join(",".join(map(str, row)) for row in gids) + "\n"


def write_room(folder: Path, plan: Plan) -> None:
    grid = {"width": plan.columns, "height": ROWS}
    settings = grid | {
        "tilewidth": TILE,
        "tileheight": TILE,
        "parallaxoriginx": WIDTH // 2,
        "parallaxoriginy": HEIGHT // 2,
    }
    root = Element(
        "map", {name: str(value) for name, value in settings.items()}, version="1.10", orientation="orthogonal"
    )
    add_properties(root, ("music", "string", plan.music), ("petals", "color", plan.petals))
    add(root, "tileset", firstgid=1, source="ground.tsx")
    add(root, "tileset", firstgid=FIRST_PROP, source="props.tsx")
    for name, parallax in (("Sky", 0), ("Far", 0.15), ("Near", 0.4)):
        layer = add(root, "imagelayer", name=name, parallaxx=parallax, repeatx=1)
        add_image(layer, folder / f"{plan.scenery}_{name.lower()}.webp")
    props = add(root, "objectgroup", name="Props", draworder="index")
    for number, (name, x, y) in enumerate(plan.props, 1):
        width, height = size_of(folder / f"{name}.png")
        add(
            props, "object", id=number, gid=FIRST_PROP + PROPS.index(name), x=x, y=y, width=width / 2, height=height / 2
        )
    add(add(root, "layer", name="Ground", **grid), "data", encoding="csv").text = cells(plan)
    things = add(root, "objectgroup", name="Things")
    for number, (kind, name, x, y) in enumerate(plan.things, len(plan.props) + 1):
        add(add(things, "object", id=number, name=name, type=kind, x=x, y=y), "point")
    ends = {PLANS[0].name: -TILE, PLANS[-1].name: plan.columns * TILE}
    if plan.name in ends:
        wall = add(things, "object", id=100, name="End", x=ends[plan.name], y=0, width=TILE, height=HEIGHT)
        add_properties(wall, ("solid", "bool", "true"))
    write(folder / f"{plan.name}.tmx", root)


def write_world(folder: Path) -> None:
    write_tilesets(folder)
    maps = []
    for plan in PLANS:
        write_room(folder, plan)
        x, y = (TILE * part for part in plan.corner)
        maps.append({"fileName": f"{plan.name}.tmx", "x": x, "y": y, "width": plan.columns * TILE, "height": HEIGHT})
    world = {"maps": maps, "onlyShowAdjacentMaps": False, "type": "world"}
    (folder / "valley.world").write_text(json.dumps(world, indent=4) + "\n", "utf-8")
