"""Failures in the user's terms: their own frames, and what was being waited for."""

import os
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType

import _pytest
import pytest_trio

from reactor import ReactorError, introspection
from reactor.cli.report import leaves
from reactor.source_files import is_users_file

_TEST_MACHINERY = tuple(Path(str(file)).parent for file in (__file__, pytest_trio.__file__, _pytest.__file__))


class StillWaiting(AssertionError):
    """What a test waited for did not come in time."""


def shortened(error: BaseException) -> BaseException:
    """The exception itself, out of any groups, with only the user's frames."""
    if os.environ.get("REACTOR_TRACEBACK"):
        return error
    causes = list(leaves(error))
    for cause in causes:
        # With no frame of the user's, the fault is the engine's, and all frames are needed to report it.
        if (users := _users(_entries(cause))) or isinstance(cause, ReactorError):
            cause.__traceback__ = _linked(users)
        if cause.__context__ is not None and not any(leaves(cause.__context__)):  # only a cancellation
            cause.__suppress_context__ = True
    if len(causes) != 1:
        return BaseExceptionGroup("several errors at once", causes) if causes else error
    if causes[0] is not error:
        for note in getattr(error, "__notes__", ()):
            causes[0].add_note(note)
    return causes[0]


def still_waiting(cancellation: BaseException, when: str) -> StillWaiting:
    """The failure of code that had to be cancelled, with its traceback."""
    error = StillWaiting(f"{when}, still waiting for {whereabouts(cancellation)}")
    return error.with_traceback(_linked(_users(_all_entries(cancellation))))


def whereabouts(cancellation: BaseException) -> str:
    """What cancelled code had been waiting for, and where."""
    entries = _all_entries(cancellation)
    stated = next(filter(None, map(introspection.awaited_until, _nest(cancellation))), None)
    return (_library_call(entries) if stated is None else introspection.describe(stated)) + _place(entries)


def _library_call(entries: list[TracebackType]) -> str:
    """The function that the traceback shows below the user's last line."""
    users = _users(entries)
    for entry in entries[entries.index(users[-1]) + 1 :] if users else ():
        is_trios = str(entry.tb_frame.f_globals.get("__name__")).startswith("trio.")
        return "trio's " * is_trios + f"{entry.tb_frame.f_code.co_qualname}()"
    return "something"


def _place(entries: list[TracebackType]) -> str:
    return "".join(
        f" ({Path(entry.tb_frame.f_code.co_filename).name}, line {entry.tb_lineno})" for entry in _users(entries)[-1:]
    )


def _nest(error: BaseException) -> list[BaseException]:
    """The error and, if it is a group, the same for its first member that has some of the user's frames."""
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    return [error, *next((_nest(member) for member in members if _users(_all_entries(member))), [])]


def _all_entries(error: BaseException) -> list[TracebackType]:
    return [entry for member in _nest(error) for entry in _entries(member)]


def _entries(error: BaseException) -> Iterator[TracebackType]:
    entry = error.__traceback__
    while entry is not None:
        yield entry
        entry = entry.tb_next


def _users(entries: Iterator[TracebackType] | list[TracebackType]) -> list[TracebackType]:
    def is_users(filename: str) -> bool:
        machinery = Path(filename).name == "contextlib.py" or any(map(Path(filename).is_relative_to, _TEST_MACHINERY))
        return not machinery and is_users_file(filename)

    return [entry for entry in entries if is_users(entry.tb_frame.f_code.co_filename)]


def _linked(entries: list[TracebackType]) -> TracebackType | None:
    chain = None
    for entry in reversed(entries):
        chain = TracebackType(chain, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    return chain
