"""Drag and drop, by the mouse and by keys."""

import pytest
import trio

from nodes import Game, Scene
from nodes.ui import Button, Canvas, Drop, Image, ListView, Panel, Row, ScrollView, Slider, Text, ask, click, drag, find
from reactor import script
from tests.kit import collect
from tests.nodes.ui.kit import box, keys, on_screen, point


def slots(scene, **options):
    """A source at x = 288, a slot that takes swords at 400, and one that takes nothing at 512."""
    source = Button(name="Source", size=(100, 100), drag_payload="sword", accepts_drop=True)
    hand = Panel(name="Hand", size=(100, 100), accepts_drop=lambda payload: payload == "sword", focusable=True)
    head = Button(name="Head", size=(100, 100), accepts_drop=False)
    scene.add(Canvas(Row(source, hand, head), **options))
    return source, hand, head


async def lift(game, start, end):
    game.input.pointer.move(start)
    game.input.key("mouse.left").press()
    await point(game, end)


async def let_go(game):
    game.input.key("mouse.left").release()
    await game.tick


def is_tidy(scene):
    return len(scene.children) == 1 and not any("Mark" in node.name for node in scene.walk())


@on_screen
async def test_a_payload_is_dropped_only_on_a_target_that_accepts_it(scene):
    source, hand, head = slots(scene)
    ended, taken, refused = collect(source.drag_ended), collect(hand.dropped), collect(head.dropped)
    clicks = [collect(each) for each in (source.clicked, source.pointer_clicked, head.clicked, scene.input.pressed)]
    await drag("Source", "Hand", offset=(7, -9))
    await drag(source, head)
    await drag(source, source)
    assert (ended, taken, refused) == ([hand, None, None], [Drop("sword", source, (7, -9))], [])
    assert not any(clicks) and is_tidy(scene)


@on_screen
async def test_a_press_that_hardly_moves_is_a_click(scene):
    source, *_ = slots(scene)
    started, clicked = collect(source.drag_started), collect(source.clicked)
    await lift(scene.game, (288, 300), (291, 302))
    await let_go(scene.game)
    assert (len(started), len(clicked)) == (0, 1)


@on_screen
async def test_the_preview_follows_and_targets_show_their_answers(scene):
    source, *_ = slots(scene)
    source.add(Image("red.png", size=(20, 20)))
    await lift(scene.game, (288, 300), (400, 300))
    picture = scene.game.screenshot().astype(int)
    assert tuple(picture[300, 400, :3]) == (255, 0, 0) and picture[270, 400, 1] > picture[270, 400, 0] + 25
    await point(scene.game, (512, 300))
    picture = scene.game.screenshot().astype(int)
    assert tuple(picture[300, 512, :3]) == (255, 0, 0) and picture[270, 512, 0] > picture[270, 512, 1] + 10
    assert picture[270, 400, 1] < picture[270, 400, 0] + 10


@on_screen
async def test_the_preview_of_a_text_shows_its_icons_and_no_tags(scene):
    scene.add(Canvas(Text("[key=e] [b]Rope[/b]", markup=True, drag_payload=1)))
    await lift(scene.game, (400, 300), (100, 100))
    _, preview = (node for node in scene.walk() if isinstance(node, Text))
    assert (preview.label.plain_text[1:], preview.world_position) == (" Rope", (100, 100))
    assert preview.text == "[key=e] [b]Rope[/b]"


@pytest.mark.parametrize("how", ["escape", "mouse.right", "destroy", "pause", "disable", "dialog"])
@pytest.mark.parametrize("by_keys", [False, True])
@on_screen
async def test_a_drag_is_cancelled(scene, how, by_keys):
    (source, hand, _), game = slots(scene, autofocus=True), scene.game
    ended, taken = collect(source.drag_ended), collect(hand.dropped)
    await (keys(game, "enter", "right") if by_keys else lift(game, (288, 300), (400, 300)))
    assert not is_tidy(scene)
    {
        "destroy": source.destroy,
        "pause": scene.pause,
        "disable": lambda: setattr(source, "disabled", True),
        "dialog": lambda: game.spawn(ask, "Well?"),
    }.get(how, lambda: game.input.key(how).tap())()
    await game.tick
    assert is_tidy(scene)
    await let_go(game)
    assert (ended, taken) == ([] if how == "destroy" else [None], [])


