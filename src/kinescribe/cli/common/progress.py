"""Progress on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from kinescribe.progress import Progress


@contextmanager
def progress_lines() -> Iterator[Progress]:
    """Report progress as a line every ten seconds, for a log, where a bar can't be drawn."""
    due = 0.0

    def report(stage: str, done: float, total: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + 10
            print(f"{stage}: {done:.0f} of {total:.0f}", file=sys.stderr, flush=True)

    yield report


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Report progress as a bar, which appears with the first report, and only on a terminal."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    bar = progress.Progress(console=console, transient=True, redirect_stdout=False)
    task, current = bar.add_task(""), ""

    def report(stage: str, done: float, total: float) -> None:
        nonlocal current
        if stage != current and console.is_terminal:
            current = stage
            bar.reset(task, description=stage)
            bar.start()
        bar.update(task, completed=done, total=total)

    try:
        yield report
    finally:
        if current:
            bar.stop()
