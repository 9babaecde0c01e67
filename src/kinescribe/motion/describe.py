"""A canonical body in, timed cues out."""

import math

import numpy as np

from kinescribe.description import Cue, Mention, Person
from kinescribe.motion.body import Body
from kinescribe.motion.facts import measure
from kinescribe.motion.geometry import runs
from kinescribe.motion.grammar import SUBJECT
from kinescribe.motion.joints import FPS
from kinescribe.motion.model import Model
from kinescribe.motion.recognise import recognise
from kinescribe.motion.reticence import may_be_named, withheld
from kinescribe.motion.wording import Brief, decode, timed_words

ALONE = Person("p1", " ".join(SUBJECT))
_NOISE = [
    (word, share / 8) for share, word in enumerate(["the", "joints", "move", "erratically,", "as", "in", "noise"])
]


def describe_body(body: Body, model: Model, start: float = 0, end: float = math.inf, who: Person = ALONE) -> list[Cue]:
    """Cues for the time from `start` to `end`, leaving out gaps in the capture."""
    times = np.arange(len(body.positions)) / FPS
    usable = (times >= start) & (times < end)
    for lost, found in body.gaps:
        usable &= (times < lost) | (times > found)
    cues: list[Cue] = []
    for first, stop in runs(usable):
        positions = body.positions[first:stop]
        if len(positions) < 2:
            continue
        encoding = model.encode(positions)
        segments = recognise(positions, encoding, model, lambda segment: may_be_named(segment, body))
        measures = [
            withheld(
                measure(positions, one, model.actions.get(one.action), body.leg_metres, body.seen), one.action, body
            )
            for one in segments
        ]
        briefs = [
            Brief.of(segment, positions, encoding.states, measured.phrases)
            for segment, measured in zip(segments, measures, strict=True)
        ]
        for segment, measured, tokens in zip(segments, measures, decode(briefs, model), strict=True):
            begins, ends = (round(min((first + frame) / FPS, end), 3) for frame in (segment.start, segment.stop))
            subject = [(who.label, 0.0)]
            words = timed_words(
                _NOISE if segment.noise else subject + tokens[len(SUBJECT) :], measured.phrases, begins, ends
            )
            cue = Cue(
                id=f"c{len(cues) + 1}",
                start=begins,
                end=ends,
                text=" ".join(word.text for word in words),
                action=segment.action,
                confidence=min(round(segment.confidence, 2), 0.99),  # never certain
                facts=measured.facts,
                words=words,
                mentions=[] if segment.noise else [Mention((0, len(who.label)), who.id, "label")],
            )
            cues.append(cue)
    return cues
