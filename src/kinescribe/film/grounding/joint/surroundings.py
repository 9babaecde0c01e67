"""Features of each track's body, and of the whole picture once a second (§4.1.3, §4.2)."""

from collections import defaultdict
from itertools import groupby, islice

import numpy as np

from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.identity.footage import Footage
from kinescribe.film.identity.looks import LOOK_PIXELS, SUMMARY, LookEncoder
from kinescribe.film.media.boxes import Boxes, Floats, centres, sizes
from kinescribe.progress import Progress

_HELD_FRAMES = 120
"""How many frames are encoded between saves to the cache."""


def body_box(head: Boxes) -> Boxes:
    """Three heads wide and six tall, from the top of the head."""
    (middle, _), (width, height) = centres(head), sizes(head)
    return np.array([middle - 1.5 * width, head[1], middle + 1.5 * width, head[1] + 6 * height])


def with_surroundings(analysis: Analysis, encoder: LookEncoder, progress: Progress) -> Footage:
    seconds = [next(run).time for _, run in groupby(analysis.samples, lambda sample: int(sample.time))]
    bodies = [[(time, body_box(head)) for time, head in track.clearest(2)] for track in analysis.tracks]
    views = [(time, np.array([0.0, 0, 1, 1])) for time in seconds] + [view for own in bodies for view in own]
    rows = iter(_summaries(analysis, views, encoder, progress))
    footage = Footage.of(analysis)
    footage.scenes = np.column_stack([seconds, list(islice(rows, len(seconds)))])
    footage.bodies = np.array([np.mean(list(islice(rows, len(own))), 0) for own in bodies]).reshape(-1, SUMMARY)
    return footage


def _summaries(
    analysis: Analysis, views: list[tuple[float, Boxes]], encoder: LookEncoder, progress: Progress
) -> Floats:
    at_time = defaultdict(list)
    for index, (time, _) in enumerate(views):
        at_time[time].append(index)
    times, rows = sorted(at_time), np.zeros((len(views), SUMMARY), np.float32)
    missing = []
    for block in (times[first : first + _HELD_FRAMES] for first in range(0, len(times), _HELD_FRAMES)):
        members = [index for time in block for index in at_time[time]]
        key = ("surroundings", encoder.identity, [(views[index][0], views[index][1].tolist()) for index in members])
        if (stored := analysis.cache.get(key, bytes)) is None:
            missing.append((key, block, members))
        else:
            rows[members] = np.frombuffer(stored, "<f4").reshape(-1, SUMMARY)
    frames = analysis.film.frames_at(time for _, block, _ in missing for time in block)
    for key, block, members in missing:
        for time, frame in islice(frames, len(block)):
            boxes = [views[index][1] for index in at_time[time]]
            rows[at_time[time]] = encoder.summaries(frame.picture(LOOK_PIXELS), boxes)
            progress("Encoding bodies and scenes", time, max(analysis.duration, time))
        analysis.cache.put(key, rows[members].astype("<f4").tobytes())
    return rows
