"""What SigLIP 2 sees of each stretch: the whole picture over time, and each person."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.media.boxes import Floats, sizes
from kinescribe.film.networks.matcher import Matcher, unit
from kinescribe.film.perceive.picture.views import View, body_view, embeddings_of, face_view, moments
from kinescribe.film.perceive.subjects import Stretch
from kinescribe.models.threads import in_threads
from kinescribe.progress import Progress

_READABLE_FACE = 0.2  # of the picture's height
_FILLS = 0.6
"""Somebody whose view covers this much of the picture is seen well enough in the whole."""


@dataclass
class Sight:
    stretch: Stretch
    times: list[float]
    whole: Floats
    bodies: dict[int, Floats]
    """Each subject's embedding, by track."""
    boxes: dict[int, tuple[float, ...]]
    faces: dict[int, Floats]
    """An embedding for each of two moments, of the faces that are large enough to read."""

    def of(self, track: int | None) -> Floats:
        """A person in their setting."""
        return self.whole if track is None else unit(self.whole + self.bodies[track])


def sights_of(analysis: Analysis, stretches: list[Stretch], matcher: Matcher, progress: Progress) -> Iterator[Sight]:
    """One for each stretch that isn't blank."""
    blank = {sample.time for sample in analysis.samples if sample.blank}

    def seen(stretch: Stretch) -> Sight | None:
        times = [time for time in analysis.stills.between(stretch.start, stretch.end) if time not in blank]
        if not times:
            return None
        whole = unit(embeddings_of(analysis, matcher, [View(time) for time in moments(times)]).mean(0))
        sight = Sight(stretch, moments(times), whole, {}, {}, {})
        for track, part in stretch.subjects.items():
            heads = dict(part.boxes_at(times))
            if views := [body_view(analysis, track, time, heads[time]) for time in moments([*heads], 2)]:
                left, top, right, bottom = sight.boxes[track] = views[0].box
                fills = len(stretch.subjects) == 1 and (right - left) * (bottom - top) > _FILLS
                sight.bodies[track] = whole if fills else unit(embeddings_of(analysis, matcher, views).mean(0))
            if len(views) > 1 and np.median(sizes(part.boxes)[:, 1]) > _READABLE_FACE:
                faces = [face_view(analysis, view.time, heads[view.time]) for view in views]
                sight.faces[track] = embeddings_of(analysis, matcher, faces)
        return sight

    for done, sight in enumerate(in_threads(seen, stretches), 1):
        progress("Looking", done, len(stretches))
        if sight:
            yield sight
