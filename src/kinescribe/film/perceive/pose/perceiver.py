"""The perceiver that gives each person's poses to the motion recogniser."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from kinescribe.description import Cue, Word
from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.media.boxes import Floats
from kinescribe.film.perceive.events import Event, Movement
from kinescribe.film.perceive.perceiver import Excerpt
from kinescribe.film.perceive.pose.contact import WORDS, Contact, contacts_in
from kinescribe.film.perceive.pose.sightings import runs_of, steadied
from kinescribe.film.perceive.pose.trust import confidence_in, evidence_for, is_entangled, is_worth_saying
from kinescribe.film.pose.blazepose import is_bundled
from kinescribe.film.pose.poses import Poses
from kinescribe.motion.actions import OTHER, definition_of, is_rest
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.body.depth import apparent_leg
from kinescribe.motion.body.filmed import Stretch, filmed_bodies
from kinescribe.motion.describe import describe_body
from kinescribe.motion.kinematics.geometry import middle
from kinescribe.motion.kinematics.joints import FPS, SHOULDERS
from kinescribe.motion.model.files import load_model
from kinescribe.motion.model.grammar import SUBJECT
from kinescribe.progress import Progress

_CONTACT_CONFIDENCE = 0.85
"""Every contact in the calibration clips was right, but they are all of one kind of scene."""
_CONTACT_MARGIN = 0.4  # seconds of reaching out, and of letting go
_LEAST_TRAVEL, _LEAST_GROWTH = 0.6, 0.15  # legs across the picture; the log of a change in size


class PosePerceiver:
    def prepare(self) -> None:
        """Its networks are bundled."""

    def perceive(self, excerpt: Excerpt, progress: Progress) -> list[Event]:
        found = candidates(excerpt.analysis, excerpt.start, excerpt.end)
        events = [replace(one, confidence=confidence_in(one, evidence)) for one, evidence in found.alone]
        sure = [*found.together, *filter(is_worth_saying, events)]
        if not sure:
            excerpt.notes.append(f"no movement is named, since {_why_not(excerpt, bool(events))}")
        return sure


class Candidates(NamedTuple):
    alone: list[tuple[Event, Floats]]
    """What the recogniser finds, with its own confidence and the evidence on its poses."""
    together: list[Event]


def candidates(analysis: Analysis, start: float, end: float) -> Candidates:
    shots = [shot for shot, (first, last) in enumerate(analysis.shots) if first < end and start < last]
    contacts = [one for shot in shots for one in contacts_in(analysis, shot) if one.start < end and start < one.end]
    alone = [
        (event, evidence)
        for person, tracks in enumerate(analysis.people)
        for run in runs_of(analysis, tracks)
        for event, evidence in _movements(analysis, tracks, _between(run, start, end), end)
        if not any(person in contact.people and _is_part_of(event, contact) for contact in contacts)
    ]
    return Candidates(alone, [_of_contact(contact, analysis) for contact in contacts])


def _between(poses: Poses, start: float, end: float) -> Poses:
    return poses[(poses["time"] >= start) & (poses["time"] < end)]


def _movements(analysis: Analysis, tracks: list[int], poses: Poses, end: float) -> Iterator[tuple[Event, Floats]]:
    if not len(poses):
        return
    others = [track for index, track in enumerate(analysis.tracks) if index not in tracks]
    for stretch in filmed_bodies(poses["time"], steadied(poses, analysis.samples, analysis.film.aspect)):
        for cue in describe_body(stretch.body, load_model(), end=end - stretch.start):
            if cue.action in (OTHER, *WORDS) or is_rest(cue.action) or _only_shuffles(cue, stretch.body):
                continue
            event = _event(cue, stretch)
            during, who = _between(poses, event.start - 0.1, event.end + 0.1), _track_at(analysis, tracks, event)
            if len(during) and not is_entangled(during, analysis.tracks[who], others):
                yield replace(event, who=who), evidence_for(event, during)


def _only_shuffles(cue: Cue, body: Body) -> bool:
    """Whether a gait neither takes regular steps nor goes anywhere in the picture, as when somebody turns round."""
    if definition_of(str(cue.action)).family != "gait" or "cadence" in cue.facts or body.points is None:
        return False
    points = body.points[round(cue.start * FPS) : round(cue.end * FPS)]
    legs, places = apparent_leg(points), middle(points, SHOULDERS)[:, 0]
    return bool(np.ptp(places) < _LEAST_TRAVEL * legs.mean() and np.ptp(np.log(legs)) < _LEAST_GROWTH)


def _is_part_of(event: Event, contact: Contact) -> bool:
    shared = min(event.end, contact.end + _CONTACT_MARGIN) - max(event.start, contact.start - _CONTACT_MARGIN)
    return shared > (event.end - event.start) / 2


def _of_contact(contact: Contact, analysis: Analysis) -> Event:
    start, end, texts = round(contact.start, 3), round(contact.end, 3), WORDS[contact.action].split()
    edges = np.linspace(start, end, len(texts) + 3).round(3).tolist()[1:]  # the two people have a share each
    movement = Movement(contact.action, {}, list(map(Word, texts, edges, edges[1:])), [], is_whole_body=True)
    who, other = (_track_at(analysis, analysis.people[person], contact) for person in contact.people)
    event = Event(kind="movement", start=start, end=end, who=who, other=other, movement=movement)
    return replace(event, confidence=_CONTACT_CONFIDENCE)


def _event(cue: Cue, stretch: Stretch) -> Event:
    def timed(start: float, end: float) -> dict[str, float]:
        return {"start": round(stretch.start + start, 3), "end": round(stretch.start + end, 3)}

    words = [Word(word.text.removesuffix("."), **timed(word.start, word.end)) for word in cue.words[len(SUBJECT) :]]
    repetitions = [replace(one, **timed(one.start, one.end)) for one in cue.repetitions or ()]
    movement = Movement(str(cue.action), cue.facts, words, repetitions, not definition_of(str(cue.action)).arms)
    start, end = timed(cue.start, cue.end).values()
    return Event(kind="movement", start=start, end=end, movement=movement, confidence=cue.confidence)


def _track_at(analysis: Analysis, tracks: list[int], during: Event | Contact) -> int:
    """The person's track that has most poses then, or just before if they are hidden."""
    with_bodies = (track for track in tracks if track in analysis.poses)
    return max(with_bodies, key=lambda track: len(_between(analysis.poses[track], during.start - 1, during.end)))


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
