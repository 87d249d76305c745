import textwrap

from nodes import Game, Scene
from nodes.editor.state import EditorState
from nodes.scene_files.schema import schema_of
from tests.kit import ACTIONS

LEVEL = """\
# The first level.
reactor_scene = 1

[root]
type = "Scene"
gravity   = [0, 900]  # pixels

[shared.crate]
type = "Box"
width = 20
height = 10

# What all stands on.
[node.Ground]
type = 'Body'
shape = { type = "Box", width = 400, height = 20 }
motion = "static"
position = [200, 290]   # the middle

[node.Shelf]
type = "Node"
position = [100, 50]
rotation = 1.5707963267948966
scale = 2

[node.Crate]
type = "Body"
shape = { shared = "crate" }
position = [1_00, 20]
connect.collision_entered = ["Crate/Look.destroy", "finish"]

[node."Crate/Look"]
type = "Label"
text = "# no comment"

[node.Hinge]
type = "RevoluteJoint"
a = { node = "Crate" }
b = { type = "None" }
position = [90, 20]

[node.Door]
type = "Node"
x = 7

[node.Opener]
type = "ClipPlayer"
tracks = [
    { target = { node = "Door" }, property = "position", keys = [[0, [10, 0]], [2, [30, 40]]] },
]

# The end.
"""


def editing(file, body, text=None, size=(800, 600)):
    """Return `body(state)`, for an editor of the file that has no window."""
    if text is not None:
        file.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
    with Game(Scene, folder=file.parent, size=size, actions=ACTIONS).session(seed=1) as run:
        return run.call(lambda: body(EditorState(run.game, file)))


def put(state, path, name, value):
    node = state.preview.nodes[path]
    state.change(node, schema_of(node).properties_of(node)[name], value)
    state.finish_edit()
    assert not state.is_error, state.message
