"""The movement sentences that pose adds to the eight films, against model-labelled verdicts."""

from pathlib import Path

from benchmarks.common import Result
from benchmarks.film.tally import Tally
from benchmarks.video.clips import verdict_on
from benchmarks.video.movements import movements_in


def score(films: list[Path]) -> list[Result]:
    verdicts = []
    for film in films:
        for cue in movements_in(film).cues:
            verdicts.append(verdict := verdict_on(film, f"{cue.action} at {cue.start:.0f} s"))
            print(f"{film.name}, {cue.start}-{cue.end} s: {cue.text} {cue.confidence} {verdict}")
    return [
        Tally("Sentences that have been judged", [one is not None for one in verdicts], 1).result(),
        Tally("Sentences that are true", list(map(bool, verdicts)), 0.95).result(),
    ]
