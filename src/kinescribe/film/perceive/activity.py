"""Finding the stretches in which much moves and nothing is said, so that a describer can look at them."""

from functools import partial
from itertools import pairwise

import cv2
import numpy as np

from kinescribe.film.media.boxes import Floats, at_most
from kinescribe.film.media.stills import Stills
from kinescribe.film.perceive.events import Event
from kinescribe.film.perceive.perceiver import Excerpt
from kinescribe.speech.spans import Span, merged, overlapping

_PIXELS, _CHANGED = 96 * 54, 0.4  # standard deviations of a picture's greys
_BUSY = 0.1
"""The share of the picture that changes from still to still, once a pan has been taken out."""
_SHORTEST = 1.5


def undescribed(excerpt: Excerpt, events: list[Event]) -> list[Span]:
    """A place doesn't say what happens. An event that was left unsaid, as old news, does."""
    told = merged([(one.start, one.end) for one in events if one.kind not in ("place", "appearance")], np.inf)
    analysis, busy = excerpt.analysis, list(excerpt.unanswered)
    for stretch in excerpt.stretches:
        start, end = max(stretch.start, excerpt.start), min(stretch.end, excerpt.end)
        times = analysis.stills.between(start, end)
        if len(times) > 1 and not overlapping((start + 0.01, end - 0.01), told):
            key = ("activity", _PIXELS, _CHANGED, times)
            if analysis.cache.computed(key, float, partial(_activity, analysis.stills, times)) > _BUSY:
                busy.append((start, end))
    return [(start, end) for start, end in merged(busy, np.inf) if end - start >= _SHORTEST]


def _activity(stills: Stills, times: list[float]) -> float:
    greys = (cv2.cvtColor(at_most(stills.at(time), _PIXELS), cv2.COLOR_RGB2GRAY).astype(np.float32) for time in times)
    return float(np.median([_changed(before, after) for before, after in pairwise(greys)]))


def _changed(before: Floats, after: Floats) -> float:
    (across, down), _ = cv2.phaseCorrelate(before, after)
    pan = np.array([[1, 0, across], [0, 1, down]])
    moved = cv2.warpAffine(before, pan, after.shape[::-1], dst=after.copy(), borderMode=cv2.BORDER_TRANSPARENT)
    return float((abs(cv2.blur(moved - after, (3, 3))) > _CHANGED * max(after.std(), 20)).mean())
