"""Everything that is known about a film before any sentence: shots, head tracks, bodies and people."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise

import numpy as np

from kinescribe.film.faces.embedding import faces_of
from kinescribe.film.faces.evidence import FaceEvidence
from kinescribe.film.faces.recogniser import FaceRecogniser, NoRecogniser
from kinescribe.film.identity.carrying import carry
from kinescribe.film.identity.classifier import load_classifier
from kinescribe.film.identity.head_crops import looks_in_stills, mean_looks
from kinescribe.film.identity.looks import LOOK, LookEncoder, Looks, mean_look
from kinescribe.film.identity.numbering import Parts, numbered_by_looks, tracks_in
from kinescribe.film.identity.people import find_people, seen_together
from kinescribe.film.media.cache import Cache
from kinescribe.film.media.frames import Film
from kinescribe.film.media.stills import Stills
from kinescribe.film.pose.bodies import find_bodies
from kinescribe.film.pose.poses import Poses
from kinescribe.film.tracking.head_detector import HeadDetector
from kinescribe.film.tracking.scan import Sample, Scan, scan
from kinescribe.film.tracking.tracks import HeadTrack, track_shots
from kinescribe.progress import Progress
from kinescribe.storage.files import sha256_of_film

_REAL = 3.8
"""A track is kept as a head if the detector's and the classifier's log odds add up to more than this."""
_LIKELY = 2.0
"""The detector's log odds for a head to be searched for a body, which is done before the classifier has spoken."""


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
    stills: Stills
    faces: FaceEvidence | None = None
    recogniser: FaceRecogniser | None = None

    @cached_property
    def people(self) -> list[list[int]]:
        """Each person's tracks."""
        return [tracks_in(parts) for parts in self.parts]

    @property
    def last_number(self) -> int:
        return max(map(max, self.parts), default=0)

    def id_of(self, person: int) -> str:
        return f"p{min(self.parts[person])}"


def analyse(
    film: Film,
    encoder: LookEncoder,
    progress: Progress,
    face_network: FaceRecogniser | NoRecogniser | None = None,
    looked_at: tuple[float, float] = (0, math.inf),
) -> Analysis:
    """Decode the film twice: for shots and heads, and then for looks, faces and bodies.

    `looked_at` is the seconds whose stills will be wanted.
    """
    digest, classifier, stills = sha256_of_film(film.path), load_classifier(), Stills(film)
    cache, stills.needed = Cache(digest), looked_at
    recogniser = face_network if isinstance(face_network, FaceRecogniser) else None
    found = scan(film, HeadDetector(), stills, cache, progress)
    duration = round(found.end or 0, 3)
    shots = list(pairwise([0.0, *(round(time, 3) for time in found.boundaries), duration]))
    candidates = track_shots(found, film.aspect)
    evidence = np.array([_detector_evidence(track) for track in candidates])
    looks, faces, bodies = film.read_together(
        mean_looks(candidates, encoder, cache),
        faces_of(candidates, recogniser, cache),
        find_bodies(film, shots, list(compress(candidates, evidence > _LIKELY)), cache),
        passing=lambda time: progress("Following people", time, duration),
    )
    real = classifier.odds_real(looks) + evidence > _REAL
    heads, looks, faces = list(compress(candidates, real)), looks[real], list(compress(faces, real))
    by_looks, by_faces = find_people(heads, looks, classifier), FaceEvidence.of(faces, seen_together(heads))
    people = find_people(heads, looks, classifier, by_faces) if by_faces else by_looks
    tracks, people, poses = carry(heads, people, bodies, film.aspect)
    looks = np.concatenate([looks, *(_look_of(track, stills, encoder, cache) for track in tracks[len(heads) :])])
    parts, notes = numbered_by_looks(people, by_looks, tracks), _damage(film, found)
    if isinstance(face_network, NoRecogniser) and len({track.shot for track in heads}) > 1:
        notes.append(f"people are matched by looks and not by faces, since {face_network.why}; see --faces")
    by_faces = by_faces and by_faces.with_faceless(len(tracks) - len(heads))
    return Analysis(
        film,
        digest,
        cache,
        duration,
        notes,
        shots,
        found.samples,
        tracks,
        looks,
        parts,
        poses,
        stills,
        by_faces,
        recogniser,
    )


def _look_of(body: HeadTrack, stills: Stills, encoder: LookEncoder, cache: Cache) -> Looks:
    """The look of a body whose head was never found."""
    seen = body.boxes_at(stills.between(body.start, body.end))
    found = [looks for _, looks in looks_in_stills(stills, seen[:: len(seen) // 4 + 1], encoder, cache, True)]
    return mean_look(np.concatenate(found)) if found else np.zeros(1, LOOK)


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
