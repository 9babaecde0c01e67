"""Timed lines from a subtitle file: when people speak, or a script of descriptions."""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pysubs2

from kinescribe.errors import InputError, reading
from kinescribe.storage.text_files import read_text

MAX_MEGABYTES = 20
_TIME = r"(?:\d+:)?\d\d?:\d\d[.,]\d+"
_WORD_TIME = re.compile(rf"<{_TIME}>")
# With the cue's identifier, which is a row between a blank one and the times.
_VTT_TIMES = re.compile(rf"\n(?:[ \t]*\n(?!.*-->).+\n)?[ \t]*({_TIME})[ \t]*-->[ \t]*({_TIME}).*")
_VTT_TEXT_END = re.compile(r"(?<=\S)[ \t]*\n[ \t]*\n|\n[ \t]*\nNOTE\b")
_VTT_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_INSTANT = 0.05


class Line(NamedTuple):
    start: float
    end: float
    text: str


def read_lines(path: Path) -> list[Line]:
    """A subtitle file's lines, in its own order and without markup."""
    with reading(path):
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise InputError(f"is larger than the limit of {MAX_MEGABYTES} MB; give an SRT, WebVTT or ASS file")
        text = _WORD_TIME.sub("", read_text(path))
        return list(unrolled(_vtt_lines(text) if text.lstrip().startswith("WEBVTT") else _other_lines(text)))


def unrolled(lines: Iterable[Line]) -> Iterator[Line]:
    """Drop the rows that rolling captions repeat above each new one, so that each row comes once."""
    shown, shown_until = list[str](), 0.0
    for line in lines:
        rows = [row.strip() for row in line.text.splitlines() if row.strip()]
        # A cue that lasts and has nothing new in it is somebody saying the same again.
        most = len(rows) - (line.end - line.start >= _INSTANT) if abs(line.start - shown_until) < _INSTANT else 0
        again = next((count for count in range(min(most, 3), 0, -1) if rows[:count] == shown[-count:]), 0)
        if rows[again:]:
            yield line._replace(text="\n".join(rows[again:]))
        shown, shown_until = rows, line.end


def _vtt_lines(text: str) -> Iterator[Line]:
    """Parse WebVTT. pysubs2 reads it as SRT, so it takes notes for text and drops braces and a last number."""
    _, *parts = _VTT_TIMES.split(text)
    if not parts and "-->" in text:
        raise InputError("has no cue whose times can be read; write them like 00:01:02.500 --> 00:01:04.000")
    for start, end, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        words = _VTT_TEXT_END.split(rest, maxsplit=1)[0]
        yield Line(_seconds(start), _seconds(end), html.unescape(_VTT_TAG.sub("", words)))


def _other_lines(text: str) -> list[Line]:
    try:
        events = pysubs2.SSAFile.from_string(text).get_text_events()
    except Exception as error:  # each format's parser fails in its own way
        raise InputError("can't be read as subtitles; save it as SRT, WebVTT or ASS") from error
    return [Line(event.start / 1000, event.end / 1000, event.plaintext) for event in events]


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return round(sum(float(part) * 60**place for place, part in enumerate(parts)), 3)
