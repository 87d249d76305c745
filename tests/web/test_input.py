"""A game's input, from Chromium's own events. One page serves all: in a frame, on a page that could scroll."""

import pytest

from tests.web.kit import pass_frames, set_hidden

LEFT, TOP = 20, 30
"""Where the frame is. It is 200 by 200, so the picture of 100 by 50 is doubled, between bars of 50."""
HOST = f"""<!doctype html><link rel="icon" href="data:,"><body style="margin: 0; height: 3000px">
<iframe src="probe/" style="position: absolute; left: {LEFT}px; top: {TOP}px; width: 200px; height: 200px; border: 0"
 allow="fullscreen"></iframe>
<textarea style="position: absolute; left: 230px; width: 50px"></textarea>"""


@pytest.fixture(scope="module")
def framed(browse_for_module, site_folder):
    (site_folder / "host.html").write_text(HOST)
    return browse_for_module("host.html", size=(300, 260), has_touch=True).start()


@pytest.fixture
def tab(framed):
    framed.page.mouse.click(LEFT + 5, TOP + 195)
    taken(framed)
    yield framed
    assert (framed.state, framed.complaints, framed.page.evaluate("scrollY")) == ("playing", [], 0)


@pytest.fixture
def field(tab):
    tab.python("scene.ask()")
    tab.wait("document.activeElement.id === 'typing'")
    yield lambda: (pass_frames(tab), tab.python("scene.field.text"))[1]
    tab.python("scene.canvas.destroy()")
    tab.wait("document.activeElement.id === 'canvas'")


def taken(tab, *kinds):
    pass_frames(tab)
    return tab.python(f"scene.take(*{kinds})")


def send(tab, method, **values):
    session = tab.page.context.new_cdp_session(tab.page)
    session.send(method, values)
    return session


def test_keys_are_pressed_repeated_and_released_and_scroll_nothing(tab):
    keyboard = tab.page.keyboard
    keyboard.down("ArrowDown")
    keyboard.down("ArrowDown")
    keyboard.up("ArrowDown")
    assert taken(tab, "press", "repeat", "release") == [["press", "down"], ["repeat", "down"], ["release", "down"]]
    for code in ("Space", "PageDown", "Tab", "ShiftRight", "Backquote", "NumpadEnter", "F2"):
        keyboard.press(code)
    names = ["space", "page_down", "tab", "right_shift", "grave_accent", "kp_enter", "f2"]
    assert taken(tab, "press") == [["press", name] for name in names]


def test_a_key_is_named_by_its_place_and_labelled_by_what_it_types(tab):
    for kind in ("keyDown", "keyUp"):
        send(tab, "Input.dispatchKeyEvent", type=kind, code="KeyW", key="z")  # a French keyboard
    assert taken(tab, "press", "text", "layout") == [["press", "w"], ["layout", {"w": "Z"}], ["text", "z"]]
    tab.page.keyboard.press("KeyW")
    assert taken(tab, "layout") == [["layout", {}]]


def test_the_mouse_points_into_the_picture_and_a_drag_ends_outside_the_frame(tab):
    mouse = tab.page.mouse
    mouse.move(LEFT + 60, TOP + 70)
    mouse.down()
    mouse.down(button="right")
    mouse.up(button="right")
    expected = [["pointer", [30, 10]], ["press", "mouse.left"], ["press", "mouse.right"], ["release", "mouse.right"]]
    assert taken(tab, "pointer", "press", "release") == expected
    mouse.up()
    mouse.down()
    taken(tab)
    mouse.move(LEFT + 240, TOP + 70)
    assert taken(tab, "pointer", "release") == [["pointer", [120, 10]]]
    mouse.up()
    assert taken(tab, "release") == [["release", "mouse.left"]]
    assert not tab.python("game.input.pointer.inside")


def test_the_wheel_turns_by_notches(tab):
    tab.page.mouse.wheel(0, 120)
    tab.until("any(event['type'] == 'scroll' for event in scene.events)")
    assert taken(tab, "scroll") == [["scroll", [0, -1]]]


def test_cursors_are_shown_hidden_and_captured(tab):
    cursor = "getComputedStyle(canvas).cursor"
    tab.python("setattr(game, 'cursor', 'resize_ew')")
    tab.wait(f"{cursor} === 'ew-resize'")
    tab.python("setattr(game, 'cursor', __import__('reactor').Cursor('dot.png', hotspot=(1, 2)))")
    tab.wait(rf"/^url\(.data:image\/png.*\) 1 2, /.test({cursor})")
    tab.python("setattr(game.input.pointer, 'mode', 'captured')")
    tab.wait(f"{cursor} === 'none'")
    tab.page.mouse.click(LEFT + 5, TOP + 195)
    tab.wait("document.pointerLockElement === canvas")
    taken(tab)
    tab.frame.dispatch_event("#canvas", "pointermove", {"movementX": 7, "movementY": -3, "button": -1})
    assert taken(tab, "nudge", "pointer") == [["nudge", [7, -3]]]
    tab.python("setattr(game.input.pointer, 'mode', 'visible')")
    tab.wait(f"!document.pointerLockElement && {cursor} !== 'none'")


