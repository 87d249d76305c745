"""The heron's skeleton, skin and clips."""

from nodes import Bone, Clip, LookAtIK, Node, Skeleton, SkinnedMesh, Sprite, TwoBoneIK

NECK, LEG = 95, 80
"""The length of each of the two bones."""
HEAD_UP = 138, -282
STRIDE, STEP_SECONDS = 90, 0.45

Path = dict[float, tuple[float, float]]


class HeronFigure(Skeleton):
    """It faces along x. The neck takes the head to `aim`, and the beak points at `gaze.target`."""

    def __init__(self) -> None:
        super().__init__()
        self.aim = self.add(Node(position=HEAD_UP))
        body = self.add(Bone(50, name="Body", position=(0, -172)))
        body.add(Sprite("heron_body@2x.png", pivot=(120 / 220, 56 / 120)))
        self.moon = body.add(Sprite("moon@2x.png", position=(20, 17), scale=0.3, tint=(1, 0.85, 0.45)))
        for name, z, shade in (("Far", -2, 0.75), ("Near", -1, 1)):
            self.add_leg(body, name, z, shade)
        for name, z, shade in (("FarWing", -3, 0.7), ("NearWing", 1, 1)):
            wing = body.add(Bone(name=name, position=(18, -20), z=z, tint=(shade, shade, shade)))
            wing.add(Sprite("heron_wing@2x.png", pivot=(150 / 176, 0.3)))
        neck = body.add(Bone(NECK, name="Neck", position=(44, -14)))
        throat = neck.add(Bone(NECK, name="Throat", position=(NECK, 0)))
        throat.add(TwoBoneIK(self.aim))
        self.head = throat.add(Bone(84, name="Head", position=(NECK, 0), z=2))
        self.head.add(Sprite("heron_head@2x.png", pivot=(56 / 144, 0.5)))
        self.gaze = self.head.add(LookAtIK())
        self.add(neck_skin(44, -186))

        self.stand = self.pose({0: -172, 1: -166, 2: -172}, 0, {0: (16, 0)}, {0: (-20, 0)})
        self.crouch = self.pose({0: -122, 0.1: -118, 0.2: -122}, 0.35, {0: (30, 0)}, {0: (-40, 0)})
        reach, step = STRIDE / 2, STEP_SECONDS
        near: Path = {0: (reach, 0), step: (-reach, 0), 1.5 * step: (0, -42), 2 * step: (reach, 0)}
        far: Path = {0: (-reach, 0), 0.5 * step: (0, -42), step: (reach, 0), 2 * step: (-reach, 0)}
        self.walk_cycle = self.pose({n * step / 2: -164 - 9 * (n % 2) for n in range(5)}, 0.06, near, far)
        beats = {"NearWing.rotation": {0: 0.1, 0.2: 1.3, 0.4: 0.1}, "FarWing.rotation": {0: 0.4, 0.2: 1.75, 0.4: 0.4}}
        self.flap = Clip(self, beats, ease="sine_in_out", at_end="loop", layer=1, fade=0.2)

    def add_leg(self, body: Bone, name: str, z: float, shade: float) -> None:
        foot = self.add(Node(name=f"{name}Foot", z=z, tint=(shade, shade, shade)))
        foot.add(Sprite("heron_foot@2x.png", pivot=(20 / 56, 0.85)))
        thigh = body.add(Bone(LEG, name=f"{name}Thigh", position=(-4, 26), z=z, tint=foot.tint))
        shin = thigh.add(Bone(LEG, name=f"{name}Shin", position=(LEG, 0)))
        thigh.add(Sprite("heron_thigh@2x.png", pivot=(0.1, 0.5)))
        shin.add(Sprite("heron_shin@2x.png", pivot=(0.1, 0.5)))
        shin.add(TwoBoneIK(foot.add(Node(position=(0, -5))), flip_bend=True))

    def pose(self, height: dict[float, float], lean: float, near: Path, far: Path) -> Clip:
        """A loop for the body and the feet, which blends in from the one before."""
        feet = {"NearFoot.position": near, "FarFoot.position": far}
        return Clip(self, {"Body.y": height, "Body.rotation": {0: lean}, **feet}, at_end="loop", fade=0.2)


def neck_skin(x: float, y: float) -> SkinnedMesh:
    """A strip that passes smoothly from one bone to the next."""
    parts = [n / 20 for n in range(21) for _ in range(2)]
    vertices = [(x - 16 + part * (2 * NECK + 16), y + (20 if n % 2 else -20)) for n, part in enumerate(parts)]
    upper = [max(0, min(1.6 * part - 0.35, 1)) for part in parts]
    weights = {"Neck": [1 - share for share in upper], "Throat": upper}
    triangles = [(n, n + 1, n + 2) for n in range(len(parts) - 2)]
    return SkinnedMesh(vertices, triangles, weights=weights, image="heron_neck@2x.png", z=-1)
