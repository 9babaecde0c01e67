"""The descriptions that a person corrected, as data to learn from."""

import os
from pathlib import Path
from stat import S_ISDIR
from typing import Literal, NamedTuple

from kinescribe.description import Description
from kinescribe.errors import reading
from kinescribe.storage.corrections import source_named_in
from kinescribe.storage.descriptions import load
from kinescribe.storage.folders import walk
from kinescribe.storage.source_file import find_source

NONE_CORRECTED = "holds no corrections; correct or confirm cues with `kinescribe view`, and save"


class Corrected(NamedTuple):
    path: Path
    description: Description
    source: Path


def descriptions_in(place: Path) -> list[Path]:
    """The description at `place`, or those in and below that folder. Other JSON files are skipped."""
    with reading(place):
        is_folder = S_ISDIR(place.stat().st_mode)
    files = [Path(os.fsdecode(path)) for path in walk(os.fsencode(place), [".json"])[0]] if is_folder else [place]
    return [path for path in files if path.suffix.lower() == ".json" and source_named_in(path)]


def corrected_in(place: Path, kind: Literal["motion", "film"]) -> tuple[list[Corrected], list[str]]:
    """The corrected descriptions of that kind, and notes that count the descriptions that were skipped."""
    found, untouched, foreign = [], 0, 0
    for path in descriptions_in(place):
        description = load(path)
        if not description.is_corrected:
            untouched += 1
        elif description.source.kind != kind:
            foreign += 1
        else:
            found.append(Corrected(path, description, find_source(description, path, may_be_given=False)))
    other = "film" if kind == "motion" else "motion"
    counts = {"that nobody corrected": untouched, f"that are for `train {other}`": foreign}
    return found, [f"skipped descriptions {why}: {count:,}" for why, count in counts.items() if count]
