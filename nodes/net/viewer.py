"""Steps through a server's dump: `python -m reactor nodes.net.viewer --dump FILE`."""

import bisect
import functools
import math

from exactmath import pow, sincos
from nodes.core.camera.camera import Camera
from nodes.core.scene import Scene
from nodes.drawing.label import Label
from nodes.drawing.layers import Overlay
from nodes.drawing.sketch import Sketch
from nodes.game import Game
from nodes.net.history import Dump, DumpBody, DumpFrame, Point, Pose, read_dump
from reactor import Option, ReactorError, script

WIDTH, HEIGHT, PANEL = 1100, 720, 150
COLORS = {"static": (0.3, 0.42, 0.38), "kinematic": (0.35, 0.62, 1), "dynamic": (1, 0.65, 0.25)}
TRIGGER, PAST, HIT, MISS = (0.7, 0.45, 1, 0.3), (1, 1, 1, 0.3), (1, 0.35, 0.35), (1, 0.9, 0.5, 0.7)
MOST_LINES = 5
STEPS = ("back", -1, False), ("on", 1, False), ("earlier", -1, True), ("later", 1, True)
HELP = "left, right: a tick     up, down: a shot     space: play     wheel: zoom"


class DumpViewer(Scene):
    """Shows the bodies at one tick. For each shot it also shows, in white, the world as the shooter saw it."""

    def __init__(self, dump: Dump) -> None:
        super().__init__()
        self.dump, self.index, self.playing = dump, 0, False
        self.poses: list[dict[int, Pose]] = []
        """For each frame, the poses of the bodies that ever move or leave."""
        moving = {number for frame in dump.frames[1:] for number in frame.poses}
        now: dict[int, Pose | None] = {}
        for frame in dump.frames:
            now |= {number: pose for number, pose in frame.poses.items() if number in moving}
            self.poses.append({number: pose for number, pose in now.items() if pose is not None})
            now = dict(self.poses[-1])
        fixed = {number: pose for number, pose in dump.frames[0].poses.items() if pose and number not in moving}
        self.camera = self.add(_camera_over(dump))
        ground, self.sketch = self.add(Sketch()), self.add(Sketch())
        for number, pose in fixed.items():
            _draw(ground, dump.bodies[number], pose)
        panel = self.add(Overlay(position=(0, HEIGHT - PANEL)))
        panel.add(Sketch()).rectangle((WIDTH / 2, PANEL / 2), (WIDTH, PANEL), (0.03, 0.04, 0.06))
        panel.add(Label(HELP, size=13, color=(0.55, 0.6, 0.7), position=(WIDTH - 12, 10), anchor="top_right"))
        self.caption = panel.add(Label("", size=14, position=(12, 8)))

    def start(self) -> None:
        self.go_to(0)
        for action, direction, shots_only in STEPS:
            move = functools.partial(self.step, direction, shots_only)
            self.input[action].pressed.connect(move)
            self.input[action].repeated.connect(move)

    def step(self, direction: int, shots_only: bool) -> None:
        frames = self.dump.frames
        ahead = range(self.index + direction, len(frames) if direction > 0 else -1, direction)
        self.go_to(next((index for index in ahead if frames[index].shots or not shots_only), self.index))

    @script
    async def toggle(self) -> None:
        async for _ in self.input["play"].pressed:
            self.playing = not self.playing

    @script
    async def play(self) -> None:
        owed = 0.0
        async for seconds in self.game.tick:
            ticks, owed = divmod(owed + self.playing * seconds * self.dump.tick_rate, 1)
            if ticks:
                self.go_to(self.index + int(ticks))

    @script
    async def zoom(self) -> None:
        async for notches in self.input.pointer.scrolled:
            held = self.camera.screen_to_world(self.input.pointer.position)
            self.camera.zoom = min(max(self.camera.zoom * pow(1.2, notches.y), 1e-6), 1e6)
            self.camera.position += held - self.camera.screen_to_world(self.input.pointer.position)

    def go_to(self, index: int) -> None:
        self.index = min(max(index, 0), len(self.dump.frames) - 1)
        frame, sketch = self.dump.frames[self.index], self.sketch
        sketch.clear()
        for number, pose in self.poses[self.index].items():
            _draw(sketch, self.dump.bodies[number], pose)
        for shot in frame.shots:
            for number, pose in self.poses_at(shot.at).items():
                _draw(sketch, self.dump.bodies[number], pose, PAST)
            sketch.line(shot.start, shot.point or shot.end, HIT if shot.hit else MISS, width=0)
        self.caption.text = "\n".join(_caption(frame))

    def poses_at(self, time: float) -> dict[int, Pose]:
        frames = self.dump.frames
        index = max(0, bisect.bisect_right(frames, time, key=lambda frame: frame.time) - 1)
        share = min(max((time - frames[index].time) * self.dump.tick_rate, 0), 1)
        after = self.poses[min(index + 1, len(frames) - 1)]
        between = {}
        for number, pose in self.poses[index].items():
            x, y, rotation = (a + (b - a) * share for a, b in zip(pose, after.get(number, pose), strict=True))
            between[number] = x, y, rotation
        return between


