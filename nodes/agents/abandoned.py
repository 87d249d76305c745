"""Closing the sessions that a program has let go of, as when a notebook's cell is run again."""

import atexit
import logging
import os
import threading
import weakref
from collections import defaultdict
from contextlib import ExitStack

log = logging.getLogger("reactor")

_open: defaultdict[tuple[int, int], dict[ExitStack, "weakref.ref[object]"]] = defaultdict(dict)
"""By process and thread, since only those can close a run."""


def close_with(session: object, closing: ExitStack) -> None:
    """Have `closing` unwound once `session` is gone. The collector may strike in another run, so that is done later."""
    sessions = _open[os.getpid(), threading.get_ident()]
    sessions[closing] = weakref.ref(session)
    closing.callback(sessions.pop, closing)


def close_abandoned(*, at_exit: bool = False) -> None:
    for closing, session in list(_open.get((os.getpid(), threading.get_ident()), {}).items()):
        if at_exit or session() is None:
            try:
                closing.close()
            except Exception:
                log.exception("a session that had been left open failed as it was closed")


atexit.register(close_abandoned, at_exit=True)
