"""The state of the connection, on screen."""

from collections import deque
from typing import Unpack

import trio

from nodes.core.node import NodeOptions
from nodes.drawing.label import Label
from nodes.drawing.layers import Overlay
from nodes.drawing.sketch import Sketch
from nodes.net.scene import NetScene
from reactor import script

WIDTH, HEIGHT, MARGIN = 220, 142, 10
SAMPLES = 50
REFRESH_SECONDS = 0.2
PANEL, INK, FAINT = (0.02, 0.03, 0.06, 0.86), (0.92, 0.95, 1), (0.58, 0.65, 0.76)
GOOD, BAD = (0.35, 0.85, 0.65), (1, 0.42, 0.35)


class NetOverlay(Overlay):
    """A panel for a `NetScene`, which shows the round trip, the loss, the traffic and the mispredictions.

    Below them is the traffic of the last ten seconds, in red where there was a misprediction. On a server it shows the
    worst round trip and loss of any client, and the traffic of all.
    """

    cosmetic = True
    readings: dict[str, str]
    """The text of each line that it shows, by the line's name."""

    def __init__(self, **options: Unpack[NodeOptions]) -> None:
        super().__init__(**{"position": (MARGIN, MARGIN), "z": 1_000, **options})  # type: ignore[arg-type]
        self.readings = {}
        self._graph_ = self.add(Sketch())
        self._names_ = self.add(Label("", size=13, color=FAINT, position=(MARGIN, 8)))
        self._numbers_ = self.add(Label("", size=13, color=INK, position=(WIDTH - MARGIN, 8), anchor="top_right"))

    @script
    async def _refresh_(self) -> None:
        scene = self.scene
        if not isinstance(scene, NetScene):
            raise TypeError(f"a NetOverlay needs a NetScene, and {type(scene).__name__} is a plain Scene")
        history: deque[tuple[int, bool]] = deque(maxlen=SAMPLES)
        mispredictions = scene.mispredictions
        while True:
            links = [scene.connection] if scene.connection else [peer.connection for peer in scene.peers]
            incoming = sum(link.incoming.per_second for link in links)
            outgoing = sum(link.outgoing.per_second for link in links)
            slowest = max(((link.round_trip, link.jitter) for link in links), default=(0, 0))
            self.readings = {
                "round trip": f"{slowest[0] * 1e3:.0f} ± {slowest[1] * 1e3:.0f} ms" if scene.connected else "no answer",
                "loss": f"{max((link.loss for link in links), default=0):.1%}",
                "in": f"{incoming / 1e3:.1f} kB/s",
                "out": f"{outgoing / 1e3:.1f} kB/s",
            }
            if not scene.is_server:
                self.readings["mispredictions"] = f"{scene.mispredictions:,}"
            else:
                self.readings["clients"] = f"{len(links)}"
            history.append((outgoing if scene.is_server else incoming, scene.mispredictions > mispredictions))
            mispredictions = scene.mispredictions
            if self.visible and not scene.backstage:
                self._draw_(history)
            await trio.sleep(REFRESH_SECONDS)

    def _draw_(self, history: deque[tuple[int, bool]]) -> None:
        self._names_.text, self._numbers_.text = "\n".join(self.readings), "\n".join(self.readings.values())
        self._graph_.clear()
        self._graph_.rectangle((WIDTH / 2, HEIGHT / 2), (WIDTH, HEIGHT), PANEL, radius=6)
        most, pitch = max(1_000, *(traffic for traffic, _ in history)), (WIDTH - 2 * MARGIN) / SAMPLES
        for index, (traffic, mispredicted) in enumerate(history, SAMPLES - len(history)):
            height = 1 + 27 * traffic / most
            center = MARGIN + (index + 0.5) * pitch, HEIGHT - MARGIN - height / 2
            self._graph_.rectangle(center, (pitch - 1, height), BAD if mispredicted else GOOD)
