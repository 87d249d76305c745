"""Where widgets go, and how they look."""

import sys

import numpy as np
import pytest
import soundfile
import trio

from nodes import Camera, Label, Node, Scene
from nodes.ui import (
    DARK,
    LIGHT,
    Button,
    Canvas,
    Column,
    Grid,
    Image,
    ListView,
    Panel,
    ProgressBar,
    Rebinder,
    Row,
    Skin,
    Slider,
    Stack,
    Text,
    TextField,
    Theme,
    Toggle,
    Widget,
    click,
)
from reactor import AssetError
from tests.kit import play, python
from tests.nodes.ui.kit import box, keys, on_screen, point
from tests.pictures import BLUE, GREEN, RED, at


def block(width=40, height=20, **options):
    return Widget(min_size=(width, height), **options)


@pytest.mark.parametrize(
    ("anchor", "expected"),
    [
        (None, (380, 290, 40, 20)),
        ("top_left", (10, 10, 40, 20)),
        ("right", (750, 290, 40, 20)),
        ("bottom", (380, 570, 40, 20)),
        ("fill", (10, 10, 780, 580)),
        (("fill", 1), (10, 570, 780, 20)),
        ((0.25, 0), (195, 10, 40, 20)),
    ],
)
@on_screen
async def test_anchors_and_margins_place_a_widget_on_the_canvas(scene, anchor, expected):
    assert box(scene.add(Canvas()).add(block(anchor=anchor, margin=10))) == expected


@on_screen
async def test_a_row_shares_spare_width_by_grow_and_aligns_across(scene):
    parts = block(), block(grow=1), block(40, 60, grow=3), block(anchor="top")
    scene.add(Canvas(Row(*parts, spacing=10, padding=5, size=(400, None), anchor="top_left")))
    assert [*map(box, parts)] == [(5, 25, 40, 20), (55, 25, 90, 20), (155, 5, 190, 60), (355, 5, 40, 20)]


@pytest.mark.parametrize(
    ("justify", "tops"), [("start", [0, 30]), ("center", [75, 105]), ("end", [150, 180]), ("between", [0, 180])]
)
@on_screen
async def test_a_column_justifies_and_stretches_all_but_fixed_widths(scene, justify, tops):
    parts = block(), Widget(size=(40, 20))
    scene.add(Canvas(Column(*parts, spacing=10, justify=justify, size=(100, 200), anchor="top_left")))
    assert [*map(box, parts)] == [(0, tops[0], 100, 20), (30, tops[1], 40, 20)]


@on_screen
async def test_what_fills_a_narrow_room_shrinks_to_it_down_to_its_min_size(scene):
    field, stubborn = TextField(), TextField(min_size=(150, 0))
    scene.add(Canvas(Column(Stack(field), stubborn, size=(100, None))))
    assert (field.size.x, stubborn.size.x) == (100, 150)


@on_screen
async def test_a_grid_takes_each_columns_widest_and_each_rows_tallest(scene):
    parts = block(), block(60, 40, grow=1), block(80), block(), block()
    scene.add(Canvas(Grid(*parts, columns=2, spacing=10, min_size=(200, 0), anchor="top_left")))
    expected = [(0, 10, 80, 20), (90, 0, 110, 40), (0, 50, 80, 20), (90, 50, 110, 20), (0, 80, 80, 20)]
    assert [*map(box, parts)] == expected


@on_screen
async def test_the_layout_follows_what_is_hidden_destroyed_moved_or_rewritten(scene):
    first, second, last, text = block(), block(), block(), Text("a")
    canvas = scene.add(Canvas(row := Row(first, second, last, text, spacing=0, anchor="top_left")))
    first.visible = False
    assert box(last)[0] == 40
    second.destroy()
    assert box(last)[0] == 0
    width, text.text = row.size.x, "a longer text"
    assert row.size.x > width + 80
    last.reparent(canvas)
    assert box(last) == (380, 290, 40, 20)
    last.reparent(scene)
    assert box(last) == (380, 290, 40, 20)


@on_screen
async def test_wrapped_text_is_as_high_as_its_lines_at_the_width_it_gets(scene):
    text, below = Text("word " * 30, wrap=True), block()
    column = Column(text, below, spacing=0, size=(300, None), anchor="top_left")
    scene.add(Canvas(column))
    for width in (300, 600):
        column.size = width, None
        twin = Label(text.text, size=22, width=width).layout
        assert box(below)[1] == pytest.approx(twin.height, abs=2)
        assert len(text.label.layout.lines) == len(twin.lines) > 1


