"""Predictions and references, read from a file's records."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kinescribe.errors import InputError
from kinescribe.scoring.evaluation import References
from kinescribe.scoring.records import ID, PREDICTION, REFERENCE, SENTENCE, SYSTEMS, Record
from kinescribe.storage.files import path_as_text

MAX_WORDS = 1000
MAX_RANKS = 100
_TRUTHS = {"true": True, "yes": True, "1": True, "": True, "none": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Prediction:
    name: str
    sentences: list[str]
    """The best first. None at all where the system said nothing."""
    place: str


def has_ids(records: Sequence[Record]) -> bool:
    return _field(records, ID) is not None


def holds_both(records: Sequence[Record]) -> bool:
    """Whether the predictions come with references."""
    return _field(records, (*REFERENCE, *SENTENCE)) not in (None, _field(records, (SYSTEMS, *PREDICTION, *SENTENCE)))


def predictions_in(records: Sequence[Record], path: Path) -> dict[str, list[Prediction]]:
    """Each system's predictions. The file's name stands for a system that has no name."""
    field = _field(records, (SYSTEMS, *PREDICTION, *SENTENCE))
    if field is None:
        raise InputError('has no predictions; put them in a column or key called "sentence" or "prediction"')
    systems: dict[str, list[Prediction]] = {}
    for name, record in zip(_names(records), records, strict=True):
        if field not in record.fields:
            raise InputError(f"{record.place} has no prediction, as the others do; add one, which may be empty")
        values = record.fields[field]
        by_system = values[0] if values and isinstance(values[0], dict) else {path_as_text(path.name): values}
        for system, said in by_system.items():
            sentences = _sentences(said if isinstance(said, list) else [said], record)
            if len(sentences) > MAX_RANKS:
                raise InputError(f"{record.place} has over the limit of {MAX_RANKS} predictions; keep the best")
            while sentences and not sentences[-1]:
                sentences.pop()
            systems.setdefault(system, []).append(Prediction(name, sentences, record.place))
    return systems


def references_in(records: Sequence[Record]) -> list[References]:
    """The references of each record, which may have no sentences."""
    field = _field(records, (*REFERENCE, *SENTENCE))
    if field is None:
        raise InputError('has no references; put them in a column or key called "sentence" or "reference"')
    if any({"start", "end"} <= record.fields.keys() and any(record.fields["start"]) for record in records):
        raise InputError("has sentences for stretches of takes; give the folder that holds it and the motion files")
    return [
        References(name, list(filter(None, _sentences(record.fields.get(field, []), record))), _by_people(record))
        for name, record in zip(_names(records), records, strict=True)
    ]


def _field(records: Sequence[Record], names: Sequence[str]) -> str | None:
    present = {name for record in records for name in record.fields}
    return next((name for name in names if name in present), None)


def _names(records: Sequence[Record]) -> list[str]:
    """The records' ids, or else their numbers."""
    field = _field(records, ID)
    if field is None:
        return [str(number) for number in range(1, len(records) + 1)]
    names = []
    for record in records:
        name = next(iter(record.fields.get(field, [])), None)
        if not isinstance(name, str | int | float) or not str(name).strip():
            raise InputError(f"{record.place} has no id; fill it in, or delete the row")
        names.append(str(name).strip())
    return names


def _sentences(values: Sequence[object], record: Record) -> list[str]:
    if not all(value is None or isinstance(value, str) for value in values):
        raise InputError(
            f"{record.place} has something other than text as a sentence; write a string or a list of them"
        )
    split = [str(value or "").split() for value in values]
    if any(len(words) > MAX_WORDS or sum(map(len, words)) > 20 * MAX_WORDS for words in split):
        raise InputError(f"{record.place} has a sentence of over the limit of {MAX_WORDS} words; shorten it")
    return [unicodedata.normalize("NFC", " ".join(words)) for words in split]


def _by_people(record: Record) -> bool:
    written = str(next(iter(record.fields.get("bypeople", [])), "")).strip().lower()
    if written not in _TRUTHS:
        raise InputError(f"{record.place} has {written[:30]!r} as by_people; write true or false")
    return _TRUTHS[written]
