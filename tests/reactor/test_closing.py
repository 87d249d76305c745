"""The player's request to close, and the window's focus."""

import json
import time

import pytest
import trio

from nodes import Game, Node, Scene
from nodes.ui import ask
from reactor import first, script
from tests.desktop import Desktop, on_desktop, stopped
from tests.kit import linux_only, reactor, write_game
from tests.reactor.reload.kit import edit, watched


async def by_loop(node, answer):
    async for _ in node.game.close_requested:
        await answer()


async def by_await(node, answer):
    while True:
        await node.game.close_requested
        await answer()


async def by_first(node, answer):
    while True:
        if (await first(node.game.close_requested, trio.sleep(50))).index == 0:
            await answer()


class Editor(Scene):
    """It asks in a dialog, where Enter quits and Escape goes on."""

    def __init__(self, listen):
        super().__init__()
        self.listen, self.asked_at = listen, []

    @script
    async def guard(self):
        await self.listen(self, self.confirm)

    async def confirm(self):
        self.asked_at.append(self.game.time)
        if await ask("Quit?", "Quit"):
            self.game.quit()


@pytest.mark.parametrize("fps", [7, 60])
def test_a_game_that_does_not_listen_closes_at_that_instant_and_so_does_its_replay(tmp_path, fps):
    async def main(game):
        game.request_close(at=0.35)
        await game.play(Scene())

    result = Game(main).simulate(seconds=5, fps=fps, record=tmp_path / "run")
    assert (result.time, result.value) == (0.35, None)
    assert Game(main).simulate(replay=tmp_path / "run") == result
    assert Game(main).simulate(replay=tmp_path / "run", seconds=2).time == 2


@pytest.mark.parametrize("listen", [by_loop, by_await, by_first])
@pytest.mark.parametrize("pause", [None, "by hand", "under a menu"])
def test_each_question_is_asked_once_however_often_the_player_clicks_and_replays(tmp_path, listen, pause):
    editors = []

    async def main(game):
        editors.append(editor := Editor(listen))
        game.spawn(game.play, editor)
        for at in (1, 1, 1.25, 1.5, 3, 3.5):
            game.request_close(at=at)
        game.input.key("escape").tap(at=2)
        game.input.key("enter").tap(at=4)
        await trio.sleep(0.5)
        if pause == "by hand":
            editor.pause()
        elif pause == "under a menu":
            editor.spawn(game.play, Scene())
        await trio.sleep_forever()

    result = Game(main).simulate(seconds=9, record=tmp_path / "run")
    assert (result.time, editors[0].time) == (4, 0.5 if pause else 2)
    assert Game(main).simulate(replay=tmp_path / "run", fps=13) == result
    assert [editor.asked_at for editor in editors] == [[1, 3], [1, 3]]


@pytest.mark.game(Game(Scene))
async def test_a_paused_script_that_has_answered_is_paused_again(play):
    scene, log = await play(Scene()), []

    async def listen():
        while True:
            log.append(((await first(play.game.close_requested, trio.sleep(1))).index, play.game.time))

    scene.spawn(listen)
    await play.settle()
    scene.pause()
    play.game.request_close()
    await trio.sleep(5)
    scene.resume()
    await trio.sleep(1.5)
    assert log == [(0, 0), (1, 6)]


async def listen_once(game):
    await game.close_requested


async def leave_the_loop(game):
    async for _ in game.close_requested:
        break
    await trio.sleep_forever()


async def listen_once_in_a_nursery(game):
    async with trio.open_nursery() as nursery:
        nursery.start_soon(listen_once, game)
    await trio.sleep_forever()


@pytest.mark.game(Game(Scene))
@pytest.mark.parametrize("listen", [listen_once, leave_the_loop, listen_once_in_a_nursery])
async def test_a_game_that_has_stopped_listening_closes(play, listen):
    game = await play()
    game.spawn(listen, game)
    game.request_close(at=1)
    game.request_close(at=2)
    await play.ended
    assert game.time == 2


@pytest.mark.game(Game(Scene))
@pytest.mark.parametrize("listen", [by_loop, by_await, by_first, None])
@pytest.mark.parametrize("silence", [Node.destroy, lambda node: setattr(node, "enabled", False)])
async def test_a_node_that_is_disabled_or_destroyed_does_not_hold_the_window_open(play, listen, silence):
    game, heard = await play(), []
    guard = play.scene.add(Node())

    async def answer():
        heard.append(game.time)

    if listen is None:
        game.close_requested.connect(lambda: heard.append(game.time), owner=guard)
    else:
        guard.spawn(listen, guard, answer)
    game.request_close(at=1)
    game.request_close(at=3)
    await trio.sleep(2)
    silence(guard)
    await play.ended
    assert (heard, game.time) == ([1], 3)


