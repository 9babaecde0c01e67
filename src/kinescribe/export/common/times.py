"""A description's times in milliseconds, with checks, since it may have been edited by hand."""

from kinescribe.description import Cue, Description
from kinescribe.errors import InputError
from kinescribe.export.common.text import one_line

MAX_HOURS = 1000
_MAX_FPS = 100_000

Span = tuple[int, int]
"""Milliseconds. The end is after the start, as subtitles and ELAN demand."""


def span_of(start: float, end: float, what: str) -> Span:
    if not 0 <= start <= end <= MAX_HOURS * 3600:
        raise InputError(
            f"{what} runs from {start:g} to {end:g} s; correct its times, "
            f"which must be in order, and from 0 to {MAX_HOURS:,} hours"
        )
    first = round(start * 1000)
    return first, max(round(end * 1000), first + 1)


def seen(cue: Cue) -> Span:
    return span_of(cue.start, cue.end, f"cue {cue.id}")


def said(cue: Cue) -> Span:
    """When a cue is spoken: its gap in the dialogue if it has one, or else when it is seen."""
    return span_of(*cue.spoken, f"cue {cue.id}, when spoken,") if isinstance(cue.spoken, tuple) else seen(cue)


def timed_words(cue: Cue) -> list[tuple[str, Span]]:
    """A cue's words with their times. Empty unless they match its text and follow one another, as a film's don't."""
    first, last = seen(cue)
    if " ".join(word.text for word in cue.words).split() != cue.text.split():
        return []
    timed = []
    for word in cue.words:
        if not 0 <= word.start <= word.end <= MAX_HOURS * 3600:
            return []
        start, end = round(word.start * 1000), round(word.end * 1000)
        if start < first or end > last:
            return []
        if text := one_line(word.text):
            timed.append((text, (start, end)))
        first = end
    return timed


def rate_of(description: Description) -> float:
    if not 1 / _MAX_FPS <= (fps := description.source.fps) <= _MAX_FPS:
        raise InputError(f"the source's fps is {fps:g}; correct it to the frames a second")
    return fps


def clock(milliseconds: int, decimal_mark: str = ".") -> str:
    seconds, rest = divmod(milliseconds, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimal_mark}{rest:03}"
