"""The commands on the tree, the handles and the timeline, with no window."""

import math
import random

import pytest

from nodes import Game, Scene, SceneFileError, load_scene
from nodes.editor import commands
from nodes.inspector.handles import Snapping, handles_of
from nodes.inspector.moving import move
from tests.nodes.editor.kit import LEVEL, editing, put

FREE, GRID = Snapping(None), Snapping(16)


def edited(folder, body, text=LEVEL):
    """Return the text that is saved after `body(state)`."""

    def and_save(state):
        body(state)
        state.save()
        assert not state.is_error

    editing(folder / "level.toml", and_save, text)
    return (folder / "level.toml").read_text()


def at(state, *paths):
    return [state.preview.nodes[path] for path in paths]


def drag(state, path, start, end, snapping=FREE):
    (node,) = at(state, path)
    (handle,) = (each for each in handles_of(state, node, [node], 0.5) if math.dist(each.place, start) < 1e-6)
    for point in ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2), end:
        handle.drag(point, snapping)
    assert not state.is_error, state.message
    state.finish_edit()


def test_references_and_connections_follow_a_new_name(tmp_path):
    text = edited(tmp_path, lambda state: commands.rename(state, *at(state, "Crate"), "Chest"))
    assert text == LEVEL.replace("Crate", "Chest")


def test_a_reparented_node_keeps_its_place_in_the_world_and_its_references(tmp_path):
    edited(tmp_path, lambda state: commands.reparent(state, at(state, "Crate"), *at(state, "Shelf")))
    level = load_scene(tmp_path / "level.toml")
    crate = level.find("Shelf/Crate")
    assert (crate.position, crate.rotation, crate.scale) == ((-15, 0), -math.pi / 2, (0.5, 0.5))
    assert level.find("Hinge").a is crate


def test_a_reordered_node_takes_its_comments_along(tmp_path):
    text = edited(tmp_path, lambda state: commands.reparent(state, at(state, "Ground"), *at(state, ".", "Crate")))
    ground = LEVEL[LEVEL.index("\n# What all") : LEVEL.index("\n[node.Shelf]")]
    assert text == LEVEL.replace(ground, "").replace("\n[node.Crate]", ground + "\n[node.Crate]")


def test_copies_refer_to_each_other(tmp_path):
    text = edited(tmp_path, lambda state: commands.duplicate(state, at(state, "Crate", "Hinge")))
    level = load_scene(tmp_path / "level.toml")
    assert [node.name for node in level.children][2:6] == ["Crate", "Crate2", "Hinge", "Hinge2"]
    assert (level.find("Hinge2").a, level.find("Hinge").a) == (level.find("Crate2"), level.find("Crate"))
    assert '["Crate2/Look.destroy", "finish"]' in text


def test_a_deleted_node_takes_its_joints_tracks_and_connections_along(tmp_path):
    assert '= ["finish"]' in edited(tmp_path, lambda state: commands.delete(state, at(state, "Crate/Look")))
    edited(tmp_path, lambda state: commands.delete(state, at(state, "Crate", "Door")))
    level = load_scene(tmp_path / "level.toml")
    assert ([node.name for node in level.children], level.find("Opener").tracks) == (["Ground", "Shelf", "Opener"], ())


def test_an_instance_is_added_and_its_parts_are_overridden_but_not_moved(tmp_path):
    (tmp_path / "gold_coin.toml").write_text('reactor_scene = 1\n[root]\ntype = "Node"\n[node.Face]\ntype = "Label"\n')

    def body(state):
        commands.add(state, {"instance": "gold_coin.toml"}, *at(state, "."), (32, 48))
        with pytest.raises(ValueError, match="an instance or a constructor makes it"):
            commands.reparent(state, at(state, "GoldCoin/Face"), *at(state, "."))
        with pytest.raises(SceneFileError, match="inside itself"):
            commands.add(state, {"instance": "level.toml"}, *at(state, "."))
        commands.delete(state, at(state, "GoldCoin/Face"))

    added = (
        '[node.GoldCoin]\ninstance = "gold_coin.toml"\nposition = [32, 48]\n\n[node."GoldCoin/Face"]\nremove = true\n'
    )
    assert edited(tmp_path, body) == LEVEL.replace("# The end", added + "\n# The end")


def test_a_drag_snaps_is_one_step_and_takes_the_joint_along(tmp_path):
    def body(state):
        drag(state, "Crate", (100, 20), (163, 61), GRID)
        assert len(state.history.done) == 1

    assert edited(tmp_path, body) == LEVEL.replace("[1_00, 20]", "[160, 64]").replace("[90, 20]", "[150, 64]")


def test_a_turn_snaps_to_15_degrees_and_takes_the_joint_round(tmp_path):
    edited(tmp_path, lambda state: drag(state, "Crate", (100, -2), (140, 22), GRID))
    level = load_scene(tmp_path / "level.toml")
    assert (level.find("Crate").rotation, level.find("Hinge").position) == (math.pi / 2, (100, 10))


def test_a_joint_that_is_dragged_by_itself_moves_its_anchor(tmp_path):
    text = edited(tmp_path, lambda state: drag(state, "Hinge", (90, 20), (110, 20)))
    assert text == LEVEL.replace("[90, 20]", "[110, 20]")


