"""Arena: a shooter for up to ten, with a server that decides and clients that predict."""

import os
from functools import partial
from pathlib import Path

import trio

from demos.arena.bots import NAMES, Brain, autopilot
from demos.arena.controls import ACTIONS
from demos.arena.hud import HEIGHT, WIDTH
from demos.arena.looks import FLOOR
from demos.arena.match import SEATS, Arena
from nodes import Game
from nodes.net import join, serve
from reactor import Option, ReactorError
from reactor.net import Port, SimulatedLink


async def main(game: Game) -> None:
    options, password = game.options, os.environ.get("ARENA_PASSWORD", "")
    if options["join"] and options["serve"]:
        raise ReactorError("--serve opens a server and --join goes to another: give one of them")
    if options["join"]:
        await join(Arena(), options["join"], name=options["name"], password=password)
        return

    if not 0 <= options["bots"] < SEATS:
        raise ReactorError(f"--bots must be from 0 to {SEATS - 1}, not {options['bots']}")
    if not (0 <= options["ping"] <= 2_000 and 0 <= options["jitter"] <= 2_000 and 0 <= options["loss"] <= 50):
        raise ReactorError("--ping and --jitter must be from 0 to 2000 ms, and --loss from 0 to 50 percent")
    if options["dump"] and not Path(options["dump"]).parent.is_dir():
        raise ReactorError(f'cannot write "{options["dump"]}" for --dump: make its folder first')
    link = SimulatedLink(options["ping"] / 1_000, jitter=options["jitter"] / 1_000, loss=options["loss"] / 100)
    doors = [link, Port(options["port"], host=options["host"])] if options["serve"] else [link]
    arena = Arena(dump=options["dump"])
    game.spawn(partial(serve, arena, *doors, password=password, capacity=SEATS))
    for name in NAMES[: options["bots"]]:
        brain = Brain(f"{game.seed} {name}")
        game.spawn(partial(join, Arena(), link, name=name, password=password, pilot=brain.think, backstage=True))
    if options["serve"] and game.headless:  # a dedicated server has no player of its own
        await trio.sleep_forever()
    await join(Arena(), link, name=options["name"] or ("Host" if options["serve"] else "You"), password=password)


game = Game(
    main,
    title="Arena",
    size=(WIDTH, HEIGHT),
    background=FLOOR,
    actions=ACTIONS,
    autopilot=autopilot,
    options=[
        Option("name", "", "what the scoreboard calls you"),
        Option("bots", 5, "how many bots the server has"),
        Option("ping", 80, "the simulated link's round trip, in ms"),
        Option("jitter", 10, "by how many ms each way varies"),
        Option("loss", 1.0, "the percentage of packets that it loses"),
        Option("serve", False, "also take players over UDP, and print their join string"),
        Option("host", "127.0.0.1", "the address to listen on: 0.0.0.0 lets other machines in"),
        Option("port", 0, "the port to listen on, or 0 for any"),
        Option("join", "", "play on the server with this join string"),
        Option("dump", "", "a JSON file for the server's last ten seconds"),
    ],
)

__all__ = ["game"]
