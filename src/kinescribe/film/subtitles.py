"""When people speak, from a subtitle file."""

import re
from pathlib import Path
from typing import NamedTuple

import pysubs2

from kinescribe.errors import InputError, reading

MAX_MEGABYTES = 20
_SOUND_OR_MUSIC = re.compile(r"\[[^\]]*\]|\([^)]*\)")


class Line(NamedTuple):
    start: float
    end: float
    text: str


def read_subtitles(path: Path) -> list[Line]:
    """Captions that only name a sound, such as "[door slams]", are left out."""
    with reading(path):
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise InputError(f"is larger than the limit of {MAX_MEGABYTES} MB; give an SRT, WebVTT or ASS file")
        # Only the times must be right, so letters in another code page may be lost.
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        try:
            events = pysubs2.SSAFile.from_string(text).get_text_events()
        except Exception as error:  # each format's parser fails in its own way
            raise InputError("can't be read as subtitles; save it as SRT, WebVTT or ASS, in UTF-8") from error
    return [
        Line(event.start / 1000, event.end / 1000, event.plaintext)
        for event in events
        if event.end > event.start and any(map(str.isalnum, _SOUND_OR_MUSIC.sub("", event.plaintext)))
    ]
