import textwrap

import pytest

from nodes import SceneFileError, load_scene, save_scene


def write(folder, text, name="scene.toml"):
    (folder / name).write_text("reactor_scene = 1\n" + textwrap.dedent(text), encoding="utf-8")
    return folder / name


def refusal(folder, text):
    with pytest.raises(SceneFileError) as caught:
        load_scene(write(folder, text))
    return str(caught.value)


def again(node, folder, **options):
    """Save it and load it. Saving what was loaded has to give the same text."""
    save_scene(node, folder / "first.toml", **options)
    loaded = load_scene(folder / "first.toml")
    save_scene(loaded, folder / "second.toml")
    assert (folder / "second.toml").read_text("utf-8") == (folder / "first.toml").read_text("utf-8")
    return loaded
