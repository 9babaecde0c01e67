"""The perceiver that measures head tracks."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from kinescribe.film.identity.classifier import FACINGS, load_classifier
from kinescribe.film.identity.head_crops import looks_of
from kinescribe.film.media.boxes import sizes
from kinescribe.film.perceive.events import Event
from kinescribe.film.perceive.perceiver import Excerpt
from kinescribe.film.perceive.subjects import Stretch
from kinescribe.film.perceive.tracks.movement import find_movements
from kinescribe.film.perceive.tracks.turning import Facings, facing_event, find_turns
from kinescribe.film.tracking.tracks import HeadTrack
from kinescribe.progress import Progress


class TrackPerceiver:
    def prepare(self) -> None:
        """It uses only the models that tracking does."""

    def perceive(self, excerpt: Excerpt, progress: Progress) -> Iterator[Event]:
        analysis, in_shot = excerpt.analysis, excerpt.in_shot
        subjects = sorted({index for stretch in excerpt.stretches for index in stretch.subjects})
        facings = _facings(excerpt, subjects, progress)
        for stretch in excerpt.stretches:
            for index in stretch.due:
                yield from _states(stretch, index, facings, in_shot[stretch.shot])
        for index in subjects:
            shot = analysis.tracks[index].shot
            yield from find_movements(
                index, in_shot[shot], analysis.shots[shot], analysis.samples, analysis.film.aspect
            )
            yield from find_turns(index, facings, in_shot[shot])


def _facings(excerpt: Excerpt, subjects: list[int], progress: Progress) -> dict[int, Facings]:
    """Which way each subject faces, three times a second."""
    film, cache, tracks = excerpt.analysis.film, excerpt.analysis.cache, excerpt.analysis.tracks
    times = {index: tracks[index].times[::2] for index in subjects}
    sightings = [
        seen for index in subjects for seen in zip(times[index].tolist(), tracks[index].boxes[::2], strict=True)
    ]
    chances = np.zeros((len(sightings), len(FACINGS)))
    for members, looks in looks_of(film, sightings, excerpt.encoder, cache, progress, shoulders=False):
        chances[members] = load_classifier().facings(looks)
    parts = np.split(chances, np.cumsum([len(times[index]) for index in subjects]))
    return {index: Facings(times[index], part) for index, part in zip(subjects, parts, strict=False)}


def _states(stretch: Stretch, index: int, facings: dict[int, Facings], tracks: dict[int, HeadTrack]) -> Iterator[Event]:
    """That the person is there, and which way they face if that is steady."""
    part, (start, end) = stretch.subjects[index], stretch.span_of(index)
    height = float(np.median(sizes(part.boxes)[:, 1]))
    yield Event(kind="state", start=start, end=end, who=index, verb="appear", facts={"head_height": height})
    if facing := facings[index].throughout(part.start, part.end):
        yield replace(facing_event(index, facing, (part.start + part.end) / 2, facings, tracks), start=start, end=end)
