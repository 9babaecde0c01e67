"""CSV, one row a cue."""

import csv
import io

from kinescribe.description import Description

_FACTS = ("part", "side", "count", "direction", "turn", "speed")


def to_csv(description: Description) -> str:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["start", "end", "text", "action", "confidence", *_FACTS])
    for cue in description.cues:
        cells = [cue.start, cue.end, cue.text, cue.action, cue.confidence, *map(cue.facts.get, _FACTS)]
        writer.writerow(map(_never_a_formula, cells))
    return table.getvalue()


def _never_a_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
