"""Each part of the engine keeps its state in a service, which a run makes on first use."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

Host = TypeVar("Host")
S = TypeVar("S")


class Services(dict[Any, Any], Generic[Host]):
    """By class, in the order in which they were made. `services[Kind]` calls `Kind(host)` the first time."""

    def __init__(self, host: Host) -> None:
        self._host = host

    def __missing__(self, kind: Callable[[Host], S]) -> S:
        made = self[kind] = kind(self._host)
        return made

    if TYPE_CHECKING:

        def __getitem__(self, kind: Callable[[Host], S], /) -> S: ...

    def existing(self, kind: Callable[[Host], S]) -> S | None:
        """The service if it has been made, for a caller that has nothing to tell one that is not in use."""
        return self.get(kind)

    def of_type(self, kind: type[S]) -> list[S]:
        """The services that extend a class, such as one whose methods are notifications."""
        return [service for service in self.values() if isinstance(service, kind)]
