"""Moving subtitle lines that count from a film's start timecode, as editors write them, to count from zero."""

import re
from collections.abc import Sequence

from kinescribe.film.media.container import open_container
from kinescribe.film.media.frames import Film
from kinescribe.film.media.subtitles import Line
from kinescribe.speech.spans import Span, length_of, merged, uncovered

_TIMECODE = re.compile(r"(\d\d?):(\d\d):(\d\d)([:;.,])(\d+)")
_SLOWED = 1.001
_LONGEST_OPENING = 600.0
"""Seconds. Lines that count from zero seldom begin later."""


def from_first_frame(
    lines: list[Line], film: Film, duration: float, heard: Sequence[Span] = ()
) -> tuple[list[Line], str | None]:
    """The lines timed from the first frame, and the timecode that they counted from. `heard` is detected speech."""
    if not lines or not (timecode := _start_timecode(film)):
        return lines, None
    hours, minutes, seconds, mark, frames = timecode.groups()
    origin = int(hours) * 3600 + int(minutes) * 60 + int(seconds) + int(frames) / max(round(film.fps), 1)
    # A broadcaster's file can open with a cue at zero, which names the programme.
    if not origin or sum(line.end <= origin for line in lines) > max(len(lines) // 20, 1):
        return lines, None

    def inside(own: list[Line]) -> int:
        return sum(line.end >= 0 and line.start < duration for line in own)

    readings = [_moved(lines, origin, 1)]
    if mark == ":" and abs(round(film.fps) / film.fps - _SLOWED) < 0.0003:
        # This timecode falls behind the clock by 3.6 s an hour, and programs differ on which of the two they write.
        readings += [_moved(lines, origin, _SLOWED), _moved(lines, origin * _SLOWED, 1)]
    moved = _best_fit([own for own in readings if inside(own)] or readings, heard, duration)
    if inside(moved) != inside(lines):
        chosen = max(moved, lines, key=inside)
    else:
        is_late = inside(moved) and origin > _LONGEST_OPENING
        chosen = _best_fit([moved, lines] if is_late else [lines, moved], heard, duration)
    return chosen, None if chosen is lines else timecode[0]


def _start_timecode(film: Film) -> re.Match[str] | None:
    with open_container(film.path) as container:
        tags = [container.metadata, *(stream.metadata for stream in container.streams)]
    texts = (text.strip() for own in tags for key, text in own.items() if key.lower() == "timecode")
    return next(filter(None, map(_TIMECODE.fullmatch, texts)), None)


def _moved(lines: list[Line], origin: float, pace: float) -> list[Line]:
    return [
        Line(round((start - origin) * pace, 3), round((end - origin) * pace, 3), text) for start, end, text in lines
    ]


def _best_fit(readings: list[list[Line]], heard: Sequence[Span], duration: float) -> list[Line]:
    """The first way of timing the lines, unless another covers clearly more of the speech that is heard."""
    missed = [length_of(uncovered(heard, merged((line[:2] for line in own), duration))) for own in readings]
    return next(own for own, seconds in zip(readings, missed, strict=True) if seconds <= 1.2 * min(missed) + 0.3)
