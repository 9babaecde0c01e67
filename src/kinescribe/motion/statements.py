"""What is to be said of a stretch of motion, before it is timed."""

import math
from dataclasses import dataclass

import numpy as np

from kinescribe.motion.body import Body
from kinescribe.motion.facts import Measured, measure
from kinescribe.motion.geometry import runs
from kinescribe.motion.joints import FPS, Array
from kinescribe.motion.model import Model
from kinescribe.motion.recognise import recognise
from kinescribe.motion.reticence import may_be_named, withheld
from kinescribe.motion.segments import Segment
from kinescribe.motion.wording import Brief, Reading, readings


@dataclass(frozen=True)
class Statement:
    segment: Segment
    measured: Measured
    readings: list[Reading]
    """The likeliest first. Each opens with the grammar's subject."""


Statements = list[tuple[int, Statement]]
"""Each with the first frame of its stretch."""


def usable_stretches(body: Body, start: float = 0, end: float = math.inf) -> list[tuple[int, int]]:
    """The frames from `start` to `end` seconds, leaving out gaps in the capture."""
    times = np.arange(len(body.positions)) / FPS
    usable = (times >= start) & (times < end)
    for lost, found in body.gaps:
        usable &= (times < lost) | (times > found)
    return [(first, stop) for first, stop in runs(usable) if stop - first > 1]


def recognised(positions: Array, body: Body, model: Model) -> list[Statement]:
    """By the frame head. `positions` are a stretch of the body's."""
    positions = np.asfortranarray(positions)
    encoding = model.encode(positions)
    segments = recognise(positions, encoding, model, lambda segment: may_be_named(segment, body))
    measures = [
        withheld(measure(positions, one, model.actions.get(one.action), body.leg_metres, body.seen), one.action, body)
        for one in segments
    ]
    briefs = [
        Brief.of(segment, positions, encoding.states, measured.phrases)
        for segment, measured in zip(segments, measures, strict=True)
    ]
    return [Statement(*parts) for parts in zip(segments, measures, readings(briefs, model), strict=True)]
