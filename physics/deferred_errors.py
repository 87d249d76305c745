"""Holds back an exception from a caller's replacement part until the world is in a fit state to be left."""


class DeferredErrors:
    def __init__(self) -> None:
        self.first: Exception | None = None

    def note(self, error: Exception) -> None:
        if self.first is None:
            self.first = error

    def check(self) -> None:
        """Raise the first exception since the last check, if there was one."""
        error = self.first
        if error is not None:
            self.first = None
            raise error
