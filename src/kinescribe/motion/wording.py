"""Run the decoder: choose each sentence's words, and time them by where its attention stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kinescribe.description import Word
from kinescribe.motion.features import STRIDE
from kinescribe.motion.geometry import length, per_second, sampled
from kinescribe.motion.grammar import END, SLOTS, START, sentences
from kinescribe.motion.joints import Array
from kinescribe.motion.measures.travel import turned_so_far
from kinescribe.motion.model import Model
from kinescribe.motion.segments import Segment

POSITIONS = 32
"""Every segment is resampled to this many encoder states: the paper's Tx."""
DECODER_INPUTS = ("states", "progress", "action", "slots", "token", "hidden", "position")
_CUES_AT_ONCE = 256


@dataclass(frozen=True)
class Brief:
    """What one sentence has to say."""

    states: Array
    progress: Array
    """(2, POSITIONS): the share of the segment's movement, and of its turning, done so far."""
    action: str
    phrases: dict[str, str]

    @classmethod
    def of(cls, segment: Segment, positions: Array, states: Array, phrases: dict[str, str]) -> "Brief":
        frames = positions[segment.frames]
        moved = np.cumsum(length(per_second(frames)).mean(axis=1) + 0.05)
        turned = abs(turned_so_far(frames)) if "<turn>" in phrases else np.zeros_like(moved)
        shares = np.stack([moved / moved[-1], turned / max(turned.max(), 1)], axis=1)
        places = np.linspace(0, len(frames) - 1, POSITIONS)
        own_states = sampled(states, (segment.start + places) / STRIDE - 0.5)
        return cls(own_states, sampled(shares, places).T, segment.action, phrases)


def conditions(briefs: Sequence[Brief], actions: Sequence[str]) -> dict[str, Array]:
    """The decoder's inputs that stay the same for every word. A nameless movement comes after the last action."""
    return {
        "states": np.stack([brief.states for brief in briefs]).astype(np.float32),
        "progress": np.stack([brief.progress for brief in briefs]).astype(np.float32),
        "action": np.array(
            [actions.index(b.action) if b.action in actions else len(actions) for b in briefs], np.int64
        ),
        "slots": np.array([[slot in brief.phrases for slot in SLOTS] for brief in briefs], np.float32),
    }


def decode(briefs: Sequence[Brief], model: Model) -> list[list[tuple[str, float]]]:
    """For each brief, its tokens and how far through the segment each begins, from 0 to 1."""
    blocks = (briefs[first : first + _CUES_AT_ONCE] for first in range(0, len(briefs), _CUES_AT_ONCE))
    return [sentence for block in blocks for sentence in _decode_together(block, model)]


def _decode_together(briefs: Sequence[Brief], model: Model) -> list[list[tuple[str, float]]]:
    """Greedy decoding, restricted at each step to tokens that continue a true sentence."""
    numbers = {token: number for number, token in enumerate(model.settings.tokens)}
    options = [sentences(model.actions.get(brief.action), brief.phrases) for brief in briefs]
    inputs = conditions(briefs, list(model.actions))
    hidden_size = model.decoder.get_inputs()[DECODER_INPUTS.index("hidden")].shape[1]
    inputs["token"] = np.full(len(briefs), numbers[START], np.int64)
    inputs["hidden"] = np.zeros((len(briefs), hidden_size), np.float32)
    inputs["position"] = np.zeros(len(briefs), np.float32)
    written: list[list[tuple[str, float]]] = [[] for _ in briefs]
    for step in range(max(len(sentence) for choices in options for sentence in choices)):
        scores, inputs["hidden"], inputs["position"] = model.decoder.run(None, inputs)
        for row, choices in enumerate(options):
            if step < len(choices[0]):
                tokens = [sentence[step] for sentence in choices]
                token = tokens[scores[row, [numbers[option] for option in tokens]].argmax()]
                options[row] = [sentence for sentence in choices if sentence[step] == token]
                inputs["token"][row] = numbers[token]
                if token != END:
                    written[row].append((token, float(inputs["position"][row]) / (POSITIONS - 1)))
    return written


def timed_words(tokens: list[tuple[str, float]], phrases: dict[str, str], start: float, end: float) -> list[Word]:
    """Each token lasts until attention moves on to the next; a slot's words share its time."""
    begins = [0.0, *(share for _, share in tokens[1:]), 1.0]
    texts, shares = [], []
    for (token, _), (begin, finish) in zip(tokens, pairwise(begins), strict=True):
        words = phrases.get(token, token).split()
        texts += words
        shares += np.linspace(begin, finish, len(words), endpoint=False).tolist()
    texts[0], texts[-1] = texts[0].capitalize(), texts[-1] + "."
    # A twentieth of the cue is shared out evenly, so that no word has no time at all.
    edges = 0.95 * np.clip([*shares, 1], 0, 1) + 0.05 * np.linspace(0, 1, len(texts) + 1)
    times = (start + edges * (end - start)).round(3).tolist()
    return [Word(text, begin, finish) for text, (begin, finish) in zip(texts, pairwise(times), strict=True)]
