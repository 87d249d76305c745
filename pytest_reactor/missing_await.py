"""Failing a test that has left out an `await`, which could otherwise pass without having checked anything."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_NEVER_AWAITED = "was never awaited"


@contextmanager
def failing_on_missing_await(test_file: str) -> Iterator[None]:
    forgotten: list[str] = []
    show = warnings.showwarning

    def note(message: Warning | str, category: type[Warning], filename: str, lineno: int, *rest: Any) -> None:
        if filename == test_file and str(message).endswith(_NEVER_AWAITED):
            forgotten.append(f"{message} ({Path(filename).name}, line {lineno}): put `await` before the call")
        else:
            show(message, category, filename, lineno, *rest)

    with warnings.catch_warnings():
        warnings.filterwarnings("always", f".*{_NEVER_AWAITED}", RuntimeWarning)
        warnings.showwarning = note  # type: ignore[assignment]
        try:
            yield
        except Exception as error:
            for line in forgotten:
                error.add_note(line)
            raise
    if forgotten:
        raise AssertionError("\n".join(forgotten))
