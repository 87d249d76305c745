"""One save, as a game sees it."""

from typing import TYPE_CHECKING, Generic, TypeVar

from reactor.errors import RecordingError
from reactor.saves.schema import SaveSchema, UnusableSave
from reactor.saves.store import Store
from reactor.saves.unknown_fields import UnknownFields

if TYPE_CHECKING:
    from reactor.saves.saves import Saves

T = TypeVar("T")


class Save(Generic[T]):
    """What `game.saves.open` returns. Change `data`, and then `write` it."""

    # So that `save.best = 9`, which would never be stored, is an error.
    __slots__ = ("_reloads", "_saves", "_schema", "_store", "_text", "_unknown", "data", "problem")

    def __init__(self, schema: SaveSchema[T], store: Store[T] | None, saves: "Saves") -> None:
        self.data = schema.fresh()
        self.problem: str | None = None
        """What to tell the player, if a file had to be passed over when it was opened or reloaded."""
        self._schema = schema
        self._store = store
        self._saves = saves
        self._text: str | None = None  # as the game last got or wrote it, which a replay knows without a disk
        self._unknown: UnknownFields | None = None
        self._reloads = 0

    def write(self) -> None:
        """Store `data` now. If the disk refuses, the old save stays, and `game.saves.failed` says so."""
        self._text = self._schema.encode(self.data, self._unknown)
        if self._store is None:
            return
        self._store.note(self._text)
        if self._saves._may_write():
            try:
                self._store.write(self._text, self._encode_with)
            except OSError as error:
                self._store.report(error)
                self._saves._fail(f'the save "{self._schema.name}" cannot be written ({error.strerror})')

    def reload(self) -> None:
        """Put `data` back to what is stored, or to the defaults if nothing is. `data` becomes a new object."""
        self._reloads += 1
        key, known = f"{self._schema.name}#{self._reloads}", (self._text, self.problem)
        if (before := self._saves._found_before(key)) is not None:
            found = before.text, before.problem
        elif self._store is not None and self._saves._writing:
            found = self._store.reload(*known)
        else:
            found = known
        if found != known:
            self._saves._note(key, *found)
        if self._store is not None and found[0] is not None:
            self._store.note(found[0])
        self._replay(*found)

    def _encode_with(self, unknown: UnknownFields | None) -> str:
        self._unknown = unknown
        return self._schema.encode(self.data, unknown)

    def _load(self) -> None:
        if self._store is not None:
            found, self.problem = self._store.load()
            if found is not None:
                self._text, self.data, self._unknown = found.text, found.data, found.unknown

    def _replay(self, text: str | None, problem: str | None) -> None:
        try:
            self.data, self._unknown = (self._schema.fresh(), None) if text is None else self._schema.decode(text)
        except UnusableSave as reason:
            raise RecordingError(f'the save "{self._schema.name}" in the recording {reason}') from None
        self._text, self.problem = text, problem
