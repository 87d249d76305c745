"""The panels, laid out by Dear ImGui with nothing to draw on."""

import shutil

import trio
from slimgui import imgui

from nodes import Body, Node, Property
from nodes.inspector.debugger import Debugger
from nodes.inspector.game_view import GameView
from nodes.inspector.panels.panel import InspectorPanel
from nodes.inspector.panels.properties import groups_of, state_of
from nodes.inspector.state import InspectorState
from physics import Circle
from reactor import Signal, script
from tests.kit import play
from tests.nodes.scene_files.test_every_type import SAMPLES


class Awkward(Node):
    rang = Signal[object]()
    huge: int = 10**30
    note: str = "\ud800 100%s ##"
    later: float

    @property
    def broken(self) -> float:
        raise ZeroDivisionError

    @broken.setter
    def broken(self, value: float) -> None: ...

    @property
    def counted(self) -> int:
        raise AssertionError("a property with no setter was read")

    def __repr__(self) -> str:
        raise ZeroDivisionError

    @script
    async def ring(self) -> None:
        loop = self.loop = []
        loop.append(loop)
        self.name = self.note
        self.rang.emit([self, loop])
        await trio.sleep_forever()


def test_looking_at_every_type_of_node_in_every_tab_changes_nothing(imgui_context, assets, tmp_path):
    folder = shutil.copytree(assets, tmp_path / "game")
    (folder / "dim.glsl").write_text("uniform float amount; vec4 shade(vec4 color, vec2 uv) { return color * amount; }")

    async def body(scene):
        state = InspectorState(Debugger())
        state.debugger.attach(scene.game)
        state.attach(scene.game)
        panel, view = InspectorPanel(state), GameView(state)

        def frame():
            imgui.new_frame()
            panel.show(64, 440, 4_000)
            view.show(0, 0, 64, 64)
            imgui.render()

        try:
            for make in SAMPLES.values():
                scene.add(make())
            awkward = scene.add(Awkward())
            await trio.sleep(0.05)
            before, state.picks, state.script = scene.game.digest(), True, [*scene.game.runtime.loop.scripts][-1]
            imgui.get_io().add_mouse_pos_event(30, 30)
            state.select(awkward)
            state.debugger.profiler.end_frame()
            for state.wanted_tab in ("Scripts", "Signals", "Frames", "Nodes"):
                frame()
                frame()
            for node in {type(node): node for node in scene.walk()}.values():
                state.select(node)
                frame()
            state.shows_physics = True
            frame()
            return scene.game.digest() == before, state.edits.count, state.message
        finally:
            state.debugger.detach()

    assert play(body, folder=folder) == (True, 0, "")


def test_a_games_own_properties_are_listed_first_under_its_class_with_their_docs():
    class Comet(Body):
        tail = Property(4.0, doc="In pixels.")
        sparks = Property(8, fixed="make a new one", doc="How many.")
        heat = Property(0.0, saved=False)
        worth: int = 1

        @property
        def asleep(self) -> bool:
            raise AssertionError("a game's read-only property was read")

    def listed(node):
        return {title: {each.name: each.doc for each in group} for title, group in groups_of(node).items()}

    comet = Comet(Circle(3))
    comet.hits = 0
    assert list(listed(comet))[:3] == ["Comet", "Node", "Body"]
    assert listed(comet)["Comet"] == {"tail": "In pixels.", "worth": "", "sparks": "How many."}
    states = [[each.name for each in state_of(node)] for node in (comet, Body(Circle(3)))]
    assert states == [["heat", "hits"], ["asleep"]]
