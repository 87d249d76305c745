"""What a game pays for as it starts."""

from tests.kit import python


def test_a_game_with_no_pictures_text_or_files_loads_none_of_their_libraries():
    source = "import sys, nodes; nodes.Game(nodes.Scene).simulate(seconds=0.1); print(*sys.modules)"
    loaded = set(python("-c", source).stdout.split())
    assert "nodes" in loaded
    assert not loaded & {"PIL", "freetype", "uharfbuzz", "soundfile", "tomlkit"}
