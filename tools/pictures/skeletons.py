"""Draw docs/pictures/skeletons.png, a skinned arm at rest and reaching: `python -m tools.pictures.skeletons`."""

from pathlib import Path

import numpy as np
import PIL.Image

from nodes import Bone, Game, Label, Scene, Skeleton, Sketch, SkinnedMesh, TwoBoneIK
from reactor import Pair
from render import Image

PICTURE = Path(__file__).parents[2] / "docs/pictures/skeletons.png"
CELL = (220, 210)
PANELS: list[tuple[str, Pair | None, bool, int]] = [
    ("at rest", None, False, 1),
    ("TwoBoneIK", (140, 25), False, 1),
    ("flip_bend", (115, -20), True, 1),
    ("scale=(-1, 1)", (140, 25), False, -1),
]


def sleeve() -> Image:
    """A chequered limb with round ends."""
    y, x = np.mgrid[-39.5:40, -39.5:360]
    cover = (38 - np.hypot(x - x.clip(0, 320), y)).clip(0, 1)[..., None]
    colors = np.where(((x // 20 + y // 20) % 2)[..., None], (60, 120, 210, 255), (110, 170, 240, 255))
    return Image((colors * cover).astype(np.uint8))


class Arms(Scene):
    def start(self) -> None:
        for index, (title, target, flip_bend, side) in enumerate(PANELS):
            middle = (index + 0.5) * CELL[0]
            arm = Skeleton(position=(middle - 80 * side, 100), scale=(side, 1), show_bones=True)
            arm.add(SkinnedMesh.grid((200, 40), (20, 4), pivot=(0.1, 0.5), image=sleeve()))
            forearm = arm.add(Bone(80)).add(Bone(80, position=(80, 0)))
            self.add(arm)
            self.add(Label(title, size=15, position=(middle, 192), anchor="center"))
            if target is not None:
                forearm.add(TwoBoneIK(goal := arm.to_world(target), flip_bend=flip_bend))
                self.add(Sketch()).circle(goal, 5, (1, 0.4, 0.3))
        PIL.Image.fromarray(self.game.screenshot()).convert("RGB").save(PICTURE, optimize=True)
        self.finish()


if __name__ == "__main__":
    Game(Arms, size=(4 * CELL[0], CELL[1]), background=(0.09, 0.1, 0.14)).simulate()
