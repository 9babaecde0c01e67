"""A table with a row for each repetition of an action, and for each step of a gait."""

from collections.abc import Iterator

from kinescribe.description import Cue, Description
from kinescribe.export.common.options import Options
from kinescribe.export.common.text import mentioned, names_of
from kinescribe.export.writers.table import as_csv

_HEADER = (
    "cue person action number start end duration side joint least_angle most_angle range cadence symmetry confidence"
)


def to_repetitions(description: Description, _: Options) -> str:
    names = names_of(description)
    return as_csv([_HEADER.split(), *(row for cue in description.cues for row in _rows(cue, names))])


def _rows(cue: Cue, names: dict[str, str]) -> Iterator[list[object]]:
    of_the_cue = [cue.facts.get("cadence"), cue.facts.get("symmetry"), cue.confidence]
    for number, one in enumerate(cue.repetitions or (), 1):
        times = [one.start, one.end, round(one.end - one.start, 3)]
        angles = [*one.angle, one.angle[1] - one.angle[0]] if one.angle else [None] * 3
        measured = [*times, one.side or None, one.joint or None, *angles]
        yield [cue.id, mentioned(cue, names), cue.action, number, *measured, *of_the_cue]
