"""Edits meet a file that has changed meanwhile."""

import pytest

from nodes import SceneFileError, load_scene
from nodes.inspector.edits import Edits
from nodes.scene_files.schema import schema_of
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
