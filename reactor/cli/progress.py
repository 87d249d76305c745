"""Showing how far a long job has come."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

ReportProgress = Callable[[str, float], None]
"""Takes the name of the present step, and how much of the whole job is done, from 0 to 1."""


@contextmanager
def progress() -> Iterator[ReportProgress]:
    """A bar in a terminal. Anywhere else, such as in a log, a line for each step."""
    if not sys.stderr.isatty():
        seen: set[str] = set()

        def print_step(step: str, done: float) -> None:
            if step not in seen:
                seen.add(step)
                print(f"[{done:4.0%}] {step}", file=sys.stderr, flush=True)

        yield print_step
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn

    name = TextColumn("{task.description}", markup=False)
    columns = SpinnerColumn(), BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), name
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1)
        yield lambda step, done: bar.update(task, description=step, completed=done)
