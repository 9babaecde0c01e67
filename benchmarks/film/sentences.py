"""Sentences against the model-labelled verdicts in `sentences.csv`, which come from reading each against its frames."""

import csv
from pathlib import Path

import kinescribe
from benchmarks.common import Result, share
from benchmarks.film.labels import subtitles_of


def score(films: list[Path]) -> list[Result]:
    """A sentence with no verdict counts as false, so a change of wording needs a new reading."""
    with Path(__file__).with_name("sentences.csv").open(newline="", encoding="utf-8") as file:
        verdicts = {(row["film"], round(float(row["start"])), row["text"]): row for row in csv.DictReader(file)}
    rows = []
    for path in films:
        cues = kinescribe.describe(path, subtitles=subtitles_of(path)).cues
        rows += [verdicts.get((path.name, round(cue.start), cue.text), {}) for cue in cues]
    true, telling = ([row.get(column) == "yes" for row in rows] for column in ("true", "action"))
    return [
        Result(
            "Sentences with nothing false", share(true), 0.85, f"{sum(true)} of {len(rows)}; {rows.count({})} unread"
        ),
        Result("Sentences with an action, posture or change", share(telling), 0.70, f"{sum(telling)} of {len(rows)}"),
    ]
