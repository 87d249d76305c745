"""Owners: what scripts, connections, signals and activities belong to, pause with and end with."""

import operator
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING, ParamSpec, TypeVar, TypeVarTuple

if TYPE_CHECKING:
    from reactor.time.clock import Clock

Args = ParamSpec("Args")
Given = TypeVarTuple("Given")
Result = TypeVar("Result")
Error = TypeVar("Error", bound=BaseException)

acting: "ContextVar[Owner | None]" = ContextVar("acting", default=None)
"""The owner whose script, hook or listener is running."""


class Belonging:
    """Something that follows its owner's life."""

    __slots__ = ()

    def _freeze(self) -> None:
        """The owner has been paused."""

    def _thaw(self) -> None:
        """The owner has started or resumed."""

    def _change_clock(self, old: "Clock") -> None:
        """The owner runs on another clock from now on."""

    def _cut(self) -> None:
        """The owner is being destroyed: run no more of its code."""

    def _close(self) -> None:
        """The owner has been destroyed: tell whoever waits."""


class Owner:
    """The lifetime that `nodes.Node` builds on. It is frozen until it is given its clocks and thawed."""

    _loop_: "Clock | None" = None  # the clock of its scene, which is the loop unless the scene has a rate of its own
    _clock_: "Clock | None" = None  # the clock that it runs on itself
    _frozen_ = True
    _active_ = True  # false for a node that is disabled, or outside a running scene
    _ending_ = False  # its scripts have been cancelled and its listeners cut, and it gets no new ones
    _gone_ = False
    _thaw_number_ = 0

    def __init__(self) -> None:
        self._belongings_: dict[Belonging, None] = {}
        self._ending_ = self._gone_ = False  # an attribute that came only with its end would copy all the others

    def _describe_(self) -> str:
        """How messages name it."""
        return "the game"

    if TYPE_CHECKING:

        @property
        def _running_loop_(self) -> "Clock": ...
        @property
        def _running_clock_(self) -> "Clock": ...

    else:  # `_loop_` and `_clock_`, where they are known not to be None
        _running_loop_ = property(operator.attrgetter("_loop_"))
        _running_clock_ = property(operator.attrgetter("_clock_"))

    def _set_clock_(self, clock: "Clock") -> None:
        old, self._clock_ = self._clock_, clock
        if old is not None and self._belongings_:
            clock.loop.sort_subscribers()
            for belonging in tuple(self._belongings_):
                belonging._change_clock(old)

    def _set_frozen_(self, frozen: bool) -> None:
        if frozen == self._frozen_:
            return
        self._frozen_ = frozen
        if not frozen:
            loop = self._running_loop_.loop
            self._thaw_number_ = loop.moments = loop.moments + 1
        if self._belongings_:
            for belonging in tuple(self._belongings_):
                if frozen:
                    belonging._freeze()
                else:
                    belonging._thaw()

    def _stop_(self) -> None:
        """Run no more of its code, except its scripts' clean-up. This is the first step of its destruction."""
        self._ending_ = True
        for belonging in tuple(self._belongings_):
            belonging._cut()

    def _bequeath_(self, belonging: Belonging, heir: "Owner") -> None:
        """Have `belonging` end with `heir` instead."""
        heir._belongings_[belonging] = self._belongings_.pop(belonging)

    def _act_(self, function: Callable[Args, Result], /, *args: Args.args, **keywords: Args.kwargs) -> Result:
        """Call `function` as this owner's code: what it connects or plays is the owner's, and so are its errors."""
        token = acting.set(self)
        try:
            return function(*args, **keywords)
        except Exception as error:
            self._blame_(error)
            raise
        finally:
            acting.reset(token)

    def _blame_(self, error: Exception) -> None:
        if self._loop_ is not None:
            blame(error, self._describe_(), self._loop_.loop.now)


def current_owner() -> Owner | None:
    """The node (or the game) whose script, hook or listener is running."""
    return acting.get()


def is_destroyed(owner: Owner) -> bool:
    return owner._gone_


def is_frozen(owner: Owner) -> bool:
    """Whether its time stands still: it is paused, disabled, destroyed or outside a running scene."""
    return owner._frozen_


def loop_of(owner: Owner) -> "Clock":
    """The clock of the owner's scene, on which its physics runs. Its `loop` is the game's."""
    return owner._running_loop_


def clock_of(owner: Owner) -> "Clock":
    """The clock of the scripts, timers and animations of an owner that has been in a running game."""
    return owner._running_clock_


def belongings_of(owner: Owner) -> Iterable[Belonging]:
    """The scripts, signals, connections and waits that pause and end with an owner."""
    return owner._belongings_.keys()


def describe_owner(owner: Owner) -> str:
    """How messages name it."""
    return owner._describe_()


def act_as(owner: Owner, function: Callable[Args, Result], /, *args: Args.args, **keywords: Args.kwargs) -> Result:
    """Call `function` as the owner's code: what it connects or plays is the owner's, and so are its errors."""
    return owner._act_(function, *args, **keywords)


def destroy_all(owners: Sequence[Owner], last_words: Callable[[*Given], None] | None = None, *args: *Given) -> None:
    """Destroy owners as one. All their scripts are cancelled before any wait on them fails, so none sees `Gone`.

    `last_words(*args)` runs in between, when their signals still reach the living.
    """
    for owner in owners:
        owner._gone_ = owner._ending_ = True
        if owner._belongings_:
            owner._stop_()
    try:
        if last_words is not None:
            last_words(*args)
    finally:
        for owner in owners:
            if owner._belongings_:
                for belonging in tuple(owner._belongings_):
                    belonging._close()
                owner._belongings_.clear()


def blame(error: Error, culprit: str | None, time: float) -> Error:
    """Note on `error` where and when it happened, unless code nearer to its cause already has."""
    if not any(" game time " in note for note in getattr(error, "__notes__", ())):
        error.add_note(f"{f'in {culprit}, at' if culprit else 'at'} game time {time:.3f} s")
    return error
