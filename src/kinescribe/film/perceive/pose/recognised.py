"""What the motion recogniser makes of one person's poses."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from kinescribe.description import Cue, Word
from kinescribe.film.media.boxes import Floats
from kinescribe.film.perceive.events import Event, Movement
from kinescribe.motion.actions import OTHER, definition_of, is_rest
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.body.depth import apparent_leg
from kinescribe.motion.body.filmed import filmed_bodies
from kinescribe.motion.describe import describe_body
from kinescribe.motion.kinematics.geometry import middle
from kinescribe.motion.kinematics.joints import FPS, SHOULDERS
from kinescribe.motion.model.files import load_model
from kinescribe.motion.model.grammar import SUBJECT

_LEAST_TRAVEL, _LEAST_GROWTH = 0.6, 0.15  # legs across the picture; the log of a change in size


def recognised(times: Floats, points: Floats, end: float) -> Iterator[Event]:
    """Each named action, with the recogniser's own confidence. Postures are left to the picture model."""
    for start, body in filmed_bodies(times, points):
        for cue in describe_body(body, load_model(), end=end - start):
            if cue.action != OTHER and not is_rest(cue.action) and not _only_shuffles(cue, body):
                yield _event(cue, start)


def _only_shuffles(cue: Cue, body: Body) -> bool:
    """Whether a gait neither takes regular steps nor goes anywhere in the picture, as when somebody turns round."""
    if definition_of(str(cue.action)).family != "gait" or "cadence" in cue.facts or body.points is None:
        return False
    points = body.points[round(cue.start * FPS) : round(cue.end * FPS)]
    legs, places = apparent_leg(points), middle(points, SHOULDERS)[:, 0]
    return bool(np.ptp(places) < _LEAST_TRAVEL * legs.mean() and np.ptp(np.log(legs)) < _LEAST_GROWTH)


def _event(cue: Cue, first: float) -> Event:
    def timed(start: float, end: float) -> dict[str, float]:
        return {"start": round(first + start, 3), "end": round(first + end, 3)}

    words = [Word(word.text.removesuffix("."), **timed(word.start, word.end)) for word in cue.words[len(SUBJECT) :]]
    repetitions = [replace(one, **timed(one.start, one.end)) for one in cue.repetitions or ()]
    movement = Movement(str(cue.action), cue.facts, words, repetitions, not definition_of(str(cue.action)).arms)
    start, end = timed(cue.start, cue.end).values()
    return Event(kind="movement", start=start, end=end, movement=movement, confidence=cue.confidence)
