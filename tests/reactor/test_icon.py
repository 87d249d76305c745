import numpy as np
import pytest

from nodes import Game, Scene
from reactor import AssetError
from tests.desktop import on_desktop
from tests.kit import save_image, write_game

RED, BLUE = 0xFFFF_0000, 0xFF00_00FF


def test_a_window_has_its_icon_in_several_sizes_square_and_sharp(display, tmp_path):
    save_image(tmp_path / "icon.png", [[(255, 0, 0, 255)] * 2 + [(0, 0, 255, 255)] * 2] * 2)
    source = """
        async def main(game):
            print("ready")
            await trio.sleep_forever()

        game = Game(main, title="Badge", size=(32, 32), icon="icon.png")
    """
    with on_desktop(display, "Badge", write_game(tmp_path, source), "--fps", 5) as desktop:
        assert desktop.read() == "ready"
        with desktop.connection() as connection:
            window = connection.create_resource_object("window", int(desktop.window))
            words = np.array(window.get_full_property(connection.intern_atom("_NET_WM_ICON"), 0).value)
    for side in (16, 32, 48, 64, 128):
        size, pixels, words = np.split(words, [2, 2 + side * side])
        expected = np.kron([[0, 0], [RED, BLUE], [RED, BLUE], [0, 0]], np.ones((side // 4, side // 2), np.int64))
        assert (size.tolist(), pixels.tolist()) == ([side, side], expected.ravel().tolist())


def test_a_wrong_name_shows_without_a_window_too(tmp_path):
    save_image(tmp_path / "icon.png", [[(0, 0, 0, 0)]])
    with pytest.raises(AssetError, match=r'no icon "Icon.png" \(did you mean "icon.png"'):
        Game(Scene, icon="Icon.png", folder=tmp_path).simulate(seconds=0)
    with pytest.raises(TypeError, match="icon is the name of a file"):
        Game(Scene, icon=3)
