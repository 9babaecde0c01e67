"""A caption from a model with a frame head: its sentences for the take's actions, joined into one."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from kinescribe.errors import ModelError
from kinescribe.motion.actions import OTHER
from kinescribe.motion.body import Body
from kinescribe.motion.caption import Caption, Phrase
from kinescribe.motion.features import STRIDE
from kinescribe.motion.grammar import SUBJECT
from kinescribe.motion.joints import Array
from kinescribe.motion.segments import Segment
from kinescribe.motion.statements import Statement, Statements
from kinescribe.motion.wording import HALF_WINDOW, POSITIONS, Reading

_Look = tuple[Array, float, Array]


def joined_captions(body: Body, said: Statements, beam: int) -> list[Caption]:
    """The runners-up differ in wording alone, since the actions and measurements are settled first."""
    said = [one for one in said if not one[1].segment.noise]
    said = [one for one in said if one[1].segment.action != "stand"] or said[:1]
    if not said:
        return []
    choices: list[tuple[float, tuple[Reading, ...]]] = [(0, ())]
    for _, statement in said:
        sure = 0 if statement.segment.action == OTHER else float(np.log(statement.segment.confidence))
        choices = [
            (so_far + sure + reading.log_probability, (*chosen, reading))
            for so_far, chosen in choices
            for reading in statement.readings
        ]
        choices = sorted(choices, key=lambda choice: -choice[0])[:beam]
    steps = -(-len(body.positions) // STRIDE)
    return [_joined(said, chosen, log_probability, steps) for log_probability, chosen in choices]


def _joined(said: Sequence[tuple[int, Statement]], chosen: Sequence[Reading], chance: float, steps: int) -> Caption:
    words: list[str] = []
    rows, verbs, busy_until, closing = [], [], None, list[_Look]()
    for (first, statement), reading in zip(said, chosen, strict=True):
        segment = statement.segment
        looks = _looks(reading, segment, first, steps)
        overlaps = busy_until is not None and first + segment.start < busy_until - 2 * STRIDE
        words += SUBJECT if busy_until is None else ["and" if overlaps else "then"]
        rows += closing or looks[: len(SUBJECT)]  # a link belongs to the phrase before it (section 5.7.2)
        closing = looks[-1:]
        verbs.append(len(words))
        for token, look in list(zip(reading.tokens, looks, strict=True))[len(SUBJECT) : -1]:
            own = statement.measured.phrases.get(token, token).split()
            words += own
            rows += [look] * len(own)
        busy_until = max(busy_until or 0, first + segment.stop)
    attention, positions, windows = map(np.array, zip(*rows, *closing, strict=True))
    edges = pairwise([*verbs, len(words) + 1])
    phrases = [Phrase(one.segment.action, *edge) for (_, one), edge in zip(said, edges, strict=True)]
    return Caption(words, chance, attention, positions, windows, phrases)


def _looks(reading: Reading, segment: Segment, first: int, steps: int) -> list[_Look]:
    """Each token's weights, position and window, moved from the segment's even places to the take's steps."""
    if reading.attention is None:
        raise ModelError("the model's decoder doesn't give its attention weights; train it again with this release")
    start, stop = (first + segment.start) / STRIDE, (first + segment.stop) / STRIDE
    cell_edges = np.linspace(start, stop, POSITIONS + 1)
    stride = (stop - start) / POSITIONS
    looks = []
    for weights, share in zip(reading.attention, reading.shares, strict=True):
        spread = np.diff(np.interp(np.arange(steps + 1), cell_edges, np.cumsum([0, *weights])))
        place = share * (POSITIONS - 1)
        cells = np.ceil([place - HALF_WINDOW, place + HALF_WINDOW]).clip(0, POSITIONS)
        window = np.array([np.floor(start + cells[0] * stride), np.ceil(start + cells[1] * stride - 1e-6)], int)
        position = np.clip(start + (place + 0.5) * stride - 0.5, window[0], window[1] - 1)
        looks.append((spread.astype(np.float32), float(position), window))
    return looks
