"""What the editor reads, writes and keeps safe."""

import pytest

from nodes import Body, Label, Node, Property, SceneFileError, load_scene, register
from nodes.editor import commands
from nodes.editor.source import ChangedOnDisk
from physics import Circle
from reactor import script
from tests.nodes.editor.kit import LEVEL, editing, put

CALLS = []


@register(name="EditedMine")
class Mine(Body):
    fuse = Property(1.0)

    def __init__(self, **options):
        super().__init__(Circle(4), **options)
        if self.fuse < 0:
            raise ZeroDivisionError("no such fuse")
        self.opacity = 0.5
        self.add(Label("made", name="Part"))
        self.spawn(self.tick)
        self.destroyed.connect(lambda _: CALLS.append("destroyed"))

    def awake(self):
        CALLS.append("awake")

    def start(self):
        CALLS.append("start")

    @script
    async def tick(self):
        CALLS.append("script")
        self.add(Node())


MINED = 'reactor_scene = 1\n[root]\ntype = "Scene"\ngravity = [0, 900]\n[node.Mine]\ntype = "EditedMine"\n'
SPELLINGS = {
    "plain": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "no last line end": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("spelt", SPELLINGS.values(), ids=SPELLINGS)
def test_an_edit_changes_only_its_own_line_and_undo_gives_the_first_bytes(tmp_path, spelt):
    def body(state):
        state.save()
        assert file.read_bytes() == spelt(LEVEL)
        put(state, "Ground", "position", (208.0, 290.5))
        put(state, "Ground", "friction", 0.25)
        state.save()
        edited = LEVEL.replace("[200, 290]   # the middle", "[208, 290.5]   # the middle\nfriction = 0.25")
        assert file.read_bytes() == spelt(edited)
        state.undo()
        state.undo()
        state.save()

    editing(file := tmp_path / "level.toml", body, spelt(LEVEL))
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (spelt(LEVEL), [file])


@pytest.mark.parametrize(
    "spelling",
    [
        '[node.A]\ntype = "Body"\n[node.A.shape]  # kept\ntype = "Circle"\nradius = 3\n',
        '[node.A]\ntype = "Body"\nshape.type = "Circle"  # kept\nshape.radius = 3\n',
        '[node]\n# kept\nA = { type = "Body", shape = { type = "Circle", radius = 3 } }\n',
        '  [ node . "A" ]\n\t"type"="Body"\n\tshape={type="Circle",radius=3}# kept\n',
    ],
)
def test_each_way_in_which_toml_spells_a_node_can_be_edited(tmp_path, spelling):
    def body(state):
        put(state, "A", "shape", Circle(5))
        put(state, "A", "z", 2)
        commands.duplicate(state, [state.preview.nodes["A"]])
        commands.rename(state, state.preview.nodes["A"], "B c")
        state.save()

    editing(file := tmp_path / "level.toml", body, 'reactor_scene = 1\n[root]\ntype = "Node"\n' + spelling)
    assert [(each.name, each.shape.radius, each.z) for each in load_scene(file).children] == [
        ("B c", 5, 2),
        ("A2", 5, 2),
    ]
    assert "# kept" in file.read_text()


def test_no_hook_or_script_runs_and_nothing_that_code_does_is_written(tmp_path):
    def body(state):
        put(state, "Mine", "fuse", 3)
        put(state, "Mine", "opacity", 0.25)
        put(state, "Mine/Part", "z", 1)
        state.save()
        return list(CALLS)

    CALLS.clear()
    assert editing(file := tmp_path / "level.toml", body, MINED) == []
    assert file.read_text() == MINED + 'fuse = 3\nset.opacity = 0.25\n\n[node."Mine/Part"]\nz = 1\n'


def test_an_edit_that_a_games_class_raises_for_is_refused_and_loses_nothing(tmp_path):
    def body(state):
        put(state, "Mine", "fuse", 2)
        with pytest.raises(AssertionError, match=r"no such fuse \(ZeroDivisionError in test_document.py, line"):
            put(state, "Mine", "fuse", -1)
        return state.source.text, state.preview.nodes["Mine"].fuse, len(state.history.done)

    assert editing(tmp_path / "level.toml", body, MINED) == (MINED + "fuse = 2\n", 2, 1)


def test_unsaved_changes_are_back_after_a_crash_and_undo_drops_them(tmp_path):
    editing(file := tmp_path / "level.toml", lambda state: put(state, "Door", "z", 4), LEVEL)
    assert file.read_text() == LEVEL

    def again(state):
        recovered = state.preview.nodes["Door"].z
        state.undo()
        return recovered, state.source.text

    assert editing(file, again) == (4, LEVEL)
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize("after_a_crash", [False, True])
def test_a_file_that_has_changed_on_disk_is_not_overwritten_unasked(tmp_path, after_a_crash):
    file, theirs = tmp_path / "level.toml", LEVEL + "# theirs\n"

    def both_edit(state):
        put(state, "Door", "z", 4)
        file.write_bytes(theirs.encode())
        return None if after_a_crash else save(state)

    def save(state):
        state.follow_disk()
        with pytest.raises(ChangedOnDisk):
            state.save()
        state.reload()
        assert state.source.text == file.read_text() == theirs
        state.undo()
        state.save()

    editing(file, both_edit, LEVEL)
    if after_a_crash:
        editing(file, save)
    assert load_scene(file).find("Door").z == 4


def test_a_file_with_no_unsaved_changes_follows_the_disk(tmp_path):
    def body(state):
        file.write_text(LEVEL.replace("x = 7", "x = 70"))
        state.follow_disk()
        return state.preview.nodes["Door"].x, state.source.is_dirty

    file = tmp_path / "level.toml"
    assert editing(file, body, LEVEL) == (70, False)


def test_a_new_file_starts_as_an_empty_scene_and_another_kind_of_file_is_refused(tmp_path):
    editing(file := tmp_path / "new.toml", lambda state: state.save())
    assert file.read_text() == 'reactor_scene = 1\n\n[root]\ntype = "Scene"\n'
    with pytest.raises(SceneFileError, match="has to begin with"):
        editing(tmp_path / "pyproject.toml", print, "[project]\n")


def test_a_part_of_a_level_may_be_on_a_layer_that_another_file_declares(tmp_path):
    (tmp_path / "level.toml").write_text('reactor_scene = 1\n[root]\ntype = "Scene"\nlayers = ["loot"]\n')
    coin = 'reactor_scene = 1\n[root]\ntype = "Body"\nshape = { type = "Circle", radius = 3 }\nlayer = "loot"\n'
    assert editing(tmp_path / "coin.toml", lambda state: state.preview.root.layer, coin) == "loot"


@pytest.mark.skipif("sys.platform == 'win32'", reason="it has no such permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_save_keeps_the_files_permissions(tmp_path, mode):
    def change(state):
        file.chmod(mode)
        put(state, "Door", "z", 3)
        state.save()

    editing(file := tmp_path / "level.toml", change, LEVEL)
    assert ("z = 3" in file.read_text(), file.stat().st_mode & 0o777) == (True, mode)
