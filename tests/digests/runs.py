"""The runs whose digests are pinned. Each covers the whole course of its run, since two courses can meet again."""

import hashlib
import importlib
import json
import tempfile
from functools import partial
from pathlib import Path

import demos
from nodes import Game
from tests.digests import scenes, worlds

PINS = Path(__file__).with_name("pinned.json")
DEMOS = sorted(path.parent.name for path in Path(demos.__file__).parent.glob("*/__init__.py"))
DEMO_SECONDS = 15
COSTLY_DEMO_SECONDS = {"arena": 5, "playground": 7}


def pinned():
    return json.loads(PINS.read_text("utf-8"))


def hashed(lines):
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:32]


def world_digest(build):
    """Of three seconds, with the state at each quarter and the instant and the place of each event."""
    world, lines = build(), []
    for quarter in range(1, 13):
        while events := world.advance(quarter / 4):
            lines += [repr((event.time, event.point, event.normal)) for event in events]
        lines.append(world.digest())
    return hashed(lines)


def game_digest(game, seconds, **settings):
    """Of a recording without its header, which has all input and the digest of each second."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.jsonl")
        game.simulate(seed=1, seconds=seconds, fps=10, record=path, **settings)
        return hashed(path.read_text("utf-8").splitlines()[1:])


def demo_digest(name):
    game = importlib.import_module(f"demos.{name}").game
    return game_digest(game, COSTLY_DEMO_SECONDS.get(name, DEMO_SECONDS), autopilot=True)


RUNS = {
    **{f"physics.{build.__name__}": partial(world_digest, build) for build in worlds.ALL},
    **{f"nodes.{scene.__name__}": partial(game_digest, Game(scene), 3) for scene in scenes.ALL},
    **{f"demos.{name}": partial(demo_digest, name) for name in DEMOS},
}