def test_two_fingers_are_followed_apart(tab):
    fingers = [{"id": 4, "x": LEFT + 20, "y": TOP + 60}, {"id": 9, "x": LEFT + 160, "y": TOP + 120}]
    session = send(tab, "Input.dispatchTouchEvent", type="touchStart", touchPoints=fingers)
    fingers[1]["y"] -= 40
    session.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": fingers})
    tab.until("[tuple(each.position) for each in game.input.touch.fingers] == [(10, 5), (80, 15)]")
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    tab.until("not game.input.touch.fingers")


def test_a_field_takes_keys_an_input_methods_text_and_a_phones_backspace(tab, field):
    tab.page.keyboard.type("Hi")
    session = send(tab, "Input.imeSetComposition", text="ねこ", selectionStart=2, selectionEnd=2)
    tab.wait("getComputedStyle(typing).opacity === '1'")
    assert field() == "Hi"
    session.send("Input.insertText", {"text": "猫"})
    assert field() == "Hi猫"
    tab.page.keyboard.insert_text("é😀")  # as a phone's keyboard does, with no keys
    assert field() == "Hi猫é😀"
    tab.frame.evaluate("document.execCommand('delete')")
    assert field() == "Hi猫é"
    tab.complaints[:] = [line for line in tab.complaints if "no font has a glyph" not in line]


def test_text_is_copied_out_of_the_game_and_pasted_into_it_once(tab, field):
    keyboard = tab.page.keyboard
    keyboard.type("out")
    keyboard.press("Control+a")
    keyboard.press("Control+x")
    assert field() == ""
    tab.page.click("textarea")
    keyboard.press("Control+v")
    assert tab.page.input_value("textarea") == "out"
    keyboard.type(" and in")
    keyboard.press("Control+a")
    keyboard.press("Control+c")
    tab.frame.focus("#typing")
    keyboard.press("Control+v")
    assert field() == "out and in"
    keyboard.press("Shift+Insert")  # the browser's own, like Paste in a phone's menu
    assert field() == "out and inout and in"


def test_a_gamepad_is_plugged_in_pressed_tilted_and_unplugged(tab):
    tab.frame.evaluate(
        """() => {
            const buttons = Array.from({length: 17}, (_, index) => ({3: 1, 7: 0.75, 14: 1})[index] ?? 0)
                .map(value => ({value, pressed: value > 0}));
            const pad = {index: 2, id: "Pad (Vendor: 1)", mapping: "standard", connected: true, buttons};
            navigator.getGamepads = () => [null, null, {...pad, axes: [0, -1, 0, 0]}];
        }"""
    )
    assert taken(tab, "pad", "press") == [["pad", "Pad"], ["press", "pad.left"], ["press", "pad.y"]]
    held = "[game.input.key(f'pad.{name}').held for name in ('left_stick_up', 'right_trigger', 'left_trigger')]"
    assert tab.python(held) == [True, True, False]
    tab.frame.evaluate("delete navigator.getGamepads")
    assert taken(tab, "pad") == [["pad", None]]


def test_a_hidden_page_lets_go_of_its_keys_and_stands_still(tab):
    tab.page.keyboard.down("KeyD")
    set_hidden(tab, True)
    assert tab.python("scene.take('release', 'focus')") == [["release", "d"], ["focus", False]]
    before = tab.python("game.time")
    pass_frames(tab, 5)
    assert tab.python("game.time") == before
    set_hidden(tab, False)
    tab.page.keyboard.up("KeyD")
    assert taken(tab, "release", "focus") == [["focus", True]]
    tab.until(f"game.time > {before}")


def test_a_click_outside_the_frame_lets_go_too(tab):
    tab.page.keyboard.down("KeyD")
    tab.page.click("textarea")
    tab.page.keyboard.up("KeyD")
    assert taken(tab, "release", "focus") == [["release", "d"], ["focus", False]]


def test_the_game_sets_the_title_and_goes_full_screen(tab):
    tab.python("setattr(game, 'title', '<i>new'), setattr(game, 'fullscreen', True)")
    tab.wait("document.title === '<i>new'")
    tab.page.keyboard.press("KeyF")
    tab.wait("document.fullscreenElement")
    tab.python("setattr(game, 'fullscreen', False)")
    tab.wait("!document.fullscreenElement")


def test_a_computation_comes_at_its_time(tab):
    tab.python("scene.add_up(1000)")
    tab.until("scene.results")
    assert tab.python("scene.results") == [[499_500, 0.25]]
