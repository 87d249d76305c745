"""A run's saves: the player's own in a window, the recorded ones in a replay, and otherwise none."""

import builtins
import logging
import re
from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, TypeVar

from reactor.errors import SaveError
from reactor.input.events import ExternalEvent, SaveFailure
from reactor.input.input import Input
from reactor.platforms.protocols import Storage
from reactor.running.settings import Settings
from reactor.saves import names, slots
from reactor.saves.bindings import Bindings
from reactor.saves.files import remove_drafts
from reactor.saves.history import Found, SaveHistory
from reactor.saves.save import Save
from reactor.saves.slots import SaveInfo
from reactor.scripts.signal import Signal

if TYPE_CHECKING:
    from reactor.saves.schema import SaveSchema
    from reactor.saves.store import SaveStore

T = TypeVar("T")
Migration = Callable[[Any], Any]

BINDINGS = "reactor-bindings"

log = logging.getLogger("reactor")


class Saves:
    """`game.saves`, which opens, lists and deletes saves, and keeps the player's bindings."""

    failed = Signal[str]()
    """A save could not be written or deleted, or the saves could not be listed. Its value says why."""

    def __init__(self, save_name: str | None, settings: Settings, game_input: Input, storage: Storage) -> None:
        self.history = SaveHistory(game_input.queue)
        self._save_name, self._settings, self._input, self._storage = save_name, settings, game_input, storage
        self._open: dict[str, tuple[SaveSchema[Any], Save[Any]]] = {}
        self._stores: list[SaveStore[Any]] = []
        self._listing: Found = slots.encoded([]), None
        self._listings = 0

    def open(
        self, name: str, kind: type[T], *, version: int = 1, migrations: Mapping[int, Migration] = MappingProxyType({})
    ) -> Save[T]:
        """Read a save as a `kind`, such as a dataclass, or start with `kind()`. A run has one `Save` for each name.

        `migrations[n]` turns the plain data of version n into that of version n + 1.
        """
        _check_name(name)
        if name not in self._open:
            from reactor.saves.schema import SaveSchema  # only now, as the codecs take some milliseconds to import
            from reactor.saves.store import SaveStore

            schema = SaveSchema(name, kind, version, migrations)
            store = None if self._folder is None else SaveStore(schema, self._folder)
            self._open[name] = schema, Save(schema, store, self.history)
            self._stores += filter(None, [store])
        schema, save = self._open[name]
        if (schema.kind, schema.version) != (kind, version):
            raise SaveError(f'the save "{name}" is open already, with another type or version')
        return save

    def list(self, prefix: str = "") -> builtins.list[SaveInfo]:
        """The stored saves whose names start with `prefix`, the last written first. No file is opened."""
        self._listings += 1
        read = self._read_listing if self._settings.replay is None else None
        if not self.history.is_live:
            self.history.repeat_failure()
        self._listing = self.history.look_again(f"#{self._listings}", self._listing, read)
        return [save for save in slots.decoded(self._listing[0]) if save.name.startswith(prefix)]

    def delete(self, name: str) -> None:
        """Remove a save for good, with the files beside it. If it is open, its `data` goes back to the defaults."""
        _check_name(name)
        if name in self._open:
            self._open[name][1]._clear()
        if not self.history.is_live:
            self.history.repeat_failure()
        elif self._folder is not None:
            try:
                slots.remove(self._folder, name)
            except OSError as error:
                self._report(f'the save "{name}" cannot be deleted', error)

    def load_bindings(self) -> None:
        """Bind the actions, of `input` and of each player, as `write_bindings` last found them.

        What the game has bound before the first call stays, except for the actions that are in the save.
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

    def apply(self, event: ExternalEvent) -> None:
        if isinstance(event, SaveFailure):
            self.failed.emit(event.message)

    def finish(self) -> None:
        """As the run ends, try once more each write that has failed."""
        for store in self._stores if self.history.is_live else ():
            store.finish()

    def _read_listing(self) -> Found:
        if self._folder is None:
            times = ((name, save._written_at) for name, (_, save) in self._open.items())
            dates = {name: slots.EPOCH + timedelta(seconds=time) for name, time in times if time is not None}
        else:
            try:
                dates = slots.stored_in(self._folder)
            except OSError as error:
                self._report("the saves cannot be listed", error)
                return self._listing
        found = [SaveInfo(name, dates[name]) for name in sorted(dates) if name != BINDINGS]
        return slots.encoded(sorted(found, key=lambda save: save.written, reverse=True)), None

    def _report(self, what: str, error: OSError) -> None:
        log.error('%s in "%s": %s', what, self._folder, error.strerror)
        self.history.note_failure(f"{what} ({error.strerror})")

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


def _check_name(name: str) -> None:
    if not isinstance(name, str) or not re.fullmatch(names.NAME, name):
        raise ValueError(f'a save is named with up to 64 of a to z, 0 to 9, _ and -, like "slot-1", not {name!r}')
