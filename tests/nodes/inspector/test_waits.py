import inspect

import pytest
import trio

from nodes import Clip, Node, Scene, Sound
from nodes.inspector import describe_scripts, waits_of
from nodes.inspector.names import counted, path_label
from nodes.ui import menu
from reactor import Signal, all_of, first, script
from tests.kit import in_game, settled


class Guard(Node):
    alarmed = Signal[None]()

    @script
    async def patrol(self) -> None:
        await self.rest(2)

    async def rest(self, seconds: float) -> None:
        await trio.sleep(seconds)


async def each(signal):
    async for _ in signal:
        pass


async def within(seconds, signal):
    with trio.move_on_after(seconds):
        await signal


async def through_a_generator(guard):
    async def alarms():
        yield await guard.alarmed

    async for _ in alarms():
        pass


async def in_two_tasks(guard):
    async with trio.open_nursery() as nursery:
        nursery.start_soon(guard.rest, 3)
        nursery.start_soon(each, guard.alarmed)


def waits(node):
    return [wait for wait in waits_of(node.game) if wait.node is node]


@in_game
async def test_a_script_is_shown_with_each_of_its_own_lines_and_the_time_that_is_left(scene):
    guard = scene.add(Guard())
    await trio.sleep(0.5)
    (wait,) = waits(guard)
    assert (wait.name, wait.what, wait.progress, wait.paused) == ("Guard.patrol", "1.50 s more", 0.25, False)
    assert [(line.function, line.code) for line in wait.lines] == [
        ("Guard.patrol", "await self.rest(2)"),
        ("Guard.rest", "await trio.sleep(seconds)"),
    ]
    assert (wait.line.file, wait.line.number) == (__file__, inspect.getsourcelines(Guard.rest)[1] + 1)


@in_game
async def test_a_paused_scripts_timer_stands_still(scene):
    guard = scene.add(Guard())
    await trio.sleep(0.5)
    guard.pause()
    await trio.sleep(10)
    assert [(wait.what, wait.paused) for wait in waits(guard)] == [("1.50 s more", True)]
    guard.resume()
    await trio.sleep(1)
    assert [(wait.what, wait.progress) for wait in waits(guard)] == [("0.50 s more", pytest.approx(0.75))]


@in_game
async def test_each_kind_of_wait_is_named(scene):
    guard, game, channel = scene.add(Guard()), scene.game, trio.open_memory_channel(0)
    expected = {
        "Guard.alarmed": lambda: guard.alarmed,
        "each Guard.alarmed": lambda: each(guard.alarmed),
        'input["fire"].pressed': lambda: game.input["fire"].pressed,
        'input.key("q").released': lambda: game.input.key("q").released,
        "game.tick": lambda: game.tick,
        "Guard.alarmed, for at most 4.00 s more": lambda: within(4, guard.alarmed),
        "Guard.alarmed or 3.00 s more or Guard.rest()": lambda: first(guard.alarmed, trio.sleep(3), guard.rest(5)),
        "Guard.alarmed and Guard.destroyed": lambda: all_of(guard.alarmed, trio.sleep(0), guard.destroyed),
        "the tween of Guard.opacity (1.00 s more)": lambda: guard.tween("opacity", to=0, seconds=1),
        "the sound half_second.wav (0.50 s more)": lambda: Sound("half_second.wav").play(),
        "the scene Menu to finish": lambda: game.play(Scene(name="Menu"), backstage=True),
        "a value from a channel": lambda: trio.open_memory_channel(0)[1].receive(),
        "a trio.Event": lambda: trio.Event().wait(),
        "room in a channel": lambda: channel[0].send(1),
        "a lock, a semaphore or a condition": lambda: trio.Semaphore(0).acquire(),
        "its cancellation": trio.sleep_forever,
        "a computation": lambda: game.compute(int, seconds=1),
    }

    async def wait_for(make):
        await make()

    holder = scene.add(Node())
    for make in expected.values():
        holder.spawn(wait_for, make)
    holder.spawn(through_a_generator, guard)
    await settled()
    assert [wait.what for wait in waits(holder)] == [*expected, "Guard.alarmed"]
    assert waits(holder)[-1].line.code == "yield await guard.alarmed"


@in_game
async def test_the_text_lists_scripts_and_their_tasks_node_by_node_and_changes_nothing(scene):
    guard = scene.add(Guard())
    guard.spawn(in_two_tasks, guard)
    await trio.sleep(1)
    before, text = scene.game.digest(), describe_scripts(scene.game)
    assert scene.game.digest() == before
    assert text.startswith("At game time 1.000 s:\nthe game\n  main is running")
    assert [line for line in text[text.index("/Level/Guard") :].splitlines() if ".py:" not in line] == [
        "/Level/Guard",
        "  Guard.patrol waits for 1.00 s more",
        "  in_two_tasks waits for its tasks to end",
        "    rest waits for 2.00 s more",
        "    each waits for each Guard.alarmed",
    ]
    assert "    test_waits.py:19  await self.rest(2)\n" in text


@in_game
async def test_waits_for_the_player_and_for_a_clips_event_are_named(scene):
    async def step(node):
        await Clip(node, {"x": {0: 0, 9: 1}}, events={"step": 5}).play().reached("step")

    node = scene.add(Node())
    node.spawn(scene.input.next_control)
    node.spawn(step, node)
    node.spawn(menu, "Play", "Quit")
    await settled()
    assert [wait.what for wait in waits(node)] == [
        "the player to press a control",
        'the event "step" of Node',
        "the player to answer a dialog",
    ]


@in_game
async def test_namesakes_have_labels_of_their_own_and_one_script_is_not_plural(scene):
    assert [path_label(scene.add(Guard())) for _ in range(2)] == ["Level/Guard", "Level/Guard[2]"]
    assert [counted(count, "script") for count in (1, 1000)] == ["1 script", "1,000 scripts"]
