"""Another system's scores, from a file of its sentences."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from kinescribe.errors import InputError, reading
from kinescribe.progress import Progress, silent
from kinescribe.scoring.evaluation import Evaluation, References, score_sentences
from kinescribe.scoring.meaning import Meaning
from kinescribe.scoring.pairing import in_order, paired
from kinescribe.scoring.records import read_records
from kinescribe.scoring.sentence_files import has_ids, holds_both, predictions_in, references_in
from kinescribe.storage.files import path_as_text
from kinescribe.training.motion.datasets import Split, read_split


def evaluate_text(
    file: str | PathLike[str],
    *references: str | PathLike[str],
    system: str | None = None,
    split: Split | Literal["all"] = "test",
    only_shared: bool = False,
    meaning: Meaning | None = None,
    progress: Progress = silent,
    **reading_options: Any,
) -> list[Evaluation]:
    """Score each system in `file`. References are files or a data set's folder, or else in `file` too.

    Ids that only one side has are an error, unless `only_shared`. `split` and further options are a data set's.
    """
    path, sources = Path(file), [Path(one) for one in references or [file]]
    with reading(path):
        records = read_records(path)
        systems = predictions_in(records, path)
        if system is not None and system not in systems:
            raise InputError(f"has no system {system!r}; choose one of {', '.join(list(systems)[:20])}")
        if any(source.exists() and source.samefile(path) for source in sources) and not holds_both(records):
            raise InputError("holds no references beside its predictions; give them with --references")
    wanted, named, notes = _read_references(sources, split, progress, reading_options)
    pairs = {}
    with reading(path):
        if not has_ids(records) and any(map(Path.is_dir, sources)):
            raise InputError(f"has no ids, and a data set has no order; add ids such as {wanted[0].name!r}")
        for name in systems if system is None else [system]:
            predictions = systems[name]
            if not (named and has_ids(records)):
                predictions = in_order(predictions, wanted)
            pairs[name] = paired(predictions, wanted, only_shared)
    if named != has_ids(records):
        notes.append("paired by order, since only one file has ids")
    evaluations = []
    for name, (said, own_notes) in pairs.items():
        scored = [one for one in wanted if one.name in said]
        evaluation = Evaluation(
            system=name,
            data=", ".join(map(path_as_text, sources)),
            split=split if any(map(Path.is_dir, sources)) else None,
            text=score_sentences([said[one.name] for one in scored], scored, meaning or Meaning(), progress),
            notes=notes + own_notes,
            predictions=said,
        )
        evaluations.append(evaluation)
    return evaluations


def _read_references(
    sources: Sequence[Path], split: Split | Literal["all"], progress: Progress, options: dict[str, Any]
) -> tuple[list[References], bool, list[str]]:
    """All the sources' sentences for each take, whether takes have ids, and notes."""
    merged: dict[tuple[str, bool], list[str]] = {}
    notes, shapes = list[str](), set[int | None]()
    for source in sources:
        with reading(source):
            if source.is_dir():
                examples, found = read_split(source, split, progress, **options)
                own = [References(example.name, example.sentences, example.by_people) for example in examples]
                notes += found
                shapes.add(None)
            else:
                records = read_records(source)
                own = references_in(records)
                shapes.add(None if has_ids(records) else len(own))
            if not any(one.sentences for one in own):
                raise InputError("has no references; give each take a sentence")
            if len(shapes) > 1:
                raise InputError("doesn't line up with the references before it; give all ids, or as many lines")
        for one in own:
            merged.setdefault((one.name, one.by_people), []).extend(one.sentences)
    return [References(name, sentences, by) for (name, by), sentences in merged.items()], None in shapes, notes
