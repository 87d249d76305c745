"""The types and the values of the stored samples."""

import datetime
from collections import deque
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum
from math import inf
from typing import Any, NamedTuple

import msgspec
import numpy as np

from reactor import Vector


class Class(Enum):
    MAGE, THIEF = "mage", "thief"


class Cell(NamedTuple):
    x: int
    y: int


class Door(msgspec.Struct, tag=True, rename="camel"):
    is_open: bool = False


class Chest(msgspec.Struct, tag=True):
    gold: int = 0


@dataclass
class Item:
    name: str = ""


@dataclass
class Sword(Item):
    damage: int = 1


@dataclass
class Campaign:
    volume: float = 1
    hero: Class = Class.MAGE
    place: Vector = field(default_factory=Vector)
    stars: dict[int, float] = field(default_factory=dict)
    seen: set[Cell] = field(default_factory=set)
    things: tuple[Door | Chest, ...] = ()
    bag: list[Item] = field(default_factory=list)
    picture: bytes = b""
    day: datetime.date | None = None
    debt: Decimal = Decimal(0)
    notes: dict[str, Any] = field(default_factory=dict)


@dataclass
class Sequel(Campaign):
    """Adds what format 1 could not hold."""

    tiles: np.ndarray | None = None
    loot: dict[tuple[int, int], Item] = field(default_factory=dict)
    best_time: float = inf
    trail: deque[int] = field(default_factory=lambda: deque(maxlen=3))


def first_values():
    return {
        "volume": 1.0,
        "hero": Class.THIEF,
        "place": Vector(0.1, -2),
        "stars": {3: 2.5},
        "seen": {Cell(1, 2)},
        "things": (Chest(5), Door(True)),
        "bag": [Item("Zoë's rope")],
        "picture": b"\x89PNG",
        "day": datetime.date(2024, 2, 29),
        "debt": Decimal("1.10"),
        "notes": {"$type": "tuple", "value": [1, None]},
    }


def sequel():
    changes = {"volume": 1, "bag": [Item("Rope"), Sword("Edge", 9)], "notes": {"$type": {10: (1, b"!")}}}
    tiles, loot = np.array([[0, 1, 2], [3, 4, 255]], "uint8"), {(4, -1): Sword("Fang")}
    return Sequel(**first_values() | changes, tiles=tiles, loot=loot, trail=deque([7], 3))
