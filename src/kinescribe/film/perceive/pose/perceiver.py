"""The perceiver of movement: what the motion recogniser names, and the falls and contacts that are measured."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from kinescribe.description import Word
from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.media.boxes import Floats
from kinescribe.film.perceive.events import Event, Movement
from kinescribe.film.perceive.perceiver import LEAST_RATE, Excerpt
from kinescribe.film.perceive.pose.contact import contacts_in
from kinescribe.film.perceive.pose.falls import falls_in
from kinescribe.film.perceive.pose.recognised import recognised
from kinescribe.film.perceive.pose.sightings import runs_of, steadied
from kinescribe.film.perceive.pose.trust import LEAST_CONFIDENCE, confidence_in, evidence_for, is_entangled
from kinescribe.film.pose.blazepose import is_bundled
from kinescribe.film.pose.poses import Poses
from kinescribe.progress import Progress

_FALL = "fall"
_WORDS = {_FALL: "falls", "hug": "hugs", "shake hands": "shakes hands with"}
"""The actions that are measured. A fall may end on a bed, so it isn't said to be to the ground."""
_CONTACT_CONFIDENCE, _FALL_CONFIDENCE = 0.85, 0.7
"""Less than the calibration clips bear out, since their contacts are of one kind of scene and their falls are few."""
_MARGIN = 0.5
"""Seconds before and after a fall or a contact in which the limbs are found too poorly to name anything else."""
_CLEARLY_MEANT = 0.9


class PosePerceiver:
    def prepare(self) -> None:
        """Its networks are bundled."""

    def perceive(self, excerpt: Excerpt, progress: Progress) -> list[Event]:
        if not excerpt.shows_movement:
            excerpt.notes.append(f"no movement is named, since that takes {LEAST_RATE} frames a second")
            return []
        found = candidates(excerpt.analysis, excerpt.start, excerpt.end)
        events = [replace(one, confidence=confidence_in(one, evidence)) for one, evidence in found.recognised]
        sure = [*found.measured, *(event for event in events if event.confidence >= LEAST_CONFIDENCE)]
        excerpt.movements += sure
        excerpt.hunches += [event for event in events if event.confidence < LEAST_CONFIDENCE]
        if not sure:
            excerpt.notes.append(f"no movement is named, since {_why_not(excerpt, bool(events))}")
        return sure


class Candidates(NamedTuple):
    recognised: list[tuple[Event, Floats]]
    """Each with the recogniser's own confidence, and the evidence on its poses."""
    measured: list[Event]


def candidates(analysis: Analysis, start: float, end: float) -> Candidates:
    found = Candidates([], [])
    for shot in (shot for shot, (first, last) in enumerate(analysis.shots) if first < end and start < last):
        for action, people, first, last in (
            one for one in contacts_in(analysis, shot) if one.start < end and start < one.end
        ):
            event = _measured(action, first, last, _CONTACT_CONFIDENCE)
            who, other = (_track_at(analysis, analysis.people[person], event) for person in people)
            found.measured.append(replace(event, who=who, other=other))
    for tracks in analysis.people:
        for poses in filter(len, (_between(run, start, end) for run in runs_of(analysis, tracks))):
            _add_own(found, analysis, tracks, poses, end)
    return found


def _add_own(found: Candidates, analysis: Analysis, tracks: list[int], poses: Poses, end: float) -> None:
    """Add what one person does in one run of poses."""
    times, points = poses["time"], steadied(poses, analysis.samples, analysis.film.aspect)
    named, shot_end = list(recognised(times, points, end)), next(last for _, last in analysis.shots if last > times[-1])
    others = [track for index, track in enumerate(analysis.tracks) if index not in tracks]
    events = [*_falls(named, falls_in(times, points, shot_end)), *(one for one in named if _action(one) not in _WORDS)]
    for event in (replace(one, who=_track_at(analysis, tracks, one)) for one in events):
        during = _between(poses, event.start - 0.1, event.end + 0.1)
        if not len(during) or is_entangled(during, analysis.tracks[event.who or 0], others):
            continue
        if _action(event) == _FALL:
            found.measured.append(event)
        elif not any((one.who in tracks or one.other in tracks) and _is_part_of(event, one) for one in found.measured):
            found.recognised.append((event, evidence_for(event, during)))


def _falls(named: Sequence[Event], drops: Iterator[tuple[float, float]]) -> Iterator[Event]:
    """The falls that the recogniser finds, however poor the pose, and the measured drops that it has no name for."""
    falls = [_measured(_FALL, one.start, one.end, one.confidence) for one in named if _action(one) == _FALL]
    yield from falls
    for drop in (_measured(_FALL, start, end, _FALL_CONFIDENCE) for start, end in drops):
        is_meant = any(one.confidence >= _CLEARLY_MEANT and _explains(one, drop) for one in named)
        if not is_meant and not any(one.start < drop.end + _MARGIN and drop.start < one.end + _MARGIN for one in falls):
            yield drop


def _explains(event: Event, drop: Event) -> bool:
    """Whether a drop is part of another action of the whole body, or the way down to a set of exercises."""
    if not event.movement or not event.movement.is_whole_body:
        return False
    follows = event.movement.facts.get("count", 0) > 1 and 0 <= event.start - drop.start < drop.end - drop.start + 2
    return follows or min(event.end, drop.end) - max(event.start, drop.start) > (drop.end - drop.start) / 2


def _measured(action: str, start: float, end: float, confidence: float) -> Event:
    texts = _WORDS[action].split()
    edges = np.linspace(start + min(0.2, (end - start) / 5), end, len(texts) + 1 + (action != _FALL)).round(3).tolist()
    movement = Movement(action, {}, list(map(Word, texts, edges, edges[1:])), [], is_whole_body=True)
    return Event(kind="movement", start=round(start, 3), end=round(end, 3), movement=movement, confidence=confidence)


def _action(event: Event) -> str | None:
    return event.movement.action if event.movement else None


def _is_part_of(event: Event, whole: Event) -> bool:
    shared = min(event.end, whole.end + _MARGIN) - max(event.start, whole.start - _MARGIN)
    return shared > (event.end - event.start) / 2


def _between(poses: Poses, start: float, end: float) -> Poses:
    return poses[(poses["time"] >= start) & (poses["time"] < end)]


def _track_at(analysis: Analysis, tracks: list[int], event: Event) -> int:
    """The person's track that has most poses then, or just before if they are hidden."""
    with_bodies = (track for track in tracks if track in analysis.poses)
    return max(with_bodies, key=lambda track: len(_between(analysis.poses[track], event.start - 1, event.end)))


def _why_not(excerpt: Excerpt, had_doubts: bool) -> str:
    analysis, start, end = excerpt.analysis, excerpt.start, excerpt.end
    if not is_bundled():
        return "the pose networks couldn't be fetched when kinescribe was installed; install it again, with a network"
    if had_doubts:
        return "the poses are too unsteady, or like no one action; film the whole body, in good light"
    if any(len(_between(poses, start, end)) for poses in analysis.poses.values()):
        return "the bodies in view are at rest, are seen too briefly, or do nothing that kinescribe knows"
    if any(track.start < end and track.end >= start for track in analysis.tracks):
        return "too little of anybody shows; that takes an arm from shoulder to wrist, or the legs"
    return "nobody was found"
