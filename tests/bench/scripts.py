"""What it costs to wake scripts."""

import statistics
import time

import trio
import trio.testing

from nodes import Node
from reactor import Signal
from tests.kit import play, settled

TASKS, ROUNDS, REPEATS = 1_000, 100, 7


async def bare_trio():
    parked = []

    async def task():
        while True:
            parked.append(trio.lowlevel.current_task())
            await trio.lowlevel.wait_task_rescheduled(lambda _: trio.lowlevel.Abort.SUCCEEDED)

    async with trio.open_nursery() as nursery:
        for _ in range(TASKS):
            nursery.start_soon(task)
        await trio.testing.wait_all_tasks_blocked()
        start = time.process_time()
        for _ in range(ROUNDS):
            waking, parked[:] = parked[:], []
            for waiter in waking:
                trio.lowlevel.reschedule(waiter)
            await trio.testing.wait_all_tasks_blocked()
        nursery.cancel_scope.cancel()
        return (time.process_time() - start) / ROUNDS


def by_signal(iterating):
    signal, woken = Signal[int](), [0]

    async def awaiter():
        while True:
            value = await signal
            woken[0] += value

    async def iterator():
        async for value in signal:
            woken[0] += value

    async def body(scene):
        for _ in range(TASKS):
            scene.add(Node()).spawn(iterator if iterating else awaiter)
        await settled()
        start = time.process_time()
        for _ in range(ROUNDS):
            signal.emit(1)
            await scene.game.tick
        assert woken == [TASKS * ROUNDS]
        return (time.process_time() - start) / ROUNDS

    return play(body)


def rows():
    runs = [(trio.run(bare_trio), by_signal(False), by_signal(True)) for _ in range(REPEATS)]
    bare, *ours = (statistics.median(column) * 1e3 for column in zip(*runs, strict=True))
    return [
        (f"wake 1,000 scripts, `{form}`", f"{ms:.2f} ms ({ms / bare:.2f} times)", f"bare trio {bare:.2f} ms")
        for form, ms in zip(("await signal", "async for"), ours, strict=True)
    ]
