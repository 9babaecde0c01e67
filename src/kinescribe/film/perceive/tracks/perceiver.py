"""The perceiver that measures head tracks: who comes, goes, or turns to whom."""

from collections.abc import Iterator

import numpy as np

from kinescribe.film.identity.classifier import FACINGS, load_classifier
from kinescribe.film.identity.head_crops import Sighting, looks_in_stills
from kinescribe.film.perceive.events import Event
from kinescribe.film.perceive.perceiver import Excerpt
from kinescribe.film.perceive.tracks.movement import find_movements
from kinescribe.film.perceive.tracks.turning import Facings, find_turns
from kinescribe.progress import Progress


class TrackPerceiver:
    def prepare(self) -> None:
        """It uses only the models that tracking does."""

    def perceive(self, excerpt: Excerpt, progress: Progress) -> Iterator[Event]:
        analysis, in_shot = excerpt.analysis, excerpt.in_shot
        seen = {index for stretch in excerpt.stretches for index in stretch.subjects}
        subjects = sorted(index for index in seen if analysis.tracks[index].odds() > 0 and excerpt.shows_movement)
        # A turn is worth telling only if it is to somebody.
        in_company = [index for index in subjects if len(seen & in_shot[analysis.tracks[index].shot].keys()) > 1]
        facings = _facings(excerpt, in_company, progress)
        for index in subjects:
            shot = analysis.tracks[index].shot
            yield from find_movements(
                index, in_shot[shot], analysis.shots[shot], analysis.samples, analysis.film.aspect
            )
            yield from find_turns(index, facings, in_shot[shot]) if index in facings else ()


def _facings(excerpt: Excerpt, subjects: list[int], progress: Progress) -> dict[int, Facings]:
    """Which way each subject faces, in each still."""
    analysis, own = excerpt.analysis, dict[int, list[Sighting]]()
    for index, track in ((index, excerpt.analysis.tracks[index]) for index in subjects):
        times = analysis.stills.between(max(track.start, excerpt.start - 2), min(track.end + 0.01, excerpt.end + 2))
        own |= {index: seen} if (seen := track.boxes_at(times)) else {}
    sightings = [one for seen in own.values() for one in seen]
    chances = np.zeros((len(sightings), len(FACINGS)))
    for members, looks in looks_in_stills(analysis.stills, sightings, excerpt.encoder, analysis.cache, shoulders=False):
        chances[members] = load_classifier().facings(looks)
        progress("Following turns", sightings[members[0]][0], analysis.duration)
    parts = np.split(chances, np.cumsum([len(seen) for seen in own.values()]))
    return {
        index: Facings(np.array([time for time, _ in own[index]]), part)
        for index, part in zip(own, parts, strict=False)
    }
