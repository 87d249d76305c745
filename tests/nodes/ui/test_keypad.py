"""The keypad, which types digits with Num Lock on, and moves and edits with it off."""

import subprocess

import pytest

from nodes.ui import Button, Canvas, Column, ListView, TextField
from tests.desktop import on_desktop
from tests.kit import collect, environment, linux_only, reactor, write_game
from tests.nodes.ui.kit import keys, on_screen


@pytest.mark.parametrize(
    ("chords", "text", "selection"),
    [
        (["kp_7", "kp_decimal"], "bc", (0, 0)),
        (["kp_4", "kp_4", "kp_6"], "abc", (2, 2)),
        (["kp_7", "kp_6", "left_shift+kp_1"], "abc", (1, 3)),
        (["kp_5", "kp_0"], "abc", (3, 3)),
    ],
)
@on_screen
async def test_it_edits_a_field_only_with_num_lock_off(scene, chords, text, selection):
    field = scene.add(Canvas()).add(TextField("abc"))
    field.focus()
    await keys(scene.game, "end", *chords)
    assert (field.text, field.selection) == ("abc", (3, 3))
    scene.input.keyboard.set_num_lock(False)
    await keys(scene.game, *chords)
    assert (field.text, field.selection) == (text, selection)


@on_screen
async def test_it_works_a_list_as_the_main_keys_do(scene):
    view = scene.add(Canvas()).add(ListView(range(100), size=(200, 200), selected=0))
    view.focus()
    scene.input.keyboard.set_num_lock(False)
    main, keypad, chosen = [], [], collect(view.chosen)
    for names, path in ("down page_down up end page_up enter home", main), ("2 3 8 1 9 enter 7", keypad):
        for name in names.split():
            await keys(scene.game, name if path is main else f"kp_{name}")
            path.append(view.selected)
    assert (keypad, main[0], main[3], chosen) == (main, 1, 99, [main[4]] * 2)


@on_screen
async def test_a_held_key_follows_num_lock_in_a_menu_and_is_released_whatever_its_state(scene):
    buttons = [Button(str(number)) for number in range(5)]
    scene.add(Canvas(Column(*buttons)))
    buttons[0].focus()
    keyboard, two = scene.input.keyboard, scene.input.key("kp_2")
    keyboard.set_num_lock(False)
    two.press()
    two.repeat()
    keyboard.set_num_lock(True)
    two.repeat()
    two.release()
    two.press()
    await scene.game.tick
    assert buttons[2].focused and two.held


@pytest.mark.parametrize("is_on", [True, False])
@on_screen
async def test_an_action_follows_its_keypad_key_in_both_states(scene, is_on):
    scene.add(Canvas(Button("not focused")))
    game_input = scene.input
    game_input.bind("fire", "kp_4")
    game_input.bind("left", "left")
    game_input.keyboard.set_num_lock(is_on)
    game_input.key("kp_4").press()
    await scene.game.tick
    assert game_input["fire"].held and not game_input["left"].held
    game_input.keyboard.set_num_lock(not is_on)
    game_input.key("kp_4").release()
    await scene.game.tick
    assert not game_input["fire"].held


def test_macos_has_no_num_lock_and_always_types_digits(monkeypatch):
    import glfw

    from reactor.display.keypad import types_digits

    states = 0, glfw.MOD_SHIFT, glfw.MOD_NUM_LOCK, glfw.MOD_NUM_LOCK | glfw.MOD_CONTROL
    monkeypatch.setattr(glfw, "get_platform", lambda: glfw.PLATFORM_COCOA)
    assert all(map(types_digits, states[:2]))
    monkeypatch.setattr(glfw, "get_platform", lambda: glfw.PLATFORM_WIN32)
    assert list(map(types_digits, states)) == [False, False, True, True]


FORM = """
    from nodes.ui import Canvas, TextField

    class Form(Scene):
        @script
        async def run(self):
            self.add(Canvas(field := TextField(), autofocus=True))
            print("ready")
            async for text in field.submitted:
                print(text)
                field.text = ""

    game = Game(Form, title="Form", size=(320, 120))
"""
NUM_LOCK, KP_7, KP_4, KP_DECIMAL, KP_ENTER = 77, 79, 83, 91, 104  # X's codes for those places


@linux_only("it chooses the keypads of X")
def test_a_real_keypad_follows_num_lock_and_shift_and_replays(display, tmp_path):
    game = write_game(tmp_path, FORM)
    with on_desktop(display, "Form", game, "--record", tmp_path / "run", "--fps", 20) as desktop:
        assert desktop.read() == "ready"
        select = "keydown", "shift", "key", KP_4, "keyup", "shift", "key", "x", KP_ENTER
        desktop.xdotool("key", "a", "b", KP_7, KP_DECIMAL, "x", KP_ENTER, "a", "b", *select)
        desktop.xdotool("key", NUM_LOCK, "a", KP_7, KP_4, KP_DECIMAL, KP_ENTER, "a", "b", *select)
        assert [desktop.read() for _ in range(4)] == ["xb", "ax", "a74.", "ax"]
        subprocess.run(["setxkbmap", "-option", "numpad:mac"], env=environment(DISPLAY=display), check=True)
        desktop.xdotool("key", NUM_LOCK, "a", KP_7, KP_4, KP_ENTER)  # that layout types digits with Num Lock off too
        assert desktop.read() == "a74"
        assert desktop.close()[0] == 0
    replay = reactor(game, "--headless", "--replay", tmp_path / "run")
    assert (replay.returncode, replay.stdout.split()) == (0, ["ready", "xb", "ax", "a74.", "ax", "a74"])
