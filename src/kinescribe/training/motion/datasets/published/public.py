"""Takes with sentences, made from the public sets: one to three labelled actions joined, and the few human sentences.

Each split's takes hold only that split's performers.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from kinescribe.errors import InputError
from kinescribe.motion.actions import ACTIONS
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, FACE, FPS, Array
from kinescribe.motion.model.grammar import SUBJECT, sentences
from kinescribe.motion.recognise.facts import measure
from kinescribe.motion.recognise.segments import Segment
from kinescribe.motion.text.timed import Timed
from kinescribe.progress import Progress, silent
from kinescribe.training.motion.datasets.common.example import Example
from kinescribe.training.motion.examples import augment
from kinescribe.training.motion.examples.clips import Clip, joined
from kinescribe.training.motion.examples.corpus import Corpus, Span
from kinescribe.training.motion.labels.sources import TRAINING_SETS, Recording, read_set
from kinescribe.training.motion.labels.splits import NEVER_TRAINED, SPLITS, Split, split_of, split_of_performer

JOINED_ACTIONS = (
    *("walk", "run", "jump", "kick", "squat", "sit down", "stand up", "pick up"),
    *("wave", "clap", "punch", "throw"),
)
"""Everyday actions that the training, validation and test performers all do."""
TAKES: dict[Split, int] = {"train": 4886, "validation": 300, "test": 830}
"""How many takes each split gets: as many as in the augmented KIT-ML."""
_REFERENCES = 2
_LONGEST_ACTION = 3 * FPS
_SUBJECTS = ("a person",) * 6 + ("a human", "someone")
_LINKS = ("then", "then", "and then", "and")
_SAID = ("<limb>", "<direction>")

Spans = dict[str, list[list[Span]]]
"""Each action's examples, with a list for each set that has some."""
Join = Callable[[Spans, Generator], tuple[Clip, list[Segment]]]
"""Draws some actions and joins them into one clip, with the frames of each."""


def read(folder: Path, splits: Collection[Split], seed: int, progress: Progress) -> tuple[list[Example], list[str]]:
    examples = examples_of(recordings_in(folder, splits, progress), splits, seed)
    return examples, ["most sentences are generated from labels, for joined takes"]


def recordings_in(folder: Path, splits: Collection[Split], progress: Progress = silent) -> list[Recording]:
    recordings: list[Recording] = []
    for done, source in enumerate(TRAINING_SETS):
        progress("reading", done, len(TRAINING_SETS))

        def wanted(name: str, subject: str, source: str = source) -> bool:
            return name not in NEVER_TRAINED and split_of_performer(source, subject) in splits

        recordings += read_set(folder, source, wanted)
    return recordings


def draw_actions(spans: Spans, random: Generator) -> Iterator[tuple[str, Clip, int, int]]:
    """One to three different actions, each with an example and the action's frames in it."""
    known = [name for name in JOINED_ACTIONS if name in spans]
    for action in random.choice(known, random.choice([1, 2, 3], p=[0.35, 0.45, 0.2]), replace=False).tolist():
        yield action, *_piece(spans[action], random)


def _back_to_back(spans: Spans, random: Generator) -> tuple[Clip, list[Segment]]:
    clip, segments = None, []
    for action, piece, start, stop in draw_actions(spans, random):
        clip = piece if clip is None else joined(clip, piece, int(random.integers(6, 16)))
        segments.append(Segment(len(clip) - len(piece) + start, len(clip) - len(piece) + stop, action))
    assert clip is not None
    return clip, segments


def examples_of(
    recordings: Sequence[Recording], splits: Collection[Split], seed: int, join: Join = _back_to_back
) -> list[Example]:
    examples: list[Example] = []
    for split in splits:
        own = [recording for recording in recordings if split_of(recording) == split]
        spans = {name: [*found.values()] for (_, name), found in Corpus(own, synthetic_rounds=0).spans.items()}
        if len(spans.keys() & JOINED_ACTIONS) < 3:
            raise InputError(f"has too few labelled actions by the {split} performers; give the whole of each set")
        random = np.random.default_rng((seed, SPLITS.index(split)))
        examples += [_joined_take(f"{split}-{at}", split, *join(spans, random), random) for at in range(TAKES[split])]
        examples += [example for recording in own for example in _described_by_people(recording, split)]
    return examples


def _described_by_people(recording: Recording, split: Split) -> Iterator[Example]:
    stretches: dict[tuple[int, int], list[str]] = {}
    for start, end, sentence in recording.sentences:
        stop = round(min(end * FPS, len(recording.body.positions)))
        stretches.setdefault((round(start * FPS), stop), []).append(sentence)
    for (first, stop), said in stretches.items():
        if stop - first > 1:
            body = replace(recording.body, positions=recording.body.positions[first:stop], gaps=[])
            yield Example(f"{recording.name} frames {first}-{stop}", body, said, split)


def _joined_take(name: str, split: Split, clip: Clip, segments: list[Segment], random: Generator) -> Example:
    positions = (augment.on_another_rig(clip, random) if split == "train" else clip).positions().astype(np.float32)
    predicates = [_predicate(positions, segment) for segment in segments]
    said = [_sentence(predicates, random) for _ in range(_REFERENCES)]
    times = [Timed(segment.action, segment.start / FPS, segment.stop / FPS) for segment in segments]
    body = Body(positions[:, :FACE], ADULT_LEG_METRES, [], [])
    return Example(name, body, said, split, False, times)


def _piece(sources: list[list[Span]], random: Generator) -> tuple[Clip, int, int]:
    """An example with a little of what surrounds it, and the action's frames in that."""
    spans = sources[random.integers(len(sources))]
    clip, start, stop = spans[random.integers(len(spans))]
    before, after = random.integers(FPS * 2 // 3, size=2)
    if stop - start > 1.5 * _LONGEST_ACTION:  # then what surrounds the part is more of the same
        start = int(random.integers(start, stop - _LONGEST_ACTION))
        stop, before, after = start + _LONGEST_ACTION, 0, 0
    first, tempo = max(start - before, 0), float(np.exp(random.normal(0, 0.1)))
    piece = clip.cut(first, min(stop + after, len(clip)), tempo)
    edges = round((start - first) / tempo), min(round((stop - first) / tempo), len(piece))
    return piece.mirrored() if random.random() < 0.5 else piece, *edges


def _predicate(positions: Array, segment: Segment) -> str:
    action = ACTIONS[segment.action]
    measured = measure(positions, segment, action, ADULT_LEG_METRES, "whole").phrases
    tokens = sentences(action, measured.keys() & _SAID)[0][len(SUBJECT) : -1]
    return " ".join(measured.get(token, token) for token in tokens).replace(" or puts down", "")


def _sentence(predicates: list[str], random: Generator) -> str:
    links = [random.choice(_SUBJECTS), *random.choice(_LINKS, len(predicates) - 1)]
    return " ".join(f"{link} {predicate}" for link, predicate in zip(links, predicates, strict=True)) + "."
