"""Sentences against the model-labelled verdicts in `sentences.csv`, which come from reading each against its frames."""

import csv
from pathlib import Path

import kinescribe
from benchmarks.common import Result, share

_SUBTITLES = {
    "tears_of_steel_opening.mp4": "tears_of_steel_full_film.en.srt",
    "star_trek_angel_one.webm": "star_trek_angel_one.en.vtt",
    "his_girl_friday.mp4": "his_girl_friday.en.vtt",
}


def score(films: list[Path]) -> list[Result]:
    """A sentence with no verdict counts as false, so a change of wording needs a new reading."""
    with Path(__file__).with_name("sentences.csv").open(newline="", encoding="utf-8") as file:
        verdicts = {(row["film"], round(float(row["start"])), row["text"]): row for row in csv.DictReader(file)}
    rows = []
    for path in films:
        subtitles = path.with_name(_SUBTITLES[path.name]) if path.name in _SUBTITLES else None
        cues = kinescribe.describe(path, subtitles=subtitles).cues
        rows += [verdicts.get((path.name, round(cue.start), cue.text), {}) for cue in cues]
    true, telling = ([row.get(column) == "yes" for row in rows] for column in ("true", "action"))
    return [
        Result(
            "Sentences with nothing false", share(true), 0.85, f"{sum(true)} of {len(rows)}; {rows.count({})} unread"
        ),
        Result("Sentences with an action, posture or change", share(telling), 0.70, f"{sum(telling)} of {len(rows)}"),
    ]