@on_screen
async def test_a_target_may_be_destroyed_under_the_drag_and_a_source_by_the_drop(scene):
    source, hand, head = slots(scene)
    head.accepts_drop, ended = True, collect(source.drag_ended)
    head.dropped.connect(lambda drop: drop.source.destroy())
    await lift(scene.game, (288, 300), (400, 300))
    hand.destroy()
    await let_go(scene.game)
    await drag(source, head)
    assert ended == [None, head] and not source.alive and is_tidy(scene)


@on_screen
async def test_a_gamepad_picks_up_carries_and_puts_down(scene):
    (source, hand, head), game = slots(scene, autofocus=True), scene.game
    source.drag_preview = preview = Text("Carried")
    ended, taken, clicks = collect(source.drag_ended), collect(hand.dropped), collect(head.clicked)
    await keys(game, "pad.a", "pad.right", "pad.right", "pad.a")
    left, _, width, _ = box(preview)
    assert 512 < left + width / 2 < 562 and not ended and not clicks
    await keys(game, "pad.left", "pad.a")
    assert (ended, taken) == ([hand], [Drop("sword", source, (0, 0))])
    await keys(game, "pad.left", "pad.a", "pad.right", "pad.b")
    assert source.focused
    await keys(game, "pad.a", "pad.a")
    assert ended == [hand, None, None] and is_tidy(scene)


@on_screen
async def test_a_control_inside_a_source_keeps_its_own_drags(scene):
    slider = Slider(0.5)
    card = scene.add(Canvas()).add(Panel(slider, drag_payload=1))
    started = collect(card.drag_started)
    await lift(scene.game, (400, 300), (700, 300))
    assert slider.value == 1 and not started


@on_screen
async def test_a_view_scrolls_while_a_drag_is_at_its_edge(scene):
    rows = [Panel(size=(None, 50), drag_payload=number, accepts_drop=True) for number in range(20)]
    view = scene.add(Canvas()).add(ScrollView(*rows, size=(200, 200)))
    taken = collect(rows[-1].dropped)
    await lift(scene.game, rows[0].world_position, (400, 300))
    await trio.sleep(0.3)
    assert view.scroll == 0
    await point(scene.game, (400, 390))
    await trio.sleep(3)
    await let_go(scene.game)
    assert view.scroll == view.most_scroll and [drop.payload for drop in taken] == [0]
    await drag(rows[1], rows[-1])
    assert [drop.payload for drop in taken] == [0, 1]


@pytest.mark.parametrize("by_keys", [False, True])
@on_screen
async def test_a_lists_row_can_be_carried_far_out_of_view(scene, by_keys):
    moves = []

    def row(item):
        text = Text(item, drag_payload=item, accepts_drop=True)
        text.dropped.connect(lambda drop: moves.append((drop.payload, item)))
        return text

    scene.add(Canvas(ListView(range(40), row=row, selected=0, size=(200, 200), autofocus=True)))
    if by_keys:
        await keys(scene.game, "enter", "end", "enter")
    else:
        await lift(scene.game, find("0").world_position, (400, 390))
        await trio.sleep(4)
        await let_go(scene.game)
    assert moves == [(0, 39)]
    with pytest.raises(LookupError):
        find("0")


@on_screen
async def test_a_bot_that_cannot_reach_the_target_drops_nothing(scene):
    source, hand, _ = slots(scene)
    hand.visible, ended, clicked = False, collect(source.drag_ended), collect(source.clicked)
    with pytest.raises(RuntimeError, match=r"cannot drop on .*hidden"):
        await drag(source, hand)
    await click(source)
    assert (ended, len(clicked)) == ([None], 1)


def test_a_drag_replays_at_another_frame_rate(tmp_path):
    class Bag(Scene):
        @script
        async def run(self):
            rows = [Panel(size=(None, 50), drag_payload=number, accepts_drop=True, tooltip="?") for number in range(30)]
            view = self.add(Canvas()).add(ScrollView(*rows, size=(200, 200)))
            target = await rows[0].drag_ended
            self.finish((rows.index(target), view.scroll, self.game.digest()))

    async def bot(game):
        await game.tick
        await lift(game, (400, 220), (400, 385))
        await trio.sleep(1)
        await point(game, (400, 300))
        while True:
            await let_go(game)

    game, file = Game(Bag, size=(800, 600), autopilot=bot), tmp_path / "drag.replay"
    played = game.simulate(seconds=3, autopilot=True, record=file).value
    assert played[0] > 5 and game.simulate(seconds=3, replay=file, fps=23).value == played


def test_a_filter_that_cannot_be_asked_is_refused():
    for wrong in ("sword", str, trio.sleep):
        with pytest.raises(TypeError, match="accepts_drop"):
            Panel(accepts_drop=wrong)
