"""The inspector with many nodes and scripts, and scene files of many nodes."""

import tempfile
import time
from pathlib import Path

from nodes import Game, Node, Sprite, load_scene, save_scene
from nodes.editor.state import EditorState
from nodes.inspector.moving import move
from tests.kit import ROOT, python
from tests.xvfb import xvfb

EDITED = 1_000
NODES = 10_000
OPEN = """
import statistics, time, trio, reactor
from nodes import Game, Node, Scene
from nodes.inspector import inspector
inspector.perf_counter = time.thread_time

class Sleeper(Node):
    @reactor.script
    async def sleep(self):
        await trio.sleep(1000)

class Crowd(Scene):
    @reactor.script
    async def measure(self):
        from nodes.inspector.profiler import INSPECTOR
        sleepers = [self.add(Sleeper()) for _ in range(%d)]
        game.runtime.adapter.toggle_inspector()
        state = game.runtime.window.overlay._state
        state.select(sleepers[-1])
        for tab in "Nodes", "Scripts":
            state.wanted_tab = tab
            for _ in range(70):
                await game.frame
            print(statistics.mean(frame[INSPECTOR, ""] for frame in list(state.debugger.profiler.frames)[-60:]))
        self.finish()

game = Game(Crowd)
game.run([])
"""


def rows():
    with xvfb() as display:
        tabs = python("-c", OPEN % NODES, DISPLAY=display).stdout.split()
    for tab, seconds in zip(("Nodes", "Scripts"), tabs, strict=True):
        yield f"the inspector's {tab} tab, {NODES:,} nodes with scripts", f"{float(seconds) * 1e3:.1f} ms a frame", ""
    with tempfile.TemporaryDirectory() as folder:
        yield from Game(with_files(Path(folder)), folder=ROOT / "demos/flappy").simulate().value
        yield from Game(with_the_editor(Path(folder)), folder=ROOT / "demos/flappy").simulate().value


def with_the_editor(folder):
    """From the end of a drag until the nodes have been made anew and the unsaved copy is on disk."""
    tables = (f'[node.S{k}]\ntype = "Sprite"\nimage = "pipe@2x.png"\nposition = [{k}, 1.5]\n' for k in range(EDITED))
    (file := folder / "edited.toml").write_text('reactor_scene = 1\n[root]\ntype = "Scene"\n' + "".join(tables))

    async def main(game):
        state, times = EditorState(game, file), []
        for _ in range(10):
            move(state, [state.preview.nodes["S5"]], (1, 0))
            began = time.process_time()
            state.finish_edit()
            times.append(time.process_time() - began)
        return [(f"an edit of a file of {EDITED:,} sprites", f"{sum(times) / 10:.2f} s", f"worst {max(times):.2f} s")]

    return main


def with_files(folder):
    def timed(function, *arguments):
        began = time.process_time()
        function(*arguments)
        return time.process_time() - began

    async def main(game):
        many, few = Node(), Node()
        for index in range(NODES):
            many.add(Sprite("pipe@2x.png", position=(index, 1.5), rotation=0.5))
        for index in range(4):
            few.add(Sprite("pipe@2x.png", position=(index, 1.5)))
        saving = timed(save_scene, many, folder / "many.toml")
        save_scene(few, folder / "few.toml")
        with (folder / "many.toml").open("a") as file:
            file.write("# so that it is parsed again\n")
        loading = timed(load_scene, folder / "many.toml")
        instancing = timed(lambda: [load_scene(folder / "few.toml") for _ in range(500)]) / 500
        return [
            (f"saving {NODES:,} sprites", f"{saving:.2f} s", ""),
            (f"loading {NODES:,} sprites", f"{loading:.2f} s", ""),
            ("an instance of 5 nodes", f"{instancing * 1e3:.2f} ms", ""),
        ]

    return main
