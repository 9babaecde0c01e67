"""The CSV formats: a table of cues for programs, a describer's script with timecodes, and a cast table."""

import re
from collections import defaultdict
from collections.abc import Iterable

from kinescribe.description import Cue, Description, Track
from kinescribe.errors import some_of
from kinescribe.export.common.options import Options
from kinescribe.export.common.text import NO_GAP, mentioned, names_of, one_line, source_name, worded_cues, writable
from kinescribe.export.common.timecode import Timecode
from kinescribe.export.common.times import said

_FACTS = ("part", "side", "count", "direction", "turn", "speed", "meanwhile", "impact_frame", "release_frame")
MOTION_COLUMNS = ("action", "confidence", *_FACTS)
_FILM = ("confidence", "people", "spoken_start", "spoken_end", "note")
# Where the list separator is a semicolon or a tab, a spreadsheet doesn't see our quotes, and starts a cell after each
# of those and after each line break.
_FORMULA = re.compile(r'(^|[;\t\r\n])((?:[^\S\t\r\n]|")*[-=+@\uff0d\uff1d\uff0b\uff20])')
_FOR_EXCEL = "\ufeff"  # without this byte order mark, Excel misreads accents
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')


_SCRIPT = ("cue", "timecode_in", "timecode_out", "duration", "text", "people", "words_a_minute", "checked", "note")


def to_table(description: Description, _: Options) -> str:
    header, cells_of = (_FILM, _film_cells) if description.source.kind == "film" else (MOTION_COLUMNS, motion_cells)
    rows = ([cue.start, cue.end, cue.text, *cells_of(cue)] for cue in description.cues)
    return as_csv([["start", "end", "text", *header], *rows])


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    """Rows as CSV in which no text becomes a formula, whichever separator a spreadsheet reads it with."""
    return "".join(",".join(map(_cell, row)) + "\r\n" for row in rows)


def motion_cells(cue: Cue) -> list[object]:
    return [cue.action, cue.confidence, *map(cue.facts.get, _FACTS)]


def _film_cells(cue: Cue) -> list[object]:
    people = " ".join(mention.person or "" for mention in cue.mentions)
    spoken = cue.spoken if isinstance(cue.spoken, tuple) else (None, None)
    return [cue.confidence, people, *spoken, NO_GAP if cue.spoken is None else ""]


def _cell(value: object) -> str:
    """One quoted and escaped cell. The csv module can't quote a semicolon without quoting all text."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = _FORMULA.sub(r"\1'\2", writable(value))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def to_script(description: Description, options: Options) -> str:
    timecode, names = Timecode.of(description, options), names_of(description)
    rows: list[Iterable[object]] = [_SCRIPT]
    speaking_until, speaking = 0, 0
    for number, cue in enumerate(sorted(worded_cues(description), key=said), 1):
        start, end = said(cue)
        text = one_line(cue.text)
        if cue.spoken is None:
            pace, note = None, NO_GAP
        else:
            pace = round(len(text.split()) * 60_000 / (end - start))
            note = f"overlaps cue {speaking}" if start < speaking_until else ""
            speaking_until, speaking = max((speaking_until, speaking), (end, number))
        times = timecode.at(start), timecode.at(end), timecode.between(start, end)
        rows.append([number, *times, text, mentioned(cue, names), pace, "yes" if cue.is_checked else "", note])
    return _FOR_EXCEL + as_csv(rows)


def to_cast(description: Description, _: Options) -> str:
    """A cast table to fill in, with a row for each person. It names its film, since ids differ from film to film."""
    tracks = defaultdict[str | None, list[Track]](list)
    for track in description.tracks:
        tracks[track.person] += [track] * bool(track.boxes)
    film = f"{one_line(source_name(description))} (sha256 {description.source.sha256[:16]})"
    rows: list[Iterable[object]] = [("name", "pronoun", "person", "seen", "film")]
    for person in description.people:
        if own := tracks[person.id]:
            # A name or a correction can regroup the tracks, and then only their own ids still hold.
            ids = [track.id for track in own] if person.name or description.is_corrected else [person.id]
            seen = some_of([f"{track.boxes[0][0]:.1f}-{track.boxes[-1][0]:.1f} s" for track in own])
            rows.append((person.name, person.pronoun, " ".join(ids), seen, film))
    return _FOR_EXCEL + as_csv(rows)