@pytest.mark.game(Game(Scene))
async def test_each_change_of_the_focus_is_heard_once_even_by_a_paused_nodes_listeners(play):
    game = await play()
    game.focus_lost.connect(play.scene.pause)
    game.focus_gained.connect(play.scene.resume)
    for at, focused in (1, True), (2, False), (3, False), (5, True):
        game.set_focus(focused, at=at)
    await trio.sleep(4)
    assert not game.focused
    await trio.sleep(2)
    assert (game.focused, play.scene.time) == (True, 3)


NOTES = """
    from nodes.ui import ask

    class Notes(Scene):
        def start(self):
            self.add(Node(groups=["notes"]))
            self.game.focus_lost.connect(lambda: print("away"))
            self.game.focus_gained.connect(lambda: print("back"))
            self.input.key("p").pressed.connect(lambda: print("paused") or self.pause())
            print("ready")

        @script
        async def guard(self):
            try:
                async for _ in self.game.close_requested:
                    print("asking")
                    print(answer := await ask("Save first?", "Save"))
                    if answer:
                        self.game.quit()
            finally:
                print("notes:", len(self.group("notes")))

    game = Game(Notes, title="Notes", size=(320, 200))
"""


def read_until(desktop, last):
    """What the game prints up to a line."""
    return list(iter(desktop.read, last))


def test_a_real_window_asks_while_paused_reports_its_focus_and_replays_headless(display, tmp_path):
    game, recording = write_game(tmp_path, NOTES), tmp_path / "run"
    with on_desktop(display, "Notes", game, "--record", recording, "--fps", 20, "--digest") as desktop:
        desktop.xdotool("key", "p")
        read_until(desktop, "paused")
        desktop.take_focus_away()
        assert desktop.read() == "away"
        desktop.ask_to_close()
        assert desktop.read() == "asking"
        desktop.ask_to_close()
        desktop.xdotool("windowfocus", "--sync", desktop.window)
        assert desktop.read() == "back"
        desktop.xdotool("key", "Escape")
        assert desktop.read() == "None"
        desktop.ask_to_close()
        assert desktop.read() == "asking"
        desktop.xdotool("key", "Return")
        out, _ = desktop.process.communicate(timeout=60)
    assert (desktop.process.returncode, out.splitlines()[:2]) == (0, ["Save", "notes: 1"])
    assert json.loads(recording.read_text().splitlines()[0])["version"] == 4
    replay = reactor(game, "--headless", "--replay", recording, "--digest")
    assert replay.stdout.endswith("paused\naway\nasking\nback\nNone\nasking\n" + out), replay.stderr


@linux_only("on Windows a stopped program cannot be given the focus")
def test_a_focus_that_is_back_within_a_frame_was_never_lost(display, tmp_path):
    """X takes it away and gives it back when a window opens under the mouse."""
    with on_desktop(display, "Notes", write_game(tmp_path, NOTES), "--fps", 20) as desktop:
        desktop.xdotool("key", "p")
        assert read_until(desktop, "paused") == ["ready"]
        with stopped(desktop.process):
            desktop.take_focus_away()
            desktop.xdotool("windowfocus", "--sync", desktop.window)
        desktop.ask_to_close()
        assert desktop.read() == "asking"


def test_a_player_who_keeps_asking_closes_a_game_that_never_agrees(display, tmp_path):
    source = "import reactor.display.window as window\nwindow.INSISTENCE, window.LONGEST_GAP = 0.2, 600\n"
    game = write_game(tmp_path, NOTES)
    game.write_text(source + game.read_text())
    with on_desktop(display, "Notes", game, "--fps", 20) as desktop:
        read_until(desktop, "ready")
        desktop.ask_to_close()
        read_until(desktop, "asking")
        time.sleep(0.2)
        assert desktop.close()[:2] == (0, "notes: 1\n")


def test_a_restart_asks_again_and_an_old_request_does_not_close_code_that_has_stopped_listening(display, tmp_path):
    main = write_game(tmp_path, NOTES)
    with watched(tmp_path, main, display=display) as game:
        desktop = Desktop(display, game.process, "Notes")
        game.until("ready")
        desktop.ask_to_close()
        game.until("asking")
        desktop.take_focus_away()
        game.until("away")
        edit(main, '"asking"', '"asking again"')
        assert "asking again\naway\n" in game.until("back at")
        edit(main, "self.game.close_requested", "Signal()")
        assert "asking" not in game.until("back at")
        desktop.xdotool("windowfocus", "--sync", desktop.window)
        assert game.until("back") == "back\n"
        desktop.ask_to_close()
        game.until("notes: 1")
        assert game.wait() == 0
