"""Networked play: mispredictions, shots, traffic, and a server's load."""

import math
import random
import statistics
import subprocess
import sys
import time
from collections import Counter
from functools import partial
from unittest import mock

import msgspec
import trio

from demos.arena import weapons
from demos.arena.bots import Brain
from demos.arena.controls import Keys
from demos.arena.match import Arena
from nodes.net import join, serve
from nodes.net.messages import SnapshotMessage
from nodes.net.schema import NetSchema
from reactor import polar
from reactor.net import Port, SimulatedLink
from tests.kit import ROOT, environment
from tests.net.kit import BAD, CLEAN, ByHand, Ring, along_walls, in_a_game, play

SECONDS = 300  # 9,000 ticks
SEEDS = range(1, 6)
CROWD, CROWD_SECONDS = 64, 20


def along_the_walls(conditions, seed):
    async def body(match):
        client = await match.join(along_walls)
        await trio.sleep(SECONDS)
        return client.mispredictions

    return play(body, Ring, conditions, seed=seed, fps=1)


def full_match(conditions, seconds=SECONDS, players=10, seed=1):
    """Arena, with every player a bot on a client of its own."""
    shots = {True: {}, False: {}}  # on the server or not: by the shooter and the aim, who was hit
    fire_rail = weapons.fire_rail

    def watched(player, aim):
        end = player.position + polar(aim, weapons.RAIL_RANGE)
        hit = player.scene.raycast(player.position, end, layers=["high", "players"], ignore=player, at=player.seen_at)
        if not player.replaying:
            shots[player.is_server][player.net_id, aim] = getattr(hit and hit.body, "net_id", 0)
        fire_rail(player, aim)

    async def body(game):
        link, server, clients = SimulatedLink(**conditions), Arena(), [Arena() for _ in range(players)]
        causes, rates = Counter(), []
        game.spawn(serve, server, link)
        for number, client in enumerate(clients):
            game.spawn(partial(join, client, link, pilot=Brain(f"{seed} {number}").think, backstage=True))
            client.mispredicted.connect(lambda difference: causes.update([cause_of(difference)]))
        for _ in range(seconds):
            await trio.sleep(1)
            rates += (peer.connection.outgoing.per_second for peer in server.peers)
        on_screen = {shot: target for shot, target in shots[False].items() if target}
        await trio.sleep(1)
        return {
            "mispredictions": [client.mispredictions for client in clients],
            "causes": causes,
            "hits": (sum(shots[True].get(shot) == target for shot, target in on_screen.items()), len(on_screen)),
            "rates": rates,
            "sent": statistics.mean(client.connection.outgoing.total for client in clients) / game.time,
        }

    with mock.patch.object(weapons, "fire_rail", watched):
        return in_a_game(body, seed=seed, fps=1)


def cause_of(difference):
    if difference.field == "gasp":
        return "deaths and respawns"
    return "blasts" if difference.field.startswith(("position", "velocity")) else difference.field


def crowded_server():
    async def body(game):
        game.spawn(serve, arena := Arena(), Port())
        while len(arena.peers) < CROWD:
            await trio.sleep(0.1)
        await trio.sleep(1)
        tick, wall, cpu = arena.tick, time.perf_counter(), time.process_time()
        sent = sum(peer.connection.outgoing.total for peer in arena.peers)
        await trio.sleep(CROWD_SECONDS)
        wall, cpu, ticks = time.perf_counter() - wall, time.process_time() - cpu, arena.tick - tick
        sent = sum(peer.connection.outgoing.total for peer in arena.peers) - sent
        assert sum(peer.connected for peer in arena.peers) == CROWD
        print(ticks / wall, cpu / ticks, sent / CROWD / CROWD_SECONDS, flush=True)

    in_a_game(body, fps=60, seconds=120)


class Extra(ByHand):
    """It runs about, turns and holds every trigger. It keeps no scene, so that one process can be many."""

    def __init__(self, join_string, fingerprint, seed):
        super().__init__(join_string, fingerprint)
        self.luck, self.course, self.net_id = random.Random(seed), 0, 0

    def note(self, message):
        super().note(message)
        if isinstance(message, SnapshotMessage) and not message.age and len(message.own) > 2:
            self.net_id = msgspec.msgpack.decode(message.own)[1]

    def act(self):
        self.poll()
        if not self.net_id:
            return self.flush()
        if self.luck.random() < 0.05:
            self.course = self.luck.uniform(-math.pi, math.pi)
        aim = math.remainder(self.course + self.number / 9, math.tau)
        keys = Keys(math.cos(self.course), math.sin(self.course), aim, True, True, 300)
        return self.order(keys, seen=max(0, self.tick - 5), avatar=self.net_id)


def crowd(join_string):
    async def body(game):
        extras = [Extra(join_string, NetSchema(Arena()).fingerprint, seed) for seed in range(CROWD)]
        while not all(extra.closed for extra in extras):
            for extra in extras:
                extra.act()
            await trio.sleep(1 / 30)

    in_a_game(body, fps=60, seconds=120)


def server_load():
    start = partial(subprocess.Popen, cwd=ROOT, env=environment(), stdout=subprocess.PIPE, text=True)
    command = [sys.executable, "-m", "tests.bench.net"]
    with start(command) as server, start([*command, server.stdout.readline().split()[-1]]):
        return map(float, server.stdout.readline().split())


def rows():
    for name, conditions, most in (("a clean link", CLEAN, 0), ("the bad link", BAD, 5)):
        counts = [along_the_walls(conditions, seed) for seed in SEEDS]
        yield (
            f"mispredictions in 9,000 ticks along walls, on {name}",
            f"{max(counts)} at most, in 5 runs",
            f"aim: {most}",
        )
    match = full_match(BAD)
    counts, (agreed, shots), rates = match["mispredictions"], match["hits"], match["rates"]
    causes = ", ".join(f"{count / sum(counts):.0%} {cause}" for cause, count in match["causes"].most_common())
    yield "the same for each player of a match of ten", f"{statistics.mean(counts):.0f}, at most {max(counts)}", causes
    yield "hits on the screen that the server agrees with", f"{agreed / shots:.2%} of {shots:,}", "aim: 99%"
    usual, worst = statistics.mean(rates) / 1e3, max(rates) / 1e3
    yield "what each of the ten receives", f"{usual:.2f} kB/s, and {worst:.2f} in the worst second", "aim: 8"
    yield "what each sends", f"{match['sent'] / 1e3:.1f} kB/s", ""
    rate, cpu, sent = server_load()
    load = f"{rate:.1f} ticks a second, at {cpu * 1e3:.1f} ms of CPU each ({cpu * 30:.0%} of a core)"
    yield f"Arena's server with {CROWD} clients over DTLS", load, f"each receives {sent / 1e3:.0f} kB/s"


if __name__ == "__main__":
    crowd(sys.argv[1]) if sys.argv[1:] else crowded_server()
