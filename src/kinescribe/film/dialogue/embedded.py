"""The subtitle tracks inside a film."""

import re
from contextlib import suppress
from itertools import pairwise

import av
import pysubs2
from av.stream import Disposition
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle
from msgspec import Struct

from kinescribe.film.dialogue.captions import of_speech
from kinescribe.film.media.container import open_container, read_only
from kinescribe.film.media.frames import Film
from kinescribe.film.media.soundtrack import is_aside, language_of, soundtrack, title_of
from kinescribe.film.media.subtitles import Line, unrolled

_NAMED_PARTIAL = re.compile(r"\b(forced|signs)\b", re.IGNORECASE)
_PICTURE_CODECS = ("pgssub", "dvdsub", "dvbsub", "xsub")
_LONGEST_SHOWING = 10.0
"""Seconds, for a subtitle that stays up until the next one clears it."""


class SubtitleTrack(Struct):
    number: int
    """Its place among all the film's tracks, from 1."""
    is_in_spoken_language: bool
    lines: list[Line]
    """The lines of speech. Subtitles that are stored as pictures have times and no text."""


def subtitle_tracks(film: Film) -> list[SubtitleTrack]:
    """The film's best subtitle tracks. Whole ones come before forced ones, and then text before pictures."""
    with open_container(film.path) as container:
        usable = [one for one in container.streams.subtitles if one.codec_context and _may_be_dialogue(one)]
        if not usable:
            return []
        best = min(map(_shortcomings, usable))
        streams = {one.index: one for one in usable if _shortcomings(one) == best}
        showings: dict[int, list[_Showing]] = {index: [] for index in streams}
        with suppress(av.FFmpegError):  # a cut-off film ends early
            for packet in read_only(container, list(streams.values())):
                index = packet.stream.index
                if packet.size and packet.pts is not None and (showing := _showing(streams[index], packet, film)):
                    showings[index].append(showing)
        spoken = {language_of(one) for one in soundtrack(container)} - {None}
        return [
            SubtitleTrack(index + 1, language_of(streams[index]) in spoken, _lines(own))
            for index, own in showings.items()
        ]


def _may_be_dialogue(stream: SubtitleStream) -> bool:
    return not is_aside(stream) and not stream.disposition & Disposition.metadata


def _shortcomings(stream: SubtitleStream) -> tuple[bool, bool]:
    is_partial = stream.disposition & Disposition.forced or _NAMED_PARTIAL.search(title_of(stream))
    return bool(is_partial), stream.codec_context.name in _PICTURE_CODECS


class _Showing(Struct):
    start: float
    length: float | None
    """None if it lasts until the next."""
    text: str | None
    """None for words that can't be read, and empty for a clear screen."""


def _showing(stream: SubtitleStream, packet: av.Packet, film: Film) -> _Showing | None:
    tick = float(packet.time_base)
    start, length = (packet.pts or 0) * tick - film.origin, (packet.duration or 0) * tick or None
    try:
        shown = stream.decode2(packet)
    except av.FFmpegError:  # such as text that isn't UTF-8
        return _Showing(start, length, None)
    if shown is None:
        return None
    if all(isinstance(part, AssSubtitle) for part in shown):
        texts = (part.ass.decode(errors="replace") for part in shown if isinstance(part, AssSubtitle))
        events = (pysubs2.SSAEvent(text=text.split(",", 8)[-1]) for text in texts)
        return _Showing(start, length, "\n".join(event.plaintext for event in events if event.is_text))
    own = shown.end_display_time / 1000
    return _Showing(start, length or (own if 0 < own < _LONGEST_SHOWING else None), None)


def _lines(showings: list[_Showing]) -> list[Line]:
    read, unread = [], []
    for one, following in pairwise([*showings, None]):
        assert one
        cleared = min(following.start if following else float("inf"), one.start + _LONGEST_SHOWING)
        end = one.start + one.length if one.length else cleared
        if one.text is None:
            unread.append(Line(one.start, min(end, cleared), ""))
        else:
            read.append(Line(one.start, end, one.text))
    return of_speech(list(unrolled(read))) + unread
