"""Giving each run the materials, effects, grids and the like as the first run had them.

One that was made before a run is put back at the run's end. One that a run makes may be cached, and is put back when
the next run begins: to what it was when the function that made it returned, or when time moved on.
"""

import dataclasses
import sys
import weakref
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any, ClassVar, NamedTuple

import reactor
from render import Resource

_GO_BETWEENS = ("nodes", "render", "reactor", "copy", "copyreg", "dataclasses")


class _Making(NamedTuple):
    """The call of the game's own code that made something. The frame itself would keep its variables alive."""

    frame: int
    code: CodeType
    time: float | None


class _Newcomer(weakref.ref[Any]):
    making: _Making | None
    first: Any
    """Its settings, from its first change after the `making`, which is then None."""


_newcomers: dict[int, _Newcomer] = {}


class FirstSettings:
    """Those of all such objects that exist now."""

    in_force: ClassVar[bool] = False

    def __init__(self) -> None:
        FirstSettings.in_force = True
        for key in list(_newcomers):
            _settle(key)
        things = (*Resource._all.values(), *reactor.Effect._all.values())
        self._kept = [(thing, _settings(thing)) for thing in things]

    def put_back(self) -> None:
        FirstSettings.in_force = False
        while self._kept:
            _put_back(*self._kept.pop())


def _note(thing: Any, is_new: bool) -> None:
    key = id(thing)
    if not is_new and key not in _newcomers:
        return
    runtime = reactor.current_runtime()
    now = None if runtime is None else runtime.loop.now
    if not FirstSettings.in_force:
        _settle(key)  # so that a change between runs is not undone
    elif is_new:
        own = (frame for frame in _callers() if frame.f_globals.get("__name__", "").split(".")[0] not in _GO_BETWEENS)
        if (maker := next(own, None)) is not None:
            _newcomers[key] = newcomer = _Newcomer(thing, lambda _, known=_newcomers: known.pop(key, None))  # type: ignore[misc]
            newcomer.making = _Making(id(maker), maker.f_code, now)
    elif (newcomer := _newcomers[key]).making is not None:
        calls = (_Making(id(frame), frame.f_code, now) for frame in _callers())
        if newcomer.making not in calls:
            newcomer.making, newcomer.first = None, _settings(thing)


Resource._note = reactor.Effect._note = _note


def _callers() -> Iterator[FrameType]:
    frame = sys._getframe().f_back
    while frame is not None:
        yield frame
        frame = frame.f_back


def _settle(key: int) -> None:
    newcomer = _newcomers.pop(key, None)
    if newcomer is not None and newcomer.making is None and (thing := newcomer()) is not None:
        _put_back(thing, newcomer.first)


def _settings(thing: Any) -> Any:
    """A material or a grid has `_present` and `_start_over`. The others' are their public attributes."""
    if hasattr(type(thing), "_start_over"):
        return thing._present()
    fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
    names = (*fields, *getattr(thing, "__dict__", ()))
    return {name: getattr(thing, name) for name in names if not name.startswith("_") and hasattr(thing, name)}


def _put_back(thing: Any, first: Any) -> None:
    if hasattr(type(thing), "_start_over"):
        thing._start_over(first)
        return
    for name in _settings(thing).keys() - first.keys():
        object.__delattr__(thing, name)
    for name, value in first.items():
        object.__setattr__(thing, name, value)  # of which no mixer needs to hear
