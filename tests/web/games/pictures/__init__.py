"""One picture with all that WebGL does in another way than OpenGL."""

from nodes import (
    AmbientLight,
    Bone,
    Clip,
    Game,
    Label,
    Material,
    Occluder,
    Particles,
    PointLight,
    RenderTarget,
    Scene,
    Skeleton,
    Sketch,
    SkinnedMesh,
)
from physics import Box
from render import Bloom

STRIPES = """
uniform float period = 0.25;
vec4 shade(vec4 color, vec2 uv) { return vec4(color.rgb * step(0.5, fract(uv.x / period)), color.a); }
"""
OWN_SHADERS = {
    "vertex_shader": "#version 300 es\nuniform vec2 shift; void main() { gl_Position = vec4(shift, 0, 1); }",
    "fragment_shader": "#version 300 es\nout lowp vec4 pixel; void main() { pixel = vec4(1); }",
}


class Pictures(Scene):
    def start(self):
        self.effects = [Bloom()]
        self.add(Sketch()).rectangle((120, 80), (240, 160), (0.7, 0.7, 0.7))
        self.add(AmbientLight((0.4, 0.4, 0.5), occlusion=1, occlusion_radius=30, resolution=1))
        for place in [(24, 30), (40, 30), (32, 46), (32, 14)]:  # round a gap, where they take more light than there is
            self.add(Occluder(Box(10, 10), position=place))
        self.add(PointLight((1, 0.6, 0.3), position=(32, 30), radius=70))
        self.add(PointLight((0.2, 0.5, 1), position=(80, 50), radius=90))
        self.add(Sketch()).rectangle((200, 30), (60, 40), (0.05, 0.05, 0.05))
        for _ in range(3):  # which add up to more than a pixel can get
            self.add(PointLight((1, 1, 1), position=(200, 30), radius=30, energy=6))

        self.add(Label("Wavy", size=30, outline=3, outline_color=(1, 0, 0), opacity=0.5, position=(10, 70)))
        self.add(Sketch(opacity=0.5)).polyline([(100, 20), (150, 50), (150, 20), (100, 50)], (0, 0, 0), width=8)
        target = self.add(RenderTarget((50, 30), position=(110, 70), material=Material(STRIPES)))
        target.add(Sketch()).circle((25, 15), 20, (0, 1, 0))
        self.add(Particles(position=(200, 110), rate=40))

        arm = self.add(Skeleton(position=(20, 135)))
        arm.add(Bone(40, name="Arm")).add(Bone(40, name="Forearm", position=(40, 0)))
        arm.add(SkinnedMesh.grid((80, 12), (8, 2), pivot=(0, 0.5), bones=["Arm", "Forearm"], tint=(1, 0, 1)))
        Clip(arm, {"Forearm.rotation": {0: 0, 1: -0.6}}).play()


game = Game(Pictures, title="Pictures", size=(240, 160))
