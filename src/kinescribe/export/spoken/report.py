"""What a spoken export may be, and what became of each sentence in one."""

from msgspec import Struct

from kinescribe.description import Cue

FILM_FORMATS = {".mp4": "mp4", ".m4v": "mp4", ".mkv": "matroska", ".mov": "mov"}
"""FFmpeg's name for each extension's container."""
SUFFIXES = (*FILM_FORMATS, ".wav")
TRACK_TITLE = "Audio description"


class Utterance(Struct, frozen=True):
    """A cue as it is heard. Times are seconds from the first frame of the result, so they count the holds before."""

    cue: Cue
    start: float
    end: float
    speed: float
    """1 is the voice's own pace."""
    held: float
    """Seconds for which the picture waits for it."""


class LeftOut(Struct, frozen=True):
    cue: Cue
    reason: str


class Spoken(Struct, frozen=True):
    said: list[Utterance]
    left_out: list[LeftOut]
    notes: list[str]
    """What of the film could not be carried over as it was."""
