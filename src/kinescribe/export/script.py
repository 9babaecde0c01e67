"""A describer's script as CSV: what to say, and between which timecodes."""

from collections.abc import Iterable

from kinescribe.description import Description
from kinescribe.export.options import Options
from kinescribe.export.table import as_csv
from kinescribe.export.text import NO_GAP, mentioned, names_of, one_line, worded_cues
from kinescribe.export.timecode import Timecode
from kinescribe.export.times import said

_HEADER = ("cue", "timecode_in", "timecode_out", "duration", "text", "people", "words_a_minute", "checked", "note")


def to_script(description: Description, options: Options) -> str:
    timecode, names = Timecode.of(description, options), names_of(description)
    rows: list[Iterable[object]] = [_HEADER]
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
        rows.append([number, *times, text, mentioned(cue, names), pace, "yes" if cue.edited is True else "", note])
    return "\ufeff" + as_csv(rows)  # without the mark, Excel misreads accents
