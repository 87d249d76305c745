"""What clips cost between their keys and at them, and what skeletons cost."""

import itertools
import statistics
import time

import numpy as np

from nodes import Bezier, Bone, Clip, Node, Scene, Skeleton, SkinnedMesh, Sprite, TwoBoneIK
from render import Image
from tests.bench.frames import frame_cost
from tests.kit import play, ticks

NODES, FRAMES, REPEATS = 10_000, 60, 3
SKELETONS = 100
EASE = Bezier(0.4, 0, 0.2, 1)
SKIN = Image(np.full((6, 12, 4), 255, np.uint8))


def idle(node, index):
    pass


def tweened(node, index):
    node.tween("position", to=(100, index), seconds=100, ease=EASE)


def between_keys(node, index):
    Clip(node, {"position": {0: (0, 0), 100: (100, index), 200: (0, 0)}}, ease=EASE, at_end="loop").play()


def one_key_each(node, index):
    middle = 0.1 + 0.8 * index / NODES
    Clip(node, {"position": {0: (0, 0), middle: (100, index), 200: (0, 0)}}, ease=EASE, at_end="loop").play()


def cpu_seconds(start_one):
    """For starting them all, and for the next second of game time."""

    async def body(scene):
        nodes = [scene.add(Node()) for _ in range(NODES)]
        began = time.process_time()
        for index, node in enumerate(nodes):
            start_one(node, index)
        await ticks(scene, 1)
        started = time.process_time()
        await ticks(scene, FRAMES)
        return started - began, time.process_time() - started

    return [statistics.median(column) for column in zip(*(play(body) for _ in range(REPEATS)), strict=True)]


class Starfish(Skeleton):
    """Five limbs of four bones. Each bone has five eased keys a second, at times of its own."""

    def __init__(self, index, dress):
        super().__init__(position=(64 + index % 10 * 128, 36 + index // 10 * 72))
        for limb in range(5):
            bone = self
            for part in range(4):
                place = {"position": (10, 0)} if part else {"rotation": limb * 1.25}
                bone = bone.add(Bone(10, name=f"Bone{4 * limb + part}", **place))
        dress(self)
        self.gaits = [self.gait(self.bones, reach, speed=1 + index / 500) for reach in (0.2, 0.4)]
        self.gaits[0].play().seek(index / 100)

    def gait(self, bones, reach, **options):
        tracks = {}
        for number, bone in enumerate(bones):
            times = [0, *(key / 5 + number / 150 for key in range(1, 5)), 1]
            angles = [bone.rotation + reach * side for side in (0, 1, -1, 1, -1, 0)]
            tracks[f"{bone.name}.rotation"] = dict(zip(times, angles, strict=True))
        return Clip(self, tracks, ease="sine_in_out", at_end="loop", fade=0.3, **options)


def with_sprites(starfish):
    for bone in starfish.bones:
        bone.add(Sprite(SKIN, pivot=(0, 0.5)))


def with_mesh(starfish):
    starfish.add(SkinnedMesh.grid((80, 80), (11, 11), image=SKIN))


def with_ik(starfish):
    with_mesh(starfish)
    starfish.bone("Bone1").add(TwoBoneIK(starfish.add(Node(position=(12, 8)))))


def skeleton_frames(dress, blends=False):
    """The mean and the worst frame. If it `blends`, each has a second layer, and fades to another clip every second."""

    async def body(scene):
        sea, frames = Scene(), itertools.count()
        school = [sea.add(Starfish(index, dress)) for index in range(SKELETONS)]
        scene.game.spawn(scene.game.play, sea)
        for starfish in school if blends else ():
            starfish.gait(starfish.bones[:4], 0.6, layer=1, weight=0.7).play()

        def change_gaits():
            second, frame = divmod(next(frames), 60)
            for starfish in school[frame::60] if blends else ():
                starfish.gaits[1 - second % 2].play()

        return [await frame_cost(scene.game, 2 * FRAMES, change_gaits, average) for average in (statistics.mean, max)]

    mean, worst = play(body, size=(1280, 720))
    return f"{mean.own:.1f} ms, at worst {worst.own:.1f}", f"draw calls: {mean.calls}"


def rows():
    yield from clip_rows()
    yield "100 skeletons of 20 bones, with a sprite on each bone", *skeleton_frames(with_sprites)
    yield "with a skinned mesh of 144 vertices each", *skeleton_frames(with_mesh)
    yield "those meshes, with a second layer, and a fade each second", *skeleton_frames(with_mesh, blends=True)
    yield "those meshes, with a TwoBoneIK each", *skeleton_frames(with_ik)


def clip_rows():
    (_, still), (tween, _), (clip, quiet), (_, busy) = map(cpu_seconds, (idle, tweened, between_keys, one_key_each))
    return [
        (
            "a headless frame, 10,000 clips between keys",
            f"{quiet / FRAMES * 1e6:.0f} µs",
            f"with no clips {still / FRAMES * 1e6:.0f} µs",
        ),
        ("a clip passes a key", f"{(busy - quiet) / NODES * 1e6:.0f} µs", ""),
        (
            "make and start a clip of three keys",
            f"{clip / NODES * 1e6:.0f} µs",
            f"a tween {tween / NODES * 1e6:.0f} µs",
        ),
    ]
