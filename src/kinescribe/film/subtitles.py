"""Timed lines from a subtitle file: when people speak, or a script of descriptions."""

import html
import re
from pathlib import Path
from typing import NamedTuple

import pysubs2

from kinescribe.errors import InputError, reading

MAX_MEGABYTES = 20
_SOUND_OR_MUSIC = re.compile(r"\[[^\]]*\]|\([^)]*\)")
_VTT_CUE = re.compile(r"^[ \t\d:.,]+-->.*(?:\n[ \t]*\S.*)*", re.MULTILINE)


class Line(NamedTuple):
    start: float
    end: float
    text: str


def read_subtitles(path: Path) -> list[Line]:
    """Captions that only name a sound, such as "[door slams]", are left out."""
    # Only the times must be right, so letters in another code page may be lost.
    lines = read_lines(path, errors="replace")
    return [line for line in lines if any(map(str.isalnum, _SOUND_OR_MUSIC.sub("", line.text)))]


def read_lines(path: Path, errors: str = "strict") -> list[Line]:
    with reading(path):
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise InputError(f"is larger than the limit of {MAX_MEGABYTES} MB; give an SRT, WebVTT or ASS file")
        try:
            text = path.read_text(encoding="utf-8-sig", errors=errors)
        except UnicodeDecodeError as error:
            raise InputError("is not UTF-8 text; save it as SRT, WebVTT or ASS, in UTF-8") from error
        is_vtt = text.lstrip().startswith("WEBVTT")
        if is_vtt:  # pysubs2 would add a note, or the next cue's identifier, to the cue before
            text = "\n\n".join(["WEBVTT", *_VTT_CUE.findall(text), ""])
        try:
            events = pysubs2.SSAFile.from_string(text).get_text_events()
        except Exception as error:  # each format's parser fails in its own way
            raise InputError("can't be read as subtitles; save it as SRT, WebVTT or ASS, in UTF-8") from error
    return [
        Line(event.start / 1000, event.end / 1000, html.unescape(event.plaintext) if is_vtt else event.plaintext)
        for event in events
        if event.end > event.start
    ]
