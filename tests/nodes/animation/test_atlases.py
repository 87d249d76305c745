"""TexturePacker's atlases, against the pictures that were packed."""

import json

import numpy as np
import pytest
import trio

from nodes import Clip, Node, Particles, PointLight, Sprite, SpriteBatch, load_scene, save_scene
from reactor import AssetError
from tests.kit import play, save_image, ticks

WIDTH, HEIGHT = 8, 12
PACKED = {  # where each lies, the part of its picture that is kept, and whether it is turned
    "walk_10.png": ((1, 1), (0, 0, 8, 12), False),
    "walk_2.png": ((10, 1), (0, 0, 8, 12), True),
    "hero/head.png": ((10, 10), (1, 2, 4, 9), True),
    "walk_1.png": ((23, 3), (3, 1, 5, 6), False),
}


def art(name, seed=0):
    x, y, width, height = PACKED[name][1]
    pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    random = np.random.default_rng([seed, *name.encode()])
    pixels[y : y + height, x : x + width] = random.integers((40, 40, 40, 255), 256, (height, width, 4))
    return pixels


def publish(folder, change=lambda atlas: None, *, as_array=False):
    frames = {}
    for seed, file in enumerate(("atlas.png", "normals.png")):
        pixels = np.zeros((16, 30, 4), np.uint8)
        for name, ((left, top), (x, y, w, h), turned) in PACKED.items():
            part = np.rot90(art(name, seed)[y : y + h, x : x + w], -turned)
            pixels[top : top + part.shape[0], left : left + part.shape[1]] = part
            frames[name] = {
                "frame": {"x": left, "y": top, "w": w, "h": h},
                "rotated": turned,
                "trimmed": w < WIDTH,
                "spriteSourceSize": {"x": x, "y": y, "w": w, "h": h},
                "sourceSize": {"w": WIDTH, "h": HEIGHT},
                "pivot": {"x": 0.25, "y": 1},
            }
        save_image(folder / file, pixels)
    atlas = {"frames": frames, "meta": {"image": "atlas.png", "size": {"w": 30, "h": 16}, "scale": "1"}}
    change(atlas)
    if as_array:
        atlas["frames"] = [{"filename": name} | frame for name, frame in frames.items()]
    (folder / "atlas.json").write_text(json.dumps(atlas))


class Painted(Node):
    def __init__(self, paint):
        super().__init__()
        self.paint = paint

    def on_paint(self, canvas):
        self.paint(canvas)


def particle(name):
    return Particles(image="atlas.json", frames=name, size=WIDTH, speed=0, rate=0, position=(2, 12), filter="nearest")


SHOWERS = {
    "sprite": lambda name: Sprite("atlas.json", frame=name, position=(2, 12)),
    "own pivot": lambda name: Sprite("atlas.json", frame=name.removesuffix(".png"), pivot=(0, 0)),
    "batch": lambda name: SpriteBatch("atlas.json", [(2, 12)], frame_numbers=[*PACKED].index(name)),
    "sprites": lambda name: Painted(lambda canvas: canvas.sprites("atlas.json", [(2, 12)], frame=[name])),
    "image": lambda name: Painted(lambda canvas: canvas.image("atlas.json", (4, 6), frame=name)),
    "particles": particle,
}


@pytest.mark.parametrize("as_array", [False, True])
@pytest.mark.parametrize("shower", SHOWERS)
def test_each_frame_is_drawn_upright_and_whole_about_its_pivot(tmp_path, shower, as_array):
    publish(tmp_path, as_array=as_array)

    async def body(scene):
        for name in PACKED:
            node = scene.add(SHOWERS[shower](name))
            if shower == "particles":
                node.burst(1)
            await ticks(scene, 1)
            assert np.abs(scene.game.screenshot()[..., :3].astype(int) - art(name)[..., :3]).max() <= 1
            node.destroy()

    play(body, size=(WIDTH, HEIGHT), folder=tmp_path)


def test_a_normal_map_is_set_upright_with_its_atlas(tmp_path):
    publish(tmp_path)
    save_image(tmp_path / "head.png", art("hero/head.png"))
    save_image(tmp_path / "head_normals.png", art("hero/head.png", 1))

    async def body(scene):
        scene.add(PointLight(position=(-9, 0), radius=60))
        sprite = scene.add(Sprite("head.png", normal_map="head_normals.png", pivot=(0, 0), filter="nearest"))
        alone = scene.game.screenshot()
        sprite.destroy()
        scene.add(Sprite("atlas.json", frame="hero/head", normal_map="normals.png", pivot=(0, 0), filter="nearest"))
        assert (scene.game.screenshot() == alone).all()

    play(body, size=(WIDTH, HEIGHT), folder=tmp_path)


def test_frames_play_by_their_numbers_and_are_set_and_saved_by_their_names(tmp_path):
    publish(tmp_path, lambda atlas: atlas.update(animations={"nod": ["hero/head.png", "walk_1.png"]}))

    async def body(scene):
        sprite = scene.add(Sprite("atlas.json"))
        assert sprite.animation_names == ("walk", "nod") and sprite.frame_names == tuple(PACKED)
        assert sprite.local_bounds() == (-2, -12, 6, 0)
        walk = sprite.animate("walk", events={"step": "walk_10"})
        assert sprite.frame == 3 and await walk.reached("step") and scene.time == pytest.approx(2 / 12)
        Clip(sprite, {"frame": {0: "walk_2", 1: "hero/head"}}).play()
        assert sprite.frame == 1
        await trio.sleep(1.5)
        save_scene(sprite, tmp_path / "hero.toml")
        assert 'frame = "hero/head.png"' in (tmp_path / "hero.toml").read_text()
        assert load_scene("hero.toml").frame == 2
        with pytest.raises(LookupError, match=r'no frame "hero/haed".*did you mean "hero/head"'):
            sprite.frame = "hero/haed"

    play(body, folder=tmp_path)


def spoil(**changes):
    return lambda atlas: atlas["frames"]["walk_2.png"].update(changes)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (spoil(frame={"x": 20, "y": 1, "w": 8, "h": 12}), '"walk_2.png" lies outside "atlas.png"'),
        (spoil(frame={"x": 1, "y": 1, "w": "wide", "h": 2}), r'"walk_2.png" .*\$.frame.w'),
        (spoil(pivot=[0, 0]), r'"walk_2.png" .*\$.pivot'),
        (spoil(sourceSize={"w": 0, "h": 3}), '"walk_2.png" is 0 by 3'),
        (spoil(trimmed=True, sourceSize=None), '"walk_2.png" is trimmed'),
        (spoil(triangles=[[0, 1, 2]]), '"walk_2.png" is a polygon'),
        (lambda atlas: atlas["frames"]["walk_2.png"].pop("frame"), '"walk_2.png" .*`frame`'),
        (lambda atlas: atlas.update(animations={"nod": ["head"]}), 'animation "nod" has the unknown frame "head"'),
        (lambda atlas: atlas.update(textures=atlas.pop("frames")), r"JSON \(Hash\).*`frames`"),
        (lambda atlas: atlas["meta"].update(size={"w": 60, "h": 32}), "60 by 32"),
        (lambda atlas: atlas["meta"].update(image="lost.png"), 'meta.image: no image "lost.png"'),
    ],
)
def test_a_bad_atlas_is_refused_with_its_file_and_the_place(tmp_path, change, message):
    publish(tmp_path, change)

    async def body(scene):
        with pytest.raises(AssetError, match=rf"atlas\.json.*{message}"):
            Sprite("atlas.json")

    play(body, folder=tmp_path)
