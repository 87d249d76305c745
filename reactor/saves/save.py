"""One save, as a game sees it."""

from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from reactor.errors import RecordingError
from reactor.saves.files import UnusableSave
from reactor.saves.history import SaveHistory

if TYPE_CHECKING:
    from reactor.saves.schema import SaveSchema
    from reactor.saves.store import SaveStore
    from reactor.saves.unknown_fields import UnknownFields

T = TypeVar("T")


class Save(Generic[T]):
    """What `game.saves.open` returns. Change `data`, and then `write` it."""

    # So that `save.best = 9`, which would never be stored, is an error.
    __slots__ = (
        *("_history", "_reloads", "_schema", "_store", "_text", "_unknown", "_written_at"),
        *("alternative", "data", "problem"),
    )

    def __init__(self, schema: "SaveSchema[T]", store: "SaveStore[T] | None", history: SaveHistory) -> None:
        self.data = schema.fresh()
        self.problem: str | None = None
        """What to tell the player, if a file had to be passed over when the save was opened or reloaded."""
        self.alternative: T | None = None
        """The data that a later run saved while this save's file could not be used. The player may prefer it."""
        self._schema, self._store, self._history = schema, store, history
        self._text: str | None = None  # as the game last got or wrote it, which a replay knows without a disk
        self._unknown: UnknownFields | None = None
        self._reloads = 0
        self._written_at: float | None = None  # in game time
        self._open()

    def write(self) -> None:
        """Store `data` now. If the disk refuses, the old save stays, and `game.saves.failed` says so."""
        self._text = self._schema.encode(self.data, self._unknown)
        self._written_at = self._history.now
        if self._store is None:
            return
        self._store.note(self._text)
        if not self._history.is_live:
            self._history.repeat_failure()
            return
        try:
            self._store.write(self._text, self._encode_with)
        except OSError as error:
            self._store.report(error)
            self._history.note_failure(f'the save "{self._schema.name}" cannot be written ({error.strerror})')

    def reload(self) -> None:
        """Put `data` back to what is stored, or to the defaults if nothing is. `data` becomes a new object."""
        self._reloads += 1
        known = self._text, self.problem
        read = None if self._store is None else partial(self._store.reload, *known)
        found = self._history.look_again(f"{self._schema.name}#{self._reloads}", known, read)
        if self._store is not None and found[0] is not None:
            self._store.note(found[0])
        self.data, self._unknown = self._decoded(found[0])
        self._text, self.problem = found

    def _clear(self) -> None:
        """Become a save that has never been written."""
        self.data = self._schema.fresh()
        self._text = self._unknown = self._written_at = self.problem = self.alternative = None
        if self._store is not None and self._history.is_live:
            self._store.forget()

    def _open(self) -> None:
        name, history, other_text = self._schema.name, self._history, None
        before, other = history.recall(name), history.recall(f"{name}#alternative")
        try:
            if before is not None:
                other_text = None if other is None else other.text
                self.alternative = None if other_text is None else self._decoded(other_text)[0]
                self.data, self._unknown = self._decoded(before.text)
                self._text, self.problem = before.text, before.problem
        except RecordingError:
            if name in history.recorded:
                raise
            before = other_text = self.alternative = None  # the code has given the save another type since a restart
        if self._store is not None and before is not None:
            self._store.resume_after_restart(before.text)
        elif self._store is not None:
            found, later, self.problem = self._store.load()
            if found is not None:
                self._text, self.data, self._unknown = found.text, found.data, found.unknown
            if later is not None:
                other_text, self.alternative = later.text, later.data
        history.note(name, self._text, self.problem)
        if other_text is not None or other is not None:
            history.note(f"{name}#alternative", other_text, None)

    def _encode_with(self, unknown: "UnknownFields | None") -> str:
        self._unknown = unknown
        return self._schema.encode(self.data, unknown)

    def _decoded(self, text: str | None) -> "tuple[T, UnknownFields | None]":
        try:
            return (self._schema.fresh(), None) if text is None else self._schema.decode(text)
        except UnusableSave as reason:
            raise RecordingError(f'the save "{self._schema.name}" in the recording {reason}') from None


def opening_arguments(save: Save[Any]) -> tuple[str, type, dict[str, Any]]:
    """The name, the kind and the keywords with which `game.saves.open` gave it."""
    schema = save._schema
    return schema.name, schema.kind, {"version": schema.version, "migrations": dict(schema.migrations)}
