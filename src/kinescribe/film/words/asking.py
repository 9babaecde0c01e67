"""Which people and scenes to show the vision-language model, since each look takes seconds."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from kinescribe.film.analysis import Analysis
from kinescribe.film.boxes import sizes
from kinescribe.film.tracks import HeadTrack
from kinescribe.film.words.framing import body_shown, person_views, scene_views
from kinescribe.film.words.movement import travels
from kinescribe.film.words.observe import Request
from kinescribe.film.words.subjects import Stretch

_LOOK_AGAIN = 9.0
"""Seconds before the same track, or the same empty shot, is shown again."""


class Asked(NamedTuple):
    stretch: Stretch
    track: int | None
    """None for a scene."""
    request: Request


def what_to_ask(analysis: Analysis, stretches: list[Stretch], in_shot: dict[int, dict[int, HeadTrack]]) -> list[Asked]:
    asked = []
    asked_at: dict[tuple[int, int | None], float] = {}
    for stretch in stretches:
        for track in list[int | None](stretch.subjects) or [None]:
            if stretch.start - asked_at.get((stretch.shot, track), -np.inf) < _LOOK_AGAIN:
                continue
            request = _of_scene(analysis, stretch) if track is None else _of_person(analysis, stretch, track, in_shot)
            if request:
                asked.append(Asked(stretch, track, request))
                asked_at[stretch.shot, track] = stretch.start
    # Each person's label comes from the views that best show both head and clothes.
    for tracks in analysis.people:
        if own := [place for place, one in enumerate(asked) if one.track in tracks]:
            best = max(own, key=lambda place: _clarity(asked[place]))
            asked[best] = asked[best]._replace(request=asked[best].request._replace(appearance=True))
    return asked


def _of_scene(analysis: Analysis, stretch: Stretch) -> Request | None:
    first, last = (
        bisect_left(analysis.samples, time, key=lambda sample: sample.time) for time in (stretch.start, stretch.end)
    )
    times = [sample.time for sample in analysis.samples[first:last] if not sample.blank]
    return Request(tuple(scene_views(np.array(times)))) if len(times) > 1 else None


def _of_person(analysis: Analysis, stretch: Stretch, track: int, in_shot: dict[int, dict[int, HeadTrack]]) -> Request:
    part, aspect = stretch.subjects[track], analysis.film.aspect
    others = [other for index, other in in_shot[stretch.shot].items() if index != track]
    return Request(tuple(person_views(part, others, aspect)), body_shown(part), travels(part, analysis.samples, aspect))


def _clarity(asked: Asked) -> float:
    part = asked.stretch.subjects[asked.track or 0]
    size = min(float(np.median(sizes(part.boxes)[:, 1])), 0.25)
    return size * min((asked.request.body_shown or 0) + 0.1, 1.5) * part.odds() * min(part.end - part.start, 3)
