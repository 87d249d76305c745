"""A network inside the process, on game time."""

import heapq
import itertools
from collections import deque

from reactor.net.transport import Transport
from reactor.randomness import ExactRandom
from reactor.running.runtime import current_runtime
from reactor.time.loop import game_time
from reactor.vectors import number

MOST_IN_FLIGHT = 1_024
"""How many datagrams can be on their way to one end, or waiting there. As a router does, the link drops the rest."""
HELD_BACK = (0.04, 0.1)
"""The least and the most seconds by which a reordered datagram is late."""
_MOST = {"round_trip": 10, "jitter": 10, "loss": 1, "duplicates": 1, "reordering": 1}


class SimulatedLink:
    """A network that serves as a server's door and its clients' route. It repeats for one `seed` and game seed.

    A datagram takes half of `round_trip`, give or take up to `jitter`, in seconds. `loss`, `duplicates` and
    `reordering` are the shares that vanish, come twice, and are overtaken. All five can be changed during a run.
    """

    def __init__(
        self,
        round_trip: float = 0,
        *,
        jitter: float = 0,
        loss: float = 0,
        duplicates: float = 0,
        reordering: float = 0,
        seed: int = 0,
    ) -> None:
        self.round_trip = round_trip
        self.jitter = jitter
        self.loss = loss
        self.duplicates = duplicates
        self.reordering = reordering
        self._seed = seed
        self._dials = 0
        self._is_open = False
        self._waiting: deque[Transport] = deque(maxlen=MOST_IN_FLIGHT)

    def __setattr__(self, name: str, value: float) -> None:
        if name in _MOST and not 0 <= number(value, name) <= _MOST[name]:
            unit = "a share" if _MOST[name] == 1 else "in seconds,"
            raise ValueError(f"{name} is {unit} from 0 to {_MOST[name]}, not {value}")
        super().__setattr__(name, value)

    def __str__(self) -> str:
        return "the simulated link"

    def dial(self) -> Transport:
        self._dials += 1
        runtime = current_runtime()
        name = f"link {runtime.seed if runtime else 0} {self._seed} {self._dials}"
        near, far = (_SimulatedTransport(self, ExactRandom(f"{name} {way}")) for way in ("up", "down"))
        near.other, far.other = far, near
        self._waiting.append(far)
        return near

    def open(self) -> None:
        if self._is_open:
            raise RuntimeError("this link leads to a server already: make one for each")
        self._is_open = True

    def accept(self) -> list[Transport]:
        transports = list(self._waiting)
        self._waiting.clear()
        return transports

    def close(self) -> None:
        self._is_open = False


class _SimulatedTransport:
    origin = "the simulated link"
    failure: str | None = None

    def __init__(self, link: SimulatedLink, random: ExactRandom) -> None:
        self.other: _SimulatedTransport | None = None
        self._link = link
        self._random = random
        self._coming: list[tuple[float, int, bytes]] = []
        self._order = itertools.count()

    def send(self, datagram: bytes) -> None:
        link, random, other = self._link, self._random, self.other
        if other is None or other.other is None or random.random() < link.loss:
            return
        for _ in range(1 + (random.random() < link.duplicates)):
            delay = max(0.0, link.round_trip / 2 + random.uniform(-link.jitter, link.jitter))
            if random.random() < link.reordering:
                delay += random.uniform(*HELD_BACK)
            if len(other._coming) < MOST_IN_FLIGHT:
                heapq.heappush(other._coming, (game_time() + delay, next(self._order), datagram))

    def receive(self) -> list[tuple[float, bytes]]:
        now, arrived = game_time(), []
        while self._coming and self._coming[0][0] <= now:
            time, _, datagram = heapq.heappop(self._coming)
            arrived.append((time, datagram))
        return arrived

    def close(self) -> None:
        self.other = None
        self._coming.clear()
