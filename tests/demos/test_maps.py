import pytest
import trio

import demos.maps
from tests.demos.kit import digest, with_player
from tests.kit import reactor, settled
from tests.nodes.maps.kit import GREEN, layer, tileset, write_tmx


def test_the_mouse_drags_zooms_and_hides_layers():
    async def player(game):
        viewer, pointer, grab = game.scenes[0], game.input.pointer, game.input["grab"]
        held = viewer.eye.screen_to_world((700, 300))
        pointer.move((700, 300))
        grab.press(at=0.1)
        pointer.move((800, 350), at=0.2)
        grab.release(at=0.3)
        pointer.scroll((0, 2), at=0.4)
        await trio.sleep(0.5)
        assert viewer.eye.zoom == pytest.approx(1.5 * 1.2**2)
        assert tuple(viewer.eye.screen_to_world((800, 350))) == pytest.approx(tuple(held))
        pointer.move((60, 175))
        grab.tap()
        await trio.sleep(0.1)
        return [each.name for each in viewer.level.layers if not each.visible]

    assert with_player(demos.maps, player) == ["Trees"]


def test_a_gamepad_does_all_that_the_keys_do():
    async def player(game):
        viewer, pad = game.scenes[0], game.input.player(0)
        pad.pad.plug()
        start = viewer.eye.position
        pad.pad.left_stick.move((1, 0))
        pad.pad.right_trigger.move(1)
        for button in ("pad.up", "pad.a", "pad.x", "pad.y"):
            pad.key(button).tap()
            await trio.sleep(0.1)
        assert viewer.eye.x > start.x + 50 and viewer.eye.zoom > 2
        return viewer.level.layer("Marks").visible, viewer.colliders.visible, viewer.outlines.visible

    assert with_player(demos.maps, player) == (False, True, True)


def test_it_shows_a_given_map_and_outlasts_a_bad_save_of_it(tmp_path, monkeypatch):
    write_tmx(tmp_path, tileset(), layer(["22", "22"]))
    monkeypatch.chdir(tmp_path)

    async def main(game):
        game.spawn(demos.maps.main, game)
        await settled()
        seen = []
        for rows in ([[99]], ["22"], ["2"]):
            seen.append(tuple(game.screenshot()[300, 700]) == GREEN)
            write_tmx(tmp_path, tileset(), layer(rows))
            game.input["reload"].tap()
            await trio.sleep(0.1)
        return seen

    described = demos.maps.game.description
    settings = {name: getattr(described, name) for name in ("size", "actions", "folder", "options")}
    assert type(demos.maps.game)(main, **settings).simulate(options={"map": "level.tmx"}).value == [True, False, True]


def test_a_bad_map_on_the_command_line_is_named(tmp_path):
    run = reactor("demos.maps", "--headless", "--map", write_tmx(tmp_path, tileset(), layer([[99]])))
    assert run.returncode == 1 and 'level.tmx": layer "Ground": cell (0, 0)' in run.stderr


def test_a_recording_of_the_tour_replays_at_another_frame_rate(tmp_path):
    played = ("--headless", "--seconds", 9, "--autopilot", "--seed", 1, "--record", tmp_path / "tour")
    assert digest("demos.maps", *played) == digest(
        "demos.maps", "--headless", "--replay", tmp_path / "tour", "--fps", 23
    )
