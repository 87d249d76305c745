"""Notes for the errors of common slips, which Python describes in terms that a beginner has not met."""

import re
import traceback
from types import FrameType, ModuleType

from reactor.source_files import is_users_own, line_of

ASYNCIO = "Scripts run on trio, and not on asyncio: write `import trio`, and `await trio.sleep(seconds)`."
BODY = "That `Body` is the one from `physics`, which only a `World` makes. The node is `from nodes import Body`."


def add_hint(error: BaseException) -> None:
    if isinstance(error, TypeError | RuntimeError) and not {ASYNCIO, BODY} & {*getattr(error, "__notes__", ())}:
        frames = list(traceback.walk_tb(error.__traceback__))
        own = [place for place, (frame, _) in enumerate(frames) if is_users_own(frame.f_code.co_filename)]
        if not own:
            return
        if any(frame.f_globals.get("__name__", "").startswith("asyncio.") for frame, _ in frames[own[-1] :]):
            error.add_note(ASYNCIO)
        elif isinstance(error, TypeError) and any(_makes_a_bare_body(*frames[place]) for place in own):
            error.add_note(BODY)


def _makes_a_bare_body(frame: FrameType, line: int) -> bool:
    for module, name in re.findall(r"(?:(\w+)\.)?(\w+)\(", line_of(frame.f_code.co_filename, line)):
        called = (frame.f_globals | dict(frame.f_locals)).get(module or name)
        if module:
            called = vars(called).get(name) if isinstance(called, ModuleType) else None
        if isinstance(called, type) and any(
            (base.__module__, base.__name__) == ("physics.body", "Body") for base in called.__mro__
        ):
            return True
    return False
