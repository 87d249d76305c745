"""Getting a new game out of a program that calls `game.run()` itself."""

import sys
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType

from reactor.errors import ReactorError
from reactor.running.playable import Playable

rerunning: ContextVar[bool] = ContextVar("rerunning", default=False)


class Handover(BaseException):
    """What `game.run()` raises while its program is being run again."""

    def __init__(self, game: Playable) -> None:
        self.game = game


class MainScript:
    """The file that Python was started with."""

    def __init__(self) -> None:
        self._first = sys.modules["__main__"]
        if not (file := getattr(self._first, "__file__", None)) or not Path(file).is_file():
            raise ReactorError("--watch needs a game that is in a file: run it with `python -m reactor my_game.py`")
        self.path = Path(file).resolve()

    def load(self) -> Playable:
        """Run the file as far as its call of `game.run()`."""
        module = ModuleType("__main__")
        vars(module).update(__file__=str(self.path), __spec__=self._first.__spec__, __package__=self._first.__package__)
        code = compile(self.path.read_bytes(), str(self.path), "exec", dont_inherit=True)
        sys.modules["__main__"] = module
        rerunning.set(True)
        try:
            exec(code, vars(module))
        except Handover as handover:
            return handover.game
        raise ReactorError(f'"{self.path}" no longer calls `game.run()`')
