import pytest
import trio

from nodes import Node
from reactor import Gone, Signal, all_of, first
from tests.kit import TICK, in_game, settled, ticks


class Dialog(Node):
    ok = Signal[str]()
    cancel = Signal[str]()


def later(scene, count, *actions):
    async def act():
        await ticks(scene, count)
        for action in actions:
            action()

    scene.game.spawn(act)


@in_game
async def test_first_says_which_came_and_leaves_nothing_waiting(scene):
    dialog, timers = Dialog(), []

    async def timeout():
        timers.append(1)
        try:
            await trio.sleep(2)
        finally:
            timers.pop()

    later(scene, 10, lambda: dialog.cancel.emit("no"))
    winner = await first(dialog.ok, dialog.cancel, timeout())
    assert (winner.source, winner.index, winner.value) == (dialog.cancel, 1, "no")
    assert scene.game.time == 10 * TICK
    assert (dialog.ok.waiters, dialog.cancel.waiters, timers) == (0, 0, [])


@in_game
async def test_a_timer_or_a_tween_can_win(scene):
    assert (await first(Dialog().ok, trio.sleep(2))).index == 1
    assert (await first(scene.tween("x", to=1, seconds=1), trio.sleep(2))).value is True
    assert scene.game.time == 3


@in_game
async def test_of_two_at_one_instant_the_first_emitted_wins(scene):
    dialog = Dialog()
    later(scene, 1, lambda: dialog.cancel.emit("b"), lambda: dialog.ok.emit("a"))
    assert (await first(dialog.ok, dialog.cancel)).value == "b"


@in_game
async def test_a_finished_tween_wins_at_once_and_the_rest_never_start(scene):
    tween = scene.tween("x", to=1, seconds=0.5)
    await tween
    assert (await first(trio.sleep(1), tween)).source is tween
    assert scene.game.time == 0.5


@in_game
async def test_first_raises_gone_only_when_all_are_gone(scene):
    one, two = Dialog(), Dialog()
    later(scene, 1, one.destroy)
    later(scene, 2, lambda: two.ok.emit("still here"))
    later(scene, 3, two.destroy)
    assert (await first(one.ok, two.ok)).value == "still here"
    with pytest.raises(Gone):
        await first(one.ok, two.ok)
    assert scene.game.ticks == 3


@in_game
async def test_all_of_takes_each_once_in_any_order(scene):
    dialog = Dialog()
    later(scene, 1, lambda: dialog.cancel.emit("b"), lambda: dialog.cancel.emit("again"))
    later(scene, 5, lambda: dialog.ok.emit("a"))
    assert await all_of(dialog.ok, dialog.cancel, trio.sleep(0.5)) == ("a", "b", None)
    assert await all_of() == ()
    assert scene.game.time == 0.5


@in_game
async def test_all_of_raises_gone_as_soon_as_it_cannot_finish(scene):
    came, goes = Dialog(), Dialog()
    later(scene, 1, lambda: came.ok.emit(""), came.destroy)
    later(scene, 2, goes.destroy)
    with pytest.raises(Gone):
        await all_of(came.ok, goes.ok, trio.sleep(5))
    assert scene.game.ticks == 2


@in_game
async def test_an_error_in_a_source_comes_out_unwrapped(scene):
    async def fail():
        raise KeyError

    with pytest.raises(KeyError):
        await first(fail(), trio.sleep(1))
    with pytest.raises(TypeError, match=r"trio\.sleep\(2\)"):
        await first(trio.sleep(1), 2)


@in_game
async def test_destroying_the_waiter_releases_every_source(scene):
    dialog, node = Dialog(), scene.add(Node())

    async def wait():
        await first(dialog.ok, trio.sleep(9))

    node.spawn(wait)
    await settled()
    assert dialog.ok.waiters == 1
    node.destroy()
    await settled()
    assert dialog.ok.waiters == 0
