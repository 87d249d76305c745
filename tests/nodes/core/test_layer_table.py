"""A scene's table of collision layers."""

import pytest
import trio

from nodes import Body, Game, Scene
from physics import Box, Circle, Motion
from tests.nodes.scene_files.kit import again

TABLE = {"foes": ("walls", "foes"), "shots": ("foes",), "node": ()}


class Range(Scene):
    layers = TABLE


def where_a_shot_stops(scene):
    async def main(game):
        for x, layer in ((100, "walls"), (200, "foes")):
            scene.add(Body(Box(20, 90), position=(x, 0), motion=Motion.STATIC, layer=layer))
        shot = scene.add(Body(Circle(5), velocity=(900, 0), layer="shots"))
        game.spawn(game.play, scene)
        await trio.sleep(1)
        return shot.x

    return Game(main).simulate().value


def test_the_table_holds_from_the_start_of_the_scene():
    assert where_a_shot_stops(Range()) == pytest.approx(185, abs=1)


def test_a_scene_file_keeps_the_table(tmp_path):
    scene = Scene()
    scene.layers = TABLE
    loaded = again(scene, tmp_path)
    assert loaded.layers == TABLE
    assert where_a_shot_stops(loaded) == pytest.approx(185, abs=1)


def test_a_misspelt_name_is_refused_at_the_class_statement():
    with pytest.raises(ValueError, match='did you mean "foes"'):

        class Slip(Scene):
            layers = TABLE | {"hero": ("fose",)}
