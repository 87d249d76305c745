"""Keys and gamepads reach all of what scrolls."""

import itertools
import random

import pytest

from nodes.ui import (
    Button,
    Canvas,
    Column,
    Dialog,
    ListView,
    Panel,
    Row,
    ScrollView,
    Slider,
    Text,
    Widget,
    ask,
    find,
    prompt,
)
from tests.kit import collect, settled
from tests.nodes.ui.kit import box, drag, keys, on_screen

STORY = "\n".join(f"Line {number}" for number in range(40))


def lines(count):
    return [Text(f"Rule {number}") for number in range(count)]


def view(*children, height=200):
    return ScrollView(*children, size=(None, height), min_size=(200, None))


def text_lines(root):
    """The top and the bottom of each line of each text, and what shows of the picture round that text."""
    for text in root.walk():
        if isinstance(text, Text | Button):
            least, most, node = 0, 600, text
            while node := node.parent:
                if isinstance(node, ScrollView | ListView):
                    _, top, _, height = box(node)
                    least, most = max(least, top), min(most, top + height)
            for number, line in enumerate(text.label.layout.lines):
                top, bottom = (text.label.to_world((0, y)).y for y in (line.top, line.top + line.height))
                yield (text, number), least - 0.5 <= top and bottom <= most + 0.5


async def read(game, root, key, presses=120):
    """Press a key until every line has been wholly in view, and return those that never were."""
    unseen = {line for line, _ in text_lines(root)}
    for _ in range(presses):
        if not (unseen := unseen - {line for line, is_seen in text_lines(root) if is_seen}):
            break
        await keys(game, key)
    return sorted((text.text[:9], number) for text, number in unseen)


LAYOUTS = {
    "above": lambda: view(*lines(12), Button("A")),
    "between": lambda: view(Button("A"), *lines(12), Button("B")),
    "below": lambda: view(Button("A"), *lines(12)),
    "no control": lambda: view(*lines(12)),
    "control outside": lambda: Column(Button("A"), view(Text(STORY)), Button("B")),
    "control on both sides": lambda: Column(Button("A"), view(*lines(9), Button("B"), *lines(9)), Button("C")),
    "tall control": lambda: view(Button("A"), Button(STORY), Button("B")),
    "beside": lambda: view(Row(Text(STORY), Button("A"))),
    "disabled control": lambda: view(*lines(9), Button("A", disabled=True)),
    "nested": lambda: view(*lines(6), view(*lines(9), height=120), *lines(6), view(*lines(6), Button("A"), height=99)),
    "tall nested": lambda: view(*lines(3), view(Button("A"), Text(STORY), height=400), *lines(3)),
    "low": lambda: view(*lines(5), Slider(), *lines(3), height=44),
}


@pytest.mark.parametrize("name", LAYOUTS)
@on_screen
async def test_one_direction_shows_every_line_and_the_other_shows_them_again(scene, name):
    root = LAYOUTS[name]()
    scene.add(Canvas(root, autofocus=True))
    assert await read(scene.game, root, "pad.down") == []
    assert await read(scene.game, root, "up") == []


@pytest.mark.parametrize("seed", [9, 14, 20, 30, 33, 37, 72, 81])
@on_screen
async def test_every_line_of_a_random_layout_is_reached(scene, seed):
    dice = random.Random(seed)

    def content(depth):
        makers = [lambda: Button("B"), lambda: Text("\n".join("x" * dice.randint(1, 9)))]
        if depth:
            makers += [
                lambda: view(*content(depth - 1), height=dice.randint(90, 260)),
                lambda: Panel(Column(*content(0))),
            ]
        return [dice.choice(makers)() for _ in range(dice.randint(2, 4))]

    root = view(*content(2))
    scene.add(Canvas(root, autofocus=True))
    down, up = await read(scene.game, root, "down", 200), await read(scene.game, root, "up", 200)
    assert (down, up) == ([], [])


@on_screen
async def test_a_menu_opens_at_the_top_of_its_text_and_enter_presses_no_button_that_is_out_of_view(scene):
    accept = Button("Accept")
    rules, clicks = view(*lines(30), accept), collect(accept.clicked)
    scene.add(Canvas(rules, autofocus=True))
    assert (accept.focused, rules.scroll) == (True, 0)
    await keys(scene.game, "enter")
    assert (clicks, rules.scroll) == ([], rules.most_scroll)
    await keys(scene.game, "enter")
    assert clicks == [None]


