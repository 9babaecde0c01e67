"""The first level of tracking on the TUD sequences, given their detections, beside SORT.

The detections are the whole-body boxes that SORT's authors published for MOT15. SORT is the `trackers` package's, with
its defaults. It works frame by frame, whereas ours sees the whole sequence and fills gaps in a track.
"""

from pathlib import Path

import motmetrics
import numpy as np
import supervision
from trackers import SORTTracker

from benchmarks.common import Result
from kinescribe.film.media.boxes import iou
from kinescribe.film.tracking.tracks import tracks_among

_FPS = 25


def score(folder: Path) -> list[Result]:
    results = []
    for sequence in ("TUD-Campus", "TUD-Stadtmitte"):
        truth, detections = (_read(folder / sequence / name) for name in ("gt.txt", "det.txt"))
        peer = _idf1(truth, _sort(detections))
        results.append(Result(f"IDF1, {sequence}", _idf1(truth, _ours(detections)), peer, f"SORT {peer:.3f}"))
    return results


def _read(path: Path) -> np.ndarray:
    """Rows of (frame, id, left, top, right, bottom, score)."""
    rows = np.loadtxt(path, delimiter=",")[:, :7]
    rows[:, 4:6] += rows[:, 2:4]
    return rows


def _ours(detections: np.ndarray) -> np.ndarray:
    """A track holds the time between its detections too, as it does in a description."""
    rows = []
    for number, track in enumerate(tracks_among(np.column_stack([detections[:, 0] / _FPS, detections[:, 2:]]), 0, 1)):
        frames = np.arange(round(track.start * _FPS), round(track.end * _FPS) + 1)
        edges = [np.interp(frames / _FPS, track.times, edge) for edge in track.boxes.T]
        rows.append(np.column_stack([frames, np.full(len(frames), number), *edges]))
    return np.vstack(rows)


def _sort(detections: np.ndarray) -> np.ndarray:
    tracker, rows = SORTTracker(frame_rate=_FPS), []
    for frame in range(1, int(detections[:, 0].max()) + 1):
        now = detections[detections[:, 0] == frame]
        tracked = tracker.update(supervision.Detections(now[:, 2:6], confidence=now[:, 6]))
        rows += [
            [frame, number, *box] for number, box in zip(tracked.tracker_id, tracked.xyxy, strict=True) if number >= 0
        ]
    return np.array(rows)


def _idf1(truth: np.ndarray, tracked: np.ndarray) -> float:
    events = motmetrics.MOTAccumulator(auto_id=True)
    for frame in np.unique(truth[:, 0]):
        true, ours = truth[truth[:, 0] == frame], tracked[tracked[:, 0] == frame]
        overlap = iou(true[:, None, 2:6], ours[:, 2:6])
        events.update(true[:, 1].astype(int), ours[:, 1].astype(int), np.where(overlap >= 0.5, 1 - overlap, np.nan))
    return float(motmetrics.metrics.create().compute(events, metrics=["idf1"])["idf1"].iloc[0])
