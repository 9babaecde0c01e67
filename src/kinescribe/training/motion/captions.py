"""Training sentences for the decoder, built from labels and measured facts, with a position for every word."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from kinescribe.motion.actions import ACTIONS, NO_GESTURE, STAND, Action, broader_than
from kinescribe.motion.kinematics.geometry import runs
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, FPS, Array
from kinescribe.motion.model.grammar import SLOTS, START, SUBJECT, Sentence, sentences
from kinescribe.motion.recognise.facts import measure
from kinescribe.motion.recognise.segments import Segment
from kinescribe.motion.text.decoding import POSITIONS, SentencePlan, conditions
from kinescribe.training.motion.examples.corpus import Corpus
from kinescribe.training.motion.examples.mixing import draw_take
from kinescribe.training.motion.labels.label_sets import ARMS, TRACKS, allowed
from kinescribe.training.motion.networks.decoder import Decoder, sentence_loss
from kinescribe.training.motion.networks.encoder import Encoder

_SENTENCES_PER_BATCH = 64
_POSITION_WEIGHT = 0.3
_TURN_WEIGHT = 4  # turns are rare, and theirs are the words whose place varies most


@dataclass(frozen=True)
class Caption:
    plan: SentencePlan
    sentence: Sentence
    shares: Array
    """How far through the segment each token belongs, from 0 to 1."""


def all_tokens() -> list[str]:
    slot_sets = [slots for size in range(3) for slots in combinations(SLOTS, size)]
    actions = [*ACTIONS.values(), None]
    used = {token for action in actions for slots in slot_sets for one in sentences(action, slots) for token in one}
    return [START, *sorted(used)]


def draw_captions(corpus: Corpus, encoder: Encoder, count: int) -> list[Caption]:
    random = np.random.default_rng(2)
    captions: list[Caption] = []
    while len(captions) < count:
        positions, labels = draw_take(corpus, random)
        states = encoder.states_of(positions)
        for track, names in enumerate(TRACKS):
            for name in sorted(
                {*names} & {name for label in set(labels[:, track]) for name in label if len(label) == 1}
            ):
                for start, stop in runs(labels[:, track] == allowed(track, name)):
                    if name != NO_GESTURE and stop - start > FPS / 2 and (name != STAND or random.random() < 0.1):
                        # A family has no frames of its own, so it borrows its members'.
                        said = random.choice([name] * 4 + [*broader_than(name)]).item()
                        segment = Segment(start, stop, said, arms_only=track == ARMS)
                        caption = caption_of(positions, states, segment, ACTIONS.get(said), random)
                        captions += [caption] * (_TURN_WEIGHT if "<turn>" in caption.sentence else 1)
    return captions


def caption_of(positions: Array, states: Array, segment: Segment, action: Action | None, random: Generator) -> Caption:
    phrases = measure(positions, segment, action, ADULT_LEG_METRES, "whole").phrases
    options = sentences(action, phrases)
    plan = SentencePlan.of(segment, positions, states, phrases)
    turns_on_the_way = "<turn>" in phrases and action and action.travels
    turn_begins = float(np.argmax(plan.progress[1] > 0.15) / POSITIONS) if turns_on_the_way else None
    # "Walks and turns" when the turn comes later; "walks while turning" when it is there from the start.
    unusual = random.random() < 0.25 if turn_begins is None else turn_begins < 0.2
    sentence = options[-1 if unusual else 0]
    return Caption(plan, sentence, _word_shares(sentence, plan, segment.stop - segment.start, turn_begins))


def _word_shares(sentence: Sentence, plan: SentencePlan, frames: int, turn_begins: float | None) -> Array:
    """Where each token belongs: the subject first, the rest in pace with the movement, a turn at the turn."""
    lead = min(0.2 * FPS / frames, 0.1)
    words = np.cumsum([0, *(len(plan.phrases.get(token, token).split()) for token in sentence[len(SUBJECT) : -1])])
    rest = np.interp(words / words[-1], plan.progress[0], np.linspace(lead, 0.98, POSITIONS))
    if turn_begins is not None and turn_begins >= 0.2:
        turn_word = sentence.index("<turn>") - len(SUBJECT) - 1
        rest = np.interp(rest, [lead, rest[turn_word], 1], [lead, turn_begins, 1])
    return np.concatenate([[0, lead / 2], rest])


def caption_batch(captions: list[Caption], actions: list[str], tokens: list[str], seed: int) -> dict[str, Tensor]:
    chosen = [captions[at] for at in np.random.default_rng(seed).integers(len(captions), size=_SENTENCES_PER_BATCH)]
    batch = conditions([caption.plan for caption in chosen], actions)
    sequences = {
        "tokens": [torch.tensor([tokens.index(token) for token in caption.sentence]) for caption in chosen],
        "positions": [torch.tensor(caption.shares * (POSITIONS - 1), dtype=torch.float32) for caption in chosen],
        "present": [torch.ones(len(caption.sentence), dtype=torch.bool) for caption in chosen],
    }
    padded = {name: pad_sequence(rows, batch_first=True) for name, rows in sequences.items()}
    return {name: torch.from_numpy(values) for name, values in batch.items()} | padded


def caption_loss(decoder: Decoder, batch: dict[str, Tensor]) -> Tensor:
    scores, positions = decoder.follow(
        [batch[name] for name in ("states", "progress", "action", "slots")], batch["tokens"]
    )
    present = batch["present"]
    misplacement = functional.smooth_l1_loss(positions[present], batch["positions"][present])
    return sentence_loss(scores, batch["tokens"], present) + _POSITION_WEIGHT * misplacement
