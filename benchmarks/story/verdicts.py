"""Sentences and places against the model-labelled verdicts beside this file.

Each sentence of the sample was read against three frames with its heads marked, and one wrong word, even in a label,
makes it false. It is worth speaking if a listener learns what is done, by whom or where. Small changes, even another
processor's rounding, reword some sentences, and each of those needs a new verdict.

`places.csv` lists the scenes whose place a viewer can tell, with the words that would be right. It was written from
the frames, before any draft of them was read.
"""

import csv
import hashlib
import re
from pathlib import Path

from scipy.stats import mannwhitneyu

from benchmarks.common import Result
from benchmarks.film.tally import Tally
from kinescribe import Cue, Description

SAMPLE = 100


def rows_of(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def sample_of(drafts: dict[Path, Description]) -> list[tuple[Path, Cue]]:
    """Chosen by a digest of each sentence's film and time, so that nobody picks them."""
    cues = [(path, cue) for path, draft in drafts.items() for cue in draft.cues]
    return sorted(cues, key=lambda one: hashlib.sha256(f"{one[0].name} {one[1].id}".encode()).digest())[:SAMPLE]


def sentences(drafts: dict[Path, Description]) -> list[Result]:
    verdicts = {(row["file"], row["start"], row["text"]): row for row in rows_of("sentences.csv")}
    sample = [(path, cue, verdicts.get((path.name, f"{cue.start:.1f}", cue.text))) for path, cue in sample_of(drafts)]
    for path, cue, _ in (one for one in sample if not one[2]):
        print(f"Unjudged: {path.name}, {cue.start:.1f} s: {cue.text}")
    judged = [(cue.confidence, row["true"] == "yes", row["worth"] == "yes") for _, cue, row in sample if row]
    tallies = [
        Tally("Sentences that have been judged", [bool(row) for *_, row in sample], 1),
        Tally("Nothing false", [true for _, true, _ in judged], 0.85),
        Tally("True and worth speaking", [true and worth for _, true, worth in judged], 0.7),
        Tally("True, with confidence 0.8 or more", [true for sure, true, _ in judged if sure >= 0.8]),
        Tally("True, with less", [true for sure, true, _ in judged if sure < 0.8]),
    ]
    right, wrong = ([sure for sure, true, _ in judged if true == wanted] for wanted in (True, False))
    area = mannwhitneyu(right, wrong).statistic / len(right) / len(wrong) if right and wrong else float("nan")
    return [*(tally.result() for tally in tallies), Result("A true sentence outranks a false one", area, None)]


def places(drafts: dict[Path, Description]) -> Result:
    by_name = {path.name: draft for path, draft in drafts.items()}
    told = [
        any(
            not cue.mentions
            and re.search(row["words"], cue.text)
            and float(row["start"]) - 1 < cue.start < float(row["end"])
            for cue in by_name[row["file"]].cues
        )
        for row in rows_of("places.csv")
    ]
    return Tally("New scenes that get their place", told, 0.7).result()
