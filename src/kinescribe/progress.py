"""The callback through which long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[str, float, float], None]
"""Called with a stage's name, how much of it is done, and its total."""


def silent(stage: str, done: float, total: float) -> None:
    """The default, for programs that show no progress."""
