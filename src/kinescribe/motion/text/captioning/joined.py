"""A caption from a model with a frame head: its sentences for the take's actions, joined into one."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from kinescribe.errors import ModelError
from kinescribe.motion.actions import OTHER, STAND, definition_of
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.features import STRIDE
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.model.grammar import SUBJECT
from kinescribe.motion.recognise.segments import Segment
from kinescribe.motion.text.caption import Caption, Phrase
from kinescribe.motion.text.decoding import HALF_WINDOW, POSITIONS, Candidate
from kinescribe.motion.text.statements import Statement, Statements

_Attention = tuple[Array, float, Array]


def joined_captions(body: Body, said: Statements, beam: int) -> list[Caption]:
    """The `beam` likeliest captions. They differ only in wording, since the actions are decided first."""
    said = [one for one in said if not one[1].segment.noise]
    said = [
        one for one in said if one[1].segment.action != STAND and not definition_of(one[1].segment.action).is_stance
    ] or said[:1]
    if not said:
        return []
    choices: list[tuple[float, tuple[Candidate, ...]]] = [(0, ())]
    for _, statement in said:
        sure = 0 if statement.segment.action == OTHER else float(np.log(statement.segment.confidence))
        choices = [
            (so_far + sure + candidate.log_probability, (*chosen, candidate))
            for so_far, chosen in choices
            for candidate in statement.candidates
        ]
        choices = sorted(choices, key=lambda choice: -choice[0])[:beam]
    steps = -(-len(body.positions) // STRIDE)
    return [_joined(said, chosen, log_probability, steps) for log_probability, chosen in choices]


def _joined(said: Sequence[tuple[int, Statement]], chosen: Sequence[Candidate], chance: float, steps: int) -> Caption:
    words: list[str] = []
    rows, verbs, busy_until, closing = [], [], None, list[_Attention]()
    for (first, statement), candidate in zip(said, chosen, strict=True):
        segment = statement.segment
        attended = _attention_of(candidate, segment, first, steps)
        overlaps = busy_until is not None and first + segment.start < busy_until - 2 * STRIDE
        words += SUBJECT if busy_until is None else ["and" if overlaps else "then"]
        rows += closing or attended[: len(SUBJECT)]  # a link belongs to the phrase before it (section 5.7.2)
        closing = attended[-1:]
        verbs.append(len(words))
        for token, row in list(zip(candidate.tokens, attended, strict=True))[len(SUBJECT) : -1]:
            own = statement.measured.phrases.get(token, token).split()
            words += own
            rows += [row] * len(own)
        own = " ".join(clause for clause, _, _ in statement.clauses).replace(",", "").split()
        words += own
        rows += attended[-2:-1] * len(own)  # the decoder doesn't place measured words
        busy_until = max(busy_until or 0, first + segment.stop)
    attention, positions, windows = map(np.array, zip(*rows, *closing, strict=True))
    edges = pairwise([*verbs, len(words) + 1])
    phrases = [Phrase(one.segment.action, *edge) for (_, one), edge in zip(said, edges, strict=True)]
    return Caption(words, chance, attention, positions, windows, phrases)


def _attention_of(candidate: Candidate, segment: Segment, first: int, steps: int) -> list[_Attention]:
    """Each token's weights, position and window, moved from the segment's even places to the take's steps."""
    if candidate.attention is None:
        raise ModelError("the model's decoder doesn't give its attention weights; train it again with this release")
    start, stop = (first + segment.start) / STRIDE, (first + segment.stop) / STRIDE
    cell_edges = np.linspace(start, stop, POSITIONS + 1)
    stride = (stop - start) / POSITIONS
    attended = []
    for weights, share in zip(candidate.attention, candidate.shares, strict=True):
        spread = np.diff(np.interp(np.arange(steps + 1), cell_edges, np.cumsum([0, *weights])))
        place = share * (POSITIONS - 1)
        cells = np.ceil([place - HALF_WINDOW, place + HALF_WINDOW]).clip(0, POSITIONS)
        window = np.array([np.floor(start + cells[0] * stride), np.ceil(start + cells[1] * stride - 1e-6)], int)
        position = np.clip(start + (place + 0.5) * stride - 0.5, window[0], window[1] - 1)
        attended.append((spread.astype(np.float32), float(position), window))
    return attended
