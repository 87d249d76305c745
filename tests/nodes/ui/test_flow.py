"""The flowing layout, and how the focus moves through it."""

from nodes.ui import Button, Canvas, Column, Flow, Row, Text, Widget
from tests.nodes.ui.kit import box, keys, on_screen


def flowing(scene, *children, width=200, **options):
    return scene.add(Canvas()).add(Flow(*children, size=(width, None), spacing=10, anchor="top_left", **options))


@on_screen
async def test_children_go_on_a_new_line_when_they_do_not_fit(scene):
    cells = [Widget(size=size) for size in [(90, 20), (100, 40), (2, 20), (190, 30)]]
    flow = flowing(scene, *cells)
    assert [*map(box, cells)] == [(0, 10, 90, 20), (100, 0, 100, 40), (0, 50, 2, 20), (0, 80, 190, 30)]
    assert flow.size == (200, 110)
    cells[1].visible = False
    assert (box(cells[2]), flow.size) == ((100, 0, 2, 20), (200, 60))
    flow.size = 400, None
    assert (box(cells[3]), flow.size) == ((112, 0, 190, 30), (400, 30))


@on_screen
async def test_each_line_is_justified_and_grown_by_itself(scene):
    cells = [Widget(size=(80, 20)), Widget(size=(80, 20)), Widget(size=(80, 20)), Widget(min_size=(150, 20), grow=1)]
    flowing(scene, *cells, justify="end")
    assert [*map(box, cells)] == [(30, 0, 80, 20), (120, 0, 80, 20), (120, 30, 80, 20), (0, 60, 200, 20)]


@on_screen
async def test_a_flow_takes_its_containers_width_and_pushes_down_what_follows(scene):
    after, long = Widget(size=(10, 10)), Text("a text that is far too long for one line of the flow", size=(None, 30))
    flow = Flow(*(Widget(size=(50, 20)) for _ in range(5)), long, spacing=0)
    scene.add(Canvas(Column(flow, after, size=(120, None), spacing=0, anchor="top_left")))
    assert (box(long), box(after)[1]) == ((0, 60, 120, 30), 90)
    assert scene.add(Flow()).size == (0, 0)


def ragged():
    widths = {"a": 60, "b": 60, "c": 60, "d": 40, "e": 160, "f": 30}  # the lines are a b c, d, and e f
    return [Button(name, name=name, size=(width, 30)) for name, width in widths.items()]


async def path(scene, buttons, presses):
    names = ""
    for key in presses.split():
        await keys(scene.game, key)
        names += next(button.name for button in buttons if button.focused)
    return names


@on_screen
async def test_left_and_right_follow_the_order_of_reading_and_up_and_down_skip_no_line(scene):
    flowing(scene, *(buttons := ragged()))
    buttons[0].focus()
    assert await path(scene, buttons, "right " * 6 + "left " * 6) == "bcdeffedcbaa"
    assert await path(scene, buttons, "right right down down right up up") == "bcdefda"


@on_screen
async def test_the_end_of_a_line_leads_to_a_control_beside_the_flow(scene):
    buttons, side = ragged(), Button(name="s")
    scene.add(Canvas(Row(Flow(*buttons, size=(200, None), spacing=10), side)))
    buttons[3].focus()
    assert await path(scene, [*buttons, side], "right") == "s"
