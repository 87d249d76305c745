"""Edits in a running game: saving them, undoing them, and dragging what joints hold."""

import math

import pytest
import trio

from nodes import Body, RevoluteJoint, RopeJoint, SceneFileError, load_scene
from nodes.inspector.debugger import Debugger
from nodes.inspector.edits import Edits
from nodes.inspector.moving import move
from nodes.inspector.state import InspectorState
from nodes.scene_files.schema import schema_of
from physics import Circle
from tests.kit import play

TEXT = 'reactor_scene = 1\n[root]\ntype = "Node"\n[node.Door]\ntype = "Node"\n'


def test_an_edit_of_a_node_that_was_renamed_by_hand_is_kept_and_leaves_the_file_whole(tmp_path):
    (file := tmp_path / "hall.toml").write_text(TEXT)

    async def edit(scene):
        door, edits = scene.add(load_scene("hall.toml")).find("Door"), Edits()
        edits.attach(scene.game.runtime)
        edits.change(door, schema_of(door).properties["z"], 3)
        file.write_text(renamed := TEXT.replace("Door", "Gate"))
        with pytest.raises(SceneFileError, match='has lost "Door"'):
            edits.save()
        assert file.read_text() == renamed
        file.write_text(TEXT)
        edits.save()
        return load_scene("hall.toml").find("Door").z

    assert play(edit, folder=tmp_path) == 3


def inspecting(scene):
    state = InspectorState(Debugger())
    state.attach(scene.game)
    return state


def test_a_drag_is_one_step_and_undo_reaches_past_a_save(tmp_path):
    (file := tmp_path / "hall.toml").write_bytes(first := f"\ufeff{TEXT}".replace("\n", "\r\n").encode())

    async def edit(scene):
        door, state = scene.add(load_scene("hall.toml")).find("Door"), inspecting(scene)
        for _ in range(3):
            move(state, [door], (10, 0))
        state.undo()
        assert (door.position, state.edits.count) == ((0, 0), 0)
        state.redo()
        state.edits.save()
        assert file.read_bytes() == first + b"position = [30, 0]\r\n"
        state.undo()
        state.edits.save()
        return door.position, load_scene("hall.toml").find("Door").position

    assert play(edit, folder=tmp_path) == ((0, 0), (0, 0))


@pytest.mark.parametrize("turn", [0, 1])
def test_a_drag_takes_a_swinging_chain_along_with_its_hinges(turn):
    async def swing(scene):
        scene.gravity = 0, 500
        upper, lower, weight = (scene.add(Body(Circle(2), position=(x, 0))) for x in (20, 40, 60))
        hinges = scene.add(RevoluteJoint(upper, None)), scene.add(RevoluteJoint(upper, lower, position=(30, 0)))
        scene.add(RopeJoint(lower, weight))
        await trio.sleep(0.3)
        state, before = inspecting(scene), lower.position

        def gaps():
            return [*(math.dist(*hinge.anchors) for hinge in hinges), (lower.position - weight.position).length()]

        resting = gaps()
        move(state, [lower], (100, -50), turn, (*before,))
        assert (*lower.position,) == pytest.approx((before.x + 100, before.y - 50))
        assert gaps() == pytest.approx(resting, abs=0.1)
        state.undo()
        assert (*lower.position,) == pytest.approx((*before,))
        assert gaps() == pytest.approx(resting, abs=0.1)

    play(swing)