@pytest.mark.parametrize(
    ("before", "start", "end", "after"),
    [
        ('shape = { type = "Circle", radius = 10, offset = [5, 0] }', (15, 0), (30, 3), ("= 10", "= 25")),
        ('shape = { type = "Box", width = 40, height = 20 }', (20, 10), (25, 4), ("40, height = 20", "50, height = 8")),
        ('shape = { type = "Chain", points = [[0, 9], [40, 9]] }', (20, 9), (20, 30), ("9], [", "9], [20, 30], [")),
        ('shape = { type = "Compound", shapes = [{ type = "Circle", radius = 8 }] }', (8, 0), (9, 0), ("8", "9")),
        ('type = "PointLight"\nradius = 50', (50, 0), (30, 30), ("50", "42.43")),
        ('type = "Line"\nscale = 2\npoints = [[5, 5], [20, 0]]', (40, 0), (60, 8), ("[20, 0]", "[30, 4]")),
        ('type = "Node"\nscale = [1, 1]', (17, 17), (34, 34), ("[1, 1]", "[2, 2]")),
    ],
)
def test_handles_change_shapes_radii_points_and_scales(tmp_path, before, start, end, after):
    table = before if before.startswith("type") else f'type = "Body"\n{before}'
    text = f'reactor_scene = 1\n[root]\ntype = "Scene"\n[node.A]\n{table}\n'
    assert edited(tmp_path, lambda state: drag(state, "A", start, end), text) == text.replace(*after)


def test_scrubbing_shows_the_clip_and_never_reaches_the_file(tmp_path):
    def body(state):
        state.clip.open(*at(state, "Opener"))
        state.clip.scrub(1)
        put(state, "Door", "z", 1)
        assert state.preview.nodes["Door"].position == (20, 20)
        commands.reparent(state, at(state, "Door"), *at(state, "Ground"))
        state.clip.open(None)

    edited(tmp_path, body)
    assert load_scene(tmp_path / "level.toml").find("Ground/Door").world_position == (7, 0)


def test_keys_are_set_moved_and_removed_and_the_saved_clip_plays_them(tmp_path):
    def body(state):
        clip = state.clip
        clip.open(*at(state, "Opener"))
        clip.scrub(1)
        move(state, at(state, "Door"), (30, -20))
        clip.set_key(*at(state, "Shelf"), "opacity")
        clip.scrub(0)
        put(state, "Shelf", "opacity", 0)
        assert (clip.move_key(0, 1, 2), clip.move_key(0, 1, 0.5)) == (False, True)
        clip.remove_key(0, 2)

    assert "x = 7\n" in edited(tmp_path, body)
    with Game(Scene, folder=tmp_path).session(scene=lambda: load_scene("level.toml")) as run:
        assert run.scene.find("Shelf").opacity == 1
        run.call(run.scene.find("Opener").play)
        run.step(15)
        assert (run.scene.find("Door").position, run.scene.find("Shelf").opacity) == ((30, 0), 0.25)


def test_a_track_cannot_name_what_is_not_a_declared_property(tmp_path):
    with pytest.raises(SceneFileError, match='no property "_values_" to animate'):
        editing(tmp_path / "level.toml", print, LEVEL.replace('"position", keys', '"_values_", keys'))


def random_edit(state, dice):
    paths = [path for path in state.preview.nodes if path != "."] or ["."]
    (node,), (parent,) = at(state, dice.choice(paths)), at(state, dice.choice([".", *paths]))
    kind = dice.choice(["Node", "Body", "Label", "Button", "Line"])
    edits = [
        lambda: commands.add(state, {"type": kind, **commands.first_arguments(state, kind)}, parent, (8, 9)),
        lambda: commands.duplicate(state, [node]),
        lambda: commands.rename(state, node, dice.choice(["Crate", "a.b", 'é "#"', "Door2"])),
        lambda: commands.reparent(state, [node], parent, dice.choice([None, *parent.children])),
        lambda: commands.delete(state, [node]),
        lambda: commands.reset(state, node, "position"),
        lambda: move(state, [node], (dice.randint(-9, 9), 1), dice.choice([0, 0.5])),
        state.undo,
        state.redo,
    ]
    try:
        dice.choice(edits)()
    except ValueError as error:
        assert "inside itself" in str(error) or "cannot be" in str(error)
    state.finish_edit()
    assert not state.is_error, state.message


def facts(root):
    return [(each.name, type(each), len(each.children), each.z, round(each.rotation, 5)) for each in root.walk()]


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_with_undo_and_redo_agree_with_saving_and_loading(tmp_path, seed):
    def body(state):
        dice, seen = random.Random(seed), {0: (first, facts(state.preview.root))}

        def saved():
            state.save()
            assert facts(load_scene(file)) == facts(state.preview.root)
            return file.read_bytes(), facts(state.preview.root)

        for _ in range(16):
            random_edit(state, dice)
            seen[len(state.history.done)] = saved()
        for step, stack in (state.undo, state.history.done), (state.redo, state.history.undone):
            while stack:
                step()
                assert saved() == seen[len(state.history.done)]
        assert len(seen) > 3
        assert seen[0][0] == first

    first = LEVEL.replace("\n", "\r\n" if seed % 2 else "\n").encode()
    editing(file := tmp_path / "level.toml", body, first)


def test_a_parent_with_no_scale_is_refused_since_the_place_would_be_lost(tmp_path):
    def attempt(state):
        with pytest.raises(ValueError, match="scale is 0"):
            commands.reparent(state, at(state, "Crate"), *at(state, "Flat"))

    text = LEVEL + '\n[node.Flat]\ntype = "Node"\nscale = [0, 1]\n'
    assert edited(tmp_path, attempt, text) == text
