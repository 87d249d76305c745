"""Telling the user what went wrong, in terms of their own code."""

import os
import traceback
from collections.abc import Iterator

import trio

from reactor.errors import ReactorError
from reactor.hints import add_hint
from reactor.source_files import is_pythons, is_users_file


def describe(error: BaseException) -> str:
    """A short message, or a traceback of the user's frames alone, and then the node and the game time."""
    if os.environ.get("REACTOR_TRACEBACK"):
        return "".join(traceback.format_exception(error))
    causes = list(leaves(error))
    notes = "" if causes == [error] else _notes(error)
    return "".join(map(_describe_one, causes)) + notes


def leaves(error: BaseException) -> Iterator[BaseException]:
    """The exceptions themselves, out of the groups in which nurseries wrap them."""
    if isinstance(error, BaseExceptionGroup):
        for inner in error.exceptions:
            yield from leaves(inner)
    elif not isinstance(error, trio.Cancelled):
        yield error


def _describe_one(error: BaseException) -> str:
    add_hint(error)
    report = traceback.TracebackException.from_exception(error)
    if isinstance(error, ReactorError):
        frames = [frame for frame in _users_frames(report) if not is_pythons(frame.filename)]
        place = "".join(f"from {frame.filename}, line {frame.lineno}\n" for frame in frames[-1:])
        return f"reactor: {error}\n{place}{_notes(error)}"
    link: traceback.TracebackException | None = report
    while link is not None:
        # With no frame of the user's, the fault is the engine's, and all frames are needed to report it.
        if (frames := _users_frames(link)) or isinstance(error, SyntaxError) or hasattr(error, "names_its_place"):
            link.stack = traceback.StackSummary.from_list(frames)
        if link.__context__ is not None and str(link.__context__).startswith("cancelled due to"):
            link.__suppress_context__ = True
        link = link.__cause__ or link.__context__
    return "".join(report.format())


def _users_frames(report: traceback.TracebackException) -> list[traceback.FrameSummary]:
    return [frame for frame in report.stack if is_users_file(frame.filename)]


def _notes(error: BaseException) -> str:
    return "".join(f"{note}\n" for note in getattr(error, "__notes__", ()))
