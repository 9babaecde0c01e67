"""The perceiver that shows people and scenes to a vision-language model."""

from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.media.boxes import sizes
from kinescribe.film.perceive.events import Event
from kinescribe.film.perceive.perceiver import Excerpt
from kinescribe.film.perceive.picture.framing import body_shown, person_views, scene_views
from kinescribe.film.perceive.picture.observe import Request, observe
from kinescribe.film.perceive.picture.vlm import VisionLanguageModel
from kinescribe.film.perceive.subjects import LOOK_AGAIN, Stretch
from kinescribe.film.perceive.tracks.movement import travels
from kinescribe.film.tracking.tracks import HeadTrack
from kinescribe.models.hub import model_folder
from kinescribe.models.pins import WORDING
from kinescribe.progress import Progress


class Asked(NamedTuple):
    stretch: Stretch
    track: int | None
    """None for a scene."""
    request: Request


def what_to_ask(analysis: Analysis, stretches: list[Stretch], in_shot: dict[int, dict[int, HeadTrack]]) -> list[Asked]:
    """Choose which people and scenes to show the model, since each takes seconds."""
    asked = []
    scene_at: dict[int, float] = {}
    for stretch in stretches:
        asked += [Asked(stretch, track, _of_person(analysis, stretch, track, in_shot)) for track in stretch.due]
        is_due = not stretch.subjects and stretch.start - scene_at.get(stretch.shot, -np.inf) >= LOOK_AGAIN
        if is_due and (request := _of_scene(analysis, stretch)):
            asked.append(Asked(stretch, None, request))
            scene_at[stretch.shot] = stretch.start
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


class PicturePerceiver:
    def __init__(self, models: Path | None) -> None:
        self._models = models

    def prepare(self) -> None:
        model_folder(WORDING, self._models)

    def perceive(self, excerpt: Excerpt, progress: Progress) -> Iterator[Event]:
        asked = what_to_ask(excerpt.analysis, excerpt.stretches, excerpt.in_shot)
        found = observe(excerpt.analysis, [one.request for one in asked], VisionLanguageModel(self._models), progress)
        # The narrator prefers a person's first appearances, so those from the closer looks go first.
        pairs = list(zip(asked, found, strict=True))
        closer = [pair for pair in reversed(pairs) if pair[0].request.appearance]
        for (stretch, track, _), events in closer + [pair for pair in pairs if not pair[0].request.appearance]:
            start, end = (stretch.start, stretch.end) if track is None else stretch.span_of(track)
            yield from (replace(event, start=start, end=end, who=track) for event in events)
