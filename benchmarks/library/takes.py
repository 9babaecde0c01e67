"""A library of held-out performers' files, under names that say nothing, with what their publishers say of each."""

import csv
import hashlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.single_takes import UNSEEN_STUDIOS, is_tuning_take
from kinescribe.motion.kinematics.joints import FACE
from kinescribe.training.motion.examples.clips import Clip, joined
from kinescribe.training.motion.labels.sources import GIVEN, TRAINING_SETS, Recording, read_set, unpacked
from kinescribe.training.motion.labels.splits import split_of

_MOST_OF_A_LABEL = 30
"""Or Bandai Namco's thousands of walks and waves would be the whole library."""
_REPEATED = ("squat", "hop on both legs")


@dataclass(frozen=True)
class Truth:
    performer: str
    label: str
    segments: list[tuple[float, float, str]]


def build(data: Path, split: str, folder: Path) -> tuple[dict[str, Truth], dict[Path, float | None]]:
    """Each file's truth by its name, and each subfolder's frame rate where its files hold none."""
    truths, rates = {}, {}
    for number, source in enumerate((*TRAINING_SETS, *UNSEEN_STUDIOS)):
        chosen = {take.name: take for take in _held_out(data, source, split)}
        own = folder / str(number)
        own.mkdir(parents=True)
        rates[own] = GIVEN[source].fps if source in GIVEN else 30
        with (data / source / "labels.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = [row for row in csv.DictReader(file) if Path(row["file"]).stem in chosen]
        for archive in sorted({row["archive"] for row in rows}):
            for path in unpacked(data / source / archive, {row["file"] for row in rows}):
                take, name = chosen[path.stem], _hidden(path.name) + path.suffix
                (own / name).write_bytes(path.read_bytes())
                performer = f"{source} {take.subject or take.name.split('_')[2]}"
                truths[name] = Truth(performer, take.label.lower(), take.segments)
                for count in (2, 3) if source == "hdm05" and take.label in _REPEATED else ():
                    np.save(own / (name := f"{_hidden(f'{count}{path.name}')}.npy"), _repeated(take, count))
                    truths[name] = Truth(performer, f"{take.label} x{count}", [])
    return truths, rates


def _held_out(data: Path, source: str, split: str) -> list[Recording]:
    if source in TRAINING_SETS:
        return [take for take in read_set(data, source) if split_of(take) == split]
    takes = read_set(data, source, lambda name, subject: is_tuning_take(name, subject) == (split == "validation"))
    counts, chosen = Counter(), []
    for take in sorted(takes, key=lambda take: _hidden(take.name)):
        counts[take.label] += 1
        chosen += [take] * (counts[take.label] <= _MOST_OF_A_LABEL)
    return chosen


def _hidden(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:12]


def _repeated(take: Recording, count: int) -> np.ndarray:
    once = clip = Clip.of(take.body.positions, np.zeros((len(take.body.positions), 2), int))
    for _ in range(count - 1):
        clip = joined(clip, once, blend=3)
    return clip.positions()[:, :FACE]
