"""Shaders: materials with uniforms that clips and tweens move, and effects over the whole picture."""

from demos.gallery.frame import HEIGHT, WIDTH, Settings, Wand
from nodes import Clip, Label, Material, Scene, Sketch, Sound, Sprite
from reactor import script
from render import Bloom, Vignette

DISSOLVE = """
uniform float amount;

vec4 shade(vec4 color, vec2 uv) {
    vec2 p = uv * 16.0;
    p += 1.3 * sin(p.yx * 1.3 + 2.0);
    float left = 0.85 - 0.6 * uv.y + 0.09 * (sin(p.x) + sin(p.y * 1.7)) - 0.7 * amount;
    vec3 ember = mix(vec3(1.0, 0.95, 0.5), vec3(1.0, 0.3, 0.05), smoothstep(0.0, 0.05, left));
    return vec4(mix(ember, color.rgb, smoothstep(0.05, 0.09, left)), color.a * smoothstep(0.0, 0.01, left));
}
"""
OUTLINE = """
uniform float amount;

vec4 shade(vec4 color, vec2 uv) {
    float near = 0.0;
    for (float angle = 0.0; angle < 6.28; angle += 0.3927)
        near = max(near, image(uv + (0.012 + 0.035 * amount) * vec2(cos(angle), sin(angle))).a);
    vec3 rainbow = 0.65 + 0.35 * cos(3.0 * TIME + 7.0 * (uv.x + uv.y) + vec3(0.0, 2.1, 4.2));
    return vec4(mix(rainbow, color.rgb, color.a), max(near, color.a));
}
"""
RIPPLE = """
uniform float amount;

vec4 shade(vec4 color, vec2 uv) {
    return image(uv + (0.01 + 0.04 * amount) * sin(uv.yx * vec2(22.0, 9.0) + 5.0 * TIME));
}
"""
HOLOGRAM = """
uniform float amount;

vec4 shade(vec4 color, vec2 uv) {
    float torn = step(0.93, sin(floor(uv.y * 18.0) * 91.0 + floor(TIME * 9.0) * 17.0));
    vec4 seen = image(uv + vec2(0.07 * amount * torn, 0.0));
    float lines = 0.72 + 0.28 * sin(uv.y * 220.0 - 9.0 * TIME);
    return vec4(vec3(0.25, 0.95, 1.0) * (0.3 + dot(seen.rgb, vec3(0.33))), seen.a * lines);
}
"""
MOSAIC = """
uniform float amount;

vec4 shade(vec4 color, vec2 uv) {
    float tiles = floor(mix(56.0, 14.0, amount));
    return image((floor((uv - 0.5) * tiles) + 0.5) / tiles + 0.5);
}
"""
GOLD = """
uniform float amount;

vec4 shade(vec4 color, vec2 uv) {
    vec3 gold = mix(vec3(0.35, 0.14, 0.0), vec3(0.95, 0.72, 0.25), smoothstep(0.15, 0.95, dot(color.rgb, vec3(0.33))));
    float gleam = 1.0 - smoothstep(0.0, 0.14, abs(uv.x + 0.5 * uv.y - 0.2 - 1.1 * amount));
    return vec4(gold + 0.55 * gleam, color.a);
}
"""
AURORA = """
vec4 shade(vec4 color, vec2 uv) {
    vec2 p = WORLD / 300.0;
    float fold = p.y + 0.35 * sin(p.x * 1.7 + 0.5 * TIME) + 0.15 * sin(p.x * 3.9 - 0.7 * TIME);
    vec3 glow = mix(vec3(0.05, 0.42, 0.4), vec3(0.36, 0.12, 0.52), 0.5 + 0.5 * sin(p.x + fold * 2.0 + 0.3 * TIME));
    float band = 0.5 + 0.5 * sin(fold * 4.0);
    return vec4(vec3(0.04, 0.05, 0.12) + glow * band * band, 1.0);
}
"""
SHOCKWAVE = """
uniform vec2 center;
uniform vec2 size;
uniform float radius;

vec4 shade(vec4 color, vec2 uv) {
    vec2 away = WORLD - center;
    float crest = (1.0 - smoothstep(0.0, 46.0, abs(length(away) - radius))) * max(0.0, 1.0 - radius / 600.0);
    return image(uv - 26.0 * crest * away / (length(away) + 1.0) / size) + vec4(vec3(0.14 * crest), 0.0);
}
"""
LOOKS = {
    "Dissolve": DISSOLVE,
    "Outline": OUTLINE,
    "Ripple": RIPPLE,
    "Hologram": HOLOGRAM,
    "Mosaic": MOSAIC,
    "Gold": GOLD,
}


class Shaders(Scene):
    def start(self) -> None:
        self.add(Sketch(material=Material(AURORA))).rectangle((WIDTH / 2, HEIGHT / 2), (WIDTH + 2, HEIGHT + 2))
        self.clips: list[Clip] = []
        for index, (name, code) in enumerate(LOOKS.items()):
            card = self.add(Sketch(position=(130 + 244 * (index % 3), 211 + 282 * (index // 3))))
            card.rectangle((0, 0), (232, 270), (0.02, 0.02, 0.08, 0.55), radius=14)
            card.add(Label(name, size=18, anchor="center", position=(0, 108), color=(0.75, 0.78, 0.9)))
            owl = card.add(Sprite("owl@2x.png", position=(0, -20), scale=1.35, material=Material(code, amount=0)))
            clip = Clip(owl, {"material.amount": {0: 0, 1.5: 1}}, ease="sine_in_out", at_end="ping_pong")
            clip.play().seek(self.game.random.uniform(0, 1.5))
            self.clips.append(clip)

        self.wand = self.add(Wand((374, 352)))
        self.shockwave = Material(SHOCKWAVE, center=(0, 0), size=(WIDTH, HEIGHT), radius=600)
        bloom, vignette = Bloom(threshold=0.75, strength=0.25), Vignette(strength=0.3)
        self.effects = [self.shockwave, bloom, vignette]

        settings = self.add(Settings("Shaders", "One picture, six materials. Cast to send a shockwave through them."))
        settings.slider("Speed of the clips", self, "speed", 0, 4)
        settings.slider("Bloom", bloom, "strength", 0, 2)
        settings.slider("Bloom's radius", bloom, "radius", 4, 60)
        settings.slider("Vignette", vignette, "strength", 0, 1)

    @property
    def speed(self) -> float:
        return self.clips[0].speed

    @speed.setter
    def speed(self, speed: float) -> None:
        for clip in self.clips:
            clip.speed = speed

    @script
    async def send_shockwaves(self) -> None:
        async for _ in self.input["cast"].pressed:
            Sound("bang.wav", pitch=0.6).play()
            self.shockwave.center, self.shockwave.radius = self.wand.position, 0
            self.tween("shockwave.radius", to=600, seconds=1.1, ease="quad_out")
