"""Run the decoder: choose each sentence's words, and time them by where its attention stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, zip_longest

import numpy as np

from kinescribe.description import Word
from kinescribe.models.threads import map_blocks
from kinescribe.motion.kinematics.features import STRIDE
from kinescribe.motion.kinematics.geometry import length, per_second, sampled
from kinescribe.motion.kinematics.joints import FACE, Array
from kinescribe.motion.measures.travel import turned_so_far
from kinescribe.motion.model.grammar import SLOTS, START, Sentence, sentences
from kinescribe.motion.model.networks import Model
from kinescribe.motion.recognise.segments import Segment

POSITIONS = 32
"""Every segment is resampled to this many encoder states: the paper's Tx."""
HALF_WINDOW = 5
"""The paper's D."""
DECODER_INPUTS = ("states", "progress", "action", "slots", "token", "hidden", "position")
_CUES_AT_ONCE = 64


@dataclass(frozen=True)
class SentencePlan:
    """What one sentence has to say."""

    states: Array
    progress: Array
    """(2, POSITIONS): the share of the segment's movement, and of its turning, done so far."""
    action: str
    phrases: dict[str, str]

    @classmethod
    def of(cls, segment: Segment, positions: Array, states: Array, phrases: dict[str, str]) -> "SentencePlan":
        frames = positions[segment.frames]
        moved = np.cumsum(length(per_second(frames[:, :FACE])).mean(axis=1) + 0.05)
        turned = abs(turned_so_far(frames)) if "<turn>" in phrases else np.zeros_like(moved)
        shares = np.stack([moved / moved[-1], turned / max(turned.max(), 1)], axis=1)
        places = np.arange(POSITIONS) * ((len(frames) - 1) / (POSITIONS - 1))
        own_states = sampled(states, (segment.start + places) / STRIDE - 0.5)
        return cls(own_states, sampled(shares, places).T, segment.action, phrases)


@dataclass(frozen=True)
class Candidate:
    """One sentence for a plan, with its score. The arrays have a row for each token, the end token included."""

    tokens: Sentence
    shares: Array
    """How far through the segment each token begins, from 0 to 1."""
    attention: Array | None
    """(tokens, POSITIONS), if the model's decoder gives its weights."""
    log_probability: float


def conditions(plans: Sequence[SentencePlan], actions: Sequence[str]) -> dict[str, Array]:
    """The decoder's inputs that stay the same for every word. A nameless movement comes after the last action."""
    return {
        "states": np.stack([plan.states for plan in plans]).astype(np.float32),
        "progress": np.stack([plan.progress for plan in plans]).astype(np.float32),
        "action": np.array([actions.index(b.action) if b.action in actions else len(actions) for b in plans], np.int64),
        "slots": np.array([[slot in plan.phrases for slot in SLOTS] for plan in plans], np.float32),
    }


def candidates(plans: Sequence[SentencePlan], model: Model) -> list[list[Candidate]]:
    """For each plan, every true sentence, the likeliest first."""
    blocks = (plans[first : first + _CUES_AT_ONCE] for first in range(0, len(plans), _CUES_AT_ONCE))
    return list(chain.from_iterable(map_blocks(lambda block: _score_together(block, model), blocks)))


def _score_together(plans: Sequence[SentencePlan], model: Model) -> list[list[Candidate]]:
    numbers = {token: number for number, token in enumerate(model.settings.tokens)}
    options = [sentences(model.actions.get(plan.action), plan.phrases) for plan in plans]
    rows = [(owner, sentence) for owner, choices in enumerate(options) for sentence in choices]
    tokens = [[numbers[token] for token in (START, *sentence[:-1])] for _, sentence in rows]
    scores, positions, *attention = _follow([plans[owner] for owner, _ in rows], tokens, model)
    found: list[list[Candidate]] = [[] for _ in plans]
    for row, (owner, sentence) in enumerate(rows):
        chance, own = 0.0, (row, slice(len(sentence)))
        for step, token in enumerate(sentence):  # a token's only rivals are those that continue a true sentence
            rivals = {numbers[other[step]] for other in options[owner] if other[:step] == sentence[:step]}
            if len(rivals) > 1:
                chance += scores[row, step, numbers[token]] - np.logaddexp.reduce(scores[row, step, list(rivals)])
        weights = attention[0][own] if attention else None
        found[owner].append(Candidate(sentence, positions[own].astype(float) / (POSITIONS - 1), weights, float(chance)))
    return [sorted(own, key=lambda candidate: -candidate.log_probability) for own in found]


def _follow(plans: Sequence[SentencePlan], tokens: list[list[int]], model: Model) -> list[Array]:
    """Scores, positions and any attention weights along the given tokens, each as (rows, steps, ...)."""
    inputs = conditions(plans, list(model.actions))
    hidden_size = model.decoder.get_inputs()[DECODER_INPUTS.index("hidden")].shape[1]
    inputs["hidden"] = np.zeros((len(plans), hidden_size), np.float32)
    inputs["position"] = np.zeros(len(plans), np.float32)
    steps = []
    for column in zip_longest(*tokens, fillvalue=0):
        inputs["token"] = np.array(column, np.int64)
        scores, inputs["hidden"], inputs["position"], *attention = model.decoder.run(None, inputs)
        steps.append((scores, inputs["position"], *attention))
    return [np.stack(outputs, axis=1) for outputs in zip(*steps, strict=True)]


def timed_words(tokens: list[tuple[str, float]], phrases: dict[str, str], start: float, end: float) -> list[Word]:
    """Words with times. A token lasts until attention moves to the next, and a slot's words share its time."""
    begins = [0.0, *(share for _, share in tokens[1:]), 1.0]
    texts, shares = list[str](), []
    for (token, _), (begin, finish) in zip(tokens, pairwise(begins), strict=True):
        words = phrases.get(token, token).split()
        if words[:1] == [","]:
            texts[-1] += words.pop(0)
        texts += words
        shares += [begin + place * ((finish - begin) / len(words)) for place in range(len(words))]
    texts[0], texts[-1] = texts[0].capitalize(), texts[-1] + "."
    # A twentieth of the cue is shared out evenly, so that no word has no time at all.
    edges = 0.95 * np.clip([*shares, 1], 0, 1) + 0.05 * np.linspace(0, 1, len(texts) + 1)
    times = (start + edges * (end - start)).round(3).tolist()
    return [Word(text, begin, finish) for text, (begin, finish) in zip(texts, pairwise(times), strict=True)]
