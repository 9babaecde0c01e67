"""Takes that don't show the moves being taught. Some teach what a move is not, and the rest count its false alarms."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError, reading, some_of
from kinescribe.motion.actions import STAND
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.body.skeletons import Skeletons
from kinescribe.motion.clip_choice import by_clip
from kinescribe.motion.describe import describe_body
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES
from kinescribe.motion.model.networks import Model
from kinescribe.motion.readers import READERS, Given, read_takes
from kinescribe.storage.folders import walk
from kinescribe.training.motion.examples.synthetic import synthetic_clips
from kinescribe.training.motion.labels.label_sets import ARMS, BODY, IDLE_ARMS

MOST_FILES = 2000
_HELD_BACK_EVERY = 4


@dataclass(frozen=True)
class CounterExample:
    name: str
    body: Body


def files_in(folder: Path, examples: Collection[Path]) -> list[Path]:
    """The motion files under a folder, other than the examples."""
    if not folder.is_dir():
        raise InputError("is not a folder; give one of takes that don't show your moves", folder)
    taught_from = {path.resolve() for path in examples}
    found = (Path(os.fsdecode(file)) for file in sorted(walk(os.fsencode(folder), list(READERS))[0]))
    files = [path for path in found if path.resolve() not in taught_from]
    if not 0 < len(files) <= MOST_FILES:
        raise InputError(f"holds {len(files)} other motion files; give from 1 to {MOST_FILES}", folder)
    return files


@np.errstate(all="ignore")  # damaged numbers become NaN, which is dealt with
def read_counter_examples(
    files: Sequence[Path], given: Given, mapping: Mapping[str, str]
) -> tuple[list[CounterExample], list[str]]:
    """Every performer of every clip, and a note on the files that couldn't be read."""
    found, unread = [], []
    for path in files:
        try:
            with reading(path):
                takes = read_takes(path, given)
                skeletons = Skeletons(takes, mapping)
                for clip, own in by_clip(takes).items():
                    name = f"{path.name} [{clip}]" if clip else path.name
                    found += [CounterExample(name, one.body) for one in skeletons.performers_in(own)[0]]
        except InputError as error:
            unread.append(error)
    if not found:
        raise unread[0]
    return found, [f"skipped {len(unread)} of the other takes, such as {unread[0]}"] if unread else []


def split(examples: Sequence[CounterExample]) -> tuple[list[CounterExample], list[CounterExample]]:
    """Those to learn from, and those held back to count false alarms on."""
    held_back = list(examples[_HELD_BACK_EVERY - 1 :: _HELD_BACK_EVERY])
    return [one for at, one in enumerate(examples, 1) if at % _HELD_BACK_EVERY], held_back


def generated() -> Iterator[CounterExample]:
    """The procedural performer's takes, in styles that teaching didn't draw, each named for its longest action."""
    for clip in synthetic_clips(1, seed=7):
        shown = np.where(clip.labels[:, ARMS] == IDLE_ARMS, clip.labels[:, BODY], clip.labels[:, ARMS])
        names = Counter(name for label in shown if len(label) == 1 for name in label).most_common(2)
        if names:
            name = next((name for name, _ in names if name != STAND), STAND)
            yield CounterExample(name, Body(clip.positions(), ADULT_LEG_METRES, [], []))


def false_alarms(model: Model, names: Collection[str], examples: Sequence[CounterExample]) -> dict[str, list[str]]:
    """For each taught action, the takes that it is found in, other than those of that very name."""
    alarms: dict[str, list[str]] = {name: [] for name in names}
    for example in examples:
        for name in {cue.action or "" for cue in describe_body(example.body, model)} & alarms.keys() - {example.name}:
            alarms[name].append(example.name)
    return alarms


def report(alarms: Sequence[str], total: int, kind: str) -> str:
    return f"false alarms in {len(alarms)} of {total} {kind}" + f" ({some_of(sorted(set(alarms)))})" * bool(alarms)
