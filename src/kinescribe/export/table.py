"""CSV for programs: one row a cue, with times in seconds."""

import csv
import io
from collections.abc import Iterable

from kinescribe.description import Cue, Description
from kinescribe.export.options import Options
from kinescribe.export.text import NO_GAP, writable

_FACTS = ("part", "side", "count", "direction", "turn", "speed")
_MOTION = ("action", "confidence", *_FACTS)
_FILM = ("confidence", "people", "spoken_start", "spoken_end", "note")


def to_table(description: Description, _: Options) -> str:
    header, cells_of = (_FILM, _film_cells) if description.source.kind == "film" else (_MOTION, _motion_cells)
    rows = ([cue.start, cue.end, cue.text, *cells_of(cue)] for cue in description.cues)
    return as_csv([["start", "end", "text", *header], *rows])


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    table = io.StringIO()
    csv.writer(table).writerows(map(_never_a_formula, row) for row in rows)
    return table.getvalue()


def _motion_cells(cue: Cue) -> list[object]:
    return [cue.action, cue.confidence, *map(cue.facts.get, _FACTS)]


def _film_cells(cue: Cue) -> list[object]:
    people = " ".join(mention.person or "" for mention in cue.mentions)
    spoken = cue.spoken if isinstance(cue.spoken, tuple) else (None, None)
    return [cue.confidence, people, *spoken, NO_GAP if cue.spoken is None else ""]


def _never_a_formula(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = writable(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
