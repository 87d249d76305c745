"""Playing one game with many seeds, in parallel."""

import operator
import pickle
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future
from typing import Any, Generic, TypeVar, cast

import cloudpickle

from nodes.agents.session import Session

T = TypeVar("T")
OpenSession = Callable[..., Session]
Bot = Callable[[Session], object]

TICKS_A_STEP = 600
_one_at_a_time = threading.Lock()
"""The threads of an executor share the game's modules, and could not run Python any faster by taking turns."""


class _Parcel(Generic[T]):
    """A value that travels by cloudpickle if an executor sends it, so that lambdas and a notebook's classes arrive."""

    def __init__(self, value: T | None, pickled: bytes | None = None) -> None:
        self._value, self._pickled = value, pickled

    def __reduce__(self) -> tuple[Any, ...]:
        return _Parcel, (None, self._pickled or cloudpickle.dumps(self._value))

    def open(self) -> T:
        return cast(T, self._value if self._pickled is None else pickle.loads(self._pickled))


def play_seeds(
    open_session: OpenSession, seeds: Iterable[int], bot: Bot | None, executor: Executor | None
) -> list[Any]:
    if not isinstance(seeds, Iterable):
        raise TypeError(f"seeds is a list or a range, such as range(100), not {seeds!r}")
    if not (bot is None or callable(bot)):
        raise TypeError(f"a bot is a function that takes a session, not {bot!r}")
    seeds, work = list(map(operator.index, seeds)), _Parcel((open_session, bot or _play_to_the_end))
    if executor is not None:
        return _gather(executor, work, seeds)
    import loky  # unlike `multiprocessing`, it neither forks nor runs the program's main file again

    processes = loky.ProcessPoolExecutor(max(1, min(len(seeds), loky.cpu_count())))
    try:
        return _gather(processes, work, seeds)
    finally:
        processes.shutdown(kill_workers=True)


def _gather(executor: Executor, work: _Parcel[tuple[OpenSession, Bot]], seeds: list[int]) -> list[Any]:
    futures: list[Future[_Parcel[object]]] = []
    try:
        futures += (executor.submit(_play_seed, work, seed) for seed in seeds)
        return [future.result().open() for future in futures]
    finally:
        for future in futures:
            future.cancel()


def _play_seed(work: _Parcel[tuple[OpenSession, Bot]], seed: int) -> _Parcel[object]:
    with _one_at_a_time:
        open_session, bot = work.open()
        try:
            with open_session(seed=seed) as run:
                return _Parcel(bot(run))
        except Exception as error:
            error.add_note(f"with seed {seed}")
            raise


def _play_to_the_end(run: Session) -> object:
    while run.step(TICKS_A_STEP):
        pass
    return run.result
