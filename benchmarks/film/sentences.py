"""Sentences against the model-labelled verdicts in `sentences.csv`, which come from reading each against its frames.

A verdict says whether a sentence has nothing false, and what it `says`: a title, a scene, an action (which may be a
posture or a change), which way a head is facing, or mere presence, as "is in view" does.

Each sentence is read against three frames with its heads marked, and one wrong word in a label makes it false. Small
changes, even another processor's rounding, reword some sentences, and each of those needs a new verdict.
"""

import csv
from functools import cache
from pathlib import Path

from benchmarks.film.tally import Tally
from kinescribe import Cue, Description


def score(drafts: dict[Path, Description]) -> list[Tally]:
    """A sentence with no verdict counts neither as true nor as false."""
    found = [_verdict(path.name, cue) for path, draft in drafts.items() for cue in draft.cues]
    judged = [(row["true"] == "yes", row["says"]) for row in found if row]
    return [
        Tally("Sentences that have been judged", [row is not None for row in found], 1.0),
        Tally("Judged sentences with nothing false", [true for true, _ in judged], 0.85),
        Tally(
            "Judged sentences with an action, posture or change",
            [says in ("action", "facing") for _, says in judged],
            0.70,
        ),
        Tally("True, and more than presence", [true and says != "presence" for true, says in judged]),
        Tally(
            "True, and more than presence or facing",
            [true and says not in ("presence", "facing") for true, says in judged],
        ),
    ]


def unjudged(drafts: dict[Path, Description]) -> list[tuple[str, Cue]]:
    return [(path.name, cue) for path, draft in drafts.items() for cue in draft.cues if not _verdict(path.name, cue)]


def _verdict(film: str, cue: Cue) -> dict[str, str] | None:
    return _verdicts().get((film, round(cue.start), cue.text))


@cache
def _verdicts() -> dict[tuple[str, int, str], dict[str, str]]:
    with Path(__file__).with_name("sentences.csv").open(newline="", encoding="utf-8") as file:
        return {(row["film"], round(float(row["start"])), row["text"]): row for row in csv.DictReader(file)}
