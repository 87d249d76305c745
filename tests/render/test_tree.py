"""A tree that is changed bit by bit, against its quads worked out from scratch."""

import cmath
import random
from dataclasses import dataclass, field

import numpy as np
import pytest

from render import RenderTree, TweenTracks, as_vec, quad_rows
from render.quads import as_array
from render.tree.batch import NOTHING, Batch
from render.tree.layout import ROTATION, X

SLOTS, REACH = 6, 100.0


@dataclass(eq=False)
class Twin:
    """Points are complex numbers."""

    item: object
    parent: "Twin | None"
    position: complex = 0j
    rotation: float = 0.0
    slot: int = -1
    turned: bool = False
    velocity: complex = 0j
    tracks: list = field(default_factory=list)

    def in_world(self, poses, time):
        origin, angle = (0j, 0.0) if self.parent is None else self.parent.in_world(poses, time)
        if self.slot < 0:
            return origin + cmath.rect(1, angle) * (self.position + self.velocity * time), angle + self.rotation
        x, y, own = poses[self.slot]
        return complex(x, y), own if self.turned else angle + self.rotation


def corners_of(batch):
    corners = (
        as_array(batch.instances.corners)[: 2 * batch.instances.count].view(complex)
        if batch.instances.count
        else np.zeros(0, complex)
    )
    return np.concatenate(
        [[], *(corners[run.first : run.first + run.count] + complex(run.origin_x, run.origin_y) for run in batch.runs)]
    )


def add(tree, parent, rank):
    item = tree.add(parent, rank)
    item.set_quads(as_vec(quad_rows([2, 5], 3, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1, 1, 1)))
    return item


@pytest.mark.parametrize("seed", range(12))
def test_quads_follow_writes_tracks_and_poses_in_and_out_of_view(seed):
    dice, tree, tracks, batch, twins = random.Random(seed), RenderTree(), TweenTracks(), Batch(), []
    poses, camera = np.zeros((SLOTS, 3)), 0j

    def somewhere(reach):
        return complex(dice.uniform(-reach, reach), dice.uniform(-reach, reach))

    def change(twin):
        while twin.tracks:
            tracks.remove(twin.tracks.pop())
        twin.slot, twin.turned = dice.randrange(-SLOTS, SLOTS), dice.random() < 0.5
        twin.position, twin.rotation, twin.velocity = somewhere(120), dice.choice([0.0, 1.0]), 0j
        tree.follow_pose(twin.item, twin.slot, twin.turned)
        twin.item.move(twin.position.real, twin.position.imag)
        twin.item.set_channel(ROTATION, twin.rotation)
        if dice.random() < 0.4:
            twin.velocity = somewhere(3)
            ends = [(end.real, end.imag) for end in (twin.position, twin.position + 100 * twin.velocity)]
            twin.tracks = tracks.add(twin.item, X, 0.0, 100.0, *ends, np.positive)

    for time in range(100):
        tree.begin()
        if time < 8 or dice.random() < 0.05:
            parent = dice.choice([None, *twins])
            twins.append(Twin(add(tree, tree.root if parent is None else parent.item, time), parent))
            change(twins[-1])
        elif dice.random() < 0.15:
            change(dice.choice(twins))
        elif dice.random() < 0.3 and not (twin := dice.choice(twins)).tracks:
            twin.position = somewhere(120)
            twin.item.move(twin.position.real, twin.position.imag)
        slot, step = dice.randrange(SLOTS), somewhere(300)
        poses[slot] = step.real, step.imag, dice.choice([poses[slot, 2], poses[slot, 2], dice.random()])
        camera += somewhere(4)
        tracks.apply(float(time))
        tree.set_poses(as_vec(poses))
        tree.finish()
        batch.pack(tree, tree.world, camera.real, camera.imag, REACH, REACH, False)

        placed = [twin.in_world(poses, time) for twin in twins]
        assert [complex(twin.item.left, twin.item.top) for twin in twins] == pytest.approx([at for at, _ in placed])
        expected = np.array([at + cmath.rect(1, angle) * corner for at, angle in placed for corner in (2 + 3j, 5 + 3j)])
        matches = abs(expected[:, None] - corners_of(batch)) < 1e-9
        in_view = np.maximum(abs((expected - camera).real), abs((expected - camera).imag)) <= REACH
        assert matches.any(axis=0).all()
        assert matches.any(axis=1)[in_view].all()


def test_poses_that_stand_still_or_move_out_of_sight_leave_nothing_to_send():
    tree, batch = RenderTree(), Batch()
    for slot in range(2):
        tree.follow_pose(item := tree.add(tree.root, slot), slot, True)
        add(tree, item, 0)

    def pack(*poses):
        tree.begin()
        tree.set_poses(as_vec(np.array(poses)))
        tree.finish()
        return batch.pack(tree, tree.world, 0.0, 0.0, REACH, REACH, False)

    assert pack((10, 0, 0), (900, 0, 0)) != NOTHING
    assert pack((10, 0, 0), (800, 0, 1)) == NOTHING
    assert pack((11, 0, 0), (800, 0, 1)) != NOTHING
    assert corners_of(batch).tolist() == [13 + 3j, 16 + 3j]
