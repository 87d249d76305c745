"""Objects that a game may change and that may outlast it, as those at the top of a module do."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self
from weakref import WeakValueDictionary


class Resource:
    """All that exist can be listed and watched, so that their settings can be put back after a run."""

    __slots__ = ("__weakref__",)
    _all: ClassVar[WeakValueDictionary[int, "Resource"]] = WeakValueDictionary()
    _checks: ClassVar[Mapping[str, Callable[[Any, str], Any]]] = {}
    _note: ClassVar[Callable[[Any, bool], None]] = lambda thing, is_new: None
    """Told of each new one, and before each change of a setting."""

    def __new__(cls, /, *args: Any, **keywords: Any) -> Self:
        made = super().__new__(cls)
        Resource._all[id(made)] = made
        Resource._note(made, True)
        return made

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            Resource._note(self, False)
        super().__setattr__(name, self._checks[name](value, name) if name in self._checks else value)
