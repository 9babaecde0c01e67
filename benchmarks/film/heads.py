"""Heads found, heads covered by a track, and pairs of heads judged to be one person.

The labels are on frames 2 or 3 s apart, and were drawn without seeing any detector's output. A track's box is
interpolated to the labelled time. A pair is any two labelled heads of known people in different shots of one clip.
They are judged the same if their tracks have one person, so a head with no track matches nobody.
"""

from bisect import bisect
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.film.labels import LabelledFrame, labelled_frames
from benchmarks.film.tally import Tally
from kinescribe import Description
from kinescribe.film.media.boxes import areas, iou, shared_area
from kinescribe.film.media.frames import Film
from kinescribe.film.tracking.head_detector import DETECTOR_PIXELS, HeadDetector

_SCORE = 0.5
"""The paper's threshold on detections."""


def detection(films: list[Path]) -> list[Tally]:
    detector, found, right = HeadDetector(), [], []
    for path in films:
        frames = labelled_frames(path.name)
        for frame, (_, shown) in zip(frames, Film(path).frames_at(frame.time for frame in frames), strict=True):
            boxes = detector(shown.picture(DETECTOR_PIXELS))
            matches, verdicts = _matched(frame, boxes[boxes[:, 4] >= _SCORE])
            found += [head in matches for head in range(len(frame.heads))]
            right += verdicts
    return [Tally("Head recall", found, 0.90), Tally("Head precision", right, 0.90)]


def tracking(tracked: dict[Path, Description]) -> list[Tally]:
    covered, right, pairs = [], [], []
    for path, description in tracked.items():
        heads, cuts = [], [start for start, _ in description.shots]
        for frame in labelled_frames(path.name):
            people, boxes = _tracks_at(description, frame.time)
            matches, verdicts = _matched(frame, boxes)
            covered += [head in matches for head in range(len(frame.heads))]
            right += verdicts
            shot = bisect(cuts, frame.time + 0.002)
            heads += [
                (shot, true, people[matches[head]] if head in matches else None)
                for head, true in enumerate(frame.people)
                if true
            ]
        pairs += [
            (one[1] == other[1], one[2] is not None and one[2] == other[2])
            for one, other in combinations(heads, 2)
            if one[0] != other[0]
        ]
    return [
        Tally("Labelled heads covered by a track", covered, 0.88),
        Tally("Track boxes that are labelled heads", right),
        Tally("Same person across shots, precision", [true for true, judged in pairs if judged], 0.97),
        Tally("Same person across shots, recall", [judged for true, judged in pairs if true], 0.85),
    ]


def _tracks_at(description: Description, time: float) -> tuple[list[str], np.ndarray]:
    people, boxes = [], []
    for track in description.tracks:
        times, *columns = np.array(track.boxes).T
        if times[0] - 0.002 <= time <= times[-1] + 0.002:
            x, y, width, height = (np.interp(time, times, column) for column in columns)
            people.append(track.person)
            boxes.append([x, y, x + width, y + height])
    return people, np.array(boxes).reshape(-1, 4)


def _matched(frame: LabelledFrame, boxes: np.ndarray) -> tuple[dict[int, int], list[bool]]:
    """Each found head's box, at IoU 0.5, and whether each box outside the ignored regions is right."""
    overlap = iou(np.array(frame.heads).reshape(-1, 1, 4), boxes)
    pairs = zip(*linear_sum_assignment(overlap >= 0.5, maximize=True), strict=True)
    matches = {head: box for head, box in pairs if overlap[head, box] >= 0.5}
    ignored = (shared_area(np.array(frame.ignored).reshape(-1, 1, 4), boxes) > 0.5 * areas(boxes)).any(0)
    return matches, [
        box in matches.values() for box in range(len(boxes)) if box in matches.values() or not ignored[box]
    ]