@pytest.mark.parametrize("size", [(640, 360), (1280, 720), (640, 480)])
def test_a_design_size_gives_one_layout_for_any_game_and_camera(size):
    async def body(scene):
        scene.add(Camera(position=(5000, 0), zoom=3))
        panel = Panel(size=(100, 50), anchor="bottom_right", color=(1, 0, 0))
        scene.add(Canvas(panel, design=(320, 180)))
        scale = size[0] / 320
        assert box(panel) == (size[0] - 100 * scale, size[1] - 50 * scale, 100 * scale, 50 * scale)
        assert at(scene, size[0] - 30, size[1] - 30) == RED

    play(body, size=size)


@on_screen
async def test_a_slide_ends_at_home_even_if_the_layout_changes_on_the_way(scene):
    above, panel = block(), Panel(size=(40, 20), color=(1, 0, 0))
    scene.add(Canvas(Column(above, panel, spacing=0, anchor="top_left")))
    slide = panel.slide_from((200, 0), seconds=1, ease="linear")
    await trio.sleep(0.5)
    assert (box(panel), at(scene, 120, 30)) == ((100, 20, 40, 20), RED)
    above.min_size = 40, 100
    assert at(scene, 120, 110) == RED
    assert await slide
    assert (box(panel), panel.position, at(scene, 20, 110)) == ((0, 100, 40, 20), panel.home, RED)


@on_screen
async def test_images_keep_their_proportions_and_bars_fill_by_their_value(scene):
    image, bar = Image("sheet.png", size=(128, None)), ProgressBar(30, 120, color=(0, 1, 0), size=(200, 20))
    scene.add(Canvas(Column(image, bar, spacing=0, align="start", anchor="top_left")))
    assert (box(image), at(scene, 16, 16), at(scene, 80, 16)) == ((0, 0, 128, 32), RED, BLUE)
    assert at(scene, 40, 42) == GREEN != at(scene, 55, 42)
    await bar.tween("value", to=500, seconds=0.1)
    assert at(scene, 190, 42) == GREEN


@on_screen
async def test_themes_are_inherited_from_widgets_and_scenes_and_can_change(scene):
    scene.theme = Theme(control=(1, 0, 0), text_size=10)
    plain, inner = Button(size=(40, 40)), Button(size=(40, 40))
    row = Row(plain, Stack(inner, theme=LIGHT.but(control=(0, 1, 0))), spacing=0, anchor="top_left")
    scene.add(Node()).add(Canvas(row))
    assert (at(scene, 20, 20), at(scene, 60, 20), plain.label.size, inner.label.size) == (RED, GREEN, 10, 22)
    row.theme = Theme(skins={"button": Skin("blue.png", 4), "button.hovered": Skin("green.png", 4)})
    assert at(scene, 1, 1) == BLUE
    await point(scene.game, (20, 20))
    assert at(scene, 1, 1) == GREEN


@pytest.mark.parametrize("kind", [Button, Toggle, Slider, TextField, lambda: ListView("abc")])
@on_screen
async def test_each_state_of_a_control_looks_different(scene, kind):
    widget, game = kind(), scene.game
    scene.add(Canvas(widget))
    looks = [game.screenshot()]
    await point(game, widget.to_world((0, 12 - widget.size.y / 2)))
    looks.append(game.screenshot())
    await point(game, (0, 0))
    await keys(game, "tab")
    looks.append(game.screenshot())
    widget.disabled = True
    await game.tick
    assert len({look.tobytes() for look in [*looks, game.screenshot()]}) == 4


def test_a_themes_click_is_heard_to_its_end_though_the_button_goes(assets, tmp_path):
    async def body(scene):
        button = scene.add(Button(position=(32, 32), theme=Theme(sounds={"click": "half_second.wav"})))
        button.clicked.connect(button.destroy)
        await click(button)
        await trio.sleep(1)

    play(body, folder=assets, wav=tmp_path / "out.wav")
    samples, rate = soundfile.read(tmp_path / "out.wav")
    assert (np.abs(samples[:, 0]) > 0.05).sum() / rate == pytest.approx(0.5, abs=0.02)


@on_screen
async def test_what_is_set_on_a_buttons_label_stays(scene):
    button = Button("Go")
    button.label.color, button.label.y = (1, 0, 0), -3
    scene.add(Canvas(button))
    assert (button.size.x > 0, button.label.color, button.label.y) == (True, (1, 0, 0, 1), -3)


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: Column(Label("a")), TypeError, "Text and Image"),
        (lambda: Column([Text("a")]), TypeError, "unpacked"),
        (lambda: Text(anchor="top_lfet"), ValueError, 'did you mean "top_left"'),
        (lambda: Row(align="middle"), ValueError, "start, center, end, fill"),
        (lambda: Row(spaceing=1), TypeError, 'did you mean "spacing"'),
        (lambda: Panel(padding=(1, 2, 3)), ValueError, "one number, two"),
        (lambda: Text(size=20), TypeError, "a width and a height"),
        (lambda: Text(color="mutted"), ValueError, 'did you mean "muted"'),
        (lambda: Grid(columns=0), ValueError, "1 or more"),
        (lambda: Slider(0, 10, 5), ValueError, "low below high"),
        (lambda: TextField("long", limit=2), ValueError, "limit is 2"),
        (lambda: ListView("ab", selected=2), IndexError, "no item 2"),
        (lambda: Theme(accent=(255, 0, 0)), ValueError, "accent"),
        (lambda: Theme(sounds={"clik": "a.wav"}), ValueError, 'did you mean "click"'),
        (lambda: Panel(theme=Theme(skins={"panel": Skin("rde.png")})), AssetError, 'did you mean "red.png"'),
        (lambda: Panel(theme=Theme(sounds={"back": "gone.wav"})), AssetError, "gone.wav"),
        (lambda: Rebinder("frie"), LookupError, 'did you mean "fire"'),
    ],
)
@on_screen
async def test_mistakes_are_named(scene, make, error, words):
    with pytest.raises(error, match=words):
        scene.add(make())


