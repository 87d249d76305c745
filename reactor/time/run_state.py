"""The states of a run."""

from enum import IntEnum, auto


class RunState(IntEnum):
    """A run only ever moves down this list. It starts at `PLAYING`, or at `REPEATING` after a restart."""

    REPEATING = auto()
    """It is fast-forwarding through frames that an earlier run has played. Nothing is drawn, heard or saved."""
    SKIPPING = auto()
    """It is fast-forwarding beyond those frames, so saves are written."""
    PLAYING = auto()
    # In all that follow, the loop has stopped.
    FINISHED = auto()
    """Its time is up, or it has been ended from outside."""
    QUIT = auto()
    """The game has ended itself."""
    FAILED = auto()
    RESTART_REQUESTED = auto()
    """The scripts that are awake are having their last turn."""
    CUT_OFF = auto()
    """It was ended from outside in the middle of an instant, so no replay can match its last state."""
    RESTARTING = auto()
    """It is being torn down for the next run. What its scripts save in their clean-up is not written."""
