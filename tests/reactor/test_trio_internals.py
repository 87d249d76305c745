"""The private parts of trio that the engine leans on. If one of these fails, so would games."""

import inspect

import pytest
import trio
from trio._core import _run

from nodes import Game, Scene
from reactor import script
from tests.kit import ROOT


def test_trios_loop_still_sorts_shuffles_and_pops_its_batch():
    source = inspect.getsource(_run.unrolled_run)
    for line in (
        "batch = list(runner.runq)",
        "if _ALLOW_DETERMINISTIC_SCHEDULING:",
        "batch.sort(key=lambda t: t._counter)",
        "_r.shuffle(batch)",
        "task = batch.pop()",
        "runner.deadlines.expire(now)",
        "next_send_fn = task._next_send_fn",
        "if msg is CancelShieldedCheckpoint:",
    ):
        assert line in source


def test_rescheduling_a_task_still_does_no_more_than_waking_it_does():
    body = inspect.getsource(_run.Runner.reschedule).partition("assert task._next_send_fn is None")[2]
    assert [line.strip() for line in body.splitlines() if " = " in line or "append" in line] == [
        "task._next_send_fn = task.coro.send",
        "task._next_send = next_send",
        "task._abort_func = None",
        "task.custom_sleep_data = None",
        "self.runq.append(task)",
    ]


async def test_cancel_scopes_still_form_a_tree():
    with trio.CancelScope() as outer, trio.move_on_after(5) as inner:
        assert outer._cancel_status._children == {inner._cancel_status}
        assert inner._cancel_status._tasks == {trio.lowlevel.current_task()}
        assert inner._registered_deadline == inner.deadline


def test_trio_run_still_only_sets_up_a_runner_and_drives_its_rounds():
    source = inspect.getsource(_run.run)
    for line in ("runner = setup_runner(", "gen = unrolled_run(runner, async_fn, args)", "get_events(timeout)"):
        assert line in source


def test_trio_is_left_as_it_was_even_after_a_crash():
    class Crash(Scene):
        @script
        async def run(self):
            raise KeyError

    before = _run._r, _run._ALLOW_DETERMINISTIC_SCHEDULING
    with pytest.raises(KeyError):
        Game(Crash).simulate()
    assert before == (_run._r, _run._ALLOW_DETERMINISTIC_SCHEDULING)


def test_only_the_modules_that_are_named_for_trio_reach_into_trio():
    sources = [path for package in ("reactor", "nodes") for path in (ROOT / package).rglob("*.py")]
    private = ("trio._", "_cancel_status", "._runner")
    reaching = {path.name for path in sources if any(word in path.read_text("utf-8") for word in private)}
    assert reaching == {"trio_internals.py", "trio_emscripten.py"}  # the second runs before trio can be imported


def test_a_dtls_endpoint_sends_under_one_lock_and_only_enters_it():
    uses = [line.strip() for line in inspect.getsource(trio._dtls).splitlines() if "_send_lock" in line]
    assert uses.count("self._send_lock = trio.Lock()") == 1
    assert sum(use.startswith("async with ") for use in uses) == len(uses) - 1 > 0