def test_a_still_interface_runs_none_of_its_code_in_ticks_and_frames():
    calls = []

    async def body(scene: Scene):
        button = Button("Go", autofocus=True)
        scene.add(Canvas(Panel(Column(button, Slider(), ListView(range(100), size=(100, 50))))))
        await point(scene.game, button.world_position)
        await trio.sleep(0.1)
        scene.game.screenshot()
        assert button.hovered and button.focused
        sys.setprofile(lambda frame, *_: calls.append((frame.f_globals["__name__"], frame.f_code.co_name)))
        try:
            await trio.sleep(0.2)
            scene.game.screenshot()
        finally:
            sys.setprofile(None)

    play(body, size=(400, 300))
    ours = {name for module, name in calls if module.startswith(("nodes.ui", "nodes.picking"))}
    assert calls and ours <= {"before_drawing"}  # which finds nothing to do


def test_a_game_with_no_widgets_loads_no_more_of_them_than_a_button_needs():
    source = "import sys, nodes; nodes.Game(nodes.Scene).simulate(seconds=0.1); print(*sys.modules)"
    loaded = {name.removeprefix("nodes.ui.") for name in python("-c", source).stdout.split()}
    assert loaded & {"button", "routing", "dialogs", "field", "lists", "controls", "bots"} == {"button"}


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        (Text, {"text": "Hi", "color": "accent", "text_size": 40, "weight": 700, "align": "right"}),
        (Text, {"text": "Hi", "color": np.array([1, 0, 0])}),
        (Button, {"text": "Go", "primary": True, "text_size": 30}),
        (Button, {"text": "Go", "text_color": (1, 0, 0)}),
        (Toggle, {"text": "Sound"}),
        (Slider, {"high": 9, "low": -3, "step": 2, "value": 4.2}),
        (TextField, {"text": "abc", "password": True}),
    ],
)
def test_a_widgets_argument_does_the_same_when_it_is_set_later(kind, changes):
    async def body(scene):
        made = scene.add(kind(position=(100, 32), min_size=(180, None), **changes))
        wanted = scene.game.screenshot()
        made.destroy()
        changed = scene.add(kind(position=(100, 32), min_size=(180, None)))
        assert not np.array_equal(scene.game.screenshot(), wanted)
        for name, value in changes.items():
            setattr(changed, name, value)
        assert np.array_equal(scene.game.screenshot(), wanted)

    play(body, size=(200, 64))


def test_a_colour_by_a_name_that_no_theme_has_is_refused():
    with pytest.raises(ValueError, match=r'text_color cannot be "red".*use text, muted'):
        Button("Go", text_color="red")


@on_screen
async def test_rebinders_narrow_their_buttons_to_fit_a_panel_and_still_line_up(scene):
    rows = [Rebinder("fire"), Rebinder("left", "Walk left")]
    scene.add(Canvas(panel := Panel(Column(*rows), size=(330, None), anchor="center")))
    panel_left, _, panel_width, _ = box(panel)
    first, second = ([box(button)[::2] for button in row.buttons.values()] for row in rows)
    assert first == second
    assert panel_left < first[0][0] < sum(first[0]) < first[1][0] < sum(first[1]) < panel_left + panel_width
    assert all(button.label.extent.x < button.size.x for row in rows for button in row.buttons.values())


@pytest.mark.parametrize(("text_size", "pixels"), [(22, [0, 0, 1, 1, 0]), (8, [0, 1, 0, 0, 0])])
@on_screen
async def test_the_focus_ring_of_a_small_theme_is_thin_and_close(scene, text_size, pixels):
    theme = DARK.but(text_size=text_size, focus=(1, 0, 0), radius=0)
    scene.add(Button(size=(40, 40), position=(30, 30), theme=theme)).focus()
    assert scene.game.screenshot()[30, 50:55, 0].tolist() == [255 * lit for lit in pixels]
