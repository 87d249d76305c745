"""Writing and opening saves."""

import statistics
import tempfile
import time
from dataclasses import dataclass, field

from nodes import Game


@dataclass
class Thing:
    name: str
    place: tuple[float, float]
    health: int
    tags: list[str]


@dataclass
class World:
    turn: int = 0
    things: list[Thing] = field(default_factory=list)


def costs(count):
    """The CPU time of a write and of an open."""

    async def main(game):
        began = time.process_time()
        save = game.saves.open("world", World)
        opening = time.process_time() - began
        save.data.things = [Thing(f"thing {n}", (n / 7, n / 3), n, ["red", "small"]) for n in range(count)]
        save.data.turn += 1
        began = time.process_time()
        save.write()
        return time.process_time() - began, opening

    with tempfile.TemporaryDirectory() as folder:
        runs = [Game(main, title="Bench").simulate(save_folder=folder).value for _ in range(8)]
    return [statistics.median(times) for times in zip(*runs[1:], strict=True)]


def rows():
    for count in (100, 10_000):
        writing, opening = costs(count)
        yield f"a save of {count:,} objects", f"write {writing * 1e3:.1f} ms, open {opening * 1e3:.1f} ms", ""
