"""Pair predictions with takes. None is dropped unless the caller asks, and then a note counts them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from kinescribe.errors import InputError, some_of
from kinescribe.scoring.evaluation import References
from kinescribe.scoring.sentence_files import Prediction


def in_order(predictions: Sequence[Prediction], references: Sequence[References]) -> list[Prediction]:
    """Name predictions by their order: line for line if the files are equally long, or else without blanks."""
    names = list(dict.fromkeys(one.name for one in references))
    written = list(dict.fromkeys(one.name for one in references if one.sentences))
    spoken = [prediction for prediction in predictions if prediction.sentences]
    if len(predictions) != len(names) and len(spoken) == len(written):
        predictions, names = spoken, written
    elif len(predictions) < len(names) or any(one.sentences for one in predictions[len(names) :]):
        raise InputError(
            f"has {len(spoken)} sentences for {len(written)} takes; give one for each, in order, or ids in both files"
        )
    pairs, wanted = zip(predictions, names, strict=False), set(written)
    return [replace(prediction, name=name) for prediction, name in pairs if prediction.sentences or name in wanted]


def paired(
    predictions: Sequence[Prediction], references: Sequence[References], only_shared: bool
) -> tuple[dict[str, list[str]], list[str]]:
    """The sentences for each take, under the references' name for it, and notes."""
    names = list(dict.fromkeys(one.name for one in references if one.sentences))
    aliases = _aliases({prediction.name for prediction in predictions}, set(names))
    first: dict[str, Prediction] = {}
    for prediction in predictions:
        earlier = first.setdefault(aliases.get(prediction.name, prediction.name), prediction)
        if earlier.sentences != prediction.sentences:
            raise InputError(
                f"{earlier.place} and {prediction.place} both have the id {prediction.name!r}; keep one, "
                "and give any runners-up as a list or in further columns"
            )
    said = {name: first[name].sentences for name in names if name in first}
    unpaired = {
        "takes with no prediction": [name for name in names if name not in first],
        "predictions with no reference": [name for name in first if name not in said],
    }
    faults = [f"{what}: {len(ids):,} ({some_of(ids)})" for what, ids in unpaired.items() if ids]
    if faults and not (only_shared and said):
        fix = "correct the ids, or score the rest with --only-shared" if said else "give both the same ids"
        raise InputError(f"doesn't match the references, with {', and '.join(faults)}; {fix}")
    counted = {
        "repeated rows, counted once": [
            name for name, count in Counter(one.name for one in predictions).items() if count > 1
        ],
        "empty predictions, scored as such": [name for name, sentences in said.items() if not any(sentences[:1])],
    }
    notes = [f"{what}: {len(ids):,} ({some_of(ids)})" for what, ids in counted.items() if ids]
    return said, [*(f"left out {fault}" for fault in faults), *notes]


def _aliases(given: Collection[str], wanted: Collection[str]) -> dict[str, str]:
    """Ids that differ only as typing or a spreadsheet makes them, where each side has just one like it."""
    counts = Counter(map(_loose, given)), Counter(map(_loose, wanted))
    by_loose = {_loose(name): name for name in wanted}
    return {name: by_loose[_loose(name)] for name in given if all(count[_loose(name)] == 1 for count in counts)}


def _loose(name: str) -> str:
    """An id as typing or a spreadsheet can't change it: "000019", "19.0" and "19.npy" are all 19."""
    folded = unicodedata.normalize("NFC", name).casefold().replace("\\", "/")
    return re.sub(r"^0+(?=\d)|\.(0|[a-z][a-z\d]{1,3})$", "", folded)
