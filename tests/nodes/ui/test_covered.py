"""Keys reach no control that a panel hides from the pointer."""

import pytest

from nodes import Camera, Game, Layer, Scene
from nodes.ui import Button, Canvas, Column, Panel, ScrollView, Text
from reactor import script
from tests.kit import collect
from tests.nodes.ui.kit import keys, on_screen


def focused(*buttons):
    return "".join(button.text for button in buttons if button.focused)


@pytest.mark.parametrize("key", ["tab", "left_shift+tab", "down", "up"])
@on_screen
async def test_the_focus_stays_in_a_panel_that_covers_a_menu_and_returns_when_that_goes(scene, key):
    buttons = [Button(text) for text in "abcdxy"]
    canvas = scene.add(Canvas(Column(*buttons[:4], autofocus=True)))
    await keys(scene.game, "down")
    panel = canvas.add(Panel(Column(*buttons[4:], anchor="center"), size=(400, 400), autofocus=True))
    seen = ""
    for _ in range(4):
        await keys(scene.game, key)
        seen += focused(*buttons)
    panel.destroy()
    assert (seen, focused(*buttons[:4])) == ("yxyx", "b")


@on_screen
async def test_enter_does_not_press_a_button_that_has_been_covered(scene):
    delete, close = Button("d"), Button("c")
    presses = collect(delete.clicked), collect(close.clicked)
    canvas = scene.add(Canvas(delete))
    delete.focus()
    note = canvas.add(Panel("Saved"))  # with no control to go to, it only passes by
    await keys(scene.game, "enter")
    assert [*map(len, presses)] == [1, 0]
    note.destroy()
    canvas.add(Panel(close))
    await keys(scene.game, "enter")
    assert ([*map(len, presses)], focused(delete, close)) == ([1, 0], "c")


@on_screen
async def test_what_is_scrolled_out_of_view_neither_covers_nor_is_covered(scene):
    rows, before, after = [Button(text) for text in "12345"], Button("<"), Button(">")
    scene.add(Canvas(Column(Panel(before), ScrollView(*rows, size=(200, 60)), Panel(after))))
    seen = ""
    for _ in range(8):
        await keys(scene.game, "tab")
        seen += focused(before, *rows, after)
    assert seen == "<12345><"


@on_screen
async def test_under_a_camera_a_panel_over_the_middle_covers_the_world_and_one_in_a_corner_does_not(scene):
    scene.add(Camera(position=(5000, 5000)))
    door, close = scene.add(Button("d", position=(5010, 5000))), Button("c")
    presses = collect(door.clicked)
    canvas = scene.add(Canvas(Panel("Score", anchor="top_left")))
    await keys(scene.game, "tab", "enter")
    canvas.add(Panel(close, size=(300, 300)))
    seen = ""
    for key in ("enter", "tab", "tab"):
        await keys(scene.game, key)
        seen += focused(door, close)
    assert (len(presses), seen) == (1, "ccc")


@on_screen
async def test_a_panel_in_a_view_does_not_cover_a_control_that_is_scrolled_out_of_it(scene):
    first, inner = Button("a"), Button("b")
    view = ScrollView(first, Panel(Column(Text("\n" * 20), inner)), size=(200, 200))
    scene.add(Canvas(view, autofocus=True))
    await keys(scene.game, "down", "down", "down")
    assert (focused(first, inner), view.scroll) == ("a", 150)


@pytest.mark.parametrize(
    ("camera", "parallax", "anchor", "reached"),
    [
        ({}, 1, "center", "lr"),
        ({}, 1, "left", "r"),
        ({"zoom": 0.1}, 1, "center", ""),
        ({"rotation": 3.14}, 1, "left", "l"),
        ({"position": (700, 300)}, 1, "center", "l"),
        ({"position": (1000, 300)}, 0.5, "center", "l"),
        ({"viewport": (400, 0, 400, 600), "zoom": 0.5}, 1, "right", "l"),
    ],
)
@on_screen
async def test_under_a_camera_a_panel_covers_the_controls_that_it_is_drawn_over(
    scene, camera, parallax, anchor, reached
):
    scene.add(Camera(**{"position": (400, 300)} | camera))
    layer = scene.add(Layer(parallax=parallax))
    buttons = [layer.add(Button(text, position=(x, 300))) for text, x in (("l", 100), ("r", 700))]
    scene.add(Canvas(Panel(size=(200, 200), anchor=anchor)))
    seen = set()
    for _ in range(3):
        await keys(scene.game, "tab")
        seen |= {*focused(*buttons)}
    assert seen == {*reached}


class Drifting(Scene):
    """Frames move the camera, and with it the button "r" under a panel, after a quarter of a second at 60 a second."""

    def start(self):
        self.camera = self.add(Camera(position=(400, 300)))
        self.buttons = [self.add(Button(text, position=(x, 300))) for text, x in (("r", 650), ("l", 100))]
        self.add(Canvas(Panel(size=(200, 200))))
        self.input.key("tab").tap(at=0.4)

    @script
    async def drift(self):
        async for _ in self.game.frame:
            self.camera.x += 10

    @script
    async def report(self):
        await self.input.key("f1").pressed
        self.finish(focused(*self.buttons))


def test_what_keys_reach_replays_whatever_frames_do_to_the_camera(tmp_path):
    async def bot(game):
        game.input.key("f1").tap(at=0.5)

    game, path = Game(Drifting, autopilot=bot), tmp_path / "run.jsonl"
    assert game.simulate(seconds=1, fps=60, autopilot=True, record=path).value == "l"
    assert game.simulate(replay=path, fps=10).value == "l"
    assert game.simulate(seconds=1, fps=10, autopilot=True).value == "r"
    lines = path.read_text().replace('"version":4', '"version":2').splitlines(keepends=True)
    path.write_text("".join(line for line in lines if '"views"' not in line and '"end"' not in line))
    assert game.simulate(replay=path).value == ""  # in version 2, a panel over the middle covers all of the world


class Scrolled(Scene):
    """Frames carry the button "c" out from under a panel, after a direction is pressed and before it repeats."""

    def start(self):
        self.camera = self.add(Camera(position=(400, 300)))
        places = zip("abcd", (20, 100, 400, 760), strict=True)
        self.buttons = [self.add(Button(text, position=(x, 300))) for text, x in places]
        self.add(Canvas(Panel(size=(100, 100))))
        self.buttons[0].focus()
        self.input.key("pad.right").press(at=0.05)
        self.input.key("f1").tap(at=0.5)

    drift, report = Drifting.drift, Drifting.report


def test_a_held_gamepads_repeats_see_the_cameras_as_they_are_and_replay(tmp_path):
    game, path = Game(Scrolled, size=(800, 600)), tmp_path / "run.jsonl"
    assert game.simulate(seconds=1, fps=60, record=path).value == "c"
    assert game.simulate(replay=path, fps=5).value == "c"
    assert game.simulate(seconds=1, fps=5).value == "d"
