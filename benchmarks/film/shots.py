"""Shot boundaries against labelled transitions, beside PySceneDetect.

The clips are three broadcasts with their publisher's labels. A boundary may be two frames off. PySceneDetect runs with
its defaults.
"""

import csv
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import scenedetect

from benchmarks.common import Result
from kinescribe.film.media.frames import Film, Frame
from kinescribe.film.tracking.shots import Thumbnail, find_boundaries

EVERY_KIND = {"cut", "gradual"}
_SLACK = 2
"""Frames by which a boundary may miss its transition."""


def first_frames(frames: Iterable[Frame]) -> list[int]:
    """Where in a short film each new shot starts. `scan` takes a long one a piece at a time."""
    thumbnails = list(map(Thumbnail.of, frames))
    return np.searchsorted([thumbnail.time for thumbnail in thumbnails], find_boundaries(thumbnails)).tolist()


def score(folder: Path) -> list[Result]:
    rows = labelled_transitions(folder)
    videos = sorted({row["video"] for row in rows})
    ours = {video: first_frames(Film(folder / video).frames()) for video in videos}
    peers = {
        detector.__name__: f1(rows, {video: _theirs(folder / video, detector()) for video in videos}, EVERY_KIND)[0]
        for detector in (scenedetect.ContentDetector, scenedetect.AdaptiveDetector)
    }
    (cuts, cut_counts), (every, counts) = f1(rows, ours, {"cut"}), f1(rows, ours, EVERY_KIND)
    beside = ", ".join(f"{name} {value:.3f}" for name, value in peers.items())
    return [
        Result("Shot F1, cuts", cuts, 0.98, cut_counts),
        Result("Shot F1, all transitions", every, max(peers.values()), f"{counts}; PySceneDetect: {beside}"),
    ]


def labelled_transitions(folder: Path) -> list[dict]:
    with (folder / "transitions.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def _theirs(path: Path, detector) -> list[int]:
    return [start.frame_num for start, _ in scenedetect.detect(str(path), detector, backend="pyav")[1:]]


def f1(rows: list[dict], found: dict[str, list[int]], kinds: set[str]) -> tuple[float, str]:
    """A transition takes one boundary. Boundaries within a transition of a kind that isn't scored count for nothing."""
    left, hits = {video: list(frames) for video, frames in found.items()}, 0
    for row in sorted(rows, key=lambda row: (row["kind"] not in kinds, row["kind"])):
        first, last = int(row["first_frame"]), int(row["last_frame"])
        inside = sorted(
            (frame for frame in left[row["video"]] if first - _SLACK <= frame <= last + _SLACK),
            key=lambda frame: abs(frame - (first + last) / 2),
        )
        if row["kind"] in kinds:
            inside = inside[:1]
            hits += len(inside)
        left[row["video"]] = [frame for frame in left[row["video"]] if frame not in inside]
    true, false = sum(row["kind"] in kinds for row in rows), sum(map(len, left.values()))
    return 2 * hits / (hits + true + false), f"{hits} of {true} found, {false} false"
