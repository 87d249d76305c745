"""The editor's panels, laid out by Dear ImGui with nothing to draw on."""

import math
import shutil

import pytest
from slimgui import imgui

from nodes import Node, PrismaticJoint, Property, RevoluteJoint, properties_of, save_scene
from nodes.editor.panels.layout import EditorLayout
from tests.nodes.editor.kit import LEVEL, editing
from tests.nodes.scene_files.test_every_type import SAMPLES


def frame(layout):
    imgui.new_frame()
    layout.show()
    imgui.render()


def test_looking_at_every_type_of_node_changes_nothing(imgui_context, assets, tmp_path):
    folder = shutil.copytree(assets, tmp_path / "game")
    (folder / "dim.glsl").write_text("uniform float amount; vec4 shade(vec4 color, vec2 uv) { return color * amount; }")

    def make(state):
        root = Node()
        for sample in SAMPLES.values():
            root.add(sample())
        save_scene(root, folder / "all.toml")

    def look(state):
        layout = EditorLayout(state, print)
        imgui.get_io().add_mouse_pos_event(550, 2000)
        for path in {type(node): path for path, node in state.preview.nodes.items()}.values():
            state.select(state.preview.nodes[path])
            frame(layout)
            assert (state.message, state.source.is_dirty) == ("", False), path

    editing(folder / "empty.toml", make)
    editing(folder / "all.toml", look)


@pytest.mark.parametrize("size", [(160, 90), (3840, 2160)])
def test_a_game_of_any_size_fills_the_view_and_zooming_keeps_the_point_under_the_mouse(imgui_context, tmp_path, size):
    def body(state):
        frame(layout := EditorLayout(state, print))
        view = layout.viewport
        assert 0.75 < size[0] * view.zoom / (view.area[2] - view.area[0]) < 1
        under = view.world.inverse_point((300, 1900))
        view.zoom_at((300, 1900), 3 * view.zoom)
        assert view.world.point(under) == pytest.approx((300, 1900))

    editing(tmp_path / "level.toml", body, LEVEL, size)


def test_which_properties_are_angles_is_declared():
    class Turret(Node):
        sweep = Property(math.pi).edited_as("angle")

    asked = (Turret, "sweep"), (Turret, "rotation"), (RevoluteJoint, "limits"), (PrismaticJoint, "limits")
    assert [properties_of(cls)[name].hint for cls, name in asked] == ["angle", "angle", "angle", None]
    with pytest.raises(ValueError, match='did you mean "angle"'):
        Property(0.0).edited_as("angel")


def type_in(layout, text, key="ENTER", *modifiers):
    io, keys = imgui.get_io(), [*(imgui.Key[f"MOD_{each}"] for each in modifiers), imgui.Key[f"KEY_{key}"]]
    for letter in text:
        io.add_input_character(ord(letter))
    for is_down in None, True, False:
        for each in keys * (is_down is not None):
            io.add_key_event(each, is_down)
        frame(layout)
    while layout.settling:
        frame(layout)


def test_the_list_of_types_asks_for_what_a_new_node_lacks(imgui_context, tmp_path):
    def body(state):
        frame(layout := EditorLayout(state, print))
        type_in(layout, "", "A", "CTRL")
        type_in(layout, "occl")
        type_in(layout, 'shape = { type = "Circle", radius = 3 }')
        return state.preview.nodes["Occluder"].shape.radius

    assert editing(tmp_path / "level.toml", body) == 3


def test_an_angle_is_typed_in_degrees_and_saved_in_radians(imgui_context, tmp_path):
    def body(state):
        state.select(state.preview.nodes["Door"])
        frame(layout := EditorLayout(state, print))
        imgui.get_io().add_mouse_pos_event(1080, 150)
        for is_down in False, True, False, False:
            imgui.get_io().add_mouse_button_event(0, is_down)
            frame(layout)
        type_in(layout, "90")
        return state.source.text

    assert f"x = 7\nrotation = {math.pi / 2}\n" in editing(tmp_path / "level.toml", body, LEVEL)
