"""The server's recent past, and the JSON file that it is saved as."""

import os
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

import physics
from nodes.core.node import Node
from nodes.core.queries import RayHit
from nodes.core.scene import Scene
from reactor import Pair, ReactorError, pair

FORMAT, VERSION = "reactor-server-dump", 1
SECONDS = 10
LARGEST_FILE = 256 * 2**20

Number = Annotated[float, Meta(ge=-1e15, le=1e15)]
Point = tuple[Number, Number]
Pose = tuple[Number, Number, Number]


class DumpPart(Struct):
    """A convex piece of a shape: its corners, rounded by a radius."""

    corners: Annotated[list[Point], Meta(min_length=1)]
    radius: Annotated[float, Meta(ge=0, le=1e15)]


class DumpBody(Struct):
    name: str
    motion: Literal["static", "kinematic", "dynamic"]
    trigger: bool
    parts: list[DumpPart]


class DumpShot(Struct):
    """A ray that was cast into the past."""

    start: Point
    end: Point
    at: Number
    hit: str | None
    point: Point | None


class DumpCommand(Struct):
    avatar: str
    command: dict[str, Any]
    seen_at: Number | None


class DumpFrame(Struct):
    tick: int
    time: Number
    poses: dict[int, Pose | None]
    """The poses that differ from the previous frame's, by index in `bodies`. A body that has left has None."""
    commands: list[DumpCommand]
    shots: list[DumpShot]


class Dump(Struct):
    format: Literal["reactor-server-dump"]
    version: int
    tick_rate: Annotated[int, Meta(ge=1)]
    bodies: list[DumpBody]
    frames: list[DumpFrame]


@dataclass(slots=True)
class _RecordedTick:
    number: int
    time: float
    bodies: list[physics.Body] = field(default_factory=list)
    poses: bytes = b""
    commands: list[tuple[Node, Any, float | None]] = field(default_factory=list)
    shots: list[DumpShot] = field(default_factory=list)


class ServerHistory:
    """Keeps raw poses and commands on each tick, and converts them only when a dump is saved."""

    def __init__(self, scene: Scene, tick_rate: int) -> None:
        self._scene, self._tick_rate = scene, tick_rate
        self._ticks: deque[_RecordedTick] = deque(maxlen=SECONDS * tick_rate)

    def begin_tick(self, tick: int) -> None:
        self._ticks.append(_RecordedTick(tick, self._scene.game.time))
        self.record_poses()

    def record_poses(self) -> None:
        world, tick = self._scene.world, self._ticks[-1]
        tick.bodies, tick.poses = world.bodies, bytes(memoryview(world.poses()))

    def record_command(self, avatar: Node, command: Any, seen_at: float | None) -> None:
        self._ticks[-1].commands.append((avatar, command, seen_at))

    def record_shot(self, start: Pair, end: Pair, at: float, hit: RayHit | None) -> None:
        if self._ticks:
            target = (None, None) if hit is None else (_name(hit.body), (hit.point.x, hit.point.y))
            self._ticks[-1].shots.append(DumpShot(pair(start, "start"), pair(end, "end"), at, *target))

    def save(self, path: str | os.PathLike[str]) -> None:
        numbers: dict[physics.Body, int] = {}
        frames: list[DumpFrame] = []
        before: dict[int, Pose] = {}
        for tick in self._ticks:
            values = memoryview(tick.poses).cast("d")
            now: dict[int, Pose] = {}
            for body in tick.bodies:
                x, y, rotation = values[3 * body.slot : 3 * body.slot + 3]
                now[numbers.setdefault(body, len(numbers))] = x, y, rotation
            poses = {number: now.get(number) for number in before | now if now.get(number) != before.get(number)}
            commands = [
                DumpCommand(_name(who), msgspec.structs.asdict(what), seen) for who, what, seen in tick.commands
            ]
            frames.append(DumpFrame(tick.number, tick.time, poses, commands, tick.shots))
            before = now
        dump = Dump("reactor-server-dump", VERSION, self._tick_rate, list(map(_dump_body, numbers)), frames)
        Path(path).write_bytes(msgspec.json.encode(dump) + b"\n")


def read_dump(path: str | os.PathLike[str]) -> Dump:
    class Header(Struct):
        format: str = ""
        version: int = 0

    try:
        if Path(path).stat().st_size > LARGEST_FILE:
            raise ReactorError(f'"{path}" is larger than the {LARGEST_FILE >> 20} MiB that a dump can be')
        text = Path(path).read_text("utf-8-sig")
        heading = msgspec.json.decode(text, type=Header)
        if heading.format != FORMAT:
            raise ReactorError(f'"{path}" is not a server\'s dump: scene.dump(path) writes one')
        if heading.version != VERSION:
            raise ReactorError(f'"{path}" is a dump of version {heading.version}, and this Reactor reads {VERSION}')
        dump = msgspec.json.decode(text, type=Dump)
    except OSError as error:
        raise ReactorError(f'cannot read "{path}": {error.strerror}') from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ReactorError(f'"{path}" is not a server\'s dump in UTF-8 JSON: {error}') from None
    if not dump.frames:
        raise ReactorError(f'"{path}" has no ticks: it was saved before the server had run one')
    if any(not 0 <= number < len(dump.bodies) for frame in dump.frames for number in frame.poses):
        raise ReactorError(f'"{path}" is damaged: a frame has the pose of a body that it does not list')
    return dump


def _name(node: object) -> str:
    name = getattr(node, "name", "body")
    return f"{name} {id}" if (id := getattr(node, "net_id", 0)) else name


def _dump_body(body: physics.Body) -> DumpBody:
    parts = [DumpPart(corners, radius) for corners, radius in body.shape.parts]
    return DumpBody(_name(body.user), body.motion.name.lower(), body.trigger, parts)  # type: ignore[arg-type]
