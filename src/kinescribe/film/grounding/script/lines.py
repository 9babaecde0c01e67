"""A describer's script, as the timed lines that `ground` links and the spoken export says."""

import unicodedata
from pathlib import Path

from kinescribe.errors import InputError
from kinescribe.film.dialogue.clock import from_first_frame
from kinescribe.film.media.frames import Film
from kinescribe.film.media.subtitles import Line, read_lines

MAX_CUES, MAX_LETTERS = 10_000, 1000
NO_GAP = "[no gap] "
"""How an exported sentence starts if it has no time to be spoken."""


def read_script(path: Path) -> list[Line]:
    """A script's lines in order of time, each with its text on one line."""
    lines = sorted((line for line in map(tidied, read_lines(path)) if line.text), key=lambda line: line.start)
    if not lines:
        raise InputError("has no timed sentences; give a WebVTT, SRT or ASS file of descriptions", path)
    if len(lines) > MAX_CUES:
        raise InputError(f"has more than the limit of {MAX_CUES:,} cues; give one film's script", path)
    if long := next((line for line in lines if len(line.text) > MAX_LETTERS), None):
        raise InputError(f"has a cue of over {MAX_LETTERS:,} characters at {long.start:.1f} s; split it", path)
    if backward := next((line for line in lines if line.end < line.start), None):
        raise InputError(f"has a cue at {backward.start:.1f} s that ends before it starts; correct its times", path)
    return lines


def tidied(line: Line) -> Line:
    """Normalise a line's spaces and accents, and remove the word joiners that the SRT export adds."""
    return line._replace(text=" ".join(unicodedata.normalize("NFC", line.text.replace("\u2060", "")).split()))


def timed_to(film: Film, duration: float, lines: list[Line], path: Path) -> tuple[list[Line], list[str]]:
    """The lines timed from the film's first frame, and notes on any that fall outside the film."""
    moved, timecode = from_first_frame(lines, film, duration)
    own = [line._replace(start=max(line.start, 0)) for line in moved if line.end >= 0]
    if not (inside := sum(line.start < duration for line in own)):
        cause = f"starts at {lines[0].start:.1f} s, and the film ends at {duration:.1f} s"
        raise InputError(f"{cause}; give a script that is timed to this file", path)
    notes = [f"the script is timed from {timecode}"] * bool(timecode)
    if early := len(lines) - len(own):
        notes.append(f"{early} of {len(lines)} cues end before the film starts, and are left out")
    if late := len(own) - inside:
        notes.append(f"{late} of {len(lines)} cues start after the film ends")
    return own, notes
