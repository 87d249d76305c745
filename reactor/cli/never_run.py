"""Saying so when a program makes a game and then just ends, as an editor's Run button has it do."""

import atexit
import dis
import sys
from types import FrameType

from reactor.running.playable import Playable

_unused: list[FrameType] = []


def note_game_made(caller: FrameType | None) -> None:
    """`caller` is the frame that has called `Game(...)`."""
    is_top_level = caller is not None and caller.f_code.co_name == "<module>"
    if caller and is_top_level and caller.f_globals.get("__name__") == "__main__" and "__file__" in caller.f_globals:
        _unused[:] = [caller]


def note_game_used() -> None:
    _unused.clear()


@atexit.register
def _remind() -> None:
    for frame in () if "multiprocessing" in sys.modules else _unused:  # other processes may have played it
        # A program that has raised or called `sys.exit` has stopped short of its end, and may well have a `run` there.
        if dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN"):
            name = next((name for name, value in frame.f_globals.items() if isinstance(value, Playable)), "game")
            print(
                f"reactor: the game was made, and never run. End the file with:\n\n"
                f'    if __name__ == "__main__":\n        {name}.run()\n',
                file=sys.stderr,
            )
