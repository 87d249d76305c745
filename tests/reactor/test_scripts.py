import pytest
import trio

from nodes import Game, Node, Scene
from reactor import Gone, Signal, Unsettled, script
from tests.kit import in_game, play, settled, ticks


@in_game
async def test_a_wait_ends_with_its_node(scene):
    signal, log, node = Signal[None](), [], scene.add(Node())

    async def wait():
        try:
            await signal
            log.append("after")
        finally:
            log.append("finally")

    node.spawn(wait)
    await settled()
    assert signal.waiters == 1
    node.destroy()
    node.destroy()
    assert signal.waiters == 0
    signal.emit()
    await settled()
    assert log == ["finally"]


def signal_wait():
    signal = Signal[None]()
    return lambda: signal, signal.emit, lambda: True


def event_wait():
    event = trio.Event()
    return event.wait, event.set, lambda: True


def channel_wait():
    send, receive = trio.open_memory_channel(0)
    return receive.receive, lambda: send.send_nowait(1), lambda: True


def channel_iteration():
    send, receive = trio.open_memory_channel(0)
    return receive.__anext__, lambda: send.send_nowait(1), lambda: True


def channel_send():
    send, receive = trio.open_memory_channel(0)
    return lambda: send.send(1), receive.receive_nowait, lambda: True


def lock_wait():
    lock = trio.Lock()
    lock.acquire_nowait()
    return lock.acquire, lock.release, lambda: not lock.locked()


def semaphore_block():
    semaphore = trio.Semaphore(0)
    return semaphore.__aenter__, semaphore.release, lambda: semaphore.value == 1


@pytest.mark.parametrize(
    "kind",
    [signal_wait, event_wait, channel_wait, channel_iteration, channel_send, lock_wait, semaphore_block],
)
@in_game
async def test_a_script_woken_and_then_destroyed_gets_no_further(scene, kind):
    (wait, wake, given_back), log, node = kind(), [], scene.add(Node())

    async def victim():
        try:
            await wait()
            log.append("after")
        finally:
            log.append("finally")

    node.spawn(victim)
    await settled()
    wake()
    node.destroy()
    await settled()
    assert log == ["finally"]
    assert given_back()


@in_game
async def test_a_script_destroyed_before_its_first_line_never_runs(scene):
    log = []

    class Brief(Node):
        @script
        async def run(self):
            log.append("ran")

    node = scene.add(Brief())
    node.destroy()
    late = node.spawn(node.run)
    await settled()
    assert log == []
    assert late.done


@in_game
async def test_a_dying_script_never_sees_gone(scene):
    log = []

    class Parent(Node):
        @script
        async def watch_child(self):
            try:
                await self.add(Node()).destroyed
            except Gone:
                log.append("gone")
            log.append("after")

        @script
        async def end_it(self):
            await trio.sleep(1)
            self.destroy()
            log.append("to the next await")
            try:
                await self.destroyed
            except Gone:
                log.append("gone")

    scene.add(Parent())
    await trio.sleep(2)
    assert log == ["to the next await"]


@in_game
async def test_waiting_on_a_destroyed_nodes_tween_raises_in_that_tick(scene):
    other = scene.add(Node())
    tween = other.tween("x", to=60, seconds=1)

    async def destroy_later():
        await ticks(scene, 30)
        other.destroy()

    scene.spawn(destroy_later)
    for _ in range(2):
        with pytest.raises(Gone, match="a tween of /Level/Node"):
            await tween
        assert (scene.game.ticks, scene.game.time) == (30, 0.5)


def test_tasks_that_wake_together_run_in_the_order_they_started():
    async def body(scene):
        log = []

        async def sleeper(number):
            await trio.sleep(1 / 60)
            log.append(number)

        for number in range(5):
            scene.spawn(sleeper, number)
        await ticks(scene, 2)
        return log

    assert [play(body) for _ in range(100)] == [[0, 1, 2, 3, 4]] * 100


