import numpy as np
import pytest

from nodes import Label, Sound, Sprite
from reactor import AssetError, Assets
from tests.kit import play, save_image, save_sound


def test_a_file_is_loaded_once_however_it_is_named(tmp_path):
    (tmp_path / "assets" / "deep").mkdir(parents=True)
    (tmp_path / "assets" / "deep" / "a.txt").write_text("text")
    loads, assets = [], Assets(tmp_path)

    def loader(path):
        loads.append(path)
        return path.read_text()

    for name in ("deep/a.txt", "deep\\a.txt", "assets/deep/a.txt", tmp_path / "assets/deep/a.txt", "deep/a.txt"):
        assert assets.load(name, "text", loader) == "text"
    assert len(loads) == 1


@pytest.mark.parametrize("name", ["Bird.png", "brid.png", "bird.jpg"])
def test_a_missing_file_lists_the_paths_tried_and_a_near_match(tmp_path, name):
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets" / "bird.png").touch()
    with pytest.raises(AssetError) as caught:
        Assets(tmp_path).find(name, "image")
    assert str(caught.value).splitlines() == [
        f'no image "{name}" (did you mean "bird.png"?). Tried:',
        f"  {tmp_path / name}",
        f"  {tmp_path / 'assets' / name}",
    ]


@pytest.mark.parametrize("keep", [0, 10, 40])
@pytest.mark.parametrize(
    ("name", "make"), [("a.png", Sprite), ("a.wav", Sound), ("a.ttf", lambda name: Label("x", font=name))]
)
def test_a_corrupt_file_is_named_even_when_headless(tmp_path, name, make, keep):
    save_image(tmp_path / "a.png", np.random.default_rng(1).integers(0, 255, (32, 32, 4)))
    save_sound(tmp_path / "a.wav", np.zeros(100))
    (tmp_path / "a.ttf").write_bytes(b"\0\1\0\0" + bytes(100))
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:keep])
    made_before_the_game = make(name)

    async def body(scene):
        scene.add(made_before_the_game)

    with pytest.raises(AssetError, match=f'cannot read the .* ".*{name}": .*again'):
        play(body, folder=tmp_path)
