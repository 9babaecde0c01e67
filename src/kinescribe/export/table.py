"""CSV, one row a cue."""

import csv
import io

from kinescribe.description import Cue, Description

_FACTS = ("part", "side", "count", "direction", "turn", "speed")
_MOTION = ("action", "confidence", *_FACTS)
_FILM = ("confidence", "people", "spoken_start", "spoken_end", "note")


def to_csv(description: Description) -> str:
    table = io.StringIO()
    writer = csv.writer(table)
    header, cells_of = (_FILM, _film_cells) if description.source.kind == "film" else (_MOTION, _motion_cells)
    writer.writerow(["start", "end", "text", *header])
    for cue in description.cues:
        writer.writerow(map(_never_a_formula, [cue.start, cue.end, cue.text, *cells_of(cue)]))
    return table.getvalue()


def _motion_cells(cue: Cue) -> list[object]:
    return [cue.action, cue.confidence, *map(cue.facts.get, _FACTS)]


def _film_cells(cue: Cue) -> list[object]:
    people = " ".join(mention.person or "" for mention in cue.mentions)
    spoken = cue.spoken if isinstance(cue.spoken, tuple) else (None, None)
    return [cue.confidence, people, *spoken, "no gap" if cue.spoken is None else ""]


def _never_a_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
