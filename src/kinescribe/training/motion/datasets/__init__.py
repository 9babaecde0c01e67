"""Data sets of motion with sentences, as their publishers or the user lay them out."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from kinescribe.errors import InputError, reading, some_of
from kinescribe.motion.readers import Given
from kinescribe.progress import Progress, silent
from kinescribe.storage.text_files import open_text
from kinescribe.storage.training_data import descriptions_in
from kinescribe.training.motion.datasets.common.example import Example, counts_of
from kinescribe.training.motion.datasets.own import examples as own
from kinescribe.training.motion.datasets.own.table import HEADER, TABLE_SUFFIXES, tables_in
from kinescribe.training.motion.datasets.published import guo, kit, public
from kinescribe.training.motion.labels.splits import SPLITS, Split

__all__ = ["SPLITS", "Example", "Kind", "Split", "kind_of", "read_examples", "read_split"]

Kind = Literal["kit-ml", "kit-ml-augmented", "humanml3d", "own", "public"]

_UNKNOWN = (
    f"is not a data set that kinescribe knows; give motion files with a CSV that starts {HEADER}, "
    "descriptions that you corrected (*.json), "
    "KIT-ML (*_mmm.xml and *_annotations.json), HumanML3D or the augmented KIT-ML (texts/ and new_joints/), "
    "or the public sets (*/labels.csv)"
)


def kind_of(folder: Path) -> Kind:
    """The kind of data set, by its layout. A table of sentences, or one description, may stand for its folder."""
    return _find(folder)[0]


def read_examples(
    folder: Path,
    *,
    splits: Collection[Split] = SPLITS,
    seed: int = 0,
    given: Given | None = None,
    mapping: Mapping[str, str] | None = None,
    progress: Progress = silent,
) -> tuple[list[Example], list[str]]:
    """The examples of those splits, which may be none, and notes on how many there are and what was skipped.

    `seed` draws the split where the data has none. `given` and `mapping` apply to every file of the user's own.
    """
    kind, top = _find(folder)
    with reading(folder):
        if kind == "own":
            given = replace(given or Given(), has_mapping=bool(mapping))
            examples, notes = own.read(top, splits, seed, given, mapping or {}, progress)
        elif kind == "kit-ml":
            examples, notes = kit.read(top, splits, seed, progress)
        elif kind == "public":
            examples, notes = public.read(folder, splits, seed, progress)
        else:
            examples, notes = guo.read(top, splits, progress)
    return examples, [counts_of(examples), *notes]


def read_split(
    data: Path, split: Split | Literal["all"], progress: Progress, **options: Any
) -> tuple[list[Example], list[str]]:
    """As `read_examples`, for scoring: a split with no takes is an error."""
    examples, notes = read_examples(data, splits=SPLITS if split == "all" else [split], progress=progress, **options)
    if not examples:
        raise InputError(f"has no {split} takes; choose another --split, or score every take with --split all", data)
    return examples, notes


def _find(folder: Path) -> tuple[Kind, Path]:
    """The kind, and where the set is: here, or in the folder that its archive unpacked to."""
    with reading(folder):
        if folder.is_file():
            if folder.suffix.lower() in TABLE_SUFFIXES or descriptions_in(folder):
                return "own", folder
            raise InputError(_UNKNOWN)
        if kind := _published_kind(folder):
            return kind, folder
        if tables_in(folder):
            return "own", folder
        if any(map(_lists_archives, folder.glob("*/labels.csv"))):
            return "public", folder
        below = [(kind, inner) for inner in sorted(folder.glob("[!._]*/")) if (kind := _published_kind(inner))]
        if len(below) > 1:
            raise InputError(f"holds several data sets ({some_of([inner.name for _, inner in below])}); name one")
        if below:
            return below[0]
        if descriptions_in(folder):
            return "own", folder
        raise InputError(_UNKNOWN)


def _published_kind(folder: Path) -> Kind | None:
    if guo.is_set(folder):
        return "humanml3d" if guo.layout_of(folder) == "humanml3d" else "kit-ml-augmented"
    return "kit-ml" if kit.is_set(folder) else None


def _lists_archives(labels: Path) -> bool:
    with open_text(labels) as file:
        return "archive" in file.readline(1000).strip().split(",")