@on_screen
async def test_the_page_keys_scroll_the_view_beside_the_focus_and_take_the_focus_along_in_one(scene):
    story, done = view(Text(STORY)), Button("Done")
    canvas, places = scene.add(Canvas(Column(story, done), autofocus=True)), []
    for key in ("page_down", "end", "page_up", "home"):
        await keys(scene.game, key)
        places.append(story.scroll)
    assert (places, done.focused) == ([150, story.most_scroll, story.most_scroll - 150, 0], True)
    canvas.destroy()
    buttons = [Button(number) for number in range(30)]
    scene.add(Canvas(view(*buttons), autofocus=True))
    await keys(scene.game, "end")
    assert buttons[-1].focused


@on_screen
async def test_a_view_takes_the_focus_only_when_it_has_to_and_leaves_space_to_the_game(scene):
    short, log, fired = view("Short"), view(Text(STORY)), collect(scene.input["fire"].pressed)
    column = Column(short, ScrollView(Text(STORY), size=(99, 50), focusable=False), log)
    scene.add(Canvas(column, autofocus=True))
    await keys(scene.game, "tab", "space")
    assert (log.focused, len(fired)) == (True, 1)


@on_screen
async def test_a_control_that_comes_later_takes_the_focus_from_a_view_that_stood_in(scene):
    column = Column(view(Text(STORY)))
    scene.add(Canvas(column, autofocus=True))
    await keys(scene.game, "down")
    assert column.add(Button("Go on")).focused


@on_screen
async def test_a_view_follows_the_selection_of_a_list_that_is_taller(scene):
    items = ListView(range(20), row_height=30, size=(None, 400))
    outer = view(items)
    scene.add(Canvas(outer, autofocus=True))
    for key in ["down"] * 20 + ["home", "end"]:
        await keys(scene.game, key)
        _, top, _, height = box(find(str(items.selected)))
        assert top >= 200 and top + height <= 400


@on_screen
async def test_a_lists_row_that_is_taller_than_the_list_is_scrolled_through(scene):
    items = ListView(["a", "b"], row_height=300, size=(200, 100), selected=0)
    scene.add(Canvas(items, autofocus=True))
    places = [0]
    for _ in range(24):
        await keys(scene.game, "down")
        places.append(items.scroll)
    assert items.selected == 1 and places[-1] >= 504
    assert all(0 <= after - before <= 100 for before, after in itertools.pairwise(places))


DIALOGS = {
    "ask": lambda: ask(STORY, "Yes", "No"),
    "prompt": lambda: prompt(STORY),
    "own": lambda: Dialog(Column(Text(STORY, wrap=True), Button("OK"))).show(),
    "bare": lambda: Dialog(STORY).show(),
}


@pytest.mark.parametrize("name", DIALOGS)
@on_screen
async def test_a_dialogs_long_message_keeps_its_size_and_is_read_with_a_gamepad(scene, name):
    scene.spawn(DIALOGS[name])
    await settled()
    text = find(STORY)
    assert box(text)[3] == text.size.y
    assert await read(scene.game, scene.game.scenes[-1], "pad.down") == []


@on_screen
async def test_a_click_on_a_dialog_that_scrolls_reaches_its_scripts_unless_it_is_on_the_bar(scene):
    dialog, presses = Dialog(STORY), []
    scene.input["fire"].pressed.connect(lambda: presses.append(dialog.y), owner=dialog)
    scene.spawn(dialog.show)
    await settled()
    start = dialog.y
    await drag(scene.game, (400, 300), (400, 300))
    await drag(scene.game, (795, 50), (795, 590))
    assert presses == [start] and box(dialog)[1] + box(dialog)[3] == 576


@on_screen
async def test_a_view_can_be_made_already_scrolled(scene):
    views = [scene.add(ScrollView(Widget(size=(9, 300)), size=(50, 100), padding=0, scroll=by)) for by in (40, 999)]
    assert [view.scroll for view in views] == [40, 200]
