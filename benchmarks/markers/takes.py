"""Labelled marker takes: cuts of the real files, and generated marker sets on real motion."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.markers.suits import SUITS, Tracks, cluttered, suited
from kinescribe.motion.kinematics.joints import FACE, FPS
from kinescribe.motion.readers import read_takes
from kinescribe.training.motion.labels.sources import read_set
from kinescribe.training.motion.labels.splits import split_of_performer

# By lab. All are in millimetres.
_REAL = {"validation": ("cmu_05_13.c3d", "cmu_85_02.c3d"), "test": ("hdm05_mm_01-02_03.c3d", "opensim_walk.trc")}
_CUT_SECONDS = (1.5, 3, 6)
_GENERATED_SECONDS = 5


@dataclass(frozen=True)
class MarkerTake:
    group: str
    tracks: Tracks
    fps: float


def real_cuts(data: Path, split: str) -> Iterator[MarkerTake]:
    """Each file whole, and cut end to end into pieces of each length."""
    for name in _REAL[split]:
        (take,) = read_takes(data / "formats" / name)
        markers, frames = [at for at in range(len(take.names)) if at not in take.roles.values()], len(take.times)
        points = take.locate(markers, np.arange(frames))
        for size in [frames, *(round(seconds * take.fps) for seconds in _CUT_SECONDS)]:
            for first in range(0, frames - size + 1, size):
                tracks = {take.names[at]: points[first : first + size, at] for at in markers}
                yield MarkerTake(name, tracks, take.fps)


def generated(data: Path, split: str) -> Iterator[MarkerTake]:
    """The middle of each take of the split's performers, in each marker set in turn. Every other one is cluttered."""
    recordings = (
        recording
        for source in ("cmu", "hdm05")
        for recording in read_set(data, source, lambda _, who, source=source: split_of_performer(source, who) == split)
    )
    for number, recording in enumerate(recordings):
        positions, random = recording.body.positions[:, :FACE], np.random.default_rng([split == "test", number])
        first, suit = max(len(positions) - _GENERATED_SECONDS * FPS, 0) // 2, [*SUITS][number % len(SUITS)]
        tracks = suited(positions[first:][: _GENERATED_SECONDS * FPS], suit, random)
        yield MarkerTake(suit, cluttered(tracks, random) if number % 2 else tracks, FPS)
