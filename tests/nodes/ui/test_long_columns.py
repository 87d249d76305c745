"""A column lays out only what has changed, and has to end up as one that lays out everything."""

import random
import sys

import numpy as np
import pytest
import trio

from nodes.ui import Button, Canvas, Column, Panel, Row, ScrollView, Text, Widget, click
from tests.kit import collect, play
from tests.nodes.ui.kit import box, on_screen


def log(scene, rows, is_nested):
    """A view of 200 by 100 in the top left corner, and the column in it that has the rows."""
    view = scene.add(Canvas()).add(ScrollView(size=(200, 100), padding=0, spacing=3, anchor="top_left"))
    column = view.add(Panel(padding=0, color=(0, 0, 0, 0))).add(Column(spacing=3)) if is_nested else view
    for row in rows:
        column.add(row)
    return view, column


def stripe(chance):
    return Panel(size=(None, chance.randrange(10, 60, 2)), color=[chance.random() for _ in "rgb"])


def change(chance, view, column, spare):
    row = chance.choice(column.children)
    match chance.randrange(11):
        case 0 | 1:
            column.add(stripe(chance))
        case 2:
            row.destroy()
        case 3:
            row.visible = not row.visible
        case 4:
            row.size = None, chance.randrange(10, 60, 2)
        case 5:
            row.margin = 0, chance.randrange(5)
        case 6:
            row.reparent(chance.choice([column, spare]))
        case 7:
            column.spacing = chance.randrange(6)
        case 8:
            view.size = chance.choice([200, 150]), chance.choice([100, 160])
        case _:
            view.scroll = chance.randrange(2000)


@pytest.mark.parametrize("is_nested", [False, True])
@on_screen
async def test_after_any_changes_each_row_is_where_the_sum_of_those_above_puts_it(scene, is_nested):
    chance = random.Random(1)
    view, column = log(scene, [stripe(chance) for _ in range(50)], is_nested)
    spare = view.parent.add(Column(anchor="right"))
    for _ in range(80):
        for _ in range(chance.randrange(1, 4)):
            change(chance, view, column, spare)
        top = -view.scroll
        for row in (row for row in column.children if row.visible):
            assert box(row)[1:3] == (top + row.margin.top, view.size.x - 15)
            top += row.size.y + row.margin.along(1) + column.spacing
        assert view.most_scroll == pytest.approx(top - column.spacing + view.scroll - view.size.y, abs=is_nested)


@pytest.mark.parametrize("is_nested", [False, True])
@on_screen
async def test_the_picture_is_that_of_a_column_made_afresh(scene, is_nested):
    chance = random.Random(2)
    view, column = log(scene, [stripe(chance) for _ in range(50)], is_nested)
    for _ in range(8):
        for _ in range(10):
            change(chance, view, column, Column())
            await scene.game.tick
        picture, view.visible = scene.game.screenshot(), False
        rows = [row for row in column.children if row.visible]
        copies = [Panel(size=(None, row.size.y), margin=row.margin, color=row.color) for row in rows]
        twin, twins_column = log(scene, copies, is_nested)
        twin.size, twins_column.spacing, twin.scroll = view.size, column.spacing, 0
        twin.scroll = view.scroll
        assert np.array_equal(scene.game.screenshot(), picture)
        twin.parent.destroy()
        view.visible = True


@pytest.mark.parametrize("moves_column", [False, True])
@on_screen
async def test_a_row_that_is_moved_in_from_far_away_shows_and_can_be_clicked(scene, moves_column):
    rows = [Panel(size=(None, 37), color=(number == 50, 0, 0)) for number in range(60)]
    _, column = log(scene, rows, True)
    clicks = collect(rows[50].pointer_clicked)
    await scene.game.tick
    moved = column if moves_column else rows[50]
    await moved.tween("y", to=moved.y - 50 * 40, seconds=0.1)
    assert tuple(scene.game.screenshot()[18, 90, :3]) == (255, 0, 0)
    await click(rows[50])
    assert len(clicks) == 1


def test_looking_at_rows_changes_no_digest():
    async def body(scene, looks):
        chance = random.Random(3)
        view, column = log(scene, [stripe(chance) for _ in range(50)], True)
        column.children[40].y += 0.1
        for step in range(60):
            change(chance, view, column, Column())
            column.visible = step % 20 < 15
            await scene.game.tick
            if looks:
                assert all(row.position is not None for row in column.children)
        return scene.game.digest()

    assert len({play(lambda scene, looks=looks: body(scene, looks)) for looks in (False, True)}) == 1


@pytest.mark.parametrize("line", [Text, lambda text: Panel(Text(text, wrap=True))])
@pytest.mark.parametrize("is_nested", [False, True])
def test_a_new_line_runs_as_much_code_in_a_long_log_as_in_a_short_one(line, is_nested):
    async def calls_for(scene, count):
        view = ScrollView(grow=1)
        column = view.add(Column()) if is_nested else view
        scene.add(Canvas(Row(view, Widget(size=(100, 100)), size=(180, 100)), autofocus=True))
        for _ in range(count):
            column.add(line("a line of the log"))
        scene.input.pointer.move(view.world_position)
        calls = []
        for _ in range(3):
            calls.clear()
            sys.setprofile(lambda frame, event, _: "nodes" in frame.f_code.co_filename and calls.append(event))
            try:
                column.add(line("a line of the log"))
                column.children[0].destroy()
                view.scroll = view.most_scroll
                await trio.sleep(1 / 30)
            finally:
                sys.setprofile(None)
        assert view.focused and view.hovered
        return len(calls)

    short, long = (play(lambda scene, n=count: calls_for(scene, n), size=(800, 600)) for count in (30, 200))
    assert long <= 1.05 * short


@on_screen
async def test_a_bot_scrolls_to_a_button_far_down(scene):
    rows = [Button(number) for number in range(60)]
    log(scene, rows, True)
    clicks = collect(rows[55].clicked)
    await click("55")
    assert len(clicks) == 1