@in_game
async def test_scripts_start_as_written_with_those_of_bases_first(scene):
    log = []

    class Base(Node):
        @script
        async def zebra(self):
            log.append("zebra")

        @script
        async def replaced(self):
            log.append("old")

    class Derived(Base):
        @script
        async def apple(self):
            log.append("apple")

        async def replaced(self):
            log.append("new")

    scene.add(Derived())
    await settled()
    assert log == ["zebra", "new", "apple"]


@in_game
async def test_a_script_outlives_the_script_that_added_its_node(scene):
    log, adder = [], scene.add(Node())

    class Sleeper(Node):
        @script
        async def run(self):
            await trio.sleep(2)
            log.append(self.game.time)

    async def add():
        with trio.move_on_after(1):
            scene.add(Sleeper())
            adder.pause()
            await trio.sleep_forever()

    adder.spawn(add)
    await trio.sleep(3)
    assert log == [2]


@in_game
async def test_one_script_can_be_cancelled(scene):
    running = scene.spawn(trio.sleep_forever)
    await settled()
    assert not running.done
    running.cancel()
    await settled()
    assert running.done


def test_mistakes_in_declaring_scripts_are_named():
    with pytest.raises(TypeError, match="async def"):
        script(lambda self: None)
    with pytest.raises(TypeError, match="with no call"):
        Node().spawn(trio.sleep(1))
    with pytest.raises(TypeError, match="plain hook"):

        class Wrong(Node):
            async def start(self):
                pass


def test_an_error_stops_the_game_and_names_the_script_and_the_time():
    log = []

    class Level(Scene):
        @script
        async def fail(self):
            await trio.sleep(1.25)
            raise KeyError("oops")

        @script
        async def bystander(self):
            try:
                await trio.sleep(1.25)
                log.append("went on")
            finally:
                log.append("cleaned up")

    with pytest.raises(KeyError) as caught:
        Game(Level).simulate(seconds=5)
    assert caught.value.__notes__[0].endswith("Level.fail of /Level, at game time 1.250 s")
    assert log == ["cleaned up"]


def test_an_error_in_a_listener_names_its_owner():
    async def body(scene):
        scene.game.tick.connect(lambda _: 1 / 0, owner=scene.add(Node(name="Clock")))
        await trio.sleep(1)

    with pytest.raises(ZeroDivisionError) as caught:
        play(body)
    assert caught.value.__notes__ == ["in /Level/Clock, at game time 0.017 s"]


@pytest.fixture
def short_patience(monkeypatch):
    monkeypatch.setattr("reactor.time.loop.STEPS_IN_AN_INSTANT", 2_000)
    monkeypatch.setattr("reactor.time.loop.GRACE_WALL_SECONDS", 0.05)


@pytest.mark.parametrize(
    "wait", [lambda node: trio.sleep(0), lambda node: trio.sleep(1e-12), lambda node: node.tween("x", to=1, seconds=0)]
)
def test_an_instant_that_never_settles_names_the_script(wait, short_patience):
    class Spinner(Scene):
        @script
        async def spin(self):
            while True:
                await wait(self)

    with pytest.raises(Unsettled, match=r"Spinner\.spin of /Spinner"):
        Game(Spinner).simulate(seconds=1)


def test_a_script_that_swallows_its_cancellation_cannot_hang_the_game(short_patience):
    class Stubborn(Scene):
        @script
        async def run(self):
            while True:
                try:
                    await trio.sleep(1)
                except BaseException:
                    continue

    with pytest.raises(Unsettled, match=r"Stubborn\.run.*bare `except:`"):
        Game(Stubborn).simulate(seconds=0.5)


@pytest.mark.parametrize("seconds", [2, float("inf")])
def test_shielded_clean_up_gets_time_but_not_for_ever(seconds, short_patience):
    log = []

    class Level(Scene):
        @script
        async def run(self):
            try:
                await trio.sleep_forever()
            finally:
                with trio.CancelScope(shield=True):
                    async with trio.open_nursery() as nursery:
                        nursery.start_soon(trio.sleep, seconds)
                log.append("done")

    if seconds == 2:
        assert Game(Level).simulate(seconds=1).time == 1
        assert log == ["done"]
    else:
        with pytest.raises(Unsettled, match="did not end"):
            Game(Level).simulate(seconds=1)
