"""All the moments of a film that are about people or places. Nothing here depends on the cast."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from kinescribe.film.analysis import Analysis
from kinescribe.film.boxes import sizes
from kinescribe.film.judge import FACINGS, load_judge
from kinescribe.film.looks import LookEncoder
from kinescribe.film.track_looks import looks_of
from kinescribe.film.tracks import HeadTrack
from kinescribe.film.words.asking import what_to_ask
from kinescribe.film.words.claims import Claim
from kinescribe.film.words.labels import Appearance
from kinescribe.film.words.moments import Moment
from kinescribe.film.words.movement import find_movements
from kinescribe.film.words.observe import observe
from kinescribe.film.words.subjects import Stretch, find_stretches
from kinescribe.film.words.turning import Facings, faced, facing_words, find_turns
from kinescribe.film.words.viewer import Viewer
from kinescribe.progress import Progress


@dataclass
class Gathered:
    moments: list[Moment]
    appearances: list[tuple[int, Appearance]]
    """Each with its track, and the closer looks first."""


def gather(
    analysis: Analysis, start: float, end: float, viewer: Viewer, encoder: LookEncoder, progress: Progress
) -> Gathered:
    in_shot: dict[int, dict[int, HeadTrack]] = defaultdict(dict)
    for index, whole in enumerate(analysis.tracks):
        in_shot[whole.shot][index] = whole
    stretches = [
        stretch for stretch in find_stretches(analysis, in_shot) if stretch.start < end and stretch.end > start
    ]
    subjects = sorted({index for stretch in stretches for index in stretch.subjects})
    facings = _facings(analysis, subjects, encoder, progress)
    asked = what_to_ask(analysis, stretches, in_shot)
    gathered = Gathered([], [])
    observations = observe(analysis, [request for _, _, request in asked], viewer, progress)
    for (stretch, track, request), observation in zip(asked, observations, strict=True):
        if track is None:
            gathered.moments.append(Moment(stretch.start, stretch.end, "scene", observation.claims))
        else:
            gathered.moments.append(_state(stretch, track, observation.claims, facings, in_shot[stretch.shot]))
            place = 0 if request.appearance else len(gathered.appearances)
            gathered.appearances.insert(place, (track, observation.appearance or Appearance([], [])))
    seated = {moment.track for moment in gathered.moments if any(claim.gist == "sit" for claim in moment.claims)}
    for index in subjects:
        shot = analysis.tracks[index].shot
        moves = list(find_movements(index, in_shot[shot], analysis.shots[shot], analysis.samples, analysis.film.aspect))
        # A camera that circles somebody seated slides them across a still background.
        if index not in seated or any(move.claims[0].text == "rise" for move in moves):
            gathered.moments += moves
        gathered.moments += find_turns(index, facings, in_shot[shot])
    return gathered


def _facings(analysis: Analysis, subjects: list[int], encoder: LookEncoder, progress: Progress) -> dict[int, Facings]:
    """For each subject, three times a second."""
    times = {index: analysis.tracks[index].times[::2] for index in subjects}
    sightings = [
        seen
        for index in subjects
        for seen in zip(times[index].tolist(), analysis.tracks[index].boxes[::2], strict=True)
    ]
    chances = np.zeros((len(sightings), len(FACINGS)))
    for members, looks in looks_of(analysis.film, sightings, encoder, analysis.cache, progress, shoulders=False):
        chances[members] = load_judge().facings(looks)
    parts = np.split(chances, np.cumsum([len(times[index]) for index in subjects]))
    return {index: Facings(times[index], part) for index, part in zip(subjects, parts, strict=False)}


def _state(
    stretch: Stretch, index: int, seen: list[Claim], facings: dict[int, Facings], tracks: dict[int, HeadTrack]
) -> Moment:
    """What the model saw, then which way the head faces, then merely that the person is there."""
    part = stretch.subjects[index]
    start = stretch.start if part.start - stretch.start < 0.35 else part.start
    end = stretch.end if stretch.end - part.end < 0.35 else part.end
    facing = facings[index].throughout(part.start, part.end)
    other = faced(index, facing, (part.start + part.end) / 2, facings, tracks)
    plain = [facing_words(facing, other)] if facing else []
    plain.append("be seen close up" if np.median(sizes(part.boxes)[:, 1]) > 0.5 else "be in view")
    return Moment(start, end, "state", [*seen, *(Claim(text) for text in plain)], index, other)