def _caption(frame: DumpFrame) -> list[str]:
    lines = [f"a shot {(frame.time - s.at) * 1e3:.0f} ms into the past hit {s.hit or 'nothing'}" for s in frame.shots]
    for sent in frame.commands:
        fields = (f"{name} {round(v, 2) if isinstance(v, float) else v}" for name, v in sent.command.items())
        lines.append(f"{sent.avatar}: {', '.join(fields)}"[:200])
    more = [f"and {len(lines) - MOST_LINES} more"] if len(lines) > MOST_LINES else []
    return [f"tick {frame.tick}, at {frame.time:.3f} s", *lines[:MOST_LINES], *more]


def _placed(corners: list[Point], pose: Pose) -> list[Point]:
    x, y, rotation = pose
    s, c = sincos(rotation)
    return [(x + c * u - s * v, y + s * u + c * v) for u, v in corners]


def _draw(sketch: Sketch, body: DumpBody, pose: Pose, color: tuple[float, ...] | None = None) -> None:
    color = color or (TRIGGER if body.trigger else COLORS[body.motion])
    for part in body.parts:
        corners = _placed(part.corners, pose)
        if len(corners) == 1:
            sketch.circle(corners[0], part.radius, color)
            continue
        if len(corners) > 2:
            sketch.triangles([p for i in range(2, len(corners)) for p in (corners[0], *corners[i - 1 : i + 1])], color)
        sketch.polyline(corners, color, width=2 * part.radius, closed=len(corners) > 2)


def _camera_over(dump: Dump) -> Camera:
    """A camera that shows the first frame, without the bodies that are far outside the static ones."""
    marks = [
        ((x + side * part.radius, y + side * part.radius), dump.bodies[number].motion)
        for number, pose in dump.frames[0].poses.items()
        for part in dump.bodies[number].parts
        for x, y in (_placed(part.corners, pose) if pose else ())
        for side in (-1, 1)
    ]
    corners = [corner for corner, _ in marks]
    if level := [corner for corner, motion in marks if motion == "static"]:
        low, high = zip(*_ranges(level), strict=True)
        reach = 2 * math.dist(low, high)
        corners = [corner for corner in corners if max(math.dist(corner, low), math.dist(corner, high)) <= reach]
    (left, right), (top, bottom) = _ranges(corners or [(0, 0)])
    fits = 0.94 * min(WIDTH / (right - left or WIDTH), (HEIGHT - PANEL) / (bottom - top or HEIGHT))
    zoom = min(max(fits, 1e-6), 1e6)
    return Camera(position=((left + right) / 2, (top + bottom) / 2 + PANEL / 2 / zoom), zoom=zoom)


def _ranges(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    return [(min(axis), max(axis)) for axis in zip(*points, strict=True)]


async def main(game: Game) -> None:
    if not game.options["dump"]:
        raise ReactorError("name the file to look at, which scene.dump(path) wrote: --dump FILE")
    await game.play(DumpViewer(read_dump(game.options["dump"])))


game = Game(
    main,
    title="Server dump",
    size=(WIDTH, HEIGHT),
    background=(0.08, 0.09, 0.12),
    actions={
        "back": ["left", "pad.left"],
        "on": ["right", "pad.right"],
        "earlier": ["up", "pad.up"],
        "later": ["down", "pad.down"],
        "play": ["space", "pad.a"],
    },
    options=[Option("dump", "", "the file that a server's scene.dump(path) wrote")],
)
