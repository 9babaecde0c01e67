"""Giving a film's people the names of a cast. Somebody who matches nobody stays unnamed."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kinescribe.errors import InputError, some_of
from kinescribe.film.faces.alignment import FaceFinder
from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.identity.cast import Cast, Character
from kinescribe.film.identity.classifier import load_classifier
from kinescribe.film.identity.looks import LookEncoder
from kinescribe.film.identity.people import seen_together
from kinescribe.film.identity.photographs import Photograph
from kinescribe.film.identity.portraits import Origin
from kinescribe.film.media.boxes import Boxes, Floats, Picture, centres, sizes

_MATCH, _MARGIN = 1.5, 1.0
"""The log odds needed to match a photograph, and the lead needed over a rival."""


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
    """The character of each person whom the cast picks out in this very film, by an id or a portrait."""
    named: dict[int, Character] = {}
    for person, character in _pointers(analysis, cast, photographs):
        if named.setdefault(person, character) is not character:
            both = f"both {named[person].name} and {character.name}"
            raise InputError(f"calls {analysis.id_of(person)} {both}; keep one", cast.path)
    for character in cast.characters:
        for sighting in character.sightings:
            if (seen := _person_at(analysis, Origin(*sighting))) is not None:
                named.setdefault(seen, character)
    return named


def _pointers(analysis: Analysis, cast: Cast, photographs: list[Photograph]) -> Iterator[tuple[int, Character]]:
    yield from _by_id(analysis, cast)
    for photograph in photographs:
        if photograph.origin and (person := _person_at(analysis, photograph.origin)) is not None:
            yield person, photograph.character


def _by_id(analysis: Analysis, cast: Cast) -> Iterator[tuple[int, Character]]:
    """The people whom the cast names by id. Track ids name a person only if they cover all of that person's tracks."""
    others = [name for digest, name in cast.films.items() if not analysis.digest.startswith(digest)]
    if others and cast.points_at_people:
        fix = "write a table for this file with `kinescribe track -o`, or use photographs"
        raise InputError(f"holds the ids of another file, {others[0]}; {fix}", cast.path)
    for character in cast.characters:
        for label in character.people:
            if not 1 <= int(label[1:]) <= (analysis.last_number if label[0] == "p" else len(analysis.tracks)):
                raise InputError(
                    f"points at {label}, who isn't in this film; `kinescribe track` lists its people", cast.path
                )
        for person, parts in enumerate(analysis.parts):
            if any(_has_id_of(character, number, tracks) for number, tracks in parts.items()):
                yield person, character


def _has_id_of(character: Character, number: int, tracks: list[int]) -> bool:
    return f"p{number}" in character.people or all(f"t{track + 1}" in character.people for track in tracks)


def as_the_cast_divides(analysis: Analysis, cast: Cast) -> Analysis:
    """Part the people whom a body joined, where the cast gives them two names or lists the tracks of only some."""
    divided = []
    for parts in analysis.parts:
        named = [one for one in cast.characters if any(_has_id_of(one, *part) for part in parts.items())]
        is_by_tracks = bool(named) and all(f"p{number}" not in named[0].people for number in parts)
        is_partial = is_by_tracks and not all(_has_id_of(named[0], *part) for part in parts.items())
        divided += [{number: own} for number, own in parts.items()] if len(named) > 1 or is_partial else [parts]
    return replace(analysis, parts=sorted(divided, key=min))


def notes_on_ids(analysis: Analysis, cast: Cast) -> list[str]:
    """Warnings on a cast's ids: that they may be another film's, and that some tracks got no name."""
    named, notes = list(_by_id(analysis, cast)), []
    if named and not cast.films:
        seen = [
            (person, one, min(analysis.tracks[at].start for at in analysis.people[person])) for person, one in named
        ]
        whom = ", ".join(
            f"{one.name} is {analysis.id_of(person)}, first seen at {time:.1f} s" for person, one, time in seen
        )
        notes.append(f"the cast's ids may be another film's, so check them: {whom}")
    used = {f"t{track + 1}" for person, _ in named for track in analysis.people[person]}
    if left := [label for one in cast.characters for label in one.people if label[0] == "t" and label not in used]:
        notes.append(f"the cast splits a person, so {some_of(left)} got no name; move them in `kinescribe view`")
    return notes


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


def _likeness(analysis: Analysis, cast: Cast, photographs: list[Photograph], encoder: LookEncoder) -> Floats:
    """For each character and person, the odds of the best photograph and track."""
    odds = np.full((len(cast.characters), len(analysis.people)), -np.inf)
    for photograph in photographs:
        if photograph.head is not None and analysis.people:
            look = encoder([(photograph.picture, photograph.head)], shoulders=False)
            (by_track,) = load_classifier().odds_same_head(look, analysis.looks)
            by_track = by_track + _odds_by_face(analysis, photograph.picture, photograph.head)
            row = odds[cast.characters.index(photograph.character)]
            row[:] = np.maximum(row, [by_track[tracks].max() for tracks in analysis.people])
    return odds


def _odds_by_face(analysis: Analysis, picture: Picture, head: Boxes) -> Floats | float:
    if not (analysis.faces and analysis.recogniser):
        return 0
    face = FaceFinder().face_in(picture, head, analysis.recogniser.side)
    return 0 if face is None else analysis.faces.odds_of_face(analysis.recogniser([face, face[:, ::-1]]).mean(0))
