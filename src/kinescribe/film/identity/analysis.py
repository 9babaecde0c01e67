"""Everything that is known about a film before any sentence: shots, head tracks, bodies and people."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from kinescribe.film.identity.carrying import Parts, carry, tracks_in
from kinescribe.film.identity.classifier import load_classifier
from kinescribe.film.identity.head_crops import looks_of
from kinescribe.film.identity.looks import LOOK, LookEncoder, Looks
from kinescribe.film.identity.people import find_people
from kinescribe.film.media.cache import Cache
from kinescribe.film.media.frames import Film
from kinescribe.film.pose.bodies import find_bodies
from kinescribe.film.pose.poses import Poses
from kinescribe.film.tracking.head_detector import HeadDetector
from kinescribe.film.tracking.scan import Sample, Scan, scan
from kinescribe.film.tracking.tracks import HeadTrack, track_shots
from kinescribe.progress import Progress
from kinescribe.storage.files import sha256_of_film

_REAL = 3.8
"""A track is kept as a head if the detector's and the classifier's log odds add up to more than this."""


@dataclass
class Analysis:
    film: Film
    digest: str
    cache: Cache
    duration: float
    notes: list[str]
    shots: list[tuple[float, float]]
    samples: list[Sample]
    tracks: list[HeadTrack]
    looks: Looks
    """One for each track."""
    parts: list[Parts]
    """One for each person."""
    poses: dict[int, Poses]
    """For each track with a body."""

    @cached_property
    def people(self) -> list[list[int]]:
        """Each person's tracks."""
        return [tracks_in(parts) for parts in self.parts]

    @property
    def last_number(self) -> int:
        return max(map(max, self.parts), default=0)

    def id_of(self, person: int) -> str:
        return f"p{min(self.parts[person])}"


def analyse(film: Film, encoder: LookEncoder, progress: Progress) -> Analysis:
    digest = sha256_of_film(film.path)
    cache = Cache(digest)
    found = scan(film, HeadDetector(), cache, progress)
    duration = round(found.end or 0, 3)
    candidates = track_shots(found, film.aspect)
    looks = _mean_looks(film, candidates, encoder, cache, progress)
    classifier = load_classifier()
    real = classifier.odds_real(looks) + [_detector_evidence(track) for track in candidates] > _REAL
    tracks = [track for track, kept in zip(candidates, real, strict=True) if kept]
    shots = list(pairwise([0.0, *(round(time, 3) for time in found.boundaries), duration]))
    looks = looks[real]
    people = find_people(tracks, looks, classifier)
    carried = carry(tracks, people, find_bodies(film, shots, tracks, cache, progress), film.aspect)
    looks = np.concatenate([looks, _mean_looks(film, carried.tracks[len(tracks) :], encoder, cache, progress)])
    notes = _damage(film, found)
    return Analysis(film, digest, cache, duration, notes, shots, found.samples, carried.tracks, looks, *carried[1:])


def _mean_looks(film: Film, tracks: list[HeadTrack], encoder: LookEncoder, cache: Cache, progress: Progress) -> Looks:
    """Each track's mean features. They are summed as they come, since a long film's crops wouldn't fit in memory."""
    own = [track.clearest() for track in tracks]
    owners = [number for number, sightings in enumerate(own) for _ in sightings]
    means = np.zeros(len(tracks), LOOK)
    for members, crops in looks_of(film, list(chain(*own)), encoder, cache, progress, shoulders=True):
        for owner, crop in zip((owners[index] for index in members), crops[:, None].view(np.float32), strict=True):
            means[owner : owner + 1].view(np.float32)[:] += crop / len(own[owner])
    return means


def _detector_evidence(track: HeadTrack) -> float:
    """The detector's log odds that a track is a head, lowered for short tracks, since false alarms seldom last."""
    return 1.5 * track.odds() + 2 * min(math.log(len(track.times) / 6), 0)


def _damage(film: Film, found: Scan) -> list[str]:
    end = found.end or 0
    if promised := film.missing_after(end):
        return [f"cut off or damaged: reading stopped at {end:.1f} s of {promised:.1f} s; copy it again for the rest"]
    if not found.damaged_at:
        return []
    first, last = max(min(found.damaged_at), 0), max(*found.damaged_at, 0)
    if first > end - 1:
        return [f"cut off or damaged: reading stopped at {end:.1f} s; copy it again for the rest"]
    return [f"damaged between {first:.1f} s and {last:.1f} s; check the sentences there, or copy it again"]
