"""An analysis as a Description: its shots, tracks and people, before any sentence."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from msgspec import UNSET, UnsetType
from scipy.special import expit

from kinescribe.description import Description, Person, Source, Track
from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.identity.carrying import with_heads_of
from kinescribe.film.identity.cast import Character
from kinescribe.film.identity.classifier import load_classifier
from kinescribe.film.identity.people import numbered
from kinescribe.film.media.boxes import Boxes
from kinescribe.film.pose.poses import as_stored
from kinescribe.film.tracking.scan import SAMPLES_A_SECOND
from kinescribe.film.tracking.tracks import HeadTrack
from kinescribe.storage.files import path_as_text

MODEL = "film-1"


def without_sentences(analysis: Analysis, named: Mapping[int, Character]) -> Description:
    """The description with no cues. People who are given one name become one person, under the first one's id."""
    people: dict[str, Person] = {}
    person_of: dict[int, str] = {}
    for number, tracks in enumerate(analysis.people):
        person = Person(analysis.id_of(number), numbered(analysis.id_of(number)))
        if character := named.get(number):
            person.name, person.pronoun = character.name, character.pronoun
        person = people.setdefault(f"name {person.name}" if person.name else person.id, person)
        person_of |= dict.fromkeys(tracks, person.id)
    film, likeness = analysis.film, dict(_likenesses(analysis, person_of))
    return Description(
        source=Source(
            path_as_text(film.path),
            None,
            analysis.digest,
            "film",
            analysis.duration,
            round(film.fps, 6),
            [*analysis.notes],
            *film.size,
        ),
        model=MODEL,
        cues=[],
        people=list(people.values()),
        tracks=[
            _track(analysis, index, person_of[index], likeness.get(index, UNSET))
            for index in range(len(analysis.tracks))
        ],
        shots=analysis.shots,
    )


def _likenesses(analysis: Analysis, person_of: Mapping[int, str]) -> Iterator[tuple[int, float]]:
    """For each track of a person who has several, the chance that its mean log odds with the others stand for."""
    for _, tracks in groupby(sorted(person_of, key=person_of.__getitem__), person_of.__getitem__):
        if len(own := list(tracks)) > 1:
            odds = load_classifier().odds_same(analysis.looks[own], analysis.looks[own])
            odds += analysis.faces.odds(own, own) if analysis.faces else 0
            yield from zip(
                own,
                expit((odds.sum(1) - odds.diagonal()) / (len(own) - 1)).astype(float).round(4).tolist(),
                strict=True,
            )


def _track(analysis: Analysis, index: int, person: str, likeness: float | UnsetType) -> Track:
    track, poses, film = analysis.tracks[index], analysis.poses.get(index), analysis.film
    track = track if poses is None else with_heads_of(track, poses)
    rows = _rows(track, analysis.shots[track.shot], 1 / film.fps)
    return Track(f"t{index + 1}", person, rows, UNSET if poses is None else as_stored(poses), likeness)


def _rows(track: HeadTrack, shot: tuple[float, float], frame: float) -> list[tuple[float, float, float, float, float]]:
    """A track's boxes as stored. A head in a shot's first or last sampled frame is extended to the cut."""
    timed: list[tuple[float, Boxes]] = list(zip(track.times.tolist(), track.boxes, strict=True))
    first, last = shot[0], shot[1] - frame
    if 0.002 < track.start - first < 1 / SAMPLES_A_SECOND:
        timed.insert(0, (first, track.boxes[0]))
    if 0.002 < last - track.end < 1 / SAMPLES_A_SECOND:
        timed.append((last, track.boxes[-1]))
    return [
        (round(time, 3), left, top, round(right - left, 4), round(bottom - top, 4))
        for time, (left, top, right, bottom) in ((time, box.tolist()) for time, box in timed)
    ]
