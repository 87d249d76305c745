"""A run's saves: the player's own in a window, the recorded ones in a replay, and otherwise none."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeVar

from reactor.errors import RecordingError, SaveError
from reactor.input.events import ExternalEvent, SaveFailure
from reactor.input.input import Input
from reactor.platforms.protocols import Storage
from reactor.running.recording import Loaded
from reactor.running.settings import Settings
from reactor.saves.bindings import Bindings
from reactor.saves.files import remove_drafts
from reactor.saves.save import Save
from reactor.saves.schema import Migration, SaveSchema
from reactor.saves.store import Store
from reactor.scripts.signal import Signal
from reactor.time.run_state import RunState

T = TypeVar("T")

BINDINGS = "reactor-bindings"


class Saves:
    """What `game.saves` is: it opens saves by name, and keeps the player's bindings."""

    failed = Signal[str]()
    """A save could not be written. Its value says why."""

    def __init__(self, save_name: str | None, settings: Settings, game_input: Input, storage: Storage) -> None:
        self._storage = storage
        self._save_name = save_name
        self._settings = settings
        self._input = game_input
        self._open: dict[str, Save[Any]] = {}
        self._recorded: Mapping[str, Loaded] = {}
        self._record: Callable[[Loaded], None] | None = None
        # A game that restarts finds its saves as it first did, and does not write again what it has written.
        self._first_found: dict[str, Loaded] = {}
        self._failures: list[SaveFailure] = []
        self._failures_repeated: set[int] = set()

    def open(
        self, name: str, kind: type[T], *, version: int = 1, migrations: Mapping[int, Migration] = MappingProxyType({})
    ) -> Save[T]:
        """Read a save as a `kind`, such as a dataclass, or start with `kind()`. A run has one `Save` for each name.

        `migrations[n]` turns the plain data of version n into that of version n + 1.
        """
        if not isinstance(name, str) or not re.fullmatch(r"[a-z0-9_-]{1,64}", name):
            raise ValueError(f'a save is named with up to 64 of a to z, 0 to 9, _ and -, like "slot-1", not {name!r}')
        if (save := self._open.get(name)) is not None:
            if (save._schema.kind, save._schema.version) != (kind, version):
                raise SaveError(f'the save "{name}" is open already, with another type or version')
            return save
        schema = SaveSchema(name, kind, version, migrations)
        save = Save(schema, None if self._folder is None else Store(schema, self._folder), self)
        if (recorded := self._recorded.get(name)) is not None:
            save._replay(recorded.text, recorded.problem)
        elif not self._restore(save):
            save._load()
        self._note(name, save._text, save.problem)
        self._open[name] = save
        return save

    def load_bindings(self) -> None:
        """Bind the actions, of `input` and of each player, as `write_bindings` last found them.

        What the game has bound before its first call stays, except for the actions that are in the save.
        """
        is_first = BINDINGS not in self._open
        bindings = self.open(BINDINGS, Bindings).data
        if is_first:
            bindings.fill_from(self._input)
        bindings.apply_to(self._input)

    def write_bindings(self) -> None:
        save = self.open(BINDINGS, Bindings)
        save.data.take_from(self._input)
        save.write()

    @cached_property
    def _folder(self) -> Path | None:
        settings = self._settings
        if not self._save_name:
            raise SaveError('a game needs a name to keep its saves under: Game(title="My Game") or save_name="my-game"')
        given = settings.save_folder
        if settings.replay is not None or (given is None and settings.autopilot):
            return None
        folder = self._storage(self._save_name) if given is None else Path(given).absolute()
        if folder is not None:
            remove_drafts(folder, r".+\.json")
        return folder

    @property
    def _writing(self) -> bool:
        loop = self._input.queue.loop
        return loop.last_running_state is not RunState.REPEATING and loop.state is not RunState.RESTARTING

    def _note(self, key: str, text: str | None, problem: str | None) -> None:
        """Keep what was found on the disk, for a restart and for the recording."""
        found = self._first_found[key] = Loaded(self._input.queue.loop.now, key, text, problem)
        if self._record is not None:
            self._record(found)

    def _found_before(self, key: str) -> Loaded | None:
        """What a reload found in the run that this one repeats, if that was not what the game had written."""
        if self._writing:  # so it is no repeat, and what a run before a restart found at this point is out of date
            self._first_found.pop(key, None)
        return self._recorded.get(key) or self._first_found.get(key)

    def _finish(self) -> None:
        """Try once more each write that has failed."""
        for save in self._open.values() if self._writing else ():
            if save._store is not None:
                save._store.finish()

    def _restore(self, save: Save[Any]) -> bool:
        if (found := self._first_found.get(save._schema.name)) is None:
            return False
        try:
            save._replay(found.text, found.problem)
        except RecordingError:  # new code has given it another type
            return False
        if save._store is not None:
            save._store.resume_after_restart(found.text)
        return True

    def _may_write(self) -> bool:
        """A write that is left out fails if it did the first time."""
        queue = self._input.queue
        for number, failure in enumerate(() if self._writing else self._failures):
            if failure.time == queue.loop.now and number not in self._failures_repeated:
                self._failures_repeated.add(number)
                queue.send(failure)
                break
        return self._writing

    def _fail(self, message: str) -> None:
        queue = self._input.queue
        self._failures.append(SaveFailure(queue.loop.now, message))
        queue.send(self._failures[-1])

    def _hear(self, event: ExternalEvent) -> None:
        if isinstance(event, SaveFailure):
            self.failed.emit(event.message)
