"""What the tests of saves share."""

import dataclasses
import json
from collections import deque

import msgspec
import numpy as np

from nodes import Game

ACTIONS = {"jump": ["space", "pad.a"], "duck": "s"}


def run(body, folder=None, actions=ACTIONS, **settings):
    """Call `body(game)` in a game of its own, and return what it does."""

    async def main(game):
        return body(game)

    return Game(main, title="Comet", actions=actions).simulate(save_folder=folder, **settings).value


def file(data, version=1, format_version=1):
    header = {"format": "reactor-save", "format_version": format_version, "version": version}
    return json.dumps(header | {"data": data}, indent=1).encode()


def exactly(value):
    """Equal only for values that are the same, and of the same types, all the way down. NaN is the same as NaN."""
    if isinstance(value, np.ndarray):
        content = value.dtype, value.shape, repr(value.tolist())
    elif dataclasses.is_dataclass(value):
        content = [exactly(getattr(value, field.name)) for field in dataclasses.fields(value)]
    elif isinstance(value, msgspec.Struct):
        content = [exactly(part) for part in msgspec.structs.astuple(value)]
    elif isinstance(value, dict):
        content = [exactly(item) for item in value.items()], getattr(value, "default_factory", None)
    elif isinstance(value, set | frozenset):
        content = sorted(map(exactly, value), key=repr)
    elif isinstance(value, list | tuple | deque):
        content = [exactly(part) for part in value], getattr(value, "maxlen", None)
    else:
        content = hex(value) if type(value) is int else repr(value.to_list() if hasattr(value, "to_list") else value)
    return type(value), content
