"""Giving a film's people the names of a cast. Somebody who matches nobody stays unnamed."""

from collections.abc import Iterator

import numpy as np

from kinescribe.errors import InputError
from kinescribe.film.analysis import Analysis
from kinescribe.film.boxes import Boxes, centres, sizes
from kinescribe.film.cast import Cast, Character
from kinescribe.film.judge import load_judge
from kinescribe.film.looks import LookEncoder
from kinescribe.film.people import seen_together
from kinescribe.film.photographs import Photograph
from kinescribe.film.portraits import Origin

_MATCH, _MARGIN = 1.5, 1.0
"""Log odds: to match at all, and to beat a rival."""


def name_people(
    analysis: Analysis, cast: Cast, photographs: list[Photograph], encoder: LookEncoder
) -> dict[int, Character]:
    """The character of each person who has one: first those pointed at, and then those who look like a photograph."""
    named = pointed_at(analysis, cast, photographs)
    odds, together = _likeness(analysis, cast, photographs, encoder), seen_together(analysis.tracks)
    for index, person in zip(*np.unravel_index(np.argsort(-odds, axis=None), odds.shape), strict=True):
        if odds[index, person] < _MATCH:
            break
        beside = np.array([together[np.ix_(analysis.people[person], tracks)].any() for tracks in analysis.people])
        rival = max(np.delete(odds[:, person], index).max(initial=-np.inf), odds[index, beside].max(initial=-np.inf))
        taken = any(beside[other] and character is cast.characters[index] for other, character in named.items())
        if odds[index, person] - rival >= _MARGIN and not taken:
            named.setdefault(int(person), cast.characters[index])
    return named


def pointed_at(analysis: Analysis, cast: Cast, photographs: list[Photograph]) -> dict[int, Character]:
    """Those whom the cast picks out in this very film."""
    named: dict[int, Character] = {}
    for person, character in _pointers(analysis, cast, photographs):
        if named.setdefault(person, character) is not character:
            raise InputError(f"calls p{person + 1} both {named[person].name} and {character.name}; keep one", cast.path)
    for character in cast.characters:
        for sighting in character.sightings:
            if (seen := _person_at(analysis, Origin(*sighting))) is not None:
                named.setdefault(seen, character)
    return named


def _pointers(analysis: Analysis, cast: Cast, photographs: list[Photograph]) -> Iterator[tuple[int, Character]]:
    for character in cast.characters:
        for label in character.people:
            if not 1 <= int(label[1:]) <= len(analysis.people):
                raise InputError(
                    f"points at {label}, who isn't in this film; `kinescribe track` lists its people", cast.path
                )
            yield int(label[1:]) - 1, character
    for photograph in photographs:
        if photograph.origin and (person := _person_at(analysis, photograph.origin)) is not None:
            yield person, photograph.character


def _person_at(analysis: Analysis, origin: Origin) -> int | None:
    if origin.film_digest != analysis.digest:
        return None
    distances = {}
    for person, tracks in enumerate(analysis.people):
        for track in (analysis.tracks[index] for index in tracks):
            start, end = analysis.shots[track.shot]
            if start <= origin.time < end and (box := track.box_near(origin.time)) is not None:
                distances[float(abs((centres(box) - origin[2:]) / sizes(box)).max())] = person
    return distances[min(distances)] if distances and min(distances) < 0.4 else None


def _likeness(analysis: Analysis, cast: Cast, photographs: list[Photograph], encoder: LookEncoder) -> Boxes:
    """For each character and person, the odds of the best photograph and track."""
    odds = np.full((len(cast.characters), len(analysis.people)), -np.inf)
    for photograph in photographs:
        if photograph.head is not None and analysis.people:
            look = encoder([(photograph.picture, photograph.head)], shoulders=False)
            (by_track,) = load_judge().odds_same_head(look, analysis.looks)
            row = odds[cast.characters.index(photograph.character)]
            row[:] = np.maximum(row, [by_track[tracks].max() for tracks in analysis.people])
    return odds
