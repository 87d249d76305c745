"""Takes the picture in docs/editor.md, with real clicks under Xvfb."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import ImageGrab

SIZE = 1178, 828
PICTURE = Path(__file__).resolve().parents[2] / "docs/pictures/editor.png"
COIN = """reactor_scene = 1

[root]
type = "Body"
shape = { type = "Circle", radius = 6 }
motion = "static"
trigger = true

[node.Face]
type = "Sprite"
image = "coin.png"
frames = 7
"""
LEVEL = """reactor_scene = 1

[root]
type = "Scene"
name = "Ferry"
gravity = [0, 900]

[node.Sky]
type = "Sprite"
image = "sky.png"
pivot = [0, 0]

[node.Hills]
type = "Sprite"
image = "hills.png"
pivot = [0, 1]
position = [0, 320]

[node.Raft]
type = "Body"
shape = { type = "Box", width = 48, height = 10 }
motion = "kinematic"
position = [96, 160]

[node."Raft/Planks"]
type = "Sprite"
image = "raft.png"

[node.Crate]
type = "Body"
shape = { type = "Box", width = 16, height = 16 }
position = [304, 112]

[node."Crate/Look"]
type = "Sprite"
image = "crate.png"

[node.Rope]
type = "RopeJoint"
a = { node = "Crate" }
b = { type = "None" }
position = [272, 32]

[node.Coin]
instance = "coin.toml"
position = [160, 96]

[node.Coin2]
instance = "coin.toml"
position = [192, 80]

[node.Coin3]
instance = "coin.toml"
position = [224, 96]

[node.Crossing]
type = "ClipPlayer"
autoplay = true
at_end = "ping_pong"
tracks = [
    { target = { node = "Raft" }, property = "position", keys = [[0, [96, 160]], [1, [192, 136]], [2, [288, 160]]] },
    { target = { node = "Raft" }, property = "rotation", keys = [[0, 0], [0.5, -0.2], [1.5, 0.2], [2, 0]] },
    { target = { node = "Coin2" }, property = "scale", keys = [[0.5, [1, 1]], [1, [1.5, 1.5]], [1.5, [1, 1]]] },
]
"""


def main() -> None:
    """Run it inside `xvfb-run -s "-screen 0 1280x900x24"`."""

    def act(*words: object) -> None:
        subprocess.run(["xdotool", *map(str, words)], check=True)
        time.sleep(2)

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "coin.toml").write_text(COIN)
        (file := Path(folder, "ferry.toml")).write_text(LEVEL)
        with subprocess.Popen([sys.executable, "-m", "reactor", "edit", file, "--game", "demos.platformer"]) as editor:
            try:
                window = "search", "--sync", "--onlyvisible", "--name", "Reactor editor"
                act(*window, "windowmove", 0, 0, "windowfocus")
                act("mousemove", 80, 335, "click", 1)
                act("mousemove", 80, 175, "click", 1)
                act("mousemove", 362, 372, "click", "--repeat", 7, 4)
                act("mousemove", 550, 672, "click", 1)
                ImageGrab.grab((0, 0, *SIZE), xdisplay=os.environ["DISPLAY"]).save(PICTURE, optimize=True)
            finally:
                editor.terminate()


if __name__ == "__main__":
    main()
